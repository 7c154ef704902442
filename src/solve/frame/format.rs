//! The format of a case, and how it leads from one header to the next.

use super::view::View;
use crate::base::number::{Chunk, Element};
use crate::problems::{Header, Solver};
use crate::tokenize::Numbers;

/// All that framing must know of a problem.
#[derive(Clone, Copy)]
pub(crate) struct CaseFormat {
    /// The names of the header's one or two counts. A single count is the number of values.
    pub header: &'static [&'static str],
    pub numbers: Numbers,
    /// How many values follow a header, or why it is not valid.
    pub value_count: fn(Header) -> Result<u64, String>,
}

impl CaseFormat {
    pub fn of<S: Solver>() -> CaseFormat {
        debug_assert!(S::HEADER.len() == 2 || S::value_count([7, 0]) == Ok(7));
        CaseFormat { header: S::HEADER, numbers: S::NUMBERS, value_count: S::value_count }
    }

    /// Fills `ends` with the index after each case from `start` on that has a valid header and all
    /// its values in `chunk`, and returns how many there are.
    #[inline(never)]
    pub(super) fn find_ends<E: Element>(
        self,
        chunk: Chunk<'_, E>,
        view: &View<'_>,
        start: usize,
        ends: &mut [u32],
    ) -> usize {
        let len = chunk.values.len();
        if self.header.len() == 1 && chunk.scale == 0 && !view.tokens.has_rounded_to_whole() {
            return follow_counts(chunk.values, start, ends);
        }
        let end_of_case = |at: usize| {
            let first = view.count(chunk, at)?;
            let second = if self.header.len() == 2 { view.count(chunk, at + 1)? } else { 0 };
            let end = (at + self.header.len()) as u64 + (self.value_count)([first, second]).ok()?;
            (end <= len as u64).then_some(end as usize)
        };
        let mut at = start;
        for (index, slot) in ends.iter_mut().enumerate() {
            let Some(end) = end_of_case(at) else { return index };
            (at, *slot) = (end, end as u32);
        }
        ends.len()
    }
}

/// [`CaseFormat::find_ends`] where a header is one value, which is the number of those after it.
#[inline(always)]
fn follow_counts<E: Element>(values: &[E], start: usize, ends: &mut [u32]) -> usize {
    let Some((&(mut header), mut rest)) = values[start..].split_first() else { return 0 };
    for (index, slot) in ends.iter_mut().enumerate() {
        let count: i128 = header.into();
        if !(1..=rest.len() as i128).contains(&count) {
            return index;
        }
        *slot = (values.len() - rest.len() + count as usize) as u32;
        // The loop is one chain of dependent loads. Indexing what follows the header keeps any other
        // instruction out of that chain.
        let Some(&next) = rest.get(count as usize) else { return index + 1 };
        (header, rest) = (next, &rest[count as usize + 1..]);
    }
    ends.len()
}
