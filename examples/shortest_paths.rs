//! A weighted graph: `n m`, then `m` undirected edges `u v w`. Prints the distance from vertex 1 to
//! each vertex, or -1 where there is no path.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{Read, stdin, stdout};

use casemill::{Error, Scanner, Writer, decode};

const MAX_VERTICES: usize = 10_000_000;

fn main() -> Result<(), Error> {
    let (mut input, mut output) = (Scanner::new(decode(stdin())), Writer::new(stdout()));
    let n = up_to(MAX_VERTICES, &mut input)?;
    let mut neighbours = vec![Vec::new(); n];
    for _ in 0..input.get::<usize>()? {
        let (u, v) = (up_to(n, &mut input)? - 1, up_to(n, &mut input)? - 1);
        let weight = i64::from(input.get::<u32>()?);
        neighbours[u].push((v, weight));
        neighbours[v].push((u, weight));
    }

    // Dijkstra's algorithm.
    let (mut distances, mut queue) = (vec![-1; n], BinaryHeap::from([(Reverse(0), 0)]));
    while let Some((Reverse(distance), u)) = queue.pop() {
        if distances[u] < 0 {
            distances[u] = distance;
            queue.extend(neighbours[u].iter().map(|&(v, weight)| (Reverse(distance + weight), v)));
        }
    }
    output.line(distances)?;
    output.flush()
}

fn up_to(most: usize, input: &mut Scanner<impl Read>) -> Result<usize, Error> {
    match input.get()? {
        value if (1..=most).contains(&value) => Ok(value),
        value => Err(input.error(format!("expected 1 to {most}, found {value}"))),
    }
}
