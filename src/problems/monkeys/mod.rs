//! `monkeys`: the first monkey with the greatest mean height.
//!
//! A monkey ends where it began, so its unknown jump is minus the sum of the others. A jump counts
//! in every height from its own on: the j-th of M has the weight M - j + 1. So the heights add up
//! to the weighted sum of the known jumps, less their plain sum times the weight of the unknown one.
//! All monkeys make M jumps, so these totals rank them as the means do.
//! The time is O(NM), and the space O(1).

#[cfg(feature = "cli")]
mod checker;
mod row;
#[cfg(feature = "cli")]
mod statement;

use std::hint::select_unpredictable;

use ethnum::I256;
use row::RowPart;

use super::{Answer, Header, MAX_VALUES, Rejection, Solver, push_mean_fields};
use crate::base::error::Cause;
use crate::base::number::{Chunk, Element, Mean, STRIP, Typed, push_integer};
use crate::simd::{Backend, with_simd};
use crate::tokenize::Numbers;

pub(crate) struct Monkeys {
    backend: Backend,
}

/// The first of the monkeys with the greatest mean height.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Winner {
    /// From 1.
    pub index: u64,
    /// The heights add up to at most 2^63 · 2^80 in size.
    pub mean: Mean,
}

/// A chunk: the rest of a row, whole rows, and the start of a row. Any of them may be missing.
#[derive(Default)]
pub(crate) struct Rows {
    head: RowPart,
    whole: Best,
    /// The first whole row that does not have one 0, as an offset into the chunk.
    invalid: Option<usize>,
    tail: RowPart,
}

#[derive(Default)]
pub(crate) struct OpenCase {
    best: Best,
    row: RowPart,
}

/// The index from 0 and the total height of the first highest row, if there has been a row.
type Best = Option<(u64, I256)>;

fn keep_best(best: &mut Best, later: Best) {
    if later.map(|row| row.1) > best.map(|row| row.1) {
        *best = later;
    }
}

fn winner(best: Best, jumps: u64) -> Winner {
    let (row, sum) = best.expect("a case has a row");
    Winner { index: row + 1, mean: Mean { sum, count: jumps, scale: 0 } }
}

impl Solver for Monkeys {
    const NAME: &'static str = "monkeys";
    const HEADER: &'static [&'static str] = &["N", "M"];
    const NUMBERS: Numbers = Numbers::Integers;

    type Answer = Winner;
    type Answers = Vec<Winner>;
    type Summary = Rows;
    type CaseState = OpenCase;

    fn new(_: usize, backend: Backend) -> Monkeys {
        Monkeys { backend }
    }

    fn new_summary(_: usize) -> Rows {
        Rows::default()
    }

    fn new_case_state(_: usize) -> OpenCase {
        OpenCase::default()
    }

    #[inline(always)]
    fn value_count([rows, jumps]: Header) -> Result<u64, String> {
        let count = rows.checked_mul(jumps).filter(|&count| count <= MAX_VALUES);
        count.ok_or_else(|| format!("{rows} rows of {jumps} jumps are more than 2^40 values"))
    }

    #[inline(always)]
    fn solve<E: Element>(
        &mut self,
        [_, jumps]: Header,
        chunk: Chunk<'_, E>,
    ) -> Result<Winner, Box<Rejection>> {
        match best_row(self.backend, chunk.values, jumps as usize) {
            Ok(best) => Ok(winner(best, jumps)),
            Err(start) => Err(reject(chunk.values, start, jumps, 0, 0)),
        }
    }

    #[inline(always)]
    fn summarise<E: Element>(
        &mut self,
        summary: &mut Rows,
        [_, jumps]: Header,
        offset: u64,
        chunk: Chunk<'_, E>,
    ) {
        let head_len = (offset.next_multiple_of(jumps) - offset).min(chunk.values.len() as u64);
        let (head, rest) = chunk.values.split_at(head_len as usize);
        let (whole, tail) = rest.split_at(rest.len() - (rest.len() as u64 % jumps) as usize);
        let best =
            if whole.is_empty() { Ok(None) } else { best_row(self.backend, whole, jumps as usize) };
        let first_row = offset.div_ceil(jumps);
        *summary = Rows {
            head: RowPart::of(head),
            whole: best.unwrap_or(None).map(|(row, total)| (first_row + row, total)),
            invalid: best.err().map(|start| head.len() + start),
            tail: RowPart::of(tail),
        };
    }

    #[inline(always)]
    fn merge<E: Element>(
        open: &mut OpenCase,
        summary: &Rows,
        [_, jumps]: Header,
        offset: u64,
        chunk: Chunk<'_, E>,
    ) -> Result<(), Box<Rejection>> {
        if offset == 0 {
            *open = OpenCase::default();
        }
        let reject =
            |start, earlier_zeros| Err(reject(chunk.values, start, jumps, offset, earlier_zeros));
        let row = open.row.followed_by(summary.head);
        if row.zeros > 1 || (row.len == jumps && row.zeros == 0) {
            return reject(0, open.row.zeros);
        }
        open.row = row;
        if row.len == jumps {
            keep_best(&mut open.best, Some((offset / jumps, row.total_height())));
            open.row = RowPart::default();
        }
        if let Some(start) = summary.invalid {
            return reject(start, 0);
        }
        keep_best(&mut open.best, summary.whole);
        if summary.tail.zeros > 1 {
            return reject(chunk.values.len() - summary.tail.len as usize, 0);
        }
        open.row = open.row.followed_by(summary.tail);
        Ok(())
    }

    fn finish(open: &mut OpenCase, [_, jumps]: Header) -> Result<Winner, Cause> {
        Ok(winner(open.best, jumps))
    }
}

/// The best of some whole rows, or the offset of the first that does not have one 0.
#[inline(always)]
fn best_row<E: Element>(backend: Backend, values: &[E], jumps: usize) -> Result<Best, usize> {
    if jumps <= STRIP {
        let (done, best) = match E::typed(Chunk { values, scale: 0 }) {
            Typed::Short(chunk) if jumps >= 4 && values.len() >= 8 * jumps => {
                best_side_by_side(backend, chunk.values, jumps)
            }
            _ => (0, (0, 0)),
        };
        let mut best = (best.0, E::Sum::from(best.1));
        for (index, row) in (done..).zip(values[done * jumps..].chunks(jumps)) {
            let total = row::short_total_height(row).ok_or(index * jumps)?;
            best = select_unpredictable((index == 0) | (total > best.1), (index, total), best);
        }
        return Ok(Some((best.0 as u64, best.1.into())));
    }
    let mut best = None;
    for (index, row) in values.chunks(jumps).enumerate() {
        let row = RowPart::of(row);
        if row.zeros != 1 {
            return Err(index * jumps);
        }
        keep_best(&mut best, Some((index as u64, row.total_height())));
    }
    Ok(best)
}

/// Takes rows for as long as they fill vectors and are valid. Returns how many, and the index and the
/// total height of the best, if there is one.
#[inline(never)]
fn best_side_by_side(backend: Backend, values: &[i32], jumps: usize) -> (usize, (usize, i64)) {
    with_simd!(backend, simd => {
        let (mut done, mut best) = (0, (0, i64::MIN));
        while let Some(totals) = row::total_heights(simd, &values[done * jumps..], jumps) {
            for total in totals {
                best = select_unpredictable(total > best.1, (done, total), best);
                done += 1;
            }
        }
        (done, best)
    })
}

/// The error for the row that continues at `values[start]` and had `earlier_zeros` in earlier
/// chunks. It points at the second 0, or else the row's end. `offset` values precede the chunk.
#[cold]
fn reject<E: Element>(
    values: &[E],
    start: usize,
    jumps: u64,
    offset: u64,
    earlier_zeros: u64,
) -> Box<Rejection> {
    let (row, column) = ((offset + start as u64) / jumps + 1, (offset + start as u64) % jumps);
    let end = (start as u64 + jumps - column).min(values.len() as u64) as usize;
    let mut zeros = (start..end).filter(|&index| values[index] == E::default());
    let (index, flaw) = match zeros.nth(1 - earlier_zeros as usize) {
        Some(index) => (index, "has a second 0"),
        None => (end - 1, "ends without a 0"),
    };
    let cause =
        Cause::Input(format!("row {row} {flaw}; a row has exactly one, for its unknown jump"));
    Box::new(Rejection { index: Some(index), cause })
}

impl Answer for Winner {
    #[inline(always)]
    fn push_value(&self, out: &mut Vec<u8>, _: u8) {
        push_integer(out, self.index);
    }

    fn push_json_fields(&self, out: &mut Vec<u8>) {
        push_mean_fields(out, &self.mean);
    }
}
