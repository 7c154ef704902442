//! A block, its tokens, and which of them belong to which case.

use std::ops::Range;

use super::CaseFormat;
use crate::buffer::LazyVec;
use crate::engine::{Notice, Options, Tuning};
use crate::error::{Cause, Error, Excerpt, Position};
use crate::number::{Chunk, Element, power_of_ten};
use crate::problem::{Header, MAX_VALUES};
use crate::tokenize::{Block, LineStarts, Tokens};

/// The buffers of one thread, which hold one block at a time.
pub(crate) struct FramedBlock {
    pub block: Block,
    pub tokens: Tokens,
    pub plan: Plan,
}

impl FramedBlock {
    pub fn new(format: CaseFormat, options: &Options, tuning: &Tuning) -> FramedBlock {
        let block = Block::new(tuning.block);
        let plan = Plan {
            position: Position::START,
            offset: 0,
            lead: None,
            first_case: 1,
            first_header: 0,
            case_ends: LazyVec::new(block.max_tokens() / 2),
            trail: None,
            notices: Vec::new(),
            error: None,
            is_last: false,
        };
        let tokens = Tokens::new(&block, tuning.backend, options.dialect, format.numbers);
        FramedBlock { block, tokens, plan }
    }

    /// The position of the token at `index`.
    pub fn position_of(&self, index: usize) -> Position {
        View::new(&self.block, &self.tokens, self.plan.position, false).position_of(index)
    }
}

/// One block's part of a case that reaches beyond it.
#[derive(Clone, Debug)]
pub(crate) struct Fragment {
    pub case: u64,
    /// Of the case's header.
    pub position: Position,
    pub header: Header,
    /// How many of the case's values come before these.
    pub offset: u64,
    pub values: Range<usize>,
    /// Whether the case ends here.
    pub is_last: bool,
}

/// What a block holds, in reading order. An index counts the block's tokens.
pub(crate) struct Plan {
    /// The position of the block's first byte, and its offset in the decoded input.
    pub position: Position,
    pub offset: u64,
    /// The values of a case whose header starts in an earlier block.
    pub lead: Option<Fragment>,
    /// The whole cases: the number of the first, the index of its header, and where each ends.
    pub first_case: u64,
    pub first_header: usize,
    pub case_ends: LazyVec<u32>,
    /// The values of a case that starts here and does not end.
    pub trail: Option<Fragment>,
    /// Each with the index of the token that gave rise to it, in ascending order.
    pub notices: Vec<(usize, Notice)>,
    /// What is wrong right after all that.
    pub error: Option<Error>,
    /// Whether no block follows.
    pub is_last: bool,
}

impl Plan {
    pub(super) fn reset(&mut self, position: Position, offset: u64) {
        (self.position, self.offset, self.is_last) = (position, offset, true);
        (self.lead, self.trail, self.error) = (None, None, None);
        self.case_ends.clear();
        self.notices.clear();
    }
}

/// Looks up a block's tokens by index.
pub(super) struct View<'a> {
    pub block: &'a Block,
    pub tokens: &'a Tokens,
    pub line_starts: LineStarts<'a>,
    /// Of the block's first byte.
    start: Position,
}

impl<'a> View<'a> {
    pub fn new(block: &'a Block, tokens: &'a Tokens, start: Position, after_break: bool) -> Self {
        View { block, tokens, line_starts: tokens.layout.line_starts(after_break), start }
    }

    /// The position of the byte at `offset` in the block's buffer.
    pub fn position_at(&self, offset: usize) -> Position {
        self.start.advanced(self.tokens.layout.position_of(offset))
    }

    pub fn position_of(&self, index: usize) -> Position {
        self.position_at(self.tokens.layout.offset_of(index))
    }

    pub fn excerpt(&self, index: usize) -> Excerpt {
        self.tokens.excerpt(self.block, index)
    }

    pub fn error(&self, index: usize, case: Option<u64>, why: String) -> Error {
        Error::at(self.position_of(index), case, Cause::Input(why))
    }

    /// The value at `index`, if there is one and it can be a count in a header.
    #[inline(always)]
    pub fn count<E: Element>(&self, chunk: Chunk<'_, E>, index: usize) -> Option<u64> {
        let count = self.integer(chunk, index)?;
        (1..=MAX_VALUES.into()).contains(&count).then_some(count as u64)
    }

    /// The value at `index`, if there is one and it was whole before any rounding.
    #[inline(always)]
    pub fn integer<E: Element>(&self, chunk: Chunk<'_, E>, index: usize) -> Option<i128> {
        let value: i128 = (*chunk.values.get(index)?).into();
        let unit = power_of_ten(chunk.scale);
        let integer = match chunk.scale {
            0 => value,
            _ if E::BITS < 64 => (value as i64 / unit as i64).into(),
            _ => value / i128::from(unit),
        };
        let is_whole = chunk.scale == 0 || integer * i128::from(unit) == value;
        (is_whole && !self.tokens.was_rounded_to_whole(index)).then_some(integer)
    }
}
