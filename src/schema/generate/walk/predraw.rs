//! Draws the values of all rounds of a loop before the first. That suits conditions on a whole
//! array, which the last rounds could hardly meet if each round were drawn alone.

use super::Walk;
use super::conflict::{Conflict, DrawError};
use super::memory;
use crate::schema::bounds::{ANY, Bounds};
use crate::schema::generate::construct::polygon::{BYTES_PER_VERTEX, convex_polygon};
use crate::schema::generate::distribution::shape::Shape;
use crate::schema::generate::solver::named::Construction;
use crate::schema::generate::solver::outline::StepId;
use crate::schema::generate::solver::plan::Unique;
use crate::schema::generate::solver::term::Progress;
use crate::schema::{Kind, Typed};

/// If there are more than this many possible tuples for each row, a repeat is rare enough to reject.
const SPARSE: u128 = 8;

/// Values that were drawn for all rounds of a loop at once.
#[derive(Clone)]
pub(super) enum Predrawn {
    None,
    Numbers(Vec<i128>),
    Texts(Vec<Vec<u8>>),
}

impl Walk<'_> {
    pub fn predraw(&mut self, owner: StepId) -> Result<(), DrawError> {
        let ([steps], at) = (&self.outline.steps[owner].branches[..], self.progress[owner]) else {
            return Ok(());
        };
        for &id in steps.iter().filter(|_| at.total > 0) {
            let (rules, info) = (&self.generator.plan.rules[id], &self.generator.info[id]);
            if let Some(Construction::Convex { tokens, cause }) = rules.construction {
                if id == tokens[0].min(tokens[1]) {
                    self.polygon(tokens, cause, at)?;
                }
                continue;
            }
            let Some(item) = self.outline.item(id).filter(|_| info.is_unconstrained) else {
                continue;
            };
            match (&item.kind, &rules.unique[..], rules.order) {
                (Kind::Number { .. }, [unique], None) => self.distinct_numbers(id, unique, at)?,
                (Kind::String { .. } | Kind::Word(_), [], Some(order))
                    if order.outermost == owner =>
                {
                    let texts = self.sorted_texts(id, item, order, at.total)?;
                    self.predrawn[id] = Predrawn::Texts(texts);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Meets `convex(x, y)`.
    fn polygon(
        &mut self,
        tokens: [StepId; 2],
        cause: StepId,
        at: Progress,
    ) -> Result<(), DrawError> {
        let (count, span) = (at.total, self.outline.span(cause));
        memory::check(u128::from(count) * BYTES_PER_VERTEX, span, || format!("{count} vertices"))?;
        let (mut ranges, mut windows) = ([ANY; 2], [ANY; 2]);
        for (axis, token) in tokens.into_iter().enumerate() {
            ranges[axis] =
                self.outline.range(token).map_or(Ok(ANY), |range| self.range(token, range))?;
            // The side of the least square that holds a polygon grows as the power 1.5 of its vertices.
            let side = (count.saturating_mul(count.isqrt()) / 4).max(count);
            windows[axis] = self.pattern(token, ranges[axis], at).0.window_for(ranges[axis], side);
        }
        let is_tight = self
            .distribution
            .shape()
            .map_or_else(|| self.rng.one_in(4), |shape| shape == Shape::Dense);
        let mut build = |ranges| {
            self.effort.work += 32 * count;
            convex_polygon(ranges, count as usize, is_tight, &mut self.rng)
        };
        let points = build(windows).or_else(|| (windows != ranges).then(|| build(ranges))?);
        let points = points.ok_or(Conflict::by_chance(tokens[0], cause))?;
        for (token, values) in tokens.into_iter().zip(points) {
            self.predrawn[token] = Predrawn::Numbers(values);
        }
        Ok(())
    }

    /// Meets `distinct(p)`, or `distinct(a, b)` where most pairs are needed. The tuples are numbered,
    /// and different numbers are drawn. `id` is the last token of a tuple.
    fn distinct_numbers(
        &mut self,
        id: StepId,
        unique: &Unique,
        at: Progress,
    ) -> Result<(), DrawError> {
        let (outline, plan, owner) = (self.outline, &self.generator.plan, self.outline.parent(id));
        let mut tuple = Vec::new();
        for &array in &unique.arrays {
            let variable = outline.schema.arrays[array].variable;
            let token = outline.definitions[variable][0];
            let info = &self.generator.info[token];
            // With `distinct(x, y) and distinct(x, z)`, new values of `x` for the second condition
            // would break the first.
            let mut earlier = plan.rules[token..id].iter().flat_map(|rules| &rules.unique);
            let is_shared = earlier.any(|other| {
                other.arrays.iter().any(|&array| outline.schema.arrays[array].variable == variable)
            });
            let is_free = info.is_unconstrained
                && !info.is_size()
                && plan.rules[token].construction.is_none()
                && outline.filling_loop(array) == Some(owner)
                && !is_shared
                && tuple.iter().all(|&(other, _)| other != token);
            match outline.kind(token) {
                Some(Kind::Number { range, .. }) if is_free => {
                    tuple.push((token, self.range(token, range)?))
                }
                _ => return Ok(()),
            }
        }
        let size = |range: Bounds| range.width().saturating_add(1);
        let choices = tuple.iter().map(|&(_, range)| size(range)).fold(1, u128::saturating_mul);
        if choices < u128::from(at.total) {
            return Err(Conflict::proven(id, unique.cause));
        }
        if let [(_, range)] = tuple[..] {
            let (pattern, rng) = self.pattern(id, range, at);
            let mut values = pattern.distinct(range, at.total, rng);
            self.pin_numbers(id, range, &mut values)?;
            self.predrawn[id] = Predrawn::Numbers(values);
        } else if choices / SPARSE <= u128::from(at.total) {
            let numbers = Bounds::new(0, choices as i128 - 1);
            let (pattern, rng) = self.pattern(id, numbers, at);
            let mut numbers = pattern.distinct(numbers, at.total, rng);
            for &(token, range) in tuple.iter().rev() {
                let digit = |number: &mut i128| {
                    let rank = *number as u128 % size(range);
                    *number /= size(range) as i128;
                    range.nth(rank)
                };
                self.predrawn[token] = Predrawn::Numbers(numbers.iter_mut().map(digit).collect());
            }
        } else {
            tuple.iter().for_each(|&(token, _)| self.predrawn[token] = Predrawn::None);
        }
        Ok(())
    }

    /// Meets `p[1]==k` in `values`, which stay distinct.
    fn pin_numbers(&self, id: StepId, range: Bounds, values: &mut [i128]) -> Result<(), DrawError> {
        for pin in &self.generator.plan.rules[id].pins {
            let offset = self.context().offset(pin.array, &pin.subscript);
            let (Typed::Number(value), Some(offset)) = (&pin.value, offset) else { continue };
            let value = self.state.number(&value.expr).map_err(Conflict::of_error(id))?;
            match values.iter().position(|&other| other == value) {
                _ if offset >= values.len() => {}
                _ if !range.contains(value) => return Err(Conflict::proven(id, pin.cause)),
                Some(other) => values.swap(offset, other),
                None => values[offset] = value,
            }
        }
        Ok(())
    }
}
