//! `Scanner` beside lexical-core, fast-float2 and the standard library, on text in memory.
//!
//! The others parse in place and skip one separator unchecked. `Scanner` also copies the text into
//! its buffer and counts lines. Every runner's result is checked.

use std::fmt::Debug;
use std::hint::black_box;
use std::iter::Sum;
use std::str::FromStr;

use casemill::{Number, Options, Problem, Scanner};
use fastrand::Rng;

use crate::common::{Runner, Token, median_seconds, print_header};
use crate::{ROUNDS, report};

const BYTES: usize = 20_000_000;

pub fn kinds() {
    print_header("Reading any kind: MB/s, and the multiple of std", &["lines", "std", "`Scanner`"]);
    let row = |name, draw: fn(&mut Rng) -> String, readers: [fn(&str) -> u128; 2]| {
        let (mut rng, mut text) = (Rng::with_seed(1), String::new());
        while text.len() < BYTES {
            text += &(draw(&mut rng) + "\n");
        }
        report(name, text.len(), 0, median_seconds(ROUNDS, &mut checked(&text, &readers)));
    };
    macro_rules! numbers {
        ($name:literal, $type:ty, $draw:expr, $bits:expr) => {
            row(
                $name,
                $draw,
                [
                    |text| {
                        digest(
                            text.split_ascii_whitespace()
                                .map(|it| it.parse::<$type>().unwrap())
                                .map($bits),
                        )
                    },
                    |text| {
                        let mut input = Scanner::new(text.as_bytes());
                        digest(std::iter::from_fn(|| input.read::<$type>().unwrap()).map($bits))
                    },
                ],
            )
        };
    }
    let command = |rng: &mut Rng| {
        let word = ["add", "del", "query"][rng.usize(..3)];
        format!("{word} {} {}", rng.u32(1..1000), rng.u32(..1_000_000))
    };
    row("`add 123 456789`", command, [commands_with_std, commands]);
    numbers!("any `u64`", u64, |rng| rng.u64(..).to_string(), u128::from);
    numbers!("any `i128`", i128, |rng| rng.i128(..).to_string(), i128::cast_unsigned);
    numbers!("`f64`, three places", f64, |rng| Token::Thousandths.draw(rng), float_bits);
    numbers!("`f64`, 0 to 3 places", f64, |rng| Token::MixedPlaces.draw(rng), float_bits);
    numbers!("`f64`, 17 digits", f64, |rng| Token::Double.draw(rng), float_bits);
    numbers!("`f64`, with exponents", f64, |rng| format!("{:.6e}", rng.f64() * 1e4), float_bits);
    numbers!("`f32`, three places", f32, |rng| Token::Thousandths.draw(rng), |value| value
        .to_bits()
        .into());
}

fn float_bits(value: f64) -> u128 {
    value.to_bits().into()
}

fn digest(values: impl Iterator<Item = u128>) -> u128 {
    values.fold(0, u128::wrapping_add)
}

fn commands_with_std(text: &str) -> u128 {
    let mut tokens = text.split_ascii_whitespace();
    digest(std::iter::from_fn(|| {
        let word = tokens.next()?.as_bytes()[0];
        let a: u32 = tokens.next()?.parse().unwrap();
        let b: u32 = tokens.next()?.parse().unwrap();
        Some((u32::from(word) * a + b).into())
    }))
}

fn commands(text: &str) -> u128 {
    let mut input = Scanner::new(text.as_bytes());
    digest(std::iter::from_fn(|| {
        let word = input.token().unwrap()?[0];
        let (a, b): (u32, u32) = input.get().unwrap();
        Some((u32::from(word) * a + b).into())
    }))
}

pub fn integers() {
    print_header(
        "Reading `i64`: MB/s, and the multiple of lexical-core",
        &["values", "std", "lexical-core", "`read`", "`read_into`"],
    );
    for (name, range) in [
        ("1 to 1,000", 1..=1000),
        ("±10^6", -1_000_000..=1_000_000),
        ("±10^9", -1_000_000_000..=1_000_000_000),
        ("±10^18", -10i64.pow(18)..=10i64.pow(18)),
    ] {
        let text = text_of(&Token::Integer(range));
        let readers: [fn(&str) -> i128; 4] = [
            |text| with_std::<i64, _>(text),
            |text| in_place::<i64, _>(text, |bytes| lexical_core::parse_partial(bytes).unwrap()),
            |text| one_by_one::<i64, _>(text),
            in_bulk,
        ];
        report(name, text.len(), 1, median_seconds(ROUNDS, &mut checked(&text, &readers)));
    }
}

pub fn decimals() {
    print_header(
        "Decimals: MB/s, and the multiple of fast-float2. `solve` also answers `roy`, exactly",
        &["values", "std", "fast-float2", "`read::<f64>`", "`solve`"],
    );
    for (name, token) in [
        ("three places", Token::Thousandths),
        ("0 to 3 places", Token::MixedPlaces),
        ("17 digits", Token::Double),
    ] {
        let text = text_of(&token);
        let readers: [fn(&str) -> f64; 3] = [
            |text| with_std::<f64, _>(text),
            |text| in_place::<f64, _>(text, |bytes| fast_float2::parse_partial(bytes).unwrap()),
            |text| one_by_one::<f64, _>(text),
        ];
        let mut runners = checked(&text, &readers);
        let expected = best_suffix_means(&text);
        let text = &text;
        runners.push(Box::new(move || {
            let mut answers = Vec::new();
            casemill::solve(Problem::Roy, text.as_bytes(), &mut answers, &Options::new()).unwrap();
            let answers: Vec<f64> = str::from_utf8(&answers)
                .unwrap()
                .lines()
                .map(|line| line.parse().unwrap())
                .collect();
            assert_eq!(answers.len(), expected.len());
            assert!(
                answers.iter().zip(&expected).all(|(ours, theirs)| (ours - theirs).abs() < 1e-6)
            );
        }));
        report(name, text.len(), 1, median_seconds(ROUNDS, &mut runners));
    }
}

/// Cases of `roy`, of 100,000 values each.
fn text_of(token: &Token) -> String {
    let (mut rng, mut text) = (Rng::with_seed(1), String::new());
    while text.len() < BYTES {
        let values: Vec<_> = (0..100_000).map(|_| token.draw(&mut rng)).collect();
        text += &format!("{}\n{}\n", values.len(), values.join(" "));
    }
    text
}

fn best_suffix_means(text: &str) -> Vec<f64> {
    let best = |line: &str| {
        let (mut sum, mut best) = (0.0, f64::MIN);
        for (value, len) in line.rsplit(' ').zip(1..) {
            sum += value.parse::<f64>().unwrap();
            best = best.max(sum / f64::from(len));
        }
        best
    };
    text.lines().skip(1).step_by(2).map(best).collect()
}

/// Runners that fail unless each reader's sum is the first one's.
fn checked<'a, S: Copy + Debug + PartialEq + 'a>(
    text: &'a str,
    readers: &[fn(&str) -> S],
) -> Vec<Runner<'a>> {
    let expected = readers[0](text);
    let runner = |&reader: &fn(&str) -> S| -> Runner<'a> {
        Box::new(move || assert_eq!(reader(black_box(text)), expected))
    };
    readers.iter().map(runner).collect()
}

fn with_std<T: FromStr<Err: Debug>, S: From<T> + Sum>(text: &str) -> S {
    text.split_ascii_whitespace().map(|token| S::from(token.parse().unwrap())).sum()
}

fn in_place<T, S: From<T> + Sum>(text: &str, parse: impl Fn(&[u8]) -> (T, usize)) -> S {
    let mut rest = text.as_bytes();
    let values = std::iter::from_fn(|| {
        let (value, len) = (!rest.is_empty()).then(|| parse(rest))?;
        rest = &rest[len + 1..];
        Some(S::from(value))
    });
    values.sum()
}

fn one_by_one<T: Number, S: From<T> + Sum>(text: &str) -> S {
    let mut scanner = Scanner::new(text.as_bytes());
    std::iter::from_fn(|| scanner.read::<T>().unwrap().map(S::from)).sum()
}

fn in_bulk(text: &str) -> i128 {
    let (mut scanner, mut values, mut sum) = (Scanner::new(text.as_bytes()), [0i64; 2048], 0);
    while let len @ 1.. = scanner.read_into(&mut values).unwrap() {
        sum += values[..len].iter().map(|&value| i128::from(value)).sum::<i128>();
    }
    sum
}
