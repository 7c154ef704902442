//! UTF-16 to UTF-8, refusing what is not valid.

use std::io::{self, Read};

use super::peek::Peek;
use super::undecodable;
use crate::dialect::CONTROL_Z;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

pub(super) struct Utf16<R> {
    source: Peek<R>,
    order: ByteOrder,
    decoded: String,
    /// How much of `decoded` has been handed out.
    delivered: usize,
}

impl<R: Read> Utf16<R> {
    /// `source` must hold the byte order mark, which is dropped.
    pub fn new(mut source: Peek<R>, order: ByteOrder) -> Utf16<R> {
        source.consume(2);
        let decoded = String::with_capacity(96 << 10);
        Utf16 { source: source.enlarged(), order, decoded, delivered: 0 }
    }

    /// Decodes the whole characters in hand. An invalid one is an error once it comes first.
    fn decode_held(&mut self) -> io::Result<()> {
        let pairs = self.source.held().as_chunks().0;
        let units = pairs.iter().map(|&pair| match self.order {
            ByteOrder::Little => u16::from_le_bytes(pair),
            ByteOrder::Big => u16::from_be_bytes(pair),
        });
        let mut used = 0;
        for character in char::decode_utf16(units) {
            match character {
                Ok(character) => {
                    self.decoded.push(character);
                    used += character.len_utf16();
                }
                Err(_) if used > 0 => break,
                Err(error) if pairs.len() == 1 && error.unpaired_surrogate() < 0xdc00 => break,
                Err(_) => return Err(undecodable("the UTF-16 text has half of a surrogate pair")),
            }
        }
        self.source.consume(2 * used);
        Ok(())
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.delivered == self.decoded.len() {
            self.decoded.clear();
            self.delivered = 0;
            self.decode_held()?;
            if self.decoded.is_empty() && !self.source.read_more()? {
                return match self.source.held() {
                    // A DOS end-of-file mark is one byte, whatever the encoding.
                    [] | [CONTROL_Z] => Ok(0),
                    _ => Err(undecodable("the UTF-16 text ends in the middle of a character")),
                };
            }
        }
        let len = (&self.decoded.as_bytes()[self.delivered..]).read(out)?;
        self.delivered += len;
        Ok(len)
    }
}
