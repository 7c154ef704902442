//! From a schema's text to its syntax tree, in which names are still text.

mod ast;
mod expression;
mod lexer;
mod line;
mod parser;
mod pasted;
mod statement;

pub(super) use ast::*;
pub(super) use lexer::MAX_SCALE;
pub(super) use pasted::corrected;
pub(super) use statement::{parse, parse_expression, parse_fields};
