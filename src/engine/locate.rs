//! Hops from header to header, to tell each block where it stands in its cases.

use std::ops::Range;

use crate::error::{Cause, Hint};
use crate::number::{Chunk, Element, power_of_ten};
use crate::problem::{Case, Header, MAX_VALUES, Solver};
use crate::tokenize::{Block, Ending, Tokens, with_chunk};

/// What a fault is blamed on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    /// The block's value with this index.
    Value(usize),
    /// The block's byte at this offset.
    Byte(usize),
    /// The header of the case that is open.
    OpenHeader,
    /// The number that counts the cases.
    CaseCount,
}

#[derive(Debug)]
pub(super) struct Fault {
    pub place: Place,
    pub case: Option<u64>,
    pub cause: Cause,
}

/// A block's share of a case that reaches beyond it.
#[derive(Clone, Debug)]
pub(super) struct Fragment {
    pub case: u64,
    pub header: Header,
    /// How many of the case's values come before these.
    pub offset: u64,
    /// Never empty.
    pub values: Range<usize>,
    pub is_last: bool,
}

/// A block's values, by what they are, in order.
#[derive(Debug, Default)]
pub(super) struct Plan {
    /// Values of a case whose header starts in an earlier block.
    pub lead: Option<Fragment>,
    /// Whole cases, with their headers.
    pub whole: Range<usize>,
    /// The number of the first of those.
    pub first_case: u64,
    /// The index of the header of a case that the block opens and does not end.
    pub open_header: Option<usize>,
    /// The values of that case.
    pub trail: Option<Fragment>,
    /// What is wrong right after all that.
    pub fault: Option<Fault>,
    /// Whether a line ends in or right after the input's first header, so that each should end one.
    pub headers_end_lines: bool,
    /// Whether a line ended between the last value before the block and the block.
    pub after_break: bool,
    /// Whether no block follows.
    pub is_final: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CaseCount {
    None,
    Awaited,
    Given(u64),
}

/// Sees the blocks in order.
pub(super) struct Locator {
    case_count: CaseCount,
    /// How many cases have ended.
    closed: u64,
    header: Header,
    /// How much of the open case's header has been read; 0 between cases.
    header_len: usize,
    value_count: u64,
    /// How many of the open case's values have been read.
    offset: u64,
    headers_end_lines: bool,
    after_break: bool,
    has_stopped: bool,
}

impl Locator {
    pub fn new(is_counted: bool) -> Locator {
        Locator {
            case_count: if is_counted { CaseCount::Awaited } else { CaseCount::None },
            closed: 0,
            header: [0; 2],
            header_len: 0,
            value_count: 0,
            offset: 0,
            headers_end_lines: false,
            after_break: false,
            has_stopped: false,
        }
    }

    /// Plans the next block, and takes over its fault or ending. After those it plans nothing more.
    pub fn locate<S: Solver>(&mut self, block: &mut Block, tokens: &mut Tokens) -> Plan {
        let mut plan = Plan { after_break: self.after_break, is_final: true, ..Plan::default() };
        if self.has_stopped {
            return plan;
        }
        let result = with_chunk!(tokens.values, chunk => self.divide::<S, _>(chunk, block, tokens, &mut plan));
        plan.is_final = block.ending.is_some();
        plan.fault = result.and_then(|()| self.check_end::<S>(block, tokens)).err();
        plan.is_final |= plan.fault.is_some();
        plan.headers_end_lines = self.headers_end_lines;
        self.after_break = tokens.layout.ends_in_break(self.after_break);
        self.has_stopped = plan.is_final;
        plan
    }

    fn divide<S: Solver, E: Element>(
        &mut self,
        chunk: Chunk<'_, E>,
        block: &Block,
        tokens: &Tokens,
        plan: &mut Plan,
    ) -> Result<(), Fault> {
        let mut at = 0;
        if self.case_count == CaseCount::Awaited && !chunk.values.is_empty() {
            let count = whole_number(chunk, tokens, 0).and_then(|count| u64::try_from(count).ok());
            let count = count.ok_or_else(|| {
                let found = tokens.excerpt(block, 0);
                let cause = Cause::Input(format!("expected the number of cases, found {found}"));
                Fault { place: Place::Value(0), case: None, cause }
            })?;
            (self.case_count, at) = (CaseCount::Given(count), 1);
        }
        if self.header_len > 0 {
            plan.lead = self.read_case::<S, E>(chunk, block, tokens, &mut at)?;
        }

        plan.first_case = self.closed + 1;
        plan.whole = at..self.skip_whole_cases::<S, E>(chunk, tokens, at);
        if plan.first_case == 1 && !plan.whole.is_empty() {
            (1..=S::HEADER.len()).for_each(|step| self.note_first_lines(tokens, at + step));
        }
        at = plan.whole.end;

        if at < chunk.values.len() {
            if self.case_count == CaseCount::Given(self.closed) {
                let (count, found) = (self.closed, tokens.excerpt(block, at));
                let cause = format!("the case count is {count}, but more input follows: {found}");
                return Err(Fault {
                    place: Place::Value(at),
                    case: None,
                    cause: Cause::Input(cause),
                });
            }
            plan.open_header = Some(at);
            plan.trail = self.read_case::<S, E>(chunk, block, tokens, &mut at)?;
        }
        Ok(())
    }

    /// Passes the cases from `at` on that are valid and whole, and returns where they end.
    fn skip_whole_cases<S: Solver, E: Element>(
        &mut self,
        chunk: Chunk<'_, E>,
        tokens: &Tokens,
        mut at: usize,
    ) -> usize {
        let limit = if let CaseCount::Given(count) = self.case_count { count } else { u64::MAX };
        let mut closed = self.closed;
        while closed < limit
            && let Some(end) = end_of_case::<S, E>(chunk, tokens, at)
        {
            (at, closed) = (end, closed + 1);
        }
        self.closed = closed;
        at
    }

    /// Reads as much of one case as the block holds from `at` on.
    fn read_case<S: Solver, E: Element>(
        &mut self,
        chunk: Chunk<'_, E>,
        block: &Block,
        tokens: &Tokens,
        at: &mut usize,
    ) -> Result<Option<Fragment>, Fault> {
        while self.header_len < S::HEADER.len() && *at < chunk.values.len() {
            if self.closed == 0 && self.header_len > 0 {
                self.note_first_lines(tokens, *at);
            }
            self.header[self.header_len] = count(chunk, tokens, *at).ok_or_else(|| {
                let (name, found) = (S::HEADER[self.header_len], tokens.excerpt(block, *at));
                self.bad_header(
                    *at,
                    format!("{name} must be an integer from 1 to 2^40, found {found}"),
                )
            })?;
            self.header_len += 1;
            if self.header_len == S::HEADER.len() {
                self.value_count =
                    S::value_count(self.header).map_err(|why| self.bad_header(*at, why))?;
            }
            *at += 1;
        }
        if *at == chunk.values.len() {
            return Ok(None);
        }
        if self.closed == 0 && self.offset == 0 {
            self.note_first_lines(tokens, *at);
        }
        let len = (self.value_count - self.offset).min((chunk.values.len() - *at) as u64);
        let fragment = Fragment {
            case: self.closed + 1,
            header: self.header,
            offset: self.offset,
            values: *at..*at + len as usize,
            is_last: self.offset + len == self.value_count,
        };
        (*at, self.offset) = (fragment.values.end, self.offset + len);
        if fragment.is_last {
            (self.closed, self.header_len, self.offset) = (self.closed + 1, 0, 0);
        }
        Ok(Some(fragment))
    }

    /// Sees each number that follows one of the first header's.
    fn note_first_lines(&mut self, tokens: &Tokens, index: usize) {
        self.headers_end_lines |=
            tokens.layout.line_starts(self.after_break).is_first_on_line(index);
    }

    fn bad_header(&self, index: usize, why: String) -> Fault {
        let mut cause = Cause::Input(why);
        if self.closed > 0 {
            cause = Cause::Input(format!("{cause}; is the count in the case before right?"));
        } else if self.case_count == CaseCount::None && self.header_len > 1 {
            cause = cause.with_hint(Hint::Counted);
        }
        Fault { place: Place::Value(index), case: Some(self.closed + 1), cause }
    }

    /// What is wrong after the block's last value, if anything.
    fn check_end<S: Solver>(&self, block: &mut Block, tokens: &mut Tokens) -> Result<(), Fault> {
        let is_outside_cases =
            [CaseCount::Awaited, CaseCount::Given(self.closed)].contains(&self.case_count);
        let case = (!is_outside_cases).then_some(self.closed + 1);
        if let Some((offset, cause)) = tokens.fault.take() {
            return Err(Fault { place: Place::Byte(offset), case, cause });
        }
        let (place, case, cause) = match (block.ending.take(), self.case_count) {
            (None, _) => return Ok(()),
            (Some(Ending::Failure(cause)), _) => (Place::Byte(block.cut), case, cause),
            _ if self.header_len == S::HEADER.len() => {
                let (read, count) = (self.offset, self.value_count);
                let cause = format!("the input ends after {read} of {count} values");
                (Place::OpenHeader, case, Cause::Input(cause))
            }
            _ if self.header_len > 0 => {
                let cause =
                    format!("the input ends in the header, before {}", S::HEADER[self.header_len]);
                (Place::OpenHeader, case, Cause::Input(cause))
            }
            (_, CaseCount::Given(count)) if self.closed < count => {
                let cause = format!("the input ends after {} of {count} cases", self.closed);
                (Place::CaseCount, None, Cause::Input(cause))
            }
            _ => return Ok(()),
        };
        Err(Fault { place, case, cause })
    }
}

/// Where the case at `at` ends, if its header is valid and all its values are in `chunk`.
#[inline(always)]
fn end_of_case<S: Solver, E: Element>(
    chunk: Chunk<'_, E>,
    tokens: &Tokens,
    at: usize,
) -> Option<usize> {
    let mut header = [0; 2];
    for (i, slot) in header.iter_mut().enumerate().take(S::HEADER.len()) {
        *slot = count(chunk, tokens, at + i)?;
    }
    let end = (at + S::HEADER.len()) as u64 + S::value_count(header).ok()?;
    (end <= chunk.values.len() as u64).then_some(end as usize)
}

/// The case at `at`, which a plan has among its whole ones.
#[inline(always)]
pub(super) fn located_case<S: Solver, E: Element>(chunk: Chunk<'_, E>, at: usize) -> Case {
    let mut header = [0; 2];
    for (i, slot) in header.iter_mut().enumerate().take(S::HEADER.len()) {
        *slot = whole_part(chunk.values[at + i], chunk.scale) as u64;
    }
    let start = at + S::HEADER.len();
    Case { header, values: start..start + S::value_count(header).unwrap_or(0) as usize }
}

#[inline(always)]
fn count<E: Element>(chunk: Chunk<'_, E>, tokens: &Tokens, index: usize) -> Option<u64> {
    let count = whole_number(chunk, tokens, index)?;
    (1..=MAX_VALUES.into()).contains(&count).then_some(count as u64)
}

/// The value at `index`, if there is one and it was whole before any rounding.
#[inline(always)]
fn whole_number<E: Element>(chunk: Chunk<'_, E>, tokens: &Tokens, index: usize) -> Option<i128> {
    let value = *chunk.values.get(index)?;
    let number = whole_part(value, chunk.scale);
    let is_whole = chunk.scale == 0
        || number * i128::from(power_of_ten(chunk.scale)) == Into::<i128>::into(value);
    (is_whole && !tokens.was_rounded_to_whole(index)).then_some(number)
}

#[inline(always)]
fn whole_part<E: Element>(value: E, scale: u8) -> i128 {
    let value: i128 = value.into();
    match scale {
        0 => value,
        _ if E::BITS < 64 => (value as i64 / power_of_ten(scale) as i64).into(),
        _ => value / i128::from(power_of_ten(scale)),
    }
}
