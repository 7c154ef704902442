//! Reads a program's standard error as it comes: keeps its end, and looks for signs of a crash.

use std::process::ExitStatus;

use super::crash::Crash;
use super::exception::Exceptions;
use super::execution::{Ending, Limits};
use super::program::Program;
use super::sanitizer::Findings;

/// How much of the end of standard error is kept.
const TAIL_LEN: usize = 4 << 10;

/// Only this many bytes of a line are looked at. A stack frame with C++ templates can be very long.
const LINE_LEN: usize = 16 << 10;

/// The end of what a program wrote to standard error. After a sanitizer's finding it is the
/// sanitizer's report instead, since that has the cause at its start.
#[derive(Clone, Debug, Default)]
pub(crate) struct ErrorTail {
    pub bytes: Vec<u8>,
    /// How many bytes the program wrote, of which `bytes` are the last.
    pub total_len: u64,
}

pub(super) struct StderrReader<'a> {
    tail: ErrorTail,
    /// The line that is not yet complete.
    line: Vec<u8>,
    exceptions: Exceptions,
    findings: Findings<'a>,
}

impl<'a> StderrReader<'a> {
    pub fn new(program: &'a Program) -> StderrReader<'a> {
        StderrReader {
            tail: ErrorTail::default(),
            line: Vec::new(),
            exceptions: Exceptions::default(),
            findings: Findings::new(program.source()),
        }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        let tail = &mut self.tail;
        tail.total_len += bytes.len() as u64;
        tail.bytes.extend_from_slice(&bytes[bytes.len().saturating_sub(TAIL_LEN)..]);
        tail.bytes.drain(..tail.bytes.len().saturating_sub(TAIL_LEN));

        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes) {
            self.extend_line(&bytes[start..end]);
            self.end_line();
            start = end + 1;
        }
        self.extend_line(&bytes[start..]);
    }

    fn extend_line(&mut self, bytes: &[u8]) {
        self.line.extend_from_slice(&bytes[..bytes.len().min(LINE_LEN - self.line.len())]);
    }

    fn end_line(&mut self) {
        // Debugging output is mostly numbers, and every line that matters has a word.
        if self.line.iter().any(u8::is_ascii_alphabetic) {
            let mut line = String::from_utf8_lossy(self.line.trim_ascii_end());
            // Under `FORCE_COLOR`, Python colours its tracebacks even in a pipe.
            if line.contains('\x1b') {
                line = anstream::adapter::strip_str(&line).to_string().into();
            }
            self.exceptions.read(&line);
            self.findings.read(&line);
        }
        self.line.clear();
    }

    /// What the program's exit status means, given what it wrote.
    pub fn finish(mut self, status: ExitStatus, limits: &Limits) -> (Ending, ErrorTail) {
        self.end_line();
        let exception = self.exceptions.crash(status);
        if let Some((crash, report)) = self.findings.crash(status, exception.as_ref()) {
            let tail = ErrorTail { total_len: report.len() as u64, bytes: report.into_bytes() };
            return (Ending::Crashed(crash), tail);
        }
        let ending = match (exception, status.code()) {
            (Some(crash), _) if limits.memory.is_some() && crash.is_heap_exhausted() => {
                Ending::OutOfMemory
            }
            (Some(crash), _) => Ending::Crashed(crash),
            // Windows has no signals. It ends a crashed program with a negative code.
            (None, Some(code @ 0..)) => Ending::Exited(code),
            (None, _) => Ending::Crashed(Crash::by_signal(status)),
        };
        (ending, self.tail)
    }
}
