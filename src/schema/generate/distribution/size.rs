//! Draws sizes: the counts of elements, rounds and cases, and the lengths of strings.

use super::Distribution;
use super::profile::{Sizes, Values};
use super::shape::Shape;
use crate::base::rng::Rng;
use crate::schema::bounds::Bounds;
use crate::schema::generate::solver::role::{Size, SizeKind};
use crate::schema::generate::solver::term::Context;

impl Distribution {
    /// The part of `range` for a size that shares a limit with later ones, which can all be as great
    /// as `common`. If it always took what it could, a grid with `n*m<=C` would be one column.
    pub fn share_of_limit(self, range: Bounds, common: i128, rng: &mut Rng) -> Bounds {
        let high = match self.profile.sizes {
            Sizes::Greatest => common,
            Sizes::Uniform => range.high,
            _ if self.is_corner() => range.high,
            _ => {
                let less = range.nth(rng.skewed(common.abs_diff(range.low)));
                let more = range.nth(rng.skewed(range.width())).max(common);
                rng.weighted(&[(2, less), (2, common), (1, more), (2, range.high)])
            }
        };
        Bounds::new(range.low, high)
    }

    /// Whether the size is to be at the low end of its range.
    pub fn is_least(self, size: &Size) -> bool {
        match self.sizes {
            Sizes::LeastBut(number) => size.number != Some(number),
            Sizes::GreatestBut(number) => size.number == Some(number),
            sizes => sizes == Sizes::Least,
        }
    }

    /// Draws a size. `None` if the name only bounds a count, and is to be drawn as a value this
    /// time.
    pub fn size(
        self,
        size: &Size,
        range: Bounds,
        scale: u64,
        context: Context,
        rng: &mut Rng,
    ) -> Option<i128> {
        let mut scale = u128::from(scale);
        let mut is_greatest = match self.sizes {
            Sizes::Uniform => return Some(rng.between(range)),
            _ if self.is_least(size) => return Some(range.low),
            Sizes::Exactly(wanted)
                if !rng.one_in(4) && !matches!(size.kind, SizeKind::Exponent) =>
            {
                return Some(range.nearest(wanted.into()).min(range.nth(range.width().min(scale))));
            }
            Sizes::Any | Sizes::UpTo(_) | Sizes::Exactly(_) => false,
            Sizes::Scaled(_) => {
                scale = rng.skewed(range.width().min(scale));
                false
            }
            _ => self.is_corner() || !rng.one_in(8),
        };
        match (&size.kind, self.shape()) {
            (SizeKind::Exponent, _) => scale = scale.max(1).ilog2() as u128 + 1,
            (&SizeKind::Vertices(edges), shape)
                if shape == Some(Shape::Dense)
                    || shape.is_none() && !self.is_corner() && rng.one_in(6) =>
            {
                // Keep the vertices few enough for the edges to make the graph complete.
                let complete =
                    (edges.max(0) as u128).min(scale.saturating_mul(8)).saturating_mul(2).isqrt();
                scale = scale.min((complete as i128).saturating_sub(range.low).max(0) as u128);
            }
            _ if self.is_corner() => {}
            (SizeKind::Cases, _) => return Some(range.nth(cases(range.width().min(scale), rng))),
            (SizeKind::Bound, _) if !is_greatest && rng.one_in(4) => return None,
            (SizeKind::Edges(vertices), shape) => {
                let vertices = vertices.evaluate(context, range).high;
                let own = [Shape::Sparse, Shape::Cycle, Shape::Dense, Shape::Random, Shape::Random];
                match shape
                    .unwrap_or_else(|| if is_greatest { Shape::Random } else { rng.pick(&own) })
                {
                    Shape::Dense => {
                        (scale, is_greatest) =
                            (scale.saturating_mul(8), is_greatest || rng.one_in(2))
                    }
                    Shape::Cycle => {
                        return Some(
                            range.nearest(vertices).min(range.nth(range.width().min(scale))),
                        );
                    }
                    Shape::Path | Shape::Star | Shape::Caterpillar | Shape::Binary => {
                        return Some(range.nearest(vertices.saturating_sub(1)));
                    }
                    Shape::Sparse | Shape::Components => {
                        let near = range.around(vertices, vertices.unsigned_abs() / 4 + 1);
                        return Some(
                            rng.between(near)
                                .min(range.nth(range.width().min(scale.saturating_mul(2)))),
                        );
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        let last = range.width().min(scale);
        Some(if is_greatest {
            range.nth(last)
        } else {
            count(Bounds::new(range.low, range.nth(last)), rng)
        })
    }

    /// Which of the divisors of a size to take, where `ranks` number them in rising order. A small
    /// one makes long columns, whose sums are the largest that the bounds allow.
    pub fn divisor_rank(self, size: &Size, ranks: Bounds, rng: &mut Rng) -> i128 {
        match self.values {
            _ if self.is_least(size) => ranks.low,
            _ if self.sizes == Sizes::Uniform || self.sizes.scale().is_some() => rng.between(ranks),
            Values::Least | Values::Greatest | Values::Zero => ranks.high,
            Values::NextTo(_) | Values::Outlier(_) => ranks.nearest(1),
            _ => ranks.nth(rng.skewed(ranks.width())),
        }
    }
}

/// How many cases to have above the least. Mostly few, so that each can be large.
fn cases(last: u128, rng: &mut Rng) -> u128 {
    let (few, some, any) = (1 + rng.up_to(1), rng.skewed(last), rng.up_to(last));
    rng.weighted(&[(4, 0), (3, few), (1, some), (1, any), (2, last)]).min(last)
}

fn count(range: Bounds, rng: &mut Rng) -> i128 {
    let (last, any) = (range.width(), rng.between(range));
    if last <= 16 {
        return if rng.one_in(2) { any } else { any.max(rng.between(range)) };
    }
    match rng.below(12) {
        0 | 1 => range.high,
        2 | 3 => range.nth(last - rng.up_to(last / 8)),
        4 | 5 => range.nth(rng.skewed(last)),
        6 => range.nearest((1 << range.high.max(1).ilog2()) + rng.pick(&[-1, 0, 1])),
        _ => any,
    }
}
