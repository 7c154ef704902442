//! Exact decimals and fractions, and how they print.

mod decimal;
mod digits;
mod element;
#[cfg(feature = "cli")]
mod interval;
mod mean;
mod print;
mod round;

pub(crate) use decimal::{Decimal, Spelling};
pub(crate) use digits::{parse_digits, parse_scientific, split_minus};
pub(crate) use element::{Chunk, Element, Integer, MAX_CHUNK, STRIP, Sum, Typed};
#[cfg(feature = "cli")]
pub(crate) use interval::Interval;
pub(crate) use mean::Mean;
#[cfg(feature = "cli")]
pub(crate) use mean::greatest_common_divisor;
pub(crate) use print::{Slot, push_integer, write_decimal, write_decimals};
#[cfg(feature = "cli")]
pub(crate) use print::{push_decimal, spelled};
pub(crate) use round::push_mean_lines;

/// The decimal places to which a value is kept.
pub(crate) const MAX_PLACES: u8 = 18;

/// The longest token that can be a number, in bytes.
pub(crate) const MAX_TOKEN: usize = 256;

const POWERS_OF_TEN: [u64; 20] = {
    let mut powers = [1; 20];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// How many places `value` / 10^`places` needs.
#[cfg(feature = "cli")]
pub(crate) fn places_needed(value: i128, places: u8) -> u8 {
    let suffices = |fewer: &u8| value % i128::from(power_of_ten(places - fewer)) == 0;
    (0..places).find(suffices).unwrap_or(places)
}

/// 10^`exponent`, for an exponent of at most 19.
#[inline(always)]
pub(crate) fn power_of_ten(exponent: u8) -> u64 {
    POWERS_OF_TEN[usize::from(exponent)]
}
