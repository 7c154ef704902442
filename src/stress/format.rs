//! The structure of a problem's inputs: which are valid, where their cases end, and how they shrink.

use std::io::{self, BufWriter};
use std::ops::Range;

use super::report::Note;
use super::tidy::{Extent, tidy};
use crate::base::error::{Cause, Error};
use crate::cases::{CaseReader, InputFormat, cases_are_independent, slice};
use crate::judge::Cases;
use crate::judge::observer::{check, fitted, read_cases};
use crate::problems::testing::{OwnedCase, ProblemBounds};
use crate::problems::with_solver;
use crate::process::{Data, DataWriter};
use crate::schema::shrink::shrinker::{Predicate, Stopped};
use crate::schema::{self, Schema};
use crate::solve::{Notify, Options, Tuning};

/// How many empty lines are supplied at the end of an input that lacks them.
const MAX_EMPTY_LINES: usize = 3;

pub(crate) struct Format<'a> {
    pub schema: &'a Schema,
    /// A built-in problem also takes any file that `solve` can read, in any layout and bounds.
    pub built_in: Option<ProblemBounds>,
    pub tuning: Tuning,
}

impl Cases for Format<'_> {
    fn count(&self, input: &Data) -> u64 {
        self.case_count(input)
    }

    fn first(&self, input: &Data) -> Option<Data> {
        self.select_cases(input, 0..1)
    }
}

impl Format<'_> {
    /// Reads `text` as strictly as a judge does.
    pub fn validate(&self, text: &Data) -> Result<(), Error> {
        schema::validate(self.schema, &mut text.reader().map_err(Cause::Read)?, false).map(drop)
    }

    /// `text` as a valid input, or its first fault. If only its white space is at fault, as with
    /// CRLF or a space at the end of a line, that is corrected.
    pub fn tidied(&self, text: &Data) -> io::Result<Result<Data, Error>> {
        let Err(mut fault) = self.validate(text) else { return Ok(Ok(text.clone())) };
        // The last lines may be empty arrays.
        for empty_lines in 0..=MAX_EMPTY_LINES {
            for extent in [Extent::LineEnds, Extent::Blanks] {
                let tidy = tidy(text, extent, empty_lines)?;
                match self.validate(&tidy) {
                    Ok(()) => return Ok(Ok(tidy)),
                    Err(other) if empty_lines == 0 => fault = other,
                    Err(_) => {}
                }
            }
        }
        Ok(Err(fault))
    }

    /// Fails if this is a built-in problem, and `solve` cannot read `text`.
    pub fn solve(&self, text: &Data, notify: Notify) -> Result<(), Error> {
        let Some(bounds) = self.built_in else { return Ok(()) };
        let (text, tuning) = (&mut text.reader().map_err(Cause::Read)?, self.fitted(text.len()));
        with_solver!(bounds.problem, P => check::<P>(text, &mut [], &self.options(), &tuning, notify))
            .map(drop)
    }

    /// 1 if the input cannot be cut between cases. This and [`Format::select_cases`] stream, so they
    /// suit an input of any size.
    pub fn case_count(&self, text: &Data) -> u64 {
        self.read_cases(text, |reader| reader.count().ok()).unwrap_or(1)
    }

    /// An input of only these cases, numbered from 0.
    pub(super) fn select_cases(&self, text: &Data, cases: Range<u64>) -> Option<Data> {
        if !cases_are_independent(self.schema) {
            return None;
        }
        let mut piece = BufWriter::new(DataWriter::new());
        self.read_cases(text, |reader| {
            slice(reader, cases.start + 1..=cases.end, &mut piece).ok()
        })?;
        let piece = piece.into_inner().ok()?.finish().ok()?;
        // A bound or a condition may rule out fewer cases. A built-in problem's file that breaks
        // the bounds already has nothing to lose.
        let was_invalid = || self.built_in.is_some() && self.validate(text).is_err();
        (self.validate(&piece).is_ok() || was_invalid()).then_some(piece)
    }

    fn read_cases<T>(
        &self,
        text: &Data,
        work: impl FnOnce(CaseReader<'_>) -> Option<T>,
    ) -> Option<T> {
        let format = match self.built_in {
            Some(bounds) => InputFormat::BuiltIn(bounds.problem),
            None => self.schema.cases.as_ref().map(|_| InputFormat::Schema(self.schema))?,
        };
        let (options, tuning) = (&self.options(), &self.fitted(text.len()));
        let input = &mut text.reader().ok()?;
        work(CaseReader { format, input, options, tuning, notify: &mut |_| {} })
    }

    /// Offers `predicate` valid inputs that are simpler than `text`, until it holds for no more.
    pub(super) fn shrink(&self, text: &[u8], predicate: &mut dyn Predicate) -> Result<(), Stopped> {
        if schema::validate(self.schema, &mut &*text, false).is_ok() {
            return schema::shrink(self.schema, text, predicate);
        }
        // The bounds widen to hold a built-in problem's file, which is put in the statement's layout.
        let Some((mut bounds, cases)) = self.parse_built_in(text) else { return Ok(()) };
        let text = bounds.admit(&cases);
        drop(cases);
        let Ok(wider) = Schema::parse(&bounds.schema_source(), &[]) else { return Ok(()) };
        schema::shrink(&wider, &text, predicate)
    }

    /// What to tell a user whose program fails on `text`.
    pub(super) fn notes(&self, text: &[u8]) -> Vec<Note> {
        let Some((mut bounds, cases)) = self.parse_built_in(text) else { return Vec::new() };
        let layout = (bounds.admit(&cases) != text).then_some(Note::Layout);
        let size = cases.iter().map(|case| case.header[0]).max().unwrap_or(0);
        // Any reading of a statement allows a size of 100.
        let assumed = bounds.assumed_size.filter(|_| size > 100);
        layout.into_iter().chain(assumed.map(|limit| Note::AssumedSize { size, limit })).collect()
    }

    fn parse_built_in(&self, text: &[u8]) -> Option<(ProblemBounds, Vec<OwnedCase>)> {
        let (bounds, tuning) = (self.built_in?, self.fitted(text.len() as u64));
        let cases =
            with_solver!(bounds.problem, P => read_cases::<P>(text, &self.options(), &tuning));
        Some((bounds, cases.ok()?))
    }

    fn options(&self) -> Options {
        Options::new().counted(self.built_in.is_some_and(|bounds| bounds.counted))
    }

    fn fitted(&self, len: u64) -> Tuning {
        fitted(&self.tuning, len)
    }
}
