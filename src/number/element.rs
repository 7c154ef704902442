//! The three integer widths in which values reach a solver, and the types of their sums.

use std::ops::{Add, AddAssign, Mul, Range, Shl, Shr, Sub};

use ethnum::I256;

/// A [`Chunk`] holds fewer values than this.
pub(crate) const MAX_CHUNK: usize = 1 << 17;

/// The most values that may be added up in a [`Element::Strip`].
pub(crate) const STRIP: usize = 128;

/// Consecutive values of one case, each multiplied by 10^`scale`.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a, E> {
    pub values: &'a [E],
    pub scale: u8,
}

/// A chunk in any of the element types.
pub(crate) enum Typed<'a> {
    Short(Chunk<'a, i32>),
    Medium(Chunk<'a, i64>),
    Wide(Chunk<'a, i128>),
}

impl<'a, E> Chunk<'a, E> {
    #[inline(always)]
    pub fn part(self, values: Range<usize>) -> Chunk<'a, E> {
        Chunk { values: &self.values[values], ..self }
    }
}

/// The arithmetic that solvers need from an integer of any width.
pub(crate) trait Integer:
    Copy
    + Default
    + Ord
    + From<i32>
    + Into<I256>
    + Add<Output = Self>
    + AddAssign
    + Sub<Output = Self>
    + Mul<Output = Self>
{
}

impl Integer for i32 {}
impl Integer for i64 {}
impl Integer for i128 {}
impl Integer for I256 {}

/// The type of a block's values. The narrowest that holds them all is used.
pub(crate) trait Element: Integer + Into<i128> {
    /// Every value is less than 2^`BITS` in size.
    const BITS: u32;
    /// Unused bits of [`Element::Sum`], which a solver may use for a binary fraction.
    const SPARE_BITS: u32;
    /// Holds the sum of [`STRIP`] values with the weights 1 to [`STRIP`]: `BITS` + 14 bits.
    type Strip: Integer + From<Self>;
    /// Holds the sum of a chunk of differences between values: `BITS` + 18 + `SPARE_BITS` bits.
    type Sum: Sum + From<Self> + From<Self::Strip>;

    /// `value` must be within the element's bound.
    fn narrow(value: i128) -> Self;

    /// Tells the element types apart, for code that is special to one.
    fn typed(chunk: Chunk<'_, Self>) -> Typed<'_>;
}

macro_rules! element {
    ($name:ident $element:ty, bits $bits:literal, spare $spare:literal, strip $strip:ty, sum $sum:ty) => {
        impl Element for $element {
            const BITS: u32 = $bits;
            const SPARE_BITS: u32 = $spare;
            type Strip = $strip;
            type Sum = $sum;

            #[inline(always)]
            fn narrow(value: i128) -> Self {
                debug_assert!(value.unsigned_abs() < 1 << $bits);
                value as $element
            }

            #[inline(always)]
            fn typed(chunk: Chunk<'_, Self>) -> Typed<'_> {
                Typed::$name(chunk)
            }
        }
    };
}

element!(Short i32, bits 17, spare 12, strip i32, sum i64);
element!(Medium i64, bits 44, spare 0, strip i64, sum i64);
element!(Wide i128, bits 125, spare 0, strip I256, sum I256);

/// The sum of a chunk.
pub(crate) trait Sum:
    Integer + From<i64> + Shl<u32, Output = Self> + Shr<u32, Output = Self>
{
    /// Holds a sum times the length of a chunk.
    type Product: Ord;

    fn times(self, count: u32) -> Self::Product;

    /// The quotient, rounded down.
    fn divided(self, count: u32) -> Self;

    /// `value` must fit.
    fn from_i128(value: i128) -> Self;

    /// The low 128 bits.
    fn truncated(self) -> i128;
}

pub(crate) struct SumBuffer;

impl Sum for i64 {
    type Product = i128;

    #[inline(always)]
    fn times(self, count: u32) -> i128 {
        i128::from(self) * i128::from(count)
    }

    #[inline(always)]
    fn divided(self, count: u32) -> i64 {
        self.div_euclid(count.into())
    }

    #[inline(always)]
    fn from_i128(value: i128) -> i64 {
        value as i64
    }

    #[inline(always)]
    fn truncated(self) -> i128 {
        self.into()
    }
}

impl Sum for I256 {
    type Product = I256;

    #[inline(always)]
    fn times(self, count: u32) -> I256 {
        self.wrapping_mul(count.into())
    }

    fn divided(self, count: u32) -> I256 {
        self.div_euclid(count.into())
    }

    #[inline(always)]
    fn from_i128(value: i128) -> I256 {
        value.into()
    }

    #[inline(always)]
    fn truncated(self) -> i128 {
        self.as_i128()
    }
}
