//! What comes of a solution and an interactor that talk through pipes.
#![cfg_attr(windows, allow(dead_code, reason = "Windows runs no interactor"))]

use std::collections::VecDeque;
use std::fmt;

use super::execution::Execution;
use crate::base::escape::Escaped;

/// This many bytes are kept of a dialogue's start, and as many of its end.
const KEPT_BYTES: usize = 2 << 10;

/// This many lines are shown of a dialogue's start, and as many of its end.
const SHOWN_LINES: usize = 15;

/// A longer line is cut.
const SHOWN_CHARACTERS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Solution,
    Interactor,
}

pub(crate) struct Interaction {
    /// If one side fails, the other is not waited for, and ends as cancelled.
    pub solution: Execution,
    pub interactor: Execution,
    /// The side that ended first. The other may have failed only because of that. A solution has ended
    /// once it closes its output, but an interactor that exits without waiting for more came first.
    pub ended_first: Side,
    /// Who waited, if the solution timed out while both were alive and that is known.
    pub waiting: Option<Waiting>,
    pub dialogue: Dialogue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Waiting {
    /// The interactor waited for a solution that was busy, or had not read what it was sent.
    Interactor,
    /// The solution waited for an interactor that had not read what it was sent.
    Solution,
    /// A deadlock: each had read all that it was sent, and neither was working.
    Both,
}

/// The start and the end of what the two sides said. It prints with `>` before each line of the
/// solution, and `<` before each line of the interactor.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dialogue {
    start: Vec<(Side, u8)>,
    end: VecDeque<(Side, u8)>,
    total_len: u64,
}

impl Dialogue {
    pub(super) fn add(&mut self, side: Side, bytes: &[u8]) {
        self.total_len += bytes.len() as u64;
        let (first, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.start.len()));
        self.start.extend(first.iter().map(|&byte| (side, byte)));
        self.end.extend(rest[rest.len().saturating_sub(KEPT_BYTES)..].iter().map(|&it| (side, it)));
        self.end.drain(..self.end.len().saturating_sub(KEPT_BYTES));
    }

    pub fn is_empty(&self) -> bool {
        self.total_len == 0
    }
}

impl fmt::Display for Dialogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_whole = self.total_len == (self.start.len() + self.end.len()) as u64;
        let (mut start, mut end) = match is_whole {
            true => (lines(self.start.iter().chain(&self.end)), Vec::new()),
            // The first line of the end has lost its own start.
            false => (lines(&self.start), lines(&self.end).split_off(1)),
        };
        if is_whole && start.len() > 2 * SHOWN_LINES {
            end = start.split_off(SHOWN_LINES);
        }
        if !is_whole || !end.is_empty() {
            start.truncate(SHOWN_LINES);
            start.push("...".into());
            start.extend(end.drain(end.len().saturating_sub(SHOWN_LINES)..));
        }
        f.write_str(&start.join("\n"))
    }
}

/// A line ends at a line feed, or where the other side begins to speak.
fn lines<'a>(bytes: impl IntoIterator<Item = &'a (Side, u8)>) -> Vec<String> {
    let bytes: Vec<_> = bytes.into_iter().collect();
    let show = |line: &[&(Side, u8)]| {
        let text: Vec<_> = line.iter().map(|(_, byte)| *byte).collect();
        let text = String::from_utf8_lossy(text.trim_ascii_end());
        let shown: String = text.chars().take(SHOWN_CHARACTERS).collect();
        let mark = if line[0].0 == Side::Solution { '>' } else { '<' };
        format!("{mark} {}{}", Escaped(&shown), if shown.len() < text.len() { "..." } else { "" })
    };
    // An answer can overtake the line feed of its question. That is no empty line of the asker's.
    let mut is_line_open = [false; 2];
    let has_text = |line: &&[&(Side, u8)]| {
        let &(side, last) = line[line.len() - 1];
        let was_open = std::mem::replace(&mut is_line_open[side as usize], last != b'\n');
        !was_open || line.iter().any(|(_, byte)| !byte.is_ascii_whitespace())
    };
    let lines = bytes.chunk_by(|last, next| last.0 == next.0 && last.1 != b'\n');
    lines.filter(has_text).map(show).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_line_feed_is_no_empty_line() {
        let mut dialogue = Dialogue::default();
        dialogue.add(Side::Solution, b"A");
        dialogue.add(Side::Interactor, b"no\n");
        dialogue.add(Side::Solution, b"\nB\n\n");
        assert_eq!(dialogue.to_string(), "> A\n< no\n> B\n> ");
    }

    #[test]
    fn a_long_dialogue_shows_its_start_and_its_end() {
        for rounds in [20, 5000] {
            let mut dialogue = Dialogue::default();
            for round in 0..rounds {
                dialogue.add(Side::Solution, b"? ");
                dialogue.add(Side::Solution, format!("{round}\n").as_bytes());
                dialogue.add(Side::Interactor, b"no\x1b\n");
            }
            let text = dialogue.to_string();
            let lines: Vec<_> = text.lines().collect();
            assert_eq!(lines[..3], ["> ? 0", r"< no\u{1b}", "> ? 1"]);
            assert_eq!((lines.len(), lines[SHOWN_LINES]), (2 * SHOWN_LINES + 1, "..."));
            assert_eq!(lines[2 * SHOWN_LINES - 1], format!("> ? {}", rounds - 1));
        }
    }
}
