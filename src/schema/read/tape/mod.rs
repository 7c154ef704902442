//! A *tape* is one block of the input, with its tokens numbered, its numbers converted and its lines
//! listed. It knows nothing of the schema's lines, so any thread can make one.
//!
//! A *stop* is a byte at which a line's tokens end. For each one, `lines` has the number of tokens
//! before it:
//!
//! ```text
//! text     2$5 -7$1$8 9     $ is a line feed
//! values   2 5 -7 1 8 9
//! lines    1 3 4            the last line may go on in the next block
//! ```
//!
//! So a reader checks a whole line with one comparison, and finds any line without a search.

mod chain;
mod number;
mod ranked;

use std::ops::Range;

use super::run::{Numbers, Run};
use crate::base::error::{Cause, Position};
use crate::base::number::{Typed, power_of_ten};
use crate::simd::{Backend, with_simd};
use crate::tokenize::dialect::{Context, Dialect};
use crate::tokenize::{self, Block, Seam, Tokens, WordRules, Words, carried, with_chunk};
pub(crate) use chain::TapeCutter;
pub(super) use chain::{Chain, MAX_HELD};
pub(super) use number::{NumberFault, exact_value, misspelling};
use ranked::{Ranked, first_set, ones};

/// How a text is divided into tokens and lines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Syntax {
    pub(super) backend: Backend,
    pub(super) grammar: Grammar,
    pub(super) stops: Stops,
    pub(super) skip_lines: u64,
    /// Whether an empty cell, or a zero-width character between two digits, is a fault.
    pub(super) checks_cells: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Grammar {
    /// Numbers alone, as `solve` reads them.
    Dialect(Dialect),
    Words(WordRules),
}

/// Which bytes are stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stops {
    None,
    /// The first line end of the block, and the first after each token. So blank lines hardly show.
    AfterTokens,
    LineEnds,
    /// All white space but the one space after a token. In valid text, those are the LFs.
    Strict,
}

enum Tokenizer {
    Dialect(Box<Tokens>, Dialect),
    Words(Box<Words>),
}

/// A place in a tape. Its offset is looked up only if somebody asks.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// The start of the token with this index.
    Token(usize),
    AfterToken(usize),
    Stop(usize),
    Offset(usize),
}

/// Offsets are those of the block's buffer.
pub(crate) struct Tape {
    pub(super) syntax: Syntax,
    pub block: Block,
    tokenizer: Tokenizer,
    seam: Seam,
    has_no_hash: bool,

    len: usize,
    /// Where the tokens end: at a fault, or else where the block does.
    end: usize,
    starts: Ranked,
    line_ends: Ranked,
    stops: Ranked,
    /// Only the first `line_count` entries are in use.
    lines: Vec<u32>,
    line_count: usize,
    /// For the dialect: a bit for each token whose value is not exact, or nothing.
    unusual: Vec<u64>,
    /// For the dialect: the values, if the tokenizer gave them in several chunks.
    merged: Vec<i128>,
    merged_scale: u8,

    /// The position and the offset in the input of the block's first byte.
    origin: Position,
    input_start: u64,
    /// Whether all of the input's text ends here.
    is_complete: bool,
    /// Why the input cannot be read beyond the tokens, and where.
    failure: Option<(Position, Cause)>,
    is_last: bool,
    /// Where the text ends that belongs to the head and the cases.
    pub(super) text_end: usize,
}

impl Tape {
    /// A tape that takes up to `capacity` bytes at a time.
    pub fn new(syntax: Syntax, capacity: usize) -> Tape {
        let (block, backend) = (Block::new(capacity), syntax.backend);
        let tokenizer = match syntax.grammar {
            Grammar::Dialect(dialect) => {
                let tokens = Tokens::new(&block, backend, dialect, tokenize::Numbers::Unbounded);
                Tokenizer::Dialect(tokens.into(), dialect)
            }
            Grammar::Words(rules) => Tokenizer::Words(Words::new(&block, backend, rules).into()),
        };
        Tape {
            syntax,
            block,
            tokenizer,
            seam: Seam::NONE,
            has_no_hash: false,
            len: 0,
            end: 0,
            starts: Ranked::new(backend),
            line_ends: Ranked::new(backend),
            stops: Ranked::new(backend),
            lines: Vec::new(),
            line_count: 0,
            unusual: Vec::new(),
            merged: Vec::new(),
            merged_scale: 0,
            origin: Position::START,
            input_start: 0,
            is_complete: false,
            failure: None,
            is_last: false,
            text_end: 0,
        }
    }

    /// The block, with room for exactly `capacity` bytes.
    pub fn block_for(&mut self, capacity: usize) -> &mut Block {
        if self.block.room().len() != capacity {
            *self = Tape::new(self.syntax, capacity);
        }
        &mut self.block
    }

    /// Takes a first look at the `len` bytes just read, before the block is cut.
    pub fn classify(&mut self, len: usize) {
        if let Tokenizer::Dialect(tokens, _) = &mut self.tokenizer {
            self.has_no_hash = tokens.classify_fresh(&self.block, len);
        }
    }

    /// Indexes the block once it is cut. Nobody will look at the first `unwanted` values.
    pub fn tokenize(&mut self, unwanted: u64) {
        let Tape { block, starts, line_ends, stops, .. } = self;
        [&mut *starts, line_ends, stops].into_iter().for_each(|bits| bits.reset(block.start));
        match &mut self.tokenizer {
            Tokenizer::Dialect(tokens, _) => {
                tokens.tokenize(block, unwanted);
                tokens.layout.copy_bitmaps(&mut starts.words, &mut line_ends.words);
                (self.len, self.end) = (tokens.values.len(), tokens.valid_end);
                mark(tokens.inexact(), self.len, &mut self.unusual);
                self.merged_scale = merge_chunks(tokens, &mut self.merged);
            }
            Tokenizer::Words(words) => {
                words.tokenize(block, self.seam.before, unwanted);
                std::mem::swap(&mut starts.words, &mut words.starts);
                std::mem::swap(&mut line_ends.words, &mut words.line_ends);
                (self.len, self.end) = (words.len(), block.cut);
            }
        }
        line_ends.keep(first_byte(block), block.cut);
        match (&mut self.tokenizer, self.syntax.stops) {
            (_, Stops::None) => stops.words.resize(line_ends.words.len(), 0),
            (Tokenizer::Words(words), Stops::Strict) => stops.words.extend(&words.gaps),
            (Tokenizer::Words(_), _) => {
                stops.words.extend(&line_ends.words);
                stops.keep(block.numbers, self.end);
            }
            (Tokenizer::Dialect(..), _) => {
                stops.words.extend(&line_ends.words);
                stops.keep(block.start, self.end);
            }
        }
        with_simd!(self.syntax.backend, _ => self.list_lines());
    }

    #[inline(always)]
    fn list_lines(&mut self) {
        self.line_ends.set_count(ones(&self.line_ends.words));
        let drops_blank_lines = self.syntax.stops == Stops::AfterTokens;
        let (mut tokens, mut count, mut after_token) = (0, 0, true);
        for (stops, &starts) in self.stops.words.iter_mut().zip(&self.starts.words) {
            if *stops == 0 {
                after_token |= starts != 0;
            } else {
                if drops_blank_lines {
                    *stops = carried(starts, !*stops, &mut after_token);
                }
                if self.lines.len() < count + 64 {
                    self.lines.resize(2 * count + 64, 0);
                }
                let mut rest = *stops;
                // Four at a time, whether or not they exist, for fewer mispredicted branches.
                for entries in self.lines[count..count + 64].as_chunks_mut::<4>().0 {
                    for entry in entries {
                        let less = rest.wrapping_sub(1);
                        *entry = tokens + (starts & less & !rest).count_ones();
                        rest &= less;
                    }
                    if rest == 0 {
                        break;
                    }
                }
                count += stops.count_ones() as usize;
            }
            tokens += starts.count_ones();
        }
        self.line_count = count;
        self.starts.set_count(tokens as usize);
    }

    /// The number of tokens.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn lines(&self) -> &[u32] {
        &self.lines[..self.line_count]
    }

    /// The values of the usual tokens, and how many decimal places they have been multiplied by.
    pub(super) fn values(&self) -> (Run<'_>, u8) {
        let typed = match &self.tokenizer {
            _ if !self.merged.is_empty() => {
                return (Numbers::Wide(&self.merged).into(), self.merged_scale);
            }
            Tokenizer::Dialect(tokens, _) => tokens.values.typed(0),
            Tokenizer::Words(words) => words.values(),
        };
        match typed {
            Typed::Short(chunk) => (Numbers::Short(chunk.values).into(), chunk.scale),
            Typed::Medium(chunk) => (Numbers::Medium(chunk.values).into(), chunk.scale),
            Typed::Wide(chunk) => (Numbers::Wide(chunk.values).into(), chunk.scale),
        }
    }

    /// The tokens that are not among [`Tape::values`], and must be read from their text.
    pub(super) fn unusual(&self) -> Unusual<'_> {
        match &self.tokenizer {
            Tokenizer::Dialect(..) => Unusual(&self.unusual),
            Tokenizer::Words(words) => Unusual(&words.unusual),
        }
    }

    /// Whether some stop of strict text is not an LF, or follows a space.
    pub(super) fn has_wrong_gaps(&self) -> bool {
        matches!(&self.tokenizer, Tokenizer::Words(words) if words.has_wrong_gaps)
    }

    /// Whether the token is only the first part of one.
    pub(super) fn is_continued(&self, index: usize) -> bool {
        self.seam.ends_in_token && index + 1 == self.len
    }

    /// Whether all of the input's text ends here. If not, more follows, or a failure.
    #[inline(always)]
    pub(super) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The text that belongs to the head and the cases, once it has been read.
    pub fn text(&self) -> &[u8] {
        self.bytes(self.block.start..self.text_end)
    }

    #[inline(always)]
    pub(super) fn bytes(&self, offsets: Range<usize>) -> &[u8] {
        &self.block.buffer.bytes()[offsets]
    }

    /// The text from `offset` up to where the tokens end.
    pub(super) fn rest(&self, offset: usize) -> &[u8] {
        self.bytes(offset.min(self.end)..self.end)
    }

    pub(super) fn end(&self) -> usize {
        self.end
    }

    /// The byte before `offset`, which may be in the block before.
    pub(super) fn byte_before(&self, offset: usize) -> u8 {
        if offset == self.block.start {
            self.seam.before
        } else {
            self.bytes(0..offset)[offset - 1]
        }
    }

    #[inline]
    pub(super) fn token(&self, index: usize) -> Range<usize> {
        let (start, base) = (self.starts.select(index), self.block.start / 64 * 64);
        match &self.tokenizer {
            Tokenizer::Dialect(_, dialect) => {
                let mut lexer = self.block.lexer(*dialect);
                lexer.jump(start);
                let _ = lexer.step();
                start..lexer.at
            }
            Tokenizer::Words(words) => {
                start..base + first_set(&words.ends, start - base, self.block.cut - base)
            }
        }
    }

    #[inline]
    pub(super) fn token_text(&self, index: usize) -> &[u8] {
        self.bytes(self.token(index))
    }

    /// A token or a stop beyond the last is where the tokens end.
    pub fn offset(&self, place: Place) -> usize {
        match place {
            Place::Token(index) if index < self.len => self.starts.select(index),
            Place::Stop(index) if index < self.line_count => self.stops.select(index),
            Place::Token(_) | Place::Stop(_) => self.end,
            Place::AfterToken(index) => self.token(index).end,
            Place::Offset(offset) => offset,
        }
    }

    /// Where the line that ends at the stop with this index starts, or else its part in this block.
    pub(super) fn line_start(&self, stop: usize) -> usize {
        let start = match stop.checked_sub(1) {
            Some(before) => self.stops.select(before) + 1,
            None if matches!(self.tokenizer, Tokenizer::Words(_)) => self.block.numbers,
            None => self.block.start,
        };
        let splits_line_end =
            self.byte_before(start) == b'\r' && self.rest(start).starts_with(b"\n");
        start + usize::from(splits_line_end)
    }

    /// How many tokens, and how many stops, precede `offset`.
    pub(super) fn counts_before(&self, offset: usize) -> (usize, usize) {
        (self.starts.rank(offset), self.stops.rank(offset))
    }

    /// Whether the line before this stop, which has no token, is not empty either: it is a comment,
    /// a title, or a line that the user skips.
    pub(super) fn is_remark(&self, stop: usize) -> bool {
        let Tokenizer::Dialect(..) = self.tokenizer else { return false };
        let line = self.line_start(stop)..self.stops.select(stop);
        let text = String::from_utf8_lossy(self.bytes(line.clone()));
        stop == 0 && self.block.context == Context::Comment
            || text.contains(|it: char| !it.is_whitespace() && !";,\"\u{feff}".contains(it))
            || self.position(Place::Stop(stop)).line <= self.syntax.skip_lines
    }

    /// How many bytes of the input precede `place`.
    pub(super) fn input_offset(&self, place: Place) -> u64 {
        self.input_start + (self.offset(place) - self.block.start) as u64
    }

    /// `place` may also be the space that ends the block before.
    pub fn position(&self, place: Place) -> Position {
        let offset = self.offset(place);
        if offset < self.block.start {
            return Position { column: self.origin.column - 1, ..self.origin };
        }
        let (lines, start) = match self.line_ends.rank(offset) {
            0 => (0, first_byte(&self.block)),
            lines => {
                let end = self.line_ends.previous(offset);
                (lines, end + 1 + usize::from(self.bytes(end..end + 2) == b"\r\n"))
            }
        };
        let column = 1 + offset.saturating_sub(start) as u64;
        self.origin.advanced(Position { line: 1 + lines as u64, column })
    }
}

/// The offset of the block's first byte, unless that is the second of a CRLF.
fn first_byte(block: &Block) -> usize {
    let text = &block.buffer.bytes()[block.start..block.cut];
    block.start + usize::from(block.after_return && text.starts_with(b"\n"))
}

/// Makes `bits` a bitmap of the `indices` among `len`, or empty if there are none.
fn mark(indices: &[u32], len: usize, bits: &mut Vec<u64>) {
    bits.clear();
    bits.resize(if indices.is_empty() { 0 } else { len / 64 + 1 }, 0);
    indices.iter().for_each(|&index| bits[index as usize / 64] |= 1 << (index % 64));
}

/// Gives the values one type and one scale, in a block where they have several. Returns that scale,
/// which is the finest of them, so that integers need not be divided again.
fn merge_chunks(tokens: &Tokens, merged: &mut Vec<i128>) -> u8 {
    merged.clear();
    let count = tokens.values.chunk_count();
    let chunks = 0..if count > 1 { count } else { 0 };
    let scales = chunks.clone().map(|number| with_chunk!(tokens.values, number, it => it.scale));
    let scale = scales.max().unwrap_or(0);
    for number in chunks {
        with_chunk!(tokens.values, number, chunk => {
            let factor = i128::from(power_of_ten(scale - chunk.scale));
            let values = chunk.values[merged.len()..].iter();
            merged.extend(values.map(|&value| Into::<i128>::into(value) * factor));
        });
    }
    scale
}

/// A bit for each token. It may be empty if none is set.
#[derive(Clone, Copy)]
pub(super) struct Unusual<'t>(&'t [u64]);

impl Unusual<'_> {
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn contains(self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// The first of `tokens` that is unusual, or else their end.
    #[inline(always)]
    pub fn first_in(self, tokens: Range<usize>) -> usize {
        first_set(self.0, tokens.start, tokens.end)
    }
}
