//! Kills the running programs if this process gets SIGKILL, which cannot be handled.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::Pid;

use crate::process::data::file_in_memory;

/// The first `read` returns when we die and its pipe closes. The second reads the list of groups.
const SCRIPT: &str = "read -r nothing; read -r groups <&1; kill -s KILL -- $groups";

/// A shell that waits for this process to die. Dropping it kills the shell.
pub(super) struct Watchdog {
    shell: Child,
    /// Its first line lists the process groups, as `kill` spells them.
    list: File,
}

impl Watchdog {
    pub fn spawn() -> io::Result<Watchdog> {
        let list = file_in_memory(b"\n")?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT]).env_clear();
        command.stdin(Stdio::piped()).stdout(list.try_clone()?).stderr(Stdio::null());
        // A signal to our whole group must not reach it.
        Ok(Watchdog { shell: command.process_group(0).spawn()?, list })
    }

    /// A group must be removed before its leader is reaped, since its id can then be reused.
    pub fn set_groups(&self, groups: &[Pid]) -> io::Result<()> {
        let words = groups.iter().map(|group| format!("-{} ", group.as_raw_nonzero()));
        self.list.write_all_at((words.collect::<String>() + "\n").as_bytes(), 0)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // Both fail only if it is gone already.
        let _ = self.shell.kill();
        let _ = self.shell.wait();
    }
}
