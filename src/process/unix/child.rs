//! A running program: its clock, its limits and its standard error.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::groups::{Groups, Spawned};
use super::usage::{is_working, resident_memory};
use crate::base::output::eprint_bytes;
use crate::process::execution::{RunOptions, StderrRoute};
use crate::process::stderr::StderrReader;
use crate::process::{Data, Ending, Execution, Program, Usage};

/// The longest that the limits go unchecked.
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// The first polling interval on a system without `pidfd_open`. It grows with the run's time.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);

pub(super) const READ_SIZE: usize = 64 << 10;

/// Enough reads to empty the largest pipe. A process that left the group could write for ever.
pub(super) const LAST_READS: usize = (1 << 20) / READ_SIZE;

/// Dropping it kills the program.
pub(super) struct Child<'a> {
    group: Group<'a>,
    options: RunOptions<'a>,
    /// Becomes readable when the program exits.
    exit: Option<OwnedFd>,
    /// When the program started, moved later by the time for which we have kept it waiting.
    started: Duration,
    /// The time that it has waited for another program, which does not count against its limit.
    uncounted: Duration,
    /// See [`Spawned::is_peak_own`].
    is_peak_own: bool,
    next_memory_check: Duration,
    /// The most resident memory that a check has seen, in bytes.
    sampled_peak: u64,
    stderr: Incoming,
    stderr_reader: StderrReader<'a>,
    /// The bytes of standard output so far, which the owner of that pipe counts.
    pub output_len: u64,
}

/// A process group that is killed and reaped when it is dropped, unless that was done before.
struct Group<'a> {
    groups: &'a Groups,
    leader: Pid,
    has_ended: bool,
}

impl Drop for Group<'_> {
    fn drop(&mut self) {
        if !self.has_ended {
            let _ = self.groups.end(self.leader);
        }
    }
}

impl<'a> Child<'a> {
    pub fn start(
        groups: &'a Groups,
        program: &'a Program,
        options: RunOptions<'a>,
        stdin: OwnedFd,
        stdout: OwnedFd,
    ) -> io::Result<Child<'a>> {
        let (stderr, their_stderr) = match options.stderr {
            StderrRoute::Merge => (Incoming(None), stdout.try_clone()?),
            StderrRoute::Keep | StderrRoute::PassOn => Incoming::new()?,
        };
        let Spawned { leader, started, is_peak_own } =
            groups.spawn(program, &options.limits, [stdin, stdout, their_stderr])?;
        Ok(Child {
            group: Group { groups, leader, has_ended: false },
            options,
            is_peak_own,
            uncounted: Duration::ZERO,
            exit: exit_descriptor(leader),
            started,
            next_memory_check: LONGEST_PAUSE,
            sampled_peak: 0,
            stderr,
            stderr_reader: StderrReader::new(program),
            output_len: 0,
        })
    }

    pub fn leader(&self) -> Pid {
        self.group.leader
    }

    fn elapsed(&self) -> Duration {
        self.group.groups.now().saturating_sub(self.started)
    }

    /// Leaves `waited` out of the time that counts against the limit. The program's own `cpu_time`
    /// always counts. Both are totals since the start.
    pub fn discount_wait(&mut self, waited: Duration, cpu_time: Duration) {
        self.uncounted = waited.min(self.elapsed().saturating_sub(cpu_time));
    }

    /// Calls `write` with the program's clock stopped, since it may be blocked on its pipe meanwhile.
    pub fn with_clock_stopped<T>(&mut self, write: impl FnOnce() -> T) -> T {
        let before = self.group.groups.now();
        let result = write();
        self.started += self.group.groups.now().saturating_sub(before);
        result
    }

    /// What to wait for on this program's behalf, besides its standard output.
    pub fn events(&self) -> impl Iterator<Item = PollFd<'_>> {
        self.stderr.event().into_iter().chain(self.exit.as_ref().map(|it| readable(it.as_fd())))
    }

    /// How long to wait for events before the program must be looked at again.
    pub fn pause(&self) -> Duration {
        match self.exit {
            Some(_) => LONGEST_PAUSE,
            None => (self.elapsed() / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE),
        }
    }

    /// Reads once from standard error. Says whether anything had come.
    pub fn read_stderr(&mut self, buffer: &mut [u8]) -> io::Result<bool> {
        let bytes = self.stderr.read(buffer)?;
        if !bytes.is_empty() {
            self.stderr_reader.add(bytes);
            if self.options.stderr == StderrRoute::PassOn {
                self.with_clock_stopped(|| eprint_bytes(bytes));
            }
        }
        Ok(!bytes.is_empty())
    }

    /// The end of a pipe is no sign of an exit: a program may close it and go on, or leave it to a
    /// child.
    pub fn has_exited(&self) -> io::Result<bool> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(self.leader()), peek)?.is_some())
    }

    /// The reason to stop the program, if there is one.
    pub fn exceeded(&mut self) -> Option<Ending> {
        let elapsed = self.elapsed();
        if let Some(limit) = self.options.limits.memory
            && elapsed >= self.next_memory_check
        {
            self.next_memory_check = elapsed + LONGEST_PAUSE;
            self.sampled_peak = self.sampled_peak.max(resident_memory(self.leader()));
            if self.sampled_peak > limit {
                return Some(Ending::OutOfMemory);
            }
        }
        self.options.exceeded(elapsed.saturating_sub(self.uncounted), self.output_len)
    }

    /// Kills what is left of the program. `stopped` is the reason, if it has not exited by itself.
    /// `read_rest` is called once nothing can write any more, and gives the bytes of standard
    /// output that it read.
    pub fn finish(
        mut self,
        stopped: Option<Ending>,
        buffer: &mut [u8],
        read_rest: impl FnOnce(&mut [u8]) -> io::Result<u64>,
    ) -> io::Result<Execution> {
        let wall_time = self.elapsed().saturating_sub(self.uncounted);
        let was_runnable = stopped == Some(Ending::TimedOut) && is_working(self.leader());
        self.group.has_ended = true;
        let reaped = self.group.groups.end(self.leader())?;
        self.output_len += read_rest(buffer)?;
        for _ in 0..LAST_READS {
            if !self.read_stderr(buffer)? {
                break;
            }
        }

        let limits = self.options.limits;
        // Linux's final figure leaves out pages that each core has yet to add to the total, so it
        // can be below the sample for which the program was stopped.
        let peak_memory = self.is_peak_own.then_some(reaped.peak_memory.max(self.sampled_peak));
        let (ending, stderr) = self.stderr_reader.finish(reaped.status, &limits);
        let ending = match stopped {
            Some(Ending::Cancelled) => Ending::Cancelled,
            _ if self.output_len > limits.output => Ending::Flooded,
            _ if limits.memory.is_some() && peak_memory > limits.memory => Ending::OutOfMemory,
            _ => stopped.unwrap_or(ending),
        };
        let usage = Usage { wall_time, cpu_time: Some(reaped.cpu_time), peak_memory, was_runnable };
        Ok(Execution { ending, stdout: Data::default(), stderr, usage, has_read_input: true })
    }
}

/// Our end of a pipe that a program writes to, until the pipe ends. Reading never blocks.
pub(super) struct Incoming(Option<PipeReader>);

impl Incoming {
    /// Also gives the program's end.
    pub fn new() -> io::Result<(Incoming, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok((Incoming(Some(reader)), writer.into()))
    }

    pub fn close(&mut self) {
        self.0 = None;
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn event(&self) -> Option<PollFd<'_>> {
        self.0.as_ref().map(|pipe| readable(pipe.as_fd()))
    }

    /// What has come, which may be nothing.
    pub fn read<'b>(&mut self, buffer: &'b mut [u8]) -> io::Result<&'b [u8]> {
        match self.0.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer)) {
            Ok(0) => self.0 = None,
            Ok(len) => return Ok(&buffer[..len]),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(&[])
    }
}

fn readable(source: BorrowedFd<'_>) -> PollFd<'_> {
    PollFd::from_borrowed_fd(source, PollFlags::IN)
}

/// Waits for any of `events`, for `pause` at most.
pub(super) fn await_any<'a>(
    events: impl Iterator<Item = PollFd<'a>>,
    pause: Duration,
) -> io::Result<()> {
    let pause = Timespec { tv_sec: 0, tv_nsec: pause.subsec_nanos() as _ };
    match poll(&mut events.collect::<Vec<_>>(), Some(&pause)) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// A descriptor that becomes readable when the process exits, on Linux.
fn exit_descriptor(_process: Pid) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    return rustix::process::pidfd_open(_process, rustix::process::PidfdFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    None
}
