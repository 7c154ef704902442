//! Judges a claimed monkey.

use super::{Monkeys, Winner};
use crate::number::{Chunk, Element, MAX_CHUNK, Mean};
use crate::problem::testing::{Checker, Tolerance, exact_text, parse_index};
use crate::problem::{Header, Solver};
use crate::tokenize::Backend;

fn mean_height(mean: &Mean) -> String {
    format!("mean height {}", exact_text(mean))
}

/// Scores the claimed monkey by solving its row as a case of its own.
pub(crate) struct ClaimedMonkey {
    index: u64,
    /// `None` if there is no such monkey.
    mean: Option<Mean>,
    solver: Monkeys,
    summary: <Monkeys as Solver>::Summary,
    open: <Monkeys as Solver>::Open,
}

impl Checker<Winner> for ClaimedMonkey {
    const FORM: &'static str = "an index";

    fn new(backend: Backend) -> ClaimedMonkey {
        ClaimedMonkey {
            index: 0,
            mean: None,
            solver: Monkeys::new(MAX_CHUNK, backend),
            summary: Monkeys::new_summary(MAX_CHUNK),
            open: Monkeys::new_open(0),
        }
    }

    fn reason(winner: &Winner) -> String {
        mean_height(&winner.mean)
    }

    fn parse(&mut self, claim: &[u8]) -> bool {
        parse_index(claim).map(|index| (self.index, self.mean) = (index, None)).is_some()
    }

    fn watch<E: Element>(&mut self, [rows, jumps]: Header, offset: u64, chunk: Chunk<'_, E>) {
        if !(1..=rows).contains(&self.index) {
            return;
        }
        let row = (self.index - 1) * jumps..self.index * jumps;
        let (start, end) = (row.start.max(offset), row.end.min(offset + chunk.values.len() as u64));
        if start >= end {
            return;
        }
        let values = &chunk.values[(start - offset) as usize..(end - offset) as usize];
        let (header, offset, chunk) = ([1, jumps], start - row.start, Chunk { values, ..chunk });
        // The solver has accepted these values already, and this problem never spills.
        self.solver.summarise(&mut self.summary, header, offset, chunk);
        Monkeys::merge(&mut self.open, &self.summary, header, offset, chunk).expect("a valid row");
        if end == row.end {
            self.mean = Some(Monkeys::finish(&mut self.open, header).expect("a whole row").mean);
        }
    }

    fn accepts(&self, answer: &Winner, _: Tolerance) -> bool {
        self.mean.is_some_and(|mean| mean.compare(&answer.mean).is_eq())
    }

    fn remark(&self) -> Option<String> {
        Some(self.mean.as_ref().map_or("no such monkey".into(), mean_height))
    }
}
