//! Schemas: descriptions of any problem's input. docs/schemas.md defines the language.

mod check;
mod column;
mod evaluate;
mod expr;
pub(crate) mod generate;
mod mistake;
mod model;
mod read;
mod shrink;
mod state;
mod syntax;

pub(crate) use check::{MAX_SOURCE, Setting, constant, refuse_hyphenated_range};
pub(crate) use column::Value;
pub(crate) use expr::*;
pub(crate) use mistake::{Mistake, Span};
pub(crate) use model::*;
pub(crate) use read::{validate, validate_on};
pub(crate) use shrink::shrink;
pub(crate) use state::{Checkpoint, State};
