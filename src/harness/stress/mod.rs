//! Looks for an input on which a program fails, and makes it small.
//!
//! ```text
//! schedule -> search (several jobs) -> repeat (is it flaky?) -> shrink (one job) -> report
//! ```

mod input;
mod report;
mod schedule;
mod search;
mod shrink;
mod steps;
mod trial;

use std::io;
use std::time::{Duration, Instant};

pub(crate) use report::Finding;
pub(crate) use schedule::Schedule;
pub(crate) use trial::{RunError, Subject};

use super::validate::validate;
use crate::engine::Notify;
use crate::problem::kit::{Bounds, Kit};
use input::Input;
use report::{Origin, Repeats, Shrinking};
use search::search;
use shrink::Shrinker;
use trial::{Failure, FailureKind};

/// How often a failure is repeated to see whether it is steady. A time-out gets one repeat.
const REPEATS: u64 = 4;

/// How many runs each smaller input gets if the program fails only sometimes.
const FLAKY_ATTEMPTS: u64 = 8;

/// What there is to tell before the end.
pub(crate) enum Event<'a> {
    /// So many runs have passed.
    Passed(u64),
    Shrinking,
    Warning(&'a str),
}

pub(crate) struct Stress<'a> {
    pub subject: Subject<'a>,
    pub bounds: Bounds,
    pub seed: u64,
    pub jobs: usize,
    pub shrink_time: Duration,
    pub tell: &'a dyn Fn(Event<'_>),
}

/// A file to start from.
pub(crate) struct UserInput {
    text: Vec<u8>,
    input: Input,
}

impl UserInput {
    /// Reads `source` as `solve` does. The program gets it unpacked, and otherwise as it is.
    pub fn read<K: Kit>(
        source: &mut dyn io::Read,
        bounds: &Bounds,
        tuning: &crate::engine::Tuning,
        notify: Notify,
    ) -> Result<UserInput, crate::Error> {
        let text = input::unpacked(source)?;
        Ok(UserInput { input: Input::parse::<K>(&text, *bounds, tuning, notify)?, text })
    }
}

impl Stress<'_> {
    /// Tries the inputs of `schedule`, in order.
    pub fn explore<K: Kit>(&self, schedule: &Schedule) -> Result<Option<Finding>, RunError> {
        let (mut first, mut jobs) = (0, self.jobs);
        let passed = |runs| (self.tell)(Event::Passed(runs));
        while let Some((run, failure)) = search::<K>(&self.subject, schedule, first, jobs, &passed)?
        {
            let repeats = self.repeat::<K>(&failure)?;
            if failure.kind == FailureKind::TimeOut && !repeats.is_steady() && jobs > 1 {
                (self.tell)(Event::Warning(&format!(
                    "run {} timed out beside other jobs, but not alone; going on with one job",
                    run + 1
                )));
                // The run has no verdict yet: given time, its answer may be wrong.
                (first, jobs) = (run, 1);
                continue;
            }
            let input = self.subject.parse::<K>(&failure.input, self.bounds)?;
            let origin = Origin::Run { run: run + 1, seed: self.seed };
            return self.conclude::<K>(origin, input, failure, repeats).map(Some);
        }
        Ok(None)
    }

    /// Tries the user's own input.
    pub fn examine<K: Kit>(
        &self,
        UserInput { text, input }: UserInput,
    ) -> Result<Option<Finding>, RunError> {
        let refusal = match validate::<K>(&mut &text[..], &self.bounds, true) {
            Ok(cases @ 2..) if !self.bounds.allows_many_cases::<K>() => {
                Some(format!("it has {cases} cases, and the statement allows one"))
            }
            judged => judged.err().map(|error| error.to_string()),
        };
        if let Some(why) = refusal {
            (self.tell)(Event::Warning(&format!("a judge would refuse this input: {why}")));
        }
        let Some(failure) = self.subject.try_on::<K>(text, &|| false)? else { return Ok(None) };
        let repeats = self.repeat::<K>(&failure)?;
        self.conclude::<K>(Origin::File, input, failure, repeats).map(Some)
    }

    fn repeat<K: Kit>(&self, failure: &Failure) -> Result<Repeats, RunError> {
        let mut repeats = Repeats::default();
        for _ in 0..if failure.kind == FailureKind::TimeOut { 1 } else { REPEATS } {
            let again = match self.subject.try_on::<K>(failure.input.clone(), &|| false) {
                Err(RunError::Stopped) => break,
                again => again?,
            };
            repeats.made += 1;
            repeats.failed += u64::from(again.is_some_and(|again| again.kind == failure.kind));
        }
        Ok(repeats)
    }

    fn conclude<K: Kit>(
        &self,
        origin: Origin,
        input: Input,
        failure: Failure,
        mut repeats: Repeats,
    ) -> Result<Finding, RunError> {
        (self.tell)(Event::Shrinking);
        let (started, values_before) = (Instant::now(), input.value_count());
        let attempts = if repeats.is_steady() { 1 } else { FLAKY_ATTEMPTS };
        let is_late = || started.elapsed() >= self.shrink_time;
        let mut shrinker = Shrinker::<K>::new(&self.subject, input, failure, attempts, &is_late);
        let is_complete = match shrinker.shrink(self.seed) {
            Ok(()) => true,
            Err(RunError::Stopped) => false,
            Err(error) => return Err(error),
        };
        let Shrinker { best, failure, runs, has_improved, .. } = shrinker;
        if has_improved && failure.kind != FailureKind::TimeOut && repeats.is_steady() {
            repeats = self.repeat::<K>(&failure)?;
        }
        let shrinking = Shrinking { values_before, runs, has_improved, is_complete };
        Finding::new::<K>(&self.subject, origin, &best, failure, shrinking, repeats)
    }
}
