//! What a reader tells its caller.

use super::batch::{Series, Table};
use super::run::Run;
use super::tape::{Place, Tape};
use crate::base::error::Error;
use crate::base::number::Interval;
use crate::schema::{Condition, EvalError, Item, Span, State, Use, VariableId};

/// What precedes the first case is numbered as if it were the case before it.
pub(crate) const HEAD: u64 = 0;

/// What a sink needs. A lenient reader converts and evaluates nothing else but the counts.
#[derive(Default)]
pub(crate) struct Demand<'a> {
    /// What the sink will evaluate in the [`State`].
    pub uses: Vec<Use>,
    /// The names whose values it is shown.
    pub shown: Vec<VariableId>,
    /// Whether it is shown a string's characters, and not just their number.
    pub characters: bool,
    /// Whether it is shown the bounds with each value.
    pub bounds: bool,
    /// The conditions at which it is shown the state.
    pub conditions: Vec<&'a Condition>,
    /// Whether it is told where each case starts and ends.
    pub cases: bool,
}

/// What a value belongs to.
#[derive(Clone, Copy)]
pub(crate) struct Seen<'a> {
    pub item: &'a Item,
    pub case: u64,
    /// Of a number, or of a string's length. They mean nothing unless they were demanded.
    pub bounds: Interval<i128>,
}

/// One end of a case, in the tape that is being read.
#[derive(Clone, Copy)]
pub(crate) struct Boundary {
    pub place: Place,
    /// How many empty lines the schema has at this end of the case, as for an empty array.
    pub empty_lines: usize,
}

/// Where the values are as a case ends.
pub(crate) enum Scope<'r, 'a> {
    State(&'r mut State<'a>),
    Batch(Row<'r>),
}

/// One case of a batch.
#[derive(Clone, Copy)]
pub(crate) struct Row<'r> {
    pub(super) table: &'r Table,
    pub(super) tape: &'r Tape,
    pub(super) round: usize,
}

impl<'r> Row<'r> {
    #[inline(always)]
    pub fn number(self, series: Series) -> i128 {
        self.table.get(series, self.round)
    }

    /// `series` is from [`Table::text`].
    pub fn text(self, series: Series) -> &'r [u8] {
        self.tape.token_text(self.number(series) as usize)
    }
}

/// Why a sink ends the reading.
pub(crate) enum SinkError {
    /// The expression at this span has no value. The reader words that, and finds its position.
    Evaluation(Span, EvalError),
    /// What is wrong with the case. The reader finds its position.
    Input(String),
    Other(Box<Error>),
}

/// Takes what it has demanded, in the order of the input.
pub(crate) trait Sink {
    /// A number, or the length of a string.
    fn number(&mut self, _seen: Seen<'_>, _value: i128) {}

    /// One or more elements of an array.
    fn numbers(&mut self, _seen: Seen<'_>, _values: Run<'_>) {}

    fn text(&mut self, _seen: Seen<'_>, _text: &[u8]) {}

    fn condition(&mut self, _condition: &Condition, _case: u64, _state: &State<'_>) {}

    /// Also for the [`HEAD`], if that has a token.
    fn start_case(&mut self, _case: u64, _start: Boundary) {}

    fn end_head(&mut self, _end: Boundary) {}

    /// Comes before a batch of cases, of which the first is `first`. The sink evaluates what it
    /// will look up in each [`Row`]. A case for which that fails is left out of the batch.
    fn evaluate(&mut self, _first: u64, _table: &mut Table, _state: &State<'_>) {}

    /// May take all the cases of the batch at once, if no name is shown. With `None`, each of them
    /// comes to [`Sink::start_case`] and [`Sink::end_case`].
    fn end_batch(&mut self, _table: &Table) -> Option<Result<(), SinkError>> {
        None
    }

    fn end_case(
        &mut self,
        _case: u64,
        _end: Boundary,
        _scope: Scope<'_, '_>,
    ) -> Result<(), SinkError> {
        Ok(())
    }
}

/// For a caller that wants only the first fault, or the number of cases.
impl Sink for () {}
