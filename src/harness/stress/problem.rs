//! All that the harness knows of a problem: where inputs come from, how they get smaller, and
//! which outputs are right. Inputs and outputs are text.

use std::borrow::Cow;
use std::ops::Range;

use super::error::RunError;
use super::failure::{Fault, Note};
use crate::error::Error;
use crate::harness::tokens;
use crate::shrink::{Predicate, Stopped};

/// Polled while a program runs; `true` cancels the run.
pub(crate) type IsCancelled<'a> = &'a dyn Fn() -> bool;

/// Makes the inputs of a search.
pub(crate) trait Source: Sync {
    /// The input of the run with this number, from 0. It depends on nothing else but the seed.
    fn input(&self, run: u64, is_cancelled: IsCancelled<'_>) -> Result<Vec<u8>, RunError>;

    /// The seed that the user's own generator got on that run.
    fn generator_seed(&self, _run: u64) -> Option<u64> {
        None
    }
}

/// The structure of a problem's inputs.
pub(crate) trait Format: Sync {
    /// Reads `text` as strictly as a judge does.
    fn validate(&self, text: &[u8]) -> Result<(), Error>;

    /// Offers `predicate` valid inputs that are simpler than `text`, until it holds for no more.
    fn shrink(&self, text: &[u8], predicate: &mut dyn Predicate) -> Result<(), Stopped>;

    /// Random valid inputs, many of which are a little shorter than `text`. There may be no end.
    fn fresh_inputs(&self, text: &[u8]) -> Box<dyn Iterator<Item = Vec<u8>> + '_>;

    /// This and [`Format::select_cases`] stream, so they suit an input of any size.
    fn case_count(&self, text: &[u8]) -> u64;

    /// An input of only these cases, numbered from 0.
    fn select_cases(&self, text: &[u8], cases: Range<u64>) -> Option<Vec<u8>>;

    /// What to tell a user whose program fails on `text`.
    fn notes(&self, text: &[u8]) -> Vec<Note>;
}

impl dyn Format + '_ {
    /// `text` if it is valid. If only its white space is at fault, as with CRLF or a space at the end
    /// of a line, the valid text with the same tokens on each line.
    pub fn tidied<'a>(&self, text: &'a [u8]) -> Result<Cow<'a, [u8]>, Error> {
        if self.validate(text).is_ok() {
            return Ok(text.into());
        }
        let mut tidy = Vec::with_capacity(text.len() + 1);
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii_end();
        for line in text.split(|&byte| byte == b'\n') {
            tidy.extend(tokens(line).collect::<Vec<_>>().join(&b' '));
            tidy.push(b'\n');
        }
        let Err(error) = self.validate(&tidy) else { return Ok(tidy.into()) };
        // The last line may be an empty array.
        tidy.push(b'\n');
        self.validate(&tidy).map(|()| tidy.into()).map_err(|_| error)
    }
}

/// Says which outputs are right.
pub(crate) trait Oracle: Sync {
    fn judge(&self, question: &Question<'_>, output: &[u8]) -> Result<Judgement, RunError>;

    /// The right output, if it is known.
    fn expected(&self, question: &Question<'_>) -> Result<Option<Expected>, RunError>;
}

/// An input that an [`Oracle`] is asked about.
pub(crate) struct Question<'a> {
    pub input: &'a [u8],
    /// Whether the oracle may pass over an input that would probably take it too long.
    pub may_skip: bool,
    pub is_cancelled: IsCancelled<'a>,
}

pub(crate) enum Judgement {
    Right,
    /// The oracle cannot tell.
    Unknown,
    /// With the right output, if that would be costly to work out again.
    Wrong(Fault, Option<Expected>),
}

/// The right output.
pub(crate) struct Expected {
    pub text: Vec<u8>,
    /// The same, with a reason for each answer.
    pub explained: Option<String>,
}
