//! The arguments that several of the commands that read cases take.

use std::path::PathBuf;

use clap::{Args, value_parser};

use super::parsers::ResultFormat;
use super::problem::ProblemArgument;
use super::progress::When;
use super::reading::Reading;
use crate::base::sys::thread_count;

/// By default, one input gets no more threads than this. More gain little, since some stages take
/// the blocks in order.
pub(super) const MAX_THREADS_FOR_ONE_INPUT: usize = 8;

// What all of them take.
#[derive(Args)]
pub(super) struct CaseOptions {
    /// When to show progress on standard error
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub progress: When,
    #[command(flatten)]
    pub reading: Reading,
}

// What `count`, `query` and `stats` take.
#[derive(Args)]
pub(super) struct ManyInputs {
    /// A built-in problem, a schema's file, or a schema
    pub problem: ProblemArgument,
    /// The inputs, plain or compressed; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Report a bad file and go on to the next
    #[arg(long)]
    pub keep_going: bool,
    #[command(flatten)]
    pub options: CaseOptions,
}

// What `query` and `stats` take.
#[derive(Args)]
pub(super) struct TableOptions {
    /// `jsonl` is a JSON object on each line
    #[arg(long, default_value = "text")]
    pub format: ResultFormat,
    /// The most threads to use [default: the cores, and 8 at most]
    #[arg(short = 'j', long, alias = "jobs", value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl TableOptions {
    pub fn threads(&self) -> usize {
        let chosen = self.threads.map(usize::from);
        thread_count(chosen).min(chosen.unwrap_or(MAX_THREADS_FOR_ONE_INPUT))
    }
}
