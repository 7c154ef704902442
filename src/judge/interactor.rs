//! Runs the program under test against the user's interactor, and decides whose verdict counts.
//!
//! When one side fails, the other often fails too, because its input ends or makes no sense. So the
//! side that ended first is believed, as it is by Kattis and DOMjudge.

use super::error::RunError;
use super::helper::Attempt;
use super::jury::JuryProgram;
use super::show::dialogue_section;
use super::verdict::Failure;
use crate::process::{
    Data, Dialogue, Ending, ErrorTail, Execution, Interaction, Limits, Program, Side, Waiting,
};

pub(crate) struct Interactor<'a>(pub JuryProgram<'a>);

/// The results of an interactive run, other than the program's own [`Execution`].
pub(super) struct Exchange {
    pub dialogue: Dialogue,
    /// Who waited, if the program timed out and that is known.
    pub waiting: Option<Waiting>,
    /// Whether the program timed out while the dialogue was still going on.
    pub was_talking: bool,
    /// The interactor's verdict, if that is a failure and counts before the program's own ending.
    pub rejection: Option<Box<Failure>>,
}

impl Interactor<'_> {
    /// In the result, the file that the interactor wrote takes the place of standard output.
    pub(super) fn run(
        &self,
        (program, limits): (&Program, Limits),
        input: &Data,
        answer: &Data,
        attempt: Attempt<'_>,
    ) -> Result<(Execution, Exchange), RunError> {
        let Interactor(jury) = self;
        let call = jury.call(input, &Data::default(), answer)?;
        let Interaction { solution, interactor, ended_first, waiting, dialogue } =
            jury.helper.supervisor.interact(
                (program, limits),
                (&attempt.form_of(&call.helper.program), jury.helper.limits),
                jury.convention.accepting_code(),
                attempt.is_cancelled,
            )?;
        let has_failed = !solution.ending.is_success() && solution.ending != Ending::Cancelled;
        let is_cancelled = interactor.ending == Ending::Cancelled;
        // Only Linux tells who waits, so elsewhere a deadlock would look the same.
        let was_talking = cfg!(target_os = "linux") && is_cancelled && waiting.is_none();
        let ruled = match has_failed && (ended_first == Side::Solution || is_cancelled) {
            true => Ok(None),
            false if is_cancelled => Err(RunError::Stopped),
            false => (jury.ruling(&call, interactor, input))
                .and_then(|ruling| jury.failure(ruling, None, input)),
        };
        let rejection = ruled.map_err(|error| with_dialogue(error, &dialogue))?;
        let execution = Execution { stdout: call.output()?, ..solution };
        Ok((execution, Exchange { dialogue, waiting, was_talking, rejection }))
    }

    /// The error for a run in which the program timed out because the interactor did nothing.
    pub(super) fn stalled(&self, input: &Data, dialogue: &Dialogue) -> RunError {
        let what = "stopped reading, and kept the program waiting until its time was over";
        let failure = self.0.helper.blame(what, input, ErrorTail::default());
        with_dialogue(RunError::Helper(failure), dialogue)
    }
}

impl Exchange {
    /// What to add to the message of a time-out.
    pub fn who_waited(&self) -> &'static str {
        match self.waiting {
            Some(Waiting::Both) => {
                "; a deadlock: the program and the interactor each waited for the other, so a \
                 flush may be missing"
            }
            Some(Waiting::Interactor) => "; the interactor was waiting for the program",
            Some(Waiting::Solution) => "; the program was waiting for the interactor",
            None => "",
        }
    }
}

fn with_dialogue(mut error: RunError, dialogue: &Dialogue) -> RunError {
    if let RunError::Helper(failure) = &mut error {
        failure.remarks.insert(0, dialogue_section(dialogue));
    }
    error
}
