//! The characters beyond ASCII that have a meaning.

/// The end-of-file mark of DOS.
pub(crate) const CONTROL_Z: u8 = 0x1a;

/// What a character means to the lexer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Glyph {
    End,
    Blank,
    /// A separator of no width, such as the byte order mark.
    Invisible,
    /// A no-break or thin space, which may also group digits.
    NarrowSpace,
    Byte(u8),
}

/// The glyph that `text` starts with and its length, if it is a known one of several bytes.
#[inline(always)]
pub(crate) fn wide_glyph(text: &[u8]) -> Option<(Glyph, usize)> {
    let glyph = match *text {
        [0xc2, 0xa0, ..] => return Some((Glyph::NarrowSpace, 2)),
        // U+2212, the minus sign.
        [0xe2, 0x88, 0x92, ..] => Glyph::Byte(b'-'),
        // U+3000, the ideographic space.
        [0xe3, 0x80, 0x80, ..] => Glyph::Blank,
        // U+2007, U+2009 and U+202F.
        [0xe2, 0x80, 0x87 | 0x89 | 0xaf, ..] => Glyph::NarrowSpace,
        // U+200B to U+200F, U+2060 and U+FEFF.
        [0xe2, 0x80, 0x8b..=0x8f, ..] | [0xe2, 0x81, 0xa0, ..] | [0xef, 0xbb, 0xbf, ..] => {
            Glyph::Invisible
        }
        _ => return None,
    };
    Some((glyph, 3))
}
