//! Parsers for the options that take a time or a number of bytes.

use std::time::Duration;

use super::bounds::spelling;
use crate::number::{MAX_PLACES, power_of_ten};

/// Seconds, or a number with a unit.
pub(super) fn duration(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "expected a number of seconds, or a time such as 2s, 500ms or 5m";
    let number = text.trim_end_matches(char::is_alphabetic);
    let seconds_per_unit = match &text[number.len()..] {
        "ms" => 0.001,
        "" | "s" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => return Err(EXPECTED),
    };
    let number: f64 = number.parse().map_err(|_| EXPECTED)?;
    Duration::try_from_secs_f64(number * seconds_per_unit).map_err(|_| EXPECTED)
}

pub(super) fn time_limit(text: &str) -> Result<Duration, &'static str> {
    Some(duration(text)?).filter(|limit| !limit.is_zero()).ok_or("the limit must be above 0")
}

pub(super) fn byte_count(text: &str) -> Result<u64, String> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let suffix = text[number.len()..].to_ascii_uppercase();
    let power = suffix.get(..1).and_then(|letter| "KMGT".find(letter)).map_or(0, |at| at + 1);
    let base: i128 = match &suffix[power.min(1)..] {
        "B" => 1000,
        "" => 1024,
        "IB" if power > 0 => 1024,
        _ => return Err("expected a size such as 500, 64K or 10G".into()),
    };
    let scaled = spelling(number)?.to_decimal().ok().map(|number| number.scaled(MAX_PLACES));
    let bytes = scaled.and_then(|scaled| scaled.checked_mul(base.pow(power as u32)));
    let bytes =
        bytes.and_then(|bytes| u64::try_from(bytes / i128::from(power_of_ten(MAX_PLACES))).ok());
    bytes
        .filter(|&bytes| bytes > 0)
        .ok_or_else(|| "the size must be at least 1 byte, and below 2^64".into())
}
