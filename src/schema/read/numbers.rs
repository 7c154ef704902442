//! Reads numbers: one, or as many of an array as the tape has in a row.

use super::explain::Label;
use super::pass::{Flow, Pass};
use super::run::{Numbers, Run, widened, with_numbers};
use super::sink::Seen;
use super::tape::{NumberFault, Place};
use super::walk::Rounds;
use crate::base::number::{Interval, power_of_ten};
use crate::schema::bounds::ANY;
use crate::schema::{Count, EvalError, Item, Kind, Range, State};

/// So many values at a time are copied, where they need another scale or type.
const COPIED: usize = 256;
/// With fewer elements left than this, unusual tokens are read sooner one by one than as a run.
const MIN_PARSED: u64 = 8;

impl<'p, 'a> Pass<'p, 'a> {
    #[inline(always)]
    pub fn number(
        &mut self,
        item: &'a Item,
        before: u64,
        range: &Range,
        places: u8,
        state: &mut State<'a>,
    ) -> Flow {
        let (label, plan) = (Label::Item(item, before), &self.plan.items[item.id]);
        self.seek(label)?;
        if !plan.is_read {
            return self.skip_number(label);
        }
        let bounds = self.bounds(item, range, state)?;
        let allowed = self.allowed(item, bounds);
        let value = match self.value(places, item.is_bare) {
            Ok(value) if allowed.contains(value) => value,
            found => return Err(self.wrong_number(label, found, allowed, places)),
        };
        if plan.is_counter && !self.plan.is_strict {
            self.note_case_count(value)?;
        }
        self.cursor.token += 1;
        self.push_number(item, value, bounds, state)
    }

    /// The next token's value times 10^`places`.
    #[inline(always)]
    pub fn value(&self, places: u8, is_bare: bool) -> Result<i128, NumberFault> {
        self.value_at(self.cursor.token, places, is_bare)
    }

    #[inline(always)]
    pub fn value_at(&self, index: usize, places: u8, is_bare: bool) -> Result<i128, NumberFault> {
        if !self.unusual.contains(index) {
            let raw = with_numbers!(self.values.numbers, values => widened(values[index]));
            if let Some(value) = self.rescaled(raw, places) {
                return Ok(value);
            }
        }
        self.tape.number(index, places, is_bare)
    }

    /// One of the tape's values times 10^`places`, if it may have that many.
    #[inline(always)]
    pub fn rescaled(&self, raw: i128, places: u8) -> Option<i128> {
        rescaled(raw, self.scale, places, self.plan.is_strict)
    }

    /// Passes a number whose value nobody wants.
    #[inline(always)]
    pub fn skip_number(&mut self, label: Label<'a>) -> Flow {
        if self.unusual.contains(self.cursor.token)
            && !self.plan.is_dialect()
            && let found @ Err(NumberFault::Flawed(_)) =
                self.tape.number(self.cursor.token, 0, true)
        {
            return Err(self.wrong_number(label, found, ANY, 0));
        }
        self.cursor.token += 1;
        Ok(())
    }

    /// Of a number or of a string's length, if anybody needs them.
    #[inline(always)]
    pub fn bounds(&self, item: &Item, range: &Range, state: &State<'a>) -> Flow<Interval<i128>> {
        if !self.plan.items[item.id].evaluates_bounds {
            return Ok(ANY);
        }
        match state.range(range) {
            Ok((low, high)) => Ok(Interval::new(low, high)),
            Err(error) => Err(self.failed_bounds(item.span, error, state)),
        }
    }

    /// The values that are no fault.
    #[inline(always)]
    fn allowed(&self, item: &Item, bounds: Interval<i128>) -> Interval<i128> {
        match self.plan.items[item.id].least {
            _ if self.plan.is_strict => bounds,
            least => Interval { low: least.unwrap_or(i128::MIN), ..ANY },
        }
    }

    #[inline(always)]
    pub fn push_number(
        &mut self,
        item: &Item,
        value: i128,
        bounds: Interval<i128>,
        state: &mut State<'a>,
    ) -> Flow {
        if self.plan.items[item.id].is_shown {
            self.sink.number(self.seen(item, bounds), value);
        }
        state.push_number(item, value).map_err(|error| self.failed_aggregate(error))
    }

    pub fn seen<'i>(&self, item: &'i Item, bounds: Interval<i128>) -> Seen<'i> {
        Seen { item, case: self.cursor.case_for_sink(), bounds }
    }

    fn note_case_count(&mut self, value: i128) -> Flow {
        let index = self.cursor.token;
        let count = u64::try_from(value).map_err(|_| self.no_case_count())?;
        let [start, end] = [Place::Token(index), Place::AfterToken(index)]
            .map(|place| self.tape.input_offset(place) - self.cursor.head_offset);
        self.cursor.case_count = Some((count, start..end));
        Ok(())
    }

    /// Reads one or more elements of an array, and returns how many.
    pub fn elements(
        &mut self,
        item: &'a Item,
        count: &'a Count,
        array: Rounds,
        state: &mut State<'a>,
    ) -> Flow<u64> {
        let (plan, left) = (&self.plan.items[item.id], array.len - array.done);
        let is_uniform =
            || !(item.uses_own_index && plan.evaluates_bounds) && has_simple_folds(item, state);
        if let Kind::Number { range, places } = &item.kind
            && (!self.unusual.contains(self.cursor.token)
                || left >= MIN_PARSED && plan.is_read && is_uniform())
        {
            self.cursor.unwanted = if plan.is_read { 0 } else { left };
            self.seek(Label::Item(item, array.done))?;
            self.cursor.unwanted = 0;
            let start = self.cursor.token;
            let most = left.min((self.cursor.line_end - start) as u64) as usize;
            let taken = match is_uniform() {
                _ if !plan.is_read => self.unusual.first_in(start..start + most) - start,
                true => self.run(item, range, *places, (array.done, most), state)?,
                false => self.batch_of_elements(item, count, array.done, most, state)?,
            };
            if taken > 0 {
                self.cursor.token = start + taken;
                self.cursor.previous = Some(Label::Item(item, array.done + taken as u64 - 1));
                return Ok(taken as u64);
            }
        }
        self.token(item, array.done, state).map(|()| 1)
    }

    /// Takes up to `most` elements after the first `before`, as far as they are right.
    /// Whatever ends the run is left to [`Pass::number`], which alone reports faults.
    fn run(
        &mut self,
        item: &'a Item,
        range: &Range,
        places: u8,
        (before, most): (u64, usize),
        state: &mut State<'a>,
    ) -> Flow<usize> {
        let (start, backend) = (self.cursor.token, self.plan.syntax.backend);
        let most = if places < self.scale { most.min(COPIED) } else { most };
        let mut run = self.values.part(start..self.unusual.first_in(start..start + most));
        let mut copy: Vec<i128>;
        match places.checked_sub(self.scale) {
            // The tokenizer has not converted the first token, as when it has more than 16 digits.
            // Its neighbours are probably like it, so they are all parsed in one loop.
            _ if run.len() == 0 => {
                let tokens = start..start + most.min(COPIED);
                copy = Vec::with_capacity(tokens.len());
                self.tape.push_plain_numbers(tokens.clone(), places, &mut copy);
                let others = tokens.skip(copy.len());
                copy.extend(others.map_while(|at| self.value_at(at, places, item.is_bare).ok()));
                run = Numbers::Wide(&copy).into();
            }
            Some(finer) => run.factor = power_of_ten(finer) as i64,
            None => {
                copy = (0..run.len()).map_while(|at| self.rescaled(run.get(at), places)).collect();
                run = Numbers::Wide(&copy).into();
            }
        }
        let bounds = self.bounds(item, range, state)?;
        let allowed = self.allowed(item, bounds);
        if allowed != ANY && run.len() > 0 {
            let Interval { low, high } = run.extremes(backend);
            if low < allowed.low || high > allowed.high {
                run = run.part(0..(0..).take_while(|&at| allowed.contains(run.get(at))).count());
            }
        }
        if run.len() == 0 {
            return Ok(0);
        }
        if self.plan.items[item.id].is_shown {
            self.sink.numbers(self.seen(item, bounds), run);
        }
        if state.collects(item) {
            self.push_run(item, before, run, state)?;
        }
        Ok(run.len())
    }

    /// Every aggregate of the item has a simple fold.
    fn push_run(&mut self, item: &Item, before: u64, run: Run<'_>, state: &mut State<'a>) -> Flow {
        // Vector code gains nothing on 128 bits. Adding them in order also finds the same overflow
        // wherever the runs start.
        if matches!(run, Run { numbers: Numbers::Wide(_), factor: 1 }) {
            return push_values(item, before, run, state)
                .map_err(|error| self.failed_aggregate(error));
        }
        let results = &mut self.batcher.results;
        results.clear();
        for (id, fold) in state.simple_folds(item) {
            let part =
                fold.and_then(|fold| Some((fold, run.fold(fold, self.plan.syntax.backend)?)));
            let total = part.and_then(|(fold, part)| state.total(id).joined(fold, part));
            results.extend(total.map(|total| (id, total)));
        }
        if results.len() == state.targets(item).aggregates.len()
            && state.targets(item).arrays.is_empty()
        {
            for &(id, value) in results.iter() {
                let total = &mut state.totals[id];
                (total.value, total.terms) = (value, total.terms + run.len() as u64);
            }
            return Ok(());
        }
        push_values(item, before, run, state).map_err(|error| self.failed_aggregate(error))
    }
}

fn has_simple_folds(item: &Item, state: &State<'_>) -> bool {
    state.simple_folds(item).all(|(_, fold)| fold.is_some())
}

fn push_values(
    item: &Item,
    before: u64,
    run: Run<'_>,
    state: &mut State<'_>,
) -> Result<(), EvalError> {
    if run.factor == 1 {
        return with_numbers!(run.numbers, values => state.push_numbers(item, before, values));
    }
    (0..run.len()).step_by(COPIED).try_for_each(|start| {
        let copy: Vec<_> = (start..run.len().min(start + COPIED)).map(|at| run.get(at)).collect();
        state.push_numbers(item, before + start as u64, &copy)
    })
}

/// `raw` is a value times 10^`scale`. Strict reading counts the places that are written.
#[inline(always)]
pub(super) fn rescaled(raw: i128, scale: u8, places: u8, is_strict: bool) -> Option<i128> {
    if places == scale {
        return Some(raw);
    }
    let unit = power_of_ten(places.abs_diff(scale)) as i64;
    match i64::try_from(raw) {
        _ if places > scale => Some(raw * i128::from(unit)),
        _ if is_strict => None,
        Ok(raw) => (raw % unit == 0).then(|| (raw / unit).into()),
        Err(_) => (raw % i128::from(unit) == 0).then(|| raw / i128::from(unit)),
    }
}
