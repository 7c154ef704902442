//! The arguments that judging systems pass to every checker and validator.

use std::path::PathBuf;

use clap::Args;

use crate::cli::comparing::parse_tolerance;
use crate::problems::testing::Tolerance;

// What testlib's checkers and validators both take. As there, the last of a repeated option wins.
#[derive(Args)]
#[command(next_help_heading = "Passed by testlib-style judges")]
pub(in crate::cli) struct TestOptions {
    /// The test's set; has no effect
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, overrides_with = "testset")]
    testset: Option<String>,
    /// The test's group; has no effect
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, overrides_with = "group")]
    group: Option<String>,
}

/// Takes out the flags of Kattis's default output validator, which a package may pass to any
/// validator. Returns the tolerance that they set, and the other operands.
pub(in crate::cli) fn split_comparison_flags(
    operands: &[PathBuf],
) -> Result<(Option<Tolerance>, Vec<PathBuf>), String> {
    let (mut operands, mut tolerance, mut others) = (operands.iter(), None, Vec::new());
    while let Some(operand) = operands.next() {
        let flag = operand.to_string_lossy();
        let (is_absolute, is_relative) = match &*flag {
            "float_tolerance" => (true, true),
            "float_absolute_tolerance" => (true, false),
            "float_relative_tolerance" => (false, true),
            "case_sensitive" | "space_change_sensitive" => continue,
            _ => {
                others.push(operand.clone());
                continue;
            }
        };
        let value = operands.next().ok_or_else(|| format!("{flag} needs a number after it"))?;
        let value =
            parse_tolerance(&value.to_string_lossy()).map_err(|why| format!("{flag}: {why}"))?;
        let Tolerance { absolute, relative } = tolerance.get_or_insert(Tolerance::NONE);
        *absolute = if is_absolute { value } else { *absolute };
        *relative = if is_relative { value } else { *relative };
    }
    Ok((tolerance, others))
}
