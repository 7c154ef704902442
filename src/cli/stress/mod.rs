//! `stress`.

mod arguments;
mod outcome;
mod record;
mod session;

use std::io::Read;
use std::process::ExitCode;

pub(super) use arguments::{Arguments, EXAMPLES};

use super::generate::fresh_seed;
use super::reading::{InputPath, flag};
use super::{fail, say};
use crate::Error;
use crate::engine::Tuning;
use crate::error::Hint;
use crate::harness::builtin::{self, Builtin, Schedule};
use crate::input::{Decoded, read_failure};
use crate::number::Interval;
use crate::problem::testing::Table;
use crate::problem::with_solver;
use crate::tokenize::Backend;
use session::Session;

/// In a run of an input that may hold several: enough to catch what one case leaves to the next.
const SEVERAL_CASES: Interval<u64> = Interval::new(2, 4);

/// An input is held in memory, several times over while it shrinks.
const MAX_VALUES: u64 = 1 << 26;

pub(super) fn run(arguments: &Arguments, backend: Backend) -> ExitCode {
    // A given input needs no luck, and should shrink the same way each time.
    let seed = arguments.seed.or(arguments.input.as_ref().map(|_| 0)).unwrap_or_else(fresh_seed);
    let session = Session::new(arguments, seed);
    let result = match arguments.problem {
        Some(problem) => with_solver!(problem, P => with_builtin::<P>(session, backend)),
        None => without_problem(session),
    };
    result.unwrap_or_else(|message| fail(message).into())
}

fn with_builtin<P: Table>(session: Session<'_>, backend: Backend) -> Result<ExitCode, String> {
    let arguments = session.arguments;
    let bounds = arguments.bounds.resolve::<P>()?;
    let usual_cases =
        if bounds.allows_many_cases::<P>() { SEVERAL_CASES } else { Interval::only(1) };
    let cases = arguments.cases.unwrap_or(usual_cases);
    let max_values =
        P::max_values(bounds.header.map(|counts| counts.high)).saturating_mul(cases.high);
    if max_values > MAX_VALUES && arguments.input.is_none() && arguments.generator.is_none() {
        return Err(format!(
            "one run could have more than {MAX_VALUES} values; lower the bounds or --cases, or \
             use `gen` and `check`, which have no such limit"
        ));
    }
    let problem = &Builtin::<P> {
        schedule: Schedule::new(bounds, cases, arguments.shape, session.seed, arguments.passes()),
        comparison: arguments.judging.comparison(),
        tuning: Tuning::new(backend),
    };
    let given = read_input(arguments, |path, text| {
        let refusal = problem.refusal(&text, &mut |notice| say(path.remark(&notice)));
        if let Some(why) = refusal.map_err(|error| cannot_use(path, &error))? {
            say(format_args!("warning: a judge would refuse this input: {why}"));
        }
        Ok(text)
    })?;
    let session = Session {
        name: P::NAME,
        source: Some(problem),
        format: Some(problem),
        oracle: Some(problem),
        output_limit: builtin::output_limit,
        ..session
    };
    session.run(given)
}

fn without_problem(session: Session<'_>) -> Result<ExitCode, String> {
    let given = read_input(session.arguments, |_, text| Ok(text))?;
    session.run(given)
}

/// The file of `--input`, unpacked and then passed through `check`.
fn read_input(
    arguments: &Arguments,
    check: impl FnOnce(InputPath<'_>, Vec<u8>) -> Result<Vec<u8>, String>,
) -> Result<Option<Vec<u8>>, String> {
    let Some(path) = arguments.input.as_deref().map(InputPath) else { return Ok(None) };
    let mut text = Vec::new();
    let read = Decoded::open(path.reader()?).and_then(|mut source| source.read_to_end(&mut text));
    read.map_err(|error| path.describe(&read_failure(error).into()))?;
    check(path, text).map(Some)
}

/// The reader's hint may be an option that `stress` lacks.
fn cannot_use(path: InputPath<'_>, error: &Error) -> String {
    let mut message = path.describe(error);
    if let Some(hint @ (Hint::Comma | Hint::Nbsp | Hint::SkipLines(_))) = error.cause.hint() {
        let flag = flag(hint);
        let option = flag.split(' ').next().unwrap_or_default();
        message += &format!(
            "\nnote: {option} is for `solve` and `check`; `stress` gives the file to your program \
             as it is, so fix the file"
        );
    }
    message
}
