//! Runs the brute force, and learns which inputs are too large for it.

use std::sync::Mutex;
use std::time::Duration;

use super::error::RunError;
use super::helper::{Attempt, Helper};
use super::scale::InputScale;
use crate::base::sync::lock;
use crate::process::{Data, Ending, Limits, Program};

/// A run is slow if it takes at least 1/`SLOW` of the time limit, and `SLOW` times as long as the
/// fastest run.
const SLOW: u32 = 8;

/// Slow runs may take this many time limits in all. After that, a slow run counts as a time-out.
/// Otherwise most of a search would be spent on inputs that the brute force only just manages.
const SLOW_BUDGET: u32 = 3;

/// If an input with fewer tokens than this times out, its values are taken to be the cause, and not
/// its length.
const FEW_TOKENS: u64 = 16;

pub(crate) struct Brute<'a> {
    helper: Helper<'a>,
    history: Mutex<History>,
}

impl<'a> Brute<'a> {
    pub fn new(helper: Helper<'a>) -> Brute<'a> {
        Brute { helper, history: Mutex::default() }
    }

    pub(super) fn program(&self) -> &Program {
        &self.helper.program
    }

    /// Its output, or `None` if it timed out. If `may_skip`, it is not run where it probably would.
    pub(super) fn answer(
        &self,
        input: &Data,
        may_skip: bool,
        attempt: Attempt<'_>,
    ) -> Result<Option<Data>, RunError> {
        let (size, limit) = (InputScale::of(&mut input.reader()?)?, self.helper.limits.time);
        let time =
            if may_skip { lock(&self.history).timeout_for(size, limit) } else { Some(limit) };
        let Some(time) = time else { return Ok(None) };
        let helper =
            Helper { limits: Limits { time, ..self.helper.limits }, ..self.helper.clone() };
        let execution = helper.run(input, attempt)?;
        let has_finished = !matches!(execution.ending, Ending::TimedOut);
        if has_finished && !execution.ending.is_success() {
            return Err(helper.failure(execution, input));
        }
        lock(&self.history).add(size, execution.usage.wall_time, has_finished, limit);
        Ok(has_finished.then_some(execution.stdout))
    }
}

/// How the runs so far went.
#[derive(Default)]
struct History {
    /// The largest inputs that it finished: none covers another.
    finished: Vec<InputScale>,
    /// An input that covers one of these is skipped.
    too_large: Vec<InputScale>,
    fastest: Option<Duration>,
    /// The time spent on slow runs.
    slow_time: Duration,
}

impl History {
    /// `None` if the input is to be skipped.
    fn timeout_for(&self, size: InputScale, limit: Duration) -> Option<Duration> {
        let timeout = if self.has_budget(limit) { limit } else { self.slow_run(limit) };
        (!self.too_large.iter().any(|&large| size.covers(large))).then_some(timeout)
    }

    fn has_budget(&self, limit: Duration) -> bool {
        self.slow_time < limit.saturating_mul(SLOW_BUDGET)
    }

    /// The time from which a run is slow.
    fn slow_run(&self, limit: Duration) -> Duration {
        self.fastest.map_or(limit, |fastest| (fastest * SLOW).clamp(limit / SLOW, limit))
    }

    fn add(&mut self, size: InputScale, time: Duration, has_finished: bool, limit: Duration) {
        if time >= self.slow_run(limit) {
            self.slow_time += time;
        }
        let has_finished_larger = self.finished.iter().any(|done| done.covers(size));
        if has_finished {
            self.fastest = Some(self.fastest.map_or(time, |fastest| fastest.min(time)));
            if !has_finished_larger {
                self.finished.retain(|&done| !size.covers(done));
                self.finished.push(size);
            }
        } else if self.has_budget(limit) && (has_finished_larger || self.finished.is_empty()) {
            // The machine may have stalled. Skipping all larger inputs could leave none to compare.
        } else if size.length >= FEW_TOKENS
            && self.finished.iter().all(|done| done.length < size.length)
        {
            self.too_large.push(InputScale { magnitude: 0, ..size });
        } else {
            self.too_large.push(size);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Duration = Duration::from_secs(2);

    /// Each run is a length, a magnitude and milliseconds.
    fn after(runs: &[(u64, u64, u64)]) -> impl Fn(u64, u64) -> Option<Duration> + use<> {
        let mut history = History::default();
        for &(length, magnitude, time) in runs {
            let time = Duration::from_millis(time);
            history.add(InputScale { length, magnitude }, time, time < LIMIT, LIMIT);
        }
        move |length, magnitude| history.timeout_for(InputScale { length, magnitude }, LIMIT)
    }

    #[test]
    fn a_time_out_on_a_long_input_holds_for_all_values() {
        let timeout = after(&[(20, 1000, 5), (30, 1000, 2000)]);
        assert_eq!([timeout(30, 1), timeout(29, 1 << 60)], [None, Some(LIMIT)]);
    }

    #[test]
    fn a_time_out_on_large_values_spares_small_ones() {
        let timeout = after(&[(8, 10, 5), (3, 1 << 30, 2000)]);
        assert_eq!([timeout(3, 1 << 31), timeout(1000, 1000)], [None, Some(LIMIT)]);
    }

    #[test]
    fn one_stall_sets_no_limit() {
        assert_eq!(after(&[(2, 1, 2000)])(50, 50), Some(LIMIT));
        assert_eq!(after(&[(50, 50, 5), (2, 1, 2000)])(50, 50), Some(LIMIT));
        assert_eq!(after(&[(2, 1, 2000); 3])(2, 1), None);
    }

    #[test]
    fn only_runs_that_are_slower_than_the_rest_use_up_the_budget() {
        assert_eq!(after(&[(9, 9, 900); 20])(9, 9), Some(LIMIT));
        let runs = [[(2, 2, 5); 7], [(9, 9, 900); 7]].concat();
        assert_eq!(after(&runs)(9, 9), Some(LIMIT / SLOW));
    }
}
