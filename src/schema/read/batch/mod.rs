//! Reads up to 256 rounds of a block at once, if each is a few lines of tokens and arrays.
//!
//! A batch is read column by column. For `repeat(n){ l=1..n r=l..n }`, one loop fetches `l` of all
//! its rounds, one checks them, one fetches `r`, and so on. So the schema is interpreted once for
//! the batch, and no loop has a branch that is hard to predict. The tape's list of lines says where
//! each round starts, so no round has to wait for the counts of the one before.
//!
//! Nothing is changed until every check has been made. A batch ends before the first round that is
//! wrong or unusual, and the walk reads that one on its own.

mod columns;
mod results;
mod table;

use super::explain::Label;
use super::pass::{Flow, Part, Pass, Start};
use super::plan::Plan;
use super::sink::{Boundary, Row, Scope, Seen};
use super::tape::{Place, Stops};
use super::walk::{Loop, Next, Rounds};
use crate::base::number::Interval;
use crate::schema::{AggregateId, Cases, CasesEnd, Count, Id, Item, Kind, Node, ROOT, State};
use columns::Columns;
use results::{Shown, Update, Values};
use table::MAX_ROUNDS;
pub(crate) use table::{Series, Table};

/// Fewer rounds than this are read sooner one by one.
const MIN_ROUNDS: usize = 8;

/// The most rounds that are read one by one before a batch is tried again.
const MAX_PAUSE: u32 = 2048;

/// How far one round is from the next.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Lines(usize),
    /// Within a line, or where lines mean nothing.
    Tokens(usize),
}

impl Shape {
    /// Of rounds of `nodes`, if they can be read in batches.
    pub fn of(plan: &Plan<'_>, nodes: &[Node], has_vertices: bool) -> Option<Shape> {
        let (mut lines, mut tokens) = (0, Some(2 * usize::from(has_vertices)));
        for node in nodes {
            match node {
                Node::Line(items) if items.is_empty() && !has_vertices => return None,
                Node::Line(_) => lines += 1,
                Node::Items(_) => {}
                Node::Let(item) if !plan.schema.variables[item.variable?].is_mutable => continue,
                Node::Where(it)
                    if !plan.is_watched(it) && (it.for_all.is_empty() || !plan.is_strict) => {}
                _ => return None,
            }
            for item in node.items() {
                let own = &plan.items[item.id];
                let is_fit = match item.kind {
                    Kind::Number { .. } => !(item.uses_own_index && own.evaluates_bounds),
                    _ if plan.is_strict || item.is_line() || own.is_shown => false,
                    _ => !own.is_read || item.count.is_none() && !own.is_integer,
                };
                tokens = tokens.filter(|_| item.count.is_none()).map(|tokens| tokens + 1);
                is_fit.then_some(())?;
            }
        }
        let ends_line = nodes.iter().rfind(|node| matches!(node, Node::Line(_) | Node::Items(_)));
        match (lines, ends_line?) {
            (1.., Node::Line(_)) if plan.syntax.stops != Stops::None => Some(Shape::Lines(lines)),
            (1.., _) if plan.syntax.stops != Stops::None => None,
            _ => tokens.filter(|&tokens| tokens > 0).map(Shape::Tokens),
        }
    }
}

/// Keeps a block whose batches fail early from trying in every round.
#[derive(Clone, Copy)]
struct Backoff {
    /// How many rounds to read on their own first.
    pause: u32,
    next_pause: u32,
    size: usize,
}

impl Backoff {
    const NEW: Backoff = Backoff { pause: 0, next_pause: 1, size: MAX_ROUNDS };

    fn record(&mut self, tried: usize, taken: usize) {
        let size = (2 * taken).clamp(2 * MIN_ROUNDS, MAX_ROUNDS);
        *self = match taken {
            _ if taken == tried => Backoff { size: size.max(self.size), ..Backoff::NEW },
            MIN_ROUNDS.. => Backoff { pause: 1, next_pause: 1, size },
            _ => Backoff {
                pause: self.next_pause,
                next_pause: MAX_PAUSE.min(2 * self.next_pause),
                size,
            },
        };
    }
}

/// The buffers of one reader's batches.
#[derive(Default)]
pub(super) struct Batcher {
    table: Table,
    /// For each block, and then for each item.
    backoffs: Vec<Backoff>,
    /// What aggregates will be after a run.
    pub results: Vec<(AggregateId, i128)>,
}

impl Batcher {
    /// How many of `most` rounds to try now. It may be 0.
    #[inline(always)]
    fn size(&mut self, slot: usize, most: usize) -> usize {
        if most < MIN_ROUNDS {
            return 0;
        }
        if self.backoffs.len() <= slot {
            self.backoffs.resize(slot + 1, Backoff::NEW);
        }
        let backoff = &mut self.backoffs[slot];
        let is_paused = backoff.pause > 0;
        backoff.pause -= u32::from(is_paused);
        if is_paused { 0 } else { backoff.size.min(most) }
    }
}

impl<'a> Pass<'_, 'a> {
    /// Reads the next rounds of a loop as a batch, if it can. With `None`, a round is a whole input.
    #[inline(always)]
    pub fn batch_of_rounds(
        &mut self,
        it: Option<Loop<'a>>,
        rounds: Rounds,
        state: &mut State<'a>,
    ) -> Flow<Next> {
        let (block, left) = (it.map_or(ROOT, |it| it.body().id), rounds.len - rounds.done);
        let Some(shape) = self.plan.shapes[block].filter(|_| left >= MIN_ROUNDS as u64) else {
            return Ok(Next::Round);
        };
        let cursor = &*self.cursor;
        let are_cases = matches!(it, None | Some(Loop::Cases(_)));
        // The first line of a case is read on its own, to tell the sink where the case starts.
        let is_begun = are_cases || !matches!(cursor.start, Start::Awaited);
        let available = match shape {
            _ if self.has_wrong_gaps || !is_begun => 0,
            Shape::Lines(lines) if cursor.previous.is_none() => {
                (self.tape.lines().len() - cursor.stop) / lines
            }
            Shape::Tokens(tokens) if cursor.previous.is_some() || !self.checks_lines => {
                // The last token of a tape may go on in the next.
                cursor.line_end.min(self.tape.len().saturating_sub(1)).saturating_sub(cursor.token)
                    / tokens
            }
            _ => 0,
        };
        match self.batcher.size(block.index(), left.min(available as u64) as usize) {
            0 => Ok(Next::Round),
            len => self.read_rounds(it, shape, rounds.done, len, state),
        }
    }

    #[inline(never)]
    fn read_rounds(
        &mut self,
        it: Option<Loop<'a>>,
        shape: Shape,
        done: u64,
        len: usize,
        state: &mut State<'a>,
    ) -> Flow<Next> {
        let (plan, block) = (self.plan, it.map_or(ROOT, |it| it.body().id));
        let alternative = it.map(|it| &it.body().alternatives[0]);
        let nodes = alternative.map_or(&plan.schema.head, |alternative| &alternative.nodes);
        let mut table = std::mem::take(&mut self.batcher.table);
        table.begin(plan.schema, len);
        let are_cases = matches!(it, None | Some(Loop::Cases(_)));
        if are_cases && let Some(case) = plan.schema.case_in_terms {
            table.number_rounds(case, self.cursor.cases + 1);
        }
        let mut columns = Columns::new(self, &mut table, state, shape, Some(block));
        nodes.iter().flat_map(Node::items).for_each(|item| columns.announce(item));
        alternative.inspect(|alternative| columns.announce_round(alternative));
        match it {
            Some(Loop::Repeat(count, _)) => columns.number_rounds(count, done),
            Some(Loop::Graph(graph)) => columns.vertices(graph),
            Some(Loop::Cases(Cases { end: CasesEnd::Until(line), .. })) => {
                columns.stop_at_closing_line(line);
            }
            _ => {}
        }
        nodes.iter().for_each(|node| columns.node(node));
        alternative.inspect(|alternative| columns.end_round(alternative));
        let (shown, updates) = columns.finish();
        if are_cases && plan.demand.cases {
            self.sink.evaluate(self.cursor.cases + 1, &mut table, state);
        }
        let taken = table.len();
        self.batcher.backoffs[block.index()].record(len, taken);
        let done = self.tell_sink(&shown, &table, are_cases.then_some(shape), state);
        let done = done.and_then(|()| self.update(&updates, &table, state));
        self.batcher.table = table;
        done?;
        if taken == 0 {
            return Ok(Next::Round);
        }
        self.pass_rounds(shape, taken, are_cases);
        let last = nodes.iter().flat_map(Node::items).rfind(|item| item.is_written);
        self.cursor.previous = self.cursor.previous.and(last.map(|item| Label::Item(item, 0)));
        Ok(Next::Taken(taken as u64))
    }

    /// Moves the cursor past one or more rounds.
    fn pass_rounds(&mut self, shape: Shape, count: usize, are_cases: bool) {
        let cursor = &mut *self.cursor;
        match shape {
            Shape::Lines(lines) => {
                cursor.move_to_stop(cursor.stop + count * lines, self.tape);
                cursor.token = self.tape.lines()[cursor.stop - 1] as usize;
            }
            Shape::Tokens(tokens) => cursor.token += count * tokens,
        }
        (cursor.empty_lines, cursor.passed_empty_lines) = (0, 0);
        if are_cases {
            // It is enough that the last case is known to have taken input.
            cursor.start = Start::Here(Place::Token(cursor.token - 1));
            cursor.cases += count as u64;
        }
    }

    /// For an array whose bounds use its index, or whose aggregates have terms such as `a*a`: takes
    /// up to `most` elements after the first `before`, and returns how many. It may be none.
    pub fn batch_of_elements(
        &mut self,
        item: &'a Item,
        count: &'a Count,
        before: u64,
        most: usize,
        state: &mut State<'a>,
    ) -> Flow<usize> {
        let slot = self.plan.schema.block_count + item.id.index();
        let len = self.batcher.size(slot, most);
        if len == 0 {
            return Ok(0);
        }
        let mut table = std::mem::take(&mut self.batcher.table);
        table.begin(self.plan.schema, len);
        let mut columns = Columns::new(self, &mut table, state, Shape::Tokens(1), None);
        columns.announce(item);
        columns.number_rounds(count, before);
        columns.token(item);
        let (shown, updates) = columns.finish();
        let taken = table.len();
        self.batcher.backoffs[slot].record(len, taken);
        let done = self.tell_sink(&shown, &table, None, state);
        let done = done.and_then(|()| self.update(&updates, &table, state));
        self.batcher.table = table;
        done.map(|()| taken)
    }

    /// `cases` is the shape of the rounds, if each is a case.
    fn tell_sink(
        &mut self,
        shown: &[Shown<'a>],
        table: &Table,
        cases: Option<Shape>,
        state: &State<'a>,
    ) -> Flow {
        let (cursor, tape) = (&*self.cursor, self.tape);
        let marked = cases.filter(|_| self.plan.demand.cases);
        if marked.is_some()
            && shown.is_empty()
            && let Some(ended) = self.sink.end_batch(table)
        {
            return ended.map_err(|error| self.refused_by_sink(error, state));
        }
        for round in 0..if shown.is_empty() && marked.is_none() { 0 } else { table.len() } {
            let case = cases.map_or(cursor.case_for_sink(), |_| cursor.cases + 1 + round as u64);
            let places = marked.map(|shape| match shape {
                Shape::Lines(lines) => {
                    let stop = cursor.stop + round * lines;
                    let first =
                        if round == 0 { cursor.token } else { tape.lines()[stop - 1] as usize };
                    [Place::Token(first), Place::Stop(stop + lines - 1)]
                }
                Shape::Tokens(tokens) => {
                    let first = cursor.token + round * tokens;
                    [Place::Token(first), Place::AfterToken(first + tokens - 1)]
                }
            });
            if let Some([place, _]) = places {
                self.sink.start_case(case, Boundary { place, empty_lines: 0 });
            }
            for &Shown { item, values, bounds: [low, high] } in shown {
                let bounds = Interval::new(table.get(low, round), table.get(high, round));
                match values {
                    Values::One(series) => {
                        self.sink.number(Seen { item, case, bounds }, table.get(series, round))
                    }
                    Values::Many(spans) => {
                        self.sink.numbers(
                            Seen { item, case, bounds },
                            spans.run(self.values, table, round),
                        );
                    }
                }
            }
            if let Some([_, place]) = places {
                let (end, row) = (Boundary { place, empty_lines: 0 }, Row { table, tape, round });
                if let Err(error) = self.sink.end_case(case, end, Scope::Batch(row)) {
                    self.pass_rounds(cases.unwrap_or(Shape::Tokens(0)), round + 1, true);
                    self.cursor.part = Part::Case;
                    return Err(self.refused_by_sink(error, state));
                }
            }
        }
        Ok(())
    }

    /// Brings what outlasts the batch up to date.
    fn update(&mut self, updates: &[Update], table: &Table, state: &mut State<'a>) -> Flow {
        for update in updates.iter().filter(|_| table.len() > 0) {
            let result = update.apply(table, self.values, state, &mut self.cursor.edges);
            result.map_err(|error| self.failed_aggregate(error))?;
        }
        Ok(())
    }
}
