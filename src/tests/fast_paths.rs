//! Inputs that each take one of the tokenizer's shortcuts, and that leave it at every place.

use super::generate::for_each_seed;
use super::generate::spelling::{ODD_GAPS, SCRAPS};
use super::setup::{Setup, Task, pick};
use crate::solve::Tuning;
use crate::{Comma, Format, Nbsp, Options, Problem};

/// Options, and cases of one value that a shortcut reads. Each value is an answer, so none can hide.
fn forms() -> Vec<(Options, &'static str)> {
    let plain = || Options::new().format(Format::Jsonl).strict_lines(false);
    vec![
        (plain(), "1 7 1 25 1 9034 1 618 "),
        (plain(), "001 9034 001 618 0001 25 0001 7 "),
        (plain(), "001 -934 001 618\n0001 -5 0001 7\n"),
        (plain(), "0000001 -1234567 00000001 654321 "),
        (plain(), "000001 654321 000001 -4321\n"),
        (plain(), "00001 54321 00001 -54321 "),
        (plain(), "1.000 -123.456 001.000 7890.125\r\n"),
        (plain(), "1 -2099999999 1 123456789 1 -0 1 1000000000 "),
        (plain(), "1.000 -2099999.999 1.000 123456.789 1.000 -.001 "),
        (plain(), "1 -7.25 1 3 1 .5 1 81. 1 12345678 1 -1.00625 "),
        (plain(), "1 -12e1 1 7 1 345 1 9E-2 1 -999 1 2e+01 "),
        (plain(), "1 1.5e3 1 -0.25 1 4e-7 1 -3.125E+02 "),
        (plain(), "1.000000e0 -1.234567e+08 "),
        (plain().comma(Comma::Separator), "\"1\",\"-12\",1,\"3.5\"\n"),
        (plain().nbsp(Nbsp::Thousands), "1 -1\u{a0}234\u{a0}567 1 89\u{a0}000.5 "),
        (plain().nbsp(Nbsp::Thousands), "1 \"1\u{202f}234\u{202f}567\" 1 -9\u{202f}000 "),
    ]
}

fn in_blocks_of(block: usize) -> impl Iterator<Item = Setup> {
    Setup::plain().map(move |setup| Setup { tuning: Tuning { block, ..setup.tuning }, ..setup })
}

#[test]
fn each_shortcut_reads_its_form_wherever_a_block_ends() {
    for (options, cases) in forms() {
        let task = Task::new(Problem::Roy, &options, cases.repeat(12));
        assert_eq!(task.verify((100..165).flat_map(in_blocks_of)).kind, None);
    }
}

#[test]
fn an_oddity_is_seen_at_every_place_in_each_form() {
    let oddities: Vec<_> = SCRAPS.into_iter().chain(ODD_GAPS.map(str::as_bytes)).collect();
    for (options, cases) in forms() {
        let clean = cases.repeat(300 / cases.len());
        for (index, oddity) in oddities.iter().enumerate() {
            // Between them, the oddities get every place in a word of 64 bytes many times.
            for at in (160..225).filter(|at| (at + index) % 13 == 0) {
                let input = [&clean.as_bytes()[..at], oddity, &clean.as_bytes()[at..]].concat();
                Task::new(Problem::Roy, &options, input).verify(in_blocks_of(140));
            }
        }
    }
}

/// Only a long input has several stripes in a block, and long segments.
#[test]
fn an_oddity_is_seen_deep_in_a_long_input_of_each_form() {
    for_each_seed(4, |rng| {
        for (options, cases) in forms() {
            let mut input = cases.repeat(22_000 / cases.len()).into_bytes();
            // The first block has 4 KiB, and the first stripe of the second ends about here.
            let at = if rng.bool() { 12_224 - rng.usize(..3) } else { rng.usize(4096..20_000) };
            let oddity = pick(rng, &[&b"- "[..], b" . ", b"\n", b"-", b"123456", b"1.2.3", b"\""]);
            input.splice(at..at, oddity.iter().copied());
            Task::new(Problem::Roy, &options.format(Format::Text), input).verify(Setup::plain());
        }
    });
}

/// A value that leaves the range of 32 bits must be seen wherever it stands among those that fit.
#[test]
fn long_tokens_are_exact_on_both_sides_of_32_bits() {
    let options = Options::new().format(Format::Jsonl);
    let edges = ["2100000000", "-2147483649", "4294967297", "-00000000005", "1000000000007"];
    for (edge, before) in edges.into_iter().flat_map(|it| (56..73).map(move |before| (it, before)))
    {
        let fitting = "1\n-2099999999\n";
        let input = format!("{}1\n{edge}\n{}", fitting.repeat(before), fitting.repeat(9));
        assert_eq!(Task::new(Problem::Roy, &options, input).verify(Setup::plain()).kind, None);
    }
}

/// Tokens are copied a fixed number at a time, which is chosen from the start of a segment.
#[test]
fn dense_tokens_may_follow_sparse_ones() {
    let options = Options::new().format(Format::Jsonl).strict_lines(false);
    for sparse in ["0000001 7654321 ", "000001 654321 ", "00001 54321 "] {
        for dense in 1..40 {
            let input = format!("{0}{1}{0}", sparse.repeat(60), "1 8 ".repeat(dense));
            assert_eq!(Task::new(Problem::Roy, &options, input).verify(Setup::plain()).kind, None);
        }
    }
}

/// In `1.2.3 4` each point is three places before the end of a token, as in the text around it.
#[test]
fn a_second_point_is_seen_wherever_a_word_ends() {
    let options = Options::new().strict_lines(false);
    for blanks in 0..64 {
        let input = format!("{0}{1}1.2.3 4 {0}", "1.000 2.500 ".repeat(9), " ".repeat(blanks));
        assert!(Task::new(Problem::Roy, &options, input).verify(Setup::plain()).kind.is_some());
    }
}

/// A block must not be judged by what an earlier one left in the same stripe of the bitmaps.
#[test]
fn stripes_of_any_content_may_follow_each_other() {
    let options = Options::new().strict_lines(false);
    let contents = ["1 5 1 618 ", "1 -5\n", "1 -618 ", "1\r\n5\r\n", "1 .5 ", "1 +5 # 7\n"];
    for_each_seed(2, |rng| {
        let parts = (0..12).map(|_| pick(rng, &contents).repeat(rng.usize(500..3000)));
        let input = parts.collect::<String>() + pick(rng, &["1 x", "1 5- ", "1 - 5"]);
        Task::new(Problem::Roy, &options, input).verify(in_blocks_of(40 << 10));
    });
}

/// Rows are taken as many at a time as a vector has lanes, and four jumps at a time.
#[test]
fn rows_side_by_side_give_the_first_best_or_the_first_wrong_one() {
    let options = Options::new().format(Format::Jsonl);
    for_each_seed(60, |rng| {
        let (rows, jumps) = (rng.usize(4..40), pick(rng, &[3, 4, 5, 6, 7, 8, 127, 128]));
        let limit = pick(rng, &[1, 9999, 131_071]);
        let mut values = Vec::new();
        for _ in 0..rows {
            let (unknown, sign) = (rng.usize(..jumps), pick(rng, &[-1, 1]));
            values.extend((0..jumps).map(|at| if at == unknown { 0 } else { sign * limit }));
        }
        if rng.usize(..3) == 0 {
            values[rng.usize(..rows * jumps)] = rng.i32(0..2);
        }
        let text: String = values.iter().map(|value| format!("{value} ")).collect();
        Task::new(Problem::Monkeys, &options, format!("{rows} {jumps}\n{text}\n"))
            .verify(Setup::plain());
    });
}

#[test]
fn short_mantissas_take_every_exponent() {
    let options = Options::new().format(Format::Jsonl);
    for mantissa in ["9999", "-922", "9.99", "-.123456", "99999999", "9223372036854775", "0"] {
        for (exponent, other) in (-20..=20).flat_map(|it| [(it, "1"), (it, "2.5"), (it, "3e-4")]) {
            let input = format!("1 {mantissa}e{exponent} 1 {other} ").repeat(3);
            Task::new(Problem::Roy, &options, input).verify(Setup::plain());
            let input = format!("2 1 {mantissa}e{exponent} 5 ");
            Task::new(Problem::Dima, &options, input).verify(Setup::plain());
        }
    }
}
