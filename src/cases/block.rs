//! The interface of the two framers, `built_in` and `schema`. Each produces blocks of text, with the
//! places where cases start and end.

use std::io::Read;
use std::ops::{ControlFlow, Range};

use crate::solve::{Notify, Options, Tuning};

pub(super) use crate::schema::read::HEAD;

/// One end of a case.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// In the block's text: where the first token starts, or where the last one ends.
    pub offset: usize,
    /// How many empty lines the format has at this end of the case, as for an empty array.
    pub empty_lines: usize,
}

/// The number in the head that counts the cases.
#[derive(Clone)]
pub(crate) struct CaseCount {
    pub value: u64,
    /// Its bytes, counted from the head's first token.
    pub token: Range<u64>,
}

/// A stretch of the decoded input. Offsets are looked up only on request, since most cases lie
/// inside a piece.
pub(crate) trait CaseBlock {
    /// The original bytes. They stop short of a fault, and of a schema's `until` line.
    fn text(&self) -> &[u8];

    /// The cases that start in this block.
    fn starts(&self) -> Range<u64>;

    /// The cases that end in this block.
    fn ends(&self) -> Range<u64>;

    fn start(&self, case: u64) -> Mark;

    fn end(&self, case: u64) -> Mark;

    /// No case that ends in this block has more [`Mark::empty_lines`] at its end.
    fn most_empty_lines(&self) -> usize {
        0
    }

    /// Whether one of [`ends`](Self::ends) meets the reader's conditions.
    fn is_selected(&self, _case: u64) -> bool {
        true
    }

    /// The line on which one of [`starts`](Self::starts) starts.
    fn line(&self, case: u64) -> u64;

    /// Given at least in the block in which the head ends.
    fn case_count(&self) -> Option<CaseCount>;
}

/// Takes each block in turn. A break ends the reading, and hides any fault that follows.
pub(super) type OnBlock<'a> = &'a mut dyn FnMut(&dyn CaseBlock) -> ControlFlow<()>;

/// The arguments of a framer. It reads the decoded `input` until that ends or `on_block` breaks, and
/// returns the number of cases.
pub(super) struct Request<'a> {
    pub input: &'a mut dyn Read,
    pub options: &'a Options,
    pub tuning: &'a Tuning,
    pub notify: Notify<'a>,
    pub on_block: OnBlock<'a>,
}
