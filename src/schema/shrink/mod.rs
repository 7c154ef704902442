//! Shrinks an input on which a program fails.
//!
//! A *pass* is a function that offers edits of the best [`Document`] so far. It need not take care
//! that they are simpler or valid, since [`Shrinker::offer`] checks both before it runs one. To add
//! a pass, write the function and give it a row in [`PASSES`]. The tests count the runs and the
//! gains of each row, as docs/search.md shows.

mod bisect;
mod exchange;
mod order;
mod remove;
pub(crate) mod shrinker;
mod values;

use super::Schema;
use super::document::Document;
use shrinker::{Predicate, Shrinker, Stopped};

/// An input that stays large needs its size. It is left after this many rounds that barely shorten it.
const MAX_SLOW_ROUNDS: u32 = 2;

/// No round starts after this many candidates that removed nothing. By then the rounds only move a
/// total from one element to the next, which makes the input no easier to read.
const MAX_TESTS_WITHOUT_REMOVAL: u64 = 4000;

/// When the loop runs a pass.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Once, before all others.
    Start,
    /// In every round.
    Remove,
    /// In every round, but only while the input is large.
    RemoveLarge,
    /// In every round in which removing gained little. Lower values can make every part necessary,
    /// so they wait for as long as removing pays.
    Simplify,
    /// On a small input for which a whole round gained nothing, until one of these passes does.
    Escape,
}

type Pass = fn(&mut Shrinker<'_, '_>) -> Result<(), Stopped>;

/// In the order in which they run.
const PASSES: &[(Phase, &str, Pass)] = &[
    (Phase::Start, "least input", remove::everything),
    (Phase::Start, "prefixes", remove::all_but_prefixes),
    (Phase::Remove, "halves", remove::halves),
    (Phase::Remove, "equal strings", remove::from_equal_strings),
    (Phase::RemoveLarge, "clear fields", values::clear_fields),
    (Phase::RemoveLarge, "fewer but larger", exchange::fewer_but_larger),
    (Phase::Remove, "side branches", remove::side_branches),
    (Phase::Remove, "bracket pairs", remove::bracket_pairs),
    (Phase::Remove, "ranges", remove::ranges),
    (Phase::Remove, "remove and rank", exchange::remove_and_rank),
    (Phase::Remove, "merge neighbours", exchange::merge_neighbours),
    (Phase::Remove, "fewer but larger", exchange::fewer_but_larger),
    (Phase::Simplify, "clear ranges", values::clear_ranges),
    (Phase::Simplify, "round", values::round),
    (Phase::Simplify, "rename", values::rename),
    (Phase::Simplify, "rank", values::rank),
    (Phase::Simplify, "drop signs", values::drop_signs),
    (Phase::Simplify, "scale", values::scale),
    (Phase::Simplify, "translate", values::translate),
    (Phase::Simplify, "close gaps", values::close_gaps),
    (Phase::Simplify, "relabel", order::relabel),
    (Phase::Simplify, "sort lists", order::sort_lists),
    (Phase::Simplify, "lower equal values", values::lower_equal),
    (Phase::Simplify, "lower each value", values::lower_each),
    (Phase::Simplify, "extrapolate", values::extrapolate),
    (Phase::Escape, "lower pairs", values::lower_pairs),
    (Phase::Escape, "last digits", values::keep_last_digits),
    (Phase::Escape, "swap neighbours", order::swap_neighbours),
    (Phase::Escape, "remove and mutate", exchange::remove_and_mutate),
];

/// Offers `predicate` valid inputs that are simpler than `text`, until no more of them fail. The
/// last one that failed is the simplest.
pub(crate) fn shrink(
    schema: &Schema,
    text: &[u8],
    predicate: &mut dyn Predicate,
) -> Result<(), Stopped> {
    let Some(best) = Document::parse(schema, text) else { return Ok(()) };
    let mut shrinker = Shrinker { best, predicate, tests: 0, gains: 0, earlier_values: Vec::new() };
    shrinker.run(Phase::Start)?;
    let (mut slow_rounds, mut last_removal) = (0, 0);
    while slow_rounds < MAX_SLOW_ROUNDS && shrinker.tests - last_removal < MAX_TESTS_WITHOUT_REMOVAL
    {
        let (gains, size) = (shrinker.gains, shrinker.best.size());
        shrinker.run(Phase::Remove)?;
        if shrinker.best.size() < size - size / 8 {
            last_removal = shrinker.tests;
            continue;
        }
        shrinker.run(Phase::Simplify)?;
        if shrinker.gains == gains && shrinker.is_small() {
            shrinker.run(Phase::Escape)?;
        }
        if shrinker.gains == gains {
            break;
        }
        if shrinker.best.size() < size {
            last_removal = shrinker.tests;
        }
        let is_slow = !shrinker.is_small() && shrinker.best.size() > size - size / 32;
        slow_rounds = if is_slow { slow_rounds + 1 } else { 0 };
    }
    Ok(())
}

impl Shrinker<'_, '_> {
    fn run(&mut self, phase: Phase) -> Result<(), Stopped> {
        let gains = self.gains;
        for &(when, name, pass) in PASSES {
            let is_due = when == phase
                || (when, phase) == (Phase::RemoveLarge, Phase::Remove) && !self.is_small();
            // Building candidates of a large input takes long, even if none of them can be simpler.
            if is_due && !self.best.choices().all(|choice| self.best.is_simplest(choice)) {
                self.predicate.begin_pass(name);
                pass(self)?;
            }
            if phase == Phase::Escape && self.gains > gains {
                break;
            }
        }
        Ok(())
    }
}
