//! `check`: its arguments.

pub(super) mod conventions;
mod list;
mod schema;
mod task;
mod verdict;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fmt};

use clap::Args;

use super::comparing::ToleranceOptions;
use super::input_path::InputPath;
use super::problem::{ProblemArgument, Resolved};
use super::reading::Reading;
use crate::judge::builtin::Comparison;
use crate::simd::Backend;
use conventions::{TestOptions, split_comparison_flags};
use schema::Comparing;
use task::{AnswerSource, Task};
use verdict::{CheckResult, Protocol, ResultCode};

pub(super) const USAGE: &str = "\
casemill check PROBLEM INPUT OUTPUT [ANSWER [REPORT [-appes]]] [OPTIONS]
       casemill check PROBLEM --kattis INPUT ANSWER FEEDBACK_DIR [FLAG]...";

pub(super) const EXAMPLES: &str = "\
Examples:
  ./solution < a.in | casemill check monkeys a.in -
  casemill check roy a.in a.out --all
  oj test --judge-command 'casemill check roy'
  casemill check problem.schema a.in a.out a.ans
  casemill check roy --kattis a.in a.ans feedback/ float_tolerance 1e-4 < a.out

Exit status: 0 ok, 1 wrong answer, 2 wrong output format or no OUTPUT, 3 FAIL (bad input, bad usage \
or a wrong ANSWER). With --kattis: 42 accepted, 43 rejected, 3 FAIL.";

#[derive(Args)]
pub(super) struct Arguments {
    /// A built-in problem, a schema's file, or a schema
    ///
    /// With a schema, OUTPUT is compared with ANSWER, which must be given.
    problem: ProblemArgument,
    /// The files and flags, in the order above; one file may be `-`, standard input
    #[arg(value_name = "FILE", required = true)]
    operands: Vec<PathBuf>,
    /// Take arguments and answer as Kattis and DOMjudge expect
    ///
    /// The output to judge is then standard input.
    #[arg(long)]
    kattis: bool,
    // testlib's `-appes` has one dash, so it is read as `-a ppes`.
    #[arg(short = 'a', value_parser = ["ppes"], hide = true, conflicts_with = "kattis")]
    appes: Option<String>,
    #[arg(short = 'A', value_parser = ["PPES"], hide = true, conflicts_with = "kattis")]
    upper_case_appes: Option<String>,
    /// Go on after a wrong answer, list each wrong case, and count them
    #[arg(long)]
    all: bool,
    /// With a schema: take `YES` and `yes` for the same token
    #[arg(long)]
    ignore_case: bool,
    /// With a schema: compare line by line
    ///
    /// Only blanks at a line's end and empty lines at the very end are ignored.
    #[arg(long)]
    exact_lines: bool,
    #[command(flatten)]
    numbers: ToleranceOptions,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    test: TestOptions,
}

/// Whether the command line names this command, even if it cannot be parsed.
pub(super) fn is_called() -> bool {
    env::args_os().nth(1).is_some_and(|name| name == "check")
}

/// A judge must not take bad usage for the contestant's fault, as it would the usual exit status.
pub(super) fn misused(message: impl fmt::Display) -> ExitCode {
    let message = message.to_string();
    let message = message.trim_start_matches("error: ").trim_end();
    CheckResult::new(ResultCode::Fail, message).deliver(Protocol::Testlib).1
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> ExitCode {
    match arguments.task(backend) {
        Ok((task, flags)) => task.run(arguments.answer_source(flags)),
        Err(message) => misused(message),
    }
}

impl Arguments {
    /// Also gives the flags that follow the files.
    fn task(&self, backend: Backend) -> Result<(Task<'_>, &[PathBuf]), String> {
        let is_appes = self.appes.is_some() || self.upper_case_appes.is_some();
        let (input, output, answer, flags, protocol) = match (self.kattis, &self.operands[..]) {
            (true, [input, answer, feedback, flags @ ..]) => {
                (input, Path::new("-"), Some(answer), flags, Protocol::Kattis(feedback))
            }
            (true, _) => {
                return Err("expected INPUT ANSWER FEEDBACK_DIR [FLAG...] with --kattis".into());
            }
            (false, [input, output, rest @ ..]) => {
                let protocol = match (rest, is_appes) {
                    ([] | [_], false) => Protocol::Testlib,
                    ([_, report], false) => Protocol::Report(report),
                    ([_, report], true) => Protocol::Appes(report),
                    _ => return Err("expected INPUT OUTPUT [ANSWER [REPORT [-appes]]]".into()),
                };
                (input, output.as_path(), rest.first(), &[][..], protocol)
            }
            (false, _) => return Err("expected INPUT and OUTPUT".into()),
        };
        let task = Task {
            input: InputPath(input),
            output: InputPath(output),
            answer: answer.map(|answer| InputPath(answer)),
            protocol,
            lists_all: self.all,
            options: self.reading.options(),
            backend,
        };
        if let Protocol::Report(report) | Protocol::Appes(report) = protocol {
            let inputs = [task.input, task.output].into_iter().chain(task.answer);
            InputPath(report).must_not_overwrite("REPORT", inputs.chain(self.problem.file()))?;
        }
        Ok((task, flags))
    }

    /// A tolerance among the `flags` replaces that of the options.
    fn answer_source(&self, flags: &[PathBuf]) -> Result<AnswerSource, String> {
        let (tolerance, unknown) = split_comparison_flags(flags)?;
        if let Some(flag) = unknown.first() {
            return Err(format!("unknown flag {flag:?}"));
        }
        if tolerance.is_some() && self.numbers.exact {
            return Err("--exact allows no tolerance flag".into());
        }
        match self.problem.resolve()? {
            Resolved::BuiltIn(_) if self.ignore_case || self.exact_lines => {
                Err("--ignore-case and --exact-lines are for a schema".into())
            }
            Resolved::BuiltIn(problem) => {
                let comparison = tolerance.map_or(self.numbers.comparison(), Comparison::Within);
                Ok(AnswerSource::Solver(problem, comparison))
            }
            Resolved::Schema(_) if self.all => Err("--all is for the built-in problems".into()),
            Resolved::Schema(schema) => {
                let minds_spaces =
                    flags.iter().any(|flag| flag.as_os_str() == "space_change_sensitive");
                let mut rules = self.numbers.rules(self.ignore_case, self.exact_lines);
                rules.tolerance = tolerance.or(rules.tolerance);
                rules.exact_lines |= minds_spaces;
                let has_tolerance = tolerance.is_some() || self.numbers.tolerance.is_some();
                Ok(AnswerSource::AnswerFile(schema, Comparing { rules, has_tolerance }))
            }
        }
    }
}
