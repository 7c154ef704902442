//! The `count` command.

use super::case_input::CaseInput;
use super::case_options::ManyInputs;
use super::input_path::InputPath;
use super::progress::Progress;
use super::{Exit, after_writing};
use crate::base::escape::Escaped;
use crate::base::output::print;
use crate::cases::CaseError;
use crate::simd::Backend;

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill count roy tests/*.in.gz
  casemill count 't=1..1e4; cases(t){ n=1..2e5; a[n]=1..n }' big.in

Exit status: 0 done, 1 bad input, 2 bad usage or a failure of the system.";

pub(super) fn run(arguments: &ManyInputs, backend: Backend) -> Result<Exit, String> {
    let input = CaseInput::new(&arguments.problem, &arguments.options, backend)?;
    let paths = InputPath::list(&arguments.files)?;
    // A single count is printed after the bar has gone, so the two can share a terminal.
    let progress = Progress::new(arguments.options.progress, &paths, paths.len() > 1);
    let mut worst = Exit::Done;
    for &path in &paths {
        let line =
            match input.read(path, &progress, |cases, _| cases.count().map_err(CaseError::Input)) {
                Ok(count) if paths.len() > 1 => format!("{count} {}\n", Escaped(path.0.display())),
                Ok(count) => {
                    progress.close();
                    format!("{count}\n")
                }
                Err(exit) if arguments.keep_going => {
                    worst = worst.max(exit);
                    continue;
                }
                Err(exit) => return Ok(exit),
            };
        if let Err(error) = print(line) {
            progress.close();
            return Ok(worst.max(after_writing(Err(error))));
        }
    }
    Ok(worst)
}
