//! Reads strings, words, fixed tokens and the rest of a line.

use std::ops::Range;

use memchr::memchr2;

use super::explain::Label;
use super::pass::{Flow, Halt, Pass};
use super::tape::Place;
use crate::base::error::Position;
use crate::base::number::{Interval, push_integer};
use crate::schema::bounds::ANY;
use crate::schema::{Alternative, EvalError, Item, Kind, State};

/// A string of which an earlier tape had the start.
#[derive(Clone, Copy)]
pub(super) struct Partial {
    pub start: Position,
    len: u64,
    bounds: Interval<i128>,
}

impl<'a> Pass<'_, 'a> {
    /// Reads a token that is not a number, or the rest of the line.
    pub fn text(&mut self, item: &'a Item, before: u64, state: &mut State<'a>) -> Flow {
        let (label, plan) = (Label::Item(item, before), &self.plan.items[item.id]);
        match &item.kind {
            _ if item.is_line() => self.rest_of_line(item, state),
            Kind::Word(words) if self.plan.is_strict => self.word(item, label, words, state),
            Kind::Fixed(token) if self.plan.is_strict => {
                self.word(item, label, std::slice::from_ref(token), state)
            }
            _ if plan.is_integer => {
                self.seek(label)?;
                if !plan.is_read {
                    return self.skip_number(label);
                }
                let mut text = Vec::new();
                match self.value(0, true) {
                    Ok(value) => push_integer(&mut text, value),
                    found => return Err(self.wrong_number(label, found, ANY, 0)),
                }
                self.cursor.token += 1;
                self.push_text(item, Some(&text), text.len() as u64, ANY, state)
            }
            _ => {
                self.seek(label)?;
                let is_whole = !self.tape.is_continued(self.cursor.token);
                if plan.is_read {
                    self.string(item, label, self.tape.token(self.cursor.token), is_whole, state)?;
                }
                self.cursor.token += 1;
                if !is_whole && self.cursor.partial.is_none() {
                    self.cursor.partial =
                        Some(Partial { start: Position::START, len: 0, bounds: ANY });
                }
                self.cursor.partial.take_if(|_| is_whole);
                if is_whole { Ok(()) } else { Err(Halt::Exhausted) }
            }
        }
    }

    /// Which of `words` the next token is, once that is sure to be in the tape.
    fn find_word<'w>(&self, words: impl Iterator<Item = &'w [u8]> + Clone) -> Flow<Option<usize>> {
        // A usual token of strict text has one spelling, which is quicker to make than to find.
        if self.plan.is_strict && self.scale == 0 && !self.unusual.contains(self.cursor.token) {
            let mut digits = itoa::Buffer::new();
            let text = digits.format(self.values.get(self.cursor.token) as i64).as_bytes();
            return Ok(words.clone().position(|word| word.iter().eq(text)));
        }
        let token = self.tape.token(self.cursor.token);
        let text = self.tape.bytes(token.clone());
        if self.tape.is_continued(self.cursor.token) {
            let may_match = words.clone().any(|word| word.starts_with(text));
            return if may_match { Err(Halt::Hold(token.start)) } else { Ok(None) };
        }
        Ok(words.clone().position(|word| word == text))
    }

    fn word(
        &mut self,
        item: &'a Item,
        label: Label<'a>,
        words: &[Box<[u8]>],
        state: &mut State<'a>,
    ) -> Flow {
        self.peek(label)?;
        let found = self.find_word(words.iter().map(|word| &word[..]))?;
        self.seek(label)?;
        let word = &words[found.ok_or_else(|| self.wrong_token(label))?];
        self.cursor.token += 1;
        self.push_text(item, Some(word), word.len() as u64, ANY, state)
    }

    /// The alternative that the next token starts.
    pub fn tag(&mut self, all: &'a [Alternative]) -> Flow<usize> {
        self.peek(Label::Tag(all))?;
        let tags = all.iter().map(|alternative| alternative.tag().unwrap_or_default());
        let found = match self.plan.is_dialect() {
            // The dialect has many spellings of one number.
            true => self.value(0, true).ok().and_then(|value| {
                let mut digits = itoa::Buffer::new();
                let text = digits.format(value).as_bytes();
                tags.clone().position(|tag| tag == text)
            }),
            false => self.find_word(tags)?,
        };
        found.ok_or_else(|| self.wrong_token(Label::Tag(all)))
    }

    fn rest_of_line(&mut self, item: &'a Item, state: &mut State<'a>) -> Flow {
        let (label, tape) = (Label::Item(item, 0), self.tape);
        let is_begun = self.cursor.partial.is_some();
        let start = match self.cursor.previous {
            _ if is_begun => tape.block.start,
            Some(_) => match self.after_separator()? {
                Some(start) => start,
                None => {
                    // The space before an empty line's text may be there or not.
                    self.cursor.previous = Some(label);
                    return self.string(item, label, 0..0, true, state);
                }
            },
            None if self.plan.items[item.id].skips_empty_lines && !self.plan.is_strict => {
                self.skip_empty_lines()
            }
            None => tape.line_start(self.cursor.stop),
        };
        let rest = tape.rest(start);
        let len = memchr2(b'\n', b'\r', rest);
        if rest.is_empty() && !is_begun {
            return Err(self.exhausted_or(|pass| pass.missing(label)));
        }
        let (end, is_whole) =
            (start + len.unwrap_or(rest.len()), len.is_some() || tape.is_complete());
        if self.cursor.previous.is_none() {
            match start == end {
                true => self.cursor.is_empty_value = true,
                false => self.begin_content(Place::Offset(start)),
            }
        }
        if start < end {
            self.cursor.previous = Some(label);
        }
        self.string(item, label, start..end, is_whole, state)?;
        let (tokens, stops) = tape.counts_before(end);
        self.cursor.token = tokens;
        self.cursor.move_to_stop(stops, tape);
        if is_whole { Ok(()) } else { Err(Halt::Exhausted) }
    }

    /// Where the text starts after the one separator that follows the last token. `None` if the
    /// line has no more, or if what it has is for [`Pass::line_end`] to refuse.
    fn after_separator(&self) -> Flow<Option<usize>> {
        let start = match self.cursor.token.checked_sub(1) {
            Some(last) => self.tape.offset(Place::AfterToken(last)) + 1,
            None => self.tape.block.start,
        };
        let separator = if start > self.tape.end() { b'\n' } else { self.tape.byte_before(start) };
        match (separator, self.tape.rest(start)) {
            (b'\n' | b'\r', _) | (_, [b'\n' | b'\r', ..]) => Ok(None),
            (_, []) => self.require_end().map(|()| None),
            _ => Ok((separator == b' ' || !self.plan.is_strict).then_some(start)),
        }
    }

    /// Takes the text at `part`, which is a string or the next part of one.
    fn string(
        &mut self,
        item: &'a Item,
        label: Label<'a>,
        part: Range<usize>,
        is_last: bool,
        state: &mut State<'a>,
    ) -> Flow {
        let (plan, tape, earlier) =
            (&self.plan.items[item.id], self.tape, self.cursor.partial.take());
        let (text, before) = (tape.bytes(part.clone()), earlier.map_or(0, |it| it.len));
        let bounds = match (earlier, item.kind.range()) {
            (Some(earlier), _) => earlier.bounds,
            (None, Some(lens)) => self.bounds(item, lens, state)?,
            (None, None) => ANY,
        };
        let offset =
            if part.is_empty() && earlier.is_none() { self.next_offset() } else { part.start };
        let start = || earlier.map_or_else(|| tape.position(Place::Offset(offset)), |it| it.start);
        let len = before + text.len() as u64;
        if let Some(alphabet) = &plan.alphabet
            && let allowed = alphabet.prefix_len(self.plan.syntax.backend, text)
            && allowed < text.len()
        {
            return Err(self.wrong_character(
                item,
                label,
                part.start + allowed,
                before + allowed as u64,
            ));
        }
        if let (Kind::Same(other), true) = (&item.kind, self.plan.is_strict) {
            let other =
                state.text(other).map_err(|error| self.failed_bounds(item.span, error, state))?;
            let rest = other.get(before as usize..).and_then(|rest| rest.strip_prefix(text));
            if rest.is_none_or(|rest| is_last && !rest.is_empty()) {
                return Err(self.wrong_string(item, label, start(), other));
            }
        }
        // A string that is too long is only measured.
        let is_held = plan.holds_text && !(self.plan.is_strict && i128::from(len) > bounds.high);
        let mut held = std::mem::take(&mut self.cursor.text);
        if is_held && (earlier.is_some() || !is_last) {
            held.truncate(before as usize);
            held.try_reserve(text.len())
                .map_err(|_| self.failed_aggregate(EvalError::OutOfMemory))?;
            held.extend_from_slice(text);
        }
        if !is_last {
            (self.cursor.text, self.cursor.partial) =
                (held, Some(Partial { start: start(), len, bounds }));
            return Ok(());
        }
        let whole = is_held.then_some(if earlier.is_some() { &held[..] } else { text });
        if self.plan.is_strict {
            if !bounds.contains(len.into()) {
                return Err(self.wrong_len(label, start(), len, bounds));
            }
            if let Some(whole) =
                whole.filter(|it| item.kind.regex().is_some_and(|re| !re.is_match(it)))
            {
                return Err(self.wrong_string(item, label, start(), whole));
            }
        }
        self.push_text(item, whole, len, bounds, state)
    }

    /// `text` may be `None` if nobody needs it.
    fn push_text(
        &mut self,
        item: &Item,
        text: Option<&[u8]>,
        len: u64,
        bounds: Interval<i128>,
        state: &mut State<'a>,
    ) -> Flow {
        let plan = &self.plan.items[item.id];
        match text {
            _ if !plan.is_shown => {}
            Some(text) if self.plan.demand.characters => {
                self.sink.text(self.seen(item, bounds), text)
            }
            _ => self.sink.number(self.seen(item, bounds), len.into()),
        }
        let pushed = match text {
            _ if !plan.is_read => Ok(()),
            Some(text) => state.push_text(item, text),
            None => state.push_number(item, len.into()),
        };
        pushed.map_err(|error| self.failed_aggregate(error))
    }
}
