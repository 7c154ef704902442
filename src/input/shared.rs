//! An input as UTF-8, for several threads to read.

use std::io::{self, Read};
use std::sync::Arc;

use super::Source;
use super::decode::{Text, Unpacked};
use super::read_ahead::{ReadAhead, Reader};
use super::segments::Cursor;

/// Reads as [`Decoded`](super::Decoded) does, and lets other threads take some of the work.
pub(crate) struct SharedInput<'a> {
    /// The source's offset when it was opened.
    origin: Option<u64>,
    text: Text<Box<dyn Read + Send + 'a>>,
    delivered: u64,
    /// `None` unless the input is compressed.
    read_ahead: Option<Arc<ReadAhead<'a>>>,
}

/// The decompression of a [`SharedInput`], as work for other threads.
pub(crate) struct Decoding<'a> {
    read_ahead: Arc<ReadAhead<'a>>,
    /// How many threads can do it at once.
    pub threads: usize,
}

impl Decoding<'_> {
    /// Decompresses until it is as far ahead of the reader as the memory allows.
    pub fn run_ahead(&self) {
        self.read_ahead.decode();
    }
}

impl<'a> SharedInput<'a> {
    pub fn open(source: &'a dyn Source) -> io::Result<SharedInput<'a>> {
        let (origin, mut read_ahead) = (source.offset(), None);
        let unpacked: Box<dyn Read + Send> = match Unpacked::open(Cursor::new(source))? {
            Unpacked::Plain(plain) => Box::new(plain),
            Unpacked::Compressed(decoder) => {
                let shared = Arc::new(ReadAhead::new(decoder));
                read_ahead = Some(Arc::clone(&shared));
                Box::new(Reader::new(shared))
            }
        };
        Ok(SharedInput { origin, text: Text::open(unpacked)?, delivered: 0, read_ahead })
    }

    pub fn is_compressed(&self) -> bool {
        self.read_ahead.is_some()
    }

    /// The offset in the source of the next byte, if the rest can be read from there by position.
    pub fn offset(&self) -> Option<u64> {
        let is_verbatim = !self.is_compressed() && matches!(self.text, Text::Utf8(_));
        Some(self.origin? + self.delivered).filter(|_| is_verbatim)
    }

    /// If the input is compressed, lets up to `threads` decompress it, in chunks of `chunk_len`.
    /// Chunks and further decoders get `memory` bytes.
    pub fn share_decoding(
        &self,
        threads: usize,
        chunk_len: usize,
        memory: usize,
    ) -> Option<Decoding<'a>> {
        let read_ahead = self.read_ahead.clone()?;
        let threads = read_ahead.start(self.origin, threads, chunk_len, memory);
        Some(Decoding { read_ahead, threads })
    }
}

impl Read for SharedInput<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.text.read(out).inspect(|&len| self.delivered += len as u64)
    }
}
