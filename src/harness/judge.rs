//! The special judge: reads claimed answers in step with the cases that it is shown.

use std::io::Read;

use super::counted;
use crate::error::{Error, ErrorKind, Excerpt};
use crate::number::{Lane, MAX_PLACES, MAX_TOKEN, Run};
use crate::problem::kit::{Kit, Referee, Tolerance};
use crate::problem::{Answer, Header};
use crate::scanner::Scanner;

/// The places to which `solve` prints a mean by default.
const PLACES: u8 = 6;

/// Which claims are right.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Standard {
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
    standard: Standard,
    referee: K::Referee,
    /// The current case's claim, and room for the text of its answer.
    claim: Vec<u8>,
    expected: Vec<u8>,
    /// What stood in the place of the current case's claim, if that was not one.
    misfit: Option<String>,
    pub objection: Option<Objection>,
}

impl<'a, K: Kit> Judge<'a, K> {
    pub fn new(claims: &'a mut dyn Read, standard: Standard) -> Judge<'a, K> {
        Judge {
            claims: Scanner::with_capacity(16 << 10, claims),
            standard,
            referee: K::Referee::default(),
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

    /// Sees the values of the current case, run by run.
    pub(super) fn watch<L: Lane>(&mut self, header: Header, offset: u64, run: Run<'_, L>) {
        if self.objection.is_none() && offset == 0 {
            self.open_case();
        }
        if self.objection.is_none() && self.misfit.is_none() {
            self.referee.watch(header, offset, run);
        }
    }

    fn open_case(&mut self) {
        if !self.read_claim() {
            self.misfit = Some("no more answers".into());
        } else if self.claim.len() > MAX_TOKEN || !self.referee.hear(&self.claim) {
            self.misfit = Some(format!("{}, which is not {}", self.found(), K::Referee::FORM));
        }
    }

    pub(super) fn close_case(&mut self, case: u64, answer: &K::Answer) {
        if self.objection.is_some() {
            return;
        }
        let complaint = |found: &str| {
            format!(
                "case {case}: expected {}, found {found}",
                explained::<K>(answer, self.standard)
            )
        };
        if let Some(misfit) = &self.misfit {
            self.objection = Some(Objection::WrongFormat(complaint(misfit)));
            return;
        }
        let is_right = match self.standard {
            Standard::Within(tolerance) => self.referee.accepts(answer, tolerance),
            Standard::Exact => {
                self.expected.clear();
                answer.push_value(&mut self.expected, PLACES);
                self.claim == self.expected
            }
        };
        if !is_right {
            let remark = self.referee.remark().map(|remark| format!(" ({remark})"));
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

/// The answer as `solve` prints it, with more places if `standard` would refuse that.
pub(super) fn printed<K: Kit>(answer: &K::Answer, standard: Standard) -> String {
    let mut text = Vec::new();
    answer.push_value(&mut text, places_for(standard));
    String::from_utf8_lossy(&text).into_owned()
}

/// The answer and its reason.
pub(super) fn explained<K: Kit>(answer: &K::Answer, standard: Standard) -> String {
    format!("{} ({})", printed::<K>(answer, standard), K::reason(answer))
}

fn places_for(standard: Standard) -> u8 {
    let Standard::Within(tolerance) = standard else { return PLACES };
    let digits = tolerance.absolute.max(tolerance.relative).checked_ilog10().unwrap_or(0);
    MAX_PLACES.saturating_sub(digits as u8).max(PLACES)
}
