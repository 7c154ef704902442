//! Writes numbers as a statement lays them out, through a buffer of fixed size.

use std::io::{self, Write};

use crate::number::power_of_ten;
use crate::problem::testing::{Sink, VALUES_PER_BATCH};

/// How much is collected for one write.
const BUFFER: usize = 64 << 10;

/// Holds the longest number, its separator, and the rest of a last store of eight bytes.
type Room = [u8; 64];

pub(super) struct Text<W> {
    out: W,
    buffer: Box<[u8]>,
    /// Every number in `buffer[..len]` is followed by its separator.
    len: usize,
    flushed: u64,
    batch: Box<[i128; VALUES_PER_BATCH]>,
    decimals: u8,
}

impl<W: Write> Text<W> {
    /// Each value gets exactly `decimals` places.
    pub fn new(out: W, decimals: u8) -> Text<W> {
        let buffer = vec![0; BUFFER + VALUES_PER_BATCH * size_of::<Room>()].into();
        Text { out, buffer, len: 0, flushed: 0, batch: Box::new([0; VALUES_PER_BATCH]), decimals }
    }

    /// The bytes so far.
    pub fn len(&self) -> u64 {
        self.flushed + self.len as u64
    }

    /// Writes a line of one or two counts.
    #[inline]
    pub fn counts(&mut self, counts: &[u64]) -> io::Result<()> {
        self.make_room()?;
        for &count in counts {
            let room = room_at(&mut self.buffer, self.len);
            self.len += with_space(put_whole(room, 0, count), room);
        }
        self.end_line();
        Ok(())
    }

    #[inline(never)]
    fn spell_batch(&mut self, count: usize) -> io::Result<()> {
        self.make_room()?;
        let (buffer, mut len, mut values) = (&mut *self.buffer, self.len, &self.batch[..count]);
        // Four values are looked up before any is stored. A load may have to wait until the address
        // of each earlier store is known, and here that depends on the load before.
        match self.decimals {
            0 => {
                while let [a, b, c, d, ref rest @ ..] = *values
                    && let (Some(a), Some(b)) = (small_word(a), small_word(b))
                    && let (Some(c), Some(d)) = (small_word(c), small_word(d))
                {
                    let room = room_at(buffer, len);
                    len += [a, b, c, d].into_iter().fold(0, |at, word| put_word(room, at, word));
                    values = rest;
                }
            }
            decimals @ 1..8 => {
                while let Some((four, rest)) = values.split_first_chunk::<4>()
                    && four.iter().all(|value| value.unsigned_abs() < u128::from(EIGHT_DIGITS))
                {
                    let split = |value: i128| (value < 0, digits_of((value as i32).unsigned_abs()));
                    for (negative, digits) in four.map(split) {
                        len += put_short_decimal(room_at(buffer, len), negative, digits, decimals);
                    }
                    values = rest;
                }
            }
            _ => {}
        }
        for &value in values {
            let room = room_at(buffer, len);
            len += match (self.decimals, small_word(value)) {
                (0, Some(word)) => put_word(room, 0, word),
                (0, None) => with_space(put_integer(room, value as i64), room),
                (decimals, _) => with_space(put_decimal(room, value, decimals), room),
            };
        }
        self.len = len;
        Ok(())
    }

    #[cold]
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.write_all(&self.buffer[..self.len])?;
        (self.flushed, self.len) = (self.len(), 0);
        Ok(())
    }

    #[inline(always)]
    fn make_room(&mut self) -> io::Result<()> {
        if self.len >= BUFFER { self.flush() } else { Ok(()) }
    }
}

impl<W: Write> Sink for Text<W> {
    /// Drawing and spelling are separate loops, so that neither waits for the other.
    #[inline(always)]
    fn batches(&mut self, mut count: u64, mut fill: impl FnMut(&mut [i128])) -> io::Result<()> {
        while count > 0 {
            let len = count.min(VALUES_PER_BATCH as u64) as usize;
            fill(&mut self.batch[..len]);
            self.spell_batch(len)?;
            count -= len as u64;
        }
        Ok(())
    }

    #[inline(always)]
    fn end_line(&mut self) {
        self.buffer[self.len - 1] = b'\n';
    }
}

/// The shortest spelling of `value` / 10^`decimals`.
pub(super) fn spelled(value: i128, decimals: u8) -> String {
    let mut room = [0; size_of::<Room>()];
    let end = put_decimal(&mut room, value, decimals);
    String::from_utf8_lossy(&room[..end]).trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[inline(always)]
fn room_at(buffer: &mut [u8], at: usize) -> &mut Room {
    buffer[at..].first_chunk_mut().expect("a batch fits")
}

/// The text of an integer up to 10,000 in size and a space, the first byte lowest, with their
/// length in the highest byte. That covers every statement's values.
#[inline(always)]
fn small_word(value: i128) -> Option<u64> {
    const LIMIT: usize = 10_000;
    static WORDS: [u64; 2 * LIMIT + 1] = {
        let (mut words, mut index) = ([0; 2 * LIMIT + 1], 0);
        while index <= 2 * LIMIT {
            let (mut size, mut word, mut len) = (index.abs_diff(LIMIT) as u64, b' ' as u64, 1);
            while size > 0 || len == 1 {
                (size, word, len) = (size / 10, word << 8 | (b'0' as u64 + size % 10), len + 1);
            }
            if index < LIMIT {
                (word, len) = (word << 8 | b'-' as u64, len + 1);
            }
            words[index] = word | len << 56;
            index += 1;
        }
        words
    };
    // An integer value fits 64 bits.
    WORDS.get(usize::try_from((value as u64).wrapping_add(LIMIT as u64)).ok()?).copied()
}

// Each `put` returns where its text ends. None branches on the sign or on a length of up to eight
// digits: in random values those cannot be predicted.

#[inline(always)]
fn put_word(room: &mut Room, at: usize, word: u64) -> usize {
    room[at..][..8].copy_from_slice(&word.to_le_bytes());
    at + (word >> 56) as usize % 8
}

#[inline(always)]
fn with_space(end: usize, room: &mut Room) -> usize {
    room[end] = b' ';
    end + 1
}

#[inline(always)]
fn put_integer(room: &mut Room, value: i64) -> usize {
    room[0] = b'-';
    put_whole(room, usize::from(value < 0), value.unsigned_abs())
}

/// `digits` come from [`digits_of`], and one or more stand before the point. Adds a space.
#[inline(always)]
fn put_short_decimal(room: &mut Room, negative: bool, digits: u64, decimals: u8) -> usize {
    let (sign, whole_len) = (usize::from(negative), 8 - usize::from(decimals));
    let zeros = (digits | 1 << (8 * whole_len - 8)).trailing_zeros() as usize / 8;
    let (text, point) = (digits | ASCII_ZEROS, (sign + whole_len - zeros) % 16);
    room[0] = b'-';
    room[sign..][..8].copy_from_slice(&(text >> (8 * zeros)).to_le_bytes());
    let fraction = text >> (8 * whole_len) << 8 | u64::from(b'.');
    room[point..][..8].copy_from_slice(&fraction.to_le_bytes());
    with_space(point + 1 + usize::from(decimals), room)
}

#[inline]
fn put_decimal(room: &mut Room, value: i128, decimals: u8) -> usize {
    let (size, unit) = (value.unsigned_abs(), power_of_ten(decimals));
    let whole = u64::try_from(size).map_or_else(|_| (size / u128::from(unit)) as u64, |s| s / unit);
    let fraction = (size as u64).wrapping_sub(whole.wrapping_mul(unit));
    room[0] = b'-';
    let point = put_whole(room, usize::from(value < 0), whole);
    // A leading 1 keeps the fraction's zeros, and then gives way to the point.
    let end = put_whole(room, point, unit + fraction);
    room[point] = b'.';
    end
}

const EIGHT_DIGITS: u64 = 100_000_000;
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

#[inline(always)]
fn put_whole(room: &mut Room, at: usize, value: u64) -> usize {
    if value >= EIGHT_DIGITS {
        return put_long(room, at, value);
    }
    let digits = digits_of(value as u32);
    let unused_bits = (digits | 1 << 56).trailing_zeros() & !7;
    room[at..][..8].copy_from_slice(&((digits | ASCII_ZEROS) >> unused_bits).to_le_bytes());
    at + 8 - unused_bits as usize / 8
}

#[inline(never)]
fn put_long(room: &mut Room, at: usize, value: u64) -> usize {
    let at = put_whole(room, at, value / EIGHT_DIGITS);
    let digits = digits_of((value % EIGHT_DIGITS) as u32) | ASCII_ZEROS;
    room[at..][..8].copy_from_slice(&digits.to_le_bytes());
    at + 8
}

/// The eight digits of `value`, one a byte, the first in the lowest byte.
#[inline(always)]
fn digits_of(value: u32) -> u64 {
    static FOUR_DIGITS: [u32; 10_000] = {
        let (mut table, mut n) = ([0; 10_000], 0);
        while n < 10_000 {
            table[n as usize] =
                (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
            n += 1;
        }
        table
    };
    let four = |value: u32| u64::from(FOUR_DIGITS[value as usize]);
    four(value / 10_000) | four(value % 10_000) << 32
}
