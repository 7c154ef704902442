//! Asks the user's checker about an output.

use super::error::RunError;
use super::helper::Attempt;
use super::jury::{Convention, JuryProgram, KATTIS_HINT, Mark, Ruling};
use super::show::section;
use super::verdict::Failure;
use crate::process::Data;

pub(crate) struct UserChecker<'a>(pub JuryProgram<'a>);

impl UserChecker<'_> {
    /// Judges `output`. `answer` is the trusted one, with the words that name its origin.
    ///
    /// A checker that rejects the trusted answer too may be broken, so that is an error.
    pub(super) fn judge(
        &self,
        input: &Data,
        output: &Data,
        answer: Option<(&Data, &str)>,
        attempt: Attempt<'_>,
    ) -> Result<Option<Box<Failure>>, RunError> {
        let empty = Data::default();
        let ruling = self.check(input, output, answer.map_or(&empty, |it| it.0), attempt)?;
        if ruling.mark == Mark::Accepted {
            return Ok(None);
        }
        let Some((answer, origin)) = answer else {
            return self.failure_without_answer(ruling, input, output, attempt);
        };
        let control = self.check(input, answer, answer, attempt)?;
        // Points are a share of the test, or a percentage.
        if matches!(control.mark, Mark::Accepted | Mark::Points(1.0 | 100.0)) {
            return self.0.failure(ruling, Some(control.mark), input);
        }
        let mut what = format!("does not accept {origin}: {}", control.reason);
        // The header that Kattis validators share asserts that it got their arguments.
        if self.0.convention == Convention::Testlib && control.is_assertion {
            what += KATTIS_HINT;
        }
        let mut failure = self.0.helper.blame(what, input, control.stderr);
        failure.remarks.push(section("trusted answer", answer, None)?.text);
        Err(RunError::Helper(failure))
    }

    /// A checker that compares the output with ANSWER rejects a right one if ANSWER is empty. It gives
    /// itself away by accepting the output as its own answer.
    fn failure_without_answer(
        &self,
        ruling: Ruling,
        input: &Data,
        output: &Data,
        attempt: Attempt<'_>,
    ) -> Result<Option<Box<Failure>>, RunError> {
        let accepts_copy = || match self.check(input, output, output, attempt) {
            Err(RunError::Helper(_)) => Ok(false),
            control => control.map(|control| control.mark == Mark::Accepted),
        };
        if !output.is_empty() && accepts_copy()? {
            let what =
                "needs a trusted answer, and there is none; give a brute force or answer files";
            return Err(RunError::Helper(self.0.helper.blame(what, input, ruling.stderr)));
        }
        self.0.failure(ruling, None, input)
    }

    fn check(
        &self,
        input: &Data,
        output: &Data,
        answer: &Data,
        attempt: Attempt<'_>,
    ) -> Result<Ruling, RunError> {
        let (call, empty) = (self.0.call(input, output, answer)?, Data::default());
        let stdin = if self.0.convention == Convention::Kattis { output } else { &empty };
        self.0.ruling(&call, call.helper.run(stdin, attempt)?, input)
    }
}
