//! What a caller may ask of an input. These are preferences: the schema's conditions come first.

use super::shape::Shape;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Profile {
    pub sizes: Sizes,
    pub values: Values,
    /// With none, each array, string, tree and graph draws its own.
    pub shape: Option<Shape>,
}

/// How sizes are drawn. A size is a string's length, or a name that some count depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sizes {
    /// From tiny to the bounds.
    #[default]
    Any,
    /// At most this far above the least, and often near that. Nested counts share the amount.
    UpTo(u64),
    Least,
    Greatest,
    /// All least, but the size with this number greatest.
    LeastBut(usize),
    /// All greatest, but the size with this number least.
    GreatestBut(usize),
}

/// How all other numbers are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Values {
    /// A mix of the others.
    #[default]
    Any,
    /// A few neighbouring values near 0, so that ties are common.
    Narrow,
    /// At most this far from 0, or from the bound that is nearest to it.
    UpTo(u128),
    /// From the whole range.
    Wide,
    /// Far from 0.
    Large,
    /// The bounds, and the neighbours of powers of 2 and 10.
    Extreme,
    Least,
    Greatest,
}

/// How many cases to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Amount {
    Cases(u64),
    /// Whole cases, until they take this many bytes or more.
    Bytes(u64),
}
