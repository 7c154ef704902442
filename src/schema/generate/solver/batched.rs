//! Finds the arrays that can be drawn a batch at a time. `walk/array.rs` draws them.

use super::failure::reads_earlier_rounds;
use super::outline::{Action, Loop, StepId};
use super::plan::{BudgetId, Plan};
use super::role::StepInfo;
use crate::schema::{BoolExpr, Comparison, Expr, Fold, Schema, Use};

/// An array whose elements all have one range, and no conditions but those listed here.
pub(crate) struct Batched {
    /// Each limit on how often a value occurs, as in `count(a, 0)==1`, with that value.
    pub counts: Vec<(BudgetId, Expr)>,
    /// Each limit on a `min` or `max` that one element decides, as in `max(abs(a))<=k`.
    pub extremes: Vec<BudgetId>,
    /// Whether a batch can be written at once, because nothing after it can fail.
    pub is_final: bool,
    /// The array is all that a round of a `repeat` draws, and nothing outside the round reads it. So
    /// what was worked out for the first row holds for the others, which need no tests either.
    pub is_plain_row: bool,
}

impl Batched {
    /// `id` is the loop of an array.
    pub fn of(plan: &Plan, info: &[StepInfo], id: StepId) -> Option<Batched> {
        let (outline, rules) = (&plan.outline, &plan.rules[id + 1]);
        let variable = outline.item(id + 1).filter(|_| outline.is_number(id + 1))?.variable?;
        let own = Expr::Variable(variable);
        let is_earlier = |used: Use, at: StepId| matches!(used, Use::Variable(other) if outline.definition(other, at) < id);
        let is_known = |expr: &Expr, at| expr.uses().into_iter().all(|used| is_earlier(used, at));

        let (mut counts, mut extremes, mut causes) = (Vec::new(), Vec::new(), Vec::new());
        for &budget in &plan.rules[id].budgets {
            let aggregate = &outline.schema.aggregates[plan.budgets[budget].aggregate];
            let mut uses = aggregate.term.uses().into_iter();
            match (aggregate.fold, &aggregate.term) {
                // A limit on `len(a)` has been checked when the loop began.
                (Fold::Sum, Expr::Constant(_)) => {}
                (Fold::Sum, Expr::Indicator(test)) => match &**test {
                    BoolExpr::Compare(Comparison::Equal, element, value)
                        if *element == own && is_known(value, id + 2) =>
                    {
                        counts.push((budget, value.clone()));
                    }
                    _ => return None,
                },
                (Fold::Min | Fold::Max, _)
                    if uses.all(|used| {
                        used == Use::Variable(variable) || is_earlier(used, id + 2)
                    }) =>
                {
                    extremes.push(budget);
                }
                _ => return None,
            }
            causes.extend(plan.budgets[budget].constraints.iter().map(|limit| limit.cause));
        }
        let is_independent = outline.sources(id + 1).iter().all(|&source| source < id)
            && rules.constraints.iter().all(|constraint| causes.contains(&constraint.cause))
            && rules.unique.is_empty()
            && rules.construction.is_none()
            && !info[id + 1].is_size();

        // The batches are sure to meet a condition that compares an aggregate with a known value.
        let is_met = |step: StepId| match outline.steps[step].action {
            Action::Check(condition) if causes.contains(&step) => match &condition.test {
                BoolExpr::Compare(comparison, Expr::Aggregate(_), limit) => {
                    *comparison != Comparison::NotEqual && is_known(limit, step)
                }
                _ => false,
            },
            _ => !info[step].may_fail,
        };
        let place = outline.steps[id].place;
        let around = &outline.steps[place.owner];
        let is_final = info[id].is_final
            || info[place.owner].is_final
                && !around.action.is_closed_by_line()
                && !reads_earlier_rounds(plan, id)
                && around.branches[place.branch].iter().all(|&step| step <= id || is_met(step));
        let is_plain_row = match (around.action, &around.branches[..]) {
            (Action::Loop(Loop::Repeat(_, body)), [steps]) => {
                let is_passive = |&step: &StepId| match outline.steps[step].action {
                    Action::Check(_) => is_met(step),
                    action => matches!(action, Action::EndLine),
                };
                let inside = place.owner..around.end;
                let is_fed =
                    |aggregate| outline.triggers(aggregate).any(|at| inside.contains(&at.owner));
                let Schema { aggregates, arrays, .. } = outline.schema;
                steps[0] == id
                    && steps[1..].iter().all(is_passive)
                    && steps
                        .iter()
                        .filter(|&&step| matches!(outline.steps[step].action, Action::EndLine))
                        .count()
                        == 1
                    && aggregates.with_ids().all(|(id, it)| it.scope == body.id || !is_fed(id))
                    && arrays.iter().all(|array| array.variable != variable)
                    && rules.linked_counts.counts.is_empty()
                    && !reads_earlier_rounds(plan, place.owner)
            }
            _ => false,
        };
        is_independent.then_some(Batched { counts, extremes, is_final, is_plain_row })
    }
}
