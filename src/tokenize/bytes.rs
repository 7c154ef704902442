//! Tests on every byte of a text, which give bitmaps, and the way back from a bitmap to bytes.

use std::cell::Cell;

use super::bits::{shifted, with_previous};
use crate::simd::{Backend, Simd, Vector, with_simd};

/// The table for [`Vector::is_in`]. The members must differ in their low four bits.
pub(super) const fn byte_set(members: &[u8]) -> [u8; 16] {
    // No byte finds these, because their low bits are not their index.
    let mut table = [0; 16];
    table[0] = 1;
    let mut i = 0;
    while i < members.len() {
        let slot = members[i] as usize % 16;
        assert!(table[slot] <= 1);
        table[slot] = members[i];
        i += 1;
    }
    table
}

/// The bytes that [`u8::is_ascii_whitespace`] accepts, for [`Vector::is_in`].
pub(crate) const WHITE_SPACE: [u8; 16] = byte_set(b" \t\n\x0c\r");

#[inline(always)]
pub(super) fn is_between<S: Simd>(simd: S, bytes: S::Vector, first: u8, last: u8) -> S::Vector {
    // Moves the range to the very top of the signed bytes.
    bytes.add8(simd.splat8(127 - last)).gt8(simd.splat8(126 - (last - first)))
}

/// Sets a word of each of `bitmaps` for each 64 bytes of `text`, from the masks that `test` gives.
#[inline(always)]
pub(super) fn scan<S: Simd, const N: usize>(
    simd: S,
    text: &[[u8; 64]],
    bitmaps: [&mut [u64]; N],
    test: impl Fn(S::Vector) -> [S::Vector; N] + Copy,
) {
    let mut bitmaps = bitmaps.map(|bitmap| bitmap[..text.len()].as_chunks_mut::<4>());
    // Four words at a time, because the loop's own instructions would be a tenth of the work.
    let (fours, rest) = text.as_chunks::<4>();
    for (index, four) in fours.iter().enumerate() {
        for (at, bytes) in four.iter().enumerate() {
            for (bitmap, word) in bitmaps.iter_mut().zip(simd.bitmaps(bytes, test)) {
                bitmap.0[index][at] = word;
            }
        }
    }
    for (at, bytes) in rest.iter().enumerate() {
        for (bitmap, word) in bitmaps.iter_mut().zip(simd.bitmaps(bytes, test)) {
            bitmap.1[at] = word;
        }
    }
}

/// Fills the three bitmaps that give the class of each byte of `text`.
#[inline(never)]
pub(super) fn classify(backend: Backend, text: &[[u8; 64]], planes: [&mut [u64]; 3]) {
    with_simd!(backend, simd => {
        let blanks = simd.splat_row(const { byte_set(b" \t\n\x0c-/") });
        let stops = simd.splat_row(const { byte_set(b"\n\r./") });
        scan(simd, text, planes, #[inline(always)] |bytes| {
            [is_between(simd, bytes, b'-', b'9'), bytes.is_in(blanks), bytes.is_in(stops)]
        });
    });
}

/// Fills two of the three bitmaps, if `text` has only digits and spaces, and says whether it has.
#[inline(always)]
pub(super) fn scan_digits<S: Simd>(
    simd: S,
    text: &[[u8; 64]],
    numeric: &mut [u64],
    blank: &mut [u64],
) -> bool {
    let known = Cell::new(simd.splat8(!0));
    scan(
        simd,
        text,
        [&mut *numeric],
        #[inline(always)]
        |bytes| {
            let digits = is_between(simd, bytes, b'0', b'9');
            known.set(known.get() & (digits | bytes.eq8(simd.splat8(b' '))));
            [digits]
        },
    );
    blank.iter_mut().zip(numeric).for_each(|(blank, numeric)| *blank = !*numeric);
    (known.get() ^ simd.splat8(!0)).is_zero()
}

/// Fills the three bitmaps from two scans, if `text` has only digits, spaces, minus signs and line
/// feeds, and says whether it has signs and line feeds. Gives `None` for any other byte, or unless each
/// sign starts a token and has a digit after it. The first word is not checked for that.
#[inline(always)]
pub(super) fn scan_integers<S: Simd>(
    simd: S,
    text: &[[u8; 64]],
    [numeric, blank, stop]: [&mut [u64]; 3],
) -> Option<(bool, bool)> {
    let known = Cell::new(simd.splat8(!0));
    let spaces_and_signs = simd.splat_row(const { byte_set(b" -") });
    let digits_and_feeds = simd.splat_row(const { byte_set(b"0123456789\n") });
    // Until the end, `blank` lacks the line feeds.
    scan(
        simd,
        text,
        [&mut *numeric, &mut *blank],
        #[inline(always)]
        |bytes| {
            let blanks = bytes.is_in(spaces_and_signs);
            known.set(known.get() & (blanks | bytes.is_in(digits_and_feeds)));
            [bytes.gt8(simd.splat8(b' ')), blanks]
        },
    );
    let (mut misplaced, mut signs, mut feeds) = (0, 0, 0);
    for ((numeric, earlier), (blank, earlier_blank)) in
        with_previous(numeric).zip(with_previous(blank))
    {
        misplaced |= numeric & blank & shifted(numeric, earlier, 1);
        misplaced |= shifted(numeric & blank, earlier & earlier_blank, 1) & !numeric;
    }
    for ((&numeric, blank), stop) in numeric.iter().zip(blank).zip(stop) {
        (signs, *stop) = (signs | *blank & numeric, !(*blank | numeric));
        (feeds, *blank) = (feeds | *stop, *blank | !numeric);
    }
    let is_right = misplaced == 0 && (known.get() ^ simd.splat8(!0)).is_zero();
    is_right.then_some((signs != 0, feeds != 0))
}

/// Marks each `byte` of `text`.
#[inline(never)]
pub(super) fn find_byte(backend: Backend, text: &[[u8; 64]], byte: u8, bitmap: &mut [u64]) {
    with_simd!(backend, simd => {
        scan(simd, text, [bitmap], #[inline(always)] |bytes| [bytes.eq8(simd.splat8(byte))]);
    });
}

/// The mask of the bytes whose bit is set.
#[inline(always)]
pub(super) fn mask_of<S: Simd>(simd: S, bits: u64) -> S::Vector {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let byte_of_bit =
        simd.load(&[0, EACH, 2 * EACH, 3 * EACH, 4 * EACH, 5 * EACH, 6 * EACH, 7 * EACH]);
    let bit = simd.splat64(0x8040_2010_0804_0201_u64 as i64);
    (simd.splat64(bits as i64).shuffle(byte_of_bit) & bit).eq8(bit)
}
