//! One run: collects the program's output until it exits or exceeds a limit.

use std::fs::File;
use std::io::{self, Write};

use super::child::{Child, Incoming, LAST_READS, READ_SIZE, await_any};
use super::guard::Guard;
use crate::process::execution::RunOptions;
use crate::process::{Execution, Program};

pub(in crate::process) fn run(
    guard: &Guard,
    program: &Program,
    stdin: &File,
    options: RunOptions<'_>,
    output: &mut dyn Write,
) -> io::Result<Execution> {
    let (mut stdout, their_stdout) = Incoming::new()?;
    let mut child =
        Child::start(&guard.groups, program, options, stdin.try_clone()?.into(), their_stdout)?;
    let buffer = &mut [0; READ_SIZE];
    let stopped = loop {
        await_any(child.events().chain(stdout.event()), child.pause())?;
        let bytes = stdout.read(buffer)?;
        if !bytes.is_empty() {
            child.with_clock_stopped(|| output.write_all(bytes))?;
            child.output_len += bytes.len() as u64;
        }
        child.read_stderr(buffer)?;
        if child.has_exited()? {
            break None;
        }
        if let Some(ending) = child.exceeded() {
            break Some(ending);
        }
    };
    child.finish(stopped, buffer, |buffer| {
        let mut len = 0;
        for _ in 0..LAST_READS {
            match stdout.read(buffer)? {
                [] => break,
                bytes => len += output.write_all(bytes).map(|()| bytes.len() as u64)?,
            }
        }
        Ok(len)
    })
}
