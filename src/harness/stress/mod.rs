//! Looks for an input on which a program fails, and makes it small. It knows no problem: inputs
//! come from [`Inputs`], and verdicts from an [`Oracle`].
//!
//! ```text
//! search (several jobs) -> repeat (is it flaky?) -> shrink (one job) -> report
//! ```

mod report;
mod search;
mod trial;

use std::time::{Duration, Instant};

pub(crate) use report::{Finding, Note, Repeats};
pub(crate) use trial::{Expected, FailureKind, Oracle, RunError, Subject};

use crate::shrink::{Predicate, Stopped};
use report::{Origin, token_count};
use search::search;
use trial::Failure;

/// How often a failure is repeated to see whether it is flaky. A time-out gets one repeat.
const REPEATS: u64 = 4;

/// How many runs each smaller input gets if the failure is flaky.
const FLAKY_ATTEMPTS: u64 = 8;

/// A problem's inputs, as text.
pub(crate) trait Inputs: Sync {
    /// The input of the run with this number, from 0.
    fn generate(&self, run: u64) -> Vec<u8>;

    /// Offers `predicate` valid inputs that are simpler than `text`, until it holds for no more.
    fn shrink(&self, text: &[u8], predicate: &mut dyn Predicate) -> Result<(), Stopped>;

    /// What to tell a user whose program fails on `text`.
    fn notes(&self, text: &[u8]) -> Vec<Note>;
}

/// Progress, for the status line.
pub(crate) enum Event<'a> {
    /// So many runs have passed.
    Passed(u64),
    Shrinking,
    Warning(&'a str),
}

pub(crate) struct Stress<'a> {
    pub subject: Subject<'a>,
    pub inputs: &'a dyn Inputs,
    pub seed: u64,
    pub jobs: usize,
    pub shrink_time: Duration,
    pub on_event: &'a dyn Fn(Event<'_>),
}

impl Stress<'_> {
    /// Tries so many generated inputs, in order.
    pub fn search(&self, runs: u64) -> Result<Option<Finding>, RunError> {
        let (mut first, mut jobs, inputs) = (0, self.jobs, self.inputs);
        let (generate, passed) =
            (|run| inputs.generate(run), |runs| (self.on_event)(Event::Passed(runs)));
        while let Some((run, failure)) =
            search(&self.subject, &generate, first..runs, jobs, &passed)?
        {
            let repeats = self.repeat(&failure)?;
            if failure.kind == FailureKind::TimeOut && repeats.is_flaky() && jobs > 1 {
                (self.on_event)(Event::Warning(&format!(
                    "run {} timed out beside other jobs, but not alone; going on with one job",
                    run + 1
                )));
                // The run has no verdict yet: given time, its answer may be wrong.
                (first, jobs) = (run, 1);
                continue;
            }
            return self
                .shrink(Origin::Run { run: run + 1, seed: self.seed }, failure, repeats)
                .map(Some);
        }
        Ok(None)
    }

    /// Tries the user's own input.
    pub fn try_input(&self, text: Vec<u8>) -> Result<Option<Finding>, RunError> {
        let Some(failure) = self.subject.run(text, &|| false)? else { return Ok(None) };
        let repeats = self.repeat(&failure)?;
        self.shrink(Origin::File, failure, repeats).map(Some)
    }

    fn repeat(&self, failure: &Failure) -> Result<Repeats, RunError> {
        let mut repeats = Repeats::default();
        for _ in 0..if failure.kind == FailureKind::TimeOut { 1 } else { REPEATS } {
            let again = match self.subject.run(failure.input.clone(), &|| false) {
                Err(RunError::Stopped) => break,
                again => again?,
            };
            repeats.made += 1;
            repeats.failed += u64::from(again.is_some_and(|again| again.kind == failure.kind));
        }
        Ok(repeats)
    }

    fn shrink(
        &self,
        origin: Origin,
        failure: Failure,
        mut repeats: Repeats,
    ) -> Result<Finding, RunError> {
        (self.on_event)(Event::Shrinking);
        let (found, attempts) =
            (failure.input.clone(), if repeats.is_flaky() { FLAKY_ATTEMPTS } else { 1 });
        let mut fails = StillFails {
            stress: self,
            started: Instant::now(),
            attempts,
            failure,
            runs: 0,
            error: None,
        };
        let stop = self.inputs.shrink(&found, &mut fails).err().map(|Stopped| {
            if self.subject.guard.is_interrupted() { Note::Interrupted } else { Note::OutOfTime }
        });
        let StillFails { failure, runs, error, .. } = fails;
        error.map_or(Ok(()), Err)?;
        let shrunk = (failure.input != found).then(|| (token_count(&found), runs));
        if shrunk.is_some() && failure.kind != FailureKind::TimeOut && !repeats.is_flaky() {
            repeats = self.repeat(&failure)?;
        }
        let mut notes = self.inputs.notes(&failure.input);
        // The layout is to blame only if all the simpler inputs were tried, and passed.
        notes.retain(|note| (stop.is_none() && shrunk.is_none()) || *note != Note::Layout);
        notes.splice(
            ..0,
            repeats.is_flaky().then_some(Note::Flaky(repeats)).into_iter().chain(stop),
        );
        let expected = self.subject.oracle.expected(&failure.input)?;
        Ok(Finding::new(origin, shrunk, failure, expected, notes))
    }
}

/// Holds for an input on which the program fails in the same way as before.
struct StillFails<'a> {
    stress: &'a Stress<'a>,
    started: Instant,
    /// How many runs it takes to believe that an input passes.
    attempts: u64,
    /// On the simplest input so far.
    failure: Failure,
    runs: u64,
    error: Option<RunError>,
}

impl Predicate for StillFails<'_> {
    fn holds(&mut self, text: &[u8]) -> Result<bool, Stopped> {
        for _ in 0..self.attempts {
            let result = self.stress.subject.run(text.to_vec(), &|| self.must_stop());
            self.stress.subject.guard.sweep();
            self.runs += 1;
            match result {
                Ok(Some(failure)) if failure.kind == self.failure.kind => {
                    self.failure = failure;
                    return Ok(true);
                }
                Ok(_) => {}
                Err(error) => {
                    self.error = Some(error).filter(|error| !matches!(error, RunError::Stopped));
                    return Err(Stopped);
                }
            }
        }
        Ok(false)
    }

    fn must_stop(&self) -> bool {
        self.started.elapsed() >= self.stress.shrink_time
            || self.stress.subject.guard.is_interrupted()
    }
}
