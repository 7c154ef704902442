//! The progress bar on standard error.
//!
//! It is drawn here because the usual crate for it links the maths library, and loading that makes
//! every start of the program a tenth slower.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::time::{Duration, Instant};
use std::{fmt, fs, thread};

use clap::ValueEnum;

use super::reading::InputPath;
use crate::sync::lock;

/// A shorter run needs no bar.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum When {
    Auto,
    Always,
    Never,
}

pub(super) struct Progress<'a> {
    inputs: &'a [InputPath<'a>],
    /// `None` if no bar is wanted.
    bar: Option<Arc<Bar>>,
    painter: Once,
}

struct Bar {
    started: Instant,
    bytes_read: AtomicU64,
    screen: Mutex<Screen>,
}

/// What is on the last line of standard error.
struct Screen {
    drawn_width: usize,
    is_closed: bool,
}

impl<'a> Progress<'a> {
    pub fn new(when: When, inputs: &'a [InputPath<'a>], answers_to_stdout: bool) -> Progress<'a> {
        let is_typed =
            || inputs.iter().any(|input| input.is_standard_input()) && io::stdin().is_terminal();
        let is_wanted = match when {
            When::Auto => {
                io::stderr().is_terminal()
                    && !(answers_to_stdout && io::stdout().is_terminal())
                    && !is_typed()
            }
            When::Always => true,
            When::Never => false,
        };
        let bar = is_wanted.then(|| {
            let screen = Mutex::new(Screen { drawn_width: 0, is_closed: false });
            Arc::new(Bar { started: Instant::now(), bytes_read: 0.into(), screen })
        });
        Progress { inputs, bar, painter: Once::new() }
    }

    pub fn advance(&self, bytes: usize) {
        let Some(bar) = &self.bar else { return };
        bar.bytes_read.fetch_add(bytes as u64, Ordering::Relaxed);
        if bytes > 0 && bar.started.elapsed() >= DELAY {
            self.painter.call_once(|| {
                let (bar, total) = (Arc::clone(bar), total_size(self.inputs));
                // Without a thread there is no bar, and the answers are the same.
                let _ = thread::Builder::new().spawn(move || bar.paint_until_closed(total));
            });
        }
    }

    /// Prints a line without tearing the bar.
    pub fn say(&self, line: impl fmt::Display) {
        let _screen = self.bar.as_ref().map(|bar| bar.erased());
        super::say(line);
    }

    pub fn close(&self) {
        if let Some(bar) = &self.bar {
            bar.erased().is_closed = true;
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.close();
    }
}

impl Bar {
    fn erased(&self) -> MutexGuard<'_, Screen> {
        let mut screen = lock(&self.screen);
        if screen.drawn_width > 0 {
            show(&format!("\r{:1$}\r", "", std::mem::take(&mut screen.drawn_width)));
        }
        screen
    }

    /// A terminal gets one line, redrawn in place. A log gets a new line now and then.
    fn paint_until_closed(&self, total: Option<u64>) {
        let is_terminal = io::stderr().is_terminal();
        loop {
            let mut screen = lock(&self.screen);
            if screen.is_closed {
                return;
            }
            let width = terminal_width() - 1;
            let line = describe(
                self.bytes_read.load(Ordering::Relaxed),
                total,
                self.started.elapsed(),
                width,
            );
            show(&if is_terminal { format!("\r{line:width$.width$}") } else { line + "\n" });
            screen.drawn_width = if is_terminal { width } else { 0 };
            drop(screen);
            thread::sleep(Duration::from_millis(if is_terminal { 200 } else { 2000 }));
        }
    }
}

fn show(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

fn terminal_width() -> usize {
    #[cfg(unix)]
    if let Ok(size) = rustix::termios::tcgetwinsize(io::stderr())
        && size.ws_col > 0
    {
        return size.ws_col.into();
    }
    80
}

/// The bytes to read, unless one of the inputs is a stream.
fn total_size(inputs: &[InputPath<'_>]) -> Option<u64> {
    let size = |input: &InputPath<'_>| {
        let metadata = match input.is_standard_input() {
            true => input.open().and_then(|file| file.metadata()),
            false => fs::metadata(input.0),
        };
        metadata.map_or(Some(0), |metadata| metadata.is_file().then_some(metadata.len()))
    };
    inputs.iter().map(size).sum()
}

/// The bar's line, with as much of a bar as fits `width`.
fn describe(read: u64, total: Option<u64>, elapsed: Duration, width: usize) -> String {
    let rate = (u128::from(read) * 1000 / elapsed.as_millis().max(1)) as u64;
    let Some(total) = total.filter(|&total| total >= read.max(1)) else {
        return format!("{} read, {}/s", bytes(read), bytes(rate));
    };
    let left = (total - read).div_ceil(rate.max(1));
    let amount = format!("{:>8} of {}", bytes(read), bytes(total));
    let speed = format!(
        "{:>8}/s, {}:{:02}:{:02} left",
        bytes(rate),
        left / 3600,
        left / 60 % 60,
        left % 60
    );
    let room = width.saturating_sub(amount.len() + speed.len() + 4);
    let done = (room as u128 * u128::from(read) / u128::from(total)) as usize;
    format!("{amount} [{:room$}] {speed}", "=".repeat(done))
}

fn bytes(count: u64) -> String {
    let exponent = (count.max(1).ilog10() / 3).clamp(1, 5);
    let tenths = count / (1000u64.pow(exponent) / 10);
    format!("{}.{} {}B", tenths / 10, tenths % 10, char::from(b" kMGTP"[exponent as usize]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gets_a_bar_and_the_time_left() {
        let line = describe(25_000_000_000, Some(100_000_000_000), Duration::from_secs(25), 56);
        assert_eq!(line, " 25.0 GB of 100.0 GB [==      ]   1.0 GB/s, 0:01:15 left");
    }

    #[test]
    fn a_stream_or_a_file_that_grew_gets_bytes_and_rate() {
        for total in [None, Some(0), Some(1000)] {
            assert_eq!(describe(1500, total, Duration::from_secs(3), 80), "1.5 kB read, 0.5 kB/s");
        }
    }
}
