//! The sums of groups of values, from which the hull finder tells which groups it can skip.
//!
//! A running minimum does not vectorise along the values. So each lane takes a group of its own, and
//! the values are transposed as they are loaded.

use std::hint::select_unpredictable;

use crate::number::{Element, Sum};
use crate::simd::{Backend, Simd, Vector, four_columns, two_columns, with_simd};

/// The values that can be skipped at once.
pub(super) const GROUP: usize = 32;

/// An element whose sums are held in `S`.
pub(super) trait Summand<S>: Element + Into<S> {
    /// Subtracts `level` from each value, and gives each group's sum and its least running sum, which
    /// is at most 0. Both have 6 bits more than a value.
    fn sum_groups(backend: Backend, groups: &[[Self; GROUP]], level: Self, sums: &mut [(S, S)]);
}

impl Summand<i64> for i32 {
    fn sum_groups(backend: Backend, groups: &[[i32; GROUP]], level: i32, sums: &mut [(i64, i64)]) {
        with_simd!(backend, simd => short_groups(simd, groups, level, sums));
    }
}

impl Summand<i64> for i64 {
    fn sum_groups(backend: Backend, groups: &[[i64; GROUP]], level: i64, sums: &mut [(i64, i64)]) {
        with_simd!(backend, simd => medium_groups(simd, groups, level, sums));
    }
}

impl<S: Sum + From<i128>> Summand<S> for i128 {
    fn sum_groups(_: Backend, groups: &[[i128; GROUP]], level: i128, sums: &mut [(S, S)]) {
        one_by_one(groups, level, sums);
    }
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
    let done = groups.len() / lanes * lanes;
    one_by_one(&groups[done..], level, &mut sums[done..]);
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
    let done = groups.len() / (2 * lanes) * (2 * lanes);
    one_by_one(&groups[done..], level, &mut sums[done..]);
}

#[inline(never)]
fn one_by_one<E: Summand<S>, S: Sum>(groups: &[[E; GROUP]], level: E, sums: &mut [(S, S)]) {
    for (group, sums) in groups.iter().zip(sums) {
        *sums = group.iter().fold(Default::default(), |(sum, least), &value| {
            let sum = sum + (value - level).into();
            (sum, select_unpredictable(sum < least, sum, least))
        });
    }
}
