//! The back end for x86-64 with AVX2.

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::gather;
use super::vector::{Simd, extract_bits};

with_features!(avx2, proof_type!(Avx2, is_x86_feature_detected:));

/// AMD's processors before Zen 3 take hundreds of cycles over `pext`.
static HAS_SLOW_PEXT: LazyLock<bool> = LazyLock::new(|| {
    // SAFETY: every x86-64 processor has this leaf. Newer compilers know that.
    #[allow(unused_unsafe)]
    let signature = unsafe { __cpuid(1) }.eax;
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    (0x15..=0x18).contains(&family)
});

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct V256(__m256i);

impl Simd for Avx2 {
    type Vector = V256;
    const GATHERS_SPARSE: bool = true;

    fn name(self) -> &'static str {
        "avx2"
    }

    #[inline(always)]
    fn join_rows(self, row: impl Fn(usize) -> [u8; 16]) -> V256 {
        // SAFETY: `self` proves AVX2, and each load reads an array of 16 bytes.
        V256(unsafe { _mm256_loadu2_m128i(row(1).as_ptr().cast(), row(0).as_ptr().cast()) })
    }

    #[inline(always)]
    fn bitmaps<const N: usize>(
        self,
        text: &[u8; 64],
        test: impl Fn(V256) -> [V256; N],
    ) -> [u64; N] {
        let mut bitmaps = [0; N];
        let (low, high) = (test(self.load(text)), test(self.load(&text[32..])));
        for i in 0..N {
            // SAFETY: `self` proves AVX2.
            let (low, high) =
                unsafe { (_mm256_movemask_epi8(low[i].0), _mm256_movemask_epi8(high[i].0)) };
            bitmaps[i] = u64::from(low as u32) | u64::from(high as u32) << 32;
        }
        bitmaps
    }

    #[inline(always)]
    fn gather<const WIDTH: usize>(self, text: &[u8], ends: &[u64], lanes: &mut [u8]) -> usize {
        match WIDTH {
            4 => {
                let (triples, rest) = ends.as_chunks();
                let count = gather::by_long_steps(self, text, triples, lanes);
                let (text, lanes) = (&text[192 * triples.len()..], &mut lanes[4 * count..]);
                count + gather::by_copying::<4>(text, rest, lanes)
            }
            8 => gather::by_density(self, text, ends, lanes),
            _ => gather::by_copying::<16>(text, ends, lanes),
        }
    }

    #[inline(always)]
    fn extract_bits(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        if *HAS_SLOW_PEXT { extract_bits(bits, mask) } else { unsafe { _pext_u64(bits, mask) } }
    }
}

impl_vector! {
    V256:
    & _mm256_and_si256, | _mm256_or_si256, ^ _mm256_xor_si256;
    use _mm256_add_epi8 as add8;
    use _mm256_subs_epu8 as saturating_sub8;
    use _mm256_shuffle_epi8 as shuffle;
    use _mm256_add_epi32 as add32;
    use _mm256_sub_epi32 as sub32;
    use _mm256_mullo_epi32 as mul32;
    use _mm256_min_epi32 as min32;
    use _mm256_unpacklo_epi32 as zip_low32;
    use _mm256_unpackhi_epi32 as zip_high32;
    use _mm256_add_epi64 as add64;
    use _mm256_sub_epi64 as sub64;
    use _mm256_mul_epu32 as mul_low64;
    use _mm256_unpacklo_epi64 as zip_low64;
    use _mm256_unpackhi_epi64 as zip_high64;
    use _mm256_cmpeq_epi8 as eq8;
    use _mm256_cmpgt_epi8 as gt8;
    use _mm256_cmpeq_epi32 as eq32;
    use _mm256_cmpgt_epi32 as gt32;
    use _mm256_cmpeq_epi64 as eq64;
    use _mm256_cmpgt_epi64 as gt64;
    fn is_in(a, set) { _mm256_cmpeq_epi8(_mm256_shuffle_epi8(set, a), a) }
    fn min_biased64(a, b) {
        _mm256_castpd_si256(_mm256_min_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b)))
    }
    fn select(mask, set, clear) { _mm256_blendv_epi8(clear, set, mask) }
    fn shl64(a; bits) { _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits as i32)) }
    fn shr64(a; bits) { _mm256_srl_epi64(a, _mm_cvtsi32_si128(bits as i32)) }
    fn fold_digits(a) {
        let twos = _mm256_maddubs_epi16(a, _mm256_set1_epi16(10 << 8 | 1));
        _mm256_madd_epi16(twos, _mm256_set1_epi32(100 << 16 | 1))
    }
    fn fold_pairs(a, b) {
        let both = _mm256_madd_epi16(_mm256_packus_epi32(a, b), _mm256_set1_epi32(10_000 << 16 | 1));
        _mm256_shuffle_epi32::<0b11_01_10_00>(both)
    }
    fn unzip64(a) { _mm256_permute4x64_epi64::<0b11_01_10_00>(a) }
    is_zero(a) { _mm256_testz_si256(a, a) != 0 }
}
