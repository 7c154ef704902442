//! Numbers as exact fractions.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

pub fn ten_to(power: u32) -> BigInt {
    BigInt::from(10).pow(power)
}

/// The nearest integer to a fraction with a positive denominator, and the even one of two.
pub fn nearest(numerator: &BigInt, denominator: &BigInt) -> BigInt {
    let (mut size, twice_rest) = (numerator.abs() / denominator, numerator.abs() % denominator * 2);
    if &twice_rest > denominator || (&twice_rest == denominator && size.bit(0)) {
        size += 1;
    }
    size * numerator.signum()
}

/// `value` to `places` places.
pub fn fixed(value: &BigRational, places: usize) -> String {
    let units = nearest(&(value.numer() * ten_to(places as u32)), value.denom());
    let mut text = format!("{:0>1$}", units.abs().to_string(), places + 1);
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    if units.is_negative() { format!("-{text}") } else { text }
}

/// The exact value of a token.
pub struct Exact {
    numerator: BigInt,
    denominator: BigInt,
}

impl Exact {
    pub fn parse(token: &str) -> Option<Exact> {
        let unsigned = |text: &str| text.strip_prefix(['+', '-']).unwrap_or(text).to_owned();
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((token, "0"));
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let digits = unsigned(mantissa).replacen('.', "", 1);
        if token.len() > 256 || !is_digits(&digits) || !is_digits(&unsigned(exponent)) {
            return None;
        }
        // No token has digits enough to tell a larger exponent from this one.
        let shift = exponent.parse::<f64>().ok()?.clamp(-600.0, 600.0) as i32 - places as i32;
        let size = digits.parse::<BigInt>().ok()? * ten_to(shift.max(0) as u32);
        Some(Exact {
            numerator: if token.starts_with('-') { -size } else { size },
            denominator: ten_to((-shift).max(0) as u32),
        })
    }

    pub fn whole(&self) -> Option<BigInt> {
        (&self.numerator % &self.denominator).is_zero().then(|| &self.numerator / &self.denominator)
    }

    /// Whether -2^63 ≤ x < 2^63.
    pub fn is_in_range(&self) -> bool {
        let limit = &self.denominator << 63u8;
        self.numerator < limit && self.numerator >= -limit
    }

    /// The value as it is kept, in units of 10^-18.
    pub fn kept(&self) -> BigInt {
        nearest(&(&self.numerator * 10u64.pow(18)), &self.denominator)
    }
}
