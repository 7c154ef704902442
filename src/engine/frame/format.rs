//! The format of a case.

use crate::problem::{Header, Solver};
use crate::tokenize::Numbers;

/// All that framing must know of a problem.
#[derive(Clone, Copy)]
pub(crate) struct CaseFormat {
    /// The names of the header's one or two counts. A single count is the number of values.
    pub header: &'static [&'static str],
    pub numbers: Numbers,
    /// How many values follow a header, or why it is not valid.
    pub value_count: fn(Header) -> Result<u64, String>,
}

impl CaseFormat {
    pub fn of<S: Solver>() -> CaseFormat {
        CaseFormat { header: S::HEADER, numbers: S::NUMBERS, value_count: S::value_count }
    }
}
