//! The stress-test kit's commands, for any problem. What differs is in each problem's `Kit`.

mod text;

pub(crate) mod generate;

pub(crate) mod validate;

pub(crate) mod judge;

pub(crate) mod observer;

pub(crate) mod stress;

/// `1 case`, `2 cases`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
