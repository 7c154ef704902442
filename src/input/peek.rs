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
    pub fn enlarged(mut self) -> Peek<R> {
        self.buffer.resize(64 << 10, 0);
        self
    }

    pub fn held(&self) -> &[u8] {
        &self.buffer[self.held.clone()]
    }

    pub fn consume(&mut self, len: usize) {
        self.held.start += len;
    }

    /// Adds to the few bytes held with one read. Returns `false` at the end of the input.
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

    /// The source, if it is at the very byte that this would yield next.
    #[cfg(feature = "cli")]
    pub fn drained(&self) -> Option<&R> {
        (self.held.is_empty() && !self.ended).then_some(&self.source)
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
