//! All that one thread does to a block without regard for the others.

use std::ops::Range;

use super::locate::{Fault, Fragment, Place, Plan, located_case};
use super::{Listener, Options, Tuning};
use crate::error::Position;
use crate::number::{Chunk, Element};
use crate::problem::{Answers, BATCH, Case, Rejection, Solver};
use crate::tokenize::{Backend, Block, Tokens, with_chunk};

/// A header that does not end its line.
#[derive(Clone, Copy)]
pub(super) struct LostStep {
    pub place: Place,
    pub case: u64,
}

pub(super) struct Worker<S: Solver> {
    pub block: Block,
    pub tokens: Tokens,
    /// `whole` and `first_case` advance as cases are solved.
    pub plan: Plan,
    pub lead: S::Summary,
    pub trail: S::Summary,
    /// The position of the next block, counting this one's first byte as 1:1.
    pub extent: Position,
    /// That of `plan.open_header`.
    pub open_header: Option<Position>,
    /// The first among the whole cases.
    pub lost_step: Option<LostStep>,
    pub backend: Backend,
    stops_at_lost_step: bool,
    solver: S,
    answers: S::Answers,
}

impl<S: Solver> Worker<S> {
    pub fn new(options: &Options, tuning: &Tuning) -> Worker<S> {
        let block = Block::new(tuning.block);
        let max_chunk = block.max_tokens();
        Worker {
            tokens: Tokens::new(&block, tuning.backend, options.dialect, S::NUMBERS),
            block,
            plan: Plan::default(),
            lead: S::new_summary(max_chunk),
            trail: S::new_summary(max_chunk),
            extent: Position::START,
            open_header: None,
            lost_step: None,
            backend: tuning.backend,
            stops_at_lost_step: options.strict_lines,
            solver: S::new(max_chunk, tuning.backend),
            answers: S::Answers::default(),
        }
    }

    pub fn scan(&mut self) {
        self.tokens.scan(&mut self.block);
        self.extent = self.tokens.layout.position_of(self.block.cut);
    }

    /// Takes the block's plan, and summarises the cases that reach beyond the block.
    pub fn summarise(&mut self, plan: Plan) {
        let layout = &self.tokens.layout;
        self.open_header =
            plan.open_header.map(|index| layout.position_of(layout.offset_of(index)));
        for (fragment, summary) in [(&plan.lead, &mut self.lead), (&plan.trail, &mut self.trail)] {
            let Some(Fragment { header, offset, values, .. }) = fragment else { continue };
            with_chunk!(self.tokens.values, chunk => self.backend.vectorize(
                #[inline(always)]
                || self.solver.summarise(summary, *header, *offset, chunk.part(values.clone())),
            ));
        }
        (self.plan, self.lost_step) = (plan, None);
    }

    /// Answers whole cases until none is left or the listener is full.
    pub fn solve_whole_cases(&mut self, listener: &mut impl Listener<S>) {
        if self.plan.whole.is_empty() {
            return;
        }
        let mut cases = WholeCases {
            solver: &mut self.solver,
            answers: &mut self.answers,
            tokens: &self.tokens,
            plan: &mut self.plan,
            lost_step: &mut self.lost_step,
            stops_at_lost_step: self.stops_at_lost_step,
        };
        with_chunk!(self.tokens.values, chunk => self.backend.vectorize(
            #[inline(always)]
            || cases.solve(chunk, listener),
        ));
    }
}

struct WholeCases<'a, S: Solver> {
    answers: &'a mut S::Answers,
    solver: &'a mut S,
    tokens: &'a Tokens,
    plan: &'a mut Plan,
    lost_step: &'a mut Option<LostStep>,
    stops_at_lost_step: bool,
}

impl<S: Solver> WholeCases<'_, S> {
    #[inline(always)]
    fn solve<E: Element>(&mut self, chunk: Chunk<'_, E>, listener: &mut impl Listener<S>) {
        let (Range { start: mut at, end }, mut case) =
            (self.plan.whole.clone(), self.plan.first_case);
        let mut line_starts = self.tokens.layout.line_starts(self.plan.after_break);
        let mut watches_lines = self.plan.headers_end_lines && self.lost_step.is_none();
        let mut batch: [Case; BATCH] = std::array::from_fn(|_| Case::default());
        while at < end && !listener.is_full() {
            let mut count = 0;
            while count < BATCH && at < end {
                let found = located_case::<S, E>(chunk, at);
                if watches_lines && !line_starts.is_first_on_line(found.values.start) {
                    // The cases before this one go first, as one of them may be rejected.
                    if count > 0 {
                        break;
                    }
                    *self.lost_step = Some(LostStep { place: Place::Value(at), case });
                    watches_lines = false;
                    if self.stops_at_lost_step {
                        return self.stop(None);
                    }
                }
                at = found.values.end;
                (batch[count], count) = (found, count + 1);
            }
            self.answers.clear();
            let result = self.solver.solve_many(&batch[..count], chunk, self.answers);
            listener.whole_cases(case, &batch[..self.answers.len()], chunk, self.answers);
            case += self.answers.len() as u64;
            if let Err(rejection) = result {
                let start = batch[self.answers.len()].values.start;
                return self.stop(Some(blame(*rejection, start, case)));
            }
        }
        (self.plan.whole.start, self.plan.first_case) = (at, case);
    }

    /// Drops the rest of the plan.
    #[cold]
    fn stop(&mut self, fault: Option<Fault>) {
        (self.plan.whole, self.plan.trail, self.plan.fault) = (0..0, None, fault);
    }
}

/// The fault for a rejected chunk that starts at the block's value `start`.
pub(super) fn blame(rejection: Rejection, start: usize, case: u64) -> Fault {
    let place = rejection.index.map_or(Place::OpenHeader, |index| Place::Value(start + index));
    Fault { place, case: Some(case), cause: rejection.cause }
}
