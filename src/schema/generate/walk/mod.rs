//! Draws one input, step by step, and goes back when a step meets a conflict.
//!
//! This is backjumping. In `n=1..9; s=string(5, "ab"); x=1..9 where x%7==n`, a conflict at the
//! condition blames `x` and `n`, which it reads, and never `s`. The round first draws `x` again,
//! and later `n` with all that follows it. If that does not help, or no step of the round is to
//! blame, the round's loop has a conflict in the round around it. [`retry`](super::retry) says
//! when.

mod array;
mod budget;
mod cases;
pub(super) mod conflict;
mod counter;
mod distinct;
mod divisor;
pub(super) mod draft;
mod factors;
mod loops;
mod memory;
mod order;
mod predraw;
mod reuse;
mod solve;
mod string;
mod token;

use super::Generator;
use crate::base::rng::Rng;
use crate::schema::bounds::Bounds;
use crate::schema::generate::distribution::Distribution;
use crate::schema::generate::distribution::pattern::Pattern;
use crate::schema::generate::distribution::profile::{Amount, Profile};
use crate::schema::generate::retry::{CostLimit, ROUND_SHARE_OF_WORK, Retries};
use crate::schema::generate::solver::outline::{Action, INPUT, Loop, Outline, StepId};
use crate::schema::generate::solver::plan::{Budget, BudgetId};
use crate::schema::generate::solver::term::{Context, Progress};
use crate::schema::{ArrayId, Checkpoint, Condition, EvalError, State};
use array::{Quotas, Row};
use budget::BudgetState;
use conflict::{Conflict, DrawError, Effort, GenerateError, Reason};
use distinct::SeenRows;
use draft::{Draft, TextMark};
use predraw::Predrawn;
use reuse::Names;

pub(crate) struct Walk<'a> {
    generator: &'a Generator<'a>,
    outline: &'a Outline<'a>,
    profile: Profile,
    pub max_bytes: u64,
    rng: Rng,
    state: State<'a>,
    pub draft: Draft<'a>,
    effort: Effort,

    pub distribution: Distribution,
    /// How far above its least a size may be here.
    pub scale: u64,
    /// How often a loop around the current step has been blamed and drawn again.
    loop_retries: Retries,
    cases_drawn: u64,
    /// The length of the text after the last round that wrote nothing, and how many did so there.
    empty_rounds: (u64, u64),
    names: Names,

    /// By budget.
    budget_states: Vec<BudgetState>,
    /// These are by step.
    progress: Vec<Progress>,
    patterns: Vec<Option<Pattern>>,
    predrawn: Vec<Predrawn>,
    common_factors: Vec<i128>,
    counter_goals: Vec<Vec<Bounds>>,
    used: Vec<Vec<SeenRows>>,
    marks: Vec<Mark>,
    round_marks: Vec<Mark>,
    /// Reused from token to token.
    batch: Vec<i128>,
    quotas: Quotas,
    row: Row,
    string: Vec<u8>,
}

#[derive(Clone, Default)]
struct Mark {
    text: TextMark,
    state: Checkpoint,
}

/// Where a round goes on after a conflict.
#[derive(Clone, Copy)]
enum Resume {
    Round,
    /// At the step of the round that has this many before it.
    From(usize),
}

impl<'a> Walk<'a> {
    pub fn new(
        generator: &'a Generator,
        profile: Profile,
        mut rng: Rng,
        draft: Draft<'a>,
    ) -> Walk<'a> {
        let plan = &generator.plan;
        let (schema, steps) = (plan.outline.schema, plan.rules.len());
        let running = |budget: &Budget| BudgetState::new(schema.aggregates[budget.aggregate].fold);
        Walk {
            generator,
            outline: &plan.outline,
            profile,
            max_bytes: u64::MAX,
            state: State::new(schema),
            draft,
            effort: Effort::new(steps),
            distribution: Distribution::choose(profile, generator.largest_size(), &mut rng),
            rng,
            scale: u64::MAX,
            loop_retries: Retries::NONE,
            cases_drawn: 0,
            empty_rounds: (0, 0),
            names: Names::default(),
            budget_states: plan.budgets.iter().map(running).collect(),
            progress: vec![Progress::SINGLE; steps],
            patterns: vec![None; steps],
            predrawn: vec![Predrawn::None; steps],
            common_factors: vec![1; steps],
            counter_goals: vec![Vec::new(); steps],
            used: plan
                .rules
                .iter()
                .map(|rules| vec![SeenRows::default(); rules.unique.len()])
                .collect(),
            marks: vec![Mark::default(); steps],
            round_marks: vec![Mark::default(); steps],
            batch: Vec::new(),
            quotas: Quotas::default(),
            row: Row::default(),
            string: Vec::new(),
        }
    }

    /// Draws the input, or as many as were asked for if the schema has no cases.
    pub fn run(&mut self) -> Result<(), GenerateError> {
        if let Some(mistake) = &self.generator.unbounded {
            return Err(GenerateError::Schema(mistake.clone()));
        }
        let amount = self.generator.amount.filter(|_| self.outline.schema.cases.is_none());
        let scale = self.scale;
        for inputs in 1.. {
            self.state.restart();
            self.scale = scale.min(self.distribution.scale());
            let drawn = self.round(INPUT, Loop::Input).and_then(|()| self.make_room(INPUT));
            drawn.map_err(|error| match error {
                DrawError::Conflict(_) => self.effort.no_input(&self.generator.plan),
                DrawError::Fatal(error) => *error,
            })?;
            match amount {
                Some(Amount::Cases(cases)) if inputs < cases => {}
                Some(Amount::Bytes(bytes)) if self.draft.len() < bytes => {}
                _ => break,
            }
            self.effort.restart(self.draft.size());
            self.redistribute(INPUT, self.profile);
        }
        Ok(())
    }

    pub fn cases_drawn(&self) -> u64 {
        self.cases_drawn
    }

    /// Whether any part had to be drawn again.
    pub fn has_conflicts(&self) -> bool {
        self.effort.has_conflicts()
    }

    pub fn has_used_up_work(&self) -> bool {
        self.effort.work >= self.effort.limit()
    }

    pub fn limit_cost(&mut self, limit: CostLimit) {
        self.effort.cost_limit = limit;
    }

    /// Whether a draw that has failed did so for its [`CostLimit`].
    pub fn is_too_costly(&self) -> bool {
        self.effort.has_too_many_empty_rounds() || self.has_conflicts() && self.has_used_up_work()
    }

    pub fn context(&self) -> Context<'_> {
        Context { state: &self.state, progress: &self.progress }
    }

    /// Draws a new distribution for the steps inside a loop.
    pub fn redistribute(&mut self, id: StepId, profile: Profile) {
        self.distribution =
            Distribution::choose(profile, self.generator.largest_size(), &mut self.rng);
        self.patterns[id + 1..self.outline.steps[id].end].fill(None);
        self.names = Names::default();
    }

    /// Writes out or sets aside the text so far if there is much of it. Call it when the step `id`
    /// has made progress.
    #[inline]
    pub fn make_room(&mut self, id: StepId) -> Result<(), DrawError> {
        self.make_room_if(self.generator.info[id].is_final)
    }

    #[inline]
    pub fn make_room_if(&mut self, is_final: bool) -> Result<(), DrawError> {
        if self.draft.len() > self.max_bytes {
            return Err(GenerateError::TooLarge.into());
        }
        if self.draft.make_room(is_final)? {
            self.effort.restart(self.draft.size());
        }
        Ok(())
    }

    /// Draws the round of a loop that its progress names.
    #[inline]
    pub fn round(&mut self, id: StepId, kind: Loop<'a>) -> Result<(), DrawError> {
        if self.generator.info[id].may_fail {
            return self.round_with_retries(id, kind);
        }
        let branch = self.begin_round(id, kind, Retries::NONE);
        for &step in &self.outline.steps[id].branches[branch] {
            self.step(step, Retries::NONE)?;
        }
        self.end_round(id, kind, branch)
    }

    fn round_with_retries(&mut self, id: StepId, kind: Loop<'a>) -> Result<(), DrawError> {
        self.round_marks[id].text = self.draft.mark();
        self.state.save(&mut self.round_marks[id].state);
        let (start_work, mut retries) = (self.effort.work, Retries::NONE);
        let (mut branch, mut first, mut first_retries) =
            (self.begin_round(id, kind, Retries::NONE), 0, Retries::NONE);
        loop {
            let steps = &self.outline.steps[id].branches[branch];
            let mut reached = first;
            let drawn = steps[first..].iter().try_for_each(|&step| {
                if self.outline.draws(step) {
                    self.marks[step].text = self.draft.mark();
                    self.state.save(&mut self.marks[step].state);
                }
                reached += 1;
                self.step(step, std::mem::take(&mut first_retries))
            });
            let conflict = match drawn.and_then(|()| self.end_round(id, kind, branch)) {
                Err(DrawError::Conflict(conflict)) => conflict,
                result => return result,
            };
            if conflict.reason == Reason::NoValue(EvalError::OutOfMemory) {
                let span = self.outline.span(conflict.at);
                return Err(memory::refusal(span, EvalError::OutOfMemory.to_string()).into());
            }
            self.effort.record(conflict, self.draft.size());
            retries = retries.and_one();
            let resume = self.where_to_resume(id, &steps[..reached], conflict, retries);
            let mark = match resume.filter(|_| self.may_retry(id, retries, start_work)) {
                None => return Err(DrawError::Conflict(conflict)),
                Some(Resume::Round) => &self.round_marks[id],
                Some(Resume::From(before)) => &self.marks[steps[before]],
            };
            if !self.draft.can_go_back(mark.text) {
                return Err(DrawError::Conflict(conflict));
            }
            self.draft.go_back(mark.text)?;
            self.state.restore(&mark.state);
            (first, first_retries) = match resume {
                Some(Resume::From(before)) => (before, retries),
                _ => {
                    branch = self.begin_round(id, kind, retries);
                    (0, Retries::NONE)
                }
            };
        }
    }

    /// `steps` are those of the round up to the one that failed.
    fn where_to_resume(
        &mut self,
        id: StepId,
        steps: &[StepId],
        conflict: Conflict,
        retries: Retries,
    ) -> Option<Resume> {
        let plan = &self.generator.plan;
        let is_costly = self.effort.work > self.effort.limit() / ROUND_SHARE_OF_WORK;
        // A round that is wrong as a whole, as when it overdraws a budget, blames all its steps. So
        // at times does an input that keeps failing, because a value that the conflict does not
        // read may have ruled out an alternative that it needs.
        let keeps_failing = id == INPUT && retries.gives_up(0);
        let blames_all = conflict.at == id || keeps_failing && self.rng.one_in(2);
        let mut blamed = (0..steps.len()).rev().filter(|&before| {
            plan.outline.draws(steps[before])
                && (blames_all || self.effort.blames(plan, conflict, steps[before]))
        });
        let mut chosen = blamed.next();
        if (retries.blames_earlier_steps() || is_costly) && self.rng.one_in(2) {
            for (seen, before) in (2..).zip(blamed) {
                chosen = if self.rng.one_in(seen) { Some(before) } else { chosen };
            }
        }
        let has_shares = |&budget: &BudgetId| {
            self.budget_states[budget].share != self.budget_states[budget].limit
        };
        let has_choice = plan.outline.steps[id].branches.len() > 1
            && !matches!(plan.outline.loop_at(id), Some(Loop::If(_)))
            || plan.rules[id].budgets.iter().any(has_shares);
        if has_choice && (chosen.is_none() || retries.restarts_round()) {
            return Some(Resume::Round);
        }
        chosen.map(Resume::From)
    }

    fn may_retry(&self, id: StepId, retries: Retries, start_work: u64) -> bool {
        let (work, limit) = (self.effort.work, self.effort.limit());
        let is_last_resort = id == INPUT || !self.draft.can_go_back(self.marks[id].text);
        let gives_up = retries.gives_up(self.progress[id].done)
            || work.saturating_sub(start_work) >= limit / ROUND_SHARE_OF_WORK;
        work < limit && (is_last_resort || !gives_up)
    }

    /// Returns the alternative that it takes.
    #[inline]
    fn begin_round(&mut self, id: StepId, kind: Loop<'a>, retries: Retries) -> usize {
        if let Some(block) = kind.block() {
            self.state.begin_round(block);
        }
        if !self.generator.plan.rules[id].budgets.is_empty() {
            self.set_shares(id, retries);
        }
        if let Loop::If(choice) = kind {
            // The test had a value when the loop began.
            return self.state.branch(choice).unwrap_or(0);
        }
        match self.outline.steps[id].branches.len() {
            1 => 0,
            count if !retries.is_first_try() || matches!(kind, Loop::Cases(_)) => {
                self.rng.below(count as u64) as usize
            }
            count => self.branch(id, count),
        }
    }

    #[inline]
    fn end_round(&mut self, id: StepId, kind: Loop<'a>, branch: usize) -> Result<(), DrawError> {
        if let Some(block) = kind.block() {
            self.state.end_round(&block.alternatives[branch]).map_err(Conflict::of_error(id))?;
        }
        let plan = &self.generator.plan;
        for &budget in &plan.rules[id].budgets {
            let so_far = self.context().so_far(plan.budgets[budget].aggregate);
            if !self.budget_states[budget].limit.contains(so_far) {
                return Err(Conflict::by_chance(id, plan.budgets[budget].constraints[0].cause));
            }
        }
        if !plan.rules[id].counters.is_empty() {
            self.check_counters(id)?;
        }
        match kind {
            Loop::Cases(cases) => self.check_case_start(id, cases, self.round_marks[id].text),
            _ => Ok(()),
        }
    }

    /// `retries` says how often the step has been blamed.
    #[inline]
    fn step(&mut self, id: StepId, retries: Retries) -> Result<(), DrawError> {
        self.effort.work += 1;
        match self.outline.steps[id].action {
            Action::Token(item) => self.token(id, item, retries),
            Action::EndLine => {
                self.draft.end_line();
                Ok(())
            }
            Action::Check(condition) => self.check(id, condition),
            Action::Loop(kind) => {
                let outer = (self.distribution, self.scale, self.loop_retries);
                if !retries.is_first_try() {
                    self.loop_retries = self.loop_retries.max(retries);
                    self.distribution = self.distribution.relaxed(&mut self.rng);
                    self.patterns[id..self.outline.steps[id].end].fill(None);
                }
                let result = self.run_loop(id, kind);
                (self.distribution, self.scale, self.loop_retries) = outer;
                result
            }
        }
    }

    pub fn check(&mut self, id: StepId, condition: &Condition) -> Result<(), DrawError> {
        let rules = &self.generator.plan.rules[id];
        if rules.is_built {
            return Ok(());
        }
        let work = |&array: &ArrayId| self.state.column(array).len() as u64 / 2;
        self.effort.work += rules.scanned.iter().map(work).sum::<u64>();
        match self.state.holds(condition).map_err(Conflict::of_error(id))? {
            true => Ok(()),
            false => Err(Conflict::by_chance(id, id)),
        }
    }
}
