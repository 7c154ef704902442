//! Unix.

use std::fs::File;
use std::io::{self, PipeReader};
pub use std::os::fd::AsFd as Handle;
use std::os::fd::IntoRawFd;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, mpsc};
use std::{mem, ptr, thread};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Resource, getrlimit};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use super::Version;

/// A standard stream without the standard library's buffer and lock.
pub fn duplicate(stream: impl Handle) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

/// This follows every read, and `fstat` takes less than half the time of `File::metadata`.
pub fn version(file: &File) -> io::Result<Version> {
    let status = rustix::fs::fstat(file)?;
    let modified = i128::from(status.st_mtime) * 1_000_000_000 + i128::from(status.st_mtime_nsec);
    Ok(Version { len: status.st_size as u64, modified })
}

/// Closes `file`, and reports an error that dropping it would hide.
#[allow(unsafe_code)]
pub fn close(file: File) -> io::Result<()> {
    // SAFETY: `into_raw_fd` hands over the descriptor, so nothing else uses or closes it.
    match unsafe { libc::close(file.into_raw_fd()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Waits until `file` can be read. Fails as soon as `cancel` can.
pub fn await_readable(file: &File, cancel: Option<&PipeReader>) -> io::Result<()> {
    let sources = [file.as_fd(), cancel.map_or(file.as_fd(), Handle::as_fd)];
    let mut watched = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
    retry_on_intr(|| poll(&mut watched, None))?;
    if cancel.is_some() && !watched[1].revents().is_empty() {
        return Err(io::Error::other("the run has ended"));
    }
    Ok(())
}

pub fn await_writable(file: &impl Handle) -> io::Result<()> {
    retry_on_intr(|| poll(&mut [PollFd::new(file, PollFlags::OUT)], None))?;
    Ok(())
}

/// A larger pipe lets its writer run ahead while a block is solved. Failure costs only speed.
pub fn widen_pipe(_pipe: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}

/// The lower of `ulimit -v` and `ulimit -d`, in bytes.
pub fn memory_limit() -> Option<u64> {
    let limits = [Resource::As, Resource::Data];
    limits.into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

/// `ulimit -n`.
pub fn open_file_limit() -> Option<u64> {
    getrlimit(Resource::Nofile).current
}

/// Makes a write past `ulimit -f` fail, where it would kill the process.
pub fn survive_file_size_limit() {
    // A handler, unlike an ignored signal, is not passed on to the programs that we start.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

/// Whether `signal` is ignored, as `nohup` arranges for a hang-up.
#[allow(unsafe_code)]
pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: All zeros is a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Runs `clean_up` on a thread of its own when a signal is about to end the process.
pub fn before_termination(clean_up: impl FnOnce() + Send + 'static) {
    let (installing, installed) = mpsc::channel::<()>();
    // The thread installs the handlers, so that the signals still work if it cannot start.
    let _ = thread::Builder::new().spawn(move || {
        let fatal = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
        let Ok(mut signals) = Signals::new(fatal) else { return };
        drop(installing);
        if let Some(signal) = signals.forever().next() {
            clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    let _ = installed.recv();
}
