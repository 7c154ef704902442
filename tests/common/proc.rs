//! What Linux shows of a running program, and its device that is always full.

use std::fs::{self, File};

use super::running::{Running, wait_until};

/// A file to which every write fails for lack of space.
pub fn full_disk() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

impl Running {
    fn status(&self, field: &str) -> String {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
        value.expect("the program is running").split_whitespace().next().unwrap().to_owned()
    }

    /// The peak of its resident memory so far, in MiB.
    pub fn peak_memory(&self) -> f64 {
        self.status("VmHWM").parse::<f64>().unwrap() / 1024.0
    }

    pub fn threads(&self) -> usize {
        self.status("Threads").parse().unwrap()
    }

    /// Waits until its first thread is blocked, or has ended.
    pub fn wait_until_idle(&self) {
        wait_until(|| matches!(&*self.status("State"), "S" | "Z"));
    }
}
