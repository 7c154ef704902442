//! Removes thousands marks from normalised text.
//!
//! Within a token, the bytes after a mark move up by one, and a space fills the end. So the token
//! still starts where it did: `1,250,000.5` becomes `1250,000.5 `, and then `1250000.5  `.

use std::ops::Range;

use super::bitmaps::{WHITE_SPACE, is_between};
use crate::simd::{Backend, Simd, Vector, with_simd};

/// Stands for a thousands mark.
pub(super) const MARK: u8 = b',';

/// Stands for a byte that is dropped first, such as the rest of a mark of several bytes.
pub(super) const FILLER: u8 = b'_';

/// A token that has more marks or fillers than this is left to the lexer.
const MAX_PASSES: usize = 16;

/// Removes the fillers in `words` of `text`, and the marks too if all of them are in their place.
#[inline(never)]
pub(super) fn remove_marks(backend: Backend, text: &mut [u8], words: Range<usize>) {
    let text = &mut text[64 * words.start..64 * words.end + 1];
    with_simd!(backend, simd => {
        for byte in [FILLER, MARK] {
            if byte == FILLER || are_marks_valid(simd, text.as_chunks().0) {
                let mut passes = 1;
                while remove_first(simd, text, byte) && passes < MAX_PASSES {
                    passes += 1;
                }
            }
        }
    });
}

/// Whether each mark stands before exactly three digits, and after another group or after the
/// one to three digits that start a token, the first of which is not 0.
#[inline(always)]
fn are_marks_valid<S: Simd>(simd: S, text: &[[u8; 64]]) -> bool {
    let (white_space, mut previous, mut misfits) =
        (simd.splat_row(WHITE_SPACE), [0, 0, 0, 0, !0], 0);
    for bytes in text {
        let words = simd.bitmaps(
            bytes,
            #[inline(always)]
            |bytes| {
                let (marks, signs) = (bytes.eq8(simd.splat8(MARK)), bytes.eq8(simd.splat8(b'-')));
                let (digits, zeros) =
                    (is_between(simd, bytes, b'0', b'9'), bytes.eq8(simd.splat8(b'0')));
                [marks, signs, digits, zeros, bytes.is_in(white_space)]
            },
        );
        // No rule looks back more than eight bytes, so two overlapping windows cover the word.
        for low_half in [true, false] {
            let window =
                |i: usize| if low_half { words[i] << 8 | previous[i] >> 56 } else { words[i] };
            let [marks, signs, digits, zeros, spaces] =
                [window(0), window(1), window(2), window(3), window(4)];
            let leads = (spaces << 1 | (spaces << 1 & signs) << 1) & digits & !zeros;
            let seconds = leads << 1 & digits;
            let after_leads = (leads | seconds | (seconds << 1 & digits)) << 1;
            let found = ((marks << 1 | marks << 2 | marks << 3) & !digits)
                | (marks << 4 & digits)
                | (marks & !(after_leads | marks << 4));
            misfits |= found >> 8;
        }
        previous = words;
    }
    misfits == 0
}

/// Removes the first `byte` of each token, and says whether any token had a second. `text` has one
/// byte after its last word.
#[inline(always)]
fn remove_first<S: Simd>(simd: S, text: &mut [u8], byte: u8) -> bool {
    let (white_space, mut carry, mut seconds) = (simd.splat_row(WHITE_SPACE), false, 0);
    for word in 0..text.len() / 64 {
        let text: &mut [u8; 65] = text[64 * word..].first_chunk_mut().expect("a word and a byte");
        let bytes = text.first_chunk().expect("a word");
        let [found, spaces] = simd.bitmaps(
            bytes,
            #[inline(always)]
            |bytes| [bytes.eq8(simd.splat8(byte)), bytes.is_in(white_space)],
        );
        // The carry from a token's first such byte runs to the end of the token.
        let sum = u128::from(!spaces) + u128::from(found) + u128::from(carry);
        let moved = (!(sum as u64) | found) & !spaces;
        (carry, seconds) = (sum >> 64 != 0, seconds | (sum as u64 & found));
        if moved == 0 {
            continue;
        }
        for at in (0..64).step_by(S::BYTES) {
            let next = simd.load(&text[at + 1..]);
            let next = next.is_in(white_space).select(simd.splat8(b' '), next);
            mask_of(simd, moved >> at).select(next, simd.load(&text[at..])).store(&mut text[at..]);
        }
    }
    seconds != 0
}

/// The mask of the bytes whose bit is set.
#[inline(always)]
fn mask_of<S: Simd>(simd: S, bits: u64) -> S::Vector {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let byte_of_bit =
        simd.load(&[0, EACH, 2 * EACH, 3 * EACH, 4 * EACH, 5 * EACH, 6 * EACH, 7 * EACH]);
    let bit = simd.splat64(0x8040_2010_0804_0201_u64 as i64);
    (simd.splat64(bits as i64).shuffle(byte_of_bit) & bit).eq8(bit)
}
