//! The system calls that neither the standard library nor rustix offers.
#![allow(unsafe_code)]

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;
use std::{io, mem, ptr};

use crate::input::uninterrupted;

/// Reaps a child, and gives its status and CPU time. A negative `target` is a process group.
pub(super) fn wait4(target: libc::pid_t) -> io::Result<(ExitStatus, Duration)> {
    // SAFETY: `rusage` holds only integers, so all zeros is a valid value.
    let (mut status, mut usage) = (0, unsafe { mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live values of the right types.
    uninterrupted(|| match unsafe { libc::wait4(target, &mut status, 0, &mut usage) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    })?;
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    Ok((ExitStatus::from_raw(status), duration(usage.ru_utime) + duration(usage.ru_stime)))
}

/// Does what Ctrl-Z does without a handler, and returns when this process continues. SIGSTOP would
/// not do: it stops a process even where no shell could continue it, as in a container.
pub(super) fn suspend() {
    // SAFETY: all zeros is the default action, and the handler is put back unchanged.
    unsafe {
        let (default, mut handler) = (mem::zeroed(), mem::zeroed());
        libc::sigaction(libc::SIGTSTP, &default, &mut handler);
        libc::raise(libc::SIGTSTP);
        libc::sigaction(libc::SIGTSTP, &handler, ptr::null_mut());
    }
}
