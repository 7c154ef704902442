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

fn action_for(signal: i32) -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and with a null action the call only reads.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}

/// Whether our parent left `signal` ignored.
pub(super) fn is_ignored(signal: i32) -> bool {
    action_for(signal).sa_sigaction == libc::SIG_IGN
}

/// Does what Ctrl-Z does without a handler, and returns when this process continues. SIGSTOP would
/// not do: it stops a process even where no shell could continue it, as in a container.
pub(super) fn suspend() {
    let handler = action_for(libc::SIGTSTP);
    // SAFETY: the default action is always valid, and the handler is put back unchanged.
    unsafe {
        libc::signal(libc::SIGTSTP, libc::SIG_DFL);
        libc::raise(libc::SIGTSTP);
        libc::sigaction(libc::SIGTSTP, &handler, ptr::null_mut());
    }
}
