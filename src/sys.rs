//! The operations on files and pipes that differ between operating systems.

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::{self, PipeReader};
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileExt;

    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::io::retry_on_intr;

    /// A standard stream without the standard library's buffer and lock.
    pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
        Ok(stream.as_fd().try_clone_to_owned()?.into())
    }

    pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.read_at(buffer, offset)
    }

    /// Waits until `file` can be read. Fails as soon as `cancel` can.
    pub fn await_readable(file: &File, cancel: Option<&PipeReader>) -> io::Result<()> {
        let sources = [file.as_fd(), cancel.map_or(file.as_fd(), AsFd::as_fd)];
        let mut watched = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        retry_on_intr(|| poll(&mut watched, None))?;
        if cancel.is_some() && !watched[1].revents().is_empty() {
            return Err(io::Error::other("the run has ended"));
        }
        Ok(())
    }

    pub fn await_writable(file: &impl AsFd) -> io::Result<()> {
        retry_on_intr(|| poll(&mut [PollFd::new(file, PollFlags::OUT)], None))?;
        Ok(())
    }

    /// A larger pipe lets its writer run ahead while a block is solved. Failure costs only speed.
    pub fn widen_pipe(_pipe: &File) {
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
    }
}

#[cfg(windows)]
mod windows {
    use std::fs::File;
    use std::io::{self, PipeReader};
    use std::os::windows::io::AsHandle;
    use std::time::Duration;

    pub fn duplicate(stream: impl AsHandle) -> io::Result<File> {
        Ok(stream.as_handle().try_clone_to_owned()?.into())
    }

    pub fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<usize> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn await_readable(file: &File, _: Option<&PipeReader>) -> io::Result<()> {
        await_writable(file)
    }

    pub fn await_writable(_: &impl AsHandle) -> io::Result<()> {
        std::thread::sleep(Duration::from_millis(1));
        Ok(())
    }

    pub fn widen_pipe(_: &File) {}
}
