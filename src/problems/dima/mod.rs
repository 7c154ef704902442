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
mod statement;
mod totals;

use columns::{ColumnSums, MAX_COLUMNS};
use totals::Totals;

use super::{Answer, Header, Rejection, Solver};
use crate::base::buffer::LazyVec;
use crate::base::error::Cause;
use crate::base::number::{Chunk, Element, MAX_CHUNK, push_integer};
use crate::simd::Backend;
use crate::tokenize::Numbers;

/// Whether a chunk's totals fit 64 bits. It has fewer than 2^17 values.
const fn is_narrow<E: Element>() -> bool {
    E::BITS + MAX_CHUNK.ilog2() < 64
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
    type CaseState = Totals;

    fn new(_: usize, _: Backend) -> Dima {
        Dima { narrow: ColumnSums::new(), wide: ColumnSums::new() }
    }

    fn new_summary(_: usize) -> ChunkTotals {
        ChunkTotals { narrow: LazyVec::new(MAX_COLUMNS), wide: LazyVec::new(MAX_COLUMNS) }
    }

    fn new_case_state(memory: usize) -> Totals {
        Totals::new(memory)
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
        header @ [len, step]: Header,
        offset: u64,
        chunk: Chunk<'_, E>,
    ) -> Result<(), Box<Rejection>> {
        if offset == 0 {
            open.reset(step)?;
        }
        match summary.narrow.is_empty() && summary.wide.is_empty() {
            true if len == step => open.add_only_row(chunk.values),
            true => open.add(header, offset, chunk.values, E::BITS)?,
            false => summary.add_to(open, header, offset, E::BITS)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn finish(open: &mut Totals, [_, step]: Header) -> Result<Start, Cause> {
        open.finish(step)
    }
}

impl ChunkTotals {
    /// The chunk has two rows or more, so this does not reach the offsets of the case's last row.
    #[inline(never)]
    fn add_to(
        &self,
        open: &mut Totals,
        header: Header,
        offset: u64,
        bits: u32,
    ) -> Result<(), Cause> {
        open.add(header, offset, &self.narrow, bits)?;
        open.add(header, offset, &self.wide, bits)
    }
}

impl Answer for Start {
    #[inline(always)]
    fn push_value(&self, out: &mut Vec<u8>, _: u8) {
        push_integer(out, self.index);
    }

    fn push_json_fields(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b",\"total\":");
        push_integer(out, self.total);
    }
}
