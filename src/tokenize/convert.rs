//! Decides, a few KiB at a time, how the tokens there can be converted, and converts fixed_scale ones.

use std::ops::Range;

use super::bitmaps::shifted;
use super::{Backend, Bitmaps, SEGMENT_TOKENS, SEGMENT_WORDS, below, set_bits};
use crate::buffer::reach;

/// The lane in which a token, sign and point included, is converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Four,
    Eight,
    Sixteen,
}

/// Valid tokens that fit one lane width and have the same number of decimal places.
#[derive(Clone, Copy)]
pub(super) struct FixedScale<'a> {
    /// 16 bytes of lead-in, then 64 bytes for each word of `ends` and one word more.
    pub text: &'a [u8],
    /// A bit for the byte after each token.
    pub ends: &'a [u64],
    pub width: Width,
    /// 0 if the tokens have no point.
    pub places: u8,
    /// Whether any token may have a minus sign.
    pub has_signs: bool,
}

impl FixedScale<'_> {
    pub const LEAD_IN: usize = 16;
}

/// The bytes of scratch space for converting that many words: a lane for every bit, which spares
/// the back ends a count, and more for vector stores past the last.
const fn scratch_len(words: usize) -> usize {
    16 * (64 * words + 32)
}

/// The most entries that are asked of a [`ValueSink`].
pub(crate) const SINK_CAPACITY: usize = SEGMENT_TOKENS + 32;

/// Where converted values are written. Entries past the values may be overwritten too.
pub(crate) trait ValueSink {
    fn short(&mut self, len: usize) -> &mut [i32];
    fn long(&mut self, len: usize) -> &mut [i64];
}

/// The values of fixed_scale tokens, without their points, now in a [`ValueSink`].
#[derive(Clone, Copy)]
pub(crate) struct Converted {
    pub count: usize,
    /// Whether they are in the short sink or the long one.
    pub is_short: bool,
    /// No value is larger in size than this.
    pub bound: u64,
}

/// The text from some offset up to `end`.
pub(crate) enum Segment {
    FixedScale {
        values: Converted,
        places: u8,
        end: usize,
    },
    /// Regular tokens that are long or differ in their places.
    MixedScale {
        end: usize,
    },
    /// Anything else. Unlike the others, this may end inside a token.
    Irregular {
        end: usize,
    },
}

pub(crate) struct Converter {
    backend: Backend,
    ends: [u64; SEGMENT_WORDS],
    scratch: Vec<u8>,
    /// Whether the last segment had the narrowest width, which is quicker to confirm than to find.
    was_narrowest: bool,
}

/// What the words of a segment hold. The neighbours in its first and last word count too, which can
/// only make a choice more careful.
struct Survey {
    width: Option<Width>,
    has_points: bool,
    has_signs: bool,
}

impl Converter {
    pub fn new(backend: Backend) -> Converter {
        let scratch = Vec::with_capacity(scratch_len(SEGMENT_WORDS));
        Converter { backend, ends: [0; SEGMENT_WORDS], scratch, was_narrowest: false }
    }

    /// The segment at the start of `text`, which must be classified and must not start in a token.
    /// A token counts only if white space follows it, at `text.end` at the latest.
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
        let mut limit = (text.end + 1).min(64 * (first + SEGMENT_WORDS));
        let irregular = first_irregular(bitmaps, text.start - 1..limit);
        limit = irregular.unwrap_or(limit);
        let blank = buffer[..limit].iter().skip(text.start + 1).rposition(u8::is_ascii_whitespace);
        let Some(end) = blank.map(|at| text.start + 1 + at) else {
            let words = limit / 64 + 1..text.end.div_ceil(64).min(first + SEGMENT_WORDS);
            let more = words.take_while(|&word| bitmaps.irregular[word] != 0).count();
            let end = if more == 0 { limit + 1 } else { 64 * (limit / 64 + 1 + more) };
            return Segment::Irregular { end: end.max(text.start + 1).min(text.end) };
        };

        let words = first..end / 64 + 1;
        let ends = &mut self.ends[..words.len()];
        let quick = self.was_narrowest.then(
            #[inline(always)]
            || survey::<true>(bitmaps, words.clone(), ends),
        );
        let survey = match quick {
            Some(survey @ Survey { width: Some(_), .. }) => survey,
            _ => survey::<false>(bitmaps, words.clone(), ends),
        };
        self.was_narrowest = survey.width == Some(Width::Four);
        // The first word may lie wholly before the text, and a token may end right at its start.
        ends[0] &= !below(text.start - 1) << 2;
        if text.start.is_multiple_of(64) {
            ends[1] &= !1;
        }
        ends[words.len() - 1] &= below(end) << 1 | 1;

        let places = match survey.has_points {
            true => common_places(bitmaps, first, text.start..end, ends),
            false => Some(0),
        };
        let (Some(width), Some(places)) = (survey.width, places) else {
            return Segment::MixedScale { end };
        };
        let width = if places > 0 && width == Width::Four { Width::Eight } else { width };
        let text = &buffer[64 * first - FixedScale::LEAD_IN..64 * (words.end + 1)];
        let tokens = FixedScale { text, ends, width, places, has_signs: survey.has_signs };
        let values = self.backend.convert(
            tokens,
            reach(&mut self.scratch, 0..scratch_len(words.len())),
            sink,
        );
        Segment::FixedScale { values, places, end }
    }
}

#[inline(always)]
fn first_irregular(bitmaps: &Bitmaps, bytes: Range<usize>) -> Option<usize> {
    let first = bytes.start / 64;
    let words = &bitmaps.irregular[first..bytes.end.div_ceil(64)];
    if words.iter().fold(0, |any, word| any | word) == 0 {
        return None;
    }
    let mut offsets = set_bits(words).map(|bit| 64 * first + bit);
    offsets.find(|&at| at >= bytes.start).filter(|&at| at < bytes.end)
}

/// Surveys `words`, and marks the byte after each token there in `ends`.
#[inline(always)]
fn survey<const NARROWEST_ONLY: bool>(
    bitmaps: &Bitmaps,
    words: Range<usize>,
    ends: &mut [u64],
) -> Survey {
    let numeric = &bitmaps.numeric[words.clone()];
    let previous = &bitmaps.numeric[words.start - 1..][..numeric.len()];
    let (blank, stop) = (&bitmaps.blank[words.clone()], &bitmaps.stop[words]);
    let ends = &mut ends[..numeric.len()];
    let mut signs = 0;
    let (mut points, mut over_4, mut over_8, mut over_16) = (0, 0, 0, 0);
    for i in 0..numeric.len() {
        ends[i] = shifted(numeric[i], previous[i], 1) & !numeric[i];
        points |= numeric[i] & stop[i];
        signs |= numeric[i] & blank[i];
        // A run of up to 33 bytes lies within a word, or within the 64 bits around a word's edge.
        for bits in [numeric[i], shifted(numeric[i], previous[i], 32)] {
            let runs_of_3 = bits & bits << 1 & bits << 2;
            let runs_of_5 = runs_of_3 & runs_of_3 << 2;
            let runs_of_9 = runs_of_5 & runs_of_5 << 4;
            over_4 |= runs_of_5;
            over_8 |= runs_of_9;
            over_16 |= runs_of_9 & runs_of_9 << 8;
        }
    }
    let width = match (over_4, over_8, over_16) {
        (0, _, _) => Some(Width::Four),
        _ if NARROWEST_ONLY => None,
        (_, 0, _) => Some(Width::Eight),
        (_, _, 0) => Some(Width::Sixteen),
        _ => None,
    };
    Survey { width, has_points: points != 0, has_signs: signs != 0 }
}

/// The number of places, if every token of `text` has one point and the same number after it.
#[inline(always)]
fn common_places(bitmaps: &Bitmaps, first: usize, text: Range<usize>, ends: &[u64]) -> Option<u8> {
    let first_end = 64 * first + set_bits(ends).next()?;
    let is_point =
        |at: usize| (bitmaps.numeric[at / 64] & bitmaps.stop[at / 64]) >> (at % 64) & 1 == 1;
    let places = (1..15).find(|places| is_point(first_end - 1 - places))? as u32;

    let len = ends.len();
    let (numeric, stop) =
        (&bitmaps.numeric[first - 1..][..=len], &bitmaps.stop[first - 1..][..=len]);
    // Entry `i + 1` of these three is for word `i` of `ends`.
    let points = &mut [0; SEGMENT_WORDS + 1][..=len];
    for i in 1..len + 1 {
        points[i] = numeric[i] & stop[i];
    }
    points[1] &= !below(text.start - 1) << 1;
    points[len] &= below(text.end);
    let mut mismatch = 0;
    for i in 1..len + 1 {
        mismatch |= shifted(points[i], points[i - 1], places + 1) ^ ends[i - 1];
        // Adding 1 after a point ripples through the digits there, and stops at the first other
        // byte. If that is never a second point, points and tokens pair up in order. A token lies
        // within a word, or within the 64 bits around a word's edge.
        let second_points =
            |points: u64, numeric: u64| (numeric ^ points).wrapping_add(points << 1) & points;
        let around = |words: &[u64]| shifted(words[i], words[i - 1], 32);
        mismatch |=
            second_points(points[i], numeric[i]) | second_points(around(points), around(numeric));
    }
    (mismatch == 0).then_some(places as u8)
}
