//! The three problems, solved as their statements are worded.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::number::{fixed, ten_to};

/// The game takes quadratic time. Beyond this many values, the opponent takes the whole suffix.
const LONGEST_GAME: usize = 24;

/// Beyond this many tasks, Dima tries only the starts that no earlier start passes through.
const LONGEST_LIST: usize = 64;

pub struct Answer {
    pub value: String,
    /// The other JSON fields.
    pub reason: String,
}

fn mean_fields(mean: &BigRational) -> String {
    let double = mean.to_f64().expect("a mean is finite");
    format!(r#""exact":"{mean}","mean":{}"#, ryu::Buffer::new().format(double))
}

/// `values` are in units of 10^-18.
pub fn roy(values: &[BigInt], places: usize) -> Answer {
    let mut sums = vec![BigInt::ZERO];
    for value in values {
        sums.push(&sums[sums.len() - 1] + value);
    }
    let run = |start: usize, end: usize| (&sums[end] - &sums[start], end - start);
    let by_mean = |a: &(BigInt, usize), b: &(BigInt, usize)| (&a.0 * b.1).cmp(&(&b.0 * a.1));
    let len = values.len();
    let reply = |start: usize| {
        let ends = if len <= LONGEST_GAME { start + 1..=len } else { len..=len };
        ends.map(|end| run(start, end)).min_by(by_mean).expect("a start has a value")
    };
    // `max_by` gives the last of equals.
    let plays = (0..len).rev().map(|start| (start, reply(start)));
    let (start, (sum, count)) = plays.max_by(|a, b| by_mean(&a.1, &b.1)).expect("N is at least 1");
    let mean = BigRational::new(sum, ten_to(18) * count);
    Answer {
        value: fixed(&mean, places),
        reason: format!(r#""start":{},"length":{},{}"#, start + 1, len - start, mean_fields(&mean)),
    }
}

pub fn dima(values: &[BigInt], step: usize) -> Answer {
    let len = values.len();
    let cost = |start: usize| {
        let (mut total, mut task) = (BigInt::ZERO, start);
        loop {
            total += &values[task];
            task = (task + step) % len;
            if task == start {
                return total;
            }
        }
    };
    let starts = 0..if len <= LONGEST_LIST { len } else { step };
    let (total, start) = starts.map(|start| (cost(start), start)).min().expect("n is at least 1");
    Answer { value: (start + 1).to_string(), reason: format!(r#""total":{total}"#) }
}

pub fn monkeys(values: &[BigInt], jumps: usize) -> Answer {
    let sum_of_heights = |row: &[BigInt]| {
        let unknown = -row.iter().sum::<BigInt>();
        let (mut height, mut sum) = (BigInt::ZERO, BigInt::ZERO);
        for jump in row {
            height += if *jump == BigInt::ZERO { &unknown } else { jump };
            sum += &height;
        }
        assert_eq!(height, BigInt::ZERO, "a monkey ends on the ground");
        sum
    };
    let sums: Vec<_> = values.chunks(jumps).map(sum_of_heights).collect();
    let highest = sums.iter().max().expect("N is at least 1");
    let index = sums.iter().take_while(|&sum| sum != highest).count() + 1;
    let mean = BigRational::new(highest.clone(), jumps.into());
    Answer { value: index.to_string(), reason: mean_fields(&mean) }
}
