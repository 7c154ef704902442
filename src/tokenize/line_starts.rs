//! Tells which tokens are the first on their line.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::layout::Layout;
use crate::simd::with_simd;

/// How many words are looked at in one go: few after a jump, and more while the tokens that are asked
/// about lie close together.
const MIN_BATCH: usize = 4;
const MAX_BATCH: usize = 128;

/// Answers for tokens in ascending order, by their index in the block.
pub(crate) struct LineStarts<'a> {
    layout: &'a Layout,
    after_break: bool,
    /// The words of the current batch.
    words: Range<usize>,
    batch: usize,
    /// The indices of the tokens that start in those words.
    tokens: Range<usize>,
    /// The answers for those, a bit each. A word has 32 tokens at most.
    flags: [[u8; 8]; MAX_BATCH / 2 + 1],
}

impl Layout {
    /// `after_break` is what [`Layout::ends_in_break`] gave for the block before.
    pub fn line_starts(&self, after_break: bool) -> LineStarts<'_> {
        let (words, batch) = (self.words().start..self.words().start, MIN_BATCH);
        LineStarts { layout: self, after_break, words, batch, tokens: 0..0, flags: [[0; 8]; _] }
    }
}

impl LineStarts<'_> {
    #[inline(always)]
    pub fn is_first_on_line(&mut self, index: usize) -> bool {
        if !self.tokens.contains(&index) {
            self.seek(index);
        }
        self.flags_from(index) & 1 == 1
    }

    /// What [`Layout::offset_of`] gives, without counting the block's tokens from its start again.
    pub fn offset_of(&mut self, index: usize) -> usize {
        if !self.tokens.contains(&index) {
            self.seek(index);
        }
        self.layout.offset_from(index, self.words.start, self.tokens.start)
    }

    /// The answers for at least 57 tokens from `index` on, as far as they are in the batch.
    #[inline(always)]
    fn flags_from(&self, index: usize) -> u64 {
        let bit = index - self.tokens.start;
        let bytes = self.flags.as_flattened()[bit / 8 % (4 * MAX_BATCH)..].first_chunk();
        u64::from_le_bytes(*bytes.expect("a word follows the last answer")) >> (bit % 8)
    }

    /// How many of `indices` in a row are the first on their line, as is the token `offset` after
    /// each. They must be more than `offset` apart.
    pub fn count_first_on_line(&mut self, indices: &[u32], offset: usize) -> usize {
        let (mut count, wanted) = (0, 1 | 1 << offset);
        while let Some(index) = indices.get(count).map(|&index| index as usize)
            && self.is_first_on_line(index)
            && self.is_first_on_line(index + offset)
        {
            count += 1;
            // The last few of a batch are left to the test above.
            let last = self.tokens.end - offset;
            while let Some(four) = indices[count..].first_chunk::<4>()
                && (four[3] as usize) < last
                && four.iter().fold(wanted, |all, &index| all & self.flags_from(index as usize))
                    == wanted
            {
                count += 4;
            }
        }
        count
    }

    /// The earliest of `tokens` that is the first on its line.
    #[inline(always)]
    pub fn find_first_on_line(&mut self, mut tokens: Range<usize>) -> Option<usize> {
        while !tokens.is_empty() {
            if !self.tokens.contains(&tokens.start) {
                self.seek(tokens.start);
            }
            let len = (tokens.end.min(self.tokens.end) - tokens.start).min(56);
            let distance = self.flags_from(tokens.start).trailing_zeros() as usize;
            if distance < len {
                return Some(tokens.start + distance);
            }
            tokens.start += len;
        }
        None
    }

    #[inline(never)]
    fn seek(&mut self, index: usize) {
        let layout = self.layout;
        if index < self.tokens.start {
            (self.words.end, self.tokens) = (layout.words().start, 0..0);
        }
        let (first, before) = layout.word_of(index, self.words.end, self.tokens.end);
        let is_near = first < self.words.end + MIN_BATCH;
        self.batch = if is_near { MAX_BATCH.min(2 * self.batch) } else { MIN_BATCH };
        self.words = first..layout.words().end.min(first + self.batch);
        let (words, flags) = (self.words.clone(), &mut self.flags);
        let after_break = layout.follows_break(64 * first, self.after_break);
        let count = with_simd!(layout.backend, simd => {
            let (mut carry, mut count, mut filling) = (u128::from(after_break), 0, 0);
            let starts = &layout.starts[words.clone()];
            for (&starts, word) in starts.iter().zip(layout.bitmaps.words(words)) {
                // The carry from a line break runs on to the next start, and sets the bit there.
                let firsts = u128::from(!starts) + u128::from(word.breaks()) + carry;
                carry = firsts >> 64;
                let new = simd.extract_bits(firsts as u64, starts);
                let next_count = count + starts.count_ones() as usize;
                filling |= new << (count % 64);
                flags[count / 64 % (MAX_BATCH / 2)] = u64::to_le_bytes(filling);
                let overflow = new.wrapping_shr((count as u32).wrapping_neg());
                filling = select_unpredictable((count ^ next_count) < 64, filling, overflow);
                count = next_count;
            }
            flags[count / 64] = filling.to_le_bytes();
            count
        });
        self.tokens = before..before + count;
    }
}
