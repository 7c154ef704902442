//! The options that say how an input is read.

use clap::{Args, ValueEnum};

use crate::{Comma, Nbsp, Options};

/// The error for `--counted` with a schema.
pub(super) const COUNTED_WITH_SCHEMA: &str =
    "--counted is for the built-in problems; a schema says cases(t)";

#[derive(Args)]
#[command(next_help_heading = "Reading the input")]
pub(super) struct Reading {
    /// The first number counts the cases; check it
    #[arg(long)]
    counted: bool,
    /// Refuse line breaks and empty cells that suggest a missing or extra value (the default)
    #[arg(long, overrides_with_all = ["strict_lines", "no_strict_lines"])]
    strict_lines: bool,
    /// Take line breaks and empty cells for mere separators
    #[arg(long, overrides_with_all = ["strict_lines", "no_strict_lines"])]
    no_strict_lines: bool,
    /// What a comma before a digit means
    #[arg(long, value_name = "HOW")]
    comma: Option<CommaChoice>,
    /// What a no-break or thin space between a digit and three digits means
    #[arg(long, value_name = "HOW")]
    nbsp: Option<NbspChoice>,
    /// Ignore the first N lines of each input
    #[arg(long, value_name = "N")]
    skip_lines: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum CommaChoice {
    Separator,
    Decimal,
    Thousands,
}

#[derive(Clone, Copy, ValueEnum)]
enum NbspChoice {
    Separator,
    Thousands,
}

impl Reading {
    pub fn options(&self) -> Options {
        let mut options = Options::new()
            .counted(self.counted)
            .strict_lines(!self.no_strict_lines)
            .skip_lines(self.skip_lines.unwrap_or(0));
        options.dialect.comma = self.comma.map(|choice| match choice {
            CommaChoice::Separator => Comma::Separator,
            CommaChoice::Decimal => Comma::Decimal,
            CommaChoice::Thousands => Comma::Thousands,
        });
        options.dialect.nbsp = self.nbsp.map(|choice| match choice {
            NbspChoice::Separator => Nbsp::Separator,
            NbspChoice::Thousands => Nbsp::Thousands,
        });
        options
    }
}
