//! Numbers as text. Fixed places come from integer arithmetic, never from a float.

use ethnum::U256;

use super::{Mean, power_of_ten};

const MILLION: u64 = 1_000_000;

/// Holds any 64-bit number of millionths, a line end, and the overhang of a word-sized store.
const SHORT_ROOM: usize = 32;

#[inline(always)]
pub(crate) fn push_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

impl Mean {
    /// Appends the value to `places` places, rounded half to even, and never as a negative zero.
    pub fn push_fixed(&self, out: &mut Vec<u8>, places: u8) {
        match self.to_millionths(places) {
            Some(millionths) => {
                let mut room = [0; SHORT_ROOM];
                let len = write_millionths::<6>(&mut room, millionths, places);
                out.extend_from_slice(&room[..len]);
            }
            None => self.push_fixed_wide(out, places),
        }
    }

    /// Appends each mean as [`Mean::push_fixed`] does, and a line end after each.
    ///
    /// On tiny cases this is most of the work. Dividing for all first lets the divisions overlap.
    #[inline(always)]
    pub fn push_lines<'a>(
        means: impl Iterator<Item = &'a Mean> + Clone,
        out: &mut Vec<u8>,
        places: u8,
    ) {
        const BATCH: usize = 64;
        let (mut millionths, mut count) = ([0; BATCH], 0);
        let mut rest = means.clone();
        for mean in means.take(BATCH) {
            let Some(value) = mean.to_millionths(places) else { break };
            (millionths[count], count) = (value, count + 1);
            rest.next();
        }
        let millionths = &millionths[..count];
        if millionths.iter().fold(0, |any, value| any | value.unsigned_abs()) < 1000 * MILLION {
            push_millionths::<3>(millionths, out, places);
        } else {
            push_millionths::<6>(millionths, out, places);
        }
        for mean in rest {
            mean.push_fixed(out, places);
            out.push(b'\n');
        }
    }

    /// The rounded value times 10^6, if it has 1 to 6 places and 64 bits are enough to find it.
    #[inline(always)]
    fn to_millionths(self, places: u8) -> Option<i64> {
        let sum = self.small_sum().filter(|sum| sum.unsigned_abs() < 1 << 43)?;
        if self.scale > 6 || !(1..=6).contains(&places) {
            return None;
        }
        let denominator = self.count * power_of_ten(self.scale);
        let scaled = sum.unsigned_abs() * power_of_ten(places);
        let (scaled, rest) = (scaled / denominator, scaled % denominator);
        let scaled = scaled + u64::from(2 * rest + scaled % 2 > denominator);
        Some((scaled * power_of_ten(6 - places)) as i64 * (sum >> 63 | 1))
    }

    fn push_fixed_wide(&self, out: &mut Vec<u8>, places: u8) {
        let (unit, denominator) = (power_of_ten(places), U256::from(self.denominator()));
        let (scaled, rest) = self.sum.unsigned_abs().wrapping_mul(unit.into()).div_rem(denominator);
        let scaled = scaled + u128::from((rest << 1) + (scaled & 1) > denominator);
        if self.sum < 0 && scaled != 0 {
            out.push(b'-');
        }
        let (whole, fraction) = scaled.div_rem(unit.into());
        push_wide(out, whole);
        if places > 0 {
            // A leading 1 keeps the fraction's zeros, and then gives way to the point.
            let point = out.len();
            push_integer(out, unit + fraction.as_u64());
            out[point] = b'.';
        }
    }

    /// Appends the fraction in lowest terms: `52/9`, or `4`.
    pub fn push_exact(&self, out: &mut Vec<u8>) {
        let (size, denominator) = self.lowest_terms();
        if self.sum < 0 {
            out.push(b'-');
        }
        push_wide(out, size);
        if denominator != 1 {
            out.push(b'/');
            push_wide(out, denominator.into());
        }
    }

    /// Appends the shortest spelling of the nearest double.
    pub fn push_double(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(ryu::Buffer::new().format_finite(self.to_f64()).as_bytes());
    }
}

/// `DIGITS` is 3 if no value has more before its point, or else 6.
#[inline(always)]
fn push_millionths<const DIGITS: usize>(values: &[i64], out: &mut Vec<u8>, places: u8) {
    let mut len = out.len();
    out.resize(len + values.len() * SHORT_ROOM, 0);
    let text = &mut out[..];
    for &millionths in values {
        let room = text[len..].first_chunk_mut().expect("each line has that much room");
        let end = write_millionths::<DIGITS>(room, millionths, places);
        room[end % SHORT_ROOM] = b'\n';
        len += end + 1;
    }
    out.truncate(len);
}

/// Returns the length.
///
/// Takes no branch on the sign, or on a length of up to six digits before the point: on tiny cases
/// those are unpredictable, and would cost more than the solving.
#[inline(always)]
fn write_millionths<const DIGITS: usize>(
    room: &mut [u8; SHORT_ROOM],
    millionths: i64,
    places: u8,
) -> usize {
    let size = if DIGITS == 3 {
        u64::from(millionths.unsigned_abs() as u32)
    } else {
        millionths.unsigned_abs()
    };
    let (whole, fraction) = (size / MILLION, size % MILLION);
    room[0] = b'-';
    let first = usize::from(millionths < 0);
    let point = if whole < MILLION {
        let digits = if DIGITS == 3 { three_digits(whole as u32) } else { six_digits(whole) };
        // The last digit stays, even if it is 0.
        let zeros = (digits & 0x0f_0f0f_0f0f | 1 << (8 * DIGITS - 8)).trailing_zeros() as usize / 8;
        room[first..][..8].copy_from_slice(&(digits >> (8 * zeros)).to_le_bytes());
        first + DIGITS - zeros
    } else {
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(whole).as_bytes();
        room[first..][..digits.len()].copy_from_slice(digits);
        first + digits.len()
    };
    room[point..][..8]
        .copy_from_slice(&(six_digits(fraction) << 8 | u64::from(b'.')).to_le_bytes());
    point + 1 + usize::from(places)
}

/// The six digits of `value` < 10^6 in ASCII, the first in the lowest byte.
#[inline(always)]
fn six_digits(value: u64) -> u64 {
    three_digits(value as u32 / 1000) | three_digits(value as u32 % 1000) << 24
}

#[inline(always)]
fn three_digits(value: u32) -> u64 {
    static TRIPLES: [u32; 1024] = {
        let mut triples = [0; 1024];
        let mut i = 0;
        while i < 1000 {
            triples[i as usize] = 0x30_3030 + i / 100 + ((i / 10 % 10) << 8) + ((i % 10) << 16);
            i += 1;
        }
        triples
    };
    TRIPLES[value as usize % 1024].into()
}

fn push_wide(out: &mut Vec<u8>, value: U256) {
    if let Ok(value) = u64::try_from(value) {
        return push_integer(out, value);
    }
    let unit = power_of_ten(18);
    let (high, low) = value.div_rem(unit.into());
    push_wide(out, high);
    out.extend_from_slice(&itoa::Buffer::new().format(unit + low.as_u64()).as_bytes()[1..]);
}
