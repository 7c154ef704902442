//! Transposing loads.
//!
//! A loop that keeps a running sum does not vectorise along its values. So each lane gets a list of
//! its own, and a vector holds one column of those lists.

use super::vector::{Simd, Vector};

/// The first four columns of the lists of `i32` that `list` gives for each lane.
#[inline(always)]
pub(crate) fn four_columns<'a, S: Simd>(
    simd: S,
    list: impl Fn(usize) -> &'a [i32],
) -> [S::Vector; 4] {
    let a = simd.load_rows(
        #[inline(always)]
        |row| list(4 * row),
    );
    let b = simd.load_rows(
        #[inline(always)]
        |row| list(4 * row + 1),
    );
    let c = simd.load_rows(
        #[inline(always)]
        |row| list(4 * row + 2),
    );
    let d = simd.load_rows(
        #[inline(always)]
        |row| list(4 * row + 3),
    );
    transpose32([a, b, c, d])
}

/// Transposes the four 32-bit lanes of each row with those of the same row of the other vectors.
#[inline(always)]
pub(crate) fn transpose32<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let (ab_low, ab_high, cd_low, cd_high) =
        (a.zip_low32(b), a.zip_high32(b), c.zip_low32(d), c.zip_high32(d));
    [
        ab_low.zip_low64(cd_low),
        ab_low.zip_high64(cd_low),
        ab_high.zip_low64(cd_high),
        ab_high.zip_high64(cd_high),
    ]
}

/// The first two columns of the lists of `i64` that `list` gives for each lane.
#[inline(always)]
pub(crate) fn two_columns<'a, S: Simd>(
    simd: S,
    list: impl Fn(usize) -> &'a [i64],
) -> [S::Vector; 2] {
    let even = simd.load_rows(
        #[inline(always)]
        |row| list(2 * row),
    );
    let odd = simd.load_rows(
        #[inline(always)]
        |row| list(2 * row + 1),
    );
    [even.zip_low64(odd), even.zip_high64(odd)]
}
