//! What the stress-test kit asks of a problem: how its inputs are made, which are valid, which
//! answers are right, and how a case gets smaller.

mod bounds;
mod case;
mod checker;
mod shape;

use std::io;
use std::ops::Range;

pub(crate) use bounds::Bounds;
pub(crate) use case::OwnedCase;
pub(crate) use checker::{Checker, Tolerance};
pub(super) use checker::{exact_text, parse_index};
pub(super) use shape::overwrite;
pub(crate) use shape::{Shape, ValueRange};

use super::{Header, Solver};
pub(crate) use crate::number::Interval;
pub(crate) use crate::rng::Rng;

/// How many values are made at a time. Any multiple of four gives the same values.
pub(crate) const VALUES_PER_BATCH: usize = 256;

/// Takes a case's values as they are made. A value is an integer: the number times 10^decimals.
pub(crate) trait Sink {
    /// Adds `count` values to the line. `fill` makes them, [`VALUES_PER_BATCH`] at a time until the last call.
    fn batches(&mut self, count: u64, fill: impl FnMut(&mut [i128])) -> io::Result<()>;

    /// Adds `count` values from `next` to the line.
    #[inline(always)]
    fn values(&mut self, count: u64, mut next: impl FnMut() -> i128) -> io::Result<()> {
        self.batches(count, |batch| batch.fill_with(&mut next))
    }

    /// Ends a line that has a value.
    fn end_line(&mut self);
}

/// One problem's part of the kit.
///
/// Every draw from the [`Rng`] shows in what `gen` writes for a seed, and that must never change.
pub(crate) trait Kit: Solver {
    /// The statement's bounds on the header's first number.
    const SIZE: Interval<u64>;
    /// The statement's bounds on a value.
    const VALUES: Interval<i128>;
    /// Whether the statement's input is any number of cases, and not just one.
    const HAS_MANY_CASES: bool = false;
    /// Whether each line of values has exactly one 0, to which the bounds do not apply.
    const HAS_UNKNOWN: bool = false;

    /// The valid headers within some bounds, ready to be drawn from.
    type Headers;
    type Checker: Checker<Self::Answer>;

    /// The option that bounds the header's second number, if there is one, and its default.
    fn second_count(_size: Interval<u64>) -> Option<(&'static str, Interval<u64>)> {
        None
    }

    /// How many values the statement puts on a line.
    fn line_len(header: Header) -> u64 {
        header[0]
    }

    /// The most values of a case whose header has no number above that of `limits`.
    fn most_values(limits: Header) -> u64 {
        limits[0]
    }

    /// Fails if no case lies within `bounds`, and says why.
    fn headers(bounds: &Bounds) -> Result<Self::Headers, String>;

    fn draw_header(headers: &Self::Headers, rng: &mut Rng) -> Header;

    /// Writes a case's lines of values, which `fill` makes a batch at a time.
    #[inline(always)]
    fn write_lines(
        header: Header,
        rng: &mut Rng,
        sink: &mut impl Sink,
        mut fill: impl FnMut(&mut Rng, &mut [i128]),
    ) -> io::Result<()> {
        sink.batches(header[0], |batch| fill(rng, batch))?;
        sink.end_line();
        Ok(())
    }

    /// As [`Kit::write_lines`], but lines with the same values from `fill` come out the same.
    fn write_alike_lines(
        header: Header,
        rng: &mut Rng,
        sink: &mut impl Sink,
        fill: impl FnMut(&mut Rng, &mut [i128]),
    ) -> io::Result<()> {
        Self::write_lines(header, rng, sink, fill)
    }

    /// Writes the lines of a case in which the best choice ties with another, if there are two.
    fn write_ties(
        header: Header,
        range: ValueRange,
        rng: &mut Rng,
        sink: &mut impl Sink,
    ) -> io::Result<()>;

    /// Why `answer` is right, in a few words.
    fn reason(answer: &Self::Answer) -> String;

    /// A case shrinks as a table, by whole rows and columns. This is how many rows and columns.
    fn table_size(header: Header) -> [u64; 2];

    /// The inverse of [`Kit::table_size`].
    fn table_header(size: [u64; 2]) -> Header;

    /// Removes `columns`, which are not all, from one row of the table.
    fn remove_columns(row: &mut Vec<i128>, columns: Range<usize>) {
        row.drain(columns);
    }

    /// Simpler cases that keep something of how `case` is solved. They need not be within bounds.
    fn simplifications(case: &OwnedCase, bounds: &Bounds) -> impl Iterator<Item = OwnedCase>;

    /// What to tell a user whose program fails only on a case with this header.
    fn caveat(_header: Header, _bounds: &Bounds) -> Option<String> {
        None
    }
}
