//! The class of every byte of a text, as bitmaps.

use std::ops::Range;

use super::{Backend, below};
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
pub(crate) struct Masks {
    pub(super) numeric: Vec<u64>,
    pub(super) blank: Vec<u64>,
    pub(super) stop: Vec<u64>,
    /// Bytes at which the text stops being white space and tokens like `-12.34`. A second point
    /// in a token is not marked.
    pub(super) irregular: Vec<u64>,
}

/// The bits of `word` moved up by `by` places, with the top of `previous` coming in below.
#[inline(always)]
pub(super) fn shifted(word: u64, previous: u64, by: u32) -> u64 {
    word << by | previous >> (64 - by)
}

impl Masks {
    pub fn new(buffer_len: usize) -> Masks {
        let plane = || vec![0; buffer_len.div_ceil(64)];
        Masks { numeric: plane(), blank: plane(), stop: plane(), irregular: plane() }
    }

    /// Classifies `text`, which must have a margin of spaces on each side, and the byte after it.
    pub fn classify(&mut self, backend: Backend, buffer: &[u8], text: Range<usize>) {
        let words = (text.start - 1) / 64 - 1..text.end / 64 + 1;
        let planes = [&mut self.numeric, &mut self.blank, &mut self.stop];
        let planes = planes.map(|plane| &mut plane[words.clone()]);
        backend.classify(&buffer.as_chunks().0[words.clone()], planes);
        backend.run(
            #[inline(always)]
            || self.mark_irregular(words),
        );
    }

    #[inline(always)]
    fn mark_irregular(&mut self, words: Range<usize>) {
        let [numeric, blank, stop] = [&self.numeric, &self.blank, &self.stop];
        let (numeric, blank, stop) =
            (&numeric[words.clone()], &blank[words.clone()], &stop[words.clone()]);
        let irregular = &mut self.irregular[words];
        let marks = |i: usize| numeric[i] & (blank[i] | stop[i]);
        for i in 1..irregular.len() {
            let foreign = !(numeric[i] | blank[i] | stop[i]) | (numeric[i] & blank[i] & stop[i]);
            let in_token = shifted(numeric[i], numeric[i - 1], 1);
            let misplaced = numeric[i] & ((blank[i] & in_token) | (stop[i] & !in_token));
            let digit_missing = shifted(marks(i), marks(i - 1), 1) & !(numeric[i] ^ marks(i));
            irregular[i] = foreign | misplaced | digit_missing;
        }
    }

    /// The LF and CR bytes of one word.
    #[inline(always)]
    pub(super) fn breaks(&self, word: usize) -> u64 {
        self.stop[word] & !self.numeric[word]
    }

    /// The position of the byte at `text.end`, counting the one at `text.start` as 1:1.
    ///
    /// `text` must start where the classified text does. If that follows a CR, an LF there is the
    /// rest of that line end.
    pub fn span(&self, backend: Backend, text: Range<usize>, after_return: bool) -> Position {
        let (first, last) = (text.start / 64, text.end / 64);
        let line_ends = backend.run(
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
        let words = first - 1..end / 64 + 1;
        let (numeric, blank, stop) =
            (&self.numeric[words.clone()], &self.blank[words.clone()], &self.stop[words]);
        let returns = |i: usize| stop[i] & !numeric[i] & !blank[i];
        let line_ends =
            |i: usize| stop[i] & !numeric[i] & !(blank[i] & shifted(returns(i), returns(i - 1), 1));
        let last = numeric.len() - 1;
        let mut count = u64::from((line_ends(last) & below(end)).count_ones());
        for i in 1..last {
            count += u64::from(line_ends(i).count_ones());
        }
        count
    }
}
