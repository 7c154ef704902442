//! Turns a [`Profile`] into the choices for one case: how large each size is, and which pattern
//! each name's values follow.
//!
//! | file | has |
//! | --- | --- |
//! | [`profile`], [`shape`], [`corners`] | what a caller can ask for, and what every search should |
//! | [`size`] | how large each size is |
//! | [`values`] | which pattern each name gets |
//! | [`pattern`], [`sequence`] | how a pattern draws numbers and letters |
//! | [`tree`], [`graph`] | the forms of trees and graphs, which choose their own |

mod corners;
pub(super) mod graph;
pub(super) mod pattern;
pub(super) mod profile;
pub(super) mod sequence;
pub(super) mod shape;
mod size;
pub(super) mod tree;
mod values;

use crate::base::rng::Rng;
use profile::{Profile, Sizes, Values};
use shape::Shape;

/// Where sizes are free, nested counts multiply to about this, unless one alone can be larger.
pub(crate) const USUAL_SCALE: u64 = 1 << 20;

/// The choices that hold for one whole case, where the profile leaves them open.
#[derive(Clone, Copy)]
pub(crate) struct Distribution {
    profile: Profile,
    /// Never `Any`.
    sizes: Sizes,
    /// Never `Any`.
    values: Values,
    /// Most names draw their windows from this, so that an array and its queries have values in
    /// common.
    seed: u64,
}

impl Distribution {
    /// `largest` is the greatest size that the schema allows.
    pub fn choose(profile: Profile, largest: u64, rng: &mut Rng) -> Distribution {
        let sizes = match profile.sizes {
            Sizes::Any => {
                let [tiny, some] =
                    [2 + rng.below(7), rng.skewed(largest.into()) as u64].map(Sizes::UpTo);
                rng.weighted(&[
                    (2, tiny),
                    (2, some),
                    (1, Sizes::Scaled(largest)),
                    (3, Sizes::UpTo(largest)),
                    (3, Sizes::Greatest),
                ])
            }
            sizes => sizes,
        };
        Distribution { profile, sizes, values: values(profile, rng), seed: rng.word() }
    }

    /// A distribution for another try at a part that had a conflict. It keeps the sizes, and
    /// chooses values and shapes anew.
    pub fn relaxed(self, rng: &mut Rng) -> Distribution {
        let profile = Profile { values: Values::Any, shape: None, ..self.profile };
        let ends = [Values::Least, Values::Greatest];
        let values = if rng.one_in(8) { rng.pick(&ends) } else { values(profile, rng) };
        Distribution { profile, values, seed: rng.word(), ..self }
    }

    pub fn sizes(self) -> Sizes {
        self.sizes
    }

    pub fn with_sizes(self, sizes: Sizes) -> Distribution {
        if sizes == Sizes::Any { self } else { Distribution { sizes, ..self } }
    }

    /// How far above its least a size may be.
    pub fn scale(self) -> u64 {
        self.sizes.scale().unwrap_or(u64::MAX)
    }

    pub fn shape(self) -> Option<Shape> {
        self.profile.shape
    }

    /// Whether the input is for a search, which gains from labels that are not always shuffled.
    pub fn is_for_search(self) -> bool {
        !matches!(self.profile.sizes, Sizes::Any | Sizes::Uniform)
    }

    pub fn is_corner(self) -> bool {
        self.is_for_search() && self.profile.sizes.scale().is_none()
    }
}

fn values(profile: Profile, rng: &mut Rng) -> Values {
    match profile.values {
        Values::Any if profile.shape.is_some() => Values::Wide,
        Values::Any => {
            let some = Values::UpTo(2 + rng.skewed(1 << 20));
            use Values::{Extreme, Large, Narrow, Wide};
            let scaled = Values::Scaled(u128::MAX);
            rng.weighted(&[
                (8, Wide),
                (3, Narrow),
                (2, some),
                (3, scaled),
                (2, Large),
                (1, Extreme),
            ])
        }
        values => values,
    }
}
