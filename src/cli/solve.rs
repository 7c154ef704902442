//! `solve`.

use std::path::{Path, PathBuf};
use std::{env, io, thread};

use clap::{Args, ValueEnum, value_parser};

use super::batch::Batch;
use super::progress::{Progress, When};
use super::reading::{InputPath, Reading};
use super::{Exit, fail};
use crate::engine::{Outlet, Tuning, solve_shared};
use crate::input::{BlockingWriter, Descriptor, standard_output};
use crate::tokenize::Backend;
use crate::{Error, ErrorKind, Format, Notice, Options, Problem};

pub(super) const EXAMPLES: &str = "\
Examples:
  echo 10 2 10 4 6 5 10 10 2 3 2 | casemill solve roy
  casemill solve dima tests/*.in.gz --output-dir answers --skip-existing

Exit status: 0 done, 1 bad input, 2 bad usage or a failure of the system.";

/// By default one input gets no more threads than this. The stages that run in order limit the gain.
const MAX_THREADS_FOR_ONE_INPUT: usize = 8;

#[derive(Args)]
pub(super) struct Arguments {
    /// The problem to solve
    problem: Problem,
    /// The inputs, plain or compressed; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// `jsonl` gives each answer's reason too
    #[arg(long, default_value = "text")]
    format: FormatChoice,
    /// Decimal places of a mean, from 0 to 18
    #[arg(long, value_name = "PLACES", default_value = "6", value_parser = value_parser!(u8).range(0..=18))]
    precision: u8,
    /// The most threads to use [default: the cores, and 8 at most for one input]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write each input's answers to a file of its own in DIR, several at once
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    /// Leave out inputs whose answer file exists
    #[arg(long, requires = "output_dir")]
    skip_existing: bool,
    /// Report a bad file and go on to the next
    #[arg(long)]
    keep_going: bool,
    /// When to show progress on standard error
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    progress: When,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatChoice {
    Text,
    Jsonl,
}

/// What is the same for every input.
pub(super) struct Job {
    problem: Problem,
    options: Options,
    pub tuning: Tuning,
    /// As the user gave it.
    pub threads: Option<usize>,
    pub keep_going: bool,
    pub progress: When,
}

/// Why an input was not solved to its end.
pub(super) enum Failure {
    Open(io::Error),
    Solve(Error),
    /// The answer file could not be made.
    Save(PathBuf, io::Error),
}

impl Failure {
    pub fn exit(&self) -> Exit {
        match self {
            Failure::Solve(error) if error.kind() == ErrorKind::Input => Exit::BadInput,
            _ => Exit::Error,
        }
    }

    pub fn message(&self, input: InputPath<'_>) -> String {
        match self {
            Failure::Open(error) => format!("error: {input}: cannot open: {error}"),
            Failure::Solve(error) => format!("error: {}", input.describe(error)),
            Failure::Save(path, error) => {
                format!("error: {}: cannot write: {error}", InputPath(path))
            }
        }
    }

    fn write_error(&self) -> Option<&io::Error> {
        let Failure::Solve(error) = self else { return None };
        error.io_error().filter(|_| error.kind() == ErrorKind::Write)
    }
}

pub(super) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

impl Job {
    pub fn open<'a>(
        input: InputPath<'_>,
        on_read: &'a (dyn Fn(usize) + Sync),
    ) -> Result<Descriptor<'a>, Failure> {
        input.open().and_then(|file| Descriptor::new(file, on_read)).map_err(Failure::Open)
    }

    /// Solves one of `sharers` inputs that are being solved at once.
    pub fn solve(
        &self,
        input: InputPath<'_>,
        source: &Descriptor<'_>,
        outlet: Outlet<'_>,
        sharers: usize,
    ) -> Result<(), Failure> {
        let options = self.options.clone().file_name(input.0.to_string_lossy());
        let tuning = self.tuning.shared_by(sharers);
        // Counting the cores reads several files, which a small input should not wait for.
        let threads = || match self.threads {
            Some(threads) => threads / sharers,
            None => (cores() / sharers).min(MAX_THREADS_FOR_ONE_INPUT),
        };
        solve_shared(self.problem, source, outlet, &options, &tuning, &threads)
            .map_err(Failure::Solve)
    }
}

/// Runs `solve PROBLEM [FILE...]` if the command line is just that. Harnesses start it thousands of
/// times, and setting up the full parser takes longer than solving a small input.
pub(super) fn run_if_plain(backend: Backend) -> Option<Exit> {
    let words: Vec<_> = env::args_os().skip(1).collect();
    let [command, problem, files @ ..] = &words[..] else { return None };
    if command != "solve"
        || files.iter().any(|file| matches!(file.as_encoded_bytes(), [] | [b'-', _, ..]))
    {
        return None;
    }
    let job = Job {
        problem: Problem::from_name(problem.to_str()?)?,
        options: Options::new(),
        tuning: Tuning::new(backend),
        threads: None,
        keep_going: false,
        progress: When::Auto,
    };
    Some(solve_in_turn(&job, &input_paths(files)))
}

fn input_paths(files: &[impl AsRef<Path>]) -> Vec<InputPath<'_>> {
    match files {
        [] => vec![InputPath(Path::new("-"))],
        _ => files.iter().map(|file| InputPath(file.as_ref())).collect(),
    }
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> Exit {
    let format = match arguments.format {
        FormatChoice::Text => Format::Text,
        FormatChoice::Jsonl => Format::Jsonl,
    };
    let job = Job {
        problem: arguments.problem,
        options: arguments.reading.options().format(format).precision(arguments.precision),
        tuning: Tuning::new(backend),
        threads: arguments.threads.map(usize::from),
        keep_going: arguments.keep_going,
        progress: arguments.progress,
    };
    let inputs = input_paths(&arguments.files);
    match &arguments.output_dir {
        None => solve_in_turn(&job, &inputs),
        Some(folder) => Batch::plan(&inputs, folder, arguments.skip_existing)
            .map_or_else(fail, |batch| batch.run(&job)),
    }
}

/// Answers the inputs one after another on standard output.
fn solve_in_turn(job: &Job, inputs: &[InputPath<'_>]) -> Exit {
    let mut output = match standard_output() {
        Ok(file) => BlockingWriter(file),
        Err(error) => return fail(format_args!("cannot write the answers: {error}")),
    };
    let progress = Progress::new(job.progress, inputs, true);
    let on_read = |bytes| progress.advance(bytes);
    let mut worst = Exit::Done;
    for &input in inputs {
        let notify = &mut |notice: Notice| progress.say(input.remark(&notice));
        let outlet = Outlet { writer: &mut output, notify };
        let result =
            Job::open(input, &on_read).and_then(|source| job.solve(input, &source, outlet, 1));
        let Err(failure) = result else { continue };
        if failure.write_error().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            break;
        }
        progress.say(failure.message(input));
        worst = worst.max(failure.exit());
        if !job.keep_going || failure.write_error().is_some() {
            break;
        }
    }
    worst
}
