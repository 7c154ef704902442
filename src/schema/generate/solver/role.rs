//! What each step is for, as far as that decides how it is drawn.

use super::batched::Batched;
use super::failure::{mark_failing_steps, mark_final_steps};
use super::outline::{Action, Loop, StepId, members};
use super::plan::{Plan, is_rising};
use super::term::Term;
use super::translate::{Unknown, ranked};
use crate::schema::generate::construct::regex::RegexPart;
use crate::schema::generate::distribution::profile::End;
use crate::schema::{Comparison, Count, Expr, Kind, Operator, Use, VariableId};

/// A number with more values than this is not taken for a choice among branches.
const MAX_CHOICES: u128 = 16;

#[derive(Clone, Debug, Default)]
pub(crate) enum StepRole {
    #[default]
    Value,
    /// A value whose bounds follow a size, as a vertex or the end of a range does.
    Position,
    /// A word, or the alternative that a round takes.
    Choice,
    Size(Size),
}

#[derive(Clone, Debug)]
pub(crate) struct Size {
    /// Its number in [`Sizes::LeastBut`](crate::schema::generate::Sizes::LeastBut). A size that is
    /// fixed has none.
    pub number: Option<usize>,
    pub kind: SizeKind,
}

#[derive(Clone, Debug)]
pub(crate) enum SizeKind {
    Count,
    Cases,
    /// Only bounds a count, as `n` does in `n=1..9 k=1..n; a[k]=1..9`.
    Bound,
    /// As `k` is in `n=1..9 k=1..n where n%k==0; a[n]=1..9`.
    Divisor,
    /// As `k` is in `a[2^k]`.
    Exponent,
    /// The number of vertices of a graph that has at most this many edges.
    Vertices(i128),
    /// The number of edges of a graph with this many vertices.
    Edges(Term),
}

#[derive(Default)]
pub(crate) struct StepInfo {
    pub role: StepRole,
    /// A word's spellings, by rank.
    pub words: Vec<Box<[u8]>>,
    pub regex: Option<RegexPart>,
    /// Whether it, or a step inside it, can meet a conflict.
    pub may_fail: bool,
    /// Whether its text can be written at once, because no later conflict can make us take it back.
    pub is_final: bool,
    /// A token whose range is the same in all rounds of its loop, and which no constraint narrows.
    pub is_unconstrained: bool,
    /// For a loop, how many values each array that it fills will hold.
    pub held: Vec<Term>,
    /// For an array, how it can be drawn a batch at a time.
    pub batched: Option<Batched>,
    /// For an array's elements, the loop whose rounds are the rows of a table.
    pub rows: Option<StepId>,
    /// For an array's elements, the name that divides the array's length.
    pub columns: Option<VariableId>,
    /// For an end of an interval, the end of its range that makes the interval longest. In
    /// `l=1..n r=l..n` that is the low one for `l`, and the high one for `r`.
    pub longest_at: Option<End>,
    /// The same for the shortest. Only the later of the two decides that.
    pub shortest_at: Option<End>,
    /// How many numbers that are no sizes are drawn before this step.
    pub values_before: usize,
    /// For a loop, whether a `let` in it carries a value from round to round.
    pub has_state: bool,
}

impl StepInfo {
    pub fn is_size(&self) -> bool {
        matches!(self.role, StepRole::Size(_))
    }
}

/// What is known of each step, and the number of sizes that have a number.
pub(crate) fn info(plan: &Plan) -> (Vec<StepInfo>, usize) {
    let outline = &plan.outline;
    let mut info: Vec<StepInfo> = outline.steps.iter().map(|_| StepInfo::default()).collect();
    let sizes = assign_roles(plan, &mut info);
    for id in (0..info.len()).rev() {
        if let Some(item) = outline.item(id) {
            let owner = outline.parent(id);
            info[id].is_unconstrained = !plan.rules[id].is_constrained()
                && outline.sources(id).iter().all(|&source| source < owner);
            if let Some((end, other)) = interval_start(plan, &info, id) {
                (info[id].shortest_at, info[id].longest_at) = (Some(end), Some(end.other()));
                info[other].longest_at = Some(end);
            }
            info[id].regex = item.kind.regex().map(|regex| RegexPart::of(&regex.hir));
            if let Kind::Word(words) = &item.kind {
                info[id].words = ranked(words);
            }
        }
    }
    for id in 1..info.len() {
        let is_value =
            outline.is_number(id - 1) && outline.draws(id - 1) && !info[id - 1].is_size();
        info[id].values_before = info[id - 1].values_before + usize::from(is_value);
    }
    mark_failing_steps(plan, &mut info);
    mark_final_steps(plan, &mut info);
    for (id, step) in info.iter_mut().enumerate().filter(|(id, _)| outline.loop_at(*id).is_some()) {
        step.held = held_counts(plan, id, id);
        let mut variables = (id..outline.steps[id].end).filter_map(|id| outline.item(id)?.variable);
        step.has_state = variables.any(|id| outline.schema.variables[id].is_mutable);
    }
    for id in 0..info.len() {
        if let Some(Loop::Array(count)) = outline.loop_at(id) {
            info[id].batched = Batched::of(plan, &info, id);
            (info[id + 1].rows, info[id + 1].columns) = (rows(plan, id), columns(plan, id, count));
        }
    }
    (info, sizes)
}

/// If the token is the later end of an interval: the earlier one, after the side on which it lies.
fn interval_start(plan: &Plan, info: &[StepInfo], id: StepId) -> Option<(End, StepId)> {
    let outline = &plan.outline;
    let is_value = |id| outline.is_number(id) && outline.draws(id) && !info[id].is_size();
    let range = outline.range(id).filter(|_| is_value(id))?;
    // The two ends of an interval are values of one round, with about the same range.
    let other_end = |used: Use, end: End| {
        let Use::Variable(variable) = used else { return None };
        let token = outline.definition(variable, id);
        let (own, other) = (plan.extents[id], plan.extents[token]);
        let is_alike = match end {
            End::Low => own.high.abs_diff(other.high) <= 1,
            End::High => own.low.abs_diff(other.low) <= 1,
        };
        let is_beside = token < id && outline.parent(token) == outline.parent(id);
        (is_alike && is_beside && is_value(token)).then_some((end, token))
    };
    let mut bounds = vec![(End::Low, range.low.uses()), (End::High, range.high.uses())];
    for constraint in &plan.rules[id].constraints {
        // The same interval may be written `l=1..n r=1..n where l<=r`.
        let Term::Compare(comparison, pair) = &constraint.term else { continue };
        let (other, comparison) = match &**pair {
            [Term::Unknown, Term::Known(other)] => (other, *comparison),
            [Term::Known(other), Term::Unknown] => (other, comparison.mirrored()),
            _ => continue,
        };
        if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            bounds.push((if is_rising(comparison) { End::Low } else { End::High }, other.uses()));
        }
    }
    bounds
        .into_iter()
        .find_map(|(end, uses)| uses.into_iter().find_map(|used| other_end(used, end)))
}

/// The `repeat` that makes the array `id` a row of a table, whose rows are equally long.
fn rows(plan: &Plan, id: StepId) -> Option<StepId> {
    let (outline, rules) = (&plan.outline, &plan.rules[id + 1]);
    let outer = outline.parent(id);
    let is_table = matches!(outline.loop_at(outer), Some(Loop::Repeat(..)))
        && outline.steps[outer].branches.len() == 1
        && outline.sources(id).iter().all(|&source| source < outer);
    (is_table && rules.unique.is_empty() && rules.order.is_none()).then_some(outer)
}

/// The name that is read before the array `id`, and divides its length.
fn columns(plan: &Plan, id: StepId, count: &Count) -> Option<VariableId> {
    let Expr::Variable(len) = members(&count.range) else { return None };
    let divisor = plan.rules[plan.outline.definition(len, id)].divisor?;
    plan.outline.item(divisor).filter(|_| divisor < id)?.variable
}

/// How many values each array that the loop `owner` fills will hold, as seen from the step `now`.
pub(crate) fn held_counts(plan: &Plan, owner: StepId, now: StepId) -> Vec<Term> {
    let outline = &plan.outline;
    let arrays = outline.schema.arrays.with_ids();
    let own = arrays.filter(|&(id, _)| outline.array_loop(id) == Some(owner));
    let count = |token| {
        let values = outline.values(owner, token)?;
        Some(plan.translator(now, Unknown::None).expr(&values, token))
    };
    own.filter_map(|(_, array)| count(outline.definitions[array.variable][0])).collect()
}

fn assign_roles(plan: &Plan, info: &mut [StepInfo]) -> usize {
    let outline = &plan.outline;
    let is_formula = |id| outline.range(id).is_some_and(|range| range.low == range.high);
    let mut kinds: Vec<Option<SizeKind>> = vec![None; info.len()];
    for (id, step) in outline.steps.iter().enumerate().rev() {
        let is_string = outline.is_string(id);
        if is_string || plan.is_open_ended(id) {
            kinds[id] = Some(if is_string { SizeKind::Count } else { SizeKind::Cases });
        }
        let is_count =
            is_string || outline.loop_at(id).is_some_and(|kind| !matches!(kind, Loop::If(_)));
        if !is_count && kinds[id].is_none() {
            continue;
        }
        for source in
            outline.sources(id).into_iter().filter(|&source| outline.item(source).is_some())
        {
            if kinds[source].is_none() || is_count && matches!(kinds[source], Some(SizeKind::Bound))
            {
                // In `n=1..9 m=n-1; a[m]=1..9`, `m` has no choice, so `n` is the count.
                kinds[source] = Some(if is_count || is_formula(id) {
                    SizeKind::Count
                } else {
                    SizeKind::Bound
                });
            }
        }
        let mut set = |expr: &Expr, kind: &dyn Fn(StepId) -> SizeKind| {
            for used in expr.uses() {
                if let Use::Variable(variable) = used {
                    let token = outline.definition(variable, id);
                    kinds[token] = Some(kind(token));
                }
            }
        };
        match step.action {
            Action::Loop(Loop::Cases(_)) => {
                outline.expressions(id).iter().for_each(|count| set(count, &|_| SizeKind::Cases));
            }
            Action::Loop(Loop::Graph(graph)) => {
                if let Some(edges) = &graph.edges {
                    let vertices = members(&graph.vertices);
                    set(edges, &|at| {
                        SizeKind::Edges(plan.translator(at, Unknown::None).expr(&vertices, id))
                    });
                    set(&graph.vertices.high, &|_| {
                        SizeKind::Vertices(plan.extent_of(edges, id).high)
                    });
                }
            }
            _ => {}
        }
        for expr in outline.expressions(id) {
            each_exponent(&expr, &mut |exponent| set(exponent, &|_| SizeKind::Exponent));
        }
    }
    let ifs = (0..info.len()).filter(|&id| matches!(outline.loop_at(id), Some(Loop::If(_))));
    let tested: Vec<StepId> = ifs.flat_map(|id| outline.sources(id)).collect();
    let mut sizes = 0;
    for id in 0..kinds.len() {
        let kind = kinds[id].take();
        if let (Some(_), Some(divisor)) = (&kind, plan.rules[id].divisor) {
            kinds[divisor].get_or_insert(SizeKind::Divisor);
        }
        let is_fixed = is_formula(id)
            || plan.extents[id].point().is_some()
            || plan.has_fixed_cases && matches!(kind, Some(SizeKind::Cases));
        let follows_size = |&source: &StepId| {
            outline.item(source).is_none()
                || matches!(info[source].role, StepRole::Size(_) | StepRole::Position)
        };
        info[id].role = match (outline.kind(id), kind) {
            (Some(Kind::Word(_)), _) | (None, None) => StepRole::Choice,
            (_, Some(kind)) => {
                let number = (!is_fixed).then_some(sizes);
                sizes += usize::from(!is_fixed);
                StepRole::Size(Size { number, kind })
            }
            // In `t=1..2 if(t==1){ ... }`, the number picks a branch as a word would.
            _ if plan.extents[id].width() < MAX_CHOICES && tested.contains(&id) => StepRole::Choice,
            _ if outline.sources(id).iter().any(follows_size) => StepRole::Position,
            _ => StepRole::Value,
        };
    }
    sizes
}

fn each_exponent(expr: &Expr, visit: &mut dyn FnMut(&Expr)) {
    if let Expr::Binary(operator, left, right) = expr {
        each_exponent(left, visit);
        if *operator == Operator::Power { visit(right) } else { each_exponent(right, visit) }
    }
}
