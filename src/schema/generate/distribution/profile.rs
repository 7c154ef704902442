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
    /// Each member of the range is as likely as any other, however large that makes the input.
    Uniform,
    /// At most this far above the least, and often near that. Nested counts share the amount.
    UpTo(u64),
    /// The same, but each size first draws a limit of its own, log-uniformly. So one may be in the
    /// thousands while the others are tiny.
    Scaled(u64),
    /// Most sizes are this number, or as near to it as their bounds and the nesting allow.
    Exactly(u64),
    Least,
    /// Sizes that share a limit, as in `n*m<=C`, are about equal.
    Greatest,
    /// The same, but of sizes that share a limit each in turn takes all that it can.
    Greedy,
    /// The same, from the last of those sizes to the first. That makes a grid wide, and not tall.
    GreedyFromLast,
    /// All least, but the size with this number greatest.
    LeastBut(usize),
    /// All greatest, but the size with this number least.
    GreatestBut(usize),
}

impl Sizes {
    /// How far above its least a size may be, if that is limited.
    pub(super) fn scale(self) -> Option<u64> {
        match self {
            Sizes::UpTo(scale) | Sizes::Scaled(scale) | Sizes::Exactly(scale) => Some(scale),
            _ => None,
        }
    }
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
    /// The same, but each name draws a radius of its own, log-uniformly up to this. Some bugs need
    /// one middling value among tiny ones, or two magnitudes that fit each other.
    Scaled(u128),
    /// From the whole range.
    Wide,
    /// Far from 0.
    Large,
    /// The bounds, and the neighbours of powers of 2 and 10.
    Extreme,
    Least,
    Greatest,
    /// The first name at this end of its range, the second at the other, and so on in turn. Under
    /// `x!=y` only that lets `y` reach its bounds.
    Alternating(End),
    /// The name that has so many others before it at this end of its range, and the others at 0. Under
    /// `a+b+c<=100` only that lets `c` reach its bound.
    Alone(usize, End),
    /// Every string has only the letter of this rank, and numbers are greatest. In a maze of `#.S`
    /// it is the middle one that leaves all cells open.
    Letter(u8),
    /// Each name is all least, all large or random, whatever the others are. A search through a
    /// list is slowest if it finds nothing, as when the items are least and the queries greatest.
    Mixed,
    /// 0, or the bound that is nearest to it.
    Zero,
    /// One end of the range, or its neighbour.
    NextTo(End),
    Outlier(Outlier),
    /// From the whole range, but next to a bound that is an earlier value, as in `l=1..n r=l..n`.
    ShortIntervals,
    /// From the whole range, but such intervals reach from about one end of it to the other.
    LongIntervals,
    /// From the whole range, but most strings are earlier ones again, as names in a list of edges are.
    Reused,
}

impl Values {
    /// Whether these are a corner's values, which leave next to nothing to chance.
    pub(super) fn is_fixed(self) -> bool {
        use Values::{Alone, Alternating, Greatest, Least, Letter, NextTo, Outlier, Zero};
        matches!(
            self,
            Least
                | Greatest
                | Alternating(_)
                | Alone(..)
                | Letter(_)
                | Zero
                | NextTo(_)
                | Outlier(_)
        )
    }
}

/// An end of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Low,
    High,
}

impl End {
    pub fn other(self) -> End {
        if self == End::Low { End::High } else { End::Low }
    }
}

/// All values are at one end, except in one round: an element of an array, or a row of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outlier {
    pub usual: End,
    pub place: Spot,
    /// Whether that round is at the other end, and not just next to the usual one.
    pub is_far: bool,
}

/// Which of several rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spot {
    First,
    Last,
    Any,
}

/// How many cases to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Amount {
    Cases(u64),
    /// Whole cases, until they take this many bytes or more.
    Bytes(u64),
}
