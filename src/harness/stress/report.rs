//! What a user is told about a failure.

use super::trial::{Expected, Failure, FailureKind};
use crate::escape::Escaped;
use crate::harness::counted;

/// Text is shown whole up to this many lines, of this many characters.
const MAX_LINES: usize = 20;
const MAX_WIDTH: usize = 160;

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Run { run: u64, seed: u64 },
    File,
}

/// How a failing input did when it was run again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Repeats {
    pub made: u64,
    pub failed: u64,
}

impl Repeats {
    pub(super) fn is_flaky(self) -> bool {
        self.failed < self.made
    }
}

/// A remark on a failure. The command line words it, since it may name a flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Note {
    Flaky(Repeats),
    /// Shrinking was cut short by a signal.
    Interrupted,
    /// Shrinking was cut short by its time limit.
    OutOfTime,
    /// The input is not in the statement's layout, and nothing simpler fails in that.
    Layout,
    /// The failure needs a large case, under a limit that is not the statement's.
    AssumedSize {
        size: u64,
        limit: u64,
    },
}

/// A failure, ready to be shown and saved.
pub(crate) struct Finding {
    /// In paragraphs.
    pub report: String,
    pub notes: Vec<Note>,
    pub input: Vec<u8>,
    /// The right answers, a line each.
    pub answers: String,
    /// Whether the report shows only part of the input.
    pub is_abridged: bool,
}

impl Finding {
    /// `shrunk` is the number of tokens before shrinking and the runs it took, if it helped.
    pub(super) fn new(
        origin: Origin,
        shrunk: Option<(u64, u64)>,
        Failure { kind, message, input, written }: Failure,
        Expected { answers, explained }: Expected,
        notes: Vec<Note>,
    ) -> Finding {
        let (shown_input, is_abridged) = shown(&input);
        let mut paragraphs = vec![
            format!(
                "{}: {message}\n{}\n",
                name(kind),
                history(origin, shrunk, token_count(&input))
            ),
            section("input", &shown_input),
            section("expected", &shown(explained.as_bytes()).0),
            section("output", &shown(&written.output).0),
        ];
        if written.error_len > 0 {
            paragraphs.push(error_section(&written.error_tail, written.error_len));
        }
        Finding { report: paragraphs.join("\n"), notes, input, answers, is_abridged }
    }
}

pub(super) fn token_count(text: &[u8]) -> u64 {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count() as u64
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

fn history(origin: Origin, shrunk: Option<(u64, u64)>, tokens: u64) -> String {
    let found = match origin {
        Origin::Run { run, seed } => format!("found on run {run} of seed {seed}"),
        Origin::File => "found on the given input".into(),
    };
    let Some((before, runs)) = shrunk else {
        return format!("{found}, which has {}", counted(tokens, "token"));
    };
    format!(
        "{found}; shrunk from {} to {tokens} in {}",
        counted(before, "token"),
        counted(runs, "run")
    )
}

fn section(title: &str, body: &str) -> String {
    if body.is_empty() { format!("{title}: none\n") } else { format!("{title}:\n{body}") }
}

fn error_section(tail: &[u8], len: u64) -> String {
    let text = String::from_utf8_lossy(tail);
    let lines: Vec<_> = text.lines().collect();
    let first = lines.len().saturating_sub(MAX_LINES / 2);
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
    let left_out = if count > MAX_LINES { MAX_LINES / 2..count - MAX_LINES / 4 } else { 0..0 };
    let (mut kept, mut is_abridged) = (String::new(), !left_out.is_empty());
    for (index, line) in text.lines().enumerate() {
        if !left_out.contains(&index) {
            kept += &(shown_line(line) + "\n");
            is_abridged |= line.chars().count() > MAX_WIDTH;
        } else if index == left_out.start {
            kept += &format!("... {} more lines ...\n", left_out.len());
        }
    }
    (kept, is_abridged)
}

fn shown_line(line: &str) -> String {
    let escaped = |part: &str| {
        part.split('\t').map(|field| Escaped(field).to_string()).collect::<Vec<_>>().join("\t")
    };
    if line.chars().count() <= MAX_WIDTH {
        return escaped(line);
    }
    let mut starts = line.char_indices().map(|(start, _)| start);
    let head = &line[..starts.nth(MAX_WIDTH * 3 / 8).unwrap_or(0)];
    let tail = &line[starts.nth_back(MAX_WIDTH / 8).unwrap_or(0)..];
    // Half a number would be taken for a whole one.
    let head = head.rsplit_once(' ').map_or(head, |(whole, _)| whole);
    let tail = tail.split_once(' ').map_or(tail, |(_, whole)| whole);
    format!("{} ... {}", escaped(head), escaped(tail))
}
