//! `test`: runs every solution on every test.

mod run;
mod table;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::input_path::InputPath;
use super::judging::files::find_inputs;
use super::judging::{JudgeOptions, ResultFormat, UserCommand, command, supervised, wording};
use super::problem::ProblemArgument;
use super::{Exit, after_writing, fail};
use crate::base::output::print;
use crate::judge::RunError;
use crate::process::is_source_file;
use crate::simd::Backend;
use crate::solve::Tuning;
use crate::stress::{Format, Report};
use run::{Grade, Results};

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill test -- sol.cpp
  casemill test --tests samples --sanitize -- sol.cpp
  casemill test sums.schema --solution sol.cpp --solution greedy.py
  casemill test --tests data --checker validator.cpp --kattis -- Main.java

A test is a file NAME.in. Its answer is NAME.ans or NAME.out, or else what --brute or a built-in
problem's solver prints. A CMD is split into words as a shell would, and run without one. A CMD or
COMMAND may start with a source file, which is built as a judge would.

Exit status: 0 all passed, 1 a failure, 2 could not run or judge a test, or found none.";

#[derive(Args)]
pub(super) struct Arguments {
    /// A built-in problem, a schema's file, or a schema
    ///
    /// An input that does not fit it is a failure.
    problem: Option<ProblemArgument>,
    /// The program to test, and its arguments; no shell reads them
    #[arg(value_name = "COMMAND", last = true, required_unless_present = "solutions")]
    words: Vec<OsString>,
    /// A test, or a folder that is searched for NAME.in
    #[arg(long, value_name = "PATH", default_value = ".")]
    tests: Vec<PathBuf>,
    /// A program to test; may be repeated
    #[arg(long = "solution", value_name = "CMD", value_parser = command)]
    solutions: Vec<UserCommand>,
    #[command(flatten)]
    judge: JudgeOptions,
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> Result<ExitCode, String> {
    // After `-- *.cpp` only the first file would be run, and the table would name them all.
    if arguments.words.len() > 1 && arguments.words.iter().all(|word| is_source_file(word)) {
        return Err(
            "COMMAND is one program, but it has several source files; give each with its own \
                    --solution, or all in one --solution if the others are arguments of the first"
                .into(),
        );
    }
    let loaded = arguments.judge.load(arguments.problem.as_ref(), false)?;
    let format = loaded.as_ref().map(|loaded| Format {
        schema: &loaded.schema,
        built_in: loaded.built_in,
        tuning: Tuning::new(backend),
    });
    let inputs = find_inputs(&arguments.tests)?;
    if inputs.is_empty() {
        let folders: Vec<_> =
            arguments.tests.iter().map(|path| InputPath(path).to_string()).collect();
        return Err(format!(
            "found no test: there is no NAME.in file in or below {}; --tests names a folder or a file",
            folders.join(" or ")
        ));
    }
    let mut solutions = arguments.solutions.clone();
    if !arguments.words.is_empty() {
        let text = arguments.words.join(" ".as_ref()).to_string_lossy().into_owned();
        solutions.push(UserCommand { text, words: arguments.words.clone() });
    }
    let results = Results { solutions, rows: Vec::new() };
    Ok(supervised(
        results,
        |results, supervisor| results.fill(&inputs, &arguments.judge, format.as_ref(), supervisor),
        |results, ended| present(&results, ended, arguments.judge.format),
    ))
}

/// Prints the rows that were finished, even if an error ended the rest.
fn present(results: &Results, ended: Result<(), RunError>, format: ResultFormat) -> ExitCode {
    let is_whole = ended.is_ok();
    let printed = after_writing(match format {
        _ if results.rows.is_empty() => Ok(()),
        ResultFormat::Text => wording::print_styled(&table::text(results, is_whole)),
        ResultFormat::Jsonl => print(table::json_lines(results)),
    });
    let error = ended.err().map(|error| match error {
        RunError::Stopped => "interrupted".into(),
        RunError::Start(error) => error.to_string(),
        RunError::Other(message) => message,
        RunError::Helper(failure) => {
            Report::of_helper(*failure).map_or_else(|error| error.to_string(), |report| report.text)
        }
    });
    for message in table::unjudged(results).iter().chain(&error) {
        fail(message.trim_end());
    }
    match results.cells().map(|cell| cell.grade).max() {
        _ if !is_whole || printed != Exit::Done => Exit::Error.into(),
        None | Some(Grade::Passed) => ExitCode::SUCCESS,
        Some(Grade::Failed) => ExitCode::FAILURE,
        Some(Grade::Unjudged | Grade::Error) => Exit::Error.into(),
    }
}
