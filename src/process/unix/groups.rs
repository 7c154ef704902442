//! The process groups that are running, and the clock that times them.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::orphans::Orphans;
use super::syscalls::{Reaped, suspend, wait4};
use super::watchdog::Watchdog;
use crate::base::sync::lock;
use crate::input::uninterrupted;
use crate::process::{Limits, Program};

/// Adopted processes that have exited are reaped after this many runs, so that they cannot use up
/// the process ids.
const RUNS_BETWEEN_REAPING: u64 = 512;

pub(super) struct Groups {
    /// The clock's zero, which moves on by the length of each suspension. Starting and reaping a
    /// leader hold the read lock, so a writer sees every leader in `running`.
    epoch: RwLock<Instant>,
    running: Mutex<Running>,
    orphans: Orphans,
    #[cfg(target_os = "linux")]
    servers: super::servers::Servers,
}

pub(super) struct Spawned {
    pub leader: Pid,
    /// The clock's time just before the start. A small program may have ended by the time that we
    /// learn its id.
    pub started: Duration,
    /// Whether the peak memory that the system gives for it leaves out that of this process.
    pub is_peak_own: bool,
}

struct Running {
    leaders: Vec<Pid>,
    /// `None` on a system without `/bin/sh`.
    watchdog: Option<Watchdog>,
    ended: u64,
}

impl Running {
    fn tell_watchdog(&mut self) {
        // A stale list could name a reused process id, so a failed update stops the watchdog.
        self.watchdog.take_if(|watchdog| watchdog.set_groups(&self.leaders).is_err());
    }

    fn signal(&self, signal: Signal) {
        self.leaders.iter().for_each(|&leader| signal_group(leader, signal));
    }
}

impl Groups {
    pub fn new() -> Groups {
        // The watchdog starts first, so that it is not taken for an orphan.
        let running = Running { leaders: Vec::new(), watchdog: Watchdog::spawn().ok(), ended: 0 };
        Groups {
            epoch: Instant::now().into(),
            running: running.into(),
            orphans: Orphans::adopt(),
            #[cfg(target_os = "linux")]
            servers: <_>::default(),
        }
    }

    pub fn now(&self) -> Duration {
        self.shared().elapsed()
    }

    /// Starts `program` as the leader of a new group, with these standard streams.
    pub fn spawn(
        &self,
        program: &Program,
        limits: &Limits,
        streams: [OwnedFd; 3],
    ) -> io::Result<Spawned> {
        let epoch = self.shared();
        #[cfg(target_os = "linux")]
        let served = self.servers.spawn(program, limits, &streams, &self.orphans).transpose()?;
        #[cfg(not(target_os = "linux"))]
        let served = None;
        let (leader, started) = match served {
            Some(served) => served,
            // Nothing runs between fork and exec, so the standard library can use `posix_spawn`,
            // whose cost does not grow with our memory.
            None => {
                let (mut command, [stdin, stdout, stderr]) = (program.command(limits), streams);
                command.stdin(stdin).stdout(stdout).stderr(stderr);
                let started = Instant::now();
                (Pid::from_child(&command.process_group(0).spawn()?), started)
            }
        };
        let mut running = lock(&self.running);
        running.leaders.push(leader);
        running.tell_watchdog();
        let is_peak_own = served.is_some() || !cfg!(target_os = "linux");
        Ok(Spawned { leader, started: started.duration_since(*epoch), is_peak_own })
    }

    /// Kills and reaps a group. Gives the leader's status, and what all its members used.
    pub fn end(&self, leader: Pid) -> io::Result<Reaped> {
        // The leader is not reaped yet, so its id cannot have passed to another process.
        signal_group(leader, Signal::KILL);
        let exited = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = uninterrupted(|| Ok(waitid(WaitId::Pid(leader), exited)?));
        let (shared, mut running) = (self.shared(), lock(&self.running));
        running.leaders.retain(|&listed| listed != leader);
        running.tell_watchdog();
        running.ended += 1;
        let is_time_to_reap = running.ended.is_multiple_of(RUNS_BETWEEN_REAPING);
        drop(running);
        let mut reaped = wait4(leader.as_raw_pid())?;
        drop(shared);

        // On Linux, the members that it left have become our children.
        while let Ok(member) = wait4(-leader.as_raw_pid()) {
            reaped.cpu_time += member.cpu_time;
            reaped.peak_memory = reaped.peak_memory.max(member.peak_memory);
        }
        if is_time_to_reap {
            let _exclusive = self.exclusive();
            self.orphans.reap_exited(&lock(&self.running).leaders);
        }
        Ok(reaped)
    }

    /// Stops every group, the clock and this process, until this process is continued.
    pub fn suspend(&self) {
        let (mut epoch, running) = (self.exclusive(), lock(&self.running));
        let stopped = Instant::now();
        running.signal(Signal::STOP);
        suspend();
        running.signal(Signal::CONT);
        *epoch += stopped.elapsed();
    }

    /// Kills every group, and calls `exit` before any run can start or report.
    pub fn kill_all(&self, exit: impl FnOnce()) {
        let _exclusive = self.exclusive();
        lock(&self.running).signal(Signal::KILL);
        self.stop_services();
        self.kill_orphans();
        exit();
    }

    pub fn kill_orphans(&self) {
        self.orphans.kill();
    }

    /// Ends the watchdog, and the servers that start programs.
    pub fn stop_services(&self) {
        #[cfg(target_os = "linux")]
        self.servers.stop(&self.orphans);
        lock(&self.running).watchdog = None;
    }

    fn shared(&self) -> RwLockReadGuard<'_, Instant> {
        self.epoch.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn exclusive(&self) -> RwLockWriteGuard<'_, Instant> {
        self.epoch.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The leader gets the signal by its id too, in case it has moved to another group. Both calls fail
/// only if nothing is left.
fn signal_group(leader: Pid, signal: Signal) {
    let _ = kill_process_group(leader, signal);
    let _ = kill_process(leader, signal);
}
