//! What the benchmarks share: seeded tokens, and timing that is fair on a noisy machine.

use std::ops::RangeInclusive;
use std::time::Instant;

use fastrand::Rng;

/// Something to time.
pub type Runner<'a> = Box<dyn FnMut() + 'a>;

/// Each runner's median time in seconds. They take turns, so that noise falls on all alike.
pub fn median_seconds(rounds: usize, runners: &mut [Runner<'_>]) -> Vec<f64> {
    let mut times = vec![Vec::new(); runners.len()];
    for _ in 0..rounds {
        for (runner, times) in runners.iter_mut().zip(&mut times) {
            let start = Instant::now();
            runner();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    let median = |mut times: Vec<f64>| *times.select_nth_unstable_by(rounds / 2, f64::total_cmp).1;
    times.into_iter().map(median).collect()
}

/// A way to draw and spell a number.
#[derive(Clone)]
pub enum Token {
    Integer(RangeInclusive<i64>),
    /// Up to ±1000, with three places.
    Thousandths,
    /// Up to ±1000, with 0 to 3 places.
    MixedPlaces,
    /// From 0 to 1, with up to 17 significant digits.
    Double,
}

impl Token {
    pub fn draw(&self, rng: &mut Rng) -> String {
        let decimal =
            |places: usize, rng: &mut Rng| format!("{:.places$}", rng.f64() * 2000.0 - 1000.0);
        match self {
            Token::Integer(range) => rng.i64(range.clone()).to_string(),
            Token::Thousandths => decimal(3, rng),
            Token::MixedPlaces => decimal(rng.usize(..4), rng),
            Token::Double => rng.f64().to_string(),
        }
    }
}

pub fn print_header(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

pub fn print_row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}
