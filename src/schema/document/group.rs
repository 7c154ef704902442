//! Groups of choices that are changed together.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Choice, Dimension, DimensionId, Document, Field};

/// No group holds a count or a marker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Group {
    All,
    /// Numbers and endpoints.
    Numbers,
    /// The numbers that cannot be positions, such as `w` in `tree(1..n){ w=1..9 }`.
    Quantities,
    /// The numbers that can, such as the endpoints there.
    Positions,
    Characters,
    Field(Field),
}

impl Document<'_> {
    /// The fields in which some choice has more than one value to take.
    pub fn fields(&self) -> BTreeSet<Field> {
        let open = self.domains.iter().filter(|domain| domain.low < domain.high);
        open.map(|domain| domain.field).collect()
    }

    pub fn is_in(&self, choice: Choice, group: Group) -> bool {
        let domain = self.domain(choice);
        let is_number = matches!(domain.field, Field::Number(_) | Field::Endpoint(_));
        let is_position = || {
            matches!(domain.field, Field::Endpoint(_))
                || domain.upper_bound.is_some_and(|bound| self.counted_by(bound.choice).is_some())
        };
        let fits = match group {
            Group::All => !matches!(domain.field, Field::Length(_)),
            Group::Numbers => is_number,
            Group::Quantities => is_number && !is_position(),
            Group::Positions => is_number && is_position(),
            Group::Characters => matches!(domain.field, Field::Character(_)),
            Group::Field(field) => domain.field == field,
        };
        fits && self.counted_by(choice).is_none() && !self.is_marker(choice)
    }

    pub fn members(&self, group: Group) -> Vec<Choice> {
        self.choices().filter(|&choice| self.is_in(choice, group)).collect()
    }

    /// Those of `groups` that have members, and not the same ones as an earlier group.
    pub fn distinct(&self, groups: impl Iterator<Item = Group>) -> Vec<Group> {
        let mut seen = BTreeSet::from([Vec::new()]);
        groups.filter(|&group| seen.insert(self.members(group))).collect()
    }

    /// The quantities of all elements at one position of a dimension.
    pub fn quantities_at(&self, id: DimensionId, position: usize) -> Vec<Choice> {
        let Some(dimension) = self.dimensions().get(id) else { return Vec::new() };
        let mut choices = self.choices_at(dimension, position..position + 1);
        choices.retain(|&choice| self.is_in(choice, Group::Quantities));
        choices
    }

    /// The choices of all elements at these positions. A cell of a square table may come twice.
    pub(super) fn choices_at(&self, dimension: &Dimension, positions: Range<usize>) -> Vec<Choice> {
        let mut choices = Vec::new();
        for dependent in dimension.lists() {
            let is_inside = |&at: &usize| positions.contains(&dimension.position(dependent, at));
            let elements = (0..dependent.len).filter(is_inside);
            choices.extend(elements.flat_map(|at| self.lists[dependent.list].choices(at)));
        }
        choices
    }
}
