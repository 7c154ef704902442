//! The random edits that the search and the shrinker both make.

use super::{Choice, Document, swapped};
use crate::base::number::Interval;
use crate::base::rng::Rng;

/// One of `items`, if there are any.
pub(super) fn any<T>(items: impl IntoIterator<Item = T>, rng: &mut Rng) -> Option<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    (!items.is_empty()).then(|| items.swap_remove(rng.below(items.len() as u64) as usize))
}

/// Mostly 0, and otherwise 1 or -1. Comparisons go wrong where two values are equal or neighbours.
pub(super) fn off_by_one(rng: &mut Rng) -> i128 {
    rng.pick(&[0, 0, 0, 1, -1])
}

impl<'a> Document<'a> {
    /// Removes one position of some dimension.
    pub fn without_any(&self, rng: &mut Rng) -> Option<Document<'a>> {
        let dimensions = self.dimensions().iter().enumerate();
        let (id, dimension) = any(dimensions.filter(|(_, dimension)| dimension.spare > 0), rng)?;
        let first = rng.below(dimension.len as u64) as usize;
        let positions = first..dimension.len.min(first + dimension.step);
        self.removing(id, positions, *any(self.renumberings(id), rng)?)?.finish()
    }

    /// Swaps two elements of some list.
    pub fn with_any_swapped(&self, rng: &mut Rng) -> Option<Document<'a>> {
        let (id, list) = any(self.lists.iter().enumerate().filter(|(_, list)| list.len > 1), rng)?;
        let [first, second] = rng.two_below(list.len as u64).map(|element| element as usize);
        self.with_order(id, swapped(list.len, first, second))
    }

    /// Draws these choices again, each at most `radius` from the simplest value of its domain.
    pub fn redrawn(
        &self,
        choices: Vec<Choice>,
        radius: u128,
        rng: &mut Rng,
    ) -> Option<Document<'a>> {
        self.with_values(choices.into_iter().map(|choice| {
            let domain = self.domain(choice);
            let low = domain.target().saturating_sub_unsigned(radius).max(domain.low);
            let high = domain.target().saturating_add_unsigned(radius).min(domain.high);
            (choice, rng.between(Interval { low, high }))
        }))
    }
}
