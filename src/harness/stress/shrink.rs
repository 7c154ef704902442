//! Keeps the simplest input that is known to fail, and tests others against it.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Range;

use super::input::{Input, Weight};
use super::steps::FEW_VALUES;
use super::trial::{Failure, RunError, Subject};
use crate::problem::kit::Kit;

pub(super) struct Shrinker<'a, K> {
    subject: &'a Subject<'a>,
    /// How many runs it takes to believe that an input passes.
    attempts: u64,
    is_late: &'a dyn Fn() -> bool,
    pub best: Input,
    weight: Weight,
    /// On `best`.
    pub failure: Failure,
    /// The hashes of the texts that have been run.
    tried: HashSet<u64>,
    pub runs: u64,
    pub has_improved: bool,
    problem: PhantomData<K>,
}

impl<'a, K: Kit> Shrinker<'a, K> {
    pub fn new(
        subject: &'a Subject<'a>,
        best: Input,
        failure: Failure,
        attempts: u64,
        is_late: &'a dyn Fn() -> bool,
    ) -> Shrinker<'a, K> {
        Shrinker {
            subject,
            attempts,
            is_late,
            weight: best.weight(),
            best,
            failure,
            tried: HashSet::new(),
            runs: 0,
            has_improved: false,
            problem: PhantomData,
        }
    }

    /// Takes every kind of step until none helps. [`RunError::Stopped`] leaves the best so far.
    pub fn shrink(&mut self, seed: u64) -> Result<(), RunError> {
        self.try_the_least()?;
        loop {
            let (before, values_before) = (self.weight, self.best.value_count());
            self.remove_parts()?;
            if self.best.value_count() > FEW_VALUES {
                self.trade_length_for_size()?;
            }
            // Lowering values can make all of them necessary, so it waits while removing pays.
            if self.best.value_count() < values_before * 7 / 8 {
                continue;
            }
            self.simplify_values()?;
            if self.weight == before {
                self.take_problem_steps()?;
            }
            if self.weight == before {
                self.start_afresh(seed)?;
            }
            if self.weight == before {
                return Ok(());
            }
        }
    }

    /// Makes `candidate` the best if it is valid, simpler, and fails in the same way.
    pub fn offer(&mut self, candidate: Input) -> Result<bool, RunError> {
        if (self.is_late)() || self.subject.guard.is_interrupted() {
            return Err(RunError::Stopped);
        }
        let weight = candidate.weight();
        if weight >= self.weight || !candidate.is_valid::<K>() {
            return Ok(false);
        }
        let (text, mut hasher) = (candidate.text::<K>(), DefaultHasher::new());
        text.hash(&mut hasher);
        if !self.tried.insert(hasher.finish()) {
            return Ok(false);
        }
        for _ in 0..self.attempts {
            let failure = self.subject.try_on::<K>(text.clone(), self.is_late);
            self.subject.guard.sweep();
            self.runs += 1;
            if let Some(failure) = failure?.filter(|failure| failure.kind == self.failure.kind) {
                (self.best, self.weight, self.failure) = (candidate, weight, failure);
                self.has_improved = true;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Offers an input that was generated within the best one's bounds.
    pub fn offer_text(&mut self, text: &[u8]) -> Result<bool, RunError> {
        let candidate = self.subject.parse::<K>(text, self.best.bounds)?;
        Ok(candidate.value_count() < self.best.value_count() && self.offer(candidate)?)
    }

    /// How many places one kind of step is tried in. That is all of them in a small input. One that
    /// stays large needs its size, and there each further try costs much and gains little.
    pub fn patience(&self) -> usize {
        (100_000 / self.best.value_count().max(1)).clamp(4, 64) as usize
    }

    /// Tries `edit` on stretches of `0..len`, from the whole down to single items, and from the
    /// last stretch to the first, so that removing one does not move those still to come.
    pub fn sweep(
        &mut self,
        len: impl Fn(&Input) -> usize,
        edit: impl Fn(&Input, Range<usize>) -> Option<Input>,
    ) -> Result<(), RunError> {
        let mut stretch = len(&self.best);
        while stretch > 0 {
            let mut end = len(&self.best);
            let stride = end / self.patience();
            while end > 0 {
                let start = end.saturating_sub(stretch);
                let is_better = match edit(&self.best, start..end) {
                    Some(candidate) => self.offer(candidate)?,
                    None => false,
                };
                // After a miss, skip ahead, but never past the first stretch.
                let skipped = end.saturating_sub(stride).max(stretch);
                end = if is_better { start } else { start.min(skipped) };
            }
            stretch = if stretch == 1 { 0 } else { stretch.min(len(&self.best)).div_ceil(2) };
        }
        Ok(())
    }
}
