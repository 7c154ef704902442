//! Consecutive values of one array, and what vector code can work out from them.

use std::ops::Range;

use crate::base::number::{Element, Interval};
use crate::schema::ir::state::SimpleFold;
use crate::simd::{Backend, with_simd};

/// As the tokenizer gives them. A short one has at most 17 bits, and a medium one 54.
#[derive(Clone, Copy)]
pub(super) enum Numbers<'t> {
    Short(&'t [i32]),
    Medium(&'t [i64]),
    Wide(&'t [i128]),
}

/// Evaluates `$body` with `$values` as the slice that `$numbers` holds.
macro_rules! with_numbers {
    ($numbers:expr, $values:ident => $body:expr) => {
        match $numbers {
            $crate::schema::read::run::Numbers::Short($values) => $body,
            $crate::schema::read::run::Numbers::Medium($values) => $body,
            $crate::schema::read::run::Numbers::Wide($values) => $body,
        }
    };
}
pub(super) use with_numbers;

/// Each value is one of `numbers` times `factor`, which is positive and never makes it overflow.
#[derive(Clone, Copy)]
pub(crate) struct Run<'t> {
    pub(super) numbers: Numbers<'t>,
    pub(super) factor: i64,
}

impl<'t> From<Numbers<'t>> for Run<'t> {
    fn from(numbers: Numbers<'t>) -> Run<'t> {
        Run { numbers, factor: 1 }
    }
}

impl<'t> Run<'t> {
    #[inline(always)]
    pub fn len(self) -> usize {
        with_numbers!(self.numbers, values => values.len())
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> i128 {
        with_numbers!(self.numbers, values => widened(values[index])) * i128::from(self.factor)
    }

    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Run<'t> {
        let numbers = match self.numbers {
            Numbers::Short(values) => Numbers::Short(&values[range]),
            Numbers::Medium(values) => Numbers::Medium(&values[range]),
            Numbers::Wide(values) => Numbers::Wide(&values[range]),
        };
        Run { numbers, ..self }
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(i128)) {
        let factor = i128::from(self.factor);
        with_numbers!(self.numbers, values => values.iter().for_each(|&it| visit(widened(it) * factor)))
    }

    /// The least and the greatest value. There must be one.
    pub fn extremes(self, backend: Backend) -> Interval<i128> {
        // Two loops become better vector code than one that does both.
        let end = |fold| self.fold(fold, backend).expect("an extreme does not overflow");
        Interval::new(end(SimpleFold::Min), end(SimpleFold::Max))
    }

    /// See [`folded`].
    pub(super) fn fold(self, fold: SimpleFold, backend: Backend) -> Option<i128> {
        with_simd!(backend, _ => with_numbers!(self.numbers, values => {
            folded(fold, values, 0..values.len(), self.factor)
        }))
    }
}

#[inline(always)]
pub(super) fn widened(value: impl Into<i128>) -> i128 {
    value.into()
}

/// What `fold` gives for `values[range]`, each times `factor`. The range is not empty. `None` if
/// the result overflows, or if the fold is one that goes value by value.
#[inline(always)]
pub(super) fn folded<E: Element>(
    fold: SimpleFold,
    values: &[E],
    range: Range<usize>,
    factor: i64,
) -> Option<i128> {
    let (first, factor) = (values[range.start], i128::from(factor));
    match fold {
        SimpleFold::Len => Some(range.len() as i128),
        SimpleFold::Min => Some(widened(reduced(values, range, first, |it| it, E::min)) * factor),
        SimpleFold::Max => Some(widened(reduced(values, range, first, |it| it, E::max)) * factor),
        SimpleFold::Sum if size_of::<E>() == 16 => {
            let sum = values[range].iter().try_fold(0i128, |sum, &it| sum.checked_add(it.into()));
            sum?.checked_mul(factor)
        }
        SimpleFold::Sum if factor == 1 => Some(sum(values, range, |it| it)),
        SimpleFold::Sum => sum(values, range, |it| it).checked_mul(factor),
        SimpleFold::Count(wanted) => {
            let number = if factor == 1 { wanted } else { wanted / factor };
            match number.unsigned_abs() < 1 << E::BITS && number * factor == wanted {
                true => {
                    let number = E::narrow(number);
                    Some(sum(values, range, |it| i32::from(it == number).into()))
                }
                false => {
                    let are_equal = |&&it: &&E| widened(it) * factor == wanted;
                    Some(values[range].iter().filter(are_equal).count() as i128)
                }
            }
        }
        SimpleFold::Order { .. } => None,
    }
}

/// Adds up strips that are too short to overflow the values' own type.
#[inline(always)]
fn sum<E: Element>(values: &[E], mut range: Range<usize>, term: impl Fn(E) -> E + Copy) -> i128 {
    let (strip, mut total) = (if size_of::<E>() == 4 { 1 << 13 } else { 1 << 8 }, 0);
    while !range.is_empty() {
        let end = range.end.min(range.start + strip);
        total += widened(reduced(values, range.start..end, E::default(), term, E::add));
        range.start = end;
    }
    total
}

/// The most values that [`reduced`] folds without a loop.
const WINDOW: usize = 16;

/// Row `len` has all bits set in its first `len` masks. With a comparison in place of this table,
/// the compiler makes scalar code.
static MASKS: [[i32; WINDOW]; WINDOW + 1] = {
    let (mut rows, mut len) = ([[0; WINDOW]; WINDOW + 1], 1);
    while len <= WINDOW {
        rows[len] = rows[len - 1];
        rows[len][len - 1] = -1;
        len += 1;
    }
    rows
};

/// Folds the terms of `values[range]`. Combining with `neutral` must not change the result.
#[inline(always)]
fn reduced<E: Element>(
    values: &[E],
    range: Range<usize>,
    neutral: E,
    term: impl Fn(E) -> E,
    combine: impl Fn(E, E) -> E,
) -> E {
    // A loop over a few values would end with a mispredicted branch. A window of a fixed length,
    // with the surplus masked out, takes a few vector instructions.
    match values[range.start..].first_chunk::<WINDOW>() {
        Some(window) if range.len() <= WINDOW && size_of::<E>() < 16 => {
            let (masks, mut terms) = (&MASKS[range.len()], [neutral; WINDOW]);
            for at in 0..WINDOW {
                terms[at] = neutral ^ ((term(window[at]) ^ neutral) & E::from(masks[at]));
            }
            let mut result = terms[0];
            for &term in &terms[1..] {
                result = combine(result, term);
            }
            result
        }
        _ => values[range].iter().fold(neutral, |result, &value| combine(result, term(value))),
    }
}
