//! `gen`, `validate`, `check` and `stress`, driven as a user drives them.

#![cfg(feature = "cli")]

mod support;

mod check;
mod generate;
mod validate;

#[cfg(unix)]
mod bugs;
#[cfg(unix)]
mod stress;
#[cfg(target_os = "linux")]
mod unruly;
