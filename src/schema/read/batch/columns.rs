//! Fetches and checks each item of a round, for all the rounds of a batch.

use super::Shape;
use super::results::{Shown, Spans, Update, Values};
use super::table::{Known, MAX_ROUNDS, Series, Table};
use crate::base::number::{MAX_PLACES, power_of_ten};
use crate::schema::ir::state::SimpleFold;
use crate::schema::read::graph::is_allowed;
use crate::schema::read::numbers::rescaled;
use crate::schema::read::pass::Pass;
use crate::schema::read::run::{Run, folded, widened, with_numbers};
use crate::schema::read::tape::exact_value;
use crate::schema::{
    AggregateId, Alternative, BlockId, ClosingLine, Count, Expr, Fold, Graph, Item, Kind, Node,
    Operator, Range, State, Use,
};
use crate::simd::with_simd;

/// No sum of a batch overflows if its terms are below this, and it starts below 2^126.
const MAX_TERM: u128 = 1 << 116;

pub(super) struct Columns<'c, 'p, 'a> {
    pass: &'c Pass<'p, 'a>,
    table: &'c mut Table,
    state: &'c State<'a>,
    shape: Shape,
    /// The block whose aggregates start afresh in each round. An array's elements have none.
    block: Option<BlockId>,
    /// In each round, the next token has the index `starts[round] + offset`.
    starts: [u32; MAX_ROUNDS],
    offset: usize,
    /// How many lines of a round have ended.
    line: usize,
    shown: Vec<Shown<'a>>,
    updates: Vec<Update>,
}

impl<'c, 'p, 'a> Columns<'c, 'p, 'a> {
    pub fn new(
        pass: &'c Pass<'p, 'a>,
        table: &'c mut Table,
        state: &'c State<'a>,
        shape: Shape,
        block: Option<BlockId>,
    ) -> Self {
        let mut starts = [pass.cursor.token as u32; MAX_ROUNDS];
        let (lines, later) = (&pass.tape.lines()[pass.cursor.stop..], &mut starts[1..table.len()]);
        match shape {
            Shape::Lines(step) => {
                later
                    .iter_mut()
                    .zip(lines.chunks_exact(step))
                    .for_each(|(it, ends)| *it = ends[step - 1]);
            }
            Shape::Tokens(step) => {
                later.iter_mut().zip(1..).for_each(|(it, round)| *it += round * step as u32)
            }
        }
        let (shown, updates) = (Vec::new(), Vec::new());
        Columns { pass, table, state, shape, block, starts, offset: 0, line: 0, shown, updates }
    }

    pub fn finish(self) -> (Vec<Shown<'a>>, Vec<Update>) {
        (self.shown, self.updates)
    }

    /// Marks all that an item of the round changes, before anything is evaluated.
    pub fn announce(&mut self, item: &Item) {
        if let Some(len) = item.count.as_ref().and_then(|count| count.rest_of_line.as_ref()) {
            self.announce(len);
        }
        if let Some(id) = item.variable {
            (self.table.variables[id], self.table.texts[id]) = (Known::Unknown, Known::Unknown);
        }
        let targets = self.state.targets(item);
        targets.arrays.iter().for_each(|&id| self.table.arrays[id] = Known::Unknown);
        targets.aggregates.iter().for_each(|&id| self.table.aggregates[id] = Known::Unknown);
    }

    pub fn announce_round(&mut self, alternative: &Alternative) {
        let aggregates = self.state.round_aggregates(alternative);
        aggregates.iter().for_each(|&id| self.table.aggregates[id] = Known::Unknown);
    }

    /// The batch's first round has `before` others before it.
    pub fn number_rounds(&mut self, count: &Count, before: u64) {
        if let Some(index) = count.index {
            let first = self.state.first_subscript(count.index).saturating_add(before.into());
            self.table.index = Some((index, self.table.counter(first)));
        }
    }

    /// Leaves each case that starts as the closing line does to be read on its own.
    pub fn stop_at_closing_line(&mut self, line: &ClosingLine) {
        let (pass, starts) = (self.pass, &self.starts);
        let first = exact_value(&line.tokens[0]);
        let raw = first.and_then(|first| rescaled(first, MAX_PLACES, pass.scale, false));
        self.table.require([], |round, []| match starts[round] as usize {
            index if index >= pass.tape.len() => false,
            index if !pass.unusual.contains(index) => Some(pass.values.get(index)) != raw,
            index => first.is_none() && pass.tape.token_text(index) != &line.tokens[0][..],
        });
    }

    pub fn vertices(&mut self, graph: &'a Graph) {
        if !self.pass.plan.is_strict {
            return (0..2).for_each(|end| match graph.ends.get(end) {
                Some(item) => self.token(item),
                None => self.skip_number(),
            });
        }
        let (ends, vertices) =
            ([(); 2].map(|()| self.fetch(0, false)), self.pass.cursor.edges.vertices());
        self.table.require(ends, |_, [from, to]| {
            vertices.contains(from) & vertices.contains(to) & is_allowed(graph.options, from, to)
        });
        self.updates.push(Update::Edges(ends));
    }

    pub fn node(&mut self, node: &'a Node) {
        for item in node.items() {
            match (&item.count, item.kind.range()) {
                (Some(count), _) => self.array(item, count),
                (None, _) if item.is_written => self.token(item),
                (None, Some(range)) if self.pass.plan.items[item.id].is_read => {
                    let value = self.table.number(&range.low, self.state);
                    self.push(item, value, None);
                }
                _ => {}
            }
        }
        match (node, self.shape) {
            (Node::Where(condition), _) if self.pass.plan.is_strict => {
                let holds = self.table.test(&condition.test, self.state);
                self.table.require_each(holds, |holds| holds != 0);
            }
            (Node::Line(_), Shape::Lines(step)) => {
                let (ends, offset) = (self.line_ends(), std::mem::take(&mut self.offset) as u32);
                let starts = &mut self.starts;
                self.table.require([], |round, []| {
                    starts[round % MAX_ROUNDS] += offset;
                    starts[round % MAX_ROUNDS] == ends[round * step]
                });
                self.line += 1;
            }
            _ => {}
        }
    }

    pub fn end_round(&mut self, alternative: &Alternative) {
        self.state.round_aggregates(alternative).iter().for_each(|&id| self.add_terms(id));
    }

    /// From the entry of the first round's current line on.
    fn line_ends(&self) -> &'p [u32] {
        &self.pass.tape.lines()[self.pass.cursor.stop + self.line..]
    }

    /// The next token's value in each round, times 10^`places`.
    fn fetch(&mut self, places: u8, is_bare: bool) -> Series {
        let (pass @ &Pass { scale, plan, unusual, tape, .. }, offset) = (self.pass, self.offset);
        self.offset += 1;
        let index = |round: usize| self.starts[round % MAX_ROUNDS] as usize + offset;
        // Tokens that the tokenizer has not converted, such as those of over 16 digits, seldom come
        // alone. Ending the batch at the first would leave the whole input to be read round by round.
        if !unusual.is_empty() && (0..self.table.len()).any(|round| unusual.contains(index(round)))
        {
            return self.table.map([], u8::MAX, |round, []| {
                let index = Some(index(round)).filter(|&index| index < tape.len())?;
                pass.value_at(index, places, is_bare).ok()
            });
        }
        let raw = with_numbers!(self.pass.values.numbers, values => {
            self.table.map([], u8::MAX, |round, []| values.get(index(round)).copied().map(widened))
        });
        match places == scale {
            true => raw,
            false => self
                .table
                .map([raw], u8::MAX, |_, [raw]| rescaled(raw, scale, places, plan.is_strict)),
        }
    }

    fn skip_number(&mut self) {
        let (unusual, starts, offset) = (self.pass.unusual, &self.starts, self.offset);
        if !unusual.is_empty() {
            self.table.require([], |round, []| {
                !unusual.contains(starts[round % MAX_ROUNDS] as usize + offset)
            });
        }
        self.offset += 1;
    }

    /// The index of the next token in each round.
    fn indices(&mut self) -> Series {
        let (starts, offset, len) = (&self.starts, self.offset, self.pass.tape.len());
        self.table.map([], u8::MAX, |round, []| {
            Some(starts[round % MAX_ROUNDS] as usize + offset)
                .filter(|&it| it < len)
                .map(|it| it as i128)
        })
    }

    pub fn token(&mut self, item: &'a Item) {
        let (plan, tape) = (&self.pass.plan.items[item.id], self.pass.tape);
        match (&item.kind, item.variable) {
            (Kind::Number { range, places }, _) if plan.is_read => {
                let value = self.fetch(*places, item.is_bare);
                let bounds = self.bounds(item, range);
                self.require_within(item, bounds, [value; 2]);
                self.push(item, value, bounds);
            }
            (Kind::Number { .. }, _) => self.skip_number(),
            _ if plan.is_integer => self.skip_number(),
            (_, Some(id)) if plan.is_read => {
                let tokens = self.indices();
                self.table.texts[id] = Known::Series(tokens);
                self.offset += 1;
                if !self.state.targets(item).arrays.is_empty() {
                    self.table.give_up();
                } else if plan.reads_len || self.state.collects(item) {
                    let len =
                        |_, [index]: [i128; 1]| Some(tape.token(index as usize).len() as i128);
                    let lens = self.table.map([tokens], u8::MAX, len);
                    self.push(item, lens, None);
                }
            }
            _ => self.offset += 1,
        }
    }

    fn bounds(&mut self, item: &Item, range: &Range) -> Option<[Series; 2]> {
        let is_needed = self.pass.plan.items[item.id].evaluates_bounds;
        is_needed.then(|| [&range.low, &range.high].map(|end| self.table.number(end, self.state)))
    }

    fn require_within(
        &mut self,
        item: &Item,
        bounds: Option<[Series; 2]>,
        [least, greatest]: [Series; 2],
    ) {
        match (bounds.filter(|_| self.pass.plan.is_strict), self.pass.plan.items[item.id].least) {
            (Some([low, high]), _) => self
                .table
                .require([low, least, greatest, high], |_, it| (it[0] <= it[1]) & (it[2] <= it[3])),
            (None, Some(low)) => self.table.require([least], |_, [least]| low <= least),
            (None, None) => {}
        }
    }

    fn push(&mut self, item: &'a Item, value: Series, bounds: Option<[Series; 2]>) {
        item.variable.inspect(|&id| self.table.variables[id] = Known::Series(value));
        self.deliver(item, Values::One(value), bounds);
        self.state.targets(item).aggregates.iter().for_each(|&id| self.add_terms(id));
    }

    /// Notes the values for the sink, and for the arrays that hold them.
    fn deliver(&mut self, item: &'a Item, values: Values, bounds: Option<[Series; 2]>) {
        if self.pass.plan.items[item.id].is_shown {
            let any = || [i128::MIN, i128::MAX].map(|end| self.table.constant(end));
            self.shown.push(Shown { item, values, bounds: bounds.unwrap_or_else(any) });
        }
        // An array that lasts for one round stays unknown, so the batch fails if it is read.
        let arrays = self.state.targets(item).arrays.iter();
        let lasting = arrays.filter(|&&id| Some(self.state.schema.arrays[id].scope) != self.block);
        self.updates.extend(lasting.map(|&id| Update::Array(id, values)));
    }

    /// Each round gives the aggregate one term.
    fn add_terms(&mut self, id: AggregateId) {
        let parts = self.table.number(&self.state.schema.aggregates[id].term, self.state);
        self.add_parts(id, parts, None);
    }

    fn add_parts(&mut self, id: AggregateId, parts: Series, terms: Option<Series>) {
        let aggregate = &self.state.schema.aggregates[id];
        match aggregate.fold {
            Fold::Product | Fold::Order { .. } => _ = self.table.give_up(),
            _ if Some(aggregate.scope) == self.block => {
                self.table.aggregates[id] = Known::Series(parts)
            }
            fold => {
                if fold == Fold::Sum {
                    let has_room = self.state.total(id).value.unsigned_abs() < 1 << 126;
                    self.table
                        .require([parts], |_, [part]| has_room & (part.unsigned_abs() < MAX_TERM));
                }
                self.updates.push(Update::Total { id, parts, terms });
            }
        }
    }

    fn array(&mut self, item: &'a Item, count: &'a Count) {
        let (&Pass { tape, unusual, scale, .. }, Shape::Lines(step)) = (self.pass, self.shape)
        else {
            self.table.give_up();
            return;
        };
        let (plan, ends) = (&self.pass.plan.items[item.id], self.line_ends());
        let start = if plan.is_read || count.rest_of_line.is_some() {
            self.indices()
        } else {
            Series::default()
        };
        let len = match count.range {
            _ if count.rest_of_line.is_some() => {
                self.table.map([start], u8::MAX, |round, [start]| {
                    Some(i128::from(ends[round * step]) - start)
                })
            }
            Range { low: Expr::Constant(1), ref high } => self.table.number(high, self.state),
            Range { ref low, ref high } => {
                let ends = [high, low].map(|end| self.table.number(end, self.state));
                let operands =
                    [self.table.operate(Operator::Subtract, ends), self.table.constant(1)];
                self.table.operate(Operator::Add, operands)
            }
        };
        // An empty array may leave its line empty, and has no least or greatest value.
        let (starts, offset) = (&mut self.starts, std::mem::take(&mut self.offset));
        let are_numbers = matches!(item.kind, Kind::Number { .. }) || plan.is_integer;
        let checks_tokens = are_numbers && !unusual.is_empty();
        self.table.require([len], |round, [len]| {
            let start = starts[round % MAX_ROUNDS] as usize + offset;
            let (fits, end) =
                ((len as u128).wrapping_sub(1) < 1 << 30, start + len as u32 as usize);
            starts[round % MAX_ROUNDS] = end as u32;
            fits & (end <= tape.len()) && !(checks_tokens && unusual.first_in(start..end) < end)
        });
        if let (Kind::Number { range, places }, true) = (&item.kind, plan.is_read) {
            match places.checked_sub(scale) {
                Some(finer) => self.fold_array(
                    item,
                    range,
                    Spans { start, len, factor: power_of_ten(finer) as i64 },
                ),
                None => _ = self.table.give_up(),
            }
        }
        if let Some(own) = &count.rest_of_line {
            self.push(own, len, None);
        }
    }

    fn fold_array(&mut self, item: &'a Item, range: &Range, spans: Spans) {
        let bounds = self.bounds(item, range);
        let is_strict = self.pass.plan.is_strict;
        if is_strict && !bounds.is_some_and(|bounds| self.are_all_within(spans, bounds))
            || self.pass.plan.items[item.id].least.is_some()
        {
            let extremes = [SimpleFold::Min, SimpleFold::Max].map(|fold| self.fold(fold, spans));
            self.require_within(item, bounds, extremes);
        }
        self.deliver(item, Values::Many(spans), bounds);
        for (id, fold) in self.state.simple_folds(item) {
            // What `count(a, x)` looks for must be the same in every round.
            let term = &self.state.schema.aggregates[id].term;
            let is_other = |used| Some(used) != item.variable.map(Use::Variable);
            let others = |visit: &mut dyn FnMut(Use)| {
                term.each_use(&mut |used| {
                    if is_other(used) {
                        visit(used);
                    }
                })
            };
            let parts = match fold.filter(|_| !self.table.varies(others)) {
                Some(fold) => self.fold(fold, spans),
                None => self.table.give_up(),
            };
            self.add_parts(id, parts, Some(spans.len));
        }
    }

    /// Whether the bounds are constant, and hold for every token from the first round's array to
    /// the last's. That is often so even of the tokens between the arrays, and takes one loop.
    fn are_all_within(
        &self,
        Spans { start, len, factor }: Spans,
        [low, high]: [Series; 2],
    ) -> bool {
        let (table, Some(last)) = (&*self.table, self.table.len().checked_sub(1)) else {
            return true;
        };
        if !low.is_constant() || !high.is_constant() {
            return false;
        }
        let end = table.get(start, last) + table.get(len, last);
        let all = self.pass.values.part(table.get(start, 0) as usize..end as usize);
        let extremes = Run { factor, ..all }.extremes(self.pass.plan.syntax.backend);
        table.get(low, 0) <= extremes.low && extremes.high <= table.get(high, 0)
    }

    /// What `fold` gives for each round's array.
    fn fold(&mut self, fold: SimpleFold, Spans { start, len, factor }: Spans) -> Series {
        let (table, numbers) = (&mut *self.table, self.pass.values.numbers);
        // Each kind of fold gets a loop of its own, with no choice left in it.
        macro_rules! each_round {
            ($fold:expr) => {
                with_numbers!(numbers, values => table.map([start, len], u8::MAX, #[inline(always)] |_, [start, len]| {
                    folded($fold, values, start as usize..start as usize + len as usize, factor)
                }))
            };
        }
        with_simd!(self.pass.plan.syntax.backend, _ => match fold {
            SimpleFold::Len => len,
            SimpleFold::Sum => each_round!(SimpleFold::Sum),
            SimpleFold::Min => each_round!(SimpleFold::Min),
            SimpleFold::Max => each_round!(SimpleFold::Max),
            SimpleFold::Count(wanted) => each_round!(SimpleFold::Count(wanted)),
            SimpleFold::Order { .. } => table.give_up(),
        })
    }
}
