//! The back end for ARM64.

use std::arch::aarch64::*;

use super::gather;
use super::vector::Simd;

with_features!(neon, proof_type!(Neon, is_aarch64_feature_detected:));

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct V128(uint8x16_t);

impl Simd for Neon {
    type Vector = V128;
    const GATHERS_SPARSE: bool = true;

    fn name(self) -> &'static str {
        "neon"
    }

    #[inline(always)]
    fn join_rows(self, row: impl Fn(usize) -> [u8; 16]) -> V128 {
        self.load(&row(0))
    }

    /// NEON has no instruction for the top bits of bytes. So the load deals the bytes out to four
    /// vectors in turn, and shifts pack each four masks into half a byte.
    #[inline(always)]
    fn bitmaps<const N: usize>(
        self,
        text: &[u8; 64],
        test: impl Fn(V128) -> [V128; N],
    ) -> [u64; N] {
        let mut bitmaps = [0; N];
        // SAFETY: `self` proves NEON, and the load reads the 64 bytes of `text`.
        unsafe {
            let uint8x16x4_t(a, b, c, d) = vld4q_u8(text.as_ptr());
            let (a, b, c, d) = (test(V128(a)), test(V128(b)), test(V128(c)), test(V128(d)));
            for i in 0..N {
                let (low, high) =
                    (vsriq_n_u8::<1>(b[i].0, a[i].0), vsriq_n_u8::<1>(d[i].0, c[i].0));
                let nibbles = vsriq_n_u8::<2>(high, low);
                let pairs = vreinterpretq_u16_u8(vsriq_n_u8::<4>(nibbles, nibbles));
                bitmaps[i] = vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(pairs)));
            }
        }
        bitmaps
    }

    #[inline(always)]
    fn gather<const WIDTH: usize>(self, text: &[u8], ends: &[u64], lanes: &mut [u8]) -> usize {
        match WIDTH {
            16 => gather::by_copying::<16>(text, ends, lanes),
            _ => gather::by_shuffling::<_, WIDTH>(self, text, ends, lanes),
        }
    }
}

/// Applies an intrinsic for another type of lane to two registers of bytes.
macro_rules! lanes {
    ($into:ident, $intrinsic:ident($a:expr, $b:expr), $back:ident) => {
        $back($intrinsic($into($a), $into($b)))
    };
}

impl_vector! {
    V128:
    & vandq_u8, | vorrq_u8, ^ veorq_u8;
    use vaddq_u8 as add8;
    use vqsubq_u8 as saturating_sub8;
    use vceqq_u8 as eq8;
    use vqtbl1q_u8 as shuffle;
    fn gt8(a, b) { vcgtq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b)) }
    fn is_in(a, set) { vceqq_u8(vqtbl1q_u8(set, vandq_u8(a, vdupq_n_u8(15))), a) }
    fn add32(a, b) { lanes!(vreinterpretq_u32_u8, vaddq_u32(a, b), vreinterpretq_u8_u32) }
    fn sub32(a, b) { lanes!(vreinterpretq_u32_u8, vsubq_u32(a, b), vreinterpretq_u8_u32) }
    fn mul32(a, b) { lanes!(vreinterpretq_u32_u8, vmulq_u32(a, b), vreinterpretq_u8_u32) }
    fn min32(a, b) { lanes!(vreinterpretq_s32_u8, vminq_s32(a, b), vreinterpretq_u8_s32) }
    fn eq32(a, b) { lanes!(vreinterpretq_u32_u8, vceqq_u32(a, b), vreinterpretq_u8_u32) }
    fn gt32(a, b) { lanes!(vreinterpretq_s32_u8, vcgtq_s32(a, b), vreinterpretq_u8_u32) }
    fn zip_low32(a, b) { lanes!(vreinterpretq_u32_u8, vzip1q_u32(a, b), vreinterpretq_u8_u32) }
    fn zip_high32(a, b) { lanes!(vreinterpretq_u32_u8, vzip2q_u32(a, b), vreinterpretq_u8_u32) }
    fn add64(a, b) { lanes!(vreinterpretq_u64_u8, vaddq_u64(a, b), vreinterpretq_u8_u64) }
    fn sub64(a, b) { lanes!(vreinterpretq_u64_u8, vsubq_u64(a, b), vreinterpretq_u8_u64) }
    fn min_biased64(a, b) { lanes!(vreinterpretq_f64_u8, vminq_f64(a, b), vreinterpretq_u8_f64) }
    fn eq64(a, b) { lanes!(vreinterpretq_u64_u8, vceqq_u64(a, b), vreinterpretq_u8_u64) }
    fn gt64(a, b) { lanes!(vreinterpretq_s64_u8, vcgtq_s64(a, b), vreinterpretq_u8_u64) }
    fn zip_low64(a, b) { lanes!(vreinterpretq_u64_u8, vzip1q_u64(a, b), vreinterpretq_u8_u64) }
    fn zip_high64(a, b) { lanes!(vreinterpretq_u64_u8, vzip2q_u64(a, b), vreinterpretq_u8_u64) }
    fn mul_low64(a, b) {
        let (a, b) = (vmovn_u64(vreinterpretq_u64_u8(a)), vmovn_u64(vreinterpretq_u64_u8(b)));
        vreinterpretq_u8_u64(vmull_u32(a, b))
    }
    fn shl64(a; bits) {
        vreinterpretq_u8_u64(vshlq_u64(vreinterpretq_u64_u8(a), vdupq_n_s64(bits.into())))
    }
    fn shr64(a; bits) {
        vreinterpretq_u8_u64(vshlq_u64(vreinterpretq_u64_u8(a), vdupq_n_s64(-i64::from(bits))))
    }
    fn unzip64(a) { a }
    fn fold_digits(a) {
        let twos = vpaddlq_u8(vmulq_u8(a, vreinterpretq_u8_u16(vdupq_n_u16(10 << 8 | 1))));
        let weights = vreinterpretq_u16_u32(vdupq_n_u32(100 << 16 | 1));
        vreinterpretq_u8_u32(vpaddlq_u16(vmulq_u16(twos, weights)))
    }
    fn fold_pairs(a, b) {
        let (a, b) = (vreinterpretq_u32_u8(a), vreinterpretq_u32_u8(b));
        vreinterpretq_u8_u32(vmlaq_n_u32(vtrn1q_u32(a, b), vtrn2q_u32(a, b), 10_000))
    }
    fn select(mask, set, clear) { vbslq_u8(mask, set, clear) }
    is_zero(a) { vmaxvq_u32(vreinterpretq_u32_u8(a)) == 0 }
}
