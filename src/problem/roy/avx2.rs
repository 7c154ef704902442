//! The AVX2 back end of the loops that run along values while keeping a sum.
//!
//! Such a loop does not vectorise. So each lane gets a stretch of its own, and the values are
//! transposed as they are loaded.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use crate::problem::Case;
use crate::tokenize::{Avx2, load, store, two_rows};

/// The longest case that [`best_suffixes`] takes. A sum times a length then fits 17 + 12 bits.
const FEW: usize = 64;

/// The sums and lengths of the best suffixes of `cases`, if there are eight, all short, and [`FEW`]
/// values precede the end of each.
///
/// No branch depends on one case's length, which on tiny cases is unpredictable.
#[inline(always)]
pub(super) fn best_suffixes(_: Avx2, cases: &[Case], values: &[i32]) -> Option<[[i32; 8]; 2]> {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn solve(cases: [&[i32; FEW]; 8], lens: &[i32; 8]) -> [[i32; 8]; 2] {
        let (lens, zero) = (load(lens), _mm256_setzero_si256());
        let (mut sum, mut len, mut best_sum, mut best_len) = (zero, zero, zero, zero);
        for start in (0..FEW).step_by(4).rev() {
            for column in columns_of_eight(cases, start).into_iter().rev() {
                let goes_on = _mm256_cmpgt_epi32(lens, len);
                sum = _mm256_add_epi32(sum, column);
                len = _mm256_add_epi32(len, _mm256_set1_epi32(1));
                let is_worse = _mm256_cmpgt_epi32(
                    _mm256_mullo_epi32(best_sum, len),
                    _mm256_mullo_epi32(sum, best_len),
                );
                let is_best = _mm256_andnot_si256(is_worse, goes_on);
                best_sum = _mm256_blendv_epi8(best_sum, sum, is_best);
                best_len = _mm256_blendv_epi8(best_len, len, is_best);
            }
            if _mm256_movemask_epi8(_mm256_cmpgt_epi32(lens, len)) == 0 {
                break;
            }
        }
        [lanes(best_sum), lanes(best_len)]
    }
    let cases: &[Case; 8] = cases.try_into().ok()?;
    let lens = cases.each_ref().map(|case| case.header[0] as i32);
    if lens.iter().fold(0, |longest, &len| len.max(longest)) > FEW as i32 || values.len() < FEW {
        return None;
    }
    let mut windows = [&[0; FEW]; 8];
    for (window, case) in windows.iter_mut().zip(cases) {
        let start = case.values.end.wrapping_sub(FEW);
        *window = values.get(start..)?.first_chunk()?;
    }
    // SAFETY: an `Avx2` exists only on a processor that has AVX2.
    Some(unsafe { solve(windows, &lens) })
}

/// For eight groups of 17-bit values less `level`: their sums, and their lowest running sums.
#[inline(always)]
pub(super) fn short_group_sums<const GROUP: usize>(
    _: Avx2,
    groups: &[[i32; GROUP]; 8],
    level: i32,
) -> [[i32; 8]; 2] {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn sums<const GROUP: usize>(groups: &[[i32; GROUP]; 8], level: i32) -> [[i32; 8]; 2] {
        let (mut sum, mut lowest) = (_mm256_setzero_si256(), _mm256_setzero_si256());
        for start in (0..GROUP).step_by(4) {
            for column in columns_of_eight(groups.each_ref(), start) {
                sum = _mm256_add_epi32(sum, _mm256_sub_epi32(column, _mm256_set1_epi32(level)));
                lowest = _mm256_min_epi32(lowest, sum);
            }
        }
        [lanes(sum), lanes(lowest)]
    }
    // SAFETY: an `Avx2` exists only on a processor that has AVX2.
    unsafe { sums(groups, level) }
}

/// As [`short_group_sums`], for values of 44 bits.
#[inline(always)]
pub(super) fn medium_group_sums<const GROUP: usize>(
    _: Avx2,
    groups: &[[i64; GROUP]; 8],
    level: i64,
) -> [[i64; 8]; 2] {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn sums<const GROUP: usize>(groups: &[[i64; GROUP]; 8], level: i64) -> [[i64; 8]; 2] {
        // AVX2 has no minimum of 64-bit integers. But sums of 51 bits that start here are the bit
        // patterns of normal positive doubles, which have the same order and do have one.
        let origin = _mm256_set1_epi64x(1 << 62);
        let (mut sum, mut lowest) = ([origin; 2], [origin; 2]);
        for start in (0..GROUP).step_by(2) {
            for half in 0..2 {
                let pair = |row: usize| {
                    two_rows(&groups[4 * half + row][start..], &groups[4 * half + row + 2][start..])
                };
                for column in [
                    _mm256_unpacklo_epi64(pair(0), pair(1)),
                    _mm256_unpackhi_epi64(pair(0), pair(1)),
                ] {
                    sum[half] = _mm256_add_epi64(
                        sum[half],
                        _mm256_sub_epi64(column, _mm256_set1_epi64x(level)),
                    );
                    lowest[half] = _mm256_castpd_si256(_mm256_min_pd(
                        _mm256_castsi256_pd(lowest[half]),
                        _mm256_castsi256_pd(sum[half]),
                    ));
                }
            }
        }
        let mut result = [[0; 8]; 2];
        for (lanes, halves) in result.iter_mut().zip([sum, lowest]) {
            for (lanes, half) in lanes.as_chunks_mut::<4>().0.iter_mut().zip(halves) {
                store(lanes, _mm256_sub_epi64(half, origin));
            }
        }
        result
    }
    // SAFETY: an `Avx2` exists only on a processor that has AVX2.
    unsafe { sums(groups, level) }
}

/// Entries `start` to `start + 3` of eight rows, a vector for each.
#[inline]
#[target_feature(enable = "avx2")]
fn columns_of_eight<const N: usize>(rows: [&[i32; N]; 8], start: usize) -> [__m256i; 4] {
    let pair = |row: usize| two_rows(&rows[row][start..], &rows[row + 4][start..]);
    let (a, b, c, d) = (pair(0), pair(1), pair(2), pair(3));
    let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
    [
        _mm256_unpacklo_epi64(ab_low, cd_low),
        _mm256_unpackhi_epi64(ab_low, cd_low),
        _mm256_unpacklo_epi64(ab_high, cd_high),
        _mm256_unpackhi_epi64(ab_high, cd_high),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn lanes(vector: __m256i) -> [i32; 8] {
    let mut lanes = [0; 8];
    store(&mut lanes, vector);
    lanes
}
