//! Numbers as text. Fixed places come from integer arithmetic, never from a float.

use ethnum::U256;

use super::{Mean, power_of_ten};

#[inline(always)]
pub(crate) fn push_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

impl Mean {
    /// Appends the value to `places` places, rounded half to even, and never as a negative zero.
    pub fn push_fixed(&self, out: &mut Vec<u8>, places: u8) {
        let (unit, denominator) = (power_of_ten(places), U256::from(self.denominator()));
        let (scaled, rest) = self.sum.unsigned_abs().wrapping_mul(unit.into()).div_rem(denominator);
        let scaled = scaled + u128::from((rest << 1) + (scaled & 1) > denominator);
        if self.sum < 0 && scaled != 0 {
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

fn push_wide(out: &mut Vec<u8>, value: U256) {
    if let Ok(value) = u64::try_from(value) {
        return push_integer(out, value);
    }
    let unit = power_of_ten(18);
    let (high, low) = value.div_rem(unit.into());
    push_wide(out, high);
    out.extend_from_slice(&itoa::Buffer::new().format(unit + low.as_u64()).as_bytes()[1..]);
}
