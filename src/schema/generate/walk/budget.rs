//! Shares a limit on an aggregate among the rounds of a loop. Such a limit is a *budget*.
//!
//! In `cases(t){ n=1..1e5 } where sum(n)<=1e5`, each case must leave at least 1 for every case
//! after it. If that were all, the first case would take nearly everything. So each round is also
//! held to a *share* of what is left, which grows if the round cannot be drawn within it.

use super::Walk;
use super::conflict::{Conflict, DrawError};
use super::loops::ENDLESS;
use crate::base::rng::Rng;
use crate::schema::bounds::{self, ANY, Bounds, at_least, at_most};
use crate::schema::generate::distribution::sequence::random_part;
use crate::schema::generate::retry::Retries;
use crate::schema::generate::solver::outline::StepId;
use crate::schema::generate::solver::plan::{BudgetId, Order};
use crate::schema::generate::solver::term::Progress;
use crate::schema::{Fold, Kind, Operator};

#[derive(Clone, Copy)]
pub(super) enum Split {
    Even,
    Random,
    /// The rounds before this one get little, and from it on each takes all that it can.
    OneLarge(u64),
}

impl Split {
    pub fn choose(rounds: u64, rng: &mut Rng) -> Split {
        let anywhere = rng.below(rounds);
        let large = Split::OneLarge(rng.pick(&[0, rounds - 1, anywhere]));
        rng.weighted(&[(1, Split::Even), (3, Split::Random), (2, large)])
    }

    /// This round's part of `amount`, where no round can take more than `most`.
    fn part(self, amount: u128, most: u128, at: Progress, rng: &mut Rng) -> u128 {
        let rounds = at.left() + 1;
        let Some(unused) = most.saturating_mul(rounds.into()).checked_sub(amount) else {
            return most;
        };
        let part = match self {
            _ if rounds == 1 => amount,
            Split::Even => amount.saturating_add(rng.below(rounds).into()) / u128::from(rounds),
            Split::OneLarge(first) if at.done >= first => amount,
            Split::OneLarge(_) => random_part(amount / 16, rounds, rng),
            // A random part varies about as much as its mean. When the rounds must take nearly all
            // that they can, as in `a[n]=0..9 where sum(a)==9*n-5`, such parts would overshoot. So
            // what each round leaves unused is drawn instead.
            Split::Random if unused < amount => {
                most.saturating_sub(random_part(unused, rounds, rng))
            }
            Split::Random => random_part(amount, rounds, rng),
        };
        if unused == 0 { most } else { part.min(most) }
    }
}

/// One budget while its loop runs.
#[derive(Clone, Copy)]
pub(super) struct BudgetState {
    pub fold: Fold,
    /// Bounds on the aggregate at the end of the loop.
    pub goal: Bounds,
    /// Bounds on what one round contributes.
    pub round: Bounds,
    pub split: Split,
    /// The order of the terms of a sum, if they have one.
    pub order: Option<Order>,
    /// What is set aside for each later round, above the least that its range allows. Conditions
    /// can make a round need more than that, as `distinct(s)` makes strings longer than 1. So the
    /// reserve grows each time that the loop fails.
    pub reserve: u128,
    /// Where the aggregate must be after this round.
    pub limit: Bounds,
    /// The part of `limit` to aim for.
    pub share: Bounds,
}

impl BudgetState {
    pub fn new(fold: Fold) -> BudgetState {
        BudgetState {
            fold,
            goal: ANY,
            round: ANY,
            split: Split::Even,
            order: None,
            reserve: 0,
            limit: ANY,
            share: ANY,
        }
    }

    /// Sets the bounds for a loop that may end after any round, as `cases{ ... }` does under
    /// `--bytes`. Only a bound that later rounds could not make up for is kept: a sum of positive
    /// terms must not pass its upper limit, but may still be below its lower one.
    pub fn allow_any_end(&mut self) {
        self.limit = match self.fold {
            Fold::Min => at_least(self.goal.low),
            Fold::Product if self.round.low < 1 => self.goal,
            Fold::Sum if self.round.high <= 0 => at_least(self.goal.low),
            Fold::Sum if self.round.low < 0 => self.goal,
            _ => at_most(self.goal.high),
        };
        self.share = self.limit;
    }

    /// Sets the bounds for the round `at`, which has failed `retries` times.
    pub fn allow(&mut self, so_far: i128, at: Progress, retries: Retries, rng: &mut Rng) {
        if let Some(order) = self.order {
            return self.allow_ordered_sum(so_far, order, at.left());
        }
        if self.fold == Fold::Sum {
            return self.allow_sum(so_far, at, retries, rng);
        }
        if self.fold == Fold::Product {
            return self.allow_product(so_far, at, retries, rng);
        }
        // For `max(a)==9` some round has to reach the goal. Each does so by chance, and the last
        // one must if none has.
        self.allow_any_end();
        if at.left() == 0 {
            self.limit = self.goal;
        }
        let reaches_goal = retries.is_first_try() && rng.one_in(at.left() + 1);
        self.share = if reaches_goal { self.goal } else { self.limit };
    }

    /// In `a[n]=1..9 where sorted(a) and sum(a)==20`, each term is also a lower bound on the `left`
    /// terms after it. That limits it enough, so it needs no share.
    fn allow_ordered_sum(&mut self, so_far: i128, order: Order, left: u64) {
        let steps = |terms| Bounds::only(if order.is_strict() { triangular(terms) } else { 0 });
        let (rest, terms) =
            (self.goal.minus(Bounds::only(so_far)), Bounds::only((left + 1).into()));
        let alone = rest.minus(self.round.times(Bounds::only(left.into())));
        let (low, high) = match order.is_rising() {
            true => (alone.plus(steps(left)), rest.minus(steps(left + 1)).without_factor(terms)),
            false => (rest.plus(steps(left + 1)).without_factor(terms), alone.minus(steps(left))),
        };
        self.limit = Bounds::new(low.low, high.high).plus(Bounds::only(so_far));
        self.share = self.limit;
    }

    /// A product is shared out as a sum is, by its binary digits.
    fn allow_product(&mut self, so_far: i128, at: Progress, retries: Retries, rng: &mut Rng) {
        let later = power(self.round, at.left());
        self.limit = match self.goal.without_factor(later) {
            limit if limit.is_empty() => self.goal,
            limit => limit,
        };
        // Factors of either sign, or 0, leave no limit but on the size of the product.
        let greatest = self.limit.abs().high.min(self.goal.abs().high).max(1);
        let least = so_far.saturating_abs().saturating_mul(self.round.abs().low.max(1)).max(1);
        let digits = |number: i128| u128::from(number.max(1).ilog2() + 1);
        let most = digits(self.round.abs().high / self.round.abs().low.max(1));
        let part = self
            .split
            .part(digits(greatest / least), most, at, rng)
            .saturating_add(retries.slack());
        let high = if part >= most {
            greatest
        } else {
            least.saturating_mul(1 << part.min(126)).min(greatest)
        };
        self.share = Bounds::new(self.limit.nearest(-high), self.limit.nearest(high));
    }

    fn allow_sum(&mut self, so_far: i128, at: Progress, retries: Retries, rng: &mut Rng) {
        let (rounds, most) = (u128::from(at.left()) + 1, self.round.width());
        let later = self.round.times(Bounds::only(at.left().into()));
        let least = so_far.saturating_add(self.round.low);
        let above_least =
            |total: i128| total.saturating_sub(least.saturating_add(later.low)).max(0) as u128;
        let (needed, spare) = (above_least(self.goal.low), above_least(self.goal.high));
        self.limit = self.goal.minus(later);
        if self.round.low == ANY.low {
            self.share = self.limit;
            return;
        }

        let reserve = if self.reserve == 0 { 0 } else { self.reserve.min(spare / rounds) };
        let spare = spare - reserve * rounds;
        let needed = needed.saturating_sub(reserve * rounds).min(spare);
        let floor = if needed == 0 { 0 } else { self.split.part(needed, most, at, rng) };
        let extra = match spare - needed {
            0 => 0,
            _ if spare >= most.saturating_mul(rounds) => most,
            free => self.split.part(free, most, at, rng),
        };

        let slack = retries.slack();
        let low = least.saturating_add_unsigned(floor.saturating_sub(slack));
        let high = least.saturating_add_unsigned(
            floor.saturating_add(extra).saturating_add(reserve).saturating_add(slack),
        );
        let kept = if retries.keeps_reserves() { reserve * (rounds - 1) } else { 0 };
        let high = high.min(self.limit.high.saturating_sub_unsigned(kept)).max(low);
        self.share = Bounds::new(self.limit.nearest(low), self.limit.nearest(high));
    }
}

impl Walk<'_> {
    /// Works out where the aggregate must end up. Fails if that many rounds cannot take it there.
    pub fn start_budget(
        &mut self,
        id: StepId,
        budget_id: BudgetId,
        rounds: u64,
    ) -> Result<(), DrawError> {
        let budget = &self.generator.plan.budgets[budget_id];
        let round = budget.round.evaluate(self.context(), ANY);
        let so_far = Bounds::only(self.context().so_far(budget.aggregate));
        let mut possible = match self.budget_states[budget_id].fold {
            Fold::Sum if rounds != ENDLESS => so_far.plus(round.times(Bounds::only(rounds.into()))),
            Fold::Product if rounds != ENDLESS => so_far.times(power(round, rounds)),
            _ => ANY,
        };
        if let Some(token) = budget.summand.filter(|_| rounds != ENDLESS) {
            let (rules, running) =
                (&self.generator.plan.rules[token], &mut self.budget_states[budget_id]);
            let is_distinct = rules.unique.iter().any(|unique| unique.arrays.len() == 1)
                || rules.order.is_some_and(Order::is_strict);
            match self.outline.kind(token) {
                Some(Kind::Number { .. }) => {
                    running.order = rules.order;
                    let steps = if is_distinct { triangular(rounds) } else { 0 };
                    let (low, high) = (possible.low, possible.high);
                    possible = Bounds::new(low.saturating_add(steps), high.saturating_sub(steps));
                }
                // There are too few short strings for all rounds to differ, so each round needs
                // more than the least length.
                Some(Kind::String { alphabet, .. }) if is_distinct => {
                    let len = rounds.checked_ilog(alphabet.len() as u64).unwrap_or(0);
                    running.reserve = running.reserve.max(len.into());
                }
                _ => {}
            }
        }
        if possible.is_empty() {
            return Err(Conflict::proven(id, budget.constraints[0].cause));
        }
        let goal = self.narrow(&budget.constraints, possible, None);
        let running = &mut self.budget_states[budget_id];
        (running.goal, running.round) = (goal.map_err(|cause| Conflict::proven(id, cause))?, round);
        Ok(())
    }

    /// Gives the current round of the loop its share of each budget.
    pub fn set_shares(&mut self, id: StepId, retries: Retries) {
        let (plan, at) = (&self.generator.plan, self.progress[id]);
        for &budget in &plan.rules[id].budgets {
            if at.done == 0 && retries.is_first_try() {
                let is_even = self.distribution.is_corner() && self.loop_retries.is_first_try();
                self.budget_states[budget].split =
                    if is_even { Split::Even } else { Split::choose(at.total, &mut self.rng) };
            }
            let so_far = self.context().so_far(plan.budgets[budget].aggregate);
            match at.total {
                ENDLESS => self.budget_states[budget].allow_any_end(),
                _ => self.budget_states[budget].allow(so_far, at, retries, &mut self.rng),
            }
        }
    }
}

/// Bounds on the product of `count` members of `factor`.
fn power(factor: Bounds, count: u64) -> Bounds {
    match count {
        0 => Bounds::only(1),
        _ => bounds::apply(Operator::Power, factor, Bounds::only(count.into())),
    }
}

/// The least sum of `count` different numbers from 0 on.
fn triangular(count: u64) -> i128 {
    (u128::from(count) * u128::from(count.saturating_sub(1)) / 2) as i128
}
