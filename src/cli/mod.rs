//! The command line. Only this module knows clap.

mod bounds;
mod case_input;
mod case_options;
mod check;
mod comparing;
mod count;
mod each;
mod generate;
mod help;
mod input_loop;
mod input_path;
mod judging;
mod language;
mod manual;
mod parsers;
mod problem;
mod progress;
mod query;
mod reading;
mod schema_file;
mod slice;
mod solve;
mod split;
mod stats;
mod stress;
mod test;
mod validate;

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::{env, fmt};

use clap::builder::PossibleValue;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::Problem;
use crate::base::escape::Explained;
use crate::base::output::{BlockingWriter, eprint_line, print, standard_output};
use crate::simd::Backend;

/// Exact answers to streams of contest test cases, and tools to stress-test your own solutions.
#[derive(Parser)]
#[command(name = "casemill", after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
A PROBLEM is roy, dima, monkeys, or a schema that describes any other input.
`casemill help schema` teaches the language.

Environment:
  CASEMILL_BACKEND    forces a back end: portable, sse4, avx2, avx512 or neon
  CASEMILL_CACHE_DIR  where builds and failures are remembered
  NO_COLOR            turns colours off
  TMPDIR              where what outgrows memory is kept";

// Building only the chosen command's arguments shortens every start.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Answer every case in files or standard input
    #[command(after_help = solve::EXAMPLES)]
    Solve(solve::Arguments),
    /// Write random valid input
    #[command(after_help = generate::EXAMPLES)]
    Gen(generate::Arguments),
    /// Read an input as strictly as a judge does
    #[command(after_help = validate::EXAMPLES)]
    Validate(validate::Arguments),
    /// Judge a program's output, with or without an answer file
    #[command(after_help = check::EXAMPLES, override_usage = check::USAGE)]
    Check(check::Arguments),
    /// Run solutions on tests, and print a table of verdicts
    #[command(after_help = test::EXAMPLES)]
    Test(test::Arguments),
    /// Find an input on which a program fails, and shrink it
    #[command(after_help = stress::EXAMPLES)]
    Stress(stress::Arguments),
    /// Print a line of fields for each case, as awk does for lines
    #[command(after_help = query::EXAMPLES)]
    Query(query::Arguments),
    /// Show the least and greatest value of each name, and which bounds are reached
    #[command(after_help = stats::EXAMPLES)]
    Stats(stats::Arguments),
    /// Count the cases of an input
    #[command(after_help = count::EXAMPLES)]
    Count(case_options::ManyInputs),
    /// Print some of the cases as an input of their own
    #[command(after_help = slice::EXAMPLES)]
    Slice(slice::Arguments),
    /// Cut an input into files of whole cases
    #[command(after_help = split::EXAMPLES, override_usage = split::USAGE)]
    Split(split::Arguments),
    /// Run a program on each case, on every core, and print the outputs in order
    #[command(after_help = each::EXAMPLES)]
    Each(each::Arguments),
    /// Print the completions for a shell
    #[command(after_help = manual::COMPLETIONS_EXAMPLE)]
    Completions(manual::CompletionsArguments),
    /// Print the manual page
    #[command(after_help = manual::MAN_EXAMPLE)]
    Man,
}

/// How a command ended, from best to worst. `validate`, `check` and `stress` have their own codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    BadInput = 1,
    /// Bad usage, or a failure of the system.
    Error = 2,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(exit as u8)
    }
}

/// Runs the program. This is no part of the library's API.
pub fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    crate::process::serve_if_launcher();
    crate::base::sys::survive_file_size_limit();
    let backend = match chosen_backend() {
        Ok(backend) => backend,
        Err(message) if check::is_called() => return check::misused(message),
        Err(message) => return fail(message).into(),
    };
    // Help is prepared only for a command line that asks for it, or is wrong.
    let matches = command(backend).try_get_matches();
    let matches = matches.or_else(|_| help::prepared(command(backend)).try_get_matches());
    let arguments =
        match matches.and_then(|mut matches| Arguments::from_arg_matches_mut(&mut matches)) {
            Ok(arguments) => arguments,
            Err(error) if error.use_stderr() && check::is_called() => return check::misused(error),
            Err(error) => return print_usage(&error).into(),
        };
    match arguments.command {
        Command::Solve(arguments) => solve::run(&arguments, backend).unwrap_or_else(fail).into(),
        Command::Gen(arguments) => generate::run(&arguments).into(),
        Command::Validate(arguments) => validate::run(&arguments, backend),
        Command::Check(arguments) => check::run(&arguments, backend),
        Command::Test(arguments) => {
            test::run(&arguments, backend).unwrap_or_else(|why| fail(why).into())
        }
        Command::Stress(arguments) => stress::run(&arguments, backend),
        Command::Query(arguments) => query::run(&arguments, backend).unwrap_or_else(fail).into(),
        Command::Stats(arguments) => stats::run(&arguments, backend).unwrap_or_else(fail).into(),
        Command::Count(arguments) => count::run(&arguments, backend).unwrap_or_else(fail).into(),
        Command::Slice(arguments) => slice::run(&arguments, backend).unwrap_or_else(fail).into(),
        Command::Split(arguments) => split::run(&arguments, backend).unwrap_or_else(fail).into(),
        Command::Each(arguments) => each::run(&arguments, backend).unwrap_or_else(fail).into(),
        Command::Completions(arguments) => manual::completions(&arguments, command(backend)).into(),
        Command::Man => manual::man(command(backend)).into(),
    }
}

/// Prints help, the version or a usage error.
fn print_usage(error: &clap::Error) -> Exit {
    // clap colours its text on a terminal, but would not wait for room in a non-blocking pipe.
    if !error.use_stderr() && !io::stdout().is_terminal() {
        return after_writing(print(error.render().to_string()));
    }
    let _ = error.print();
    if error.use_stderr() { Exit::Error } else { Exit::Done }
}

fn command(backend: Backend) -> clap::Command {
    let version = format!("{} ({})", env!("CARGO_PKG_VERSION"), backend.name());
    Arguments::command().version(&*version.leak())
}

fn chosen_backend() -> Result<Backend, String> {
    let Some(name) = env::var_os("CASEMILL_BACKEND").filter(|name| !name.is_empty()) else {
        return Ok(Backend::fastest());
    };
    Backend::available().find(|backend| name == backend.name()).ok_or_else(|| {
        let names: Vec<_> = Backend::available().map(Backend::name).collect();
        format!("CASEMILL_BACKEND is {name:?}, but this processor offers: {}", names.join(", "))
    })
}

fn fail(message: impl fmt::Display) -> Exit {
    eprint_line(format_args!("error: {message}"));
    Exit::Error
}

fn open_standard_output() -> Result<BlockingWriter, String> {
    standard_output().map_err(|error| format!("cannot write: {}", Explained(&error)))
}

/// The exit status after writing to standard output. A closed pipe (`| head`) is no failure.
fn after_writing(result: io::Result<()>) -> Exit {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            fail(format_args!("cannot write: {}", Explained(&error)))
        }
        _ => Exit::Done,
    }
}

impl ValueEnum for Problem {
    fn value_variants<'a>() -> &'a [Problem] {
        &Problem::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}
