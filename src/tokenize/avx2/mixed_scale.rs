//! Splits tokens into whole parts and fractions, four at a time and eight digits to a lane.

use std::arch::x86_64::*;

use super::digits::{any_bits, combined, eight_bytes, fours, non_digits};
use super::{load, store, two_rows};
use crate::tokenize::mixed_scale::{Extent, Parts, REACH, UNREAD};

#[target_feature(enable = "avx2,lzcnt")]
pub(super) fn split(buffer: &[u8], anchors: &[[u32; 4]], quartets: &mut [Parts]) -> Extent {
    let zero = _mm256_setzero_si256();
    // `fraction_digits` has every digit bit seen at the places 0 to 7, 8 to 15, and 16 to 23.
    let (mut whole_bits, mut fraction_digits) = (zero, [zero; 3]);
    for (anchors, quartet) in anchors.iter().zip(quartets) {
        let window = |lane: usize| &buffer[anchors[lane] as usize - REACH..][..2 * REACH];
        let windows = [window(0), window(1), window(2), window(3)];
        let two_lanes = |at: usize| {
            let (even, odd) = (
                two_rows(&windows[0][at..], &windows[2][at..]),
                two_rows(&windows[1][at..], &windows[3][at..]),
            );
            (_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd))
        };
        let (before, after) = two_lanes(REACH - 8);

        let (mut whole, mut minus, goes_on) = leftwards(before, _mm256_set1_epi64x(-1));
        let mut unread = zero;
        if any(goes_on) {
            let (far, near) = two_lanes(0);
            let (middle, middle_minus, goes_on) = leftwards(near, goes_on);
            let (top, top_minus, goes_on) = leftwards(far, goes_on);
            // Up to 999 the sum fits 64 bits, and its top bit then says that it is too large.
            unread = _mm256_or_si256(goes_on, _mm256_cmpgt_epi64(top, _mm256_set1_epi64x(999)));
            whole = shifted_in(shifted_in(top, 100_000_000, middle), 100_000_000, whole);
            minus = _mm256_or_si256(minus, _mm256_or_si256(middle_minus, top_minus));
        }

        let first_bytes = _mm256_and_si256(after, _mm256_set1_epi64x(0xff));
        let has_point = _mm256_cmpeq_epi64(first_bytes, _mm256_set1_epi64x(b'.'.into()));
        let mut fraction = zero;
        if any(has_point) {
            // Turning the point into a 0 makes it the first of eight digits.
            let after = _mm256_add_epi64(after, _mm256_set1_epi64x((b'0' - b'.').into()));
            let (first, goes_on) = rightwards(after, has_point);
            fraction_digits[0] = _mm256_or_si256(fraction_digits[0], first);
            let (mut middle, mut last) = (zero, zero);
            if any(goes_on) {
                let (near, far) = two_lanes(REACH + 8);
                let (near, goes_on) = rightwards(near, goes_on);
                let (far, goes_on) = rightwards(far, goes_on);
                let needs_rounding = _mm256_cmpgt_epi64(_mm256_srli_epi64::<24>(far), zero);
                unread = _mm256_or_si256(unread, _mm256_or_si256(goes_on, needs_rounding));
                fraction_digits[1] = _mm256_or_si256(fraction_digits[1], near);
                fraction_digits[2] = _mm256_or_si256(fraction_digits[2], far);
                (middle, last) = (value_of(near), value_of(_mm256_slli_epi64::<40>(far)));
            }
            fraction = shifted_in(shifted_in(value_of(first), 100_000_000, middle), 1000, last);
        }

        whole = _mm256_or_si256(whole, _mm256_and_si256(unread, _mm256_set1_epi64x(UNREAD as i64)));
        whole_bits = _mm256_or_si256(whole_bits, whole);
        store(&mut quartet.whole, whole);
        store(&mut quartet.fraction, fraction);
        store(&mut quartet.sign, _mm256_cmpgt_epi64(minus, zero));
    }
    let mut places = 0;
    for (first_place, digits) in [0, 8, 16].into_iter().zip(fraction_digits) {
        if let Some(bit) = any_bits(digits).checked_ilog2() {
            places = (first_place + bit / 8).min(18) as u8;
        }
    }
    Extent { whole_bits: any_bits(whole_bits), places }
}

#[inline]
#[target_feature(enable = "avx2")]
fn any(mask: __m256i) -> bool {
    _mm256_movemask_epi8(mask) != 0
}

#[inline]
#[target_feature(enable = "avx2")]
fn reversed(lanes: __m256i) -> __m256i {
    let (low, high) = (0x0001_0203_0405_0607i64, 0x0809_0a0b_0c0d_0e0f);
    _mm256_shuffle_epi8(lanes, load(&[low, high, low, high]))
}

/// For the `wanted` lanes: the number that ends each, its minus sign, and whether it fills the lane.
#[inline]
#[target_feature(enable = "avx2")]
fn leftwards(text: __m256i, wanted: __m256i) -> (__m256i, __m256i, __m256i) {
    let text = _mm256_and_si256(reversed(text), wanted);
    let (fours, minus) = eight_bytes(text);
    (combined(fours, 10_000), minus, _mm256_cmpeq_epi64(non_digits(text), _mm256_setzero_si256()))
}

/// For the `wanted` lanes: the digits that start each, a byte each, and whether they fill the lane.
#[inline]
#[target_feature(enable = "avx2")]
fn rightwards(text: __m256i, wanted: __m256i) -> (__m256i, __m256i) {
    let text = _mm256_and_si256(text, wanted);
    let cleared = _mm256_add_epi64(non_digits(text), _mm256_set1_epi64x(-1));
    let digits = _mm256_and_si256(_mm256_subs_epu8(text, _mm256_set1_epi8(b'0' as i8)), cleared);
    (digits, _mm256_cmpeq_epi64(non_digits(text), _mm256_setzero_si256()))
}

/// The value of eight digits in the order of the text.
#[inline]
#[target_feature(enable = "avx2")]
fn value_of(digits: __m256i) -> __m256i {
    combined(fours(reversed(digits)), 10_000)
}

/// `high · weight + low` in 64 bits, for a weight of 32.
#[inline]
#[target_feature(enable = "avx2")]
fn shifted_in(high: __m256i, weight: i64, low: __m256i) -> __m256i {
    let weight = _mm256_set1_epi64x(weight);
    let upper = _mm256_slli_epi64::<32>(_mm256_mul_epu32(_mm256_srli_epi64::<32>(high), weight));
    _mm256_add_epi64(_mm256_add_epi64(upper, _mm256_mul_epu32(high, weight)), low)
}
