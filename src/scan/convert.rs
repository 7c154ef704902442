//! Decides, a few KiB at a time, how the tokens there can be converted, and converts alike ones.

use std::ops::Range;

use super::masks::shifted;
use super::{Backend, Masks, STRETCH_WORDS, below, set_bits};

/// The lane in which a token, sign and point included, is converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Four,
    Eight,
    Sixteen,
}

/// Valid tokens that fit one lane width and have the same number of decimal places.
#[derive(Clone, Copy)]
pub(super) struct Alike<'a> {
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

impl Alike<'_> {
    pub const LEAD_IN: usize = 16;
}

/// Room for a value for each bit of a stretch, which spares the back ends a count, and for vector
/// stores past the last.
pub(super) struct Scratch {
    pub short: Box<[i32]>,
    /// Twice as long, because it first holds the tokens' text, 16 bytes of each.
    pub long: Box<[i64]>,
}

/// The values of alike tokens, without their points.
pub(crate) enum Converted<'a> {
    /// Of four digits at most.
    Short(&'a [i32]),
    /// No value is larger in size than `bound`.
    Long { values: &'a [i64], bound: u64 },
}

/// The text from some offset up to `end`.
pub(crate) enum Stretch<'a> {
    Alike {
        values: Converted<'a>,
        places: u8,
        end: usize,
    },
    /// Regular tokens that are long or differ in their places. `ends` has a bit for the byte after
    /// each, counted from the offset `base`.
    Ragged {
        ends: &'a [u64],
        base: usize,
        end: usize,
    },
    /// Anything else. Unlike the others, this may end inside a token.
    Irregular {
        end: usize,
    },
}

pub(crate) struct Converter {
    backend: Backend,
    ends: [u64; STRETCH_WORDS],
    scratch: Scratch,
}

/// What the words of a stretch hold. The neighbours in its first and last word count too, which can
/// only make a choice more careful.
struct Survey {
    width: Option<Width>,
    has_points: bool,
    has_signs: bool,
}

impl Converter {
    pub fn new(backend: Backend) -> Converter {
        let short = vec![0; 64 * STRETCH_WORDS + 32].into();
        let long = vec![0; 2 * (64 * STRETCH_WORDS + 32)].into();
        Converter { backend, ends: [0; STRETCH_WORDS], scratch: Scratch { short, long } }
    }

    /// The stretch at the start of `text`, which must be classified and must not start in a token.
    /// A token counts only if white space follows it, at `text.end` at the latest.
    #[inline(always)]
    pub fn stretch(&mut self, buffer: &[u8], masks: &Masks, text: Range<usize>) -> Stretch<'_> {
        // The byte before the first token is loaded with it, so it must be regular too.
        let first = (text.start - 1) / 64;
        let mut limit = (text.end + 1).min(64 * (first + STRETCH_WORDS));
        let irregular = first_irregular(masks, text.start - 1..limit);
        limit = irregular.unwrap_or(limit);
        let blank = buffer[..limit].iter().skip(text.start + 1).rposition(u8::is_ascii_whitespace);
        let Some(end) = blank.map(|at| text.start + 1 + at) else {
            let words = limit / 64 + 1..text.end.div_ceil(64).min(first + STRETCH_WORDS);
            let more = words.take_while(|&word| masks.irregular[word] != 0).count();
            let end = if more == 0 { limit + 1 } else { 64 * (limit / 64 + 1 + more) };
            return Stretch::Irregular { end: end.max(text.start + 1).min(text.end) };
        };

        let words = first..end / 64 + 1;
        let ends = &mut self.ends[..words.len()];
        let survey = survey(masks, words.clone(), ends);
        // The first word may lie wholly before the text, and a token may end right at its start.
        ends[0] &= !below(text.start - 1) << 2;
        if text.start.is_multiple_of(64) {
            ends[1] &= !1;
        }
        ends[words.len() - 1] &= below(end) << 1 | 1;

        let places = match survey.has_points {
            true => common_places(masks, first, text.start..end, ends),
            false => Some(0),
        };
        let (Some(width), Some(places)) = (survey.width, places) else {
            return Stretch::Ragged { ends, base: 64 * first, end };
        };
        let width = if places > 0 && width == Width::Four { Width::Eight } else { width };
        let text = &buffer[64 * first - Alike::LEAD_IN..64 * (words.end + 1)];
        let values = self.backend.convert(
            Alike { text, ends, width, places, has_signs: survey.has_signs },
            &mut self.scratch,
        );
        Stretch::Alike { values, places, end }
    }
}

#[inline(always)]
fn first_irregular(masks: &Masks, bytes: Range<usize>) -> Option<usize> {
    let first = bytes.start / 64;
    let words = &masks.irregular[first..bytes.end.div_ceil(64)];
    if words.iter().fold(0, |any, word| any | word) == 0 {
        return None;
    }
    let mut offsets = set_bits(words).map(|bit| 64 * first + bit);
    offsets.find(|&at| at >= bytes.start).filter(|&at| at < bytes.end)
}

/// Surveys `words`, and marks the byte after each token there in `ends`.
#[inline(always)]
fn survey(masks: &Masks, words: Range<usize>, ends: &mut [u64]) -> Survey {
    let numeric = &masks.numeric[words.clone()];
    let previous = &masks.numeric[words.start - 1..][..numeric.len()];
    let (blank, stop) = (&masks.blank[words.clone()], &masks.stop[words]);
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
        (_, 0, _) => Some(Width::Eight),
        (_, _, 0) => Some(Width::Sixteen),
        _ => None,
    };
    Survey { width, has_points: points != 0, has_signs: signs != 0 }
}

/// The number of places, if every token of `text` has one point and the same number after it.
#[inline(always)]
fn common_places(masks: &Masks, first: usize, text: Range<usize>, ends: &[u64]) -> Option<u8> {
    let first_end = 64 * first + set_bits(ends).next()?;
    let is_point = |at: usize| (masks.numeric[at / 64] & masks.stop[at / 64]) >> (at % 64) & 1 == 1;
    let places = (1..15).find(|places| is_point(first_end - 1 - places))? as u32;

    let numeric = &masks.numeric[first..][..ends.len()];
    let stop = &masks.stop[first..][..ends.len()];
    let (mut previous, mut carry, mut mismatch) = (0, false, 0);
    for i in 0..ends.len() {
        let mut points = numeric[i] & stop[i];
        if i == 0 {
            points &= !below(text.start - 1) << 1;
        }
        if i == ends.len() - 1 {
            points &= below(text.end);
        }
        // Adding 1 after a point ripples through the digits there, and stops at the first other
        // byte. If those stops are the tokens' ends, each token has exactly one point.
        let digits = numeric[i] & !stop[i];
        let (sum, overflow) =
            digits.overflowing_add(shifted(points, previous, 1) | u64::from(carry));
        mismatch |= (sum & !digits) ^ ends[i];
        mismatch |= shifted(points, previous, places + 1) ^ ends[i];
        (previous, carry) = (points, overflow);
    }
    (mismatch == 0).then_some(places as u8)
}
