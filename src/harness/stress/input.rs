//! A whole input in memory, to and from text.

use std::io::Read;

use ethnum::U256;

use crate::engine::{Notify, Tuning};
use crate::error::Error;
use crate::harness::observer::Record;
use crate::harness::text::Text;
use crate::input::{Decoded, read_failure};
use crate::number::{MAX_PLACES, power_of_ten};
use crate::problem::kit::{Bounds, Kit, OwnedCase, Sink};

#[derive(Clone)]
pub(super) struct Input {
    pub cases: Vec<OwnedCase>,
    pub bounds: Bounds,
}

/// Orders inputs from simple to complex. Every step of shrinking lowers it, so shrinking ends.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Weight {
    values: u64,
    cases: usize,
    /// The decimal places that the values need, added up.
    places: u64,
    size: U256,
    negatives: u64,
    second_counts: u64,
}

pub(super) fn unpacked(source: &mut dyn Read) -> Result<Vec<u8>, Error> {
    let mut text = Vec::new();
    let read = Decoded::open(source).and_then(|mut source| source.read_to_end(&mut text));
    read.map(|_| text).map_err(|error| read_failure(error).into())
}

impl Input {
    /// `bounds` are widened as far as it takes to hold what `text` has.
    pub fn parse<K: Kit>(
        text: &[u8],
        mut bounds: Bounds,
        tuning: &Tuning,
        notify: Notify,
    ) -> Result<Input, Error> {
        let mut cases = Record::<K>::of(text, bounds.counted, tuning, notify)?.cases;

        // A value can round up to 2^63, but cannot be written as that.
        let largest = (i128::from(power_of_ten(MAX_PLACES)) << 63) - 1;
        cases
            .iter_mut()
            .flat_map(|case| &mut case.values)
            .for_each(|value| *value = largest.min(*value));

        let needed = |value: &i128| places(*value, MAX_PLACES);
        let decimals =
            cases.iter().flat_map(|case| &case.values).map(needed).fold(bounds.decimals, u8::max);
        let finer = i128::from(power_of_ten(decimals - bounds.decimals));
        (bounds.values.low, bounds.values.high) =
            (bounds.values.low * finer, bounds.values.high * finer);
        bounds.decimals = decimals;
        for case in &mut cases {
            bounds.header = [0, 1].map(|at| bounds.header[at].including(case.header[at]));
            for value in &mut case.values {
                *value /= i128::from(power_of_ten(MAX_PLACES - decimals));
                if !(K::HAS_UNKNOWN && *value == 0) {
                    bounds.values = bounds.values.including(*value);
                }
            }
        }
        Ok(Input { cases, bounds })
    }

    /// In the statement's layout.
    pub fn text<K: Kit>(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut text = Text::new(&mut bytes, self.bounds.decimals);
        let mut write = || {
            if self.bounds.counted {
                text.counts(&[self.cases.len() as u64])?;
            }
            for case in &self.cases {
                text.counts(&case.header[..K::HEADER.len()])?;
                for line in case.values.chunks(K::line_len(case.header) as usize) {
                    let mut values = line.iter().copied();
                    text.values(line.len() as u64, || values.next().unwrap_or_default())?;
                    text.end_line();
                }
            }
            text.flush()
        };
        write().expect("a vector takes any write");
        bytes
    }

    pub fn values(&self) -> impl Iterator<Item = i128> {
        self.cases.iter().flat_map(|case| case.values.iter().copied())
    }

    pub fn value_count(&self) -> u64 {
        self.cases.iter().map(|case| case.values.len() as u64).sum()
    }

    pub fn is_valid<K: Kit>(&self) -> bool {
        !self.cases.is_empty() && self.cases.iter().all(|case| case.is_valid::<K>(&self.bounds))
    }

    pub fn weight(&self) -> Weight {
        let mut weight = Weight { cases: self.cases.len(), ..Weight::default() };
        weight.second_counts = self.cases.iter().map(|case| case.header[1]).sum();
        for value in self.values() {
            weight.values += 1;
            weight.places += u64::from(places(value, self.bounds.decimals));
            weight.size += value.unsigned_abs();
            weight.negatives += u64::from(value < 0);
        }
        weight
    }

    /// The same input with `case` in place of the one at `index`.
    pub fn with_case(&self, index: usize, case: OwnedCase) -> Input {
        let (before, after) = (&self.cases[..index], &self.cases[index + 1..]);
        let cases = before.iter().cloned().chain([case]).chain(after.iter().cloned()).collect();
        Input { cases, bounds: self.bounds }
    }

    /// The same input with each value changed. `change` is told its index among all the values.
    pub fn with_values(&self, change: impl Fn(usize, i128) -> i128) -> Input {
        let mut changed = self.clone();
        let values = changed.cases.iter_mut().flat_map(|case| &mut case.values);
        values.enumerate().for_each(|(index, value)| *value = change(index, *value));
        changed
    }
}

/// How many places `value` / 10^`decimals` needs.
pub(super) fn places(value: i128, decimals: u8) -> u8 {
    let suffices = |places: &u8| value % i128::from(power_of_ten(decimals - places)) == 0;
    (0..decimals).find(suffices).unwrap_or(decimals)
}
