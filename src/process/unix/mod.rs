//! Running programs on Unix. Each run has a process group of its own.

mod child;
mod groups;
mod guard;
mod interact;
#[cfg(target_os = "linux")]
mod launcher;
mod orphans;
mod resources;
mod run;
#[cfg(target_os = "linux")]
mod servers;
mod syscalls;
mod usage;
mod watchdog;

pub(super) use guard::Guard;
pub(super) use interact::interact;
#[cfg(target_os = "linux")]
pub(crate) use launcher::serve_if_launcher;
pub(super) use resources::{low_stack_limit, raise_stack_limit, stack_size};
pub(super) use run::run;
