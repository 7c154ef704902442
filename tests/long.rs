//! Inputs of up to 10 GB through a pipe, each in at most 32 MiB.
//!
//! `cargo test --release --test long -- --ignored --nocapture --test-threads 1`

#![cfg(all(target_os = "linux", feature = "cli"))]

mod common;

use std::ops::RangeInclusive;

use common::{Folder, Run, Running, casemill, wait_until};

fn start(problem: &str, header: &str) -> Running {
    let mut running = casemill(&format!("solve {problem} --threads 2 --format jsonl")).start();
    running.send(header);
    running
}

fn send_repeated(running: &mut Running, text: &str, times: u64) {
    const AT_ONCE: u64 = 1 << 16;
    let chunk = text.repeat(AT_ONCE as usize);
    assert!((0..times / AT_ONCE).all(|_| running.send(&chunk)));
    running.send(text.repeat((times % AT_ONCE) as usize));
}

fn send_rising(running: &mut Running, values: RangeInclusive<u64>) {
    let mut chunk = String::new();
    for value in values {
        chunk.extend([itoa::Buffer::new().format(value), "\n"]);
        if chunk.len() > 1 << 18 {
            assert!(running.send(&chunk));
            chunk.clear();
        }
    }
    running.send(chunk);
}

#[track_caller]
fn assert_small(running: &Running) {
    let peak = running.peak_memory();
    println!("peak resident memory: {peak:.1} MiB");
    assert!(peak <= 32.0);
}

#[track_caller]
fn assert_answer(running: &mut Running, fields: &str) {
    assert_eq!(running.stdout.lines(1), format!("{{\"file\":\"-\",\"case\":1,{fields}}}\n"));
    assert_small(running);
}

#[test]
#[ignore = "long"]
fn a_strictly_rising_case_of_10_to_the_8_values() {
    let mut running = start("roy", "100000000\n");
    send_rising(&mut running, 1..=100_000_000);
    assert_answer(
        &mut running,
        r#""answer":100000000.000000,"start":100000000,"length":1,"exact":"100000000","mean":100000000.0"#,
    );
    running.finish().prints("");
}

#[test]
#[ignore = "long"]
fn the_same_ended_by_a_hugely_negative_value() {
    let mut running = start("roy", "100000001\n");
    send_rising(&mut running, 1..=100_000_000);
    // That is the sum of 1 to 99,999,993 short of 7, so the best suffix starts at the value 7.
    running.send(format!("{}\n", 7 - 99_999_993 * 99_999_994i64 / 2));
    assert_answer(
        &mut running,
        r#""answer":7.000000,"start":7,"length":99999995,"exact":"7","mean":7.0"#,
    );
    running.finish().prints("");
}

#[test]
#[ignore = "long"]
fn dima_with_50_million_columns() {
    let mut running = start("dima", "100000000 50000000\n");
    // Each row's least value is in another column than the least total.
    for (before, values) in [(31_415_925, "1 2 9 "), (49_999_997, "9 2 1 ")] {
        send_repeated(&mut running, "5 ", before);
        running.send(values);
    }
    send_repeated(&mut running, "5 ", 50_000_000 - 31_415_928);
    assert_answer(&mut running, r#""answer":31415927,"total":4"#);
    running.finish().prints("");
}

#[test]
#[ignore = "long"]
fn a_roy_case_of_more_than_2_to_the_32_values_on_as_many_lines() {
    let mut running = start("roy", "5000000001\n0\n9\n");
    send_repeated(&mut running, "1\n", 4_999_999_999);
    assert_answer(
        &mut running,
        r#""answer":1.000000,"start":2,"length":5000000000,"exact":"625000001/625000000","mean":1.0000000016"#,
    );
    running.send("2\n1 x\n");
    running.finish().refuses("", "<stdin>:5000000004:3: case 2: expected a number, found \"x\"");
}

#[test]
#[ignore = "long"]
fn a_dima_case_of_more_than_2_to_the_32_values_on_one_line() {
    let mut running = start("dima", "4500000000 3\n");
    send_repeated(&mut running, "9 9 8 ", 1_500_000_000);
    assert_answer(&mut running, r#""answer":3,"total":12000000000"#);
    running.send("x");
    running.finish().refuses("", "<stdin>:2:9000000001: case 2: expected a number, found \"x\"");
}

#[test]
#[ignore = "long"]
fn a_monkey_with_more_than_2_to_the_32_jumps() {
    let mut running = start("monkeys", "1 4400000001\n");
    // The heights are 9, 18, ..., 9 · 4,400,000,000 and 0.
    send_repeated(&mut running, "9 ", 4_400_000_000);
    running.send("0\n");
    assert_answer(&mut running, r#""answer":1,"exact":"19800000000","mean":19800000000.0"#);
    running.finish().prints("");
}

#[test]
#[ignore = "long"]
fn inputs_that_fill_every_buffer_in_every_lane() {
    let lanes = ["1", "1e9", "9e18"];
    let digits = |first: &str, len: usize| format!("{first} {}", "1 ".repeat(len - 1));
    let rising = |last: &str| (0..400_000).map(|n| format!("{n} ")).collect::<String>() + last;
    let roy = lanes.into_iter().chain(["1e-18"]).map(|odd| {
        let tiny = format!("1 {odd} {}", digits("1", 40_000)).repeat(8);
        let level = digits(odd, 40_000).repeat(8);
        format!("{tiny}320000 {level}400001 {}\n", rising(odd))
    });
    let dima = [1, 2000, 400_000, 500_000, 2_000_000].map(|step| {
        let rows = lanes.map(|odd| digits(odd, 40_000).repeat(50)).concat();
        format!("6000000 {step} {rows}{}", digits("1", 600_000))
    });
    for (problem, input, cases) in [
        ("roy", roy.collect::<String>(), 4 * (8 * 20_001 + 2)),
        ("dima", dima.concat(), 5 * 200_001),
    ] {
        let folder = Folder::with([("a", &input), ("b", &input)]);
        // The standard input that comes last keeps the program alive to be measured.
        let arguments = format!("{problem} --threads 2 --format jsonl a");
        let mut running = folder.command(&format!("solve {arguments} -")).start();
        running.send(&input);
        running.stdout.lines(2 * cases);
        assert_small(&running);
        running.finish().prints("");

        let batch = format!("{arguments} b /dev/stdin --output-dir out");
        let running = folder.command(&format!("solve {batch}")).start();
        wait_until(|| folder.path("out/b.out").exists());
        assert_small(&running);
        running.finish().prints("");
    }
}

/// Sends `times` of `text` between `header` and one last case, to `count`, `slice`, `split` and
/// `each`. The pieces have `cases` cases, and so the last case is a piece of its own.
fn verify_case_commands(header: &str, text: &str, times: u64, cases: u64) {
    let bytes = header.len() as u64 + text.len() as u64 * times;
    for problem in common::ROY {
        let folder = Folder::new();
        let run = |line: String| {
            let mut running = folder.shell(&format!("exec casemill {line}")).start();
            running.send(header);
            send_repeated(&mut running, text, times);
            assert_small(&running);
            running.feed("1\n7\n")
        };
        run(format!("count '{problem}'")).prints(&format!("{}\n", cases + 1));
        run(format!("slice '{problem}' --cases {}", cases + 1)).prints("1\n7\n");
        run(format!("slice '{problem}' --cases 1.. >/dev/null")).prints("");
        run(format!("each '{problem}' --cases {cases} -- wc -c")).prints(&format!("{bytes}\n4\n"));
        run(format!("split '{problem}' --cases {cases} --output-dir p")).prints("");
        assert_eq!(folder.path("p/000001.in").metadata().unwrap().len(), bytes);
        assert_eq!(folder.read("p/000002.in"), "1\n7\n");
    }
}

#[test]
#[ignore = "long"]
fn one_case_of_5_gb_is_counted_and_handed_out() {
    verify_case_commands("1000000000\n", "1234\n", 1_000_000_000, 1);
}

#[test]
#[ignore = "long"]
fn so_are_10_to_the_8_tiny_cases() {
    verify_case_commands("", "1\n5\n", 100_000_000, 100_000_000);
}
