//! One gzip member (RFC 1952): a header, DEFLATE data, and a trailer with its checksum and length.
//!
//! flate2 parses the framing only in its `Read` adapters, or with a new 40 KB state for each
//! member, which costs far more than decoding a small one.

use flate2::{Crc, Decompress, FlushDecompress, Status};
use memchr::memchr;

use super::codec::{DecodeError, Step};

/// A header is parsed in one piece. This holds the largest extra field, and a name and a comment.
pub(super) const MAX_HEADER: usize = 96 << 10;

const DEFLATE: u8 = 8;
const HAS_CHECKSUM: u8 = 2;
const HAS_EXTRA_FIELD: u8 = 4;
const HAS_NAME: u8 = 8;
const HAS_COMMENT: u8 = 16;
const RESERVED_FLAGS: u8 = 0xe0;

/// The part of a member that comes next.
enum Part {
    Header,
    Data,
    Trailer,
}

pub(super) struct Gzip {
    part: Part,
    inflater: Decompress,
    checksum: Crc,
}

impl Gzip {
    pub fn new() -> Gzip {
        Gzip { part: Part::Header, inflater: Decompress::new(false), checksum: Crc::new() }
    }

    pub fn step(&mut self, input: &[u8], out: &mut [u8]) -> Step {
        let (consumed, outcome) = match self.part {
            Part::Data => return self.inflate(input, out),
            Part::Header => match self.read_header(input) {
                Ok(len) => (len, Ok(false)),
                Err(detail) => (0, Err(DecodeError::Damaged(detail))),
            },
            Part::Trailer => match input.first_chunk() {
                Some(trailer) => (trailer.len(), self.read_trailer(trailer).map(|()| true)),
                None => (0, Ok(false)),
            },
        };
        Step { consumed, produced: 0, outcome }
    }

    /// Gives the header's length, or 0 if it is not all in `input` yet.
    fn read_header(&mut self, input: &[u8]) -> Result<usize, &'static str> {
        let &[_, _, method, flags, ..] = input else { return Ok(0) };
        if method != DEFLATE || flags & RESERVED_FLAGS != 0 {
            return Err("invalid header");
        }
        let Some(header) = whole_header(&input[..input.len().min(MAX_HEADER)], flags) else {
            return if input.len() < MAX_HEADER { Ok(0) } else { Err("the header is too long") };
        };
        if flags & HAS_CHECKSUM != 0 {
            let (fields, stated) = header.split_at(header.len() - 2);
            let mut checksum = Crc::new();
            checksum.update(fields);
            if !checksum.sum().to_le_bytes().starts_with(stated) {
                return Err("wrong header checksum");
            }
        }
        self.part = Part::Data;
        Ok(header.len())
    }

    fn inflate(&mut self, input: &[u8], out: &mut [u8]) -> Step {
        let (total_in, total_out) = (self.inflater.total_in(), self.inflater.total_out());
        let status = self.inflater.decompress(input, out, FlushDecompress::None);
        let consumed = (self.inflater.total_in() - total_in) as usize;
        let produced = (self.inflater.total_out() - total_out) as usize;
        self.checksum.update(&out[..produced]);
        if matches!(status, Ok(Status::StreamEnd)) {
            self.part = Part::Trailer;
        }
        let outcome = status.map(|_| false).map_err(|_| DecodeError::Damaged("invalid data"));
        Step { consumed, produced, outcome }
    }

    fn read_trailer(&mut self, trailer: &[u8; 8]) -> Result<(), DecodeError> {
        if trailer[..4] != self.checksum.sum().to_le_bytes() {
            return Err(DecodeError::Damaged("wrong checksum"));
        }
        // The length is stated modulo 2^32.
        if trailer[4..] != (self.inflater.total_out() as u32).to_le_bytes() {
            return Err(DecodeError::Damaged("wrong length"));
        }
        self.inflater.reset(false);
        self.checksum.reset();
        self.part = Part::Header;
        Ok(())
    }
}

/// The header at the start of `input`, with the optional fields that `flags` announces.
fn whole_header(input: &[u8], flags: u8) -> Option<&[u8]> {
    let mut len = 10;
    if flags & HAS_EXTRA_FIELD != 0 {
        len += 2 + usize::from(u16::from_le_bytes(*input.get(len..)?.first_chunk()?));
    }
    for text in [HAS_NAME, HAS_COMMENT] {
        if flags & text != 0 {
            len += memchr(0, input.get(len..)?)? + 1;
        }
    }
    input.get(..len + if flags & HAS_CHECKSUM != 0 { 2 } else { 0 })
}
