//! Finds the least and the greatest value of each name, and of each sum or product that a condition
//! limits, and whether they reach their bounds.

use std::collections::BTreeMap;
use std::io::Read;

use super::plan::{Manner, Plan};
use super::run::Run;
use super::sink::{Demand, Seen, Sink};
use crate::base::error::Error;
use crate::base::number::{Interval, MAX_PLACES};
use crate::schema::bounds::ANY;
use crate::schema::ir::extent::Extents;
use crate::schema::{
    BoolExpr, Comparison, Condition, Expr, Fold, IdVec, Kind, Node, Operator, Schema, State,
    TextExpr, Typed, Use, ValueType, VariableId,
};
use crate::simd::Backend;

/// Something whose values are followed: `n`, `len(s)` for a string, `sum(n)` or `n*m`.
#[derive(Clone)]
pub(crate) struct Quantity {
    pub name: String,
    /// All its numbers are times 10^`places`.
    pub places: u8,
    /// It decides a count or a graph's vertices, is a length, or is a limited sum or product.
    pub is_size: bool,
    /// The lower and the upper end.
    pub ends: [End; 2],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct End {
    /// The least or the greatest value. `None` if there was none.
    pub extreme: Option<Extreme>,
    /// For a bound such as the `n` of `l=1..n`, this is the furthest that it can be.
    pub bound: Option<i128>,
    /// How near a value came to the bound that it had then.
    pub reach: Reach,
}

/// A value, and where it came first.
#[derive(Clone, Copy)]
pub(crate) struct Extreme {
    pub value: i128,
    pub input: usize,
    /// [`HEAD`](super::HEAD) outside the cases.
    pub case: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    #[default]
    Unbounded,
    Unreached,
    Reached,
    Passed,
}

/// A condition such as `sum(n)<=2e5`, with the quantity on the left.
#[derive(Clone)]
struct Limit<'a> {
    condition: &'a Condition,
    quantity: usize,
    value: &'a Expr,
    comparison: Comparison,
    bound: &'a Expr,
}

/// It may be given one input after another.
#[derive(Clone)]
pub(crate) struct Extremes<'a> {
    /// The names in the schema's order, and then the limited sums and products.
    pub quantities: Vec<Quantity>,
    /// The number that the current input gets in each [`Extreme`].
    pub input: usize,
    of_variable: IdVec<VariableId, Option<usize>>,
    limits: Vec<Limit<'a>>,
    schema: &'a Schema,
    backend: Backend,
}

impl<'a> Extremes<'a> {
    pub fn new(schema: &'a Schema, backend: Backend) -> Extremes<'a> {
        let of_variable = IdVec::filled(None, schema.variables.len());
        let mut all = Extremes {
            quantities: Vec::new(),
            input: 0,
            of_variable,
            limits: Vec::new(),
            schema,
            backend,
        };
        let (mut items, mut extents) = (schema.items().to_vec(), BTreeMap::new());
        let stated = schema.stated_extents();
        let mut vertex_counts = Vec::new();
        schema.each_node(&mut |node| {
            if let Node::Graph(graph) = node {
                vertex_counts.extend(graph.vertices.uses());
            }
        });
        // For `s[*]=string` the plain name `len(s)` goes to the strings' lengths, as it does for
        // `s[n]=string`. So the item that counts them has to come second.
        for at in 1..items.len() {
            if items[at].count.is_some()
                && items[at].takes_rest_of_line()
                && !matches!(items[at].kind, Kind::Number { .. })
            {
                items.swap(at - 1, at);
            }
        }
        for item in items {
            let Some(id) = item.variable else { continue };
            let (variable, extent) = (&schema.variables[id], stated.items[item.id]);
            let at = all.of_variable[id].unwrap_or_else(|| {
                let (name, places) = match variable.kind {
                    ValueType::Number { places } => (variable.name.clone(), places),
                    _ => (format!("len({})", variable.name), 0),
                };
                let is_len = matches!(item.kind, Kind::String { .. })
                    || name.starts_with("len(") && !item.is_written;
                let is_count =
                    variable.decides_counts || vertex_counts.contains(&Use::Variable(id));
                let is_size = is_len || is_count && variable.kind.is_number();
                all.add_quantity(name, places, is_size)
            });
            all.of_variable[id] = Some(at);
            if item.is_written && item.kind.range().is_some() {
                // Alternatives may give one name different bounds.
                let joined = extents.entry(id).or_insert(extent);
                *joined = joined.union(extent);
                let [low, high] = &mut all.quantities[at].ends;
                (low.bound, high.bound) = (finite(joined.low), finite(joined.high));
            }
        }
        schema.conditions().into_iter().for_each(|condition| all.add_limit(schema, condition));
        for (_, nodes) in schema.node_lists() {
            all.bound_by(nodes.iter().filter_map(Node::condition), &stated);
        }
        all.bound_by(schema.cases.iter().flat_map(|cases| &cases.conditions), &stated);
        all
    }

    /// Gives the limited quantities the bounds that these conditions set together. Conditions that
    /// stand elsewhere, as in another branch, may allow more, and then the furthest bound counts.
    fn bound_by(&mut self, conditions: impl Iterator<Item = &'a Condition>, extents: &Extents) {
        let mut bounds = BTreeMap::new();
        for limit in conditions.filter_map(|condition| self.limit_of(condition)) {
            let extent = extents.of(self.schema, limit.bound);
            let known = bounds.entry(limit.quantity).or_insert(ANY);
            known.low = known.low.max(allowed(limit.comparison, extent.low).low);
            known.high = known.high.min(allowed(limit.comparison, extent.high).high);
        }
        for (quantity, own) in bounds {
            let [low, high] = &mut self.quantities[quantity].ends;
            low.bound = low.bound.into_iter().chain(finite(own.low)).min();
            high.bound = high.bound.max(finite(own.high));
        }
    }

    fn limit_of(&self, condition: &Condition) -> Option<&Limit<'a>> {
        self.limits.iter().find(|limit| std::ptr::eq(limit.condition, condition))
    }

    /// Returns its index. Two quantities may be written alike, as are the `sum(a)` of one case and
    /// that of all cases. The second is then named `sum(a) #2`.
    fn add_quantity(&mut self, mut name: String, places: u8, is_size: bool) -> usize {
        let is_alike = |it: &&Quantity| it.name.split(' ').next() == Some(&name[..]);
        let earlier = self.quantities.iter().filter(is_alike).count();
        if earlier > 0 {
            name += &format!(" #{}", earlier + 1);
        }
        self.quantities.push(Quantity { name, places, is_size, ends: Default::default() });
        self.quantities.len() - 1
    }

    fn add_limit(&mut self, schema: &Schema, condition: &'a Condition) {
        let BoolExpr::Compare(comparison, left, right) = &condition.test else { return };
        if *comparison == Comparison::NotEqual || !condition.for_all.is_empty() {
            return;
        }
        let sides = [(left, *comparison, right), (right, comparison.mirrored(), left)];
        let found = sides
            .into_iter()
            .filter(|side| is_limited(schema, side.0) || self.unbounded_len(side.0).is_some());
        let Some(((value, comparison, bound), (name, places))) =
            found.filter_map(|side| Some((side, written(schema, side.0)?))).next()
        else {
            return;
        };
        let known = match *value {
            Expr::Variable(id) => self.of_variable[id],
            Expr::Len(_) => self.unbounded_len(value),
            _ => self.limits.iter().find(|limit| limit.value == value).map(|limit| limit.quantity),
        };
        let quantity = known.unwrap_or_else(|| self.add_quantity(name, places, true));
        self.limits.push(Limit { condition, quantity, value, comparison, bound });
    }

    /// The quantity of `len(s)`, if only a condition can bound it, as with `s=regex("a+")`.
    fn unbounded_len(&self, expr: &Expr) -> Option<usize> {
        let Expr::Len(text) = expr else { return None };
        let TextExpr::Variable(id) = **text else { return None };
        self.of_variable[id].filter(|&at| self.quantities[at].ends[1].bound.is_none())
    }

    pub fn demand(&self) -> Demand<'a> {
        let shown = self.of_variable.with_ids().filter(|(_, at)| at.is_some());
        let uses = |limit: &Limit<'_>| -> Vec<Use> { limit.condition.test.uses() };
        Demand {
            uses: self.limits.iter().flat_map(uses).collect(),
            shown: shown.map(|(id, _)| id).collect(),
            bounds: true,
            conditions: self.limits.iter().map(|limit| limit.condition).collect(),
            ..Demand::default()
        }
    }

    /// Validates an input, and follows its values on the way. See [`validate`](super::validate).
    pub fn validate(&mut self, input: &mut dyn Read, multi: bool) -> Result<u64, Error> {
        Plan::new(self.schema, Manner::Strict { multi }, self.backend, self.demand())
            .read(input, self)
    }

    #[inline]
    fn note(&mut self, quantity: usize, values: Interval<i128>, bounds: Interval<i128>, case: u64) {
        let ([low, high], input) = (&mut self.quantities[quantity].ends, self.input);
        if low.extreme.is_none_or(|least| values.low < least.value) {
            low.extreme = Some(Extreme { value: values.low, input, case });
        }
        if high.extreme.is_none_or(|greatest| values.high > greatest.value) {
            high.extreme = Some(Extreme { value: values.high, input, case });
        }
        let reach = |bound: i128, value: i128, is_beyond: bool| match finite(bound) {
            None => Reach::Unbounded,
            Some(_) if is_beyond => Reach::Passed,
            Some(_) if value == bound => Reach::Reached,
            Some(_) => Reach::Unreached,
        };
        low.reach = low.reach.max(reach(bounds.low, values.low, values.low < bounds.low));
        high.reach = high.reach.max(reach(bounds.high, values.high, values.high > bounds.high));
    }

    fn note_item(&mut self, seen: Seen<'_>, values: Interval<i128>) {
        if let Some(quantity) = seen.item.variable.and_then(|id| self.of_variable[id]) {
            // A token has a character, even if its lengths are given as `0..9`.
            let low = seen.bounds.low.max(seen.item.kind.least_len().unwrap_or(i128::MIN));
            self.note(quantity, values, Interval { low, ..seen.bounds }, seen.case);
        }
    }
}

impl Sink for Extremes<'_> {
    fn number(&mut self, seen: Seen<'_>, value: i128) {
        self.note_item(seen, Interval::only(value));
    }

    fn numbers(&mut self, seen: Seen<'_>, values: Run<'_>) {
        self.note_item(seen, values.extremes(self.backend));
    }

    fn condition(&mut self, condition: &Condition, case: u64, state: &State<'_>) {
        if let Some(&Limit { quantity, value, comparison, bound, .. }) = self.limit_of(condition)
            && let (Ok(value), Ok(bound)) = (state.number(value), state.number(bound))
        {
            self.note(quantity, Interval::only(value), allowed(comparison, bound), case);
        }
    }
}

/// The ends of `i128` stand for no bound, as for `n=int`.
fn finite(bound: i128) -> Option<i128> {
    (bound != i128::MIN && bound != i128::MAX).then_some(bound)
}

/// The values that compare so with `bound`.
fn allowed(comparison: Comparison, bound: i128) -> Interval<i128> {
    let step = |by: i128| finite(bound).map_or(bound, |bound| bound + by);
    match comparison {
        Comparison::Less => Interval::new(i128::MIN, step(-1)),
        Comparison::LessOrEqual => Interval::new(i128::MIN, bound),
        Comparison::Greater => Interval::new(step(1), i128::MAX),
        Comparison::GreaterOrEqual => Interval::new(bound, i128::MAX),
        Comparison::Equal | Comparison::NotEqual => Interval::only(bound),
    }
}

/// Whether it is a sum or a product of several values, or the length of an `a[*]`.
fn is_limited(schema: &Schema, expr: &Expr) -> bool {
    match expr {
        Expr::Aggregate(id) => {
            let aggregate = &schema.aggregates[*id];
            let counts = matches!(aggregate.term, Expr::Indicator(_));
            matches!(aggregate.fold, Fold::Sum | Fold::Product) && !counts
        }
        Expr::Binary(Operator::Add | Operator::Multiply, ..) => {
            expr.uses().len() > 1 || matches!(expr.uses()[..], [Use::Aggregate(_)])
        }
        Expr::Variable(id) => schema.variables[*id].name.starts_with("len("),
        _ => false,
    }
}

/// The text and the decimal places of a sum or a product of names and aggregates.
fn written(schema: &Schema, expr: &Expr) -> Option<(String, u8)> {
    match expr {
        Expr::Constant(value) => Some((value.to_string(), 0)),
        Expr::Binary(operator @ (Operator::Add | Operator::Multiply), left, right) => {
            let side = |side: &Expr| {
                let (text, places) = written(schema, side)?;
                let is_looser = *operator == Operator::Multiply
                    && matches!(side, Expr::Binary(Operator::Add, ..));
                Some((if is_looser { format!("({text})") } else { text }, places))
            };
            let ((left, first), (right, second)) = (side(left)?, side(right)?);
            match operator {
                Operator::Add => (first == second).then(|| (format!("{left}+{right}"), first)),
                _ => (first + second <= MAX_PLACES)
                    .then(|| (format!("{left}*{right}"), first + second)),
            }
        }
        _ => schema.operands.iter().find_map(|(span, operand)| match operand {
            Typed::Number(it) if it.expr == *expr && it.places <= MAX_PLACES => {
                Some((schema.text(*span).split_whitespace().collect(), it.places))
            }
            _ => None,
        }),
    }
}
