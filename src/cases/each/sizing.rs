//! Sizes pieces by the times of earlier runs, once the program has shown that it can answer several
//! cases in a run.
//!
//! A piece should take long enough that starting the program costs little, and no longer, so that
//! all jobs finish at about the same time. Sizes are in bytes, which follow the time better than a
//! number of cases does where the cases differ in size.

use std::time::Duration;

use super::check::Check;
use super::job::{FinishedRun, HELD_BACK};
use super::pieces::Piece;
use crate::cases::piece::PieceSize;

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

    pub fn learn(&mut self, piece: &Piece, FinishedRun { run, output, .. }: &FinishedRun) {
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
