//! Which inputs are allowed.

use super::Kit;
use crate::number::Interval;

/// The limits on an input. No interval is empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// For each of the header's numbers. That of an unused one holds only 0.
    pub header: [Interval<u64>; 2],
    /// Times 10^`decimals`, so less than 2^123 in size.
    pub values: Interval<i128>,
    pub decimals: u8,
    /// Whether a first line counts the cases.
    pub counted: bool,
}

impl Bounds {
    /// Whether an input may hold several cases without being told so.
    pub fn allows_many_cases<K: Kit>(&self) -> bool {
        K::HAS_MANY_CASES || self.counted
    }
}
