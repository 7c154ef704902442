//! Two ways to implement [`Simd::gather`].

use super::vector::{Simd, Vector};

/// The bytes of text that must precede the first word of token ends.
pub(crate) const LEAD_IN: usize = 16;

/// The room that [`Simd::gather`] needs for `words` words of ends: a lane for every bit, which
/// spares it a count, and more for stores past the last lane.
pub(crate) const fn lanes_len(words: usize, width: usize) -> usize {
    width * 64 * words + 256
}

#[inline(always)]
pub(super) fn check_lengths(text: &[u8], ends: &[u64], lanes: &[u8], width: usize) {
    assert!(text.len() >= LEAD_IN + 64 * ends.len());
    assert!(lanes.len() >= lanes_len(ends.len(), width));
}

/// For each byte of a bitmap of ends, the shuffle that moves the tokens that end in those eight
/// bytes of text into lanes. It applies to those bytes and the eight before them. Ends never touch,
/// so there are four at most.
#[repr(align(32))]
struct Shuffles<const SIZE: usize>([[u8; SIZE]; 256]);

static FOUR_BYTE_LANES: Shuffles<16> = Shuffles::new();
static EIGHT_BYTE_LANES: Shuffles<32> = Shuffles::new();

impl<const SIZE: usize> Shuffles<SIZE> {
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
        Shuffles(table)
    }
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

/// One load and store for each token.
#[inline(always)]
pub(super) fn by_copying<const WIDTH: usize>(text: &[u8], ends: &[u64], lanes: &mut [u8]) -> usize {
    check_lengths(text, ends, lanes, WIDTH);
    let mut out = lanes.as_mut_ptr().cast::<[u8; WIDTH]>();
    for (word, &ends) in ends.iter().enumerate() {
        let (mut rest, mut slot) = (ends, 0);
        // Eight at a time, whether or not they exist: a loop on the count would be mispredicted.
        while rest != 0 {
            for _ in 0..8 {
                let start = LEAD_IN - WIDTH + 64 * word + rest.trailing_zeros() as usize;
                // SAFETY: the load ends at `LEAD_IN + 64 * word + 64` at most, and the store is
                // fewer than eight lanes past the last token's. `check_lengths` found room for both.
                unsafe {
                    let mut lane = text.as_ptr().add(start).cast::<[u8; WIDTH]>().read();
                    if WIDTH < 16 {
                        lane.reverse();
                    }
                    out.add(slot).write(lane);
                }
                (rest, slot) = (rest & rest.wrapping_sub(1), slot + 1);
            }
        }
        // SAFETY: `out` moves one lane for each bit, for which `check_lengths` found room.
        out = unsafe { out.add(ends.count_ones() as usize) };
    }
    (out.addr() - lanes.as_ptr().addr()) / WIDTH
}
