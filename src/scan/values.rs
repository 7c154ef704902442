//! A block's values, at one scale and in the narrowest lane that holds them all.

use super::Converted;
use crate::number::{Decimal, Lane, power_of_ten};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Size {
    Short,
    Medium,
    Wide,
}

/// Only the vector that `size` names holds anything.
pub(crate) struct Values {
    pub short: Vec<i32>,
    pub medium: Vec<i64>,
    pub wide: Vec<i128>,
    pub size: Size,
    /// The values are multiplied by 10^`scale`.
    pub scale: u8,
    /// No value is larger in size than this.
    bound: u128,
}

/// Evaluates `$body` with `$run` as a [`Run`](crate::number::Run) of all the values.
macro_rules! with_run {
    ($values:expr, $run:ident => $body:expr) => {{
        let all = &$values;
        let scale = all.scale;
        if !all.wide.is_empty() {
            let $run = $crate::number::Run { values: &all.wide[..], scale };
            $body
        } else if !all.medium.is_empty() {
            let $run = $crate::number::Run { values: &all.medium[..], scale };
            $body
        } else {
            let $run = $crate::number::Run { values: &all.short[..], scale };
            $body
        }
    }};
}
pub(crate) use with_run;

impl Values {
    pub fn with_capacity(capacity: usize) -> Values {
        Values {
            short: Vec::with_capacity(capacity),
            medium: Vec::with_capacity(capacity),
            wide: Vec::with_capacity(capacity),
            size: Size::Short,
            scale: 0,
            bound: 0,
        }
    }

    pub fn clear(&mut self) {
        self.short.clear();
        self.medium.clear();
        self.wide.clear();
        (self.size, self.scale, self.bound) = (Size::Short, 0, 0);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.short.len() + self.medium.len() + self.wide.len()
    }

    /// Appends values that are multiplied by 10^`places`.
    #[inline(always)]
    pub fn extend_converted(&mut self, converted: Converted<'_>, places: u8) {
        match converted {
            Converted::Short(values) => self.extend_scaled(values, 9999, places),
            Converted::Long { values, bound } => self.extend_scaled(values, bound, places),
        }
    }

    #[inline(always)]
    fn extend_scaled<T: Copy + Into<i128>>(&mut self, values: &[T], bound: u64, places: u8) {
        self.make_room(bound.into(), places);
        let values = values.iter().map(|&value| value.into());
        match i128::from(power_of_ten(self.scale - places)) {
            1 => self.extend(values),
            factor => self.extend(values.map(|value| value * factor)),
        }
    }

    #[inline(always)]
    pub fn extend_decimals(&mut self, decimals: &[Decimal]) {
        let (mut whole, mut places) = (0, 0);
        for decimal in decimals {
            (whole, places) = (whole.max(decimal.whole), places.max(decimal.places));
        }
        self.make_room(u128::from(whole + 1) * u128::from(power_of_ten(places)) - 1, places);
        let scale = self.scale;
        self.extend(decimals.iter().map(|decimal| decimal.scaled(scale)));
    }

    #[inline(always)]
    fn extend(&mut self, values: impl Iterator<Item = i128>) {
        match self.size {
            Size::Short => self.short.extend(values.map(i32::narrow)),
            Size::Medium => self.medium.extend(values.map(i64::narrow)),
            Size::Wide => self.wide.extend(values),
        }
    }

    /// Raises the scale and widens the lane as far as new values need, whose size times
    /// 10^`places` is at most `bound`.
    #[inline(always)]
    fn make_room(&mut self, bound: u128, places: u8) {
        let scale = self.scale.max(places);
        let factor = power_of_ten(scale - self.scale);
        let bound = bound * u128::from(power_of_ten(scale - places));
        self.bound = bound.max(self.bound * u128::from(factor));
        let size = match 128 - self.bound.leading_zeros() {
            bits if bits <= <i32 as Lane>::BITS => Size::Short,
            bits if bits <= <i64 as Lane>::BITS => Size::Medium,
            _ => Size::Wide,
        };
        if size != self.size {
            self.widen(size);
        }
        if factor != 1 {
            self.multiply(factor);
            self.scale = scale;
        }
    }

    fn widen(&mut self, size: Size) {
        self.size = size;
        self.medium.extend(self.short.drain(..).map(i64::from));
        if size == Size::Wide {
            self.wide.extend(self.medium.drain(..).map(i128::from));
        }
    }

    fn multiply(&mut self, factor: u64) {
        fn multiply<L: Lane>(values: &mut [L], factor: u64) {
            for value in values {
                *value = L::narrow(Into::<i128>::into(*value) * i128::from(factor));
            }
        }
        multiply(&mut self.short, factor);
        multiply(&mut self.medium, factor);
        multiply(&mut self.wide, factor);
    }
}
