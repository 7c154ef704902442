//! Which steps can meet a conflict. A round in which none can is drawn without saving any state,
//! and text that no conflict can take back is written at once.

use super::outline::{Action, INPUT, Loop, StepId};
use super::plan::Plan;
use super::role::StepInfo;
use crate::schema::bounds::ANY;
use crate::schema::{Expr, State, Use};

/// Sets [`StepInfo::may_fail`].
pub(super) fn mark_failing_steps(plan: &Plan, info: &mut [StepInfo]) {
    let (outline, state) = (&plan.outline, State::new(plan.outline.schema));
    for (id, step) in outline.steps.iter().enumerate().rev() {
        let rules = &plan.rules[id];
        info[id].may_fail = rules.is_constrained()
            || !(rules.preconditions.is_empty() && rules.budgets.is_empty())
            || matches!(step.action, Action::Check(_))
            || step.action.is_closed_by_line()
            || may_have_many_empty_rounds(plan, id)
            || rules.construction.is_some()
            || !rules.counters.is_empty()
            || outline.kind(id).is_some_and(|kind| kind.regex().is_some())
            || !(rules.pins.is_empty() && rules.linked_counts.counts.is_empty())
            || outline.item(id).is_some_and(|item| state.collects(item))
            || outline.expressions(id).iter().any(|expr| may_have_no_value(plan, expr, id))
            || step.branches.iter().flatten().any(|&inner| info[inner].may_fail);
    }
}

/// Sets [`StepInfo::is_final`], once the steps that may fail are marked.
pub(super) fn mark_final_steps(plan: &Plan, info: &mut [StepInfo]) {
    let outline = &plan.outline;
    info[INPUT].is_final = true;
    for (id, step) in outline.steps.iter().enumerate() {
        for branch in &step.branches {
            let mut is_final = info[id].is_final && !step.action.is_closed_by_line();
            for &inner in branch.iter().rev() {
                // If a loop's rounds cannot tell each other apart, each can be drawn if the first
                // could. So a conflict in a later round never takes back an earlier one.
                let may_fail = info[inner].may_fail;
                info[inner].is_final = is_final && !(may_fail && reads_earlier_rounds(plan, inner));
                is_final &= !may_fail;
            }
        }
    }
}

/// Whether the loop may have so many empty rounds that a reader would refuse them.
fn may_have_many_empty_rounds(plan: &Plan, id: StepId) -> bool {
    let may_be_empty = |&inner: &StepId| {
        let rounds = plan
            .outline
            .loop_at(inner)
            .filter(|kind| !matches!(kind, Loop::If(_)))
            .and_then(Loop::rounds);
        rounds.is_none_or(|rounds| plan.extent_of(&rounds, inner).low <= 0)
            || may_have_many_empty_rounds(plan, inner)
    };
    plan.outline.may_have_empty_round(id)
        && plan.outline.steps[id].branches.iter().any(|steps| steps.iter().all(may_be_empty))
}

/// Whether constant bounds leave room for an overflow, a division by zero or a bad subscript.
fn may_have_no_value(plan: &Plan, expr: &Expr, at: StepId) -> bool {
    match expr {
        Expr::Constant(_) | Expr::Index(_) => false,
        Expr::Variable(id) => plan.outline.schema.variables[*id].is_mutable,
        Expr::Binary(_, left, right) => {
            let extent = plan.extent_of(expr, at);
            extent.low == ANY.low
                || extent.high == ANY.high
                || may_have_no_value(plan, left, at)
                || may_have_no_value(plan, right, at)
        }
        _ => true,
    }
}

/// Whether a round of the loop can tell which one it is.
pub(crate) fn reads_earlier_rounds(plan: &Plan, id: StepId) -> bool {
    let outline = &plan.outline;
    let holds_loop = |outer: StepId| (outer..outline.steps[outer].end).contains(&id);
    let inside = (id + 1..outline.steps[id].end).flat_map(|inner| outline.expressions(inner));
    inside.flat_map(|expr| expr.uses()).any(|used| match used {
        Use::Index(index) => outline.index_loops[index] == id,
        Use::Variable(variable) => outline.schema.variables[variable].is_mutable,
        Use::Array(array) => outline.array_loop(array).is_some_and(holds_loop),
        _ => false,
    })
}
