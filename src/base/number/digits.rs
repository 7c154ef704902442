//! Parses digits eight at a time, as the bytes of a 64-bit word.
//!
//! The words are loaded backwards from the last digit, so the text needs 40 bytes before that.

use std::ops::Range;

use super::power_of_ten;

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// Whether `token` starts with a minus sign, and the rest of it.
#[inline(always)]
pub(crate) fn split_minus(text: &[u8], token: Range<usize>) -> (bool, Range<usize>) {
    let is_negative = text[token.start] == b'-';
    (is_negative, token.start + usize::from(is_negative)..token.end)
}

/// The value of `digits`, or `None` if they are not all digits, or too many. No digits are 0.
#[inline(always)]
pub(crate) fn parse_digits(text: &[u8], digits: Range<usize>) -> Option<u128> {
    let (text, len) = (text.get(..digits.end)?.last_chunk()?, digits.end - digits.start);
    let join = |high: u64, low: u64| high * power_of_ten(8) + low;
    let shift = u128::from(power_of_ten(16));
    // Few values of a range up to 10^9 have under eight digits, so the branch is predictable.
    if len < 8 {
        groups(text, len).map(|[low]| low.into())
    } else if len <= 16 {
        groups(text, len).map(|[low, high]| join(high, low).into())
    } else if len <= 24 {
        let [low, middle, high] = groups(text, len)?;
        Some(u128::from(high) * shift + u128::from(join(middle, low)))
    } else if len <= 40 {
        let [first, second, third, fourth, fifth] = groups(text, len)?;
        let high = u128::from(fifth) * shift + u128::from(join(fourth, third));
        high.checked_mul(shift)?.checked_add(join(second, first).into())
    } else {
        None
    }
}

/// The last `len` bytes of `text` as numbers of eight digits, the least significant first.
#[inline(always)]
fn groups<const N: usize>(text: &[u8; 40], len: usize) -> Option<[u64; N]> {
    static MASKS: [[u8; 40]; 2] = [[0; 40], [0xff; 40]];
    let mask = &MASKS.as_flattened()[len..][..40];
    let (mut groups, mut non_digits) = ([0; N], 0);
    for (index, group) in groups.iter_mut().enumerate() {
        let word = |bytes: &[u8]| u64::from_le_bytes(bytes.as_chunks().0[4 - index]);
        let digits = (word(text) ^ (EACH_BYTE * u64::from(b'0'))) & word(mask);
        // A byte above 9 has its top bit set, before or after 118 is added.
        non_digits |= digits | digits.wrapping_add(EACH_BYTE * 118);
        // Each product joins neighbours: digits into pairs, those into fours, and those into one.
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        *group = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
    }
    (non_digits & (EACH_BYTE * 0x80) == 0).then_some(groups)
}

/// `1.25e-3` as the digits 125 and 5 places. `None` for any other spelling than one digit, a point,
/// more digits and a short exponent, or beyond 64 bits.
#[inline(always)]
pub(crate) fn parse_scientific(text: &[u8], token: Range<usize>) -> Option<(u64, u8)> {
    let [first @ b'0'..=b'9', b'.', rest @ ..] = &text[token.clone()] else { return None };
    let digit = |byte: u8| i32::from(byte - b'0');
    let (exponent, rest) = match *rest {
        [ref rest @ .., tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
            (10 * digit(tens) + digit(ones), rest)
        }
        [ref rest @ .., ones @ b'0'..=b'9'] => (digit(ones), rest),
        _ => return None,
    };
    let (exponent, len) = match rest {
        [fraction @ .., b'e' | b'E'] => (exponent, fraction.len()),
        // The two signs lie on either side of the comma.
        [fraction @ .., b'e' | b'E', sign @ (b'+' | b'-')] => {
            (exponent * (i32::from(b',') - i32::from(*sign)), fraction.len())
        }
        _ => return None,
    };
    if len > 18 {
        return None;
    }
    let fraction = parse_digits(text, token.start + 2..token.start + 2 + len)? as u64;
    let (digits, places) =
        (digit(*first) as u64 * power_of_ten(len as u8) + fraction, len as i32 - exponent);
    let zeros = u8::try_from(-places.min(0)).ok().filter(|&zeros| zeros <= 19)?;
    Some((digits.checked_mul(power_of_ten(zeros))?, places.max(0) as u8))
}
