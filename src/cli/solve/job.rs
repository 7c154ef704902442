//! Solves inputs with the settings from the command line.

use crate::base::sys;
use crate::cli::case_options::MAX_THREADS_FOR_ONE_INPUT;
use crate::cli::input_path::InputPath;
use crate::cli::progress::When;
use crate::input::Source;
use crate::solve::{Outputs, Tuning, solve_shared};
use crate::{Error, Options, Problem};

/// The settings that every input shares.
pub(super) struct Job {
    pub problem: Problem,
    pub options: Options,
    pub tuning: Tuning,
    /// `None` unless the user chose a number.
    pub threads: Option<usize>,
    pub keep_going: bool,
    pub progress: When,
}

impl Job {
    /// The threads for all inputs together, within the system's limit on memory.
    pub fn total_threads(&self) -> usize {
        sys::thread_count(self.threads)
    }

    /// Solves one of `concurrent` inputs that share the threads and the memory.
    pub fn solve(
        &self,
        input: InputPath<'_>,
        source: &dyn Source,
        outputs: Outputs<'_>,
        concurrent: usize,
    ) -> Result<(), Error> {
        let options = self.options.clone().file_name(input.0.to_string_lossy());
        let tuning = self.tuning.shared_by(concurrent);
        // Counting the cores reads several files, which a small input should not wait for.
        let most = self.threads.unwrap_or(MAX_THREADS_FOR_ONE_INPUT);
        let threads = || (self.total_threads() / concurrent).min(most);
        solve_shared(self.problem, source, outputs, &options, &tuning, &threads)
    }
}
