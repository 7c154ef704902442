//! Words the faults in an input's text: a token that is missing, is one too many, or is wrong.

use super::explain::{Label, listed};
use super::pass::{Halt, Part, Pass};
use super::tape::{NumberFault, Place, misspelling};
use super::walk::Rounds;
use crate::base::error::{Cause, Error, Excerpt, Flaw, Hint, Position};
use crate::base::number::{Interval, Spelling, spelled};
use crate::schema::{CasesEnd, ClosingLine, Item, Kind, Node};

impl<'a> Pass<'_, 'a> {
    /// The text at `offset` is not `wanted`. The offset may be that of the tape's preceding space.
    #[cold]
    pub fn unexpected(&self, offset: usize, wanted: &str) -> Halt {
        let position = self.tape.position(Place::Offset(offset));
        let text = if offset < self.tape.block.start { b" " } else { self.tape.rest(offset) };
        let found = match text {
            [] => "the end of the input",
            [b'\n', ..] if position.column == 1 => "an empty line",
            [b'\n', ..] => "the end of the line",
            [b'\r', ..] => "a carriage return; lines end with LF alone",
            [b' ', ..] => "a space",
            [b'\t', ..] => "a tab",
            [b'\x0c', ..] => "a form feed",
            [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "a byte order mark",
            [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => {
                "compressed data; decompress it first"
            }
            _ => &listed(text.split(u8::is_ascii_whitespace).next()),
        };
        self.fault(position, format!("expected {wanted}, found {found}"))
    }

    /// The line or the input ends where the token `label` should be.
    #[cold]
    pub fn missing(&self, label: Label<'a>) -> Halt {
        let offset = self.next_offset();
        if self.plan.is_strict {
            let lacks_space =
                self.cursor.previous.is_some() && self.tape.byte_before(offset) != b' ';
            return match lacks_space {
                true => self.unexpected(offset, &format!("a space and {}", self.name(label))),
                false => self.unexpected(offset, &self.wanted(label)),
            };
        }
        let extent = match (self.cursor.array, label.item().and_then(|item| item.variable)) {
            (Some(Rounds { done, len }), Some(id)) if len < u64::MAX => {
                format!(
                    "after {done} of the {len} values of {}",
                    self.plan.schema.variables[id].name
                )
            }
            _ => format!("before {}", self.name(label)),
        };
        match self.has_stop() {
            true => self
                .in_wrong_line(offset, format!("the line ends {extent}; a value may be missing")),
            false => self.fault(self.start_position(), format!("the input ends {extent}")),
        }
    }

    /// The line goes on after `previous`, which should be its last token.
    #[cold]
    pub fn surplus(&self, previous: Label<'a>) -> Halt {
        let (offset, name) = (self.next_offset(), self.name(previous));
        let wanted = format!("the end of the line after {name}");
        if self.plan.is_strict {
            let follows_space = self.tape.byte_before(offset) == b' ';
            let is_part_of_it = previous.item().is_some_and(Item::is_line);
            return self.unexpected(offset - usize::from(follows_space && !is_part_of_it), &wanted);
        }
        let cause = match previous.item() {
            Some(Item { kind: Kind::String { .. }, count: None, .. }) => {
                "a string has no blanks, so for text with blanks write `line`"
            }
            Some(Item { count: Some(_), .. }) => "a value may be doubled, or the count wrong",
            _ => "the schema may lack an item, or an earlier count may be wrong",
        };
        let found = Excerpt::new(self.next_token());
        self.in_wrong_line(offset, format!("expected {wanted}, found {found}; {cause}"))
    }

    fn in_wrong_line(&self, offset: usize, why: String) -> Halt {
        let halt = self.fault_at(offset, why);
        if self.plan.needs_lines { halt } else { halt.with_hint(Hint::NoStrictLines) }
    }

    /// A blank line stands where the schema has a string that it says may be empty.
    #[cold]
    pub fn empty_string(&self, item: &'a Item) -> Halt {
        let name = self.name(Label::Item(item, 0));
        let why = format!(
            "the line is empty, and the token {name} cannot be; \
             if that is its value, write {name}=line, and otherwise give it a least length of 1"
        );
        self.fault(Position { column: 1, ..self.tape.position(Place::Stop(self.cursor.stop)) }, why)
    }

    #[cold]
    pub fn wrong_token(&self, label: Label<'a>) -> Halt {
        match self.plan.is_strict {
            true => self.unexpected(self.next_offset(), &self.wanted(label)),
            false => {
                let found = Excerpt::new(self.next_token());
                self.fault_at_token(format!("expected {}, found {found}", self.wanted(label)))
            }
        }
    }

    /// The next token is not a number within `allowed`. `found` is what reading it gave.
    #[cold]
    pub fn wrong_number(
        &self,
        label: Label<'a>,
        found: Result<i128, NumberFault>,
        allowed: Interval<i128>,
        places: u8,
    ) -> Halt {
        let (name, token) = (self.name(label), self.next_token());
        let (text, position) =
            (Excerpt::new(token), self.tape.position(Place::Token(self.cursor.token)));
        let outside =
            || self.outside(position, &name, text.to_string().trim_matches('"'), allowed, places);
        let why = match found {
            Ok(value) if !self.plan.is_strict => {
                return self.below_least(label, value, allowed.low);
            }
            Ok(_) => return outside(),
            Err(NumberFault::NotPlain) => match misspelling(token, places) {
                Some(why) => format!("{name} = {text} {why}"),
                None if Spelling::parse(token).is_some() => return outside(),
                None => return self.wrong_token(label),
            },
            Err(NumberFault::TooManyPlaces) if places == 0 => {
                format!("{name} must be an integer, found {text}")
            }
            Err(NumberFault::TooManyPlaces) => {
                format!("{name} must be a number with at most {places} places, found {text}")
            }
            Err(NumberFault::TooLarge) => format!("{name} = {text} does not fit in 128 bits"),
            Err(NumberFault::Flawed(Flaw::NotANumber)) => {
                let may_be_csv = token.contains(&b',') && !self.plan.is_strict;
                let halt = self.wrong_token(label);
                return if may_be_csv { halt.with_hint(Hint::CommaSeparator) } else { halt };
            }
            Err(NumberFault::Flawed(flaw)) => {
                return Halt::Fault(Error::at(position, None, Cause::Token(flaw, text)).into());
            }
        };
        self.fault(position, why)
    }

    /// A count below its least value is most often a closing line that the schema does not know.
    fn below_least(&self, label: Label<'a>, value: i128, least: i128) -> Halt {
        let (schema, name) = (self.plan.schema, self.name(label));
        let first_line = match &schema.cases {
            None => schema.head.first(),
            Some(cases) if cases.end == CasesEnd::EndOfFile => {
                cases.body.alternatives[0].nodes.first()
            }
            Some(_) => None,
        };
        let items = first_line.map_or(&[][..], Node::items);
        let is_in_first_line = items.iter().any(|own| Some(own.id) == label.item().map(|it| it.id));
        let cause = match is_in_first_line && self.cursor.part == Part::Case {
            true => {
                let scalars = items.iter().filter(|item| item.count.is_none());
                let line = scalars.map(|_| value.to_string()).collect::<Vec<_>>().join(" ");
                format!("if this line ends the cases, write cases{{...}} until {line}")
            }
            false => "an earlier value may be missing, or the schema's bound too high".into(),
        };
        self.fault_at_token(format!("{name} = {value} is below its least value, {least}; {cause}"))
    }

    fn outside(
        &self,
        position: Position,
        name: &str,
        found: &str,
        allowed: Interval<i128>,
        places: u8,
    ) -> Halt {
        let [low, high] = [allowed.low, allowed.high].map(|end| spelled(end, places));
        let relation = match low == high {
            true => format!("is not {low}"),
            false if allowed.is_empty() => format!("is outside {low}..{high}, which is empty"),
            false => format!("is outside {low}..{high}"),
        };
        self.fault(position, format!("{name} = {found} {relation}"))
    }

    #[cold]
    pub fn wrong_len(
        &self,
        label: Label<'a>,
        start: Position,
        len: u64,
        lens: Interval<i128>,
    ) -> Halt {
        self.outside(start, &format!("len({})", self.name(label)), &len.to_string(), lens, 0)
    }

    /// The byte at `offset`, which has `before` others before it in its string, is not allowed.
    #[cold]
    pub fn wrong_character(
        &self,
        item: &'a Item,
        label: Label<'a>,
        offset: usize,
        before: u64,
    ) -> Halt {
        let rest = self.tape.rest(offset);
        if before == 0 && !rest[0].is_ascii_graphic() && !item.is_line() {
            return self.unexpected(offset, &self.wanted(label));
        }
        let first =
            rest[..rest.len().min(4)].utf8_chunks().next().and_then(|it| it.valid().chars().next());
        let found = Excerpt::new(&rest[..first.map_or(1, char::len_utf8)]);
        let (name, written, number) = (self.name(label), self.source(item.span), before + 1);
        let why =
            format!("character {number} of {name} is {found}, which `{written}` does not allow");
        self.fault_at(offset, why)
    }

    /// The string that starts at `start` is not the same as `other`, or does not match its pattern.
    #[cold]
    pub fn wrong_string(
        &self,
        item: &'a Item,
        label: Label<'a>,
        start: Position,
        text: &[u8],
    ) -> Halt {
        let (name, text, written) = (self.name(label), Excerpt::new(text), self.source(item.span));
        self.fault(
            start,
            match item.kind {
                Kind::Same(_) => format!("{name} is not {text}, as `{written}` says it is"),
                _ => format!("{name} = {text} does not match `{written}`"),
            },
        )
    }

    #[cold]
    pub fn no_case_count(&self) -> Halt {
        let found = Excerpt::new(self.next_token());
        self.fault_at_token(format!("expected the number of cases, found {found}"))
    }

    #[cold]
    pub fn too_few_cases(&self, Rounds { done, len }: Rounds) -> Halt {
        let end = || self.tape.position(Place::Offset(self.tape.end()));
        let why = format!("the input ends after {done} of {len} cases");
        self.fault(self.cursor.head_position.unwrap_or_else(end), why)
    }

    #[cold]
    pub fn unclosed(&self, line: &ClosingLine) -> Halt {
        let line = listed([&line.text()[..]]);
        match self.plan.is_strict {
            true => {
                self.unexpected(self.next_offset(), &format!("a case or the closing line {line}"))
            }
            false => self.fault_at_token(format!("the input ends without the closing line {line}")),
        }
    }

    #[cold]
    pub fn more_follows(&self, reason: &str) -> Halt {
        let found = Excerpt::new(self.next_token());
        self.fault_at_token(format!("{reason}, but more input follows: {found}"))
    }
}
