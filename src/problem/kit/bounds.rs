//! Which inputs are allowed.

use std::fmt;

use super::Kit;

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span<T> {
    pub low: T,
    pub high: T,
}

impl<T: Copy + Ord> Span<T> {
    pub const fn new(low: T, high: T) -> Span<T> {
        Span { low, high }
    }

    pub const fn only(number: T) -> Span<T> {
        Span { low: number, high: number }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    #[inline(always)]
    pub fn contains(self, number: T) -> bool {
        self.low <= number && number <= self.high
    }

    /// The member that is closest to `number`.
    pub fn nearest(self, number: T) -> T {
        number.max(self.low).min(self.high)
    }

    /// The part that also lies from `low` to `high`. It may be empty.
    pub fn within(self, low: T, high: T) -> Span<T> {
        Span { low: self.low.max(low), high: self.high.min(high) }
    }

    /// The smallest span that holds this one and `number`.
    pub fn including(self, number: T) -> Span<T> {
        Span { low: self.low.min(number), high: self.high.max(number) }
    }
}

/// As the command line spells it.
impl<T: fmt::Display + PartialEq> fmt::Display for Span<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.low == self.high {
            true => write!(f, "{}", self.low),
            false => write!(f, "{}..{}", self.low, self.high),
        }
    }
}

/// The limits on an input. No span is empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// For each of the header's numbers. That of an unused one holds only 0.
    pub header: [Span<u64>; 2],
    /// Times 10^`decimals`, so less than 2^123 in size.
    pub values: Span<i128>,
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
