//! Takes an input's tapes in order, and keeps the walk's place from one to the next.

use std::io::Read;
use std::ops::Range;

use super::batch::Batcher;
use super::pass::{Cursor, Flow, Halt, Pass};
use super::plan::Plan;
use super::sink::Sink;
use super::tape::{Chain, Tape, TapeCutter};
use super::walk::{Next, Walk};
use crate::base::error::{Error, Position};
use crate::schema::State;

/// An input starts in blocks of this size, since a shrinker reads thousands of tiny ones.
const FIRST_BLOCK: usize = 2048;

/// Makes one tape after another, on the calling thread.
pub(crate) struct Tapes {
    pub cutter: TapeCutter,
    pub tape: Tape,
    block: usize,
    bytes_read: usize,
}

impl Tapes {
    /// One read takes at most `block` bytes.
    pub fn new(plan: &Plan<'_>, block: usize) -> Tapes {
        let tape = Tape::new(plan.syntax, block.min(FIRST_BLOCK));
        Tapes { cutter: TapeCutter::new(plan.syntax), tape, block, bytes_read: 0 }
    }

    /// Reads once. `unwanted` is from [`Reader::unwanted`].
    pub fn next(&mut self, input: &mut dyn Read, unwanted: u64) -> &mut Tape {
        let limit = if self.bytes_read < FIRST_BLOCK { FIRST_BLOCK } else { usize::MAX };
        let filled = self.tape.block_for(self.block.min(limit)).fill(input);
        self.bytes_read = self.bytes_read.saturating_add(filled.len);
        self.tape.classify(filled.len);
        self.cutter.cut(&mut self.tape, filled);
        self.tape.tokenize(unwanted);
        &mut self.tape
    }
}

/// Where a reader is among the whole inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Before,
    Within,
    After,
}

pub(crate) struct Reader<'a> {
    plan: &'a Plan<'a>,
    chain: Chain,
    stage: Stage,
    walk: Walk,
    state: State<'a>,
    cursor: Cursor<'a>,
    batcher: Batcher,
    /// Whether it has copied the head's values, which it needs before it can read a [`Share`].
    knows_head: bool,
}

/// Some whole cases of one tape, which another reader can take by itself.
pub(crate) struct Share {
    stage: Stage,
    walk: Walk,
    start: Between,
    last_case: u64,
}

/// A place between two cases.
#[derive(Clone, Copy, Default)]
pub(super) struct Between {
    pub token: usize,
    pub stop: usize,
    pub cases: u64,
}

impl<'a> Reader<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Reader<'a> {
        Reader {
            plan,
            chain: Chain::new(),
            stage: Stage::Before,
            walk: Walk::default(),
            state: plan.new_state(),
            cursor: Cursor::default(),
            batcher: Batcher::default(),
            knows_head: false,
        }
    }

    /// How many cases have been begun.
    pub fn cases(&self) -> u64 {
        self.cursor.cases
    }

    /// How many of the next tokens need not be converted.
    pub fn unwanted(&self) -> u64 {
        self.cursor.unwanted
    }

    /// The number that counts the cases, and its bytes, counted from the head's first token.
    pub fn case_count(&self) -> Option<(u64, Range<u64>)> {
        self.cursor.case_count.clone()
    }

    /// Where the input's title starts. It is given once, as soon as a token has followed it.
    pub fn take_title(&mut self) -> Option<Position> {
        self.chain.title.take_if(|_| self.cursor.has_seen_token)
    }

    /// Reads the next tape, and says whether the input has ended.
    pub fn read(&mut self, tape: &mut Tape, sink: &mut dyn Sink) -> Result<bool, Error> {
        if self.chain.extend_held(tape) {
            return Ok(false);
        }
        self.begin(tape);
        let halted = self.run(tape, sink, u64::MAX);
        self.end(tape, halted)
    }

    /// The same, but leaves out the cases that lie wholly within the tape, and returns them for
    /// `helper` to read later. `framer` finds where they end, and should demand nothing. The plan
    /// must have independent cases.
    pub fn read_edges(
        &mut self,
        tape: &mut Tape,
        sink: &mut dyn Sink,
        [framer, helper]: [&mut Reader<'a>; 2],
    ) -> (Option<Share>, Result<bool, Error>) {
        if self.chain.extend_held(tape) {
            return (None, Ok(false));
        }
        self.begin(tape);
        let (mut share, mut halted) = (None, self.run(tape, sink, 0));
        if let Err(Halt::BetweenCases) = halted {
            let (stage, walk, start) = (self.stage, self.walk.clone(), self.cursor.between);
            let mut found = Share { stage, walk, start, last_case: u64::MAX };
            framer.learn_head(self);
            helper.learn_head(self);
            // This reader will come to whatever halts the framer, and will say what that means.
            _ = framer.run_share(tape, &found, &mut ());
            let end = framer.cursor.between;
            self.cursor.move_to(end, tape);
            self.walk.skip_rounds(end.cases - start.cases);
            found.last_case = end.cases;
            share = (end.cases > start.cases).then_some(found);
            halted = self.run(tape, sink, u64::MAX);
        }
        (share, self.end(tape, halted))
    }

    /// Reads the cases that [`Reader::read_edges`] has left to this reader.
    pub fn read_share(
        &mut self,
        tape: &Tape,
        share: &Share,
        sink: &mut dyn Sink,
    ) -> Result<(), Error> {
        match self.run_share(tape, share, sink) {
            Err(Halt::Fault(error)) => Err(self.in_case(*error)),
            _ => Ok(()),
        }
    }

    fn run_share(&mut self, tape: &Tape, share: &Share, sink: &mut dyn Sink) -> Flow {
        self.stage = share.stage;
        self.walk.clone_from(&share.walk);
        self.cursor.forget_case();
        self.cursor.move_to(share.start, tape);
        self.run(tape, sink, share.last_case)
    }

    fn learn_head(&mut self, main: &Reader<'a>) {
        if !std::mem::replace(&mut self.knows_head, true) {
            self.state.copy_values(&main.state);
        }
    }

    fn begin(&mut self, tape: &mut Tape) {
        self.chain.begin(tape);
        self.cursor.begin_tape(tape);
        self.cursor.title = self.chain.title;
    }

    /// Goes on until it halts, or else to the end of the input. It halts between two cases once
    /// `last_case` has ended.
    fn run(&mut self, tape: &Tape, sink: &mut dyn Sink, last_case: u64) -> Flow {
        let Reader { plan, stage, walk, state, cursor, batcher, .. } = self;
        let pass = &mut Pass::new(plan, tape, cursor, batcher, sink, last_case);
        let inputs_are_cases = plan.schema.cases.is_none();
        loop {
            match stage {
                Stage::Before if inputs_are_cases => match pass.begin_input_as_case(state)? {
                    Next::Round => {}
                    Next::Taken(_) => continue,
                    Next::End => return Ok(()),
                },
                Stage::Before => pass.begin_head(),
                Stage::Within => {
                    walk.run(&plan.steps, pass, state).map_err(|halt| pass.unless_missing(halt))?;
                    *stage = Stage::After;
                    if inputs_are_cases {
                        pass.end_case(state)?;
                    }
                    continue;
                }
                Stage::After if pass.has_another_input()? => {
                    *stage = Stage::Before;
                    continue;
                }
                Stage::After => return Ok(()),
            }
            state.restart();
            *stage = Stage::Within;
        }
    }

    fn end(&mut self, tape: &mut Tape, halted: Flow) -> Result<bool, Error> {
        let (held, error) = match halted {
            Err(Halt::Hold(offset)) => (Some(offset), None),
            Err(Halt::Fault(error)) => (None, Some(error)),
            _ => (None, None),
        };
        self.cursor.end_tape(tape, held, error.is_some());
        error.map_or(Ok(()), |error| Err(self.in_case(*error)))?;
        let ended = self.chain.end(tape, held);
        ended.map_err(|(position, cause)| {
            Error::at(position, self.cursor.next_case(self.plan), cause)
        })
    }

    fn in_case(&self, error: Error) -> Error {
        let case = self.cursor.open_case(self.plan).filter(|_| error.position.is_some());
        Error { case, ..error }
    }
}
