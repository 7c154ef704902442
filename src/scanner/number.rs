//! The numbers that a [`Scanner`](super::Scanner) reads, and how a token becomes one.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::float::{Bracket, bracket};
use crate::base::error::Flaw;
use crate::base::number::{MAX_TOKEN, Spelling, parse_digits, parse_scientific, split_minus};

/// A number that a [`Scanner`](super::Scanner) can read: any primitive integer, `f32` or `f64`.
///
/// This trait is sealed.
pub trait Number: Sealed {}

/// Not exported, and no part of the API. Where a method gives `None`, `from_token` decides.
#[doc(hidden)]
pub trait Sealed: Copy {
    const IS_INTEGER: bool;

    /// `value` / 10^`places`. An integer type is only given 0 places.
    fn from_converted(value: i64, places: u8) -> Option<Self>;

    /// `digits` / 10^`places`, negated if `is_negative`.
    fn from_digits(is_negative: bool, digits: u64, places: u8) -> Option<Self>;

    /// `value as Self`.
    fn from_fitting(value: i64) -> Self;

    /// Reads a token in a usual spelling quickly. `text` has a margin on each side of it.
    fn from_plain_token(text: &[u8], token: Range<usize>) -> Option<Self>;

    fn from_token(token: &[u8]) -> Result<Self, Refusal>;
}

/// Keeps the private [`Flaw`] out of a public signature.
pub struct Refusal(pub(super) Flaw);

fn check_length(token: &[u8]) -> Result<(), Refusal> {
    if token.len() > MAX_TOKEN { Err(Refusal(Flaw::TooLong(MAX_TOKEN))) } else { Ok(()) }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Number for $integer {}

        impl Sealed for $integer {
            const IS_INTEGER: bool = true;

            #[inline(always)]
            fn from_converted(value: i64, _: u8) -> Option<Self> {
                Self::try_from(value).ok()
            }

            #[inline(always)]
            fn from_digits(is_negative: bool, digits: u64, places: u8) -> Option<Self> {
                let magnitude = Self::try_from(digits).ok()?;
                (places == 0 && !(is_negative && Self::MIN == 0))
                    .then(|| select_unpredictable(is_negative, magnitude.wrapping_neg(), magnitude))
            }

            #[inline(always)]
            fn from_fitting(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn from_plain_token(text: &[u8], token: Range<usize>) -> Option<Self> {
                let (is_negative, digits) = split_minus(text, token);
                if digits.is_empty() || (is_negative && Self::MIN == 0) {
                    return None;
                }
                let magnitude = Self::try_from(parse_digits(text, digits)?).ok()?;
                Some(select_unpredictable(is_negative, magnitude.wrapping_neg(), magnitude))
            }

            fn from_token(token: &[u8]) -> Result<Self, Refusal> {
                check_length(token)?;
                let spelling = Spelling::parse(token).ok_or(Refusal(Flaw::NotANumber))?;
                if !spelling.is_whole() {
                    return Err(Refusal(Flaw::NotWhole));
                }
                let value = spelling.whole_part().and_then(|magnitude| match spelling.negative {
                    true => Self::try_from(0i128.checked_sub_unsigned(magnitude)?).ok(),
                    false => Self::try_from(magnitude).ok(),
                });
                value.ok_or(Refusal(Flaw::OutOfRange(stringify!($integer))))
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Number for $float {}

        impl Sealed for $float {
            const IS_INTEGER: bool = false;

            #[inline(always)]
            fn from_converted(value: i64, places: u8) -> Option<Self> {
                // Only the text of a zero has its sign.
                (value != 0).then(|| Self::from_digits(value < 0, value.unsigned_abs(), places))?
            }

            /// Gives up very near a tie.
            #[inline(always)]
            fn from_digits(is_negative: bool, digits: u64, places: u8) -> Option<Self> {
                let Bracket { low, high, scale } = bracket(digits, places)?;
                let sign = f64::from_bits(u64::from(is_negative) << 63);
                (low as Self == high as Self).then(|| low as Self * scale.copysign(sign) as Self)
            }

            #[inline(always)]
            fn from_fitting(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn from_plain_token(text: &[u8], token: Range<usize>) -> Option<Self> {
                let (is_negative, rest) = split_minus(text, token.clone());
                match parse_scientific(text, rest) {
                    Some((digits, places)) => Self::from_digits(is_negative, digits, places),
                    None => Self::from_token(&text[token]).ok(),
                }
            }

            fn from_token(token: &[u8]) -> Result<Self, Refusal> {
                check_length(token)?;
                // This parser rounds correctly. It takes our spellings, and words such as `inf`.
                let is_word = token.last().is_some_and(u8::is_ascii_alphabetic);
                match fast_float2::parse::<Self, _>(token) {
                    Ok(value) if value.is_finite() => Ok(value),
                    Ok(_) if !is_word => Err(Refusal(Flaw::OutOfRange(stringify!($float)))),
                    _ => Err(Refusal(Flaw::NotANumber)),
                }
            }
        }
    )*};
}
floats!(f32, f64);
