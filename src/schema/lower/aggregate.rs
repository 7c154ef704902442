//! Turns `sum`, `min`, `count` and the like, of an array, into running results.
//!
//! A term is lowered as if it stood where it is evaluated: just after the last of its arrays'
//! items, or at the end of a round if it needs that round's arrays whole.

use super::Lowerer;
use super::names::{ArrayRef, Definition, Location, Meaning};
use crate::schema::mistake::{Mistake, Span};
use crate::schema::syntax::{Ast, AstKind};
use crate::schema::{
    Aggregate, AggregateId, BlockId, BoolExpr, Comparison, Expr, Fold, Id, Scaled, TextExpr,
    Trigger, Use, ValueType, VariableId,
};

/// A term that is written in a loop, but is worked out before it, as its array is read. In
/// `let k=1; a[3]=1..9; repeat(2){ x=sum(a*k) let k=k+1 }` it would never see the second `k`.
pub(super) struct TermInLoop {
    block: BlockId,
    uses: Vec<Use>,
    span: Span,
}

impl Lowerer<'_> {
    /// Fails if a `let` here would set `variable` again too late for a term that reads it.
    pub fn require_no_stale_term(&self, variable: VariableId) -> Result<(), Mistake> {
        let is_stale = |term: &&TermInLoop| {
            term.uses.contains(&Use::Variable(variable))
                && self.location.path.iter().any(|level| level.block == term.block)
        };
        self.terms_in_loops.iter().find(is_stale).map_or(Ok(()), |term| Err(set_again(term.span)))
    }

    /// The values that `ast` stands for, if it is the name of an array.
    pub fn array(&self, ast: &Ast<'_>) -> Result<Option<ArrayRef>, Mistake> {
        let meaning = ast.name().map(|name| self.resolve(name)).transpose()?;
        Ok(if let Some(Meaning::Many(values)) = meaning { Some(values) } else { None })
    }

    /// Takes `term` after each of the values.
    pub fn fold_values(&mut self, values: ArrayRef, fold: Fold, term: Expr) -> AggregateId {
        let triggers =
            self.visible(values.variable).map(|seen| Trigger::Value(seen.item)).collect();
        self.schema.aggregates.intern(Aggregate::new(fold, term, triggers, values.scope))
    }

    pub fn len(&mut self, ast: &Ast<'_>) -> Result<Expr, Mistake> {
        Ok(match self.array(ast)? {
            Some(values) => match self.own_len(values) {
                Some(len) => Expr::Variable(len),
                None => Expr::Aggregate(self.fold_values(values, Fold::Sum, Expr::Constant(1))),
            },
            None => Expr::Len(self.text(ast)?.into()),
        })
    }

    /// The variable that holds the length, if the values are those of one `a[*]`.
    fn own_len(&self, values: ArrayRef) -> Option<VariableId> {
        let [definition] = self.visible(values.variable).collect::<Vec<_>>()[..] else {
            return None;
        };
        let path = &definition.location.path;
        let is_certain = !self.location.follows_any_alternative
            || path.iter().all(|level| level.alternatives == 1);
        definition
            .len
            .filter(|_| is_certain && definition.location.block_at(path.len()) == values.scope)
    }

    /// `count(within, wanted)`.
    pub fn occurrences(&mut self, within: &Ast<'_>, wanted: &Ast<'_>) -> Result<Expr, Mistake> {
        let Some(values) = self.array(within)? else {
            return Ok(Expr::CountCharacter(self.text(within)?.into(), character(wanted)?));
        };
        let variable = values.variable;
        let term = match (self.kind(variable), &wanted.kind) {
            (ValueType::String, _) => {
                Expr::CountCharacter(TextExpr::Variable(variable).into(), character(wanted)?)
            }
            (ValueType::Word, AstKind::Quoted(word)) => {
                let (own, word) =
                    (TextExpr::Variable(variable), TextExpr::Constant(word[..].into()));
                Expr::Indicator(BoolExpr::CompareText(Comparison::Equal, own, word).into())
            }
            (ValueType::Word, _) => {
                return Err(Mistake::new(wanted.span, "expected a quoted word"));
            }
            (ValueType::Number { places }, _) => {
                let own = Scaled { expr: Expr::Variable(variable), places };
                let (own, value, finer) = own.aligned(self.number(wanted)?, wanted.span)?;
                if finer > places {
                    return Err(Mistake::new(wanted.span, "this has more places than the array"));
                }
                let first_item = self.visible(variable).map(|seen| seen.item).min();
                // In a loop that follows the array, `case` or the name of a `let` may yet change.
                let is_in_loop = self.location.loop_within(values.scope).is_some();
                let is_known_before = |used: &Use| match *used {
                    Use::Variable(id)
                        if is_in_loop && !self.visible(id).any(|it| it.is_written) =>
                    {
                        false
                    }
                    Use::Variable(id) if !self.reassigned.contains(&id) => {
                        self.visible(id).all(|seen| Some(seen.item) < first_item)
                    }
                    _ => false,
                };
                if !value.uses().iter().all(is_known_before) {
                    return Ok(Expr::Count(self.hold(values, within.span)?, value.into()));
                }
                Expr::Indicator(BoolExpr::Compare(Comparison::Equal, own, value).into())
            }
        };
        Ok(Expr::Aggregate(self.fold_values(values, Fold::Sum, term)))
    }

    pub fn aggregate(&mut self, fold: Fold, term: &Ast<'_>) -> Result<Scaled, Mistake> {
        let (aggregate, places) = self.fold(fold, term)?;
        Ok(Scaled { expr: Expr::Aggregate(self.schema.aggregates.intern(aggregate)), places })
    }

    /// The aggregate, and the places of its term.
    pub fn fold(&mut self, fold: Fold, term: &Ast<'_>) -> Result<(Aggregate, u8), Mistake> {
        let mut arrays = Vec::new();
        for name in term.names() {
            // An unknown name may be an index that is known where the term is evaluated.
            match self.resolve(name) {
                Ok(Meaning::Many(values)) => arrays.push(values),
                Err(mistake) if !self.schema.indices.iter().any(|index| index == name.text) => {
                    return Err(mistake);
                }
                _ => {}
            }
        }
        arrays.sort_by_key(|values| {
            (self.visible(values.variable).next().map(|seen| seen.item), values.variable)
        });
        arrays.dedup_by_key(|values| values.variable);
        let Some(&last) = arrays.last() else {
            return Err(Mistake::new(term.span, "expected an array, found one value")
                .help(self.one_round_help()));
        };
        let triggers = self.triggers(&arrays, self.needs_whole_arrays(term));
        let (outside, operations) = (self.location.clone(), self.operations);
        let terms = triggers.iter().map(|(_, location)| {
            (self.location, self.operations) = (location.clone(), operations);
            self.number(term)
        });
        let terms = terms.collect::<Result<Vec<_>, _>>();
        self.location = outside;
        let mut terms = terms?;
        terms.dedup();
        let Ok([Scaled { expr, places }]) = <[Scaled; 1]>::try_from(terms) else {
            return Err(Mistake::new(term.span, "no block has rounds that give this one meaning")
                .help("a term may combine names that are read in the same round"));
        };
        let first_trigger = triggers.iter().map(|(_, location)| location.items_read).min();
        let is_set_later = |used: &Use| match *used {
            Use::Variable(id) if self.reassigned.contains(&id) => {
                self.visible(id).any(|own| Some(own.item.index()) >= first_trigger)
            }
            _ => false,
        };
        if expr.uses().iter().any(is_set_later) {
            return Err(set_again(term.span));
        }
        if let Some(block) = self.location.loop_within(last.scope) {
            if self.case.is_some_and(|case| expr.uses().contains(&Use::Variable(case))) {
                return Err(Mistake::new(
                    term.span,
                    "this array is read before any case has a number",
                )
                .help("use `case` outside the term, as in sum(a)*case"));
            }
            self.terms_in_loops.push(TermInLoop { block, uses: expr.uses(), span: term.span });
        }
        let triggers = triggers.into_iter().map(|(trigger, _)| trigger).collect();
        Ok((Aggregate::new(fold, expr, triggers, last.scope), places))
    }

    /// When a term that uses `arrays` can be evaluated, and what its names mean then.
    fn triggers(&self, arrays: &[ArrayRef], is_per_round: bool) -> Vec<(Trigger, Location)> {
        let trigger_of = |variable, definition: &Definition| {
            if !is_per_round {
                let location =
                    Location { element_of: Some(variable), ..definition.location.clone() };
                return Some((Trigger::Value(definition.item), location));
            }
            let level =
                definition.location.path.get(self.location.shared_depth(&definition.location))?;
            let end = self.alternative_ends.get(&level.alternative)?;
            Some((Trigger::Round(level.alternative), end.clone()))
        };
        let sees_all = |location: &Location| {
            let sees =
                |values: &ArrayRef| self.visible(values.variable).any(|seen| location.sees(seen));
            arrays.iter().all(sees)
        };
        let mut triggers: Vec<(Trigger, Location)> = Vec::new();
        for &ArrayRef { variable, .. } in arrays {
            for (trigger, location) in
                self.visible(variable).filter_map(|seen| trigger_of(variable, seen))
            {
                if triggers.iter().all(|(known, _)| *known != trigger) && sees_all(&location) {
                    triggers.push((trigger, location));
                }
            }
        }
        triggers
    }

    /// Whether a term has a part such as `max(a)` or `a[1]`.
    fn needs_whole_arrays(&self, term: &Ast<'_>) -> bool {
        // The kind of the array that an expression names.
        let kind = |ast: &Ast<'_>| Some(self.kind(self.array(ast).ok()??.variable));
        let is_index = |name: &str| self.schema.indices.iter().any(|index| index == name);
        let mut found = false;
        term.walk(&mut |ast| {
            found |= match &ast.kind {
                AstKind::Call(function, arguments) => match (function.text, &arguments[..]) {
                    ("sum" | "product" | "min" | "max", [inner]) => {
                        let is_array = |name| matches!(self.resolve(name), Ok(Meaning::Many(_)));
                        inner.names().into_iter().any(is_array)
                    }
                    ("len", [inner]) => matches!(kind(inner), Some(ValueType::Number { .. })),
                    ("count", [inner, _]) => {
                        kind(inner).is_some_and(|kind| kind != ValueType::String)
                    }
                    _ => false,
                },
                AstKind::Subscript(base, subscript) => {
                    matches!(kind(base), Some(ValueType::Number { .. }))
                        && !subscript.names().iter().any(|name| is_index(name.text))
                }
                _ => false,
            }
        });
        found
    }
}

fn set_again(term: Span) -> Mistake {
    Mistake::new(term, "a name in this term is set again after its array is read")
        .help("keep a running result instead, as in let total=total+x*k")
}

fn character(ast: &Ast<'_>) -> Result<u8, Mistake> {
    match &ast.kind {
        AstKind::Quoted(text) if text.len() == 1 => Ok(text[0]),
        _ => Err(Mistake::new(ast.span, "expected one character in quotes")
            .help(r#"in strings, count finds a character, as in count(s, "A")"#)),
    }
}
