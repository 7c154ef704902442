//! What a walk along the prefix sums must know of a group of values in order to skip it.

use crate::number::{Chunk, Element, Typed};
use crate::simd::{Backend, Simd, Vector, four_columns, two_columns, with_simd};

/// The values that a walk can skip at once.
pub(super) const GROUP: usize = 32;

#[inline(always)]
pub(super) fn sum_groups<E: Element>(
    backend: Backend,
    values: &[E],
    level: E,
    groups: &mut [(E::Sum, E::Sum)],
    describe: impl Fn(E::Sum, E::Sum) -> (E::Sum, E::Sum),
) {
    let mut sums = [(0, 0); 32];
    for (groups, values) in groups.chunks_mut(32).zip(values.chunks(32 * GROUP)) {
        let sums = &mut sums[..groups.len()];
        match E::typed(Chunk { values, scale: 0 }) {
            Typed::Short(chunk) => sum_short_groups(
                backend,
                chunk.values.as_chunks().0,
                Into::<i128>::into(level) as i32,
                sums,
            ),
            Typed::Medium(chunk) => sum_medium_groups(
                backend,
                chunk.values.as_chunks().0,
                Into::<i128>::into(level) as i64,
                sums,
            ),
            Typed::Wide(_) => {
                for (group, values) in groups.iter_mut().zip(values.chunks(GROUP)) {
                    let (mut sum, mut least) = (E::Sum::default(), E::Sum::default());
                    for &value in values {
                        sum += E::Sum::from(value - level);
                        least = least.min(sum);
                    }
                    *group = describe(sum, least);
                }
                continue;
            }
        }
        for (group, &mut (sum, least)) in groups.iter_mut().zip(sums) {
            *group = describe(sum.into(), least.into());
        }
    }
}

/// For each group of 17-bit values less `level`: its sum, and its least running sum or else 0.
#[inline(never)]
pub(super) fn sum_short_groups(
    backend: Backend,
    groups: &[[i32; GROUP]],
    level: i32,
    sums: &mut [(i64, i64)],
) {
    with_simd!(backend, simd => short_groups(simd, groups, level, sums));
}

/// As [`sum_short_groups`], for values of 44 bits.
#[inline(never)]
pub(super) fn sum_medium_groups(
    backend: Backend,
    groups: &[[i64; GROUP]],
    level: i64,
    sums: &mut [(i64, i64)],
) {
    with_simd!(backend, simd => medium_groups(simd, groups, level, sums));
}

#[inline(always)]
fn short_groups<S: Simd>(simd: S, groups: &[[i32; GROUP]], level: i32, sums: &mut [(i64, i64)]) {
    let (lanes, mut results) = (S::BYTES / 4, [[0i32; 16]; 2]);
    for (groups, sums) in groups.chunks_exact(lanes).zip(sums.chunks_exact_mut(lanes)) {
        let (mut sum, mut least) = (simd.splat32(0), simd.splat32(0));
        for quarter in 0..GROUP / 4 {
            for column in four_columns(
                simd,
                #[inline(always)]
                |lane| &groups[lane][4 * quarter..],
            ) {
                sum = sum.add32(column.sub32(simd.splat32(level)));
                least = least.min32(sum);
            }
        }
        sum.store(&mut results[0]);
        least.store(&mut results[1]);
        for (lane, sums) in sums.iter_mut().enumerate() {
            *sums = (results[0][lane].into(), results[1][lane].into());
        }
    }
    remaining_groups(groups, lanes, level, sums);
}

#[inline(always)]
fn medium_groups<S: Simd>(simd: S, groups: &[[i64; GROUP]], level: i64, sums: &mut [(i64, i64)]) {
    // Two vectors at a time, because a minimum takes several cycles.
    let (lanes, mut results) = (S::BYTES / 8, [[0i64; 16]; 2]);
    for (groups, sums) in groups.chunks_exact(2 * lanes).zip(sums.chunks_exact_mut(2 * lanes)) {
        let bias = simd.splat64(1 << 62);
        let (mut sum, mut least) = ([bias; 2], [bias; 2]);
        for pair in 0..GROUP / 2 {
            for half in 0..2 {
                for column in two_columns(
                    simd,
                    #[inline(always)]
                    |lane| &groups[half * lanes + lane][2 * pair..],
                ) {
                    sum[half] = sum[half].add64(column.sub64(simd.splat64(level)));
                    least[half] = least[half].min_biased64(sum[half]);
                }
            }
        }
        for half in 0..2 {
            sum[half].sub64(bias).store(&mut results[0][half * lanes..]);
            least[half].sub64(bias).store(&mut results[1][half * lanes..]);
        }
        for (lane, sums) in sums.iter_mut().enumerate() {
            *sums = (results[0][lane], results[1][lane]);
        }
    }
    remaining_groups(groups, 2 * lanes, level, sums);
}

/// Sums the groups that are left over by steps of `step`.
#[inline(always)]
fn remaining_groups<E: Copy + Into<i64>>(
    groups: &[[E; GROUP]],
    step: usize,
    level: E,
    sums: &mut [(i64, i64)],
) {
    for (group, sums) in groups.iter().zip(sums).skip(groups.len() / step * step) {
        *sums = group.iter().fold((0, 0), |(sum, least), &value| {
            let sum = sum + value.into() - level.into();
            (sum, sum.min(least))
        });
    }
}
