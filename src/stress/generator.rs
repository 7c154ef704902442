//! Takes inputs from the user's own generator.

use std::ffi::OsString;

use super::format::Format;
use super::source::{Origin, Source};
use crate::base::rng::Rng;
use crate::judge::show::ending;
use crate::judge::{Attempt, Helper, IsCancelled, RunError, Test, Variety};
use crate::process::Data;

const PLACEHOLDER: &str = "{seed}";

/// An empty input may be valid, but a generator that starts with this many writes elsewhere.
const MOST_EMPTY_INPUTS: u64 = 32;

pub(crate) struct UserGenerator<'a> {
    helper: Helper<'a>,
    format: Option<&'a Format<'a>>,
    seed: u64,
    inputs: Variety,
}

impl<'a> UserGenerator<'a> {
    pub fn new(helper: Helper<'a>, seed: u64, format: Option<&'a Format<'a>>) -> UserGenerator<'a> {
        UserGenerator { helper, format, seed, inputs: Variety::default() }
    }

    /// Whether it has written two different inputs.
    pub fn has_varied(&self) -> bool {
        self.inputs.has_varied()
    }

    /// A seed that fits a C `int`. From consecutive ones, linear congruential generators such as
    /// `java.util.Random` would draw nearly the same first number.
    fn generator_seed(&self, index: u64) -> u64 {
        Rng::new(self.seed, index).below(1 << 31)
    }

    fn arguments(&self, seed: &str) -> Vec<OsString> {
        let given = self.helper.program.arguments();
        let filled = |word: &OsString| {
            word.to_str().map_or(word.clone(), |word| word.replace(PLACEHOLDER, seed).into())
        };
        let mut arguments: Vec<_> = given.iter().map(filled).collect();
        if arguments == given {
            arguments.push(seed.into());
        }
        arguments
    }

    /// Otherwise the program would be blamed for what it does without an input.
    fn require_some_output(&self, is_cancelled: IsCancelled<'_>) -> Result<(), RunError> {
        for index in 1..MOST_EMPTY_INPUTS {
            if !self.test(index, is_cancelled)?.input.is_empty() {
                return Ok(());
            }
        }
        Err(RunError::Other(format!(
            "the generator {} wrote nothing with {MOST_EMPTY_INPUTS} seeds; does it write to a file \
             in place of its standard output, or never call its main function?",
            self.helper.program
        )))
    }

    fn generate(&self, index: u64, attempt: Attempt<'_>) -> Result<Test, RunError> {
        let seed = self.generator_seed(index).to_string();
        let helper = self.helper.with_arguments(self.arguments(&seed));
        let execution = helper.run(&Data::default(), attempt)?;
        let written = &execution.stdout;
        let input = match self.format {
            _ if !execution.ending.is_success() => {
                Err(format!("failed with seed {seed}: {}", ending(&execution, helper.limits)))
            }
            Some(format) => (format.tidied(written)?)
                .map_err(|fault| format!("wrote an invalid input with seed {seed}: {fault}")),
            None => Ok(written.clone()),
        };
        let blame = |what| RunError::Helper(helper.blame(what, written, execution.stderr));
        let input = input.map_err(blame)?;
        self.inputs.add(&input)?;
        Ok(Test::new(input, None))
    }
}

impl Source for UserGenerator<'_> {
    fn test(&self, index: u64, is_cancelled: IsCancelled<'_>) -> Result<Test, RunError> {
        let is_quick = self.helper.program.has_quick_start();
        let test = match self.generate(index, Attempt { is_quick, is_cancelled }) {
            Err(RunError::Helper(_)) if is_quick => {
                self.generate(index, Attempt { is_quick: false, is_cancelled })
            }
            result => result,
        }?;
        if index == 0 && test.input.is_empty() {
            self.require_some_output(is_cancelled)?;
        }
        Ok(test)
    }

    fn origin(&self, index: u64) -> Origin {
        let generator_seed = Some(self.generator_seed(index));
        Origin::Run { run: index + 1, seed: self.seed, generator_seed }
    }
}
