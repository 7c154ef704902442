//! The `split` command.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::Exit;
use super::case_input::CaseInput;
use super::case_options::CaseOptions;
use super::input_path::InputPath;
use super::parsers::{byte_count, count};
use super::problem::ProblemArgument;
use super::progress::Progress;
use crate::cases::{PieceSize, split};
use crate::simd::Backend;

pub(super) const USAGE: &str = "\
casemill split [OPTIONS] PROBLEM [FILE] --output-dir DIR --cases N
       casemill split [OPTIONS] PROBLEM [FILE] --output-dir DIR --bytes SIZE";

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill split roy big.in --output-dir pieces --bytes 256M
  casemill split problem.schema big.in.gz --output-dir tests --cases 1

Exit status: 0 done, 1 bad input, 2 bad usage or a failure of the system.";

#[derive(Args)]
#[command(group = ArgGroup::new("size").required(true))]
pub(super) struct Arguments {
    /// A built-in problem, a schema's file, or a schema
    problem: ProblemArgument,
    /// The input, plain or compressed; none, or `-`, is standard input
    file: Option<PathBuf>,
    /// Write the pieces to DIR/000001.in and on
    ///
    /// A folder that has such files already is refused.
    #[arg(long, value_name = "DIR")]
    output_dir: PathBuf,
    /// The cases in each piece
    #[arg(long, value_name = "N", group = "size", value_parser = count)]
    cases: Option<u64>,
    /// End each piece with the case that brings it to this size, such as 64K or 10G
    #[arg(long, value_name = "SIZE", group = "size", value_parser = byte_count)]
    bytes: Option<u64>,
    #[command(flatten)]
    options: CaseOptions,
}

pub(super) fn run(arguments: &Arguments, backend: Backend) -> Result<Exit, String> {
    let input = CaseInput::new(&arguments.problem, &arguments.options, backend)?.for_pieces()?;
    let size = arguments.cases.map(PieceSize::Cases).or(arguments.bytes.map(PieceSize::Bytes));
    let size = size.expect("clap requires one of the two");
    let paths = InputPath::list(arguments.file.as_slice())?;
    let progress = Progress::new(arguments.options.progress, &paths, false);
    let done =
        input.read(paths[0], &progress, |cases, _| split(cases, size, &arguments.output_dir));
    Ok(done.err().unwrap_or(Exit::Done))
}
