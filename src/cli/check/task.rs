//! Opens the files of `check`, judges them, and reports.

use std::io::{self, Read};
use std::process::ExitCode;

use super::list::List;
use super::schema::Comparing;
use super::verdict::{CheckResult, Protocol, ResultCode};
use crate::base::output::eprint_line;
use crate::base::text::counted;
use crate::cli::input_path::InputPath;
use crate::judge::builtin::{AnswerChecker, Comparison, Rejection};
use crate::judge::observer::check;
use crate::problems::testing::Statement;
use crate::problems::{Problem, with_solver};
use crate::schema::Schema;
use crate::simd::Backend;
use crate::solve::{Options, Tuning};

pub(super) struct Task<'a> {
    pub input: InputPath<'a>,
    pub output: InputPath<'a>,
    pub answer: Option<InputPath<'a>>,
    pub protocol: Protocol<'a>,
    pub lists_all: bool,
    pub options: Options,
    pub backend: Backend,
}

/// Where the right answers come from.
pub(super) enum AnswerSource {
    Solver(Problem, Comparison),
    AnswerFile(Box<Schema>, Comparing),
}

impl Task<'_> {
    /// A failure to set up `answer_source` reaches the protocol's file, as any other FAIL does.
    pub fn run(&self, answer_source: Result<AnswerSource, String>) -> ExitCode {
        let (mut list, mut remarks) = (List::new(), Vec::new());
        let files = [self.input, self.output].into_iter().chain(self.answer);
        let standard_inputs = files.filter(|file| file.is_standard_input()).count();
        let judged = answer_source.and_then(|answer_source| match answer_source {
            _ if standard_inputs > 1 => Err("only one file can be standard input".into()),
            AnswerSource::Solver(problem, comparison) => {
                with_solver!(problem, P => self.judge::<P>(comparison, &mut list, &mut remarks))
            }
            AnswerSource::AnswerFile(schema, comparing) => {
                self.compare(&schema, comparing, &mut remarks)
            }
        });
        let (verdict, cases) =
            judged.unwrap_or_else(|why| (CheckResult::new(ResultCode::Fail, why), 0));
        list.count(verdict.code);
        // Judging systems read the verdict from the start of standard error.
        let (code, exit) = verdict.deliver(self.protocol);
        let summary = (self.lists_all && code != ResultCode::Fail).then(|| list.print(cases));
        remarks.iter().chain(&summary).for_each(eprint_line);
        exit
    }

    /// The verdict and the number of cases. An error is the reason for a FAIL.
    fn judge<P: Statement>(
        &self,
        comparison: Comparison,
        list: &mut List,
        remarks: &mut Vec<String>,
    ) -> Result<(CheckResult, u64), String> {
        let (mut input, output) = (self.input.reader()?, &mut self.open_output()?);
        let mut answer = self.answer.map(InputPath::reader).transpose()?;

        let mut list_later = |rejection| list.push(&self.verdict_on(rejection));
        let mut judges = vec![AnswerChecker::<P>::new(output, comparison, self.backend)];
        if self.lists_all {
            judges[0].keep_going(&mut list_later);
        }
        judges.extend(
            answer.as_mut().map(|answer| AnswerChecker::new(answer, comparison, self.backend)),
        );
        let notify = &mut |notice| remarks.push(self.input.remark(&notice));
        let cases =
            check(&mut input, &mut judges, &self.options, &Tuning::new(self.backend), notify)
                .map_err(|error| self.input.describe(&error))?;

        // A judging system that has no answer file passes an empty one.
        let answer_judge = judges.get_mut(1).filter(|judge| !judge.is_blank);
        if let Some((path, rejection)) =
            self.answer.zip(answer_judge.and_then(|judge| judge.rejection.take()))
        {
            return Err(match rejection {
                Rejection::Unreadable(error) => path.describe(&error),
                Rejection::WrongAnswer(why) | Rejection::WrongFormat(why) => {
                    format!("the answer file {path} is wrong: {why}")
                }
            });
        }
        let rejection = judges[0].rejection.take().map(|rejection| self.verdict_on(rejection));
        let verdict = self.missing_output().or(rejection);
        Ok((verdict.unwrap_or(CheckResult::new(ResultCode::Ok, counted(cases, "case"))), cases))
    }

    /// A missing OUTPUT reads as empty. The other files are still judged, since a FAIL outranks it.
    pub fn open_output(&self) -> Result<Box<dyn Read>, String> {
        match self.missing_output() {
            Some(_) => Ok(Box::new(io::empty())),
            None => Ok(Box::new(self.output.reader()?)),
        }
    }

    pub fn missing_output(&self) -> Option<CheckResult> {
        let why = format!("the output file {} does not exist", self.output);
        (!self.output.is_standard_input() && matches!(self.output.0.try_exists(), Ok(false)))
            .then(|| CheckResult::new(ResultCode::WrongFormat, why))
    }

    fn verdict_on(&self, rejection: Rejection) -> CheckResult {
        match rejection {
            Rejection::WrongAnswer(why) => CheckResult::new(ResultCode::WrongAnswer, why),
            Rejection::WrongFormat(why) => CheckResult::new(ResultCode::WrongFormat, why),
            Rejection::Unreadable(error) => {
                CheckResult::new(ResultCode::Fail, self.output.describe(&error))
            }
        }
    }
}
