//! Bad input: what is written, and what is said.

use crate::common::{Folder, solve};
use crate::pieces::solve_at_every_cut;

#[test]
fn a_message_gives_the_file_the_position_the_case_and_the_cause() {
    Folder::with([("big.in", "3\n1 2 1O\n")])
        .solve("roy big.in")
        .refuses("", "big.in:2:5: case 1: expected a number, found \"1O\"");
}

#[test]
fn only_the_cases_before_the_first_fault_are_answered() {
    solve("roy", "1\n5\n2\n1 x\n1\ny\n1\n6\n").refuses("5.000000\n", "<stdin>:4:3: case 2: …");
    solve("monkeys", "1 3\n0 0 x\n").refuses("", "<stdin>:2:3: case 1: …second 0…");
}

#[test]
fn lf_crlf_and_a_lone_cr_each_end_a_line() {
    solve_at_every_cut("roy", "4\n1\r\n2\r3\n\r x").refuses("", "<stdin>:6:2: …");
}

#[test]
fn a_case_that_ends_early_is_reported_at_its_header() {
    solve_at_every_cut("roy", "102 10 4 6 5 10 10 2 3 2")
        .refuses("", "<stdin>:1:1: case 1: the input ends after 9 of 102 values");
    solve_at_every_cut("dima", "1 1\n5\n 6\n").refuses("1\n", "<stdin>:3:2: case 2: …before k");
}

#[test]
fn words_and_half_numbers_are_refused() {
    for token in "nan inf -inf 0x10 1_000 - + . e5 1e 1e+ --1 1- 1.2.3 1/2 1e1.5 '1' 5%".split(' ')
    {
        solve("roy", format!("1\n{token}\n"))
            .refuses("", "<stdin>:2:1: case 1: expected a number…");
    }
}

#[test]
fn an_integer_must_be_whole_before_rounding() {
    for token in ["1.5", "1e-1", "1.0000000000000000000001", "0.99999999999999999999"] {
        solve("dima", format!("1 1\n{token}\n")).refuses("", "<stdin>:2:1: …expected an integer…");
        solve("roy", format!("{token}\n5\n")).refuses("", "<stdin>:1:1: …N must be an integer…");
    }
}

#[test]
fn a_count_is_at_least_1() {
    solve("roy", "0\n").refuses("", "<stdin>:1:1: case 1: N must be …, found \"0\"");
    solve("dima", "4 0\n").refuses("", "<stdin>:1:3: case 1: k must be …");
    solve("monkeys", "-1 2\n").refuses("", "<stdin>:1:1: case 1: N must be …");
}

#[test]
fn k_must_divide_n() {
    solve("dima", "5 2\n1 2 3 4 5\n")
        .refuses("", "<stdin>:1:3: case 1: k = 2 does not divide n = 5…");
}

#[test]
fn a_row_has_exactly_one_zero() {
    solve_at_every_cut("monkeys", "2 3\n1 0 1\n0 0 1\n")
        .refuses("", "<stdin>:3:3: case 1: row 2 has a second 0…");
    solve_at_every_cut("monkeys", "2 3\n1 0 1\n1 2 3\n")
        .refuses("", "<stdin>:3:5: case 1: row 2 ends without a 0…");
}

#[test]
fn quoted_input_is_cut_short_and_escaped() {
    solve("roy", "1\n\x1b[2J\u{9b}\u{202e}\n").refuses("", r#"…found "\x1b[2J\u{9b}\u{202e}"…"#);
    let shown = format!("x{}", "é".repeat(19));
    solve("roy", format!("1\nx{}\n", "é".repeat(100)))
        .refuses("", &format!("…found \"{shown}...\"…"));
}

#[test]
fn a_bad_file_stops_the_run_unless_it_is_to_keep_going() {
    let folder = Folder::with([("good", "1 5"), ("bad", "1\n6\nx")]);
    folder.solve("roy bad good").refuses("6.000000\n", "bad:3:1: …");
    folder.solve("roy bad good --keep-going").refuses("6.000000\n5.000000\n", "bad:3:1: …");
    folder.solve("roy missing bad good --keep-going").ends(
        2,
        "6.000000\n5.000000\n",
        &["error: missing: cannot open…", "error: bad:3:1: …"],
    );
}

#[test]
fn a_case_does_not_run_on_into_the_next_file() {
    Folder::with([("a", "2 1"), ("b", "3")]).solve("roy a b").refuses("", "a:1:1: …1 of 2 values");
}

#[test]
fn a_folder_is_not_a_file() {
    Folder::with([("tests/a", "1 5")]).solve("roy tests").ends(
        2,
        "",
        &["error: tests: cannot open…"],
    );
}
