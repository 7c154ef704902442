//! Finds an empty cell between two values of a line, as in `3;;6`.

use std::ops::Range;

use super::bits::{advance, below};
use super::layout::Layout;

/// How the text before a block ends, on its last line.
#[derive(Clone, Copy, Default)]
pub(crate) struct CellState {
    /// A value, and no delimiter after it.
    after_value: bool,
    /// A value and one delimiter.
    after_delimiter: bool,
    /// A value and two delimiters or more.
    after_empty_cell: bool,
}

#[derive(Default)]
pub(crate) struct EmptyCell {
    /// The offset of the last empty cell so far in the block, which is that of a second delimiter.
    pub offset: Option<usize>,
    /// The index of the value that follows it, or one in an earlier block, on the same line.
    pub next_value: Option<usize>,
}

impl CellState {
    /// Moves on through a block, as far as the first value that follows an empty cell.
    pub fn advance(&mut self, layout: &Layout) -> EmptyCell {
        let (words, mut found) = (layout.words(), EmptyCell::default());
        let has_token = |&word: &usize| layout.starts[word] != 0;
        match words.clone().find(has_token).zip(words.clone().rfind(has_token)) {
            // Then only the text before the first token and after the last one matters.
            Some((first, last)) if first < last && !layout.has_loose_delimiters => {
                self.scan(layout, words.start..first + 1, &mut found);
                if found.next_value.is_none() {
                    *self = CellState::default();
                    self.scan(layout, last..words.end, &mut found);
                }
            }
            _ => self.scan(layout, words, &mut found),
        }
        found
    }

    fn scan(&mut self, layout: &Layout, words: Range<usize>, found: &mut EmptyCell) {
        for (index, word) in words.clone().zip(layout.bitmaps.words(words)) {
            let (starts, delimiters) = (layout.starts[index], layout.delimiters(index));
            let others = !(starts | delimiters | word.breaks());
            let first = advance(starts, others, &mut self.after_value) & delimiters;
            let second = advance(first, others, &mut self.after_delimiter) & delimiters;
            let values = advance(second, others | delimiters, &mut self.after_empty_cell) & starts;
            if second | values != 0 {
                let value = values.trailing_zeros() as usize;
                let before = if values == 0 { second } else { second & below(value) };
                found.offset =
                    before.checked_ilog2().map(|bit| 64 * index + bit as usize).or(found.offset);
                if values != 0 {
                    found.next_value = Some(layout.index_at(64 * index + value));
                    return;
                }
            }
        }
    }
}
