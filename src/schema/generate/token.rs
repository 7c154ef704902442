//! Draws one token: a number, a word or the length of a string.

use std::collections::HashSet;
use std::hash::Hasher;

use super::bounds::Bounds;
use super::failure::{Failure, Stop};
use super::outline::{Loop, StepId};
use super::pattern::Pattern;
use super::plan::Order;
use super::role::Role;
use super::sequence::{FastHash, WordHasher, gap};
use super::style::USUAL_SCALE;
use super::term::{Context, Progress};
use super::walk::Walk;
use crate::rng::Rng;
use crate::schema::{Comparison, Expr, Item, Kind, Range, Value};

/// How often a value that repeats an earlier one is drawn again before its round is.
const DISTINCT_TRIES: u64 = 8;

/// After this many failures of a loop, its sizes are no longer those of the profile.
const KEPT_SIZES: u64 = 3;

/// Values that were drawn for all rounds of a loop at once.
#[derive(Clone)]
pub(super) enum Listed {
    None,
    Numbers(Vec<i128>),
    Texts(Vec<Vec<u8>>),
}

/// The hashes of the rows that a `distinct` has seen.
#[derive(Clone, Default)]
pub(super) struct Used {
    in_order: Vec<u64>,
    set: HashSet<u64, FastHash>,
}

impl Used {
    /// Adds the row that has `before` others before it, unless it is among those.
    fn insert(&mut self, before: usize, row: u64) -> bool {
        // Later rows have been taken back, or are of an earlier case.
        for row in self.in_order.drain(before.min(self.in_order.len())..) {
            self.set.remove(&row);
        }
        let is_new = self.set.insert(row);
        self.in_order.extend(is_new.then_some(row));
        is_new
    }
}

impl<'a> Walk<'a> {
    /// `failures` is not 0 if the token is blamed for that many.
    #[inline]
    pub fn token(&mut self, id: StepId, item: &'a Item, failures: u64) -> Result<(), Stop> {
        let pushed = match &item.kind {
            Kind::Fixed(token) => {
                self.output.token(token);
                Ok(())
            }
            Kind::Number { range, places } => {
                let value = match &self.listed[id] {
                    Listed::Numbers(values) => values[self.round_of(id).done as usize],
                    _ => self.unused_number(id, self.range(id, range)?, failures)?,
                };
                self.output.number(value, *places);
                self.state.push_number(item, value)
            }
            _ if matches!(self.listed[id], Listed::Texts(_)) => return self.listed_text(id, item),
            Kind::Word(_) => {
                let rank = self.unused_number(id, self.generator.plan.extents[id], failures)?;
                let word = &self.generator.traits[id].words[rank as usize];
                self.output.token(word);
                self.state.push_text(item, word)
            }
            Kind::String { len, alphabet } => {
                return self.string(id, item, len, alphabet, failures);
            }
        };
        pushed.map_err(Failure::of_error(id))
    }

    #[inline]
    pub fn range(&self, id: StepId, range: &Range) -> Result<Bounds, Stop> {
        let (low, high) = self.state.range(range).map_err(Failure::of_error(id))?;
        if low <= high { Ok(Bounds::new(low, high)) } else { Err(Failure::proven(id, id)) }
    }

    /// The token's place in its pattern. Each case has patterns of its own.
    #[inline]
    pub fn round_of(&self, id: StepId) -> Progress {
        let owner = self.outline.parent(id);
        match self.outline.loop_at(owner) {
            Some(Loop::Cases(_)) => Progress::SINGLE,
            _ => self.progress[owner],
        }
    }

    /// Gives the token a pattern if it has none, and starts its row if `at` is the first place.
    #[inline]
    pub fn start_pattern(&mut self, id: StepId, range: Bounds, at: Progress) {
        match &mut self.patterns[id] {
            Some(pattern) if at.done == 0 => pattern.start(at.total, &mut self.rng),
            Some(_) => {}
            None => self.choose_pattern(id, range, at),
        }
    }

    fn choose_pattern(&mut self, id: StepId, range: Bounds, at: Progress) {
        let (role, rng) = (&self.generator.traits[id].role, &mut self.rng);
        let mut pattern = match self.outline.item(id) {
            None => self.style.branch_pattern(rng),
            Some(Item { kind: Kind::String { alphabet, .. }, .. }) => {
                self.style.letter_pattern(alphabet.len(), rng)
            }
            Some(item) => {
                let places = if let Kind::Number { places, .. } = item.kind { places } else { 0 };
                self.style.pattern(role, range, places, item.uses_own_index, rng)
            }
        };
        pattern.start(at.total, rng);
        self.patterns[id] = Some(pattern);
    }

    #[inline]
    fn pattern(&mut self, id: StepId, range: Bounds, at: Progress) -> (&mut Pattern, &mut Rng) {
        self.start_pattern(id, range, at);
        (self.patterns[id].as_mut().expect("it has been chosen"), &mut self.rng)
    }

    /// Which of a loop's `count` alternatives its round takes.
    pub fn branch(&mut self, id: StepId, count: usize) -> usize {
        let (range, at) = (Bounds::new(0, count as i128 - 1), self.progress[id]);
        let (pattern, rng) = self.pattern(id, range, at);
        pattern.next(range, at, rng) as usize
    }

    #[inline]
    fn unused_number(&mut self, id: StepId, range: Bounds, failures: u64) -> Result<i128, Stop> {
        if self.generator.plan.rules[id].unique.is_empty() {
            return self.number(id, range, failures);
        }
        let words = &self.generator.traits[id].words;
        let mut tries = 0;
        loop {
            let number = self.number(id, range, failures + tries)?;
            let value =
                words.get(number as usize).map_or(Value::Number(number), |word| Value::Text(word));
            tries += 1;
            match self.repeat(id, value) {
                None => return Ok(number),
                Some(cause) if tries == DISTINCT_TRIES => return Err(Failure::unlucky(id, cause)),
                Some(_) => self.effort.work += 2,
            }
        }
    }

    /// The `distinct` that `value` would break. If there is none, the value counts as used.
    pub fn repeat(&mut self, id: StepId, value: Value) -> Option<StepId> {
        for (unique, used) in self.generator.plan.rules[id].unique.iter().zip(&mut self.used[id]) {
            let (&own, others) = unique.arrays.split_last()?;
            let (before, mut row) = (self.state.column(own).len(), WordHasher::default());
            let others = others.iter().map(|&array| self.state.column(array));
            for value in others
                .filter(|column| before < column.len())
                .map(|column| column.value(before))
                .chain([value])
            {
                match value {
                    Value::Number(number) => [number >> 64, number]
                        .into_iter()
                        .for_each(|half| row.write_u64(half as u64)),
                    Value::Text(text) => row.write(text),
                }
            }
            if !used.insert(before, row.finish()) {
                return Some(unique.cause);
            }
        }
        None
    }

    /// A member of `range` that the token's constraints allow.
    #[inline]
    pub fn number(&mut self, id: StepId, range: Bounds, failures: u64) -> Result<i128, Stop> {
        if self.generator.plan.rules[id].constraints.is_empty() {
            return Ok(self.propose(id, range, range, failures));
        }
        self.solve(id, range, |walk, allowed| walk.propose(id, range, allowed, failures))
    }

    /// Draws from the part `allowed` of the token's `range`.
    #[inline]
    fn propose(&mut self, id: StepId, range: Bounds, allowed: Bounds, failures: u64) -> i128 {
        if allowed.low == allowed.high {
            return allowed.low;
        }
        let (order, at) = (self.generator.plan.rules[id].order, self.round_of(id));
        let is_text = matches!(self.outline.item(id), Some(Item { kind: Kind::String { .. }, .. }));
        if self.generator.traits[id].is_size() && (is_text || order.is_none()) {
            match self.size(id, allowed, failures) {
                Some(size) => return size,
                None if is_text => return allowed.low,
                None => {}
            }
        }
        let (pattern, rng) = self.pattern(id, range, at);
        if failures > 0 {
            pattern.loosen();
            // A uniform draw would never come near the ends of a wide range, or near 0.
            if failures > DISTINCT_TRIES && rng.one_in(2) {
                let (center, reach) =
                    (rng.pick(&[allowed.low, 0, allowed.high]), rng.skewed(allowed.width()));
                return rng.between(allowed.around(center, reach));
            }
        }
        match order {
            Some(order) => self.next_in_order(id, order, range, allowed),
            None => pattern.next(allowed, at, rng),
        }
    }

    /// `None` if the name is to be drawn as a value this time.
    pub fn size(&mut self, id: StepId, range: Bounds, failures: u64) -> Option<i128> {
        let Role::Size(size) = &self.generator.traits[id].role else { return None };
        if failures == 0 && self.loop_failures <= KEPT_SIZES {
            let context = Context { state: &self.state, progress: &self.progress };
            return self.style.size(size, range, self.scale, context, &mut self.rng);
        }
        // A size next to the one that failed mends a parity, and a small one most other things.
        let variable =
            self.outline.item(id).and_then(|item| item.variable).filter(|_| failures > 0);
        if let Some(Ok(last)) =
            variable.map(|variable| self.state.number(&Expr::Variable(variable)))
            && failures <= 8
            && self.rng.one_in(2)
        {
            return Some(self.rng.between(range.around(last, 2)));
        }
        let growth = (failures.max(self.loop_failures) / 8).min(20);
        let scale = self.scale.clamp(4, 4 * USUAL_SCALE) << growth;
        let last = range.width().min(scale.min(4 * USUAL_SCALE).into());
        Some(range.nth(if self.rng.one_in(8) {
            self.rng.up_to(last)
        } else {
            self.rng.skewed(last)
        }))
    }

    /// Takes a step that leaves room for the values still to come.
    fn next_in_order(&mut self, id: StepId, order: Order, range: Bounds, allowed: Bounds) -> i128 {
        let around = self.outline.outwards(self.outline.steps[id].place);
        let loops = around.take_while(|place| place.owner >= order.outermost);
        let (left, total) = loops.fold((0u64, 1u64), |(left, total), place| {
            let at = self.progress[place.owner];
            (left.saturating_add(at.left().saturating_mul(total)), total.saturating_mul(at.total))
        });
        let (pattern, rng) = self.pattern(id, range, self.round_of(id));
        let is_strict = matches!(order.comparison, Comparison::Less | Comparison::Greater);
        let window = pattern.window_for(range, if is_strict { total } else { 1 });
        let kept = if is_strict { u128::from(left) } else { 0 };
        let count = left.saturating_add(1).min(u64::MAX - 1);
        let mut step = |room: u128| match pattern.repeats_values() && !is_strict {
            true if rng.one_in(4) => gap(room, count.div_ceil(4), rng),
            true if left + 1 < total => 0,
            _ => gap(room, count, rng),
        };
        if matches!(order.comparison, Comparison::Greater | Comparison::GreaterOrEqual) {
            let last = allowed.high.saturating_sub_unsigned(kept).max(allowed.low);
            let open = Bounds::new(allowed.low, last);
            let [low, high] = [window.low, window.high.saturating_sub_unsigned(kept)]
                .map(|end| open.nearest(end));
            low.wrapping_add_unsigned(step(high.max(low).abs_diff(low)))
        } else {
            let last = allowed.low.saturating_add_unsigned(kept).min(allowed.high);
            let open = Bounds::new(last, allowed.high);
            let [low, high] = [window.low.saturating_add_unsigned(kept), window.high]
                .map(|end| open.nearest(end));
            high.wrapping_sub_unsigned(step(high.abs_diff(low.min(high))))
        }
    }

    /// Draws at once the values of a loop that only `distinct` constrains, and sorted strings.
    pub fn list_values(&mut self, owner: StepId) -> Result<(), Stop> {
        let ([steps], at) = (&self.outline.steps[owner].branches[..], self.progress[owner]) else {
            return Ok(());
        };
        for &id in steps {
            let (rules, traits) = (&self.generator.plan.rules[id], &self.generator.traits[id]);
            let Some(item) =
                self.outline.item(id).filter(|_| traits.is_unconstrained && at.total > 0)
            else {
                continue;
            };
            match (&item.kind, &rules.unique[..], rules.order) {
                (Kind::Number { range, .. }, [unique], None)
                    if unique.arrays.len() == 1
                        && !traits.is_size()
                        && self.outline.array_loop(unique.arrays[0]) == Some(owner) =>
                {
                    let range = self.range(id, range)?;
                    if range.width() < u128::from(at.total - 1) {
                        return Err(Failure::proven(id, unique.cause));
                    }
                    let (pattern, rng) = self.pattern(id, range, at);
                    self.listed[id] = Listed::Numbers(pattern.distinct(range, at.total, rng));
                }
                (Kind::String { .. } | Kind::Word(_), [], Some(order))
                    if order.outermost == owner =>
                {
                    self.listed[id] = Listed::Texts(self.sorted_texts(id, item, order, at.total)?);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
