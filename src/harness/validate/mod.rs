//! A judge's strict reading of an input: the bounds, the layout, and one spelling for each number.

mod strict;

use std::io::Read;

use strict::{Separator, StrictReader};

use super::counted;
use super::text::spelled;
use crate::error::{Error, Hint};
use crate::problem::kit::{Bounds, Interval, Kit};

/// Returns the number of cases, or the first fault. `multi` allows several cases where the
/// statement has one.
pub(crate) fn validate<K: Kit>(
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
        read_case::<K>(&mut reader, bounds)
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
            (false, None) if !(multi || bounds.allows_many_cases::<K>()) => {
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

fn read_case<K: Kit>(reader: &mut StrictReader<'_>, bounds: &Bounds) -> Result<(), Error> {
    let (mut header, mut values) = ([0; 2], 0);
    for (index, &name) in K::HEADER.iter().enumerate() {
        header[index] = count(reader, name, bounds.header[index])?;
        let is_last = index + 1 == K::HEADER.len();
        if is_last {
            values = K::value_count(header).map_err(|why| reader.fault_in_number(why))?;
        }
        reader.separator(Separator::after(is_last), || name.into())?;
    }
    let line_len = K::line_len(header);
    (0..values / line_len).try_for_each(|_| read_line::<K>(reader, line_len, bounds))
}

fn read_line<K: Kit>(
    reader: &mut StrictReader<'_>,
    len: u64,
    bounds: &Bounds,
) -> Result<(), Error> {
    let mut has_unknown = false;
    for index in 1..=len {
        let value = reader.number(bounds.decimals)?;
        if K::HAS_UNKNOWN && value == 0 {
            if std::mem::replace(&mut has_unknown, true) {
                return Err(reader.fault_in_number("this row has a second 0".into()));
            }
        } else if !bounds.values.contains(value) {
            let [value, low, high] = [value, bounds.values.low, bounds.values.high]
                .map(|number| spelled(number, bounds.decimals));
            return Err(reader.fault_in_number(outside("a value", &value, Interval { low, high })));
        }
        if K::HAS_UNKNOWN && index == len && !has_unknown {
            return Err(reader.fault_in_number("this row ends without a 0".into()));
        }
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
