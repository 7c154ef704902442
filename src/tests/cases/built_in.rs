//! The pieces of a built-in problem's input, held to the reference.

use fastrand::Rng;

use super::Subject;
use crate::Format;
use crate::cases::InputFormat;
use crate::tests::generate::{damage, for_each_seed, task};
use crate::tests::setup::{Task, pick, spread};

fn any_task(rng: &mut Rng) -> Task {
    let (problem, total) = (pick(rng, &crate::Problem::ALL), spread(rng, 4, 1000));
    let longest = spread(rng, 1, total / 3);
    let task = task(rng, problem, total, longest);
    Task { options: task.options.format(Format::Text), ..task }
}

/// Returns the number of pieces, and whether the input is bad.
fn verify(task: &Task, rng: &mut Rng) -> (usize, bool) {
    let Task { problem, options, input } = task;
    let (pieces, count) =
        Subject { format: InputFormat::BuiltIn(*problem), options, input }.verify(rng);
    let (expected, mut answers) = (task.expected(), String::new());
    // A piece's own first case sets the layout that strict lines would hold the others to.
    let lenient = options.clone().strict_lines(false);
    for piece in &pieces {
        let verdict = Task::new(*problem, &lenient, &piece.text).expected();
        answers += &verdict.answers;
        // Only a value can be wrong in a piece, and the whole input must be wrong there too.
        if verdict.fault.is_some() {
            assert_eq!(answers, expected.answers, "{task}");
            assert!(expected.fault.is_some(), "{task}");
            return (pieces.len(), true);
        }
        assert_eq!(answers.lines().count() as u64, *piece.cases.end(), "{task}");
    }
    assert_eq!(count.is_err(), expected.fault.is_some(), "{count:?} {task}");
    assert!(expected.answers.starts_with(&answers), "{task}");
    assert!(count.is_err() || answers == expected.answers, "{task}");
    (pieces.len(), count.is_err())
}

#[test]
fn the_pieces_read_as_the_cases_of_the_input() {
    let (mut tried, mut cut) = (0, 0);
    for_each_seed(300, |rng| {
        let (pieces, _) = verify(&any_task(rng), rng);
        (tried, cut) = (tried + 1, cut + u64::from(pieces > 1));
    });
    assert!(cut * 2 >= tried, "only {cut} of {tried} inputs had several pieces");
}

#[test]
fn the_pieces_before_a_fault_are_whole() {
    let (mut tried, mut bad) = (0, 0);
    for_each_seed(200, |rng| {
        let mut task = any_task(rng);
        damage(rng, &mut task.input);
        (tried, bad) = (tried + 1, bad + u64::from(verify(&task, rng).1));
    });
    assert!(bad * 3 >= tried, "only {bad} of {tried} inputs were bad");
}
