//! `roy`: the largest mean of any suffix.
//!
//! Roy picks a start and his opponent a length. From any start the opponent can take the whole
//! suffix, so Roy gets no more than the largest suffix mean. From the start of the best suffix he
//! gets that much: if a segment from there had a smaller mean, the rest of the suffix would have a
//! larger one, and be better still.
//!
//! Draw the points (i, sum of the first i values). A suffix's mean is the slope from its start to
//! the last point, so the best one, and the earliest of equals, is the last edge of the points'
//! lower convex hull. A chunk is summarised by its own hull, and hulls join in linear time.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod edges;
mod groups;
mod hull;
#[cfg(feature = "cli")]
mod kit;
mod suffix;

use edges::{EdgeList, EdgeStack};
use hull::HullFinder;
pub(crate) use suffix::Suffix;
use suffix::Suffixes;

use super::{Answers, Case, Header, Rejection, Solver};
use crate::error::Cause;
use crate::number::{Chunk, Element, Mean, Sum, Typed};
use crate::tokenize::{Backend, Numbers};

/// Up to this many values, trying every suffix beats looking for the hull.
const SHORT_CASE: usize = 128;

pub(crate) struct Roy(HullFinder);

impl Solver for Roy {
    const NAME: &'static str = "roy";
    const HEADER: &'static [&'static str] = &["N"];
    const NUMBERS: Numbers = Numbers::Decimals;

    type Answer = Suffix;
    type Answers = Suffixes;
    type Summary = EdgeList;
    type Open = EdgeStack;

    fn new(max_chunk: usize, backend: Backend) -> Roy {
        Roy(HullFinder::new(max_chunk, backend))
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
        let (sum, count) = match chunk.values.len() {
            ..=SHORT_CASE => best_of_all_suffixes(chunk.values),
            _ => self.0.last_edge(chunk.values),
        };
        Ok(Suffix::new(header, Mean { sum: sum.into(), count: count.into(), scale: chunk.scale }))
    }

    #[inline(always)]
    fn solve_many<E: Element>(
        &mut self,
        cases: &[Case],
        chunk: Chunk<'_, E>,
        answers: &mut Suffixes,
    ) -> Result<(), Box<Rejection>> {
        for cases in cases.chunks(8) {
            #[cfg(target_arch = "x86_64")]
            if let (Backend::Avx2(proof), Typed::Short(chunk)) = (self.0.backend, E::typed(chunk))
                && let Some([sums, counts]) = avx2::best_suffixes(proof, cases, chunk.values)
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
        self.0.for_each_edge(
            chunk.values,
            #[inline(always)]
            |sum, count| {
                summary.push(Mean { sum: sum.into(), count: count.into(), scale: chunk.scale })
            },
        );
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

/// The sum and length of the best suffix of at most [`SHORT_CASE`] values. A sum times a length
/// then needs 14 bits more than a value, which [`Element::Sum`] has.
#[inline(always)]
fn best_of_all_suffixes<E: Element>(values: &[E]) -> (E::Sum, u32) {
    let (mut sum, mut best) = (E::Sum::default(), (E::Sum::default(), E::Sum::default()));
    let mut len = E::Sum::default();
    for &value in values.iter().rev() {
        sum += value.into();
        len += 1.into();
        let is_better = sum * best.1 >= best.0 * len;
        best = std::hint::select_unpredictable(is_better, (sum, len), best);
    }
    (best.0, best.1.truncated() as u32)
}
