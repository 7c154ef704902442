//! Finds a *threshold*: two neighbouring values of one number, for which a program's outputs differ.
//!
//! A comparison that is off by one, or a square root in floating point, is wrong only next to a
//! threshold. Under `n=1..1e18`, a random value is never there, but bisection gets there in 60 runs.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Choice, Document};
use crate::base::rng::Rng;

/// How many values are tried in search of one that changes the output.
const PROBES: usize = 3;

/// Runs the program on a valid document, and says whether the output is still the same.
type Test<'t, 'a> = &'t mut dyn FnMut(Document<'a>) -> ControlFlow<(), bool>;

impl<'a> Document<'a> {
    /// Calls `has_same_output` on documents that close in on a threshold, until it breaks.
    pub fn approach_threshold(self, rng: &mut Rng, has_same_output: Test<'_, 'a>) {
        let original = self.for_mutation();
        // Problems with decimals mostly promise that no input is near a threshold.
        let is_whole = |&choice: &Choice| original.domain(choice).places == 0;
        _ = (0..PROBES).try_for_each(|_| {
            let Some(choice) = original.any_number(rng).filter(is_whole) else {
                return Continue(());
            };
            let (domain, any) = (original.domain(choice), original.any_value(choice, rng));
            let far = rng.pick(&[domain.low, domain.high, any]);
            let Some(changed) = original.valid_with(choice, far) else { return Continue(()) };
            if !has_same_output(changed)? {
                original.bisect(choice, far, has_same_output)?;
                return Break(());
            }
            Continue(())
        });
    }

    /// The output for `far` is known to differ from this document's.
    fn bisect(&self, choice: Choice, far: i128, has_same_output: Test<'_, 'a>) -> ControlFlow<()> {
        let start = self.values[choice];
        // These are distances from the start.
        let (mut same, mut different) = (0u128, start.abs_diff(far));
        while different - same > 1 {
            let distance = match same {
                // If every change shows in the output, as in a sum, this ends the bisection at once.
                0 => 1,
                // The threshold may be far nearer than `far`, so the digits are bisected first.
                _ if different / same > 4 => 1 << (same.ilog2() + different.ilog2()).div_ceil(2),
                _ => same.midpoint(different),
            };
            let value = match far < start {
                true => start.wrapping_sub_unsigned(distance),
                false => start.wrapping_add_unsigned(distance),
            };
            match self.valid_with(choice, value).map_or(Continue(false), &mut *has_same_output)? {
                true => same = distance,
                false => different = distance,
            }
        }
        Continue(())
    }

    fn valid_with(&self, choice: Choice, value: i128) -> Option<Document<'a>> {
        self.with_values([(choice, value)]).filter(Document::is_valid)
    }
}
