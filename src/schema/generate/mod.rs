//! Writes inputs that a schema allows.
//!
//! | part | decides |
//! | --- | --- |
//! | [`solver`] | which values a draw may take, so that the conditions can hold |
//! | [`distribution`] | which of those it takes: sizes, patterns, trees and graphs |
//! | [`construct`] | how brackets, letter counts, polygons and the matches of a regular expression are built |
//! | [`walk`] | the order of the draws, and where to go back to when one fails |
//! | [`retry`] | what changes each time that a part is drawn again |
//!
//! A *size* is a number that some count depends on, or a string's length. A *conflict* is a draw
//! that breaks a condition. The *scale* is how far above its least a size may be; nested loops
//! divide it among themselves, so that `repeat(n){ a[m]=1..9 }` does not have the greatest `n` and
//! `m` at once unless that is asked for.
//!
//! No order of a hash table and no function of the system's maths library decides the bytes, so
//! they are the same on every platform.

mod construct;
mod distribution;
mod retry;
mod solver;
mod walk;

use std::io::Write;

use distribution::USUAL_SCALE;
pub(crate) use distribution::profile::{Amount, Profile, Sizes, Values};
pub(crate) use distribution::shape::Shape;
pub(crate) use retry::CostLimit;
use retry::LEAST_INPUT_TRIES;
use solver::outline::Loop;
use solver::plan::Plan;
use solver::role::StepInfo;
use walk::Walk;
pub(crate) use walk::conflict::GenerateError;
use walk::draft::Draft;

use super::{Mistake, Schema};
use crate::base::rng::Rng;

pub(crate) struct Generator<'a> {
    plan: Plan<'a>,
    /// By step.
    info: Vec<StepInfo>,
    /// How many sizes have a range to choose from.
    sizes: usize,
    largest_size: u64,
    amount: Option<Amount>,
    /// Why no input can be drawn, if a name such as `n=int` has no bounds.
    unbounded: Option<Mistake>,
}

/// An input from [`Generator::input_within`].
pub(crate) struct Drawn {
    pub text: Vec<u8>,
    /// Whether the sizes that were asked for cost too much, so that it has smaller ones.
    pub was_too_costly: bool,
}

/// How much [`Generator::write`] wrote.
pub(crate) struct Written {
    /// This is short of an amount in bytes if the schema allows no more cases.
    pub bytes: u64,
    /// The rounds of `cases`.
    pub cases: u64,
}

impl<'a> Generator<'a> {
    /// Without `cases`, the amount is of whole inputs. With `cases(t)`, it must not be in bytes.
    pub fn new(schema: &'a Schema, amount: Option<Amount>) -> Generator<'a> {
        let cases = if let Some(Amount::Cases(cases)) = amount { Some(cases) } else { None };
        let plan = Plan::new(schema, cases);
        let (info, sizes) = solver::role::info(&plan);
        let tokens =
            (0..info.len()).filter(|&id| info[id].is_size() && plan.outline.item(id).is_some());
        let largest = tokens.map(|id| plan.extents[id].width()).max().unwrap_or(0);
        Generator {
            largest_size: largest.try_into().unwrap_or(u64::MAX),
            plan,
            info,
            sizes,
            amount,
            unbounded: schema.require_bounds().err(),
        }
    }

    /// The scale at which [`Sizes::UpTo`] no longer limits any size.
    pub fn largest_size(&self) -> u64 {
        self.largest_size
    }

    /// The radius at which [`Values::UpTo`] no longer limits any value.
    pub fn largest_value(&self) -> u128 {
        let is_value = |&id: &usize| self.plan.outline.is_number(id) && !self.info[id].is_size();
        let values = (0..self.info.len()).filter(is_value);
        values.map(|id| self.plan.extents[id].width()).max().unwrap_or(0)
    }

    /// Whether a case can have more than one string, so that [`Values::Reused`] means anything.
    pub fn has_several_strings(&self) -> bool {
        let outline = &self.plan.outline;
        let is_repeated =
            |id| !matches!(outline.loop_at(outline.parent(id)), Some(Loop::Input | Loop::Cases(_)));
        let mut strings = (0..self.info.len()).filter(|&id| outline.is_string(id));
        strings.next().is_some_and(is_repeated) || strings.next().is_some()
    }

    fn usual_scale(&self) -> u64 {
        self.largest_size.max(USUAL_SCALE)
    }

    /// Returns one input. If it would have more than `max_bytes` or pass the `cost` limit, it is drawn
    /// again with smaller sizes. If the profile leads to no input at all, the least sizes are tried
    /// instead. Sizes that cannot be made smaller have no limit on their cost.
    pub fn input_within(
        &self,
        mut rng: Rng,
        profile: &Profile,
        max_bytes: u64,
        mut cost: CostLimit,
    ) -> Result<Drawn, GenerateError> {
        let mut scale = if profile.sizes == Sizes::Any { self.usual_scale() } else { u64::MAX };
        let (mut profile, mut tries, mut was_too_costly) = (*profile, 1, false);
        loop {
            let mut walk = Walk::new(self, profile, rng.clone(), Draft::new(None));
            (walk.scale, walk.max_bytes) = (scale, max_bytes);
            let reach = scale.min(walk.distribution.scale()).min(self.largest_size);
            let can_be_smaller = reach > 0 && profile.sizes != Sizes::Least;
            walk.limit_cost(if can_be_smaller { cost } else { CostLimit::FULL });
            match walk.run() {
                Err(GenerateError::TooLarge | GenerateError::Schema(_))
                    if can_be_smaller && walk.is_too_costly() =>
                {
                    (scale, was_too_costly) = (reach / 4, true);
                    // Otherwise each smaller scale could take seconds to fail.
                    cost.work = cost.work.min(CostLimit::LOW.work);
                }
                Err(GenerateError::TooLarge) if scale > 0 => {
                    scale = scale.min(walk.distribution.scale()).min(max_bytes) / 8;
                }
                // After a conflict a size is drawn without regard to the scale, so the input may be
                // too large only by chance.
                Err(GenerateError::TooLarge)
                    if walk.has_conflicts() && tries < LEAST_INPUT_TRIES =>
                {
                    (rng, tries) = (Rng::new(rng.word(), tries), tries + 1);
                }
                // One hard profile must not end a search, if the conditions hold for small inputs.
                Err(GenerateError::Schema(_))
                    if walk.has_conflicts() && profile.sizes != Sizes::Least =>
                {
                    profile = Profile { sizes: Sizes::Least, ..Profile::default() };
                }
                result => {
                    let text =
                        result.and_then(|()| walk.draft.finish().map_err(GenerateError::Io))?;
                    return Ok(Drawn { text, was_too_costly });
                }
            }
        }
    }

    /// As [`input_within`](Self::input_within), for one of many small inputs.
    pub fn input(
        &self,
        rng: Rng,
        profile: &Profile,
        max_bytes: u64,
    ) -> Result<Vec<u8>, GenerateError> {
        self.input_within(rng, profile, max_bytes, CostLimit::LOW).map(|drawn| drawn.text)
    }

    /// Streams one input, or the amount that was asked for. If the sizes are free and lead to no
    /// input, the least ones are tried instead.
    pub fn write(
        &self,
        rng: Rng,
        profile: &Profile,
        sink: &mut dyn Write,
    ) -> Result<Written, GenerateError> {
        let mut walk = Walk::new(self, *profile, rng.clone(), Draft::new(Some(&mut *sink)));
        walk.scale = self.usual_scale();
        let result = walk.run();
        if matches!(result, Err(GenerateError::Schema(_)))
            && profile.sizes == Sizes::Any
            && self.sizes > 0
            && walk.has_used_up_work()
            && !walk.draft.has_written()
        {
            return self.write(rng, &Profile { sizes: Sizes::Least, ..*profile }, sink);
        }
        result?;
        let written = Written { bytes: walk.draft.len(), cases: walk.cases_drawn() };
        walk.draft.finish().map_err(GenerateError::Io)?;
        Ok(written)
    }
}
