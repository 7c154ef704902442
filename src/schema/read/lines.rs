//! Moves to the next token, and past the ends of lines.
//!
//! A strict reader finds each token and each LF exactly where it stands. A lenient one passes blank
//! lines, unless an empty line is a value there.

use super::explain::Label;
use super::pass::{Flow, Halt, Part, Pass, Start};
use super::plan::Opening;
use super::sink::Boundary;
use super::tape::{MAX_HELD, Place};
use crate::schema::Item;

impl<'a> Pass<'_, 'a> {
    /// Makes sure that the next token is in the tape, and on the line where `label` belongs.
    #[inline(always)]
    pub fn seek(&mut self, label: Label<'a>) -> Flow {
        if self.cursor.token >= self.cursor.line_end {
            self.seek_past_stops(label)?;
        }
        if self.cursor.previous.is_none() {
            self.begin_content(Place::Token(self.cursor.token));
        }
        self.cursor.previous = Some(label);
        Ok(())
    }

    /// The same without taking the token, so that it can be sought again.
    pub fn peek(&mut self, label: Label<'a>) -> Flow {
        match self.cursor.token < self.cursor.line_end {
            true => Ok(()),
            false => self.seek_past_stops(label),
        }
    }

    fn seek_past_stops(&mut self, label: Label<'a>) -> Flow {
        while self.cursor.token >= self.cursor.line_end {
            if !self.has_stop() {
                return Err(self.exhausted_or(|pass| pass.missing(label)));
            }
            let item = label.item().filter(|item| self.plan.items[item.id].seems_optional);
            if self.plan.is_strict || self.cursor.previous.is_some() {
                return Err(self.missing(label));
            } else if let Some(item) = item {
                return Err(self.empty_string(item));
            }
            self.pass_stop();
        }
        Ok(())
    }

    /// Whether the current line ends in this tape.
    #[inline(always)]
    pub fn has_stop(&self) -> bool {
        self.cursor.stop < self.tape.lines().len()
    }

    #[inline(always)]
    pub fn pass_stop(&mut self) {
        self.cursor.move_to_stop(self.cursor.stop + 1, self.tape);
    }

    /// The tape has no more text. That is the `fault` if the input has none either.
    pub fn exhausted_or(&self, fault: impl FnOnce(&Self) -> Halt) -> Halt {
        if self.tape.is_complete() { fault(self) } else { Halt::Exhausted }
    }

    /// The tape has no more text. Goes on only if the input has none either.
    pub fn require_end(&self) -> Flow {
        if self.tape.is_complete() { Ok(()) } else { Err(Halt::Exhausted) }
    }

    /// Notes that a line has something that the schema asks for, from `place` on.
    #[inline(always)]
    pub fn begin_content(&mut self, place: Place) {
        if let Start::Awaited = self.cursor.start {
            self.cursor.start = Start::Here(place);
            if self.cursor.part == Part::Head {
                self.cursor.head_offset = self.tape.input_offset(place);
            }
            if self.plan.demand.cases {
                let start = Boundary { place, empty_lines: self.cursor.empty_lines };
                self.sink.start_case(self.cursor.case_for_sink(), start);
            }
        }
        (self.cursor.empty_lines, self.cursor.passed_empty_lines) = (0, 0);
    }

    #[inline(always)]
    pub fn line_end(&mut self) -> Flow {
        let Some(previous) = self.cursor.previous else { return self.empty_line() };
        if self.checks_lines {
            if self.cursor.token < self.cursor.line_end || !self.has_stop() || self.has_wrong_gaps {
                self.check_unusual_line_end(previous)?;
            }
            if self.has_stop() {
                self.pass_stop();
            }
        }
        self.cursor.previous = None;
        Ok(())
    }

    fn check_unusual_line_end(&self, previous: Label<'a>) -> Flow {
        if self.cursor.token < self.cursor.line_end {
            return Err(self.surplus(previous));
        }
        if !self.has_stop() {
            self.require_end()?;
        }
        if self.plan.is_strict {
            let stop = self.tape.offset(Place::Stop(self.cursor.stop));
            let ends_in_space = self.tape.byte_before(stop) == b' ';
            let may_end_so = previous.item().is_some_and(Item::is_line);
            if !self.tape.rest(stop).starts_with(b"\n") || ends_in_space && !may_end_so {
                return Err(self.surplus(previous));
            }
        }
        Ok(())
    }

    /// Passes a line of the schema that has no token.
    fn empty_line(&mut self) -> Flow {
        let is_value = self.cursor.is_empty_value;
        if self.plan.is_strict || is_value {
            let has_token = self.cursor.token < self.cursor.line_end;
            if !has_token && !self.has_stop() {
                self.require_end()?;
            }
            let stop = Place::Stop(self.cursor.stop);
            if self.plan.is_strict && (has_token || !self.text_at(stop).starts_with(b"\n")) {
                return Err(self.unexpected(self.next_offset(), "an empty line"));
            }
            self.begin_content(stop);
            self.cursor.is_empty_value = false;
        } else {
            // The line may be missing. But if it is there, no later `line` must take it.
            let is_there = self.plan.needs_lines && self.is_at_empty_line()?;
            self.cursor.empty_lines += 1;
            self.cursor.passed_empty_lines += usize::from(is_there);
            if !is_there {
                return Ok(());
            }
        }
        if self.has_stop() {
            self.pass_stop();
        }
        Ok(())
    }

    fn text_at(&self, place: Place) -> &[u8] {
        self.tape.rest(self.tape.offset(place))
    }

    /// The offset of the next token or stop, whichever comes first.
    pub fn next_offset(&self) -> usize {
        self.tape.offset(match self.cursor.token < self.cursor.line_end {
            true => Place::Token(self.cursor.token),
            false => Place::Stop(self.cursor.stop),
        })
    }

    /// Passes comments and titles, and says whether a line with no token comes next.
    fn is_at_empty_line(&mut self) -> Flow<bool> {
        while self.cursor.token >= self.cursor.line_end {
            if !self.has_stop() {
                return self.await_rest_of_line().map(|()| false);
            }
            if !self.tape.is_remark(self.cursor.stop) {
                return Ok(true);
            }
            self.pass_stop();
        }
        Ok(false)
    }

    /// The tape ends in a line that has no token so far. Its blanks are kept, since a `line` may
    /// start with them.
    pub fn await_rest_of_line(&self) -> Flow {
        let start = self.tape.line_start(self.cursor.stop);
        match self.tape.rest(start).len() {
            _ if self.tape.is_complete() => Ok(()),
            1.. if !self.plan.is_dialect() => Err(self.hold_line(start)),
            _ => Err(Halt::Exhausted),
        }
    }

    /// Keeps the line from `start` on for the next tape, since only its rest can tell what it is.
    pub fn hold_line(&self, start: usize) -> Halt {
        match self.tape.rest(start).len() {
            ..=MAX_HELD => Halt::Hold(start),
            _ => self.refusal("a line has more than 64 MiB of blanks before it shows what it is"),
        }
    }

    /// For `a[*]`: whether another of its elements follows.
    pub fn has_more_on_line(&mut self, item: &'a Item) -> Flow<bool> {
        let (cursor, label) = (&*self.cursor, Label::Item(item, 0));
        if cursor.token < cursor.line_end || cursor.partial.is_some() {
            return Ok(true);
        }
        if cursor.previous.is_some() || self.plan.is_strict {
            return if self.has_stop() { Ok(false) } else { self.require_end().map(|()| false) };
        }
        if !self.plan.items[item.id].skips_empty_lines && self.is_at_empty_line()? {
            self.cursor.is_empty_value = true;
            return Ok(false);
        }
        self.peek(label).map(|()| true)
    }

    /// Passes lines that have no byte at all, and returns where the next one starts.
    pub fn skip_empty_lines(&mut self) -> usize {
        loop {
            let start = self.tape.line_start(self.cursor.stop);
            if !matches!(self.tape.rest(start), [b'\n' | b'\r', ..]) {
                return start;
            }
            self.pass_stop();
        }
    }

    /// Whether the input goes on with what `opening` asks for. The cursor then stands at that.
    #[inline(always)]
    pub fn has_more(&mut self, opening: Opening) -> Flow<bool> {
        match self.cursor.token < self.cursor.line_end {
            true => Ok(true),
            false => self.has_more_after_line(opening),
        }
    }

    fn has_more_after_line(&mut self, opening: Opening) -> Flow<bool> {
        let has_more = match opening {
            _ if self.plan.is_strict => self.has_stop(),
            Opening::Token => {
                while self.cursor.token >= self.cursor.line_end && self.has_stop() {
                    self.pass_stop();
                }
                self.cursor.token < self.cursor.line_end
            }
            Opening::AnyLine if self.plan.is_dialect() || !self.plan.needs_lines => {
                self.is_at_empty_line()? || self.cursor.token < self.cursor.line_end
            }
            Opening::AnyLine => !self.tape.rest(self.tape.line_start(self.cursor.stop)).is_empty(),
            Opening::Text => {
                let start = self.skip_empty_lines();
                !self.tape.rest(start).is_empty()
            }
        };
        if has_more { Ok(true) } else { self.require_end().map(|()| false) }
    }
}
