//! Why a draw failed, which steps are to blame, and when to give up.

use std::io;

use crate::schema::generate::retry::{CostLimit, WORK_PER_BYTE};
use crate::schema::generate::solver::outline::{Action, Loop, StepId};
use crate::schema::generate::solver::plan::Plan;
use crate::schema::{CasesEnd, EvalError, Mistake};

#[derive(Debug)]
pub(crate) enum GenerateError {
    /// No input was found, or it needs more memory than there is.
    Schema(Mistake),
    /// Even the least input is larger than the caller allows.
    TooLarge,
    Io(io::Error),
}

pub(crate) enum DrawError {
    /// Drawing some part again may help.
    Conflict(Conflict),
    Fatal(Box<GenerateError>),
}

#[derive(Clone, Copy)]
pub(crate) struct Conflict {
    /// The step whose condition was not met.
    pub cause: StepId,
    /// The step that was being drawn.
    pub at: StepId,
    /// No draw of `at` can succeed while the steps before it stay as they are.
    pub is_proven: bool,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    /// A condition is false, or a range is empty.
    Unmet,
    NoValue(EvalError),
    /// Too many rounds in a row write nothing, so a reader would refuse the input.
    EmptyRounds,
}

impl Conflict {
    pub fn by_chance(at: StepId, cause: StepId) -> DrawError {
        DrawError::Conflict(Conflict { cause, at, is_proven: false, reason: Reason::Unmet })
    }

    pub fn proven(at: StepId, cause: StepId) -> DrawError {
        DrawError::Conflict(Conflict { cause, at, is_proven: true, reason: Reason::Unmet })
    }

    /// An expression has no value, so `validate` would refuse the input.
    pub fn of_error(at: StepId) -> impl Fn(EvalError) -> DrawError {
        move |error| {
            DrawError::Conflict(Conflict {
                cause: at,
                at,
                is_proven: false,
                reason: Reason::NoValue(error),
            })
        }
    }
}

impl From<GenerateError> for DrawError {
    fn from(error: GenerateError) -> DrawError {
        DrawError::Fatal(error.into())
    }
}

impl From<io::Error> for DrawError {
    fn from(error: io::Error) -> DrawError {
        GenerateError::Io(error).into()
    }
}

/// The conflicts since text was last written.
pub(crate) struct Effort {
    pub work: u64,
    /// The rounds that wrote nothing, including those that were later taken back.
    pub empty_rounds: u64,
    pub cost_limit: CostLimit,
    /// The size of the draft when the work began, and the greatest since.
    lens: [u64; 2],
    /// By cause: how often it failed, and the last reason.
    conflicts: Vec<(u64, Reason)>,
    /// By step, once it has failed: all steps that it depends on, in order.
    dependencies: Vec<Option<Vec<StepId>>>,
}

impl Effort {
    pub fn new(steps: usize) -> Effort {
        Effort {
            work: 0,
            empty_rounds: 0,
            cost_limit: CostLimit::FULL,
            lens: [0; 2],
            conflicts: vec![(0, Reason::Unmet); steps],
            dependencies: vec![None; steps],
        }
    }

    pub fn restart(&mut self, len: u64) {
        (self.work, self.lens) = (0, [len; 2]);
    }

    pub fn limit(&self) -> u64 {
        let for_text = (self.lens[1] - self.lens[0]).saturating_mul(WORK_PER_BYTE);
        self.cost_limit.work.saturating_add(for_text)
    }

    pub fn has_too_many_empty_rounds(&self) -> bool {
        self.empty_rounds > self.cost_limit.empty_rounds
    }

    pub fn record(&mut self, conflict: Conflict, len: u64) {
        self.work += 4;
        self.lens[1] = self.lens[1].max(len);
        let (count, reason) = &mut self.conflicts[conflict.cause];
        (*count, *reason) = (*count + 1, conflict.reason);
    }

    pub fn has_conflicts(&self) -> bool {
        self.conflicts.iter().any(|&(count, _)| count > 0)
    }

    /// Whether drawing `step` again could change the outcome.
    pub fn blames(&mut self, plan: &Plan, conflict: Conflict, step: StepId) -> bool {
        let inside = step..plan.outline.steps[step].end;
        if step == conflict.at {
            return !conflict.is_proven && plan.outline.draws(step);
        }
        [conflict.at, conflict.cause].into_iter().any(|id| {
            let all = self.dependencies[id].get_or_insert_with(|| dependencies(plan, id));
            let first = all.partition_point(|&other| other < inside.start);
            all.get(first).is_some_and(|other| inside.contains(other))
        })
    }

    /// Names the condition that failed most.
    pub fn no_input(&self, plan: &Plan) -> GenerateError {
        let most = self.conflicts.iter().enumerate().max_by_key(|(_, conflicts)| conflicts.0);
        let (cause, &(count, reason)) = most.expect("the input is a step");
        let (span, schema) = (plan.outline.span(cause), plan.outline.schema);
        let text = schema.text(span);
        let (problem, help) = match (plan.outline.steps[cause].action, reason) {
            (_, Reason::NoValue(error)) => (format!("in `{text}`, {error}"), None),
            (_, Reason::EmptyRounds) => {
                ("more than 2^24 rounds in a row write nothing".into(), None)
            }
            (Action::Check(_), _) if count > 1 => (
                format!("`{text}` failed most often"),
                Some("if it can hold, state it as bounds, or narrow the ranges that it reads"),
            ),
            (Action::Check(_), _) => (format!("`{text}` cannot hold"), None),
            (Action::Token(item), _) if item.kind.regex().is_some() => {
                (format!("`{text}` has no match of a length that is allowed"), None)
            }
            _ if plan.outline.is_string(cause) => {
                (format!("`{text}` leaves no length of 1 or more"), None)
            }
            (Action::Token(_), _) => (format!("the range of `{text}` is empty"), None),
            (Action::Loop(Loop::Graph(_)), _) => (
                "no such graph exists".into(),
                Some("its vertices and options must allow its number of edges"),
            ),
            (Action::Loop(Loop::Cases(cases)), _) => match cases.end {
                CasesEnd::Until(_) => ("every case starts like the closing line".into(), None),
                _ => ("the number of cases is not allowed".into(), None),
            },
            _ => (format!("the count `{text}` is negative"), None),
        };
        let mistake = Mistake::new(span, format!("no input found: {problem}"));
        GenerateError::Schema(Mistake { help: help.map(String::from), ..mistake })
    }
}

fn dependencies(plan: &Plan, id: StepId) -> Vec<StepId> {
    let (mut is_found, mut waiting) = (vec![false; plan.rules.len()], vec![id]);
    while let Some(id) = waiting.pop() {
        if !std::mem::replace(&mut is_found[id], true) {
            waiting.extend(&plan.rules[id].sources);
        }
    }
    (0..is_found.len()).filter(|&id| is_found[id]).collect()
}
