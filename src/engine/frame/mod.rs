//! Framing: finds where cases start and end, from their headers alone. It needs no solver.

mod format;
mod lines;
mod plan;

pub(crate) use format::CaseFormat;
pub(crate) use plan::{Fragment, FramedBlock};

use super::{Notice, NoticeKind, Options};
use crate::error::{Cause, Error, Flaw, Hint, Position};
use crate::number::{Chunk, Element};
use crate::problem::Header;
use crate::tokenize::{Ending, with_chunk};
use lines::LineCheck;
use plan::{Plan, View};

#[derive(Clone, Copy, PartialEq, Eq)]
enum CaseCount {
    None,
    Expected,
    Given(u64),
}

/// A case whose header has started and whose last value has not been read.
#[derive(Clone, Copy)]
struct OpenCase {
    position: Position,
    header: Header,
    /// How many of the header's counts have been read.
    header_len: usize,
    value_count: u64,
    values_read: u64,
}

/// Sees the blocks in order, and plans each.
pub(super) struct Framer {
    format: CaseFormat,
    case_count: CaseCount,
    /// How many cases have ended.
    closed: u64,
    open: Option<OpenCase>,
    lines: LineCheck,
    /// The position and the byte offset of the next block.
    position: Position,
    offset: u64,
    /// Whether a line has ended since the last token.
    after_break: bool,
    first_number: Option<Position>,
    title: Option<Position>,
    has_ended: bool,
}

impl Framer {
    pub fn new(format: CaseFormat, options: &Options) -> Framer {
        Framer {
            format,
            case_count: if options.counted { CaseCount::Expected } else { CaseCount::None },
            closed: 0,
            open: None,
            lines: LineCheck::new(format.header.len(), options),
            position: Position::START,
            offset: 0,
            after_break: false,
            first_number: None,
            title: None,
            has_ended: false,
        }
    }

    /// Plans the next block. After a fault or the end of the input, every plan is empty.
    pub fn frame(&mut self, framed: &mut FramedBlock) {
        let FramedBlock { block, tokens, plan } = framed;
        plan.reset(self.position, self.offset);
        if self.has_ended {
            return;
        }
        let (ending, token_fault) = (block.ending.take(), tokens.fault.take());
        plan.is_last = ending.is_some();
        let view = &mut View::new(block, tokens, self.position, self.after_break);
        self.find_title(view, plan);
        let found = with_chunk!(tokens.values, chunk => self.find_cases(chunk, view, plan));
        let ended = found.and_then(|()| match (token_fault, ending) {
            (Some((offset, cause)), _) => Err(self.token_error(view.position_at(offset), cause)),
            (None, Some(Ending::Failure(cause))) => {
                Err(Error::at(view.position_at(block.cut), self.current_case(), cause))
            }
            (None, Some(Ending::EndOfInput)) => self.check_end(),
            (None, None) => Ok(()),
        });
        plan.error = ended.err();
        plan.is_last |= plan.error.is_some();
        self.has_ended = plan.is_last;
        self.after_break = tokens.layout.ends_in_break(self.after_break);
        self.position = self.position.advanced(tokens.extent);
        self.offset += (block.cut - block.start) as u64;
    }

    fn find_title(&mut self, view: &View<'_>, plan: &mut Plan) {
        self.title = self.title.or(view.block.title.map(|offset| view.position_at(offset)));
        if self.first_number.is_none() && view.tokens.values.len() > 0 {
            self.first_number = Some(view.position_of(0));
            let text = "skipped a title before the first number".into();
            let notice = |position| Notice { kind: NoticeKind::Title, position, text, hint: None };
            plan.notices.extend(self.title.map(|title| (0, notice(title))));
        }
    }

    fn find_cases<E: Element>(
        &mut self,
        chunk: Chunk<'_, E>,
        view: &mut View<'_>,
        plan: &mut Plan,
    ) -> Result<(), Error> {
        let mut at = 0;
        if self.case_count == CaseCount::Expected && !chunk.values.is_empty() {
            let count = view.integer(chunk, 0).and_then(|count| u64::try_from(count).ok());
            let complaint = || format!("expected the number of cases, found {}", view.excerpt(0));
            let count = count.ok_or_else(|| view.error(0, None, complaint()))?;
            (self.case_count, at) = (CaseCount::Given(count), 1);
        }
        if let Some(open) = self.open {
            plan.lead = self.read_case(open, chunk, view, plan, &mut at)?;
        }
        (plan.first_case, plan.first_header) = (self.closed + 1, at);
        match self.format.header.len() {
            1 => self.read_whole_cases::<E, 1>(chunk, view, plan, &mut at)?,
            _ => self.read_whole_cases::<E, 2>(chunk, view, plan, &mut at)?,
        }
        if at == chunk.values.len() {
            return Ok(());
        }
        if self.case_count == CaseCount::Given(self.closed) {
            let (count, found) = (self.closed, view.excerpt(at));
            let complaint = format!("the case count is {count}, but more input follows: {found}");
            return Err(view.error(at, None, complaint));
        }
        let position = view.position_of(at);
        let open =
            OpenCase { position, header: [0; 2], header_len: 0, value_count: 0, values_read: 0 };
        plan.trail = self.read_case(open, chunk, view, plan, &mut at)?;
        Ok(())
    }

    /// Lists the cases from `at` on that have a valid header and all their values in `chunk`.
    #[inline(never)]
    fn read_whole_cases<E: Element, const HEADER_LEN: usize>(
        &mut self,
        chunk: Chunk<'_, E>,
        view: &mut View<'_>,
        plan: &mut Plan,
        at: &mut usize,
    ) -> Result<(), Error> {
        let limit = if let CaseCount::Given(count) = self.case_count { count } else { u64::MAX };
        let (mut start, mut closed) = (*at, self.closed);
        while closed < limit
            && let Some(first) = view.count(chunk, start)
            && let Some(value_count) = match HEADER_LEN {
                1 => Some(first),
                _ => view
                    .count(chunk, start + 1)
                    .and_then(|second| (self.format.value_count)([first, second]).ok()),
            }
            && value_count <= (chunk.values.len() - start - HEADER_LEN) as u64
        {
            let end = start + HEADER_LEN + value_count as usize;
            closed += 1;
            if self.lines.is_suspect(view, closed, 0, start..end) {
                self.lines.report(view.position_of(start), closed, plan)?;
            }
            plan.case_ends.get_mut().push(end as u32);
            start = end;
        }
        (*at, self.closed) = (start, closed);
        Ok(())
    }

    /// Reads as much of the case `open` as `chunk` holds from `at` on.
    fn read_case<E: Element>(
        &mut self,
        mut open: OpenCase,
        chunk: Chunk<'_, E>,
        view: &mut View<'_>,
        plan: &mut Plan,
        at: &mut usize,
    ) -> Result<Option<Fragment>, Error> {
        let (case, names, start) = (self.closed + 1, self.format.header, *at);
        let tokens_before = open.header_len as u64 + open.values_read;
        while open.header_len < names.len() && *at < chunk.values.len() {
            let bad_header =
                |why, is_whole| self.header_error(view.position_of(*at), why, is_whole);
            open.header[open.header_len] = view.count(chunk, *at).ok_or_else(|| {
                let (name, found) = (names[open.header_len], view.excerpt(*at));
                bad_header(
                    format!("{name} must be an integer from 1 to 2^40, found {found}"),
                    false,
                )
            })?;
            if open.header_len + 1 == names.len() {
                open.value_count =
                    (self.format.value_count)(open.header).map_err(|why| bad_header(why, true))?;
            }
            (open.header_len, *at) = (open.header_len + 1, *at + 1);
        }
        let len = (open.value_count - open.values_read).min((chunk.values.len() - *at) as u64);
        let fragment = Fragment {
            case,
            position: open.position,
            header: open.header,
            offset: open.values_read,
            values: *at..*at + len as usize,
            is_last: len > 0 && open.values_read + len == open.value_count,
        };
        *at = fragment.values.end;
        if self.lines.is_suspect(view, case, tokens_before, start..*at) {
            self.lines.report(open.position, case, plan)?;
        }
        open.values_read += len;
        self.open = (!fragment.is_last).then_some(open);
        self.closed += u64::from(fragment.is_last);
        Ok((len > 0).then_some(fragment))
    }

    /// `is_whole` says that the counts are each valid, and wrong only together.
    fn header_error(&self, position: Position, why: String, is_whole: bool) -> Error {
        let cause = match (self.closed, self.case_count) {
            (1.., _) => Cause::Input(format!("{why}; is the count in the case before right?")),
            (0, CaseCount::None) if is_whole => Cause::Hinted(why, Hint::Counted),
            _ => Cause::Input(why),
        };
        Error::at(position, Some(self.closed + 1), cause)
    }

    fn token_error(&self, position: Position, mut cause: Cause) -> Error {
        let is_first_line = self.first_number.is_none_or(|first| first.line == position.line);
        if is_first_line && matches!(cause, Cause::Token(flaw, _) if may_be_a_word(flaw)) {
            cause = cause.with_hint(Hint::SkipLines(position.line));
        }
        Error::at(position, self.current_case(), cause)
    }

    /// The case that the next token belongs to, if any.
    fn current_case(&self) -> Option<u64> {
        let outside = [CaseCount::Expected, CaseCount::Given(self.closed)];
        (!outside.contains(&self.case_count)).then_some(self.closed + 1)
    }

    /// Fails if the input must not end here.
    fn check_end(&self) -> Result<(), Error> {
        let (position, case, why) = match (self.open, self.first_number, self.case_count) {
            (Some(OpenCase { position, header_len, value_count, values_read, .. }), ..) => {
                let why = match self.format.header.get(header_len) {
                    Some(name) => format!("the input ends in the header, before {name}"),
                    None => format!("the input ends after {values_read} of {value_count} values"),
                };
                (position, self.current_case(), why)
            }
            (_, Some(position), CaseCount::Given(count)) if self.closed < count => {
                (position, None, format!("the input ends after {} of {count} cases", self.closed))
            }
            (_, None, _) if self.title.is_some() => (
                self.title.unwrap_or(Position::START),
                None,
                "the input has a title, but no case follows it".into(),
            ),
            _ => return Ok(()),
        };
        Err(Error::at(position, case, Cause::Input(why)))
    }
}

fn may_be_a_word(flaw: Flaw) -> bool {
    matches!(flaw, Flaw::NotANumber | Flaw::StrayHash | Flaw::NotUtf8 | Flaw::ForeignCharacter(_))
}
