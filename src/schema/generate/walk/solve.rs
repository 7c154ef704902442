//! Finds values that a token's constraints allow.

use super::Walk;
use super::conflict::{Conflict, DrawError};
use crate::schema::VariableId;
use crate::schema::bounds::{Bounds, TRUE};
use crate::schema::generate::solver::outline::StepId;
use crate::schema::generate::solver::plan::{BudgetId, Constraint};

/// The intervals that a search may test: enough to bisect 128 bits several times.
const SEARCH_LIMIT: u32 = 1024;

/// The limit for a search that has another value to fall back on.
const SHORT_SEARCH_LIMIT: u32 = 128;

/// The values that are tried at random before a search.
const GUESSES: u32 = 2;

enum SearchResult {
    Found(i128),
    /// No value is allowed. This step's condition ruled out the last interval.
    None(StepId),
    Abandoned,
}

/// A token's constraints, and the variable that must be set to test them.
#[derive(Clone, Copy)]
struct ConstraintSet<'a> {
    constraints: &'a [Constraint],
    variable: Option<VariableId>,
}

impl Walk<'_> {
    fn goal(&self, constraint: &Constraint) -> Bounds {
        constraint.share.map_or(TRUE, |budget| self.budget_states[budget].share)
    }

    /// Cuts off the ends of `range` that the constraints clearly forbid. If they forbid all of it,
    /// the error is the step whose condition does.
    pub fn narrow(
        &mut self,
        constraints: &[Constraint],
        mut range: Bounds,
        variable: Option<VariableId>,
    ) -> Result<Bounds, StepId> {
        for constraint in constraints {
            if range.point().is_some() {
                return self
                    .conflict_with(ConstraintSet { constraints, variable }, range)
                    .map_or(Ok(range), Err);
            }
            self.effort.work += 1;
            range = constraint.term.narrow(self.context(), self.goal(constraint), range);
            if range.is_empty() {
                return Err(constraint.cause);
            }
        }
        Ok(range)
    }

    /// The cause of a constraint that forbids all of `values`.
    fn conflict_with(&mut self, set: ConstraintSet, values: Bounds) -> Option<StepId> {
        if let (Some(variable), Some(value)) = (set.variable, values.point()) {
            self.state.assume(variable, value);
        }
        for constraint in set.constraints {
            let counts = self.generator.plan.rules[constraint.cause].counted.len();
            self.effort.work += 1 + counts as u64;
            let possible = constraint.term.evaluate(self.context(), values);
            if possible.intersect(self.goal(constraint)).is_empty() {
                return Some(constraint.cause);
            }
        }
        None
    }

    /// The first allowed value on the way from `from` to `to`. It skips intervals of growing
    /// length, and halves those that may hold one.
    fn search(&mut self, set: ConstraintSet, mut from: i128, to: i128, limit: u32) -> SearchResult {
        let mut width = 0;
        for _ in 0..limit {
            width = from.abs_diff(to).min(width);
            let end = if from < to {
                from.wrapping_add_unsigned(width)
            } else {
                from.wrapping_sub_unsigned(width)
            };
            match self.conflict_with(set, Bounds::only(from).including(end)) {
                None if width == 0 => return SearchResult::Found(from),
                None => width /= 2,
                Some(cause) if end == to => return SearchResult::None(cause),
                Some(_) => {
                    from = if from < to { end + 1 } else { end - 1 };
                    width = width.saturating_mul(2).saturating_add(1);
                }
            }
        }
        SearchResult::Abandoned
    }

    fn constraint_set<'c>(&self, id: StepId, constraints: &'c [Constraint]) -> ConstraintSet<'c> {
        let item = self.outline.item(id).filter(|_| self.outline.is_number(id));
        ConstraintSet { constraints, variable: item.and_then(|item| item.variable) }
    }

    /// Whether the token's constraints allow that number, or that length.
    pub fn allows(&mut self, id: StepId, value: i128) -> bool {
        let set = self.constraint_set(id, &self.generator.plan.rules[id].constraints);
        self.conflict_with(set, Bounds::only(value)).is_none()
    }

    /// If a size shares a limit with later numbers, returns the greatest value that they can all
    /// have at once. For `n*m<=100` that is 10.
    pub fn greatest_common(&mut self, id: StepId, range: Bounds) -> Option<i128> {
        let set = self.constraint_set(id, &self.generator.plan.rules[id].common);
        match self.search(set, range.high, range.low, SEARCH_LIMIT) {
            SearchResult::Found(value) if value < range.high => Some(value),
            _ => None,
        }
    }

    /// If a size shares a limit with later numbers, returns the greatest value that lets them reach
    /// their bounds, or else its least. For `n=1..50 m=1..50 where n*m<=100` that is 2.
    pub fn greatest_remainder(&mut self, id: StepId, range: Bounds) -> i128 {
        let set = self.constraint_set(id, &self.generator.plan.rules[id].remainder);
        match self.search(set, range.high, range.low, SEARCH_LIMIT) {
            SearchResult::Found(value) => value,
            _ => range.low,
        }
    }

    /// The part of `range` in which every value keeps a budget within this round's share, if that
    /// part is one interval.
    pub fn within_share(&mut self, id: StepId, budget: BudgetId, range: Bounds) -> Option<Bounds> {
        let constraints = &self.generator.plan.rules[id].constraints;
        let constraint = constraints.iter().find(|it| it.share == Some(budget))?;
        let set = self.constraint_set(id, std::slice::from_ref(constraint));
        let [low, high] = [(range.low, range.high), (range.high, range.low)]
            .map(|(from, to)| self.search(set, from, to, SEARCH_LIMIT));
        let (SearchResult::Found(low), SearchResult::Found(high)) = (low, high) else {
            return None;
        };
        let possible = constraint.term.evaluate(self.context(), Bounds::new(low, high));
        (possible.intersect(self.goal(constraint)) == possible).then_some(Bounds::new(low, high))
    }

    /// A value of `range` that the token's constraints allow. `propose` draws from a part of it.
    pub fn solve(
        &mut self,
        id: StepId,
        range: Bounds,
        mut propose: impl FnMut(&mut Self, Bounds) -> i128,
    ) -> Result<i128, DrawError> {
        let constraints = &self.generator.plan.rules[id].constraints;
        let set = self.constraint_set(id, constraints);
        let proven = |cause| Conflict::proven(id, cause);
        let mut range = self.narrow(constraints, range, set.variable).map_err(proven)?;
        let value = propose(self, range);
        let Some(cause) = self.conflict_with(set, Bounds::only(value)) else { return Ok(value) };

        if let Some(value) = self.value_from_arrays(set, range) {
            return Ok(value);
        }
        let mut ends = Vec::new();
        for (end, other) in [(range.low, range.high), (range.high, range.low)] {
            match self.search(set, end, other, SEARCH_LIMIT) {
                SearchResult::Found(value) => ends.push(value),
                SearchResult::None(cause) => return Err(proven(cause)),
                SearchResult::Abandoned => {}
            }
        }
        if let [low, high] = ends[..] {
            range = Bounds::new(low, high);
        }
        let mut value = value;
        for _ in 0..GUESSES {
            value = propose(self, range);
            if self.conflict_with(set, Bounds::only(value)).is_none() {
                return Ok(value);
            }
        }
        // Few values are allowed, as for `x=1..1e9 where 720%x==0`. Such values are mostly small,
        // so one search starts near 0.
        let limit = if ends.is_empty() { SEARCH_LIMIT } else { SHORT_SEARCH_LIMIT };
        let radius = self.rng.skewed(range.width());
        let starts = [value, self.rng.between(range.around(0, radius))];
        for start in starts {
            let mut directions = [range.low, range.high];
            self.rng.shuffle(&mut directions);
            for to in directions {
                if let SearchResult::Found(value) = self.search(set, start, to, limit) {
                    return Ok(value);
                }
            }
        }
        if ends.is_empty() {
            return Err(Conflict::by_chance(id, cause));
        }
        Ok(self.rng.pick(&ends))
    }

    /// Tries an element of an array that the constraints count in. Only such a value meets
    /// `x=1..1e9 where count(a, x)>=1`.
    fn value_from_arrays(&mut self, set: ConstraintSet, range: Bounds) -> Option<i128> {
        let rules = &self.generator.plan.rules;
        for &array in set.constraints.iter().flat_map(|constraint| &rules[constraint.cause].counted)
        {
            let values = self.state.column(array).numbers();
            let Some(value) = (!values.is_empty()).then(|| self.rng.pick(values)) else { continue };
            if range.contains(value) && self.conflict_with(set, Bounds::only(value)).is_none() {
                return Some(value);
            }
        }
        None
    }
}
