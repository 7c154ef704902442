//! Builds the strings and arrays that no draw of one letter or value at a time would give.
//!
//! The [`solver`](super::solver) finds the tokens that need these, and the walk calls them.

pub(super) mod brackets;
pub(super) mod letter_counts;
pub(super) mod polygon;
pub(super) mod regex;
