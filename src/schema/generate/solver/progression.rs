//! Intervals that also know the step between their members. The lengths of `(ab)+` are 2, 4, 6 and
//! so on, and `q` rounds that each add 1 or -1 reach every other number from `-q` to `q`.

use crate::base::number::greatest_common_divisor as gcd;
use crate::schema::bounds::{ANY, Bounds};

/// The members of `bounds` that lie a multiple of `step` above its low end. Like an interval, the
/// result of an operation holds every true result, and may hold more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progression {
    pub bounds: Bounds,
    /// 0 if there is only one member.
    step: u128,
}

impl Progression {
    pub fn all(bounds: Bounds) -> Progression {
        Progression { bounds, step: bounds.width().min(1) }
    }

    pub fn only(value: i128) -> Progression {
        Progression::all(Bounds::only(value))
    }

    fn new(bounds: Bounds, step: u128) -> Progression {
        // A low end that has saturated is not the true one, so no step counts from it.
        Progression { bounds, step: if bounds.low == ANY.low { 1 } else { step } }
    }

    pub fn plus(self, other: Progression) -> Progression {
        Progression::new(self.bounds.plus(other.bounds), gcd(self.step, other.step))
    }

    pub fn union(self, other: Progression) -> Progression {
        let distance = self.bounds.low.abs_diff(other.bounds.low);
        Progression::new(self.bounds.union(other.bounds), gcd(gcd(self.step, other.step), distance))
    }

    /// The sums of `count` members.
    pub fn repeated(self, count: Bounds) -> Progression {
        let further = if count.point().is_some() { 0 } else { self.bounds.low.unsigned_abs() };
        Progression::new(self.bounds.times(count), gcd(self.step, further))
    }

    /// The greatest member that is at most `value`, or else the least.
    pub fn floor(self, value: i128) -> i128 {
        let above = self.bounds.nearest(value).abs_diff(self.bounds.low);
        self.bounds.nth(if self.step > 1 { above - above % self.step } else { above })
    }

    pub fn contains(self, value: i128) -> bool {
        self.floor(value) == value
    }

    pub fn meets(self, range: Bounds) -> bool {
        range.contains(self.floor(range.high))
    }
}
