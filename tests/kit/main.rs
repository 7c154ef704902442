//! `gen`, `validate`, `check` and `stress`, driven as a user drives them.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod check;
mod check_all;
mod generate;
mod judges;
mod validate;

#[cfg(unix)]
mod bugs;
#[cfg(unix)]
mod helpers;
#[cfg(unix)]
mod planted;
#[cfg(unix)]
mod stress;
#[cfg(target_os = "linux")]
mod unruly;
