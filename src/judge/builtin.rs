//! Judges a program's answers to a built-in problem, reading them in step with the cases.

use std::io::Read;

use super::claims::{ClaimError, Claims};
use crate::base::error::{Error, Excerpt};
use crate::base::number::{Chunk, Element, MAX_PLACES, MAX_TOKEN};
use crate::base::text::counted;
use crate::problems::testing::{Checker, Statement, Tolerance};
use crate::problems::{Answer, Header};
use crate::simd::Backend;

/// The places to which `solve` prints a mean by default.
const PLACES: u8 = 6;

/// How much of a wrong number a message shows.
const SHOWN_LEN: usize = 60;

/// Which claims are right. A *claim* is the token that a program prints as its answer to a case.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Comparison {
    /// Any that the problem allows, and a mean that is near enough.
    Within(Tolerance),
    /// Only the very tokens that `solve` prints.
    Exact,
}

/// Something that is wrong with the claimed answers.
#[derive(Debug)]
pub(crate) enum Rejection {
    WrongAnswer(String),
    WrongFormat(String),
    Unreadable(Error),
}

/// Judges a program's output, and by default stops reading it at the first rejection.
pub(crate) struct AnswerChecker<'a, P: Statement> {
    claims: Claims<'a>,
    comparison: Comparison,
    checker: P::Checker,
    /// The current case's claimed and right answers, as text.
    claim: Vec<u8>,
    expected: Vec<u8>,
    /// Describes the current case's claim, if it is missing or has the wrong form.
    malformed: Option<String>,
    later_rejections: Option<&'a mut dyn FnMut(Rejection)>,
    has_stopped: bool,
    /// Whether the output has held nothing but white space so far.
    pub is_blank: bool,
    /// The first rejection.
    pub rejection: Option<Rejection>,
    /// The case of the first rejection, if that is a wrong, malformed or missing answer.
    pub rejected_case: Option<u64>,
}

impl<'a, P: Statement> AnswerChecker<'a, P> {
    pub fn new(
        output: &'a mut dyn Read,
        comparison: Comparison,
        backend: Backend,
    ) -> AnswerChecker<'a, P> {
        AnswerChecker {
            claims: Claims::new(output, backend),
            comparison,
            checker: P::Checker::default(),
            claim: Vec::with_capacity(MAX_TOKEN),
            expected: Vec::new(),
            malformed: None,
            later_rejections: None,
            has_stopped: false,
            is_blank: true,
            rejection: None,
            rejected_case: None,
        }
    }

    /// Makes it go on after a wrong answer, and give every rejection but the first to `later_rejections`.
    /// Any other rejection still stops it, since the claims after that may belong to other cases.
    pub fn keep_going(&mut self, later_rejections: &'a mut dyn FnMut(Rejection)) {
        self.later_rejections = Some(later_rejections);
    }

    fn report(&mut self, case: Option<u64>, rejection: Rejection) {
        self.has_stopped =
            self.later_rejections.is_none() || !matches!(rejection, Rejection::WrongAnswer(_));
        match &mut self.later_rejections {
            Some(later_rejections) if self.rejection.is_some() => later_rejections(rejection),
            _ => (self.rejection, self.rejected_case) = (Some(rejection), case),
        }
    }

    /// Moves the next claim to `claim`, and says whether there was one. An error describes what
    /// was found in its place.
    fn read_claim(&mut self) -> Result<bool, String> {
        let result = self.claims.read(&mut self.claim);
        self.is_blank &= matches!(result, Ok(false));
        result.or_else(|error| match error {
            ClaimError::Malformed(found) => Err(found),
            ClaimError::Unreadable(error) => {
                self.report(None, Rejection::Unreadable(error));
                Ok(false)
            }
        })
    }

    /// Sees the values of the current case, chunk by chunk.
    pub(crate) fn watch<E: Element>(&mut self, header: Header, offset: u64, chunk: Chunk<'_, E>) {
        if !self.has_stopped && offset == 0 {
            self.open_case();
        }
        if !self.has_stopped && self.malformed.is_none() {
            self.checker.watch(header, offset, chunk);
        }
    }

    fn open_case(&mut self) {
        self.malformed = match self.read_claim() {
            Ok(true) if self.checker.parse(&self.claim) => None,
            Ok(true) => {
                Some(format!("{}, which is not {}", Excerpt::new(&self.claim), P::Checker::FORM))
            }
            Ok(false) => Some("no more answers".into()),
            Err(found) => Some(found),
        };
    }

    pub(crate) fn close_case(&mut self, case: u64, answer: &P::Answer) {
        if self.has_stopped || (self.malformed.is_none() && self.is_right(answer)) {
            return;
        }
        let expected = explained::<P>(answer, self.comparison);
        let message = |found: &str| format!("case {case}: expected {expected}, found {found}");
        let rejection = match &self.malformed {
            Some(malformed) => Rejection::WrongFormat(message(malformed)),
            None => Rejection::WrongAnswer(message(&self.describe_claim())),
        };
        self.report(Some(case), rejection);
    }

    fn is_right(&mut self, answer: &P::Answer) -> bool {
        match self.comparison {
            Comparison::Within(tolerance) => self.checker.accepts(answer, tolerance),
            Comparison::Exact => {
                self.expected.clear();
                answer.push_value(&mut self.expected, PLACES);
                self.claim == self.expected
            }
        }
    }

    /// A claim that has the right form, and what it amounts to.
    fn describe_claim(&self) -> String {
        let claim = String::from_utf8_lossy(&self.claim);
        let ellipsis = if claim.len() > SHOWN_LEN { "..." } else { "" };
        let remark = self.checker.remark().map(|remark| format!(" ({remark})"));
        format!("{claim:.SHOWN_LEN$}{ellipsis}{}", remark.unwrap_or_default())
    }

    pub(crate) fn close(&mut self, cases: u64) {
        if self.has_stopped {
            return;
        }
        let found = match self.read_claim() {
            Ok(false) => return,
            Ok(true) => Excerpt::new(&self.claim).to_string(),
            Err(found) => found,
        };
        let cases = counted(cases, "case");
        let message = format!("expected no more answers after {cases}, found {found}");
        self.report(None, Rejection::WrongFormat(message));
    }
}

/// The answer as `solve` prints it, with more places if `comparison` would refuse that.
pub(crate) fn printed<P: Statement>(answer: &P::Answer, comparison: Comparison) -> String {
    let mut text = Vec::new();
    answer.push_value(&mut text, places_for(comparison));
    String::from_utf8_lossy(&text).into_owned()
}

/// The answer and its reason.
pub(crate) fn explained<P: Statement>(answer: &P::Answer, comparison: Comparison) -> String {
    format!("{} ({})", printed::<P>(answer, comparison), P::Checker::reason(answer))
}

fn places_for(comparison: Comparison) -> u8 {
    let Comparison::Within(tolerance) = comparison else { return PLACES };
    let digits = tolerance.absolute.max(tolerance.relative).checked_ilog10().unwrap_or(0);
    MAX_PLACES.saturating_sub(digits as u8).max(PLACES)
}
