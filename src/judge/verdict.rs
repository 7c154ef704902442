//! What the judge says of one run.

use super::compare::{Difference, DifferenceKind};
use crate::process::{Data, Dialogue, ErrorTail, Usage};

pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// `None` if the program was not run, or if its times and memory mean nothing.
    pub usage: Option<Usage>,
    /// Empty if the program was not run.
    pub output: Data,
}

pub(crate) enum Verdict {
    Right,
    /// The program ended normally, and there was nothing to judge its output by.
    Unjudged,
    /// A sanitized program reached a limit that an ordinary build might have kept.
    Unfinished,
    /// The validator refused the input, so the program was not run. It wrote this.
    Refused(ErrorTail),
    /// A failure unless the problem's answers may have fractions, which no run has shown yet. An
    /// example is `3.000000` where the trusted answer is `3`.
    Undecided(Box<Failure>),
    Failed(Box<Failure>),
}

impl Verdict {
    pub fn is_failure(&self, kind: FailureKind) -> bool {
        matches!(self, Verdict::Failed(failure) if failure.kind == kind)
    }
}

/// The way in which a program failed. Shrinking accepts only inputs that fail in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureKind {
    WrongAnswer,
    WrongFormat,
    /// An exit status other than 0, which is shown as a crash.
    Exit(i32),
    /// With a number that is the same for crashes of the same cause.
    Crash(u64),
    TimeOut,
    MemoryLimit,
    Flood,
}

impl FailureKind {
    /// Whether it takes an oracle to see this.
    pub fn is_in_output(self) -> bool {
        matches!(self, FailureKind::WrongAnswer | FailureKind::WrongFormat)
    }

    pub fn name(self) -> &'static str {
        match self {
            FailureKind::WrongAnswer => "wrong answer",
            FailureKind::WrongFormat => "wrong output format",
            FailureKind::Exit(_) | FailureKind::Crash(_) => "crash",
            FailureKind::TimeOut => "time-out",
            FailureKind::MemoryLimit => "memory limit",
            FailureKind::Flood => "flood of output",
        }
    }
}

/// How the program under test failed on one input.
pub(crate) struct Failure {
    pub kind: FailureKind,
    pub message: String,
    /// The case that was answered wrongly, from 1, if that is known.
    pub case: Option<u64>,
    /// The lines of the answer and of the output, from 0, at which they first differ.
    pub answer_line: Option<u64>,
    pub output_line: Option<u64>,
    pub advice: Option<Advice>,
    /// In an interactive run, the file that the interactor wrote.
    pub stdout: Data,
    pub stderr: ErrorTail,
    pub dialogue: Option<Dialogue>,
    /// Paragraphs with what the checker or the interactor wrote, if `message` is not all of it.
    pub remarks: Vec<String>,
}

impl Failure {
    /// What the program wrote is added by whoever ran it.
    pub(super) fn new(kind: FailureKind, message: String) -> Box<Failure> {
        Box::new(Failure {
            kind,
            message,
            case: None,
            answer_line: None,
            output_line: None,
            advice: None,
            stdout: Data::default(),
            stderr: ErrorTail::default(),
            dialogue: None,
            remarks: Vec::new(),
        })
    }

    pub(super) fn of_difference(difference: Difference) -> Box<Failure> {
        let Difference { kind, message, answer_line, output_line } = difference;
        let advice = match kind {
            DifferenceKind::LetterCase => Some(Advice::LetterCase),
            DifferenceKind::Near | DifferenceKind::Spelling => Some(Advice::WholeAnswers),
            DifferenceKind::Token | DifferenceKind::Spacing => None,
        };
        let kind =
            if kind.is_in_format() { FailureKind::WrongFormat } else { FailureKind::WrongAnswer };
        Box::new(Failure { answer_line, output_line, advice, ..*Failure::new(kind, message) })
    }
}

/// Why a failure may be none at the user's judge. The command line words it, since it names flags.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Advice {
    /// The first tokens that differ do so only in the case of their letters.
    LetterCase,
    /// The output would be right if the answers were real, but all of them were whole.
    WholeAnswers,
    /// The program neither read its standard input nor wrote to its standard output.
    UnusedStreams,
    /// Says that this system's small stack may have caused the crash.
    Stack(String),
}
