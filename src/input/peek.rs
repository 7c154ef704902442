//! A small read-ahead buffer, for looking at bytes before deciding who reads them.

use std::io::{self, Read};
use std::ops::Range;

use super::uninterrupted;

pub(super) struct Peek<R> {
    source: R,
    buffer: Vec<u8>,
    held: Range<usize>,
    /// A terminal can yield more after an end of file; the first one counts.
    ended: bool,
}

impl<R: Read> Peek<R> {
    pub fn new(source: R) -> Peek<R> {
        // One page, so that later reads from a file stay aligned.
        Peek { source, buffer: vec![0; 4096], held: 0..0, ended: false }
    }

    /// Reads ahead in larger steps from now on, for a decoder that takes all its bytes from here.
    pub fn with_capacity(mut self, capacity: usize) -> Peek<R> {
        self.buffer.resize(capacity, 0);
        self
    }

    pub fn held(&self) -> &[u8] {
        &self.buffer[self.held.clone()]
    }

    pub fn consume(&mut self, len: usize) {
        self.held.start += len;
    }

    /// Adds to the bytes held, which must leave room, with one read. Returns `false` at the end.
    pub fn read_more(&mut self) -> io::Result<bool> {
        if !self.ended {
            self.buffer.copy_within(self.held.clone(), 0);
            self.held = 0..self.held.len();
            let len = uninterrupted(|| self.source.read(&mut self.buffer[self.held.end..]))?;
            self.held.end += len;
            self.ended = len == 0;
        }
        Ok(!self.ended)
    }

    #[cfg(feature = "compression")]
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    #[cfg(feature = "cli")]
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.source
    }
}

impl<R: Read> Read for Peek<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.held.is_empty() && !self.ended {
            return self.source.read(out);
        }
        let len = self.held().read(out)?;
        self.consume(len);
        Ok(len)
    }
}
