//! The lost-step check. After a missing value, a reader takes values for a header, and often still
//! ends well. The counts cannot show that, but line breaks can: the first case sets a layout, and a
//! later one breaks it.

use std::ops::Range;

use super::plan::{Plan, View};
use crate::engine::{Notice, NoticeKind, Options};
use crate::error::{Cause, Error, Hint, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// Nothing has set a layout, or it has been broken and reported.
    None,
    /// A line ends in or right after the first header, so each header should end a line.
    HeadersEndLines,
}

pub(super) struct LineCheck {
    rule: Rule,
    header_len: u64,
    /// The token at which the rule was found to be broken.
    suspect: usize,
    is_strict: bool,
    hint: Option<Hint>,
}

impl LineCheck {
    pub fn new(header_len: usize, options: &Options) -> LineCheck {
        LineCheck {
            rule: Rule::None,
            header_len: header_len as u64,
            suspect: 0,
            is_strict: options.strict_lines,
            hint: (!options.counted).then_some(Hint::Counted),
        }
    }

    /// Whether `tokens` break the layout. They belong to `case`, which has `before` earlier ones.
    #[inline(always)]
    pub fn is_suspect(
        &mut self,
        view: &mut View<'_>,
        case: u64,
        before: u64,
        tokens: Range<usize>,
    ) -> bool {
        // The index of the case's token number `nth`, if that is among these.
        let index_of = |nth: u64| {
            Some(tokens.start + nth.checked_sub(before)? as usize).filter(|&at| at < tokens.end)
        };
        let mut starts_line = |index| view.line_starts.is_first_on_line(index);
        if case == 1 && (1..=self.header_len).filter_map(index_of).any(&mut starts_line) {
            self.rule = Rule::HeadersEndLines;
        }
        let Some(first_value) = index_of(self.header_len) else { return false };
        self.suspect = first_value;
        self.rule == Rule::HeadersEndLines && !starts_line(first_value)
    }

    /// Reports the suspect `case`, whose header is at `position`, and ends the check.
    #[cold]
    pub fn report(&mut self, position: Position, case: u64, plan: &mut Plan) -> Result<(), Error> {
        self.rule = Rule::None;
        let (sign, cause) = match case {
            1 => ("a line ends inside it", "a number may be missing or extra"),
            _ => ("the first one does", "the count in the case before may be wrong"),
        };
        let text = format!("this header does not end its line, though {sign}; {cause}");
        if self.is_strict {
            let cause = self.hint.into_iter().fold(Cause::Input(text), Cause::with_hint);
            return Err(Error::at(position, Some(case), cause));
        }
        let (kind, text) = (NoticeKind::LostStep, format!("case {case}: {text}"));
        plan.notices.push((self.suspect, Notice { kind, position, text, hint: self.hint }));
        Ok(())
    }
}
