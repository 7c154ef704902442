//! Seeded inputs of every size, valid and not, in random setups.

use super::generate::{self, damage, for_each_seed};
use super::setup::spread;
use super::{fuzz, scanner};
use crate::Problem;

/// Verifies inputs of up to `total` values, and that they are mostly valid, as they are meant to be.
fn verify_valid_inputs(problem: Problem, seeds: u64, total: usize) {
    let (mut tried, mut valid) = (0, 0);
    for_each_seed(seeds, |rng| {
        let longest = if rng.bool() { total } else { spread(rng, 1 + total / 2000, total) };
        let total = rng.usize(total / 4..=total);
        let task = generate::task(rng, problem, total, longest);
        let outcome = task.verify(task.setups(rng, 4));
        (tried, valid) = (tried + 1, valid + u64::from(outcome.kind.is_none()));
    });
    assert!(valid * 4 >= tried * 3, "only {valid} of {tried} inputs were valid");
}

#[test]
fn short_inputs_give_what_the_reference_gives() {
    Problem::ALL.into_iter().for_each(|problem| verify_valid_inputs(problem, 250, 40));
}

#[test]
fn roy_agrees_with_the_reference_over_many_segments() {
    verify_valid_inputs(Problem::Roy, 200, 3000);
}

#[test]
fn dima_agrees_with_the_reference_over_many_segments() {
    verify_valid_inputs(Problem::Dima, 80, 5000);
}

#[test]
fn monkeys_agrees_with_the_reference_over_many_segments() {
    verify_valid_inputs(Problem::Monkeys, 80, 3000);
}

#[test]
fn cases_longer_than_a_default_block_agree_with_the_reference() {
    Problem::ALL.into_iter().for_each(|problem| verify_valid_inputs(problem, 4, 100_000));
}

#[test]
fn damaged_inputs_fail_where_the_reference_does() {
    let (mut tried, mut failed) = (0, 0);
    for_each_seed(1200, |rng| {
        let mut task = generate::any_task(rng, 1500);
        (0..rng.u8(1..=3)).for_each(|_| damage(rng, &mut task.input));
        let outcome = task.verify(task.setups(rng, 3));
        (tried, failed) = (tried + 1, failed + u64::from(outcome.kind.is_some()));
    });
    assert!(failed * 2 >= tried, "only {failed} of {tried} inputs were bad");
}

#[test]
fn compression_and_utf16_change_nothing() {
    for_each_seed(400, |rng| {
        let mut task = generate::any_task(rng, 3000);
        (0..rng.u8(..2)).for_each(|_| damage(rng, &mut task.input));
        fuzz::verify_in_any_form(&task, rng);
    });
}

#[test]
fn the_scanner_reads_what_a_plain_split_gives() {
    for_each_seed(2500, |rng| {
        let mut input = generate::any_task(rng, 4000).input;
        (0..rng.u8(..3)).for_each(|_| damage(rng, &mut input));
        scanner::verify(&input, rng);
    });
}

#[test]
fn the_fuzz_targets_find_nothing_in_jumbled_scraps() {
    for_each_seed(300, |rng| {
        let mut data = [&rng.u32(..).to_le_bytes()[..], b"2 1\n0 -3.50\n1 1 0\n"].concat();
        (0..rng.u8(..12)).for_each(|_| damage(rng, &mut data));
        fuzz::parser(&data);
        fuzz::solve(&data);
    });
}
