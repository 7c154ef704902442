//! Values that share no scale, such as `1.5 2.25 3`, or whose tokens are too long for a lane.
//!
//! Such a token is read outwards from its anchor: its point, or its end if it has none.

use std::ops::Range;

use super::bitmaps::shifted;
use super::{Backend, Bitmaps, SEGMENT_TOKENS, SEGMENT_WORDS, below};
use crate::buffer::reach;
use crate::number::{Decimal, MAX_PLACES, power_of_ten};

/// Four values in parts, side by side. Each is `whole + fraction / 10^18`, negated if its `sign` is
/// -1 and not if it is 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Parts {
    pub whole: [u64; 4],
    pub fraction: [u64; 4],
    pub sign: [i64; 4],
}

/// How far from its anchor a back end reads a token, on each side.
pub(super) const REACH: usize = 24;

/// In a whole part from a back end, says that the token needs rounding, or a check of its range or
/// its length.
pub(super) const UNREAD: u64 = 1 << 63;

/// What is true of some values together.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    /// Every bit that a whole part has.
    pub whole_bits: u64,
    /// No fraction has a digit other than 0 after this many places.
    pub places: u8,
}

/// Up to [`SEGMENT_TOKENS`] values in parts.
pub(crate) struct MixedValues {
    quartets: Vec<Parts>,
    /// The offset of each value's anchor, if the values come from [`MixedValues::read`].
    anchors: Vec<u32>,
    len: usize,
    pub(super) extent: Extent,
}

impl MixedValues {
    pub fn new() -> MixedValues {
        MixedValues {
            quartets: Vec::with_capacity(SEGMENT_TOKENS / 4),
            anchors: Vec::with_capacity(SEGMENT_TOKENS + 4),
            len: 0,
            extent: Extent::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_full(&self) -> bool {
        self.len == SEGMENT_TOKENS
    }

    pub(super) fn clear(&mut self) {
        (self.len, self.extent) = (0, Extent::default());
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: Decimal) {
        reach(&mut self.quartets, 0..self.len / 4 + 1);
        self.len += 1;
        self.set(self.len - 1, value);
    }

    #[inline(always)]
    fn set(&mut self, index: usize, value: Decimal) {
        let (quartet, lane) = (&mut self.quartets[index / 4], index % 4);
        quartet.whole[lane] = value.whole;
        quartet.fraction[lane] = value.fraction * power_of_ten(MAX_PLACES - value.places);
        quartet.sign[lane] = -i64::from(value.negative);
        self.extent.whole_bits |= value.whole;
        self.extent.places = self.extent.places.max(value.places);
    }

    /// Reads the tokens of a [`Segment::MixedScale`](super::Segment::MixedScale) in place of the values held.
    ///
    /// `fallback` is given the start of each token that needs more care. The result is `None` if it
    /// gives that, or if a token has two points.
    #[inline(always)]
    pub fn read(
        &mut self,
        backend: Backend,
        buffer: &[u8],
        bitmaps: &Bitmaps,
        text: Range<usize>,
        mut fallback: impl FnMut(usize) -> Option<Decimal>,
    ) -> Option<()> {
        self.len = self.find_anchors(bitmaps, text)?;
        let quartets = reach(&mut self.quartets, 0..self.len.div_ceil(4));
        self.extent =
            backend.split(buffer, &self.anchors.as_chunks().0[..quartets.len()], quartets);
        if self.extent.whole_bits >= UNREAD {
            self.extent.whole_bits = 0;
            for index in 0..self.len {
                let whole = self.quartets[index / 4].whole[index % 4];
                if whole >= UNREAD {
                    let before = &buffer[..self.anchors[index] as usize];
                    self.set(
                        index,
                        fallback(before.iter().rposition(u8::is_ascii_whitespace)? + 1)?,
                    );
                } else {
                    self.extent.whole_bits |= whole;
                }
            }
        }
        Some(())
    }

    /// Returns how many there are, and repeats the last to fill its quartet.
    #[inline(always)]
    fn find_anchors(&mut self, bitmaps: &Bitmaps, text: Range<usize>) -> Option<usize> {
        let words = text.start / 64..text.end / 64 + 1;
        let anchors = reach(&mut self.anchors, 0..32 * words.len().min(SEGMENT_WORDS) + 4);
        let (mut count, mut last_digits, mut last_points, mut carry) = (0, 0, 0, false);
        let mut inside = !below(text.start);
        for word in words {
            let numeric = bitmaps.numeric[word]
                & if word == text.end / 64 { inside & below(text.end) } else { inside };
            let (digits, points) = (
                numeric & !bitmaps.blank[word] & !bitmaps.stop[word],
                numeric & bitmaps.stop[word],
            );
            // Adding 1 after a point ripples through its fraction, and marks the byte after that.
            let after_fractions;
            (after_fractions, carry) =
                digits.overflowing_add(shifted(points, last_points, 1) | u64::from(carry));
            if after_fractions & points != 0 {
                return None;
            }
            let mut rest = shifted(digits, last_digits, 1) & !digits & !after_fractions;
            let (mut slot, found) = (count, rest.count_ones() as usize);
            // Four at a time whether or not they exist: a loop on the count would be mispredicted.
            while rest != 0 {
                for anchor in &mut anchors[slot..][..4] {
                    *anchor = 64 * word as u32 + rest.trailing_zeros();
                    rest &= rest.wrapping_sub(1);
                }
                slot += 4;
            }
            (count, last_digits, last_points, inside) = (count + found, digits, points, !0);
        }
        let last = anchors[count.saturating_sub(1)];
        anchors[count..][..4].fill(last);
        Some(count)
    }

    /// Whether every value is an integer.
    pub fn are_whole(&self) -> bool {
        self.extent.places == 0
    }

    /// Writes the values, which must be whole, and fills the last group of four.
    #[inline(always)]
    pub fn write_whole(&self, values: &mut [i64]) {
        for (values, Parts { whole, sign, .. }) in
            values.as_chunks_mut::<4>().0.iter_mut().zip(&self.quartets)
        {
            *values = std::array::from_fn(|lane| {
                (whole[lane] as i64 ^ sign[lane]).wrapping_sub(sign[lane])
            });
        }
    }

    /// Writes the values times 10^`scale`, which must be whole, and fills the last group of four.
    #[inline(always)]
    pub fn write_scaled<E: Copy>(&self, scale: u8, values: &mut [E], narrow: impl Fn(i128) -> E) {
        // A fraction is a multiple of 10^dropped, and such a division is a shift and a product.
        let (unit, dropped) = (power_of_ten(scale), MAX_PLACES - scale);
        let inverse = INVERSE_OF_FIVE.wrapping_pow(dropped.into());
        for (values, quartet) in values.as_chunks_mut::<4>().0.iter_mut().zip(&self.quartets) {
            for (lane, value) in values.iter_mut().enumerate() {
                let fraction = (quartet.fraction[lane] >> dropped).wrapping_mul(inverse);
                let size =
                    u128::from(quartet.whole[lane]) * u128::from(unit) + u128::from(fraction);
                let sign = i128::from(quartet.sign[lane]);
                *value = narrow((size as i128 ^ sign) - sign);
            }
        }
    }
}

/// Modulo 2^64.
const INVERSE_OF_FIVE: u64 = 0xcccc_cccc_cccc_cccd;
