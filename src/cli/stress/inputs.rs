//! The inputs that `stress` runs before it generates any, or instead.

use super::arguments::Arguments;
use crate::Error;
use crate::base::error::{Hint, WithoutHint};
use crate::cli::eprint_line;
use crate::cli::input_path::{InputPath, flag};
use crate::cli::judging::files::{
    find_inputs, inputs_in, read, read_test, with_unix_lines, without_byte_order_mark,
};
use crate::judge::show::error_section;
use crate::judge::{Attempt, Judge, RunError, Test};
use crate::process::Data;
use crate::stress::{Format, Origin};

/// The brute force is tried on this many tests of at most this many bytes, which a sample has.
const BRUTE_TESTS: usize = 16;
const BRUTE_TEST_LEN: u64 = 4 << 10;

/// The file of `--input`, as the program will get it.
pub(super) fn given_input(
    path: InputPath<'_>,
    format: Option<&Format<'_>>,
) -> Result<Data, RunError> {
    let text = read(path).map_err(RunError::Other)?;
    let Some(format) = format else { return Ok(without_byte_order_mark(text)?) };
    if format.built_in.is_none() {
        return format.tidied(&text)?.map_err(|fault| RunError::Other(located(path, &fault)));
    }
    let solved = format.solve(&text, &mut |notice| eprint_line(path.remark(&notice)));
    solved.map_err(|error| RunError::Other(cannot_use(path, &error)))?;
    if let Err(fault) = format.validate(&text) {
        let why = match format.case_count(&text) {
            cases @ 2.. if format.schema.cases.is_none() => {
                format!("it has {cases} cases, and the statement allows one")
            }
            _ => WithoutHint(&fault).to_string(),
        };
        eprint_line(format_args!("warning: a judge would refuse this input: {why}"));
    }
    Ok(text)
}

/// The tests of `--tests`, and then the inputs that earlier searches saved.
pub(super) fn first_tests(
    arguments: &Arguments,
    format: Option<&Format<'_>>,
    judge: &Judge<'_>,
) -> Result<Vec<(Origin, Test)>, RunError> {
    let asked = find_inputs(&arguments.tests).map_err(RunError::Other)?;
    if let (true, Some(folder)) = (asked.is_empty(), arguments.tests.first()) {
        return Err(RunError::Other(format!("{}: found no NAME.in file", InputPath(folder))));
    }
    // The folder may be the current one, whose subfolders hold other problems' tests.
    let saved = arguments.save.as_deref().map(inputs_in).transpose().map_err(RunError::Other)?;
    let mut saved = saved.unwrap_or_default();
    saved.retain(|path| !asked.contains(path));

    let mut tests = Vec::new();
    for (number, path) in asked.iter().chain(&saved).enumerate() {
        let (name, is_asked) = (InputPath(path), number < asked.len());
        let mut test = read_test(path).map_err(RunError::Other)?;
        // A saved answer is an earlier brute force's, which may have been mended since.
        if !is_asked && judge.judges_any_input() {
            test.given_answer = None;
        }
        match valid_input(name, &test.input, format, judge)? {
            Ok(input) => test.input = input,
            // A test that narrower bounds exclude says nothing against the schema.
            Err(why) if is_asked && !arguments.judge.changes_bounds() => {
                return Err(RunError::Other(why));
            }
            Err(_) => {
                if is_asked {
                    eprint_line(format_args!("note: {name} is not run: it is outside the bounds"));
                }
                continue;
            }
        }
        if let Some(why) = judge.oracle.wrong_answer_file(&test)? {
            return Err(RunError::Other(format!("{name}: its answer file is wrong: {why}")));
        }
        tests.push((Origin::File(name.to_string()), test));
    }
    Ok(tests)
}

/// A brute force that gets a sample wrong cannot show that the program is wrong.
pub(super) fn require_right_brute(
    tests: &[(Origin, Test)],
    judge: &Judge<'_>,
) -> Result<(), RunError> {
    let is_sample = |test: &Test| test.given_answer.is_some() && test.input.len() <= BRUTE_TEST_LEN;
    for (origin, test) in tests.iter().filter(|(_, test)| is_sample(test)).take(BRUTE_TESTS) {
        // A brute force may crash on a test that is too large for it, and the finding then stands.
        if let Ok(Some(why)) = judge.oracle.brute_disagreement(test) {
            return Err(RunError::Other(format!(
                "the brute force disagrees with the answer of {origin}, so one of them is wrong: {why}"
            )));
        }
    }
    Ok(())
}

/// `input` with its white space corrected, or why the problem or the validator refuses it.
fn valid_input(
    name: InputPath<'_>,
    input: &Data,
    format: Option<&Format<'_>>,
    judge: &Judge<'_>,
) -> Result<Result<Data, String>, RunError> {
    let input = match format.map(|format| format.tidied(input)).transpose()? {
        Some(Err(fault)) => return Ok(Err(located(name, &fault))),
        Some(Ok(tidy)) => tidy,
        None => with_unix_lines(input.clone())?,
    };
    let Some(stderr) = judge.refusal(&input, Attempt::ORDINARY)? else { return Ok(Ok(input)) };
    let reason = error_section("its standard error", &stderr).unwrap_or_default();
    Ok(Err(format!("the validator refuses {name}\n\n{reason}").trim_end().into()))
}

fn located(path: InputPath<'_>, fault: &Error) -> String {
    format!("{path}:{}", WithoutHint(fault))
}

/// The reader's hint may be an option that `stress` lacks.
fn cannot_use(path: InputPath<'_>, error: &Error) -> String {
    let option = match error.cause.hint() {
        None | Some(Hint::Counted) => return path.describe(error),
        Some(Hint::CountedOrNoStrictLines) => flag(Hint::NoStrictLines),
        Some(hint) => flag(hint),
    };
    format!(
        "{}\nnote: {} is for `solve` and `check`; `stress` gives the file to your program as it is, \
         so fix the file",
        path.describe(error),
        option.split(' ').next().unwrap_or_default()
    )
}
