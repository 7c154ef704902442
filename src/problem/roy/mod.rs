//! `roy`: the largest mean of any suffix.
//!
//! Roy picks a start and his opponent a length. From any start the opponent can take the whole
//! suffix, so Roy gets no more than the largest suffix mean. From the start of the best suffix he
//! gets that much: if a run from there had a smaller mean, the rest of the suffix would have a
//! larger one, and be better still.
//!
//! Draw the points (i, sum of the first i values). A suffix's mean is the slope from its start to
//! the last point, so the best one, and the earliest of equals, is the last edge of the points'
//! lower convex hull. A run is summarised by its own hull, and hulls join in linear time.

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
use crate::number::{Lane, Mean, Run, Sum, Typed};
use crate::scan::{Backend, Numbers};

/// Up to this many values, trying every suffix beats looking for the hull.
const SHORT_CASE: usize = 128;

pub(crate) struct Roy(HullFinder);

impl Solver for Roy {
    const NAME: &'static str = "roy";
    const HEADER: &'static [&'static str] = &["N"];
    const NUMBERS: Numbers = Numbers::Decimals;

    type Answer = Suffix;
    type Answers = Suffixes;
    type Piece = EdgeList;
    type Open = EdgeStack;

    fn new(max_run: usize, backend: Backend) -> Roy {
        Roy(HullFinder::new(max_run, backend))
    }

    fn new_piece(max_run: usize) -> EdgeList {
        EdgeList::new(max_run)
    }

    fn new_open(memory: usize) -> EdgeStack {
        EdgeStack::new(memory)
    }

    #[inline(always)]
    fn value_count([len, _]: Header) -> Result<u64, String> {
        Ok(len)
    }

    #[inline(always)]
    fn solve<L: Lane>(
        &mut self,
        header: Header,
        run: Run<'_, L>,
    ) -> Result<Suffix, Box<Rejection>> {
        let (sum, count) = match run.values.len() {
            ..=SHORT_CASE => best_of_all_suffixes(run.values),
            _ => self.0.last_edge(run.values),
        };
        Ok(Suffix::new(header, Mean { sum: sum.into(), count: count.into(), scale: run.scale }))
    }

    #[inline(always)]
    fn solve_many<L: Lane>(
        &mut self,
        cases: &[Case],
        run: Run<'_, L>,
        answers: &mut Suffixes,
    ) -> Result<(), Box<Rejection>> {
        for cases in cases.chunks(8) {
            #[cfg(target_arch = "x86_64")]
            if let (Backend::Avx2(proof), Typed::Short(run)) = (self.0.backend, L::typed(run))
                && let Some([sums, counts]) = avx2::best_suffixes(proof, cases, run.values)
            {
                answers.extend(sums.map(i64::from), counts.map(i32::cast_unsigned), run.scale);
                continue;
            }
            for case in cases {
                answers.push(self.solve(case.header, run.part(case.values.clone()))?);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn summarise<L: Lane>(&mut self, piece: &mut EdgeList, _: Header, _: u64, run: Run<'_, L>) {
        piece.clear();
        self.0.for_each_edge(
            run.values,
            #[inline(always)]
            |sum, count| {
                piece.push(Mean { sum: sum.into(), count: count.into(), scale: run.scale })
            },
        );
    }

    #[inline(always)]
    fn merge<L: Lane>(
        open: &mut EdgeStack,
        piece: &EdgeList,
        _: Header,
        _: u64,
        _: Run<'_, L>,
    ) -> Result<(), Box<Rejection>> {
        Ok(open.join(piece)?)
    }

    fn finish(open: &mut EdgeStack, header: Header) -> Result<Suffix, Cause> {
        Ok(Suffix::new(header, open.take_last()?))
    }
}

/// The sum and length of the best suffix of at most [`SHORT_CASE`] values. A sum times a length
/// then needs 14 bits more than a value, which [`Lane::Sum`] has.
#[inline(always)]
fn best_of_all_suffixes<L: Lane>(values: &[L]) -> (L::Sum, u32) {
    let (mut sum, mut best) = (L::Sum::default(), (L::Sum::default(), L::Sum::default()));
    let mut len = L::Sum::default();
    for &value in values.iter().rev() {
        sum += value.into();
        len += 1.into();
        let is_better = sum * best.1 >= best.0 * len;
        best = std::hint::select_unpredictable(is_better, (sum, len), best);
    }
    (best.0, best.1.truncated() as u32)
}
