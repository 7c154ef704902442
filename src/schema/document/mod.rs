//! A parsed input that can be edited. The search mutates documents, and the shrinker simplifies them.
//!
//! As in property testing, a document is a flat sequence of *choices*, each an integer: a number,
//! an endpoint, the place of a character or word among those allowed, the alternative that a round
//! takes, or a length that is not written. Under `n=1..9; s=string(1..n, "a-z")`, the input `5 ba`
//! is the choices 5, 2, 1, 0. A *list* is a run of them that forms an array, a string, or the rounds
//! of a block.
//!
//! | part | files |
//! | --- | --- |
//! | from choices to a document and its text | `build`, `loops`, `source`, `trace` |
//! | what the choices seem to mean | `dimension`, `graph`, `group`, `markers` |
//! | changing them | `edit`, `positions`, `permutation`, `random` |
//! | new inputs for the search | `mutate`, `dictionary`, `enumerate`, `threshold` |

mod build;
mod dictionary;
mod dimension;
mod edit;
mod enumerate;
mod graph;
mod group;
mod loops;
mod markers;
mod mutate;
mod permutation;
mod positions;
mod random;
mod source;
mod threshold;
mod trace;

use std::cell::OnceCell;
use std::ops::Range;

pub(crate) use dictionary::Dictionary;
pub(crate) use dimension::{Axis, Dimension};
pub(crate) use edit::{Edit, swapped};
pub(crate) use graph::Adjacency;
pub(crate) use group::Group;
pub(crate) use positions::Renumber;

use crate::base::number::{places_needed, power_of_ten};
use crate::schema::{BlockId, Graph, Schema, VariableId, validate};
use dimension::Dependent;
use markers::Markers;

/// A place in [`Document::values`].
pub(crate) type Choice = usize;
/// A place in [`Document::lists`].
pub(crate) type ListId = usize;
/// A place in [`Document::dimensions`].
pub(crate) type DimensionId = usize;

pub(crate) struct Document<'a> {
    pub schema: &'a Schema,
    /// The input as a program reads it. It is within all bounds, but may break a condition.
    pub text: Vec<u8>,
    /// The value of each choice.
    pub values: Vec<i128>,
    /// In the order in which they start.
    pub lists: Vec<List<'a>>,
    /// The rounds of `cases`.
    pub case_count: u64,
    settings: Settings,
    /// For each choice, a place in `domains`. Neighbouring choices mostly share one.
    domain_ids: Vec<u32>,
    domains: Vec<Domain>,
    dependents: Vec<Dependent>,
    /// The choices of `n` and `k` for each condition `n%k==0`.
    divisions: Vec<[Choice; 2]>,
    /// The number of elements in all lists.
    element_count: usize,
    /// Found on first use, since most documents are tested and dropped without it.
    dimensions: OnceCell<Vec<Dimension>>,
}

/// What an edited document inherits.
#[derive(Clone)]
struct Settings {
    markers: Markers,
    /// Whether decimals are written with all their places.
    pads_decimals: bool,
    /// Whether edits are for the search. Otherwise one that cannot be simpler is given up early.
    is_for_mutation: bool,
}

/// The part of the schema that a choice fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Field {
    /// The number of cases, if they end with the file or with a closing line.
    CaseCount,
    Length(VariableId),
    Alternative(BlockId),
    Number(VariableId),
    Word(VariableId),
    Character(VariableId),
    Endpoint(BlockId),
}

/// The values that a choice may take, given the choices before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Domain {
    pub field: Field,
    pub low: i128,
    pub high: i128,
    /// A decimal's value and bounds are held times 10^`places`.
    pub places: u8,
    pub upper_bound: Option<UpperBound>,
}

/// Says that an upper bound depends on an earlier choice, as that of `v=1..n` does on `n`. If that
/// choice is a count, the value is probably a position among the things counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct UpperBound {
    choice: Choice,
    /// The value that would stand for the first position: 1 for `1..n`, and 0 for `0..n-1`.
    first: i128,
    /// The bound reads an index, as in `p[i=2..n]=1..i-1`.
    is_by_index: bool,
}

/// A point between two choices.
#[derive(Clone, Copy, Default)]
pub(crate) struct Offset {
    /// The next choice.
    pub choice: Choice,
    /// The next list to start.
    list: ListId,
}

#[derive(Default)]
pub(crate) struct List<'a> {
    pub len: usize,
    /// Its elements are the edges of this graph, and start with their two endpoints.
    pub graph: Option<&'a Graph>,
    /// It is a string of these characters, and the choice before it is its length.
    pub alphabet: Option<&'a [u8]>,
    start: Offset,
    end: Offset,
    /// Where each element starts. It is empty if each element is one choice.
    starts: Vec<Offset>,
    parent: Option<ListId>,
    /// It stands for an `if`, and its one element cannot be removed.
    is_branch: bool,
}

/// Orders values from simple to complex: 0, 1, -1, 2, -2.
pub(crate) fn sort_key(value: i128) -> u128 {
    value.unsigned_abs().saturating_mul(2) - u128::from(value > 0)
}

impl Document<'_> {
    /// The number of choices.
    pub fn size(&self) -> usize {
        self.values.len()
    }

    pub fn choices(&self) -> Range<Choice> {
        0..self.size()
    }

    pub fn domain(&self, choice: Choice) -> &Domain {
        &self.domains[self.domain_ids[choice] as usize]
    }

    pub fn is_valid(&self) -> bool {
        validate(self.schema, &mut &self.text[..], false).is_ok()
    }

    /// Fewer choices are simpler. Then come fewer decimal places, and then values nearer to 0, from
    /// the left. No sequence of ever simpler documents is endless, so shrinking ends.
    pub fn is_simpler_than(&self, other: &Document<'_>) -> bool {
        let by_size = self.size().cmp(&other.size());
        let by_places = || self.decimal_places().cmp(&other.decimal_places());
        let by_values = || self.sort_keys(self.choices()).cmp(other.sort_keys(other.choices()));
        by_size.then_with(by_places).then_with(by_values).is_lt()
    }

    pub fn sort_keys(&self, choices: Range<Choice>) -> impl Iterator<Item = u128> {
        self.values[choices].iter().map(|&value| sort_key(value))
    }

    fn decimal_places(&self) -> usize {
        let places = |choice| usize::from(self.domain(choice).places_of(self.values[choice]));
        let has_decimals = self.domains.iter().any(|domain| domain.places > 0);
        if has_decimals { self.choices().map(places).sum() } else { 0 }
    }

    /// Whether the choice is as near to 0 as it may be.
    pub fn is_simplest(&self, choice: Choice) -> bool {
        self.values[choice] == self.keeping_markers(choice, self.domain(choice).target())
    }

    /// The text of a list that is a string.
    pub fn characters(&self, id: ListId) -> Vec<u8> {
        let (list, alphabet) = (&self.lists[id], self.lists[id].alphabet.unwrap_or_default());
        self.values[list.all_choices()].iter().map(|&rank| alphabet[rank as usize]).collect()
    }

    /// The innermost list that holds `choice`, and which of its elements does.
    pub fn element_of(&self, choice: Choice) -> Option<(ListId, usize)> {
        let started = self.lists.partition_point(|list| list.start.choice <= choice);
        let mut id = started.checked_sub(1)?;
        while self.lists[id].end.choice <= choice || self.lists[id].is_branch {
            id = self.lists[id].parent?;
        }
        let list = &self.lists[id];
        Some(match list.starts.is_empty() {
            true => (id, choice - list.start.choice),
            false => (id, list.starts.partition_point(|start| start.choice <= choice) - 1),
        })
    }
}

impl List<'_> {
    /// Where an element starts, or after the last one where the list ends.
    pub fn offset(&self, element: usize) -> Offset {
        match self.starts.is_empty() {
            true => Offset { choice: self.start.choice + element, ..self.end },
            false => self.starts.get(element).copied().unwrap_or(self.end),
        }
    }

    /// The choices of one element.
    pub fn choices(&self, element: usize) -> Range<Choice> {
        self.offset(element).choice..self.offset(element + 1).choice
    }

    pub fn all_choices(&self) -> Range<Choice> {
        self.start.choice..self.end.choice
    }
}

impl Domain {
    fn new(field: Field, low: i128, high: i128) -> Domain {
        Domain { field, low, high, places: 0, upper_bound: None }
    }

    /// The value nearest to 0, which shrinking moves towards.
    pub fn target(&self) -> i128 {
        0.clamp(self.low, self.high)
    }

    /// The value that stands for the number 1.
    pub fn one(&self) -> i128 {
        power_of_ten(self.places).into()
    }

    fn places_of(&self, value: i128) -> u8 {
        places_needed(value, self.places)
    }

    /// One unit in the last place that `value` needs: 0.1 for 2.500.
    pub fn last_place(&self, value: i128) -> i128 {
        power_of_ten(self.places - self.places_of(value)).into()
    }
}
