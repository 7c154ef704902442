//! Where answers go.

use std::io::Write;

use super::{Format, Options, Tuning};
use crate::error::{Cause, Error};
use crate::number::{Lane, Run, push_integer};
use crate::problem::{Answer, Header, Solver};
use crate::scan::Backend;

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

/// Answers are formatted this many at a time: two short loops run faster than one long one.
const BATCH: usize = 64;

/// Formats answers into a buffer of fixed size.
pub(super) struct Printer<S: Solver> {
    /// The answers up to `last_case` that are not in `text` yet.
    batch: Vec<S::Answer>,
    last_case: u64,
    text: Vec<u8>,
    limit: usize,
    places: u8,
    /// What each JSON line starts with, or `None` for text.
    json_opening: Option<String>,
    backend: Backend,
}

impl<S: Solver> Printer<S> {
    pub fn new(options: &Options, tuning: &Tuning) -> Printer<S> {
        let json_opening = (options.format == Format::Jsonl)
            .then(|| format!("{{\"file\":\"{}\",\"case\":", json_escaped(&options.file_name)));
        let max_line = MAX_LINE + json_opening.as_ref().map_or(0, String::len);
        Printer {
            batch: Vec::with_capacity(BATCH),
            last_case: 0,
            text: Vec::with_capacity(tuning.output + BATCH * max_line),
            limit: tuning.output,
            places: options.precision,
            json_opening,
            backend: tuning.backend,
        }
    }

    pub fn drain(&mut self, writer: &mut dyn Write) -> Result<(), Error> {
        self.format_batch();
        if !self.text.is_empty() {
            writer.write_all(&self.text).and_then(|()| writer.flush()).map_err(Cause::Write)?;
            self.text.clear();
        }
        Ok(())
    }

    #[inline(never)]
    fn format_batch(&mut self) {
        let (out, places) = (&mut self.text, self.places);
        if let Some(opening) = &self.json_opening {
            for (case, answer) in (self.last_case + 1 - self.batch.len() as u64..).zip(&self.batch)
            {
                out.extend_from_slice(opening.as_bytes());
                push_integer(out, case);
                out.extend_from_slice(b",\"answer\":");
                answer.push_value(out, places);
                answer.push_reason(out);
                out.extend_from_slice(b"}\n");
            }
        } else {
            self.backend.run(
                #[inline(always)]
                || Answer::push_lines(&self.batch, out, places),
            );
        }
        self.batch.clear();
    }
}

impl<S: Solver> Listener<S> for Printer<S> {
    #[inline(always)]
    fn answer(&mut self, case: u64, answer: &S::Answer) {
        self.batch.push(*answer);
        self.last_case = case;
        if self.batch.len() == BATCH {
            self.format_batch();
        }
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
