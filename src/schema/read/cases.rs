//! Finds whether another case follows, and tells the sink where each one starts and ends.

use memchr::memchr;

use super::explain::listed;
use super::pass::{Cursor, Flow, Halt, Part, Pass, Start};
use super::plan::Opening;
use super::reader::Between;
use super::sink::{Boundary, HEAD, Scope, SinkError};
use super::tape::Place;
use super::walk::{Loop, Next, Rounds};
use crate::base::error::{Hint, Position};
use crate::base::number::MAX_PLACES;
use crate::schema::{Cases, CasesEnd, ClosingLine, State};

impl Cursor<'_> {
    pub fn case_for_sink(&self) -> u64 {
        if self.part == Part::Case { self.cases } else { HEAD }
    }

    fn open(&mut self, part: Part) {
        (self.part, self.start, self.empty_lines) = (part, Start::Awaited, 0);
        self.passed_empty_lines = 0;
        self.cases += u64::from(part == Part::Case);
    }

    /// Whether the head, or the case that was begun last, has taken no input.
    fn is_empty(&self) -> bool {
        matches!(self.start, Start::Awaited)
    }
}

impl<'a> Pass<'_, 'a> {
    pub fn begin_head(&mut self) {
        self.cursor.input_start = Some(self.cursor.progress());
        self.cursor.open(Part::Head);
    }

    /// Ends the head, and returns the number of cases.
    pub fn begin_cases(&mut self, cases: &Cases, state: &State<'a>) -> Flow<u64> {
        let count = match cases.end {
            CasesEnd::Counted(id) if state.numbers[id] < 0 => {
                let (name, count) = (&self.plan.schema.variables[id].name, state.numbers[id]);
                return Err(self.fault_in_line(format!("{name} = {count} cannot count cases")));
            }
            CasesEnd::Counted(id) => state.numbers[id].try_into().unwrap_or(u64::MAX),
            CasesEnd::EndOfFile | CasesEnd::Until(_) => u64::MAX,
        };
        if !self.cursor.is_empty() && !self.plan.is_strict {
            self.cursor.head_position = Some(self.start_position());
            if self.plan.demand.cases {
                self.sink.end_head(self.end_boundary());
            }
        }
        self.cursor.part = Part::Gap;
        Ok(count)
    }

    #[inline(always)]
    fn pause_between_cases(&mut self) -> Flow {
        let cursor = &mut *self.cursor;
        cursor.part = Part::Gap;
        cursor.between = Between { token: cursor.token, stop: cursor.stop, cases: cursor.cases };
        if cursor.cases >= self.last_case { Err(Halt::BetweenCases) } else { Ok(()) }
    }

    pub fn begin_case(
        &mut self,
        cases: &'a Cases,
        rounds: Rounds,
        state: &mut State<'a>,
    ) -> Flow<Next> {
        self.pause_between_cases()?;
        let (has_more, is_strict) = (self.has_more(self.plan.opening)?, self.plan.is_strict);
        let is_stuck = is_strict && rounds.done > 0 && self.cursor.is_empty();
        match &cases.end {
            CasesEnd::Counted(_) if has_more => {}
            // The case is tried, since it may need no input.
            CasesEnd::Counted(_) if is_strict => self.cursor.missing_case = Some(rounds),
            CasesEnd::Counted(_) => return Err(self.too_few_cases(rounds)),
            CasesEnd::EndOfFile if is_strict && rounds.done == 0 => {}
            CasesEnd::EndOfFile if !has_more || is_stuck => return self.no_more_cases(),
            CasesEnd::EndOfFile => {}
            CasesEnd::Until(line) if has_more && self.closing_line(line)? => return Ok(Next::End),
            CasesEnd::Until(line) if !has_more || is_stuck => return Err(self.unclosed(line)),
            CasesEnd::Until(_) => {}
        }
        self.open_case(Some(Loop::Cases(cases)), rounds, state)
    }

    /// For a schema without `cases`.
    pub fn begin_input_as_case(&mut self, state: &mut State<'a>) -> Flow<Next> {
        self.pause_between_cases()?;
        let is_due = self.plan.is_strict && self.cursor.cases == 0;
        if !is_due && !self.has_more(self.plan.opening)? {
            return self.no_more_cases();
        }
        self.cursor.input_start = Some(self.cursor.progress());
        self.open_case(None, Rounds { done: self.cursor.cases, len: u64::MAX }, state)
    }

    #[inline(always)]
    fn open_case(
        &mut self,
        it: Option<Loop<'a>>,
        rounds: Rounds,
        state: &mut State<'a>,
    ) -> Flow<Next> {
        let left = (rounds.len - rounds.done).min(self.last_case - self.cursor.cases);
        let next = self.batch_of_rounds(it, Rounds { len: rounds.done + left, ..rounds }, state)?;
        if let Next::Round = next {
            self.cursor.open(Part::Case);
            if let Some(case) = self.plan.schema.case_in_terms {
                state.assume(case, self.cursor.cases.into());
            }
        }
        Ok(next)
    }

    fn no_more_cases(&self) -> Flow<Next> {
        match self.cursor.title.filter(|_| !self.cursor.has_seen_token) {
            Some(at) => Err(self.fault(at, "the input has a title, but no case follows it".into())),
            None => Ok(Next::End),
        }
    }

    pub fn end_case(&mut self, state: &mut State<'a>) -> Flow {
        if self.cursor.is_empty() && !self.plan.is_strict {
            return Err(self.fault_in_line("the schema gives this case no token".into()));
        }
        if self.plan.demand.cases {
            let ended =
                self.sink.end_case(self.cursor.cases, self.end_boundary(), Scope::State(state));
            ended.map_err(|error| self.refused_by_sink(error, state))?;
        }
        (self.cursor.part, self.cursor.missing_case) = (Part::Gap, None);
        Ok(())
    }

    /// If the input had ended before the case that has failed, says that instead.
    pub fn unless_missing(&mut self, halt: Halt) -> Halt {
        let Some(rounds) = self.cursor.missing_case else { return halt };
        self.cursor.part = Part::End;
        self.too_few_cases(rounds)
    }

    pub fn end_cases(&mut self) {
        let cursor = &mut *self.cursor;
        // A closing line belongs to no case, so the place after the last case stays in front of it.
        if cursor.closed_at.is_none() {
            cursor.between =
                Between { token: cursor.token, stop: cursor.stop, cases: cursor.cases };
        }
        cursor.part = Part::End;
    }

    pub fn refused_by_sink(&self, error: SinkError, state: &State<'a>) -> Halt {
        match error {
            SinkError::Evaluation(span, error) => self.failed(span, error, state),
            SinkError::Input(why) => self.fault_in_line(why),
            SinkError::Other(error) => Halt::Fault(error),
        }
    }

    /// Where the case or the head that has just been read ends.
    fn end_boundary(&self) -> Boundary {
        let (cursor, start) = (&*self.cursor, Place::Offset(self.tape.block.start));
        let mut empty_lines = cursor.empty_lines;
        let has_passed_stop = cursor
            .stop
            .checked_sub(1)
            .filter(|&stop| self.checks_lines && self.tape.lines()[stop] as usize == cursor.token);
        let place = match (has_passed_stop, cursor.token.checked_sub(1)) {
            // The cursor has also passed the empty lines that end the case, so step back over them.
            (Some(stop), _) => Place::Stop(stop.saturating_sub(cursor.passed_empty_lines)),
            _ if self.checks_lines && self.tape.is_complete() => Place::Offset(self.tape.end()),
            (None, Some(last)) if !self.checks_lines => Place::AfterToken(last),
            _ => start,
        };
        if self.plan.needs_lines && empty_lines > 0 {
            // The line ends that earlier tapes had are part of the case already.
            let missing = (1 + cursor.passed_empty_lines).saturating_sub(cursor.stop);
            empty_lines = empty_lines.saturating_sub(missing);
        }
        Boundary { place, empty_lines }
    }

    /// Where the open case, or the head, starts. If it has taken nothing, where it would.
    pub fn start_position(&self) -> Position {
        match self.cursor.start {
            Start::Awaited => self.tape.position(Place::Token(self.cursor.token)),
            Start::Here(place) => self.tape.position(place),
            Start::Earlier(position) => position,
        }
    }

    /// Whether another whole input follows the one that has ended. Fails if anything else does.
    pub fn has_another_input(&mut self) -> Flow<bool> {
        let (schema, multi) = (self.plan.schema, self.plan.allows_many_inputs);
        if multi && !self.plan.is_strict {
            return Ok(true);
        }
        self.cursor.part = Part::End;
        if !self.has_more(Opening::Token)? {
            return Ok(false);
        }
        if multi && self.cursor.input_start != Some(self.cursor.progress()) {
            return Ok(true);
        }
        let (cases, end) = (self.cursor.cases, schema.cases.as_ref().map(|cases| &cases.end));
        Err(match end {
            Some(CasesEnd::Counted(_)) if !self.plan.is_strict => {
                self.more_follows(&format!("the case count is {cases}"))
            }
            _ if !self.plan.is_strict => self.more_follows("the closing line ends the cases"),
            Some(CasesEnd::Counted(_)) if cases > 0 => {
                let wanted = format!("the end of the input after case {cases}");
                self.unexpected(self.next_offset(), &wanted)
            }
            _ => {
                let halt = self.unexpected(self.next_offset(), "the end of the input");
                let has_token = self.cursor.token < self.cursor.line_end;
                if end.is_none() && !multi && has_token {
                    halt.with_hint(Hint::Multi)
                } else {
                    halt
                }
            }
        })
    }

    /// Passes the closing line, if it comes next.
    fn closing_line(&mut self, line: &ClosingLine) -> Flow<bool> {
        let is_next = match self.plan.is_strict {
            true => self.is_at_exact_closing_line(line)?,
            false => self.is_at_closing_tokens(line)?,
        };
        if is_next {
            let start = self.tape.offset(Place::Token(self.cursor.token));
            self.cursor.closed_at = (!self.plan.is_strict).then_some(start);
            self.cursor.token += line.tokens.len();
            if self.plan.is_strict {
                self.pass_stop();
            }
        }
        Ok(is_next)
    }

    fn is_at_closing_tokens(&self, line: &ClosingLine) -> Flow<bool> {
        let (cursor, wanted) = (&*self.cursor, line.tokens.len());
        let found = cursor.line_end - cursor.token;
        let is_open = !self.has_stop() && !self.tape.is_complete();
        let is_same = |at: usize| match self.plan.closing_values[at] {
            Some(value) => self.value_at(cursor.token + at, MAX_PLACES, false).ok() == Some(value),
            None if self.tape.is_continued(cursor.token + at) => {
                line.tokens[at].starts_with(self.tape.token_text(cursor.token + at))
            }
            None => self.tape.token_text(cursor.token + at) == &line.tokens[at][..],
        };
        if !(0..found.min(wanted)).all(is_same) {
            return Ok(false);
        }
        let whole = found - usize::from(found > 0 && self.tape.is_continued(cursor.line_end - 1));
        if is_open && whole < wanted + usize::from(line.is_read_as_line) {
            let start = match self.plan.needs_lines && !self.plan.is_dialect() {
                true => self.tape.line_start(cursor.stop),
                false => self.tape.offset(Place::Token(cursor.token)),
            };
            return Err(self.hold_line(start));
        }
        Ok(if line.is_read_as_line { found == wanted } else { found >= wanted })
    }

    fn is_at_exact_closing_line(&self, line: &ClosingLine) -> Flow<bool> {
        let start = self.next_offset();
        let rest = self.tape.rest(start);
        let text = &rest[..rest.len().min(line.lookahead())];
        if text.len() < line.lookahead() && !self.tape.is_complete() {
            let is_open = match line.is_read_as_line {
                true => memchr(b'\n', text).is_none(),
                false => line.may_be_start_of(text) && !line.is_start_of(text),
            };
            if is_open || self.tape.is_continued(self.tape.len().wrapping_sub(1)) {
                return Err(Halt::Hold(start));
            }
        }
        if !line.is_start_of(text) {
            return Ok(false);
        }
        let closing = &line.text()[..];
        let wanted = format!("the closing line {}", listed([closing]));
        match text.strip_prefix(closing) {
            Some([b'\n', ..]) => Ok(true),
            // This is far more likely a closing line with a wrong end than the start of a case.
            Some([] | [b'\r' | b' ', ..]) => {
                Err(self.unexpected(start + closing.len(), &format!("the end of {wanted}")))
            }
            // A solution reads tokens, and would stop here.
            _ => Err(self.fault_at(start, format!("a case starts like {wanted}"))),
        }
    }
}
