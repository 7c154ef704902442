//! Moves a number that has been drawn to a neighbour that is prime, or has a given factor. So the
//! pattern still decides about where it lies, and the greatest value becomes the greatest prime.

use super::Walk;
use crate::schema::bounds::Bounds;
use crate::schema::generate::solver::named::{CommonFactor, Construction};
use crate::schema::generate::solver::outline::StepId;
use crate::schema::is_prime;

/// More than the widest gap between primes below 2^64.
const PRIME_GAP: usize = 2048;

/// The work of testing one number, on average.
const WORK_PER_TEST: u64 = 4;

/// How many multiples on each side are tried for one that has no further common factor.
const MULTIPLES: usize = 32;

impl Walk<'_> {
    /// `value` or a member of `allowed` near it, which suits the token's construction.
    pub fn constructed(
        &mut self,
        id: StepId,
        construction: &Construction,
        value: i128,
        allowed: Bounds,
    ) -> i128 {
        let rules = &self.generator.plan.rules[id];
        let is_down_first = rules.order.is_some_and(|order| !order.is_rising());
        match construction {
            Construction::Prime => {
                let mut near = outwards(value, allowed, PRIME_GAP, is_down_first);
                near.find(|&value| {
                    self.effort.work += WORK_PER_TEST;
                    is_prime(value)
                })
            }
            Construction::Multiple(common) => {
                self.common_factor(id, common, value, allowed).and_then(|factor| {
                    let quotients = allowed.without_factor(Bounds::only(factor));
                    let start =
                        (!quotients.is_empty()).then(|| quotients.nearest(value / factor))?;
                    let near = outwards(start, quotients, MULTIPLES, is_down_first);
                    near.map(|quotient| quotient * factor).find(|&value| self.allows(id, value))
                })
            }
            Construction::Balanced { .. } | Construction::Convex { .. } => None,
        }
        .unwrap_or(value)
    }

    /// The first of two numbers chooses the factor, and the second gets the same.
    fn common_factor(
        &mut self,
        id: StepId,
        common: &CommonFactor,
        value: i128,
        allowed: Bounds,
    ) -> Option<i128> {
        if id == common.first {
            let least = self.state.number(&common.least).ok()?.max(1);
            let spare = value.unsigned_abs().saturating_sub(least as u128).min(allowed.width() / 2);
            let more = if common.is_exact { 0 } else { self.rng.skewed(spare) };
            self.common_factors[id] = least.saturating_add_unsigned(more);
        }
        Some(self.common_factors[common.first])
    }
}

/// Up to `count` members of `range` from `start` on in one direction, and then in the other.
fn outwards(
    start: i128,
    range: Bounds,
    count: usize,
    is_down_first: bool,
) -> impl Iterator<Item = i128> {
    let steps = if is_down_first { [-1, 1] } else { [1, -1] };
    steps.into_iter().flat_map(move |step| {
        let values = std::iter::successors(Some(start), move |value| value.checked_add(step));
        values.take(count).take_while(move |&value| range.contains(value))
    })
}
