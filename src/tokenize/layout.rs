//! Where a block's tokens and lines are. A value is known by its index; this finds its place.

use std::ops::Range;

use super::bitmaps::shifted;
use super::{Backend, Bitmaps, Block, FRESH, below, set_bits};
use crate::buffer::reach;
use crate::error::Position;

pub(crate) struct Layout {
    pub(super) backend: Backend,
    pub(super) bitmaps: Bitmaps,
    /// A bit for the first byte of each value's token.
    starts: Vec<u64>,
    /// The block's bytes.
    text: Range<usize>,
    after_return: bool,
}

impl Layout {
    pub(super) fn new(backend: Backend, buffer_len: usize) -> Layout {
        let starts = Vec::with_capacity(buffer_len.div_ceil(64));
        Layout {
            backend,
            bitmaps: Bitmaps::new(buffer_len),
            starts,
            text: 0..0,
            after_return: false,
        }
    }

    /// Classifies the `len` bytes just read, before the block is cut. Returns `true` only if all are
    /// white space or numeric, which spares the cutter a search for comments.
    pub fn classify_fresh(&mut self, block: &Block, len: usize) -> bool {
        self.bitmaps.classify(self.backend, block.buffer.bytes(), FRESH..FRESH + len)
    }

    /// Classifies what cutting has changed since: the tail before the fresh bytes, and the margins.
    pub(super) fn classify_edges(&mut self, block: &Block) {
        for edge in [block.start..block.end.min(FRESH), block.end..block.end] {
            self.bitmaps.amend(self.backend, block.buffer.bytes(), edge);
        }
        // For now, tokens are marked as if all of the block were regular.
        (self.text, self.after_return) = (block.start..block.cut, block.after_return);
        let words = self.words();
        let previous = &self.bitmaps.numeric[words.start - 1..];
        let numeric = self.bitmaps.numeric[words.clone()].iter().zip(previous);
        self.backend.vectorize(
            #[inline(always)]
            || {
                for (starts, (&word, &previous)) in
                    reach(&mut self.starts, words).iter_mut().zip(numeric)
                {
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
        let (word, before) = self.word_of(index, self.words().start, 0);
        let bit = set_bits(&self.starts[word..=word]).nth(index - before);
        64 * word + bit.expect("the word holds the token")
    }

    /// The word in which the token at `index` starts, and how many start before that word. The
    /// search begins at `word`, which has `before` tokens before it.
    fn word_of(&self, index: usize, mut word: usize, mut before: usize) -> (usize, usize) {
        self.backend.vectorize(
            #[inline(always)]
            || {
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
            },
        )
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
    fn follows_break(&self, offset: usize, earlier: bool) -> bool {
        for word in (self.words().start..=offset / 64).rev() {
            let inside = if word == offset / 64 { below(offset) } else { !0 };
            let (breaks, starts) = (self.bitmaps.breaks(word) & inside, self.starts[word] & inside);
            if breaks | starts != 0 {
                return breaks > starts;
            }
        }
        earlier
    }

    /// `after_break` is what [`Layout::ends_in_break`] gave for the block before.
    pub fn line_starts(&self, after_break: bool) -> LineStarts<'_> {
        let next_word = self.words().start;
        LineStarts { layout: self, after_break, next_word, tokens: 0..0, flags: [0; _] }
    }
}

/// How many words [`LineStarts`] looks at in one go.
const BATCH_WORDS: usize = 32;

/// Tells, for ascending indices, whether a value's token is the first on its line.
pub(crate) struct LineStarts<'a> {
    layout: &'a Layout,
    after_break: bool,
    next_word: usize,
    /// The indices of the tokens that start in the batch before `next_word`.
    tokens: Range<usize>,
    /// The answers for those, a bit each. A word has 32 tokens at most.
    flags: [u64; BATCH_WORDS / 2 + 1],
}

impl LineStarts<'_> {
    #[inline(always)]
    pub fn is_first_on_line(&mut self, index: usize) -> bool {
        if index >= self.tokens.end {
            self.seek(index);
        }
        let bit = index - self.tokens.start;
        self.flags[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline(never)]
    fn seek(&mut self, index: usize) {
        let layout = self.layout;
        let (first, before) = layout.word_of(index, self.next_word, self.tokens.end);
        self.next_word = layout.words().end.min(first + BATCH_WORDS);
        let mut after_break = layout.follows_break(64 * first, self.after_break);
        let mut count = 0;
        self.flags = [0; _];
        layout.backend.vectorize(
            #[inline(always)]
            || {
                for word in first..self.next_word {
                    let starts = layout.starts[word];
                    // Adding a line break ripples through the bytes after it, up to the next token.
                    let sum;
                    (sum, after_break) = (!starts)
                        .overflowing_add(layout.bitmaps.breaks(word) | u64::from(after_break));
                    let flags =
                        u128::from(layout.backend.extract_bits(sum, starts)) << (count % 64);
                    self.flags[count / 64] |= flags as u64;
                    self.flags[count / 64 + 1] = (flags >> 64) as u64;
                    count += starts.count_ones() as usize;
                }
            },
        );
        self.tokens = before..before + count;
    }
}
