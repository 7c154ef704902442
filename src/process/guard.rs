//! Signal handling on Unix, so that no child process outlives this one.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::{flag, low_level};

#[cfg(target_os = "linux")]
use super::orphans::Orphans;
use super::reaper::Reaper;
use crate::sync::lock;

/// Defers the signals that would end this process, until the running programs have been killed.
pub(crate) struct Guard {
    /// The deferred signal, or 0.
    signal: Arc<AtomicUsize>,
    is_released: Arc<AtomicBool>,
    /// `None` on a system without `/bin/sh`.
    reaper: Mutex<Option<Reaper>>,
    #[cfg(target_os = "linux")]
    orphans: Orphans,
}

impl Guard {
    pub fn new() -> io::Result<Guard> {
        let (signal, is_released) =
            (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
        // Under `nohup` a hang-up stays ignored.
        let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        for number in [SIGINT, SIGTERM, SIGQUIT].into_iter().chain(hangup) {
            flag::register_conditional_default(number, is_released.clone())?;
            flag::register_usize(number, signal.clone(), number as usize)?;
        }
        if is_ignored(SIGCHLD) {
            // The kernel would discard our children's exit statuses. Any handler prevents that.
            flag::register(SIGCHLD, Arc::default())?;
        }
        // Shrinking crashes a program hundreds of times, and each could leave a core file.
        setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) })?;
        Ok(Guard {
            signal,
            is_released,
            // Started before `Orphans::adopt`, so that it is not taken for an orphan.
            reaper: Mutex::new(Reaper::spawn().ok()),
            #[cfg(target_os = "linux")]
            orphans: Orphans::adopt(),
        })
    }

    pub fn is_interrupted(&self) -> bool {
        self.signal.load(Ordering::Relaxed) != 0
    }

    /// Tells the reaper whether to kill `group` if this process dies.
    pub(super) fn set_running(&self, group: Pid, is_running: bool) {
        // A stale list could name a reused process id, so a failed update stops the reaper.
        lock(&self.reaper).take_if(|reaper| reaper.set_running(group, is_running).is_err());
    }

    /// Kills the processes that left their run's group. Call it only between runs.
    pub fn sweep(&self) {
        #[cfg(target_os = "linux")]
        self.orphans.kill();
    }

    /// Call this after the last run. From then on, signals take effect at once.
    pub fn release(&self) {
        self.sweep();
        *lock(&self.reaper) = None;
        self.is_released.store(true, Ordering::SeqCst);
    }

    /// Raises the deferred signal, if there is one, so that a calling shell loop stops too.
    pub fn obey_signal(&self) {
        if let signal @ 1.. = self.signal.load(Ordering::SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}

/// Whether our parent left `signal` ignored, if `/proc` says so.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    ignored.is_some_and(|ignored| ignored >> (signal - 1) & 1 == 1)
}
