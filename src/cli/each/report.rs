//! What `each` says about its runs: failures, progress, advice and the log.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{HumanBytes, HumanDuration};
use serde_json::Value;

use crate::base::escape::{Escaped, Explained};
use crate::base::sync::lock;
use crate::cases::{Each, Observer, Run};
use crate::cli::Exit;
use crate::cli::input_path::InputPath;
use crate::cli::judging::wording::usage_fields;
use crate::cli::progress::Progress;
use crate::process::Ending;

/// Larger pieces are suggested if the runs of the first `SAMPLE_TIME` show that all runs would take
/// this long. They would not help if a run takes longer than `QUICK_RUN`, as little of that is its start.
const LONG_WORK: Duration = Duration::from_secs(120);
const SAMPLE_TIME: Duration = Duration::from_secs(2);
const QUICK_RUN: Duration = Duration::from_millis(500);

pub(super) struct Report<'a> {
    pub each: &'a Each<'a>,
    pub input: InputPath<'a>,
    pub progress: &'a Progress,
    pub log: Option<Log<'a>>,
    /// The number and the time of the runs so far, while larger pieces may still be suggested.
    pub sample: Mutex<Option<(u32, Duration)>>,
    pub exit: Mutex<Exit>,
}

impl Observer for Report<'_> {
    fn cases_found(&self, cases: u64) {
        self.progress.set_cases_found(cases);
    }

    fn run_ended(&self, mut run: Run) -> io::Result<()> {
        if let Some(saved) = run.save_piece() {
            *lock(&self.exit) = Exit::BadInput;
            let remark = match saved {
                Ok(copy) => format!("note: its input is saved as {}", Escaped(copy.display())),
                Err(error) => {
                    let folder = Escaped(self.each.save_folder.display());
                    format!("warning: {folder}: cannot save its input: {}", Explained(&error))
                }
            };
            self.progress.eprint_line(format_args!("{}\n{remark}", self.describe_failure(&run)));
        }
        if !run.is_retried {
            self.progress.add_cases_done(run.origin.count());
        }
        self.suggest_larger_pieces(run.duration);
        self.log.as_ref().map_or(Ok(()), |log| log.add(&run))
    }

    fn check_failed(&self, why: &str) {
        *lock(&self.exit) = Exit::Error;
        self.progress.eprint_line(format_args!(
            "error: --cases auto: {} {why}\nnote: without --cases, each run gets one case",
            self.each.program
        ));
    }
}

impl Report<'_> {
    fn describe_failure(&self, Run { origin, ending, usage, .. }: &Run) -> String {
        let cases = match origin.cases.clone().into_inner() {
            (first, last) if first == last => format!("case {first}"),
            (first, last) => format!("cases {first}..{last}"),
        };
        let what = match ending {
            Ending::Exited(code) => format!("crashed with exit status {code}"),
            Ending::Crashed(crash) => {
                let note = crash.note().map(|note| format!("\nnote: {note}"));
                format!("crashed with {crash}{}", note.unwrap_or_default())
            }
            Ending::OutOfMemory => {
                let limit = HumanBytes(self.each.limits.memory.unwrap_or_default());
                format!("went past the memory limit of {limit}")
            }
            Ending::TimedOut => {
                let cpu = usage.cpu_time.map(|time| format!(" ({time:.2?} of CPU time)"));
                format!("timed out after {:.2?}{}", usage.wall_time, cpu.unwrap_or_default())
            }
            Ending::Flooded | Ending::Cancelled => "was stopped".into(),
        };
        format!("error: {}:{}: {cases}: {} {what}", self.input, origin.line, self.each.program)
    }

    fn suggest_larger_pieces(&self, run_time: Duration) {
        let mut sample = lock(&self.sample);
        let Some((runs, time)) = &mut *sample else { return };
        (*runs, *time) = (runs.saturating_add(1), *time + run_time);
        let (mean, runs_per_job) =
            (*time / *runs, self.progress.expected_cases() / self.each.jobs as u64);
        let total = mean.saturating_mul(runs_per_job.try_into().unwrap_or(u32::MAX));
        if *time >= SAMPLE_TIME && mean <= QUICK_RUN && total >= LONG_WORK {
            *sample = None;
            self.progress.eprint_line(format_args!(
                "note: with a run for each case this will take about {}; if {} can answer several \
                 cases in one run, --cases auto may be much faster",
                HumanDuration(total),
                self.each.program
            ));
        }
    }
}

/// The file of `--log`.
pub(super) struct Log<'a> {
    path: &'a Path,
    file: File,
}

impl Log<'_> {
    /// A resumed run adds to the log of the interrupted one.
    pub fn open(path: &Path, is_resumed: bool) -> Result<Log<'_>, String> {
        let mut options = File::options();
        options.create(true).write(true).append(is_resumed).truncate(!is_resumed);
        let file = options.open(path).map_err(|error| cannot_write(path, &error))?;
        Ok(Log { path, file })
    }

    fn add(&self, Run { origin, ending, usage, is_retried, .. }: &Run) -> io::Result<()> {
        let verdict = match ending {
            _ if *is_retried => "retried",
            Ending::Exited(0) => "ok",
            Ending::Exited(_) | Ending::Crashed(_) => "crash",
            Ending::TimedOut => "time-out",
            Ending::OutOfMemory => "memory limit",
            Ending::Flooded | Ending::Cancelled => "stopped",
        };
        let fields = [
            ("case", (*origin.cases.start()).into()),
            ("cases", origin.count().into()),
            ("line", origin.line.into()),
            ("verdict", verdict.into()),
        ];
        let line: Value = fields.into_iter().chain(usage_fields(Some(*usage))).collect();
        let written = (&self.file).write_all(format!("{line}\n").as_bytes());
        written.map_err(|error| io::Error::other(cannot_write(self.path, &error)))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("{}: cannot write the log: {}", Escaped(path.display()), Explained(error))
}
