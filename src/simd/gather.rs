//! The ways to implement [`Simd::gather`].

use std::mem::MaybeUninit;

use super::vector::{Simd, Vector};

/// The bytes of text that must precede the first word of token ends.
pub(crate) const LEAD_IN: usize = 16;

/// The room that [`Simd::gather`] needs for `words` words of ends: a lane for every bit, which
/// spares it a count, and more for stores past the last lane.
pub(crate) const fn lanes_len(words: usize, width: usize) -> usize {
    width * 64 * words + 256
}

/// The room that [`Simd::gather_sparse`] needs for `words` words of ends: four values for each twelve
/// bytes of text.
pub(crate) const fn sparse_len(words: usize) -> usize {
    words / 3 * 64
}

#[inline(always)]
pub(super) fn check_lengths(text: &[u8], ends: &[u64], lanes: &[u8], width: usize) {
    assert!(text.len() >= LEAD_IN + 64 * ends.len());
    assert!(lanes.len() >= lanes_len(ends.len(), width));
}

/// For each pattern of ends in a step of text, the shuffle that moves the tokens that end there into
/// lanes. It applies to the 16 bytes that end with the step. Ends never touch, so a step of eight
/// bytes has four at most, and one of twelve has six.
#[repr(align(32))]
struct Shuffles<const SIZE: usize, const PATTERNS: usize>([[u8; SIZE]; PATTERNS]);

static FOUR_BYTE_LANES: Shuffles<16, 256> = Shuffles::new(4);
static EIGHT_BYTE_LANES: Shuffles<32, 256> = Shuffles::new(8);
/// Only 377 of these patterns can occur, so little of the table is ever in the cache.
static LONG_STEPS: Shuffles<32, 4096> = Shuffles::new(4);

impl<const SIZE: usize, const PATTERNS: usize> Shuffles<SIZE, PATTERNS> {
    const fn new(width: usize) -> Self {
        let mut table = [[0x80; SIZE]; PATTERNS];
        let mut ends = 0;
        while ends < PATTERNS {
            let (mut rest, mut at) = (if ends & ends << 1 == 0 { ends } else { 0 }, 0);
            while rest != 0 {
                let last = 15 - PATTERNS.ilog2() + rest.trailing_zeros();
                let back = if width == 4 { at % 4 } else { width - 1 - at % width };
                table[ends][at] = last as u8 - back as u8;
                at += 1;
                if at % width == 0 {
                    rest &= rest - 1;
                }
            }
            ends += 1;
        }
        Shuffles(table)
    }
}

/// One table look-up and shuffle for each twelve bytes of text, into lanes of 4 bytes. It takes
/// vectors of 32 bytes, and three words at a time.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn by_long_steps<S: Simd>(
    simd: S,
    text: &[u8],
    ends: &[[u64; 3]],
    lanes: &mut [u8],
) -> usize {
    check_lengths(text, ends.as_flattened(), lanes, 4);
    assert!(S::BYTES == 32);
    let (mut from, mut out) = (text[LEAD_IN - 4..].as_ptr(), lanes.as_mut_ptr());
    for ends in ends.chunks(TRIPLES) {
        let room = &mut [MaybeUninit::uninit(); TRIPLES];
        for offsets in long_step_offsets::<S, false>(simd, ends, room) {
            for &offset in offsets {
                // SAFETY: `from` moves one byte for each bit of `ends`, and `out` one lane for each
                // set bit. The load ends with the step and the store covers eight lanes, for which
                // `check_lengths` found room. `offset` is that of an entry.
                unsafe {
                    let bytes = simd.splat_row(from.cast::<[u8; 16]>().read());
                    let entry = LONG_STEPS.0.as_ptr().byte_add(8 * usize::from(offset));
                    let lanes = bytes.shuffle(entry.cast::<S::Vector>().read_unaligned());
                    out.cast::<S::Vector>().write_unaligned(lanes);
                    from = from.add(12);
                    out = out.add(4 * usize::from(offset).count_ones() as usize);
                }
            }
        }
    }
    (out.addr() - lanes.as_ptr().addr()) / 4
}

/// The same steps, but a row for each, as far as no step has more than four tokens. The vectors are
/// then full enough to be converted at once, which saves storing and loading their lanes.
#[inline(always)]
pub(super) fn by_rows<S: Simd>(
    simd: S,
    text: &[u8],
    ends: &[[u64; 3]],
    values: &mut [i32],
    convert: impl Fn(S::Vector) -> S::Vector,
) -> (usize, usize) {
    assert!(text.len() >= LEAD_IN + 192 * ends.len() && values.len() >= sparse_len(3 * ends.len()));
    let (mut from, mut out) = (text[LEAD_IN - 4..].as_ptr(), values.as_mut_ptr());
    let room = &mut [MaybeUninit::uninit(); TRIPLES];
    let offsets = long_step_offsets::<S, true>(simd, ends, room);
    for offsets in offsets {
        for offsets in offsets.chunks_exact(S::BYTES / 16) {
            let entries = LONG_STEPS.0.as_ptr().cast::<[u8; 16]>();
            // SAFETY: each load ends with its step, and `from` moves one byte for each bit of `ends`.
            // `out` moves at most four values for each step, which is what a store covers. The
            // assertion found room for both. Each offset is that of an entry.
            unsafe {
                let bytes = simd.join_rows(
                    #[inline(always)]
                    |row| from.add(12 * row).cast::<[u8; 16]>().read(),
                );
                let indices = simd.join_rows(
                    #[inline(always)]
                    |row| entries.byte_add(8 * usize::from(offsets[row])).read(),
                );
                let mut rows = [0; 8];
                convert(bytes.shuffle(indices)).store(&mut rows);
                for (&row, &offset) in rows.as_chunks::<4>().0.iter().zip(offsets) {
                    out.cast::<[i32; 4]>().write(row);
                    out = out.add(usize::from(offset).count_ones() as usize);
                }
                from = from.add(12 * offsets.len());
            }
        }
    }
    (3 * offsets.len(), (out.addr() - values.as_ptr().addr()) / 4)
}

/// How many triples of words have their offsets found in one go.
const TRIPLES: usize = 40;

/// For each step of the first triples of `ends`, the offset of its entry in [`LONG_STEPS`], in units of
/// 8 bytes. An offset has as many set bits as the step has tokens, so it serves to count them too.
/// If `SPARSE`, the list stops before a triple in which a step has more than four.
///
/// `room` starts uninitialised, because clearing it would be a twentieth of the work.
#[inline(always)]
fn long_step_offsets<'a, S: Simd, const SPARSE: bool>(
    simd: S,
    ends: &[[u64; 3]],
    room: &'a mut [MaybeUninit<[u16; 16]>; TRIPLES],
) -> &'a [[u16; 16]] {
    let mut len = 0;
    'triples: for (slot, ends) in room.iter_mut().zip(ends) {
        let mut offsets = [0; 16];
        for row in (0..2).step_by(S::BYTES / 16) {
            let fields = twelve_bit_fields(simd, ends, row);
            if SPARSE && any_has_five_bits(simd, fields) {
                break 'triples;
            }
            fields.store(&mut offsets[8 * row..]);
        }
        slot.write(offsets);
        len += 1;
    }
    // SAFETY: the first `len` slots have been written.
    unsafe { std::slice::from_raw_parts(room.as_ptr().cast(), len) }
}

/// Four times each twelve bits of `words`, in lanes of 16 bits. That makes two rows, of which the
/// vector has those from `first_row` on.
#[inline(always)]
fn twelve_bit_fields<S: Simd>(simd: S, words: &[u64; 3], first_row: usize) -> S::Vector {
    // Three bytes hold two fields. The second row starts with the second word.
    const PAIRS: [u8; 32] = [
        0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11, 12,
        13, 14, 14, 15,
    ];
    let rows = simd.load_rows(
        #[inline(always)]
        |row| &words[first_row + row..],
    );
    let pairs = rows.shuffle(simd.load(&PAIRS[16 * first_row..]));
    (pairs.shl64(2) & simd.splat32(0xfff << 2)) | (pairs.shr64(2) & simd.splat32(0xfff << 18))
}

/// Whether any 16-bit lane has more than four set bits.
#[inline(always)]
fn any_has_five_bits<S: Simd>(simd: S, lanes: S::Vector) -> bool {
    let counts = simd.splat_row([0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]);
    let (low, high) = (lanes & simd.splat8(15), lanes.shr64(4) & simd.splat8(15));
    let bytes = counts.shuffle(low).add8(counts.shuffle(high));
    !bytes.add8(bytes.shr64(8)).gt8(simd.splat32(0x7f04_7f04)).is_zero()
}

/// One table look-up and shuffle for each eight bytes of text. For lanes of 4 or 8 bytes.
#[inline(always)]
pub(super) fn by_shuffling<S: Simd, const WIDTH: usize>(
    simd: S,
    text: &[u8],
    ends: &[u64],
    lanes: &mut [u8],
) -> usize {
    check_lengths(text, ends, lanes, WIDTH);
    let table = match WIDTH {
        4 => FOUR_BYTE_LANES.0.as_flattened(),
        _ => EIGHT_BYTE_LANES.0.as_flattened(),
    };
    assert!(table.len() == 256 * 4 * WIDTH && S::BYTES <= 4 * WIDTH);
    // SAFETY: the bytes of a `u64` are valid as `u8`. The callers' processors put the lowest first.
    let ends: &[u8] =
        unsafe { std::slice::from_raw_parts(ends.as_ptr().cast(), size_of_val(ends)) };
    let (mut from, mut out) = (text[LEAD_IN - 8..].as_ptr(), lanes.as_mut_ptr());
    for ends in ends.chunks(512) {
        // An entry's offset has as many set bits as its index, so it serves for both.
        let offsets = &mut [0u16; 512][..ends.len()];
        for (offset, &ends) in offsets.iter_mut().zip(ends) {
            *offset = u16::from(ends) * 4 * WIDTH as u16;
        }
        for offsets in offsets.as_chunks::<8>().0 {
            for &offset in offsets {
                // SAFETY: `from` moves eight bytes for each byte of `ends`, and `out` one lane for
                // each bit. A load covers 16 bytes and the stores four lanes, for which
                // `check_lengths` found room. `offset` is that of an entry of four lanes.
                unsafe {
                    let bytes = simd.splat_row(from.cast::<[u8; 16]>().read());
                    for part in 0..4 * WIDTH / S::BYTES {
                        let entry = table.as_ptr().add(usize::from(offset) + part * S::BYTES);
                        let lanes = bytes.shuffle(entry.cast::<S::Vector>().read_unaligned());
                        out.add(part * S::BYTES).cast::<S::Vector>().write_unaligned(lanes);
                    }
                    from = from.add(8);
                    out = out.add(usize::from(offset).count_ones() as usize * WIDTH);
                }
            }
        }
    }
    (out.addr() - lanes.as_ptr().addr()) / WIDTH
}

/// For lanes of 8 bytes on x86, where a word's eight vector stores take longer than a plain store for
/// each token, unless the tokens are dense.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn by_density<S: Simd>(simd: S, text: &[u8], ends: &[u64], lanes: &mut [u8]) -> usize {
    match tokens_in_eight_words(ends) {
        0..67 => copy_in_rounds::<8, 9>(text, ends, lanes),
        67..76 => copy_in_rounds::<8, 10>(text, ends, lanes),
        76..84 => copy_in_rounds::<8, 11>(text, ends, lanes),
        _ => by_shuffling::<S, 8>(simd, text, ends, lanes),
    }
}

/// A sample from which to choose a round that is long enough for nearly every word. It leaves out the
/// first word, which is often only partly used.
#[inline(always)]
fn tokens_in_eight_words(ends: &[u64]) -> u32 {
    ends.iter().skip(1).take(8).map(|ends| ends.count_ones()).sum()
}

/// One load and store for each token.
#[inline(always)]
pub(super) fn by_copying<const WIDTH: usize>(text: &[u8], ends: &[u64], lanes: &mut [u8]) -> usize {
    // Numbers near 10^9 are the usual long ones, and a word seldom has more than seven.
    match tokens_in_eight_words(ends) {
        0..54 if WIDTH == 16 => copy_in_rounds::<WIDTH, 7>(text, ends, lanes),
        _ => copy_in_rounds::<WIDTH, 8>(text, ends, lanes),
    }
}

/// Copies `ROUND` tokens at a time, whether or not they exist, because a loop on their number would
/// be mispredicted.
#[inline(always)]
fn copy_in_rounds<const WIDTH: usize, const ROUND: usize>(
    text: &[u8],
    ends: &[u64],
    lanes: &mut [u8],
) -> usize {
    check_lengths(text, ends, lanes, WIDTH);
    let mut from = text[LEAD_IN - WIDTH..].as_ptr();
    let mut out = lanes.as_mut_ptr().cast::<[u8; WIDTH]>();
    for &ends in ends {
        // SAFETY: `from` lies one lane before this word of text, and a round starts at most one lane
        // past the last token's. `check_lengths` found room for both.
        unsafe {
            let (mut rest, mut next) = (copy_round::<WIDTH, ROUND>(from, ends, out), out);
            while rest != 0 {
                next = next.add(ROUND);
                rest = copy_round::<WIDTH, ROUND>(from, rest, next);
            }
        }
        // SAFETY: `from` moves a word and `out` one lane for each bit, within the same room.
        (from, out) = unsafe { (from.add(64), out.add(ends.count_ones() as usize)) };
    }
    (out.addr() - lanes.as_ptr().addr()) / WIDTH
}

/// Copies the tokens of the lowest `ROUND` bits of `ends`, and returns the other bits.
///
/// # Safety
///
/// `from` must have `64 + WIDTH` bytes, and `out` must have `ROUND` lanes.
#[inline(always)]
unsafe fn copy_round<const WIDTH: usize, const ROUND: usize>(
    from: *const u8,
    mut ends: u64,
    out: *mut [u8; WIDTH],
) -> u64 {
    for slot in 0..ROUND {
        // SAFETY: the offset is at most 64, and the caller vouches for the room.
        unsafe {
            let mut lane = from.add(ends.trailing_zeros() as usize).cast::<[u8; WIDTH]>().read();
            if WIDTH == 4 {
                lane.reverse();
            }
            out.add(slot).write(lane);
        }
        ends &= ends.wrapping_sub(1);
    }
    ends
}
