//! The column totals of a case that spans blocks.

use super::Start;
use super::columns::{Minimum, add_to};
use crate::base::error::Cause;
use crate::base::number::Element;
use crate::base::spill::{Packable, SpillArray};
use crate::problems::Header;

/// A column's total is the sum of its entries in both arrays. Most cases need only `narrow`.
pub(crate) struct Totals {
    narrow: SpillArray<i64>,
    wide: SpillArray<i128>,
    minimum: Minimum,
}

impl Totals {
    pub(super) fn new(memory: usize) -> Totals {
        let capacity = (memory / (size_of::<i64>() + size_of::<i128>())).max(1);
        let (narrow, wide) = (SpillArray::new(capacity), SpillArray::new(capacity));
        Totals { narrow, wide, minimum: Minimum::new() }
    }

    pub(super) fn reset(&mut self, step: u64) -> Result<(), Cause> {
        self.minimum = Minimum::new();
        self.narrow.reset(step)?;
        self.wide.reset(step)
    }

    /// Adds `values` to the totals from the column of `offset` on, wrapping around. Each stands for
    /// values of the case that are less than 2^`bits` in size.
    #[inline(always)]
    pub(super) fn add<V: Copy + Into<i128>>(
        &mut self,
        header @ [len, step]: Header,
        offset: u64,
        values: &[V],
        bits: u32,
    ) -> Result<(), Cause> {
        // A total has at most 2^40 rows of values up to 2^63 in size, so 104 bits always suffice.
        match bits < 64 && len / step <= 1 << (63 - bits) {
            true => self.add_in(|totals| &mut totals.narrow, header, offset, values),
            false => self.add_wide(header, offset, values),
        }
    }

    /// Takes the next values of a case of one row. Each is its column's total, so none is stored.
    #[inline(always)]
    pub(super) fn add_only_row<E: Element>(&mut self, values: &[E]) {
        self.minimum.consider(values);
    }

    #[inline(never)]
    fn add_wide<V: Copy + Into<i128>>(
        &mut self,
        header: Header,
        offset: u64,
        values: &[V],
    ) -> Result<(), Cause> {
        self.add_in(|totals| &mut totals.wide, header, offset, values)
    }

    #[inline(always)]
    fn add_in<T: Packable, V: Copy + Into<i128>>(
        &mut self,
        array: impl Fn(&mut Totals) -> &mut SpillArray<T>,
        [len, step]: Header,
        mut offset: u64,
        mut values: &[V],
    ) -> Result<(), Cause> {
        while !values.is_empty() {
            let column = offset % step;
            let added = add_to(array(self).entries_mut(column)?, values);
            (offset, values) = (offset + added as u64, &values[added..]);
            // The last row completes its columns, so they need not be saved again.
            if offset > len - step {
                self.compare_until(column + added as u64)?;
            }
        }
        Ok(())
    }

    /// The answer, once all values are added.
    #[inline(always)]
    pub(super) fn finish(&mut self, step: u64) -> Result<Start, Cause> {
        self.compare_until(step)?;
        Ok(self.minimum.start)
    }

    /// Compares the totals before column `end`, which must be complete, and discards them.
    #[inline(always)]
    fn compare_until(&mut self, end: u64) -> Result<(), Cause> {
        while self.minimum.seen < end {
            let narrow = self.narrow.entries(self.minimum.seen)?;
            let narrow = &narrow[..(end - self.minimum.seen).min(narrow.len() as u64) as usize];
            match self.wide.is_untouched() {
                true => self.minimum.consider(narrow),
                false => compare_sums(&mut self.minimum, narrow, &mut self.wide)?,
            }
            self.narrow.discard_before(self.minimum.seen);
        }
        Ok(())
    }
}

/// Both arrays have pages of the same length, so `wide` has an entry for each of `narrow`.
#[inline(never)]
fn compare_sums(
    minimum: &mut Minimum,
    narrow: &[i64],
    wide: &mut SpillArray<i128>,
) -> Result<(), Cause> {
    let totals = &mut wide.entries_mut(minimum.seen)?[..narrow.len()];
    add_to(totals, narrow);
    minimum.consider(totals);
    wide.discard_before(minimum.seen);
    Ok(())
}
