//! The back end for x86-64 without AVX2.

use std::arch::x86_64::*;

use super::gather;
use super::vector::Simd;

with_features!(sse4, proof_type!(Sse4, is_x86_feature_detected:));

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct V128(__m128i);

impl Simd for Sse4 {
    type Vector = V128;
    const GATHERS_SPARSE: bool = true;

    fn name(self) -> &'static str {
        "sse4"
    }

    #[inline(always)]
    fn join_rows(self, row: impl Fn(usize) -> [u8; 16]) -> V128 {
        self.load(&row(0))
    }

    #[inline(always)]
    fn bitmaps<const N: usize>(
        self,
        text: &[u8; 64],
        test: impl Fn(V128) -> [V128; N],
    ) -> [u64; N] {
        let mut bitmaps = [0; N];
        for part in 0..4 {
            let masks = test(self.load(&text[16 * part..]));
            for i in 0..N {
                // SAFETY: every x86-64 processor has this instruction.
                bitmaps[i] |= (unsafe { _mm_movemask_epi8(masks[i].0) } as u64) << (16 * part);
            }
        }
        bitmaps
    }

    #[inline(always)]
    fn gather<const WIDTH: usize>(self, text: &[u8], ends: &[u64], lanes: &mut [u8]) -> usize {
        match WIDTH {
            4 => gather::by_shuffling::<_, 4>(self, text, ends, lanes),
            8 => gather::by_density(self, text, ends, lanes),
            _ => gather::by_copying::<16>(text, ends, lanes),
        }
    }
}

impl_vector! {
    V128:
    & _mm_and_si128, | _mm_or_si128, ^ _mm_xor_si128;
    use _mm_add_epi8 as add8;
    use _mm_subs_epu8 as saturating_sub8;
    use _mm_shuffle_epi8 as shuffle;
    use _mm_add_epi32 as add32;
    use _mm_sub_epi32 as sub32;
    use _mm_mullo_epi32 as mul32;
    use _mm_min_epi32 as min32;
    use _mm_unpacklo_epi32 as zip_low32;
    use _mm_unpackhi_epi32 as zip_high32;
    use _mm_add_epi64 as add64;
    use _mm_sub_epi64 as sub64;
    use _mm_mul_epu32 as mul_low64;
    use _mm_unpacklo_epi64 as zip_low64;
    use _mm_unpackhi_epi64 as zip_high64;
    use _mm_cmpeq_epi8 as eq8;
    use _mm_cmpgt_epi8 as gt8;
    use _mm_cmpeq_epi32 as eq32;
    use _mm_cmpgt_epi32 as gt32;
    use _mm_cmpeq_epi64 as eq64;
    use _mm_cmpgt_epi64 as gt64;
    fn is_in(a, set) { _mm_cmpeq_epi8(_mm_shuffle_epi8(set, a), a) }
    fn min_biased64(a, b) {
        _mm_castpd_si128(_mm_min_pd(_mm_castsi128_pd(a), _mm_castsi128_pd(b)))
    }
    fn select(mask, set, clear) { _mm_blendv_epi8(clear, set, mask) }
    fn shl64(a; bits) { _mm_sll_epi64(a, _mm_cvtsi32_si128(bits as i32)) }
    fn shr64(a; bits) { _mm_srl_epi64(a, _mm_cvtsi32_si128(bits as i32)) }
    fn fold_digits(a) {
        let twos = _mm_maddubs_epi16(a, _mm_set1_epi16(10 << 8 | 1));
        _mm_madd_epi16(twos, _mm_set1_epi32(100 << 16 | 1))
    }
    fn fold_pairs(a, b) {
        let both = _mm_madd_epi16(_mm_packus_epi32(a, b), _mm_set1_epi32(10_000 << 16 | 1));
        _mm_shuffle_epi32::<0b11_01_10_00>(both)
    }
    fn unzip64(a) { a }
    is_zero(a) { _mm_testz_si128(a, a) != 0 }
}
