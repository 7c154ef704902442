//! Runs the solutions on the tests, on every core, and keeps what the table needs.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::error::WithoutHint;
use crate::base::escape::Escaped;
use crate::base::ordered_map::{OrderedMap, Ticket};
use crate::cli::input_path::InputPath;
use crate::cli::judging::files::{read_test, with_unix_lines};
use crate::cli::judging::{Built, JudgeOptions, Programs, UserCommand, wording};
use crate::judge::show::{error_section, outputs, section};
use crate::judge::{
    Activity, Attempt, Failure, FailureKind, IsCancelled, Judge, Judgement, Purpose, RunError,
    Subject, Test, Verdict,
};
use crate::process::{Supervisor, Usage};
use crate::stress::{Format, Report};

/// The jobs wait for each other after this many runs each, since orphans can be killed only while no
/// run is under way.
const RUNS_PER_JOB: usize = 256;

/// What a run means for the exit status, which is that of the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    Passed,
    Unjudged,
    Failed,
    /// The test could not be read, or a helper failed on it.
    Error,
}

/// One solution on one test.
#[derive(Clone)]
pub(super) struct Cell {
    pub grade: Grade,
    pub verdict: &'static str,
    /// One line that says why, unless it passed.
    pub message: String,
    /// Styled paragraphs that show more.
    pub details: String,
    /// Whether it is about the test, and so the same for every solution.
    pub is_about_test: bool,
    pub usage: Option<Usage>,
}

pub(super) struct Row {
    pub input: PathBuf,
    /// One for each solution, but fewer in the last row of an interrupted run.
    pub cells: Vec<Cell>,
}

pub(super) struct Results {
    pub solutions: Vec<UserCommand>,
    pub rows: Vec<Row>,
}

/// A verdict that has to wait until all other runs have ended.
enum Pending {
    /// The cell's failure is none if another test shows that the answers are real.
    Undecided,
    /// Other jobs may have caused the time-out, so the run is repeated alone.
    TimeOut,
}

impl Results {
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flat_map(|row| &row.cells)
    }

    pub fn is_single(&self) -> bool {
        self.solutions.len() == 1
    }

    pub fn fill(
        &mut self,
        inputs: &[PathBuf],
        options: &JudgeOptions,
        format: Option<&Format<'_>>,
        supervisor: &Supervisor,
    ) -> Result<(), RunError> {
        let programs = Programs {
            solutions: self.solutions.iter().map(|solution| &*solution.words).collect(),
            generator: None,
            brute_time: options.helper_time(),
        };
        let Built { judge, solutions, .. } = options.build(programs, format, supervisor)?;
        let subjects = solutions.into_iter().map(|program| Subject::new(&judge, program)).collect();
        let runner = Runner { judge: &judge, subjects, format, options };
        let mut pending = Vec::new();
        let ended = self.run_all(inputs, &runner, &mut pending);
        // A repeat can make a verdict undecided, so the time-outs go first.
        let ended = ended.and_then(|()| self.repeat_time_outs(&runner, &mut pending));
        for (row, column, why) in pending {
            let cell = &mut self.rows[row].cells[column];
            if matches!(why, Pending::Undecided) && judge.oracle.are_answers_real() {
                *cell = Cell::new(Grade::Passed, "ok", String::new(), cell.usage);
            }
        }
        ended?;
        for (column, subject) in runner.subjects.iter().enumerate() {
            let has_passed = self.rows.iter().all(|row| row.cells[column].grade == Grade::Passed);
            let name = Escaped(&self.solutions[column].text).to_string();
            if let Some(doubt) = subject.doubt().filter(|_| has_passed) {
                let why = wording::doubt(doubt, &name);
                for Row { cells, .. } in &mut self.rows {
                    cells[column] = Cell::unjudged(why.clone(), cells[column].usage);
                }
            }
        }
        Ok(())
    }

    fn run_all(
        &mut self,
        inputs: &[PathBuf],
        runner: &Runner<'_>,
        pending: &mut Vec<(usize, usize, Pending)>,
    ) -> Result<(), RunError> {
        let (columns, jobs) = (runner.subjects.len(), runner.options.jobs());
        let style = ProgressStyle::with_template("{pos} of {len} runs").expect("a valid template");
        let progress = ProgressBar::new((inputs.len() * columns) as u64).with_style(style);
        let progress = progress.with_finish(ProgressFinish::AndClear);
        let map = OrderedMap { threads: jobs, look_ahead: RUNS_PER_JOB * jobs };
        for group in inputs.chunks(map.look_ahead.div_ceil(columns)) {
            // The runs on one test share it, and it is dropped with the last of them.
            let runs = group.iter().flat_map(|input| {
                let test = Arc::new(OnceLock::new());
                (0..columns).map(move |column| (input, Arc::clone(&test), column))
            });
            let work = |(input, test, column): (&PathBuf, Arc<OnceLock<_>>, _),
                        ticket: &Ticket<'_>| {
                let is_cancelled = &|| ticket.is_cancelled();
                let cell = runner.run(input, &test, column, Purpose::Test, is_cancelled);
                progress.inc(1);
                (input.clone(), column, cell)
            };
            let flow = map.run(runs, work, |(input, column, result)| {
                let (cell, why) = match result {
                    Ok(result) => result,
                    Err(error) => return ControlFlow::Break(error),
                };
                if column == 0 {
                    self.rows.push(Row { input, cells: Vec::new() });
                }
                let row = self.rows.len() - 1;
                self.rows[row].cells.push(cell);
                pending.extend(why.map(|why| (row, column, why)));
                ControlFlow::Continue(())
            });
            runner.judge.supervisor.kill_orphans();
            flow.break_value().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn repeat_time_outs(
        &mut self,
        runner: &Runner<'_>,
        pending: &mut [(usize, usize, Pending)],
    ) -> Result<(), RunError> {
        // Once a solution has slept until its time was over even when run alone, the other runs in
        // which it slept are not repeated.
        let mut sleeps = vec![false; self.solutions.len()];
        let is_idle = |cell: &Cell| cell.usage.as_ref().map(Activity::of) == Some(Activity::Idle);
        for (row, column, why) in pending {
            let Row { input, cells } = &mut self.rows[*row];
            if matches!(why, Pending::TimeOut) && !(sleeps[*column] && is_idle(&cells[*column])) {
                let (cell, again) =
                    runner.run(input, &OnceLock::new(), *column, Purpose::Repeat, &|| false)?;
                sleeps[*column] |= matches!(again, Some(Pending::TimeOut)) && is_idle(&cell);
                (cells[*column], *why) = (cell, again.unwrap_or(Pending::TimeOut));
            }
        }
        Ok(())
    }
}

struct Runner<'a> {
    judge: &'a Judge<'a>,
    subjects: Vec<Subject<'a>>,
    format: Option<&'a Format<'a>>,
    options: &'a JudgeOptions,
}

impl Runner<'_> {
    /// `test` holds the test once a run has read it, or else the cell that all its runs get if it is
    /// unreadable or invalid.
    fn run(
        &self,
        input: &Path,
        test: &OnceLock<Result<Test, Box<Cell>>>,
        column: usize,
        purpose: Purpose,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<(Cell, Option<Pending>), RunError> {
        let mut error = None;
        let test = test.get_or_init(|| {
            match self.prepare(input).or_else(|error| Cell::of_helper(error).map(Err)) {
                Ok(prepared) => prepared.map_err(Box::new),
                Err(fatal) => {
                    error = Some(fatal);
                    Err(Cell::new(Grade::Error, "error", "the test was not run".into(), None)
                        .into())
                }
            }
        });
        error.map_or(Ok(()), Err)?;
        let test = match test {
            Ok(test) => test,
            Err(cell) => return Ok((Cell { is_about_test: true, ..Cell::clone(cell) }, None)),
        };
        match self.subjects[column].run(test, purpose, is_cancelled) {
            Ok(judgement) => self.cell(test, judgement),
            Err(error) => Cell::of_helper(error).map(|cell| (cell, None)),
        }
    }

    /// Reads a test, and validates it.
    fn prepare(&self, input: &Path) -> Result<Result<Test, Cell>, RunError> {
        let unfit = |grade, verdict, why| Ok(Err(Cell::new(grade, verdict, why, None)));
        let mut test = match read_test(input) {
            Ok(test) => test,
            Err(why) => return unfit(Grade::Error, "error", why),
        };
        if let Some(Err(fault)) = self.format.map(|format| format.validate(&test.input)) {
            let why = format!("{}:{}", InputPath(input), WithoutHint(&fault));
            return unfit(Grade::Failed, "invalid input", why);
        }
        if let Some(stderr) = self.judge.refusal(&test.input, Attempt::ORDINARY)? {
            let cell =
                Cell::new(Grade::Failed, "invalid input", "the validator refuses it".into(), None);
            let details = error_section("its standard error", &stderr).unwrap_or_default();
            return Ok(Err(Cell { details, ..cell }));
        }
        test.input = with_unix_lines(test.input)?;
        match self.judge.oracle.wrong_answer_file(&test)? {
            Some(why) => unfit(Grade::Error, "error", format!("its answer file is wrong: {why}")),
            None => Ok(Ok(test)),
        }
    }

    fn cell(&self, test: &Test, judgement: Judgement) -> Result<(Cell, Option<Pending>), RunError> {
        let usage = judgement.usage;
        let unjudged = |why| Cell::unjudged(why, usage);
        Ok(match judgement.verdict {
            Verdict::Right => (Cell::new(Grade::Passed, "ok", String::new(), usage), None),
            Verdict::Unjudged
                if self.options.interactor.is_some() && !judgement.output.is_empty() =>
            {
                (unjudged(wording::UNREAD_INTERACTOR_FILE.into()), None)
            }
            Verdict::Unjudged if self.options.brute.is_some() => {
                let time = self.options.helper_time();
                (unjudged(format!("the brute force did not finish within {time:?}")), None)
            }
            Verdict::Unjudged | Verdict::Refused(_) => {
                let why =
                    "there is no answer; write NAME.ans or NAME.out, or give --brute or --checker";
                (unjudged(why.into()), None)
            }
            Verdict::Unfinished => (
                unjudged("the sanitized program did not end; run it without --sanitize".into()),
                None,
            ),
            Verdict::Undecided(failure) => {
                (self.failed(test, &failure, usage)?, Some(Pending::Undecided))
            }
            Verdict::Failed(failure) => {
                if !failure.kind.is_in_output() {
                    self.judge.oracle.look_for_fraction(test)?;
                }
                let is_doubtful = failure.kind == FailureKind::TimeOut
                    && usage.as_ref().map(Activity::of) != Some(Activity::Busy);
                (self.failed(test, &failure, usage)?, is_doubtful.then_some(Pending::TimeOut))
            }
        })
    }

    /// Among several solutions, a failure gets no details.
    fn failed(
        &self,
        test: &Test,
        failure: &Failure,
        usage: Option<Usage>,
    ) -> Result<Cell, RunError> {
        let cell = Cell::new(Grade::Failed, failure.kind.name(), failure.message.clone(), usage);
        if self.subjects.len() > 1 {
            return Ok(cell);
        }
        let mut paragraphs = vec![section("input", &test.input, None)?.text];
        paragraphs.extend(outputs(failure, self.judge.oracle.explained_answer(test)?.as_ref())?);
        paragraphs
            .extend(failure.advice.iter().map(|it| format!("note: {}\n", wording::advice(it))));
        Ok(Cell { details: paragraphs.join("\n"), ..cell })
    }
}

impl Cell {
    fn new(grade: Grade, verdict: &'static str, message: String, usage: Option<Usage>) -> Cell {
        Cell { grade, verdict, message, details: String::new(), is_about_test: false, usage }
    }

    fn unjudged(why: String, usage: Option<Usage>) -> Cell {
        Cell::new(Grade::Unjudged, "unjudged", why, usage)
    }

    /// A helper's failure spoils only its own test. Any other error ends them all.
    fn of_helper(error: RunError) -> Result<Cell, RunError> {
        let RunError::Helper(failure) = error else { return Err(error) };
        let text = Report::of_helper(*failure)?.text;
        let (message, details) = text.split_once("\n\n").unwrap_or((&text, ""));
        let cell = Cell::new(Grade::Error, "error", message.into(), None);
        Ok(Cell { details: details.into(), ..cell })
    }
}
