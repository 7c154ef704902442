//! The number printer. A decimal is given as an integer: its value times 10^`places`.
//!
//! Digits come from tables and are stored eight bytes at a time. Short numbers take no branch on
//! their sign or length, which cannot be predicted in random data.

use std::hint::select_unpredictable;

use super::power_of_ten;

/// Space for any one number, a separator, and the excess of the last eight-byte store.
pub(crate) type Slot = [u8; 64];

const EIGHT_DIGITS: u64 = 100_000_000;
const SIXTEEN_DIGITS: u64 = EIGHT_DIGITS * EIGHT_DIGITS;
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The largest magnitude in the table of small integers.
const SMALL: u64 = 10_000;

#[inline(always)]
pub(crate) fn push_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Appends `value` / 10^`places` with exactly that many places, at most 18.
#[inline(always)]
pub(crate) fn push_decimal(out: &mut Vec<u8>, value: i128, places: u8) {
    let start = out.len();
    out.extend_from_slice(&[0; size_of::<Slot>()]);
    let len = write_decimal(slot_at(out, start), value, places);
    out.truncate(start + len);
}

/// The shortest text of `value` / 10^`places`, for a message.
#[cfg(feature = "cli")]
pub(crate) fn spelled(value: i128, places: u8) -> String {
    let digits = format!("{:01$}", value.unsigned_abs(), usize::from(places) + 1);
    let (whole, fraction) = digits.split_at(digits.len() - usize::from(places));
    let text = format!("{}{whole}.{fraction}", if value < 0 { "-" } else { "" });
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Writes each of `values` as [`push_decimal`] does, and `separator` after each. Returns the length.
///
/// `text` must hold a [`Slot`] at the start of each number.
#[inline(always)]
pub(crate) fn write_decimals<T: Copy>(
    text: &mut [u8],
    mut values: &[T],
    widen: impl Fn(T) -> i128,
    places: u8,
    separator: u8,
) -> usize {
    let mut len = 0;
    let small = |value| {
        within(widen(value), SMALL)
            .map(|value| SMALL_INTEGERS[SMALL.wrapping_add_signed(value) as usize])
    };
    if places == 0 && separator == b' ' {
        write_fours(text, &mut len, &mut values, small, |slot, entry| write_small(slot, 0, entry));
        let short = |value| {
            within(widen(value), EIGHT_DIGITS - 1)
                .map(|value| (value < 0, eight_digits(value.unsigned_abs())))
        };
        write_fours(text, &mut len, &mut values, short, |slot, (negative, digits)| {
            slot[0] = b'-';
            let end = write_eight(slot, negative.into(), digits);
            slot[end] = separator;
            end + 1
        });
    } else if (1..=8).contains(&places) {
        let (heads, fractions) = (&mut [0; BATCH], &mut [[0; 2]; BATCH]);
        while let Some((batch, rest)) = values.split_first_chunk()
            && split_decimals(batch, &widen, places, separator, heads, fractions)
        {
            // Space for the whole batch is checked once, and `% ROOM` then proves each store safe.
            let Some(space) = text[len..].first_chunk_mut::<{ ROOM + 64 }>() else { break };
            let mut at = 0;
            for (&head, &fraction) in heads.iter().zip(&*fractions) {
                at += write_parts(slot_at(space, at % ROOM), head, fraction, places, separator);
            }
            (len, values) = (len + at, rest);
        }
    }
    for &value in values {
        let slot = slot_at(text, len);
        let end = match (places == 0).then(|| small(value)).flatten() {
            Some(entry) => write_small(slot, 0, entry) - 1,
            None => write_decimal(slot, widen(value), places),
        };
        slot[end] = separator;
        len += end + 1;
    }
    len
}

/// How many short decimals are split at once, and a power of two that is more than their text takes.
const BATCH: usize = 16;
const ROOM: usize = BATCH * 16;

/// So many places fit one store of eight bytes, together with the point and a separator.
const FEW_PLACES: u8 = 6;

/// Splits each of `values` into a head, which is its whole part with the sign in the top bit, and the
/// text of eight places. Up to [`FEW_PLACES`], that text also has the point and `separator`. Returns `false` unless every whole part is less than [`SMALL`].
///
/// These loops are vectorised, which is why they divide by multiplying.
#[inline(always)]
fn split_decimals<T: Copy>(
    values: &[T; BATCH],
    widen: impl Fn(T) -> i128,
    places: u8,
    separator: u8,
    heads: &mut [u32; BATCH],
    fractions: &mut [[u32; 2]; BATCH],
) -> bool {
    // Added to this, a number below 2^51 is rounded to an integer, which is then the low bits.
    const SHIFT: f64 = (3u64 << 51) as f64;
    let (unit, padding) = (power_of_ten(places) as u32, power_of_ten(8 - places) as u32);
    // A 0 before the places, and the first 0 after them, are turned into the point and the separator.
    let (padding, marks) = match places <= FEW_PLACES {
        true => {
            (padding / 10, u64::from(b'0' ^ b'.') | u64::from(b'0' ^ separator) << (8 * places + 8))
        }
        false => (padding, 0),
    };
    let (limit, inverse) = (SMALL * u64::from(unit) - 1, 1.0 / f64::from(unit));
    let mut all_fit = true;
    for ((head, halves), &value) in heads.iter_mut().zip(&mut *fractions).zip(values) {
        all_fit &= within(widen(value), limit).is_some();
        let value = widen(value) as i64;
        let magnitude = value.unsigned_abs();
        // With half a unit added, the quotient is further from an integer than its error can reach.
        let exact = f64::from_bits(SHIFT.to_bits() | magnitude) - SHIFT;
        let whole = ((exact + 0.5) * inverse - 0.5 + SHIFT).to_bits() as u32;
        let fraction = (magnitude as u32).wrapping_sub(whole.wrapping_mul(unit));
        let fraction = fraction.wrapping_mul(padding);
        *head = whole | u32::from(value < 0) << 31;
        *halves = [fraction / 10_000, fraction % 10_000];
    }
    for four in fractions.as_flattened_mut() {
        // Below 10,000, these products and shifts divide by 100, and each half by 10.
        let hundreds = four.wrapping_mul(5243) >> 19;
        let pairs = hundreds | four.wrapping_sub(100 * hundreds) << 16;
        let tens = pairs.wrapping_mul(103) >> 10 & 0x000f_000f;
        *four = tens | pairs.wrapping_sub(10 * tens) << 8 | ASCII_ZEROS as u32;
    }
    for [first, second] in fractions {
        (*first, *second) = (*first ^ marks as u32, *second ^ (marks >> 32) as u32);
    }
    all_fit
}

/// Writes what [`split_decimals`] gave and `separator`, and returns their length.
#[inline(always)]
fn write_parts(slot: &mut Slot, head: u32, fraction: [u32; 2], places: u8, separator: u8) -> usize {
    slot[0] = b'-';
    let whole = SMALL_INTEGERS[SMALL as usize + usize::from(head as u16)];
    let point = write_small(slot, (head >> 31) as usize, whole.wrapping_sub(1 << 56));
    let (fraction, end) = (fraction.map(u32::to_le_bytes), point + 1 + usize::from(places) % 16);
    if places <= FEW_PLACES {
        slot[point..][..8].copy_from_slice(fraction.as_flattened());
    } else {
        slot[point + 1..][..8].copy_from_slice(fraction.as_flattened());
        (slot[point], slot[end]) = (b'.', separator);
    }
    end + 1
}

/// Takes four values at a time for as long as `look_up` accepts all four.
///
/// Four are looked up before any is stored, because a load may have to wait until the address of
/// each earlier store is known, and here that address depends on the loads before it.
#[inline(always)]
fn write_fours<T: Copy, Digits>(
    text: &mut [u8],
    len: &mut usize,
    values: &mut &[T],
    look_up: impl Fn(T) -> Option<Digits>,
    store: impl Fn(&mut Slot, Digits) -> usize,
) {
    while let [a, b, c, d, ref rest @ ..] = **values
        && let (Some(a), Some(b)) = (look_up(a), look_up(b))
        && let (Some(c), Some(d)) = (look_up(c), look_up(d))
        && let Some(space) = text[*len..].first_chunk_mut::<128>()
    {
        let mut at = store(slot_at(space, 0), a);
        at += store(slot_at(space, at), b);
        at += store(slot_at(space, at), c);
        *len += at + store(slot_at(space, at), d);
        *values = rest;
    }
}

/// `value`, if its magnitude is at most `limit`.
#[inline(always)]
fn within(value: i128, limit: u64) -> Option<i64> {
    i64::try_from(value).ok().filter(|&value| limit.wrapping_add_signed(value) <= 2 * limit)
}

/// Writes what [`push_decimal`] appends, and returns its length.
#[inline(always)]
pub(crate) fn write_decimal(slot: &mut Slot, value: i128, places: u8) -> usize {
    slot[0] = b'-';
    let (sign, magnitude) = (usize::from(value < 0), value.unsigned_abs());
    if places == 0 {
        return write_unsigned(slot, sign, magnitude);
    }
    let unit = power_of_ten(places);
    let whole = u64::try_from(magnitude)
        .map_or_else(|_| magnitude / u128::from(unit), |narrow| (narrow / unit).into());
    let fraction = (magnitude as u64).wrapping_sub((whole as u64).wrapping_mul(unit));
    let point = write_unsigned(slot, sign, whole);
    // A leading 1 keeps the fraction's zeros. The point then overwrites it.
    let end = write_unsigned(slot, point, (unit + fraction).into());
    slot[point] = b'.';
    end
}

#[inline(always)]
fn slot_at(text: &mut [u8], at: usize) -> &mut Slot {
    text[at..].first_chunk_mut().expect("the caller made space")
}

/// Writes `value` at `at`, and returns where it ends.
#[inline(always)]
fn write_unsigned(slot: &mut Slot, at: usize, value: u128) -> usize {
    let Ok(value) = u64::try_from(value) else { return write_wide(slot, at, value) };
    // This bound is not a power of ten, so that few values of a usual range lie on its other side.
    if value < 1 << 24 {
        write_eight(slot, at, eight_digits(value))
    } else if value < SIXTEEN_DIGITS {
        let [high, low] = sixteen_digits(value);
        let at = write_eight(slot, at, select_unpredictable(high == 0, low, high));
        slot[at..][..8].copy_from_slice(&(low | ASCII_ZEROS).to_le_bytes());
        at + 8 * usize::from(high != 0)
    } else {
        let low = sixteen_digits(value % SIXTEEN_DIGITS).map(|digits| digits | ASCII_ZEROS);
        // Later loads may wait for the length, and comparing gives it sooner than the digits do.
        let len = 1 + [17, 18, 19]
            .map(|zeros| usize::from(value >= 10u64.pow(zeros)))
            .iter()
            .sum::<usize>();
        let high = FOUR_DIGITS[(value / SIXTEEN_DIGITS) as usize] | ASCII_ZEROS as u32;
        slot[at..][..4].copy_from_slice(&(high >> (32 - 8 * len)).to_le_bytes());
        let at = at + len;
        slot[at..][..16].copy_from_slice(low.map(u64::to_le_bytes).as_flattened());
        at + 16
    }
}

#[inline(never)]
fn write_wide(slot: &mut Slot, at: usize, value: u128) -> usize {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(value).as_bytes();
    slot[at..][..digits.len()].copy_from_slice(digits);
    at + digits.len()
}

/// Writes [`eight_digits`] at `at` without their leading zeros, and returns where they end.
#[inline(always)]
fn write_eight(slot: &mut Slot, at: usize, digits: u64) -> usize {
    // The last digit stays, even if it is 0.
    let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    slot[at..][..8].copy_from_slice(&((digits | ASCII_ZEROS) >> (8 * zeros)).to_le_bytes());
    at + 8 - zeros
}

/// Writes an entry of [`SMALL_INTEGERS`] at `at`, and returns where it ends.
#[inline(always)]
fn write_small(slot: &mut Slot, at: usize, entry: u64) -> usize {
    slot[at..][..8].copy_from_slice(&entry.to_le_bytes());
    at + (entry >> 56) as usize % 8
}

#[inline(always)]
fn sixteen_digits(value: u64) -> [u64; 2] {
    [eight_digits(value / EIGHT_DIGITS), eight_digits(value % EIGHT_DIGITS)]
}

/// The digits of a value below 10^8, one in each byte, the first in the lowest.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    let four = |value: u32| u64::from(FOUR_DIGITS[value as usize]);
    four(value as u32 / 10_000) | four(value as u32 % 10_000) << 32
}

static FOUR_DIGITS: [u32; 10_000] = {
    let (mut table, mut n) = ([0; 10_000], 0);
    while n < 10_000 {
        table[n as usize] = (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
        n += 1;
    }
    table
};

/// For each integer from -`SMALL` to `SMALL`: its text and a space, from the lowest byte up, and
/// their length in the highest byte.
static SMALL_INTEGERS: [u64; 2 * SMALL as usize + 1] = {
    let (mut table, mut index) = ([0; _], 0u64);
    while index <= 2 * SMALL {
        let (mut rest, mut text, mut len) = (index.abs_diff(SMALL), b' ' as u64, 1);
        while rest > 0 || len == 1 {
            (rest, text, len) = (rest / 10, text << 8 | (b'0' as u64 + rest % 10), len + 1);
        }
        if index < SMALL {
            (text, len) = (text << 8 | b'-' as u64, len + 1);
        }
        table[index as usize] = text | len << 56;
        index += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_of_every_length_are_printed_as_format_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..19 * 128 {
            let (places, bits) = (round % 19, round / 19);
            let edge = 10i128.pow(bits as u32 % 39);
            let mut values: Vec<_> = (0..41).map(|_| rng.i128(..) >> bits).collect();
            // Whole numbers and their neighbours are where a division can err.
            let unit = 10i128.pow(places as u32);
            for value in values.iter_mut().step_by(2) {
                *value = (*value / unit * unit).saturating_add(rng.i128(-1..=1));
            }
            values.extend([edge - 1, -edge, edge, edge + 1, 0, i128::MIN]);
            values.rotate_left(41 * rng.usize(..2));
            let expected = values.iter().map(|value| {
                let mut text = format!("{:01$}", value.unsigned_abs(), places + 1);
                text.insert_str(text.len() - places, if places > 0 { "." } else { "" });
                format!("{}{text} ", if *value < 0 { "-" } else { "" })
            });
            let mut text = [0; 48 * size_of::<Slot>()];
            let len = write_decimals(&mut text, &values, |value| value, places as u8, b' ');
            assert_eq!(str::from_utf8(&text[..len]), Ok(&*expected.collect::<String>()));
        }
    }
}
