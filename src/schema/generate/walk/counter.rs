//! Keeps the goal of each [`Counter`] within reach while its loop runs.

use super::Walk;
use super::conflict::{Conflict, DrawError};
use crate::schema::Expr;
use crate::schema::bounds::Bounds;
use crate::schema::generate::solver::counter::Counter;
use crate::schema::generate::solver::outline::StepId;
use crate::schema::generate::solver::progression::Progression;

impl Walk<'_> {
    /// The values that a counter can have after that many more rounds.
    fn reachable(&self, counter: &Counter, rounds: u64) -> Progression {
        let now = self.state.number(&Expr::Variable(counter.variable)).unwrap_or(0);
        Progression::only(now).plus(counter.change.repeated(Bounds::only(rounds.into())))
    }

    /// Fails if that many rounds cannot reach the goal of a counter.
    pub fn start_counters(&mut self, id: StepId, rounds: u64) -> Result<(), DrawError> {
        self.counter_goals[id].clear();
        for counter in &self.generator.plan.rules[id].counters {
            let reachable = self.reachable(counter, rounds);
            let goal =
                self.narrow(std::slice::from_ref(&counter.constraint), reachable.bounds, None);
            let goal = goal.ok().filter(|&goal| reachable.meets(goal));
            self.counter_goals[id]
                .push(goal.ok_or(Conflict::proven(id, counter.constraint.cause))?);
        }
        Ok(())
    }

    /// Fails if the round that has just ended puts the goal of a counter out of reach.
    pub fn check_counters(&self, id: StepId) -> Result<(), DrawError> {
        let mut counters =
            self.generator.plan.rules[id].counters.iter().zip(&self.counter_goals[id]);
        let left = self.progress[id].left();
        match counters.find(|&(counter, &goal)| !self.reachable(counter, left).meets(goal)) {
            Some((counter, _)) => Err(Conflict::by_chance(id, counter.constraint.cause)),
            None => Ok(()),
        }
    }
}
