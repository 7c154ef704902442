//! Grids: each case is `height width`, then rows of `#` for wall and `.` for floor. Prints the number
//! of rooms in each.

use std::io::{stdin, stdout};

fn main() -> Result<(), casemill::Error> {
    let mut case = 0;
    casemill::each_case(stdin(), stdout(), |input, output| {
        let (height, width): (usize, usize) = input.get()?;
        let mut grid = Vec::new();
        for _ in 0..height {
            let row = input.get::<String>()?.into_bytes();
            if row.len() != width || !row.iter().all(|cell| b"#.".contains(cell)) {
                return Err(input.error(format!("expected a row of {width} cells, each # or .")));
            }
            grid.push(row);
        }
        case += 1;
        output.line(format_args!("Case #{case}: {}", count_rooms(grid)))
    })?;
    Ok(())
}

/// Walls up one room at a time.
fn count_rooms(mut grid: Vec<Vec<u8>>) -> usize {
    let mut rooms = 0;
    for row in 0..grid.len() {
        for column in 0..grid[row].len() {
            rooms += usize::from(grid[row][column] == b'.');
            let mut stack = vec![(row, column)];
            while let Some((y, x)) = stack.pop() {
                if let Some(cell @ b'.') = grid.get_mut(y).and_then(|row| row.get_mut(x)) {
                    *cell = b'#';
                    stack.extend([
                        (y + 1, x),
                        (y, x + 1),
                        (y.wrapping_sub(1), x),
                        (y, x.wrapping_sub(1)),
                    ]);
                }
            }
        }
    }
    rooms
}
