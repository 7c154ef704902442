//! Sequences of values, chosen to sit on the edges of lanes and to tie.

use fastrand::Rng;

use crate::tests::setup::{pick, spread};

#[derive(Clone, Copy)]
enum Shape {
    Random,
    Rising,
    Falling,
    /// Every value is on the hull, until the last undoes some.
    RisingThenLow,
    RisingWithDips,
    Equal,
    NearlyEqual,
    Extremes,
    /// One extreme and then the other, which makes the largest sums.
    Halves,
    Periodic,
    Drifting,
}

/// Values from `low` to `high`, in units of 10^-`places`.
#[derive(Clone, Copy)]
pub struct Range {
    low: i128,
    high: i128,
    pub places: u32,
}

impl Range {
    pub fn random(rng: &mut Rng, has_fractions: bool) -> Range {
        let places = match has_fractions && rng.bool() {
            true => pick(rng, &[1, 1, 2, 2, 3, 5, 6, 7, 8, 9, 13, 14, 15, 17, 18]),
            false => 0,
        };
        let limit = 10i128.pow(places) << 63;
        let size = match rng.u8(..8) {
            0 => rng.i128(1..=3),
            1 | 2 => 10i128.pow(rng.u32(1..=8)) - 1,
            3 => 10i128.pow(rng.u32(9..=19 + places)) - 1,
            4 | 5 => (1 << pick(rng, &[15, 16, 17, 17, 31, 32, 44, 44, 53, 63])) - rng.i128(-1..=1),
            6 => 1 << rng.u32(1..123),
            _ => limit,
        };
        let (low, high) = pick(rng, &[(-size, size), (-size, size), (0, size), (-size, 0)]);
        Range { low: low.max(-limit), high: high.min(limit - 1), places }
    }

    pub fn any(self, rng: &mut Rng) -> i128 {
        rng.i128(self.low..=self.high)
    }

    pub fn sequence(self, rng: &mut Rng, len: usize) -> Vec<i128> {
        use Shape::*;
        let shapes = [Random, Random, Rising, Falling, RisingThenLow, RisingWithDips, Equal];
        let shapes = [&shapes[..], &[NearlyEqual, Extremes, Halves, Periodic, Drifting]].concat();
        let (shape, Range { low, high, .. }) = (pick(rng, &shapes), self);
        let mut values: Vec<_> = (0..len).map(|_| self.any(rng)).collect();
        if matches!(shape, Rising | Falling | RisingThenLow | RisingWithDips) {
            values.sort_unstable();
        }
        let (first, period, turn) = (values[0], spread(rng, 1, len), rng.usize(..len));
        let level = pick(rng, &[low, high, first]);
        let [before, after] = pick(rng, &[[low, high], [high, low]]);
        for i in 0..len {
            values[i] = match shape {
                Random | Rising | Falling => values[i],
                RisingThenLow if i + 1 == len => low,
                RisingWithDips if rng.usize(..period) == 0 => values[rng.usize(..=i)],
                RisingThenLow | RisingWithDips => values[i],
                Equal => level,
                NearlyEqual => level + rng.i128(-1..=1),
                Extremes => pick(rng, &[low, high]),
                Halves if i < turn => before,
                Halves => after,
                Periodic => values[i % period],
                Drifting => values[i.saturating_sub(1)] + values[i] / 64 - (low + high) / 128,
            }
            .clamp(low, high);
        }
        if matches!(shape, Falling) {
            values.reverse();
        }
        values
    }
}
