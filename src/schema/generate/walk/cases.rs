//! Draws the cases: as many as the input counts, as the caller asks for, or as fill some bytes.

use super::Walk;
use super::conflict::{Conflict, DrawError};
use super::draft::TextMark;
use super::loops::ENDLESS;
use crate::schema::bounds::Bounds;
use crate::schema::generate::distribution::profile::{Amount, Profile, Sizes};
use crate::schema::generate::solver::outline::{Action, INPUT, Loop, StepId};
use crate::schema::{Cases, CasesEnd, Checkpoint, Expr};

/// The most cases that are drawn where nothing counts them, without and with a limit on their sum.
const OPEN_CASES: [i128; 2] = [10, 10_000];

impl<'a> Walk<'a> {
    pub fn cases(&mut self, id: StepId, cases: &'a Cases) -> Result<(), DrawError> {
        let amount = self.generator.amount;
        let rounds = match (&cases.end, amount) {
            (&CasesEnd::Counted(count), _) => {
                let count =
                    self.state.number(&Expr::Variable(count)).map_err(Conflict::of_error(id))?;
                u64::try_from(count).map_or(ENDLESS - 1, |count| count.min(ENDLESS - 1))
            }
            (_, Some(Amount::Cases(count))) => count,
            (_, Some(Amount::Bytes(_))) => ENDLESS,
            (_, None) => {
                let most =
                    OPEN_CASES[usize::from(!self.generator.plan.rules[id].budgets.is_empty())];
                let retries = self.loop_retries;
                self.size(id, Bounds::new(1, most), retries).unwrap_or(1) as u64
            }
        };
        let is_drawn = amount.is_none() && self.generator.plan.is_open_ended(id);
        self.begin_loop(id, rounds).map_err(|error| match error {
            // Another number of cases may do.
            DrawError::Conflict(conflict) if is_drawn => Conflict::by_chance(id, conflict.cause),
            error => error,
        })?;
        if amount.is_some() {
            self.scale = self.generator.usual_scale();
        }
        if let Some(Amount::Bytes(bytes)) = amount {
            self.cases_up_to(id, cases, bytes)?;
        } else {
            let (sizes, scale) = (self.distribution.sizes(), self.scale);
            for done in 0..rounds {
                // Most cases keep the input's choice of sizes. If each chose anew, hardly any input
                // would be large throughout.
                let keeps_sizes = amount.is_none() && !self.rng.one_in(4);
                let sizes = if keeps_sizes { sizes } else { self.profile.sizes };
                self.case(id, cases, done, Some(sizes), scale)?;
                self.make_room(id)?;
            }
        }
        if let CasesEnd::Until(line) = &cases.end {
            line.tokens.iter().for_each(|token| self.draft.token(token));
            self.draft.end_line();
        }
        Ok(())
    }

    fn case(
        &mut self,
        id: StepId,
        cases: &'a Cases,
        done: u64,
        sizes: Option<Sizes>,
        scale: u64,
    ) -> Result<(), DrawError> {
        let profile = if !self.loop_retries.is_first_try() {
            Profile { sizes: self.profile.sizes, ..Profile::default() }
        } else {
            self.profile
        };
        self.redistribute(id, profile);
        self.distribution =
            sizes.map_or(self.distribution, |sizes| self.distribution.with_sizes(sizes));
        self.scale = scale.min(self.distribution.scale());
        self.progress[id].done = done;
        self.round(id, Loop::Cases(cases))?;
        self.cases_drawn = done + 1;
        Ok(())
    }

    /// Draws cases until the text has that many bytes, or the conditions after them allow no more.
    fn cases_up_to(&mut self, id: StepId, cases: &'a Cases, bytes: u64) -> Result<(), DrawError> {
        let (scale, conditions) =
            (self.scale, self.outline.steps[id].end..self.outline.steps[INPUT].end);
        // The last point at which the input could end.
        let mut valid: Option<(TextMark, Checkpoint)> = None;
        for done in 0.. {
            let drawn = self.case(id, cases, done, None, scale);
            let is_stuck = drawn.is_err() || self.effort.work > self.effort.limit();
            let checked = drawn.and_then(|()| {
                conditions.clone().try_for_each(|step| match self.outline.steps[step].action {
                    Action::Check(condition) => self.check(step, condition),
                    _ => Ok(()),
                })
            });
            match (checked, &mut valid) {
                (Ok(()), _) if self.draft.len() >= bytes => break,
                (Ok(()), valid) => {
                    let (text, state) = valid.get_or_insert_default();
                    self.state.save(state);
                    self.make_room_if(true)?;
                    *text = self.draft.mark();
                }
                (Err(DrawError::Conflict(conflict)), _) if !is_stuck => {
                    self.effort.record(conflict, 0);
                    self.make_room_if(false)?;
                }
                (Err(DrawError::Conflict(_)), Some((text, state)))
                    if self.draft.can_go_back(*text) =>
                {
                    self.draft.go_back(*text)?;
                    self.state.restore(state);
                    break;
                }
                (Err(error), _) => return Err(error),
            }
        }
        Ok(())
    }

    /// Fails if the case that follows `start` could be taken for the closing line.
    pub fn check_case_start(
        &mut self,
        id: StepId,
        cases: &Cases,
        start: TextMark,
    ) -> Result<(), DrawError> {
        let CasesEnd::Until(line) = &cases.end else { return Ok(()) };
        let text = self.draft.after(start, line.lookahead())?;
        match line.may_be_start_of(&text) {
            true => Err(Conflict::by_chance(id, id)),
            false => Ok(()),
        }
    }
}
