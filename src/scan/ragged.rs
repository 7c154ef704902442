//! Regular tokens that share no scale, such as `1.5 2.25 3`, or that are too long for a lane.

use super::portable::number_before;
use super::{Masks, set_bits};
use crate::number::{Decimal, MAX_PLACES};

/// The end and the value of each token of a [`Stretch::Ragged`](super::Stretch::Ragged). The value
/// is `None` if the token needs rounding, a range check or an error.
#[inline(always)]
pub(crate) fn ragged_values(
    buffer: &[u8],
    masks: &Masks,
    ends: &[u64],
    base: usize,
) -> impl Iterator<Item = (usize, Option<Decimal>)> {
    set_bits(ends).map(
        #[inline(always)]
        move |bit| (base + bit, value_before(buffer, masks, base + bit)),
    )
}

/// Takes no branch on the token's sign or point.
#[inline(always)]
fn value_before(buffer: &[u8], masks: &Masks, end: usize) -> Option<Decimal> {
    // The 64 bits of a plane that end at `end`.
    let window = |plane: &[u64]| {
        let pair = u128::from(plane[end / 64]) << 64 | u128::from(plane[end / 64 - 1]);
        (pair >> (end % 64)) as u64
    };
    let len = window(&masks.numeric).leading_ones() as usize;
    let points = window(&masks.stop) & !u64::MAX.unbounded_shr(len as u32);
    let places = points.leading_zeros() as usize % 64;
    let negative = buffer[end - len] == b'-';
    let whole_end = end - places - usize::from(points != 0);
    let whole_len = whole_end - (end - len) - usize::from(negative);
    let most = usize::from(MAX_PLACES);
    if (points & points.wrapping_sub(1) != 0) | (whole_len > most + 1) | (places > most) {
        return None;
    }
    let whole = number_before(buffer, whole_end, whole_len);
    let fraction = number_before(buffer, end, places);
    (whole < 1 << 63).then_some(Decimal {
        whole,
        fraction,
        places: places as u8,
        negative,
        rounded: false,
    })
}
