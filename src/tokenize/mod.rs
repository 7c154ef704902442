//! From a block of text to its numbers. No I/O happens here.
//!
//! [`Bitmaps`] classifies every byte. [`Converter`] then takes a few KiB at a time: if the tokens
//! there are fixed_scale it converts them side by side, if they are plain but of mixed scales
//! [`mixed_scale`] reads them outwards from their points, and whatever is unusual goes to the dialect's lexer.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod backend;
mod bitmaps;
mod block;
mod convert;
mod cut;
mod layout;
mod mixed_scale;
mod portable;
mod preamble;
mod tokens;
mod values;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::{Avx2, load, store, two_rows};
pub(crate) use backend::Backend;
pub(crate) use bitmaps::Bitmaps;
pub(crate) use block::{Block, Buffer, Ending, FRESH, Filled, MARGIN};
pub(crate) use convert::{Converted, Converter, SINK_CAPACITY, Segment, ValueSink};
pub(crate) use cut::Cutter;
pub(crate) use layout::LineStarts;
pub(crate) use mixed_scale::MixedValues;
pub(crate) use tokens::{Numbers, Tokens};
pub(crate) use values::with_chunk;

/// The words of a bitmap, one bit for each byte of text, that are converted at a time.
const SEGMENT_WORDS: usize = 64;

/// The most tokens that can end in those words.
const SEGMENT_TOKENS: usize = SEGMENT_WORDS * 32;

/// The offsets of the set bits of `words`, from the lowest.
#[inline(always)]
fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| 64 * index + rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            bit
        })
    })
}

/// The bits of a word that lie below `offset`'s.
#[inline(always)]
fn below(offset: usize) -> u64 {
    (1 << (offset % 64)) - 1
}
