//! What all runs share: signal handling, the clock and the temporary folder.

use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tempfile::TempDir;

use super::data::DataWriter;
use super::error::{Cause, ProgramError};
use super::execution::{Execution, Limits, RunOptions, StderrRoute, Stdin};
use super::interaction::Interaction;
use super::program::Program;
use super::system::{self, Guard};
use crate::base::sync::lock;

/// A search for orphans reads all of `/proc`, which takes longer than a small run.
const ORPHAN_SEARCH_INTERVAL: Duration = Duration::from_millis(100);

/// What to do on SIGINT, SIGTERM, SIGQUIT or SIGHUP.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnSignal {
    /// Cancel the runs, and let the caller report before it raises the signal.
    Defer,
    /// Kill the runs and exit. This works even while the caller is blocked on a pipe.
    Exit,
}

type ExitHook = Box<dyn Fn() + Send>;

/// Runs programs. It changes the signal handlers and resource limits of this process for good.
pub(crate) struct Supervisor {
    guard: Guard,
    temp_dirs: Arc<Mutex<Vec<TempDir>>>,
    exit_hook: Arc<Mutex<Option<ExitHook>>>,
    next_search: Mutex<Duration>,
}

impl Supervisor {
    /// An error is a whole message.
    pub fn new(on_signal: OnSignal) -> Result<Supervisor, String> {
        let temp_dirs = Arc::new(Mutex::new(Vec::new()));
        let exit_hook = Arc::new(Mutex::new(None::<ExitHook>));
        let (folders, hook) = (Arc::clone(&temp_dirs), Arc::clone(&exit_hook));
        let guard = Guard::new(on_signal, move || {
            lock(&folders).clear();
            lock(&hook).iter().for_each(|hook| hook());
        });
        let guard = guard.map_err(|error| format!("cannot watch for signals: {error}"))?;
        Ok(Supervisor { guard, temp_dirs, exit_hook, next_search: Mutex::default() })
    }

    /// With [`OnSignal::Exit`], has another thread call `hook` after a signal: once the runs are
    /// killed, and before this process exits. No run can report meanwhile. It must not use `self`.
    pub fn before_exit(&self, hook: impl Fn() + Send + 'static) {
        *lock(&self.exit_hook) = Some(Box::new(hook));
    }

    /// Runs `program` once, and keeps its output. `is_cancelled` is polled during the run.
    pub fn capture(
        &self,
        program: &Program,
        stdin: Stdin<'_>,
        limits: Limits,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Execution, ProgramError> {
        let options = RunOptions { limits, stderr: StderrRoute::Keep, is_cancelled };
        let mut stdout = DataWriter::new();
        let execution = self.execute(program, stdin, options, &mut stdout)?;
        let stdout = stdout.finish().map_err(|error| program.error(error))?;
        Ok(Execution { stdout, ..execution })
    }

    /// Runs `program` once. Its output is copied to `stdout` as it comes, and its standard error to
    /// ours.
    pub fn stream(
        &self,
        program: &Program,
        stdin: Stdin<'_>,
        limits: Limits,
        is_cancelled: &dyn Fn() -> bool,
        stdout: &mut dyn Write,
    ) -> Result<Execution, ProgramError> {
        let options = RunOptions { limits, stderr: StderrRoute::PassOn, is_cancelled };
        self.execute(program, stdin, options, stdout)
    }

    /// Runs two programs at once, with each one's standard output as the other's standard input.
    /// The interactor exits with `accepting_code` if it has no complaint.
    pub fn interact(
        &self,
        solution: (&Program, Limits),
        interactor: (&Program, Limits),
        accepting_code: i32,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Interaction, ProgramError> {
        let is_cancelled = &|| self.is_interrupted() || is_cancelled();
        let [solution, interactor] = [solution, interactor].map(|(program, limits)| {
            let limits = program.limits(limits);
            (program, RunOptions { limits, stderr: StderrRoute::Keep, is_cancelled })
        });
        system::interact(&self.guard, solution, interactor, accepting_code)
    }

    pub(super) fn execute(
        &self,
        program: &Program,
        stdin: Stdin<'_>,
        options: RunOptions<'_>,
        stdout: &mut dyn Write,
    ) -> Result<Execution, ProgramError> {
        let mut stdin = stdin.open().map_err(|error| program.error(Cause::NoInputFile(error)))?;
        let is_cancelled = &|| self.is_interrupted() || (options.is_cancelled)();
        let options =
            RunOptions { limits: program.limits(options.limits), is_cancelled, ..options };
        let execution = system::run(&self.guard, program, &stdin, options, stdout);
        let execution = execution.map_err(|error| program.error(error))?;
        let has_read_input = !matches!(stdin.stream_position(), Ok(0));
        Ok(Execution { has_read_input, ..execution })
    }

    /// The time since the start, not counting the time that Ctrl-Z stopped this process.
    pub fn now(&self) -> Duration {
        self.guard.now()
    }

    /// A new empty folder, which [`finish`](Self::finish) removes.
    pub fn temp_dir(&self) -> io::Result<PathBuf> {
        let folder = tempfile::Builder::new().prefix("casemill-").tempdir()?;
        let path = folder.path().to_owned();
        lock(&self.temp_dirs).push(folder);
        Ok(path)
    }

    /// Whether a signal has been deferred.
    pub fn is_interrupted(&self) -> bool {
        self.guard.is_interrupted()
    }

    /// Kills the processes that left their run's process group. Call it only between runs. It does
    /// nothing if it has just been called, so it is cheap enough to follow every run.
    pub fn kill_orphans(&self) {
        let mut due = lock(&self.next_search);
        if self.now() >= *due {
            self.guard.kill_orphans();
            *due = self.now() + ORPHAN_SEARCH_INTERVAL;
        }
    }

    /// Cleans up after the last run, as dropping does. From then on, signals take effect at once.
    pub fn finish(&self) {
        self.guard.kill_orphans();
        lock(&self.temp_dirs).clear();
        self.guard.release();
    }

    /// Raises the deferred signal, if there is one, so that a calling shell loop stops too.
    pub fn raise_deferred_signal(&self) {
        self.guard.raise_deferred_signal();
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.finish();
    }
}
