//! The column totals of one chunk, and the search for the least total.

use super::Start;
use crate::base::number::Element;
use crate::base::spill::Packable;

/// The most columns that are added up at once.
pub(super) const MAX_COLUMNS: usize = 2048;

/// Rows shorter than this are added several at a time, so that vectors stay full.
const SHORT_ROW: usize = 128;

/// Adds `values` to `totals` pairwise, and returns the number of pairs.
#[inline(always)]
pub(super) fn add_to<T: Packable, V: Copy + Into<i128>>(totals: &mut [T], values: &[V]) -> usize {
    for (total, &value) in totals.iter_mut().zip(values) {
        *total += T::truncate(value.into());
    }
    totals.len().min(values.len())
}

pub(super) struct ColumnSums<T> {
    totals: Vec<T>,
}

impl<T: Packable> ColumnSums<T> {
    pub fn new() -> ColumnSums<T> {
        ColumnSums { totals: Vec::with_capacity(MAX_COLUMNS) }
    }

    /// The totals of up to [`MAX_COLUMNS`] columns from `first` on, with `values` in rows of `step`.
    #[inline(always)]
    pub fn add_up<E: Element>(&mut self, values: &[E], step: usize, first: usize) -> &[T] {
        let columns = (step - first).min(MAX_COLUMNS);
        // 16 rows at a time are a whole number of vectors.
        let rows = match step < SHORT_ROW && values.len() >= 64 * step.max(16) {
            true => 16 * 16usize.div_ceil(step),
            false => 1,
        };
        self.totals.clear();
        self.totals.resize(rows * columns, T::default());
        // An element has room for the sum of four, which saves three updates of a total.
        let width = rows * step;
        let (fours, rest) = values.split_at(if values.len() < 256 {
            0
        } else {
            values.len() - values.len() % (4 * width)
        });
        for four in fours.chunks(4 * width) {
            let row = |index: usize| &four[index * width + first..][..self.totals.len()];
            let (upper, lower) = (row(0).iter().zip(row(1)), row(2).iter().zip(row(3)));
            for (total, ((&a, &b), (&c, &d))) in self.totals.iter_mut().zip(upper.zip(lower)) {
                *total += T::truncate((a + b + c + d).into());
            }
        }
        for row in rest.get(first..).unwrap_or_default().chunks(width) {
            add_to(&mut self.totals, row);
        }
        let (totals, others) = self.totals.split_at_mut(columns);
        for row in others.chunks(columns) {
            add_to(totals, row);
        }
        totals
    }

    /// The answer to a whole case.
    #[inline(always)]
    pub fn cheapest<E: Element>(&mut self, values: &[E], step: usize) -> Start {
        let mut least = Minimum::new();
        while least.seen < step as u64 {
            least.consider(self.add_up(values, step, least.seen as usize));
        }
        least.start
    }
}

/// The first of the least totals among those seen.
pub(super) struct Minimum {
    pub start: Start,
    pub seen: u64,
}

impl Minimum {
    pub fn new() -> Minimum {
        Minimum { start: Start { index: 0, total: i128::MAX }, seen: 0 }
    }

    #[inline(always)]
    pub fn consider<T: Copy + Ord + Into<i128>>(&mut self, totals: &[T]) {
        // Finding a minimum vectorises and finding its index does not, so that is done rarely.
        for totals in totals.chunks(512) {
            let least = totals.iter().fold(totals[0], |least, &total| least.min(total));
            if Into::<i128>::into(least) < self.start.total {
                let before = totals.iter().take_while(|&&total| total != least).count();
                self.start = Start { index: self.seen + before as u64 + 1, total: least.into() };
            }
            self.seen += totals.len() as u64;
        }
    }
}
