//! What a user is told about a failure.

use super::input::Input;
use super::trial::{Failure, FailureKind, RunError, Subject};
use crate::harness::counted;
use crate::harness::judge::{Comparison, explained, printed};
use crate::harness::observer::Record;
use crate::problem::kit::Kit;

/// Text is shown whole up to this many lines, of this many characters.
const MOST_LINES: usize = 20;
const WIDEST_LINE: usize = 160;

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Run { run: u64, seed: u64 },
    File,
}

pub(super) struct Shrinking {
    pub values_before: u64,
    pub runs: u64,
    pub has_improved: bool,
    /// Whether it ran out of steps, and not out of time.
    pub is_complete: bool,
}

/// How a failing input did when it was run again.
#[derive(Clone, Copy, Default)]
pub(super) struct Repeats {
    pub made: u64,
    pub failed: u64,
}

impl Repeats {
    pub fn is_steady(self) -> bool {
        self.failed == self.made
    }
}

/// A failure, ready to be shown and saved.
pub(crate) struct Finding {
    /// In paragraphs.
    pub report: String,
    pub input: Vec<u8>,
    /// The right answers, a line each.
    pub answers: String,
    /// Whether the report shows only part of the input.
    pub is_abridged: bool,
}

impl Finding {
    pub(super) fn new<K: Kit>(
        subject: &Subject<'_>,
        origin: Origin,
        input: &Input,
        failure: Failure,
        shrinking: Shrinking,
        repeats: Repeats,
    ) -> Result<Finding, RunError> {
        let record = Record::<K>::of(&failure.input, subject.counted, &subject.tuning, &mut |_| {});
        let answers = record.map_err(RunError::Judge)?.answers;
        let lines = |line: fn(&K::Answer, Comparison) -> String| -> String {
            answers.iter().map(|answer| line(answer, subject.comparison) + "\n").collect()
        };

        let (shown_input, is_abridged) = shown(&failure.input);
        let mut paragraphs = vec![
            format!(
                "{}: {}\n{}\n",
                name(failure.kind),
                failure.complaint,
                history(origin, input, &shrinking)
            ),
            section("input", &shown_input),
            section("expected", &shown(lines(explained::<K>).as_bytes()).0),
            section("output", &shown(&failure.written.output).0),
        ];
        if failure.written.error_len > 0 {
            paragraphs.push(error_section(&failure.written.error_tail, failure.written.error_len));
        }
        let mut notes = Vec::new();
        if !repeats.is_steady() {
            notes.push(format!(
                "the program fails only sometimes: in {} of {} on one input",
                repeats.failed,
                counted(repeats.made, "repeat")
            ));
        }
        if !shrinking.is_complete {
            let stopped = match subject.guard.is_interrupted() {
                true => "was interrupted",
                false => "ran out of time; --shrink-time gives it more",
            };
            notes.push(format!("shrinking {stopped}"));
        } else if !shrinking.has_improved && input.text::<K>() != failure.input {
            let cause = "the file's own layout or spelling may be the cause";
            notes.push(format!("nothing simpler fails in the statement's layout; {cause}"));
        }
        let largest = input.cases.iter().max_by_key(|case| case.values.len());
        notes.extend(largest.and_then(|case| K::caveat(case.header, &input.bounds)));
        paragraphs.extend(notes.iter().map(|note| format!("note: {note}\n")));
        let report = paragraphs.join("\n");
        Ok(Finding { report, input: failure.input, answers: lines(printed::<K>), is_abridged })
    }
}

fn name(kind: FailureKind) -> &'static str {
    match kind {
        FailureKind::WrongAnswer => "wrong answer",
        FailureKind::WrongFormat => "wrong output format",
        FailureKind::Crash(_) => "crash",
        FailureKind::TimeOut => "time-out",
        FailureKind::Flood => "flood of output",
    }
}

fn history(origin: Origin, input: &Input, shrinking: &Shrinking) -> String {
    let found = match origin {
        Origin::Run { run, seed } => format!("found on run {run} of seed {seed}"),
        Origin::File => "found on the given input".into(),
    };
    let (before, runs) =
        (counted(shrinking.values_before, "value"), counted(shrinking.runs, "run"));
    match shrinking.has_improved {
        true => format!("{found}; shrunk from {before} to {} in {runs}", input.value_count()),
        false => format!("{found}, which has {before}"),
    }
}

fn section(title: &str, body: &str) -> String {
    if body.is_empty() { format!("{title}: none\n") } else { format!("{title}:\n{body}") }
}

fn error_section(tail: &[u8], len: u64) -> String {
    let text = String::from_utf8_lossy(tail);
    let lines: Vec<_> = text.lines().collect();
    let first = lines.len().saturating_sub(MOST_LINES / 2);
    let body: String = lines[first..].iter().map(|line| shown_line(line) + "\n").collect();
    match first == 0 && tail.len() as u64 == len {
        true => section("standard error", &body),
        false => section(&format!("standard error, the end of {len} bytes"), &body),
    }
}

/// `text` made safe for a terminal and short, and whether that left anything out.
fn shown(text: &[u8]) -> (String, bool) {
    let text = String::from_utf8_lossy(text);
    let count = text.lines().count();
    let left_out = if count > MOST_LINES { MOST_LINES / 2..count - MOST_LINES / 4 } else { 0..0 };
    let (mut kept, mut is_abridged) = (String::new(), !left_out.is_empty());
    for (index, line) in text.lines().enumerate() {
        if !left_out.contains(&index) {
            kept += &(shown_line(line) + "\n");
            is_abridged |= line.chars().count() > WIDEST_LINE;
        } else if index == left_out.start {
            kept += &format!("... {} more lines ...\n", left_out.len());
        }
    }
    (kept, is_abridged)
}

fn shown_line(line: &str) -> String {
    let escaped = |part: &str| -> String {
        let escape = |character: char| match character.is_control() && character != '\t' {
            true => character.escape_default().to_string(),
            false => character.into(),
        };
        part.chars().map(escape).collect()
    };
    if line.chars().count() <= WIDEST_LINE {
        return escaped(line);
    }
    let mut starts = line.char_indices().map(|(start, _)| start);
    let head = &line[..starts.nth(WIDEST_LINE * 3 / 8).unwrap_or(0)];
    let tail = &line[starts.nth_back(WIDEST_LINE / 8).unwrap_or(0)..];
    // Half a number would be taken for a whole one.
    let head = head.rsplit_once(' ').map_or(head, |(whole, _)| whole);
    let tail = tail.split_once(' ').map_or(tail, |(_, whole)| whole);
    format!("{} ... {}", escaped(head), escaped(tail))
}
