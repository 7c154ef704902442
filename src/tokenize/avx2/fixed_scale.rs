//! Converts fixed_scale tokens in two steps: copy the bytes that end each into a lane of its own, last
//! byte first, and then fold the lanes into numbers.

use std::arch::x86_64::*;

use super::digits::{any_bits, combined, digits_and_signs, eight_bytes, non_digits};
use super::{load, store};
use crate::tokenize::SEGMENT_WORDS;
use crate::tokenize::convert::{Converted, FixedScale, ValueSink, Width};

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn convert(
    tokens: FixedScale<'_>,
    scratch: &mut [u8],
    sink: &mut dyn ValueSink,
) -> Converted {
    // Loads that straddle cache lines are slow.
    let misalignment = scratch.as_ptr().addr().wrapping_neg() % 32;
    let lanes = &mut scratch[misalignment..];
    let (count, bound) = match tokens.width {
        Width::Four => {
            let count = gather_by_table(tokens, &FOUR_BYTE_LANES, lanes);
            let values = sink.short(count.next_multiple_of(32));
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
            let (values, places) = (sink.long(count.next_multiple_of(8)), tokens.places);
            match tokens.has_signs {
                true => (count, fold_eights::<true>(lanes, places, values)),
                false => (count, fold_eights::<false>(lanes, places, values)),
            }
        }
        Width::Sixteen => {
            let count = gather_sixteens(tokens, lanes);
            lanes[16 * count..][..64].fill(0);
            let (values, places) = (sink.long(count.next_multiple_of(4)), tokens.places);
            match tokens.has_signs {
                true => (count, fold_sixteens::<true>(lanes, places, values)),
                false => (count, fold_sixteens::<false>(lanes, places, values)),
            }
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
    tokens: FixedScale<'_>,
    table: &LaneTable<SIZE>,
    lanes: &mut [u8],
) -> usize {
    const { assert!(SIZE == 16 || SIZE == 32) };
    assert!(lanes.len() >= (64 * tokens.ends.len() + 4) * (SIZE / 4));
    assert!(tokens.text.len() >= FixedScale::LEAD_IN + 64 * tokens.ends.len());
    // SAFETY: any eight bytes of a `u64` are valid as `u8`, and x86 puts the lowest bits first.
    let ends: &[u8] = unsafe {
        std::slice::from_raw_parts(tokens.ends.as_ptr().cast(), size_of_val(tokens.ends))
    };
    // An entry's offset has as many bits as its index, so it serves for both, and saves a shift.
    let offsets = &mut [0u16; 8 * SEGMENT_WORDS][..ends.len()];
    for (offset, &ends) in offsets.iter_mut().zip(ends) {
        *offset = u16::from(ends) * SIZE as u16;
    }
    let mut out = lanes.as_mut_ptr();
    for (word, offsets) in offsets.as_chunks::<8>().0.iter().enumerate() {
        for (part, &offset) in offsets.iter().enumerate() {
            let shuffle = table.0.as_ptr().cast::<u8>().wrapping_add(offset.into());
            // SAFETY: the load ends at `LEAD_IN + 64 * word + 8 * part + 8`, which is within the
            // text by the second assertion. `out` moves one lane for each bit of `ends` and a
            // store covers four, which is within `lanes` by the first. `shuffle` is an entry of the table.
            unsafe {
                let text = tokens.text.as_ptr().add(FixedScale::LEAD_IN - 8 + 64 * word + 8 * part);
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
                out = out.add(usize::from(offset).count_ones() as usize * (SIZE / 4));
            }
        }
    }
    (out.addr() - lanes.as_ptr().addr()) / (SIZE / 4)
}

/// Copies the 16 bytes that end each token, as they stand, into a lane. Returns how many.
#[inline]
#[target_feature(enable = "avx2,bmi1,popcnt")]
fn gather_sixteens(tokens: FixedScale<'_>, lanes: &mut [u8]) -> usize {
    assert!(lanes.len() >= 16 * (64 * tokens.ends.len() + 8));
    assert!(tokens.text.len() >= FixedScale::LEAD_IN + 64 * tokens.ends.len());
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
fn fold_sixteens<const SIGNED: bool>(lanes: &[u8], places: u8, values: &mut [i64]) -> u64 {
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
        let minus = _mm256_or_si256(low_minus, high_minus);
        let unordered = if SIGNED { signed(sizes, minus) } else { sizes };
        store(values, _mm256_permute4x64_epi64::<0b11_01_10_00>(unordered));
    }
    any_bits(bound)
}
