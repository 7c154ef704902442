//! One run of the program under test, and its verdict.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use super::error::RunError;
use super::evidence::{Doubt, Evidence, hash};
use super::helper::{Attempt, Helper, IsCancelled, is_failed_assertion};
use super::interactor::{Exchange, Interactor};
use super::oracle::{Oracle, OracleRequest, Test};
use super::overload::allowing_for_load;
use super::show::ending;
use super::verdict::{Advice, Failure, FailureKind, Judgement, Verdict};
use crate::process::{
    Data, Ending, ErrorTail, Execution, Limits, Program, Stdin, Supervisor, Waiting,
};

/// The time limit of a sanitized program: a multiple of the ordinary limit, and a minimum.
const SANITIZED_TIME: (u32, Duration) = (5, Duration::from_secs(10));

/// A failure after a quick start gets this many ordinary starts to happen again.
const CONFIRMATIONS: u32 = 8;

/// The most standard output of one run, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct OutputLimit {
    pub base: u64,
    pub per_input_byte: u64,
}

/// All that decides a verdict, other than the program and the test.
pub(crate) struct Judge<'a> {
    pub supervisor: &'a Supervisor,
    pub timeout: Duration,
    /// In bytes.
    pub memory: u64,
    pub output_limit: OutputLimit,
    pub oracle: Oracle<'a>,
    pub validator: Option<Helper<'a>>,
    pub interactor: Option<Interactor<'a>>,
    /// Whether to use quick starts. It is cleared once a failure after a quick start could not be
    /// repeated with ordinary ones.
    pub starts_quickly: AtomicBool,
    pub cases: Option<&'a dyn Cases>,
}

/// Finds the cases of a problem's inputs.
pub(crate) trait Cases: Sync {
    /// 1 if the input cannot be cut between cases.
    fn count(&self, input: &Data) -> u64;

    /// A valid input of only the first case, if there is one.
    fn first(&self, input: &Data) -> Option<Data>;
}

impl Judge<'_> {
    /// Whether it can judge a run on an input that has no answer of its own.
    pub fn judges_any_input(&self) -> bool {
        self.interactor.is_some() || self.oracle.judges_any_input()
    }

    /// What the validator wrote, if it refuses `input`.
    pub fn refusal(
        &self,
        input: &Data,
        attempt: Attempt<'_>,
    ) -> Result<Option<ErrorTail>, RunError> {
        let Some(validator) = &self.validator else { return Ok(None) };
        let execution = validator.run(input, attempt)?;
        match execution.ending.code() {
            Some(0 | 42) => Ok(None),
            None if !is_failed_assertion(&execution.ending) => {
                Err(validator.failure(execution, input))
            }
            _ => Ok(Some(execution.stderr)),
        }
    }
}

/// Why an input is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It is new, so it is validated first. A slow brute force may pass over it.
    Search,
    /// It is known to be valid.
    Test,
    /// It has failed before, and no other run is under way now.
    Repeat,
    /// It is new, and only this kind of failure matters.
    Shrink(FailureKind),
}

impl Purpose {
    fn is_new_input(self) -> bool {
        matches!(self, Purpose::Search | Purpose::Shrink(_))
    }

    /// Whether `result` could be reported as it is. A time-out cannot, as it is always repeated.
    fn could_report(self, result: &Result<Judgement, RunError>) -> bool {
        match result {
            Ok(Judgement { verdict: Verdict::Failed(failure), .. }) => {
                let matters = self == Purpose::Search || self == Purpose::Shrink(failure.kind);
                matters && failure.kind != FailureKind::TimeOut
            }
            _ => matches!(result, Err(RunError::Helper(_))),
        }
    }
}

/// The program under test, with its judge.
pub(crate) struct Subject<'a> {
    pub judge: &'a Judge<'a>,
    program: Program,
    evidence: Evidence,
    /// The bytes of the shortest input that was [`Verdict::Unfinished`]. A search runs no input
    /// that is as long, since each would probably waste as much time.
    unfinished_len: AtomicU64,
}

impl<'a> Subject<'a> {
    pub fn new(judge: &'a Judge<'a>, program: Program) -> Subject<'a> {
        Subject { judge, program, evidence: Evidence::default(), unfinished_len: u64::MAX.into() }
    }

    /// Why the runs so far show nothing, even if all of them passed.
    pub fn doubt(&self) -> Option<Doubt> {
        self.evidence.doubt()
    }

    /// The many runs on new inputs start the programs quickly where that is possible. A failure
    /// counts only if it also happens when all of them are started as a judge would start them.
    pub fn run(
        &self,
        test: &Test,
        purpose: Purpose,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<Judgement, RunError> {
        let run = |is_quick| self.run_once(test, purpose, Attempt { is_quick, is_cancelled });
        if !purpose.is_new_input() || !self.judge.starts_quickly.load(Relaxed) {
            return run(false);
        }
        let mut result = run(true);
        if !purpose.could_report(&result) {
            return result;
        }
        test.forget_computed_answer();
        for _ in 0..CONFIRMATIONS {
            result = run(false);
            let is_time_out = |it: &Judgement| it.verdict.is_failure(FailureKind::TimeOut);
            if purpose.could_report(&result) || result.as_ref().map_or(true, is_time_out) {
                return result;
            }
        }
        self.judge.starts_quickly.store(false, Relaxed);
        result
    }

    fn run_once(
        &self,
        test: &Test,
        purpose: Purpose,
        attempt: Attempt<'_>,
    ) -> Result<Judgement, RunError> {
        let (judge, input) = (self.judge, &test.input);
        let not_run = |verdict| Ok(Judgement { verdict, usage: None, output: Data::default() });
        if judge.supervisor.is_interrupted() {
            return Err(RunError::Stopped);
        }
        if purpose.is_new_input()
            && let Some(reason) = judge.refusal(input, attempt)?
        {
            return not_run(Verdict::Refused(reason));
        }
        if purpose == Purpose::Search && input.len() >= self.unfinished_len.load(Relaxed) {
            return not_run(Verdict::Unfinished);
        }
        let request = OracleRequest { test, may_skip: purpose == Purpose::Search, attempt };
        // An interactor is given the answer, so that cannot wait for the end of the run.
        let answer = judge.interactor.as_ref().map(|_| judge.oracle.answer_to(&request));
        let answer = match answer.transpose()? {
            Some(None) if judge.oracle.has_brute() => return not_run(Verdict::Unjudged),
            answer => answer.flatten().unwrap_or_default(),
        };

        let (program, limits) = (attempt.form_of(&self.program), self.limits(input));
        let execute = |time| -> Result<_, RunError> {
            let (limits, is_cancelled) = (Limits { time, ..limits }, attempt.is_cancelled);
            let Some(interactor) = &judge.interactor else {
                let stdin = Stdin::Data(input);
                return Ok((
                    judge.supervisor.capture(&program, stdin, limits, is_cancelled)?,
                    None,
                ));
            };
            let (execution, exchange) =
                interactor.run((&program, limits), input, &answer, attempt)?;
            Ok((execution, Some(exchange)))
        };
        let (execution, exchange) = match purpose {
            Purpose::Repeat => allowing_for_load(limits.time, execute, |exchange| {
                exchange.as_ref().is_some_and(|exchange| exchange.was_talking)
            })?,
            // Without a margin, shrinking would end at an input that times out only by chance.
            Purpose::Shrink(FailureKind::TimeOut) => {
                execute(limits.time.saturating_add(limits.time / 4))?
            }
            _ => execute(limits.time)?,
        };
        test.require_unchanged()?;
        let mut verdict = match judge.interactor.as_ref().zip(exchange) {
            // The first time, a busy machine may have been the cause.
            Some((interactor, Exchange { waiting: Some(Waiting::Solution), dialogue, .. }))
                if purpose == Purpose::Repeat =>
            {
                return Err(interactor.stalled(input, &dialogue));
            }
            Some((_, exchange)) => self.interactive_verdict(&request, &execution, exchange)?,
            None => self.output_verdict(&request, &execution, purpose)?,
        };
        if let Verdict::Failed(failure) | Verdict::Undecided(failure) = &mut verdict {
            (failure.stdout, failure.stderr) = (execution.stdout.clone(), execution.stderr);
        }
        let usage = (!self.program.is_sanitized()).then_some(execution.usage);
        Ok(Judgement { verdict, usage, output: execution.stdout })
    }

    fn limits(&self, input: &Data) -> Limits {
        let Judge { timeout, memory, output_limit, .. } = *self.judge;
        let sanitized_time = timeout.saturating_mul(SANITIZED_TIME.0).max(SANITIZED_TIME.1);
        let for_input = output_limit.per_input_byte.saturating_mul(input.len());
        Limits {
            time: if self.program.is_sanitized() { sanitized_time } else { timeout },
            output: output_limit.base.saturating_add(for_input),
            memory: Some(memory),
        }
    }

    fn output_verdict(
        &self,
        request: &OracleRequest<'_>,
        execution: &Execution,
        purpose: Purpose,
    ) -> Result<Verdict, RunError> {
        let input = &request.test.input;
        self.evidence.add_run(input, execution)?;
        if let Some(verdict) = self.bad_ending(input, execution)? {
            return Ok(verdict);
        }
        if matches!(purpose, Purpose::Shrink(kind) if !kind.is_in_output()) {
            return Ok(Verdict::Unjudged);
        }
        let (mut verdict, tokens) = self.judge.oracle.judge(request, &execution.stdout)?;
        if let Verdict::Failed(failure) = &mut verdict
            && execution.stdout.is_empty()
            && !execution.has_read_input
            && !input.is_empty()
        {
            failure.advice = Some(Advice::UnusedStreams);
        }
        if let Some(tokens) = tokens {
            let cases = || self.judge.cases.map_or(1, |cases| cases.count(input));
            let is_failed = matches!(verdict, Verdict::Failed(_));
            self.evidence.add_answer(tokens, cases, || match is_failed {
                true => Ok(false),
                false => self.ignores_later_cases(request, &execution.stdout),
            })?;
        }
        Ok(verdict)
    }

    /// Whether the program also prints `output` when it gets only the first case of the input.
    fn ignores_later_cases(
        &self,
        OracleRequest { test, attempt, .. }: &OracleRequest<'_>,
        output: &Data,
    ) -> Result<bool, RunError> {
        let Some(first) = self.judge.cases.and_then(|cases| cases.first(&test.input)) else {
            return Ok(false);
        };
        let (program, limits) = (attempt.form_of(&self.program), self.limits(&first));
        let stdin = Stdin::Data(&first);
        let alone = self.judge.supervisor.capture(&program, stdin, limits, attempt.is_cancelled)?;
        match alone.ending {
            Ending::Cancelled => Err(RunError::Stopped),
            _ => Ok(hash(&alone.stdout)? == hash(output)?),
        }
    }

    /// A testlib interactor may accept any dialogue, and leave the verdict to whoever reads the
    /// file that it writes.
    fn interactive_verdict(
        &self,
        request: &OracleRequest<'_>,
        execution: &Execution,
        mut exchange: Exchange,
    ) -> Result<Verdict, RunError> {
        let (oracle, test, output) = (&self.judge.oracle, request.test, &execution.stdout);
        self.evidence.add_dialogue(&exchange.dialogue);
        let early_verdict = match exchange.rejection.take() {
            Some(rejection) => Some(Verdict::Failed(rejection)),
            None => self.bad_ending(&test.input, execution)?,
        };
        let has_answer = test.known_answer().is_some_and(|answer| !answer.is_empty());
        let mut verdict = match early_verdict {
            Some(verdict) => verdict,
            None if oracle.has_checker() || (has_answer && !output.is_empty()) => {
                oracle.judge(request, output)?.0
            }
            None if output.is_empty() => Verdict::Right,
            None => {
                self.evidence.add_unread_interactor_file();
                Verdict::Unjudged
            }
        };
        if let Verdict::Failed(failure) | Verdict::Undecided(failure) = &mut verdict {
            if failure.kind == FailureKind::TimeOut {
                failure.message += exchange.who_waited();
            }
            failure.dialogue = Some(exchange.dialogue);
        }
        Ok(verdict)
    }

    /// The verdict on a run that did not exit with 0.
    fn bad_ending(&self, input: &Data, execution: &Execution) -> Result<Option<Verdict>, RunError> {
        let kind = match &execution.ending {
            Ending::Exited(0) => return Ok(None),
            Ending::Cancelled => return Err(RunError::Stopped),
            Ending::TimedOut | Ending::OutOfMemory if self.program.is_sanitized() => {
                self.unfinished_len.fetch_min(input.len(), Relaxed);
                return Ok(Some(Verdict::Unfinished));
            }
            Ending::TimedOut => FailureKind::TimeOut,
            Ending::OutOfMemory => FailureKind::MemoryLimit,
            Ending::Flooded => FailureKind::Flood,
            Ending::Crashed(crash) => FailureKind::Crash(crash.signature()),
            Ending::Exited(code) => FailureKind::Exit(*code),
        };
        let mut failure = Failure::new(kind, ending(execution, self.limits(input)));
        if let Ending::Crashed(crash) = &execution.ending {
            failure.advice = crash.note().map(Advice::Stack);
        }
        Ok(Some(Verdict::Failed(failure)))
    }
}
