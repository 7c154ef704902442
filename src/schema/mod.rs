//! Schemas: descriptions of any problem's input. docs/schemas.md defines the language.
#![allow(dead_code, unused_imports)]

mod column;
mod evaluate;
mod expr;
mod mistake;
mod model;
mod state;

pub(crate) use expr::*;
pub(crate) use mistake::{Mistake, Span};
pub(crate) use model::*;
pub(crate) use state::{Checkpoint, State};
