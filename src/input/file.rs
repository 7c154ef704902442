//! Files, pipes and terminals, read without the standard library's buffers.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, SeekFrom, Write};
use std::sync::OnceLock;

use super::{Source, uninterrupted};
use crate::sys;

/// An open input.
pub(crate) struct Descriptor<'a> {
    file: File,
    is_regular: bool,
    /// Called with the size of every read.
    on_read: &'a (dyn Fn(usize) + Sync),
    /// A write to this pipe ends any wait for input.
    cancel: OnceLock<(PipeReader, PipeWriter)>,
}

impl<'a> Descriptor<'a> {
    pub fn new(file: File, on_read: &'a (dyn Fn(usize) + Sync)) -> io::Result<Descriptor<'a>> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file"));
        }
        let is_regular = metadata.is_file();
        Ok(Descriptor { file, is_regular, on_read, cancel: OnceLock::new() })
    }
}

impl Source for Descriptor<'_> {
    fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let cancel = self.cancel.get().map(|(reader, _)| reader);
        let mut must_wait = cancel.is_some();
        loop {
            if must_wait {
                sys::await_readable(&self.file, cancel)?;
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
        let len = sys::read_at(&self.file, buffer, offset)?;
        if len == 0 {
            // Whoever reads standard input next shares this offset, and must find it at the end.
            (&self.file).seek(SeekFrom::End(0))?;
        }
        (self.on_read)(len);
        Ok(len)
    }

    fn expect_more(&self) {
        if !self.is_regular {
            sys::widen_pipe(&self.file);
        }
    }

    fn allow_interrupt(&self) -> bool {
        self.is_regular
            || (cfg!(unix) && io::pipe().is_ok_and(|pipe| self.cancel.set(pipe).is_ok()))
    }

    fn interrupt(&self) {
        if let Some((_, writer)) = self.cancel.get() {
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
