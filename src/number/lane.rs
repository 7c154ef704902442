//! The three integer widths in which values reach a solver, and the sums that each can bear.

use std::ops::{Add, AddAssign, Mul, Shl, Shr, Sub};

use ethnum::I256;

/// A [`Run`] holds fewer values than this.
pub(crate) const MAX_RUN: usize = 1 << 17;

/// The most values that may be added up in a [`Lane::Strip`].
pub(crate) const STRIP: usize = 128;

/// Consecutive values of one case, each multiplied by 10^`scale`.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a, L> {
    pub values: &'a [L],
    pub scale: u8,
}

/// The arithmetic that folds need, whatever the width.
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
pub(crate) trait Lane: Integer + Into<i128> {
    /// Every value is less than 2^`BITS` in size.
    const BITS: u32;
    /// Bits of room left in [`Lane::Sum`] that a fold may spend on a binary fraction.
    const SPARE_BITS: u32;
    /// Holds the sum of [`STRIP`] values with the weights 1 to [`STRIP`]: `BITS` + 14 bits.
    type Strip: Integer + From<Self>;
    /// Holds the sum of a run of differences between values: `BITS` + 18 + `SPARE_BITS` bits.
    type Sum: Sum + From<Self> + From<Self::Strip>;

    /// `value` must be within the lane's bound.
    fn narrow(value: i128) -> Self;

    /// The values, if this is the shortest lane.
    #[inline(always)]
    fn as_short(_values: &[Self]) -> Option<&[i32]> {
        None
    }
}

macro_rules! lane {
    ($lane:ty, bits $bits:literal, spare $spare:literal, strip $strip:ty, sum $sum:ty $(, $method:item)?) => {
        impl Lane for $lane {
            const BITS: u32 = $bits;
            const SPARE_BITS: u32 = $spare;
            type Strip = $strip;
            type Sum = $sum;

            #[inline(always)]
            fn narrow(value: i128) -> Self {
                debug_assert!(value.unsigned_abs() < 1 << $bits);
                value as $lane
            }

            $($method)?
        }
    };
}

lane!(i32, bits 17, spare 12, strip i32, sum i64, #[inline(always)] fn as_short(values: &[i32]) -> Option<&[i32]> {
    Some(values)
});
lane!(i64, bits 44, spare 0, strip i64, sum i64);
lane!(i128, bits 125, spare 0, strip I256, sum I256);

/// The sum of a run.
pub(crate) trait Sum: Integer + Shl<u32, Output = Self> + Shr<u32, Output = Self> {
    /// Holds a sum times the length of a run.
    type Product: Ord;

    fn times(self, count: u32) -> Self::Product;

    /// The quotient, rounded down.
    fn divided(self, count: u32) -> Self;

    /// The low 128 bits.
    fn truncated(self) -> i128;

    /// This width's part of `buffer`.
    fn part(buffer: &mut SumBuffer) -> &mut Vec<(Self, Self)>;
}

/// Room for pairs of sums of either width. Only the part in use is ever touched.
pub(crate) struct SumBuffer {
    narrow: Vec<(i64, i64)>,
    wide: Vec<(I256, I256)>,
}

impl SumBuffer {
    pub fn with_capacity(pairs: usize) -> SumBuffer {
        SumBuffer { narrow: Vec::with_capacity(pairs), wide: Vec::with_capacity(pairs) }
    }
}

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
    fn truncated(self) -> i128 {
        self.into()
    }

    #[inline(always)]
    fn part(buffer: &mut SumBuffer) -> &mut Vec<(i64, i64)> {
        &mut buffer.narrow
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
    fn truncated(self) -> i128 {
        self.as_i128()
    }

    #[inline(always)]
    fn part(buffer: &mut SumBuffer) -> &mut Vec<(I256, I256)> {
        &mut buffer.wide
    }
}
