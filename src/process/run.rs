//! What a run is given, and what comes of it.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::ExitStatus;
use std::time::Duration;

/// How much of the end of standard error is kept.
pub(super) const ERROR_TAIL: usize = 4 << 10;

/// The stack that programs get, as on Codeforces. Without a limit, an endless recursion would fill
/// the memory.
pub(super) const STACK_SIZE: u64 = 256 << 20;

/// What to do on SIGINT, SIGTERM, SIGQUIT or SIGHUP.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnSignal {
    /// Cancel the runs, and let the caller report before it raises the signal.
    Defer,
    /// Kill the runs and exit. This works even while the caller is blocked on a pipe.
    Exit,
}

/// A program's standard input. It is always a file, as at a judge: a solution may map it, or never
/// read it.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Bytes(&'a [u8]),
    /// Read from its start. The offset is shared, so only one run at a time may use it.
    File(&'a File),
}

impl Input<'_> {
    pub(super) fn open(self) -> io::Result<File> {
        let mut file = match self {
            Input::File(file) => file.try_clone()?,
            Input::Bytes(bytes) => {
                let mut file = memory_file()?;
                file.write_all(bytes).map(|()| file)?
            }
        };
        file.rewind().map(|()| file)
    }
}

fn memory_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(memory) = rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(memory.into());
    }
    tempfile::tempfile()
}

/// Where a program's standard error goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stderr {
    /// Its end is kept in [`Written::error_tail`].
    Tail,
    /// To our own standard error.
    Inherit,
    /// To the same place as its standard output.
    Merge,
}

#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub input: Input<'a>,
    /// In wall time.
    pub timeout: Duration,
    /// In bytes of standard output. Standard error has no limit, as judges ignore it.
    pub output_limit: usize,
    /// Polled during the run; `true` cancels it.
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl<'a> Run<'a> {
    /// A run without limits.
    pub fn on(input: Input<'a>) -> Run<'a> {
        Run { input, timeout: Duration::MAX, output_limit: usize::MAX, is_cancelled: &|| false }
    }

    /// The reason to stop a running program, if there is one.
    pub(super) fn exceeded(&self, elapsed: Duration, output_len: usize) -> Option<End> {
        if output_len > self.output_limit {
            Some(End::Flooded)
        } else if (self.is_cancelled)() {
            Some(End::Abandoned)
        } else {
            (elapsed >= self.timeout).then_some(End::TimedOut)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Exited(ExitStatus),
    TimedOut,
    /// It went past the output limit.
    Flooded,
    /// It was cancelled, or a signal came.
    Abandoned,
}

pub(crate) struct Outcome {
    pub end: End,
    pub written: Written,
    /// Leaves out the time that Ctrl-Z stopped the run, or that its output had to wait for us.
    pub wall_time: Duration,
    /// User and system time, with that of its children. `None` where the system does not tell.
    pub cpu_time: Option<Duration>,
}

/// What a program wrote.
#[derive(Default)]
pub(crate) struct Written {
    /// Empty if the output went to a writer.
    pub output: Vec<u8>,
    pub error_tail: Vec<u8>,
    pub error_len: u64,
}

impl Written {
    pub(super) fn add_error(&mut self, bytes: &[u8]) {
        self.error_len += bytes.len() as u64;
        self.error_tail.extend_from_slice(&bytes[bytes.len().saturating_sub(ERROR_TAIL)..]);
        self.error_tail.drain(..self.error_tail.len().saturating_sub(ERROR_TAIL));
    }
}

/// `exit status 3`, or `signal 11 (SIGSEGV)`.
pub(crate) fn describe(status: ExitStatus) -> String {
    status.to_string().replacen(':', "", 1)
}
