//! A case held in memory, for shrinking.

use std::ops::Range;

use super::{Bounds, Kit};
use crate::problem::Header;

/// A case of sound structure: it has as many values as its header says.
#[derive(Clone, Debug)]
pub(crate) struct OwnedCase {
    pub header: Header,
    /// Times 10^decimals.
    pub values: Vec<i128>,
}

impl OwnedCase {
    /// From a table of at least one row of `columns` values.
    pub fn from_table<K: Kit>(values: Vec<i128>, columns: usize) -> OwnedCase {
        let header = K::table_header([(values.len() / columns) as u64, columns as u64]);
        OwnedCase { header, values }
    }

    pub fn rows<K: Kit>(&self) -> usize {
        K::table_size(self.header)[0] as usize
    }

    pub fn columns<K: Kit>(&self) -> usize {
        K::table_size(self.header)[1] as usize
    }

    /// `None` if no row would be left.
    pub fn without_rows<K: Kit>(&self, rows: Range<usize>) -> Option<OwnedCase> {
        let columns = self.columns::<K>();
        let (before, after) = (..rows.start * columns, rows.end * columns..);
        let values = [&self.values[before], &self.values[after]].concat();
        (!values.is_empty()).then(|| OwnedCase::from_table::<K>(values, columns))
    }

    /// `None` if no column would be left.
    pub fn without_columns<K: Kit>(&self, columns: Range<usize>) -> Option<OwnedCase> {
        (columns.len() < self.columns::<K>())
            .then(|| self.with_each_row::<K>(|row| K::remove_columns(row, columns.clone())))
    }

    /// The same case with each value in `columns` changed.
    pub fn with_columns<K: Kit>(
        &self,
        columns: Range<usize>,
        change: impl Fn(i128) -> i128,
    ) -> OwnedCase {
        self.with_each_row::<K>(|row| {
            row[columns.clone()].iter_mut().for_each(|value| *value = change(*value));
        })
    }

    /// `edit` must leave all rows of one length, and not empty.
    pub fn with_each_row<K: Kit>(&self, edit: impl Fn(&mut Vec<i128>)) -> OwnedCase {
        let (mut values, mut edited) = (Vec::new(), Vec::new());
        for row in self.values.chunks(self.columns::<K>()) {
            row.clone_into(&mut edited);
            edit(&mut edited);
            values.extend_from_slice(&edited);
        }
        OwnedCase::from_table::<K>(values, edited.len())
    }

    pub fn is_valid<K: Kit>(&self, bounds: &Bounds) -> bool {
        let is_unknown = |value: &&i128| K::HAS_UNKNOWN && **value == 0;
        let is_valid_line = |line: &[i128]| {
            line.iter().filter(is_unknown).count() == usize::from(K::HAS_UNKNOWN)
                && line.iter().all(|value| is_unknown(&value) || bounds.values.contains(*value))
        };
        bounds.header.iter().zip(self.header).all(|(interval, count)| interval.contains(count))
            && self.values.chunks(K::line_len(self.header) as usize).all(is_valid_line)
    }
}
