//! `stress`.

mod record;

use std::ffi::OsString;
use std::io::{self, Read};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::bounds::{BoundsOptions, count, counts};
use super::check::Judging;
use super::generate::fresh_seed;
use super::reading::{InputPath, flag};
use super::solve::cores;
use super::{Exit, after_writing, fail, say};
use crate::engine::Tuning;
use crate::error::Hint;
use crate::harness::builtin::{Builtin, Schedule};
use crate::harness::counted;
use crate::harness::stress::{Event, Finding, Note, Repeats, RunError, Stress, Subject};
use crate::input::{Decoded, read_failure};
use crate::number::Interval;
use crate::problem::testing::{Shape, Table};
use crate::problem::with_solver;
use crate::process::Guard;
use crate::tokenize::Backend;
use crate::{Error, Problem};

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill stress roy -- ./a.out
  casemill stress monkeys --size 1..8 --runs 300 --save tests -- python3 monkeys.py
  casemill stress dima --input big.in -- ./a.out

Exit status: 0 nothing found, 1 a failure found, 2 could not run.";

const FOUND: u8 = 1;

/// In a run of an input that may hold several: enough to catch what one case leaves to the next.
const SEVERAL_CASES: Interval<u64> = Interval::new(2, 4);

/// An input is held in memory, several times over while it shrinks.
const MAX_VALUES: u64 = 1 << 26;

#[derive(Args)]
pub(super) struct Arguments {
    /// The problem that the program solves
    problem: Problem,
    /// The program and its arguments; no shell reads them
    #[arg(value_name = "COMMAND", last = true, required = true)]
    words: Vec<OsString>,
    /// From 0 to 2^64 - 1 [default: a random one, named in the result]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "1000", value_parser = count)]
    runs: u64,
    /// The cases in each input [default: 2..4 for roy or with --counted, else 1]
    #[arg(long, value_name = "RANGE", value_parser = counts)]
    cases: Option<Interval<u64>>,
    /// Use only this pattern of values [default: each in turn]
    #[arg(long, value_name = "NAME")]
    shape: Option<Shape>,
    /// Try this input instead of generated ones
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "cases", "shape"])]
    input: Option<PathBuf>,
    /// The seconds that one run may take
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = time_limit)]
    timeout: Duration,
    /// The seconds that shrinking may take; 0 leaves the input as it was found
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    shrink_time: Duration,
    /// How many runs to make at once [default: the cores]
    #[arg(long, value_name = "J", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Write the failing input and its answers to DIR, as NAME.in and NAME.out
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    bounds: BoundsOptions,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 2 or 0.5")
}

fn time_limit(text: &str) -> Result<Duration, &'static str> {
    Some(seconds(text)?).filter(|limit| !limit.is_zero()).ok_or("the limit must be above 0")
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> ExitCode {
    with_solver!(arguments.problem, P => stress::<P>(arguments, Tuning::new(backend)))
        .unwrap_or_else(|message| fail(message).into())
}

fn stress<P: Table>(arguments: &Arguments, tuning: Tuning) -> Result<ExitCode, String> {
    let bounds = arguments.bounds.resolve::<P>()?;
    // A given input needs no luck, and should shrink the same way each time.
    let seed = arguments.seed.or(arguments.input.as_ref().map(|_| 0)).unwrap_or_else(fresh_seed);
    let has_many_cases = bounds.allows_many_cases::<P>();
    let cases =
        arguments.cases.unwrap_or(if has_many_cases { SEVERAL_CASES } else { Interval::only(1) });
    let schedule = Schedule { bounds, seed, runs: arguments.runs, cases, shape: arguments.shape };
    if arguments.input.is_none() && schedule.max_values::<P>() > MAX_VALUES {
        return Err(format!(
            "one run could have more than {MAX_VALUES} values; lower the bounds or --cases, or \
             use `gen` and `check`, which have no such limit"
        ));
    }
    let comparison = arguments.judging.comparison();
    let builtin = Builtin::<P> { schedule, comparison, tuning, problem: PhantomData };
    let given =
        arguments.input.as_deref().map(|path| read(InputPath(path), &builtin)).transpose()?;
    if let Some(folder) = &arguments.save {
        std::fs::create_dir_all(folder)
            .map_err(|error| format!("{}: cannot make the folder: {error}", InputPath(folder)))?;
    }

    let guard = Guard::new().map_err(|error| format!("cannot watch for signals: {error}"))?;
    let status = ProgressBar::new(arguments.runs).with_style(style("{pos} of {len} runs passed"));
    let stress = Stress {
        subject: Subject {
            words: &arguments.words,
            timeout: arguments.timeout,
            oracle: &builtin,
            guard: &guard,
        },
        inputs: &builtin,
        seed,
        jobs: arguments.jobs.map_or_else(cores, usize::from),
        shrink_time: arguments.shrink_time,
        on_event: &|event| show(&status, event),
    };
    let result = given.map_or_else(|| stress.search(arguments.runs), |text| stress.try_input(text));
    guard.release();
    status.finish_and_clear();
    let exit = match result {
        Ok(None) => Ok(print(&all_clear(arguments, seed)).into()),
        Ok(Some(finding)) => Ok(present(arguments, seed, &finding)),
        Err(RunError::Stopped) => Err("interrupted".into()),
        Err(RunError::Run(error)) => Err(cannot_run(Path::new(&arguments.words[0]), &error)),
        Err(RunError::Judge(error)) => Err(format!("cannot judge a run: {error}")),
    };
    guard.obey_signal();
    exit
}

/// The program gets the file unpacked, and otherwise as it is.
fn read<P: Table>(path: InputPath<'_>, builtin: &Builtin<P>) -> Result<Vec<u8>, String> {
    let mut text = Vec::new();
    let read = Decoded::open(path.reader()?).and_then(|mut source| source.read_to_end(&mut text));
    read.map_err(|error| path.describe(&read_failure(error).into()))?;
    let refusal = builtin.refusal(&text, &mut |notice| say(path.remark(&notice)));
    if let Some(why) = refusal.map_err(|error| cannot_use(path, &error))? {
        say(format_args!("warning: a judge would refuse this input: {why}"));
    }
    Ok(text)
}

fn all_clear(arguments: &Arguments, seed: u64) -> String {
    match &arguments.input {
        Some(path) => format!("ok: no failure on {}\n", InputPath(path)),
        None => format!("ok: no failure in {} of seed {seed}\n", counted(arguments.runs, "run")),
    }
}

fn present(arguments: &Arguments, seed: u64, finding: &Finding) -> ExitCode {
    let mut text = format!("{}\n", finding.report);
    text.extend(finding.notes.iter().map(|&note| format!("note: {}\n\n", worded(note))));
    if finding.is_abridged || arguments.save.is_some() {
        let folder = arguments.save.clone().unwrap_or_else(tempfile::env::temp_dir);
        let name = match arguments.input {
            Some(_) => format!("{}-shrunk", arguments.problem),
            None => format!("{}-{seed}", arguments.problem),
        };
        match record::save(finding, &folder, &name) {
            Ok([input, answers]) => {
                text += &format!("saved: {} and {}\n", InputPath(&input), InputPath(&answers));
            }
            Err(error) => say(format_args!("error: {}: cannot save: {error}", InputPath(&folder))),
        }
    }
    let picked_seed = (arguments.seed.is_none() && arguments.input.is_none()).then_some(seed);
    text += &format!("repeat: {}\n", record::command_line(picked_seed));
    match print(&text) {
        Exit::Done => ExitCode::from(FOUND),
        exit => exit.into(),
    }
}

fn worded(note: Note) -> String {
    match note {
        Note::Flaky(Repeats { made, failed }) => format!(
            "the program fails only sometimes: in {failed} of {} on one input",
            counted(made, "repeat")
        ),
        Note::Interrupted => "shrinking was interrupted".into(),
        Note::OutOfTime => "shrinking ran out of time; --shrink-time gives it more".into(),
        Note::Layout => {
            "nothing simpler fails in the statement's layout; the file's own layout or \
                         spelling may be the cause"
                .into()
        }
        Note::AssumedSize { size, limit } => format!(
            "this failure has N = {size}. The statement sets no bounds: N up to {limit} is \
             casemill's own choice. If your judge's N is smaller, say so, as in --size 1..{}",
            10u64.pow((size - 1).ilog10()),
        ),
    }
}

fn print(text: &str) -> Exit {
    after_writing(crate::output::print(text.as_bytes()))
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

fn cannot_run(program: &Path, error: &io::Error) -> String {
    let name = InputPath(program);
    let hint = match error.kind() {
        io::ErrorKind::NotFound if program.to_string_lossy().contains(' ') => {
            "; no shell splits COMMAND, so give each word as an argument of its own".into()
        }
        io::ErrorKind::NotFound if program.components().count() == 1 && program.is_file() => {
            format!("; for the file in this folder, write ./{name}")
        }
        _ => String::new(),
    };
    format!("cannot run {name}: {error}{hint}")
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("a valid template")
}

fn show(status: &ProgressBar, event: Event<'_>) {
    match event {
        Event::Passed(runs) => status.set_position(runs),
        Event::Shrinking => {
            status.set_style(style("found a failure; shrinking it"));
            status.force_draw();
        }
        Event::Warning(text) => status.suspend(|| say(format_args!("warning: {text}"))),
    }
}
