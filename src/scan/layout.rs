//! Where a block's tokens and lines are. A value is known by its index; this finds its place.

use std::ops::Range;

use super::masks::shifted;
use super::{Backend, Masks, below, set_bits};
use crate::error::Position;
use crate::input::Block;

pub(crate) struct Layout {
    pub(super) backend: Backend,
    pub(super) masks: Masks,
    /// A bit for the first byte of each value's token.
    starts: Vec<u64>,
    /// The block's bytes.
    text: Range<usize>,
    after_return: bool,
}

impl Layout {
    pub(super) fn new(backend: Backend, buffer_len: usize) -> Layout {
        let starts = vec![0; buffer_len.div_ceil(64)];
        Layout { backend, masks: Masks::new(buffer_len), starts, text: 0..0, after_return: false }
    }

    /// Classifies the block, and marks the tokens as if all of it were regular.
    pub(super) fn classify(&mut self, block: &Block) {
        (self.text, self.after_return) = (block.start..block.cut, block.after_return);
        self.masks.classify(self.backend, block.buffer.bytes(), block.start..block.end);
        let words = self.words();
        let previous = &self.masks.numeric[words.start - 1..];
        let numeric = self.masks.numeric[words.clone()].iter().zip(previous);
        self.backend.run(
            #[inline(always)]
            || {
                for (starts, (&word, &previous)) in self.starts[words].iter_mut().zip(numeric) {
                    *starts = word & !shifted(word, previous, 1);
                }
            },
        );
    }

    /// Corrects the marks for an item that the lexer read.
    #[inline(always)]
    pub(super) fn mark_item(&mut self, item: Range<usize>, is_token: bool) {
        self.clear_starts(item.clone());
        self.starts[item.start / 64] |= u64::from(is_token) << (item.start % 64);
    }

    pub(super) fn keep_starts_within(&mut self, text: Range<usize>) {
        self.clear_starts(self.text.start..text.start);
        self.clear_starts(text.end..self.text.end);
        self.starts[self.text.end / 64] &= below(self.text.end);
    }

    #[inline(always)]
    fn clear_starts(&mut self, bytes: Range<usize>) {
        let mut kept = below(bytes.start);
        for word in &mut self.starts[bytes.start / 64..bytes.end / 64] {
            *word &= std::mem::take(&mut kept);
        }
        self.starts[bytes.end / 64] &= kept | !below(bytes.end);
    }

    fn words(&self) -> Range<usize> {
        self.text.start / 64..self.text.end / 64 + 1
    }

    /// The offset of the token of the value at `index`.
    pub fn offset_of(&self, index: usize) -> usize {
        self.backend.run(
            #[inline(always)]
            || {
                let mut cursor = self.line_starts(false);
                cursor.seek(index);
                let word = cursor.next_word - 1;
                let bit = set_bits(&self.starts[word..=word]).nth(index - cursor.tokens.start);
                64 * word + bit.expect("the cursor stops at the word that holds the token")
            },
        )
    }

    /// The position of the byte at `offset`, counting the block's first as 1:1.
    pub fn position_of(&self, offset: usize) -> Position {
        self.masks.span(self.backend, self.text.start..offset, self.after_return)
    }

    /// Whether a line ends after the last token. `earlier` is the answer for the block before.
    pub fn ends_in_break(&self, earlier: bool) -> bool {
        for word in self.words().rev() {
            let inside = if word == self.text.end / 64 { below(self.text.end) } else { !0 };
            let breaks = self.masks.breaks(word) & inside;
            if breaks | self.starts[word] != 0 {
                return breaks > self.starts[word];
            }
        }
        earlier
    }

    /// `after_break` says whether a line ended between the last token before the block and its start.
    #[inline(always)]
    pub fn line_starts(&self, after_break: bool) -> LineStarts<'_> {
        LineStarts {
            layout: self,
            next_word: self.words().start,
            after_break,
            tokens: 0..0,
            flags: 0,
        }
    }
}

/// Tells, for ascending indices, whether a value's token is the first on its line.
pub(crate) struct LineStarts<'a> {
    layout: &'a Layout,
    next_word: usize,
    /// Whether a line has ended since the last token before `next_word`.
    after_break: bool,
    /// The indices of the tokens that start in the word before `next_word`.
    tokens: Range<usize>,
    /// The answers for those, a bit each.
    flags: u64,
}

impl LineStarts<'_> {
    #[inline(always)]
    pub fn is_first_on_line(&mut self, index: usize) -> bool {
        if index >= self.tokens.end {
            self.seek(index);
        }
        self.flags >> (index - self.tokens.start) & 1 == 1
    }

    #[inline(always)]
    fn seek(&mut self, index: usize) {
        let (mut starts, mut firsts) = (0, 0);
        while index >= self.tokens.end {
            starts = self.layout.starts[self.next_word];
            // Adding a line break ripples through the bytes after it, as far as the next token.
            let breaks = self.layout.masks.breaks(self.next_word) | u64::from(self.after_break);
            let (sum, carry) = (!starts).overflowing_add(breaks);
            (firsts, self.after_break) = (sum & starts, carry);
            self.tokens = self.tokens.end..self.tokens.end + starts.count_ones() as usize;
            self.next_word += 1;
        }
        self.flags = 0;
        while firsts != 0 {
            let rest = firsts - 1;
            self.flags |= 1 << (starts & rest & !firsts).count_ones();
            firsts &= rest;
        }
    }
}
