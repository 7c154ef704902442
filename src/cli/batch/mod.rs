//! `solve --output-dir`: several inputs at once, each to its own file.

mod folder;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, RwLock};
use std::{fs, io, process, thread};

use tempfile::TempPath;

use super::Exit;
use super::progress::Progress;
use super::reading::InputPath;
use super::solve::{Failure, Job, cores};
use crate::Notice;
use crate::engine::Outlet;
use crate::sync::lock;

pub(super) struct Batch<'a> {
    folder: &'a Path,
    inputs: Vec<InputPath<'a>>,
    answers: Vec<PathBuf>,
}

/// What became of one input.
struct Outcome {
    remarks: Vec<String>,
    /// The whole answers, if they are not in place yet.
    result: Result<Option<TempPath>, Failure>,
}

/// Outcomes take effect in the order of the inputs, so that neither the messages nor the files left
/// after a fault depend on which thread was faster.
struct Ledger {
    waiting: BTreeMap<usize, Outcome>,
    next: usize,
    worst: Exit,
}

impl<'a> Batch<'a> {
    /// Checks the names, and prepares the folder.
    pub fn plan(
        inputs: &[InputPath<'a>],
        folder: &'a Path,
        skip_existing: bool,
    ) -> Result<Batch<'a>, String> {
        let answers = folder::answer_paths(inputs, folder)?;
        fs::create_dir_all(folder)
            .and_then(|()| folder::remove_partials(folder, answers.iter().map(PathBuf::as_path)))
            .map_err(|error| format!("cannot use the folder {}: {error}", folder.display()))?;
        let tasks = inputs.iter().copied().zip(answers);
        let (inputs, answers) =
            tasks.filter(|(_, answer)| !(skip_existing && answer.is_file())).unzip();
        Ok(Batch { folder, inputs, answers })
    }

    pub fn run(&self, job: &Job) -> Exit {
        let run = Execution {
            batch: self,
            job,
            concurrent: job.threads.unwrap_or_else(cores).min(self.inputs.len()),
            progress: Progress::new(job.progress, &self.inputs, false),
            next: AtomicUsize::new(0),
            ledger: Mutex::new(Ledger { waiting: BTreeMap::new(), next: 0, worst: Exit::Done }),
            may_create: RwLock::new(()),
        };
        thread::scope(|scope| {
            for _ in 1..run.concurrent {
                // If the system grants fewer threads, those do all the work.
                let _ = thread::Builder::new().spawn_scoped(scope, || run.work());
            }
            run.work();
        });
        lock(&run.ledger).worst
    }
}

struct Execution<'a> {
    batch: &'a Batch<'a>,
    job: &'a Job,
    /// How many inputs are solved at once.
    concurrent: usize,
    progress: Progress<'a>,
    /// The first input that no thread has taken.
    next: AtomicUsize,
    ledger: Mutex<Ledger>,
    /// Read-locked while a partial file is created.
    may_create: RwLock<()>,
}

impl Execution<'_> {
    fn work(&self) {
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            if index >= self.batch.inputs.len() {
                return;
            }
            let mut remarks = Vec::new();
            let result =
                self.solve(index, &mut remarks).and_then(|partial| match self.job.keep_going {
                    // No earlier fault can stop the batch, so this need not wait its turn.
                    true => self.publish(index, partial).map(|()| None),
                    false => Ok(Some(partial)),
                });
            self.record(index, Outcome { remarks, result });
        }
    }

    fn solve(&self, index: usize, remarks: &mut Vec<String>) -> Result<TempPath, Failure> {
        let input = self.batch.inputs[index];
        let on_read = |bytes| self.progress.advance(bytes);
        let source = Job::open(input, &on_read)?;
        let partial = {
            let _permit = self.may_create.read();
            folder::create_partial(&self.batch.answers[index])
        };
        let (mut file, path) =
            partial.map_err(|error| self.cannot_save(index, error))?.into_parts();
        let notify = &mut |notice: Notice| remarks.push(input.remark(&notice));
        self.job.solve(input, &source, Outlet { writer: &mut file, notify }, self.concurrent)?;
        // After a power cut, `--skip-existing` must not find a name whose contents were lost.
        file.sync_data().map_err(|error| self.cannot_save(index, error))?;
        Ok(path)
    }

    fn publish(&self, index: usize, partial: TempPath) -> Result<(), Failure> {
        partial
            .persist(&self.batch.answers[index])
            .map_err(|failed| self.cannot_save(index, failed.error))
    }

    fn cannot_save(&self, index: usize, error: io::Error) -> Failure {
        Failure::Save(self.batch.answers[index].clone(), error)
    }

    fn record(&self, index: usize, outcome: Outcome) {
        let ledger = &mut *lock(&self.ledger);
        ledger.waiting.insert(index, outcome);
        while let Some(Outcome { remarks, result }) = ledger.waiting.remove(&ledger.next) {
            let index = ledger.next;
            ledger.next += 1;
            remarks.iter().for_each(|remark| self.progress.say(remark));
            let result = result
                .and_then(|partial| partial.map_or(Ok(()), |partial| self.publish(index, partial)));
            if let Err(failure) = result {
                self.progress.say(failure.message(self.batch.inputs[index]));
                ledger.worst = ledger.worst.max(failure.exit());
                if !self.job.keep_going {
                    self.abandon(ledger.worst);
                }
            }
        }
    }

    /// Ends the process at once: other threads hold only later inputs, and may be waiting for them.
    fn abandon(&self, exit: Exit) -> ! {
        let _no_more_files = self.may_create.write();
        let _ = folder::remove_partials(
            self.batch.folder,
            self.batch.answers.iter().map(PathBuf::as_path),
        );
        self.progress.close();
        process::exit(exit as i32)
    }
}
