//! `check` with a schema: compares OUTPUT with ANSWER, as `stress` compares two outputs.

use std::io::{self, Read};

use super::task::Task;
use super::verdict::{CheckResult, ResultCode};
use crate::base::error::{Cause, Error, ErrorKind};
use crate::base::text::counted;
use crate::cases::{CaseReader, InputFormat};
use crate::cli::reading::COUNTED_WITH_SCHEMA;
use crate::decode;
use crate::input::read_failure;
use crate::judge::compare::{Compared, DifferenceKind, Rules, compare};
use crate::schema::Schema;
use crate::solve::Tuning;

/// How the two files are compared.
#[derive(Clone, Copy)]
pub(super) struct Comparing {
    pub rules: Rules,
    /// Whether a tolerance was given, which says that the answers are real even if all are whole.
    pub has_tolerance: bool,
}

impl Task<'_> {
    /// The verdict and the number of cases. An error is the reason for a FAIL.
    pub fn compare(
        &self,
        schema: &Schema,
        comparing: Comparing,
        remarks: &mut Vec<String>,
    ) -> Result<(CheckResult, u64), String> {
        let answer_path =
            self.answer.ok_or("a schema has no solver, so it needs an ANSWER file")?;
        if self.options.counted {
            return Err(COUNTED_WITH_SCHEMA.into());
        }
        let reader = CaseReader {
            format: InputFormat::Schema(schema),
            input: &mut self.input.reader()?,
            options: &self.options,
            tuning: &Tuning::new(self.backend),
            notify: &mut |notice| remarks.push(self.input.remark(&notice)),
        };
        let cases = reader.count().map_err(|error| self.input.describe(&error))?;

        let mut answer = UntilFailure::new(decode(answer_path.reader()?));
        let mut output = UntilFailure::new(decode(self.open_output()?));
        let compared = compare(&mut answer, &mut output, comparing.rules);
        let compared = compared.map_err(|error| error.to_string())?;
        if let Some(cause) = answer.failure {
            return Err(answer_path.describe(&cause.into()));
        }
        if compared.answer_tokens < cases.max(1) {
            return Err(format!(
                "too little to compare: the answer file {answer_path} has {} for {}; did its program \
                 write to another file, or answer only the first case?",
                counted(compared.answer_tokens, "token"),
                counted(cases, "case")
            ));
        }
        let verdict = match output.failure.map(Error::from) {
            Some(error) if error.kind() == ErrorKind::Input => {
                CheckResult::new(ResultCode::WrongFormat, self.output.describe(&error))
            }
            Some(error) => return Err(self.output.describe(&error)),
            None => self.missing_output().unwrap_or(verdict(compared, comparing, cases)),
        };
        Ok((verdict, cases))
    }
}

fn verdict(compared: Compared, comparing: Comparing, cases: u64) -> CheckResult {
    let are_real = comparing.has_tolerance || compared.has_fraction;
    let Some(difference) = compared.mixed.filter(|_| !are_real).or(compared.difference) else {
        return CheckResult::new(ResultCode::Ok, counted(cases, "case"));
    };
    let place = match difference.answer_line {
        Some(line) if compared.answer_lines == cases => format!("case {}: ", line + 1),
        Some(line) => format!("line {} of the answer: ", line + 1),
        None => String::new(),
    };
    let advice = match difference.kind {
        DifferenceKind::LetterCase => "; if the case of letters does not matter, add --ignore-case",
        DifferenceKind::Near | DifferenceKind::Spelling => {
            "; every answer is whole, so it must match exactly unless you add --tolerance"
        }
        DifferenceKind::Token | DifferenceKind::Spacing => "",
    };
    let code = if difference.kind.is_in_format() {
        ResultCode::WrongFormat
    } else {
        ResultCode::WrongAnswer
    };
    CheckResult::new(code, format!("{place}{}{advice}", difference.message))
}

/// Ends at a failure, and keeps it. So it is known which file failed, and the other is still read.
struct UntilFailure<R> {
    reader: R,
    failure: Option<Cause>,
}

impl<R> UntilFailure<R> {
    fn new(reader: R) -> UntilFailure<R> {
        UntilFailure { reader, failure: None }
    }
}

impl<R: Read> Read for UntilFailure<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).or_else(|error| {
            self.failure = Some(read_failure(error));
            Ok(0)
        })
    }
}
