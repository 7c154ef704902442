//! The types that a [`Scanner`](super::Scanner) reads, and how a token becomes one.

use crate::error::Flaw;
use crate::number::{MAX_TOKEN, Spelling};

/// A type that a [`Scanner`](super::Scanner) can read: any primitive integer, or `f64`.
///
/// This trait is sealed.
pub trait Number: Sealed {}

/// Public only in name: it is not exported, and no part of the API.
#[doc(hidden)]
pub trait Sealed: Copy {
    const IS_INTEGER: bool;

    /// From a value that the vector path read, if it is in range.
    fn from_integer(value: i64) -> Option<Self>;

    /// From one of those that is known to be in range.
    fn from_fitting(value: i64) -> Self;

    fn from_token(token: &[u8]) -> Result<Self, Refusal>;
}

pub struct Refusal(pub(super) Flaw);

fn spelling(token: &[u8]) -> Result<Spelling<'_>, Refusal> {
    if token.len() > MAX_TOKEN {
        return Err(Refusal(Flaw::TooLong(MAX_TOKEN)));
    }
    Spelling::parse(token).ok_or(Refusal(Flaw::NotANumber))
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Number for $integer {}

        impl Sealed for $integer {
            const IS_INTEGER: bool = true;

            #[inline(always)]
            fn from_integer(value: i64) -> Option<Self> {
                Self::try_from(value).ok()
            }

            #[inline(always)]
            fn from_fitting(value: i64) -> Self {
                value as Self
            }

            fn from_token(token: &[u8]) -> Result<Self, Refusal> {
                let spelling = spelling(token)?;
                if !spelling.is_whole() {
                    return Err(Refusal(Flaw::NotWhole));
                }
                let value = spelling.whole_part().and_then(|size| match spelling.negative {
                    true => Self::try_from(0i128.checked_sub_unsigned(size)?).ok(),
                    false => Self::try_from(size).ok(),
                });
                value.ok_or(Refusal(Flaw::OutOfRange(stringify!($integer))))
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl Number for f64 {}

impl Sealed for f64 {
    const IS_INTEGER: bool = false;

    fn from_integer(value: i64) -> Option<f64> {
        Some(value as f64)
    }

    fn from_fitting(value: i64) -> f64 {
        value as f64
    }

    fn from_token(token: &[u8]) -> Result<f64, Refusal> {
        // This parser rounds correctly, and takes our spellings and some words besides.
        let is_word = token.last().is_some_and(u8::is_ascii_alphabetic);
        let value = fast_float2::parse::<f64, _>(token).ok();
        match value {
            _ if token.len() > MAX_TOKEN => Err(Refusal(Flaw::TooLong(MAX_TOKEN))),
            Some(value) if value.is_finite() => Ok(value),
            Some(_) if !is_word => Err(Refusal(Flaw::OutOfRange("f64"))),
            _ => Err(Refusal(Flaw::NotANumber)),
        }
    }
}
