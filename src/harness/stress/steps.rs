//! The steps that make an input simpler, whatever the problem.

use std::collections::BTreeSet;

use super::input::{Input, places};
use super::schedule::Schedule;
use super::shrink::Shrinker;
use super::trial::RunError;
use crate::number::power_of_ten;
use crate::problem::kit::{Bounds, Interval, Kit, OwnedCase};

/// Up to this many values, each is shrunk by itself and fresh inputs are tried.
pub(super) const FEW_VALUES: u64 = 64;

/// How many fresh inputs are drawn. Most are no shorter than the best, or have been tried.
const FRESH_DRAWS: u64 = 300;

/// How many of those are run at most.
const FRESH_RUNS: u64 = 64;

/// The allowed value that is nearest to 0, on the side of `value` if 0 itself is taken.
fn simplest<K: Kit>(value: i128, bounds: &Bounds) -> i128 {
    match K::HAS_UNKNOWN {
        true if value == 0 => 0,
        true => bounds.values.nearest(value.signum()),
        false => bounds.values.nearest(0),
    }
}

impl<K: Kit> Shrinker<'_, K> {
    /// One simple value. For a program that always hangs, every run spared is a whole time-out.
    pub fn try_the_least(&mut self) -> Result<(), RunError> {
        let bounds = self.best.bounds;
        let value = if K::HAS_UNKNOWN { 0 } else { bounds.values.nearest(0) };
        let cases = vec![OwnedCase::from_table::<K>(vec![value], 1)];
        self.offer(Input { cases, bounds }).map(drop)
    }

    /// Fewer cases, rows and columns.
    pub fn remove_parts(&mut self) -> Result<(), RunError> {
        self.sweep(
            |input| input.cases.len(),
            |input, cases| {
                let cases = [&input.cases[..cases.start], &input.cases[cases.end..]].concat();
                Some(Input { cases, bounds: input.bounds })
            },
        )?;
        // A failure that needs only size shrinks fastest once all its parts look alike.
        self.offer_values(|_, value, bounds| simplest::<K>(value, bounds))?;
        for index in 0..self.best.cases.len() {
            self.sweep(
                |input| input.cases[index].rows::<K>(),
                |input, rows| {
                    Some(input.with_case(index, input.cases[index].without_rows::<K>(rows)?))
                },
            )?;
            self.sweep(
                |input| input.cases[index].columns::<K>(),
                |input, columns| {
                    Some(input.with_case(index, input.cases[index].without_columns::<K>(columns)?))
                },
            )?;
        }
        Ok(())
    }

    /// Values nearer 0, and with fewer places.
    pub fn simplify_values(&mut self) -> Result<(), RunError> {
        let bounds = self.best.bounds;
        for index in 0..self.best.cases.len() {
            self.sweep(
                |input| input.cases[index].columns::<K>(),
                |input, columns| {
                    let flat = |value| simplest::<K>(value, &bounds);
                    Some(
                        input.with_case(index, input.cases[index].with_columns::<K>(columns, flat)),
                    )
                },
            )?;
        }
        self.sweep(
            |input| input.value_count() as usize,
            |input, stretch| {
                Some(input.with_values(|index, value| match stretch.contains(&index) {
                    true => simplest::<K>(value, &bounds),
                    false => value,
                }))
            },
        )?;
        self.change_all_values()?;

        // Equal values move together first, which keeps a tie.
        let distinct: BTreeSet<_> = self.best.values().collect();
        if distinct.len() > self.patience() {
            return Ok(());
        }
        for &old in distinct.iter().rev() {
            let places: Vec<_> = self.best.values().map(|value| value == old).collect();
            self.approach_simplest(old, |index| places[index])?;
        }
        if self.best.value_count() <= FEW_VALUES {
            for (place, old) in self.best.values().enumerate().collect::<Vec<_>>() {
                self.approach_simplest(old, |index| index == place)?;
            }
        }
        Ok(())
    }

    /// Rounding, moving or halving all values at once keeps much of their order.
    fn change_all_values(&mut self) -> Result<(), RunError> {
        let bounds = self.best.bounds;
        for dropped in (1..=bounds.decimals).rev() {
            self.offer_values(|_, value, _| value - value % i128::from(power_of_ten(dropped)))?;
        }
        let excess = self.best.values().map(|value| value - simplest::<K>(value, &bounds));
        let shared = excess.min_by_key(|excess| excess.abs()).unwrap_or(0);
        self.offer_values(|_, value, _| value - shared)?;
        while self.offer_values(|_, value, bounds| {
            let (goal, grain) = (simplest::<K>(value, bounds), grain(value, bounds));
            goal + (value - goal) / grain / 2 * grain
        })? {}
        self.offer_values(|_, value, _| value.abs()).map(drop)
    }

    /// Moves the chosen values, which all equal `old`, as near to the simplest as still fails.
    fn approach_simplest(
        &mut self,
        old: i128,
        is_chosen: impl Fn(usize) -> bool,
    ) -> Result<(), RunError> {
        let bounds = self.best.bounds;
        let mut offer = |new: i128| {
            Ok(new != old
                && self
                    .offer_values(|index, value, _| if is_chosen(index) { new } else { value })?)
        };
        let goal = simplest::<K>(old, &bounds);
        let (mut best, grain) = (old, grain(old, &bounds) * (old - goal).signum());
        // Failing need not be monotonic, so the simplest few are tried before bisecting.
        let unit = i128::from(power_of_ten(bounds.decimals));
        let nearest = [0, 1, 2].map(|units| goal + units * unit * grain.signum());
        let rounded = (1..=bounds.decimals)
            .rev()
            .map(|dropped| old - old % i128::from(power_of_ten(dropped)));
        for new in nearest.into_iter().chain(rounded).chain([old.abs()]) {
            if offer(new)? {
                return Ok(());
            }
        }
        let mut step = (old - goal).checked_div(grain).unwrap_or(0);
        while step > 1 {
            step = (step + 1) / 2;
            if offer(best - step * grain)? {
                best -= step * grain;
            }
        }
        Ok(())
    }

    fn offer_values(
        &mut self,
        change: impl Fn(usize, i128, &Bounds) -> i128,
    ) -> Result<bool, RunError> {
        self.offer(self.best.with_values(|index, value| change(index, value, &self.best.bounds)))
    }

    /// The problem's own steps, until one helps.
    pub fn take_problem_steps(&mut self) -> Result<(), RunError> {
        let input = self.best.clone();
        for (index, case) in input.cases.iter().enumerate() {
            for simpler in K::simplifications(case, &input.bounds).take(self.patience()) {
                if self.offer(input.with_case(index, simpler))? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// An overflow needs fewer values if they are larger. So this pushes some columns to the
    /// bounds and removes rows, in several shares, since a sum may wrap round to look right again.
    pub fn trade_length_for_size(&mut self) -> Result<(), RunError> {
        let bounds = self.best.bounds;
        let enlarged = |value: i128| match (value - simplest::<K>(value, &bounds)).signum() {
            1 => bounds.values.high,
            -1 => bounds.values.low,
            _ => value,
        };
        for index in 0..self.best.cases.len() {
            for quarters in [3, 2, 1] {
                self.sweep(
                    |input| input.cases[index].columns::<K>(),
                    |input, columns| {
                        let rows = (input.cases[index].rows::<K>() * quarters).div_ceil(4);
                        let shorter = input.cases[index].without_rows::<K>(0..rows)?;
                        Some(input.with_case(index, shorter.with_columns::<K>(columns, enlarged)))
                    },
                )?;
            }
        }
        Ok(())
    }

    /// Steps can end where no single one helps, though a shorter input fails too. So this draws
    /// some that are no larger in any way.
    pub fn start_afresh(&mut self, seed: u64) -> Result<(), RunError> {
        let Input { cases, bounds } = &self.best;
        if !(2..=FEW_VALUES).contains(&self.best.value_count()) {
            return Ok(());
        }
        let largest = |at: usize| cases.iter().map(|case| case.header[at]).max().unwrap_or(0);
        let header = [0, 1].map(|at| bounds.header[at].within(0, largest(at)));
        let unit = i128::from(power_of_ten(bounds.decimals));
        let reach = self.best.values().map(i128::abs).fold(2 * unit, i128::max);
        let schedule = Schedule {
            bounds: Bounds { header, values: bounds.values.within(-reach, reach), ..*bounds },
            seed,
            runs: FRESH_DRAWS,
            cases: Interval::new(1, cases.len() as u64),
            shape: None,
        };
        if schedule.verify::<K>().is_err() {
            return Ok(());
        }
        let last_run = self.runs + FRESH_RUNS;
        for draw in 0..FRESH_DRAWS {
            if self.runs >= last_run || self.offer_text(&schedule.input::<K>(draw))? {
                break;
            }
        }
        Ok(())
    }
}

/// The step that adds no decimal place to `value`.
fn grain(value: i128, bounds: &Bounds) -> i128 {
    power_of_ten(bounds.decimals - places(value, bounds.decimals)).into()
}
