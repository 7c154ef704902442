//! The sizes and values that the search asks of the generator.

use super::schedule::WARM_UP;
use crate::base::rng::Rng;
use crate::schema::document::Dictionary;
use crate::schema::generate::{Generator, Profile, Shape, Sizes, Values};

/// The scales up to which an input is tiny, is small, and is still cheap to run.
const TINY: u64 = 8;
const SMALL: u64 = 64;
const MEDIUM: u64 = 2000;

/// So many large runs are all corners.
const FIRST_CORNERS: u64 = 2;

/// A search with fewer runs than this for each large corner has no time for random large inputs.
const RUNS_PER_CORNER: u64 = 4;

/// Log-uniform from `low` to about `high`.
fn scale(low: u64, high: u64, rng: &mut Rng) -> u64 {
    let least = low << rng.below((high / low).max(2).ilog2().into());
    least + rng.below(least + 1)
}

/// For a run that is not a large one.
pub(super) fn small(generator: &Generator<'_>, run: u64, rng: &mut Rng) -> Profile {
    if run < WARM_UP {
        // The values are small too, in case the brute force loops over them.
        let values = rng.pick(&[Values::Narrow, Values::UpTo(u128::from(2 + run))]);
        return Profile { sizes: Sizes::UpTo(2 + run / 3), values, shape: None };
    }
    let sizes = match rng.below(10) {
        0..5 => Sizes::UpTo(2 + rng.below(TINY - 1)),
        5..8 => Sizes::UpTo(scale(TINY, SMALL, rng)),
        8 => Sizes::UpTo(scale(SMALL, MEDIUM, rng)),
        _ => Sizes::Scaled(MEDIUM),
    };
    with_any_values(generator, sizes, rng)
}

/// With sizes that a literal of the dictionary gives, if one could be a size. A program may treat
/// `n==26` apart, or have room for 1000 elements.
pub(super) fn literal_size(
    generator: &Generator<'_>,
    dictionary: &Dictionary,
    rng: &mut Rng,
) -> Option<Profile> {
    let largest = generator.largest_size().min(MEDIUM);
    let size = dictionary.number_in(TINY.into()..=largest.into(), rng)?;
    Some(with_any_values(generator, Sizes::Exactly(size as u64), rng))
}

/// For each of many cases in one input.
pub(super) fn tiny(generator: &Generator<'_>, rng: &mut Rng) -> Profile {
    with_any_values(generator, Sizes::UpTo(2 + rng.below(TINY - 1)), rng)
}

/// Few values, but large ones, since small ones meet their thresholds by chance.
pub(super) fn before_bisection(generator: &Generator<'_>, rng: &mut Rng) -> Profile {
    let values = if rng.one_in(2) { Values::Wide } else { middling(generator, rng) };
    Profile { values, ..tiny(generator, rng) }
}

fn middling(generator: &Generator<'_>, rng: &mut Rng) -> Values {
    Values::UpTo(1 + rng.skewed(generator.largest_value() / 2))
}

/// For a large run that is not a corner.
pub(super) fn large(generator: &Generator<'_>, rng: &mut Rng) -> Profile {
    if rng.one_in(2) {
        return Profile { sizes: Sizes::Greatest, values: Values::Mixed, shape: None };
    }
    let largest = generator.largest_size();
    let middling = Sizes::UpTo(scale(MEDIUM / 2, largest, rng));
    let sizes =
        rng.pick(&[middling, Sizes::Scaled(largest), Sizes::UpTo(largest), Sizes::Greatest]);
    with_any_values(generator, sizes, rng)
}

fn with_any_values(generator: &Generator<'_>, sizes: Sizes, rng: &mut Rng) -> Profile {
    let middling = middling(generator, rng);
    // If nothing is counted, enumeration has already tried the narrow values.
    let narrow = if generator.largest_size() == 0 { middling } else { Values::Narrow };
    let values = rng.weighted(&[
        (4, narrow),
        (2, Values::UpTo(20)),
        (2, middling),
        (4, Values::Scaled(generator.largest_value())),
        (3, Values::Wide),
        (1, Values::Large),
        (1, Values::Extreme),
        (2, Values::Mixed),
        (2, Values::Any),
        (if generator.has_several_strings() { 5 } else { 0 }, Values::Reused),
    ]);
    // Left to chance, few vertices and many edges seldom meet, so complete graphs would be rare.
    Profile { sizes, values, shape: rng.one_in(8).then_some(Shape::Dense) }
}

/// The generator's corners, in the order in which a search tries them.
#[derive(Default)]
pub(super) struct Corners {
    /// These have the least sizes, and so are cheap.
    pub small: Vec<Profile>,
    pub large: Vec<Profile>,
}

impl Corners {
    /// A short search should have one input of each kind before it has two of any. So each pattern
    /// first comes with one choice of sizes, and worst cases take turns with inputs of equal values.
    pub fn of(generator: &Generator<'_>) -> Corners {
        let (small, large): (Vec<_>, Vec<_>) =
            generator.corners().into_iter().partition(|corner| corner.sizes == Sizes::Least);
        let (equal, worst): (Vec<_>, Vec<_>) =
            large.into_iter().partition(|it| matches!(it.values, Values::Least | Values::Greatest));
        let patterns = worst.chunk_by(|a, b| (a.values, a.shape) == (b.values, b.shape));
        let mut worst: Vec<_> = patterns.flat_map(|sizes| sizes.iter().enumerate()).collect();
        worst.sort_by_key(|&(earlier_sizes, _)| earlier_sizes);
        let mut large: Vec<_> = worst.into_iter().map(|(_, &corner)| corner).collect();
        for (number, corner) in equal.into_iter().enumerate() {
            large.insert(large.len().min(3 * number + 1), corner);
        }
        Corners { small, large }
    }

    /// The corner of the large run with this number. After the first two, every third run is left
    /// to chance, if the search has enough `runs`.
    pub fn of_large_run(&self, number: u64, runs: Option<u64>) -> Option<Profile> {
        let is_short = runs.is_some_and(|runs| runs < RUNS_PER_CORNER * self.large.len() as u64);
        let later = if is_short { 0 } else { number.saturating_sub(FIRST_CORNERS) };
        self.large.get((number - later / 3) as usize).copied().filter(|_| later % 3 != 2)
    }
}
