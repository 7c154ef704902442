//! Starts every loop, and runs those of arrays, `repeat` and graphs.

use super::Walk;
use super::conflict::{Conflict, DrawError, GenerateError, Reason};
use super::memory;
use crate::schema::bounds::Bounds;
use crate::schema::generate::distribution::graph::GraphRequest;
use crate::schema::generate::solver::failure::reads_earlier_rounds;
use crate::schema::generate::solver::outline::{Loop, StepId};
use crate::schema::generate::solver::term::Progress;
use crate::schema::{Count, Graph};

/// A reader refuses an input in which more rounds in a row have no token.
const MAX_EMPTY_ROUNDS: u64 = 1 << 24;

/// The rounds of a loop that has no end fixed.
pub(super) const ENDLESS: u64 = u64::MAX;

impl<'a> Walk<'a> {
    pub fn run_loop(&mut self, id: StepId, kind: Loop<'a>) -> Result<(), DrawError> {
        for test in &self.generator.plan.rules[id].preconditions {
            if !self.state.test(test).map_err(Conflict::of_error(id))? {
                return Err(Conflict::proven(id, id));
            }
        }
        let result = match kind {
            Loop::Input => self.round(id, kind),
            Loop::If(choice) => {
                self.state.branch(choice).map_err(Conflict::of_error(id))?;
                self.begin_loop(id, 1).and_then(|()| self.round(id, kind))
            }
            Loop::Array(count) | Loop::Repeat(count, _) => self.counted(id, kind, count),
            Loop::Graph(graph) => self.graph(id, graph),
            Loop::Cases(cases) => self.cases(id, cases),
        };
        if matches!(result, Err(DrawError::Conflict(_))) && self.progress[id].done > 0 {
            for &budget in &self.generator.plan.rules[id].budgets {
                let reserve = &mut self.budget_states[budget].reserve;
                *reserve = reserve.saturating_mul(2).saturating_add(1);
            }
        }
        result
    }

    pub fn begin_loop(&mut self, id: StepId, rounds: u64) -> Result<(), DrawError> {
        let generator = self.generator;
        self.progress[id] = Progress { done: 0, total: rounds };
        if rounds == 0 {
            return Ok(());
        }
        if !generator.plan.rules[id].counters.is_empty() {
            self.start_counters(id, rounds)?;
        }
        if rounds > self.max_bytes && !self.outline.may_have_empty_round(id) {
            return Err(GenerateError::TooLarge.into());
        }
        if !generator.info[id].held.is_empty() {
            self.check_held(id, &generator.info[id].held)?;
        }
        self.check_memory_ahead(id, rounds)?;
        for &budget in &generator.plan.rules[id].budgets {
            self.start_budget(id, budget, rounds)?;
        }
        // The counts inside this loop get a part of the scale, so that the input does not grow as
        // their product. That is needless if a budget such as `sum(n)<=2e5` limits them already and
        // the caller asked for full size.
        let is_limited = !generator.plan.rules[id].budgets.is_empty()
            && self.distribution.scale() >= generator.largest_size();
        if rounds > 4 && !is_limited {
            self.scale = (self.scale / (rounds / 4)).max(self.scale.min(6));
        }
        Ok(())
    }

    fn counted(&mut self, id: StepId, kind: Loop<'a>, count: &'a Count) -> Result<(), DrawError> {
        let rounds = self.state.begin_count(count).map_err(Conflict::of_error(id))?;
        self.begin_loop(id, rounds)?;
        if self.array_in_batches(id)? {
            return Ok(());
        }
        self.predraw(id)?;
        for done in 0..rounds {
            self.progress[id].done = done;
            self.state.set_index(count, done);
            let start = self.draft.len();
            self.round(id, kind)?;
            if self.draft.len() == start {
                self.count_empty_round(id)?;
            } else if done == 0 && rounds > self.max_bytes {
                return Err(GenerateError::TooLarge.into());
            }
            self.make_room(id)?;
            if done == 0 && self.further_rows(id)? {
                break;
            }
        }
        Ok(())
    }

    /// No limit on the text would end `repeat(1e12){ repeat(0){ x=1..2 } }`.
    #[cold]
    fn count_empty_round(&mut self, id: StepId) -> Result<(), DrawError> {
        let (len, at) = (self.draft.len(), self.progress[id]);
        let count = if self.empty_rounds.0 == len { self.empty_rounds.1 + 1 } else { 1 };
        // A round that writes nothing has drawn nothing, so the others are like it unless they can
        // tell which one they are.
        let is_hopeless = at.done == 0
            && at.total > MAX_EMPTY_ROUNDS
            && !reads_earlier_rounds(&self.generator.plan, id);
        if is_hopeless || count > MAX_EMPTY_ROUNDS {
            self.empty_rounds = (len, 0);
            let conflict =
                Conflict { cause: id, at: id, is_proven: true, reason: Reason::EmptyRounds };
            return Err(DrawError::Conflict(conflict));
        }
        self.empty_rounds = (len, count);
        self.draft.empty_rounds += 1;
        self.effort.empty_rounds += 1;
        if self.effort.has_too_many_empty_rounds() {
            return Err(GenerateError::TooLarge.into());
        }
        Ok(())
    }

    fn graph(&mut self, id: StepId, graph: &'a Graph) -> Result<(), DrawError> {
        let (low, high) = self.state.range(&graph.vertices).map_err(Conflict::of_error(id))?;
        let labels = Bounds::new(low, high.max(low));
        let edges = match &graph.edges {
            Some(edges) => self.state.number(edges).map_err(Conflict::of_error(id))?.unsigned_abs(),
            None => labels.width(),
        };
        if edges > u128::from(self.max_bytes) && self.max_bytes < u64::MAX {
            return Err(GenerateError::TooLarge.into());
        }
        memory::check_graph(graph, edges)?;
        self.begin_loop(id, edges as u64)?;
        self.predraw(id)?;
        let (shape, may_keep_order) =
            (self.distribution.shape(), self.distribution.is_for_search());
        let request = GraphRequest {
            labels,
            edges: edges as u32,
            options: graph.options,
            shape,
            may_keep_order,
        };
        let built = request.build(&mut self.rng);
        self.effort.work += 4 * edges as u64;
        for (done, edge) in (0..).zip(&built.edges) {
            self.progress[id].done = done;
            edge.iter().for_each(|&vertex| self.draft.number(built.labels[vertex as usize], 0));
            self.round(id, Loop::Graph(graph))?;
            self.make_room(id)?;
        }
        Ok(())
    }
}
