//! A judge's strict reading of an input: the bounds, the layout, and one spelling for each number.

mod strict;

use std::io::Read;

use strict::{Separator, StrictReader};

use super::counted;
use super::text::spelled;
use crate::error::{Error, Hint};
use crate::number::Interval;
use crate::problem::testing::{Bounds, Statement};

/// Returns the number of cases, or the first fault. `multi` allows several cases where the
/// statement has one.
pub(crate) fn validate<P: Statement>(
    input: &mut dyn Read,
    bounds: &Bounds,
    multi: bool,
) -> Result<u64, Error> {
    let mut reader = StrictReader::new(input);
    let mut announced = None;
    if bounds.counted {
        announced = Some(count(&mut reader, "the case count", Interval::new(1, i64::MAX as u64))?);
        reader.separator(Separator::LineEnd, || "the case count".into())?;
    }
    let mut cases = 0;
    loop {
        cases += 1;
        read_case::<P>(&mut reader, bounds)
            .map_err(|error| Error { case: Some(cases), ..error })?;
        match (reader.has_ended()?, announced) {
            (true, Some(announced)) if cases < announced => {
                return Err(
                    reader.fault(format!("the input ends after {cases} of {announced} cases"))
                );
            }
            (true, _) => return Ok(cases),
            (false, Some(announced)) if cases == announced => {
                let wanted = format!("the end of the input after {}", counted(cases, "case"));
                return Err(reader.unexpected(&wanted));
            }
            (false, None) if !(multi || bounds.allows_many_cases::<P>()) => {
                let mut error = reader.unexpected("the end of the input");
                if reader.is_at_token() {
                    error.cause = error.cause.with_hint(Hint::Multi);
                }
                return Err(error);
            }
            (false, _) if !reader.is_at_token() => {
                return Err(reader.unexpected("a case or the end of the input"));
            }
            (false, _) => {}
        }
    }
}

fn read_case<P: Statement>(reader: &mut StrictReader<'_>, bounds: &Bounds) -> Result<(), Error> {
    let (mut header, mut values) = ([0; 2], 0);
    for (index, &name) in P::HEADER.iter().enumerate() {
        header[index] = count(reader, name, bounds.header[index])?;
        let is_last = index + 1 == P::HEADER.len();
        if is_last {
            values = P::value_count(header).map_err(|why| reader.fault_in_number(why))?;
        }
        reader.separator(Separator::after(is_last), || name.into())?;
    }
    let line_len = P::line_len(header);
    (0..values / line_len).try_for_each(|_| read_line::<P>(reader, line_len, bounds))
}

fn read_line<P: Statement>(
    reader: &mut StrictReader<'_>,
    len: u64,
    bounds: &Bounds,
) -> Result<(), Error> {
    let mut rule = P::line_rule();
    for index in 1..=len {
        let value = reader.number(bounds.decimals)?;
        if !bounds.values.contains(value) && P::is_bounded(value) {
            let [value, low, high] = [value, bounds.values.low, bounds.values.high]
                .map(|number| spelled(number, bounds.decimals));
            return Err(reader.fault_in_number(outside("a value", &value, Interval { low, high })));
        }
        rule(value, index == len).map_err(|why| reader.fault_in_number(why.into()))?;
        reader.separator(Separator::after(index == len), || format!("value {index} of {len}"))?;
    }
    Ok(())
}

fn count(reader: &mut StrictReader<'_>, name: &str, allowed: Interval<u64>) -> Result<u64, Error> {
    let found = reader.number(0)?;
    let count = u64::try_from(found).ok().filter(|&count| allowed.contains(count));
    count.ok_or_else(|| reader.fault_in_number(outside(name, &found.to_string(), allowed)))
}

fn outside<T: std::fmt::Display + PartialEq>(
    name: &str,
    found: &str,
    allowed: Interval<T>,
) -> String {
    let within = if allowed.low == allowed.high { "" } else { "in " };
    format!("{name} must be {within}{allowed}, found {found}")
}
