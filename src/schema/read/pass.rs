//! One reader's pass over one tape: the [`Source`] of the walk.

use std::ops::Range;

use super::batch::Batcher;
use super::edges::Edges;
use super::explain::Label;
use super::plan::Plan;
use super::reader::Between;
use super::run::Run;
use super::sink::Sink;
use super::tape::{Place, Stops, Tape, Unusual};
use super::walk::{Loop, Next, Rounds, Source};
use crate::base::error::{Error, Position};
use crate::schema::bounds::ANY;
use crate::schema::{Condition, Count, EvalError, Graph, Item, Kind, State};

/// The most rounds in a row that may take no input. Without a limit, a count of 10^18 would hang.
const MAX_EMPTY_ROUNDS: u64 = if cfg!(fuzzing) { 1 << 10 } else { 1 << 24 };

/// Why the walk has paused. The step that halts is repeated on the next tape.
pub(super) enum Halt {
    /// The tape has no more text.
    Exhausted,
    /// The text from this offset on cannot be judged without what follows it.
    Hold(usize),
    BetweenCases,
    Fault(Box<Error>),
}

pub(super) type Flow<T = ()> = Result<T, Halt>;

/// What part of the input the next token belongs to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Part {
    #[default]
    Head,
    Case,
    /// Between two cases, where another may follow.
    Gap,
    /// After the last case.
    End,
}

/// Where a case or the head starts.
#[derive(Clone, Copy, Default)]
pub(super) enum Start {
    /// It has taken no input yet.
    #[default]
    Awaited,
    Here(Place),
    Earlier(Position),
}

/// All that a pass leaves to the next, apart from the walk and its values.
#[derive(Default)]
pub(super) struct Cursor<'a> {
    /// The indices in the tape of the next token and the next stop.
    pub token: usize,
    pub stop: usize,
    /// The tokens up to this index are on the current line.
    pub line_end: usize,
    /// How many tokens and stops the earlier tapes had.
    passed: u64,
    pub has_seen_token: bool,
    pub title: Option<Position>,

    /// The last token of the current line, if the schema has had one there.
    pub previous: Option<Label<'a>>,
    /// The current line is empty, as the value of a `line` or an `a[*]`.
    pub is_empty_value: bool,
    /// How many lines of the schema have had no token since the last that had.
    pub empty_lines: usize,
    /// How many of those the cursor has passed. It does so only where empty lines matter.
    pub passed_empty_lines: usize,
    /// The array that is being read.
    pub array: Option<Rounds>,
    pub unwanted: u64,
    /// For messages: the first subscript of the array that has had the last token, or awaits one.
    pub first_subscript: i128,
    /// The string that is being read, if it goes on in the next tape.
    pub partial: Option<super::text::Partial>,
    pub text: Vec<u8>,
    pub edges: Edges,
    pub last_vertex: i128,

    pub part: Part,
    pub cases: u64,
    pub start: Start,
    pub between: Between,
    pub head_position: Option<Position>,
    pub head_offset: u64,
    pub case_count: Option<(u64, Range<u64>)>,
    /// For strict reading: the progress as the current whole input began.
    pub input_start: Option<u64>,
    /// The counted case that began where the input had ended already, and how many there should be.
    pub missing_case: Option<Rounds>,
    /// Where the closing line starts, or 0 in a later tape.
    pub closed_at: Option<usize>,

    /// How many rounds in a row have taken no input, and the progress at which they have stood.
    empty_rounds: u64,
    empty_at: u64,
}

impl Cursor<'_> {
    pub fn begin_tape(&mut self, tape: &Tape) {
        self.has_seen_token |= tape.len() > 0;
        self.unwanted = 0;
        self.move_to(Between { token: 0, stop: 0, cases: self.cases }, tape);
    }

    pub fn move_to(&mut self, place: Between, tape: &Tape) {
        (self.token, self.cases, self.between) = (place.token, place.cases, place);
        self.move_to_stop(place.stop, tape);
    }

    #[inline(always)]
    pub fn move_to_stop(&mut self, stop: usize, tape: &Tape) {
        self.stop = stop;
        self.line_end = tape.lines().get(stop).map_or(tape.len(), |&end| end as usize);
    }

    /// Leaves whatever it was in, to stand between two cases.
    pub fn forget_case(&mut self) {
        let text = std::mem::take(&mut self.text);
        *self = Cursor { text, part: Part::Gap, has_seen_token: true, ..Cursor::default() };
    }

    /// Looks up what later tapes will need of this one, and says where its cases' text ends.
    pub fn end_tape(&mut self, tape: &mut Tape, held: Option<usize>, has_fault: bool) {
        if let (Start::Here(place), Part::Head | Part::Case) = (self.start, self.part) {
            self.start = Start::Earlier(tape.position(place));
        }
        self.passed = self.progress();
        let fault = has_fault.then(|| tape.offset(Place::Token(self.token)));
        let end = self.closed_at.or(held).or(fault).unwrap_or(tape.text_end);
        tape.text_end = end.max(tape.block.start);
        self.closed_at = self.closed_at.map(|_| 0);
    }

    /// A number that grows whenever input is taken.
    #[inline(always)]
    pub fn progress(&self) -> u64 {
        self.passed + (self.token + self.stop) as u64
    }

    /// The case that is being read, if cases have numbers. A fault that the walk finds is in it.
    pub fn open_case(&self, plan: &Plan<'_>) -> Option<u64> {
        let has_numbers = plan.schema.cases.is_some() || plan.allows_many_inputs;
        (has_numbers && self.part == Part::Case).then_some(self.cases)
    }

    /// The case that the next token would belong to.
    pub fn next_case(&self, plan: &Plan<'_>) -> Option<u64> {
        self.open_case(plan).or((self.part == Part::Gap).then_some(self.cases + 1))
    }
}

pub(super) struct Pass<'p, 'a> {
    pub plan: &'a Plan<'a>,
    pub tape: &'p Tape,
    pub cursor: &'p mut Cursor<'a>,
    pub batcher: &'p mut Batcher,
    pub sink: &'p mut dyn Sink,
    /// The tape's values, which are times 10^`scale`.
    pub values: Run<'p>,
    pub scale: u8,
    pub unusual: Unusual<'p>,
    pub checks_lines: bool,
    pub has_wrong_gaps: bool,
    pub last_case: u64,
}

impl<'p, 'a> Pass<'p, 'a> {
    pub fn new(
        plan: &'a Plan<'a>,
        tape: &'p Tape,
        cursor: &'p mut Cursor<'a>,
        batcher: &'p mut Batcher,
        sink: &'p mut dyn Sink,
        last_case: u64,
    ) -> Self {
        let ((values, scale), unusual) = (tape.values(), tape.unusual());
        let (checks_lines, has_wrong_gaps) =
            (plan.syntax.stops != Stops::None, tape.has_wrong_gaps());
        Pass {
            plan,
            tape,
            cursor,
            batcher,
            sink,
            values,
            scale,
            unusual,
            checks_lines,
            has_wrong_gaps,
            last_case,
        }
    }

    /// Reads an item's value, which has `before` others before it if it is an array.
    #[inline(always)]
    pub fn token(&mut self, item: &'a Item, before: u64, state: &mut State<'a>) -> Flow {
        match &item.kind {
            Kind::Number { range, places } => self.number(item, before, range, *places, state),
            _ => self.text(item, before, state),
        }
    }

    fn array(&mut self, item: &'a Item, count: &'a Count, state: &mut State<'a>) -> Flow {
        let mut array = match (self.cursor.array.take(), &count.rest_of_line) {
            (Some(array), _) => array,
            (None, Some(_)) => Rounds { done: 0, len: u64::MAX },
            (None, None) => Rounds { done: 0, len: self.begin_count(count, state)? },
        };
        while array.done < array.len {
            self.cursor.array = Some(array);
            self.cursor.first_subscript = state.first_subscript(count.index);
            if count.rest_of_line.is_some() && !self.has_more_on_line(item)? {
                break;
            }
            state.set_index(count, array.done);
            array.done += self.elements(item, count, array, state)?;
        }
        self.cursor.array = None;
        match &count.rest_of_line {
            Some(len) => self.push_number(len, array.done.into(), ANY, state),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn begin_count(&mut self, count: &Count, state: &mut State<'a>) -> Flow<u64> {
        state.begin_count(count).map_err(|error| self.failed(count.span, error, state))
    }

    #[inline(always)]
    fn require_progress(&mut self) -> Flow {
        let (progress, cursor) = (self.cursor.progress(), &mut *self.cursor);
        cursor.empty_rounds = if cursor.empty_at == progress { cursor.empty_rounds + 1 } else { 0 };
        cursor.empty_at = progress;
        if cursor.empty_rounds > MAX_EMPTY_ROUNDS { Err(self.endless_rounds()) } else { Ok(()) }
    }
}

impl<'a> Source<'a> for Pass<'_, 'a> {
    type Error = Halt;

    #[inline(always)]
    fn item(&mut self, item: &'a Item, state: &mut State<'a>) -> Flow {
        match &item.count {
            Some(count) => self.array(item, count, state),
            None if !item.is_written => {
                if !self.plan.items[item.id].is_read {
                    return Ok(());
                }
                state.assign(item).map_err(|error| self.failed(item.span, error, state))?;
                if let (Some(id), true) = (item.variable, self.plan.items[item.id].is_shown) {
                    self.sink.number(self.seen(item, ANY), state.numbers[id]);
                }
                Ok(())
            }
            None => self.token(item, 0, state),
        }
    }

    #[inline(always)]
    fn end_line(&mut self) -> Flow {
        self.line_end()
    }

    #[inline(always)]
    fn condition(&mut self, condition: &'a Condition, state: &mut State<'a>) -> Flow {
        if self.plan.is_watched(condition) {
            self.sink.condition(condition, self.cursor.case_for_sink(), state);
        } else if !self.plan.is_strict {
            return Ok(());
        }
        // A watched condition need not hold, but a sink would miss a side of it that has no value.
        match state.holds(condition) {
            Ok(holds) if holds || !self.plan.is_strict => Ok(()),
            result => Err(self.failed_condition(condition, result.err(), state)),
        }
    }

    #[inline(always)]
    fn begin_loop(&mut self, it: Loop<'a>, state: &mut State<'a>) -> Flow<u64> {
        match it {
            Loop::Repeat(count, body) => {
                let rounds = self.begin_count(count, state)?;
                Ok(if self.plan.is_idle[body.id] { 0 } else { rounds })
            }
            Loop::Graph(graph) => self.begin_graph(graph, state),
            Loop::If(_) => Ok(1),
            Loop::Cases(cases) => self.begin_cases(cases, state),
        }
    }

    #[inline(always)]
    fn begin_round(&mut self, it: Loop<'a>, rounds: Rounds, state: &mut State<'a>) -> Flow<Next> {
        match it {
            Loop::Cases(cases) => self.begin_case(cases, rounds, state),
            _ => self.batch_of_rounds(Some(it), rounds, state),
        }
    }

    #[inline(always)]
    fn vertex(&mut self, graph: &'a Graph, end: usize) -> Flow {
        self.endpoint(graph, end)
    }

    #[inline(always)]
    fn alternative(&mut self, it: Loop<'a>, state: &State<'a>) -> Flow<usize> {
        match it {
            Loop::If(it) => state.branch(it).map_err(|error| self.failed(it.span, error, state)),
            _ => self.tag(&it.body().alternatives),
        }
    }

    #[inline(always)]
    fn end_round(
        &mut self,
        it: Loop<'a>,
        ended: Result<(), EvalError>,
        state: &mut State<'a>,
    ) -> Flow {
        ended.map_err(|error| self.failed_aggregate(error))?;
        if let Loop::Cases(_) = it {
            self.end_case(state)?;
        }
        self.require_progress()
    }

    #[inline(always)]
    fn end_loop(&mut self, it: Loop<'a>, _: &State<'a>) -> Flow {
        match it {
            Loop::Graph(_) => self.end_graph()?,
            Loop::Cases(_) => self.end_cases(),
            Loop::Repeat(..) | Loop::If(_) => {}
        }
        Ok(())
    }
}
