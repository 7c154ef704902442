//! `stress`.

mod arguments;
mod inputs;
mod record;
mod remembered;
mod result;
mod status;
mod summary;

use std::fs;
use std::process::ExitCode;
use std::time::Duration;

pub(super) use arguments::{Arguments, EXAMPLES};

use super::bounds::Loaded;
use super::fail;
use super::generate::fresh_seed;
use super::input_path::InputPath;
use super::judging::{Built, Programs, supervised, wording};
use crate::Problem;
use crate::base::escape::Escaped;
use crate::base::number::Interval;
use crate::judge::{RunError, Subject, Test};
use crate::process::Supervisor;
use crate::schema::generate::GenerateError;
use crate::simd::Backend;
use crate::solve::Tuning;
use crate::stress::schema::{Inputs, MAX_INPUT, Request, SchemaSource};
use crate::stress::{Budget, Event, Finding, Format, Origin, Stress, Tally, UserGenerator};
use record::Replay;
use remembered::Remembered;
use result::Presenter;
use status::Status;

/// Up to this many values, a built-in problem's input fits in [`MAX_INPUT`] however long they are.
const FEW_VALUES: u64 = MAX_INPUT / 40;

/// With more values in an input, a search would fill the temporary folder.
const MAX_VALUES: u64 = 1 << 26;

pub(super) fn run(arguments: &Arguments, backend: Backend) -> ExitCode {
    let loaded = match prepare(arguments) {
        Ok(loaded) => loaded,
        Err(message) => return fail(message).into(),
    };
    // With `--input` the seed is fixed, so that a file shrinks the same way each time.
    let seed = arguments.seed.or(arguments.input.as_ref().map(|_| 0)).unwrap_or_else(fresh_seed);
    let describe = &|error| generate_error(error, arguments, loaded.as_ref());
    let problem = loaded.as_ref().map(|loaded| {
        let Loaded { schema, built_in } = loaded;
        let (cases, shape) = (cases(arguments, loaded), loaded.shape(arguments.shape));
        let is_streamed = most_values(arguments, loaded) > FEW_VALUES;
        let inputs = Inputs::new(schema, Request { seed, runs: arguments.runs(), cases, shape });
        let format = Format { schema, built_in: *built_in, tuning: Tuning::new(backend) };
        (format, SchemaSource { inputs, is_streamed, describe })
    });
    let problem = problem.as_ref().map(|(format, source)| (format, source));
    let built_in = loaded.as_ref().and_then(|loaded| loaded.built_in).map(|bounds| bounds.problem);
    let mut presenter =
        Presenter { arguments, seed, built_in, tally: Tally::default(), replay: Replay::default() };
    // This is before signals are caught, so that Ctrl-C ends a wait for standard input.
    let given = arguments
        .input
        .as_deref()
        .map(|path| inputs::given_input(InputPath(path), problem.map(|(format, _)| format)));
    match given.transpose() {
        Ok(given) => presenter.replay.given = given,
        Err(error) => return presenter.present(Err(error)),
    }
    supervised(
        presenter,
        |presenter, supervisor| search(presenter, problem, supervisor),
        |presenter, result| presenter.present(result),
    )
}

/// Finds what is wrong with the arguments before any program is built.
fn prepare(arguments: &Arguments) -> Result<Option<Loaded>, String> {
    let loaded = arguments.judge.load(arguments.problem.as_ref(), arguments.cases.is_some())?;
    if arguments.cases.is_some() && loaded.as_ref().is_some_and(|it| it.schema.cases.is_none()) {
        return Err("--cases needs a schema with `cases`".into());
    }
    let is_generated = arguments.input.is_none() && arguments.generator.is_none();
    if is_generated && loaded.as_ref().is_some_and(|it| most_values(arguments, it) > MAX_VALUES) {
        return Err(format!(
            "one run could have more than {MAX_VALUES} values; lower the bounds or --cases, or use \
             `gen` and `check`, which have no such limit"
        ));
    }
    if let Some(folder) = &arguments.save {
        let error = |error| format!("{}: cannot make the folder: {error}", InputPath(folder));
        fs::create_dir_all(folder).map_err(error)?;
    }
    Ok(loaded)
}

fn cases(arguments: &Arguments, loaded: &Loaded) -> Option<Interval<u64>> {
    arguments.cases.or_else(|| loaded.built_in?.usual_cases())
}

/// The most values that the options allow in one input of a built-in problem; 0 for any other.
fn most_values(arguments: &Arguments, loaded: &Loaded) -> u64 {
    // A setting starts from the widest bounds, so those say nothing of what it leaves.
    let Some(bounds) = loaded.built_in.filter(|_| !arguments.judge.has_settings()) else {
        return 0;
    };
    let row = if bounds.problem == Problem::Monkeys { bounds.header[1].high } else { 1 };
    let cases = cases(arguments, loaded).map_or(1, |cases| cases.high);
    bounds.header[0].high.saturating_mul(row).saturating_mul(cases)
}

fn generate_error(error: GenerateError, arguments: &Arguments, loaded: Option<&Loaded>) -> String {
    match error {
        GenerateError::Schema(mut mistake) => {
            let (problem, loaded) =
                arguments.problem.as_ref().zip(loaded).expect("it has a schema");
            mistake.message.extend(arguments.cases.map(|cases| format!(" (with --cases {cases})")));
            problem.describe(&mistake, &loaded.schema.source)
        }
        GenerateError::TooLarge => {
            format!("even the schema's least input has more than {} MiB", MAX_INPUT >> 20)
        }
        GenerateError::Io(error) => format!("cannot generate an input: {error}"),
    }
}

/// Runs the inputs that exist already, and then generated ones.
fn search(
    presenter: &mut Presenter<'_>,
    problem: Option<(&Format<'_>, &SchemaSource<'_>)>,
    supervisor: &Supervisor,
) -> Result<Option<Finding>, RunError> {
    let Presenter { arguments, seed, ref mut tally, ref mut replay, .. } = *presenter;
    let (options, format) = (&arguments.judge, problem.map(|(format, _)| format));
    let programs = Programs {
        solutions: vec![&arguments.words],
        generator: arguments.generator.as_ref(),
        brute_time: options.timeout,
    };
    let Built { judge, mut solutions, generator } = options.build(programs, format, supervisor)?;
    let subject = &Subject::new(&judge, solutions.remove(0));
    let generator = generator.map(|helper| UserGenerator::new(helper, seed, format));
    let remembered = Remembered::open(arguments);
    let listed = match &replay.given {
        Some(input) => vec![(Origin::Given, Test::new(input.clone(), None))],
        None => {
            let earlier = remembered.iter().flat_map(|remembered| remembered.tests(format));
            earlier.chain(inputs::first_tests(arguments, format, &judge)?).collect()
        }
    };
    if let Some((_, source)) = problem {
        // What is remembered must not change the runs, since a repeat does without it.
        let mut tests = listed.iter().filter(|(origin, _)| !matches!(origin, Origin::Remembered));
        tests.try_for_each(|(_, test)| source.add_test(&test.input))?;
        let brute = options.brute.iter().flat_map(|brute| &brute.words);
        arguments.words.iter().chain(brute).for_each(|word| source.add_source(word.as_ref()));
    }

    let status = Status::new(arguments.runs());
    let (jobs, shrink_time) = (options.jobs(), arguments.shrink_time);
    let on_event = &|event: Event<'_>| status.show(event);
    let mut stress = Stress { subject, problem, jobs, shrink_time, on_event };
    let all = listed.len() as u64;
    let budget = Budget { runs: all, inputs: all, time: Duration::MAX };
    let mut finding = stress.search(&listed, budget, tally)?;
    if finding.is_none() && replay.given.is_none() {
        finding = match (&generator, problem) {
            (Some(generator), _) => stress.search(generator, arguments.budget(), tally)?,
            (None, Some((_, source))) => stress.search(source, arguments.budget(), tally)?,
            (None, None) => unreachable!("clap asks for a problem, a generator or an input"),
        };
    }
    if finding.is_none() {
        finding = stress.finish(tally)?;
    }
    if let Some(finding) = finding {
        // With an interactor, the brute force's output is not in the form of a program's.
        if finding.failure.kind.is_in_output() && judge.interactor.is_none() {
            inputs::require_right_brute(&listed, &judge)?;
        }
        replay.is_remembered = matches!(finding.origin, Origin::Remembered);
        // A test's answer is not kept, and without it a wrong answer might not show again.
        if judge.judges_any_input() || !finding.failure.kind.is_in_output() {
            remembered.inspect(|remembered| remembered.add(&finding.report.input));
        }
        return Ok(Some(finding));
    }
    if tally.runs > 1 && generator.is_some_and(|generator| !generator.has_varied()) {
        let message =
            "the generator always wrote the same input; does it use the seed that it is given?";
        return Err(RunError::Other(message.into()));
    }
    summary::require_a_result(arguments, tally).map_err(RunError::Other)?;
    let name = Escaped(arguments.words[0].display()).to_string();
    subject.doubt().map_or(Ok(None), |doubt| Err(RunError::Other(wording::doubt(doubt, &name))))
}
