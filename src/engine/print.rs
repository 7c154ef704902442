//! Where answers go.

use std::io::Write;

use super::{Format, Options};
use crate::error::{Cause, Error};
use crate::number::{Lane, Run, push_integer};
use crate::problem::{Answer, Header, Solver};

/// Hears of each case, in order.
pub(crate) trait Listener<S: Solver> {
    /// Sees the values of the case, run by run, before its answer.
    #[inline(always)]
    fn values<L: Lane>(&mut self, _header: Header, _offset: u64, _run: Run<'_, L>) {}

    fn answer(&mut self, case: u64, answer: &S::Answer);

    /// Whether the listener must be drained before it hears of another case.
    fn is_full(&self) -> bool;
}

/// More than any line takes, besides the file's name.
const MAX_LINE: usize = 512;

/// Formats answers into a buffer of fixed size.
pub(super) struct Printer {
    text: Vec<u8>,
    limit: usize,
    places: u8,
    /// What each JSON line starts with, or `None` for text.
    json_opening: Option<String>,
}

impl Printer {
    pub fn new(options: &Options, limit: usize) -> Printer {
        let json_opening = (options.format == Format::Jsonl)
            .then(|| format!("{{\"file\":\"{}\",\"case\":", json_escaped(&options.file_name)));
        let max_line = MAX_LINE + json_opening.as_ref().map_or(0, String::len);
        let text = Vec::with_capacity(limit + max_line);
        Printer { text, limit, places: options.precision, json_opening }
    }

    pub fn drain(&mut self, writer: &mut dyn Write) -> Result<(), Error> {
        if !self.text.is_empty() {
            writer.write_all(&self.text).and_then(|()| writer.flush()).map_err(Cause::Write)?;
            self.text.clear();
        }
        Ok(())
    }
}

#[inline(never)]
fn push_json(out: &mut Vec<u8>, opening: &str, case: u64, answer: impl Answer, places: u8) {
    out.extend_from_slice(opening.as_bytes());
    push_integer(out, case);
    out.extend_from_slice(b",\"answer\":");
    answer.push_value(out, places);
    answer.push_reason(out);
    out.push(b'}');
}

impl<S: Solver> Listener<S> for Printer {
    #[inline(always)]
    fn answer(&mut self, case: u64, answer: &S::Answer) {
        match &self.json_opening {
            None => answer.push_value(&mut self.text, self.places),
            Some(opening) => push_json(&mut self.text, opening, case, *answer, self.places),
        }
        self.text.push(b'\n');
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.text.len() >= self.limit
    }
}

fn json_escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\0'..='\x1f' => format!("\\u{:04x}", u32::from(character)),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}
