//! `validate`.

use std::fs;
use std::io::{self, Read, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::bounds::BoundsOptions;
use super::check::conventions::{TestOptions, split_comparison_flags};
use super::input_path::InputPath;
use super::problem::{ProblemArgument, SetOptions};
use super::{Exit, eprint_line, fail};
use crate::base::escape::Escaped;
use crate::base::output::print;
use crate::schema::read::{Extremes, Quantity, Reach};
use crate::simd::Backend;
use crate::{Error, ErrorKind, schema};

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill validate 'n=1..2e5; a[n]=-1e9..1e9' tests/*.in
  casemill validate problem.schema --set n=1..1000 tests/small/*.in
  casemill validate dima tests/01.in
  casemill validate roy --size 1..1000 --decimals 2 --kattis < tests/02.in

Exit status: 0 valid, 3 not valid (42 and 43 with --kattis), 2 bad usage or an unreadable file.";

#[derive(Args)]
pub(super) struct Arguments {
    /// A built-in problem, a schema's file, or the text of a schema
    problem: ProblemArgument,
    /// The inputs, as plain text; none or `-` is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    set: SetOptions,
    /// Allow several cases, as roy and --counted always do; with a schema, several whole inputs
    #[arg(long)]
    multi: bool,
    /// Exit with 42 or 43, as Kattis and DOMjudge expect, and ignore their comparison flags
    #[arg(long)]
    kattis: bool,
    #[command(flatten)]
    bounds: BoundsOptions,
    #[command(flatten)]
    judge: ValidatorOptions,
}

// What testlib's validators take.
#[derive(Args)]
struct ValidatorOptions {
    #[command(flatten)]
    test: TestOptions,
    /// Write which bounds the input reaches, as testlib does
    #[arg(long = "testOverviewLogFileName", value_name = "FILE", overrides_with = "overview_log")]
    overview_log: Option<PathBuf>,
    /// Accepted, but no markup is written
    #[arg(long = "testMarkupFileName", value_name = "FILE", overrides_with = "markup")]
    markup: Option<PathBuf>,
    /// Accepted, but no case is written
    #[arg(long = "testCase", value_name = "N", overrides_with = "case")]
    case: Option<NonZeroU64>,
    /// Accepted, but no case is written
    #[arg(long = "testCaseFileName", value_name = "FILE", overrides_with = "case_file")]
    case_file: Option<PathBuf>,
}

impl ValidatorOptions {
    /// Writes the log that the judge will read. Call it after the verdict has been printed.
    fn write_files(&self, extremes: &Extremes<'_>) -> Result<(), String> {
        if self.markup.is_some() {
            eprint_line("note: --testMarkupFileName is accepted, but no markup is written");
        }
        if self.case.is_some() {
            eprint_line(
                "note: --testCase is accepted, but no case is written; `casemill slice` prints one",
            );
        }
        // To testlib these two names mean the streams.
        let (Some(path), log) = (&self.overview_log, overview(extremes)) else { return Ok(()) };
        match path.to_str() {
            Some("stdout") => print(log),
            Some("stderr") => io::stderr().write_all(log.as_bytes()),
            _ => fs::write(path, log),
        }
        .map_err(|error| format!("{}: cannot write: {error}", Escaped(path.display())))
    }
}

/// A line for each quantity that has a bound, in the order of their names.
fn overview(extremes: &Extremes<'_>) -> String {
    let is_bounded = |it: &&Quantity| it.ends.iter().any(|end| end.reach != Reach::Unbounded);
    let line = |Quantity { name, ends, .. }: &Quantity| {
        let hit = |end: usize, word| if ends[end].reach == Reach::Reached { word } else { "" };
        format!("\"{name}\":{}{}\n", hit(0, " min-value-hit"), hit(1, " max-value-hit"))
    };
    let mut lines: Vec<_> = extremes.quantities.iter().filter(is_bounded).map(line).collect();
    lines.sort();
    lines.concat()
}

type Validator<'a> = dyn FnMut(&mut dyn Read) -> Result<u64, Error> + 'a;

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Valid,
    Invalid,
    Unread,
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> ExitCode {
    match worst_verdict(arguments, backend) {
        Ok(Verdict::Valid) => ExitCode::from(if arguments.kattis { 42 } else { 0 }),
        Ok(Verdict::Invalid) => ExitCode::from(if arguments.kattis { 43 } else { 3 }),
        Ok(Verdict::Unread) => Exit::Error.into(),
        Err(message) => fail(message).into(),
    }
}

fn worst_verdict(arguments: &Arguments, backend: Backend) -> Result<Verdict, String> {
    let files = match arguments.kattis {
        true => &split_comparison_flags(&arguments.files)?.1,
        false => &arguments.files,
    };
    let paths = InputPath::list(files)?;
    if let Some(log) = arguments.judge.overview_log.as_deref().map(InputPath) {
        let inputs = paths.iter().copied().chain(arguments.problem.file());
        log.must_not_overwrite("--testOverviewLogFileName", inputs)?;
    }
    let each = |read: &mut Validator<'_>| {
        let verdicts = paths.iter().map(|&path| verdict(path, read));
        verdicts.fold(Verdict::Valid, Verdict::max)
    };
    let loaded = arguments.problem.load(&arguments.set, &arguments.bounds, arguments.multi)?;
    // A built-in problem's schema has the further cases itself.
    let multi = arguments.multi && loaded.built_in.is_none();
    let mut extremes = Extremes::new(&loaded.schema, backend);
    let worst = each(&mut |input| match arguments.judge.overview_log {
        None => schema::validate_on(backend, &loaded.schema, input, multi),
        // An input that is not valid reaches no bound.
        Some(_) => {
            let mut with_input = extremes.clone();
            with_input.validate(input, multi).inspect(|_| extremes = with_input)
        }
    });
    arguments.judge.write_files(&extremes).map(|()| worst)
}

fn verdict(path: InputPath<'_>, read: &mut Validator<'_>) -> Verdict {
    let (verdict, message) = match path.reader().map(|mut input| read(&mut input)) {
        Ok(Ok(_)) => return Verdict::Valid,
        Ok(Err(error)) if error.kind() == ErrorKind::Input => {
            (Verdict::Invalid, path.describe(&error))
        }
        Ok(Err(error)) => (Verdict::Unread, path.describe(&error)),
        Err(message) => (Verdict::Unread, message),
    };
    eprint_line(format_args!("error: {message}"));
    verdict
}
