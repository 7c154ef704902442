//! The class of every byte of a text, as bitmaps.

mod classify;
mod grammar;

use std::ops::Range;

use super::bits::{below, set_bits, shifted, with_previous};
use crate::base::error::Position;
use crate::simd::{Backend, with_simd};
use classify::Content;

/// Stands for `e` and `E` in normalised text, because it lies between `.` and `0`.
pub(super) const EXPONENT_MARK: u8 = b'/';

/// Three bitmaps give a byte's class:
///
/// | `numeric` | `blank` | `stop` | byte |
/// | --- | --- | --- | --- |
/// | 1 | 0 | 0 | a digit |
/// | 1 | 1 | 0 | `-` |
/// | 1 | 0 | 1 | `.` |
/// | 1 | 1 | 1 | [`EXPONENT_MARK`] |
/// | 0 | 1 | 0 | space, tab, form feed |
/// | 0 | 1 | 1 | LF |
/// | 0 | 0 | 1 | CR |
/// | 0 | 0 | 0 | any other |
///
/// The code is chosen so that each bitmap takes one range test or one table look-up.
pub(crate) struct Bitmaps {
    pub(super) numeric: Vec<u64>,
    blank: Vec<u64>,
    stop: Vec<u64>,
    /// Bytes at which the text breaks the grammar that [`grammar`] checks.
    pub(super) irregular: Vec<u64>,
    pub(super) seen: Seen,
    /// What the words of each stripe may hold now.
    stripes: Vec<Marks>,
    /// What the last stripe held. The next is likely to hold the same.
    expected: Content,
}

/// Each is `false` only if a stripe's words of that bitmap are all 0. The next block then need not
/// clear them again, and without a `stop` bit there is no line end to look for.
#[derive(Clone, Copy, Default)]
struct Marks {
    stop: bool,
    irregular: bool,
}

/// The words that are classified in one way. Their bitmaps stay in the first-level cache.
const STRIPE: usize = 128;

/// What the text may hold. Where one of these is `false`, a pass over the bitmaps is saved.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    breaks: bool,
    returns: bool,
    foreign: bool,
    irregular: bool,
    pub signs: bool,
    /// Or exponent marks.
    pub points: bool,
    /// Whether an exponent mark can be regular, as it is only in normalised text.
    pub exponents: bool,
}

impl Seen {
    #[inline(always)]
    fn or(self, other: Seen) -> Seen {
        Seen {
            breaks: self.breaks | other.breaks,
            returns: self.returns | other.returns,
            foreign: self.foreign | other.foreign,
            irregular: self.irregular | other.irregular,
            signs: self.signs | other.signs,
            points: self.points | other.points,
            exponents: self.exponents,
        }
    }
}

impl Bitmaps {
    pub fn new(buffer_len: usize) -> Bitmaps {
        let [numeric, blank, stop, irregular] =
            [(); 4].map(|()| Vec::with_capacity(buffer_len.div_ceil(64)));
        Bitmaps {
            numeric,
            blank,
            stop,
            irregular,
            seen: Seen::default(),
            stripes: vec![Marks::default(); buffer_len.div_ceil(64 * STRIPE)],
            expected: Content::DigitsAndSpaces,
        }
    }

    #[inline(always)]
    pub(super) fn word(&self, index: usize) -> Classes {
        Classes { numeric: self.numeric[index], blank: self.blank[index], stop: self.stop[index] }
    }

    #[inline(always)]
    pub(super) fn words(&self, words: Range<usize>) -> impl Iterator<Item = Classes> {
        let (blank, stop) = (&self.blank[words.clone()], &self.stop[words.clone()]);
        let planes = self.numeric[words].iter().zip(blank).zip(stop);
        planes.map(|((&numeric, &blank), &stop)| Classes { numeric, blank, stop })
    }

    /// The words of `bytes` and of the byte after them, with all other bytes taken for foreign.
    #[inline(always)]
    pub(super) fn within(&self, bytes: Range<usize>) -> impl Iterator<Item = Classes> {
        let (first, last) = (bytes.start / 64, bytes.end / 64);
        (first..last + 1).zip(self.words(first..last + 1)).map(move |(index, word)| {
            let from_start = if index == first { !below(bytes.start) } else { !0 };
            let inside = from_start & if index == last { below(bytes.end) } else { !0 };
            Classes {
                numeric: word.numeric & inside,
                blank: word.blank & inside,
                stop: word.stop & inside,
            }
        })
    }

    #[inline(always)]
    pub(super) fn with_previous(
        &self,
        words: Range<usize>,
    ) -> impl Iterator<Item = (Classes, Classes)> {
        let [numeric, blank, stop] = [&self.numeric, &self.blank, &self.stop];
        let around = words.start - 1..words.end;
        let planes = with_previous(&numeric[around.clone()])
            .zip(with_previous(&blank[around.clone()]))
            .zip(with_previous(&stop[around]));
        planes.map(|((numeric, blank), stop)| {
            let word = Classes { numeric: numeric.0, blank: blank.0, stop: stop.0 };
            (word, Classes { numeric: numeric.1, blank: blank.1, stop: stop.1 })
        })
    }

    #[inline(always)]
    pub(super) fn first_irregular(&self, bytes: Range<usize>) -> Option<usize> {
        let first = bytes.start / 64;
        let words = &self.irregular[first..bytes.end.div_ceil(64)];
        if !self.seen.irregular || words.iter().fold(0, |any, word| any | word) == 0 {
            return None;
        }
        let mut offsets = set_bits(words).map(|bit| 64 * first + bit);
        offsets.find(|&at| at >= bytes.start).filter(|&at| at < bytes.end)
    }

    #[inline(always)]
    pub(super) fn has_points(&self, words: Range<usize>) -> bool {
        self.seen.points && self.has(words, Classes::points)
    }

    #[inline(always)]
    pub(super) fn has_exponents(&self, words: Range<usize>) -> bool {
        self.seen.points && self.seen.exponents && self.has(words, Classes::exponent_marks)
    }

    /// Whether any byte of `words` is in `class`.
    #[inline(always)]
    fn has(&self, words: Range<usize>, class: impl Fn(Classes) -> u64) -> bool {
        // Most classes are in nearly every word or in none.
        class(self.word(words.start)) != 0
            || self.words(words).fold(0, |any, word| any | class(word)) != 0
    }

    /// Whether every token is sure to be digits, with or without a minus sign.
    pub fn has_only_integers(&self) -> bool {
        !self.seen.irregular && !self.seen.points
    }

    /// The ASCII white space in each of `words`.
    #[inline(always)]
    pub fn white_space(&self, words: Range<usize>) -> impl Iterator<Item = u64> {
        self.words(words).map(Classes::white_space)
    }

    /// Each CR of `words`, and each LF that follows none.
    #[cfg(feature = "cli")]
    #[inline(always)]
    pub(super) fn line_ends(&self, words: Range<usize>) -> impl Iterator<Item = u64> {
        self.with_previous(words).map(|(word, previous)| line_ends(word, previous))
    }

    /// The first of `bytes` that is white space, or the first that is not.
    #[inline(always)]
    pub fn find(&self, bytes: Range<usize>, white_space: bool) -> Option<usize> {
        self.first_in(
            bytes,
            |word| if white_space { word.white_space() } else { !word.white_space() },
        )
    }

    /// The first of `bytes` that is in `class`.
    #[inline(always)]
    pub(super) fn first_in(
        &self,
        bytes: Range<usize>,
        class: impl Fn(Classes) -> u64,
    ) -> Option<usize> {
        let mut at = bytes.start;
        while at < bytes.end {
            let found = class(self.word(at / 64)) >> (at % 64);
            if found != 0 {
                return Some(at + found.trailing_zeros() as usize).filter(|&at| at < bytes.end);
            }
            at = at / 64 * 64 + 64;
        }
        None
    }

    /// The position of the byte at `text.end`, counting the one at `text.start` as 1:1.
    ///
    /// `text` must start where the classified text does. If that follows a CR, an LF there is the
    /// rest of that line end.
    pub fn span(&self, backend: Backend, text: Range<usize>, after_return: bool) -> Position {
        let (first, last) = (text.start / 64, text.end / 64);
        let line_ends = with_simd!(backend, _ => self.count_line_ends(first, text.end));
        let feeds = self.word(first).breaks() & self.blank[first];
        let starts_with_feed = feeds >> (text.start % 64) & 1 == 1;
        let line_ends = line_ends - u64::from(after_return && starts_with_feed && !text.is_empty());
        let mut line_start = text.start;
        if line_ends > 0 || starts_with_feed {
            let words = self.stripes_with_stops(first..last + 1).rev().flat_map(Iterator::rev);
            let mut words = words.map(|word| {
                (word, self.word(word).breaks() & if word == last { below(text.end) } else { !0 })
            });
            if let Some((word, breaks)) = words.find(|&(_, breaks)| breaks != 0) {
                line_start = 64 * word + 64 - breaks.leading_zeros() as usize;
            }
        }
        Position { line: 1 + line_ends, column: 1 + (text.end - line_start) as u64 }
    }

    #[inline(always)]
    fn count_line_ends(&self, first: usize, end: usize) -> u64 {
        let last = end / 64;
        let ones = |bits: u64| u64::from(bits.count_ones());
        let mut count = ones(line_ends(self.word(last), self.word(last - 1)) & below(end));
        for words in self.stripes_with_stops(first..last) {
            if self.seen.returns {
                for (word, previous) in self.with_previous(words) {
                    count += ones(line_ends(word, previous));
                }
            } else if self.seen.breaks && self.seen.points {
                count += self.words(words).map(|word| ones(word.breaks())).sum::<u64>();
            } else if self.seen.breaks {
                count += self.stop[words].iter().map(|&breaks| ones(breaks)).sum::<u64>();
            }
        }
        count
    }

    /// The parts of `words` that can hold a line end.
    #[inline(always)]
    fn stripes_with_stops(
        &self,
        words: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Range<usize>> {
        stripes(words).filter(|words| self.stripes[words.start / STRIPE].stop)
    }
}

/// Divides `words` at each multiple of [`STRIPE`].
#[inline(always)]
fn stripes(words: Range<usize>) -> impl DoubleEndedIterator<Item = Range<usize>> {
    (words.start / STRIPE..words.end.div_ceil(STRIPE))
        .map(move |stripe| words.start.max(stripe * STRIPE)..words.end.min((stripe + 1) * STRIPE))
}

/// One word of each bitmap.
#[derive(Clone, Copy)]
pub(super) struct Classes {
    pub numeric: u64,
    blank: u64,
    stop: u64,
}

macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident = |$word:ident| $bits:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self) -> u64 {
            let $word = self;
            $bits
        }
    )*};
}

impl Classes {
    classes! {
        digits = |word| word.numeric & !word.blank & !word.stop;
        signs = |word| word.numeric & word.blank & !word.stop;
        points = |word| word.numeric & !word.blank & word.stop;
        exponent_marks = |word| word.numeric & word.blank & word.stop;
        white_space = |word| !word.numeric & (word.blank | word.stop);
        /// LF and CR.
        breaks = |word| !word.numeric & word.stop;
        #[cfg(feature = "cli")]
        feeds = |word| !word.numeric & word.blank & word.stop;
        /// The bytes of no other class.
        foreign = |word| !(word.numeric | word.blank | word.stop);
    }
}

/// Each CR, and each LF that follows none.
#[inline(always)]
fn line_ends(word: Classes, previous: Classes) -> u64 {
    let (breaks, before) = (word.breaks(), previous.breaks());
    breaks & !(word.blank & shifted(breaks & !word.blank, before & !previous.blank, 1))
}
