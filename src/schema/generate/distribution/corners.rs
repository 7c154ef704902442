//! The profiles that every search and every test set should have.
//!
//! A *corner* puts each size and all values at an end of their ranges. A *worst case* is an input
//! of full size with a pattern that often makes a solution slow or inexact.

use std::ops::Range;

use super::profile::{End, Outlier, Profile, Sizes, Spot, Values};
use super::shape::Shape;
use crate::schema::Kind;
use crate::schema::generate::Generator;
use crate::schema::generate::solver::named::Construction;
use crate::schema::generate::solver::outline::Loop;
use crate::schema::generate::solver::plan::Plan;
use crate::schema::generate::solver::role::{Size, SizeKind, StepRole};

/// In an alphabet of up to this many letters, each is likely to have a meaning of its own.
const MAX_SYMBOLS: u8 = 6;

impl Generator<'_> {
    /// The corners and then the worst cases, the most useful first.
    pub fn corners(&self) -> Vec<Profile> {
        let mut sizes = vec![Sizes::Least];
        sizes.extend((self.sizes > 0).then_some(Sizes::Greatest));
        let shares_limit =
            |id: usize| self.info[id].is_size() && !self.plan.rules[id].common.is_empty();
        sizes.extend((0..self.info.len()).any(shares_limit).then_some(Sizes::Greedy));
        // With fewer sizes, these would repeat other corners.
        sizes.extend((0..self.sizes).filter(|_| self.sizes > 1).map(Sizes::GreatestBut));
        sizes.extend((0..self.sizes).filter(|_| self.sizes > 2).map(Sizes::LeastBut));
        // A divisor takes nothing away from its dividend, so there the order makes no difference.
        let competes = |id: usize| shares_limit(id) && self.plan.rules[id].divisor.is_none();
        sizes.extend((0..self.info.len()).any(competes).then_some(Sizes::GreedyFromLast));
        let with = |values| sizes.iter().map(move |&sizes| Profile { sizes, values, shape: None });
        let ends = [Values::Greatest, Values::Least].into_iter().flat_map(with);

        let full_sizes = self.full_sizes();
        let at_full_size =
            |values, shape| full_sizes.iter().map(move |&sizes| Profile { sizes, values, shape });
        let shaped = self.worst_shapes().into_iter();
        let shaped = shaped.flat_map(|(values, shape)| at_full_size(values, Some(shape)));
        let near_ends = near_ends().flat_map(|values| at_full_size(values, None));
        let special =
            self.special_values().into_iter().flat_map(|values| at_full_size(values, None));
        let least_zero = self.is_signed().then_some(Profile {
            sizes: Sizes::Least,
            values: Values::Zero,
            shape: None,
        });
        let has_several_values = self.info.iter().any(|info| info.values_before > 1);
        let alternating =
            [End::Low, End::High].into_iter().filter(|_| has_several_values).map(|first| Profile {
                sizes: Sizes::Greatest,
                values: Values::Alternating(first),
                shape: None,
            });
        let ends = ends.chain(least_zero).chain(alternating).chain(self.names_alone());
        ends.chain(shaped).chain(special).chain(with(Values::Wide)).chain(near_ends).collect()
    }

    /// In `t=1..1e4; cases(t){ n=1..2e5; a[n]=1..9 } where sum(n)<=2e5` the greatest `t` leaves only
    /// tiny cases. So full size also means the least number of cases, each as large as it can be.
    fn full_sizes(&self) -> Vec<Sizes> {
        let fewest_cases = self.info.iter().find_map(|info| match info.role {
            StepRole::Size(Size { kind: SizeKind::Cases, number }) => {
                number.map(Sizes::GreatestBut)
            }
            _ => None,
        });
        fewest_cases.into_iter().chain([Sizes::Greatest]).collect()
    }

    /// For each value that a condition limits together with earlier ones, the ends of its range.
    fn names_alone(&self) -> impl Iterator<Item = Profile> {
        let Plan { outline, rules, extents, .. } = &self.plan;
        let is_value =
            |id: usize| outline.is_number(id) && outline.draws(id) && !self.info[id].is_size();
        let is_limited_with_others = move |&id: &usize| {
            let causes = rules[id].constraints.iter().map(|constraint| &rules[constraint.cause]);
            let mut others = causes.flat_map(|cause| &cause.sources).filter(|&&other| other < id);
            is_value(id) && others.any(|&other| is_value(other))
        };
        (0..self.info.len()).filter(is_limited_with_others).flat_map(|id| {
            let ends = [End::High].into_iter().chain((extents[id].low < 0).then_some(End::Low));
            let before = self.info[id].values_before;
            ends.map(move |end| Profile {
                sizes: Sizes::Greatest,
                values: Values::Alone(before, end),
                shape: None,
            })
        })
    }

    /// Whether 0 lies inside the range of some value, so that no other corner has it.
    fn is_signed(&self) -> bool {
        let has_both_signs =
            |id: usize| self.plan.extents[id].low < 0 && self.plan.extents[id].high > 0;
        (0..self.info.len()).any(|id| self.plan.outline.is_number(id) && has_both_signs(id))
    }

    fn special_values(&self) -> Vec<Values> {
        let has_intervals = self.info.iter().any(|info| info.shortest_at.is_some());
        let zero = self.is_signed().then_some(Values::Zero);
        let intervals = [Values::LongIntervals, Values::ShortIntervals].into_iter();
        let letters = self.inner_letters().map(Values::Letter);
        zero.into_iter().chain(intervals.filter(|_| has_intervals)).chain(letters).collect()
    }

    /// The ranks of the letters that are neither first nor last in a small alphabet.
    fn inner_letters(&self) -> Range<u8> {
        let sizes = (0..self.info.len()).filter_map(|id| match self.plan.outline.kind(id)? {
            Kind::String { alphabet, regex: None, .. } => u8::try_from(alphabet.len()).ok(),
            _ => None,
        });
        1..sizes.filter(|&size| size <= MAX_SYMBOLS).max().map_or(0, |size| size.saturating_sub(1))
    }

    /// Equal values, which the corners have, are often a solution's best case.
    fn worst_shapes(&self) -> Vec<(Values, Shape)> {
        let outline = &self.plan.outline;
        let steps = || 0..outline.steps.len();
        let has_graph = steps().any(|id| matches!(outline.loop_at(id), Some(Loop::Graph(_))));
        let has_parents =
            steps().any(|id| outline.item(id).is_some_and(|item| item.uses_own_index));

        let mut shapes = vec![
            (Values::Large, Shape::Random),
            (Values::Wide, Shape::Rising),
            (Values::Wide, Shape::Falling),
        ];
        let constructions =
            || self.plan.rules.iter().filter_map(|rules| rules.construction.as_ref());
        let has_brackets = constructions().any(|it| matches!(it, Construction::Balanced { .. }));
        let has_polygon = constructions().any(|it| matches!(it, Construction::Convex { .. }));
        if has_graph || has_parents || has_brackets {
            shapes.extend([(Values::Large, Shape::Path), (Values::Large, Shape::Star)]);
        }
        shapes.extend(has_graph.then_some((Values::Large, Shape::Dense)));
        shapes.extend(has_polygon.then_some((Values::Wide, Shape::Dense)));
        shapes
    }
}

/// Sums that are large and nearly equal show rounding. One round that differs from all others shows
/// a loop that starts late or ends early.
fn near_ends() -> impl Iterator<Item = Values> {
    [End::High, End::Low].into_iter().flat_map(|usual| {
        let outlier = |place, is_far| Values::Outlier(Outlier { usual, place, is_far });
        [
            outlier(Spot::Last, false),
            outlier(Spot::First, true),
            outlier(Spot::Any, true),
            Values::NextTo(usual),
        ]
    })
}
