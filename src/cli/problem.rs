//! PROBLEM: a built-in name, else a file that holds a schema, else the text of a schema.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::builder::{EnumValueParser, PossibleValue, TypedValueParser, ValueParserFactory};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Args, Command};

use super::input_path::InputPath;
use super::schema_file::read_schema_file;
use crate::Problem;
use crate::base::escape::Escaped;
use crate::schema::{Mistake, Schema, Setting};

#[derive(Clone)]
pub(super) enum ProblemArgument {
    BuiltIn(Problem),
    File(PathBuf),
    Text(String),
}

pub(super) enum Resolved {
    BuiltIn(Problem),
    Schema(Box<Schema>),
}

#[derive(Args, Default)]
pub(super) struct SetOptions {
    /// Narrow a name's values or a string's length, as in n=1..8; may be repeated
    #[arg(long = "set", value_name = "NAME=RANGE")]
    settings: Vec<Setting>,
    /// One more guarantee, as a subtask has, such as 'n<=1000' or 'sorted(a)'; may be repeated
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    guarantees: Vec<String>,
}

impl SetOptions {
    pub fn is_given(&self) -> bool {
        !(self.settings.is_empty() && self.guarantees.is_empty())
    }

    pub fn names(&self, name: &str) -> bool {
        self.settings.iter().any(|setting| setting.name() == name)
    }
}

impl ProblemArgument {
    pub fn file(&self) -> Option<InputPath<'_>> {
        if let ProblemArgument::File(path) = self { Some(InputPath(path)) } else { None }
    }

    pub fn resolve(&self) -> Result<Resolved, String> {
        self.resolve_with(&SetOptions::default())
    }

    /// `options` narrow a schema. A built-in problem gets them in [`load`](Self::load).
    pub fn resolve_with(&self, options: &SetOptions) -> Result<Resolved, String> {
        let source = match self {
            ProblemArgument::BuiltIn(problem) => return Ok(Resolved::BuiltIn(*problem)),
            ProblemArgument::File(path) => &read_schema_file(path)?,
            ProblemArgument::Text(text) => text,
        };
        let schema = Schema::parse_with_guarantees(source, &options.settings, &options.guarantees);
        let schema = schema.map_err(|mistake| self.describe(&mistake, source))?;
        Ok(Resolved::Schema(schema.into()))
    }

    /// The message for a mistake in this schema, whose text is `source`.
    pub fn describe(&self, mistake: &Mistake, source: &str) -> String {
        match self {
            ProblemArgument::File(path) => {
                mistake.render(source, Some(&Escaped(path.display()).to_string()))
            }
            _ => mistake.render(source, None),
        }
    }
}

#[derive(Clone)]
pub(super) struct ProblemParser;

impl ValueParserFactory for ProblemArgument {
    type Parser = ProblemParser;

    fn value_parser() -> ProblemParser {
        ProblemParser
    }
}

impl TypedValueParser for ProblemParser {
    type Value = ProblemArgument;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<ProblemArgument, clap::Error> {
        let unknown_name = match EnumValueParser::new().parse_ref(command, argument, value) {
            Ok(problem) => return Ok(ProblemArgument::BuiltIn(problem)),
            Err(error) => error,
        };
        let (path, text) = (Path::new(value), value.to_string_lossy());
        // Only a schema of blocks alone, such as `tree(1..9)`, has no `=`. A bound that is pasted
        // from a statement has none either, and the parser can say how to write it.
        let has_block = text.contains(['(', '{']);
        if path.exists() {
            Ok(ProblemArgument::File(path.to_owned()))
        } else if text.contains(['=', '<', '≤', '⩽']) || text.contains("\\le") || has_block {
            Ok(ProblemArgument::Text(text.into_owned()))
        } else if unknown_name.get(ContextKind::SuggestedValue).is_some()
            && !text.contains(['.', '/'])
        {
            Err(unknown_name)
        } else {
            let names = Problem::ALL.map(Problem::name).join(", ");
            let message = format!(
                "{}: no such file; a problem is one of {names}, or a schema's file, \
                 or a schema in quotes such as 'n=1..9; a[n]=1..99'\n",
                Escaped(&text)
            );
            Err(clap::Error::raw(ErrorKind::InvalidValue, message).with_cmd(command))
        }
    }

    /// For the help and the completions.
    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Problem::ALL.into_iter().map(|problem| PossibleValue::new(problem.name()))))
    }
}
