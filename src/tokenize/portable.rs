//! The back end for any processor: eight bytes at a time in ordinary registers.

use super::convert::{Converted, FixedScale, ValueSink};
use super::mixed_scale::{Extent, Parts, REACH, UNREAD};
use super::set_bits;
use crate::number::{MAX_PLACES, power_of_ten};

const ONES: u64 = u64::from_le_bytes([1; 8]);

#[inline(never)]
pub(super) fn run<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline(always)]
pub(super) fn extract_bits(bits: u64, mask: u64) -> u64 {
    let (mut rest, mut packed) = (bits & mask, 0);
    while rest != 0 {
        packed |= 1 << (mask & (rest - 1) & !rest).count_ones();
        rest &= rest - 1;
    }
    packed
}

pub(super) fn classify(rows: &[[u8; 64]], [numeric, blank, stop]: [&mut [u64]; 3]) {
    for (i, row) in rows.iter().enumerate() {
        numeric[i] = bitmap(row, |byte| byte.wrapping_sub(b'-') <= b'9' - b'-');
        blank[i] = bitmap(row, |byte| is_any(byte, b" \t\n\x0c-/"));
        stop[i] = bitmap(row, |byte| is_any(byte, b"\n\r./"));
    }
}

/// Without branches, so that the compiler can use whatever vectors the target has.
#[inline(always)]
fn is_any<const N: usize>(byte: u8, set: &[u8; N]) -> bool {
    set.iter().fold(false, |any, &member| any | (byte == member))
}

#[inline(always)]
fn bitmap(row: &[u8; 64], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; 64];
    for (flag, &byte) in flags.iter_mut().zip(row) {
        *flag = u8::from(test(byte));
    }
    // The product gathers the low bit of each byte in the top byte.
    let pack =
        |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, flags| bits << 8 | pack(flags))
}

pub(super) fn convert(tokens: FixedScale<'_>, sink: &mut dyn ValueSink) -> Converted {
    let values = sink.long(32 * tokens.ends.len());
    let (text, places) = (tokens.text, usize::from(tokens.places));
    let (mut count, mut bound) = (0, 0);
    set_bits(tokens.ends).for_each(|bit| {
        let end = FixedScale::LEAD_IN + bit;
        let whole_end = end - places - usize::from(places > 0);
        let len = digits_before(text, whole_end, end - FixedScale::LEAD_IN);
        let mut size = number_before(text, whole_end, len);
        if places > 0 {
            size = size * power_of_ten(tokens.places) + number_before(text, end, places);
        }
        let sign = -i64::from(text[(whole_end - len).saturating_sub(1)] == b'-' && len < 16);
        values[count] = (size as i64 ^ sign) - sign;
        (count, bound) = (count + 1, bound | size);
    });
    Converted { count, is_short: false, bound }
}

pub(super) fn split(buffer: &[u8], anchors: &[[u32; 4]], quartets: &mut [Parts]) -> Extent {
    let mut extent = Extent::default();
    for (anchors, quartet) in anchors.iter().zip(quartets) {
        for (lane, anchor) in anchors.map(|anchor| anchor as usize).into_iter().enumerate() {
            let len = digits_before(buffer, anchor, 0);
            let after = if buffer[anchor] == b'.' { &buffer[anchor + 1..] } else { &[] };
            let written = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let mut places = written;
            while places > 0 && after[places - 1] == b'0' {
                places -= 1;
            }
            if len <= 19 && places <= MAX_PLACES.into() && written < REACH {
                let fraction = number_before(buffer, anchor + 1 + places, places);
                quartet.whole[lane] = number_before(buffer, anchor, len);
                quartet.fraction[lane] = fraction * power_of_ten(MAX_PLACES - places as u8);
                quartet.sign[lane] = -i64::from(buffer[anchor - len - 1] == b'-');
                extent.places = extent.places.max(places as u8);
            } else {
                quartet.whole[lane] = UNREAD;
            }
            extent.whole_bits |= quartet.whole[lane];
        }
    }
    extent
}

/// How many digits end at `end` in a regular token that starts at `floor` or later.
#[inline(always)]
fn digits_before(text: &[u8], end: usize, floor: usize) -> usize {
    // Of the regular bytes, only digits have this bit.
    let len = (!word_before(text, end) & (ONES << 4)).leading_zeros() as usize / 8;
    match len {
        8 => 8 + text[floor..end - 8].iter().rev().take_while(|byte| byte.is_ascii_digit()).count(),
        _ => len,
    }
}

/// The eight bytes that end at `end`, with zeros for any before the text.
#[inline(always)]
fn word_before(text: &[u8], end: usize) -> u64 {
    match text[..end].last_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => text[..end].iter().fold(0, |word, &byte| word >> 8 | u64::from(byte) << 56),
    }
}

/// The value of the `len` ≤ 19 digits that end at `end`.
#[inline(always)]
fn number_before(text: &[u8], end: usize, len: usize) -> u64 {
    let eight = |skipped: usize| {
        let len = len.saturating_sub(skipped).min(8) as u32;
        let mask = (ONES * 0x0f).unbounded_shl(64 - 8 * len);
        let digits = word_before(text, end.saturating_sub(skipped)) & mask;
        let twos = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
        fours.wrapping_mul(10_000 << 32 | 1) >> 32
    };
    if len <= 8 {
        return eight(0);
    }
    eight(0) + eight(8) * power_of_ten(8) + eight(16) * power_of_ten(16)
}
