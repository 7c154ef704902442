//! Words the faults of an input in the schema's own names.

use std::io;

use super::pass::{Halt, Pass, Start};
use super::tape::Place;
use crate::base::error::{Cause, Error, Excerpt, Hint, Position};
use crate::base::escape::Escaped;
use crate::base::number::{MAX_TOKEN, spelled};
use crate::schema::{Alternative, BoolExpr, Condition, EvalError, Item, Kind, Span, State, Typed};

/// The most words or operands that one message lists.
const MAX_LISTED: usize = 8;

/// Which token a message is about.
#[derive(Clone, Copy)]
pub(super) enum Label<'a> {
    /// In an array, with the number of elements before it.
    Item(&'a Item, u64),
    /// An edge's first or second end.
    Vertex(usize),
    /// The token that tells which of these a round takes.
    Tag(&'a [Alternative]),
}

impl<'a> Label<'a> {
    pub fn item(self) -> Option<&'a Item> {
        if let Label::Item(item, _) = self { Some(item) } else { None }
    }
}

impl Halt {
    pub fn with_hint(self, hint: Hint) -> Halt {
        let Halt::Fault(error) = self else { return self };
        Halt::Fault(Error { cause: error.cause.with_hint(hint), ..*error }.into())
    }
}

/// `"a", "b" or "c"`.
pub(super) fn listed<'a>(words: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut words: Vec<_> = words.into_iter().map(|word| Excerpt::new(word).to_string()).collect();
    if words.len() > MAX_LISTED {
        let others = words.split_off(MAX_LISTED - 1);
        words.push(format!("one of {} others", others.len()));
    }
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}

/// Places and names.
impl<'a> Pass<'_, 'a> {
    #[cold]
    pub fn fault(&self, position: Position, why: String) -> Halt {
        Halt::Fault(Error::at(position, None, Cause::Input(why)).into())
    }

    pub fn fault_at(&self, offset: usize, why: String) -> Halt {
        self.fault(self.tape.position(Place::Offset(offset)), why)
    }

    pub fn fault_at_token(&self, why: String) -> Halt {
        self.fault_at(self.next_offset(), why)
    }

    /// A fault that shows once a line has been read, or else in the middle of this one.
    #[cold]
    pub fn fault_in_line(&self, why: String) -> Halt {
        let cursor = &*self.cursor;
        let position = match (cursor.previous, cursor.token.checked_sub(1), cursor.start) {
            (Some(_), Some(last), _) => self.tape.position(Place::AfterToken(last)),
            (None, _, Start::Awaited) if !self.plan.is_strict => self.start_position(),
            _ => Position { line: self.last_line(), column: 1 },
        };
        self.fault(position, why)
    }

    /// The number of the line that was read last.
    pub fn last_line(&self) -> u64 {
        let (cursor, lines) = (&*self.cursor, self.tape.lines());
        let line_of = |place| self.tape.position(place).line;
        match (cursor.stop.checked_sub(1), cursor.token.checked_sub(1)) {
            (Some(stop), _) if lines[stop] as usize == cursor.token => line_of(Place::Stop(stop)),
            (_, Some(token)) => line_of(Place::Token(token)),
            _ if self.plan.is_strict => (line_of(Place::Offset(self.tape.block.start)) - 1).max(1),
            _ => line_of(Place::Offset(self.tape.block.start)),
        }
    }

    pub fn name(&self, label: Label<'_>) -> String {
        let (item, before) = match label {
            Label::Item(item, before) => (item, before),
            Label::Vertex(end) => return ["the first vertex", "the second vertex"][end].into(),
            Label::Tag(all) => return listed(all.iter().filter_map(Alternative::tag)),
        };
        let name = item.variable.map(|id| &self.plan.schema.variables[id].name);
        match (name, &item.count, &item.kind) {
            (_, _, Kind::Fixed(token)) => listed([&token[..]]),
            (Some(name), Some(_), _) => {
                format!("{name}[{}]", self.cursor.first_subscript + i128::from(before))
            }
            _ => name.cloned().unwrap_or_default(),
        }
    }

    /// What the token should have been, after "expected".
    pub fn wanted(&self, label: Label<'_>) -> String {
        let name = self.name(label);
        match label.item().map(|item| &item.kind) {
            Some(Kind::Fixed(_)) => name,
            None if matches!(label, Label::Tag(_)) => name,
            Some(Kind::Word(words)) => {
                format!("{} for {name}", listed(words.iter().map(|it| &it[..])))
            }
            Some(Kind::String { is_line: true, .. }) => format!("a line for {name}"),
            Some(Kind::String { .. } | Kind::Same(_)) => format!("a string for {name}"),
            Some(Kind::Number { .. }) | None => format!("a number for {name}"),
        }
    }

    pub fn source(&self, span: Span) -> Escaped<&str> {
        Escaped(self.plan.schema.text(span))
    }

    /// The next token, or as much of it as shows that it is too long for a number.
    pub fn next_token(&self) -> &[u8] {
        let token = self.tape.token_text(self.cursor.token);
        &token[..token.len().min(MAX_TOKEN + 1)]
    }
}

/// Expressions that have no value, and conditions that do not hold.
impl<'a> Pass<'_, 'a> {
    /// The reader has reached one of its own limits. The input may still be valid.
    pub fn refusal(&self, why: &str) -> Halt {
        let position = self.tape.position(Place::Offset(self.next_offset()));
        Halt::Fault(Error::at(position, None, Cause::Read(io::Error::other(why))).into())
    }

    #[cold]
    pub fn endless_rounds(&self) -> Halt {
        match self.plan.is_strict {
            true => self.refusal("more than 2^24 rounds in a row take no input"),
            false => {
                self.fault(self.start_position(), "over 2^24 rounds in a row have no token".into())
            }
        }
    }

    /// What stands at `span` has no value.
    #[cold]
    pub fn failed(&self, span: Span, error: EvalError, state: &State<'a>) -> Halt {
        match error {
            EvalError::OutOfMemory => self.refusal(&error.to_string()),
            _ => self.fault_in_line(self.without_value(span, error, state)),
        }
    }

    /// The same, for the bounds of the next token.
    #[cold]
    pub fn failed_bounds(&self, span: Span, error: EvalError, state: &State<'a>) -> Halt {
        match error {
            EvalError::OutOfMemory => self.refusal(&error.to_string()),
            _ => self.fault_at_token(self.without_value(span, error, state)),
        }
    }

    fn without_value(&self, span: Span, error: EvalError, state: &State<'a>) -> String {
        format!("in `{}`, {error}{}", self.source(span), self.operands(span, state))
    }

    /// A value could not be held, or added to a running result.
    #[cold]
    pub fn failed_aggregate(&self, error: EvalError) -> Halt {
        if error == EvalError::OutOfMemory {
            return self.refusal(&error.to_string());
        }
        // An array's values are added many at a time, so the line is all that is known.
        let line = match self.cursor.previous {
            Some(_) if self.cursor.array.is_some() && !self.checks_lines => {
                self.start_position().line
            }
            Some(_) if self.checks_lines => self.tape.position(Place::Stop(self.cursor.stop)).line,
            _ => self.last_line(),
        };
        self.fault(
            Position { line, column: 1 },
            format!("in a sum, min or max over this line, {error}"),
        )
    }

    #[cold]
    pub fn failed_condition(
        &self,
        condition: &Condition,
        error: Option<EvalError>,
        state: &State<'a>,
    ) -> Halt {
        if let Some(error) = error {
            return self.failed(condition.span, error, state);
        }
        let details = match &condition.test {
            BoolExpr::Call(call) => call.explain(state).map(|why| format!(": {why}")),
            _ => None,
        };
        let details = details.unwrap_or_else(|| self.operands(condition.span, state));
        self.fault_in_line(format!("`{}` does not hold{details}", self.source(condition.span)))
    }

    /// `: n = 5, sum(a) = 9`, for those within `span` that have a value.
    fn operands(&self, span: Span, state: &State<'a>) -> String {
        let mut shown = Vec::new();
        for (own, operand) in &self.plan.schema.operands {
            let (value, uses) = match operand {
                _ if own.start < span.start || own.end > span.end => continue,
                Typed::Number(it) => {
                    (state.number(&it.expr).map(|value| spelled(value, it.places)), it.expr.uses())
                }
                Typed::Text(text) => (state.text(text).map(|text| listed([text])), text.uses()),
            };
            let entry = value.map(|value| format!("{} = {value}", self.source(*own)));
            shown.extend(
                entry.ok().filter(|entry| self.plan.keeps(&uses) && !shown.contains(entry)),
            );
            if shown.len() == MAX_LISTED {
                break;
            }
        }
        if shown.is_empty() { String::new() } else { format!(": {}", shown.join(", ")) }
    }
}
