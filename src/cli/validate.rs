//! `validate`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::bounds::BoundsOptions;
use super::reading::InputPath;
use super::{fail, say};
use crate::harness::validate::validate;
use crate::problem::testing::Generator;
use crate::problem::with_solver;
use crate::{ErrorKind, Problem};

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill validate dima tests/01.in
  casemill validate roy --size 1..1000 --decimals 2 --kattis < tests/02.in

Exit status: 0 valid, 3 not valid (42 and 43 with --kattis), 2 bad usage or an unreadable file.";

#[derive(Args)]
pub(super) struct Arguments {
    /// The problem that the input is for
    problem: Problem,
    /// The input, as plain text; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Allow several cases, as roy and --counted always do
    #[arg(long)]
    multi: bool,
    /// Exit with 42 or 43, as Kattis and DOMjudge expect
    #[arg(long)]
    kattis: bool,
    #[command(flatten)]
    bounds: BoundsOptions,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    match with_solver!(arguments.problem, P => is_valid::<P>(arguments)) {
        Ok(true) => ExitCode::from(if arguments.kattis { 42 } else { 0 }),
        Ok(false) => ExitCode::from(if arguments.kattis { 43 } else { 3 }),
        Err(message) => fail(message).into(),
    }
}

fn is_valid<P: Generator>(arguments: &Arguments) -> Result<bool, String> {
    let (bounds, path) = (arguments.bounds.resolve::<P>()?, InputPath(&arguments.file));
    match validate::<P>(&mut path.reader()?, &bounds, arguments.multi) {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == ErrorKind::Input => {
            say(format_args!("error: {}", path.describe(&error)));
            Ok(false)
        }
        Err(error) => Err(path.describe(&error)),
    }
}
