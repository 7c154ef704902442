//! Runs an untrusted program within limits, and kills every process that it started.

#[cfg(not(unix))]
mod fallback;
#[cfg(unix)]
mod guard;
#[cfg(target_os = "linux")]
mod orphans;
#[cfg(unix)]
mod reaper;
#[cfg(unix)]
mod unix;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

#[cfg(not(unix))]
pub(crate) use fallback::Guard;
#[cfg(not(unix))]
use fallback::supervise;
#[cfg(unix)]
pub(crate) use guard::Guard;
#[cfg(unix)]
use unix::supervise;

/// How much of the end of standard error is kept.
const ERROR_TAIL: usize = 4 << 10;

pub(crate) struct Limits<'a> {
    pub time: Duration,
    /// In bytes of standard output. Standard error has no limit, as judges ignore it.
    pub output: usize,
    /// Polled during the run; `true` cancels it.
    pub is_unwanted: &'a dyn Fn() -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Abandoned,
}

impl Limits<'_> {
    /// The reason to stop a running program, if there is one.
    fn exceeded(&self, started: Instant, output_len: usize) -> Option<End> {
        if output_len > self.output {
            Some(End::Flooded)
        } else if (self.is_unwanted)() {
            Some(End::Abandoned)
        } else {
            (started.elapsed() >= self.time).then_some(End::TimedOut)
        }
    }
}

/// What a program wrote.
#[derive(Default)]
pub(crate) struct Written {
    pub output: Vec<u8>,
    pub error_tail: Vec<u8>,
    pub error_len: u64,
}

impl Written {
    fn add_error(&mut self, bytes: &[u8]) {
        self.error_len += bytes.len() as u64;
        self.error_tail.extend_from_slice(&bytes[bytes.len().saturating_sub(ERROR_TAIL)..]);
        self.error_tail.drain(..self.error_tail.len().saturating_sub(ERROR_TAIL));
    }
}

/// Runs `words`, a program and its arguments, on `input`.
pub(crate) fn run(
    words: &[OsString],
    input: &[u8],
    limits: &Limits<'_>,
    guard: &Guard,
) -> io::Result<(End, Written)> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(file_with(input)?);
    let (end, written) = supervise(command, limits, guard)?;
    Ok((if written.output.len() > limits.output { End::Flooded } else { end }, written))
}

/// Input comes from a file, as at a judge: a solution may map it, or never read it.
fn file_with(input: &[u8]) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    let file = rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)
        .map_or_else(|_| tempfile::tempfile(), |memory| Ok(memory.into()));
    #[cfg(not(target_os = "linux"))]
    let file = tempfile::tempfile();
    let filled = file.and_then(|mut file| {
        file.write_all(input)?;
        file.rewind().map(|()| file)
    });
    filled.map_err(|error| io::Error::other(format!("no temporary file for its input: {error}")))
}

/// `exit status 3`, or `signal 11 (SIGSEGV)`.
pub(crate) fn describe(status: ExitStatus) -> String {
    status.to_string().replacen(':', "", 1)
}
