//! The `stats` command.

use std::io;

use clap::Args;

use super::case_input::CaseInput;
use super::case_options::{ManyInputs, TableOptions};
use super::input_loop::read_each;
use super::input_path::InputPath;
use super::parsers::ResultFormat;
use super::progress::Progress;
use super::{Exit, after_writing};
use crate::base::output::print;
use crate::cases::Stats;
use crate::simd::Backend;

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill stats 't=1..1e4; cases(t){ n=1..2e5; a[n]=1..n }' tests/*.in
  casemill stats roy big.in.zst --format jsonl

Exit status: 0 done, 1 bad input, 2 bad usage or a failure of the system.";

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    table: TableOptions,
    #[command(flatten)]
    inputs: ManyInputs,
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> Result<Exit, String> {
    let Arguments { table, inputs: ManyInputs { problem, files, keep_going, options } } = arguments;
    let input = CaseInput::with_query(problem, options, backend, &["case".into()], &[])?;
    let paths = InputPath::list(files)?;
    let progress = Progress::new(options.progress, &paths, false);
    let (mut stats, output) = (Stats::new(input.question(), backend), &mut io::sink());
    let worst = read_each(&paths, &progress, *keep_going, output, |path, source, outputs| {
        stats.add(source, outputs, &input.options_for(path), &input.tuning, &|| table.threads())
    });
    progress.close();
    if worst != Exit::Done && !keep_going {
        return Ok(worst);
    }
    let text = if table.format == ResultFormat::Jsonl { stats.json_lines() } else { stats.text() };
    Ok(worst.max(after_writing(print(text))))
}
