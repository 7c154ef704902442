//! Tests each case against a query's `--where`.

use crate::schema::read::{Scope, Series, SinkError, Table};
use crate::schema::{Condition, Query, State, Use};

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
        self.query.map_or(Vec::new(), Query::uses_of_filters)
    }

    /// Tests several cases at once, of which `first` is the first. It also sets the query's variable
    /// `case`, which the fields may use.
    pub fn evaluate(&mut self, first: u64, table: &mut Table, state: &State<'_>) {
        let Some(query) = self.query else { return };
        table.number_rounds(query.case, first);
        self.passes = table.all(query.filters.iter().map(|filter| &filter.test), state);
    }

    /// Whether one of the cases of the last [`evaluate`](Self::evaluate) passes.
    #[inline(always)]
    pub fn passes_in(&self, table: &Table, round: usize) -> bool {
        self.query.is_none_or(|query| query.filters.is_empty())
            || table.get(self.passes, round) != 0
    }

    /// Tests one case. It also sets the query's variable `case`, which the fields may use.
    #[inline(always)]
    pub fn passes(&self, case: u64, scope: &mut Scope<'_, '_>) -> Result<bool, SinkError> {
        let Some(query) = self.query else { return Ok(true) };
        let state = match scope {
            Scope::Batch(row) => return Ok(row.number(self.passes) != 0),
            Scope::State(state) => state,
        };
        state.assume(query.case, case.into());
        for Condition { test, span, .. } in &query.filters {
            if !state.test(test).map_err(|error| SinkError::Evaluation(*span, error))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
