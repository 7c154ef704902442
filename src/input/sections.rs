//! Divides a BGZF or pzstd file into sections that threads can decode independently.
//!
//! Both formats state each member's length before it, so its end is known without decoding it. The
//! lengths are only hints: a section counts only if the one before it really ends where it starts.

use std::io::{self, Read};

use super::Source;

/// BGZF members hold 64 KiB of text at most, so a section takes several.
const BGZF_MEMBERS: u64 = 8;

/// Members that average fewer bytes take longer to find than to decode.
const MIN_MEMBER: u64 = 100;

/// Reads a source in sequence, or by position once it has an offset.
pub(super) struct Cursor<'a> {
    pub source: &'a dyn Source,
    pub offset: Option<u64>,
    /// No read crosses this offset, so that a decoder can stop exactly there.
    pub end: Option<u64>,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a dyn Source) -> Cursor<'a> {
        Cursor { source, offset: None, end: None }
    }

    pub fn is_at_end(&self) -> bool {
        self.end.is_some() && self.offset == self.end
    }
}

impl Read for Cursor<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let Some(offset) = &mut self.offset else { return self.source.read(out) };
        let left = self.end.filter(|end| end > offset).map_or(u64::MAX, |end| end - *offset);
        let wanted = left.min(out.len() as u64) as usize;
        self.source.read_at(&mut out[..wanted], *offset).inspect(|&len| *offset += len as u64)
    }
}

/// What the first bytes of a member say about it.
struct Member {
    len: u64,
    /// The size of its zstd window, or 0.
    window: u64,
    /// How many such members make a section.
    per_section: u64,
}

impl Member {
    fn at(source: &dyn Source, offset: u64) -> Option<Member> {
        let mut head = [0; 18];
        Cursor { source, offset: Some(offset), end: None }.read_exact(&mut head).ok()?;
        match head {
            // BGZF: a gzip header whose extra field `BC` is the member's length less 1.
            [0x1f, 0x8b, 8, 4, .., b'B', b'C', 2, 0, low, high] => {
                let len = u64::from(u16::from_le_bytes([low, high])) + 1;
                Some(Member { len, window: 0, per_section: BGZF_MEMBERS })
            }
            // pzstd: a skippable frame of 12 bytes holds the length of the frame after it.
            [0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0, a, b, c, d, .., flags, descriptor] => {
                const SINGLE_SEGMENT: u8 = 0x20;
                let len = 12 + u64::from(u32::from_le_bytes([a, b, c, d]));
                let window = (8 + u64::from(descriptor & 7)) << (7 + (descriptor >> 3));
                (flags & SINGLE_SEGMENT == 0).then_some(Member { len, window, per_section: 1 })
            }
            _ => None,
        }
    }
}

/// Finds the sections of a file, one after another.
pub(super) struct Sections<'a> {
    source: &'a dyn Source,
    /// The start of the next section, or `None` after the last.
    pub next: Option<u64>,
    /// No section but the last has a larger zstd window.
    pub window: u64,
}

impl<'a> Sections<'a> {
    /// The sections from `offset` on, of a stream that starts at `start`, if it has any.
    pub fn after(source: &'a dyn Source, start: u64, offset: u64) -> Option<Sections<'a>> {
        let window = Member::at(source, start)?.window;
        let mut sections = Sections { source, next: Some(start), window };
        while sections.next? < offset {
            sections.next();
        }
        Some(sections)
    }

    fn end_of(&self, start: u64) -> Option<u64> {
        let (mut end, mut count) = (start, 0);
        loop {
            let member =
                Member::at(self.source, end).filter(|member| member.window <= self.window)?;
            (end, count) = (end + member.len, count + 1);
            if count >= member.per_section {
                return (end - start >= count * MIN_MEMBER).then_some(end);
            }
        }
    }
}

impl<'a> Iterator for Sections<'a> {
    type Item = Cursor<'a>;

    /// The last section has no end: it takes whatever is left of the file.
    fn next(&mut self) -> Option<Cursor<'a>> {
        let start = self.next?;
        self.next = self.end_of(start);
        Some(Cursor { source: self.source, offset: Some(start), end: self.next })
    }
}
