//! One run on a system without process groups. Output goes to files, so nothing can block. Only
//! the program itself is killed, not its children.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::run::{ERROR_TAIL, End, OnSignal, Outcome, Run, Stderr, Written};

pub(super) fn supervise(
    mut command: Command,
    run: &Run<'_>,
    output: &mut dyn Write,
    stderr: Stderr,
    _: &Guard,
) -> io::Result<Outcome> {
    let (mut printed, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdout(printed.try_clone()?).stderr(match stderr {
        Stderr::Tail => errors.try_clone()?.into(),
        Stderr::Inherit => Stdio::inherit(),
        Stderr::Merge => printed.try_clone()?.into(),
    });
    let (mut child, started) = (command.spawn()?, Instant::now());
    let end = watch(&mut child, &printed, run, started);
    let wall_time = started.elapsed();
    // This fails only if the program has ended.
    let _ = child.kill();
    child.wait()?;

    printed.rewind()?;
    let limit = run.output_limit as u64;
    let len = io::copy(&mut printed.take(limit.saturating_add(1)), output)?;
    let (mut written, mut tail) = (Written::default(), Vec::new());
    written.error_len = errors.metadata()?.len().saturating_sub(ERROR_TAIL as u64);
    errors.seek(SeekFrom::Start(written.error_len))?;
    errors.take(ERROR_TAIL as u64).read_to_end(&mut tail)?;
    written.add_error(&tail);
    let end = if len > limit { End::Flooded } else { end? };
    Ok(Outcome { end, written, wall_time, cpu_time: None })
}

fn watch(child: &mut Child, output: &File, run: &Run<'_>, started: Instant) -> io::Result<End> {
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(End::Exited(status));
        }
        let output_len = usize::try_from(output.metadata()?.len()).unwrap_or(usize::MAX);
        if let Some(end) = run.exceeded(started.elapsed(), output_len) {
            return Ok(end);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Only a clock: the console's Ctrl-C reaches every process that is attached to it.
pub(super) struct Guard(Instant);

impl Guard {
    pub fn new(_: OnSignal, _clean_up: impl Fn()) -> io::Result<Guard> {
        Ok(Guard(Instant::now()))
    }

    pub fn now(&self) -> Duration {
        self.0.elapsed()
    }

    pub fn low_stack_limit(&self, _: ExitStatus) -> Option<u64> {
        None
    }

    pub fn is_interrupted(&self) -> bool {
        false
    }

    pub fn kill_orphans(&self) {}

    pub fn release(&self) {}

    pub fn raise_deferred_signal(&self) {}
}
