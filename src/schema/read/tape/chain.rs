//! The two stages that must see an input's tapes in order: before they are tokenized, and after.

use memchr::memchr2;

use super::{Grammar, Place, Syntax, Tape, Tokenizer};
use crate::base::error::{Cause, Position};
use crate::tokenize::dialect::Context;
use crate::tokenize::{
    CommaCells, Cutter, Ending, Filled, GapCheck, GapFault, Seam, WordCutter, with_title_hint,
};

/// The most text that is held for the next tape. Nearly all of it is then blanks.
pub(in crate::schema::read) const MAX_HELD: usize = 64 << 20;

/// More held text than this is not tokenized again for a tape that only adds blanks to it.
const MAX_REREAD: usize = 4096;

/// Ends each block between two tokens, and carries the rest to the next.
pub(crate) enum TapeCutter {
    Dialect(Cutter),
    Words(WordCutter),
}

impl TapeCutter {
    pub fn new(syntax: Syntax) -> TapeCutter {
        match syntax.grammar {
            Grammar::Dialect(it) => TapeCutter::Dialect(Cutter::new(it, syntax.skip_lines)),
            Grammar::Words(rules) => TapeCutter::Words(WordCutter::new(rules, syntax.skip_lines)),
        }
    }

    /// The tape has just been filled and classified.
    pub fn cut(&mut self, tape: &mut Tape, filled: Filled) {
        tape.is_complete = filled.is_complete();
        match self {
            TapeCutter::Words(cutter) => tape.seam = cutter.cut(&mut tape.block, filled),
            TapeCutter::Dialect(cutter) => {
                cutter.cut(&mut tape.block, filled, tape.has_no_hash);
                tape.seam.before = if tape.block.after_return { b'\r' } else { b' ' };
            }
        }
    }
}

/// Gives each tape its place in the input, and finds the faults that no schema is needed to see.
pub(in crate::schema::read) struct Chain {
    /// Of the next tape.
    position: Position,
    offset: u64,
    gaps: GapCheck,
    cells: CommaCells,
    /// Text that the reader could not judge without what follows, and the byte before it.
    held: Vec<u8>,
    before_held: u8,
    /// Where the title starts, if the input has one.
    pub title: Option<Position>,
}

impl Chain {
    pub fn new() -> Chain {
        Chain {
            position: Position::START,
            offset: 0,
            gaps: GapCheck::default(),
            cells: CommaCells::default(),
            held: Vec::new(),
            before_held: 0,
            title: None,
        }
    }

    /// Adds the next tape's text to a long held text, if it has nothing that could decide about
    /// that, and says whether it did. The time would otherwise grow with the square of the length.
    pub fn extend_held(&mut self, tape: &mut Tape) -> bool {
        let text = tape.bytes(tape.block.start..tape.block.cut);
        let is_blank = (MAX_REREAD..=MAX_HELD).contains(&self.held.len())
            && (tape.len, tape.end) == (0, tape.block.cut)
            && tape.block.ending.is_none()
            && memchr2(b'\n', b'\r', text).is_none();
        if is_blank {
            self.held.extend_from_slice(text);
            tape.text_end = tape.block.start;
        }
        is_blank
    }

    /// Prepares the next tape to be read.
    pub fn begin(&mut self, tape: &mut Tape) {
        if !self.held.is_empty() {
            self.prepend_held(tape);
        }
        (tape.origin, tape.input_start) = (self.position, self.offset);
        let title = tape.block.title.map(|offset| tape.position(Place::Offset(offset)));
        self.title = self.title.or(title);

        let (ending, at_end) = (tape.block.ending.take(), Place::Offset(tape.end));
        let gap = self.check_gaps(tape);
        let token = match &mut tape.tokenizer {
            Tokenizer::Dialect(tokens, _) => tokens.fault.take(),
            Tokenizer::Words(_) => None,
        };
        tape.is_complete &= gap.is_none() && token.is_none();
        tape.is_last = ending.is_some() || gap.is_some() || token.is_some();
        tape.failure = match (gap, token, ending) {
            (Some(GapFault { values_before, position, cause }), ..) => {
                tape.end = tape.offset(Place::Token(values_before));
                tape.line_count = tape.lines().partition_point(|&it| it as usize <= values_before);
                tape.len = values_before;
                Some((position, cause))
            }
            (_, Some((_, cause)), _) => {
                let position = tape.position(at_end);
                Some((position, with_title_hint(cause, position, tape.block.looks_like_title)))
            }
            (.., Some(Ending::Failure(cause))) => Some((tape.position(at_end), cause)),
            _ => None,
        };
        tape.text_end = tape.end;
    }

    fn check_gaps(&mut self, tape: &Tape) -> Option<GapFault> {
        match &tape.tokenizer {
            _ if !tape.syntax.checks_cells => None,
            Tokenizer::Dialect(tokens, _) => self.gaps.check(tokens, tape.origin),
            Tokenizer::Words(words) => self.cells.check(&tape.block, words).map(|offset| {
                GapFault::empty_cell(tape.starts.rank(offset), tape.position(Place::Offset(offset)))
            }),
        }
    }

    /// Leaves a tape, whose text from the offset `held` on comes again at the start of the next.
    /// Says whether it was the last, or gives the failure that ends the input.
    pub fn end(&mut self, tape: &mut Tape, held: Option<usize>) -> Result<bool, (Position, Cause)> {
        if let Some(failure) = tape.failure.take() {
            return Err(failure);
        }
        let end = held.unwrap_or(tape.block.cut);
        if end < tape.block.cut {
            tape.bytes(end..tape.block.cut).clone_into(&mut self.held);
            self.before_held = tape.byte_before(end);
            // Held text starts a line or a token, so no empty cell is open before it.
            (self.gaps, self.cells) = Default::default();
        }
        self.position = tape.position(Place::Offset(end));
        self.offset = tape.input_offset(Place::Offset(end));
        Ok(tape.is_last)
    }

    /// Replaces the tape with one that has the held text before its own.
    #[cold]
    fn prepend_held(&mut self, tape: &mut Tape) {
        let (mut text, old) = (std::mem::take(&mut self.held), &mut tape.block);
        let lookahead = old.end - old.cut;
        text.extend_from_slice(&old.buffer.bytes()[old.start..old.end]);
        let mut joined = Tape::new(tape.syntax, text.len());
        joined.block.room().copy_from_slice(&text);
        joined.classify(text.len());
        let block = &mut joined.block;
        block.join(&[], text.len());
        block.buffer.pad(block.start..block.end);
        (block.cut, block.ending) = (block.end - lookahead, old.ending.take());
        (block.context, block.after_return) = (Context::MidLine, self.before_held == b'\r');
        // A tape with no text of its own ends as the held text does.
        let is_cut_short = old.start == old.cut && tape.ends_in_word(&text);
        let ends_in_token = tape.seam.ends_in_token || is_cut_short;
        joined.seam = Seam { before: self.before_held, ends_in_token };
        joined.is_complete = tape.is_complete;
        joined.tokenize(0);
        *tape = joined;
    }
}

impl Tape {
    /// Whether `text`, which a block ends with, is cut within a token.
    fn ends_in_word(&self, text: &[u8]) -> bool {
        let Grammar::Words(rules) = self.syntax.grammar else { return false };
        !self.is_complete && text.last().is_some_and(|&byte| !rules.separates(byte))
    }
}
