//! The exact mean of some values.

use std::cmp::Ordering;

use ethnum::{I256, U256};

use super::power_of_ten;

/// The fraction `sum / (count · 10^scale)`.
///
/// A case has at most 2^40 values, each at most 2^63 · 10^18 < 2^123 when scaled. So a sum needs
/// 164 bits, a denominator 100, and a sum times a count or a power of ten at most 224.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mean {
    pub sum: I256,
    /// At least 1.
    pub count: u64,
    pub scale: u8,
}

impl Mean {
    /// The mean of the values of both.
    #[inline(always)]
    pub fn pooled(self, other: Mean) -> Mean {
        let scale = self.scale.max(other.scale);
        Mean {
            sum: self.sum_at(scale) + other.sum_at(scale),
            count: self.count + other.count,
            scale,
        }
    }

    /// Compares the fractions exactly.
    #[inline(always)]
    pub fn compare(&self, other: &Mean) -> Ordering {
        let scale = self.scale.max(other.scale);
        let (ours, theirs) = (self.sum_at(scale), other.sum_at(scale));
        if let (Some(ours), Some(theirs)) = (small(ours), small(theirs)) {
            let times = |sum: i64, count: u64| i128::from(sum) * i128::from(count as i64);
            return times(ours, other.count).cmp(&times(theirs, self.count));
        }
        ours.wrapping_mul(other.count.into()).cmp(&theirs.wrapping_mul(self.count.into()))
    }

    #[inline(always)]
    fn sum_at(&self, scale: u8) -> I256 {
        match scale - self.scale {
            0 => self.sum,
            more => self.sum.wrapping_mul(power_of_ten(more).into()),
        }
    }

    /// The sum, if it fits 64 bits.
    #[inline(always)]
    pub fn small_sum(&self) -> Option<i64> {
        small(self.sum)
    }

    #[inline(always)]
    pub fn denominator(&self) -> u128 {
        u128::from(self.count) * u128::from(power_of_ten(self.scale))
    }

    /// The absolute numerator, and the denominator, in lowest terms.
    pub fn lowest_terms(&self) -> (U256, u128) {
        let (magnitude, denominator) = (self.sum.unsigned_abs(), self.denominator());
        if let (Ok(magnitude), Ok(denominator)) =
            (u64::try_from(magnitude), u64::try_from(denominator))
        {
            let divisor = greatest_common_divisor(denominator, magnitude);
            return ((magnitude / divisor).into(), (denominator / divisor).into());
        }
        let divisor = greatest_common_divisor(denominator, (magnitude % denominator).as_u128());
        (magnitude / divisor, denominator / divisor)
    }

    /// The nearest double, ties to even.
    pub fn to_f64(self) -> f64 {
        let (magnitude, denominator) = (self.sum.unsigned_abs(), U256::from(self.denominator()));
        let nearest = if (magnitude | denominator) < 1 << 53 {
            // Both convert exactly, and IEEE division rounds once.
            magnitude.as_u64() as f64 / denominator.as_u64() as f64
        } else {
            // A quotient of 60 or 61 bits, with a sticky last bit for the remainder, rounds as the
            // exact one does.
            let shift = 60 + magnitude.leading_zeros() as i32 - denominator.leading_zeros() as i32;
            let (quotient, rest) =
                (magnitude << shift.max(0)).div_rem(denominator << (-shift).max(0));
            let unit = f64::from_bits(((1023 - shift) as u64) << 52);
            (quotient.as_u64() | u64::from(rest != 0)) as f64 * unit
        };
        if self.sum < 0 { -nearest } else { nearest }
    }
}

/// Compares words, which compiles to far less than `i64::try_from` does.
#[inline(always)]
fn small(value: I256) -> Option<i64> {
    let ((high, low), small) = (value.into_words(), value.as_i64());
    let sign = small >> 63;
    let excess = ((low >> 64) as i64 ^ sign) | (high as i64 ^ sign) | ((high >> 64) as i64 ^ sign);
    (excess == 0).then_some(small)
}

pub(crate) fn greatest_common_divisor<T>(mut a: T, mut b: T) -> T
where
    T: Copy + Default + PartialEq + std::ops::Rem<Output = T>,
{
    while b != T::default() {
        (a, b) = (b, a % b);
    }
    a
}
