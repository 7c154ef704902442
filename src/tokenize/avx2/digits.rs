//! From lanes of text, last byte first, to numbers. Nothing here branches on a sign or a length.

use std::arch::x86_64::*;

use super::store;

/// The values of groups of four digits, a byte each and the last first.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn fours(digits: __m256i) -> __m256i {
    let twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 << 8 | 1));
    _mm256_madd_epi16(twos, _mm256_set1_epi32(100 << 16 | 1))
}

/// The digits of each lane, in groups of four as 32-bit numbers, and a lane's minus sign as a bit.
///
/// `cleared` must be [`non_digits`] less 1 in each lane. That has every bit set below the first
/// byte that is less than a digit, and above it has bits only in other such bytes.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn digits_and_signs(lanes: __m256i, cleared: __m256i) -> (__m256i, __m256i) {
    let digits = _mm256_and_si256(_mm256_subs_epu8(lanes, _mm256_set1_epi8(b'0' as i8)), cleared);
    let changed = _mm256_xor_si256(cleared, non_digits(lanes));
    (
        fours(digits),
        _mm256_and_si256(changed, _mm256_cmpeq_epi8(lanes, _mm256_set1_epi8(b'-' as i8))),
    )
}

/// Non-zero in each byte that is less than a digit, as the byte before a token's digits is. The
/// test is unsigned, because the bytes before that one can be anything.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn non_digits(lanes: __m256i) -> __m256i {
    _mm256_subs_epu8(_mm256_set1_epi8(b'0' as i8), lanes)
}

/// [`digits_and_signs`] for lanes of eight bytes.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn eight_bytes(text: __m256i) -> (__m256i, __m256i) {
    digits_and_signs(text, _mm256_add_epi64(non_digits(text), _mm256_set1_epi64x(-1)))
}

/// The low half of each 64-bit lane, plus the high half times `weight`.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn combined(halves: __m256i, weight: i64) -> __m256i {
    let high = _mm256_mul_epu32(_mm256_srli_epi64::<32>(halves), _mm256_set1_epi64x(weight));
    _mm256_add_epi64(high, _mm256_blend_epi32::<0xaa>(halves, _mm256_setzero_si256()))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn any_bits(vector: __m256i) -> u64 {
    let mut lanes = [0i64; 4];
    store(&mut lanes, vector);
    (lanes[0] | lanes[1] | lanes[2] | lanes[3]) as u64
}
