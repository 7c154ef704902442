//! The limits that programs inherit.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::syscalls;
use crate::base::sys::memory_limit;
use crate::process::JUDGE_STACK;

/// Sets our own limits, which the programs inherit. Setting them in each child would need `fork`.
pub(super) fn set_limits() -> io::Result<()> {
    if memory_limit().is_some() {
        syscalls::share_one_heap();
    }
    raise_stack_limit(JUDGE_STACK);
    // Shrinking crashes a program hundreds of times, and each could leave a core file.
    Ok(setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) })?)
}

/// Gives programs a stack of at least `size` bytes, as far as the hard limit allows.
pub(in crate::process) fn raise_stack_limit(size: u64) {
    let stack = getrlimit(Resource::Stack);
    let current = Some(stack_size().max(size).min(stack.maximum.unwrap_or(u64::MAX)));
    // If this is refused, `low_stack_limit` reports the limit that remains.
    let _ = setrlimit(Resource::Stack, Rlimit { current, ..stack });
}

/// The stack that programs should get: a judge's, or more if `ulimit -s` gives a greater number.
/// `unlimited` does not count, since an endless recursion would then fill the memory.
pub(in crate::process) fn stack_size() -> u64 {
    getrlimit(Resource::Stack).current.unwrap_or(0).max(JUDGE_STACK)
}

/// The stack limit, if it could not be raised and `status` fits a stack overflow.
pub(in crate::process) fn low_stack_limit(status: ExitStatus) -> Option<u64> {
    // Rust catches the overflow, and aborts.
    let fits = matches!(status.signal(), Some(libc::SIGSEGV | libc::SIGBUS | libc::SIGABRT));
    getrlimit(Resource::Stack).current.filter(|&limit| fits && limit < JUDGE_STACK)
}
