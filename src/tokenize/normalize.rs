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

use memchr::memchr;

use super::bitmaps::{Classes, EXPONENT_MARK};
use super::bytes::{byte_set, is_between};
use super::quotes::remove_quotes;
use super::thousands::{FILLER, MARK, remove_marks, remove_wide_marks};
use super::{Bitmaps, Block, Buffer};
use crate::simd::{Backend, Simd, Vector, with_simd};
use crate::tokenize::dialect::{
    CharClass, Comma, Context, Dialect, Item, Lexer, Nbsp, multibyte_class,
};

/// Stands for a separator of cells, `;` or `,`. It is white space that ends no line.
pub(super) const DELIMITER: u8 = b'\x0c';

/// Stands for a byte that would be misread in the copy.
const FOREIGN: u8 = b'?';

pub(super) struct Normalized {
    /// Whether any single byte was substituted.
    pub is_changed: bool,
    /// Whether the block has comments, quotes, thousands marks or wide characters.
    pub is_rewritten: bool,
    pub may_have_delimiters: bool,
    /// The first zero-width character that splits what may be one number.
    pub split_number: Option<usize>,
}

/// Fills `copy` from `block`, and classifies it. `expects_rewriting` is a guess that saves a pass.
pub(super) fn normalize(
    backend: Backend,
    dialect: Dialect,
    block: &Block,
    copy: &mut Buffer,
    bitmaps: &mut Bitmaps,
    expects_rewriting: bool,
) -> Normalized {
    let (original, text) = (block.buffer.bytes(), block.start..block.cut);
    let in_comment = block.context == Context::Comment;
    let mut outcome = copy_substituted(backend, dialect, block, copy);
    if !expects_rewriting
        && !in_comment
        && bitmaps.classify_normalized(backend, copy.bytes(), text.clone())
    {
        return outcome;
    }

    let (numbers, words) = (block.numbers..text.end, text.start / 64..text.end / 64 + 1);
    let found = &original[numbers.clone()];
    let has_comments = in_comment || memchr(b'#', found).is_some();
    let (has_quotes, has_wide) = (memchr(b'"', found).is_some(), !found.is_ascii());
    let finish = |copy: &mut Buffer, bitmaps: &mut Bitmaps| {
        let has_marks =
            dialect.has_thousands_marks() && remove_marks(backend, copy.bytes_mut(), words.clone());
        (has_marks, bitmaps.classify_normalized(backend, copy.bytes(), text.clone()))
    };

    // Quotes and one kind of wide thousands mark can be removed with vectors. That moves bytes, so
    // if anything else is left, the rewriter needs a fresh copy.
    let wide_mark = (has_wide && dialect.nbsp == Some(Nbsp::Thousands)).then(|| first_mark(found));
    let wide_mark = wide_mark.flatten();
    if !has_comments && if has_wide { wide_mark.is_some() } else { has_quotes } {
        let bytes = copy.bytes_mut();
        if (!has_quotes || remove_quotes(backend, bytes, words.clone()))
            && wide_mark.is_none_or(|mark| remove_wide_marks(backend, bytes, words.clone(), mark))
            && let (_, true) = finish(copy, bitmaps)
        {
            return Normalized { is_rewritten: true, ..outcome };
        }
        outcome = copy_substituted(backend, dialect, block, copy);
    }

    if has_wide {
        let (from, to) = (&original[numbers.start - 2..text.end + 3], numbers.clone());
        with_simd!(backend, _ => substitute_wide(dialect, from, &mut copy.bytes_mut()[to]));
    }
    if has_comments || has_quotes || (has_wide && !copy.bytes()[numbers].is_ascii()) {
        bitmaps.classify_normalized(backend, copy.bytes(), text.clone());
        let (lexer, copy, outcome) = (block.lexer(dialect), copy.bytes_mut(), &mut outcome);
        let mut rewriter = Rewriter { original, copy, dialect, block, lexer, outcome };
        with_simd!(backend, _ => rewriter.rewrite(bitmaps));
    }
    let (has_marks, _) = finish(copy, bitmaps);
    Normalized { is_rewritten: has_comments || has_quotes || has_wide || has_marks, ..outcome }
}

/// The first wide character of `text`, if it is a space that can group digits.
fn first_mark(text: &[u8]) -> Option<&[u8]> {
    let rest = &text[text.iter().position(|byte| !byte.is_ascii())?..];
    let (class, len) = multibyte_class(rest)?;
    (class == CharClass::NoBreakSpace).then(|| &rest[..len])
}

fn copy_substituted(
    backend: Backend,
    dialect: Dialect,
    block: &Block,
    copy: &mut Buffer,
) -> Normalized {
    // Starting on a cache line takes in some of the margin, which stays as it is.
    let whole_words = block.start / 64 * 64..block.cut.next_multiple_of(64);
    let from = &block.buffer.bytes()[whole_words.start - 1..=whole_words.end];
    let to = &mut copy.bytes_mut()[whole_words];
    let outcome = with_simd!(backend, simd => substitute(simd, dialect, from, to));
    copy.pad(block.start..block.cut);
    outcome
}

/// What can take the place of a sign's bytes before the digits. A first group cannot start with 0.
fn leading_padding(dialect: Dialect) -> u8 {
    if dialect.has_thousands_marks() { FILLER } else { b'0' }
}

/// Replaces the bytes whose meaning their two neighbours settle. `to` is whole words, and `from`
/// has one byte more on each side.
#[inline(always)]
fn substitute<S: Simd>(simd: S, dialect: Dialect, from: &[u8], to: &mut [u8]) -> Normalized {
    // A look-up goes by a byte's low four bits, so the bytes are in two sets that have no clash.
    const FIRST: [u8; 5] = *b"+,./E";
    const SECOND: [u8; 4] = [b';', DELIMITER, FILLER, b'e'];
    let comma = match dialect.comma {
        Some(Comma::Separator) => DELIMITER,
        Some(Comma::Decimal) => b'.',
        Some(Comma::Thousands) => MARK,
        None => FOREIGN,
    };
    let point = if dialect.allows_points() { b'.' } else { FOREIGN };
    let plus = leading_padding(dialect);
    let for_first = table(simd, FIRST, [b'+', DELIMITER, point, FOREIGN, EXPONENT_MARK]);
    let for_first_before_digit = table(simd, FIRST, [plus, comma, point, FOREIGN, EXPONENT_MARK]);
    let for_second = table(simd, SECOND, [DELIMITER, b' ', FOREIGN, EXPONENT_MARK]);
    let first = simd.splat_row(const { byte_set(&FIRST) });
    let second = simd.splat_row(const { byte_set(&SECOND) });

    let (mut changes, mut delimiters) = (simd.splat8(0), simd.splat8(0));
    for (to, near) in
        to.chunks_exact_mut(S::BYTES).zip(from.windows(S::BYTES + 2).step_by(S::BYTES))
    {
        let (before, bytes, after) =
            (simd.load(near), simd.load(&near[1..]), simd.load(&near[2..]));
        let is_inner_plus = bytes.eq8(simd.splat8(b'+')) & is_between(simd, before, b'-', b'9');
        let is_before_digit =
            is_between(simd, after, b'0', b'9') & (is_inner_plus ^ simd.splat8(!0));
        let (is_first, index) = (bytes.is_in(first), bytes & simd.splat8(15));
        let mut new = is_first.select(for_first.shuffle(index), bytes);
        new = (is_first & is_before_digit).select(for_first_before_digit.shuffle(index), new);
        new = bytes.is_in(second).select(for_second.shuffle(index), new);
        new.store(to);
        changes = changes | (new ^ bytes);
        delimiters = delimiters | new.eq8(simd.splat8(DELIMITER));
    }
    Normalized {
        is_changed: !changes.is_zero(),
        is_rewritten: false,
        may_have_delimiters: !delimiters.is_zero(),
        split_number: None,
    }
}

/// Has each replacement at the index of the low four bits of its byte.
#[inline(always)]
fn table<S: Simd, const N: usize>(simd: S, bytes: [u8; N], replacements: [u8; N]) -> S::Vector {
    let mut row = [0; 16];
    for (byte, replacement) in bytes.into_iter().zip(replacements) {
        row[usize::from(byte % 16)] = replacement;
    }
    simd.splat_row(row)
}

/// Replaces the wide characters that can stand at every number and need no lexer: the ideographic
/// space, a no-break space that is a separator, and a minus sign before a digit. `from` has two
/// bytes more than `to` at its start, and three at its end.
#[inline(always)]
fn substitute_wide(dialect: Dialect, from: &[u8], to: &mut [u8]) {
    let (padding, nbsp_separates) =
        (leading_padding(dialect), dialect.nbsp == Some(Nbsp::Separator));
    for (to, near) in to.iter_mut().zip(from.windows(6)) {
        // These look for a character that starts at `near[at]`. The byte to replace is `near[2]`.
        let is = |at: usize, [a, b, c]: [u8; 3]| {
            (near[at] == a) & (near[at + 1] == b) & (near[at + 2] == c)
        };
        let is_space = |at| is(at, [0xe3, 0x80, 0x80]);
        let is_nbsp = |at: usize| nbsp_separates & (near[at] == 0xc2) & (near[at + 1] == 0xa0);
        let is_minus = |at: usize| is(at, [0xe2, 0x88, 0x92]) & near[at + 3].is_ascii_digit();
        let is_blank = is_space(0) | is_space(1) | is_space(2) | is_nbsp(1) | is_nbsp(2);
        let mut new = if is_blank { b' ' } else { *to };
        new = if is_minus(0) | is_minus(1) { padding } else { new };
        *to = if is_minus(2) { b'-' } else { new };
    }
}

/// Rewrites what takes more context: comments, quotes and the other wide characters.
struct Rewriter<'a> {
    original: &'a [u8],
    copy: &'a mut [u8],
    dialect: Dialect,
    block: &'a Block,
    lexer: Lexer<'a>,
    outcome: &'a mut Normalized,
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
                    done = self.rewrite_at(at, bitmaps);
                }
                foreign &= u64::MAX.unbounded_shl(done.saturating_sub(64 * index) as u32);
            }
        }
    }

    /// Rewrites what starts with the foreign byte at `at`, and returns where that ends.
    #[inline(always)]
    fn rewrite_at(&mut self, at: usize, bitmaps: &Bitmaps) -> usize {
        let next = &self.original[at..];
        match next[0] {
            b'#' => {
                // Before a space it always opens a comment, so the usual one needs no lexer.
                if next[1] == b' '
                    && let Some(end) = bitmaps.first_in(at..self.block.cut, Classes::breaks)
                {
                    self.copy[at..end].fill(b' ');
                    return end;
                }
                self.lexer.jump(at);
                self.blank_out_comment(at)
            }
            b'"' => {
                self.unquote(at);
                at + 1
            }
            _ => match multibyte_class(next) {
                Some((CharClass::NoBreakSpace, len))
                    if self.lexer.groups_digits(at, len) == Ok(true) =>
                {
                    if self.dialect.nbsp == Some(Nbsp::Thousands) {
                        self.copy[at..at + 2].fill(FILLER);
                        self.copy[at + len - 1] = MARK;
                    }
                    at + len
                }
                Some((class @ (CharClass::NoBreakSpace | CharClass::Invisible), len)) => {
                    if class == CharClass::Invisible && self.outcome.split_number.is_none() {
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
        self.outcome.split_number = is_split.then_some(at);
    }

    /// Takes off the quotes of the cell that this one closes. `""` counts as two delimiters.
    #[inline(always)]
    fn unquote(&mut self, close: usize) {
        let is_inside = |byte: &&u8| matches!(**byte, MARK..=b'9' | FILLER);
        let open = close - 1 - self.copy[..close].iter().rev().take_while(is_inside).count();
        let starts_token = open == self.block.numbers || self.copy[open - 1].is_ascii_whitespace();
        if self.copy[open] != b'"' || !starts_token {
            return;
        }
        if close == open + 1 {
            self.lexer.jump(open);
            if self.lexer.step() == Ok(Item::Gap) {
                self.copy[open..=close].fill(DELIMITER);
                self.outcome.may_have_delimiters = true;
            }
        } else if self.copy[close + 1].is_ascii_whitespace() {
            self.copy.copy_within(open + 1..close, open);
            self.copy[close - 1..=close].fill(b' ');
        }
    }
}
