//! Where a block's tokens and lines are. A value is known by its index; this finds its place.

use std::ops::Range;

use super::bits::{below, set_bits, shifted};
use super::bytes::find_byte;
use super::normalize::DELIMITER;
use super::{Bitmaps, Block};
use crate::base::buffer::{LazyVec, grow_and_slice};
use crate::base::error::Position;
use crate::simd::{Backend, with_simd};

pub(crate) struct Layout {
    pub(super) backend: Backend,
    pub(super) bitmaps: Bitmaps,
    /// A bit for the first byte of each value's token.
    pub(super) starts: Vec<u64>,
    /// A bit for each separator of cells, if the block has any.
    delimiters: LazyVec<u64>,
    has_delimiters: bool,
    /// Whether any of those does not directly follow a token.
    pub(super) has_loose_delimiters: bool,
    /// The block's bytes.
    text: Range<usize>,
    after_return: bool,
}

impl Layout {
    pub(super) fn new(backend: Backend, buffer_len: usize) -> Layout {
        Layout {
            backend,
            bitmaps: Bitmaps::new(buffer_len),
            starts: Vec::with_capacity(buffer_len.div_ceil(64)),
            delimiters: LazyVec::new(buffer_len.div_ceil(64)),
            has_delimiters: false,
            has_loose_delimiters: false,
            text: 0..0,
            after_return: false,
        }
    }

    /// Starts on a classified block, by marking its tokens as if all of it were regular.
    /// `delimited` is its normalised copy, if that may hold a delimiter.
    pub(super) fn mark_starts(&mut self, block: &Block, delimited: Option<&[u8]>) {
        (self.text, self.after_return) = (block.start..block.cut, block.after_return);
        let words = self.words();
        let previous = &self.bitmaps.numeric[words.start - 1..];
        let numeric = self.bitmaps.numeric[words.clone()].iter().zip(previous);
        let starts = grow_and_slice(&mut self.starts, words.clone());
        let mut delimiters: &mut [u64] = &mut [];
        if let Some(text) = delimited {
            delimiters = grow_and_slice(self.delimiters.get_mut(), words.clone());
            find_byte(self.backend, &text.as_chunks().0[words], DELIMITER, delimiters);
        }
        self.has_delimiters = delimited.is_some();
        self.has_loose_delimiters = with_simd!(self.backend, _ => {
            for (starts, (&word, &previous)) in starts.iter_mut().zip(numeric.clone()) {
                *starts = word & !shifted(word, previous, 1);
            }
            let mut loose = 0;
            for (delimiters, (&word, &previous)) in delimiters.iter().zip(numeric) {
                loose |= delimiters & !shifted(word, previous, 1);
            }
            loose != 0
        });
    }

    pub(super) fn delimiters(&self, word: usize) -> u64 {
        if self.has_delimiters { self.delimiters[word] } else { 0 }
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

    pub(super) fn words(&self) -> Range<usize> {
        self.text.start / 64..self.text.end / 64 + 1
    }

    /// Appends a bit for the first byte of each token, and one for each line end, from the word that
    /// holds the block's first byte.
    #[cfg(feature = "cli")]
    pub fn copy_bitmaps(&self, starts: &mut Vec<u64>, line_ends: &mut Vec<u64>) {
        starts.extend_from_slice(&self.starts[self.words()]);
        with_simd!(self.backend, _ => line_ends.extend(self.bitmaps.line_ends(self.words())));
    }

    /// The offset of the token of the value at `index`.
    pub fn offset_of(&self, index: usize) -> usize {
        self.offset_from(index, self.words().start, 0)
    }

    /// The same, where the search begins at `word`, which has `before` tokens before it.
    pub(super) fn offset_from(&self, index: usize, word: usize, before: usize) -> usize {
        let (word, before) = self.word_of(index, word, before);
        let bit = set_bits(&self.starts[word..=word]).nth(index - before);
        64 * word + bit.expect("the word holds the token")
    }

    /// How many tokens start before `offset`.
    pub fn index_at(&self, offset: usize) -> usize {
        let words = self.starts[self.words().start..offset / 64].iter().copied();
        let last = self.starts[offset / 64] & below(offset);
        words.chain([last]).map(|word| word.count_ones() as usize).sum()
    }

    /// The word in which the token at `index` starts, and how many start before that word. The
    /// search begins at `word`, which has `before` tokens before it.
    pub(super) fn word_of(
        &self,
        index: usize,
        mut word: usize,
        mut before: usize,
    ) -> (usize, usize) {
        with_simd!(self.backend, _ => {
            for stride in [64, 1] {
                for words in self.starts[word..self.words().end].chunks_exact(stride) {
                    let count =
                        words.iter().map(|word| word.count_ones() as usize).sum::<usize>();
                    if before + count > index {
                        break;
                    }
                    (word, before) = (word + stride, before + count);
                }
            }
            (word, before)
        })
    }

    /// The position of the byte at `offset`, counting the block's first as 1:1.
    pub fn position_of(&self, offset: usize) -> Position {
        self.bitmaps.span(self.backend, self.text.start..offset, self.after_return)
    }

    /// Whether a line ends after the last token. `earlier` is the answer for the block before.
    pub fn ends_in_break(&self, earlier: bool) -> bool {
        self.follows_break(self.text.end, earlier)
    }

    /// Whether a line ends between `offset` and the last token that starts before it.
    pub(super) fn follows_break(&self, offset: usize, earlier: bool) -> bool {
        for word in (self.words().start..=offset / 64).rev() {
            let inside = if word == offset / 64 { below(offset) } else { !0 };
            let (breaks, starts) =
                (self.bitmaps.word(word).breaks() & inside, self.starts[word] & inside);
            if breaks | starts != 0 {
                return breaks > starts;
            }
        }
        earlier
    }
}
