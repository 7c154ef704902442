//! Tests other programs: generates and validates inputs, judges answers, and searches for failures.
//!
//! [`stress`] serves any problem, through the traits that [`builtin`], [`schema`] and [`external`]
//! (the user's own programs) implement. The other modules serve the built-in problems.

pub(crate) mod stress;

mod text;

pub(crate) mod generate;

pub(crate) mod validate;

mod claims;

pub(crate) mod judge;

pub(crate) mod observer;

mod pieces;

pub(crate) mod builtin;

pub(crate) mod schema;

pub(crate) mod external;

/// `1 case`, `2 cases`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The parts of `text` between ASCII white space.
fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}
