//! Solves tiny cases side by side, one to a lane, by trying every suffix.
//!
//! No branch depends on one case's length, which on tiny cases is unpredictable.

use crate::problem::Case;
use crate::simd::{Backend, Simd, Vector, four_columns, with_simd};

/// How many cases are solved at once.
pub(super) const CASES: usize = 16;

/// The longest case that is taken. A sum times a length then fits 17 + 12 bits.
const MAX_LEN: usize = 64;

/// The sums and the lengths of the best suffixes of `cases`, if there are [`CASES`], all short, and
/// [`MAX_LEN`] values precede the end of each.
#[inline(never)]
pub(super) fn best_suffixes(
    backend: Backend,
    cases: &[Case],
    values: &[i32],
) -> Option<[[i32; CASES]; 2]> {
    let cases: &[Case; CASES] = cases.try_into().ok()?;
    let (mut lens, mut windows) = ([0; CASES], [&[0; MAX_LEN]; CASES]);
    for (lane, case) in cases.iter().enumerate() {
        lens[lane] = Some(case.header[0] as i32).filter(|&len| len <= MAX_LEN as i32)?;
        windows[lane] = values.get(..case.values.end)?.last_chunk()?;
    }
    let mut best = [[0; CASES]; 2];
    with_simd!(backend, simd => solve(simd, &windows, &lens, &mut best));
    Some(best)
}

/// Each case is the end of its window.
#[inline(always)]
fn solve<S: Simd>(
    simd: S,
    windows: &[&[i32; MAX_LEN]; CASES],
    lens: &[i32; CASES],
    [sums, counts]: &mut [[i32; CASES]; 2],
) {
    for first in (0..CASES).step_by(S::BYTES / 4) {
        let (lens, zero) = (simd.load(&lens[first..]), simd.splat32(0));
        let (mut sum, mut len, mut best_sum, mut best_len) = (zero, zero, zero, zero);
        for quarter in (0..MAX_LEN / 4).rev() {
            let [a, b, c, d] = four_columns(
                simd,
                #[inline(always)]
                |lane| &windows[first + lane][4 * quarter..],
            );
            for column in [d, c, b, a] {
                (sum, len) = (sum.add32(column), len.add32(simd.splat32(1)));
                let is_worse = best_sum.mul32(len).gt32(sum.mul32(best_len)) | len.gt32(lens);
                best_sum = is_worse.select(best_sum, sum);
                best_len = is_worse.select(best_len, len);
            }
            if lens.gt32(len).is_zero() {
                break;
            }
        }
        best_sum.store(&mut sums[first..]);
        best_len.store(&mut counts[first..]);
    }
}
