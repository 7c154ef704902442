//! The lower convex hull of a chunk's prefix sums, in O(n), skipping most of the points.
//!
//! Subtracting a slope near the chunk's mean from every value shears the points, which keeps the
//! hull's vertices. Left of the lowest point the hull falls, so each vertex there is a prefix
//! minimum of the heights; right of it, a suffix minimum. So two walks, one from each end, need
//! only report each new minimum. Random values have about √n of them, and a walk skips every group
//! of values that holds none.

use super::edges::EdgeList;
use super::groups::{GROUP, sum_groups};
use crate::buffer::LazyVec;
use crate::number::{Chunk, Element, MAX_CHUNK, Mean, STRIP, Sum};
use crate::tokenize::Backend;

pub(super) struct HullFinder<E: Element> {
    pub backend: Backend,
    /// For each whole group: the change in height across it, and a lower bound on the heights
    /// in it, relative to its left end.
    groups: LazyVec<(E::Sum, E::Sum)>,
    /// The hull of one walk: each vertex's distance from the walk's start, and its height.
    vertices: LazyVec<(E::Sum, E::Sum)>,
}

/// A chunk with the slope subtracted. Heights are multiplied by 2^`E::SPARE_BITS`, so that the slope
/// can have a fraction: rounded to an integer, it would leave small values a steady drift.
struct Sheared<'a, E: Element> {
    values: &'a [E],
    groups: &'a [(E::Sum, E::Sum)],
    slope: E::Sum,
    /// The height of the last point.
    height: E::Sum,
}

impl<E: Element> HullFinder<E> {
    pub fn new(max_chunk: usize, backend: Backend) -> Self {
        assert!(max_chunk < MAX_CHUNK);
        let groups = LazyVec::new(max_chunk / GROUP);
        HullFinder { backend, groups, vertices: LazyVec::new(max_chunk + 1) }
    }

    /// The hull's last edge.
    #[inline(always)]
    pub fn last_edge(&mut self, Chunk { values, scale }: Chunk<E>) -> Mean {
        let chunk = Sheared::new(self.backend, values, self.groups.get_mut());
        let mut best = (chunk.height, values.len() as u32);
        // The slope is at most the mean, so a better suffix starts at a suffix minimum.
        chunk.walk::<true>(
            values.len(),
            #[inline(always)]
            |len, height| {
                let rise = E::Sum::default() - height;
                let (ours, theirs) = (rise.times(best.1), best.0.times(len));
                if ours > theirs || (ours == theirs && len > best.1) {
                    best = (rise, len);
                }
            },
        );
        Mean { sum: chunk.sum_of(best.0, best.1).into(), count: best.1.into(), scale }
    }

    /// Lists the hull's edges from left to right. Their slopes rise strictly.
    #[inline(always)]
    pub fn find_edges(&mut self, chunk: Chunk<E>, edges: &mut EdgeList) {
        let Chunk { values, scale } = chunk;
        let mut edge =
            |sum: E::Sum, len: u32| edges.push(Mean { sum: sum.into(), count: len.into(), scale });
        // Rising values are their own hull, and the walks could skip none of them.
        if values.is_sorted() {
            for equals in values.chunk_by(E::eq) {
                edge(E::Sum::from(equals[0]) * (equals.len() as i32).into(), equals.len() as u32);
            }
            return;
        }
        let chunk = Sheared::new(self.backend, values, self.groups.get_mut());
        let vertices = self.vertices.get_mut();
        let zero = E::Sum::default();
        let length = |from: E::Sum, to: E::Sum| (to - from).truncated() as u32;

        chunk.hull_of_minima::<false>(values.len(), vertices);
        for pair in vertices.windows(2) {
            let len = length(pair[0].0, pair[1].0);
            edge(chunk.sum_of(pair[1].1 - pair[0].1, len), len);
        }

        let rest = values.len() - length(zero, vertices[vertices.len() - 1].0) as usize;
        chunk.hull_of_minima::<true>(rest, vertices);
        // Several points may be lowest. The walks stop at the outer two, and a level edge joins them.
        let level = rest as u32 - length(zero, vertices[vertices.len() - 1].0);
        if level > 0 {
            edge(chunk.sum_of(zero, level), level);
        }
        for pair in vertices.windows(2).rev() {
            let len = length(pair[0].0, pair[1].0);
            edge(chunk.sum_of(pair[0].1 - pair[1].1, len), len);
        }
    }
}

impl<'a, E: Element> Sheared<'a, E> {
    #[inline(always)]
    fn new(backend: Backend, values: &'a [E], groups: &'a mut Vec<(E::Sum, E::Sum)>) -> Self {
        let mut total = E::Sum::default();
        for strip in values.chunks(STRIP) {
            let sum = strip.iter().fold(E::Strip::default(), |sum, &value| sum + value.into());
            total += E::Sum::from(sum);
        }
        let slope = (total << E::SPARE_BITS).divided(values.len() as u32);
        let ceiling = E::Sum::default() - ((E::Sum::default() - slope) >> E::SPARE_BITS);
        let level = E::narrow(ceiling.truncated());
        // Groups are summed with the slope rounded up. This undoes the rounding.
        let excess = ((ceiling << E::SPARE_BITS) - slope) * (GROUP as i32).into();
        groups.resize(values.len() / GROUP, Default::default());
        sum_groups(backend, values, level, groups, |sum, lowest| {
            ((sum << E::SPARE_BITS) + excess, lowest << E::SPARE_BITS)
        });
        let height = (total << E::SPARE_BITS) - slope * (values.len() as i32).into();
        Sheared { values, groups, slope, height }
    }

    /// The sum of `len` values over which the points rise by `height`.
    #[inline(always)]
    fn sum_of(&self, height: E::Sum, len: u32) -> E::Sum {
        (height + self.slope * (len as i32).into()) >> E::SPARE_BITS
    }

    /// Walks `steps` values or a few more from one end, and gives the distance and height of each
    /// point that is lower than all before it. The start has height 0.
    #[inline(always)]
    fn walk<const BACKWARD: bool>(&self, steps: usize, mut low: impl FnMut(u32, E::Sum)) {
        let (whole, rest) = self.values.as_chunks::<GROUP>();
        let mut walker =
            Walker { distance: 0, height: E::Sum::default(), lowest: E::Sum::default() };
        if BACKWARD {
            walker.step_over::<BACKWARD>(rest, self.slope, &mut low);
        }
        let count = steps.saturating_sub(walker.distance as usize).div_ceil(GROUP).min(whole.len());
        let first = if BACKWARD { whole.len() - count } else { 0 };
        let mut groups = self.groups[first..][..count].iter().zip(&whole[first..][..count]);
        while let Some((&(rise, floor), values)) =
            if BACKWARD { groups.next_back() } else { groups.next() }
        {
            let left = if BACKWARD { walker.height - rise } else { walker.height };
            if left + floor < walker.lowest {
                walker.step_over::<BACKWARD>(values, self.slope, &mut low);
            } else {
                walker.height = if BACKWARD { left } else { left + rise };
                walker.distance += GROUP as u32;
            }
        }
        if !BACKWARD {
            walker.step_over::<BACKWARD>(rest, self.slope, &mut low);
        }
    }

    /// The lower hull of a walk's start and its minima, by Andrew's monotone chain.
    #[inline(always)]
    fn hull_of_minima<const BACKWARD: bool>(&self, steps: usize, hull: &mut Vec<(E::Sum, E::Sum)>) {
        hull.clear();
        hull.push(Default::default());
        self.walk::<BACKWARD>(
            steps,
            #[inline(always)]
            |distance, height| {
                let point = (E::Sum::from(distance as i32), height);
                while let [.., before, last] = hull[..] {
                    let width = |to: (E::Sum, E::Sum)| (to.0 - before.0).truncated() as u32;
                    if (last.1 - before.1).times(width(point))
                        < (point.1 - before.1).times(width(last))
                    {
                        break;
                    }
                    hull.pop();
                }
                hull.push(point);
            },
        );
    }
}

struct Walker<E: Element> {
    distance: u32,
    height: E::Sum,
    lowest: E::Sum,
}

impl<E: Element> Walker<E> {
    #[inline(always)]
    fn step_over<const BACKWARD: bool>(
        &mut self,
        values: &[E],
        slope: E::Sum,
        low: &mut impl FnMut(u32, E::Sum),
    ) {
        let mut values = values.iter();
        while let Some(&value) = if BACKWARD { values.next_back() } else { values.next() } {
            let rise = (E::Sum::from(value) << E::SPARE_BITS) - slope;
            self.height = if BACKWARD { self.height - rise } else { self.height + rise };
            self.distance += 1;
            if self.height < self.lowest {
                self.lowest = self.height;
                low(self.distance, self.height);
            }
        }
    }
}
