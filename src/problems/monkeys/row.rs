//! The sums that describe one row of jumps, or a part of one.

use ethnum::I256;

use crate::base::number::{Element, STRIP};
use crate::simd::{Simd, Vector, four_columns};

/// `STRIP`, `STRIP - 1`, ..., 1.
static WEIGHTS: [i32; STRIP] = {
    let mut weights = [0; STRIP];
    let mut i = 0;
    while i < STRIP {
        weights[i] = (STRIP - i) as i32;
        i += 1;
    }
    weights
};

/// Added to the weight of each 0, so that one sum tells both how many there are and where.
const ZERO_MARK: i32 = 1 << 16;

/// For at most [`STRIP`] jumps: their sum, their weighted sum, and the marked weights of the zeros.
#[inline(always)]
fn strip_sums<E: Element>(jumps: &[E]) -> (E::Strip, E::Strip, i32) {
    let (mut sum, mut heights, mut marks) = (E::Strip::default(), E::Strip::default(), 0);
    for (&jump, &weight) in jumps.iter().zip(&WEIGHTS[STRIP - jumps.len()..]) {
        sum += jump.into();
        heights += E::Strip::from(jump) * weight.into();
        marks += if jump == E::default() { weight | ZERO_MARK } else { 0 };
    }
    (sum, heights, marks)
}

/// The total height of a whole row of at most [`STRIP`] jumps, if it has exactly one 0.
#[inline(always)]
pub(super) fn short_total_height<E: Element>(row: &[E]) -> Option<E::Sum> {
    let (sum, heights, marks) = strip_sums(row);
    (marks / ZERO_MARK == 1)
        .then(|| E::Sum::from(heights) - E::Sum::from(sum) * (marks % ZERO_MARK).into())
}

/// The most rows that a vector has lanes for.
const MAX_LANES: usize = 16;

/// The total heights of the first rows, as many as a vector has lanes, if there are so many and each
/// has exactly one 0. A row has 4 to [`STRIP`] jumps.
///
/// With a row to each lane, the heights are a running sum of a running sum. That takes no product,
/// and no sum across the lanes at the end of a row.
#[inline(always)]
pub(super) fn total_heights<S: Simd>(
    simd: S,
    values: &[i32],
    jumps: usize,
) -> Option<impl Iterator<Item = i64>> {
    let (lanes, zero) = (S::BYTES / 4, simd.splat32(0));
    let (values, mut sums) = (values.get(..lanes * jumps)?, [zero; 4]);
    let mut rows: [&[[i32; 4]]; MAX_LANES] = [&[]; _];
    for (lane, row) in rows[..lanes].iter_mut().enumerate() {
        *row = &values[lane * jumps..].as_chunks().0[..jumps / 4];
    }
    #[expect(clippy::needless_range_loop, reason = "it indexes each row, not the list of rows")]
    for four in 0..jumps / 4 {
        for column in four_columns(
            simd,
            #[inline(always)]
            |lane| &rows[lane][four],
        ) {
            sums = with_column(simd, sums, column);
        }
    }
    if !jumps.is_multiple_of(4) {
        let last = four_columns(
            simd,
            #[inline(always)]
            |lane| &values[(lane + 1) * jumps - 4..],
        );
        for (index, column) in last.into_iter().enumerate() {
            if index >= 4 - jumps % 4 {
                sums = with_column(simd, sums, column);
            }
        }
    }
    let [sum, heights, zeros, from_zero] = sums;
    let mut found = [[0i32; MAX_LANES]; 3];
    for (found, vector) in found.iter_mut().zip([sum, heights, from_zero]) {
        vector.store(found);
    }
    let [sum, heights, from_zero] = found;
    let total = move |lane: usize| {
        i64::from(heights[lane]) - i64::from(sum[lane]) * i64::from(from_zero[lane])
    };
    (zeros ^ simd.splat32(1)).is_zero().then_some((0..lanes).map(total))
}

/// Adds a jump to each lane's sums, which are named as in [`RowPart`].
#[inline(always)]
fn with_column<S: Simd>(
    simd: S,
    [sum, heights, zeros, from_zero]: [S::Vector; 4],
    jumps: S::Vector,
) -> [S::Vector; 4] {
    let (sum, zeros) = (sum.add32(jumps), zeros.sub32(jumps.eq32(simd.splat32(0))));
    [sum, heights.add32(sum), zeros, from_zero.add32(zeros)]
}

/// Consecutive jumps of one row, with the unknown one taken as 0.
#[derive(Clone, Copy, Default)]
pub(super) struct RowPart {
    pub len: u64,
    pub zeros: u64,
    /// How many of the jumps are the 0 or follow it. Means nothing unless there is exactly one.
    from_zero: u64,
    sum: I256,
    /// The sum of the heights after each jump, from a start at 0.
    heights: I256,
}

impl RowPart {
    #[inline(always)]
    pub fn of<E: Element>(jumps: &[E]) -> RowPart {
        let mut part = RowPart::default();
        for strip in jumps.chunks(STRIP) {
            let (sum, heights, marks) = strip_sums(strip);
            part = part.followed_by(RowPart {
                len: strip.len() as u64,
                zeros: (marks / ZERO_MARK) as u64,
                from_zero: (marks % ZERO_MARK) as u64,
                sum: sum.into(),
                heights: heights.into(),
            });
        }
        part
    }

    #[inline(always)]
    pub fn followed_by(self, next: RowPart) -> RowPart {
        RowPart {
            len: self.len + next.len,
            zeros: self.zeros + next.zeros,
            from_zero: if self.zeros > 0 { self.from_zero + next.len } else { next.from_zero },
            sum: self.sum + next.sum,
            heights: self.heights + self.sum.wrapping_mul(next.len.into()) + next.heights,
        }
    }

    /// The sum of a whole row's heights, with the unknown jump put in.
    #[inline(always)]
    pub fn total_height(self) -> I256 {
        self.heights - self.sum.wrapping_mul(self.from_zero.into())
    }
}
