//! Builds the user's programs, runs them within limits, and kills every process that they start.
//!
//! [`Program::build`] turns a user's command into something that can be started, compiling it if
//! need be. [`Supervisor::capture`] runs it once, from any thread.
//!
//! | part | job |
//! | --- | --- |
//! | `command`, `shebang` | from the user's words to a [`Program`] |
//! | `languages`, `build` | a file and a row for each language, and what they share |
//! | `cache` | builds and counterexamples, kept between runs of casemill |
//! | `supervisor`, `execution`, `interaction`, `data` | one run: what it is given, and what comes of it |
//! | `stderr`, `exception`, `sanitizer`, `crash` | why a program crashed |
//! | `unix`, `windows` | starting, watching and killing processes |

mod build;
mod cache;
mod command;
mod crash;
mod data;
mod error;
mod exception;
mod execution;
mod interaction;
mod languages;
mod program;
mod sanitizer;
mod shebang;
mod stderr;
mod supervisor;

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub(crate) use cache::SavedFailures;
pub(crate) use command::{is_source_file, split_command};
pub(crate) use crash::CrashKind;
pub(crate) use data::{Data, DataWriter};
pub(crate) use error::ProgramError;
pub(crate) use execution::{Ending, Execution, Limits, Stdin, Usage};
pub(crate) use interaction::{Dialogue, Interaction, Side, Waiting};
pub(crate) use program::{BuildMode, Program};
pub(crate) use stderr::ErrorTail;
pub(crate) use supervisor::{OnSignal, Supervisor};
#[cfg(unix)]
use unix as system;
#[cfg(target_os = "linux")]
pub(crate) use unix::serve_if_launcher;
#[cfg(windows)]
use windows as system;

/// The stack that programs get, as on Codeforces. Without a limit, an endless recursion would fill
/// the memory.
const JUDGE_STACK: u64 = 256 << 20;
