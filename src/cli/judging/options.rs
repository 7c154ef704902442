//! The options that say how a run is judged.

use std::ffi::OsString;
use std::time::Duration;

use clap::{Args, value_parser};

use crate::base::sys::thread_count;
use crate::cli::bounds::{BoundsOptions, Loaded};
use crate::cli::comparing::ToleranceOptions;
use crate::cli::parsers::{ResultFormat, byte_count, memory_limit, time_limit};
use crate::cli::problem::{ProblemArgument, SetOptions};
use crate::process::split_command;

const JUDGING: &str = "Judging";
const LIMITS: &str = "Limits";

#[derive(Args)]
pub(in crate::cli) struct JudgeOptions {
    /// A trusted solution, which gives the answer
    #[arg(long, value_name = "CMD", value_parser = command)]
    pub brute: Option<UserCommand>,
    /// A judge, where several answers are right
    ///
    /// It is run as `CMD INPUT OUTPUT ANSWER`: exit 0 is right, 1 wrong and 2 a wrong format.
    #[arg(long, value_name = "CMD", value_parser = command)]
    pub checker: Option<UserCommand>,
    /// The time that one run may take
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = time_limit)]
    pub timeout: Duration,
    /// Build C and C++ with sanitizers
    ///
    /// The standard library checks its bounds too. A finding is a crash. Times and memory are then not judged.
    #[arg(long)]
    pub sanitize: bool,
    /// The runs to make at once [default: the cores]
    #[arg(short, long, alias = "threads", value_name = "J")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Talks to the program through pipes; it is called like a checker
    #[arg(long, value_name = "CMD", value_parser = command, help_heading = JUDGING)]
    pub interactor: Option<UserCommand>,
    /// Run the checker or interactor as `CMD INPUT ANSWER FEEDBACK_DIR`: exit 42 right, 43 wrong
    #[arg(long, help_heading = JUDGING)]
    pub kattis: bool,
    /// Reads each input first, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "CMD", value_parser = command, help_heading = JUDGING)]
    pub validator: Option<UserCommand>,
    /// Take `YES` and `yes` for the same token
    #[arg(long, conflicts_with = "checker", help_heading = JUDGING)]
    pub ignore_case: bool,
    /// Compare line by line, ignoring only blanks at a line's end and empty lines at the very end
    #[arg(long, conflicts_with = "checker", help_heading = JUDGING)]
    pub exact_lines: bool,
    /// The peak resident memory of one run
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = memory_limit)]
    #[arg(help_heading = LIMITS)]
    pub memory: u64,
    /// The most that one run may write [default: 256M; for a built-in problem, 1M + 65 x the input]
    #[arg(long, value_name = "SIZE", value_parser = byte_count, help_heading = LIMITS)]
    pub output_limit: Option<u64>,
    /// How the result is printed
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    pub format: ResultFormat,
    #[command(flatten)]
    set: SetOptions,
    #[command(flatten, next_help_heading = JUDGING)]
    pub numbers: ToleranceOptions,
    #[command(flatten)]
    bounds: BoundsOptions,
}

impl JudgeOptions {
    pub fn jobs(&self) -> usize {
        thread_count(self.jobs.map(usize::from))
    }

    pub fn has_settings(&self) -> bool {
        self.set.is_given()
    }

    /// Whether an option gives the problem other bounds than its own.
    pub fn changes_bounds(&self) -> bool {
        self.set.is_given() || self.bounds.refuse_with_schema().is_err()
    }

    /// `many_cases` lets a built-in problem have several cases where its statement has one.
    pub fn load(
        &self,
        problem: Option<&ProblemArgument>,
        many_cases: bool,
    ) -> Result<Option<Loaded>, String> {
        if problem.is_none() && self.changes_bounds() {
            return Err("--set, --size and the other bounds need a PROBLEM".into());
        }
        problem.map(|problem| problem.load(&self.set, &self.bounds, many_cases)).transpose()
    }
}

/// The value of an option that takes a CMD: a program and its arguments in one string.
#[derive(Clone)]
pub(in crate::cli) struct UserCommand {
    /// As it was given.
    pub text: String,
    pub words: Vec<OsString>,
}

pub(in crate::cli) fn command(text: &str) -> Result<UserCommand, String> {
    Ok(UserCommand { text: text.into(), words: split_command(text)? })
}
