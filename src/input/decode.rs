//! Recognises a stream by its first bytes, and turns it into UTF-8.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

#[cfg(feature = "compression")]
use super::decompress::Decompressor;
use super::peek::Peek;
use super::undecodable;
use super::utf16::{Utf16, transcode};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Text,
    Gzip,
    Zstd,
    Utf16(&'static Encoding),
    /// What it looks like, and what to do about it.
    Unsupported(&'static str),
}

const UTF32: Form = Form::Unsupported("UTF-32; save it as UTF-8");

/// The first match decides.
static SIGNATURES: [(&[u8], Form); 11] = [
    (b"\x1f\x8b", Form::Gzip),
    (b"\x28\xb5\x2f\xfd", Form::Zstd),
    (b"\xff\xfe\0\0", UTF32),
    (b"\0\0\xfe\xff", UTF32),
    (b"\xff\xfe", Form::Utf16(UTF_16LE)),
    (b"\xfe\xff", Form::Utf16(UTF_16BE)),
    (b"\xfd7zXZ\0", Form::Unsupported("xz data; pipe it through `xz -dc`")),
    (b"BZh", Form::Unsupported("bzip2 data; pipe it through `bzip2 -dc`")),
    (b"\x04\x22\x4d\x18", Form::Unsupported("lz4 data; pipe it through `lz4 -dc`")),
    (b"PK\x03\x04", Form::Unsupported("a zip archive or a spreadsheet; unpack or export it")),
    (b"7z\xbc\xaf", Form::Unsupported("a 7z archive; unpack it first")),
];

/// The form of a stream that starts with `head`, or `None` if it takes more bytes to tell.
///
/// An undecided `head` is never a finished case, so waiting for more delays no answer.
fn recognise(head: &[u8]) -> Option<Form> {
    for (signature, form) in SIGNATURES {
        if head.starts_with(signature) {
            return Some(form);
        }
        if signature.starts_with(head) {
            return None;
        }
    }
    match head {
        [_] | [0x50..=0x5f, 0x2a] | [0x50..=0x5f, 0x2a, 0x4d] => None,
        // A skippable frame, as pzstd writes first.
        [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Form::Zstd),
        [0, byte, ..] | [byte, 0, ..] if byte.is_ascii_graphic() || byte.is_ascii_whitespace() => {
            Some(Form::Unsupported("UTF-16 without a byte order mark; save it as UTF-8"))
        }
        _ => Some(Form::Text),
    }
}

fn detect<R: Read>(source: &mut Peek<R>) -> io::Result<Form> {
    while source.read_more()? {
        if let Some(form) = recognise(source.held()) {
            return Ok(form);
        }
    }
    let is_utf16 = source.held().starts_with(b"\xff\xfe");
    Ok(if is_utf16 { Form::Utf16(UTF_16LE) } else { Form::Text })
}

/// A stream without its compression.
enum Unpacked<R> {
    Plain(Peek<R>),
    #[cfg(feature = "compression")]
    Compressed(Box<Decompressor<R>>),
}

impl<R: Read> Unpacked<R> {
    fn open(source: R) -> io::Result<Unpacked<R>> {
        let mut source = Peek::new(source);
        Ok(match detect(&mut source)? {
            #[cfg(feature = "compression")]
            Form::Gzip => Unpacked::Compressed(Box::new(Decompressor::gzip(source))),
            #[cfg(feature = "compression")]
            Form::Zstd => Unpacked::Compressed(Box::new(Decompressor::zstd(source))),
            _ => Unpacked::Plain(source),
        })
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self {
            Unpacked::Plain(source) => source.read(out),
            #[cfg(feature = "compression")]
            Unpacked::Compressed(source) => source.read(out),
        }
    }
}

/// A stream as UTF-8, whatever it was saved as.
pub(crate) struct Decoded<R>(Text<Unpacked<R>>);

enum Text<R> {
    Utf8(Peek<R>),
    Utf16(Box<Utf16<R>>),
}

impl<R: Read> Decoded<R> {
    pub fn open(source: R) -> io::Result<Decoded<R>> {
        const STILL_COMPRESSED: &str = if cfg!(feature = "compression") {
            "data that was compressed twice; unpack it once first"
        } else {
            "gzip or zstd data, and this build lacks the `compression` feature"
        };
        let refuse = |looks| Err(undecodable(format!("the input looks like {looks}")));
        let mut source = Peek::new(Unpacked::open(source)?);
        match detect(&mut source)? {
            Form::Text => Ok(Decoded(Text::Utf8(source))),
            Form::Utf16(order) => Ok(Decoded(Text::Utf16(transcode(source, order).into()))),
            Form::Gzip | Form::Zstd => refuse(STILL_COMPRESSED),
            Form::Unsupported(looks) => refuse(looks),
        }
    }

    /// Whether reading the source directly from here on would give the same bytes.
    #[cfg(feature = "cli")]
    pub fn is_transparent(&self) -> bool {
        let Text::Utf8(text) = &self.0 else { return false };
        matches!(text.drained(), Some(Unpacked::Plain(source)) if source.drained().is_some())
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Text::Utf8(source) => source.read(out),
            Text::Utf16(source) => source.read(out),
        }
    }
}
