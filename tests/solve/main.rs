//! What a user of `casemill solve` can rely on.

#![cfg(feature = "cli")]
#![cfg(feature = "cli")]

mod answers;
mod batches;
mod compression;
mod dialects;
#[path = "../../src/tests/encoding.rs"]
mod encoding;
mod errors;
#[cfg(target_os = "linux")]
mod faults;
mod harness;
mod inputs;
mod limits;
mod pieces;
#[cfg(target_os = "linux")]
mod spilling;
mod streams;
mod usage;
