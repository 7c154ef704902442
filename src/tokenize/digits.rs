//! From lanes of text to numbers, with no branch on a sign or a length.
//!
//! A lane holds the bytes that end a token, last byte first. The token's digits run up to the
//! first byte that is less than `0`: white space, a sign or a point. For the text `7 -25`:
//!
//! ```text
//! lane            '5'   '2'   '-'   ' '
//! non_digits      00    00    03    10     '0' less each byte, or 0
//! kept            ff    ff    02    10     that less 1, as one number
//! digits          05    02    00    00     (each byte less '0', or 0) & kept
//! fold_digits     25
//! minus           00    00    01    00     (kept ^ non_digits) & (byte == '-')
//! ```

use crate::simd::{Simd, Vector};

/// Non-zero in each byte that is less than a digit.
#[inline(always)]
pub(super) fn non_digits<S: Simd>(simd: S, lanes: S::Vector) -> S::Vector {
    simd.splat8(b'0').saturating_sub8(lanes)
}

/// The mask of the 64-bit lanes that hold only digits.
#[inline(always)]
pub(crate) fn is_full<S: Simd>(simd: S, lanes: S::Vector) -> S::Vector {
    non_digits(simd, lanes).eq64(simd.splat64(0))
}

/// The digits that start each lane of `WIDTH` bytes, a byte each, and a positive number in each
/// lane in which a minus sign follows them.
#[inline(always)]
pub(crate) fn leading_digits<S: Simd, const WIDTH: usize>(
    simd: S,
    lanes: S::Vector,
) -> (S::Vector, S::Vector) {
    let (non_digits, ones) = (non_digits(simd, lanes), simd.splat64(-1));
    let kept = if WIDTH == 4 { non_digits.add32(ones) } else { non_digits.add64(ones) };
    let digits = lanes.saturating_sub8(simd.splat8(b'0')) & kept;
    (digits, (kept ^ non_digits) & lanes.eq8(simd.splat8(b'-')))
}

/// The digits that start tokens which take a lane in each of `N` vectors. The second result is
/// [`non_digits`] of the lane in which the digits end, or 0 if they fill all the lanes.
#[inline(always)]
pub(super) fn split_digits<S: Simd, const WIDTH: usize, const N: usize>(
    simd: S,
    mut parts: [S::Vector; N],
) -> ([S::Vector; N], S::Vector) {
    let (zero, mut stops) = (simd.splat64(0), simd.splat64(0));
    for part in &mut parts {
        let continues = if WIDTH == 4 { stops.eq32(zero) } else { stops.eq64(zero) };
        let own = non_digits(simd, *part) & continues;
        let kept = if WIDTH == 4 { own.add32(continues) } else { own.add64(continues) };
        (*part, stops) = (part.saturating_sub8(simd.splat8(b'0')) & kept, stops | own);
    }
    (parts, stops)
}

/// A positive number in each lane of [`non_digits`] in which the first such byte is a minus sign.
#[inline(always)]
pub(super) fn is_minus<S: Simd, const WIDTH: usize>(simd: S, non_digits: S::Vector) -> S::Vector {
    let ones = simd.splat64(-1);
    let kept = if WIDTH == 4 { non_digits.add32(ones) } else { non_digits.add64(ones) };
    (kept ^ non_digits) & non_digits.eq8(simd.splat8(b'0' - b'-'))
}

/// The values of the 64-bit lanes of two vectors of digits, each with its last digit first.
#[inline(always)]
pub(crate) fn fold_eights<S: Simd>(simd: S, a: S::Vector, b: S::Vector) -> (S::Vector, S::Vector) {
    let both = a.fold_digits().fold_pairs(b.fold_digits());
    (both & simd.splat64(u32::MAX.into()), both.shr64(32))
}

/// The value of 16 digits, of which `low` has the last eight.
#[inline(always)]
pub(super) fn fold_sixteen<S: Simd>(simd: S, low: S::Vector, high: S::Vector) -> S::Vector {
    let (low, high) = fold_eights(simd, low, high);
    high.mul_low64(simd.splat64(100_000_000)).add64(low)
}
