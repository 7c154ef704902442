//! Tells the user how a stress test ended.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::{Value, json};

use super::arguments::Arguments;
use super::record::{self, Replay};
use super::summary;
use crate::Problem;
use crate::base::output::print;
use crate::base::text::counted;
use crate::cli::input_path::InputPath;
use crate::cli::judging::{ResultFormat, wording};
use crate::cli::{Exit, after_writing, eprint_line, fail};
use crate::judge::{Role, RunError};
use crate::process::Data;
use crate::stress::{Finding, Note, Report, Tally};

const FOUND: u8 = 1;

/// In bytes. JSON has `null` for a longer input or output, and the input is saved instead.
const MAX_JSON_TEXT: u64 = 1 << 20;

/// What the result is made of, besides the finding.
pub(super) struct Presenter<'a> {
    pub arguments: &'a Arguments,
    pub seed: u64,
    pub built_in: Option<Problem>,
    pub tally: Tally,
    pub replay: Replay,
}

impl Presenter<'_> {
    pub fn present(&self, result: Result<Option<Finding>, RunError>) -> ExitCode {
        let Presenter { arguments, seed, ref tally, .. } = *self;
        match result {
            Ok(Some(finding)) => self.found(finding),
            Ok(None) if self.is_json() => self.print_json(json!({"verdict": "ok"})).into(),
            Ok(None) => {
                after_writing(wording::print_styled(&summary::text(arguments, tally, seed))).into()
            }
            Err(error) => {
                let message = self.report_error(error);
                if self.is_json() {
                    self.print_json(json!({"verdict": "error", "message": message}));
                }
                Exit::Error.into()
            }
        }
    }

    fn is_json(&self) -> bool {
        self.arguments.judge.format == ResultFormat::Jsonl
    }

    /// Prints one object, of `fields` and the summary's.
    fn print_json(&self, fields: Value) -> Exit {
        let objects = [fields, summary::json(&self.tally, self.seed)];
        let all: Value = objects.iter().flat_map(Value::as_object).flat_map(Clone::clone).collect();
        after_writing(print(format!("{all}\n")))
    }

    fn found(&self, Finding { origin, failure, report, notes, error }: Finding) -> ExitCode {
        let refusals =
            summary::refusals(self.arguments, &self.tally).filter(|_| self.tally.refused > 0);
        let refusals = refusals.map(|text| text + " before this one");
        let notes: Vec<_> = notes.iter().map(worded).chain(refusals).collect();
        let folder = self.arguments.save.as_deref();
        let report_error = || error.map(|error| self.report_error(error));
        let (printed, error) = match self.is_json() {
            false => {
                let text = self.full_text(&report, &notes, folder);
                (after_writing(wording::print_styled(&text)), report_error())
            }
            true => {
                let error = report_error();
                let saved = self.save(&report, folder);
                let printed = self.print_json(json!({
                    "verdict": failure.kind.name(),
                    "message": failure.message,
                    "found_on": summary::origin(&origin),
                    "input": json_text(&report.input),
                    "expected": report.answer.as_ref().and_then(json_text),
                    "output": json_text(&failure.stdout),
                    "dialogue": failure.dialogue.as_ref().map(ToString::to_string),
                    "stderr": String::from_utf8_lossy(&failure.stderr.bytes),
                    "notes": notes,
                    "saved": saved.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
                    "repeat": self.repeat(),
                    "error": error,
                }));
                (printed, error)
            }
        };
        match (printed, error) {
            (Exit::Done, None) => ExitCode::from(FOUND),
            _ => Exit::Error.into(),
        }
    }

    /// Prints the error, and returns its first line.
    fn report_error(&self, error: RunError) -> String {
        let message = match error {
            RunError::Stopped if self.arguments.input.is_some() => "interrupted".into(),
            RunError::Stopped => {
                let message = format!("interrupted: {}", summary::so_far(&self.tally, self.seed));
                eprint_line(&message);
                return message;
            }
            RunError::Start(error) => error.to_string(),
            RunError::Other(message) => message,
            RunError::Helper(failure) => {
                let has_bounds =
                    self.arguments.problem.is_some() && self.arguments.generator.is_none();
                let hint = (failure.role == Role::Brute && has_bounds).then(|| {
                    "if the brute force is not meant for such an input, narrow the bounds, as in \
                     --set n=1..10"
                        .into()
                });
                // What is in `--save` becomes a test, and these helpers' inputs may not be valid.
                let is_valid = !matches!(failure.role, Role::Generator | Role::Validator);
                let folder = self.arguments.save.as_deref().filter(|_| is_valid);
                match Report::of_helper(*failure) {
                    Ok(report) => self.full_text(&report, hint.as_slice(), folder),
                    Err(error) => return self.report_error(error.into()),
                }
            }
        };
        fail(message.trim_end());
        message.lines().next().unwrap_or_default().into()
    }

    fn full_text(&self, report: &Report, notes: &[String], folder: Option<&Path>) -> String {
        let mut text = format!("{}\n", report.text);
        text.extend(notes.iter().map(|note| format!("note: {note}\n\n")));
        let saved: Vec<_> =
            self.save(report, folder).iter().map(|path| InputPath(path).to_string()).collect();
        if !saved.is_empty() {
            text += &format!("saved: {}\n", saved.join(" and "));
        }
        text + &format!("repeat: {}\n", self.repeat())
    }

    /// Saves the input in `folder`, or without one in the temporary folder if the report abridges
    /// it. Returns the files.
    fn save(&self, report: &Report, folder: Option<&Path>) -> Vec<PathBuf> {
        let Presenter { arguments, seed, .. } = *self;
        if !report.is_abridged && folder.is_none() {
            return Vec::new();
        }
        let (input, answer) = (&report.input, report.answer.as_ref());
        if let Some(files) = folder.and_then(|folder| record::find_saved(input, answer, folder)) {
            return files;
        }
        let folder = folder.map_or_else(tempfile::env::temp_dir, Path::to_owned);
        let name = match arguments.input {
            Some(_) => format!("{}-shrunk", self.name()),
            None => format!("{}-{seed}", self.name()),
        };
        or_report(record::save(input, answer, &folder, &name), &folder)
    }

    /// What the names of saved files start with.
    fn name(&self) -> &'static str {
        self.built_in.map_or("stress", Problem::name)
    }

    fn repeat(&self) -> String {
        let folder = tempfile::env::temp_dir();
        let keep = |input: &Data| {
            let name = format!("{}-input", self.name());
            or_report(record::save(input, None, &folder, &name), &folder).pop()
        };
        self.replay.command_line(self.arguments, self.seed, keep)
    }
}

/// A failure to save does not hide the report.
fn or_report(saved: io::Result<Vec<PathBuf>>, folder: &Path) -> Vec<PathBuf> {
    let report = |error: &io::Error| {
        eprint_line(format_args!("error: {}: cannot save: {error}", InputPath(folder)));
    };
    saved.inspect_err(report).unwrap_or_default()
}

fn json_text(text: &Data) -> Option<String> {
    let bytes = (text.len() <= MAX_JSON_TEXT).then(|| text.load().ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn worded(note: &Note) -> String {
    match *note {
        Note::Flaky { failed, repeats } => format!(
            "the program fails only sometimes: in {failed} of {} on one input",
            counted(repeats, "repeat")
        ),
        Note::Interrupted => "shrinking was interrupted".into(),
        Note::OutOfTime => "shrinking ran out of time; --shrink-time gives it more".into(),
        Note::TooLarge => {
            "the input is too large for its values to be shrunk in memory, and no small generated \
             input fails"
                .into()
        }
        Note::NoFormat => "give a schema as PROBLEM, and the input will be shrunk".into(),
        Note::NoOracle => "give --brute or --checker, and the input will be shrunk".into(),
        Note::Layout => {
            "nothing simpler fails in the statement's layout; the file's own layout or spelling \
             may be the cause"
                .into()
        }
        Note::AssumedSize { size, limit } => format!(
            "this failure has N = {size}. The statement sets no bounds: N up to {limit} is \
             casemill's own choice. If your judge's N is smaller, say so, as in --size 1..{}",
            10u64.pow((size - 1).ilog10()),
        ),
        Note::Advice(ref advice) => wording::advice(advice),
    }
}
