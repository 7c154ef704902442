//! The AVX2 back end.
//!
//! Conversion has two steps. The first copies the bytes that end each token, last byte first, into
//! a lane of their own. The second clears each lane from its first byte that is no digit, and folds
//! the rest into a number. Neither branches on a token's sign or length.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::convert::{Alike, Converted, Room, Width};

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
        tokens: Alike<'_>,
        scratch: &mut [u8],
        room: &mut dyn Room,
    ) -> Converted {
        // SAFETY: `self` exists only if `detect` found the features that this needs.
        unsafe { convert(tokens, scratch, room) }
    }
}

/// Integers: every bit pattern is a value, and there is no padding.
pub(crate) trait Plain: Copy {}
impl Plain for u8 {}
impl Plain for i32 {}
impl Plain for i64 {}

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
    let bits = |low, high| {
        let [low, high] = [_mm256_movemask_epi8(low) as u32, _mm256_movemask_epi8(high) as u32];
        u64::from(low) | u64::from(high) << 32
    };
    for (((row, numeric), blank), stop) in rows.iter().zip(numeric).zip(blank).zip(stop) {
        let halves = row.as_chunks::<32>().0;
        let (low, high) = (load(&halves[0]), load(&halves[1]));
        *numeric = bits(is_numeric(low), is_numeric(high));
        *blank = bits(is_in(blanks, low), is_in(blanks, high));
        *stop = bits(is_in(stops, low), is_in(stops, high));
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn convert(tokens: Alike<'_>, scratch: &mut [u8], room: &mut dyn Room) -> Converted {
    // Loads that straddle cache lines are slow.
    let misalignment = scratch.as_ptr().addr().wrapping_neg() % 32;
    let lanes = &mut scratch[misalignment..];
    let (count, bound) = match tokens.width {
        Width::Four => {
            let count = gather_by_table(tokens, &FOUR_BYTE_LANES, lanes);
            let values = room.short(count.next_multiple_of(32));
            if tokens.has_signs {
                fold_fours::<true>(lanes, values)
            } else {
                fold_fours::<false>(lanes, values)
            }
            return Converted { count, is_short: true, bound: 9999 };
        }
        Width::Eight => {
            let count = gather_by_table(tokens, &EIGHT_BYTE_LANES, lanes);
            lanes[8 * count..][..64].fill(0);
            let (values, places) = (room.long(count.next_multiple_of(8)), tokens.places);
            match tokens.has_signs {
                true => (count, fold_eights::<true>(lanes, places, values)),
                false => (count, fold_eights::<false>(lanes, places, values)),
            }
        }
        Width::Sixteen => {
            let count = gather_sixteens(tokens, lanes);
            lanes[16 * count..][..64].fill(0);
            (count, fold_sixteens(lanes, tokens.places, room.long(count.next_multiple_of(4))))
        }
    };
    Converted { count, is_short: false, bound }
}

/// For each byte of a bitmap of token ends, the shuffle that moves the tokens that end in those
/// eight bytes of text into lanes. It applies to those bytes and the eight before them. Ends never
/// touch, so there are four at most.
#[repr(align(32))]
struct LaneTable<const SIZE: usize>([[u8; SIZE]; 256]);

static FOUR_BYTE_LANES: LaneTable<16> = LaneTable::new();
static EIGHT_BYTE_LANES: LaneTable<32> = LaneTable::new();

impl<const SIZE: usize> LaneTable<SIZE> {
    const fn new() -> Self {
        let mut table = [[0x80; SIZE]; 256];
        let mut ends = 0;
        while ends < 256 {
            let (mut rest, mut at) = (ends, 0);
            while rest != 0 && at < SIZE {
                let back = at % (SIZE / 4);
                table[ends][at] = (7 + rest.trailing_zeros() as usize - back) as u8;
                at += 1;
                if at % (SIZE / 4) == 0 {
                    rest &= rest - 1;
                }
            }
            ends += 1;
        }
        LaneTable(table)
    }
}

/// Fills a lane of `SIZE / 4` bytes for each token, and returns how many.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn gather_by_table<const SIZE: usize>(
    tokens: Alike<'_>,
    table: &LaneTable<SIZE>,
    lanes: &mut [u8],
) -> usize {
    const { assert!(SIZE == 16 || SIZE == 32) };
    assert!(lanes.len() >= (64 * tokens.ends.len() + 4) * (SIZE / 4));
    assert!(tokens.text.len() >= Alike::LEAD_IN + 64 * tokens.ends.len());
    // SAFETY: any eight bytes of a `u64` are valid as `u8`, and x86 puts the lowest bits first.
    let ends: &[[u8; 8]] =
        unsafe { std::slice::from_raw_parts(tokens.ends.as_ptr().cast(), tokens.ends.len()) };
    let mut out = lanes.as_mut_ptr();
    for (word, ends) in ends.iter().enumerate() {
        for (part, &ends) in ends.iter().enumerate() {
            let shuffle = table.0[usize::from(ends)].as_ptr();
            // SAFETY: the load ends at `LEAD_IN + 64 * word + 8 * part + 8`, which is within the
            // text by the second assertion. `out` moves one lane for each bit of `ends` and a
            // store covers four, which is within `lanes` by the first. `shuffle` has `SIZE` bytes.
            unsafe {
                let text = tokens.text.as_ptr().add(Alike::LEAD_IN - 8 + 64 * word + 8 * part);
                let text = _mm_loadu_si128(text.cast());
                if SIZE == 16 {
                    _mm_storeu_si128(
                        out.cast(),
                        _mm_shuffle_epi8(text, _mm_loadu_si128(shuffle.cast())),
                    );
                } else {
                    let (text, shuffle) =
                        (_mm256_broadcastsi128_si256(text), _mm256_loadu_si256(shuffle.cast()));
                    _mm256_storeu_si256(out.cast(), _mm256_shuffle_epi8(text, shuffle));
                }
                out = out.add(u32::from(ends).count_ones() as usize * (SIZE / 4));
            }
        }
    }
    (out.addr() - lanes.as_ptr().addr()) / (SIZE / 4)
}

/// Copies the 16 bytes that end each token, as they stand, into a lane. Returns how many.
#[inline]
#[target_feature(enable = "avx2,bmi1,popcnt")]
fn gather_sixteens(tokens: Alike<'_>, lanes: &mut [u8]) -> usize {
    assert!(lanes.len() >= 16 * (64 * tokens.ends.len() + 8));
    assert!(tokens.text.len() >= Alike::LEAD_IN + 64 * tokens.ends.len());
    let mut out = lanes.as_mut_ptr().cast::<__m128i>();
    for (word, &ends) in tokens.ends.iter().enumerate() {
        let (mut rest, mut slot) = (ends, 0);
        // Eight at a time whether or not they exist: a loop on the count would be mispredicted.
        while rest != 0 {
            for _ in 0..8 {
                // SAFETY: the load ends at `LEAD_IN + 64 * word + 64` at most, which is within the
                // text by the second assertion. The store is fewer than eight slots past the last
                // token's, which is within `lanes` by the first.
                unsafe {
                    let text = tokens.text.as_ptr().add(64 * word + rest.trailing_zeros() as usize);
                    _mm_storeu_si128(out.add(slot), _mm_loadu_si128(text.cast()));
                }
                (rest, slot) = (rest & rest.wrapping_sub(1), slot + 1);
            }
        }
        // SAFETY: `out` moves one slot for each bit, which is within `lanes` by the first assertion.
        out = unsafe { out.add(ends.count_ones() as usize) };
    }
    (out.addr() - lanes.as_ptr().addr()) / size_of::<__m128i>()
}

/// The digits of each lane, in groups of four as 32-bit numbers, and a lane's minus sign as a bit.
///
/// `cleared` must be [`non_digits`] less 1 in each lane. That has every bit set below the first
/// byte that is less than a digit, and above it has bits only in other such bytes.
#[inline]
#[target_feature(enable = "avx2")]
fn digits_and_signs(lanes: __m256i, cleared: __m256i) -> (__m256i, __m256i) {
    let digits = _mm256_and_si256(_mm256_subs_epu8(lanes, _mm256_set1_epi8(b'0' as i8)), cleared);
    let twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 << 8 | 1));
    let fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(100 << 16 | 1));
    let changed = _mm256_xor_si256(cleared, non_digits(lanes));
    (fours, _mm256_and_si256(changed, _mm256_cmpeq_epi8(lanes, _mm256_set1_epi8(b'-' as i8))))
}

/// Non-zero in each byte that is less than a digit, as the byte before a token's digits is. The
/// test is unsigned, because the bytes before that one can be anything.
#[inline]
#[target_feature(enable = "avx2")]
fn non_digits(lanes: __m256i) -> __m256i {
    _mm256_subs_epu8(_mm256_set1_epi8(b'0' as i8), lanes)
}

#[inline]
#[target_feature(enable = "avx2")]
fn fold_fours<const SIGNED: bool>(lanes: &[u8], values: &mut [i32]) {
    for (lanes, values) in lanes.as_chunks::<128>().0.iter().zip(values.as_chunks_mut::<32>().0) {
        for (lanes, values) in lanes.as_chunks::<32>().0.iter().zip(values.as_chunks_mut::<8>().0) {
            let text = load(lanes);
            let cleared = _mm256_add_epi32(non_digits(text), _mm256_set1_epi32(-1));
            let (sizes, minus) = digits_and_signs(text, cleared);
            // 1 - 2·minus is positive for no sign, and negative for one at any byte.
            let sign = _mm256_sub_epi32(_mm256_set1_epi32(1), _mm256_add_epi32(minus, minus));
            store(values, if SIGNED { _mm256_sign_epi32(sizes, sign) } else { sizes });
        }
    }
}

/// [`digits_and_signs`] for lanes of eight bytes.
#[inline]
#[target_feature(enable = "avx2")]
fn eight_bytes(text: __m256i) -> (__m256i, __m256i) {
    digits_and_signs(text, _mm256_add_epi64(non_digits(text), _mm256_set1_epi64x(-1)))
}

/// The low half of each 64-bit lane, plus the high half times `weight`.
#[inline]
#[target_feature(enable = "avx2")]
fn combined(halves: __m256i, weight: i64) -> __m256i {
    let high = _mm256_mul_epu32(_mm256_srli_epi64::<32>(halves), _mm256_set1_epi64x(weight));
    _mm256_add_epi64(high, _mm256_blend_epi32::<0xaa>(halves, _mm256_setzero_si256()))
}

#[inline]
#[target_feature(enable = "avx2")]
fn signed(sizes: __m256i, minus: __m256i) -> __m256i {
    let sign = _mm256_cmpgt_epi64(minus, _mm256_setzero_si256());
    _mm256_sub_epi64(_mm256_xor_si256(sizes, sign), sign)
}

/// The shuffle that closes the gap of the point in lanes of `WIDTH` bytes, and leaves each token's
/// last byte first. `REVERSE` says that it is last now.
#[inline]
#[target_feature(enable = "avx2")]
fn without_point<const WIDTH: usize, const REVERSE: bool>(places: u8) -> __m256i {
    let shuffles = &const {
        let mut shuffles = [[0x80u8; 32]; 16];
        let mut entry = 0;
        while entry < 16 * 32 {
            let (places, at) = (entry / 32, entry % 32);
            let from = at % WIDTH + (places > 0 && at % WIDTH >= places) as usize;
            if from < WIDTH {
                let from = if REVERSE { WIDTH - 1 - from } else { from };
                shuffles[places][at] = (at % 16 / WIDTH * WIDTH + from) as u8;
            }
            entry += 1;
        }
        shuffles
    };
    load(&shuffles[usize::from(places)])
}

#[inline]
#[target_feature(enable = "avx2")]
fn any_bits(vector: __m256i) -> u64 {
    let mut lanes = [0i64; 4];
    store(&mut lanes, vector);
    (lanes[0] | lanes[1] | lanes[2] | lanes[3]) as u64
}

/// Returns a bound on the values' size.
#[inline]
#[target_feature(enable = "avx2")]
fn fold_eights<const SIGNED: bool>(lanes: &[u8], places: u8, values: &mut [i64]) -> u64 {
    let (shuffle, mut bound) = (without_point::<8, false>(places), _mm256_setzero_si256());
    for (lanes, values) in lanes.as_chunks::<64>().0.iter().zip(values.as_chunks_mut::<8>().0) {
        for (lanes, values) in lanes.as_chunks::<32>().0.iter().zip(values.as_chunks_mut::<4>().0) {
            let text = _mm256_shuffle_epi8(load(lanes), shuffle);
            let (fours, minus) = eight_bytes(text);
            let sizes = combined(fours, 10_000);
            bound = _mm256_or_si256(bound, sizes);
            store(values, if SIGNED { signed(sizes, minus) } else { sizes });
        }
    }
    any_bits(bound)
}

/// Returns a bound on the values' size.
#[inline]
#[target_feature(enable = "avx2")]
fn fold_sixteens(lanes: &[u8], places: u8, values: &mut [i64]) -> u64 {
    let (shuffle, mut bound) = (without_point::<16, true>(places), _mm256_setzero_si256());
    for (lanes, values) in
        lanes.as_chunks::<32>().0.as_chunks().0.iter().zip(values.as_chunks_mut::<4>().0)
    {
        let [first, second] = lanes;
        let (first, second) =
            (_mm256_shuffle_epi8(load(first), shuffle), _mm256_shuffle_epi8(load(second), shuffle));
        let low = _mm256_unpacklo_epi64(first, second);
        let goes_on = _mm256_cmpeq_epi64(non_digits(low), _mm256_setzero_si256());
        let high = _mm256_and_si256(_mm256_unpackhi_epi64(first, second), goes_on);
        let (low, low_minus) = eight_bytes(low);
        let (high, high_minus) = eight_bytes(high);
        let eights =
            _mm256_madd_epi16(_mm256_packus_epi32(low, high), _mm256_set1_epi32(10_000 << 16 | 1));
        let sizes = combined(_mm256_shuffle_epi32::<0b11_01_10_00>(eights), 100_000_000);
        bound = _mm256_or_si256(bound, sizes);
        // Unpacking left the tokens in the order 0, 2, 1, 3.
        let unordered = signed(sizes, _mm256_or_si256(low_minus, high_minus));
        store(values, _mm256_permute4x64_epi64::<0b11_01_10_00>(unordered));
    }
    any_bits(bound)
}
