//! The `solve` command: its arguments, and the choice between standard output and a batch.

mod batch;
mod job;
mod names;

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::input_loop::read_each;
use super::input_path::InputPath;
use super::parsers::ResultFormat;
use super::progress::{Progress, When};
use super::reading::Reading;
use super::{Exit, open_standard_output};
use crate::Problem;
use crate::simd::Backend;
use crate::solve::Tuning;
use job::Job;

pub(super) const EXAMPLES: &str = "\
Problems:
  roy      n, then n numbers: the greatest mean of a suffix
  dima     n k, then n integers: the first start from which every k-th value sums least
  monkeys  n m, then n rows of m jumps: the row with the greatest mean height

Examples:
  echo 10 2 10 4 6 5 10 10 2 3 2 | casemill solve roy
  casemill solve dima tests/*.in.gz --output-dir answers --skip-existing

Exit status: 0 done, 1 bad input, 2 bad usage or a failure of the system.";

#[derive(Args)]
pub(super) struct Arguments {
    /// The problem to solve
    problem: Problem,
    /// The inputs, plain or compressed; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// `jsonl` gives each answer's reason too
    #[arg(long, default_value = "text")]
    format: ResultFormat,
    /// Decimal places of a mean, from 0 to 18
    #[arg(long, value_name = "PLACES", default_value = "6", value_parser = value_parser!(u8).range(0..=18))]
    precision: u8,
    /// The most threads to use [default: the cores]
    ///
    /// By default, one input gets 8 at most.
    #[arg(short = 'j', long, alias = "jobs", value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write each input's answers to a file of its own in DIR, several at once
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    /// Leave out inputs whose answer file is up to date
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

pub(super) fn run(arguments: &Arguments, backend: Backend) -> Result<Exit, String> {
    let options = arguments.reading.options();
    let job = Job {
        problem: arguments.problem,
        options: options.format(arguments.format.into()).precision(arguments.precision),
        tuning: Tuning::new(backend),
        threads: arguments.threads.map(usize::from),
        keep_going: arguments.keep_going,
        progress: arguments.progress,
    };
    let inputs = InputPath::list(&arguments.files)?;
    if let Some(folder) = &arguments.output_dir {
        return batch::run(&job, inputs, folder, arguments.skip_existing);
    }
    let mut output = open_standard_output()?;
    let progress = Progress::new(job.progress, &inputs, true);
    Ok(read_each(&inputs, &progress, job.keep_going, &mut output, |input, source, outputs| {
        job.solve(input, source, outputs, 1)
    }))
}
