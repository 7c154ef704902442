//! The AVX2 back end of two loops that the compiler does not vectorise well, for 17-bit values.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::hull::GROUP;
use crate::scan::{Avx2, load, store};

/// The most values that [`best_of_few_suffixes`] takes.
pub(super) const FEW: usize = 16;

/// Of the lengths 1 to [`FEW`].
const COMMON_MULTIPLE: i32 = 720_720;

/// The sum and length of the best suffix of 1 to [`FEW`] values.
///
/// A mean times the common multiple is an integer. With the length in the bits below it, the best
/// suffix is the one with the largest key. No branch depends on the number of values, which on tiny
/// cases is unpredictable.
#[inline(always)]
pub(super) fn best_of_few_suffixes(_: Avx2, values: &[i32]) -> (i32, u32) {
    // SAFETY: an `Avx2` exists only on a processor that has AVX2.
    let key = unsafe { largest_key(values) };
    let len = (key & (FEW as i64 - 1)) + 1;
    (((key >> FEW.ilog2()) * len / i64::from(COMMON_MULTIPLE)) as i32, len as u32)
}

/// Entry `i` of each table is for a suffix of `FEW - i` values, and those after `FEW` for none.
struct Tables {
    present: [i32; 2 * FEW],
    weights: [i32; 2 * FEW + 1],
    /// What is added to make a key, for the even entries and for the odd ones.
    tags: [[i64; FEW + 1]; 2],
}

static TABLES: Tables = {
    let mut tables = Tables { present: [0; _], weights: [0; _], tags: [[i64::MIN; _]; _] };
    let mut i = 0;
    while i < FEW {
        tables.present[i] = -1;
        tables.weights[i] = COMMON_MULTIPLE / (FEW - i) as i32 * FEW as i32;
        tables.tags[i % 2][i / 2] = (FEW - i - 1) as i64;
        i += 1;
    }
    tables
};

#[inline]
#[target_feature(enable = "avx2")]
fn largest_key(values: &[i32]) -> i64 {
    assert!((1..=FEW).contains(&values.len()));
    let first = FEW - values.len();
    let eight =
        |table: &[i32], at: usize| load(table[at..].first_chunk::<8>().expect("within the table"));
    let suffix_sums = |start: usize| {
        let present = eight(&TABLES.present, first + start);
        // SAFETY: the mask selects exactly the lanes that lie within `values`, and the instruction
        // does not access the others.
        let mut sums =
            unsafe { _mm256_maskload_epi32(values.as_ptr().wrapping_add(start), present) };
        sums = _mm256_add_epi32(sums, _mm256_bsrli_epi128::<4>(sums));
        sums = _mm256_add_epi32(sums, _mm256_bsrli_epi128::<8>(sums));
        let halves = _mm256_shuffle_epi32::<0>(sums);
        _mm256_add_epi32(sums, _mm256_permute2x128_si256::<0x81>(halves, halves))
    };
    let late = suffix_sums(8);
    let early =
        _mm256_add_epi32(suffix_sums(0), _mm256_broadcastd_epi32(_mm256_castsi256_si128(late)));
    // The keys of the sums in the even lanes, the first of which is entry `at`.
    let keys = |sums, at: usize| {
        let tags = TABLES.tags[at % 2][at / 2..].first_chunk::<4>().expect("within the table");
        _mm256_add_epi64(_mm256_mul_epi32(sums, eight(&TABLES.weights, at)), load(tags))
    };
    let larger = |a, b| _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(b, a));
    let best_of = |sums, at| larger(keys(sums, at), keys(_mm256_srli_epi64::<32>(sums), at + 1));
    let mut best = larger(best_of(early, first), best_of(late, first + 8));
    best = larger(best, _mm256_permute2x128_si256::<1>(best, best));
    _mm256_extract_epi64::<0>(larger(best, _mm256_unpackhi_epi64(best, best)))
}

/// For each of four groups, the sum of its values, and that of its values capped at `level`.
#[inline(always)]
pub(super) fn group_sums(_: Avx2, groups: &[[i32; GROUP]; 4], level: i32) -> [[i32; 2]; 4] {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn sums(groups: &[[i32; GROUP]; 4], level: i32) -> [[i32; 2]; 4] {
        let pair = |group: &[i32; GROUP]| {
            let (mut sums, mut capped) = (_mm256_setzero_si256(), _mm256_setzero_si256());
            for values in group.as_chunks::<8>().0 {
                sums = _mm256_add_epi32(sums, load(values));
                capped = _mm256_add_epi32(
                    capped,
                    _mm256_min_epi32(load(values), _mm256_set1_epi32(level)),
                );
            }
            _mm256_add_epi32(
                _mm256_unpacklo_epi32(sums, capped),
                _mm256_unpackhi_epi32(sums, capped),
            )
        };
        let two = |a, b| _mm256_add_epi32(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
        let (a, b) =
            (two(pair(&groups[0]), pair(&groups[1])), two(pair(&groups[2]), pair(&groups[3])));
        let (low, high) =
            (_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b));
        let mut sums = [0; 8];
        store(&mut sums, _mm256_add_epi32(low, high));
        std::array::from_fn(|group| [sums[2 * group], sums[2 * group + 1]])
    }
    // SAFETY: an `Avx2` exists only on a processor that has AVX2.
    unsafe { sums(groups, level) }
}
