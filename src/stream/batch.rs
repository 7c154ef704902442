//! The next few KiB of tokens, prepared ahead of need.
//!
//! If they are all plain numbers of one scale, vector code converts them at once. Otherwise, or as
//! soon as the text of one is wanted, they are *indexed*: the offsets of their edges are listed.

use std::ops::Range;

use super::number::Number;
use super::window::Window;
use crate::tokenize::{Backend, Converter, MixedValues, SINK_CAPACITY, Segment, ValueSink};

/// A batch that is not converted ends with the token that has this byte.
const INDEXED_BYTES: usize = 4096;

/// After a segment of mixed scales that is not all 64-bit integers, so many more are not tried.
const BACK_OFF: u8 = 16;

pub(super) struct Batch {
    /// From the start of the first token to white space after the last.
    text: Range<usize>,
    pub len: usize,
    /// How many of the tokens have been consumed.
    pub taken: usize,
    /// Each of these three is `len` if the tokens are available in that form, and else 0.
    integers: usize,
    decimals: usize,
    indexed: usize,
    /// The converted values are the numbers times 10^`places`.
    places: u8,
    back_off: u8,
    values: Values,
    /// The start and the end of each token, and space for the excess of a last step.
    edges: [u32; INDEXED_BYTES + 32],
    converter: Converter,
    mixed: MixedValues,
}

struct Values {
    short: [i32; SINK_CAPACITY],
    long: [i64; SINK_CAPACITY],
}

impl ValueSink for Values {
    fn short(&mut self, len: usize) -> &mut [i32] {
        &mut self.short[..len]
    }

    fn long(&mut self, len: usize) -> &mut [i64] {
        &mut self.long[..len]
    }
}

impl Batch {
    pub fn new(backend: Backend) -> Batch {
        Batch {
            text: 0..0,
            len: 0,
            taken: 0,
            integers: 0,
            decimals: 0,
            indexed: 0,
            places: 0,
            back_off: 0,
            values: Values { short: [0; _], long: [0; _] },
            edges: [0; _],
            converter: Converter::new(backend),
            mixed: MixedValues::new(),
        }
    }

    pub fn clear(&mut self) {
        (self.len, self.taken, self.integers, self.decimals, self.indexed) = (0, 0, 0, 0, 0);
    }

    /// Fills a cleared batch, from the whole token that starts at `start`.
    pub fn fill(&mut self, window: &Window, start: usize, may_convert: bool) {
        if may_convert && let Some((len @ 1.., places, end)) = self.convert(window, start) {
            (self.text, self.len, self.decimals, self.places) = (start..end, len, len, places);
            self.integers = if places == 0 { len } else { 0 };
        } else {
            self.text = start..window.token_end(start + INDEXED_BYTES);
            self.len = self.find_edges(window);
            self.indexed = self.len;
        }
    }

    /// Returns how many values there are, their places, and where their text ends.
    fn convert(&mut self, window: &Window, start: usize) -> Option<(usize, u8, usize)> {
        let (buffer, bitmaps, sink) = (window.bytes(), &window.bitmaps, &mut self.values);
        window.backend.vectorize(
            #[inline(always)]
            || match self.converter.segment(buffer, bitmaps, start..window.whole_end, sink) {
                Segment::FixedScale { values, places, end } => {
                    if values.is_short {
                        for (long, &short) in sink.long.iter_mut().zip(&sink.short[..values.count])
                        {
                            *long = short.into();
                        }
                    }
                    Some((values.count, places, end))
                }
                Segment::MixedScale { end } if self.back_off == 0 => {
                    let mixed = &mut self.mixed;
                    let read = mixed.read(window.backend, buffer, bitmaps, start..end, |_| None);
                    if read.is_none() || !mixed.are_whole() {
                        self.back_off = BACK_OFF;
                        return None;
                    }
                    mixed.write_whole(&mut sink.long[..mixed.len().next_multiple_of(8)]);
                    Some((mixed.len(), 0, end))
                }
                Segment::MixedScale { .. } => {
                    self.back_off -= 1;
                    None
                }
                Segment::Irregular { .. } => None,
            },
        )
    }

    pub fn index(&mut self, window: &Window) {
        if self.indexed < self.len {
            self.indexed = self.find_edges(window);
            debug_assert_eq!(self.indexed, self.len);
        }
    }

    /// Fills `edges`, and returns the number of tokens.
    fn find_edges(&mut self, window: &Window) -> usize {
        let (Range { start, end }, edges) = (self.text.clone(), &mut self.edges);
        window.backend.vectorize(
            #[inline(always)]
            || {
                let (mut len, mut previous, mut inside) = (0, 0, u64::MAX << (start % 64));
                for word in start / 64..end / 64 + 1 {
                    if word == end / 64 {
                        inside &= !(u64::MAX << (end % 64));
                    }
                    let tokens = !window.bitmaps.white_space(word) & inside;
                    let mut bits = tokens ^ (tokens << 1 | previous >> 63);
                    let (mut at, count) = (len, bits.count_ones() as usize);
                    // Eight at a time, whether or not they exist, for fewer mispredicted branches.
                    while bits != 0 {
                        for edge in &mut edges[at..][..8] {
                            *edge = 64 * word as u32 + bits.trailing_zeros();
                            bits &= bits.wrapping_sub(1);
                        }
                        at += 8;
                    }
                    (len, previous, inside) = (len + count, tokens, u64::MAX);
                }
                len / 2
            },
        )
    }

    /// The next token, if there is one and it is indexed.
    #[inline(always)]
    pub fn next_token(&self) -> Option<Range<usize>> {
        self.token(self.taken)
    }

    #[inline(always)]
    fn token(&self, index: usize) -> Option<Range<usize>> {
        let &[start, end] = self.edges.as_chunks().0.get(index).filter(|_| index < self.indexed)?;
        Some(start as usize..end as usize)
    }

    /// The last token that was consumed.
    pub fn last_token(&self, window: &Window) -> Option<Range<usize>> {
        let index = self.taken.checked_sub(1)?;
        if self.indexed > 0 {
            self.token(index)
        } else if self.taken == self.len {
            let text = window.bytes()[..self.text.end].trim_ascii_end();
            Some(text.iter().rposition(u8::is_ascii_whitespace)? + 1..text.len())
        } else {
            let first = window.token_from(self.text.start);
            std::iter::successors(first, |token| window.token_from(token.end)).nth(index)
        }
    }

    /// Consumes the next token if it was converted, and its value is known to be that `T`.
    #[inline(always)]
    pub fn take_value<T: Number>(&mut self) -> Option<T> {
        if self.taken >= if T::IS_INTEGER { self.integers } else { self.decimals } {
            return None;
        }
        let value = T::from_converted(*self.values.long.get(self.taken)?, self.places)?;
        self.taken += 1;
        Some(value)
    }

    /// Consumes converted integers for as long as they fit `values` and `T`. Returns how many.
    pub fn take_integers<T: Number>(&mut self, backend: Backend, values: &mut [T]) -> usize {
        if !T::IS_INTEGER || self.taken >= self.integers {
            return 0;
        }
        let ready = &self.values.long[self.taken..self.integers.min(self.taken + values.len())];
        let count = backend.vectorize(
            #[inline(always)]
            || {
                let fits = |value: &i64| T::from_converted(*value, 0).is_some();
                let count = match ready.iter().fold(true, |all, value| all & fits(value)) {
                    true => ready.len(),
                    false => ready.iter().take_while(|value| fits(value)).count(),
                };
                for (slot, &value) in values.iter_mut().zip(&ready[..count]) {
                    *slot = T::from_fitting(value);
                }
                count
            },
        );
        self.taken += count;
        count
    }
}
