//! `roy`: the largest mean of any suffix.
//!
//! Roy picks a start and his opponent a length. The opponent can always take the whole suffix, so
//! Roy gets at most the largest suffix mean. By starting at the best suffix he gets exactly that:
//! if a prefix of it had a smaller mean, the remainder would be a better suffix.
//!
//! Plot the points (i, sum of the first i values). A suffix's mean is the slope from its start to
//! the last point, so the best suffix (the longest, on ties) is the last edge of the points' lower
//! convex hull. Each chunk is reduced to its own hull, and hulls are joined on a stack.
//! The time is O(n). The space is the hull: O(log n) for random values, O(n) for rising ones.

mod chain;
#[cfg(feature = "cli")]
mod checker;
mod groups;
mod hull;
mod minima;
mod record;
mod stack;
#[cfg(feature = "cli")]
mod statement;
mod suffix;
mod tiny;

use std::hint::select_unpredictable;

use ethnum::I256;

use hull::HullFinder;
use record::EdgeList;
use stack::EdgeStack;
pub(crate) use suffix::Suffix;
use suffix::Suffixes;

use super::{Answers, Case, Header, Rejection, Solver};
use crate::base::error::Cause;
use crate::base::number::{Chunk, Element, Mean, Sum, Typed};
use crate::simd::Backend;
use crate::tokenize::Numbers;

/// Up to this many values, trying every suffix is faster than finding the hull.
const SHORT_CASE: usize = 128;

/// Has a hull finder for each width of sums.
pub(crate) struct Roy {
    backend: Backend,
    narrow: HullFinder<i64>,
    wide: HullFinder<i128>,
    widest: HullFinder<I256>,
}

/// Evaluates `$body` with `$chunk` at its own element type, and with `$finder` as the narrowest hull
/// finder that holds its sums.
macro_rules! with_finder {
    ($roy:ident, $chunk:ident, $finder:ident => $body:expr) => {
        match (E::typed($chunk), $roy) {
            (Typed::Short($chunk), Roy { narrow: $finder, .. }) => $body,
            (Typed::Medium($chunk), Roy { narrow: $finder, .. }) => $body,
            (Typed::Wide($chunk), Roy { wide: $finder, .. }) if fit_108_bits($chunk.values) => {
                $body
            }
            (Typed::Wide($chunk), Roy { widest: $finder, .. }) => $body,
        }
    };
}

impl Solver for Roy {
    const NAME: &'static str = "roy";
    const HEADER: &'static [&'static str] = &["N"];
    const NUMBERS: Numbers = Numbers::Decimals;

    type Answer = Suffix;
    type Answers = Suffixes;
    type Summary = EdgeList;
    type CaseState = EdgeStack;

    fn new(max_chunk: usize, backend: Backend) -> Roy {
        Roy {
            backend,
            narrow: HullFinder::new(max_chunk, backend),
            wide: HullFinder::new(max_chunk, backend),
            widest: HullFinder::new(max_chunk, backend),
        }
    }

    fn new_summary(max_chunk: usize) -> EdgeList {
        EdgeList::new(max_chunk)
    }

    fn new_case_state(memory: usize) -> EdgeStack {
        EdgeStack::new(memory)
    }

    #[inline(always)]
    fn value_count([len, _]: Header) -> Result<u64, String> {
        Ok(len)
    }

    #[inline(always)]
    fn solve<E: Element>(
        &mut self,
        header: Header,
        chunk: Chunk<'_, E>,
    ) -> Result<Suffix, Box<Rejection>> {
        let mean = match E::typed(chunk) {
            _ if chunk.values.len() > SHORT_CASE => {
                with_finder!(self, chunk, finder => finder.best_suffix(chunk))
            }
            Typed::Wide(chunk) if !fit_108_bits(chunk.values) => {
                best_of_all_suffixes::<_, I256>(chunk)
            }
            _ => best_of_all_suffixes::<E, E::Sum>(chunk),
        };
        Ok(Suffix::new(header, mean))
    }

    #[inline(always)]
    fn solve_many<E: Element>(
        &mut self,
        cases: &[Case],
        chunk: Chunk<'_, E>,
        answers: &mut Suffixes,
    ) -> Result<(), Box<Rejection>> {
        for cases in cases.chunks(tiny::CASES) {
            if let Typed::Short(chunk) = E::typed(chunk)
                && !self.backend.is_emulated()
                && let Some([sums, counts]) = tiny::best_suffixes(self.backend, cases, chunk.values)
            {
                answers.extend(&sums, &counts, chunk.scale);
                continue;
            }
            for case in cases {
                answers.push(self.solve(case.header, chunk.part(case.values.clone()))?);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn summarise<E: Element>(
        &mut self,
        summary: &mut EdgeList,
        [len, _]: Header,
        offset: u64,
        chunk: Chunk<'_, E>,
    ) {
        summary.clear();
        let is_last = offset + chunk.values.len() as u64 == len;
        with_finder!(self, chunk, finder => match is_last {
            true => finder.list_last_edge(chunk, summary),
            false => finder.list_edges(chunk, summary),
        });
    }

    #[inline(always)]
    fn merge<E: Element>(
        open: &mut EdgeStack,
        summary: &EdgeList,
        _: Header,
        _: u64,
        _: Chunk<'_, E>,
    ) -> Result<(), Box<Rejection>> {
        Ok(open.join(summary)?)
    }

    fn finish(open: &mut EdgeStack, header: Header) -> Result<Suffix, Cause> {
        Ok(Suffix::new(header, open.finish()?))
    }
}

/// Whether sums fit 128 bits. They do unless a value above 10^14 meets one with 18 places.
#[inline(always)]
fn fit_108_bits(values: &[i128]) -> bool {
    let high_bits = |value: i128| ((value >> 64) as u64).wrapping_add(1 << 44);
    values.iter().fold(0, |bits, &value| bits | high_bits(value)) < 1 << 45
}

/// The mean of the best suffix of at most [`SHORT_CASE`] values. `S` must hold a sum times a length,
/// which is 14 bits more than a value has.
#[inline(always)]
fn best_of_all_suffixes<E: Element, S: Sum + From<E>>(chunk: Chunk<'_, E>) -> Mean {
    let (mut sum, mut len) = (S::default(), S::default());
    let mut best = (sum, len);
    for &value in chunk.values.iter().rev() {
        sum += value.into();
        len += 1.into();
        best = select_unpredictable(sum * best.1 >= best.0 * len, (sum, len), best);
    }
    Mean { sum: best.0.into(), count: best.1.truncated() as u64, scale: chunk.scale }
}
