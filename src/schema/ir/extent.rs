//! Constant bounds that hold for every valid input. In `n=1..9; a[n]=0..n`, each value of `a` has
//! the *extent* 0..9, and `sum(a)` has 0..81. An `a[*]` that no condition limits is taken to be as
//! long as the generator makes it, except in the *stated* extents, which are for readers.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::bounds::{self, ANY, Bounds, TRUE_OR_FALSE, at_least};
use crate::schema::{
    AggregateId, Block, BlockId, BoolExpr, CasesEnd, Count, Expr, Fold, Id, IdVec, IndexId, Item,
    ItemId, Kind, Node, Operator, ROOT, Range, Schema, TextExpr, Trigger, VariableId,
};

/// Of a string or a word, the extent is that of its length.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extents {
    pub items: IdVec<ItemId, Bounds>,
    /// Each is the union of the extents of the items that give the variable a value.
    variables: IdVec<VariableId, Option<Bounds>>,
    aggregates: IdVec<AggregateId, Option<Bounds>>,
    indices: IdVec<IndexId, Bounds>,
}

struct Finder<'a> {
    schema: &'a Schema,
    extents: Extents,
    /// The lengths of each `a[*]`, where they are not to be the generator's.
    lens: &'a BTreeMap<ItemId, Bounds>,
    /// The blocks around the current node, each with how often a round of the one around it gets here.
    path: Vec<(BlockId, Bounds)>,
    /// Each item's aggregates, and then each alternative's.
    triggered: Vec<Vec<AggregateId>>,
}

impl Schema {
    pub fn extent(&self, expr: &Expr) -> Bounds {
        self.extents.of(self, expr)
    }

    pub(in crate::schema) fn find_extents(&mut self) {
        self.extents = self.extents_with(&BTreeMap::new());
    }

    /// Here an `a[*]` is limited only by the conditions on its `len` that are tested whenever it is read.
    pub(in crate::schema) fn stated_extents(&self) -> Cow<'_, Extents> {
        let mut lens = Vec::new();
        for (_, nodes) in self.node_lists() {
            let counts = nodes.iter().flat_map(Node::items).filter_map(|item| item.count.as_ref());
            lens.extend(counts.filter_map(|count| Some((count.rest_of_line.as_deref()?, nodes))));
        }
        if lens.is_empty() {
            return Cow::Borrowed(&self.extents);
        }
        let loose = self.extents_with(&lens.iter().map(|(len, _)| (len.id, at_least(0))).collect());
        let limit = |len: &Item, test: &BoolExpr| {
            let BoolExpr::Compare(comparison, left, right) = test else { return None };
            let own = Expr::Variable(len.variable?);
            let side = [left, right].iter().position(|&side| *side == own)?;
            let [left, right] = [left, right].map(|side| loose.of(self, side));
            let limit = bounds::sides(*comparison, true, left, right)[side];
            // `len(a)<n` sets no limit if `n` has none.
            Some(if limit.high == i128::MAX - 1 { at_least(limit.low) } else { limit })
        };
        let stated = |&(len, nodes): &(&Item, &[Node])| {
            let limits = nodes.iter().filter_map(|node| limit(len, &node.condition()?.test));
            (len.id, limits.fold(at_least(0), Bounds::intersect))
        };
        Cow::Owned(self.extents_with(&lens.iter().map(stated).collect()))
    }

    fn extents_with(&self, lens: &BTreeMap<ItemId, Bounds>) -> Extents {
        let extents = Extents {
            items: IdVec::filled(ANY, self.item_count),
            variables: IdVec::filled(None, self.variables.len()),
            aggregates: IdVec::filled(None, self.aggregates.len()),
            indices: IdVec::filled(ANY, self.indices.len()),
        };
        let triggered = vec![Vec::new(); self.item_count + self.alternative_count];
        let mut finder =
            Finder { schema: self, extents, lens, path: vec![(ROOT, Bounds::only(1))], triggered };
        for (id, aggregate) in self.aggregates.with_ids() {
            for &trigger in &aggregate.triggers {
                let slot = finder.slot(trigger);
                finder.triggered[slot].push(id);
            }
        }
        finder.nodes(&self.head);
        if let Some(cases) = &self.cases {
            let rounds = match cases.end {
                CasesEnd::Counted(count) => finder.of(&Expr::Variable(count)),
                CasesEnd::EndOfFile | CasesEnd::Until(_) => at_least(0),
            };
            finder.block(&cases.body, rounds);
        }
        finder.extents
    }
}

impl Extents {
    pub fn of(&self, schema: &Schema, expr: &Expr) -> Bounds {
        let variable = |id: VariableId| self.variables[id].unwrap_or(ANY);
        match expr {
            Expr::Constant(value) => Bounds::only(*value),
            Expr::Variable(id) => variable(*id),
            Expr::Index(id) => self.indices[*id],
            Expr::Element(id, _) => variable(schema.arrays[*id].variable),
            Expr::Aggregate(id) => self.aggregates[*id].unwrap_or(ANY),
            Expr::Count(..) => at_least(0),
            Expr::Len(text) => self.len(schema, text),
            Expr::CountCharacter(text, _) => Bounds::new(0, self.len(schema, text).high),
            Expr::Indicator(_) => TRUE_OR_FALSE,
            Expr::Abs(inner) => self.of(schema, inner).abs(),
            Expr::Binary(operator, left, right) => {
                apply(*operator, self.of(schema, left), self.of(schema, right))
            }
            Expr::Call(..) => ANY,
        }
    }

    fn len(&self, schema: &Schema, text: &TextExpr) -> Bounds {
        match text {
            TextExpr::Constant(text) => Bounds::only(text.len() as i128),
            TextExpr::Variable(id) => self.variables[*id].unwrap_or(at_least(0)),
            TextExpr::Element(id, _) => {
                self.len(schema, &TextExpr::Variable(schema.arrays[*id].variable))
            }
            TextExpr::Character(..) => Bounds::only(1),
        }
    }
}

impl Finder<'_> {
    fn slot(&self, trigger: Trigger) -> usize {
        match trigger {
            Trigger::Value(item) => item.index(),
            Trigger::Round(alternative) => self.schema.item_count + alternative.index(),
        }
    }

    fn of(&self, expr: &Expr) -> Bounds {
        self.extents.of(self.schema, expr)
    }

    /// A range that is always empty has no values, so any extent is true of it.
    fn range(&self, range: &Range) -> Bounds {
        let low = self.of(&range.low).low;
        Bounds::new(low, self.of(&range.high).high.max(low))
    }

    /// Of the upper end less the lower one.
    fn width(&self, range: &Range) -> Bounds {
        apply(Operator::Subtract, self.of(&range.high), self.of(&range.low))
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            node.items().iter().for_each(|item| self.item(item));
            let rounds = match node {
                Node::Repeat(count, _) => self.count(count),
                Node::Graph(graph) => match &graph.edges {
                    Some(edges) => self.of(edges),
                    None => self.width(&graph.vertices),
                },
                _ => Bounds::only(1),
            };
            node.block().inspect(|block| self.block(block, rounds));
        }
    }

    fn block(&mut self, block: &Block, rounds: Bounds) {
        let least = if block.alternatives.len() > 1 { 0 } else { rounds.low.max(0) };
        self.path.push((block.id, Bounds::new(least, rounds.high.max(0))));
        for alternative in &block.alternatives {
            self.nodes(&alternative.nodes);
            self.add_terms(Trigger::Round(alternative.id), Bounds::only(1));
        }
        self.path.pop();
    }

    fn count(&mut self, count: &Count) -> Bounds {
        count.rest_of_line.iter().for_each(|len| self.item(len));
        if let Some(index) = count.index {
            self.extents.indices[index] = self.range(&count.range);
        }
        let len = self.width(&count.range).plus(Bounds::only(1));
        Bounds::new(len.low.max(0), len.high.max(0))
    }

    fn item(&mut self, item: &Item) {
        let len = item.count.as_ref().map_or(Bounds::only(1), |count| self.count(count));
        let is_mutable = item.variable.is_some_and(|id| self.schema.variables[id].is_mutable);
        let extent = match &item.kind {
            // As for any range that is always empty, any extent is true of an impossible length.
            _ if self.lens.contains_key(&item.id) => {
                let Bounds { low, high } = self.lens[&item.id];
                Bounds::new(low, high.max(low))
            }
            // A later round may start from any value that a later `let` gives it.
            _ if is_mutable && !item.is_written => ANY,
            Kind::Word(words) => {
                let lens = words.iter().map(|word| Bounds::only(word.len() as i128));
                lens.reduce(Bounds::union).unwrap_or(ANY)
            }
            Kind::Same(text) => self.extents.len(self.schema, text),
            kind => {
                let Bounds { low, high } = kind.range().map_or(ANY, |range| self.range(range));
                let least = kind.least_len().unwrap_or(low);
                Bounds::new(low.max(least), high.max(least))
            }
        };
        self.extents.items[item.id] = extent;
        if let Some(variable) = item.variable {
            join(&mut self.extents.variables[variable], extent);
        }
        self.add_terms(Trigger::Value(item.id), len);
    }

    /// The trigger fires `times` in each round of the innermost block.
    fn add_terms(&mut self, trigger: Trigger, times: Bounds) {
        for &id in &self.triggered[self.slot(trigger)] {
            let aggregate = &self.schema.aggregates[id];
            let (term, known) = (self.of(&aggregate.term), self.extents.aggregates[id]);
            let inside = self.path.iter().rev().take_while(|(block, _)| *block != aggregate.scope);
            let mut terms = inside.fold(times, |all, &(_, rounds)| all.times(rounds));
            if aggregate.term.may_be_skipped() {
                terms.low = 0;
            }
            self.extents.aggregates[id] = Some(match aggregate.fold {
                Fold::Sum => {
                    let own = apply(Operator::Multiply, terms, term);
                    apply(Operator::Add, own, known.unwrap_or(Bounds::only(0)))
                }
                Fold::Min | Fold::Max => known.map_or(term, |known| known.union(term)),
                Fold::Product | Fold::Order { .. } => ANY,
            });
        }
    }
}

/// As [`bounds::apply`], but an end with no bound leaves the result with none. After `n=int`, the
/// greatest `n-1` or `n/2` would otherwise look like a bound that the schema has set.
fn apply(operator: Operator, left: Bounds, right: Bounds) -> Bounds {
    let open = |it: Bounds| [it.low == i128::MIN, it.high == i128::MAX];
    let scaled = |it: Bounds, factor: Bounds| {
        let ([below, above], keeps, mirrors) = (open(it), factor.high > 0, factor.low < 0);
        [below && keeps || above && mirrors, above && keeps || below && mirrors]
    };
    let causes = match operator {
        Operator::Add => [open(left), open(right)],
        Operator::Subtract => [open(left), scaled(right, Bounds::only(-1))],
        Operator::Multiply => [scaled(left, right), scaled(right, left)],
        Operator::Divide => [scaled(left, right), [false; 2]],
        Operator::Remainder => [open(right), [false; 2]],
        Operator::Power | Operator::Min | Operator::Max => [[false; 2]; 2],
    };
    let Bounds { low, high } = bounds::apply(operator, left, right);
    let is_open = |end: usize| causes.iter().any(|cause| cause[end]);
    Bounds::new(if is_open(0) { i128::MIN } else { low }, if is_open(1) { i128::MAX } else { high })
}

fn join(known: &mut Option<Bounds>, extent: Bounds) {
    *known = Some(known.map_or(extent, |known| known.union(extent)));
}
