//! Rewrites the spellings of a dialect as plain text, in a copy of the block.
//!
//! Every token keeps its value and the offset of its first byte, and every line break stays. So
//! positions in the copy hold for the original, and the lexer can take over there at any token. What
//! is not valid keeps a foreign byte, which leaves it to the lexer.
//!
//! ```text
//! original    +5;−7, "1,250" 2E3 # a note
//! copy        05^-007^ 1250    2/3             ^ is DELIMITER
//! ```

use std::ops::Range;

use super::bitmaps::EXPONENT_MARK;
use super::{Bitmaps, Block, Buffer};
use crate::dialect::{Comma, Context, Dialect, Glyph, Item, Lexer, Nbsp, wide_glyph};
use crate::simd::Backend;

/// Stands for a separator of cells, `;` or `,`. It is white space that ends no line.
pub(super) const DELIMITER: u8 = b'\x0c';

/// Stands for a byte that would be misread in the copy.
const FOREIGN: u8 = b'?';

pub(super) struct Normalized {
    /// Whether the copy differs from the block.
    pub is_changed: bool,
    /// The first zero-width character that splits what may be one number.
    pub split_number: Option<usize>,
}

/// Fills `copy` from `block`, and classifies it.
pub(super) fn normalize(
    backend: Backend,
    dialect: Dialect,
    block: &Block,
    copy: &mut Buffer,
    bitmaps: &mut Bitmaps,
) -> Normalized {
    let (original, text) = (block.buffer.bytes(), block.start..block.cut);
    let mut is_changed = backend.vectorize(
        #[inline(always)]
        || {
            substitute(
                dialect,
                &original[text.start - 1..=text.end],
                &mut copy.bytes_mut()[text.clone()],
            )
        },
    );
    copy.pad(text.clone());
    let mut split_number = None;
    let has_foreign = !bitmaps.classify_normalized(backend, copy.bytes(), text.clone());
    if has_foreign || block.context == Context::Comment {
        let lexer = block.lexer(dialect);
        let mut rewriter =
            Rewriter { original, copy: copy.bytes_mut(), dialect, block, lexer, split_number };
        backend.vectorize(
            #[inline(always)]
            || rewriter.rewrite(bitmaps),
        );
        (is_changed, split_number) = (true, rewriter.split_number);
        bitmaps.classify_normalized(backend, copy.bytes(), text);
    }
    Normalized { is_changed, split_number }
}

/// Replaces the bytes whose meaning their two neighbours settle, and says whether there were any.
/// `from` has one byte more on each side than `to`.
#[inline(always)]
fn substitute(dialect: Dialect, from: &[u8], to: &mut [u8]) -> bool {
    let comma_before_digit = match dialect.comma {
        Some(Comma::Separator) => DELIMITER,
        Some(Comma::Decimal) => b'.',
        _ => b',',
    };
    let point = if dialect.allows_points() { b'.' } else { FOREIGN };
    let mut changes = 0;
    for (((to, &before), &byte), &after) in to.iter_mut().zip(from).zip(&from[1..]).zip(&from[2..])
    {
        let is_leading = before.wrapping_sub(b'-') > b'9' - b'-';
        let comma = if after.is_ascii_digit() { comma_before_digit } else { DELIMITER };
        // Selections and no `match`, so that the loop is vectorised.
        let mut new = if byte == b',' { comma } else { byte };
        new = if (byte == b'+') & is_leading & after.is_ascii_digit() { b'0' } else { new };
        new = if byte == b';' { DELIMITER } else { new };
        new = if byte == b'.' { point } else { new };
        new = if byte | 0x20 == b'e' { EXPONENT_MARK } else { new };
        new = if byte == EXPONENT_MARK { FOREIGN } else { new };
        new = if byte == DELIMITER { b' ' } else { new };
        (*to, changes) = (new, changes | (new ^ byte));
    }
    changes != 0
}

/// Rewrites what takes more context: comments, wide characters, quotes and thousands marks.
struct Rewriter<'a> {
    original: &'a [u8],
    copy: &'a mut [u8],
    dialect: Dialect,
    block: &'a Block,
    lexer: Lexer<'a>,
    split_number: Option<usize>,
}

impl Rewriter<'_> {
    #[inline(always)]
    fn rewrite(&mut self, bitmaps: &Bitmaps) {
        let Range { start, end } = self.block.numbers..self.block.cut;
        let mut done = start;
        if self.block.context == Context::Comment && start < end {
            done = self.blank_out_comment(start);
        }
        let words = start / 64..end / 64 + 1;
        for (index, word) in words.clone().zip(bitmaps.words(words)) {
            let mut foreign = word.foreign();
            while foreign != 0 {
                let at = 64 * index + foreign.trailing_zeros() as usize;
                if at >= done {
                    done = self.rewrite_at(at);
                }
                foreign &= u64::MAX.unbounded_shl(done.saturating_sub(64 * index) as u32);
            }
        }
    }

    /// Rewrites what starts with the foreign byte at `at`, and returns where that ends.
    #[inline(always)]
    fn rewrite_at(&mut self, at: usize) -> usize {
        let next = &self.original[at..];
        match next[0] {
            b',' => self.ungroup(at),
            b'#' => {
                self.lexer.jump(at);
                self.blank_out_comment(at)
            }
            b'"' => self.unquote(at),
            _ => match wide_glyph(next) {
                Some((Glyph::Byte(_), len)) if next[len].is_ascii_digit() => {
                    self.copy[at..at + 3].copy_from_slice(b"-00");
                    at + len
                }
                Some((Glyph::NarrowSpace, len))
                    if self.lexer.groups_digits(at, len) == Ok(true) =>
                {
                    self.ungroup(at)
                }
                Some((glyph @ (Glyph::Blank | Glyph::NarrowSpace | Glyph::Invisible), len)) => {
                    if glyph == Glyph::Invisible && self.split_number.is_none() {
                        self.note_split(at);
                    }
                    // A wide character has two or three bytes.
                    self.copy[at..at + 2].fill(b' ');
                    self.copy[at + len - 1] = b' ';
                    at + len
                }
                _ => at + 1,
            },
        }
    }

    /// Blanks out the comment that the lexer is at, if it is at one.
    #[inline(always)]
    fn blank_out_comment(&mut self, at: usize) -> usize {
        if self.lexer.step() != Ok(Item::Gap) {
            return at + 1;
        }
        let end = self.lexer.at.min(self.block.cut);
        let has_line_end = matches!(self.original[end - 1], b'\n' | b'\r');
        self.copy[at..end - usize::from(has_line_end)].fill(b' ');
        end
    }

    #[cold]
    fn note_split(&mut self, at: usize) {
        let token_end = at - usize::from(self.original[at - 1] == b',');
        let is_split = token_end > self.block.numbers && self.lexer.is_split(token_end) == Ok(true);
        self.split_number = is_split.then_some(at);
    }

    /// The end of the digits, signs, points and exponent marks from `at` on.
    #[inline(always)]
    fn end_of_numeric(&self, at: usize) -> usize {
        at + self.copy[at..].iter().take_while(|byte| matches!(byte, b'-'..=b'9')).count()
    }

    /// Takes the quotes off the cell that opens at `at`. An empty one counts as two delimiters.
    #[inline(always)]
    fn unquote(&mut self, at: usize) -> usize {
        if at > self.block.numbers && !self.copy[at - 1].is_ascii_whitespace() {
            return at + 1;
        }
        let (mut close, mut done) = (self.end_of_numeric(at + 1), at + 1);
        if self.copy[close] != b'"' && self.group_mark(close).is_some() {
            done = self.ungroup(close);
            close = self.end_of_numeric(close);
        }
        if self.copy[close] != b'"' {
            return done;
        }
        if close == at + 1 {
            self.lexer.jump(at);
            if self.lexer.step() == Ok(Item::Gap) {
                self.copy[at..=close].fill(DELIMITER);
            }
        } else if self.copy[close + 1].is_ascii_whitespace() {
            self.copy.copy_within(at + 1..close, at);
            self.copy[close - 1..=close].fill(b' ');
        }
        done.max(close + 1)
    }

    /// The length of the thousands mark at `at`, if one stands there before exactly three digits.
    #[inline(always)]
    fn group_mark(&self, at: usize) -> Option<usize> {
        let len = match self.original[at] {
            b',' if self.dialect.comma == Some(Comma::Thousands) => 1,
            0x80.. if self.dialect.nbsp == Some(Nbsp::Thousands) => {
                wide_glyph(&self.original[at..]).filter(|glyph| glyph.0 == Glyph::NarrowSpace)?.1
            }
            _ => return None,
        };
        let next = self.original[at + len..].first_chunk::<4>()?;
        let digits = next.map(|byte| byte.is_ascii_digit());
        (digits[0] & digits[1] & digits[2] & !digits[3]).then_some(len)
    }

    /// Closes up the groups of the token whose first thousands mark is at `at`.
    #[inline(always)]
    fn ungroup(&mut self, at: usize) -> usize {
        let is_digit = |back: usize| self.original[at - back].is_ascii_digit();
        let lead = 1 + usize::from(is_digit(2)) + usize::from(is_digit(2) & is_digit(3));
        let start = match self.original[..at - lead] {
            [.., b'-' | b'+'] => at - lead - 1,
            [.., 0xe2, 0x88, 0x92] => at - lead - 3,
            _ => at - lead,
        };
        let before = self.copy[start - 1];
        let is_lead = is_digit(1) & (self.original[at - lead] != b'0');
        if !(is_lead & (before.is_ascii_whitespace() | (before == b'"'))) {
            return at + 1;
        }
        let (mut from, mut to) = (at, at);
        while from < self.block.cut
            && let Some(len) = self.group_mark(from)
        {
            self.copy[to..to + 3].copy_from_slice(&self.original[from + len..][..3]);
            (from, to) = (from + len + 3, to + 3);
        }
        while matches!(self.copy[from], b'-'..=b'9' | b'"') {
            self.copy[to] = self.copy[from];
            (from, to) = (from + 1, to + 1);
        }
        // Spaces must not cut off whatever else is attached to the token.
        let padding = if self.copy[from].is_ascii_whitespace() { b' ' } else { FOREIGN };
        while to < from {
            (self.copy[to], to) = (padding, to + 1);
        }
        from.max(at + 1)
    }
}
