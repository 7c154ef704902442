//! Meets `sorted` and `increasing`. Numbers are drawn in order, and strings are sorted.

use std::collections::BTreeMap;

use super::Walk;
use super::conflict::{Conflict, DrawError};
use super::memory;
use crate::schema::bounds::Bounds;
use crate::schema::generate::distribution::sequence::gap;
use crate::schema::generate::retry::Retries;
use crate::schema::generate::solver::named::Construction;
use crate::schema::generate::solver::outline::StepId;
use crate::schema::generate::solver::plan::Order;
use crate::schema::{Item, Kind};

impl Walk<'_> {
    /// Takes a step that leaves room for the values still to come.
    pub fn next_in_order(
        &mut self,
        id: StepId,
        order: Order,
        range: Bounds,
        allowed: Bounds,
    ) -> i128 {
        let around = self.outline.outwards(self.outline.steps[id].place);
        let loops = around.take_while(|place| place.owner >= order.outermost);
        let (left, total) = loops.fold((0u64, 1u64), |(left, total), place| {
            let at = self.progress[place.owner];
            (left.saturating_add(at.left().saturating_mul(total)), total.saturating_mul(at.total))
        });
        // Primes lie about as far apart as they have binary digits, or a little closer.
        let is_prime =
            matches!(self.generator.plan.rules[id].construction, Some(Construction::Prime));
        let spacing = if is_prime { u64::from(range.high.max(2).ilog2()) } else { 1 };
        let (pattern, rng) = self.pattern(id, range, self.round_of(id));
        let is_strict = order.is_strict();
        let window =
            pattern.window_for(range, if is_strict { total.saturating_mul(spacing) } else { 1 });
        let kept = if is_strict { u128::from(left) * u128::from(spacing) } else { 0 };
        let count = left.saturating_add(1).min(u64::MAX - 1);
        let mut step = |room: u128| match pattern.repeats_values() && !is_strict {
            true if rng.one_in(4) => gap(room, count.div_ceil(4), rng),
            true if left + 1 < total => 0,
            _ => gap(room, count, rng),
        };
        if order.is_rising() {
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

    /// `count` strings or words in order.
    pub fn sorted_texts(
        &mut self,
        id: StepId,
        item: &Item,
        order: Order,
        count: u64,
    ) -> Result<Vec<Vec<u8>>, DrawError> {
        memory::check(u128::from(count) * 128, item.span, || format!("sorting {count} strings"))?;
        let (mut texts, mut drawn, mut retries) = (BTreeMap::new(), 0, Retries::NONE);
        while drawn < count {
            let text = match &item.kind {
                Kind::String { alphabet, .. } => {
                    let len = self.length(id, retries)?;
                    self.held_string(id, item, alphabet, len, retries)?;
                    self.string.clone()
                }
                _ => {
                    let words = &self.generator.info[id].words;
                    words[self.rng.below(words.len() as u64) as usize].to_vec()
                }
            };
            let copies: &mut usize = texts.entry(text).or_default();
            self.effort.work += 8;
            if !order.is_strict() || *copies == 0 {
                (*copies, drawn, retries) = (*copies + 1, drawn + 1, Retries::NONE);
            } else if retries.gives_up(drawn) {
                return Err(Conflict::by_chance(id, order.cause));
            } else {
                retries = retries.and_one();
            }
        }
        Ok(texts.into_iter().flat_map(|(text, copies)| std::iter::repeat_n(text, copies)).collect())
    }
}
