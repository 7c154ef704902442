//! Decides, a few KiB at a time, how the tokens there can be converted.

use std::ops::Range;

use super::Bitmaps;
use super::bits::{SEGMENT_WORDS, advance, below, set_bits, shifted, with_previous};
use super::bytes::find_byte;
use super::fixed_scale::{self, Converted, FixedScale, ValueSink, Width, scratch_len};
use crate::simd::{Backend, LEAD_IN, Simd, Vector, with_simd};

/// The text from some offset up to `end`.
pub(crate) enum Segment {
    /// These have been converted.
    FixedScale { values: Converted, places: u8, end: usize },
    /// Regular tokens that are long, differ in their places or have exponents.
    MixedScale { end: usize },
    /// Anything else. Unlike the others, this may end inside a token.
    Irregular { end: usize },
}

/// The words of a long segment. It spreads the fixed cost of a segment, where that shows.
const LONG_WORDS: usize = 120;

pub(crate) struct Converter {
    backend: Backend,
    /// Whether a segment may have [`LONG_WORDS`] words, and not just [`SEGMENT_WORDS`]. A sink must
    /// then have room for more than [`SINK_CAPACITY`](super::SINK_CAPACITY) values.
    pub(super) is_long: bool,
    ends: [u64; LONG_WORDS],
    /// The bytes of whole parts, after one word for the text before them.
    whole_parts: [u64; LONG_WORDS + 1],
    scratch: Vec<u8>,
}

impl Converter {
    pub fn new(backend: Backend) -> Converter {
        let scratch = Vec::with_capacity(scratch_len(LONG_WORDS, Width::Sixteen));
        Converter { backend, is_long: false, ends: [0; _], whole_parts: [0; _], scratch }
    }

    /// The segment at the start of `text`, which must be classified and must not start in a token.
    /// A token counts only if white space follows it, at `text.end` at the latest.
    ///
    /// The choice is made on whole words, so it includes the neighbours in the first and the last.
    /// Those can only make it more careful.
    #[inline(always)]
    pub fn segment(
        &mut self,
        buffer: &[u8],
        bitmaps: &Bitmaps,
        text: Range<usize>,
        sink: &mut dyn ValueSink,
    ) -> Segment {
        // The byte before the first token is loaded with it, so it must be regular too.
        let first = (text.start - 1) / 64;
        let last = first + if self.is_long { LONG_WORDS } else { SEGMENT_WORDS };
        let mut limit = (text.end + 1).min(64 * last);
        limit = bitmaps.first_irregular(text.start - 1..limit).unwrap_or(limit);
        let blank = buffer[..limit].iter().skip(text.start + 1).rposition(u8::is_ascii_whitespace);
        let Some(end) = blank.map(|at| text.start + 1 + at) else {
            let words = limit / 64 + 1..text.end.div_ceil(64).min(last);
            let more = words.take_while(|&word| bitmaps.irregular[word] != 0).count();
            let end = if more == 0 { limit + 1 } else { 64 * (limit / 64 + 1 + more) };
            return Segment::Irregular { end: end.max(text.start + 1).min(text.end) };
        };

        let words = first..end / 64 + 1;
        if bitmaps.has_exponents(words.clone()) {
            return Segment::MixedScale { end };
        }
        let any_points = bitmaps.has_points(words.clone());
        let has_points = any_points && !self.drop_zero_fractions(buffer, bitmaps, words.clone());
        let numeric = match any_points && !has_points {
            true => &self.whole_parts[..=words.len()],
            false => &bitmaps.numeric[first - 1..words.end],
        };
        let ends = &mut self.ends[..words.len()];
        let Some(width) = mark_ends(self.backend, numeric, text.start..end, !has_points, ends)
        else {
            return Segment::MixedScale { end };
        };
        let places =
            if has_points { common_places(bitmaps, first, text.start..end, ends) } else { Some(0) };
        let Some(places) = places else { return Segment::MixedScale { end } };
        let text = &buffer[64 * first - LEAD_IN..64 * words.end];
        let tokens = FixedScale { text, ends, width, places, has_signs: bitmaps.seen.signs };
        let values = fixed_scale::convert(self.backend, tokens, &mut self.scratch, sink);
        Segment::FixedScale { values, places, end }
    }

    /// If every point in `words` has a digit before it and only zeros after it, as in `5.0`, marks
    /// the rest of the tokens in `whole_parts` and returns `true`.
    #[inline(always)]
    fn drop_zero_fractions(
        &mut self,
        buffer: &[u8],
        bitmaps: &Bitmaps,
        words: Range<usize>,
    ) -> bool {
        let (mut previous, mut carry) = (bitmaps.word(words.start - 1), false);
        self.whole_parts[0] = previous.numeric;
        // Most fractions show at once that they are not zero.
        for part in [words.start..words.start + 1, words.start + 1..words.end] {
            let zeros = &mut self.whole_parts[1 + part.start - words.start..][..part.len()];
            find_byte(self.backend, &buffer.as_chunks().0[part.clone()], b'0', zeros);
            let mut misfits = 0;
            for (zeros, word) in zeros.iter_mut().zip(bitmaps.words(part)) {
                let starts = word.points() << 1 | u64::from(carry);
                let fractions = *zeros & !zeros.wrapping_add(starts);
                misfits |= advance(word.points(), *zeros, &mut carry) & word.numeric;
                misfits |= word.points() & !shifted(word.digits(), previous.digits(), 1);
                // Only the lexer checks the length of a long token.
                misfits |= u64::from(*zeros == !0);
                (*zeros, previous) = (word.numeric & !word.points() & !fractions, word);
            }
            if misfits != 0 {
                return false;
            }
        }
        true
    }
}

/// Marks the byte after each token of `text`, and returns the narrowest lanes that hold them all.
/// `ends` starts with the word of the byte before `text`, and `numeric` one word earlier.
#[inline(never)]
pub(super) fn mark_ends(
    backend: Backend,
    numeric: &[u64],
    text: Range<usize>,
    may_be_four: bool,
    ends: &mut [u64],
) -> Option<Width> {
    let width = with_simd!(backend, simd => match () {
        () if may_be_four && fit::<_, 4>(simd, numeric, ends) => Some(Width::Four),
        () if fit::<_, 8>(simd, numeric, ends) => Some(Width::Eight),
        () if fit::<_, 16>(simd, numeric, ends) => Some(Width::Sixteen),
        () => None,
    });
    // The first word may lie wholly before the text, and a token may end right at its start.
    ends[0] &= !below(text.start - 1) << 2;
    if text.start.is_multiple_of(64) {
        ends[1] &= !1;
    }
    ends[ends.len() - 1] &= below(text.end) << 1 | 1;
    width
}

/// Whether no token is longer than `WIDTH`. If so, it has marked all their `ends` on the way.
///
/// `bits & bits << 1` marks where two token bytes are in a row. Each further step doubles the
/// length, less one:
///
/// ```text
/// text          12 -3456 789
/// bits          11.11111.111
/// runs of 2     .1..1111..11
/// runs of 3     .....111...1     runs of 2, and the same one byte later
/// runs of 5     .......1....     runs of 3, and the same two bytes later: too long for 4
/// ```
#[inline(always)]
fn fit<S: Simd, const WIDTH: u32>(simd: S, numeric: &[u64], ends: &mut [u64]) -> bool {
    let lanes = S::BYTES / 8;
    let Some(last) = ends.len().checked_sub(lanes) else {
        let (mut padded, mut found) = ([0; 9], [0; 8]);
        padded[..numeric.len()].copy_from_slice(numeric);
        let runs = long_runs::<S, WIDTH>(simd, &padded, &padded[1..], &mut found);
        ends.copy_from_slice(&found[..ends.len()]);
        return runs.is_zero();
    };
    // The last words may be tested twice. They come first, as any few words usually show a misfit.
    let mut runs =
        long_runs::<S, WIDTH>(simd, &numeric[last..], &numeric[last + 1..], &mut ends[last..]);
    if runs.is_zero() {
        let pairs = numeric.chunks_exact(lanes).zip(numeric[1..].chunks_exact(lanes));
        for ((previous, words), ends) in pairs.zip(ends.chunks_exact_mut(lanes)) {
            runs = runs | long_runs::<S, WIDTH>(simd, previous, words, ends);
        }
    }
    runs.is_zero()
}

/// Marks the `ends` of the runs of bits in a vector of `words`, each of which follows its `previous`.
/// The result is zero unless a run is longer than `WIDTH`.
#[inline(always)]
fn long_runs<S: Simd, const WIDTH: u32>(
    simd: S,
    previous: &[u64],
    words: &[u64],
    ends: &mut [u64],
) -> S::Vector {
    let (previous, words) = (simd.load(previous), simd.load(words));
    ((words.shl64(1) | previous.shr64(63)) & (words ^ simd.splat8(!0))).store(ends);
    // A run of up to 33 bits lies within a word, or within the 64 bits around its start.
    let mut runs = [words, words.shl64(32) | previous.shr64(32)];
    for runs in &mut runs {
        *runs = *runs & runs.shl64(1);
        for step in 0..WIDTH.ilog2() {
            *runs = *runs & runs.shl64(1 << step);
        }
    }
    runs[0] | runs[1]
}

/// The number of places, if every token of `text` has one point and the same number after it.
#[inline(always)]
pub(super) fn common_places(
    bitmaps: &Bitmaps,
    first: usize,
    text: Range<usize>,
    ends: &[u64],
) -> Option<u8> {
    let first_end = 64 * first + set_bits(ends).next()?;
    let is_point = |at: usize| bitmaps.word(at / 64).points() >> (at % 64) & 1 == 1;
    let places = (1..15).find(|places| is_point(first_end - 1 - places))? as u32;

    let len = ends.len();
    // Entry `i + 1` is for word `i` of `ends`.
    let points = &mut [0; LONG_WORDS + 1][..=len];
    for (points, word) in points[1..].iter_mut().zip(bitmaps.words(first..first + len)) {
        *points = word.points();
    }
    points[1] &= !below(text.start - 1) << 1;
    points[len] &= below(text.end);
    let mut mismatch = 0;
    let numeric = &bitmaps.numeric[first..][..len];
    for (((points, earlier), &numeric), &ends) in with_previous(points).zip(numeric).zip(ends) {
        mismatch |= shifted(points, earlier, places + 1) ^ ends;
        // Adding 1 after a point carries through the digits there, and stops at the first other
        // byte. If that is never a second point, points and tokens pair up in order. A fraction
        // that began in the word before goes on at this word's first byte.
        let fraction_starts = points << 1 | u64::from(shifted(0, earlier, places + 1) != 0);
        mismatch |= (numeric ^ points).wrapping_add(fraction_starts) & points;
    }
    (mismatch == 0).then_some(places as u8)
}
