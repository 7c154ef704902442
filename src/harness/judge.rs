//! The special judge: reads claimed answers in step with the cases that it is shown.

use std::io::Read;

use super::counted;
use crate::error::{Error, ErrorKind, Excerpt};
use crate::number::{Chunk, Element, MAX_PLACES, MAX_TOKEN};
use crate::problem::kit::{Checker, Kit, Tolerance};
use crate::problem::{Answer, Header};
use crate::stream::Scanner;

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
pub(crate) enum Objection {
    WrongAnswer(String),
    WrongFormat(String),
    Unreadable(Error),
}

/// Judges a stream of claims, and stops reading it at the first objection.
pub(crate) struct Judge<'a, K: Kit> {
    claims: Scanner<&'a mut dyn Read>,
    comparison: Comparison,
    checker: K::Checker,
    /// The current case's claim, and room for the text of its answer.
    claim: Vec<u8>,
    expected: Vec<u8>,
    /// What stood in the place of the current case's claim, if that was not one.
    misfit: Option<String>,
    pub objection: Option<Objection>,
}

impl<'a, K: Kit> Judge<'a, K> {
    pub fn new(claims: &'a mut dyn Read, comparison: Comparison) -> Judge<'a, K> {
        Judge {
            claims: Scanner::with_capacity(16 << 10, claims),
            comparison,
            checker: K::Checker::default(),
            claim: Vec::with_capacity(MAX_TOKEN),
            expected: Vec::new(),
            misfit: None,
            objection: None,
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
                self.objection = Some(Objection::Unreadable(error));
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
        if self.objection.is_none() && offset == 0 {
            self.open_case();
        }
        if self.objection.is_none() && self.misfit.is_none() {
            self.checker.watch(header, offset, chunk);
        }
    }

    fn open_case(&mut self) {
        if !self.read_claim() {
            self.misfit = Some("no more answers".into());
        } else if self.claim.len() > MAX_TOKEN || !self.checker.parse(&self.claim) {
            self.misfit = Some(format!("{}, which is not {}", self.found(), K::Checker::FORM));
        }
    }

    pub(super) fn close_case(&mut self, case: u64, answer: &K::Answer) {
        if self.objection.is_some() {
            return;
        }
        let complaint = |found: &str| {
            format!(
                "case {case}: expected {}, found {found}",
                explained::<K>(answer, self.comparison)
            )
        };
        if let Some(misfit) = &self.misfit {
            self.objection = Some(Objection::WrongFormat(complaint(misfit)));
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
            self.objection = Some(Objection::WrongAnswer(complaint(&found)));
        }
    }

    pub(super) fn close(&mut self, cases: u64) {
        if self.objection.is_none() && self.read_claim() {
            let (cases, found) = (counted(cases, "case"), self.found());
            let complaint = format!("expected no more answers after {cases}, found {found}");
            self.objection = Some(Objection::WrongFormat(complaint));
        }
    }
}

/// The answer as `solve` prints it, with more places if `comparison` would refuse that.
pub(super) fn printed<K: Kit>(answer: &K::Answer, comparison: Comparison) -> String {
    let mut text = Vec::new();
    answer.push_value(&mut text, places_for(comparison));
    String::from_utf8_lossy(&text).into_owned()
}

/// The answer and its reason.
pub(super) fn explained<K: Kit>(answer: &K::Answer, comparison: Comparison) -> String {
    format!("{} ({})", printed::<K>(answer, comparison), K::reason(answer))
}

fn places_for(comparison: Comparison) -> u8 {
    let Comparison::Within(tolerance) = comparison else { return PLACES };
    let digits = tolerance.absolute.max(tolerance.relative).checked_ilog10().unwrap_or(0);
    MAX_PLACES.saturating_sub(digits as u8).max(PLACES)
}
