//! The `query` command.

use clap::{Args, value_parser};

use super::case_input::CaseInput;
use super::case_options::{ManyInputs, TableOptions};
use super::input_loop::read_each;
use super::input_path::InputPath;
use super::progress::Progress;
use super::{Exit, open_standard_output};
use crate::cases::query;
use crate::simd::Backend;

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill query 'cases{ id=string n=int; a[n]=int }' big.in.zst \\
      --select 'id, sum(a), max(a)' --where 'n>100'
  casemill query problem.schema tests/*.in --format jsonl | jq .n

Exit status: 0 done, 1 bad input, 2 bad usage or a failure of the system.";

#[derive(Args)]
pub(super) struct Arguments {
    /// The fields of each line [default: the whole input]
    ///
    /// Each is an expression as seen at the end of a case, or a whole array. `case` is the case's
    /// number, and NAME=EXPR names a field. It may be repeated.
    #[arg(long, value_name = "EXPR,...", allow_hyphen_values = true)]
    select: Vec<String>,
    /// Print only the cases that meet this condition
    ///
    /// It may use the names of the fields. If it is repeated, a case must meet them all.
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// Decimal places of a mean, from 0 to 18
    #[arg(long, value_name = "PLACES", default_value = "6", value_parser = value_parser!(u8).range(0..=18))]
    precision: u8,
    #[command(flatten)]
    table: TableOptions,
    #[command(flatten)]
    inputs: ManyInputs,
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> Result<Exit, String> {
    let Arguments { select, conditions, precision, table, inputs } = arguments;
    let ManyInputs { problem, files, keep_going, options } = inputs;
    let mut input = CaseInput::with_query(problem, options, backend, select, conditions)?;
    input.options = input.options.format(table.format.into()).precision(*precision);
    let mut output = open_standard_output()?;
    let paths = InputPath::list(files)?;
    let progress = Progress::new(options.progress, &paths, true);
    Ok(read_each(&paths, &progress, *keep_going, &mut output, |path, source, outputs| {
        let options = input.options_for(path);
        query(input.question(), source, outputs, &options, &input.tuning, &|| table.threads())
    }))
}
