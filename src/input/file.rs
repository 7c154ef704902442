//! Files, pipes and terminals, read without the standard library's buffers.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, OnceLock};

use super::watch::Watch;
use super::{Source, uninterrupted};
use crate::base::sync::lock;
use crate::base::sys;

/// An open input.
pub(crate) struct Descriptor<'a> {
    file: File,
    /// `None` for a pipe or a device, and for a file that claims to be empty, as those in /proc do.
    regular: Option<Mutex<Regular>>,
    /// Called with the size of every read.
    on_read: &'a (dyn Fn(usize) + Sync),
    /// A write to this pipe ends any wait for input.
    cancel: OnceLock<(PipeReader, PipeWriter)>,
}

struct Regular {
    /// Where the next sequential read starts.
    offset: u64,
    watch: Watch,
}

impl<'a> Descriptor<'a> {
    pub fn new(file: File, on_read: &'a (dyn Fn(usize) + Sync)) -> io::Result<Descriptor<'a>> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file"));
        }
        let has_size = metadata.is_file() && metadata.len() > 0;
        let offset = has_size.then(|| (&file).stream_position().ok()).flatten();
        let regular = match offset {
            Some(offset) => Some(Regular { offset, watch: Watch::new(&file)? }.into()),
            None => None,
        };
        Ok(Descriptor { file, regular, on_read, cancel: OnceLock::new() })
    }

    /// Waits for input, even if the file was inherited in non-blocking mode.
    fn read_blocking(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let cancel = self.cancel.get().map(|(reader, _)| reader);
        let mut must_wait = cancel.is_some();
        loop {
            if must_wait {
                sys::await_readable(&self.file, cancel)?;
            }
            match uninterrupted(|| (&self.file).read(buffer)) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => must_wait = true,
                result => return result,
            }
        }
    }
}

impl Source for Descriptor<'_> {
    fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.read_blocking(buffer)?;
        if let Some(regular) = self.regular.as_ref().filter(|_| !buffer.is_empty()) {
            let Regular { offset, watch } = &mut *lock(regular);
            watch.check(&self.file, *offset, &buffer[..len])?;
            *offset += len as u64;
        }
        (self.on_read)(len);
        Ok(len)
    }

    fn offset(&self) -> Option<u64> {
        self.regular.as_ref().filter(|_| cfg!(unix)).map(|regular| lock(regular).offset)
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = sys::read_at(&self.file, buffer, offset)?;
        if let Some(regular) = &self.regular {
            lock(regular).watch.check(&self.file, offset, &buffer[..len])?;
        }
        if len == 0 {
            // Whoever reads standard input next shares this offset, and must find it at the end.
            // Some files of the kernel cannot seek there, and are read all the same.
            let _ = (&self.file).seek(SeekFrom::End(0));
        }
        (self.on_read)(len);
        Ok(len)
    }

    fn expect_more(&self) {
        if self.regular.is_none() {
            sys::widen_pipe(&self.file);
        }
    }

    fn allow_interrupt(&self) -> bool {
        self.regular.is_some()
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
