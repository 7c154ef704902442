//! The back end for any processor, in plain Rust.

use std::array::from_fn;

use super::gather;
use super::vector::Simd;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Row([u8; 16]);

impl Simd for Portable {
    type Vector = Row;

    fn name(self) -> &'static str {
        "portable"
    }

    #[inline(always)]
    fn join_rows(self, row: impl Fn(usize) -> [u8; 16]) -> Row {
        Row(row(0))
    }

    #[inline(always)]
    fn bitmaps<const N: usize>(self, text: &[u8; 64], test: impl Fn(Row) -> [Row; N]) -> [u64; N] {
        let mut bitmaps = [0; N];
        for (part, &row) in text.as_chunks().0.iter().enumerate() {
            for (bitmap, mask) in bitmaps.iter_mut().zip(test(Row(row))) {
                // Each byte keeps a bit of its own, and the product adds the bytes up.
                let [low, high] = words(mask.0).map(|word| {
                    (word & 0x8040_2010_0804_0201).wrapping_mul(0x0101_0101_0101_0101) >> 56
                });
                *bitmap |= (low | high << 8) << (16 * part);
            }
        }
        bitmaps
    }

    #[inline(always)]
    fn gather<const WIDTH: usize>(self, text: &[u8], ends: &[u64], lanes: &mut [u8]) -> usize {
        gather::by_copying::<WIDTH>(text, ends, lanes)
    }

    #[inline(always)]
    fn reverse64(self, lanes: Row) -> Row {
        self.load(&words(lanes.0).map(u64::swap_bytes))
    }
}

#[inline(always)]
fn words(row: [u8; 16]) -> [u64; 2] {
    from_fn(|lane| u64::from_le_bytes(row.as_chunks().0[lane]))
}

/// Applies a function to each pair of lanes of one type.
macro_rules! lanes {
    ($lane:ty, $a:expr, $b:expr, $function:expr) => {{
        let (a, b, mut result) = ($a, $b, [0; 16]);
        let lanes = a.as_chunks().0.iter().zip(b.as_chunks().0);
        for (result, (&a, &b)) in result.as_chunks_mut().0.iter_mut().zip(lanes) {
            let function: fn($lane, $lane) -> $lane = $function;
            *result = function(<$lane>::from_le_bytes(a), <$lane>::from_le_bytes(b)).to_le_bytes();
        }
        result
    }};
}

#[inline(always)]
fn and(a: [u8; 16], b: [u8; 16]) -> [u8; 16] {
    lanes!(u64, a, b, |a, b| a & b)
}

#[inline(always)]
fn or(a: [u8; 16], b: [u8; 16]) -> [u8; 16] {
    lanes!(u64, a, b, |a, b| a | b)
}

#[inline(always)]
fn xor(a: [u8; 16], b: [u8; 16]) -> [u8; 16] {
    lanes!(u64, a, b, |a, b| a ^ b)
}

/// The lanes of `WIDTH` bytes in one half of both rows, alternating.
#[inline(always)]
fn zip<const WIDTH: usize>(a: [u8; 16], b: [u8; 16], half: usize) -> [u8; 16] {
    let mut result = [0; 16];
    for (lane, result) in result.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
        *result = [a, b][lane % 2][8 * half..].as_chunks().0[lane / 2];
    }
    result
}

impl_vector! {
    Row:
    & and, | or, ^ xor;
    fn add8(a, b) { lanes!(u8, a, b, u8::wrapping_add) }
    fn saturating_sub8(a, b) { lanes!(u8, a, b, u8::saturating_sub) }
    fn eq8(a, b) { lanes!(i8, a, b, |a, b| -i8::from(a == b)) }
    fn gt8(a, b) { lanes!(i8, a, b, |a, b| -i8::from(a > b)) }
    fn shuffle(a, indices) { from_fn(|at| a.get(usize::from(indices[at])).copied().unwrap_or(0)) }
    fn is_in(a, set) { from_fn(|at| u8::from(set[usize::from(a[at] % 16)] == a[at]).wrapping_neg()) }
    fn add32(a, b) { lanes!(i32, a, b, i32::wrapping_add) }
    fn sub32(a, b) { lanes!(i32, a, b, i32::wrapping_sub) }
    fn mul32(a, b) { lanes!(i32, a, b, i32::wrapping_mul) }
    fn min32(a, b) { lanes!(i32, a, b, i32::min) }
    fn eq32(a, b) { lanes!(i32, a, b, |a, b| -i32::from(a == b)) }
    fn gt32(a, b) { lanes!(i32, a, b, |a, b| -i32::from(a > b)) }
    fn zip_low32(a, b) { zip::<4>(a, b, 0) }
    fn zip_high32(a, b) { zip::<4>(a, b, 1) }
    fn add64(a, b) { lanes!(i64, a, b, i64::wrapping_add) }
    fn sub64(a, b) { lanes!(i64, a, b, i64::wrapping_sub) }
    fn mul_low64(a, b) { lanes!(u64, a, b, |a, b| u64::from(a as u32) * u64::from(b as u32)) }
    fn min_biased64(a, b) { lanes!(i64, a, b, i64::min) }
    fn eq64(a, b) { lanes!(i64, a, b, |a, b| -i64::from(a == b)) }
    fn gt64(a, b) { lanes!(i64, a, b, |a, b| -i64::from(a > b)) }
    fn shl64(a; bits) { lanes!(u64, a, [bits as u8; 16], |a, bits| a << (bits as u8)) }
    fn shr64(a; bits) { lanes!(u64, a, [bits as u8; 16], |a, bits| a >> (bits as u8)) }
    fn zip_low64(a, b) { zip::<8>(a, b, 0) }
    fn zip_high64(a, b) { zip::<8>(a, b, 1) }
    fn unzip64(a) { a }
    fn fold_digits(a) {
        lanes!(u64, a, a, |bytes: u64, _| {
            // A byte that is no digit must not carry into the next four.
            let digits = bytes & 0x0f0f_0f0f_0f0f_0f0f;
            let twos = digits.wrapping_add(10 * (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
            (twos + 100 * (twos >> 16)) & 0x0000_ffff_0000_ffff
        })
    }
    fn fold_pairs(a, b) {
        lanes!(u64, a, b, |a, b| {
            let fold = |pair: u64| u64::from(pair as u32) + 10_000 * (pair >> 32);
            fold(a) | fold(b) << 32
        })
    }
    fn select(mask, set, clear) { xor(clear, and(mask, xor(set, clear))) }
    is_zero(a) { a == [0; 16] }
}
