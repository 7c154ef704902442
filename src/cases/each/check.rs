//! Checks that the program answers several cases in a run as it answers each alone.

use std::io::{self, BufRead, Read, SeekFrom};

use super::Each;
use super::job::TAIL;
use super::outputs::MAX_WAITING_BYTES;
use super::pieces::Piece;
use crate::base::error::Excerpt;
use crate::base::ordered_map::Ticket;
use crate::cases::reader::CaseError;
use crate::process::{Data, DataWriter, Limits};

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

impl Each<'_> {
    /// Runs the program on each of two cases, and on the `pair` of them.
    pub(super) fn check(
        &self,
        pair: &Piece,
        cases: &[Piece],
        ticket: &Ticket<'_>,
    ) -> Result<Check, CaseError> {
        let limits = Limits { output: MAX_WAITING_BYTES, ..self.limits };
        let answer = |piece, limits| self.answer(piece, limits, ticket);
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

    /// Runs the program on the `last` case of `piece` alone, and says why if the piece's output, which
    /// ends in `tail`, has another answer. Two cases seldom show all that a program fails to reset.
    pub(super) fn check_last_case(
        &self,
        piece: &Piece,
        tail: &[u8],
        last: &Piece,
        ticket: &Ticket<'_>,
    ) -> Result<Option<String>, CaseError> {
        let (first, case) = (piece.origin.cases.start(), piece.origin.cases.end());
        let limits = Limits { output: MAX_WAITING_BYTES, ..self.limits };
        let Some(alone) = self.answer(last, limits, ticket)? else {
            let why = format!("fails on case {case} alone, but not in a run from case {first}");
            return Ok((!ticket.is_cancelled()).then_some(why));
        };
        let read_end = || {
            let (mut reader, mut end) = (alone.reader()?, Vec::new());
            reader.seek(SeekFrom::Start(alone.len().saturating_sub(TAIL)))?;
            reader.read_to_end(&mut end).map(|_| end)
        };
        let end = read_end().map_err(CaseError::Output)?;
        // `13` also ends in `3`, so an answer of whole lines must start a line too.
        let starts_line = |before: &[u8]| before.last().is_none_or(|&byte| byte == b'\n');
        let is_same =
            (tail.strip_suffix(&end[..])).is_some_and(|before| self.is_raw || starts_line(before));
        Ok((!is_same).then(|| {
            format!(
                "answers case {case} differently alone and in a run from case {first}, so earlier \
                 answers may be wrong too; does it keep something from one case to the next?"
            )
        }))
    }

    /// The output for `piece`, or `None` if the run fails.
    fn answer(
        &self,
        piece: &Piece,
        limits: Limits,
        ticket: &Ticket<'_>,
    ) -> Result<Option<Data>, CaseError> {
        let (program, is_cancelled) = (self.program_for(piece), &|| ticket.is_cancelled());
        let execution = self.supervisor.capture(&program, piece.stdin(), limits, is_cancelled);
        let execution = execution.map_err(CaseError::Program)?;
        let mut output = DataWriter::new();
        let copy = |output: &mut dyn io::Write| execution.stdout.write_to(output);
        let output = self.tidy_output(piece, &mut output, copy).flatten().and(output.finish());
        Ok(execution.ending.is_success().then_some(output.map_err(CaseError::Output)?))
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
