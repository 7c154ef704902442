//! Progress on standard error: a bar on a terminal, and a line now and then in a log.
//!
//! The work only counts. A thread of its own shows the counts by the clock, so there is a sign of
//! life even while nothing is read.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use std::{fmt, fs, thread};

use clap::ValueEnum;
use indicatif::{DecimalBytes, FormattedDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::input_path::InputPath;
use crate::base::output::eprint_line;

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_secs(1);
const BAR_INTERVAL: Duration = Duration::from_millis(200);
const LOG_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum When {
    Auto,
    Always,
    Never,
}

pub(super) struct Progress {
    counts: Arc<Counts>,
    /// `None` if no progress is wanted. It starts hidden.
    bar: Option<ProgressBar>,
}

#[derive(Default)]
struct Counts {
    bytes_read: AtomicU64,
    /// `None` if one of the inputs is a stream.
    total_bytes: Option<u64>,
    /// If progress is in cases and not in bytes, how many are skipped at the start of the input.
    skipped_cases: Option<u64>,
    cases_found: AtomicU64,
    cases_done: AtomicU64,
}

impl Progress {
    /// Progress in bytes that have been read.
    pub fn new(when: When, inputs: &[InputPath<'_>], writes_stdout: bool) -> Progress {
        let is_wanted = is_wanted(when, inputs, writes_stdout);
        let total_bytes = is_wanted.then(|| total_size(inputs)).flatten();
        Progress::start(Counts { total_bytes, ..Counts::default() }, is_wanted)
    }

    /// Progress in cases that have been answered, for work that lags far behind the reading.
    pub fn in_cases(when: When, inputs: &[InputPath<'_>], skipped_cases: u64) -> Progress {
        let (total_bytes, skipped_cases) = (total_size(inputs), Some(skipped_cases));
        let counts = Counts { total_bytes, skipped_cases, ..Counts::default() };
        Progress::start(counts, is_wanted(when, inputs, true))
    }

    fn start(counts: Counts, is_wanted: bool) -> Progress {
        let (counts, bar) = (Arc::new(counts), is_wanted.then(ProgressBar::hidden));
        if let Some(bar) = bar.clone() {
            let counts = Arc::clone(&counts);
            // If the thread cannot start, the work goes on without showing progress.
            _ = thread::Builder::new().spawn(move || counts.show_until_finished(&bar));
        }
        Progress { counts, bar }
    }

    /// Counts `bytes` of input as read.
    pub fn advance(&self, bytes: usize) {
        self.counts.bytes_read.fetch_add(bytes as u64, Relaxed);
    }

    /// The bytes that have been read hold this many cases.
    pub fn set_cases_found(&self, cases: u64) {
        self.counts.cases_found.store(cases, Relaxed);
    }

    pub fn add_cases_done(&self, cases: u64) {
        self.counts.cases_done.fetch_add(cases, Relaxed);
    }

    /// How many cases there are to do in all. For a stream, those that have been found.
    pub fn expected_cases(&self) -> u64 {
        self.counts.expected_cases()
    }

    /// Prints a line above the bar.
    pub fn eprint_line(&self, line: impl fmt::Display) {
        match &self.bar {
            Some(bar) => bar.suspend(|| eprint_line(line)),
            None => eprint_line(line),
        }
    }

    /// Erases the bar, as dropping this does.
    pub fn close(&self) {
        self.closer()();
    }

    /// Does as [`close`](Self::close), for a thread that may outlive this.
    pub fn closer(&self) -> impl Fn() + Send + use<> {
        let bar = self.bar.clone();
        move || bar.iter().for_each(ProgressBar::finish_and_clear)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.close();
    }
}

impl Counts {
    /// Takes the rest of the input to have as many cases for each byte as its start.
    fn expected_cases(&self) -> u64 {
        let read = self.bytes_read.load(Relaxed).max(1);
        let scale = self.total_bytes.unwrap_or(0).max(read) as f64 / read as f64;
        let expected = (self.cases_found.load(Relaxed) as f64 * scale) as u64;
        expected.saturating_sub(self.skipped_cases.unwrap_or(0))
    }

    fn show_until_finished(&self, bar: &ProgressBar) {
        thread::sleep(DELAY);
        let template = match (self.skipped_cases.is_some(), self.total_bytes.is_some()) {
            (false, false) => "{decimal_bytes} read, {decimal_bytes_per_sec}",
            (false, true) => {
                "{decimal_bytes:>9} of {decimal_total_bytes} [{wide_bar}] \
                 {decimal_bytes_per_sec:>11}, {eta_precise} left"
            }
            (true, false) => "{human_pos} cases in {elapsed_precise}",
            (true, true) => {
                "{human_pos} of about {human_len} cases [{wide_bar}] {eta_precise} left"
            }
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        bar.set_style(style.progress_chars("= "));
        bar.set_draw_target(ProgressDrawTarget::stderr());
        while !bar.is_finished() {
            let (done, total) = match self.skipped_cases {
                Some(_) => (&self.cases_done, self.total_bytes.map(|_| self.expected_cases())),
                None => (&self.bytes_read, self.total_bytes),
            };
            bar.update(|state| {
                state.set_pos(done.load(Relaxed));
                total.inspect(|&total| state.set_len(total));
            });
            if bar.is_hidden() {
                eprint_line(self.log_line(bar));
            }
            thread::sleep(if bar.is_hidden() { LOG_INTERVAL } else { BAR_INTERVAL });
        }
    }

    fn log_line(&self, bar: &ProgressBar) -> String {
        let (done, left) = (bar.position(), FormattedDuration(bar.eta()));
        let [read, rate] = [done, bar.per_sec() as u64].map(DecimalBytes);
        match (self.skipped_cases.is_some(), bar.length()) {
            (false, None) => format!("{read} read, {rate}/s"),
            (false, Some(total)) => {
                format!("{read} of {}, {rate}/s, {left} left", DecimalBytes(total))
            }
            (true, None) => format!("{done} cases in {}", FormattedDuration(bar.elapsed())),
            (true, Some(total)) => format!("{done} of about {total} cases, {left} left"),
        }
    }
}

fn is_wanted(when: When, inputs: &[InputPath<'_>], writes_stdout: bool) -> bool {
    let is_typed =
        || inputs.iter().any(|input| input.is_standard_input()) && io::stdin().is_terminal();
    let shares_terminal = || (writes_stdout && io::stdout().is_terminal()) || is_typed();
    when == When::Always || (when == When::Auto && io::stderr().is_terminal() && !shares_terminal())
}

/// The bytes to read, unless one of the inputs is a stream.
fn total_size(inputs: &[InputPath<'_>]) -> Option<u64> {
    let size = |metadata: fs::Metadata| metadata.is_file().then_some(metadata.len());
    inputs.iter().map(|input| input.metadata().map_or(Some(0), size)).sum()
}
