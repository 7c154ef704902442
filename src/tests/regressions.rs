//! Inputs on which simpler code goes wrong.

use super::setup::{Setup, Task};
use super::source::Delivery;
use crate::{ErrorKind, Format, Options, Problem};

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

#[test]
fn zeros_count_towards_the_length_of_a_token_wherever_they_stand() {
    let forms =
        [("", "4"), ("-", "4.0"), ("4.", ""), ("-4.5", ""), ("4.", "1"), ("4e", ""), ("4.", "e0")];
    for (before, after) in forms {
        for len in [255, 256, 257, 300] {
            let zeros = "0".repeat(len - before.len() - after.len());
            let input = format!("2\n1 {before}{zeros}{after}\n");
            let is_answered = !answers(Problem::Roy, &Options::new(), &input).is_empty();
            assert_eq!(is_answered, len <= 256, "{input}");
        }
    }
}

#[test]
fn a_zstd_block_longer_than_its_frame_is_refused_however_it_arrives() {
    // The decoder complains in other words when it gets the block in pieces.
    let task = Task::new(Problem::Roy, &Options::new(), b"\x28\xb5\x2f\xfd\x20\0\x21\0\x001\n5\n");
    for (setup, chunk) in Setup::plain().flat_map(|setup| [(setup, 1), (setup, usize::MAX)]) {
        let outcome = task.run(&Setup { delivery: Delivery { chunk, ..setup.delivery }, ..setup });
        assert_eq!((outcome.kind, &*outcome.verdict.answers), (Some(ErrorKind::Input), ""));
        assert!(outcome.messages[0].contains("the zstd stream is damaged"));
    }
}
