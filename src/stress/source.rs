//! Where the inputs of a search come from.

use std::{fmt, io};

use crate::judge::{IsCancelled, Judgement, RunError, Test, Verdict};

/// In bytes. Longer inputs take too long to edit, and an edit changes too little of them.
pub(crate) const MAX_FEEDBACK: usize = 8 << 10;

pub(crate) trait Source: Sync {
    /// The test with this index, from 0. It must not depend on how many jobs there are.
    fn test(&self, index: u64, is_cancelled: IsCancelled<'_>) -> Result<Test, RunError>;

    /// Of the run that has this many before it.
    fn origin(&self, index: u64) -> Origin;

    /// No test from `index` on depends on the runs that are fewer than this many before it.
    fn lag(&self, _index: u64) -> u64 {
        u64::MAX
    }

    /// Whether the test is meant to be a small one.
    fn is_small(&self, _index: u64) -> bool {
        false
    }

    /// Makes the *follow-ups* of the test with this index: further runs that must be made one after
    /// another, since each depends on the output of the one before. `run` returns `None` to end them.
    fn follow_up(&self, _index: u64, _first: &Feedback, _run: &mut RunFollowUp<'_>) {}

    /// Is told of each run on a short input, in order. A follow-up has the index of its test.
    fn learn(&self, _index: u64, _feedback: &Feedback) {}
}

pub(crate) type RunFollowUp<'a> = dyn FnMut(Vec<u8>) -> Option<Feedback> + 'a;

/// What a source can learn from a run.
#[derive(Clone)]
pub(crate) struct Feedback {
    pub input: Vec<u8>,
    /// The start of what the program under test printed, or `None` if the validator refused the
    /// input. The trusted answer would not do, since the clock decides whether there is one.
    pub output: Option<Vec<u8>>,
}

impl Feedback {
    /// `None` if the input is long.
    pub fn of(test: &Test, judgement: &Judgement) -> io::Result<Option<Feedback>> {
        if test.input.len() > MAX_FEEDBACK as u64 {
            return Ok(None);
        }
        let was_run = !matches!(judgement.verdict, Verdict::Refused(_));
        let output = was_run.then(|| judgement.output.head(MAX_FEEDBACK)).transpose()?;
        Ok(Some(Feedback { input: test.input.head(MAX_FEEDBACK)?, output }))
    }
}

/// Which input a run had, so that a user can get it again.
#[derive(Clone)]
pub(crate) enum Origin {
    /// It was generated. `run` counts from 1, and the user's own generator got `generator_seed`.
    Run { run: u64, seed: u64, generator_seed: Option<u64> },
    /// A test's file, with its name as a message shows it.
    File(String),
    /// A counterexample of an earlier search, from the cache.
    Remembered,
    /// The file of `--input`.
    Given,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Origin::Run { run, seed, generator_seed } => {
                write!(f, "run {run} of seed {seed}")?;
                generator_seed.map_or(Ok(()), |seed| write!(f, " (the generator got {seed})"))
            }
            Origin::File(name) => f.write_str(name),
            Origin::Remembered => f.write_str("a remembered counterexample"),
            Origin::Given => f.write_str("the given input"),
        }
    }
}

/// Inputs that exist already.
impl Source for Vec<(Origin, Test)> {
    fn test(&self, index: u64, _: IsCancelled<'_>) -> Result<Test, RunError> {
        // A copy that shared the brute force's answer would keep it for as long as the list lives.
        let test = &self[index as usize].1;
        Ok(Test::new(test.input.clone(), test.given_answer.clone()))
    }

    fn origin(&self, index: u64) -> Origin {
        self[index as usize].0.clone()
    }
}
