//! Coming back to a failure: tests, saved and remembered inputs, `repeat:` and JSON.

use serde_json::{Value, json};

use crate::common::{Folder, Outcome, Run};
use crate::helpers::{folder, stress};

/// A search with no seed.
fn search(folder: &Folder, options: &str, program: &str) -> Outcome {
    folder.stress(&format!("array {options}"), &["sh", program])
}

fn repeat(folder: &Folder, first: &Outcome) -> Outcome {
    let (_, line) = first.stdout.split_once("\nrepeat: ").unwrap();
    assert!(!line.trim_end().contains(|it: char| it.is_control() || it == '\u{fffd}'), "{line}");
    folder.shell(line).run()
}

#[test]
fn tests_are_run_first_and_shrunk() {
    let folder = folder();
    folder.write("t/1.in", "2\r\n1 2").write("t/1.out", "3\n").write("t/2.in", "3\n900 7 5\n");
    let ran = stress(&folder, "array --tests t --brute 'sh sum' -- sh wrong");
    assert_eq!(ran.expect(1, "found on t/2.in; shrunk").section("input"), "1\n7");
    stress(&folder, "array --tests t --runs 3 --brute 'sh sum' -- sh sum")
        .expect(0, "no failure in 2 tests and 3 runs");

    // A test's own answer judges it, but cannot judge a smaller input.
    let ran = stress(folder.write("t/2.ans", "912"), "array --tests t -- sh wrong");
    assert_eq!(ran.expect(1, "give --brute or --checker").section("input"), "3\n900 7 5");
}

#[test]
fn a_test_must_fit_the_schema() {
    let folder = folder();
    folder.write("t/1.in", "2\n1 -2\n").write("u/1.in", "2\n1 2\n").write("empty/notes", "");
    stress(&folder, "array --tests t -- sh sum").expect(2, "t/1.in:2:3: ");
    stress(&folder, "array --tests u --set n=1 --runs 3 -- sh sum").expect(0, "u/1.in is not run");
    stress(&folder, "array --tests empty -- sh sum").expect(2, "found no NAME.in");
    stress(&folder, "array --tests missing -- sh sum").expect(2, "missing: cannot read");
}

#[test]
fn saved_inputs_are_run_first_with_the_current_brute_force() {
    let folder = folder();
    let options = "array --save out --runs 200 --brute 'sh sum' --";
    stress(&folder, &format!("{options} sh wrong")).expect(1, "saved: out/stress-1.in");
    stress(&folder, &format!("{options} sh wrong")).expect(1, "found on out/stress-1.in");
    let other_seed = format!("casemill stress --seed 2 --timeout 120 {options} sh wrong");
    folder.shell(&other_seed).run().expect(1, "saved: out/stress-1.in and out/stress-1.out");
    assert_eq!(folder.list("out"), ["stress-1.in", "stress-1.out"]);
    folder.write("out/other/1.in", "1\n1\n");
    stress(folder.write("out/stress-1.out", "8"), &format!("{options} sh sum"))
        .expect(0, "1 test and");
}

/// A folder in which `sh seven` has crashed on `1\n7\n`, which a short search would not find.
fn with_a_remembered_failure() -> Folder {
    let folder = folder();
    folder.write("seven", "! grep -qw 777").write("in", "2\n5 777\n");
    assert_eq!(search(&folder, "--input in", "seven").section("input"), "1\n777");
    folder
}

#[test]
fn a_failure_is_tried_first_the_next_time() {
    let folder = with_a_remembered_failure();
    let again = search(&folder, "--runs 1", "seven").expect(1, "found on a remembered");
    assert_eq!(repeat(&folder, &again), again);

    search(&folder, "--runs 1 --seed 1", "seven").expect(0, "no failure in 1 run");
    folder.write("other", "! grep -qw 777");
    search(&folder, "--runs 1 --set a=0..9", "other").expect(0, "no failure in 1 run");
    search(folder.write("seven", "cat"), "--runs 1", "seven")
        .expect(0, "1 remembered input and 1 run");
}

#[test]
fn a_generators_search_leaves_out_what_the_schema_alone_allowed() {
    let folder = with_a_remembered_failure();
    let line = "casemill stress array --gen 'sh g' --runs 1 --timeout 120 -- sh seven";
    folder.write("g", "echo 1; echo 5").shell(line).run().expect(0, "no failure in 1 run");
}

#[test]
fn a_search_with_a_seed_is_not_remembered() {
    let folder = folder();
    search(folder.write("program", "false"), "--seed 1", "program").expect(1, "crash");
    search(folder.write("program", "cat"), "--runs 1", "program").expect(0, "no failure in 1 run");
}

#[test]
fn a_failure_that_no_longer_fits_the_schema_is_forgotten() {
    let folder = with_a_remembered_failure();
    search(&folder, "--runs 1 --set a=0..9", "seven").expect(0, "no failure in 1 run");
    search(&folder, "--runs 1", "seven").expect(1, "remembered");

    search(folder.write("array", "n=1..50; a[n]=0..9"), "--runs 1", "seven").expect(0, "in 1 run");
    folder.write("array", "n=1..50; a[n]=0..1e6").write("seven", "cat");
    search(&folder, "--runs 1", "seven").expect(0, "no failure in 1 run");
}

#[test]
fn a_generators_failure_is_forgotten_when_the_generator_changes() {
    let folder = folder();
    let run =
        || folder.shell("casemill stress --gen 'sh g' --runs 2 --timeout 120 -- grep 1").run();
    folder.write("g", "echo 0");
    run().expect(1, "found on run 1");
    run().expect(1, "remembered");
    folder.write("g", "echo 1 $1");
    run().expect(0, "no failure in 2 runs");
}

#[test]
fn the_repeat_line_keeps_any_bytes_and_a_piped_input() {
    let folder = folder();
    folder.write("spy", r#"printf %s "$1" | od -An -tx1; cat; exit 1"#);
    let odd = r#""$(printf 'a\033[2J\377\tb\\n\047')""#;
    for start in ["casemill stress array", "echo 5 | casemill stress --input -"] {
        let first = folder.shell(&format!("{start} --seed 1 --timeout 120 -- sh spy {odd}")).run();
        let first = first.expect(1, "61 1b 5b 32 4a ff 09 62 5c 6e 27");
        assert_eq!(repeat(&folder, &first).section("output"), first.section("output"));
    }
}

#[test]
fn each_result_is_one_json_object() {
    let object = |options: &str, code| {
        let ran =
            stress(&folder(), &format!("array --format jsonl --brute {options}")).expect(code, "");
        assert_eq!(ran.stdout.lines().count(), 1);
        serde_json::from_str::<Value>(&ran.stdout).unwrap()
    };
    let found = object("'sh sum' -- sh wrong", 1);
    let fields = ["verdict", "input", "expected", "output"].map(|name| &found[name]);
    assert_eq!(json!(fields), json!(["wrong answer", "1\n7\n", "7\n", "0\n"]));
    let passed = object("'sh sum' --runs 5 -- sh sum", 0);
    assert_eq!(json!([passed["verdict"], passed["runs"], passed["seed"]]), json!(["ok", 5, 1]));
    assert_eq!(passed["sizes"][0]["bound"], 50);
    assert!(passed["slowest"]["wall_time"].is_number());
    assert_eq!(object("false -- sh sum", 2)["verdict"], "error");
}
