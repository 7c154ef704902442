//! `check`.

mod verdict;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fmt};

use clap::Args;

use super::bounds::spelling;
use super::reading::{InputPath, Reading};
use super::say;
use crate::Problem;
use crate::engine::Tuning;
use crate::harness::counted;
use crate::harness::judge::{Comparison, Fault, Judge};
use crate::harness::observer::check;
use crate::input::uninterrupted;
use crate::number::MAX_PLACES;
use crate::problem::testing::{Statement, Tolerance};
use crate::problem::with_solver;
use crate::tokenize::Backend;
use verdict::{Outcome, Protocol, Verdict};

pub(super) const USAGE: &str = "\
casemill check <PROBLEM> <INPUT> <OUTPUT> [ANSWER [REPORT [-appes]]] [OPTIONS]
       casemill check <PROBLEM> --kattis <INPUT> <ANSWER> <FEEDBACK_DIR> [FLAG]... [OPTIONS] < OUTPUT";

pub(super) const EXAMPLES: &str = "\
Examples:
  ./solution < a.in | casemill check monkeys a.in -
  oj test --judge-command 'casemill check roy'
  casemill check roy --kattis a.in a.ans feedback/ float_tolerance 1e-4 < a.out

Exit status: 0 ok, 1 wrong answer, 2 wrong output format, 3 FAIL (bad input, bad usage or a wrong
ANSWER). With --kattis: 42 accepted, 43 rejected, 3 FAIL.";

#[derive(Args)]
pub(super) struct Arguments {
    /// The problem that the input is for
    problem: Problem,
    /// The files and flags, in the order above; one file may be `-`, standard input
    #[arg(value_name = "FILE", required = true)]
    operands: Vec<PathBuf>,
    /// Take arguments and answer as Kattis and DOMjudge expect
    #[arg(long)]
    kattis: bool,
    // testlib's `-appes` has one dash, so it is read as `-a ppes`.
    #[arg(short = 'a', value_parser = ["ppes"], hide = true, conflicts_with = "kattis")]
    appes: Option<String>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reading: Reading,
}

// Which answers count as right, for `check` and `stress`.
#[derive(Args)]
pub(super) struct Judging {
    /// How far a mean may be from the exact one [default: 1e-6]
    #[arg(long, value_name = "E", value_parser = limit, allow_hyphen_values = true)]
    tolerance: Option<i128>,
    /// Accept only the very tokens that `solve` prints
    #[arg(long, conflicts_with = "tolerance")]
    exact: bool,
}

impl Judging {
    pub fn comparison(&self) -> Comparison {
        match self.tolerance {
            Some(absolute) => Comparison::Within(Tolerance { absolute, relative: 0 }),
            None if self.exact => Comparison::Exact,
            None => Comparison::Within(Tolerance::DEFAULT),
        }
    }
}

/// Times 10^18.
fn limit(text: &str) -> Result<i128, String> {
    let limit = spelling(text)?.to_decimal().ok().filter(|limit| !limit.negative);
    let limit = limit.ok_or_else(|| format!("a tolerance must be from 0 to 2^63, found {text}"))?;
    Ok(limit.scaled(MAX_PLACES))
}

/// Whether the command line names this command, even if it cannot be parsed.
pub(super) fn is_called() -> bool {
    env::args_os().nth(1).is_some_and(|name| name == "check")
}

/// A judge must not take bad usage for the contestant's fault, as it would the usual exit status.
pub(super) fn misused(message: impl fmt::Display) -> ExitCode {
    let message = message.to_string();
    let message = message.trim_start_matches("error: ").trim_end();
    Verdict::new(Outcome::Fail, message).deliver(Protocol::Testlib)
}

/// What the operands say.
struct Task<'a> {
    input: InputPath<'a>,
    output: InputPath<'a>,
    answer: Option<InputPath<'a>>,
    flags: &'a [PathBuf],
    protocol: Protocol<'a>,
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> ExitCode {
    let task = match Task::new(arguments) {
        Ok(task) => task,
        Err(message) => return misused(message),
    };
    let mut remarks = Vec::new();
    let verdict =
        with_solver!(arguments.problem, P => task.judge::<P>(arguments, backend, &mut remarks));
    let exit =
        verdict.unwrap_or_else(|why| Verdict::new(Outcome::Fail, why)).deliver(task.protocol);
    // Harnesses read the verdict from the start of standard error.
    remarks.iter().for_each(say);
    exit
}

impl<'a> Task<'a> {
    fn new(arguments: &'a Arguments) -> Result<Task<'a>, &'static str> {
        let (input, output, answer, flags, protocol) =
            match (arguments.kattis, &arguments.operands[..]) {
                (true, [input, answer, feedback, flags @ ..]) => {
                    (input, Path::new("-"), Some(answer), flags, Protocol::Kattis(feedback))
                }
                (true, _) => {
                    return Err("expected INPUT ANSWER FEEDBACK_DIR [FLAG...] with --kattis");
                }
                (false, [input, output, rest @ ..]) => {
                    let protocol = match (rest, arguments.appes.is_some()) {
                        ([] | [_], false) => Protocol::Testlib,
                        ([_, report], false) => Protocol::Report(report),
                        ([_, report], true) => Protocol::Appes(report),
                        _ => return Err("expected INPUT OUTPUT [ANSWER [REPORT [-appes]]]"),
                    };
                    (input, output.as_path(), rest.first(), &[][..], protocol)
                }
                (false, _) => return Err("expected INPUT and OUTPUT"),
            };
        let answer = answer.map(|answer| InputPath(answer));
        Ok(Task { input: InputPath(input), output: InputPath(output), answer, flags, protocol })
    }

    /// An error is the reason for a FAIL.
    fn judge<P: Statement>(
        &self,
        arguments: &Arguments,
        backend: Backend,
        remarks: &mut Vec<String>,
    ) -> Result<Verdict, String> {
        let comparison = self.comparison(&arguments.judging)?;
        let files = [self.input, self.output].into_iter().chain(self.answer);
        if files.filter(|file| file.is_standard_input()).count() > 1 {
            return Err("only one file can be standard input".into());
        }
        let (mut input, mut output) = (self.input.reader()?, self.output.reader()?);
        let mut answer = self.answer.map(unless_empty).transpose()?.flatten();
        let mut judges = vec![Judge::<P>::new(&mut output, comparison, backend)];
        judges.extend(answer.as_mut().map(|answer| Judge::new(answer, comparison, backend)));

        let (options, tuning) = (arguments.reading.options(), Tuning::new(backend));
        let notify = &mut |notice| remarks.push(self.input.remark(&notice));
        let cases = check(&mut input, &mut judges, &options, &tuning, notify)
            .map_err(|error| self.input.describe(&error))?;

        let mut faults = judges.into_iter().map(|judge| judge.fault);
        match (faults.next().flatten(), self.answer.zip(faults.next().flatten())) {
            (_, Some((path, Fault::Unreadable(error)))) => Err(path.describe(&error)),
            (_, Some((path, Fault::WrongAnswer(why) | Fault::WrongFormat(why)))) => {
                Err(format!("the answer file {path} is wrong: {why}"))
            }
            (Some(Fault::Unreadable(error)), _) => Err(self.output.describe(&error)),
            (Some(Fault::WrongAnswer(why)), _) => Ok(Verdict::new(Outcome::WrongAnswer, why)),
            (Some(Fault::WrongFormat(why)), _) => Ok(Verdict::new(Outcome::WrongFormat, why)),
            (None, None) => Ok(Verdict::new(Outcome::Ok, counted(cases, "case"))),
        }
    }

    /// A tolerance among the flags replaces that of the options.
    fn comparison(&self, judging: &Judging) -> Result<Comparison, String> {
        let mut flags = self.flags.iter().map(|flag| flag.to_string_lossy());
        let mut tolerance = None;
        while let Some(flag) = flags.next() {
            let (is_absolute, is_relative) = match &*flag {
                "float_tolerance" => (true, true),
                "float_absolute_tolerance" => (true, false),
                "float_relative_tolerance" => (false, true),
                // The default validator's other flags, which a package may pass to any validator.
                "case_sensitive" | "space_change_sensitive" => continue,
                _ => return Err(format!("unknown flag {flag:?}")),
            };
            let value = flags.next().ok_or_else(|| format!("{flag} needs a number after it"))?;
            let value = limit(&value).map_err(|why| format!("{flag}: {why}"))?;
            let Tolerance { absolute, relative } = tolerance.get_or_insert(Tolerance::NONE);
            *absolute = if is_absolute { value } else { *absolute };
            *relative = if is_relative { value } else { *relative };
        }
        match tolerance {
            Some(_) if judging.exact => Err("--exact allows no tolerance flag".into()),
            Some(tolerance) => Ok(Comparison::Within(tolerance)),
            None => Ok(judging.comparison()),
        }
    }
}

/// A harness that has no answer file passes an empty one.
fn unless_empty(path: InputPath<'_>) -> Result<Option<impl Read + use<>>, String> {
    let (mut reader, mut first) = (path.reader()?, [0]);
    let len = uninterrupted(|| reader.read(&mut first))
        .map_err(|error| format!("{path}: cannot read: {error}"))?;
    Ok((len > 0).then(|| io::Cursor::new(first).chain(reader)))
}
