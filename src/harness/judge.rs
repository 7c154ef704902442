//! Judges a program's answers to a built-in problem, reading them in step with the cases.

use std::io::Read;

use super::counted;
use crate::error::{Error, ErrorKind, Excerpt};
use crate::number::{Chunk, Element, MAX_PLACES, MAX_TOKEN};
use crate::problem::testing::{Checker, Statement, Tolerance};
use crate::problem::{Answer, Header};
use crate::stream::Scanner;
use crate::tokenize::Backend;

/// The places to which `solve` prints a mean by default.
const PLACES: u8 = 6;

/// Which claims are right.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Comparison {
    /// Any that the problem allows, and a mean that is near enough.
    Within(Tolerance),
    /// Only the very tokens that `solve` prints.
    Exact,
}

/// The first thing that is wrong with some claimed answers.
#[derive(Debug)]
pub(crate) enum Fault {
    WrongAnswer(String),
    WrongFormat(String),
    Unreadable(Error),
}

/// Judges a stream of claims, and stops reading it at the first fault.
pub(crate) struct Judge<'a, P: Statement> {
    claims: Scanner<&'a mut dyn Read>,
    comparison: Comparison,
    checker: P::Checker,
    /// The current case's claimed and right answers, as text.
    claim: Vec<u8>,
    expected: Vec<u8>,
    /// Describes the current case's claim, if it is missing or has the wrong form.
    malformed: Option<String>,
    pub fault: Option<Fault>,
}

impl<'a, P: Statement> Judge<'a, P> {
    pub fn new(claims: &'a mut dyn Read, comparison: Comparison, backend: Backend) -> Judge<'a, P> {
        Judge {
            claims: Scanner::with_backend(16 << 10, backend, claims),
            comparison,
            checker: P::Checker::default(),
            claim: Vec::with_capacity(MAX_TOKEN),
            expected: Vec::new(),
            malformed: None,
            fault: None,
        }
    }

    /// Moves the next token to `claim`, cut short if it is too long. Says whether there was one.
    fn read_claim(&mut self) -> bool {
        self.claim.clear();
        match self.claims.token() {
            Ok(None) => return false,
            Ok(Some(token)) => self.claim.extend_from_slice(token),
            Err(error) if error.kind() == ErrorKind::Input => self.claim.resize(MAX_TOKEN + 1, 0),
            Err(error) => {
                self.fault = Some(Fault::Unreadable(error));
                return false;
            }
        }
        true
    }

    fn found(&self) -> String {
        match self.claim.len() {
            ..=MAX_TOKEN => Excerpt::new(&self.claim).to_string(),
            _ => format!("a token of more than {MAX_TOKEN} bytes"),
        }
    }

    /// Sees the values of the current case, chunk by chunk.
    pub(super) fn watch<E: Element>(&mut self, header: Header, offset: u64, chunk: Chunk<'_, E>) {
        if self.fault.is_none() && offset == 0 {
            self.open_case();
        }
        if self.fault.is_none() && self.malformed.is_none() {
            self.checker.watch(header, offset, chunk);
        }
    }

    fn open_case(&mut self) {
        if !self.read_claim() {
            self.malformed = Some("no more answers".into());
        } else if self.claim.len() > MAX_TOKEN || !self.checker.parse(&self.claim) {
            self.malformed = Some(format!("{}, which is not {}", self.found(), P::Checker::FORM));
        }
    }

    pub(super) fn close_case(&mut self, case: u64, answer: &P::Answer) {
        if self.fault.is_some() {
            return;
        }
        let message = |found: &str| {
            format!(
                "case {case}: expected {}, found {found}",
                explained::<P>(answer, self.comparison)
            )
        };
        if let Some(malformed) = &self.malformed {
            self.fault = Some(Fault::WrongFormat(message(malformed)));
            return;
        }
        let is_right = match self.comparison {
            Comparison::Within(tolerance) => self.checker.accepts(answer, tolerance),
            Comparison::Exact => {
                self.expected.clear();
                answer.push_value(&mut self.expected, PLACES);
                self.claim == self.expected
            }
        };
        if !is_right {
            let remark = self.checker.remark().map(|remark| format!(" ({remark})"));
            let found =
                format!("{}{}", String::from_utf8_lossy(&self.claim), remark.unwrap_or_default());
            self.fault = Some(Fault::WrongAnswer(message(&found)));
        }
    }

    pub(super) fn close(&mut self, cases: u64) {
        if self.fault.is_none() && self.read_claim() {
            let (cases, found) = (counted(cases, "case"), self.found());
            let message = format!("expected no more answers after {cases}, found {found}");
            self.fault = Some(Fault::WrongFormat(message));
        }
    }
}

/// The answer as `solve` prints it, with more places if `comparison` would refuse that.
pub(super) fn printed<P: Statement>(answer: &P::Answer, comparison: Comparison) -> String {
    let mut text = Vec::new();
    answer.push_value(&mut text, places_for(comparison));
    String::from_utf8_lossy(&text).into_owned()
}

/// The answer and its reason.
pub(super) fn explained<P: Statement>(answer: &P::Answer, comparison: Comparison) -> String {
    format!("{} ({})", printed::<P>(answer, comparison), P::Checker::reason(answer))
}

fn places_for(comparison: Comparison) -> u8 {
    let Comparison::Within(tolerance) = comparison else { return PLACES };
    let digits = tolerance.absolute.max(tolerance.relative).checked_ilog10().unwrap_or(0);
    MAX_PLACES.saturating_sub(digits as u8).max(PLACES)
}
