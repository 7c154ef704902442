//! Converts tokens of at most 16 bytes that all have the same number of decimal places.
//!
//! Each token is gathered into a lane of its own. A shuffle then drops the point, which is at the
//! same place in every lane, and multiply-adds fold the digits into a number.

use super::bits::SEGMENT_TOKENS;
use super::digits::{fold_eights, fold_sixteen, is_minus, leading_digits, split_digits};
use crate::base::buffer::grow_and_slice;
use crate::simd::{Backend, Simd, Vector, lanes_len, sparse_len, transpose32, with_simd};

/// The bytes of a lane, which holds a token with its sign and point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    Four = 4,
    Eight = 8,
    Sixteen = 16,
}

#[derive(Clone, Copy)]
pub(crate) struct FixedScale<'a> {
    /// [`LEAD_IN`](crate::simd::LEAD_IN) bytes, then 64 for each word of `ends`.
    pub text: &'a [u8],
    /// A bit for the byte after each token.
    pub ends: &'a [u64],
    /// Never `Four` with a point.
    pub width: Width,
    /// 0 if the tokens have no point.
    pub places: u8,
    /// Whether any token may have a minus sign.
    pub has_signs: bool,
}

/// The most entries that are asked of a [`ValueSink`].
pub(crate) const SINK_CAPACITY: usize = SEGMENT_TOKENS + 32;

/// Where converted values are written. Entries past the values may be overwritten too.
pub(crate) trait ValueSink {
    fn short(&mut self, len: usize) -> &mut [i32];
    fn long(&mut self, len: usize) -> &mut [i64];

    /// How many of the next values nobody will look at. They may be given as 0.
    fn unwanted(&self) -> u64 {
        0
    }
}

/// Describes the values, without their points, that are now in a [`ValueSink`].
#[derive(Clone, Copy)]
pub(crate) struct Converted {
    pub count: usize,
    /// Whether they are in the short entries or the long ones.
    pub is_short: bool,
    /// No value is larger in magnitude than this.
    pub bound: u64,
}

impl Converted {
    /// Puts zeros in the place of `count` unwanted values.
    #[inline(always)]
    pub(super) fn zeros(count: usize, sink: &mut dyn ValueSink) -> Converted {
        sink.short(count).fill(0);
        Converted { count, is_short: true, bound: 0 }
    }
}

/// The scratch space that [`convert`] may use for that many words of ends.
pub(crate) const fn scratch_len(words: usize, width: Width) -> usize {
    lanes_len(words, width as usize) + 64
}

/// The part of `scratch` that the tokens of that many words are gathered into.
#[inline(always)]
pub(super) fn lanes_in(scratch: &mut Vec<u8>, words: usize, width: Width) -> &mut [u8] {
    let scratch = grow_and_slice(scratch, 0..scratch_len(words, width));
    // Loads that straddle cache lines are slow.
    let misalignment = scratch.as_ptr().addr().wrapping_neg() % 64;
    &mut scratch[misalignment..]
}

#[inline(never)]
pub(crate) fn convert(
    backend: Backend,
    tokens: FixedScale<'_>,
    scratch: &mut Vec<u8>,
    sink: &mut dyn ValueSink,
) -> Converted {
    let lanes = lanes_in(scratch, tokens.ends.len(), tokens.width);
    with_simd!(backend, simd => {
        let count = || tokens.ends.iter().map(|ends| ends.count_ones() as usize).sum::<usize>();
        if sink.unwanted() > 0 && let count = count() && sink.unwanted() >= count as u64 {
            Converted::zeros(count, sink)
        } else if tokens.has_signs {
            gather_and_fold::<_, true>(simd, tokens, lanes, sink)
        } else {
            gather_and_fold::<_, false>(simd, tokens, lanes, sink)
        }
    })
}

#[inline(always)]
fn gather_and_fold<S: Simd, const SIGNED: bool>(
    simd: S,
    FixedScale { text, ends, width, places, .. }: FixedScale<'_>,
    lanes: &mut [u8],
    sink: &mut dyn ValueSink,
) -> Converted {
    if width == Width::Four {
        let count = convert_width_4::<S, SIGNED>(simd, text, ends, lanes, sink);
        return Converted { count, is_short: true, bound: 9999 };
    }
    let count = match width {
        Width::Eight => simd.gather::<8>(text, ends, lanes),
        _ => simd.gather::<16>(text, ends, lanes),
    };
    // The last vectors are folded whole, and must not raise the bound.
    lanes[width as usize * count..][..256].fill(0);
    let values = sink.long(count.next_multiple_of(S::BYTES / 4));
    let bound = match width {
        Width::Eight => fold_width_8::<S, SIGNED>(simd, lanes, places, values),
        _ => {
            let (done, bound) = fold_32_bits::<S, SIGNED>(simd, lanes, places, values);
            bound
                | fold_width_16::<S, SIGNED>(simd, &lanes[16 * done..], places, &mut values[done..])
        }
    };
    Converted { count, is_short: false, bound }
}

/// Returns how many values there are.
#[inline(always)]
fn convert_width_4<S: Simd, const SIGNED: bool>(
    simd: S,
    text: &[u8],
    ends: &[u64],
    lanes: &mut [u8],
    sink: &mut dyn ValueSink,
) -> usize {
    let (words, done) = simd.gather_sparse(
        text,
        ends,
        sink.short(sparse_len(ends.len())),
        #[inline(always)]
        |lanes| fold_width_4::<S, SIGNED>(simd, lanes),
    );
    let count = simd.gather::<4>(&text[64 * words..], &ends[words..], lanes);
    let values = &mut sink.short(done + count.next_multiple_of(32))[done..];
    for (lanes, values) in lanes.as_chunks::<128>().0.iter().zip(values.as_chunks_mut::<32>().0) {
        for at in (0..128).step_by(S::BYTES) {
            fold_width_4::<S, SIGNED>(simd, simd.load(&lanes[at..])).store(&mut values[at / 4..]);
        }
    }
    done + count
}

#[inline(always)]
fn fold_width_4<S: Simd, const SIGNED: bool>(simd: S, lanes: S::Vector) -> S::Vector {
    let (digits, minus) = leading_digits::<S, 4>(simd, lanes);
    signed32::<S, SIGNED>(simd, digits.fold_digits(), minus)
}

/// Returns a bound on the values' magnitude.
#[inline(always)]
fn fold_width_8<S: Simd, const SIGNED: bool>(
    simd: S,
    lanes: &[u8],
    places: u8,
    values: &mut [i64],
) -> u64 {
    let (shuffle, mut bound) = (simd.splat_row(without_point::<8>(places)), simd.splat64(0));
    let steps = lanes.chunks_exact(2 * S::BYTES).zip(values.chunks_exact_mut(S::BYTES / 4));
    for (lanes, values) in steps {
        let first = leading_digits::<S, 8>(simd, simd.load(lanes).shuffle(shuffle));
        let second = leading_digits::<S, 8>(simd, simd.load(&lanes[S::BYTES..]).shuffle(shuffle));
        let magnitudes = fold_eights(simd, first.0, second.0);
        bound = bound | magnitudes.0 | magnitudes.1;
        signed::<S, SIGNED>(simd, magnitudes.0, first.1).store(values);
        signed::<S, SIGNED>(simd, magnitudes.1, second.1).store(&mut values[S::BYTES / 8..]);
    }
    bound.reduce_or64()
}

/// Returns a bound on the values' magnitude.
#[inline(always)]
fn fold_width_16<S: Simd, const SIGNED: bool>(
    simd: S,
    lanes: &[u8],
    places: u8,
    values: &mut [i64],
) -> u64 {
    let (shuffle, mut bound) = (simd.splat_row(without_point::<16>(places)), simd.splat64(0));
    let steps = lanes.chunks_exact(2 * S::BYTES).zip(values.chunks_exact_mut(S::BYTES / 8));
    for (lanes, values) in steps {
        let first = simd.load(lanes).shuffle(shuffle);
        let second = simd.load(&lanes[S::BYTES..]).shuffle(shuffle);
        let halves = [first.zip_low64(second), first.zip_high64(second)];
        let ([low, high], stops) = split_digits::<S, 8, 2>(simd, halves);
        let (magnitudes, minus) = (fold_sixteen(simd, low, high), is_minus::<S, 8>(simd, stops));
        bound = bound | magnitudes;
        signed::<S, SIGNED>(simd, magnitudes, minus).unzip64().store(values);
    }
    bound.reduce_or64()
}

/// Folds lanes of 16 bytes for as long as their values are below 2.1 · 10^9. Most long tokens are
/// 32-bit integers, and a vector holds twice as many of those.
///
/// Returns how many values it has written, and a bound on their magnitude.
#[inline(always)]
fn fold_32_bits<S: Simd, const SIGNED: bool>(
    simd: S,
    lanes: &[u8],
    places: u8,
    values: &mut [i64],
) -> (usize, u64) {
    let (shuffle, zero) = (simd.splat_row(without_point::<16>(places)), simd.splat64(0));
    let (mut done, mut bound) = (0, zero);
    // A test of the range takes long, so it is made for many vectors at once.
    for (lanes, values) in lanes.chunks(16 * 128).zip(values.chunks_mut(128)) {
        let (mut bits, mut least) = (zero, simd.splat32(1));
        let steps = lanes.chunks_exact(4 * S::BYTES).zip(values.chunks_exact_mut(S::BYTES / 4));
        for (lanes, values) in steps {
            // With the tokens in this order, the two zips at the end give theirs.
            let mut tokens = [zero; 4];
            for (tokens, first) in tokens.iter_mut().zip([0, 16, 2 * S::BYTES, 2 * S::BYTES + 16]) {
                let rows = simd.load_rows(
                    #[inline(always)]
                    |row| &lanes[first + 32 * row..],
                );
                *tokens = rows.shuffle(shuffle);
            }
            let [low, middle, high, _] = transpose32(tokens);
            let ([low, middle, high], stops) = split_digits::<S, 4, 3>(simd, [low, middle, high]);
            let high = high.fold_digits();
            // This is 0 or less if a token has further digits, or if it is too large.
            least = least.min32(stops).min32(simd.splat32(21).sub32(high));
            let magnitudes = (low.fold_digits())
                .add32(middle.fold_digits().mul32(simd.splat32(10_000)))
                .add32(high.mul32(simd.splat32(100_000_000)));
            bits = bits | magnitudes;
            let narrow = signed32::<S, SIGNED>(simd, magnitudes, is_minus::<S, 4>(simd, stops));
            let extension = if SIGNED { zero.gt32(narrow) } else { zero };
            narrow.zip_low32(extension).store(values);
            narrow.zip_high32(extension).store(&mut values[S::BYTES / 8..]);
        }
        if !simd.splat32(1).gt32(least).is_zero() {
            break;
        }
        (done, bound) = (done + values.len(), bound | bits);
    }
    let halves = bound.reduce_or64();
    (done, (halves >> 32) | u64::from(halves as u32))
}

#[inline(always)]
fn signed32<S: Simd, const SIGNED: bool>(
    simd: S,
    magnitudes: S::Vector,
    minus: S::Vector,
) -> S::Vector {
    let sign = minus.gt32(simd.splat32(0));
    if SIGNED { (magnitudes ^ sign).sub32(sign) } else { magnitudes }
}

#[inline(always)]
pub(super) fn signed<S: Simd, const SIGNED: bool>(
    simd: S,
    magnitudes: S::Vector,
    minus: S::Vector,
) -> S::Vector {
    let sign = minus.gt64(simd.splat64(0));
    if SIGNED { (magnitudes ^ sign).sub64(sign) } else { magnitudes }
}

/// The shuffle that drops the point from gathered lanes, and leaves each token's last byte first.
#[inline(always)]
fn without_point<const WIDTH: usize>(places: u8) -> [u8; 16] {
    let shuffles = &const {
        let mut shuffles = [[0x80u8; 16]; 16];
        let mut entry = 0;
        while entry < 16 * 16 {
            let (places, at) = (entry / 16, entry % 16);
            let from = at % WIDTH + (places > 0 && at % WIDTH >= places) as usize;
            if from < WIDTH {
                shuffles[places][at] = (at / WIDTH * WIDTH + WIDTH - 1 - from) as u8;
            }
            entry += 1;
        }
        shuffles
    };
    shuffles[usize::from(places)]
}
