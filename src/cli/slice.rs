//! The `slice` command.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;

use super::case_input::CaseInput;
use super::case_options::CaseOptions;
use super::input_path::InputPath;
use super::parsers::count;
use super::problem::ProblemArgument;
use super::progress::Progress;
use super::{Exit, open_standard_output};
use crate::cases::{select, slice};
use crate::simd::Backend;

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill slice roy big.in --cases 31337 > one.in
  casemill slice problem.schema big.in.zst --cases 5..9 | ./a.out
  casemill slice problem.schema big.in --where 'n>1000 and max(a)<0'

Exit status: 0 done, 1 bad input or no such case, 2 bad usage or a failure of the system.";

#[derive(Args)]
pub(super) struct Arguments {
    /// A built-in problem, a schema's file, or a schema
    problem: ProblemArgument,
    /// The input, plain or compressed; none, or `-`, is standard input
    file: Option<PathBuf>,
    /// The cases to print, from 1: `7`, `5..9`, `5..` or `1,5..9`
    #[arg(long, value_name = "RANGE,...", value_parser = case_range, value_delimiter = ',')]
    #[arg(required_unless_present = "conditions")]
    cases: Vec<RangeInclusive<u64>>,
    /// Print only the cases that meet this condition
    ///
    /// It is written as for `query`. If it is repeated, a case must meet them all.
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    conditions: Vec<String>,
    #[command(flatten)]
    options: CaseOptions,
}

fn case_range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let Some((first, last)) = text.split_once("..") else {
        return count(text).map(|case| case..=case);
    };
    let end = |text: &str, open| if text.is_empty() { Ok(open) } else { count(text) };
    let range = end(first, 1)?..=end(last, u64::MAX)?;
    if range.is_empty() { Err("the range is empty".into()) } else { Ok(range) }
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> Result<Exit, String> {
    let Arguments { problem, options, conditions, .. } = arguments;
    let input = match conditions.is_empty() {
        true => CaseInput::new(problem, options, backend)?,
        // The case's number is the one field that costs nothing to work out.
        false => CaseInput::with_query(problem, options, backend, &["case".into()], conditions)?,
    };
    let input = input.for_pieces()?;
    let mut output = open_standard_output()?;
    let paths = InputPath::list(arguments.file.as_slice())?;
    let progress = Progress::new(arguments.options.progress, &paths, true);
    let sliced = input.read(paths[0], &progress, |cases, _| match &arguments.cases[..] {
        [] => select(cases, &[1..=u64::MAX], &mut output),
        [range] if conditions.is_empty() => slice(cases, range.clone(), &mut output),
        ranges => select(cases, ranges, &mut output),
    });
    Ok(sliced.err().unwrap_or(Exit::Done))
}
