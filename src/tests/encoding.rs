//! The forms in which an input can be saved. The tests of the binary use this file too.

use std::io::Write;

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// With a checksum, as the `zstd` program writes.
pub fn zstd(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut compressor = zstd::bulk::Compressor::new(1).unwrap();
    compressor.include_checksum(true).unwrap();
    compressor.compress(bytes.as_ref()).unwrap()
}

/// As bgzip writes, with `len` bytes in each member.
#[cfg(test)]
pub fn bgzf(bytes: impl AsRef<[u8]>, len: usize) -> Vec<u8> {
    let member = |part: &[u8]| {
        let header = flate2::GzBuilder::new().extra(*b"BC\x02\0\0\0");
        let mut encoder = header.write(Vec::new(), flate2::Compression::fast());
        encoder.write_all(part).unwrap();
        let mut member = encoder.finish().unwrap();
        let last = u16::try_from(member.len() - 1).unwrap();
        member[16..18].copy_from_slice(&last.to_le_bytes());
        member
    };
    bytes.as_ref().chunks(len).chain([&[][..]]).flat_map(member).collect()
}

/// As pzstd writes, with `len` bytes in each frame.
#[cfg(test)]
pub fn pzstd(bytes: impl AsRef<[u8]>, len: usize) -> Vec<u8> {
    let frame = |part: &[u8]| {
        let mut encoder = zstd::Encoder::new(Vec::new(), 3).unwrap();
        encoder.include_checksum(true).unwrap();
        encoder.write_all(part).unwrap();
        let frame = encoder.finish().unwrap();
        [&SKIPPABLE_FRAME[..8], &(frame.len() as u32).to_le_bytes(), &frame].concat()
    };
    bytes.as_ref().chunks(len).flat_map(frame).collect()
}

/// A frame that zstd decoders pass over, as pzstd writes before each real one.
pub const SKIPPABLE_FRAME: &[u8] = b"\x50\x2a\x4d\x18\x04\0\0\x001 2 ";

/// With a byte order mark. `order` is `u16::to_le_bytes` or `u16::to_be_bytes`.
pub fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(order).collect()
}
