//! Finds an empty cell between two values of a line, as in `3;;6`.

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
        let Some(delimiters) = layout.delimiters() else { return self.advance_plain(layout) };
        let mut found = EmptyCell::default();
        let words = layout.words();
        for (index, word) in words.clone().zip(layout.bitmaps.words(words)) {
            let (starts, delimiters) = (layout.starts[index], delimiters[index]);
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
                    break;
                }
            }
        }
        found
    }

    fn advance_plain(&mut self, layout: &Layout) -> EmptyCell {
        let has_values = layout.starts[layout.words()].iter().any(|&starts| starts != 0);
        let is_gap =
            self.after_empty_cell && has_values && !layout.line_starts(false).is_first_on_line(0);
        let ends_line = layout.ends_in_break(false);
        if has_values || ends_line {
            *self = CellState { after_value: !ends_line, ..CellState::default() };
        }
        EmptyCell { offset: None, next_value: is_gap.then_some(0) }
    }
}
