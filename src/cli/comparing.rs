//! The options that say how numbers are compared, for `check`, `test` and `stress`.

use clap::Args;

use super::parsers::spelling;
use crate::base::number::MAX_PLACES;
use crate::judge::builtin::Comparison;
use crate::judge::compare::Rules;
use crate::problems::testing::Tolerance;

#[derive(Args)]
pub(super) struct ToleranceOptions {
    /// How far a decimal answer may be from the right one [default: 1e-6]
    #[arg(long, value_name = "E", value_parser = parse_tolerance, allow_hyphen_values = true)]
    pub tolerance: Option<i128>,
    /// Accept only the very tokens that `solve`, or the brute force, prints
    #[arg(long, conflicts_with = "tolerance")]
    pub exact: bool,
}

impl ToleranceOptions {
    /// How an output is compared with a trusted one.
    pub fn rules(&self, ignores_case: bool, exact_lines: bool) -> Rules {
        let usual = (!self.exact && !exact_lines).then_some(Tolerance::DEFAULT.absolute);
        let limit = self.tolerance.or(usual);
        let tolerance = limit.map(|limit| Tolerance { absolute: limit, relative: limit });
        Rules { tolerance, ignores_case, exact_lines }
    }

    /// How an output is compared with a built-in solver's exact answer.
    pub fn comparison(&self) -> Comparison {
        match self.tolerance {
            Some(absolute) => Comparison::Within(Tolerance { absolute, relative: 0 }),
            None if self.exact => Comparison::Exact,
            None => Comparison::Within(Tolerance::DEFAULT),
        }
    }
}

/// The tolerance times 10^18.
pub(super) fn parse_tolerance(text: &str) -> Result<i128, String> {
    let limit = spelling(text)?.to_decimal().ok().filter(|limit| !limit.negative);
    let limit = limit.ok_or_else(|| format!("a tolerance must be from 0 to 2^63, found {text}"))?;
    Ok(limit.scaled(MAX_PLACES))
}
