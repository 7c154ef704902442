//! Files, pipes and terminals, read and written without the standard library's buffers.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, SeekFrom, Write};
use std::sync::OnceLock;

use super::{Source, uninterrupted};

pub(crate) fn standard_input() -> io::Result<File> {
    system::duplicate(io::stdin())
}

pub(crate) fn standard_output() -> io::Result<File> {
    system::duplicate(io::stdout())
}

/// An open input.
pub(crate) struct Descriptor<'a> {
    file: File,
    is_regular: bool,
    /// Told the size of every read.
    on_read: &'a (dyn Fn(usize) + Sync),
    /// A pipe that is written to in order to end a wait for input.
    alarm: OnceLock<(PipeReader, PipeWriter)>,
}

impl<'a> Descriptor<'a> {
    pub fn new(file: File, on_read: &'a (dyn Fn(usize) + Sync)) -> io::Result<Descriptor<'a>> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file"));
        }
        let is_regular = metadata.is_file();
        Ok(Descriptor { file, is_regular, on_read, alarm: OnceLock::new() })
    }
}

impl Source for Descriptor<'_> {
    fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let alarm = self.alarm.get().map(|(reader, _)| reader);
        let mut must_wait = alarm.is_some();
        loop {
            if must_wait {
                system::await_input(&self.file, alarm)?;
            }
            match uninterrupted(|| (&self.file).read(buffer)) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => must_wait = true,
                result => return result.inspect(|&len| (self.on_read)(len)),
            }
        }
    }

    fn offset(&self) -> Option<u64> {
        (cfg!(unix) && self.is_regular).then(|| (&self.file).stream_position().ok())?
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = system::read_at(&self.file, buffer, offset)?;
        if len == 0 {
            // Whoever reads standard input next shares this offset, and must find it used up.
            (&self.file).seek(SeekFrom::End(0))?;
        }
        (self.on_read)(len);
        Ok(len)
    }

    fn expect_more(&self) {
        if !self.is_regular {
            system::widen_pipe(&self.file);
        }
    }

    fn allow_interrupt(&self) -> bool {
        self.is_regular || (cfg!(unix) && io::pipe().is_ok_and(|pipe| self.alarm.set(pipe).is_ok()))
    }

    fn interrupt(&self) {
        if let Some((_, writer)) = self.alarm.get() {
            // The pipe is ours and has room, so this cannot fail.
            let _ = (&*writer).write_all(&[0]);
        }
    }
}

impl Read for Descriptor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Source::read(self, buffer)
    }
}

/// An output that waits for room even if it was handed over in non-blocking mode.
pub(crate) struct BlockingWriter(pub File);

impl Write for BlockingWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match self.0.write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    system::await_room(&self.0)?;
                }
                result => return result,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(unix)]
mod system {
    use std::fs::File;
    use std::io::{self, PipeReader};
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileExt;

    use rustix::event::{PollFd, PollFlags, poll};

    use crate::input::uninterrupted;

    pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
        Ok(stream.as_fd().try_clone_to_owned()?.into())
    }

    pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.read_at(buffer, offset)
    }

    pub fn await_input(file: &File, alarm: Option<&PipeReader>) -> io::Result<()> {
        let sources = [file.as_fd(), alarm.map_or(file.as_fd(), AsFd::as_fd)];
        let mut watched = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        uninterrupted(|| Ok(poll(&mut watched, None)?))?;
        if alarm.is_some() && !watched[1].revents().is_empty() {
            return Err(io::Error::other("the run has ended"));
        }
        Ok(())
    }

    pub fn await_room(file: &File) -> io::Result<()> {
        uninterrupted(|| Ok(poll(&mut [PollFd::new(file, PollFlags::OUT)], None)?)).map(drop)
    }

    /// A larger pipe lets its writer run ahead while a block is solved. Failure costs only speed.
    pub fn widen_pipe(_pipe: &File) {
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
    }
}

#[cfg(not(unix))]
mod system {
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

    pub fn await_input(file: &File, _: Option<&PipeReader>) -> io::Result<()> {
        await_room(file)
    }

    pub fn await_room(_: &File) -> io::Result<()> {
        std::thread::sleep(Duration::from_millis(1));
        Ok(())
    }

    pub fn widen_pipe(_: &File) {}
}
