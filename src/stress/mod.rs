//! Looks for an input on which a program fails, and makes it small.
//!
//! ```text
//! search (several jobs) -> confirm a time-out -> repeat (is it flaky?) -> shrink (one job) -> report
//! ```

mod conclude;
mod format;
mod generator;
mod reduce;
mod report;
pub(crate) mod schema;
mod search;
mod sizes;
mod source;
mod tally;
mod tidy;

use std::time::Duration;

pub(crate) use format::Format;
pub(crate) use generator::UserGenerator;
pub(crate) use report::{Finding, Note, Report};
pub(crate) use search::Budget;
pub(crate) use source::Origin;
#[cfg(test)]
pub(crate) use source::{Feedback, MAX_FEEDBACK};
pub(crate) use tally::Tally;

use crate::judge::Subject;
use schema::SchemaSource;

/// What there is to tell before the end.
pub(crate) enum Event<'a> {
    /// So many runs on generated inputs have passed.
    Passed(u64),
    /// This run timed out, but not when it was repeated alone.
    Stalled {
        origin: &'a Origin,
        beside_others: bool,
    },
    Shrinking,
}

pub(crate) struct Stress<'a> {
    pub subject: &'a Subject<'a>,
    /// The format of the inputs and a source of small ones. Without them nothing is shrunk.
    pub problem: Option<(&'a Format<'a>, &'a SchemaSource<'a>)>,
    pub jobs: usize,
    pub shrink_time: Duration,
    pub on_event: &'a (dyn Fn(Event<'_>) + Sync),
}

impl<'a> Stress<'a> {
    fn format(&self) -> Option<&'a Format<'a>> {
        self.problem.map(|(format, _)| format)
    }
}
