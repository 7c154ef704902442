//! Turns an expression into a [`Term`], as it looks from one step.

use super::outline::{Loop, Outline, Place, StepId};
use super::term::Term;
use crate::schema::bounds::{ANY, Bounds, TRUE_OR_FALSE, at_least};
use crate::schema::{
    AggregateId, ArrayId, BoolExpr, Comparison, Expr, Fold, Kind, Operator, Range, TextExpr, Use,
    VariableId,
};

/// How many later names one term may replace by their ranges. Others get their constant extents.
const MAX_EXPANSIONS: u32 = 24;

/// What [`Term::Unknown`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unknown {
    None,
    /// The token's number, its word's rank, or its string's length.
    Value,
    /// The token's number, and also that of each later number in its round. The greatest value that
    /// meets `n*m<=C` then makes `n` and `m` about equal.
    Common,
    /// The token's number, where each later number in its round is as great as it can be.
    Remainder,
    /// The token's number, in the round in which it is a certain element of the array, as `a[1]`.
    Element(ArrayId),
    /// How often the token's string, whose length is known, has this letter.
    Letter(u8),
    /// An aggregate as it will be after the loop.
    Total(AggregateId),
    /// A `let` as it will be after the loop.
    Counter(VariableId),
}

pub(crate) struct Translator<'a> {
    outline: &'a Outline<'a>,
    /// Constant bounds on each token, as far as they have been worked out.
    extents: &'a [Bounds],
    /// The step that is about to run.
    now: StepId,
    unknown: Unknown,
    expansions: u32,
}

/// A word's rank is its place in this list, so ranks compare as the words do.
pub(crate) fn ranked(words: &[Box<[u8]>]) -> Vec<Box<[u8]>> {
    let mut words = words.to_vec();
    words.sort();
    words.dedup();
    words
}

impl<'a> Translator<'a> {
    pub fn new(outline: &'a Outline, extents: &'a [Bounds], now: StepId, unknown: Unknown) -> Self {
        Translator { outline, extents, now, unknown, expansions: MAX_EXPANSIONS }
    }

    /// Sees nothing as drawn, so that all its terms are constant.
    pub fn constant(outline: &'a Outline, extents: &'a [Bounds]) -> Self {
        Translator { outline, extents, now: 0, unknown: Unknown::None, expansions: 0 }
    }

    /// `expr` is read just before the step `at`.
    pub fn expr(&mut self, expr: &Expr, at: StepId) -> Term {
        match expr {
            Expr::Constant(value) => Term::number(*value),
            _ if self.now > 0 && self.reads_only(expr, at, self.now) => Term::Known(expr.clone()),
            Expr::Variable(id) => self.variable(*id, at),
            Expr::Index(id) => {
                let owner = self.outline.index_loops[*id];
                let count = self.outline.loop_at(owner).and_then(Loop::count);
                count.map_or(Term::Constant(ANY), |count| self.range(&count.range, owner))
            }
            Expr::Aggregate(id) => self.aggregate(*id),
            Expr::Abs(inner) => self.expr(inner, at).abs(),
            // As a product of two intervals, a square could be negative.
            Expr::Binary(Operator::Multiply, left, right) if left == right => {
                Term::binary(Operator::Power, self.expr(left, at), Term::number(2))
            }
            Expr::Binary(operator, left, right) => {
                let term = Term::binary(*operator, self.expr(left, at), self.expr(right, at));
                // Intervals alone would let `r-l` be negative after `r=l..n`.
                match *operator == Operator::Subtract && self.starts_at(left, right, at) {
                    true => Term::binary(Operator::Max, term, Term::number(0)),
                    false => term,
                }
            }
            Expr::Indicator(test) => self.test(test, at),
            Expr::Len(text) => match **text {
                TextExpr::Variable(id) => self.length(id, at),
                _ => self.tried(expr, at, at_least(0)),
            },
            Expr::CountCharacter(text, letter) => match **text {
                TextExpr::Variable(id) => self.letter_count(id, *letter, at),
                _ => self.tried(expr, at, at_least(0)),
            },
            Expr::Count(..) => self.tried(expr, at, at_least(0)),
            Expr::Element(array, subscript)
                if self.unknown == Unknown::Element(*array) && self.is_fixed(subscript, at) =>
            {
                Term::Element(*array, (**subscript).clone())
            }
            Expr::Element(..) | Expr::Call(..) => self.tried(expr, at, ANY),
        }
    }

    /// Whether `name` is a variable whose range starts at the variable `low`.
    fn starts_at(&self, name: &Expr, low: &Expr, at: StepId) -> bool {
        let (Expr::Variable(id), Expr::Variable(start)) = (name, low) else { return false };
        [id, start].iter().all(|&&id| !self.outline.schema.variables[id].is_mutable)
            && self
                .outline
                .range(self.outline.definition(*id, at))
                .is_some_and(|range| range.low == *low)
    }

    /// Whether `expr` was known before the current loop began.
    fn is_fixed(&self, expr: &Expr, at: StepId) -> bool {
        let owner = self.outline.parent(self.now);
        Translator { now: owner, ..*self }.reads_only(expr, at, owner)
    }

    fn test(&mut self, test: &BoolExpr, at: StepId) -> Term {
        let mut join = |operator, tests: &[BoolExpr], empty| {
            let terms: Vec<Term> = tests.iter().map(|test| self.test(test, at)).collect();
            let joined =
                terms.into_iter().reduce(|left, right| Term::binary(operator, left, right));
            joined.unwrap_or(Term::number(empty))
        };
        match test {
            BoolExpr::And(tests) => join(Operator::Min, tests, 1),
            BoolExpr::Or(tests) => join(Operator::Max, tests, 0),
            BoolExpr::Not(test) => {
                Term::binary(Operator::Subtract, Term::number(1), self.test(test, at))
            }
            BoolExpr::Compare(comparison, left, right) => {
                Term::compare(*comparison, self.expr(left, at), self.expr(right, at))
            }
            BoolExpr::CompareText(comparison, left, right) => self
                .word(*comparison, left, right, at)
                .or_else(|| self.word(comparison.mirrored(), right, left, at))
                .unwrap_or_else(|| self.opaque_test(test, at)),
            BoolExpr::Call(call) if call.arrays().is_empty() => self.opaque_test(test, at),
            // A condition on whole arrays, such as `distinct(a)`, is too costly to test for each
            // value that is tried.
            BoolExpr::Call(_) => Term::Constant(TRUE_OR_FALSE),
        }
    }

    fn opaque_test(&mut self, test: &BoolExpr, at: StepId) -> Term {
        match self.tried(&Expr::Indicator(test.clone().into()), at, TRUE_OR_FALSE) {
            constant @ Term::Constant(_) => constant,
            term => Term::compare(Comparison::Equal, term, Term::number(1)),
        }
    }

    fn word(
        &self,
        comparison: Comparison,
        word: &TextExpr,
        other: &TextExpr,
        at: StepId,
    ) -> Option<Term> {
        let Kind::Word(words) = self.outline.kind(self.now)? else { return None };
        let is_unknown =
            matches!(*word, TextExpr::Variable(id) if self.outline.definition(id, at) == self.now);
        let is_known = self.reads_only(&Expr::Len(other.clone().into()), at, self.now);
        (is_unknown && is_known).then(|| Term::Word(comparison, ranked(words), other.clone()))
    }

    /// Translates what interval arithmetic cannot follow, such as `gcd(x, y)`. It is evaluated
    /// exactly if all that it reads is drawn or is the unknown, and else may be anything in
    /// `otherwise`.
    fn tried(&self, expr: &Expr, at: StepId, otherwise: Bounds) -> Term {
        if self.now > 0 && self.reads_only(expr, at, self.now) {
            Term::Known(expr.clone())
        } else if self.outline.is_number(self.now) && self.reads_only(expr, at, self.now + 1) {
            Term::Tried(expr.clone())
        } else {
            Term::Constant(otherwise)
        }
    }

    /// Whether all that `expr` reads can be evaluated now, given the variables below `limit`.
    fn reads_only(&self, expr: &Expr, at: StepId, limit: StepId) -> bool {
        let outline = self.outline;
        let has_ended = |id: StepId| outline.steps[id].end <= self.now;
        expr.uses().into_iter().all(|used| match used {
            Use::Variable(id) | Use::Characters(id) if outline.schema.variables[id].is_mutable => {
                outline.is_settled(id, self.now, at)
            }
            Use::Variable(id) | Use::Characters(id) => outline.definition(id, at) < limit,
            Use::Index(id) => {
                outline.index_loops[id] < self.now && !has_ended(outline.index_loops[id])
            }
            Use::Array(id) if self.unknown == Unknown::Element(id) => false,
            // While an array is being filled, an element that is not there yet has no value, which
            // is safe. A count would have a value, but too low a one.
            Use::Array(id) => outline
                .array_loop(id)
                .is_some_and(|id| has_ended(id) || id < self.now && !scans(expr)),
            Use::Aggregate(id) => outline.aggregate_loop(id).is_some_and(has_ended),
        })
    }

    fn variable(&mut self, id: VariableId, at: StepId) -> Term {
        let token = self.outline.definition(id, at);
        match self.unknown {
            Unknown::Counter(counter) if counter == id => Term::Unknown,
            _ if self.outline.schema.variables[id].is_mutable
                && !self.is_next_value(id, token, at) =>
            {
                Term::Constant(ANY)
            }
            _ if token < self.now => Term::Known(Expr::Variable(id)),
            Unknown::Value | Unknown::Common | Unknown::Remainder if token == self.now => {
                Term::Unknown
            }
            Unknown::Remainder if self.outline.parent(token) == self.outline.parent(self.now) => {
                Term::number(self.extents[token].high)
            }
            Unknown::Common if self.outline.parent(token) == self.outline.parent(self.now) => {
                Term::binary(Operator::Min, Term::Unknown, Term::number(self.extents[token].high))
            }
            Unknown::Letter(_) if token == self.now => Term::Known(Expr::Variable(id)),
            _ => self.token(token),
        }
    }

    /// Whether the step `at` is sure to read what `token`, which is still to come, gives a mutable
    /// variable. So `x=1..9 let k=k+x where k<=20` narrows `x`.
    fn is_next_value(&self, id: VariableId, token: StepId, at: StepId) -> bool {
        let (outline, place) = (self.outline, self.outline.steps[token].place);
        let reader = outline.steps.get(at).map(|step| step.place);
        (self.now..at).contains(&token)
            && reader.is_some_and(|reader| {
                outline.seen_from(place.owner, place.branch, reader).is_some()
            })
            && outline.is_settled(id, token + 1, at)
    }

    fn length(&mut self, id: VariableId, at: StepId) -> Term {
        match self.outline.kind(self.outline.definition(id, at)) {
            Some(Kind::Word(words)) => {
                Term::either(words.iter().map(|word| Term::number(word.len() as i128)).collect())
            }
            _ => self.variable(id, at),
        }
    }

    fn letter_count(&mut self, id: VariableId, letter: u8, at: StepId) -> Term {
        let token = self.outline.definition(id, at);
        match self.outline.kind(token) {
            Some(Kind::String { alphabet, .. }) if !alphabet.contains(&letter) => Term::number(0),
            Some(Kind::String { alphabet, .. }) if alphabet.len() == 1 => self.length(id, at),
            _ if token == self.now && self.unknown == Unknown::Letter(letter) => Term::Unknown,
            _ => Term::between(Term::number(0), self.length(id, at)),
        }
    }

    /// The values that a later token could take.
    pub fn token(&mut self, id: StepId) -> Term {
        match self.outline.range(id) {
            Some(range) if self.expansions > 0 => {
                self.expansions -= 1;
                self.range(range, id)
            }
            _ => Term::Constant(self.extents[id]),
        }
    }

    pub fn range(&mut self, range: &Range, at: StepId) -> Term {
        let low = self.expr(&range.low, at);
        if range.low == range.high { low } else { Term::between(low, self.expr(&range.high, at)) }
    }

    pub fn rounds(&mut self, id: StepId) -> Term {
        match self.outline.loop_at(id).and_then(Loop::rounds) {
            Some(rounds) => Term::binary(Operator::Max, self.expr(&rounds, id), Term::number(0)),
            None => Term::Constant(at_least(1)),
        }
    }

    /// Inside its loop, an aggregate is its value at the end of the current round.
    fn aggregate(&mut self, id: AggregateId) -> Term {
        let outline = self.outline;
        let (operator, outermost) =
            match (outline.schema.aggregates[id].fold, outline.aggregate_loop(id)) {
                _ if self.unknown == Unknown::Total(id) => return Term::Unknown,
                _ if matches!(self.unknown, Unknown::Element(_)) => return Term::Constant(ANY),
                (Fold::Sum, Some(outermost)) => (Operator::Add, outermost),
                (Fold::Product, Some(outermost)) => (Operator::Multiply, outermost),
                (Fold::Min, Some(outermost)) => (Operator::Min, outermost),
                (Fold::Max, Some(outermost)) => (Operator::Max, outermost),
                _ => return Term::Constant(ANY),
            };
        if self.now <= outermost {
            return self.over_loop(id, outermost);
        }
        let around = outline.outwards(outline.steps[self.now].place);
        let mut total = Term::SoFar(id);
        for Place { owner, branch, .. } in around.take_while(|place| place.owner >= outermost) {
            let Some((trigger, seen)) = self.trigger_in(id, owner, branch) else { continue };
            let is_pending =
                if trigger == seen { self.now < seen.before } else { self.now <= seen.before };
            if is_pending {
                total = Term::binary(operator, total, self.over_branch(id, trigger, seen));
            }
        }
        total
    }

    /// Where an alternative feeds an aggregate, and the same point as seen from the alternative.
    fn trigger_in(&self, id: AggregateId, owner: StepId, branch: usize) -> Option<(Place, Place)> {
        let seen = |trigger| Some((trigger, self.outline.seen_from(owner, branch, trigger)?));
        self.outline.triggers(id).find_map(seen)
    }

    fn over_branch(&mut self, id: AggregateId, trigger: Place, seen: Place) -> Term {
        match trigger == seen {
            true => self.expr(&self.outline.schema.aggregates[id].term, trigger.before),
            false => self.over_loop(id, seen.before),
        }
    }

    /// An aggregate of the terms of one round of a loop that has not started.
    pub fn over_round(&mut self, id: AggregateId, owner: StepId) -> Term {
        let neutral = match self.outline.schema.aggregates[id].fold {
            Fold::Sum => Some(0),
            Fold::Product => Some(1),
            _ => None,
        };
        let branches = 0..self.outline.steps[owner].branches.len();
        let terms = branches.filter_map(|branch| match self.trigger_in(id, owner, branch) {
            Some((trigger, seen)) => Some(self.over_branch(id, trigger, seen)),
            None => neutral.map(Term::number),
        });
        Term::either(terms.collect())
    }

    fn over_loop(&mut self, id: AggregateId, owner: StepId) -> Term {
        let round = self.over_round(id, owner);
        match self.outline.schema.aggregates[id].fold {
            Fold::Sum => Term::binary(Operator::Multiply, self.rounds(owner), round),
            Fold::Product => Term::binary(Operator::Power, round, self.rounds(owner)),
            _ => round,
        }
    }
}

/// Whether evaluating `expr` may look at every element of an array.
pub(crate) fn scans(expr: &Expr) -> bool {
    fn in_test(test: &BoolExpr) -> bool {
        match test {
            BoolExpr::Compare(_, left, right) => scans(left) || scans(right),
            BoolExpr::And(tests) | BoolExpr::Or(tests) => tests.iter().any(in_test),
            BoolExpr::Not(test) => in_test(test),
            BoolExpr::Call(call) => !call.arrays().is_empty(),
            BoolExpr::CompareText(..) => false,
        }
    }
    match expr {
        Expr::Count(..) => true,
        Expr::Element(_, inner) | Expr::Abs(inner) => scans(inner),
        Expr::Binary(_, left, right) => scans(left) || scans(right),
        Expr::Indicator(test) => in_test(test),
        Expr::Call(_, arguments) => arguments.iter().any(scans),
        _ => false,
    }
}
