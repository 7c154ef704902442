//! One run: collects the program's output until it exits or exceeds a limit.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::process::Command;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::guard::Guard;
use crate::input::uninterrupted;
use crate::process::run::{End, Outcome, Run, Stderr, Written};

/// The longest that the limits go unchecked.
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// The first polling interval on a system without `pidfd_open`. It doubles from there.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);

const READ_SIZE: usize = 32 << 10;

/// Enough reads to empty the largest pipe. A process that left the group could write for ever.
const LAST_READS: usize = (1 << 20) / READ_SIZE;

pub(in crate::process) fn supervise(
    mut command: Command,
    run: &Run<'_>,
    output: &mut dyn Write,
    stderr: Stderr,
    guard: &Guard,
) -> io::Result<Outcome> {
    let open = connect_pipes(&mut command, stderr)?;
    let leader = guard.groups.spawn(command)?;
    let (written, started) = (Written::default(), guard.now());
    let mut watch = Watch { guard, started, open, output, output_len: 0, written };
    let stopped = watch.until_exit(leader, run);
    let wall_time = watch.elapsed();
    let (status, cpu_time) = guard.groups.end(leader)?;

    let end = stopped?.unwrap_or(End::Exited(status));
    for _ in 0..LAST_READS {
        if watch.open.iter().all(Option::is_none) || !watch.read(None, Duration::ZERO)? {
            break;
        }
    }
    let end = if watch.output_len > run.output_limit { End::Flooded } else { end };
    Ok(Outcome { end, written: watch.written, wall_time, cpu_time: Some(cpu_time) })
}

/// Gives our ends of standard output and standard error.
fn connect_pipes(command: &mut Command, stderr: Stderr) -> io::Result<[Option<PipeReader>; 2]> {
    let (output, writer) = io::pipe()?;
    let mut errors = None;
    match stderr {
        Stderr::Inherit => {}
        Stderr::Merge => _ = command.stderr(writer.try_clone()?),
        Stderr::Tail => {
            let (reader, writer) = io::pipe()?;
            command.stderr(writer);
            errors = Some(reader);
        }
    }
    command.stdout(writer);
    Ok([Some(output), errors])
}

struct Watch<'a> {
    guard: &'a Guard,
    /// Moves on by the time that writing to `output` takes, during which the program may be blocked.
    started: Duration,
    /// Standard output and standard error, each until it ends.
    open: [Option<PipeReader>; 2],
    output: &'a mut dyn Write,
    output_len: usize,
    written: Written,
}

impl Watch<'_> {
    fn elapsed(&self) -> Duration {
        self.guard.now().saturating_sub(self.started)
    }

    /// Collects output until the leader exits, or returns why it must be stopped. End of file on the
    /// pipes is no sign of an exit: a program may close them and go on, or leave them to a child.
    fn until_exit(&mut self, leader: Pid, run: &Run<'_>) -> io::Result<Option<End>> {
        let (exit, mut pause) = (exit_descriptor(leader), SHORTEST_PAUSE);
        loop {
            let was_active =
                self.read(exit.as_ref(), exit.as_ref().map_or(pause, |_| LONGEST_PAUSE))?;
            let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if waitid(WaitId::Pid(leader), peek)?.is_some() {
                return Ok(None);
            }
            if let Some(end) = run.exceeded(self.elapsed(), self.output_len) {
                return Ok(Some(end));
            }
            pause = if was_active { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(2 * pause) };
        }
    }

    /// Waits for a pipe or `exit`, for `pause` at most, and reads once from each pipe that is
    /// ready. Says whether any was.
    fn read(&mut self, exit: Option<&OwnedFd>, pause: Duration) -> io::Result<bool> {
        let sources = self.open.iter().flatten().map(AsFd::as_fd).chain(exit.map(AsFd::as_fd));
        let mut watched: Vec<_> =
            sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN)).collect();
        let pause = Timespec { tv_sec: 0, tv_nsec: pause.subsec_nanos() as _ };
        match poll(&mut watched, Some(&pause)) {
            Err(Errno::INTR) => return Ok(true),
            result => result?,
        };
        let mut events = watched.iter().map(|source| !source.revents().is_empty());
        let ready = self.open.each_ref().map(|pipe| pipe.is_some() && events.next() == Some(true));

        let mut buffer = [0; READ_SIZE];
        for (index, slot) in self.open.iter_mut().enumerate() {
            let Some(pipe) = slot.as_mut().filter(|_| ready[index]) else { continue };
            match uninterrupted(|| pipe.read(&mut buffer))? {
                0 => *slot = None,
                len if index == 0 => {
                    let before = self.guard.now();
                    self.output.write_all(&buffer[..len])?;
                    self.started += self.guard.now().saturating_sub(before);
                    self.output_len = self.output_len.saturating_add(len);
                }
                len => self.written.add_error(&buffer[..len]),
            }
        }
        Ok(ready.contains(&true))
    }
}

/// A descriptor that becomes readable when the process exits, on Linux.
fn exit_descriptor(_process: Pid) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    return rustix::process::pidfd_open(_process, rustix::process::PidfdFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    None
}
