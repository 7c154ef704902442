//! The patterns that generated values follow. Each needs fixed memory for a case of any size.

use std::io;

use super::{Bounds, Kit, Rng, Sink};
use crate::problem::Header;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Random,
    Rising,
    Falling,
    Equal,
    Extreme,
    Ties,
    Spike,
}

/// The values to choose from, in rising order. Each has a rank, from 0 to `last`.
#[derive(Clone, Copy)]
pub(crate) struct ValueRange {
    first: i128,
    pub last: u128,
    skips_zero: bool,
}

impl ValueRange {
    pub fn new<K: Kit>(bounds: &Bounds) -> ValueRange {
        let skips_zero = K::HAS_UNKNOWN && bounds.values.contains(0);
        let last = bounds.values.high.abs_diff(bounds.values.low).saturating_sub(skips_zero.into());
        ValueRange { first: bounds.values.low, last, skips_zero }
    }

    #[inline(always)]
    pub fn value(self, rank: u128) -> i128 {
        let value = self.first + rank as i128;
        value + i128::from(self.skips_zero & (value >= 0))
    }

    pub fn draw(self, rng: &mut Rng) -> i128 {
        self.value(rng.up_to(self.last))
    }

    /// Draws every value of `batch`.
    #[inline(always)]
    pub fn fill(self, rng: &mut Rng, batch: &mut [i128]) {
        match i64::try_from(self.first) {
            // Narrow arithmetic for the usual case. The values are the same.
            Ok(first) if self.last < 1 << 32 && first < 1 << 62 => {
                let skipped = if self.skips_zero { first.unsigned_abs() } else { u64::MAX };
                rng.fill(self.last, batch, |rank| {
                    (first + rank as i64 + i64::from(rank as u64 >= skipped)).into()
                });
            }
            _ => rng.fill(self.last, batch, |rank| self.value(rank)),
        }
    }
}

/// Sets the value at `place` in a line, if it lies in `batch`, which follows `written` others.
#[inline(always)]
pub(crate) fn overwrite(batch: &mut [i128], written: u64, place: u64, value: i128) {
    let index = place.checked_sub(written).and_then(|index| usize::try_from(index).ok());
    if let Some(slot) = index.and_then(|index| batch.get_mut(index)) {
        *slot = value;
    }
}

impl Shape {
    pub const ALL: [Shape; 7] = [
        Shape::Random,
        Shape::Rising,
        Shape::Falling,
        Shape::Equal,
        Shape::Extreme,
        Shape::Ties,
        Shape::Spike,
    ];

    /// Writes the values of one case.
    pub fn write<K: Kit>(
        self,
        header: Header,
        range: ValueRange,
        rng: &mut Rng,
        sink: &mut impl Sink,
    ) -> io::Result<()> {
        // Constant for a problem that has no unknown, so its loops lose the test.
        let range = ValueRange { skips_zero: K::HAS_UNKNOWN && range.skips_zero, ..range };
        let count = || K::table_size(header).iter().product::<u64>();
        match self {
            Shape::Random => K::write_lines(header, rng, sink, |rng, batch| range.fill(rng, batch)),
            Shape::Rising | Shape::Falling => {
                let mut climb = Climb::new(range.last + 1, count());
                K::write_lines(header, rng, sink, |rng, batch| {
                    batch.fill_with(|| {
                        let rank = climb.next(rng);
                        range.value(if self == Shape::Rising { rank } else { range.last - rank })
                    });
                })
            }
            Shape::Equal => {
                let value = range.draw(rng);
                K::write_lines(header, rng, sink, |_, batch| batch.fill(value))
            }
            Shape::Extreme => {
                // Sums overflow only where one end prevails.
                let highs_in_16 = [1, 8, 8, 15][rng.below(4) as usize];
                let ends = [range.value(0), range.value(range.last)];
                K::write_lines(header, rng, sink, |rng, batch| {
                    rng.fill(15, batch, |draw| ends[usize::from(draw < highs_in_16)]);
                })
            }
            Shape::Ties => K::write_ties(header, range, rng, sink),
            Shape::Spike => {
                let (usual, odd) = (range.draw(rng), range.draw(rng));
                let places = [0, count() - 1, rng.below(count())];
                let (place, mut written) = (places[rng.below(3) as usize], 0);
                K::write_alike_lines(header, rng, sink, |_, batch| {
                    batch.fill(usual);
                    overwrite(batch, written, place, odd);
                    written += batch.len() as u64;
                })
            }
        }
    }
}

/// Ranks that never fall: the i-th of n comes from the i-th of n equal slices of all the ranks.
struct Climb {
    start: u128,
    /// A slice is `width + excess / slices` wide, and `carry` collects the fractions.
    width: u128,
    excess: u64,
    slices: u64,
    carry: u64,
}

impl Climb {
    fn new(ranks: u128, slices: u64) -> Climb {
        let (width, excess) = (ranks / u128::from(slices), (ranks % u128::from(slices)) as u64);
        Climb { start: 0, width, excess, slices, carry: 0 }
    }

    #[inline(always)]
    fn next(&mut self, rng: &mut Rng) -> u128 {
        self.carry += self.excess;
        let is_wider = self.carry >= self.slices;
        self.carry -= if is_wider { self.slices } else { 0 };
        let (start, width) = (self.start, self.width + u128::from(is_wider));
        self.start += width;
        if self.width == 0 { start } else { start + rng.up_to(width - 1) }
    }
}
