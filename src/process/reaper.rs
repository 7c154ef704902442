//! Ends the runs under way if this process gets SIGKILL, which no handler sees.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::Pid;

use super::file_holding;

/// The first `read` returns when its pipe closes, as it does when we die. The second reads the roll.
const ORDERS: &str = "read -r nothing; read -r groups <&1; kill -s KILL -- $groups";

/// A sleeping shell, dismissed on drop.
pub(crate) struct Reaper {
    shell: Child,
    /// Its first line lists `groups`, as `kill` spells them.
    roll: File,
    groups: Vec<Pid>,
}

impl Reaper {
    pub fn post() -> io::Result<Reaper> {
        let roll = file_holding(b"\n")?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", ORDERS]).env_clear();
        command.stdin(Stdio::piped()).stdout(roll.try_clone()?).stderr(Stdio::null());
        // A signal to our whole group must not reach it.
        Ok(Reaper { shell: command.process_group(0).spawn()?, roll, groups: Vec::new() })
    }

    /// A group must be struck off before its leader is reaped, which frees the id for others.
    pub fn set_running(&mut self, group: Pid, is_running: bool) -> io::Result<()> {
        self.groups.retain(|&listed| listed != group);
        self.groups.extend(is_running.then_some(group));
        let words = self.groups.iter().map(|group| format!("-{} ", group.as_raw_nonzero()));
        self.roll.write_all_at((words.collect::<String>() + "\n").as_bytes(), 0)
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        // Both fail only if it is gone already.
        let _ = self.shell.kill();
        let _ = self.shell.wait();
    }
}
