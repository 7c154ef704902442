//! The class of every byte of a text, as bitmaps.

use std::ops::Range;

use super::{Backend, below};
use crate::buffer::reach;
use crate::error::Position;

/// Bit `i % 64` of word `i / 64` speaks of byte `i` of the buffer. Three planes give its class:
///
/// | `numeric` | `blank` | `stop` | byte |
/// | --- | --- | --- | --- |
/// | 1 | 0 | 0 | a digit |
/// | 1 | 1 | 0 | `-` |
/// | 1 | 0 | 1 | `.` |
/// | 0 | 1 | 0 | space, tab, form feed |
/// | 0 | 1 | 1 | LF |
/// | 0 | 0 | 1 | CR |
/// | 1 | 1 | 1 | `/` |
/// | 0 | 0 | 0 | any other |
///
/// Each plane is one range test or one table look-up, which is why the code is so odd.
pub(crate) struct Bitmaps {
    pub(super) numeric: Vec<u64>,
    pub(super) blank: Vec<u64>,
    pub(super) stop: Vec<u64>,
    /// Bytes at which the text stops being white space and tokens like `-12.34`. A second point
    /// in a token is not marked.
    pub(super) irregular: Vec<u64>,
    /// Without a CR, counting lines is far cheaper.
    has_returns: bool,
}

/// The bits of `word` moved up by `by` places, with the top of `previous` coming in below.
#[inline(always)]
pub(super) fn shifted(word: u64, previous: u64, by: u32) -> u64 {
    word << by | previous >> (64 - by)
}

impl Bitmaps {
    pub fn new(buffer_len: usize) -> Bitmaps {
        let plane = || Vec::with_capacity(buffer_len.div_ceil(64));
        Bitmaps {
            numeric: plane(),
            blank: plane(),
            stop: plane(),
            irregular: plane(),
            has_returns: false,
        }
    }

    /// Classifies `text` and the byte after it. Its ends are right only if it has a margin of spaces on
    /// each side, or gets one and is amended there.
    ///
    /// Returns `true` only if every byte is white space or numeric.
    pub fn classify(&mut self, backend: Backend, buffer: &[u8], text: Range<usize>) -> bool {
        self.has_returns = false;
        self.amend(backend, buffer, text)
    }

    /// As [`Bitmaps::classify`], for a part of the text that has changed or been added since.
    pub(super) fn amend(&mut self, backend: Backend, buffer: &[u8], text: Range<usize>) -> bool {
        let words = (text.start - 1) / 64 - 1..text.end / 64 + 1;
        let planes = [&mut self.numeric, &mut self.blank, &mut self.stop];
        let planes = planes.map(|plane| reach(plane, words.clone()));
        backend.classify(&buffer.as_chunks().0[words.clone()], planes);
        let words = words.start + 1..words.end;
        let mut marked = std::mem::take(&mut self.irregular);
        let (returns, known) = backend.vectorize(
            #[inline(always)]
            || {
                let (pairs, mut returns, mut known) =
                    (self.words_with_previous(words.clone()), 0, !0);
                for (marked, (word, previous)) in reach(&mut marked, words).iter_mut().zip(pairs) {
                    *marked = irregular(word, previous);
                    returns |= word.breaks() & !word.blank;
                    known &= word.numeric | word.blank | word.stop;
                }
                (returns, known)
            },
        );
        self.irregular = marked;
        self.has_returns |= returns != 0;
        known == !0
    }

    #[inline(always)]
    fn word(&self, index: usize) -> Word {
        Word { numeric: self.numeric[index], blank: self.blank[index], stop: self.stop[index] }
    }

    #[inline(always)]
    fn words_with_previous(&self, words: Range<usize>) -> impl Iterator<Item = (Word, Word)> {
        let from = |start: usize| {
            let planes = self.numeric[start..][..words.len()]
                .iter()
                .zip(&self.blank[start..])
                .zip(&self.stop[start..]);
            planes.map(|((&numeric, &blank), &stop)| Word { numeric, blank, stop })
        };
        from(words.start).zip(from(words.start - 1))
    }

    /// The LF and CR bytes of one word.
    #[inline(always)]
    pub(super) fn breaks(&self, word: usize) -> u64 {
        self.word(word).breaks()
    }

    /// The first of `bytes` that is white space, or the first that is not.
    #[inline(always)]
    pub fn find(&self, bytes: Range<usize>, white_space: bool) -> Option<usize> {
        let mut at = bytes.start;
        while at < bytes.end {
            let Word { numeric, blank, stop } = self.word(at / 64);
            let spaces = (blank | stop) & !numeric;
            let found = if white_space { spaces } else { !spaces } >> (at % 64);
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
        let line_ends = backend.vectorize(
            #[inline(always)]
            || self.count_line_ends(first, text.end),
        );
        let starts_with_feed =
            (self.breaks(first) & self.blank[first]) >> (text.start % 64) & 1 == 1;
        let line_ends = line_ends - u64::from(after_return && starts_with_feed && !text.is_empty());
        let mut line_start = text.start;
        if line_ends > 0 || starts_with_feed {
            let mut words = (first..=last).rev().map(|word| {
                (word, self.breaks(word) & if word == last { below(text.end) } else { !0 })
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
        if self.has_returns {
            for (word, previous) in self.words_with_previous(first..last) {
                count += ones(line_ends(word, previous));
            }
        } else if self.stop[first..last].iter().fold(0, |any, word| any | word) != 0 {
            for (word, _) in self.words_with_previous(first..last) {
                count += ones(word.breaks());
            }
        }
        count
    }
}

/// One word of each plane.
#[derive(Clone, Copy)]
struct Word {
    numeric: u64,
    blank: u64,
    stop: u64,
}

impl Word {
    /// LF and CR.
    #[inline(always)]
    fn breaks(self) -> u64 {
        self.stop & !self.numeric
    }

    /// Signs and points.
    #[inline(always)]
    fn marks(self) -> u64 {
        self.numeric & (self.blank | self.stop)
    }
}

#[inline(always)]
fn irregular(word: Word, previous: Word) -> u64 {
    let Word { numeric, blank, stop } = word;
    let foreign = !(numeric | blank | stop) | (numeric & blank & stop);
    let in_token = shifted(numeric, previous.numeric, 1);
    let misplaced = numeric & ((blank & in_token) | (stop & !in_token));
    let digit_missing = shifted(word.marks(), previous.marks(), 1) & !(numeric ^ word.marks());
    foreign | misplaced | digit_missing
}

/// Each CR, and each LF that follows none.
#[inline(always)]
fn line_ends(word: Word, previous: Word) -> u64 {
    let (breaks, before) = (word.breaks(), previous.breaks());
    breaks & !(word.blank & shifted(breaks & !word.blank, before & !previous.blank, 1))
}
