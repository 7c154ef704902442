//! `gen --output-dir`.

use std::collections::BTreeSet;

#[cfg(unix)]
use crate::common::Run;
use crate::common::{Folder, numbers};

const SUMS: &str = "t=1..50; cases(t){ n=1..300; a[n]=-9..9 } where sum(n)<=300";

fn inputs(folder: &Folder, count: u32) -> Vec<String> {
    (1..=count).map(|number| folder.read(&format!("tests/{number:02}.in"))).collect()
}

#[test]
fn the_inputs_are_valid_and_differ_and_reach_the_bounds() {
    let folder = Folder::with([("schema", SUMS)]);
    folder.run("gen schema --seed 1 --output-dir tests").expect(0, "01.in to tests");
    let inputs = inputs(&folder, 30);
    assert_eq!(inputs.iter().collect::<BTreeSet<_>>().len(), 30);
    for input in &inputs {
        folder.feed("validate schema", input).prints("");
    }
    for start in
        ["1\n1\n-9\n", "1\n1\n9\n", "1\n300\n9 9 9 ", "1\n300\n-9 -9 ", "50\n6\n", "1\n300\n0 0 0 "]
    {
        assert!(inputs.iter().any(|input| input.starts_with(start)), "{start:?}");
    }
    let is_falling_at_full_size = |input: &String| {
        let numbers = numbers(input);
        numbers[..3] == [1, 300, 9] && numbers[2..].iter().rev().is_sorted() && numbers[301] == -9
    };
    assert!(inputs.iter().any(is_falling_at_full_size));
    assert!(!folder.path("tests/01.ans").exists() && !folder.path("tests/31.in").exists());
}

#[test]
fn a_built_in_problem_gets_its_answers() {
    let folder = Folder::new();
    folder
        .run("gen dima --size 1..60 --counted --seed 1 --output-dir tests --count 12")
        .expect(0, "");
    for (input, number) in inputs(&folder, 12).iter().zip(1..) {
        let answer = folder.read(&format!("tests/{number:02}.ans"));
        assert_eq!(answer.lines().count(), 2);
        folder.feed("solve dima --counted", input).prints(&answer);
    }
}

#[test]
fn new_tests_come_after_the_files_that_are_there() {
    let folder = Folder::with([("01.in", "mine"), ("03.out", "mine too")]);
    folder.run("gen x=1..2 --seed 1 --output-dir . --count 3").expect(0, "04.in to");
    assert_eq!([folder.read("01.in"), folder.read("03.out")], ["mine", "mine too"]);
    assert_eq!([folder.read("04.in"), folder.read("05.in")], ["2\n", "1\n"]);
    assert!(folder.path("06.in").exists() && !folder.path("02.in").exists());
}

#[cfg(unix)]
#[test]
fn a_brute_force_writes_the_answers_or_is_named() {
    let folder = Folder::with([("schema", SUMS)]);
    folder.run("gen schema --seed 1 --output-dir tests --count 3 --brute cat").expect(0, "");
    assert_eq!(folder.read("tests/03.ans"), folder.read("tests/03.in"));
    let failed = folder.run("gen schema --seed 1 --output-dir tests --brute false");
    failed.expect(2, "04.in: the brute force").expect(2, "exit status 1");
    assert!(!folder.path("tests/04.ans").exists() && !folder.path("tests/05.in").exists());
}

#[cfg(unix)]
#[test]
fn empty_answers_are_kept_only_beside_another() {
    let folder = Folder::with([("mine", ""), ("brute", "[ -e ran ] && echo 7; : >ran")]);
    let output = folder.run("gen x=1..9 --seed 1 --output-dir . --count 3 --brute true");
    output.ends(2, "", &["error: every answer of the brute force …is empty, so no test is kept…"]);
    assert_eq!(folder.list("."), ["brute", "mine"]);
    let mut command = folder.command("gen x=1..9 --seed 1 --output-dir tests --count 2 --brute");
    command.arg("sh brute").run().expect(0, "01.in to");
    assert_eq!([folder.read("tests/01.ans"), folder.read("tests/02.ans")], ["", "7\n"]);
}

#[cfg(unix)]
#[test]
fn the_standard_error_of_a_brute_force_is_shown_once() {
    let folder = Folder::with([("brute", "echo why >&2; exit 3")]);
    let mut command = folder.command("gen x=1..2 --seed 1 --output-dir tests --brute");
    command.arg("sh brute").run().ends(2, "", &["why", "error: …failed: exit status 3"]);
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_no_part_of_a_test() {
    let folder = Folder::new();
    let line = "ulimit -f 1; casemill gen 'a[5000]=1..9' --seed 1 --output-dir tests";
    folder.shell(line).run().expect(2, "01.in: cannot write");
    assert_eq!(folder.list("tests"), [""; 0]);
}

#[test]
fn what_cannot_be_done_is_refused() {
    let folder = Folder::with([("file", "")]);
    folder.run("gen x=1..2 --count 3").expect(2, "--output-dir");
    folder.run("gen x=1..2 --seed 1 --output-dir file").expect(2, "file: cannot write");
    let none = "gen x=1..2;where(x>2) --seed 1 --output-dir tests";
    folder.run(none).expect(2, "no input found");
}

#[test]
fn a_limit_on_a_product_is_reached() {
    let folder =
        Folder::with([("schema", "n=1..100 m=1..100 where n*m<=200; repeat(n){ a[m]=0..9 }")]);
    folder.run("gen schema --seed 1 --output-dir tests --count 6").expect(0, "");
    for start in ["14 14\n", "100 2\n", "2 100\n", "1 100\n", "100 1\n"] {
        assert!(inputs(&folder, 6).iter().any(|input| input.starts_with(start)), "{start:?}");
    }
}

#[test]
fn a_value_that_an_earlier_one_limits_reaches_its_bounds() {
    let folder = Folder::with([("schema", "p=1..1e9 q=1..1e9 where gcd(p, q)==1")]);
    folder.run("gen schema --seed 1 --output-dir tests --count 4").expect(0, "");
    assert_eq!(inputs(&folder, 4)[2..], ["1 1000000000\n", "1000000000 1\n"]);
}

#[test]
fn a_guarded_division_in_a_sum_leaves_its_corner_in() {
    let folder = Folder::with([("schema", "k=0..3; a[3]=1..9 where k==0 or sum(a/k)>2")]);
    folder.run("gen schema --seed 1 --output-dir tests").expect(0, "");
    let inputs = inputs(&folder, 30);
    assert!(inputs.iter().any(|input| input.starts_with("0\n")));
    for input in &inputs {
        folder.feed("validate schema", input).prints("");
    }
}

#[test]
fn the_first_corner_is_small_if_a_condition_rules_out_the_least_size() {
    let schema = r#"n=1..2e5; s=string(n, "LR") where s[1]=="R" and s[n]=="L""#;
    for seed in 1..=8 {
        let folder = Folder::with([("schema", schema)]);
        folder.run(&format!("gen schema --seed {seed} --output-dir tests --count 1")).expect(0, "");
        let len = folder.read("tests/01.in").len();
        assert!(len < 100, "seed {seed} gave {len} bytes");
    }
}

#[test]
fn each_of_the_values_that_share_a_limit_reaches_its_bounds() {
    for (schema, corners) in [
        ("a=0..1e5 b=0..1e5 c=0..1e5 where 1<=a+b+c<=1e5", ["0 100000 0\n", "0 0 100000\n"]),
        ("x=-1e6..1e6 y=-1e6..1e6 where x*x+y*y<=1e12", ["0 1000000\n", "0 -1000000\n"]),
    ] {
        let folder = Folder::with([("schema", schema)]);
        folder.run("gen schema --seed 1 --output-dir tests --count 10").expect(0, "");
        let inputs = inputs(&folder, 10);
        assert!(corners.iter().all(|&corner| inputs.contains(&corner.into())), "{inputs:?}");
    }
}
