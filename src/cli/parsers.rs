//! Parsers for the options that take a count, a range, a time, a size or a format.

use std::time::Duration;

use clap::ValueEnum;

use crate::base::number::{Decimal, Interval, MAX_PLACES, Spelling, power_of_ten};
use crate::problems::MAX_VALUES;
use crate::{Format, schema};

// The value of `--format`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum ResultFormat {
    Text,
    Jsonl,
}

impl From<ResultFormat> for Format {
    fn from(format: ResultFormat) -> Format {
        match format {
            ResultFormat::Text => Format::Text,
            ResultFormat::Jsonl => Format::Jsonl,
        }
    }
}

fn range<T: Copy + Ord>(
    text: &str,
    end: fn(&str) -> Result<T, String>,
) -> Result<Interval<T>, String> {
    // `0...5` would be read as 0 to .5.
    if text.contains("...") {
        return Err("a range has two dots, as in 0..5 or 0..0.5".into());
    }
    schema::refuse_hyphenated_range(text)?;
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let interval = Interval::new(end(low)?, end(high)?);
    if interval.is_empty() { Err(format!("{low} is above {high}")) } else { Ok(interval) }
}

pub(super) fn counts(text: &str) -> Result<Interval<u64>, String> {
    range(text, count)
}

/// A range of decimal numbers, with each end multiplied by 10^18.
pub(super) fn values(text: &str) -> Result<Interval<i128>, String> {
    range(text, |text| {
        // Division rounds down, which would turn `1/2` into 0.
        if text.contains('/') {
            return Err(format!("write {text} without a division, as in 0.5"));
        }
        let value = number(text)?.map(|value| value.scaled(MAX_PLACES));
        // Rounding can carry a number just below the limit onto it.
        let value = value.filter(|&value| value < i128::from(power_of_ten(MAX_PLACES)) << 63);
        value.ok_or_else(|| format!("{text} is not in -2^63 <= x < 2^63"))
    })
}

pub(super) fn count(text: &str) -> Result<u64, String> {
    let number = number(text)?.and_then(|number| number.to_i64());
    let count = number.and_then(|number| u64::try_from(number).ok());
    let count = count.filter(|count| (1..=MAX_VALUES).contains(count));
    count.ok_or_else(|| format!("{text} is not an integer from 1 to 2^40"))
}

/// A number, or an integer expression such as `10^9+7`. `None` if it is out of range.
fn number(text: &str) -> Result<Option<Decimal>, String> {
    let computed = schema::constant(text).map(|value| value.to_string());
    Ok(spelling(computed.as_deref().unwrap_or(text))?.to_decimal().ok())
}

pub(super) fn spelling(text: &str) -> Result<Spelling<'_>, String> {
    Spelling::parse(text.as_bytes()).ok_or_else(|| format!("expected a number, found {text:?}"))
}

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

/// Statements give the limit in megabytes. Without its unit, such a number would fail every program.
pub(super) fn memory_limit(text: &str) -> Result<u64, String> {
    match byte_count(text)? {
        ..1_000_000 => Err("no program runs in less than 1 MB; give a unit, as in 256M".into()),
        bytes => Ok(bytes),
    }
}
