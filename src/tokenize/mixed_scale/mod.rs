//! Converts tokens that share no scale, such as `1.5 2.25 3e2`, or that are too long for a lane.
//!
//! Each is read outwards from its *anchor*: the first byte after its sign and its whole part.

mod exponent;
mod split;

use std::ops::Range;

use super::Bitmaps;
use super::bits::{SEGMENT_TOKENS, SEGMENT_WORDS, advance, below, shifted};
use crate::buffer::{LazyVec, reach};
use crate::number::{Decimal, MAX_PLACES, power_of_ten};
use crate::simd::Backend;
use exponent::{Unrounded, read_exponent};
use split::{GROUP, Parts, UNREAD, split};

/// Up to [`SEGMENT_TOKENS`] values, each as a whole part, 18 places and a sign.
pub(crate) struct MixedValues {
    groups: Vec<Parts>,
    len: usize,
    /// Every bit that a whole part has.
    pub(super) whole_bits: u64,
    /// No fraction has a digit other than 0 after this many places.
    pub(super) places: u8,
    /// The ascending indices of the values that only rounding made whole.
    pub(super) rounded_to_whole: LazyVec<u32>,
    /// For each token, the offsets of its anchor and of the byte after its last place.
    anchors: Vec<u32>,
    mantissa_ends: Vec<u32>,
}

impl MixedValues {
    pub fn new() -> MixedValues {
        MixedValues {
            groups: Vec::with_capacity(SEGMENT_TOKENS / GROUP),
            len: 0,
            whole_bits: 0,
            places: 0,
            rounded_to_whole: LazyVec::new(SEGMENT_TOKENS),
            anchors: Vec::with_capacity(SEGMENT_TOKENS + GROUP),
            mantissa_ends: Vec::with_capacity(SEGMENT_TOKENS + GROUP),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_full(&self) -> bool {
        self.len == SEGMENT_TOKENS
    }

    /// Whether every value is an integer, and was before rounding.
    pub fn are_whole(&self) -> bool {
        self.places == 0 && self.rounded_to_whole.is_empty()
    }

    pub(super) fn clear(&mut self) {
        (self.len, self.whole_bits, self.places) = (0, 0, 0);
        self.rounded_to_whole.clear();
    }

    pub(super) fn push(&mut self, value: Decimal) {
        reach(&mut self.groups, 0..self.len / GROUP + 1);
        self.len += 1;
        self.set(self.len - 1, value);
    }

    fn set(&mut self, index: usize, value: Decimal) {
        let (parts, lane) = (&mut self.groups[index / GROUP], index % GROUP);
        parts.whole[lane] = value.whole;
        parts.fraction[lane] = value.fraction * power_of_ten(MAX_PLACES - value.places);
        parts.sign[lane] = -i64::from(value.negative);
        self.whole_bits |= value.whole;
        self.places = self.places.max(value.places);
        if value.rounded && value.fraction == 0 {
            self.rounded_to_whole.get_mut().push(index as u32);
        }
    }

    /// Reads the tokens of a [`Segment::MixedScale`](super::Segment::MixedScale) in place of the
    /// values held.
    ///
    /// `fallback` is given the start of each token that needs more care. The result is `None` if it
    /// gives that, or if a token has a second point or exponent.
    pub fn read(
        &mut self,
        backend: Backend,
        buffer: &[u8],
        bitmaps: &Bitmaps,
        text: Range<usize>,
        mut fallback: impl FnMut(usize) -> Option<Decimal>,
    ) -> Option<()> {
        if self.read_regular(backend, buffer, bitmaps, text)? {
            return Some(());
        }
        self.whole_bits = 0;
        for index in 0..self.len {
            match self.groups[index / GROUP].whole[index % GROUP] {
                UNREAD.. => {
                    let before = &buffer[..self.anchors[index] as usize];
                    let start = before.iter().rposition(u8::is_ascii_whitespace)? + 1;
                    self.set(index, fallback(start)?);
                }
                whole => self.whole_bits |= whole,
            }
        }
        Some(())
    }

    /// Says whether it read every token, and left none [`UNREAD`].
    #[inline(never)]
    fn read_regular(
        &mut self,
        backend: Backend,
        buffer: &[u8],
        bitmaps: &Bitmaps,
        text: Range<usize>,
    ) -> Option<bool> {
        self.clear();
        let has_exponents = backend.vectorize(
            #[inline(always)]
            || self.find_anchors(bitmaps, text),
        )?;
        let groups = reach(&mut self.groups, 0..self.len.div_ceil(GROUP));
        let summary = split(backend, buffer, self.anchors.as_chunks().0, groups);
        (self.whole_bits, self.places) = (summary.whole_bits, summary.places);
        if has_exponents || summary.places > MAX_PLACES {
            backend.vectorize(
                #[inline(always)]
                || self.scale_and_round(buffer, has_exponents),
            );
        }
        Some(self.whole_bits < UNREAD)
    }

    /// Sets `len`, `anchors` and, if it returns `true` because there are exponents, `mantissa_ends`.
    #[inline(always)]
    fn find_anchors(&mut self, bitmaps: &Bitmaps, text: Range<usize>) -> Option<bool> {
        let words = text.start / 64..text.end / 64 + 1;
        let marks = bitmaps.words(words.clone()).fold(0, |any, word| any | word.exponent_marks());
        let room = 0..32 * words.len().min(SEGMENT_WORDS) + GROUP;
        let anchors = reach(&mut self.anchors, room.clone());
        let mantissa_ends = reach(&mut self.mantissa_ends, room);
        let (mut count, mut end_count, mut previous, mut misplaced) = (0, 0, 0, 0);
        let [mut in_whole, mut in_fraction, mut in_exponent] = [false; 3];
        let mut inside = !below(text.start);
        for (index, word) in words.clone().zip(bitmaps.words(words)) {
            let word =
                word.only(if index == text.end / 64 { inside & below(text.end) } else { inside });
            let (starts, signed) =
                (word.numeric & !shifted(word.numeric, previous, 1), word.digits() | word.signs());
            // A token that starts with its point is its own anchor.
            let found = advance(starts & signed, signed, &mut in_whole) | (starts & !signed);
            let after_fractions = advance(word.points(), word.digits(), &mut in_fraction);
            misplaced |= after_fractions & word.points();
            count = push_offsets(anchors, count, index, found);
            if marks != 0 {
                misplaced |=
                    advance(word.exponent_marks(), signed, &mut in_exponent) & word.numeric;
                let ends = after_fractions | (found & !word.points());
                end_count = push_offsets(mantissa_ends, end_count, index, ends & !misplaced);
            }
            if misplaced != 0 {
                return None;
            }
            (previous, inside) = (word.numeric, !0);
        }
        // The last group is read whole.
        let last = anchors[count.saturating_sub(1)];
        anchors[count..][..GROUP].fill(last);
        self.len = count;
        Some(marks != 0)
    }

    /// Applies the exponents, and rounds to 18 places.
    #[inline(always)]
    fn scale_and_round(&mut self, buffer: &[u8], has_exponents: bool) {
        let (mut whole_bits, mut fraction_bits, mut least_exponent) = (0, 0, i32::MAX);
        for index in 0..self.len {
            let (parts, lane) = (&mut self.groups[index / GROUP], index % GROUP);
            let exponent = match has_exponents {
                true => read_exponent(&buffer[self.mantissa_ends[index] as usize..]),
                false => 0,
            };
            let value = Unrounded {
                whole: parts.whole[lane],
                fraction: parts.fraction[lane],
                excess: parts.excess[lane],
            };
            let far_digits = || &buffer[self.anchors[index] as usize + split::REACH..];
            let (whole, fraction) = value.rounded(exponent, far_digits).unwrap_or((UNREAD, 0));
            (parts.whole[lane], parts.fraction[lane]) = (whole, fraction);
            (whole_bits, fraction_bits) = (whole_bits | whole, fraction_bits | fraction);
            least_exponent = least_exponent.min(exponent);
        }
        let places = i32::from(self.places).saturating_sub(least_exponent);
        self.whole_bits = whole_bits;
        self.places = if fraction_bits == 0 { 0 } else { places.clamp(1, MAX_PLACES.into()) as u8 };
    }

    /// Writes the values, which must be whole.
    #[inline(always)]
    pub fn write_whole(&self, values: &mut [i64]) {
        for (values, Parts { whole, sign, .. }) in values.chunks_mut(GROUP).zip(&self.groups) {
            for (value, (&whole, &sign)) in values.iter_mut().zip(whole.iter().zip(sign)) {
                *value = (whole as i64 ^ sign).wrapping_sub(sign);
            }
        }
    }

    /// How many entries [`MixedValues::write_scaled`] fills.
    pub(super) fn padded_len(&self) -> usize {
        self.len.next_multiple_of(GROUP)
    }

    /// Writes the values times 10^`scale`, which must be whole.
    #[inline(always)]
    pub(super) fn write_scaled<E>(&self, scale: u8, values: &mut [E], narrow: impl Fn(i128) -> E) {
        // A fraction is a multiple of 10^dropped, and such a division is a shift and a product.
        let (unit, dropped) = (power_of_ten(scale), MAX_PLACES - scale);
        let inverse = INVERSE_OF_FIVE.wrapping_pow(dropped.into());
        for (values, parts) in values.as_chunks_mut::<GROUP>().0.iter_mut().zip(&self.groups) {
            for (lane, value) in values.iter_mut().enumerate() {
                let fraction = (parts.fraction[lane] >> dropped).wrapping_mul(inverse);
                let size = u128::from(parts.whole[lane]) * u128::from(unit) + u128::from(fraction);
                let sign = i128::from(parts.sign[lane]);
                *value = narrow((size as i128 ^ sign) - sign);
            }
        }
    }
}

/// Modulo 2^64.
const INVERSE_OF_FIVE: u64 = 0xcccc_cccc_cccc_cccd;

/// Adds the offsets of the bits of word number `index` to a list of `len`, and returns its length.
#[inline(always)]
fn push_offsets(list: &mut [u32], len: usize, index: usize, mut bits: u64) -> usize {
    let (mut slot, found) = (len, bits.count_ones() as usize);
    // Six at a time, whether or not they exist: a loop on the count would be mispredicted.
    while bits != 0 {
        for offset in &mut list[slot..][..6] {
            *offset = 64 * index as u32 + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        slot += 6;
    }
    len + found
}
