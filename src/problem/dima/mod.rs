//! `dima`: the first start from which every `k`-th value has the least sum.
//!
//! Since `k` divides `n`, going round the circle from `s` in steps of `k` visits exactly the
//! positions that equal `s` modulo `k`. So lay the values in rows of `k`: the costs are the
//! columns' totals, and the smallest start of each column is in the first row. Totals add up over
//! chunks, so one pass suffices: O(n) time and O(k) space.

#[cfg(feature = "cli")]
mod checker;
mod columns;
#[cfg(feature = "cli")]
mod generator;

use columns::{ColumnSums, MAX_COLUMNS, Minimum, add_to};

use super::{Answer, Header, Rejection, Solver};
use crate::buffer::LazyVec;
use crate::error::Cause;
use crate::number::{Chunk, Element, push_integer};
use crate::spill::{Entry, SpillArray};
use crate::tokenize::{Backend, Numbers};

/// Whether totals fit 64 bits. A total has at most 2^40 values, so 17-bit ones need 57 bits; any
/// others, up to 2^63 in size, need 104.
const fn is_narrow<E: Element>() -> bool {
    E::BITS + 40 < 64
}

pub(crate) struct Dima {
    narrow: ColumnSums<i64>,
    wide: ColumnSums<i128>,
}

/// A chunk's values added up by column, the column of its first value first. Both are empty if the
/// chunk has few rows; its values are then merged directly.
pub(crate) struct ChunkTotals {
    narrow: LazyVec<i64>,
    wide: LazyVec<i128>,
}

/// The totals of an unfinished case. A column's total is the sum of its entries in both arrays.
pub(crate) struct Totals {
    narrow: SpillArray<i64>,
    wide: SpillArray<i128>,
}

/// The first of the cheapest starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    /// From 1.
    pub index: u64,
    pub total: i128,
}

impl Solver for Dima {
    const NAME: &'static str = "dima";
    const HEADER: &'static [&'static str] = &["n", "k"];
    const NUMBERS: Numbers = Numbers::Integers;

    type Answer = Start;
    type Answers = Vec<Start>;
    type Summary = ChunkTotals;
    type Open = Totals;

    fn new(_: usize, _: Backend) -> Dima {
        Dima { narrow: ColumnSums::new(), wide: ColumnSums::new() }
    }

    fn new_summary(_: usize) -> ChunkTotals {
        ChunkTotals { narrow: LazyVec::new(MAX_COLUMNS), wide: LazyVec::new(MAX_COLUMNS) }
    }

    fn new_open(memory: usize) -> Totals {
        let capacity = (memory / (size_of::<i64>() + size_of::<i128>())).max(1);
        Totals { narrow: SpillArray::new(capacity), wide: SpillArray::new(capacity) }
    }

    #[inline(always)]
    fn value_count([len, step]: Header) -> Result<u64, String> {
        if len % step == 0 { Ok(len) } else { Err(format!("k = {step} does not divide n = {len}")) }
    }

    #[inline(always)]
    fn solve<E: Element>(
        &mut self,
        [_, step]: Header,
        chunk: Chunk<'_, E>,
    ) -> Result<Start, Box<Rejection>> {
        Ok(match is_narrow::<E>() {
            true => self.narrow.cheapest(chunk.values, step as usize),
            false => self.wide.cheapest(chunk.values, step as usize),
        })
    }

    #[inline(always)]
    fn summarise<E: Element>(
        &mut self,
        summary: &mut ChunkTotals,
        [_, step]: Header,
        _: u64,
        chunk: Chunk<'_, E>,
    ) {
        summary.narrow.clear();
        summary.wide.clear();
        if step <= MAX_COLUMNS.min(chunk.values.len() / 2) as u64 {
            let (values, step) = (chunk.values, step as usize);
            match is_narrow::<E>() {
                true => summary.narrow.get_mut().extend(self.narrow.add_up(values, step, 0)),
                false => summary.wide.get_mut().extend(self.wide.add_up(values, step, 0)),
            }
        }
    }

    #[inline(always)]
    fn merge<E: Element>(
        open: &mut Totals,
        summary: &ChunkTotals,
        [_, step]: Header,
        offset: u64,
        chunk: Chunk<'_, E>,
    ) -> Result<(), Box<Rejection>> {
        if offset == 0 {
            open.narrow.reset(step)?;
            open.wide.reset(step)?;
        }
        match (is_narrow::<E>(), summary.narrow.is_empty() && summary.wide.is_empty()) {
            (true, true) => add_cyclic(&mut open.narrow, step, offset, chunk.values)?,
            (true, false) => add_cyclic(&mut open.narrow, step, offset, &summary.narrow)?,
            (false, true) => add_cyclic(&mut open.wide, step, offset, chunk.values)?,
            (false, false) => add_cyclic(&mut open.wide, step, offset, &summary.wide)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn finish(open: &mut Totals, [_, step]: Header) -> Result<Start, Cause> {
        let mut minimum = Minimum::new();
        let only_narrow = open.wide.is_untouched();
        while minimum.seen < step {
            let narrow = open.narrow.entries(minimum.seen)?;
            if only_narrow {
                minimum.consider(narrow);
            } else {
                for (&narrow, &wide) in narrow.iter().zip(open.wide.entries(minimum.seen)?) {
                    minimum.consider(&[i128::from(narrow) + wide]);
                }
            }
        }
        Ok(minimum.start)
    }
}

/// Adds `values` to the totals from the column of `offset` on, wrapping around at `step`.
#[inline(always)]
fn add_cyclic<T: Entry, V: Copy + Into<i128>>(
    totals: &mut SpillArray<T>,
    step: u64,
    mut offset: u64,
    mut values: &[V],
) -> Result<(), Cause> {
    while !values.is_empty() {
        let added = add_to(totals.entries_mut(offset % step)?, values);
        (offset, values) = (offset + added as u64, &values[added..]);
    }
    Ok(())
}

impl Answer for Start {
    #[inline(always)]
    fn push_value(&self, out: &mut Vec<u8>, _: u8) {
        push_integer(out, self.index);
    }

    fn push_reason(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b",\"total\":");
        push_integer(out, self.total);
    }
}
