//! Says which outputs are right.
//!
//! The trusted answer is the test's own, or else the brute force's, or else the built-in solver's.
//! An output is judged by the user's checker, or else by comparison with that answer. A built-in
//! problem without either helper has its own checker.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::brute::Brute;
use super::checker::UserChecker;
use super::compare::{Compared, Rules, compare};
use super::error::RunError;
use super::helper::Attempt;
use super::solver::BuiltInSolver;
use super::tokens::count_tokens;
use super::verdict::{Failure, FailureKind, Verdict};
use crate::base::escape::Escaped;
use crate::base::sync::lock;
use crate::process::Data;

/// An input, and what is known of its answer. Its clones share an answer that has been worked out.
#[derive(Clone)]
pub(crate) struct Test {
    pub input: Data,
    /// From a file beside the input.
    pub given_answer: Option<Data>,
    /// `Some(None)` if the brute force has been given its full time, and did not finish.
    computed_answer: Arc<Mutex<Option<Option<Data>>>>,
}

impl Test {
    pub fn new(input: Data, given_answer: Option<Data>) -> Test {
        Test { input, given_answer, computed_answer: Arc::default() }
    }

    /// The trusted answer, if it can be had without running anything.
    pub fn known_answer(&self) -> Option<Data> {
        self.given_answer.clone().or_else(|| lock(&self.computed_answer).clone().flatten())
    }

    /// The test's files are not copied. A program that wrote its output to the answer's file as well
    /// would be compared with itself.
    pub(super) fn require_unchanged(&self) -> Result<(), RunError> {
        let mut files = self.given_answer.iter().chain([&self.input]);
        let Some(path) = files.find_map(Data::changed_path) else { return Ok(()) };
        Err(RunError::Other(format!(
            "{} changed while its test was run, and may need to be restored; does a program write \
             to it, as with freopen?",
            Escaped(path.display())
        )))
    }

    pub(super) fn forget_computed_answer(&self) {
        *lock(&self.computed_answer) = None;
    }
}

/// A test that an [`Oracle`] is asked about.
pub(super) struct OracleRequest<'a> {
    pub test: &'a Test,
    /// Whether the brute force may pass over an input that would probably take it too long.
    pub may_skip: bool,
    pub attempt: Attempt<'a>,
}

pub(crate) struct Oracle<'a> {
    built_in: Option<BuiltInSolver>,
    brute: Option<Brute<'a>>,
    checker: Option<UserChecker<'a>>,
    rules: Rules,
    /// Whether the answers are known not to be always whole.
    are_answers_real: AtomicBool,
    /// Whether no more runs will come that could show that.
    is_settled: AtomicBool,
}

impl<'a> Oracle<'a> {
    pub fn new(
        built_in: Option<BuiltInSolver>,
        brute: Option<Brute<'a>>,
        checker: Option<UserChecker<'a>>,
        rules: Rules,
        are_answers_real: bool,
    ) -> Oracle<'a> {
        let (are_answers_real, is_settled) = (are_answers_real.into(), false.into());
        Oracle { built_in, brute, checker, rules, are_answers_real, is_settled }
    }

    /// Whether the answers are known not to be always whole. If so, every run that was
    /// [`Verdict::Undecided`] was right.
    pub fn are_answers_real(&self) -> bool {
        self.are_answers_real.load(Relaxed)
    }

    /// Looks for a fraction in the answer of a test whose output is not compared, as after a crash.
    pub fn look_for_fraction(&self, test: &Test) -> Result<(), RunError> {
        match test.given_answer.as_ref().filter(|_| !self.are_answers_real()) {
            Some(answer) => self.compare(answer, &Data::default()).map(drop),
            None => Ok(()),
        }
    }

    /// From now on, what would be [`Verdict::Undecided`] is a failure.
    pub fn settle(&self) {
        self.is_settled.store(true, Relaxed);
    }

    pub(super) fn has_brute(&self) -> bool {
        self.brute.is_some()
    }

    pub(super) fn has_checker(&self) -> bool {
        self.checker.is_some()
    }

    pub(super) fn judges_any_input(&self) -> bool {
        self.built_in.is_some() || self.has_brute() || self.has_checker()
    }

    /// The built-in problem's own checker, unless a helper replaces it.
    fn own_checker(&self) -> Option<&BuiltInSolver> {
        self.built_in.as_ref().filter(|_| self.brute.is_none() && self.checker.is_none())
    }

    /// The trusted answer, if there is one. The brute force gets its full time.
    pub fn answer(&self, test: &Test) -> Result<Option<Data>, RunError> {
        self.answer_to(&OracleRequest { test, may_skip: false, attempt: Attempt::ORDINARY })
    }

    /// The trusted answer for a person to read. A built-in problem's has a reason for each case.
    pub fn explained_answer(&self, test: &Test) -> Result<Option<Data>, RunError> {
        match self.own_checker() {
            Some(solver) => solver.answer(&test.input, true).map(Some),
            None => Ok(test.known_answer()),
        }
    }

    pub(super) fn answer_to(&self, request: &OracleRequest<'_>) -> Result<Option<Data>, RunError> {
        let Test { input, given_answer, computed_answer } = request.test;
        if given_answer.is_some() {
            return Ok(given_answer.clone());
        }
        // Other runs on the same test wait here, so that the brute force runs once.
        let mut computed = lock(computed_answer);
        if let Some(answer) = &*computed {
            return Ok(answer.clone());
        }
        let answer = match (&self.brute, &self.built_in) {
            (Some(brute), _) => brute.answer(input, request.may_skip, request.attempt)?,
            (None, Some(solver)) => Some(solver.answer(input, false)?),
            (None, None) => None,
        };
        if answer.is_some() || !request.may_skip {
            *computed = Some(answer.clone());
        }
        Ok(answer)
    }

    /// Why a test's own answer is wrong, if the built-in problem's checker can tell.
    pub fn wrong_answer_file(&self, test: &Test) -> Result<Option<String>, RunError> {
        let Some((solver, answer)) = self.own_checker().zip(test.given_answer.as_ref()) else {
            return Ok(None);
        };
        Ok(solver.judge(&test.input, answer)?.map(|failure| failure.message))
    }

    /// How the brute force's output differs from the test's own answer. `Ok(None)` if it does not,
    /// and if either is missing.
    pub fn brute_disagreement(&self, test: &Test) -> Result<Option<String>, RunError> {
        let Some(brute) = self.brute.as_ref().filter(|_| test.given_answer.is_some()) else {
            return Ok(None);
        };
        let Some(output) = brute.answer(&test.input, true, Attempt::ORDINARY)? else {
            return Ok(None);
        };
        let request = OracleRequest { test, may_skip: false, attempt: Attempt::ORDINARY };
        Ok(match self.judge(&request, &output)?.0 {
            Verdict::Failed(failure) if failure.kind == FailureKind::WrongAnswer => {
                Some(failure.message)
            }
            _ => None,
        })
    }

    /// The verdict on `output`, and how many tokens it rests on, unless the built-in checker gave it.
    pub(super) fn judge(
        &self,
        request: &OracleRequest<'_>,
        output: &Data,
    ) -> Result<(Verdict, Option<u64>), RunError> {
        let (test, input) = (request.test, &request.test.input);
        if let Some(solver) = self.own_checker() {
            return Ok((
                solver.judge(input, output)?.map_or(Verdict::Right, Verdict::Failed),
                None,
            ));
        }
        let answer = self.answer_to(request)?;
        let checker = match (&self.checker, &answer) {
            (None, Some(answer)) => return self.compare(answer, output),
            (Some(checker), _) if answer.is_some() || self.brute.is_none() => checker,
            _ => return Ok((Verdict::Unjudged, None)),
        };
        let origin = match (&test.given_answer, &self.brute) {
            (Some(_), _) => "the test's answer".into(),
            (None, Some(brute)) => format!("the output of the brute force {}", brute.program()),
            (None, None) => "the built-in solver's answer".into(),
        };
        // A checker that needs no answer is given an empty file, which is not meant to pass.
        let trusted =
            answer.as_ref().filter(|answer| test.given_answer.is_none() || !answer.is_empty());
        let trusted = trusted.map(|answer| (answer, origin.as_str()));
        let failure = checker.judge(input, output, trusted, request.attempt)?;
        // What a checker has judged is the output, however short the answer is.
        let tokens = count_tokens(&mut output.reader()?)?;
        Ok((failure.map_or(Verdict::Right, Verdict::Failed), Some(tokens)))
    }

    fn compare(&self, answer: &Data, output: &Data) -> Result<(Verdict, Option<u64>), RunError> {
        let Compared { difference, mixed, has_fraction, answer_tokens, .. } =
            compare(&mut answer.reader()?, &mut output.reader()?, self.rules)?;
        self.are_answers_real.fetch_or(has_fraction, Relaxed);
        let verdict = match (difference, mixed.filter(|_| !self.are_answers_real())) {
            (Some(difference), _) => Verdict::Failed(Failure::of_difference(difference)),
            (None, None) => Verdict::Right,
            (None, Some(mixed)) if self.is_settled.load(Relaxed) => {
                Verdict::Failed(Failure::of_difference(mixed))
            }
            (None, Some(mixed)) => Verdict::Undecided(Failure::of_difference(mixed)),
        };
        Ok((verdict, Some(answer_tokens)))
    }
}
