//! The back end for x86-64 with AVX-512 VBMI2: Ice Lake, Zen 4 and later.

use std::arch::x86_64::*;

use super::gather::{LEAD_IN, check_lengths};
use super::vector::Simd;

with_features!(avx512, proof_type!(Avx512, is_x86_feature_detected:));

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct V512(__m512i);

/// An array of 64 bytes, each computed from its index.
macro_rules! bytes {
    ($at:ident => $byte:expr) => {
        const {
            let (mut bytes, mut $at) = ([0u8; 64], 0);
            while $at < 64 {
                bytes[$at] = $byte as u8;
                $at += 1;
            }
            bytes
        }
    };
}

impl Simd for Avx512 {
    type Vector = V512;

    fn name(self) -> &'static str {
        "avx512"
    }

    #[inline(always)]
    fn join_rows(self, row: impl Fn(usize) -> [u8; 16]) -> V512 {
        // SAFETY: `self` proves AVX-512, and each load reads an array of 16 bytes.
        V512(unsafe {
            let low = _mm256_loadu2_m128i(row(1).as_ptr().cast(), row(0).as_ptr().cast());
            let high = _mm256_loadu2_m128i(row(3).as_ptr().cast(), row(2).as_ptr().cast());
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        })
    }

    #[inline(always)]
    fn bitmaps<const N: usize>(
        self,
        text: &[u8; 64],
        test: impl Fn(V512) -> [V512; N],
    ) -> [u64; N] {
        let mut bitmaps = [0; N];
        let masks = test(self.load(text));
        for i in 0..N {
            // SAFETY: `self` proves AVX-512.
            bitmaps[i] = unsafe { _mm512_movepi8_mask(masks[i].0) };
        }
        bitmaps
    }

    /// Packs the offsets of a word's ends, spreads each over a lane, and looks the bytes up in that
    /// word's text and the text before it.
    #[inline(always)]
    fn gather<const WIDTH: usize>(self, text: &[u8], ends: &[u64], lanes: &mut [u8]) -> usize {
        check_lengths(text, ends, lanes, WIDTH);
        let offsets = self.load(&bytes!(at => at)).0;
        let tokens = self.load(&bytes!(at => at / WIDTH)).0;
        // Indices from 64 up are this word's text; smaller ones are the text before.
        let steps = bytes!(at => if WIDTH == 4 { 63 - at % 4 } else { 64 - WIDTH + at % WIDTH });
        let steps = self.load(&steps).0;
        let mut previous = self.splat_row(*text.first_chunk().expect("a lead-in")).0;
        let mut out = lanes.as_mut_ptr();
        let most = || ends.iter().fold(0, |most, ends| ends.count_ones().max(most));
        let is_sparse = WIDTH == 16 && most() <= 4;
        for (&ends, current) in ends.iter().zip(text[LEAD_IN..].as_chunks::<64>().0) {
            let (current, len) = (self.load(current).0, WIDTH * ends.count_ones() as usize);
            // SAFETY: `self` proves VBMI2. `out` moves one lane for each bit, and the stores end
            // less than 128 bytes after the last lane, for which `check_lengths` found room.
            unsafe {
                // The zeroing form waits for its destination on Zen 4.
                let packed = _mm512_mask_compress_epi8(offsets, ends, offsets);
                let mut written = 0;
                // Two vectors at a time, unless no word needs two: a loop on the count would be
                // mispredicted.
                loop {
                    for _ in 0..2 {
                        let tokens =
                            _mm512_add_epi8(tokens, _mm512_set1_epi8((written / WIDTH) as i8));
                        let indices =
                            _mm512_add_epi8(_mm512_permutexvar_epi8(tokens, packed), steps);
                        let bytes = _mm512_permutex2var_epi8(previous, indices, current);
                        _mm512_storeu_si512(out.add(written).cast(), bytes);
                        written += 64;
                        if is_sparse {
                            break;
                        }
                    }
                    if WIDTH == 4 || is_sparse || written >= len {
                        break;
                    }
                }
                out = out.add(len);
            }
            previous = current;
        }
        (out.addr() - lanes.as_ptr().addr()) / WIDTH
    }

    #[inline(always)]
    fn list_bits(self, bits: u64, base: u32, offsets: &mut [u32; 64]) {
        let places = self.load(&bytes!(at => at)).0;
        // SAFETY: `self` proves VBMI2.
        let mut packed = unsafe { _mm512_mask_compress_epi8(places, bits, places) };
        for (index, offsets) in offsets.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            if index == 2 && bits.count_ones() <= 32 {
                break;
            }
            // SAFETY: `self` proves AVX-512, and the store fills an array of 64 bytes.
            unsafe {
                let places = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
                let sums = _mm512_add_epi32(places, _mm512_set1_epi32(base as i32));
                _mm512_storeu_si512(offsets.as_mut_ptr().cast(), sums);
                packed = _mm512_alignr_epi32::<4>(packed, packed);
            }
        }
    }

    #[inline(always)]
    fn extract_bits(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { _pext_u64(bits, mask) }
    }
}

impl_vector! {
    V512:
    & _mm512_and_si512, | _mm512_or_si512, ^ _mm512_xor_si512;
    use _mm512_add_epi8 as add8;
    use _mm512_subs_epu8 as saturating_sub8;
    use _mm512_shuffle_epi8 as shuffle;
    use _mm512_add_epi32 as add32;
    use _mm512_sub_epi32 as sub32;
    use _mm512_mullo_epi32 as mul32;
    use _mm512_min_epi32 as min32;
    use _mm512_unpacklo_epi32 as zip_low32;
    use _mm512_unpackhi_epi32 as zip_high32;
    use _mm512_add_epi64 as add64;
    use _mm512_sub_epi64 as sub64;
    use _mm512_mul_epu32 as mul_low64;
    use _mm512_unpacklo_epi64 as zip_low64;
    use _mm512_unpackhi_epi64 as zip_high64;
    use _mm512_min_epi64 as min_biased64;
    fn eq8(a, b) { _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b)) }
    fn gt8(a, b) { _mm512_movm_epi8(_mm512_cmpgt_epi8_mask(a, b)) }
    fn eq32(a, b) { _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b)) }
    fn gt32(a, b) { _mm512_movm_epi32(_mm512_cmpgt_epi32_mask(a, b)) }
    fn eq64(a, b) { _mm512_movm_epi64(_mm512_cmpeq_epi64_mask(a, b)) }
    fn gt64(a, b) { _mm512_movm_epi64(_mm512_cmpgt_epi64_mask(a, b)) }
    fn is_in(a, set) { _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(_mm512_shuffle_epi8(set, a), a)) }
    fn select(mask, set, clear) {
        _mm512_or_si512(_mm512_and_si512(mask, set), _mm512_andnot_si512(mask, clear))
    }
    fn shl64(a; bits) { _mm512_sll_epi64(a, _mm_cvtsi32_si128(bits as i32)) }
    fn shr64(a; bits) { _mm512_srl_epi64(a, _mm_cvtsi32_si128(bits as i32)) }
    fn fold_digits(a) {
        let twos = _mm512_maddubs_epi16(a, _mm512_set1_epi16(10 << 8 | 1));
        _mm512_madd_epi16(twos, _mm512_set1_epi32(100 << 16 | 1))
    }
    fn fold_pairs(a, b) {
        let both = _mm512_madd_epi16(_mm512_packus_epi32(a, b), _mm512_set1_epi32(10_000 << 16 | 1));
        _mm512_shuffle_epi32::<0b11_01_10_00>(both)
    }
    fn unzip64(a) { _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), a) }
    is_zero(a) { _mm512_test_epi64_mask(a, a) == 0 }
}
