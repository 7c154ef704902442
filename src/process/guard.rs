//! What this process does on Unix so that no program it runs outlives it.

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

/// Puts off the signals that end this process, until the runs under way have been killed.
pub(crate) struct Guard {
    /// The signal that has come, or 0.
    signal: Arc<AtomicUsize>,
    is_released: Arc<AtomicBool>,
    /// A system without a shell does without.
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
            // Children would vanish without an exit status. Any handler ends that.
            flag::register(SIGCHLD, Arc::default())?;
        }
        // Shrinking crashes a program hundreds of times, and each could leave a core file.
        setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) })?;
        Ok(Guard {
            signal,
            is_released,
            // Before the adoption, so that it is no stray.
            reaper: Mutex::new(Reaper::post().ok()),
            #[cfg(target_os = "linux")]
            orphans: Orphans::adopt(),
        })
    }

    pub fn is_interrupted(&self) -> bool {
        self.signal.load(Ordering::Relaxed) != 0
    }

    /// Says whether a run's group needs killing, should this process die without warning.
    pub(crate) fn set_running(&self, group: Pid, is_running: bool) {
        // A roll that is out of date could name a stranger, so it goes with its reaper.
        lock(&self.reaper).take_if(|reaper| reaper.set_running(group, is_running).is_err());
    }

    /// Kills what earlier runs left outside their groups. No run may be under way.
    pub fn sweep(&self) {
        #[cfg(target_os = "linux")]
        self.orphans.kill();
    }

    /// Says that nothing more will be run, so that a signal may take effect at once.
    pub fn release(&self) {
        self.sweep();
        *lock(&self.reaper) = None;
        self.is_released.store(true, Ordering::SeqCst);
    }

    /// Dies of the signal that was put off, if there was one, so that a shell's loop stops too.
    pub fn obey_signal(&self) {
        if let signal @ 1.. = self.signal.load(Ordering::SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}

/// Whether our parent left `signal` ignored, as far as the system tells.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    ignored.is_some_and(|ignored| ignored >> (signal - 1) & 1 == 1)
}
