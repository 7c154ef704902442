//! Inputs on which simpler code goes wrong.

use super::setup::{Setup, Task};
use crate::{Format, Options, Problem};

fn answers(problem: Problem, options: &Options, input: impl AsRef<[u8]>) -> String {
    Task::new(problem, options, input).verify(Setup::plain()).verdict.answers
}

#[test]
fn utf8_before_a_token_does_not_leak_into_its_lane() {
    for len in 1..16 {
        let value = &"123456789012345"[..len];
        let input = format!("1\u{202f} {value}\n");
        assert_eq!(answers(Problem::Roy, &Options::new().precision(0), input).trim(), value);
    }
}

#[test]
fn an_integer_with_a_point_does_not_scale_its_neighbours() {
    let answer = answers(Problem::Dima, &Options::new().format(Format::Jsonl), "2 1\n5.0 7\n");
    assert!(answer.ends_with("\"total\":12}\n"), "{answer}");
}
