//! Sizes pieces by the times of earlier runs, once the program has shown that it can answer several
//! cases in a run.
//!
//! A piece should take long enough that starting the program costs little, and no longer, so that
//! all jobs finish at about the same time. Sizes are in bytes, which follow the time better than a
//! number of cases does where the cases differ in size.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use super::Each;
use super::job::{FinishedRun, HELD_BACK};
use super::outputs::MAX_WAITING_BYTES;
use super::pieces::Piece;
use crate::base::error::Excerpt;
use crate::base::ordered_map::Ticket;
use crate::cases::piece::PieceSize;
use crate::cases::reader::CaseError;
use crate::process::{Data, DataWriter, Limits};

/// A run should take this many times as long as the quickest one, within the two limits.
const STARTS_PER_RUN: u32 = 30;
const SHORTEST_RUN: Duration = Duration::from_millis(200);
const LONGEST_RUN: Duration = Duration::from_secs(3);

/// A short run says little about a long one, so a piece is at most this many times a measured one.
const MAX_GROWTH: f64 = 8.0;
const MAX_EXTRA_BYTES: u64 = 16 << 20;

/// After this many pairs of cases without an answer to the second, the check is given up.
const MAX_SILENT_PAIRS: u32 = 50;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    NeedsCheck,
    /// Meanwhile the other jobs go on, with one case in each run.
    Checking,
    Checked,
}

pub(super) struct Sizer {
    phase: Phase,
    silent_pairs: u32,
    timeout: Duration,
    /// The shortest run and the smallest piece so far. They estimate the fixed cost of any run: the
    /// program's start, and the text around the cases.
    quickest: Duration,
    smallest: u64,
    /// How much larger than the smallest piece the next one is.
    extra_bytes: u64,
}

/// What running two cases apart and together has shown.
pub(super) enum Check {
    Passed,
    /// The program printed nothing for the second case, as it would if it read only the first.
    Silent,
    /// The program fails on one of the cases alone, which the ordinary run of that case reports.
    Inconclusive,
    /// With the reason, which follows the program's name in a message.
    Failed(String),
}

impl Sizer {
    pub fn new(timeout: Duration) -> Sizer {
        let (quickest, smallest) = (LONGEST_RUN, u64::MAX);
        Sizer {
            phase: Phase::NeedsCheck,
            silent_pairs: 0,
            timeout,
            quickest,
            smallest,
            extra_bytes: 0,
        }
    }

    /// Whether the next piece is to be a pair of cases to check the program on.
    pub fn start_check(&mut self) -> bool {
        let is_needed = self.phase == Phase::NeedsCheck;
        if is_needed {
            self.phase = Phase::Checking;
        }
        is_needed
    }

    /// Fails with the reason why the program cannot be given several cases.
    pub fn end_check(&mut self, check: Check) -> Result<(), String> {
        self.phase = if let Check::Passed = check { Phase::Checked } else { Phase::NeedsCheck };
        self.silent_pairs += u32::from(matches!(check, Check::Silent));
        match check {
            Check::Failed(why) => Err(why),
            _ if self.silent_pairs >= MAX_SILENT_PAIRS => Err(format!(
                "printed nothing for {MAX_SILENT_PAIRS} cases, so there is no telling whether it \
                 reads more than the first case of its input"
            )),
            _ => Ok(()),
        }
    }

    pub fn next_size(&self) -> PieceSize {
        match self.phase {
            Phase::Checked if self.extra_bytes > 0 => {
                PieceSize::Bytes(self.smallest + self.extra_bytes)
            }
            _ => PieceSize::Cases(1),
        }
    }

    pub fn learn(&mut self, piece: &Piece, FinishedRun { run, output }: &FinishedRun) {
        let Some(output) = output else {
            // A failed piece is run again, which costs less if it is small.
            self.extra_bytes /= 4;
            return;
        };
        let time = run.duration;
        (self.quickest, self.smallest) = (self.quickest.min(time), self.smallest.min(piece.len));
        let target = (self.quickest * STARTS_PER_RUN).clamp(SHORTEST_RUN, LONGEST_RUN);
        let growth = (target.min(self.timeout / 4).div_duration_f64(time))
            .min((HELD_BACK / 4) as f64 / output.len() as f64)
            .min(MAX_GROWTH);
        let proposed = ((piece.len - self.smallest + 1) as f64 * growth) as u64;
        // A quick run of an earlier, smaller piece is no reason to shrink.
        let least = if growth > 1.0 { self.extra_bytes } else { 0 };
        self.extra_bytes = proposed.clamp(least, MAX_EXTRA_BYTES);
    }
}

impl Each<'_> {
    /// Runs the program on each of two cases, and on the `pair` of them.
    pub(super) fn check(
        &self,
        pair: &Piece,
        cases: &[Piece],
        ticket: &Ticket<'_>,
    ) -> Result<Check, CaseError> {
        let limits = Limits { output: MAX_WAITING_BYTES, ..self.limits };
        let answer = |piece: &Piece, limits| -> Result<Option<Data>, CaseError> {
            let (program, is_cancelled) = (self.program_for(piece), &|| ticket.is_cancelled());
            let execution = self.supervisor.capture(&program, piece.stdin(), limits, is_cancelled);
            let execution = execution.map_err(CaseError::Program)?;
            let mut output = DataWriter::new();
            let copy = |output: &mut dyn io::Write| execution.stdout.write_to(output);
            let output = self.tidy_output(piece, &mut output, copy).flatten().and(output.finish());
            Ok(execution.ending.is_success().then_some(output.map_err(CaseError::Output)?))
        };
        let Some(first) = answer(&cases[0], limits)? else { return Ok(Check::Inconclusive) };
        let Some(second) = answer(&cases[1], limits)? else { return Ok(Check::Inconclusive) };

        let names = format!("cases {} and {}", pair.origin.cases.start(), pair.origin.cases.end());
        let doubled = Limits {
            time: limits.time.saturating_mul(2),
            output: 2 * limits.output,
            memory: limits.memory.map(|memory| memory.saturating_mul(2)),
        };
        let Some(together) = answer(pair, doubled)? else {
            return Ok(Check::Failed(format!("fails on {names} together, but on neither alone")));
        };
        let compare = || {
            let apart = &mut first.reader()?.chain(second.reader()?);
            let Some(difference) = first_difference(apart, &mut together.reader()?)? else {
                return Ok(if second.is_empty() { Check::Silent } else { Check::Passed });
            };
            let rest = first_difference(&mut first.reader()?, &mut together.reader()?)?;
            Ok(Check::Failed(match rest {
                None => format!("answers only the first of {names} when it gets both"),
                Some(_) => format!(
                    "answers {names} differently when it gets both: {difference}; does it keep \
                     something from one case to the next, or print something once in each run?"
                ),
            }))
        };
        compare().map_err(CaseError::Output)
    }
}

/// Describes the first line in which the two outputs differ.
fn first_difference(
    apart: &mut dyn BufRead,
    together: &mut dyn BufRead,
) -> io::Result<Option<String>> {
    // A long line is compared in parts.
    let next = |output: &mut dyn BufRead| {
        let mut part = Vec::new();
        output.take(1 << 16).read_until(b'\n', &mut part).map(|_| part)
    };
    let show = |part: &[u8]| match part {
        [] => "missing".into(),
        _ => Excerpt::new(part.strip_suffix(b"\n").unwrap_or(part)).to_string(),
    };
    let mut line = 1;
    loop {
        let (expected, found) = (next(apart)?, next(together)?);
        if expected != found {
            let (expected, found) = (show(&expected), show(&found));
            return Ok(Some(format!("line {line} is {expected} apart, and {found} together")));
        }
        match expected.last() {
            None => return Ok(None),
            Some(&last) => line += u64::from(last == b'\n'),
        }
    }
}
