//! The retry policy: what changes each time that a part of the input is drawn again.
//!
//! A conflict blames an earlier step, which is then drawn again. The more often a step is blamed,
//! the less it keeps of the distribution that the caller asked for. So an input stays as near to
//! that as its conditions allow. This file has the whole policy, and no other code looks at a count
//! of retries.
//!
//! | from retry | a value or a string | a size | a loop | the round around them |
//! | --- | --- | --- | --- | --- |
//! | 1 | loses its layout, and its window widens | is next to the last one, or small | draws new patterns, and new shares of its sums | may stray from its share |
//! | 4 | a string draws a new length and distribution, every fourth time | | stops drawing the profile's sizes | blames earlier steps too |
//! | 9 | is often near an end of its range, or near 0 | is any small one, and may grow | | |
//! | 32 | | | | may use what is reserved for later rounds |
//! | 64 | | | | fails its loop, in the round around that |
//!
//! The input as a whole has no loop around it. It goes on until the [work](WORK_LIMIT) is used up,
//! and is then drawn once more with the least sizes. A search needs many inputs, so it gives each a
//! lower [`CostLimit`], and tries the sizes in between as well.

/// The work that may go into draws that fail: a few seconds. One unit is about one value.
pub(crate) const WORK_LIMIT: u64 = 1 << 24;

/// What one attempt at an input may cost, besides its text, before smaller sizes are tried instead.
/// No clock is involved, so a seed gives the same input on every machine.
#[derive(Clone, Copy)]
pub(crate) struct CostLimit {
    /// Stands in for [`WORK_LIMIT`].
    pub work: u64,
    /// The rounds that write nothing. A condition on all pairs of 5000 points has 12 million, which
    /// take over a second for an input that a program reads in a millisecond.
    pub empty_rounds: u64,
}

impl CostLimit {
    pub const FULL: CostLimit = CostLimit { work: WORK_LIMIT, empty_rounds: u64::MAX };

    /// About as long as the start of a few programs.
    pub const LOW: CostLimit = CostLimit { work: 1 << 18, empty_rounds: 1 << 16 };
}

/// The limit grows by this much for each byte of the longest attempt, so that a large input can
/// still be drawn several times.
pub(crate) const WORK_PER_BYTE: u64 = 16;

/// One round may use this part of the work, before its loop fails.
pub(crate) const ROUND_SHARE_OF_WORK: u64 = 8;

/// How often a value that repeats an earlier one is drawn again, at least, before that counts as a
/// conflict.
pub(crate) const REDRAWS_OF_A_REPEAT: u64 = 8;

/// How often the least input is drawn before it counts as too large.
pub(crate) const LEAST_INPUT_TRIES: u64 = 16;

/// How often a step has been blamed, or a round has failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Retries(u64);

impl Retries {
    pub const NONE: Retries = Retries(0);
    pub const ONE: Retries = Retries(1);

    pub fn and_one(self) -> Retries {
        Retries(self.0 + 1)
    }

    /// Whether this is the first draw, which follows the distribution in full.
    #[inline]
    pub fn is_first_try(self) -> bool {
        self.0 == 0
    }

    /// A uniform draw from a wide range would never meet `x=-1e9..1e9 where x*x<x+5`.
    pub fn tries_ends(self) -> bool {
        self.0 > 8
    }

    /// A size next to the one that failed mends a parity, as in `n=1..1e5 where n%2==0`.
    pub fn tries_neighbouring_size(self) -> bool {
        (1..=8).contains(&self.0)
    }

    /// Sizes that are drawn again start small, and may double this many times.
    pub fn size_doublings(self) -> u64 {
        (self.0 / 8).min(20)
    }

    /// Whether the sizes inside a loop that has failed this often still follow the profile.
    pub fn keeps_sizes(self) -> bool {
        self.0 <= 3
    }

    /// Other letters mend most failures of a string, such as those of `distinct(s)`. So its length
    /// and its distribution are drawn again only now and then.
    pub fn restarts_string(self) -> bool {
        self.0.is_multiple_of(4)
    }

    /// How far a round may stray from its share of a sum.
    pub fn slack(self) -> u128 {
        1u128.unbounded_shl(2 * self.0.min(64) as u32).wrapping_sub(1)
    }

    /// Whether a round still leaves alone what is reserved for the rounds after it.
    pub fn keeps_reserves(self) -> bool {
        self.0 < 32
    }

    /// At first only the last step that the conflict depends on is drawn again.
    pub fn blames_earlier_steps(self) -> bool {
        self.0 > 3
    }

    /// Every other time a round starts afresh, if it can take another alternative or share.
    pub fn restarts_round(self) -> bool {
        self.0 % 2 == 1
    }

    /// Whether a round gives up. It tries longer the more rounds would be lost with it.
    pub fn gives_up(self, earlier_rounds: u64) -> bool {
        self.0 >= earlier_rounds.saturating_mul(16).saturating_add(64)
    }
}
