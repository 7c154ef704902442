//! What a walk along the prefix sums must know of a group of values in order to skip it.

use std::hint::select_unpredictable;

use crate::number::{Chunk, Element, Integer, Sum, Typed};
use crate::tokenize::Backend;

/// The values that a walk can skip at once.
pub(super) const GROUP: usize = 32;

/// Subtracts `level` from every value, and describes each whole group by its sum and its lowest
/// running sum, which is 0 at most.
#[inline(always)]
pub(super) fn sum_groups<E: Element>(
    backend: Backend,
    values: &[E],
    level: E,
    groups: &mut [(E::Sum, E::Sum)],
    describe: impl Fn(E::Sum, E::Sum) -> (E::Sum, E::Sum),
) {
    let eights = groups.as_chunks_mut::<8>().0;
    let done = match (backend, E::typed(Chunk { values, scale: 0 })) {
        #[cfg(target_arch = "x86_64")]
        (Backend::Avx2(proof), Typed::Short(chunk)) => {
            for (groups, values) in
                eights.iter_mut().zip(chunk.values.as_chunks::<GROUP>().0.as_chunks().0)
            {
                let [sums, lows] =
                    super::avx2::short_group_sums(proof, values, Into::<i128>::into(level) as i32);
                *groups = std::array::from_fn(|i| describe(sums[i].into(), lows[i].into()));
            }
            8 * eights.len()
        }
        #[cfg(target_arch = "x86_64")]
        (Backend::Avx2(proof), Typed::Medium(chunk)) => {
            for (groups, values) in
                eights.iter_mut().zip(chunk.values.as_chunks::<GROUP>().0.as_chunks().0)
            {
                let [sums, lows] =
                    super::avx2::medium_group_sums(proof, values, Into::<i128>::into(level) as i64);
                *groups = std::array::from_fn(|i| describe(sums[i].into(), lows[i].into()));
            }
            8 * eights.len()
        }
        // All but the very largest values leave room for a group's sum in 128 bits.
        (_, Typed::Wide(chunk)) if fit_120_bits(chunk.values) => {
            for (group, values) in groups.iter_mut().zip(chunk.values.as_chunks::<GROUP>().0) {
                let (sum, lowest) = running_sums::<_, i128>(values, level.into());
                *group = describe(E::Sum::from_i128(sum), E::Sum::from_i128(lowest));
            }
            groups.len()
        }
        _ => 0,
    };
    for (group, values) in groups.iter_mut().zip(values.as_chunks::<GROUP>().0).skip(done) {
        let (sum, lowest) = running_sums(values, level);
        *group = describe(sum, lowest);
    }
}

/// The sum and the lowest running sum of `values` less `level`.
#[inline(always)]
fn running_sums<E: Element, S: Integer + From<E>>(values: &[E; GROUP], level: E) -> (S, S) {
    let (mut sum, mut lowest) = (S::default(), S::default());
    for &value in values {
        sum += S::from(value - level);
        lowest = select_unpredictable(sum < lowest, sum, lowest);
    }
    (sum, lowest)
}

#[inline(always)]
fn fit_120_bits(values: &[i128]) -> bool {
    values.iter().fold(0, |bits, &value| bits | ((value ^ value >> 127) >> 64) as u64) < 1 << 56
}
