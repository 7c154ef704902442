//! Runs untrusted programs within limits, and kills every process that they start.
//!
//! [`Program::new`] turns a user's command into something that can be started, compiling it if
//! need be. [`Supervisor::run`] runs it once, from any thread.

mod command;
mod java;
mod program;
mod run;
mod shebang;
mod source;
mod supervisor;

#[cfg(not(unix))]
mod fallback;
#[cfg(unix)]
mod unix;

pub(crate) use command::split_command;
#[cfg(not(unix))]
use fallback as system;
pub(crate) use program::{Program, ProgramError};
pub(crate) use run::{End, Input, OnSignal, Outcome, Run, Stderr, Written, describe};
pub(crate) use supervisor::Supervisor;
#[cfg(unix)]
use unix as system;
