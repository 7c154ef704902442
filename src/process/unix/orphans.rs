//! Processes that left their run's group, as a daemon does. Only Linux lets us adopt them.

use std::fs;

use rustix::process::{Pid, Signal, WaitOptions, getpgid, getpgrp, getpid, kill_process, waitpid};

use crate::input::uninterrupted;

pub(super) struct Orphans {
    /// Children that we did not start, such as the `tee` of a shell's `> >(tee log)`.
    inherited: Vec<Pid>,
}

impl Orphans {
    /// From now on, a descendant whose parent dies becomes our child.
    pub fn adopt() -> Orphans {
        // A sandbox may refuse. The groups are killed all the same.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        Orphans { inherited: children() }
    }

    /// Kills and reaps every adopted process, and then its children, which we adopt in turn.
    pub fn kill(&self) {
        let is_killed = |child: &Pid| {
            kill_process(*child, Signal::KILL).is_ok()
                && uninterrupted(|| Ok(waitpid(Some(*child), WaitOptions::empty())?)).is_ok()
        };
        while self.adopted().filter(is_killed).count() > 0 {}
    }

    /// Reaps the adopted processes that have exited. A living one may belong to a current run.
    pub fn reap_exited(&self, leaders: &[Pid]) {
        for child in self.adopted().filter(|child| !leaders.contains(child)) {
            let _ = waitpid(Some(child), WaitOptions::NOHANG);
        }
    }

    fn adopted(&self) -> impl Iterator<Item = Pid> {
        let is_orphan =
            |child: &Pid| !self.inherited.contains(child) && getpgid(Some(*child)) != Ok(getpgrp());
        children().into_iter().filter(is_orphan)
    }
}

fn children() -> Vec<Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = entries.filter_map(|entry| parse_pid(entry.file_name().to_str()?));
    processes.filter(|&process| parent_of(process) == Some(getpid())).collect()
}

fn parent_of(process: Pid) -> Option<Pid> {
    // The line is `pid (name) state parent ...`, and the name may hold anything.
    let line = fs::read(format!("/proc/{}/stat", process.as_raw_nonzero())).ok()?;
    parse_pid(String::from_utf8_lossy(&line).rsplit_once(')')?.1.split_whitespace().nth(1)?)
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}
