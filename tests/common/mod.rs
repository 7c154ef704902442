//! The harness for testing the program: run it, and say in a line what must come of it.
//!
//! ```text
//! casemill("solve roy").feed("1 5").prints("5.000000\n");
//! Folder::with([("a", "1 x")]).run("solve roy a").refuses("", "a:1:3: …");
//! ```

#![allow(dead_code, unused_imports, reason = "each test program uses a part")]

mod command;
#[path = "../../src/tests/encoding.rs"]
pub mod encoding;
mod folder;
mod inputs;
mod outcome;
#[cfg(target_os = "linux")]
mod proc;
mod running;
#[cfg(unix)]
mod terminal;

pub use command::{CASEMILL, Run, casemill, program, shell, solve};
pub use folder::Folder;
pub use inputs::{MANY, Many, PROBLEMS, ROY, THREAD_COUNTS};
pub use outcome::{Outcome, numbers};
#[cfg(target_os = "linux")]
pub use proc::full_disk;
pub use running::{Running, Stream, wait_until};
#[cfg(unix)]
pub use terminal::Terminal;

/// The root of the repository.
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Only a hang takes this long, even on a busy machine.
const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(900);
