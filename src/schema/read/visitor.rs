//! What a caller may learn of an input as it is validated.

use crate::schema::model::{Alternative, Block, Item};

/// Is told of each part of an input, in reading order. The cases are a block like any other.
pub(crate) trait Visitor {
    /// If not, values are not reported, and none has to be held.
    const WANTS_VALUES: bool = true;

    fn begin_block(&mut self, _block: &Block) {}
    fn begin_round(&mut self, _alternative: &Alternative) {}
    /// Follows [`Visitor::begin_round`], and precedes the line of the edge's own items.
    fn edge(&mut self, _from: i128, _to: i128) {}
    fn begin_line(&mut self) {}
    fn number(&mut self, _item: &Item, _value: i128) {}
    /// A string, a word or a fixed token.
    fn text(&mut self, _item: &Item, _text: &[u8]) {}
    fn end_round(&mut self) {}
    fn end_block(&mut self) {}
}

impl Visitor for () {
    const WANTS_VALUES: bool = false;
}
