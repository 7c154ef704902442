//! Turns a stream into UTF-8: first it is decompressed, and then transcoded.

use std::io::{self, Read};

use super::Undecodable;
#[cfg(feature = "compression")]
use super::decompress::Decompressor;
use super::peek::Peek;
use super::signature::{Form, detect};
use super::utf16::{Utf16, transcode};

/// A stream as UTF-8, whatever it was saved as.
pub(crate) struct Decoded<R>(Text<Decompressed<R>>);

impl<R: Read> Decoded<R> {
    pub fn open(source: R) -> io::Result<Decoded<R>> {
        Text::open(Decompressed::open(source)?).map(Decoded)
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out)
    }
}

/// A stream without its compression.
pub(super) enum Decompressed<R> {
    Plain(Peek<R>),
    #[cfg(feature = "compression")]
    Compressed(Box<Decompressor<R>>),
}

impl<R: Read> Decompressed<R> {
    pub fn open(source: R) -> io::Result<Decompressed<R>> {
        let mut source = Peek::new(source);
        Ok(match detect(&mut source)? {
            #[cfg(feature = "compression")]
            Form::Compressed(format) => {
                Decompressed::Compressed(Decompressor::new(source, format).into())
            }
            _ => Decompressed::Plain(source),
        })
    }
}

impl<R: Read> Read for Decompressed<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self {
            Decompressed::Plain(source) => source.read(out),
            #[cfg(feature = "compression")]
            Decompressed::Compressed(source) => source.read(out),
        }
    }
}

/// A decompressed stream as UTF-8.
pub(super) enum Text<R> {
    Utf8(Peek<R>),
    Utf16(Box<Utf16<R>>),
}

impl<R: Read> Text<R> {
    pub fn open(decompressed: R) -> io::Result<Text<R>> {
        let mut source = Peek::new(decompressed);
        let looks = match detect(&mut source)? {
            Form::Text => return Ok(Text::Utf8(source)),
            Form::Utf16(order) => return Ok(Text::Utf16(transcode(source, order).into())),
            Form::Compressed(_) if cfg!(feature = "compression") => {
                "data that was compressed twice; decompress it once first"
            }
            Form::Compressed(_) => {
                "gzip or zstd data, and this build lacks the `compression` feature"
            }
            Form::Unsupported(looks) => looks,
        };
        Err(Undecodable { message: format!("the input looks like {looks}"), is_complete: false }
            .into())
    }
}

impl<R: Read> Read for Text<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self {
            Text::Utf8(source) => source.read(out),
            Text::Utf16(source) => source.read(out),
        }
    }
}
