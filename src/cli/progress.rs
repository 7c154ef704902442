//! The progress bar on standard error.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, fs};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};

use super::reading::InputPath;
use super::say;

/// A shorter run needs no bar.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum When {
    Auto,
    Always,
    Never,
}

pub(super) struct Progress<'a> {
    /// `None` if no bar is wanted.
    started: Option<Instant>,
    inputs: &'a [InputPath<'a>],
    bytes_read: AtomicU64,
    bar: OnceLock<ProgressBar>,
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
        Progress {
            started: is_wanted.then(Instant::now),
            inputs,
            bytes_read: 0.into(),
            bar: OnceLock::new(),
        }
    }

    pub fn advance(&self, bytes: usize) {
        let Some(started) = self.started else { return };
        let total = self.bytes_read.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64;
        if started.elapsed() >= DELAY {
            self.bar.get_or_init(|| self.new_bar(total)).set_position(total);
        }
    }

    /// Prints a line without tearing the bar.
    pub fn say(&self, line: impl fmt::Display) {
        match self.bar.get() {
            Some(bar) => bar.suspend(|| say(line)),
            None => say(line),
        }
    }

    pub fn clear(&self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }

    fn new_bar(&self, position: u64) -> ProgressBar {
        let size = |input: &InputPath| {
            let metadata = match input.is_standard_input() {
                true => input.open().and_then(|file| file.metadata()),
                false => fs::metadata(input.0),
            };
            metadata.map_or(Some(0), |metadata| metadata.is_file().then_some(metadata.len()))
        };
        let total: Option<u64> = self.inputs.iter().map(size).sum();
        let template = match total {
            Some(_) => {
                "{decimal_bytes} of {decimal_total_bytes} [{wide_bar}] {decimal_bytes_per_sec}, {eta} left"
            }
            None => "{decimal_bytes} read, {decimal_bytes_per_sec}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let target = match io::stderr().is_terminal() {
            true => ProgressDrawTarget::stderr_with_hz(5),
            false => ProgressDrawTarget::term_like_with_hz(Box::new(Log), 1),
        };
        let bar = ProgressBar::with_draw_target(total, target);
        let bar = bar.with_style(style.progress_chars("=> ")).with_position(position);
        // Otherwise the bytes of the first second would count as read in an instant.
        bar.reset_eta();
        bar.enable_steady_tick(Duration::from_millis(200));
        bar
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Standard error when it is no terminal: each state of the bar becomes a line.
#[derive(Debug)]
struct Log;

impl TermLike for Log {
    fn width(&self) -> u16 {
        80
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        if !text.trim().is_empty() {
            say(text.trim());
        }
        Ok(())
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.write_str(text)
    }

    fn move_cursor_up(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_down(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_right(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_left(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn clear_line(&self) -> io::Result<()> {
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        Ok(())
    }
}
