//! Recognises a stream by its first bytes, and turns it into UTF-8.

use std::io::{self, Read};

#[cfg(feature = "compression")]
use super::decompress::Decompressor;
use super::peek::Peek;
use super::undecodable;
use super::utf16::{ByteOrder, Utf16};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Text,
    Gzip,
    Zstd,
    Utf16(ByteOrder),
    /// What it looks like, and the hint.
    Foreign(&'static str),
}

const UTF32: Form = Form::Foreign("UTF-32; save it as UTF-8");

/// The first that matches counts.
const SIGNATURES: [(&[u8], Form); 15] = [
    (b"\x1f\x8b", Form::Gzip),
    (b"\x28\xb5\x2f\xfd", Form::Zstd),
    (b"\xff\xfe\0\0", UTF32),
    (b"\0\0\xfe\xff", UTF32),
    (b"\xff\xfe", Form::Utf16(ByteOrder::Little)),
    (b"\xfe\xff", Form::Utf16(ByteOrder::Big)),
    (b"\xfd7zXZ\0", Form::Foreign("xz data; pipe it through `xz -dc`")),
    (b"BZh", Form::Foreign("bzip2 data; pipe it through `bzip2 -dc`")),
    (b"\x04\x22\x4d\x18", Form::Foreign("lz4 data; pipe it through `lz4 -dc`")),
    (
        b"PK\x03\x04",
        Form::Foreign("a zip archive or a spreadsheet; unpack it, or export it as text"),
    ),
    (b"PK\x05\x06", Form::Foreign("an empty zip archive")),
    (b"7z\xbc\xaf", Form::Foreign("a 7z archive; unpack it first")),
    (b"\xd0\xcf\x11\xe0", Form::Foreign("an Office document; export it as text")),
    (b"%PDF-", Form::Foreign("a PDF document")),
    (b"\x7fELF", Form::Foreign("a program")),
];

/// The form of a stream that starts with `head`, or `None` if it takes more bytes to tell.
///
/// No start that leaves this open can hold a finished case, so waiting delays no answer.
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
            Some(Form::Foreign("UTF-16 without a byte order mark; save it as UTF-8"))
        }
        _ => Some(Form::Text),
    }
}

fn sniff<R: Read>(source: &mut Peek<R>) -> io::Result<Form> {
    while source.read_more()? {
        if let Some(form) = recognise(source.held()) {
            return Ok(form);
        }
    }
    let is_utf16 = source.held().starts_with(b"\xff\xfe");
    Ok(if is_utf16 { Form::Utf16(ByteOrder::Little) } else { Form::Text })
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
        Ok(match sniff(&mut source)? {
            #[cfg(feature = "compression")]
            Form::Gzip => Unpacked::Compressed(Box::new(Decompressor::gzip(source))),
            #[cfg(feature = "compression")]
            Form::Zstd => Unpacked::Compressed(Box::new(Decompressor::zstd(source)?)),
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
    Utf16(Utf16<R>),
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
        match sniff(&mut source)? {
            Form::Text => Ok(Decoded(Text::Utf8(source))),
            Form::Utf16(order) => Ok(Decoded(Text::Utf16(Utf16::new(source, order)))),
            Form::Gzip | Form::Zstd => refuse(STILL_COMPRESSED),
            Form::Foreign(looks) => refuse(looks),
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
