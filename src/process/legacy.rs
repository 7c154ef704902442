//! The runner under its former names.

use std::ffi::OsString;
use std::io;
use std::time::Duration;

use super::{End, Input, OnSignal, Program, Run, Supervisor, Written};

pub(crate) struct Guard(Supervisor);

impl Guard {
    pub fn new() -> io::Result<Guard> {
        Supervisor::new(OnSignal::Defer).map(Guard)
    }
    pub fn is_interrupted(&self) -> bool {
        self.0.is_interrupted()
    }
    pub fn sweep(&self) {
        self.0.kill_orphans()
    }
    pub fn release(&self) {
        self.0.finish()
    }
    pub fn obey_signal(&self) {
        self.0.raise_deferred_signal()
    }
}

pub(crate) struct Limits<'a> {
    pub time: Duration,
    pub output: usize,
    pub is_unwanted: &'a dyn Fn() -> bool,
}

pub(crate) fn run(
    words: &[OsString],
    input: &[u8],
    limits: &Limits<'_>,
    guard: &Guard,
) -> io::Result<(End, Written)> {
    let Limits { time: timeout, output: output_limit, is_unwanted: is_cancelled } = *limits;
    let run = Run { input: Input::Bytes(input), timeout, output_limit, is_cancelled };
    let outcome = Program::new(words, &guard.0).and_then(|program| guard.0.run(&program, &run));
    let outcome = outcome.map_err(|error| io::Error::other(error.to_string()))?;
    Ok((outcome.end, outcome.written))
}
