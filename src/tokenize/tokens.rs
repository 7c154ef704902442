//! Scans one block: its values, where their tokens start, and the first token that is wrong.

use std::ops::Range;

use super::layout::Layout;
use super::values::Values;
use super::{Backend, Block, Converter, MixedValues, Segment};
use crate::buffer::LazyVec;
use crate::dialect::{Context, Dialect, Item, Lexer, Unsettled};
use crate::error::{Cause, Excerpt, Flaw, Position};

/// Which numbers an input may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbers {
    Integers,
    Decimals,
}

/// The outcome of scanning a block. The buffers are reused from block to block.
pub(crate) struct Tokens {
    pub values: Values,
    pub layout: Layout,
    /// The offset of the token after the last value, and what is wrong with it.
    pub fault: Option<(usize, Cause)>,
    /// The position of the next block, counting this one's first byte as 1:1.
    pub extent: Position,
    /// The ascending indices of the values that only rounding made whole.
    rounded_to_whole: LazyVec<u32>,
    /// Values that are not fixed_scale, which join `values` together so that its scale is fitted once.
    parts: MixedValues,
    dialect: Dialect,
    numbers: Numbers,
    converter: Converter,
}

impl Tokens {
    /// Makes room for scanning blocks like `block`.
    pub fn new(block: &Block, backend: Backend, dialect: Dialect, numbers: Numbers) -> Tokens {
        Tokens {
            values: Values::with_capacity(block.max_tokens()),
            layout: Layout::new(backend, block.buffer.bytes().len()),
            fault: None,
            extent: Position::START,
            rounded_to_whole: LazyVec::new(block.max_tokens()),
            parts: MixedValues::new(),
            dialect,
            numbers,
            converter: Converter::new(backend),
        }
    }

    /// The block must have been through [`Layout::classify_fresh`], and then been cut.
    pub fn tokenize(&mut self, block: &Block) {
        self.values.clear();
        self.rounded_to_whole.clear();
        self.layout.classify_edges(block);
        self.fault = self.layout.backend.vectorize(
            #[inline(always)]
            || self.scan_stretches(block).err(),
        );
        self.layout.keep_starts_within(
            block.numbers..self.fault.as_ref().map_or(block.cut, |fault| fault.0),
        );
        self.extent = self.layout.position_of(block.cut);
    }

    #[inline(always)]
    fn scan_stretches(&mut self, block: &Block) -> Result<(), (usize, Cause)> {
        let buffer = block.buffer.bytes();
        let allows_points = self.dialect.allows_points();
        let mut at = block.numbers;
        if block.context == Context::Comment {
            at = self.scan_carefully(block, at..block.cut.min(at + 1))?;
        }
        while at < block.cut {
            let end = match self.converter.segment(
                buffer,
                &self.layout.bitmaps,
                at..block.cut,
                &mut self.values,
            ) {
                Segment::FixedScale { values, places, end }
                    if places == 0 || (self.numbers == Numbers::Decimals && allows_points) =>
                {
                    self.values.take_in(values, places);
                    at = end;
                    continue;
                }
                Segment::MixedScale { end }
                    if allows_points && self.read_mixed_scale(block, at..end) =>
                {
                    self.values.append(&mut self.parts);
                    at = end;
                    continue;
                }
                Segment::FixedScale { end, .. }
                | Segment::MixedScale { end, .. }
                | Segment::Irregular { end } => end,
            };
            at = self.scan_carefully(block, at..end)?;
        }
        Ok(())
    }

    /// Reads a mixed_scale segment into `parts`. Returns `false` if it must be read carefully after all.
    #[inline(always)]
    fn read_mixed_scale(&mut self, block: &Block, text: Range<usize>) -> bool {
        let mut lexer = lexer_for(block, self.dialect);
        let fallback = |start: usize| {
            lexer.jump(start - block.numbers);
            match lexer.step() {
                Ok(Item::Number(value)) if value.fraction != 0 || !value.rounded => Some(value),
                _ => None,
            }
        };
        let Layout { backend, bitmaps, .. } = &self.layout;
        self.parts.read(*backend, block.buffer.bytes(), bitmaps, text, fallback).is_some()
            && (self.numbers == Numbers::Decimals || self.parts.are_whole())
    }

    /// Reads the items that start in `text` with the lexer, and returns where the last one ends.
    #[inline(never)]
    fn scan_carefully(
        &mut self,
        block: &Block,
        text: Range<usize>,
    ) -> Result<usize, (usize, Cause)> {
        let mut lexer = lexer_for(block, self.dialect);
        if text.start > block.numbers {
            lexer.jump(text.start - block.numbers);
        }
        self.parts.clear();
        let mut result = Ok(text.start);
        while let Ok(start) = result
            && start < text.end
        {
            // The lexer has the whole of the block's text, so nothing is unsettled.
            let item = lexer.step().unwrap_or_else(|Unsettled| unreachable!());
            let end = block.numbers + lexer.at;
            self.layout.mark_item(start..end, item != Item::Gap);
            result = self.accept(item).map(|()| end).map_err(|flaw| {
                (start, Cause::Token(flaw, Excerpt::new(&block.buffer.bytes()[start..end])))
            });
        }
        self.values.append(&mut self.parts);
        result
    }

    #[inline(always)]
    fn accept(&mut self, item: Item) -> Result<(), Flaw> {
        let value = match item {
            Item::Gap => return Ok(()),
            Item::Flawed(flaw) => return Err(flaw),
            Item::Number(value) => value,
        };
        if self.numbers == Numbers::Integers && !value.is_whole() {
            return Err(Flaw::NotWhole);
        }
        if value.rounded && value.fraction == 0 {
            let index = self.values.len() + self.parts.len();
            self.rounded_to_whole.get_mut().push(index as u32);
        }
        if self.parts.is_full() {
            self.values.append(&mut self.parts);
        }
        self.parts.push(value);
        Ok(())
    }

    /// Whether the value at `index` is whole only because it was rounded.
    #[inline(always)]
    pub fn was_rounded_to_whole(&self, index: usize) -> bool {
        self.rounded_to_whole.binary_search(&(index as u32)).is_ok()
    }

    /// The token of the value at `index`, for a message.
    pub fn excerpt(&self, block: &Block, index: usize) -> Excerpt {
        let start = self.layout.offset_of(index);
        let mut lexer = lexer_for(block, self.dialect);
        lexer.jump(start - block.numbers);
        let _ = lexer.step();
        Excerpt::new(&block.buffer.bytes()[start..block.numbers + lexer.at])
    }
}

/// A lexer whose offsets count from `block.numbers`.
fn lexer_for(block: &Block, dialect: Dialect) -> Lexer<'_> {
    Lexer::new(&block.buffer.bytes()[block.numbers..block.end], block.context, dialect, true)
}
