//! What a back end provides.
//!
//! A vector has 16, 32 or 64 bytes. A *lane* is one integer of it, as wide as the operation's name
//! says; a *row* is 16 bytes of it. Shuffles and zips stay within a row, since that is what every
//! instruction set does quickly.

use std::ops::{BitAnd, BitOr, BitXor};

/// # Safety
///
/// Every bit pattern must be a value, and there must be no padding.
pub(crate) unsafe trait Plain: Copy {}
// SAFETY: a primitive integer.
unsafe impl Plain for u8 {}
// SAFETY: a primitive integer.
unsafe impl Plain for u16 {}
// SAFETY: a primitive integer.
unsafe impl Plain for i32 {}
// SAFETY: a primitive integer.
unsafe impl Plain for i64 {}
// SAFETY: a primitive integer.
unsafe impl Plain for u64 {}

/// Proof that the processor has an instruction set, and the only way to make its vectors.
pub(crate) trait Simd: Copy {
    type Vector: Vector;
    const BYTES: usize = size_of::<Self::Vector>();
    /// Whether [`Simd::gather_sparse`] takes any words. It needs a quick shuffle, and two rows at most.
    const GATHERS_SPARSE: bool = false;

    fn name(self) -> &'static str;

    /// A vector whose row `i` is `row(i)`.
    fn join_rows(self, row: impl Fn(usize) -> [u8; 16]) -> Self::Vector;

    /// For each of the masks that `test` gives, a bit for each byte of `text`.
    fn bitmaps<const N: usize>(
        self,
        text: &[u8; 64],
        test: impl Fn(Self::Vector) -> [Self::Vector; N],
    ) -> [u64; N];

    /// Copies the `WIDTH` bytes that end each token to a lane of `lanes`, and returns how many
    /// tokens there are. Lanes of 4 bytes have the last byte first; wider ones keep the text's order.
    ///
    /// `ends` has a bit for the byte after each token, and no two in a row. `text` starts
    /// [`LEAD_IN`](super::LEAD_IN) bytes before the first of those bits.
    fn gather<const WIDTH: usize>(self, text: &[u8], ends: &[u64], lanes: &mut [u8]) -> usize;

    /// Gathers tokens as `gather::<4>` does, but writes `convert` of their lanes to `values`, which
    /// must have [`sparse_len`](super::sparse_len) entries. It takes only the first words, as far as
    /// their tokens lie far enough apart for that to be quicker. Returns how many words and values.
    #[inline(always)]
    fn gather_sparse(
        self,
        text: &[u8],
        ends: &[u64],
        values: &mut [i32],
        convert: impl Fn(Self::Vector) -> Self::Vector,
    ) -> (usize, usize) {
        match Self::GATHERS_SPARSE {
            true => super::gather::by_rows(self, text, ends.as_chunks().0, values, convert),
            false => (0, 0),
        }
    }

    /// Reverses the bytes of each 64-bit lane.
    #[inline(always)]
    fn reverse64(self, lanes: Self::Vector) -> Self::Vector {
        lanes.shuffle(self.splat_row([7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8]))
    }

    /// The bits of `bits` that `mask` selects, packed at the low end.
    #[inline(always)]
    fn extract_bits(self, bits: u64, mask: u64) -> u64 {
        extract_bits(bits, mask)
    }

    /// Writes `base` plus the place of each set bit, from the lowest. Later entries may change too.
    #[inline(always)]
    fn list_bits(self, mut bits: u64, base: u32, offsets: &mut [u32; 64]) {
        // Eight at a time, whether or not they exist, for fewer mispredicted branches.
        for offsets in offsets.as_chunks_mut::<8>().0 {
            if bits == 0 {
                break;
            }
            for offset in offsets {
                *offset = base + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
        }
    }

    /// The start of `from`.
    #[inline(always)]
    fn load<T: Plain>(self, from: &[T]) -> Self::Vector {
        assert!(size_of_val(from) >= Self::BYTES);
        // SAFETY: `from` has that many initialised bytes, and any bytes are a vector.
        unsafe { from.as_ptr().cast::<Self::Vector>().read_unaligned() }
    }

    /// A vector whose row `i` is the start of `from(i)`.
    #[inline(always)]
    fn load_rows<'a, T: Plain + 'a>(self, from: impl Fn(usize) -> &'a [T]) -> Self::Vector {
        self.join_rows(
            #[inline(always)]
            |row| {
                assert!(size_of_val(from(row)) >= 16);
                // SAFETY: the slice has 16 initialised bytes, and bytes need no alignment.
                unsafe { from(row).as_ptr().cast::<[u8; 16]>().read() }
            },
        )
    }

    /// `row` in every row.
    #[inline(always)]
    fn splat_row(self, row: [u8; 16]) -> Self::Vector {
        self.join_rows(
            #[inline(always)]
            |_| row,
        )
    }

    #[inline(always)]
    fn splat64(self, lane: i64) -> Self::Vector {
        self.load(&[lane; 8])
    }

    #[inline(always)]
    fn splat32(self, lane: i32) -> Self::Vector {
        self.load(&[lane; 16])
    }

    #[inline(always)]
    fn splat8(self, lane: u8) -> Self::Vector {
        self.load(&[lane; 64])
    }
}

#[inline(always)]
pub(super) fn extract_bits(bits: u64, mask: u64) -> u64 {
    let (mut rest, mut packed) = (bits & mask, 0);
    while rest != 0 {
        packed |= 1 << (mask & (rest - 1) & !rest).count_ones();
        rest &= rest - 1;
    }
    packed
}

/// Arithmetic wraps. A comparison is signed, and gives a *mask*: all ones or all zeros in each lane.
///
/// # Safety
///
/// The type must be [`Plain`] bytes, 64 at most, with the first lane at the lowest address.
pub(crate) unsafe trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn add8(self, other: Self) -> Self;
    /// Unsigned, and 0 where `other` is larger.
    fn saturating_sub8(self, other: Self) -> Self;
    fn eq8(self, other: Self) -> Self;
    fn gt8(self, other: Self) -> Self;
    /// The bytes of each row at `indices`. An index is below 16, or from 128 up for a zero.
    fn shuffle(self, indices: Self) -> Self;
    /// Which bytes of `self` are in `set`. That is a table in each row: an ASCII byte is a member
    /// if it stands at the index of its own low four bits.
    fn is_in(self, set: Self) -> Self;

    fn add32(self, other: Self) -> Self;
    fn sub32(self, other: Self) -> Self;
    fn mul32(self, other: Self) -> Self;
    fn min32(self, other: Self) -> Self;
    fn eq32(self, other: Self) -> Self;
    fn gt32(self, other: Self) -> Self;
    /// The first or last two lanes of each row of both, alternating.
    fn zip_low32(self, other: Self) -> Self;
    fn zip_high32(self, other: Self) -> Self;

    fn add64(self, other: Self) -> Self;
    fn sub64(self, other: Self) -> Self;
    /// The product of the lanes' low 32 bits, unsigned.
    fn mul_low64(self, other: Self) -> Self;
    /// For lanes within 2^60 of 2^62. As doubles those have the same order, and x86 has a minimum
    /// of doubles where it has none of integers.
    fn min_biased64(self, other: Self) -> Self;
    fn eq64(self, other: Self) -> Self;
    fn gt64(self, other: Self) -> Self;
    fn shl64(self, bits: u32) -> Self;
    fn shr64(self, bits: u32) -> Self;
    /// The first or last lane of each row of both, alternating.
    fn zip_low64(self, other: Self) -> Self;
    fn zip_high64(self, other: Self) -> Self;
    /// The even lanes, and then the odd ones.
    fn unzip64(self) -> Self;

    /// Each four digits, a byte each and the last first, as a 32-bit number. Other bytes give
    /// any number, here and in `fold_pairs`, but must leave the other lanes right.
    fn fold_digits(self) -> Self;
    /// For each 64-bit lane of both, `low + 10,000 · high` of its halves, which are below 10,000.
    /// The results alternate as 32-bit lanes, so each stays in the 64 bits that it came from.
    fn fold_pairs(self, other: Self) -> Self;

    /// `self` is a mask. Takes from `set` where it is set, and else from `clear`.
    fn select(self, set: Self, clear: Self) -> Self;
    fn is_zero(self) -> bool;

    /// Writes to the start of `to`.
    #[inline(always)]
    fn store<T: Plain>(self, to: &mut [T]) {
        assert!(size_of_val(to) >= size_of::<Self>());
        // SAFETY: `to` has room, as asserted, and may hold any bits.
        unsafe { to.as_mut_ptr().cast::<Self>().write_unaligned(self) }
    }

    /// Every bit that any 64-bit lane has.
    #[inline(always)]
    fn reduce_or64(self) -> u64 {
        let mut lanes = [0u64; 8];
        self.store(&mut lanes);
        lanes.iter().fold(0, |bits, lane| bits | lane)
    }
}

/// Implements [`Vector`] for a wrapper of a register type. An operation is the name of an
/// intrinsic, or a closure over the registers.
macro_rules! impl_vector {
    (
        $vector:ident:
        & $and:ident, | $or:ident, ^ $xor:ident;
        $(use $intrinsic:ident as $name:ident;)*
        $(fn $method:ident($this:ident $(, $other:ident)* $(; $bits:ident)?) $body:block)*
        is_zero($tested:ident) $is_zero:block
    ) => {
        impl_vector!(@operator $vector BitAnd bitand $and);
        impl_vector!(@operator $vector BitOr bitor $or);
        impl_vector!(@operator $vector BitXor bitxor $xor);

        // SAFETY: a register is plain bytes, and these processors put the first lane lowest.
        #[allow(unused_unsafe)]
        unsafe impl super::vector::Vector for $vector {
            $(#[inline(always)]
            fn $name(self, other: Self) -> Self {
                // SAFETY: a vector exists only on a processor that has its instructions.
                Self(unsafe { $intrinsic(self.0, other.0) })
            })*

            $(#[inline(always)]
            fn $method(self $(, $other: Self)* $(, $bits: u32)?) -> Self {
                let $this = self.0;
                $(let $other = $other.0;)*
                // SAFETY: a vector exists only on a processor that has its instructions.
                Self(unsafe { $body })
            })*

            #[inline(always)]
            fn is_zero(self) -> bool {
                let $tested = self.0;
                // SAFETY: a vector exists only on a processor that has its instructions.
                unsafe { $is_zero }
            }
        }
    };
    (@operator $vector:ident $operator:ident $name:ident $intrinsic:ident) => {
        impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            #[allow(unused_unsafe)]
            fn $name(self, other: Self) -> Self {
                // SAFETY: a vector exists only on a processor that has its instructions.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
