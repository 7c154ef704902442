//! A schema as the source of a search's inputs.
//!
//! | file | decides |
//! | --- | --- |
//! | `schedule` | which runs are large, and which technique each of the others uses |
//! | `profiles` | the sizes and values of the inputs that are drawn |
//! | `corpus` | which inputs are kept for mutation |
//! | `inputs` | each run's input, from those three |

mod corpus;
mod inputs;
mod profiles;
mod schedule;

use std::path::Path;
use std::{fs, io};

pub(crate) use inputs::{Inputs, MAX_INPUT, Request};
#[cfg(test)]
pub(crate) use {inputs::lag, schedule::Technique};

use super::source::{Feedback, MAX_FEEDBACK, Origin, RunFollowUp, Source};
use crate::judge::{IsCancelled, RunError, Test};
use crate::process::{Data, DataWriter};
use crate::schema::generate::GenerateError;

/// In bytes. A longer file is not a contest solution.
const MAX_SOURCE: u64 = 1 << 20;

pub(crate) struct SchemaSource<'a> {
    pub inputs: Inputs<'a>,
    /// Whether inputs go to files as they are made, so that they may be longer than [`MAX_INPUT`].
    pub is_streamed: bool,
    /// Words the reason why no input could be made.
    pub describe: &'a (dyn Fn(GenerateError) -> String + Sync),
}

impl SchemaSource<'_> {
    /// Makes a test a starting point of mutation, if it is short.
    pub fn add_test(&self, input: &Data) -> io::Result<()> {
        if input.len() <= MAX_FEEDBACK as u64 {
            self.inputs.add_test(&input.load()?);
        }
        Ok(())
    }

    /// Takes the literals of a program, if this word of its command names a short text file.
    pub fn add_source(&self, path: &Path) {
        let is_short = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_SOURCE);
        let source = is_short.then(|| fs::read(path).ok()).flatten();
        if let Some(source) = source.filter(|source| !source.contains(&0)) {
            self.inputs.add_source(&source);
        }
    }

    /// Random valid inputs, many of which have a little fewer than `tokens` tokens. There may be no
    /// end.
    pub(super) fn fresh_inputs(&self, tokens: u64) -> impl Iterator<Item = Vec<u8>> {
        (0..).map_while(move |index| self.inputs.small_input(index, tokens / 2))
    }
}

impl Source for SchemaSource<'_> {
    fn test(&self, index: u64, _: IsCancelled<'_>) -> Result<Test, RunError> {
        let described = |error| RunError::Other((self.describe)(error));
        if !self.is_streamed {
            return Ok(Test::new(self.inputs.input(index).map_err(described)?.into(), None));
        }
        let mut input = DataWriter::new();
        self.inputs.write(index, &mut input).map_err(described)?;
        Ok(Test::new(input.finish()?, None))
    }

    fn origin(&self, index: u64) -> Origin {
        Origin::Run { run: index + 1, seed: self.inputs.request.seed, generator_seed: None }
    }

    fn lag(&self, index: u64) -> u64 {
        inputs::lag(index)
    }

    fn is_small(&self, index: u64) -> bool {
        // If inputs must be streamed, even the least may be huge.
        !self.is_streamed && self.inputs.is_small(index)
    }

    fn follow_up(&self, index: u64, first: &Feedback, run: &mut RunFollowUp<'_>) {
        self.inputs.follow_up(index, first, run);
    }

    fn learn(&self, index: u64, feedback: &Feedback) {
        self.inputs.learn(index, feedback);
    }
}
