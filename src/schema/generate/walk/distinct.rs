//! Meets `distinct` by rejecting repeats. Even if every value of a range is needed, `n` of them
//! take about `n ln n` draws.

use std::collections::HashSet;
use std::hash::Hasher;

use super::Walk;
use super::conflict::{Conflict, DrawError};
use crate::schema::Value;
use crate::schema::bounds::Bounds;
use crate::schema::generate::distribution::sequence::{FastHash, WordHasher};
use crate::schema::generate::retry::{REDRAWS_OF_A_REPEAT, Retries};
use crate::schema::generate::solver::outline::StepId;

/// The hashes of the rows that a `distinct` has seen.
#[derive(Clone, Default)]
pub(super) struct SeenRows {
    in_order: Vec<u64>,
    set: HashSet<u64, FastHash>,
}

impl SeenRows {
    /// Records the row that has `before` others before it. Returns false if it repeats one of
    /// those.
    fn insert(&mut self, before: usize, row: u64) -> bool {
        if self.in_order.get(before..) == Some(&[row]) {
            return true;
        }
        // Later rows have been taken back, or are of an earlier case.
        for row in self.in_order.drain(before.min(self.in_order.len())..) {
            self.set.remove(&row);
        }
        let is_new = self.set.insert(row);
        self.in_order.extend(is_new.then_some(row));
        is_new
    }
}

impl Walk<'_> {
    /// A number, or a word's rank, that is allowed and repeats no earlier one where it must not.
    #[inline]
    pub fn unused_number(
        &mut self,
        id: StepId,
        range: Bounds,
        retries: Retries,
    ) -> Result<i128, DrawError> {
        if self.generator.plan.rules[id].unique.is_empty() {
            return self.number(id, range, retries);
        }
        let number = self.solve(id, range, |walk, allowed| {
            let mut number = walk.propose(id, range, allowed, retries);
            for _ in 0..walk.tries(id, range, allowed) {
                if walk.repeated_number(id, number).is_none() {
                    break;
                }
                walk.effort.work += 1;
                number = walk.propose(id, range, allowed, retries.and_one());
            }
            number
        })?;
        self.repeated_number(id, number)
            .map_or(Ok(number), |cause| Err(Conflict::by_chance(id, cause)))
    }

    /// How many repeats to reject before giving up. In a permutation the last value takes about as
    /// many draws as there are rows. In a tuple, or within a narrow share of a sum, there may be no
    /// unused value at all, so it is better to give up early and draw the round again.
    fn tries(&self, id: StepId, range: Bounds, allowed: Bounds) -> u64 {
        let rows = match self.generator.plan.rules[id].unique[0].arrays[..] {
            [array] if allowed.width() >= range.width() / 2 => self.state.column(array).len(),
            _ => 0,
        };
        REDRAWS_OF_A_REPEAT + 2 * allowed.width().min(rows as u128) as u64
    }

    fn repeated_number(&mut self, id: StepId, number: i128) -> Option<StepId> {
        let words = &self.generator.info[id].words;
        let word = words.get(number as usize).map(|word| Value::Text(word));
        self.repeated(id, word.unwrap_or(Value::Number(number)))
    }

    /// The `distinct` that `value` would break. If there is none, the value counts as used.
    pub fn repeated(&mut self, id: StepId, value: Value) -> Option<StepId> {
        for (unique, used) in self.generator.plan.rules[id].unique.iter().zip(&mut self.used[id]) {
            let (&own, others) = unique.arrays.split_last()?;
            let (before, mut row) = (self.state.column(own).len(), WordHasher::default());
            let others = others.iter().map(|&array| self.state.column(array));
            let others = others.filter(|column| before < column.len());
            for value in others.map(|column| column.value(before)).chain([value]) {
                match value {
                    Value::Number(number) => {
                        row.write_u64((number >> 64) as u64);
                        row.write_u64(number as u64);
                    }
                    Value::Text(text) => row.write(text),
                }
            }
            if !used.insert(before, row.finish()) {
                return Some(unique.cause);
            }
        }
        None
    }
}
