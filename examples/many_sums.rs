//! Many A+B: the sum of each pair of integers, until the end of the input.

use std::io::{stdin, stdout};

fn main() -> Result<(), casemill::Error> {
    casemill::each_case(stdin(), stdout(), |input, output| {
        let (a, b): (i64, i64) = input.get()?;
        output.line(i128::from(a) + i128::from(b))
    })?;
    Ok(())
}
