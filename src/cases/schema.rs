//! Finds the cases of an input that a schema describes.

use std::ops::Range;

use super::block::{CaseBlock, CaseCount, Mark, Request};
use super::filter::Filter;
use crate::base::error::Error;
use crate::schema::read::{
    Boundary, Demand, HEAD, Manner, Plan, Reader, Scope, Sink, SinkError, Table, Tape, Tapes,
};
use crate::schema::{CasesEnd, Query, Schema, State, Use};
use crate::solve::{Notice, Options};

/// How the case commands read a schema's input.
pub(super) fn manner(options: &Options) -> Manner {
    let Options { dialect, strict_lines, skip_lines, .. } = *options;
    Manner::Lenient { dialect, strict_lines, skip_lines }
}

/// With a `query`, each case is selected if it passes that query's filter. Without `has_marks`,
/// the blocks do not say where the cases are, which is quicker.
pub(super) fn frame(
    schema: &Schema,
    query: Option<&Query>,
    has_marks: bool,
    request: Request<'_>,
) -> Result<u64, Error> {
    let Request { input, options, tuning, notify, on_block } = request;
    let filter = Filter::new(query);
    let demand = Demand { uses: filter.uses(), cases: has_marks, ..Demand::default() };
    let plan = Plan::new(schema, manner(options), tuning.backend, demand);
    let (mut tapes, mut reader) = (Tapes::new(&plan, tuning.block), Reader::new(&plan));
    let mut marks =
        Marks { filter, starts: Events::default(), ends: Events::default(), most_empty_lines: 0 };
    loop {
        marks.starts.clear();
        marks.ends.clear();
        let tape = tapes.next(input, reader.unwanted());
        let has_ended = reader.read(tape, &mut marks);
        reader.take_title().map(Notice::title).into_iter().for_each(&mut *notify);
        let case_count = reader.case_count().map(|(value, token)| CaseCount { value, token });
        if on_block(&Block { tape, marks: &marks, case_count }).is_break() {
            return Ok(marks.ends.cases().end.saturating_sub(1));
        }
        if has_ended? {
            return Ok(reader.cases());
        }
    }
}

/// The `until` line with its newline, or nothing.
pub(super) fn closing_line(schema: &Schema) -> Vec<u8> {
    match schema.cases.as_ref().map(|cases| &cases.end) {
        Some(CasesEnd::Until(line)) => [&line.text()[..], b"\n"].concat(),
        _ => Vec::new(),
    }
}

/// Whether a case has the same length in any piece. It does not if some count depends on the number
/// of cases, or on an earlier case, or if the number of cases is no token that could be corrected.
pub(crate) fn cases_are_independent(schema: &Schema) -> bool {
    if let Some(&CasesEnd::Counted(counter)) = schema.cases.as_ref().map(|cases| &cases.end) {
        let mut uses = Vec::new();
        schema.each_node(&mut |node| uses.extend(node.uses_of_counts()));
        let is_derived =
            schema.items().iter().any(|it| it.variable == Some(counter) && !it.is_written);
        if is_derived || schema.needed_for(uses).contains(&Use::Variable(counter)) {
            return false;
        }
    }
    !schema.reads_earlier_cases(&[])
}

/// A value for each of some consecutive cases, such as those that start in one block.
struct Events<T> {
    first: u64,
    list: Vec<T>,
}

impl<T> Default for Events<T> {
    fn default() -> Events<T> {
        Events { first: HEAD, list: Vec::new() }
    }
}

impl<T: Copy> Events<T> {
    fn clear(&mut self) {
        self.first = self.cases().end;
        self.list.clear();
    }

    fn push(&mut self, case: u64, event: T) {
        self.first = case - self.list.len() as u64;
        self.list.push(event);
    }

    fn cases(&self) -> Range<u64> {
        self.first..self.first + self.list.len() as u64
    }

    fn of(&self, case: u64) -> T {
        self.list[(case - self.first) as usize]
    }
}

struct Marks<'a> {
    filter: Filter<'a>,
    starts: Events<Boundary>,
    /// With whether the case is selected.
    ends: Events<(Boundary, bool)>,
    most_empty_lines: usize,
}

impl Sink for Marks<'_> {
    fn start_case(&mut self, case: u64, start: Boundary) {
        self.starts.push(case, start);
    }

    fn end_head(&mut self, end: Boundary) {
        self.ends.push(HEAD, (end, true));
    }

    fn evaluate(&mut self, first: u64, table: &mut Table, state: &State<'_>) {
        self.filter.evaluate(first, table, state);
    }

    fn end_case(
        &mut self,
        case: u64,
        end: Boundary,
        mut scope: Scope<'_, '_>,
    ) -> Result<(), SinkError> {
        self.most_empty_lines = self.most_empty_lines.max(end.empty_lines);
        self.ends.push(case, (end, self.filter.passes(case, &mut scope)?));
        Ok(())
    }
}

struct Block<'a> {
    tape: &'a Tape,
    marks: &'a Marks<'a>,
    case_count: Option<CaseCount>,
}

impl Block<'_> {
    fn mark(&self, Boundary { place, empty_lines }: Boundary) -> Mark {
        let offset = self.tape.offset(place) - self.tape.block.start;
        Mark { offset: offset.min(self.text().len()), empty_lines }
    }
}

impl CaseBlock for Block<'_> {
    fn text(&self) -> &[u8] {
        self.tape.text()
    }

    fn starts(&self) -> Range<u64> {
        self.marks.starts.cases()
    }

    fn ends(&self) -> Range<u64> {
        self.marks.ends.cases()
    }

    fn start(&self, case: u64) -> Mark {
        self.mark(self.marks.starts.of(case))
    }

    fn end(&self, case: u64) -> Mark {
        self.mark(self.marks.ends.of(case).0)
    }

    fn most_empty_lines(&self) -> usize {
        self.marks.most_empty_lines
    }

    fn is_selected(&self, case: u64) -> bool {
        self.marks.ends.of(case).1
    }

    fn line(&self, case: u64) -> u64 {
        self.tape.position(self.marks.starts.of(case).place).line
    }

    fn case_count(&self) -> Option<CaseCount> {
        self.case_count.clone()
    }
}
