//! Tests each case against a query's `--where`.

use crate::schema::read::{Scope, Series, SinkError, Table};
use crate::schema::{Query, State, Use};

#[derive(Clone, Copy)]
pub(super) struct Filter<'a> {
    query: Option<&'a Query>,
    /// Whether each of the cases that were last evaluated together passes.
    passes: Series,
}

impl<'a> Filter<'a> {
    /// Without a query, or if that has no filter, every case passes.
    pub fn new(query: Option<&'a Query>) -> Filter<'a> {
        Filter { query, passes: Series::default() }
    }

    pub fn uses(&self) -> Vec<Use> {
        let filter = self.query.and_then(|query| query.filter.as_ref());
        filter.map_or(Vec::new(), |filter| filter.test.uses())
    }

    /// Tests several cases at once, of which `first` is the first. It also sets the query's variable
    /// `case`, which the fields may use.
    pub fn evaluate(&mut self, first: u64, table: &mut Table, state: &State<'_>) {
        let Some(query) = self.query else { return };
        table.number_rounds(query.case, first);
        if let Some(filter) = &query.filter {
            self.passes = table.test(&filter.test, state);
        }
    }

    /// Whether one of the cases of the last [`evaluate`](Self::evaluate) passes.
    #[inline(always)]
    pub fn passes_in(&self, table: &Table, round: usize) -> bool {
        self.query.is_none_or(|query| query.filter.is_none()) || table.get(self.passes, round) != 0
    }

    /// Tests one case. It also sets the query's variable `case`, which the fields may use.
    #[inline(always)]
    pub fn passes(&self, case: u64, scope: &mut Scope<'_, '_>) -> Result<bool, SinkError> {
        let Some(query) = self.query else { return Ok(true) };
        if let Scope::State(state) = scope {
            state.assume(query.case, case.into());
        }
        match (&query.filter, scope) {
            (None, _) => Ok(true),
            (Some(_), Scope::Batch(row)) => Ok(row.number(self.passes) != 0),
            (Some(filter), Scope::State(state)) => {
                state.test(&filter.test).map_err(|error| SinkError::Evaluation(filter.span, error))
            }
        }
    }
}
