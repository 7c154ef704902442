//! Prints many small means at once. On tiny cases this costs more than reading and solving them,
//! so it takes no branch on a sign or a length, and divides for all before it spells any.

use super::{Mean, power_of_ten};

const MILLION: u64 = 1_000_000;

/// Holds a line of up to 13 + 6 digits, and the overhang of a word-sized store.
const ROOM: usize = 32;

/// Appends `sum / (count · 10^scale)` as [`Mean::push_fixed`] does, and a line end, for each count.
#[inline(always)]
pub(crate) fn push_mean_lines<const N: usize>(
    out: &mut Vec<u8>,
    sums: &[i64; N],
    counts: &[u32],
    scale: u8,
    places: u8,
) {
    let sums = &sums[..counts.len()];
    // These bounds keep a sum times 10^6, and a denominator, within 63 bits.
    let size_bits = sums.iter().fold(0, |bits, sum| bits | sum.unsigned_abs());
    if size_bits >= 1 << 43 || scale > 9 || !(1..=6).contains(&places) {
        for (&sum, &count) in sums.iter().zip(counts) {
            Mean { sum: sum.into(), count: count.into(), scale }.push_fixed(out, places);
            out.push(b'\n');
        }
        return;
    }
    let (unit, wanted, padding) =
        (power_of_ten(scale), power_of_ten(places), power_of_ten(6 - places));
    let (mut millionths, mut largest) = ([0; N], 0);
    for ((millionths, sum), &count) in millionths.iter_mut().zip(sums).zip(counts) {
        let (numerator, denominator) = (sum.unsigned_abs() * wanted, u64::from(count) * unit);
        let (scaled, rest) = (numerator / denominator, numerator % denominator);
        *millionths = (scaled + u64::from(2 * rest + scaled % 2 > denominator)) * padding;
        largest |= *millionths;
    }
    let mut signs = [0; N];
    for ((sign, &sum), &millionths) in signs.iter_mut().zip(sums).zip(&millionths) {
        *sign = usize::from((sum < 0) & (millionths != 0));
    }
    let lines = millionths.iter().zip(&signs[..counts.len()]);
    if largest < WHOLES.len() as u64 * MILLION {
        push_lines(
            out,
            lines,
            places,
            #[inline(always)]
            |millionths, room| {
                let (whole, fraction) =
                    (millionths as u32 / MILLION as u32, millionths as u32 % MILLION as u32);
                let spelling = WHOLES[whole as usize % WHOLES.len()];
                room[..8].copy_from_slice(&spelling);
                (usize::from(spelling[7] % 8), fraction)
            },
        );
    } else {
        push_lines(
            out,
            lines,
            places,
            #[inline(always)]
            |millionths, room| {
                (write_whole(millionths / MILLION, room), (millionths % MILLION) as u32)
            },
        );
    }
}

/// `whole_part` writes the digits before the point and the point, and returns their length and the
/// fraction.
#[inline(always)]
fn push_lines<'a>(
    out: &mut Vec<u8>,
    lines: impl ExactSizeIterator<Item = (&'a u64, &'a usize)>,
    places: u8,
    whole_part: impl Fn(u64, &mut [u8]) -> (usize, u32),
) {
    let mut len = out.len();
    out.resize(len + lines.len() * ROOM, 0);
    let (text, places) = (&mut out[..], usize::from(places) % 8);
    for (&millionths, &sign) in lines {
        let room = &mut text[len..len + ROOM];
        room[0] = b'-';
        let (whole_len, fraction) = whole_part(millionths, &mut room[sign % 2..]);
        let room = &mut room[sign % 2 + whole_len..];
        room[..4].copy_from_slice(&TRIPLES[fraction as usize / 1000 % 1024].to_le_bytes());
        room[3..7].copy_from_slice(&TRIPLES[fraction as usize % 1000].to_le_bytes());
        room[places] = b'\n';
        len += sign % 2 + whole_len + places + 1;
    }
    out.truncate(len);
}

#[inline(always)]
fn write_whole(whole: u64, room: &mut [u8]) -> usize {
    let len = if whole < MILLION {
        let digits = u64::from(TRIPLES[whole as usize / 1000])
            | u64::from(TRIPLES[whole as usize % 1000]) << 24;
        // The last digit stays, even if it is 0.
        let zeros = (digits & 0x0f_0f0f_0f0f | 1 << 40).trailing_zeros() as usize / 8;
        room[..8].copy_from_slice(&(digits >> (8 * zeros)).to_le_bytes());
        6 - zeros
    } else {
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(whole).as_bytes();
        room[..digits.len()].copy_from_slice(digits);
        digits.len()
    };
    room[len] = b'.';
    len + 1
}

/// The last three digits of each index in ASCII, the first in the lowest byte.
static TRIPLES: [u32; 1024] = {
    let mut triples = [0; 1024];
    let mut i = 0;
    while i < 1024 {
        triples[i as usize] = 0x30_3030 + i / 100 % 10 + ((i / 10 % 10) << 8) + ((i % 10) << 16);
        i += 1;
    }
    triples
};

/// Each index and a point, with the length of the two in the last byte.
static WHOLES: [[u8; 8]; 1024] = {
    let mut wholes = [[b'.'; 8]; 1024];
    let mut i = 0;
    while i < 1024 {
        let len = (i | 1usize).ilog10() as usize + 1;
        let (mut rest, mut at) = (i, len);
        while at > 0 {
            at -= 1;
            wholes[i][at] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        wholes[i][7] = len as u8 + 1;
        i += 1;
    }
    wholes
};
