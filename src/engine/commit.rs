//! The last stage: merges the blocks' summaries in order, and delivers answers, notices and faults.

use super::frame::Fragment;
use super::worker::{Rejected, Worker};
use super::{Listener, Notice};
use crate::error::Error;
use crate::problem::Solver;
use crate::tokenize::with_chunk;

/// The only owner of state that can spill. `drain` empties a listener.
pub(super) struct Committer<'a, S: Solver, K, D, N> {
    pub open: S::Open,
    pub listener: &'a mut K,
    pub drain: D,
    pub notify: N,
}

pub(super) trait Commit<S: Solver, K> {
    /// Commits the worker's block, and says whether it was the last. `ahead` holds the answers to
    /// the whole cases that the worker has solved before its turn.
    fn commit(&mut self, worker: &mut Worker<S>, ahead: Option<&mut K>) -> Result<bool, Error>;
}

impl<S: Solver, K: Listener<S>, D, N> Commit<S, K> for Committer<'_, S, K, D, N>
where
    D: FnMut(&mut K) -> Result<(), Error>,
    N: FnMut(Notice),
{
    fn commit(&mut self, worker: &mut Worker<S>, ahead: Option<&mut K>) -> Result<bool, Error> {
        let mut notify = |worker: &mut Worker<S>, reached: usize| {
            let due = worker.framed.plan.notices.extract_if(.., |(index, _)| *index <= reached);
            due.for_each(|(_, notice)| (self.notify)(notice));
        };
        notify(worker, 0);
        let (open, listener) = (&mut self.open, &mut *self.listener);
        let mut result = merge(open, worker, &worker.framed.plan.lead, &worker.lead, listener);
        if result.is_ok() {
            if let Some(ahead) = ahead {
                (self.drain)(listener)?;
                (self.drain)(ahead)?;
            }
            while !worker.solve_whole_cases(listener) {
                (self.drain)(listener)?;
            }
            (self.drain)(listener)?;
            result = match worker.rejected.take() {
                Some(rejected) => Err(rejected),
                None => merge(open, worker, &worker.framed.plan.trail, &worker.trail, listener),
            };
        }
        notify(worker, result.as_ref().err().map_or(usize::MAX, |rejected| rejected.index));
        result.map_err(|rejected| rejected.error)?;
        let plan = &mut worker.framed.plan;
        plan.error.take().map_or(Ok(plan.is_last), Err)
    }
}

/// Adds a fragment to the open case, and answers the case if it ends there.
fn merge<S: Solver>(
    open: &mut S::Open,
    worker: &Worker<S>,
    fragment: &Option<Fragment>,
    summary: &S::Summary,
    listener: &mut impl Listener<S>,
) -> Result<(), Rejected> {
    let Some(fragment @ Fragment { header, offset, values, .. }) = fragment else { return Ok(()) };
    let answer = worker.merge(open, fragment, summary)?;
    with_chunk!(worker.framed.tokens.values, chunk => {
        listener.values(*header, *offset, chunk.part(values.clone()));
    });
    answer.inspect(|answer| listener.answer(fragment.case, answer));
    Ok(())
}
