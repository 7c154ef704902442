//! Float cases until the end of the input: `n`, then the `x y` of each corner of a polygon. Prints
//! each polygon's perimeter and area, to three places.

use std::io::{Read, stdin, stdout};

use casemill::{Error, Fixed, Readable, Scanner};

struct Point {
    x: f64,
    y: f64,
}

impl Readable for Point {
    fn read_from<R: Read>(input: &mut Scanner<R>) -> Result<Point, Error> {
        Ok(Point { x: input.get()?, y: input.get()? })
    }
}

fn main() -> Result<(), Error> {
    casemill::each_case(stdin(), stdout(), |input, output| {
        let n = input.get()?;
        let corners: Vec<Point> = input.get_vec(n)?;
        let (mut perimeter, mut twice_area) = (0.0, 0.0);
        for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            perimeter += f64::hypot(b.x - a.x, b.y - a.y);
            twice_area += a.x * b.y - a.y * b.x;
        }
        output.line((Fixed(perimeter, 3), Fixed(twice_area.abs() / 2.0, 3)))
    })?;
    Ok(())
}
