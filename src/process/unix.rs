//! One run on Unix. The program leads a process group, all of which is killed when the run ends.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process_group, waitid, waitpgid,
};

use super::{End, Guard, Limits, Written};
use crate::input::uninterrupted;

/// The longest that the limits go unchecked.
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// The first polling interval on a system without `pidfd_open`. It doubles from there.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);

const READ_SIZE: usize = 16 << 10;

/// Enough reads to empty the largest pipe. A process that left the group could write for ever.
const LAST_READS: usize = (1 << 20) / READ_SIZE;

pub(super) fn supervise(
    mut command: Command,
    limits: &Limits<'_>,
    guard: &Guard,
) -> io::Result<(End, Written)> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    let mut child = command.spawn()?;
    let leader = Pid::from_child(&child);
    guard.set_running(leader, true);
    let mut pipes = Pipes::of(&mut child);
    let stopped = watch(leader, &mut pipes, limits);

    // The leader is not reaped yet, so its id cannot have passed to another process. It is killed
    // by its id too, in case it has moved to another group. Both calls fail only if nothing is left.
    let _ = kill_process_group(leader, Signal::KILL);
    let _ = child.kill();
    guard.set_running(leader, false);
    let status = child.wait()?;
    // Its orphans have become our children, where the system allows that.
    while uninterrupted(|| Ok(waitpgid(leader, WaitOptions::empty())?)).is_ok() {}

    let end = stopped?.unwrap_or(End::Exited(status));
    for _ in 0..LAST_READS {
        if pipes.open.iter().all(Option::is_none) || !pipes.read(None, Duration::ZERO)? {
            break;
        }
    }
    Ok((end, pipes.written))
}

/// Collects output until the leader exits, or returns why it must be stopped. End of file on the
/// pipes is no sign of an exit: a program may close them and go on, or leave them to a child.
fn watch(leader: Pid, pipes: &mut Pipes, limits: &Limits<'_>) -> io::Result<Option<End>> {
    let (started, exit) = (Instant::now(), exit_descriptor(leader));
    let mut pause = SHORTEST_PAUSE;
    loop {
        let was_active = pipes.read(exit.as_ref(), pause)?;
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if waitid(WaitId::Pid(leader), peek)?.is_some() {
            return Ok(None);
        }
        if let Some(end) = limits.exceeded(started, pipes.written.output.len()) {
            return Ok(Some(end));
        }
        pause = match exit {
            Some(_) => LONGEST_PAUSE,
            None if was_active => SHORTEST_PAUSE,
            None => LONGEST_PAUSE.min(2 * pause),
        };
    }
}

/// A descriptor that becomes readable when the process exits, on Linux.
fn exit_descriptor(_process: Pid) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    return rustix::process::pidfd_open(_process, rustix::process::PidfdFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    None
}

struct Pipes {
    /// Standard output and standard error, each until it ends.
    open: [Option<File>; 2],
    written: Written,
}

impl Pipes {
    fn of(child: &mut Child) -> Pipes {
        let ends = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
        Pipes { open: ends.map(|end| end.map(File::from)), written: Written::default() }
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
                len if index == 0 => self.written.output.extend_from_slice(&buffer[..len]),
                len => self.written.add_error(&buffer[..len]),
            }
        }
        Ok(ready.contains(&true))
    }
}
