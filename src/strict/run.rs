//! Reads many numbers of one line at once, on the tokenizer's vector path.
//!
//! A *run* is as many tokens as are surely right: well spelled, with exactly the wanted places,
//! within bounds, and one space apart. Whatever ends a run is left to the scalar path, which alone
//! reports faults.

use super::{Checked, StrictReader};
use crate::buffer::reach;
use crate::number::Interval;
use crate::simd::{LEAD_IN, Simd, Vector, with_simd};
use crate::tokenize::ValueSink;
use crate::tokenize::fixed_scale::{FixedScale, Width, convert, scratch_len};

/// The most 64-byte words of text in a run.
const WORDS: usize = 64;

/// Fewer tokens are read sooner one by one.
const MIN_TOKENS: usize = 8;

/// After a run that was not worth it, so many bytes go to the scalar path.
const PAUSE: u64 = 1024;

#[derive(Default)]
pub(super) struct Run {
    /// A bit for the byte after each token.
    ends: Vec<u64>,
    values: Values,
    scratch: Vec<u8>,
    /// No run is tried before this offset.
    paused_until: u64,
}

#[derive(Default)]
struct Values {
    short: Vec<i32>,
    long: Vec<i64>,
}

impl ValueSink for Values {
    fn short(&mut self, len: usize) -> &mut [i32] {
        self.short.reserve(len.saturating_sub(self.short.len()));
        reach(&mut self.short, 0..len)
    }

    fn long(&mut self, len: usize) -> &mut [i64] {
        self.long.reserve(len.saturating_sub(self.long.len()));
        reach(&mut self.long, 0..len)
    }
}

impl StrictReader<'_> {
    /// The values, times 10^`places`, of a run of at most `most` tokens that starts at the next one.
    /// It may be empty.
    #[inline(always)]
    pub fn peek_run(&mut self, most: u64, allowed: Interval<i128>, places: u8) -> Checked<&[i64]> {
        if most < MIN_TOKENS as u64 || self.offset() < self.run.paused_until {
            return Ok(&[]);
        }
        self.peek(0)?;
        let len = self.find_run(most, allowed, places);
        if len < MIN_TOKENS {
            self.run.paused_until = self.offset() + PAUSE;
        }
        Ok(&self.run.values.long[..len])
    }

    /// Passes the first `len` tokens of that run, but not the separator after them.
    pub fn advance_in_run(&mut self, len: usize) {
        let Some(mut before) = len.checked_sub(1) else { return };
        for (word, &ends) in self.run.ends.iter().enumerate() {
            match before.checked_sub(ends.count_ones() as usize) {
                Some(rest) => before = rest,
                None => {
                    let ends = (0..before).fold(ends, |ends, _| ends & (ends - 1));
                    return self.advance(64 * word + ends.trailing_zeros() as usize);
                }
            }
        }
    }

    #[inline(never)]
    fn find_run(&mut self, most: u64, allowed: Interval<i128>, places: u8) -> usize {
        let [low, high] = [allowed.low, allowed.high]
            .map(|end| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        let Some(width) = lane_width(low, high, places) else { return 0 };
        let (text, run) = (&self.buffer[self.at - LEAD_IN..self.end], &mut self.run);
        let words = text[LEAD_IN..].as_chunks().0;
        let words = &words[..words.len().min(WORDS)];
        run.ends.clear();
        let ends = &mut run.ends;
        with_simd!(self.backend, simd => match (width, places) {
            (Width::Four, _) => find_ends::<_, 4>(simd, words, 0, ends),
            (Width::Eight, 0) => find_ends::<_, 8>(simd, words, 0, ends),
            (Width::Sixteen, 0) => find_ends::<_, 16>(simd, words, 0, ends),
            (Width::Eight, _) => find_ends::<_, 8>(simd, words, places, ends),
            (Width::Sixteen, _) => find_ends::<_, 16>(simd, words, places, ends),
        });
        run.scratch.reserve(scratch_len(ends.len(), width).saturating_sub(run.scratch.len()));
        let tokens = FixedScale { text, ends, width, places, has_signs: true };
        let converted = convert(self.backend, tokens, &mut run.scratch, &mut run.values);
        let len = most.min(converted.count as u64) as usize;
        self.backend.vectorize(
            #[inline(always)]
            || {
                let Values { short, long } = &mut run.values;
                if converted.is_short {
                    long.clear();
                    long.extend(short[..len].iter().map(|&value| i64::from(value)));
                }
                let is_within = |value: &i64| (low <= *value) & (*value <= high);
                match long[..len].iter().fold(true, |all, value| all & is_within(value)) {
                    true => len,
                    false => long.iter().take_while(|value| is_within(value)).count(),
                }
            },
        )
    }
}

/// The narrowest lane that holds any token within the bounds, or else the widest. `None` if even
/// that holds none.
fn lane_width(low: i64, high: i64, places: u8) -> Option<Width> {
    let len = |end: i64| {
        let digits = end.unsigned_abs().checked_ilog10().unwrap_or(0).max(places.into()) + 1;
        digits + u32::from(end < 0) + u32::from(places > 0)
    };
    match len(low).max(len(high)) {
        ..=4 if places == 0 => Some(Width::Four),
        ..=8 => Some(Width::Eight),
        _ => (len(0) <= 16).then_some(Width::Sixteen),
    }
}

/// Marks the end of each token up to the first that is irregular or longer than `WIDTH`, or up to
/// the end of the line.
///
/// Each class of byte is 128 bits: this word's above the previous one's. So shifts and carries
/// cross from word to word, which is as far as a token reaches.
#[inline(always)]
fn find_ends<S: Simd, const WIDTH: u32>(
    simd: S,
    words: &[[u8; 64]],
    places: u8,
    ends: &mut Vec<u64>,
) {
    let mut previous = [0, 0, 0, 1 << 63, 0];
    for word in words {
        let [line_end, current @ ..] = simd.bitmaps(
            word,
            #[inline(always)]
            |bytes| {
                let digit = bytes.gt8(simd.splat8(b'0' - 1)) & simd.splat8(b'9' + 1).gt8(bytes);
                let (line_end, zero) =
                    (bytes.eq8(simd.splat8(b'\n')), bytes.eq8(simd.splat8(b'0')));
                let (minus, point) = (bytes.eq8(simd.splat8(b'-')), bytes.eq8(simd.splat8(b'.')));
                [line_end, digit, zero, minus, line_end | bytes.eq8(simd.splat8(b' ')), point]
            },
        );
        let [digit, zero, minus, separator, point]: [u128; 5] = std::array::from_fn(|class| {
            u128::from(current[class]) << 64 | u128::from(previous[class])
        });
        previous = current;
        let point = if places == 0 { 0 } else { point };
        let inside = digit | minus | point;
        let mut irregular = !(inside | separator)
            | (separator | point) & !(digit << 1)
            | minus & !(separator << 1)
            | ((separator | minus) << 1 & zero) << 1 & digit;
        if places == 0 {
            irregular |= minus << 1 & zero;
        } else {
            // A carry runs over the zeros after a minus sign, and over the digits after a point.
            irregular |= (minus << 1).wrapping_add(zero | point) & separator
                | (point << 1).wrapping_add(digit) & point
                | (point << (places + 1) ^ separator);
        }
        let filled = (0..WIDTH.ilog2()).fold(inside, |filled, step| filled & filled << (1 << step));
        irregular |= filled << 1 & inside;
        let stops = (irregular >> 64) as u64 | line_end << 1;
        let before_stop = stops.wrapping_sub(1) & !stops;
        ends.push((separator >> 64) as u64 & before_stop);
        if stops | line_end != 0 {
            break;
        }
    }
}
