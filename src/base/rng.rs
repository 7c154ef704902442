//! Random numbers that are the same on every platform.
//!
//! The draws that `gen` makes for each value are done here, since they are its inner loop: `rand`
//! has no ranges of 128 bits that are quick for small ones, and takes one word for each draw.

use rand::seq::{IndexedRandom, SliceRandom, index};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng as _;

use crate::base::number::Interval;

/// A random number generator. A clone repeats its draws, so values can be written twice without
/// being stored.
#[derive(Clone)]
pub(crate) struct Rng(Pcg64Mcg);

impl Rng {
    /// The `stream`-th of the unrelated sequences that `seed` names.
    pub fn new(seed: u64, stream: u64) -> Rng {
        let high = scrambled(seed);
        let low = scrambled(high ^ scrambled(stream));
        Rng(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(low)))
    }

    /// Uniform below `count`, which is at least 1.
    #[inline(always)]
    pub fn below(&mut self, count: u64) -> u64 {
        loop {
            // Lemire's method: the high half is the draw, and rejecting 2^64 mod `count` of the low
            // halves removes its bias.
            let product = u128::from(self.0.next_u64()) * u128::from(count);
            let low = product as u64;
            if low >= count || low >= count.wrapping_neg() % count {
                return (product >> 64) as u64;
            }
        }
    }

    /// Uniform from 0 to `last`.
    #[inline(always)]
    pub fn up_to(&mut self, last: u128) -> u128 {
        if last < u128::from(u64::MAX) {
            return self.below(last as u64 + 1).into();
        }
        loop {
            let high = u128::from(self.0.next_u64()) << 64;
            let draw = (high | u128::from(self.0.next_u64())) >> last.leading_zeros();
            if draw <= last {
                return draw;
            }
        }
    }

    /// Sets each item of `slots` from a uniform draw from 0 to `last`.
    #[inline(always)]
    pub fn fill(&mut self, last: u128, slots: &mut [i128], value: impl Fn(u128) -> i128) {
        // A copy stays in registers.
        let mut rng = self.clone();
        if last < 1 << 15 {
            let (fours, rest) = slots.as_chunks_mut::<4>();
            for four in fours {
                let [a, b, c, d] = rng.four_below(last as u64 + 1).map(u128::from);
                *four = [value(a), value(b), value(c), value(d)];
            }
            if !rest.is_empty() {
                for (slot, draw) in rest.iter_mut().zip(rng.four_below(last as u64 + 1)) {
                    *slot = value(draw.into());
                }
            }
        } else {
            for slot in slots {
                *slot = value(rng.up_to(last));
            }
        }
        *self = rng;
    }

    /// Four draws below `count` from one word: the digits of a draw below `count`^4.
    #[inline(always)]
    fn four_below(&mut self, count: u64) -> [u64; 4] {
        let all = count.pow(4);
        loop {
            let mut low = self.0.next_u64();
            let digits = [(); 4].map(|()| {
                let product = u128::from(low) * u128::from(count);
                low = product as u64;
                (product >> 64) as u64
            });
            if low >= all || low >= all.wrapping_neg() % all {
                return digits;
            }
        }
    }

    /// Log-uniform from 0 to `last`: each bit length is about as likely as any other.
    pub fn skewed(&mut self, last: u128) -> u128 {
        let digits = self.below(u64::from(u128::BITS - last.leading_zeros()) + 1);
        self.up_to(last.min(u128::MAX.unbounded_shr(u128::BITS - digits as u32)))
    }

    /// Uniform in `interval`.
    #[inline(always)]
    pub fn between(&mut self, interval: Interval<i128>) -> i128 {
        interval.low.wrapping_add_unsigned(self.up_to(interval.high.abs_diff(interval.low)))
    }

    /// 64 uniform bits.
    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// One of `choices`, which is not empty.
    #[inline(always)]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// One of `choices`, each as often as its weight says.
    pub fn weighted<T: Copy>(&mut self, choices: &[(u64, T)]) -> T {
        choices.choose_weighted(&mut self.0, |choice| choice.0).expect("a weight is above 0").1
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }

    /// `count` different numbers below `len`, in any order.
    pub fn sample(&mut self, len: u32, count: usize) -> impl Iterator<Item = u32> + use<> {
        index::sample(&mut self.0, len as usize, count).into_iter().map(|rank| rank as u32)
    }

    #[inline(always)]
    pub fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }

    /// Two numbers below `count`, which differ unless it is 1.
    pub fn two_below(&mut self, count: u64) -> [u64; 2] {
        let first = self.below(count);
        [first, (first + 1 + self.below((count - 1).max(1))) % count]
    }
}

/// SplitMix64's step, so that seeds 1, 2, 3 start far apart.
#[inline(always)]
pub(crate) fn scrambled(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
