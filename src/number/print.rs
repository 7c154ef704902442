//! Numbers as text. Fixed places come from integer arithmetic, never from a float.

use ethnum::U256;

use super::mean::fits;
use super::{Mean, power_of_ten};

const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

#[inline(always)]
pub(crate) fn push_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

impl Mean {
    /// Appends the value to `places` places, rounded half to even, and never as a negative zero.
    #[inline(always)]
    pub fn push_fixed(&self, out: &mut Vec<u8>, places: u8) {
        // The bounds keep the remainder times 10^8 within 64 bits.
        if fits(self.sum, 62) && self.denominator() < 1 << 36 && (1..=8).contains(&places) {
            let (sum, denominator) = (self.sum.as_i64(), self.denominator() as u64);
            let (whole, rest) =
                (sum.unsigned_abs() / denominator, sum.unsigned_abs() % denominator);
            let rest = rest * power_of_ten(places);
            let (fraction, rest) = (rest / denominator, rest % denominator);
            let fraction = fraction + u64::from(2 * rest + fraction % 2 > denominator);
            if whole < power_of_ten(8) && fraction < power_of_ten(places) {
                let negative = (sum < 0) & (whole | fraction != 0);
                return push_short(out, negative, whole, fraction, places);
            }
        }
        push_fixed_wide(*self, out, places);
    }

    /// Appends the fraction in lowest terms: `52/9`, or `4`.
    pub fn push_exact(&self, out: &mut Vec<u8>) {
        let (size, denominator) = self.lowest_terms();
        if self.sum < 0 {
            out.push(b'-');
        }
        push_wide(out, size);
        if denominator != 1 {
            out.push(b'/');
            push_wide(out, denominator.into());
        }
    }

    /// Appends the shortest spelling of the nearest double.
    pub fn push_double(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(ryu::Buffer::new().format_finite(self.to_f64()).as_bytes());
    }
}

/// Writes at most eight digits on each side of the point, with no branch on sign or length:
/// on tiny cases those are unpredictable, and would cost more than the solving.
#[inline(always)]
fn push_short(out: &mut Vec<u8>, negative: bool, whole: u64, fraction: u64, places: u8) {
    let start = out.len();
    out.extend_from_slice(&[b'-'; 32]);
    let room = &mut out[start..][..32];
    let digits = eight_digits(whole);
    let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    let first = usize::from(negative);
    room[first..][..8].copy_from_slice(&((digits | ASCII_ZEROS) >> (8 * zeros)).to_le_bytes());
    let point = first + 8 - zeros;
    room[point] = b'.';
    let digits = (eight_digits(fraction) | ASCII_ZEROS) >> (64 - 8 * places);
    room[point + 1..][..8].copy_from_slice(&digits.to_le_bytes());
    out.truncate(start + point + 1 + usize::from(places));
}

/// The digits of `value` < 10^8, one a byte, the first in the lowest byte.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    let high = u64::from(value as u32 / 10_000);
    let fours = high | (value - high * 10_000) << 32;
    // Multiplying and shifting divides each field by 100, then by 10.
    let high = (fours * 5243) >> 19 & 0x0000_007f_0000_007f;
    let twos = high | (fours - high * 100) << 16;
    let high = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    high | (twos - high * 10) << 8
}

#[inline(never)]
fn push_fixed_wide(mean: Mean, out: &mut Vec<u8>, places: u8) {
    let (unit, denominator) = (power_of_ten(places), U256::from(mean.denominator()));
    let (scaled, rest) = mean.sum.unsigned_abs().wrapping_mul(unit.into()).div_rem(denominator);
    let scaled = scaled + u128::from((rest << 1) + (scaled & 1) > denominator);
    if mean.sum < 0 && scaled != 0 {
        out.push(b'-');
    }
    let (whole, fraction) = scaled.div_rem(unit.into());
    push_wide(out, whole);
    if places > 0 {
        // A leading 1 keeps the fraction's zeros, and then gives way to the point.
        let point = out.len();
        push_integer(out, unit + fraction.as_u64());
        out[point] = b'.';
    }
}

fn push_wide(out: &mut Vec<u8>, value: U256) {
    if let Ok(value) = u64::try_from(value) {
        return push_integer(out, value);
    }
    let unit = power_of_ten(18);
    let (high, low) = value.div_rem(unit.into());
    push_wide(out, high);
    out.extend_from_slice(&itoa::Buffer::new().format(unit + low.as_u64()).as_bytes()[1..]);
}
