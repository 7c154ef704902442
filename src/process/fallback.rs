//! One run on a system without process groups. Output goes to files, so nothing can block. Only
//! the program itself is killed, not its children.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use super::{ERROR_TAIL, End, Limits, Written};

pub(super) fn supervise(
    mut command: Command,
    limits: &Limits<'_>,
    _: &Guard,
) -> io::Result<(End, Written)> {
    let (mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = command.stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    let end = watch(&mut child, &output, limits);
    // This fails only if the program has ended.
    let _ = child.kill();
    child.wait()?;

    let (mut written, mut tail) = (Written::default(), Vec::new());
    output.rewind()?;
    output.take(limits.output as u64 + 1).read_to_end(&mut written.output)?;
    written.error_len = errors.metadata()?.len().saturating_sub(ERROR_TAIL as u64);
    errors.seek(SeekFrom::Start(written.error_len))?;
    errors.take(ERROR_TAIL as u64).read_to_end(&mut tail)?;
    written.add_error(&tail);
    Ok((end?, written))
}

fn watch(child: &mut Child, output: &File, limits: &Limits<'_>) -> io::Result<End> {
    let started = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(End::Exited(status));
        }
        let output_len = usize::try_from(output.metadata()?.len()).unwrap_or(usize::MAX);
        if let Some(end) = limits.exceeded(started, output_len) {
            return Ok(end);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Has nothing to do: the console's Ctrl-C reaches every process that is attached to it.
pub(crate) struct Guard;

impl Guard {
    pub fn new() -> io::Result<Guard> {
        Ok(Guard)
    }

    pub fn is_interrupted(&self) -> bool {
        false
    }

    pub fn sweep(&self) {}

    pub fn release(&self) {}

    pub fn obey_signal(&self) {}
}
