//! `solve --output-dir`: several inputs at once, each to its own file.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::{fs, io, process};

use tempfile::TempPath;

use super::job::Job;
use super::names::answer_paths;
use crate::base::escape::{Escaped, Explained};
use crate::base::ordered_map::OrderedMap;
use crate::base::output::{OutputFolder, close_on_disk};
use crate::base::sys;
use crate::cli::Exit;
use crate::cli::input_path::InputPath;
use crate::cli::progress::Progress;
use crate::solve::Outputs;
use crate::{Error, ErrorKind, Notice};

/// Solves the inputs, or says why the batch cannot start.
pub(super) fn run(
    job: &Job,
    inputs: Vec<InputPath<'_>>,
    path: &Path,
    skip_existing: bool,
) -> Result<Exit, String> {
    let answers = answer_paths(&inputs, path)?;
    let folder = OutputFolder::create(path)
        .and_then(|folder| folder.remove_stale(&answers).map(|()| folder));
    let pairs = inputs.into_iter().zip(answers);
    let (inputs, answers): (Vec<_>, _) =
        pairs.filter(|(input, answer)| !(skip_existing && is_up_to_date(*input, answer))).unzip();
    if inputs.is_empty() {
        // A finished batch needs no right to write.
        return Ok(Exit::Done);
    }
    let folder = folder.map_err(|error| {
        format!("cannot use the folder {}: {}", Escaped(path.display()), Explained(&error))
    })?;
    let batch = Batch {
        job,
        inputs: &inputs,
        answers,
        folder,
        concurrent: job.total_threads().min(inputs.len()).min(max_open_inputs()),
        progress: Progress::new(job.progress, &inputs, false),
    };
    Ok(batch.run())
}

/// Whether the answer file exists and is no older than its input, which is the rule of `make`.
fn is_up_to_date(input: InputPath<'_>, answer: &Path) -> bool {
    let times = || {
        let answer = fs::metadata(answer).ok().filter(fs::Metadata::is_file)?;
        Some((input.metadata().ok()?.modified().ok()?, answer.modified().ok()?))
    };
    times().is_some_and(|(written, answered)| written <= answered)
}

/// How many inputs can be solved at once within the system's limit on open files.
fn max_open_inputs() -> usize {
    // An input takes its file, its answer file, temporary files, and a pipe to end a wait for it.
    const PER_INPUT: u64 = 8;
    const FOR_THE_PROCESS: u64 = 32;
    let limit = sys::open_file_limit().unwrap_or(u64::MAX);
    (limit.saturating_sub(FOR_THE_PROCESS) / PER_INPUT).clamp(1, u16::MAX.into()) as usize
}

struct Batch<'a> {
    job: &'a Job,
    inputs: &'a [InputPath<'a>],
    answers: Vec<PathBuf>,
    folder: OutputFolder,
    /// How many inputs are solved at once.
    concurrent: usize,
    progress: Progress,
}

/// What became of one input.
struct SolvedInput {
    index: usize,
    remarks: Vec<String>,
    /// The complete answer file, unless it has been renamed already.
    result: Result<Option<TempPath>, Unsolved>,
}

/// Why an input was not solved to its end.
struct Unsolved {
    exit: Exit,
    message: String,
}

impl Unsolved {
    fn system(message: String) -> Unsolved {
        Unsolved { exit: Exit::Error, message }
    }

    fn new(input: InputPath<'_>, error: &Error) -> Unsolved {
        let exit = if error.kind() == ErrorKind::Input { Exit::BadInput } else { Exit::Error };
        Unsolved { exit, message: input.describe(error) }
    }
}

impl Batch<'_> {
    /// Results take effect in the order of the inputs, so that neither the messages nor the files
    /// left after a fault depend on which thread was faster.
    fn run(&self) -> Exit {
        let mut worst = Exit::Done;
        let deliver = |SolvedInput { index, remarks, result }| {
            remarks.iter().for_each(|remark| self.progress.eprint_line(remark));
            let result = result
                .and_then(|partial| partial.map_or(Ok(()), |partial| self.rename(index, partial)));
            if let Err(Unsolved { exit, message }) = result {
                self.progress.eprint_line(format_args!("error: {message}"));
                worst = worst.max(exit);
                if !self.job.keep_going {
                    self.exit(worst);
                }
            }
            ControlFlow::<()>::Continue(())
        };
        let map = OrderedMap { threads: self.concurrent, look_ahead: self.inputs.len() };
        _ = map.run(0..self.inputs.len(), |index, _| self.work(index), deliver);
        worst
    }

    fn work(&self, index: usize) -> SolvedInput {
        let mut remarks = Vec::new();
        let result =
            self.solve(index, &mut remarks).and_then(|partial| match self.job.keep_going {
                // No earlier fault can stop the batch, so this need not wait its turn.
                true => self.rename(index, partial).map(|()| None),
                false => Ok(Some(partial)),
            });
        SolvedInput { index, remarks, result }
    }

    fn solve(&self, index: usize, remarks: &mut Vec<String>) -> Result<TempPath, Unsolved> {
        let input = self.inputs[index];
        let on_read = |bytes| self.progress.advance(bytes);
        let source = input.open_with(&on_read).map_err(Unsolved::system)?;
        let partial = self.folder.partial_file(&self.answers[index]);
        let mut partial = partial.map_err(|error| self.cannot_write(index, &error))?;
        let notify = &mut |notice: Notice| remarks.push(input.remark(&notice));
        self.job
            .solve(
                input,
                &source,
                Outputs { writer: partial.as_file_mut(), notify },
                self.concurrent,
            )
            .map_err(|error| match error.io_error() {
                Some(cause) if error.kind() == ErrorKind::Write => self.cannot_write(index, cause),
                _ => Unsolved::new(input, &error),
            })?;
        close_on_disk(partial).map_err(|error| self.cannot_write(index, &error))
    }

    fn rename(&self, index: usize, partial: TempPath) -> Result<(), Unsolved> {
        let renamed = self.folder.replace(partial, &self.answers[index]);
        renamed.map_err(|error| self.cannot_write(index, &error))
    }

    fn cannot_write(&self, index: usize, error: &io::Error) -> Unsolved {
        let answer = Escaped(self.answers[index].display());
        Unsolved::system(format!("{answer}: cannot write the answers: {}", Explained(error)))
    }

    /// Ends the process at once: other threads hold only later inputs, and may be waiting for them.
    fn exit(&self, exit: Exit) -> ! {
        self.folder.abandon();
        self.progress.close();
        process::exit(exit as i32)
    }
}
