//! Exact decimals and fractions, and how they print.

mod decimal;
mod element;
#[cfg(feature = "cli")]
mod interval;
mod lines;
mod mean;
mod print;

pub(crate) use decimal::{Decimal, Spelling};
pub(crate) use element::{Chunk, Element, Integer, MAX_CHUNK, STRIP, Sum, SumBuffer, Typed};
#[cfg(feature = "cli")]
pub(crate) use interval::Interval;
pub(crate) use lines::push_mean_lines;
pub(crate) use mean::Mean;
pub(crate) use print::push_integer;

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

/// 10^`exponent`, for an exponent of at most 19.
#[inline(always)]
pub(crate) fn power_of_ten(exponent: u8) -> u64 {
    POWERS_OF_TEN[usize::from(exponent)]
}
