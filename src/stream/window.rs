//! The bytes that a [`Scanner`](super::Scanner) has in hand.

use std::io::Read;
use std::ops::Range;

use crate::error::{Cause, Error, Excerpt, Flaw, Position};
use crate::input::uninterrupted;
use crate::tokenize::{Backend, Bitmaps, Buffer, MARGIN};

pub(super) struct Window {
    /// Holds the text from `MARGIN` to `end`.
    pub buffer: Buffer,
    pub bitmaps: Bitmaps,
    pub backend: Backend,
    capacity: usize,
    end: usize,
    /// The end of the last white space, or of the input. Every token before it is whole.
    pub settled: usize,
    has_ended: bool,
    /// Of the text's first byte.
    start: Position,
    after_return: bool,
}

impl Window {
    /// Room for a token of `max_token` bytes and the byte that ends it.
    pub fn new(max_token: usize, backend: Backend) -> Window {
        // Offsets into the buffer must fit 32 bits.
        let capacity = max_token.min(1 << 30) + 1;
        let buffer = Buffer::new(MARGIN + capacity + MARGIN);
        Window {
            bitmaps: Bitmaps::new(buffer.bytes().len()),
            buffer,
            backend,
            capacity,
            end: MARGIN,
            settled: MARGIN,
            has_ended: false,
            start: Position::START,
            after_return: false,
        }
    }

    /// The first whole token from `at` on.
    #[inline]
    pub fn token_from(&self, at: usize) -> Option<Range<usize>> {
        let start = self.bitmaps.find(at..self.settled, false)?;
        Some(start..self.bitmaps.find(start..self.settled, true).unwrap_or(self.settled))
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Drops the settled text, which moves the rest to `MARGIN`, and reads once.
    pub fn refill(&mut self, reader: &mut dyn Read) -> Result<(), Error> {
        if self.settled > MARGIN {
            self.start = self.position_of(self.settled);
            self.after_return = self.buffer.bytes()[self.settled - 1] == b'\r';
            self.buffer.bytes_mut().copy_within(self.settled..self.end, MARGIN);
            (self.end, self.settled) = (MARGIN + self.end - self.settled, MARGIN);
        }
        let (held, room) = self.buffer.bytes_mut()[..MARGIN + self.capacity].split_at_mut(self.end);
        let fail = |cause| Error::at(self.start, None, cause);
        if room.is_empty() {
            return Err(fail(Cause::Token(
                Flaw::TooLong(self.capacity - 1),
                Excerpt::new(&held[MARGIN..]),
            )));
        }
        let len = uninterrupted(|| reader.read(room)).map_err(|error| fail(Cause::Read(error)))?;
        let last_blank = room[..len].iter().rposition(u8::is_ascii_whitespace);
        self.has_ended = len == 0;
        self.settled = match last_blank {
            Some(at) => self.end + at + 1,
            None if self.has_ended => self.end,
            None => MARGIN,
        };
        self.end += len;
        if self.settled > MARGIN {
            self.buffer.pad(MARGIN..self.end);
            self.bitmaps.classify(self.backend, self.buffer.bytes(), MARGIN..self.end);
        }
        Ok(())
    }

    /// The position of a settled byte.
    pub fn position_of(&self, offset: usize) -> Position {
        self.start.advanced(self.bitmaps.span(self.backend, MARGIN..offset, self.after_return))
    }
}
