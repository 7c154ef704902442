//! What `stress` and `test` share: the options that set up the judge, and their wording.

pub(super) mod files;
mod options;
pub(super) mod wording;

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

pub(super) use options::{JudgeOptions, UserCommand, command};

use super::fail;
pub(super) use super::parsers::ResultFormat;
use crate::judge::{
    Brute, BuiltInSolver, Convention, Helper, Interactor, Judge, JuryProgram, Oracle, OutputLimit,
    Role, RunError, UserChecker,
};
use crate::process::{BuildMode, Limits, OnSignal, Program, Supervisor};
use crate::stress::Format;

/// The time limit of a helper: a multiple of the ordinary limit, and a minimum.
const HELPER_TIME: (u32, Duration) = (5, Duration::from_secs(10));

/// In bytes. A helper gets at least this much, whatever the program under test may have.
const USUAL_OUTPUT: u64 = 256 << 20;
const USUAL_MEMORY: u64 = 2 << 30;

/// A built-in problem's case takes four bytes or more, so this leaves room for the longest token as
/// each answer.
const BUILT_IN_OUTPUT: OutputLimit = OutputLimit { base: 1 << 20, per_input_byte: 65 };

/// Runs `work`, and then ends every process that it left. A signal that came meanwhile is raised
/// after `present`, so that the user still gets the result. `work` leaves its progress in `state`.
pub(super) fn supervised<S, T>(
    mut state: S,
    work: impl FnOnce(&mut S, &Supervisor) -> Result<T, RunError>,
    present: impl FnOnce(S, Result<T, RunError>) -> ExitCode,
) -> ExitCode {
    let supervisor = match Supervisor::new(OnSignal::Defer) {
        Ok(supervisor) => supervisor,
        Err(message) => return fail(message).into(),
    };
    let result = work(&mut state, &supervisor);
    supervisor.finish();
    // A signal also ends a compiler, and that failure is not worth reporting.
    let stopped = |error| if supervisor.is_interrupted() { RunError::Stopped } else { error };
    let exit = present(state, result.map_err(stopped));
    supervisor.raise_deferred_signal();
    exit
}

/// The user's programs that are not the judge's.
pub(super) struct Programs<'a> {
    pub solutions: Vec<&'a [OsString]>,
    pub generator: Option<&'a UserCommand>,
    /// The time that the brute force may take.
    pub brute_time: Duration,
}

pub(super) struct Built<'a> {
    pub judge: Judge<'a>,
    pub solutions: Vec<Program>,
    pub generator: Option<Helper<'a>>,
}

impl JudgeOptions {
    pub fn helper_time(&self) -> Duration {
        self.timeout.saturating_mul(HELPER_TIME.0).max(HELPER_TIME.1)
    }

    /// Builds all the programs side by side, and sets up the judge.
    pub fn build<'a>(
        &self,
        programs: Programs<'_>,
        format: Option<&'a Format<'a>>,
        supervisor: &'a Supervisor,
    ) -> Result<Built<'a>, RunError> {
        let bounds = format.and_then(|format| format.built_in);
        let refuse = |message: &str| Err(RunError::Other(message.into()));
        if bounds.is_some() && self.brute.is_none() && self.exact_lines {
            return refuse(
                "--exact-lines needs --brute, since a built-in problem has its own checker",
            );
        }
        if self.kattis && self.interactor.is_some() && self.checker.is_some() {
            return refuse(
                "under --kattis the interactor gives the verdict, so there is no --checker",
            );
        }
        let helpers = [
            (self.brute.as_ref(), BuildMode::Solution),
            (self.checker.as_ref(), BuildMode::Helper),
            (self.interactor.as_ref(), BuildMode::Helper),
            (self.validator.as_ref(), BuildMode::Helper),
            (programs.generator, BuildMode::Helper),
        ];
        let mode = if self.sanitize { BuildMode::Sanitized } else { BuildMode::Solution };
        let mut commands: Vec<_> = programs.solutions.iter().map(|&words| (words, mode)).collect();
        commands.extend(helpers.iter().filter_map(|&(given, mode)| Some((&*given?.words, mode))));
        let built = Program::build_all(&commands, supervisor)?;
        if self.sanitize && !built.iter().any(Program::is_sanitized) {
            return refuse(
                "--sanitize builds the program itself, so give its C or C++ source file",
            );
        }
        let starts_quickly = built.iter().any(Program::has_quick_start).into();
        let mut built = built.into_iter();
        let solutions = built.by_ref().take(programs.solutions.len()).collect();
        let [brute, checker, interactor, validator, generator] =
            helpers.map(|(given, _)| given.and_then(|_| built.next()));

        let helper = |role, program: Option<Program>| {
            let limits = Limits {
                time: if role == Role::Brute { programs.brute_time } else { self.helper_time() },
                output: self.output_limit.unwrap_or(0).max(USUAL_OUTPUT),
                memory: Some(self.memory.max(USUAL_MEMORY)),
            };
            program.map(|program| Helper { role, program, supervisor, limits })
        };
        let convention = if self.kattis { Convention::Kattis } else { Convention::Testlib };
        let jury = |role, program| {
            helper(role, program).map(|helper| JuryProgram::new(helper, convention)).transpose()
        };
        let built_in = format.zip(bounds).map(|(format, bounds)| BuiltInSolver {
            problem: bounds.problem,
            counted: bounds.counted,
            comparison: self.numbers.comparison(),
            tuning: format.tuning,
        });
        let oracle = Oracle::new(
            built_in,
            helper(Role::Brute, brute).map(Brute::new),
            jury(Role::Checker, checker)?.map(UserChecker),
            self.numbers.rules(self.ignore_case, self.exact_lines),
            self.numbers.tolerance.is_some(),
        );
        let judge = Judge {
            supervisor,
            timeout: self.timeout,
            memory: self.memory,
            output_limit: match self.output_limit {
                None if bounds.is_some() => BUILT_IN_OUTPUT,
                limit => OutputLimit { base: limit.unwrap_or(USUAL_OUTPUT), per_input_byte: 0 },
            },
            oracle,
            validator: helper(Role::Validator, validator),
            interactor: jury(Role::Interactor, interactor)?.map(Interactor),
            starts_quickly,
            cases: format.map(|format| format as _),
        };
        Ok(Built { judge, solutions, generator: helper(Role::Generator, generator) })
    }
}
