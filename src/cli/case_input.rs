//! Sets up the reading of a PROBLEM's input, for the commands that read cases.

use super::Exit;
use super::bounds::BoundsOptions;
use super::case_options::CaseOptions;
use super::input_loop::with_input;
use super::input_path::InputPath;
use super::problem::{ProblemArgument, Resolved};
use super::progress::Progress;
use super::reading::COUNTED_WITH_SCHEMA;
use crate::base::number::{Interval, MAX_PLACES, power_of_ten};
use crate::cases::{CaseError, CaseReader, InputFormat, Question, cases_are_independent};
use crate::input::Source;
use crate::problems::testing::Statement;
use crate::problems::{Solver, with_solver};
use crate::schema::Schema;
use crate::simd::Backend;
use crate::solve::Tuning;
use crate::tokenize::Numbers;
use crate::{Comma, Options};

/// What an [`InputFormat`] borrows.
enum OwnedFormat {
    Cases(Resolved),
    Question(Box<Question>),
}

pub(super) struct CaseInput {
    format: OwnedFormat,
    pub options: Options,
    pub tuning: Tuning,
}

impl CaseInput {
    pub fn new(
        problem: &ProblemArgument,
        options: &CaseOptions,
        backend: Backend,
    ) -> Result<CaseInput, String> {
        CaseInput::of(OwnedFormat::Cases(problem.resolve()?), options, backend)
    }

    /// `select` and `conditions` are the texts of `--select` and `--where`. If `select` is empty,
    /// the fields are all that the input says of a case.
    pub fn with_query(
        problem: &ProblemArgument,
        options: &CaseOptions,
        backend: Backend,
        select: &[String],
        conditions: &[String],
    ) -> Result<CaseInput, String> {
        let (source, built_in) = match problem.resolve()? {
            Resolved::Schema(schema) => (schema.source, None),
            Resolved::BuiltIn(built_in) => {
                (schema_as_solved(problem, options.reading.options().counted)?, Some(built_in))
            }
        };
        let (schema, query) = Schema::parse_query(&source, &[], select, conditions)
            .map_err(|mistake| problem.describe(&mistake, &source))?;
        let question = Question { schema, query, built_in };
        CaseInput::of(OwnedFormat::Question(question.into()), options, backend)
    }

    fn of(
        format: OwnedFormat,
        options: &CaseOptions,
        backend: Backend,
    ) -> Result<CaseInput, String> {
        let input =
            CaseInput { format, options: options.reading.options(), tuning: Tuning::new(backend) };
        let Options { counted, dialect, .. } = input.options;
        let reads_digits =
            dialect.nbsp.is_some() || dialect.comma.is_some_and(|it| it != Comma::Separator);
        match input.own_schema() {
            Some(_) if counted => Err(COUNTED_WITH_SCHEMA.into()),
            Some(schema) if reads_digits && !schema.has_only_numbers() => Err(
                "--nbsp, --comma decimal and --comma thousands are for inputs of numbers alone; \
                     with strings, only ASCII white space and --comma separator divide tokens"
                    .into(),
            ),
            _ => Ok(input),
        }
    }

    /// `None` for a built-in problem.
    fn own_schema(&self) -> Option<&Schema> {
        match &self.format {
            OwnedFormat::Cases(Resolved::BuiltIn(_)) => None,
            OwnedFormat::Cases(Resolved::Schema(schema)) => Some(schema),
            OwnedFormat::Question(question) => {
                question.built_in.is_none().then_some(&question.schema)
            }
        }
    }

    /// Panics unless this was made by [`CaseInput::with_query`].
    pub fn question(&self) -> &Question {
        let OwnedFormat::Question(question) = &self.format else {
            unreachable!("there is no query")
        };
        question
    }

    /// Refuses a schema whose pieces would not read as the same cases.
    pub fn for_pieces(self) -> Result<CaseInput, String> {
        match self.own_schema() {
            Some(schema) if !cases_are_independent(schema) => Err(
                "this schema's input cannot be cut into pieces: a count in it depends on the number \
                 of cases, or on an earlier case"
                    .into(),
            ),
            _ => Ok(self),
        }
    }

    /// Whether a solution of the problem expects more than one case in its input.
    pub fn has_many_cases(&self) -> bool {
        match &self.format {
            OwnedFormat::Cases(Resolved::BuiltIn(problem)) => {
                self.options.counted || with_solver!(*problem, K => K::HAS_MANY_CASES)
            }
            _ => self.own_schema().is_some_and(|schema| schema.cases.is_some()),
        }
    }

    /// Opens `path` for `work`. A failure is reported, and gives the exit status.
    pub fn read<T>(
        &self,
        path: InputPath<'_>,
        progress: &Progress,
        work: impl FnOnce(CaseReader<'_>, &dyn Source) -> Result<T, CaseError>,
    ) -> Result<T, Exit> {
        with_input(path, progress, |source| {
            source.expect_more();
            let reader = CaseReader {
                format: match &self.format {
                    OwnedFormat::Cases(Resolved::BuiltIn(problem)) => {
                        InputFormat::BuiltIn(*problem)
                    }
                    OwnedFormat::Cases(Resolved::Schema(schema)) => InputFormat::Schema(schema),
                    OwnedFormat::Question(question) => InputFormat::Filtered(question),
                },
                input: &mut { source },
                options: &self.options,
                tuning: &self.tuning,
                notify: &mut |notice| progress.eprint_line(path.remark(&notice)),
            };
            work(reader, source)
        })
    }

    /// The options for reading `path`, whose name goes into JSON lines.
    pub fn options_for(&self, path: InputPath<'_>) -> Options {
        self.options.clone().file_name(path.0.to_string_lossy())
    }
}

/// The schema of a built-in problem with its statement's bounds, but with any number of cases, and
/// with decimals if `solve` takes those.
fn schema_as_solved(problem: &ProblemArgument, counted: bool) -> Result<String, String> {
    let loaded = problem.load(&Default::default(), &BoundsOptions::default(), true)?;
    let Some(mut bounds) = loaded.built_in else { return Ok(loaded.schema.source) };
    bounds.counted = counted;
    if with_solver!(bounds.problem, P => P::NUMBERS != Numbers::Integers) {
        let unit = i128::from(power_of_ten(MAX_PLACES - bounds.decimals));
        bounds.values = Interval::new(bounds.values.low * unit, bounds.values.high * unit);
        bounds.decimals = MAX_PLACES;
    }
    Ok(bounds.schema_source())
}
