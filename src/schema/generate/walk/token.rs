//! Draws one token: a number, a word or the length of a string.

use super::Walk;
use super::conflict::{Conflict, DrawError};
use super::predraw::Predrawn;
use crate::base::rng::Rng;
use crate::schema::bounds::Bounds;
use crate::schema::generate::distribution::USUAL_SCALE;
use crate::schema::generate::distribution::pattern::{Pattern, Table};
use crate::schema::generate::distribution::profile::Sizes;
use crate::schema::generate::retry::Retries;
use crate::schema::generate::solver::outline::{Loop, StepId};
use crate::schema::generate::solver::role::StepRole;
use crate::schema::generate::solver::term::{Context, Progress};
use crate::schema::{Expr, Item, Kind, Range, Value};

/// How many elements of an array, or letters of a string, are drawn before any is written.
pub(super) const BATCH_LEN: usize = 512;

impl<'a> Walk<'a> {
    /// `retries` says how often the token has been blamed.
    #[inline]
    pub fn token(&mut self, id: StepId, item: &'a Item, retries: Retries) -> Result<(), DrawError> {
        let pushed = match &item.kind {
            Kind::Fixed(token) => {
                self.draft.token(token);
                Ok(())
            }
            Kind::Number { range, places } => {
                let value = match &self.predrawn[id] {
                    Predrawn::Numbers(values) if self.round_of(id).total == values.len() as u64 => {
                        values[self.round_of(id).done as usize]
                    }
                    _ => self.unused_number(id, self.range(id, range)?, retries)?,
                };
                if item.is_written {
                    self.draft.number(value, *places);
                }
                self.state.push_number(item, value)
            }
            Kind::Same(text) => {
                let text = self.state.text(text).map_err(Conflict::of_error(id))?.to_vec();
                if let Some(cause) = self.repeated(id, Value::Text(&text)) {
                    return Err(Conflict::proven(id, cause));
                }
                self.draft.text(&text);
                self.state.push_text(item, &text)
            }
            _ if matches!(self.predrawn[id], Predrawn::Texts(_)) => {
                return self.predrawn_text(id, item);
            }
            Kind::Word(_) => {
                let rank = self.unused_number(id, self.generator.plan.extents[id], retries)?;
                let word = &self.generator.info[id].words[rank as usize];
                self.draft.token(word);
                self.state.push_text(item, word)
            }
            Kind::String { alphabet, .. } => {
                return self.string(id, item, alphabet, retries);
            }
        };
        pushed.map_err(Conflict::of_error(id))
    }

    #[inline]
    pub fn range(&self, id: StepId, range: &Range) -> Result<Bounds, DrawError> {
        let (low, high) = self.state.range(range).map_err(Conflict::of_error(id))?;
        if low <= high { Ok(Bounds::new(low, high)) } else { Err(Conflict::proven(id, id)) }
    }

    /// The token's place in its pattern. Each case has patterns of its own.
    #[inline]
    pub fn round_of(&self, id: StepId) -> Progress {
        let owner = self.outline.parent(id);
        match self.outline.loop_at(owner) {
            Some(Loop::Cases(_)) => Progress::SINGLE,
            Some(Loop::If(_)) => self.round_of(owner),
            _ => self.progress[owner],
        }
    }

    #[inline]
    fn table(&self, id: StepId) -> Table {
        let info = &self.generator.info[id];
        let columns = info.columns.and_then(|name| self.state.number(&Expr::Variable(name)).ok());
        Table {
            row: info.rows.map_or(Progress::SINGLE, |rows| self.progress[rows]),
            columns: columns.and_then(|count| count.try_into().ok()).filter(|&count| count > 0),
        }
    }

    fn choose_pattern(&mut self, id: StepId, range: Bounds, at: Progress) {
        let (table, info, rng) = (self.table(id), &self.generator.info[id], &mut self.rng);
        let mut pattern = match self.outline.item(id) {
            None => self.distribution.branch_pattern(info.has_state, rng),
            Some(Item { kind: Kind::String { alphabet, .. }, .. }) => {
                self.distribution.letter_pattern(alphabet.len(), rng)
            }
            Some(item) => {
                let places = if let Kind::Number { places, .. } = item.kind { places } else { 0 };
                self.distribution.pattern(info, range, places, item.uses_own_index, rng)
            }
        };
        pattern.start(at.total, table, rng);
        self.patterns[id] = Some(pattern);
    }

    /// Gives the token a pattern if it has none, and starts its row if `at` is the first place.
    #[inline]
    pub fn pattern(&mut self, id: StepId, range: Bounds, at: Progress) -> (&mut Pattern, &mut Rng) {
        let table = (at.done == 0).then(|| self.table(id));
        match (&mut self.patterns[id], table) {
            (Some(pattern), Some(table)) => pattern.start(at.total, table, &mut self.rng),
            (Some(_), None) => {}
            (None, _) => self.choose_pattern(id, range, at),
        }
        (self.patterns[id].as_mut().expect("it has been chosen"), &mut self.rng)
    }

    /// Sets `self.batch` to the next values of the token's pattern.
    pub fn draw_batch(&mut self, id: StepId, range: Bounds, at: Progress) {
        let mut batch = std::mem::take(&mut self.batch);
        batch.resize((at.total - at.done).min(BATCH_LEN as u64) as usize, 0);
        let (pattern, rng) = self.pattern(id, range, at);
        pattern.fill(range, at, &mut batch, rng);
        self.batch = batch;
    }

    /// Which of a loop's `count` alternatives its round takes.
    pub fn branch(&mut self, id: StepId, count: usize) -> usize {
        let (range, at) = (Bounds::new(0, count as i128 - 1), self.progress[id]);
        let (pattern, rng) = self.pattern(id, range, at);
        pattern.next(range, at, rng) as usize
    }

    /// A member of `range` that the token's constraints allow.
    #[inline]
    pub fn number(
        &mut self,
        id: StepId,
        range: Bounds,
        retries: Retries,
    ) -> Result<i128, DrawError> {
        if self.generator.plan.rules[id].constraints.is_empty() {
            return Ok(self.propose(id, range, range, retries));
        }
        self.solve(id, range, |walk, allowed| walk.propose(id, range, allowed, retries))
    }

    /// Draws from the part `allowed` of the token's `range`.
    #[inline]
    pub fn propose(
        &mut self,
        id: StepId,
        range: Bounds,
        allowed: Bounds,
        retries: Retries,
    ) -> i128 {
        if allowed.low == allowed.high {
            return allowed.low;
        }
        let rules = &self.generator.plan.rules[id];
        if rules.dividend.is_some()
            && let Some(divisor) = self.divisor(id, range, allowed, retries)
        {
            return divisor;
        }
        let mut value = self.draw(id, range, allowed, retries);
        if let Some(construction) = &rules.construction {
            value = self.constructed(id, construction, value, allowed);
        }
        if rules.divisor.is_some() { self.multiple(id, value, allowed) } else { value }
    }

    /// Draws as a size, or by the token's pattern.
    #[inline]
    fn draw(&mut self, id: StepId, range: Bounds, allowed: Bounds, retries: Retries) -> i128 {
        let (order, at) = (self.generator.plan.rules[id].order, self.round_of(id));
        if self.generator.info[id].is_size()
            && (order.is_none() || self.outline.is_string(id))
            && let Some(size) = self.size(id, allowed, retries)
        {
            return size;
        }
        let (pattern, rng) = self.pattern(id, range, at);
        if !retries.is_first_try() {
            pattern.loosen();
            if retries.tries_ends() && rng.one_in(2) {
                let (center, radius) =
                    (rng.pick(&[allowed.low, 0, allowed.high]), rng.skewed(allowed.width()));
                return rng.between(allowed.around(center, radius));
            }
        }
        match order {
            Some(order) => self.next_in_order(id, order, range, allowed),
            None => pattern.next(allowed, at, rng),
        }
    }

    /// `None` if the name is to be drawn as a value this time.
    pub fn size(&mut self, id: StepId, range: Bounds, retries: Retries) -> Option<i128> {
        let StepRole::Size(size) = &self.generator.info[id].role else { return None };
        if retries.is_first_try() && self.loop_retries.keeps_sizes() {
            let range = if self.distribution.sizes() == Sizes::GreedyFromLast {
                Bounds::new(range.low, self.greatest_remainder(id, range))
            } else if let Some(common) = self.greatest_common(id, range) {
                self.distribution.share_of_limit(range, common, &mut self.rng)
            } else {
                range
            };
            let context = Context { state: &self.state, progress: &self.progress };
            return self.distribution.size(size, range, self.scale, context, &mut self.rng);
        }
        if let Some(variable) = self.outline.item(id).and_then(|item| item.variable)
            && let Ok(last) = self.state.number(&Expr::Variable(variable))
            && retries.tries_neighbouring_size()
            && self.rng.one_in(2)
        {
            return Some(self.rng.between(range.around(last, 2)));
        }
        let growth = retries.max(self.loop_retries).size_doublings();
        // If the conditions rule out the least size, the corner should still get a small one.
        let scale = if self.distribution.is_least(size) { 0 } else { self.scale };
        let scale = scale.clamp(4, 4 * USUAL_SCALE) << growth;
        // A size beyond the caller's limit on bytes would end the walk, although a smaller one may
        // meet the conditions.
        let last = range.width().min(scale.min(4 * USUAL_SCALE).min(self.max_bytes / 2).into());
        Some(range.nth(if self.rng.one_in(8) {
            self.rng.up_to(last)
        } else {
            self.rng.skewed(last)
        }))
    }
}
