//! The `each` command.

mod report;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, value_parser};

use super::case_input::CaseInput;
use super::case_options::CaseOptions;
use super::input_path::InputPath;
use super::parsers::{count, memory_limit, time_limit};
use super::problem::ProblemArgument;
use super::progress::Progress;
use super::{Exit, open_standard_output};
use crate::base::output::eprint_line;
use crate::base::sync::lock;
use crate::base::sys::thread_count;
use crate::cases::{CasesPerRun, Checkpoint, Each};
use crate::process::{BuildMode, Limits, OnSignal, Program, Supervisor};
use crate::simd::Backend;
use report::{Log, Report};

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill each dima big.in -- ./a.out
  casemill each problem.schema big.in.zst --cases auto -- sol.cpp

COMMAND finds the number of its first case in CASEMILL_CASE.

Exit status: 0 done, 1 bad input or a failed run, 2 bad usage or a failure of the system.";

#[derive(Args)]
pub(super) struct Arguments {
    /// A built-in problem, a schema's file, or a schema
    problem: ProblemArgument,
    /// The input, plain or compressed [default: standard input]
    file: Option<PathBuf>,
    /// The program or its source file, and its arguments
    #[arg(value_name = "COMMAND", last = true, required = true)]
    words: Vec<OsString>,
    /// The cases that each run gets, or `auto` [default: 1]
    ///
    /// `auto` sizes the pieces by the clock. It checks that COMMAND answers two cases together as
    /// it does apart, and the last case of each piece as it does alone.
    #[arg(long, value_name = "N", value_parser = cases_per_run)]
    cases: Option<CasesPerRun>,
    /// Start at this case, to resume an interrupted run
    #[arg(long, value_name = "N", value_parser = count)]
    from: Option<u64>,
    /// How many runs to make at once [default: the cores]
    #[arg(short, long, alias = "threads", value_name = "J")]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// The time that one run may take, such as 2 or 500ms
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    timeout: Option<Duration>,
    /// The peak resident memory of one run, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = memory_limit)]
    memory: Option<u64>,
    /// Report a failed run and go on to the next
    #[arg(long)]
    keep_going: bool,
    /// Save a failed run's input in DIR [default: TMPDIR]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Write a JSON line for each run to FILE
    ///
    /// It has the run's cases, line, verdict, times and peak memory. With --from, the lines are
    /// added to those in FILE.
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Leave each output as COMMAND wrote it
    ///
    /// Otherwise a label such as `Case #1` gets the case's number in the whole input, and an
    /// output that lacks its last newline gets one.
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    options: CaseOptions,
}

fn cases_per_run(text: &str) -> Result<CasesPerRun, String> {
    if text == "auto" { Ok(CasesPerRun::Auto) } else { count(text).map(CasesPerRun::Exactly) }
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> Result<Exit, String> {
    let input = CaseInput::new(&arguments.problem, &arguments.options, backend)?.for_pieces()?;
    let cases = arguments.cases.unwrap_or(CasesPerRun::Exactly(1));
    // `auto` finds out for itself whether the program reads on after a case.
    if matches!(cases, CasesPerRun::Exactly(2..)) && !input.has_many_cases() {
        return Err("--cases must be 1 or auto: this problem's input is one case, so a solution \
                    would answer only the first of each piece"
            .into());
    }
    let paths = InputPath::list(arguments.file.as_slice())?;
    if let Some(log) = arguments.log.as_deref().map(InputPath) {
        let words = arguments.words.iter().map(|word| InputPath(word.as_ref()));
        log.must_not_overwrite("--log", words.chain([paths[0]]).chain(arguments.problem.file()))?;
        if InputPath::find_standard_output(&[log]).is_some() {
            return Err(format!("--log would overwrite the output {log}"));
        }
    }
    let mut output = open_standard_output()?;
    let supervisor = Supervisor::new(OnSignal::Exit)?;
    let program = Program::build(&arguments.words, BuildMode::Solution, &supervisor);
    let first_case = arguments.from.unwrap_or(1);
    let checkpoint = Arc::new(Checkpoint::new(first_case));
    let time = arguments.timeout.unwrap_or(Duration::MAX);
    let each = Each {
        program: &program.map_err(|error| error.to_string())?,
        supervisor: &supervisor,
        limits: Limits { time, memory: arguments.memory, ..Limits::NONE },
        cases,
        first_case,
        has_many_cases: input.has_many_cases(),
        jobs: thread_count(arguments.jobs.map(usize::from)),
        keep_going: arguments.keep_going,
        is_raw: arguments.raw,
        save_folder: &arguments.save.clone().unwrap_or_else(tempfile::env::temp_dir),
        checkpoint: &checkpoint,
    };

    let log = arguments.log.as_ref().map(|path| Log::open(path, arguments.from.is_some()));
    let log = log.transpose()?;
    let progress = &Progress::in_cases(arguments.options.progress, &paths, first_case - 1);
    let (close_progress, reached) = (progress.closer(), Arc::clone(&checkpoint));
    supervisor.before_exit(move || {
        let (next_case, has_partial_output) = reached.freeze();
        close_progress();
        let remark = if has_partial_output { ", whose output was cut short" } else { "" };
        eprint_line(format_args!(
            "note: interrupted at case {next_case}{remark}; resume with --from {next_case}"
        ));
    });
    let may_suggest = arguments.cases.is_none() && each.has_many_cases;
    let sample = may_suggest.then_some((0, Duration::ZERO)).into();
    let report =
        Report { each: &each, input: paths[0], progress, log, sample, exit: Exit::Done.into() };
    let done = input.read(paths[0], progress, |cases, source| {
        source.allow_interrupt();
        each.run(cases, &mut output, &report, &|| source.interrupt())
    });
    Ok(done.err().unwrap_or(Exit::Done).max(*lock(&report.exit)))
}
