//! The passes that remove a part, and change other values to make up for it.

use super::shrinker::{Shrinker, Stopped};
use crate::base::rng::Rng;
use crate::schema::document::{Axis, Choice, DimensionId, Document, Field, Group};

/// How many groups are given other values to make up for each removal.
const MAX_GROUPS: usize = 4;

/// How many random changes are tried before shrinking ends: for each choice, and at most.
const TRIES_PER_CHOICE: usize = 10;
const RANDOM_TRIES: usize = 100;

/// The changes to a group's values that most often let fewer of them fail.
const ENLARGEMENTS: [fn(&mut [i128]); 5] = [
    |values| values.fill(i128::MAX),
    |values| values.fill(i128::MIN),
    |values| values.iter_mut().for_each(|value| *value = value.signum() * i128::MAX),
    |values| values.sort_unstable_by(|a, b| b.cmp(a)),
    |values| values.sort_unstable(),
];

/// An overflow needs fewer values if they are larger, and a slow sort if they are in order.
pub(super) fn fewer_but_larger(shrinker: &mut Shrinker<'_, '_>) -> Result<(), Stopped> {
    shrinker.each_dimension(|shrinker, id| {
        while remove_and_enlarge(shrinker, id)? {}
        Ok(())
    })
}

/// Says whether it is worth another try.
fn remove_and_enlarge(shrinker: &mut Shrinker<'_, '_>, id: DimensionId) -> Result<bool, Stopped> {
    let len = shrinker.best.len_of(id);
    let Some(&renumber) = shrinker.best.renumberings(id).first() else { return Ok(false) };
    // Several shares are removed, since a sum may wrap round to look right again.
    let mut shares = vec![len / 2, len / 4, len / 16, len.min(1)];
    shares.dedup();
    for removed in shares {
        let Some(shorter) = shrinker.best.without(id, len - removed..len, renumber) else {
            continue;
        };
        for choices in quantity_groups(&shorter).take(MAX_GROUPS) {
            for enlarge in ENLARGEMENTS {
                let mut values: Vec<_> = choices.iter().map(|&at| shorter.values[at]).collect();
                enlarge(&mut values);
                if shrinker.offer(shorter.with_values(choices.iter().copied().zip(values)))? {
                    return Ok(removed > 1 || shrinker.is_small());
                }
            }
        }
    }
    Ok(false)
}

/// All quantities, those of each name, and those of each column of a narrow table.
fn quantity_groups(document: &Document<'_>) -> impl Iterator<Item = Vec<Choice>> {
    let names = document.fields().into_iter().filter(|field| matches!(field, Field::Number(_)));
    let groups = document.distinct([Group::Quantities].into_iter().chain(names.map(Group::Field)));
    let tables = document.dimensions().iter().enumerate().filter(|(_, dimension)| {
        matches!(dimension.axis, Axis::Columns { .. }) && dimension.len < MAX_GROUPS
    });
    let columns = tables.flat_map(move |(id, table)| {
        (0..table.len).map(move |column| document.quantities_at(id, column))
    });
    groups.into_iter().map(|group| document.members(group)).chain(columns)
}

/// Removes rows and columns from a table that holds each value of its range once.
pub(super) fn remove_and_rank(shrinker: &mut Shrinker<'_, '_>) -> Result<(), Stopped> {
    shrinker.each_dimension(|shrinker, id| {
        if shrinker.best.permutation_table(id).is_none() {
            return Ok(());
        }
        shrinker.edit_ranges(
            |document| document.len_of(id),
            |document, range| document.without_in_permutation_table(id, range),
        )
    })
}

/// Replaces two neighbouring elements, or the two edges at a vertex, by one that has their sum.
pub(super) fn merge_neighbours(shrinker: &mut Shrinker<'_, '_>) -> Result<(), Stopped> {
    shrinker.each_dimension(|shrinker, id| {
        for position in (0..shrinker.best.len_of(id)).rev().take(shrinker.max_tries() / 4 + 1) {
            shrinker.offer(with_edges_merged(&shrinker.best, id, position))?;
            shrinker.offer(merged_into_previous(&shrinker.best, id, position))?;
        }
        Ok(())
    })
}

fn merged_into_previous<'a>(
    document: &Document<'a>,
    id: DimensionId,
    position: usize,
) -> Option<Document<'a>> {
    let previous = document.quantities_at(id, position.checked_sub(1)?);
    let mut edit = document.removing_one(id, position).filter(|_| !previous.is_empty())?;
    for (from, to) in document.quantities_at(id, position).into_iter().zip(previous) {
        edit.spread(document.values[from], &[to]);
    }
    edit.finish()
}

/// Either of the two edges may be the one that is contracted, so both get the sum.
fn with_edges_merged<'a>(
    document: &Document<'a>,
    id: DimensionId,
    vertex: usize,
) -> Option<Document<'a>> {
    let ends = document.dimensions().get(id)?.references.iter();
    let edges = ends.filter(|end| end.position == vertex).filter_map(|end| end.container);
    let edges = edges.filter(|&(list, _)| document.lists[list].graph.is_some());
    let edges: Vec<_> = edges.map(|(list, edge)| document.lists[list].choices(edge)).collect();
    let [first, second] = &edges[..] else { return None };
    let mut edit = document.removing_one(id, vertex)?;
    for (a, b) in first.clone().zip(second.clone()) {
        if document.is_in(a, Group::Quantities) && document.is_in(b, Group::Quantities) {
            edit.spread(document.values[a], &[b]);
            edit.spread(document.values[b], &[a]);
        }
    }
    edit.finish()
}

/// The last resort, where a shorter input fails only with other values.
pub(super) fn remove_and_mutate(shrinker: &mut Shrinker<'_, '_>) -> Result<(), Stopped> {
    let mut rng = Rng::new(0, shrinker.best.size() as u64);
    for _ in 0..RANDOM_TRIES.min(TRIES_PER_CHOICE * shrinker.best.size()) {
        if shrinker.offer(random_neighbour(&shrinker.best, &mut rng))? {
            break;
        }
    }
    Ok(())
}

/// Perhaps removes a position and swaps two elements, and then gives some choices new values that
/// are about as small as the old ones.
fn random_neighbour<'a>(document: &Document<'a>, rng: &mut Rng) -> Option<Document<'a>> {
    let values = document.members(Group::All).into_iter().map(|at| document.values[at]);
    let largest = values.map(i128::unsigned_abs).max()?;
    let shorter = (largest < 10 || !rng.one_in(3)).then(|| document.without_any(rng)).flatten();
    let Some(mut shorter) = shorter else {
        let radius = rng.skewed(largest.min(30)) + 1;
        return document.redrawn(document.members(Group::All), radius, rng);
    };
    if rng.one_in(3) {
        shorter = shorter.with_any_swapped(rng).unwrap_or(shorter);
    }
    let mut choices = shorter.members(Group::All);
    let (changes, odds) = (rng.skewed(2 * shorter.size() as u128) as u64, choices.len() as u64);
    choices.retain(|_| rng.below(odds) < changes);
    shorter.redrawn(choices, largest.saturating_add(2), rng).or(Some(shorter))
}
