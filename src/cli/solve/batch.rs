//! `solve --output-dir`: several inputs at once, each to its own file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, RwLock};
use std::{io, process, thread};

use tempfile::TempPath;

use super::job::{Failure, Job, cores};
use super::names::answer_paths;
use crate::Notice;
use crate::cli::Exit;
use crate::cli::progress::Progress;
use crate::cli::reading::InputPath;
use crate::engine::Outlet;
use crate::escape::Escaped;
use crate::output::OutputFolder;
use crate::sync::lock;

/// Solves the inputs, or says why the batch cannot start.
pub(super) fn run(
    job: &Job,
    inputs: Vec<InputPath<'_>>,
    path: &Path,
    skip_existing: bool,
) -> Result<Exit, String> {
    let answers = answer_paths(&inputs, path)?;
    let folder = OutputFolder::create(path)
        .and_then(|folder| folder.remove_partials(&answers).map(|()| folder))
        .map_err(|error| format!("cannot use the folder {}: {error}", Escaped(path.display())))?;
    let pairs = inputs.into_iter().zip(answers);
    let (inputs, answers): (Vec<_>, _) =
        pairs.filter(|(_, answer)| !(skip_existing && answer.is_file())).unzip();
    let batch = Batch {
        job,
        inputs: &inputs,
        answers,
        folder,
        concurrent: job.threads.unwrap_or_else(cores).min(inputs.len()),
        progress: Progress::new(job.progress, &inputs, false),
        next: AtomicUsize::new(0),
        queue: Mutex::new(Queue { waiting: BTreeMap::new(), next: 0, worst: Exit::Done }),
        may_create: RwLock::new(()),
    };
    thread::scope(|scope| {
        for _ in 1..batch.concurrent {
            // If the system grants fewer threads, those do all the work.
            let _ = thread::Builder::new().spawn_scoped(scope, || batch.work());
        }
        batch.work();
    });
    Ok(lock(&batch.queue).worst)
}

struct Batch<'a> {
    job: &'a Job,
    inputs: &'a [InputPath<'a>],
    answers: Vec<PathBuf>,
    folder: OutputFolder,
    /// How many inputs are solved at once.
    concurrent: usize,
    progress: Progress<'a>,
    /// The first input that no thread has taken.
    next: AtomicUsize,
    queue: Mutex<Queue>,
    /// Read-locked while a partial file is created.
    may_create: RwLock<()>,
}

/// What became of one input.
struct Outcome {
    remarks: Vec<String>,
    /// The complete answer file, unless it has been renamed already.
    result: Result<Option<TempPath>, Failure>,
}

/// Outcomes take effect in the order of the inputs, so that neither the messages nor the files left
/// after a fault depend on which thread was faster.
struct Queue {
    waiting: BTreeMap<usize, Outcome>,
    next: usize,
    worst: Exit,
}

impl Batch<'_> {
    fn work(&self) {
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            if index >= self.inputs.len() {
                return;
            }
            let mut remarks = Vec::new();
            let result =
                self.solve(index, &mut remarks).and_then(|partial| match self.job.keep_going {
                    // No earlier fault can stop the batch, so this need not wait its turn.
                    true => self.rename(index, partial).map(|()| None),
                    false => Ok(Some(partial)),
                });
            self.record(index, Outcome { remarks, result });
        }
    }

    fn solve(&self, index: usize, remarks: &mut Vec<String>) -> Result<TempPath, Failure> {
        let input = self.inputs[index];
        let on_read = |bytes| self.progress.advance(bytes);
        let source = input.open_with(&on_read).map_err(Failure::system)?;
        let partial = {
            let _permit = self.may_create.read();
            self.folder.partial_file(&self.answers[index])
        };
        let (mut file, path) =
            partial.map_err(|error| self.cannot_write(index, &error))?.into_parts();
        let notify = &mut |notice: Notice| remarks.push(input.remark(&notice));
        self.job
            .solve(input, &source, Outlet { writer: &mut file, notify }, self.concurrent)
            .map_err(|error| Failure::new(input, &error))?;
        // After a power cut, `--skip-existing` must not find a name whose contents were lost.
        file.sync_data().map_err(|error| self.cannot_write(index, &error))?;
        Ok(path)
    }

    fn rename(&self, index: usize, partial: TempPath) -> Result<(), Failure> {
        partial
            .persist(&self.answers[index])
            .map_err(|failed| self.cannot_write(index, &failed.error))
    }

    fn cannot_write(&self, index: usize, error: &io::Error) -> Failure {
        Failure::system(format!(
            "{}: cannot write: {error}",
            Escaped(self.answers[index].display())
        ))
    }

    fn record(&self, index: usize, outcome: Outcome) {
        let queue = &mut *lock(&self.queue);
        queue.waiting.insert(index, outcome);
        while let Some(Outcome { remarks, result }) = queue.waiting.remove(&queue.next) {
            let index = queue.next;
            queue.next += 1;
            remarks.iter().for_each(|remark| self.progress.say(remark));
            let result = result
                .and_then(|partial| partial.map_or(Ok(()), |partial| self.rename(index, partial)));
            if let Err(failure) = result {
                queue.worst = queue.worst.max(failure.report(&self.progress));
                if !self.job.keep_going {
                    self.exit(queue.worst);
                }
            }
        }
    }

    /// Ends the process at once: other threads hold only later inputs, and may be waiting for them.
    fn exit(&self, exit: Exit) -> ! {
        let _no_more_files = self.may_create.write();
        let _ = self.folder.remove_partials(&self.answers);
        self.progress.close();
        process::exit(exit as i32)
    }
}
