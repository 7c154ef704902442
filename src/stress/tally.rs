//! How far a search has got.

use std::io;
use std::time::Duration;

use super::format::Format;
use super::sizes::SizesReached;
use super::source::Origin;
use crate::judge::{Failure, Judgement, Test, Verdict, count_tokens};
use crate::process::{ErrorTail, Usage};

/// A test, and how the program failed on it.
pub(super) struct Counterexample {
    pub test: Test,
    pub failure: Box<Failure>,
}

/// One finished run, without what is needed only if it failed.
pub(super) struct Trial {
    result: TrialResult,
    usage: Option<Usage>,
    /// The input's bytes and tokens.
    length: (u64, u64),
    sizes: SizesReached,
}

enum TrialResult {
    Right,
    Unjudged,
    Unfinished,
    Refused(ErrorTail),
    Undecided(Counterexample),
    Failed(Counterexample),
}

impl Trial {
    pub fn new(test: Test, judgement: Judgement, format: Option<&Format<'_>>) -> io::Result<Trial> {
        let sizes = match (&judgement.verdict, format) {
            (Verdict::Right | Verdict::Undecided(_), Some(it)) => {
                SizesReached::of(it, &test.input, true)
            }
            (Verdict::Unjudged, Some(it)) => SizesReached::of(it, &test.input, false),
            _ => SizesReached::default(),
        };
        let length = (test.input.len(), count_tokens(&mut test.input.reader()?)?);
        let result = match judgement.verdict {
            Verdict::Right => TrialResult::Right,
            Verdict::Unjudged => TrialResult::Unjudged,
            Verdict::Unfinished => TrialResult::Unfinished,
            Verdict::Refused(reason) => TrialResult::Refused(reason),
            Verdict::Undecided(failure) => TrialResult::Undecided(Counterexample { test, failure }),
            Verdict::Failed(failure) => TrialResult::Failed(Counterexample { test, failure }),
        };
        Ok(Trial { result, usage: judgement.usage, length, sizes })
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.result, TrialResult::Failed(_))
    }
}

/// What became of the runs that did not fail.
#[derive(Default)]
pub(crate) struct Tally {
    /// The runs on inputs from files.
    pub tests: u64,
    /// Of those, the ones on remembered counterexamples.
    pub remembered: u64,
    /// The runs on generated inputs.
    pub runs: u64,
    /// Of all runs, those whose output was judged.
    pub judged: u64,
    /// Of those, the ones on generated inputs.
    pub judged_runs: u64,
    /// Of all runs, those that a sanitizer made too slow or too large.
    pub unfinished: u64,
    /// The inputs that the validator refused, and what it wrote about the first.
    pub refused: u64,
    pub first_refusal: Option<ErrorTail>,
    /// The bytes and the tokens of the longest input that was judged.
    pub longest_judged: (u64, u64),
    pub sizes: SizesReached,
    /// The greatest wall time, which is what the time limit is for.
    pub slowest: Option<(Duration, Origin)>,
    /// In bytes.
    pub peak_memory: Option<(u64, Origin)>,
    /// The first run that failed unless the answers are real.
    pub(super) undecided: Option<(Origin, Counterexample)>,
}

impl Tally {
    pub fn passed(&self) -> u64 {
        self.tests + self.runs
    }

    pub fn undecided_origin(&self) -> Option<&Origin> {
        self.undecided.as_ref().map(|(origin, _)| origin)
    }

    /// Counts a run, or gives it back if it failed.
    pub(super) fn add(&mut self, origin: Origin, trial: Trial) -> Option<(Origin, Counterexample)> {
        let Trial { result, usage, length, sizes } = trial;
        let is_judged = matches!(result, TrialResult::Right | TrialResult::Undecided(_));
        match result {
            TrialResult::Failed(found) => return Some((origin, found)),
            TrialResult::Refused(reason) => {
                self.refused += 1;
                self.first_refusal.get_or_insert(reason);
                return None;
            }
            TrialResult::Undecided(found) => {
                self.undecided.get_or_insert((origin.clone(), found));
            }
            TrialResult::Right | TrialResult::Unjudged => {}
            TrialResult::Unfinished => self.unfinished += 1,
        }
        let is_generated = matches!(origin, Origin::Run { .. });
        self.runs += u64::from(is_generated);
        self.tests += u64::from(!is_generated);
        self.remembered += u64::from(matches!(origin, Origin::Remembered));
        if is_judged {
            self.judged += 1;
            self.judged_runs += u64::from(is_generated);
            self.longest_judged = self.longest_judged.max(length);
        }
        self.sizes.add(sizes);
        keep_greatest(&mut self.slowest, usage.map(|usage| usage.wall_time), &origin);
        keep_greatest(&mut self.peak_memory, usage.and_then(|usage| usage.peak_memory), &origin);
        None
    }
}

fn keep_greatest<T: Copy + Ord>(
    greatest: &mut Option<(T, Origin)>,
    value: Option<T>,
    origin: &Origin,
) {
    if value > greatest.as_ref().map(|(value, _)| *value) {
        *greatest = value.map(|value| (value, origin.clone()));
    }
}
