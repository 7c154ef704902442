//! A built-in problem as `stress` sees it.

mod input;
mod schedule;
mod steps;

use std::marker::PhantomData;

pub(crate) use schedule::Schedule;

use super::judge::{Comparison, Fault, Judge, explained, printed};
use super::observer::{Record, check, fitted};
use super::stress::{Expected, FailureKind, Inputs, Note, Oracle, RunError};
use super::validate::validate;
use crate::engine::{Notify, Options, Tuning};
use crate::error::Error;
use crate::problem::testing::Table;
use crate::shrink::{Predicate, Shrinkable, Shrinker, Stopped};
use input::Input;

pub(crate) struct Builtin<P> {
    pub schedule: Schedule,
    pub comparison: Comparison,
    pub tuning: Tuning,
    pub problem: PhantomData<fn() -> P>,
}

impl<P: Table> Builtin<P> {
    /// Fails if `solve` cannot read `text`. Otherwise says why a judge would refuse it, if one would.
    pub fn refusal(&self, text: &[u8], notify: Notify) -> Result<Option<String>, Error> {
        let bounds = &self.schedule.bounds;
        Record::<P>::of(text, bounds.counted, &self.tuning, notify)?;
        Ok(match validate::<P>(&mut &*text, bounds, true) {
            Ok(cases @ 2..) if !bounds.allows_many_cases::<P>() => {
                Some(format!("it has {cases} cases, and the statement allows one"))
            }
            result => result.err().map(|error| error.to_string()),
        })
    }

    fn parse(&self, text: &[u8]) -> Option<Input<P>> {
        Input::parse(text, self.schedule.bounds, &self.tuning, &mut |_| {}).ok()
    }
}

impl<P: Table> Inputs for Builtin<P> {
    fn generate(&self, run: u64) -> Vec<u8> {
        self.schedule.input::<P>(run)
    }

    fn shrink(&self, text: &[u8], predicate: &mut dyn Predicate) -> Result<(), Stopped> {
        let Some(input) = self.parse(text) else { return Ok(()) };
        let mut shrinker = Shrinker::new(input, predicate);
        shrinker.shrink()?;
        // Shrinking can end where no single step helps, although a shorter input fails too.
        let fresh = Schedule { seed: !self.schedule.seed, runs: 1000, ..self.schedule };
        for run in 0..if (2..=64).contains(&shrinker.best().size()) { 200 } else { 0 } {
            let input = self.parse(&fresh.input::<P>(run));
            if let Some(input) = input.filter(|input| input.size() < shrinker.best().size())
                && shrinker.offer(input)?
            {
                shrinker.shrink()?;
            }
        }
        Ok(())
    }

    fn notes(&self, text: &[u8]) -> Vec<Note> {
        let Some(input) = self.parse(text) else { return Vec::new() };
        let size = input.cases.iter().map(|case| case.header[0]).max().unwrap_or(0);
        // Any reading of a statement allows a size of 100.
        let is_assumed = P::IS_SIZE_ASSUMED && size > 100 && input.bounds.header[0] == P::SIZE;
        let layout = (input.text() != text).then_some(Note::Layout);
        layout
            .into_iter()
            .chain(is_assumed.then_some(Note::AssumedSize { size, limit: P::SIZE.high }))
            .collect()
    }
}

impl<P: Table> Oracle for Builtin<P> {
    fn judge(
        &self,
        mut input: &[u8],
        mut output: &[u8],
    ) -> Result<Option<(FailureKind, String)>, RunError> {
        let mut judges = [Judge::<P>::new(&mut output, self.comparison, self.tuning.backend)];
        let options = Options::new().counted(self.schedule.bounds.counted);
        let tuning = fitted(&self.tuning, input);
        check(&mut input, &mut judges, &options, &tuning, &mut |_| {}).map_err(RunError::Judge)?;
        match judges[0].fault.take() {
            None => Ok(None),
            Some(Fault::WrongAnswer(why)) => Ok(Some((FailureKind::WrongAnswer, why))),
            Some(Fault::WrongFormat(why)) => Ok(Some((FailureKind::WrongFormat, why))),
            Some(Fault::Unreadable(error)) => Err(RunError::Judge(error)),
        }
    }

    fn expected(&self, input: &[u8]) -> Result<Expected, RunError> {
        let record =
            Record::<P>::of(input, self.schedule.bounds.counted, &self.tuning, &mut |_| {});
        let answers = record.map_err(RunError::Judge)?.answers;
        let lines = |line: fn(&P::Answer, Comparison) -> String| -> String {
            answers.iter().map(|answer| line(answer, self.comparison) + "\n").collect()
        };
        Ok(Expected { answers: lines(printed::<P>), explained: lines(explained::<P>) })
    }
}
