//! Reads an input with the framer that fits its format.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::block::{OnBlock, Request};
use super::built_in::{self, Confirmed};
use super::question::Question;
use super::schema;
use crate::base::error::Error;
use crate::input::{Decoded, open_failure};
use crate::problems::Problem;
use crate::process::ProgramError;
use crate::schema::Schema;
use crate::solve::{Notify, Options, Tuning};

#[derive(Clone, Copy)]
pub(crate) enum InputFormat<'a> {
    BuiltIn(Problem),
    Schema(&'a Schema),
    /// The cases are selected by the question's filter.
    Filtered(&'a Question),
}

impl InputFormat<'_> {
    /// The `until` line with its newline, or nothing.
    pub(super) fn closing_line(self) -> Vec<u8> {
        match self {
            InputFormat::BuiltIn(_) => Vec::new(),
            InputFormat::Schema(schema) => schema::closing_line(schema),
            InputFormat::Filtered(question) => schema::closing_line(&question.schema),
        }
    }
}

#[derive(Debug)]
pub(crate) enum CaseError {
    Input(Error),
    /// A piece could not be written. The message says where to.
    Output(io::Error),
    /// The program for a piece could not be started.
    Program(ProgramError),
}

/// One input, and how to read it.
pub(crate) struct CaseReader<'a> {
    pub format: InputFormat<'a>,
    pub input: &'a mut dyn Read,
    pub options: &'a Options,
    pub tuning: &'a Tuning,
    pub notify: Notify<'a>,
}

impl CaseReader<'_> {
    pub fn count(self) -> Result<u64, Error> {
        self.read(false, &mut |_| ControlFlow::Continue(()))
    }

    /// Counts the cases until `on_block` breaks.
    pub(super) fn frame(self, on_block: OnBlock<'_>) -> Result<u64, Error> {
        self.read(true, on_block)
    }

    /// Without `has_marks`, the blocks need not say where the cases are.
    fn read(self, has_marks: bool, on_block: OnBlock<'_>) -> Result<u64, Error> {
        let CaseReader { format, input, options, tuning, notify } = self;
        let input = &mut Decoded::open(input).map_err(open_failure)?;
        let request = Request { input, options, tuning, notify, on_block };
        match format {
            InputFormat::BuiltIn(problem) => built_in::frame(problem, request),
            InputFormat::Schema(schema) => schema::frame(schema, None, has_marks, request),
            InputFormat::Filtered(Question { schema, query, built_in: None }) => {
                schema::frame(schema, Some(query), true, request)
            }
            InputFormat::Filtered(Question { schema, query, built_in: Some(problem) }) => {
                let input = &mut Confirmed::new(*problem, request.input, options, tuning);
                let options = &options.clone().strict_lines(false);
                let (notify, on_block) = (request.notify, request.on_block);
                let request = Request { input, options, tuning, notify, on_block };
                let result = schema::frame(schema, Some(query), true, request);
                input.explain(result)
            }
        }
    }
}
