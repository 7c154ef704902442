//! Reads an input by its schema, in one pass, and tells a [`Sink`] what it wants to know.
//!
//! ```text
//! bytes -> Tape (tokens, values, lines) -> Pass (checks, converts, explains) -> Sink
//!                                           ^ is the Source of the Walk
//! ```
//!
//! | file | does |
//! | --- | --- |
//! | `walk` | knows the order of an input's parts, and nothing of text |
//! | `plan` | works out once what must be done with each item, strictly or leniently |
//! | `tape/` | indexes one block of text, on any thread |
//! | `reader`, `pass` | keep the walk's place from tape to tape |
//! | `lines`, `numbers`, `text`, `graph`, `cases` | read those parts |
//! | `explain`, `faults` | word what is wrong |
//! | `batch/` | reads many rounds at once, column by column |
//!
//! Only what a condition, a subscript or a graph needs is held, and no count in the input reserves
//! memory.

mod alphabet;
mod batch;
mod cases;
mod edges;
mod explain;
mod extremes;
mod faults;
mod graph;
mod lines;
mod numbers;
mod pass;
mod plan;
mod reader;
mod run;
mod sink;
mod tape;
mod text;
pub(super) mod walk;

use std::io::Read;

use super::Schema;
use crate::base::error::Error;
use crate::simd::Backend;
pub(crate) use batch::{Series, Table};
pub(crate) use extremes::{End, Extremes, Quantity, Reach};
pub(crate) use plan::{Manner, Plan};
pub(crate) use reader::{Reader, Tapes};
pub(crate) use run::Run;
pub(crate) use sink::{Boundary, Demand, HEAD, Scope, Seen, Sink, SinkError};
pub(crate) use tape::{Tape, TapeCutter};

/// The most that one read of a validator takes. With its values, it stays in one core's cache.
const BLOCK: usize = 64 << 10;

/// Returns the number of cases, or the first fault. An input with no `cases` is one case, and
/// `multi` allows several whole inputs.
pub(crate) fn validate(schema: &Schema, input: &mut dyn Read, multi: bool) -> Result<u64, Error> {
    validate_on(Backend::fastest(), schema, input, multi)
}

pub(crate) fn validate_on(
    backend: Backend,
    schema: &Schema,
    input: &mut dyn Read,
    multi: bool,
) -> Result<u64, Error> {
    Plan::new(schema, Manner::Strict { multi }, backend, Demand::default()).read(input, &mut ())
}

impl Plan<'_> {
    /// Reads a whole input on the calling thread, and returns the number of its cases.
    pub fn read(&self, input: &mut dyn Read, sink: &mut dyn Sink) -> Result<u64, Error> {
        let (mut tapes, mut reader) = (Tapes::new(self, BLOCK), Reader::new(self));
        while !reader.read(tapes.next(input, reader.unwanted()), sink)? {}
        Ok(reader.cases())
    }
}
