//! A block's values, at one scale and in the narrowest lane that holds them all.

use super::mixed_scale::Extent;
use super::{Converted, MixedValues, SINK_CAPACITY, ValueSink};
use crate::buffer::{LazyVec, reach};
use crate::number::{Chunk, Element, Typed, power_of_ten};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Size {
    Short,
    Medium,
    Wide,
}

/// The values are the first `len` entries of the vector that `size` names. The vectors grow within
/// their capacity as they are needed, and never shrink.
pub(crate) struct Values {
    short: LazyVec<i32>,
    medium: LazyVec<i64>,
    wide: LazyVec<i128>,
    len: usize,
    size: Size,
    /// The values are multiplied by 10^`scale`.
    scale: u8,
    /// No value is larger in size than this.
    bound: u128,
}

/// Evaluates `$body` with `$chunk` as a [`Chunk`] of all the values.
macro_rules! with_chunk {
    ($values:expr, $chunk:ident => $body:expr) => {
        match $values.typed() {
            $crate::number::Typed::Short($chunk) => $body,
            $crate::number::Typed::Medium($chunk) => $body,
            $crate::number::Typed::Wide($chunk) => $body,
        }
    };
}
pub(crate) use with_chunk;

/// Copies values from one lane to another, multiplied by `factor`.
#[inline(always)]
fn transfer<A: Element, B: Element>(from: &[A], to: &mut LazyVec<B>, start: usize, factor: u64) {
    let to = reach(to.get_mut(), start..start + from.len());
    for (to, &from) in to.iter_mut().zip(from) {
        *to = B::narrow(from.into());
    }
    multiply(to, factor);
}

#[inline(always)]
fn multiply<E: Element>(values: &mut [E], factor: u64) {
    if factor != 1 {
        for value in values {
            *value = E::narrow(Into::<i128>::into(*value) * i128::from(factor));
        }
    }
}

impl Values {
    pub fn with_capacity(capacity: usize) -> Values {
        Values {
            short: LazyVec::new(capacity + SINK_CAPACITY),
            medium: LazyVec::new(capacity + SINK_CAPACITY),
            wide: LazyVec::new(capacity + SINK_CAPACITY),
            len: 0,
            size: Size::Short,
            scale: 0,
            bound: 0,
        }
    }

    pub fn clear(&mut self) {
        (self.len, self.size, self.scale, self.bound) = (0, Size::Short, 0, 0);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn typed(&self) -> Typed<'_> {
        let (len, scale) = (self.len, self.scale);
        match self.size {
            Size::Short => Typed::Short(Chunk { values: &self.short[..len], scale }),
            Size::Medium => Typed::Medium(Chunk { values: &self.medium[..len], scale }),
            Size::Wide => Typed::Wide(Chunk { values: &self.wide[..len], scale }),
        }
    }

    /// Where new values of that size are put: right after the others if they are of the same.
    #[inline(always)]
    fn room_start(&self, size: Size) -> usize {
        if self.size == size { self.len } else { 0 }
    }

    /// Takes in the values that were just converted into this [`ValueSink`], which are multiplied by
    /// 10^`places`. As a rule they are where they belong already.
    #[inline(always)]
    pub fn take_in(&mut self, converted: Converted, places: u8) {
        let Converted { count, is_short, bound } = converted;
        let (len, before) = (self.len, self.size);
        let mut start = self.room_start(if is_short { Size::Short } else { Size::Medium });
        let (size, scale) = self.fit(bound.into(), places);
        if !is_short && before == Size::Short && size == Size::Medium {
            reach(self.medium.get_mut(), 0..len + count).copy_within(..count, len);
            start = len;
        }
        self.convert_to(size, scale);
        let (new, factor) = (start..start + count, power_of_ten(scale - places));
        match (is_short, size) {
            (true, Size::Short) => multiply(&mut self.short.get_mut()[new], factor),
            (true, Size::Medium) => transfer(&self.short[new], &mut self.medium, len, factor),
            (true, Size::Wide) => transfer(&self.short[new], &mut self.wide, len, factor),
            (false, Size::Short) => transfer(&self.medium[new], &mut self.short, len, factor),
            (false, Size::Medium) => multiply(&mut self.medium.get_mut()[new], factor),
            (false, Size::Wide) => transfer(&self.medium[new], &mut self.wide, len, factor),
        }
        self.len += count;
    }

    /// Moves `parts` to the end.
    #[inline(always)]
    pub fn append(&mut self, parts: &mut MixedValues) {
        let Extent { whole_bits, places } = parts.extent;
        let bound = (u128::from(whole_bits) + 1) * u128::from(power_of_ten(places)) - 1;
        let (size, scale) = self.fit(bound, places);
        self.convert_to(size, scale);
        // What follows the last value is not within the bound, so these casts must not check it.
        let new = self.len..self.len + parts.len().next_multiple_of(4);
        match size {
            Size::Short => {
                parts.write_scaled(scale, reach(self.short.get_mut(), new), |value| value as i32)
            }
            Size::Medium => {
                parts.write_scaled(scale, reach(self.medium.get_mut(), new), |value| value as i64)
            }
            Size::Wide => parts.write_scaled(scale, reach(self.wide.get_mut(), new), |value| value),
        }
        self.len += parts.len();
        parts.clear();
    }

    /// Raises the bound for new values whose size times 10^`places` is at most `bound`. Returns the
    /// size and the scale that all values must then be converted to.
    #[inline(always)]
    fn fit(&mut self, bound: u128, places: u8) -> (Size, u8) {
        let scale = self.scale.max(places);
        let raised = |bound: u128, places: u8| bound * u128::from(power_of_ten(scale - places));
        self.bound = raised(bound, places).max(raised(self.bound, self.scale));
        match 128 - self.bound.leading_zeros() {
            bits if bits <= <i32 as Element>::BITS => (Size::Short, scale),
            bits if bits <= <i64 as Element>::BITS => (Size::Medium, scale),
            _ => (Size::Wide, scale),
        }
    }

    fn convert_to(&mut self, size: Size, scale: u8) {
        let (len, factor) = (self.len, power_of_ten(scale - self.scale));
        match (self.size, size) {
            (Size::Short, Size::Medium) => {
                transfer(&self.short[..len], &mut self.medium, 0, factor)
            }
            (Size::Short, Size::Wide) => transfer(&self.short[..len], &mut self.wide, 0, factor),
            (Size::Medium, Size::Wide) => transfer(&self.medium[..len], &mut self.wide, 0, factor),
            (Size::Short, _) => multiply(&mut self.short.get_mut()[..len], factor),
            (Size::Medium, _) => multiply(&mut self.medium.get_mut()[..len], factor),
            (Size::Wide, _) => multiply(&mut self.wide.get_mut()[..len], factor),
        }
        (self.size, self.scale) = (size, scale);
    }
}

impl ValueSink for Values {
    #[inline(always)]
    fn short(&mut self, len: usize) -> &mut [i32] {
        let start = self.room_start(Size::Short);
        reach(self.short.get_mut(), start..start + len)
    }

    #[inline(always)]
    fn long(&mut self, len: usize) -> &mut [i64] {
        let start = self.room_start(Size::Medium);
        reach(self.medium.get_mut(), start..start + len)
    }
}
