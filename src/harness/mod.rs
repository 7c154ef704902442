//! Tests other programs: generates and validates inputs, judges answers, and searches for failures.
//!
//! Only [`stress`] serves any problem. The other modules serve the built-in ones.

pub(crate) mod stress;

mod text;

pub(crate) mod generate;

pub(crate) mod validate;

mod claims;

pub(crate) mod judge;

pub(crate) mod observer;

pub(crate) mod builtin;

/// `1 case`, `2 cases`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
