//! What one run of a program is given, and what comes of it.

use std::fs::File;
use std::io::{self, Seek};
use std::time::Duration;

use super::crash::Crash;
use super::data::{Data, file_in_memory};
use super::stderr::ErrorTail;

/// A program's standard input. It is always a file, as at a judge: a solution may map it, or never
/// read it.
#[derive(Clone, Copy)]
pub(crate) enum Stdin<'a> {
    Bytes(&'a [u8]),
    Data(&'a Data),
    /// Read from its start. The position is shared, so only one run at a time may use the file.
    File(&'a File),
}

impl Stdin<'_> {
    pub(super) fn open(self) -> io::Result<File> {
        match self {
            Stdin::Bytes(bytes) => file_in_memory(bytes),
            Stdin::Data(data) => data.to_file(),
            Stdin::File(mut file) => file.rewind().and_then(|()| file.try_clone()),
        }
    }
}

/// What a run may use. It is ended as soon as it is seen to use more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Wall time.
    pub time: Duration,
    /// Bytes of standard output. Standard error has no limit, as judges ignore it.
    pub output: u64,
    /// Bytes of resident memory, for each of the run's processes.
    pub memory: Option<u64>,
}

impl Limits {
    pub const NONE: Limits = Limits { time: Duration::MAX, output: u64::MAX, memory: None };
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The program chose to exit with this code, and showed no sign of a crash.
    Exited(i32),
    Crashed(Crash),
    TimedOut,
    /// It went past the output limit.
    Flooded,
    /// It went past the memory limit.
    OutOfMemory,
    /// The caller no longer wanted the run, or this process got a signal.
    Cancelled,
}

impl Ending {
    pub fn is_success(&self) -> bool {
        self.code() == Some(0)
    }

    pub fn code(&self) -> Option<i32> {
        if let Ending::Exited(code) = *self { Some(code) } else { None }
    }
}

/// One finished run.
#[derive(Clone, Debug)]
pub(crate) struct Execution {
    pub ending: Ending,
    /// Empty if the output went to a writer or to another program.
    pub stdout: Data,
    pub stderr: ErrorTail,
    pub usage: Usage,
    /// Whether the position in its standard input moved. It stays if the program maps the file, or
    /// opens it anew.
    pub has_read_input: bool,
}

/// What a run used. A figure is `None` where the system does not tell it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    /// Leaves out the time that Ctrl-Z stopped the run, or that its output had to wait for us.
    pub wall_time: Duration,
    /// User and system time, with that of the program's children.
    pub cpu_time: Option<Duration>,
    /// The peak of resident memory in bytes, for the largest of the run's processes.
    pub peak_memory: Option<u64>,
    /// Whether it was running, or waiting only for a core, when its time ran out.
    pub was_runnable: bool,
}

/// What the code for each operating system needs to know to watch one run.
#[derive(Clone, Copy)]
pub(super) struct RunOptions<'a> {
    pub limits: Limits,
    pub stderr: StderrRoute,
    /// Polled during the run; `true` cancels it.
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl RunOptions<'_> {
    /// The reason to stop a running program, if there is one. Memory is watched elsewhere.
    pub fn exceeded(&self, elapsed: Duration, output_len: u64) -> Option<Ending> {
        if output_len > self.limits.output {
            Some(Ending::Flooded)
        } else if (self.is_cancelled)() {
            Some(Ending::Cancelled)
        } else {
            (elapsed >= self.limits.time).then_some(Ending::TimedOut)
        }
    }
}

/// Where a program's standard error goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StderrRoute {
    /// Its end is kept in [`Execution::stderr`].
    Keep,
    /// It is also copied to our own standard error. The program does not write there itself: that
    /// would hide an uncaught exception from us, and under `stty tostop` it would stop the program.
    PassOn,
    /// To the same place as its standard output.
    Merge,
}
