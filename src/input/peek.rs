//! A buffered reader that can look several bytes ahead, before it is decided who reads them.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use super::uninterrupted;

pub(super) struct Peek<R> {
    /// `None` once it has ended. A terminal can yield more after an end of file; the first one counts.
    source: Option<R>,
    buffer: Vec<u8>,
    held: Range<usize>,
    has_failed: bool,
    /// If not, whatever would read the source fails with [`io::ErrorKind::WouldBlock`].
    pub may_read: bool,
}

impl<R: Read> Peek<R> {
    pub fn new(source: R) -> Peek<R> {
        // One page, so that later reads from a file stay aligned.
        Peek { source: Some(source), buffer: vec![0; 4096], ..Peek::empty() }
    }

    pub fn empty() -> Peek<R> {
        Peek { source: None, buffer: Vec::new(), held: 0..0, has_failed: false, may_read: true }
    }

    /// Reads ahead in larger steps from now on, for a decoder that takes all its bytes from here.
    pub fn with_capacity(mut self, capacity: usize) -> Peek<R> {
        self.buffer.resize(capacity, 0);
        self
    }

    pub fn held(&self) -> &[u8] {
        &self.buffer[self.held.clone()]
    }

    /// Adds to the bytes held, which must leave room, with one read. Returns `false` at the end.
    pub fn read_more(&mut self) -> io::Result<bool> {
        if let Some(source) = &mut self.source {
            self.buffer.copy_within(self.held.clone(), 0);
            self.held = 0..self.held.len();
            let result = match self.may_read {
                true => uninterrupted(|| source.read(&mut self.buffer[self.held.end..])),
                false => Err(io::ErrorKind::WouldBlock.into()),
            };
            self.has_failed = result.is_err();
            let len = result?;
            self.held.end += len;
            self.source.take_if(|_| len == 0);
        }
        Ok(self.source.is_some())
    }

    #[cfg(feature = "compression")]
    pub fn has_ended(&self) -> bool {
        self.source.is_none()
    }

    /// Whether the latest read of the source failed. This tells its errors from a decoder's own.
    #[cfg(feature = "compression")]
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }
}

impl<R: Read> Read for Peek<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let is_large = out.len() >= self.buffer.len();
        if self.held.is_empty()
            && self.may_read
            && is_large
            && let Some(source) = &mut self.source
        {
            let result = source.read(out);
            self.has_failed = result.is_err();
            self.source.take_if(|_| matches!(result, Ok(0)));
            return result;
        }
        let len = self.fill_buf()?.read(out)?;
        self.consume(len);
        Ok(len)
    }
}

impl<R: Read> BufRead for Peek<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.held.is_empty() {
            self.read_more()?;
        }
        Ok(self.held())
    }

    fn consume(&mut self, len: usize) {
        self.held.start += len;
    }
}
