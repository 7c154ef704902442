//! The forward walk: the order in which the parts of an input follow each other.
//!
//! The walk knows no text. It keeps the loops and the [`State`]'s rounds, and asks a [`Source`] for
//! everything else. A schema is first laid out as a flat list of steps:
//!
//! ```text
//! n=1..9; repeat(n){ x=1..9 }
//!
//! 0 Item n   1 EndLine   2 Begin   3 Round (or go to 7)   4 Item x   5 EndLine
//! 6 EndRound (go to 3)   7 End
//! ```
//!
//! So the walk's place is a number and a stack of counters. It can pause where a block of the input
//! ends, and a copy of it can go on with other cases on another thread.

use crate::schema::{
    Alternative, Block, Cases, Condition, Count, EvalError, Graph, If, Item, Node, Schema, State,
};

/// A part of a schema that has rounds.
#[derive(Clone, Copy)]
pub(in crate::schema) enum Loop<'a> {
    Repeat(&'a Count, &'a Block),
    Graph(&'a Graph),
    /// It has one round.
    If(&'a If),
    Cases(&'a Cases),
}

impl<'a> Loop<'a> {
    pub fn body(self) -> &'a Block {
        match self {
            Loop::Repeat(_, body) => body,
            Loop::Graph(graph) => &graph.body,
            Loop::If(choice) => &choice.body,
            Loop::Cases(cases) => &cases.body,
        }
    }
}

/// How far a loop has got.
#[derive(Clone, Copy)]
pub(in crate::schema) struct Rounds {
    pub done: u64,
    /// What [`Source::begin_loop`] gave.
    pub len: u64,
}

/// What comes next in a loop that has rounds left.
pub(in crate::schema) enum Next {
    Round,
    /// The source has taken this many whole rounds by itself, and the state is as it is after them.
    Taken(u64),
    /// The loop ends here, as the cases do at the end of the file.
    End,
}

/// Gives the walk an input's values. After an error the walk stays where it is, and if it is run
/// again it repeats the call that failed. That is how a source waits for more text.
pub(in crate::schema) trait Source<'a> {
    type Error;

    /// Takes a token or a whole array, or carries out a `let`, and pushes the values to `state`.
    fn item(&mut self, item: &'a Item, state: &mut State<'a>) -> Result<(), Self::Error>;

    fn end_line(&mut self) -> Result<(), Self::Error>;

    fn condition(&mut self, it: &'a Condition, state: &mut State<'a>) -> Result<(), Self::Error>;

    /// The number of rounds, or `u64::MAX` if only [`Next::End`] will tell. For a `repeat` this
    /// must call [`State::begin_count`].
    fn begin_loop(&mut self, it: Loop<'a>, state: &mut State<'a>) -> Result<u64, Self::Error>;

    /// Comes before the round's index is set and its arrays are cleared.
    fn begin_round(
        &mut self,
        it: Loop<'a>,
        rounds: Rounds,
        state: &mut State<'a>,
    ) -> Result<Next, Self::Error>;

    /// Takes the first (0) or the second (1) end of the edge with which a round starts.
    fn vertex(&mut self, graph: &'a Graph, end: usize) -> Result<(), Self::Error>;

    /// Which of several alternatives the round takes. Its tag is then asked for as any other item.
    /// For an `if`, this must give [`State::branch`].
    fn alternative(&mut self, it: Loop<'a>, state: &State<'a>) -> Result<usize, Self::Error>;

    /// `ended` is what [`State::end_round`] gave.
    fn end_round(
        &mut self,
        it: Loop<'a>,
        ended: Result<(), EvalError>,
        state: &mut State<'a>,
    ) -> Result<(), Self::Error>;

    fn end_loop(&mut self, it: Loop<'a>, state: &State<'a>) -> Result<(), Self::Error>;
}

/// The numbers in a step are places in the list of steps.
enum Step<'a> {
    Item(&'a Item),
    EndLine,
    Condition(&'a Condition),
    Begin(Loop<'a>),
    Round { of: Loop<'a>, end: usize },
    Vertex(&'a Graph, usize),
    Choose { of: Loop<'a>, starts: Vec<usize> },
    EndRound { of: Loop<'a>, alternative: &'a Alternative, round: usize },
    End(Loop<'a>),
}

/// The steps of one whole input.
pub(in crate::schema) struct Steps<'a>(Vec<Step<'a>>);

impl<'a> Steps<'a> {
    pub fn new(schema: &'a Schema) -> Steps<'a> {
        let mut steps = Steps(Vec::with_capacity(2 * schema.item_count + 6 * schema.block_count));
        steps.add_nodes(&schema.head);
        if let Some(cases) = &schema.cases {
            steps.add_loop(Loop::Cases(cases));
            steps.0.extend(cases.conditions.iter().map(Step::Condition));
        }
        steps
    }

    /// Has the ends of an edge taken as any other items, where they have names.
    pub fn with_named_ends(mut self) -> Steps<'a> {
        for step in &mut self.0 {
            if let Step::Vertex(graph, end) = *step
                && let Some(item) = graph.ends.get(end)
            {
                *step = Step::Item(item);
            }
        }
        self
    }

    fn add_nodes(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            self.0.extend(node.items().iter().map(Step::Item));
            match node {
                Node::Items(_) | Node::Let(_) => {}
                Node::Line(_) => self.0.push(Step::EndLine),
                Node::Where(condition) => self.0.push(Step::Condition(condition)),
                Node::Repeat(count, body) => self.add_loop(Loop::Repeat(count, body)),
                Node::Graph(graph) => self.add_loop(Loop::Graph(graph)),
                Node::If(choice) => self.add_loop(Loop::If(choice)),
            }
        }
    }

    fn add_loop(&mut self, of: Loop<'a>) {
        let (round, alternatives) = (self.0.len() + 1, &of.body().alternatives);
        self.0.extend([Step::Begin(of), Step::Round { of, end: 0 }]);
        if let Loop::Graph(graph) = of {
            self.0.extend([0, 1].map(|end| Step::Vertex(graph, end)));
        }
        let choice = (alternatives.len() > 1).then_some(self.0.len());
        self.0.extend(choice.map(|_| Step::Choose { of, starts: Vec::new() }));
        for alternative in alternatives {
            let start = self.0.len();
            if let Some(Step::Choose { starts, .. }) = choice.map(|at| &mut self.0[at]) {
                starts.push(start);
            }
            self.add_nodes(&alternative.nodes);
            self.0.push(Step::EndRound { of, alternative, round });
        }
        self.0[round] = Step::Round { of, end: self.0.len() };
        self.0.push(Step::End(of));
    }
}

/// A place in the [`Steps`].
#[derive(Clone, Default)]
pub(in crate::schema) struct Walk {
    next: usize,
    /// The innermost loop is not on the stack of those around it.
    outer: Vec<Rounds>,
    inner: Option<Rounds>,
}

impl Walk {
    /// Goes on to the end of the input, and then stands at the start of another. Each input needs a
    /// `state` that is new or has been restarted.
    #[inline]
    pub fn run<'a, S: Source<'a>>(
        &mut self,
        steps: &Steps<'a>,
        source: &mut S,
        state: &mut State<'a>,
    ) -> Result<(), S::Error> {
        while let Some(step) = steps.0.get(self.next) {
            let mut next = self.next + 1;
            match *step {
                Step::Item(item) => source.item(item, state)?,
                Step::EndLine => source.end_line()?,
                Step::Condition(condition) => source.condition(condition, state)?,
                Step::Begin(of) => {
                    let len = source.begin_loop(of, state)?;
                    self.outer.extend(self.inner.replace(Rounds { done: 0, len }));
                }
                Step::Round { of, end } => match self.inner.filter(|it| it.done < it.len) {
                    None => next = end,
                    Some(rounds) => match source.begin_round(of, rounds, state)? {
                        Next::Round => {
                            if let Loop::Repeat(count, _) = of {
                                state.set_index(count, rounds.done);
                            }
                            state.begin_round(of.body());
                        }
                        Next::Taken(rounds) => {
                            self.skip_rounds(rounds);
                            continue;
                        }
                        Next::End => next = end,
                    },
                },
                Step::Vertex(graph, end) => source.vertex(graph, end)?,
                Step::Choose { of, ref starts } => next = starts[source.alternative(of, state)?],
                Step::EndRound { of, alternative, round } => {
                    let ended = state.end_round(alternative);
                    source.end_round(of, ended, state)?;
                    self.skip_rounds(1);
                    next = round;
                }
                Step::End(of) => {
                    source.end_loop(of, state)?;
                    self.inner = self.outer.pop();
                }
            }
            self.next = next;
        }
        self.next = 0;
        Ok(())
    }

    /// Counts rounds of the innermost loop, if there is one, as done.
    #[inline(always)]
    pub fn skip_rounds(&mut self, count: u64) {
        self.inner.iter_mut().for_each(|rounds| rounds.done += count);
    }
}
