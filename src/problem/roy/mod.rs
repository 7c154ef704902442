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

#[cfg(feature = "cli")]
mod checker;
mod edges;
#[cfg(feature = "cli")]
mod generator;
mod groups;
mod hull;
mod suffix;
mod tiny;

use edges::{EdgeList, EdgeStack};
use hull::HullFinder;
pub(crate) use suffix::Suffix;
use suffix::Suffixes;

use super::{Answers, Case, Header, Rejection, Solver};
use crate::error::Cause;
use crate::number::{Chunk, Element, Mean, Sum, Typed};
use crate::tokenize::{Backend, Numbers};

/// Up to this many values, trying every suffix is faster than finding the hull.
const SHORT_CASE: usize = 128;

pub(crate) struct Roy {
    short: HullFinder<i32>,
    medium: HullFinder<i64>,
    wide: HullFinder<i128>,
}

impl Solver for Roy {
    const NAME: &'static str = "roy";
    const HEADER: &'static [&'static str] = &["N"];
    const NUMBERS: Numbers = Numbers::Decimals;

    type Answer = Suffix;
    type Answers = Suffixes;
    type Summary = EdgeList;
    type Open = EdgeStack;

    fn new(max_chunk: usize, backend: Backend) -> Roy {
        Roy {
            short: HullFinder::new(max_chunk, backend),
            medium: HullFinder::new(max_chunk, backend),
            wide: HullFinder::new(max_chunk, backend),
        }
    }

    fn new_summary(max_chunk: usize) -> EdgeList {
        EdgeList::new(max_chunk)
    }

    fn new_open(memory: usize) -> EdgeStack {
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
            _ if chunk.values.len() <= SHORT_CASE => best_of_all_suffixes(chunk),
            Typed::Short(chunk) => self.short.last_edge(chunk),
            Typed::Medium(chunk) => self.medium.last_edge(chunk),
            Typed::Wide(chunk) => self.wide.last_edge(chunk),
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
                && let Some([sums, counts]) =
                    tiny::best_suffixes(self.short.backend, cases, chunk.values)
            {
                answers.extend(sums.map(i64::from), counts.map(i32::cast_unsigned), chunk.scale);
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
        _: Header,
        _: u64,
        chunk: Chunk<'_, E>,
    ) {
        summary.clear();
        match E::typed(chunk) {
            Typed::Short(chunk) => self.short.find_edges(chunk, summary),
            Typed::Medium(chunk) => self.medium.find_edges(chunk, summary),
            Typed::Wide(chunk) => self.wide.find_edges(chunk, summary),
        }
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
        Ok(Suffix::new(header, open.take_last()?))
    }
}

/// The mean of the best suffix of at most [`SHORT_CASE`] values. A sum times a length then
/// needs 14 bits more than a value, which [`Element::Sum`] has.
#[inline(always)]
fn best_of_all_suffixes<E: Element>(chunk: Chunk<'_, E>) -> Mean {
    let (mut sum, mut best) = (E::Sum::default(), (E::Sum::default(), E::Sum::default()));
    let mut len = E::Sum::default();
    for &value in chunk.values.iter().rev() {
        sum += value.into();
        len += 1.into();
        let is_better = sum * best.1 >= best.0 * len;
        best = std::hint::select_unpredictable(is_better, (sum, len), best);
    }
    Mean { sum: best.0.into(), count: best.1.truncated() as u64, scale: chunk.scale }
}
