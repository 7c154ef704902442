//! Tests the characters of a string against those that its item allows.

use crate::simd::{Backend, Simd, Vector, with_simd};

/// A string that is shorter than the widest vector is tested without vector code.
const MIN_VECTOR_LEN: usize = 64;

/// A set of ASCII characters.
#[derive(Clone)]
pub(super) struct Alphabet {
    members: [bool; 256],
    /// The same as a bit matrix: the member `16 * high + low` sets bit `high` of entry `low`.
    matrix: [u8; 16],
}

impl Alphabet {
    pub fn new(characters: &[u8]) -> Alphabet {
        let mut alphabet = Alphabet { members: [false; 256], matrix: [0; 16] };
        for &byte in characters {
            alphabet.members[usize::from(byte)] = true;
            alphabet.matrix[usize::from(byte % 16)] |= 1 << (byte / 16);
        }
        alphabet
    }

    /// How many members `text` starts with.
    #[inline(always)]
    pub fn prefix_len(&self, backend: Backend, text: &[u8]) -> usize {
        if text.len() >= MIN_VECTOR_LEN && self.has_all(backend, text) {
            return text.len();
        }
        let is_member = |byte: &u8| self.members[usize::from(*byte)];
        let are_members =
            |bytes: &&[u8; 8]| bytes.iter().fold(true, |all, byte| all & is_member(byte));
        let start = 8 * text.as_chunks().0.iter().take_while(are_members).count();
        start + text[start..].iter().take_while(|byte| is_member(byte)).count()
    }

    #[inline(never)]
    fn has_all(&self, backend: Backend, text: &[u8]) -> bool {
        with_simd!(backend, simd => are_in_matrix(simd, self.matrix, text))
    }
}

/// `text` is at least one vector long.
#[inline(always)]
fn are_in_matrix<S: Simd>(simd: S, matrix: [u8; 16], text: &[u8]) -> bool {
    let bit_of_high = simd.splat_row([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
    let (matrix, low_bits, zero) = (simd.splat_row(matrix), simd.splat8(15), simd.splat8(0));
    let (mut others, last) = (zero, text.len() - S::BYTES);
    for step in 0..text.len().div_ceil(S::BYTES) {
        // The last vector overlaps the one before it, so that it ends where the text does.
        let bytes = simd.load(&text[last.min(step * S::BYTES)..]);
        let found =
            matrix.shuffle(bytes & low_bits) & bit_of_high.shuffle(bytes.shr64(4) & low_bits);
        others = others | found.eq8(zero);
    }
    others.is_zero()
}
