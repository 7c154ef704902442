//! What each step must respect, worked out once for a schema.
//!
//! Each requirement is put to every earlier token that can affect it, as a [`Constraint`] in that
//! token's value. A limit on a sum becomes a [`Budget`] of the loop that makes the sum, and each
//! round's share is again a requirement. Constraints only guide the draws: a condition is still
//! tested exactly where it stands, unless it [holds by construction](Rules::is_built).

use super::counter::Counter;
use super::counts::LinkedCounts;
use super::named::Construction;
use super::outline::{Action, INPUT, Loop, Outline, Place, StepId};
use super::requirement::{Requirement, preconditions};
use super::term::Term;
use super::translate::{Translator, Unknown, ranked};
use crate::schema::bounds::{ANY, Bounds, FALSE, TRUE};
use crate::schema::{
    AggregateId, ArrayId, BoolExpr, Comparison, Expr, Fold, Item, Kind, Operator, Schema, Typed,
};

/// How many earlier steps a requirement is put to, the nearest first.
const MAX_SCOPE: usize = 64;

/// How many characters more than it needs a string may get, if nothing limits them.
const UNSTATED_LENGTH: i128 = 1000;

pub(crate) type BudgetId = usize;

pub(crate) struct Plan<'a> {
    pub outline: Outline<'a>,
    /// By step.
    pub rules: Vec<Rules>,
    /// Constant bounds on each token's number, word rank or string length.
    pub extents: Vec<Bounds>,
    pub budgets: Vec<Budget>,
    /// Whether the user has said how many cases there are.
    pub has_fixed_cases: bool,
}

#[derive(Default)]
pub(crate) struct Rules {
    /// The steps whose draws decide whether this one can be met.
    pub sources: Vec<StepId>,
    /// What must hold before the step, such as a count that is not negative, unless constant bounds
    /// prove it.
    pub preconditions: Vec<BoolExpr>,
    /// The arrays that a condition goes through each time that it is tested.
    pub scanned: Vec<ArrayId>,
    /// The arrays in which a condition counts a value.
    pub counted: Vec<ArrayId>,
    /// The step is a condition that holds by construction, and so is not tested.
    pub is_built: bool,

    pub constraints: Vec<Constraint>,
    /// For a size, the constraints that it shares with a later number, as `n` does with `m` in
    /// `n*m<=C`. They are in [`Unknown::Common`].
    pub common: Vec<Constraint>,
    /// The same constraints in [`Unknown::Remainder`].
    pub remainder: Vec<Constraint>,
    /// Constraints on how often a string has a letter.
    pub letters: Vec<(u8, Vec<Constraint>)>,
    pub order: Option<Order>,
    pub unique: Vec<Unique>,
    /// What the token must divide: the `n` of `n%k==0`, for `k`.
    pub dividend: Option<Expr>,
    /// The later token that must divide this one.
    pub divisor: Option<StepId>,
    pub pins: Vec<Pin>,
    pub linked_counts: LinkedCounts,

    pub construction: Option<Construction>,

    pub budgets: Vec<BudgetId>,
    pub counters: Vec<Counter>,
}

impl Rules {
    /// Whether a constraint narrows the token's value, length or letters.
    pub fn is_constrained(&self) -> bool {
        !(self.constraints.is_empty() && self.letters.is_empty())
    }
}

pub(crate) struct Constraint {
    pub term: Term,
    /// The term must lie in this budget's share, or else be true.
    pub share: Option<BudgetId>,
    pub cause: StepId,
}

/// A limit on an aggregate, which a loop shares out among its rounds.
pub(crate) struct Budget {
    pub aggregate: AggregateId,
    /// The constraints on the aggregate at the end of the loop. There is at least one.
    pub constraints: Vec<Constraint>,
    /// What one round can contribute.
    pub round: Term,
    /// The token whose value, or length, is all that a round adds to a sum.
    pub summand: Option<StepId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Order {
    /// How each value compares with the one before.
    pub comparison: Comparison,
    pub outermost: StepId,
    pub cause: StepId,
}

impl Order {
    pub fn is_rising(self) -> bool {
        is_rising(self.comparison)
    }

    pub fn is_strict(self) -> bool {
        matches!(self.comparison, Comparison::Less | Comparison::Greater)
    }
}

pub(super) fn is_rising(comparison: Comparison) -> bool {
    matches!(comparison, Comparison::Greater | Comparison::GreaterOrEqual)
}

/// The token completes a row of `arrays`, which must differ from all earlier rows.
pub(crate) struct Unique {
    /// The token's own array is the last.
    pub arrays: Vec<ArrayId>,
    pub cause: StepId,
}

/// One element of the token's array must have a value that is known before the array.
pub(crate) struct Pin {
    pub array: ArrayId,
    pub subscript: Expr,
    pub value: Typed,
    pub cause: StepId,
}

impl<'a> Plan<'a> {
    /// `cases` is the number of cases that the user asked for.
    pub fn new(schema: &'a Schema, cases: Option<u64>) -> Plan<'a> {
        let outline = Outline::new(schema);
        let steps = 0..outline.steps.len();
        let extents = steps.clone().map(|id| extent(&outline, id)).collect();
        let mut rules = Vec::new();
        for id in steps.clone() {
            let mut sources = outline.sources(id);
            sources.push(outline.parent(id));
            // An earlier value can make every case start like the closing line, or every round empty.
            if outline.steps[id].action.is_closed_by_line() || outline.may_have_empty_round(id) {
                let inside = (id + 1..outline.steps[id].end).flat_map(|id| outline.sources(id));
                sources.extend(inside.filter(|&source| source < id));
            }
            rules.push(Rules { sources, ..Rules::default() });
        }
        let mut plan =
            Plan { outline, rules, extents, budgets: Vec::new(), has_fixed_cases: cases.is_some() };
        // How other conditions are met depends on which values are distinct or in order.
        let mut steps: Vec<StepId> = steps.collect();
        steps.sort_by_key(|&id| match plan.outline.steps[id].action {
            Action::Check(condition) if condition.test.distinct_arrays().is_some() => 0,
            Action::Check(condition) if condition.test.order_aggregate().is_some() => 1,
            _ => 2,
        });
        for id in steps {
            let (action, place) = (plan.outline.steps[id].action, plan.outline.steps[id].place);
            for test in preconditions(action, cases) {
                if !plan.is_certain(&test, id) {
                    plan.rules[id].preconditions.push(test.clone());
                    plan.require(Requirement { test, place, cause: id });
                }
            }
            if let Action::Check(condition) = action {
                plan.add_condition(id, condition);
            }
        }
        for id in 0..plan.rules.len() {
            if plan.outline.is_string(id) && plan.extents[id].high == ANY.high {
                plan.extents[id].high = plan.length_without_bound(id);
            }
        }
        plan
    }

    /// How long a match of `regex("[a-z]+")` may get: somewhat longer than any number that a
    /// condition compares it with.
    fn length_without_bound(&self, id: StepId) -> i128 {
        let mut numbers = vec![self.extents[id].low];
        for &Constraint { cause, .. } in &self.rules[id].constraints {
            if let Action::Check(condition) = self.outline.steps[cause].action
                && let BoolExpr::Compare(_, left, right) = &condition.test
            {
                numbers.extend([left, right].map(|side| self.extent_of(side, cause).high));
            }
        }
        let stated = numbers.into_iter().filter(|&number| number <= i128::from(u32::MAX)).max();
        stated.unwrap_or(0).max(self.extents[id].low).saturating_add(UNSTATED_LENGTH)
    }

    pub fn translator(&self, now: StepId, unknown: Unknown) -> Translator<'_> {
        Translator::new(&self.outline, &self.extents, now, unknown)
    }

    /// Bounds on `expr`, read before that step, that hold for every input.
    pub fn extent_of(&self, expr: &Expr, at: StepId) -> Bounds {
        Translator::constant(&self.outline, &self.extents).expr(expr, at).constant().unwrap_or(ANY)
    }

    pub(super) fn is_certain(&self, test: &BoolExpr, at: StepId) -> bool {
        // In `l=1..n r=l..n`, the range of `r` is never empty, because `l` ends where it does.
        if let BoolExpr::Compare(Comparison::LessOrEqual, Expr::Variable(id), high) = test
            && let Some(range) = self.outline.range(self.outline.definition(*id, at))
            && range.high == *high
        {
            return true;
        }
        self.extent_of(&Expr::Indicator(test.clone().into()), at) == TRUE
    }

    pub(super) fn require(&mut self, Requirement { test, place, cause }: Requirement) {
        let expr = Expr::Indicator(test.into());
        self.constrain(&Assertion { expr, share: None, place, at: cause, cause });
    }

    /// Adds the assertion as a constraint to each token and loop that can affect it.
    fn constrain(&mut self, assertion: &Assertion) {
        for id in self.scope(assertion).into_iter().filter(|&id| id != INPUT) {
            for unknown in self.unknowns(id) {
                let Some(term) = self.term(assertion, id, unknown) else { continue };
                let Assertion { share, cause, .. } = *assertion;
                let constraint = Constraint { term, share, cause };
                self.rules[id].sources.push(cause);
                match unknown {
                    Unknown::Total(aggregate) => self.add_to_budget(id, aggregate, constraint),
                    Unknown::Common => {
                        let is_stated = !self.outline.draws(cause);
                        let alone = self.term(assertion, id, Unknown::Value);
                        if is_stated && alone.as_ref() != Some(&constraint.term) {
                            let term = self.term(assertion, id, Unknown::Remainder);
                            let rules = &mut self.rules[id];
                            rules.remainder.extend(term.map(|term| Constraint {
                                term,
                                share,
                                cause,
                            }));
                            rules.common.push(constraint);
                        }
                    }
                    Unknown::Letter(letter) => {
                        let letters = &mut self.rules[id].letters;
                        match letters.iter_mut().find(|entry| entry.0 == letter) {
                            Some(entry) => entry.1.push(constraint),
                            None => letters.push((letter, vec![constraint])),
                        }
                    }
                    _ => self.rules[id].constraints.push(constraint),
                }
            }
        }
    }

    fn scope(&self, assertion: &Assertion) -> Vec<StepId> {
        let mut found = vec![assertion.place.owner];
        assertion
            .expr
            .each_use(&mut |used| self.outline.add_sources(used, assertion.at, &mut found));
        let mut scope = Vec::new();
        let mut next = 0;
        while let Some(&id) = found.get(next).filter(|_| scope.len() < MAX_SCOPE) {
            if !scope.contains(&id) {
                scope.push(id);
                found.extend(self.outline.sources(id));
                found.push(self.outline.parent(id));
            }
            next += 1;
        }
        scope
    }

    fn unknowns(&self, id: StepId) -> Vec<Unknown> {
        let (outline, schema) = (&self.outline, self.outline.schema);
        let Some(item) = outline.item(id) else {
            let is_fed = |&aggregate: &AggregateId| {
                !matches!(schema.aggregates[aggregate].fold, Fold::Order { .. })
                    && outline
                        .triggers(aggregate)
                        .any(|at| (id..outline.steps[id].end).contains(&at.owner))
            };
            return schema.aggregates.ids().filter(is_fed).map(Unknown::Total).collect();
        };
        let mut unknowns = vec![Unknown::Value];
        unknowns.extend(outline.is_number(id).then_some(Unknown::Common));
        // A condition such as `a[n]==1` constrains the round that draws that element. That cannot
        // work under `distinct(a)`, where an earlier element may have taken the value.
        let rules = &self.rules[id];
        if outline.is_number(id) && (rules.unique.is_empty() || rules.order.is_some()) {
            let is_own = |&array: &ArrayId| {
                Some(schema.arrays[array].variable) == item.variable
                    && outline.filling_loop(array).is_some()
            };
            unknowns.extend(schema.arrays.ids().filter(is_own).map(Unknown::Element));
        }
        if let (Kind::String { alphabet, .. }, Some(variable)) = (&item.kind, item.variable)
            && schema.variables[variable].needs_characters
        {
            unknowns.extend(alphabet.iter().copied().map(Unknown::Letter));
        }
        unknowns
    }

    /// The assertion as a term in an unknown of the step `id`, if it depends on that.
    fn term(&self, assertion: &Assertion, id: StepId, unknown: Unknown) -> Option<Term> {
        let (outline, own) = (&self.outline, self.outline.steps[id].place);
        let mut translator = self.translator(id, unknown);
        let mut term = translator.expr(&assertion.expr, assertion.at);
        let mut around = outline.outwards(assertion.place);
        let shared = loop {
            let place = around.next()?;
            if let Some(seen) = outline.seen_from(place.owner, place.branch, own) {
                break (seen.before < place.before).then_some(place.owner)?;
            }
            // The assertion is in a later loop, and counts only if that reaches it.
            if assertion.share.is_some() || outline.steps[place.owner].branches.len() > 1 {
                return None;
            }
            let is_skipped =
                Term::compare(Comparison::Equal, translator.rounds(place.owner), Term::number(0));
            if is_skipped.constant() != Some(FALSE) {
                term = Term::binary(Operator::Max, is_skipped, term);
            }
        };
        // The token is in a loop that ends before the assertion, as `a` is in
        // `a[n]=1..9 where sum(a)%2==0`. Only its very last value can settle that, so the term is
        // true until then. Budgets guide the earlier values.
        for place in outline.outwards(own).take_while(|place| place.owner != shared) {
            if assertion.share.is_some() || matches!(unknown, Unknown::Total(_)) {
                return None;
            }
            if !matches!(unknown, Unknown::Element(_)) || place != own {
                term = Term::Unless([Term::RoundsLeft(place.owner), term].into());
            }
        }
        term.reads_unknown().then_some(term)
    }

    fn add_to_budget(&mut self, owner: StepId, aggregate: AggregateId, constraint: Constraint) {
        let mut existing = self.rules[owner].budgets.iter();
        if let Some(&id) = existing.find(|&&id| self.budgets[id].aggregate == aggregate) {
            return self.budgets[id].constraints.push(constraint);
        }
        let (id, cause) = (self.budgets.len(), constraint.cause);
        let round = self.translator(owner, Unknown::None).over_round(aggregate, owner);
        let summand = self.outline.summand(aggregate, owner);
        self.budgets.push(Budget { aggregate, constraints: vec![constraint], round, summand });
        self.rules[owner].budgets.push(id);
        for branch in 0..self.outline.steps[owner].branches.len() {
            let (expr, place) = (Expr::Aggregate(aggregate), self.outline.end_of(owner, branch));
            self.constrain(&Assertion { expr, share: Some(id), place, at: place.before, cause });
        }
    }

    /// Whether the loop is the cases, and the input does not say how many there are.
    pub fn is_open_ended(&self, id: StepId) -> bool {
        self.outline.loop_at(id).is_some_and(|kind: Loop| kind.rounds().is_none())
    }
}

/// An expression that must be true, or must lie within a budget's share.
struct Assertion {
    expr: Expr,
    share: Option<BudgetId>,
    place: Place,
    /// The step before which its names are read.
    at: StepId,
    cause: StepId,
}

fn extent(outline: &Outline, id: StepId) -> Bounds {
    match outline.item(id) {
        Some(Item { kind: Kind::Word(words), .. }) => {
            Bounds::new(0, ranked(words).len() as i128 - 1)
        }
        Some(item) => outline.schema.extents.items[item.id],
        None => ANY,
    }
}
