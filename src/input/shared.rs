//! An input as UTF-8, for several threads to read.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::decompress::READ_LEN;
use super::{Decoded, Source, uninterrupted};
use crate::base::sync::lock;

/// The buffers that go round between the thread that decompresses and its reader. Each costs the
/// reader a wake-up, so they are few and long.
const BUFFERS: usize = 4;
const BUFFER_LEN: usize = 4 * READ_LEN;

/// Reads as [`Decoded`] does, and lets other threads take some of the work.
pub(crate) struct SharedInput<'a> {
    source: &'a dyn Source,
    /// The source's offset when it was opened.
    origin: Option<u64>,
    text: Decoded<&'a dyn Source>,
    delivered: u64,
}

impl<'a> SharedInput<'a> {
    pub fn open(source: &'a dyn Source) -> io::Result<SharedInput<'a>> {
        let origin = source.offset();
        Ok(SharedInput { source, origin, text: Decoded::open(source)?, delivered: 0 })
    }

    /// The offset in the source of the next byte, if the rest can be read from there by position.
    pub fn offset(&self) -> Option<u64> {
        Some(self.origin? + self.delivered).filter(|_| self.text.is_verbatim())
    }

    /// Gives `work` the rest of the text, and the number of threads that it may use of `threads`.
    ///
    /// If the input is compressed, one of several threads decompresses it meanwhile. The source is
    /// then interrupted at the end, so [`Source::allow_interrupt`] must have succeeded.
    pub fn share<T>(
        mut self,
        threads: usize,
        work: impl FnOnce(&mut (dyn Read + Send), usize) -> T,
    ) -> T {
        if threads <= 1 || !self.text.is_compressed() {
            return work(&mut self, threads);
        }
        let (source, may_wait) = (self.source, self.origin.is_none());
        let (text, (sender, full), (empty, receiver)) =
            (&Mutex::new(self.text), mpsc::channel(), mpsc::channel());
        (0..BUFFERS).for_each(|_| _ = empty.send(vec![0; BUFFER_LEN]));
        thread::scope(|scope| {
            let decompress = move || fill_buffers(&mut *lock(text), may_wait, &receiver, &sender);
            if thread::Builder::new().spawn_scoped(scope, decompress).is_err() {
                return work(&mut *lock(text), 1);
            }
            work(&mut ReadAhead { source, full, empty, buffer: None, unread: 0..0 }, threads - 1)
        })
    }
}

impl Read for SharedInput<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.text.read(out).inspect(|&len| self.delivered += len as u64)
    }
}

/// A buffer, and the length of the text in it.
type FullBuffer = (Vec<u8>, usize);

/// Sends the text until it ends or fails, or its reader has gone.
fn fill_buffers(
    text: &mut dyn Read,
    may_wait: bool,
    empty: &Receiver<Vec<u8>>,
    full: &Sender<io::Result<FullBuffer>>,
) {
    for mut buffer in empty {
        let mut len = 0;
        let last_read = loop {
            let read = uninterrupted(|| text.read(&mut buffer[len..]));
            len += read.as_ref().unwrap_or(&0);
            // Text from a pipe is passed on at once, since the next read may wait for long.
            if may_wait || !matches!(read, Ok(1..)) || buffer.len() - len < READ_LEN {
                break read;
            }
        };
        _ = full.send(Ok((buffer, len)));
        match last_read {
            Ok(0) => return,
            Ok(_) => {}
            Err(error) => return drop(full.send(Err(error))),
        }
    }
}

/// Reads what [`fill_buffers`] sends.
struct ReadAhead<'a> {
    source: &'a dyn Source,
    full: Receiver<io::Result<FullBuffer>>,
    empty: Sender<Vec<u8>>,
    buffer: Option<Vec<u8>>,
    unread: Range<usize>,
}

impl Read for ReadAhead<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            _ = self.buffer.take().map(|buffer| self.empty.send(buffer));
            let Ok(next) = self.full.recv() else { return Ok(0) };
            let (buffer, len) = next?;
            (self.buffer, self.unread) = (Some(buffer), 0..len);
        }
        let mut unread = &self.buffer.as_deref().unwrap_or_default()[self.unread.clone()];
        unread.read(out).inspect(|len| self.unread.start += len)
    }
}

impl Drop for ReadAhead<'_> {
    /// The other thread may be waiting for input.
    fn drop(&mut self) {
        self.source.interrupt();
    }
}
