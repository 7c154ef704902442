//! Finds the first run that fails, on several threads. The result does not depend on their number.

use std::ops::ControlFlow;
use std::time::Duration;

use super::source::{Feedback, MAX_FEEDBACK, Origin, Source};
use super::tally::{Counterexample, Tally, Trial};
use super::{Event, Finding, Stress};
use crate::base::ordered_map::{OrderedMap, Ticket};
use crate::judge::{FailureKind, Purpose, RunError, Test};

/// The jobs wait for each other after so many runs each, so that orphans can be killed.
const RUNS_PER_JOB: usize = 64;

/// After a failure on a long input, the small ones among this many later runs are tried too. They
/// may take this part of the time for shrinking.
const LATER_RUNS: u64 = 128;
const SHARE_OF_SHRINK_TIME: u32 = 4;

/// When a search ends if nothing fails.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// How many runs to make. An input that the validator refuses is not run.
    pub runs: u64,
    /// How many inputs the source has, or may be asked for.
    pub inputs: u64,
    /// No run starts after this long, but for the first.
    pub time: Duration,
}

/// How much of a source has been judged.
#[derive(Clone, Copy, Default)]
struct Position {
    /// Of the next test.
    index: u64,
    /// The tests before it, and their follow-ups.
    runs: u64,
}

type RunResult = Result<(Trial, Option<Feedback>), RunError>;

impl Stress<'_> {
    /// Tries the inputs of `source` in order, and adds those before the first failure to `tally`.
    pub fn search(
        &mut self,
        source: &dyn Source,
        budget: Budget,
        tally: &mut Tally,
    ) -> Result<Option<Finding>, RunError> {
        let supervisor = self.subject.judge.supervisor;
        let deadline = supervisor.now().saturating_add(budget.time);
        let is_in_time = || supervisor.now() < deadline;
        let last_run = tally.passed().saturating_add(budget.runs);
        let mut position = Position::default();
        loop {
            let (start, runs_left) = (position.index, last_run - tally.passed());
            // If the validator has refused a whole search's inputs, it will refuse the rest too.
            let has_run_any = runs_left < budget.runs;
            let inputs = if has_run_any { budget.inputs } else { budget.runs.min(budget.inputs) };
            let batch = runs_left.min((RUNS_PER_JOB * self.jobs) as u64);
            let indices =
                (start..inputs.min(start + batch)).take_while(|&index| index == 0 || is_in_time());
            let work = |index, ticket: &Ticket<'_>| {
                self.try_with_follow_ups(source, index, ticket, &is_in_time)
            };
            // A test is not made before the source has learnt all that it may depend on.
            let look_ahead = source.lag(start).min((RUNS_PER_JOB * self.jobs) as u64) as usize;
            let flow = OrderedMap { threads: self.jobs, look_ahead }.run(indices, work, |runs| {
                let index = position.index;
                position.index += 1;
                for run in runs {
                    let (trial, feedback) = match run {
                        Ok(run) => run,
                        Err(error) => return ControlFlow::Break(Err(error)),
                    };
                    feedback.inspect(|feedback| source.learn(index, feedback));
                    let failure = tally.add(source.origin(position.runs), trial);
                    position.runs += 1;
                    if failure.is_some() {
                        return ControlFlow::Break(Ok(failure));
                    }
                    (self.on_event)(Event::Passed(tally.runs));
                    if tally.passed() == last_run {
                        return ControlFlow::Break(Ok(None));
                    }
                }
                ControlFlow::Continue(())
            });
            supervisor.kill_orphans();
            match flow {
                ControlFlow::Continue(()) if position.index == start => return Ok(None),
                ControlFlow::Continue(()) => {}
                ControlFlow::Break(end) => {
                    let Some((origin, found)) = end? else { return Ok(None) };
                    if let Some((origin, found)) = self.confirm(origin, found, tally)? {
                        let shorter = self.shorter_failure(source, position, &found);
                        let (origin, found) = shorter.unwrap_or((origin, found));
                        return self.conclude(origin, found).map(Some);
                    }
                }
            }
        }
    }

    /// Reports a verdict that has waited for the end of all searches, if it still stands.
    pub fn finish(&self, tally: &mut Tally) -> Result<Option<Finding>, RunError> {
        let oracle = &self.subject.judge.oracle;
        let undecided = tally.undecided.take().filter(|_| !oracle.are_answers_real());
        let Some((origin, found)) = undecided else { return Ok(None) };
        oracle.settle();
        let finding = self.conclude(origin, found)?;
        // The inputs that shrinking tries can still show that the answers are real.
        Ok((!oracle.are_answers_real()).then_some(finding))
    }

    /// Large runs come early, so one may show a bug that a small run would have shown soon after.
    /// Shrinking from the small input is far quicker, and often gets further.
    fn shorter_failure(
        &self,
        source: &dyn Source,
        position: Position,
        found: &Counterexample,
    ) -> Option<(Origin, Counterexample)> {
        let (len, kind) = (found.test.input.len(), found.failure.kind);
        if len <= MAX_FEEDBACK as u64 || kind == FailureKind::TimeOut {
            return None;
        }
        let supervisor = self.subject.judge.supervisor;
        let deadline = supervisor.now().saturating_add(self.shrink_time / SHARE_OF_SHRINK_TIME);
        let later = (0..LATER_RUNS).filter(|&later| source.is_small(position.index + later));
        let flow = OrderedMap { threads: self.jobs, look_ahead: self.jobs }.run(
            later.take_while(|_| supervisor.now() < deadline),
            |later, ticket| {
                let test = source.test(position.index + later, &|| ticket.is_cancelled())?;
                let (trial, _) = self.try_test(test, ticket)?;
                Ok(Tally::default().add(source.origin(position.runs + later), trial))
            },
            |failure: Result<_, RunError>| match failure {
                Ok(Some(later))
                    if later.1.failure.kind == kind && later.1.test.input.len() < len =>
                {
                    ControlFlow::Break(Some(later))
                }
                Ok(_) => ControlFlow::Continue(()),
                // The failure that has been found stands, whatever goes wrong later.
                Err(_) => ControlFlow::Break(None),
            },
        );
        supervisor.kill_orphans();
        flow.break_value()?
    }

    /// Runs the test with this index and its follow-ups, up to the first that fails.
    fn try_with_follow_ups(
        &self,
        source: &dyn Source,
        index: u64,
        ticket: &Ticket<'_>,
        is_in_time: &dyn Fn() -> bool,
    ) -> Vec<RunResult> {
        let mut results = Vec::new();
        let mut record = |result: RunResult| {
            let passed = result.as_ref().ok().filter(|(trial, _)| !trial.has_failed());
            if passed.is_none() {
                ticket.cancel_later();
            }
            let feedback = passed.and_then(|(_, feedback)| feedback.clone());
            results.push(result);
            feedback.filter(|_| is_in_time() && !ticket.is_cancelled())
        };
        let test = source.test(index, &|| ticket.is_cancelled());
        if let Some(first) = record(test.and_then(|test| self.try_test(test, ticket))) {
            let run =
                &mut |input: Vec<u8>| record(self.try_test(Test::new(input.into(), None), ticket));
            source.follow_up(index, &first, run);
        }
        results
    }

    fn try_test(&self, test: Test, ticket: &Ticket<'_>) -> RunResult {
        let judgement = self.subject.run(&test, Purpose::Search, &|| ticket.is_cancelled())?;
        let feedback = Feedback::of(&test, &judgement)?;
        Ok((Trial::new(test, judgement, self.format())?, feedback))
    }

    /// A time-out counts only if it happens again, with no other run under way. If it does not, the
    /// second run gives the verdict, and the search goes on with one job.
    fn confirm(
        &mut self,
        origin: Origin,
        found: Counterexample,
        tally: &mut Tally,
    ) -> Result<Option<(Origin, Counterexample)>, RunError> {
        if found.failure.kind != FailureKind::TimeOut {
            return Ok(Some((origin, found)));
        }
        let judgement = self.subject.run(&found.test, Purpose::Repeat, &|| false)?;
        if !judgement.verdict.is_failure(FailureKind::TimeOut) {
            let beside_others = self.jobs > 1 && !matches!(origin, Origin::Given);
            (self.on_event)(Event::Stalled { origin: &origin, beside_others });
            self.jobs = 1;
        }
        Ok(tally.add(origin, Trial::new(found.test, judgement, self.format())?))
    }
}
