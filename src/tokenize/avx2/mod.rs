//! The AVX2 back end.

#![allow(unsafe_code)]

mod digits;
mod fixed_scale;
mod mixed_scale;

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::convert::{Converted, FixedScale, ValueSink};
use super::mixed_scale::{Extent, Parts};

/// Proof that the processor has AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let is_present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        is_present.then_some(Avx2(()))
    }

    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `detect` found these features.
        unsafe { run(work) }
    }

    /// AMD's processors before Zen 3 take hundreds of cycles over `pext`.
    pub(super) fn extracts_bits_quickly(self) -> bool {
        static IS_QUICK: LazyLock<bool> = LazyLock::new(|| {
            // SAFETY: every x86-64 processor has this leaf. Newer compilers know that.
            #[allow(unused_unsafe)]
            let signature = unsafe { __cpuid(1) }.eax;
            let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
            !(0x15..=0x18).contains(&family)
        });
        *IS_QUICK
    }

    #[inline(always)]
    pub(super) fn extract_bits(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: `self` exists only if `detect` found BMI2.
        unsafe { _pext_u64(bits, mask) }
    }

    pub(super) fn classify(self, rows: &[[u8; 64]], planes: [&mut [u64]; 3]) {
        // SAFETY: `self` exists only if `detect` found the features that this needs.
        unsafe { classify(rows, planes) }
    }

    pub(super) fn convert(
        self,
        tokens: FixedScale<'_>,
        scratch: &mut [u8],
        sink: &mut dyn ValueSink,
    ) -> Converted {
        // SAFETY: `self` exists only if `detect` found the features that this needs.
        unsafe { fixed_scale::convert(tokens, scratch, sink) }
    }

    pub(super) fn split(
        self,
        buffer: &[u8],
        anchors: &[[u32; 4]],
        quartets: &mut [Parts],
    ) -> Extent {
        // SAFETY: `self` exists only if `detect` found the features that this needs.
        unsafe { mixed_scale::split(buffer, anchors, quartets) }
    }
}

/// # Safety
///
/// Every bit pattern must be a value, and there must be no padding.
pub(crate) unsafe trait Plain: Copy {}
// SAFETY: a primitive integer.
unsafe impl Plain for u8 {}
// SAFETY: a primitive integer.
unsafe impl Plain for i32 {}
// SAFETY: a primitive integer.
unsafe impl Plain for i64 {}
// SAFETY: a primitive integer.
unsafe impl Plain for u64 {}

#[inline]
#[target_feature(enable = "avx2")]
pub(crate) fn load<T: Plain, const N: usize>(from: &[T; N]) -> __m256i {
    const { assert!(size_of::<[T; N]>() == 32) };
    // SAFETY: `from` is 32 initialised bytes, as asserted, and the load needs no alignment.
    unsafe { _mm256_loadu_si256(from.as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx2")]
pub(crate) fn store<T: Plain, const N: usize>(to: &mut [T; N], vector: __m256i) {
    const { assert!(size_of::<[T; N]>() == 32) };
    // SAFETY: `to` is 32 bytes, as asserted, that may hold any bits. The store needs no alignment.
    unsafe { _mm256_storeu_si256(to.as_mut_ptr().cast(), vector) }
}

/// The first 16 bytes of each.
#[inline]
#[target_feature(enable = "avx2")]
pub(crate) fn two_rows<T: Plain>(low: &[T], high: &[T]) -> __m256i {
    assert!(size_of_val(low) >= 16 && size_of_val(high) >= 16);
    // SAFETY: both have 16 initialised bytes, as asserted, and the loads need no alignment.
    unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) }
}

/// A shuffle table in which each of `members`, all with different low nibbles, finds itself.
const fn byte_set(members: &[u8]) -> [u8; 32] {
    let mut table = [0xff; 32];
    let mut i = 0;
    while i < members.len() {
        let slot = members[i] as usize % 16;
        assert!(table[slot] == 0xff);
        (table[slot], table[slot + 16]) = (members[i], members[i]);
        i += 1;
    }
    table
}

#[target_feature(enable = "avx2")]
fn classify(rows: &[[u8; 64]], [numeric, blank, stop]: [&mut [u64]; 3]) {
    let blanks = load(&const { byte_set(b" \t\n\x0c-/") });
    let stops = load(&const { byte_set(b"\n\r./") });
    // A byte from 0x80 up looks up 0, so it is in no set.
    let is_in = |set, bytes| _mm256_cmpeq_epi8(_mm256_shuffle_epi8(set, bytes), bytes);
    // Moves '-' to '9' to the very top of the signed range.
    let is_numeric = |bytes| {
        let moved = _mm256_add_epi8(bytes, _mm256_set1_epi8(127 - b'9' as i8));
        _mm256_cmpgt_epi8(moved, _mm256_set1_epi8(126 - (b'9' - b'-') as i8))
    };
    let store_bits = |word: &mut u64, low, high| {
        let halves = std::ptr::from_mut(word).cast::<i32>();
        // SAFETY: a `u64` is two aligned `i32`, the low one first on x86. Two stores cost less than
        // joining the halves.
        unsafe {
            halves.write(_mm256_movemask_epi8(low));
            halves.add(1).write(_mm256_movemask_epi8(high));
        }
    };
    for (((row, numeric), blank), stop) in rows.iter().zip(numeric).zip(blank).zip(stop) {
        let halves = row.as_chunks::<32>().0;
        let (low, high) = (load(&halves[0]), load(&halves[1]));
        store_bits(numeric, is_numeric(low), is_numeric(high));
        store_bits(blank, is_in(blanks, low), is_in(blanks, high));
        store_bits(stop, is_in(stops, low), is_in(stops, high));
    }
}
