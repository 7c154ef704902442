//! Running programs on Unix. Each run has a process group of its own.

mod groups;
mod guard;
mod orphans;
mod reaper;
mod run;
mod syscalls;

pub(super) use guard::Guard;
pub(super) use run::supervise;
