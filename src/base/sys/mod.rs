//! The system calls on files, signals and limits that differ between operating systems.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

pub(crate) use platform::*;

/// What shows that a file has changed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Version {
    pub len: u64,
    /// In the system's own units.
    modified: i128,
}

/// The address space that a thread may take. glibc reserves up to 128 MiB for each one's heap.
const ADDRESS_SPACE_PER_THREAD: u64 = 160 << 20;

/// The `chosen` number of threads, or else the cores, within the system's limit on memory.
pub(crate) fn thread_count(chosen: Option<usize>) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let most = memory_limit().map_or(u64::MAX, |limit| limit / ADDRESS_SPACE_PER_THREAD);
    (chosen.unwrap_or_else(cores) as u64).min(most.max(1)) as usize
}
