//! One run on Windows. Output goes to files, so nothing can block. A job object holds the program's
//! processes, so that all can be ended. CPU time and memory are not measured.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};

use super::error::{Cause, ProgramError};
use super::execution::{RunOptions, StderrRoute};
use super::interaction::Interaction;
use super::stderr::StderrReader;
use super::{Data, Ending, Execution, JUDGE_STACK, OnSignal, Program, Usage};
use crate::base::output::eprint_bytes;

pub(super) fn run(
    _: &Guard,
    program: &Program,
    stdin: &File,
    options: RunOptions<'_>,
    output: &mut dyn Write,
) -> io::Result<Execution> {
    let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let their_stderr = if options.stderr == StderrRoute::Merge { &stdout } else { &stderr };
    let mut command = program.command(&options.limits);
    command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(their_stderr.try_clone()?);
    let (mut child, started) =
        (CommandWrap::from(command).wrap(JobObject).spawn()?, Instant::now());
    // The inner child is the program itself, whose own children are not waited for.
    let stopped = watch(child.inner_mut(), &stdout, options, started);
    let usage = Usage { wall_time: started.elapsed(), ..Usage::default() };
    // This fails only if nothing is left.
    let _ = child.start_kill();
    let status = child.wait()?;

    stdout.rewind()?;
    let len = io::copy(&mut stdout.take(options.limits.output.saturating_add(1)), output)?;
    stderr.rewind()?;
    let (mut reader, mut buffer) = (StderrReader::new(program), [0; 8 << 10]);
    while let len @ 1.. = stderr.read(&mut buffer)? {
        reader.add(&buffer[..len]);
        if options.stderr == StderrRoute::PassOn {
            eprint_bytes(&buffer[..len]);
        }
    }
    let (ending, stderr) = reader.finish(status, &options.limits);
    let ending = if len > options.limits.output { Some(Ending::Flooded) } else { stopped? }
        .unwrap_or(ending);
    Ok(Execution { ending, stdout: Data::default(), stderr, usage, has_read_input: true })
}

/// Waits until the program exits, or gives the reason to stop it.
fn watch(
    child: &mut dyn ChildWrapper,
    stdout: &File,
    options: RunOptions<'_>,
    started: Instant,
) -> io::Result<Option<Ending>> {
    while child.try_wait()?.is_none() {
        if let Some(ending) = options.exceeded(started.elapsed(), stdout.metadata()?.len()) {
            return Ok(Some(ending));
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(None)
}

pub(super) fn interact(
    _: &Guard,
    _: (&Program, RunOptions<'_>),
    (interactor, _): (&Program, RunOptions<'_>),
    _: i32,
) -> Result<Interaction, ProgramError> {
    Err(interactor.error(Cause::NoInteraction))
}

pub(super) fn stack_size() -> u64 {
    JUDGE_STACK
}

/// A Windows program carries its stack size in its own file.
pub(super) fn raise_stack_limit(_: u64) {}

pub(super) fn low_stack_limit(_: ExitStatus) -> Option<u64> {
    None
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

    pub fn is_interrupted(&self) -> bool {
        false
    }

    pub fn kill_orphans(&self) {}

    pub fn release(&self) {}

    pub fn raise_deferred_signal(&self) {}
}
