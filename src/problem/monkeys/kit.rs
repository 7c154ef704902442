//! `monkeys` in the stress-test kit.
//!
//! With the unknown jump at place z, a row's heights add up to the sum of (z - j) times its j-th
//! jump. So the jump before the unknown one counts once, and the one after it minus once.

use std::io;
use std::ops::Range;

use super::{Monkeys, Winner};
use crate::number::{Chunk, Element, MAX_CHUNK, Mean};
use crate::problem::kit::{
    Bounds, Checker, Interval, Kit, OwnedCase, Rng, Sink, Tolerance, ValueRange, exact_text,
    overwrite, parse_index,
};
use crate::problem::{Header, MAX_VALUES, Solver};
use crate::tokenize::Backend;

impl Kit for Monkeys {
    const SIZE: Interval<u64> = Interval::new(1, 100);
    const VALUES: Interval<i128> = Interval::new(-200, 200);
    const HAS_UNKNOWN: bool = true;

    type Headers = [Interval<u64>; 2];
    type Checker = ClaimedMonkey;

    fn second_count(_: Interval<u64>) -> Option<(&'static str, Interval<u64>)> {
        Some(("jumps", Interval::new(1, 100)))
    }

    fn line_len([_, jumps]: Header) -> u64 {
        jumps
    }

    fn most_values([rows, jumps]: Header) -> u64 {
        rows.saturating_mul(jumps)
    }

    fn headers(bounds: &Bounds) -> Result<[Interval<u64>; 2], String> {
        let [rows, mut jumps] = bounds.header;
        if bounds.values == Interval::only(0) {
            jumps.high = 1;
        }
        if jumps.is_empty() {
            return Err("a known jump cannot be 0, so --values 0 needs --jumps 1".into());
        }
        Monkeys::value_count([rows.low, jumps.low])?;
        Ok([rows.within(1, MAX_VALUES / jumps.low), jumps])
    }

    fn draw_header([rows, jumps]: &[Interval<u64>; 2], rng: &mut Rng) -> Header {
        let rows = rng.among(*rows);
        [rows, rng.among(jumps.within(1, MAX_VALUES / rows))]
    }

    #[inline(always)]
    fn write_lines(
        [rows, jumps]: Header,
        rng: &mut Rng,
        sink: &mut impl Sink,
        mut fill: impl FnMut(&mut Rng, &mut [i128]),
    ) -> io::Result<()> {
        (0..rows).try_for_each(|_| write_row(jumps, rng.below(jumps), rng, sink, &mut fill))
    }

    fn write_alike_lines(
        [rows, jumps]: Header,
        rng: &mut Rng,
        sink: &mut impl Sink,
        mut fill: impl FnMut(&mut Rng, &mut [i128]),
    ) -> io::Result<()> {
        let unknown = rng.below(jumps);
        (0..rows).try_for_each(|_| write_row(jumps, unknown, rng, sink, &mut fill))
    }

    /// The rows differ only beside the unknown jump, where equal neighbours cancel. Most rows then
    /// lose by the least possible, but never two chosen ones.
    fn write_ties(
        [rows, jumps]: Header,
        range: ValueRange,
        rng: &mut Rng,
        sink: &mut impl Sink,
    ) -> io::Result<()> {
        let (highest, unknown) = (rng.two_below(rows), rng.below(jumps));
        let (is_first, is_last) = (unknown == 0, unknown + 1 == jumps);
        let (extra, shared) = (range.last.min(1), rng.fork());
        let lone_neighbour = rng.up_to(range.last - extra);
        for row in 0..rows {
            let loss = if highest.contains(&row) || rng.one_in(4) { 0 } else { extra };
            let rank =
                if is_first || is_last { lone_neighbour } else { rng.up_to(range.last - extra) };
            let before = range.value(if is_last { rank + extra - loss } else { rank });
            let after = range.value(rank + loss);
            let (mut replay, mut written) = (shared.clone(), 0);
            write_row(jumps, unknown, &mut replay, sink, &mut |replay, batch| {
                range.fill(replay, batch);
                overwrite(batch, written, unknown.wrapping_sub(1), before);
                overwrite(batch, written, unknown + 1, after);
                written += batch.len() as u64;
            })?;
        }
        Ok(())
    }

    fn reason(winner: &Winner) -> String {
        mean_height(&winner.mean)
    }

    fn table_size(header: Header) -> [u64; 2] {
        header
    }

    fn table_header(size: [u64; 2]) -> Header {
        size
    }

    /// An unknown jump among `columns` stays, and a neighbour of theirs goes instead.
    fn remove_columns(row: &mut Vec<i128>, columns: Range<usize>) {
        let start = columns.start;
        if row.drain(columns).any(|jump| jump == 0) {
            row[start.saturating_sub(1)] = 0;
        }
    }

    /// Each row loses the known jump that suits it: its farthest from the unknown one, its nearest,
    /// or its smallest.
    fn simplifications(case: &OwnedCase, _: &Bounds) -> impl Iterator<Item = OwnedCase> {
        type Preference = fn(usize, i128) -> i128;
        let preferences: [Preference; 3] = [
            |distance, _| -(distance as i128),
            |distance, _| distance as i128,
            |_, jump| jump.abs(),
        ];
        preferences.into_iter().map(|preference| {
            case.with_each_row::<Monkeys>(|row| {
                let unknown = row.iter().position(|&jump| jump == 0).unwrap_or(0);
                let known = (0..row.len()).filter(|&at| at != unknown);
                if let Some(at) = known.min_by_key(|&at| preference(at.abs_diff(unknown), row[at]))
                {
                    row.remove(at);
                }
            })
        })
    }
}

/// `unknown` is the place of the 0, from 0.
#[inline(always)]
fn write_row(
    jumps: u64,
    unknown: u64,
    rng: &mut Rng,
    sink: &mut impl Sink,
    fill: &mut impl FnMut(&mut Rng, &mut [i128]),
) -> io::Result<()> {
    let mut written = 0;
    sink.batches(jumps, |batch| {
        fill(rng, batch);
        overwrite(batch, written, unknown, 0);
        written += batch.len() as u64;
    })?;
    sink.end_line();
    Ok(())
}

fn mean_height(mean: &Mean) -> String {
    format!("mean height {}", exact_text(mean))
}

/// Scores the claimed monkey by solving its row as a case of its own.
pub(crate) struct ClaimedMonkey {
    index: u64,
    /// `None` if there is no such monkey.
    mean: Option<Mean>,
    solver: Monkeys,
    piece: <Monkeys as Solver>::Summary,
    open: <Monkeys as Solver>::Open,
}

impl Default for ClaimedMonkey {
    fn default() -> ClaimedMonkey {
        ClaimedMonkey {
            index: 0,
            mean: None,
            solver: Monkeys::new(MAX_CHUNK, Backend::fastest()),
            piece: Monkeys::new_summary(MAX_CHUNK),
            open: Monkeys::new_open(0),
        }
    }
}

impl Checker<Winner> for ClaimedMonkey {
    const FORM: &'static str = "an index";

    fn parse(&mut self, claim: &[u8]) -> bool {
        parse_index(claim).map(|index| (self.index, self.mean) = (index, None)).is_some()
    }

    fn watch<E: Element>(&mut self, [rows, jumps]: Header, offset: u64, chunk: Chunk<'_, E>) {
        if !(1..=rows).contains(&self.index) {
            return;
        }
        let row = (self.index - 1) * jumps..self.index * jumps;
        let (start, end) = (row.start.max(offset), row.end.min(offset + chunk.values.len() as u64));
        if start >= end {
            return;
        }
        let values = &chunk.values[(start - offset) as usize..(end - offset) as usize];
        let (header, offset, chunk) = ([1, jumps], start - row.start, Chunk { values, ..chunk });
        // The solver has accepted these values already, and this problem never spills.
        self.solver.summarise(&mut self.piece, header, offset, chunk);
        Monkeys::merge(&mut self.open, &self.piece, header, offset, chunk).expect("a valid row");
        if end == row.end {
            self.mean = Some(Monkeys::finish(&mut self.open, header).expect("a whole row").mean);
        }
    }

    fn accepts(&self, answer: &Winner, _: Tolerance) -> bool {
        self.mean.is_some_and(|mean| mean.compare(&answer.mean).is_eq())
    }

    fn remark(&self) -> Option<String> {
        Some(self.mean.as_ref().map_or("no such monkey".into(), mean_height))
    }
}
