//! The command `test`.

use serde_json::{Value, json};

use crate::common::encoding::gzip;
use crate::common::{Folder, Outcome, Run};
use crate::helpers;

/// Tests as `oj` and as Kattis packages name them. `sh wrong` fails on `data/10.in`.
fn folder() -> Folder {
    let folder = helpers::folder();
    folder.write("data/2.in", "1\n4\n").write("data/2.ans", "4\n");
    folder.write("data/10.in", "2\n7 1\n").write("data/10.ans", "8\n");
    folder.write("test/sample-1.in", "2\n1 2\n").write("test/sample-1.out", "3\n");
    folder
}

/// `options` is for a shell. No time limit is near, unless it sets one.
fn test(folder: &Folder, options: &str) -> Outcome {
    let timeout = if options.contains("--timeout") { "" } else { "--timeout 120" };
    folder.shell(&format!("casemill test {timeout} {options}")).run()
}

/// The first two columns of the table.
fn table(outcome: &Outcome) -> Vec<String> {
    let rows = outcome.stdout.lines().take_while(|line| !line.is_empty());
    let columns = |row: &str| -> Vec<_> {
        row.split("  ").filter(|it| !it.is_empty()).take(2).map(|it| it.trim().to_owned()).collect()
    };
    rows.map(|row| columns(row).join(": ")).collect()
}

fn objects(outcome: &Outcome) -> Vec<Value> {
    outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_tests_below_the_current_folder_run_in_order() {
    let folder = folder();
    folder.write(".git/x.in", "");
    let ran = test(&folder, "-- sh sum").expect(0, "sh sum: passed 3 of 3 tests\n");
    let rows = ["test: sh sum", "data/2.in: ok", "data/10.in: ok", "test/sample-1.in: ok"];
    assert_eq!((table(&ran), &*ran.stderr), (rows.map(String::from).into(), ""));
    test(&folder, "--tests data/2.in --tests test --tests test -- sh wrong").expect(0, "2 of 2");
    test(&folder, "--tests data/2.in --tests ./data/2.in -- sh sum").expect(0, "1 of 1");
}

#[test]
fn one_solutions_failure_is_shown_with_its_first_difference() {
    let ran = test(&folder(), "-- sh wrong")
        .expect(1, "data/10.in: wrong answer: token 1: expected \"8\", found \"1\"\n")
        .expect(1, "passed 2 of 3 tests; wrong answer on 1\n");
    assert_eq!(
        ["input", "expected", "output"].map(|title| ran.section(title)),
        ["2\n7 1", "8", "1"]
    );
}

#[test]
fn every_solution_runs_on_every_test() {
    let solutions = "--solution 'sh sum' --solution 'sh wrong' --solution false --solution yes";
    for jobs in [1, 5] {
        let options =
            format!("--tests data -j {jobs} --output-limit 1K --format jsonl {solutions}");
        let runs = objects(&test(&folder(), &options).expect(1, ""));
        let verdicts: Vec<_> = runs.iter().map(|run| &run["verdict"]).collect();
        let flood = "flood of output";
        let expected = ["ok", "ok", "crash", flood, "ok", "wrong answer", "crash", flood];
        assert_eq!(verdicts, expected);
        assert_eq!(
            json!([runs[5]["test"], runs[5]["solution"]]),
            json!(["data/10.in", "sh wrong"])
        );
        assert!(["wall_time", "cpu_time", "peak_memory"].iter().all(|it| runs[0][it].is_number()));
    }
    test(&folder(), &format!("--output-limit 1K {solutions}"))
        .expect(1, "false: passed 0 of 3 tests; crash on 3\n");
}

#[test]
fn a_time_out_counts_only_if_it_happens_again() {
    let folder = folder();
    test(&folder, "--timeout 0.3 -- sleep 600").expect(1, "time-out on 3");
    folder.write("stalls", "mkdir once 2>&- && exec sleep 600; exec sh sum");
    test(&folder, "--timeout 3 -- sh stalls").expect(0, "passed 3 of 3");
}

#[test]
fn a_test_without_an_answer_is_no_pass() {
    let folder = folder();
    folder.write("new/1.in", "1\n7\n").write("new/2.in", "1\n7\n");
    let ran = test(&folder, "-- sh sum").expect(2, "passed 3 of 5 tests; unjudged on 2");
    ran.expect(2, "error: new/1.in and 1 more are unjudged: there is no answer");
    test(&folder, "--tests new -- false").expect(1, "crash on 2");
    test(&folder, "--tests new --checker true -- sh sum").expect(0, "passed 2 of 2");
    test(&folder, "roy --tests new -- sh say 7").expect(0, "passed 2 of 2");

    folder.write("spy", "echo >>runs; exec sh sum");
    test(&folder, "--tests new --brute 'sh spy' --solution 'sh sum' -- sh wrong")
        .expect(1, "sh sum: passed 2 of 2 tests\nsh wrong: passed 0 of 2");
    assert_eq!(folder.read("runs"), "\n\n");
}

#[test]
fn the_answer_is_not_taken_from_an_old_output_or_a_compiled_program() {
    let folder = folder();
    test(folder.write("data/10.out", "1\n"), "-- sh wrong").expect(1, "expected \"8\"");
    folder.write("a.in", "1\n1\n").write("a.out", b"\x7fELF\x02");
    test(&folder, "--tests a.in -- sh sum").expect(2, "there is no answer");
    test(folder.write("a.out", "1"), "--tests a.in -- sh sum").expect(0, "passed");
    folder.write("B.in", "1\n1\n").write("B.out", b"\x7fELF\x02");
    test(&folder, "--tests B.in -- sh sum").expect(2, "there is no answer");
}

#[test]
fn a_file_does_not_get_the_answer_of_another_test() {
    let folder = folder();
    folder.write("data/2.txt", "1\n5\n").write("big.txt", "1\n5\n").write("big.out", "5\n");
    test(&folder, "--tests data/2.txt -- sh sum").expect(2, "there is no answer");
    test(&folder, "--tests big.txt -- sh sum").expect(0, "passed 1 of 1");
}

#[test]
fn passes_that_show_nothing_are_unjudged() {
    let folder = Folder::with([("1.in", "1"), ("1.out", ""), ("2.in", "2"), ("2.out", "")]);
    let ran = test(&folder, "--format jsonl -- sed d").expect(2, "nothing was compared");
    assert!(objects(&ran).iter().all(|run| run["verdict"] == "unjudged"));
}

#[test]
fn a_later_test_can_show_that_the_answers_are_real() {
    let folder =
        Folder::with([("1.in", "3.000"), ("1.out", "3"), ("2.in", "0.50"), ("2.out", "0.5")]);
    test(&folder, "-- cat").expect(0, "passed 2 of 2");
    test(&folder, "-- grep 3").expect(1, "passed 1 of 2 tests; crash on 1");
    test(&folder, "--tests 1.in -- cat").expect(1, "wrong output format").expect(1, "--tolerance");
}

#[test]
fn an_invalid_input_is_a_failure() {
    let folder = folder();
    test(&folder, "array -- sh sum").expect(0, "passed 3 of 3");
    test(&folder, "array --set a=0..5 -- sh sum").expect(1, "invalid input: data/10.in:2:1: ");
    test(&folder, "array --where 'sorted(a)' -- sh sum").expect(1, "invalid input: data/10.in:2:");
    folder.write("no-seven", "! grep 7 >&2");
    let ran = test(&folder, "--validator 'sh no-seven' -- sh sum").expect(1, "invalid input on 1");
    assert_eq!(ran.section("its standard error"), "7 1");
}

#[test]
fn a_built_in_problem_judges_the_answer_files_too() {
    let folder = Folder::with([("1.in", "2\n1 2\n"), ("1.ans", "1.5\n")]);
    test(&folder, "roy -- echo 2").expect(2, "its answer file is wrong: case 1: ");
}

#[test]
fn a_helpers_failure_spoils_only_its_own_test() {
    let folder = folder();
    folder.write("check", "! grep -q 7 $1 || { echo torn >&2; exit 3; }");
    let ran = test(&folder, "--checker 'sh check' -- sh sum").expect(2, "passed 2 of 3 tests");
    ran.expect(2, "data/10.in is unjudged: the checker sh failed").expect(2, "torn");
}

#[test]
fn files_may_be_compressed_or_come_from_windows() {
    let folder = helpers::folder();
    folder.write("1.in", gzip("2\n1 2\n")).write("1.out", b"\xff\xfe3\0\r\0\n\0");
    folder.write("2.in", "\u{feff}1\n4\n").write("2.out", "\u{feff}4\r\n");
    test(folder.write("strict", "read n; [ $n -gt 0 ] && { echo; cat; } | sh sum"), "-- sh strict")
        .expect(0, "passed 2 of 2");
    test(&folder, "array -- sh sum").expect(1, "2.in:1:1: ").expect(1, "byte order mark");
}

#[test]
fn a_folder_is_searched_for_compressed_names_too() {
    let folder = helpers::folder();
    folder.write("1.in.gz", gzip("2\n1 2\n")).write("1.ans.gz", gzip("4\n"));
    folder.write("2.in", "1\n5\n").write("2.ans.gz", gzip("5\n"));
    test(&folder, "-- sh sum").expect(1, "expected \"4\"").expect(1, "passed 1 of 2");
}

#[test]
fn a_test_with_crlf_reaches_the_program_with_line_feeds() {
    let folder = Folder::with([("1.in", "\u{feff}a\rb\r\n\r\n"), ("1.out", "61 0d 62 0a 0a")]);
    folder.write("2.in", "a\n\r\n").write("2.out", "61 0a 0d 0a");
    test(&folder, "-- od -An -tx1").expect(0, "passed 2 of 2");
    helpers::stress(&folder, "--tests . --gen echo --runs 2 -- od -An -tx1").expect(0, "2 tests");
}

#[test]
fn what_cannot_be_run_or_read_is_exit_2() {
    test(&Folder::new(), "-- cat").expect(2, "found no test");
    let folder = folder();
    test(&folder, "--tests missing -- cat").expect(2, "missing: cannot read: ");
    test(&folder, "-- ./missing").expect(2, "cannot run ./missing");
    test(&folder, "").expect(2, "COMMAND");
    test(folder.write("a.c", "int main("), "-- a.c").expect(2, "cannot compile a.c");
    folder
        .write("a.go", "package main")
        .command("test -- a.go")
        .env("PATH", "/none")
        .run()
        .expect(2, "go");

    folder
        .shell("ln -s nowhere link.in; mkfifo pipe.in; cp data/2.in x.in; mkdir x.ans")
        .run()
        .prints("");
    test(&folder, "-- sh sum")
        .expect(2, "passed 3 of 6 tests; error on 3")
        .expect(2, "link.in: cannot read: ")
        .expect(2, "pipe.in: cannot read: it is not a regular file")
        .expect(2, "x.ans: cannot read: ");
}

#[test]
fn names_and_outputs_stay_text() {
    let folder = Folder::with([("a\x1b[2J\n\".in", "\x1b[31m\x07"), ("a\x1b[2J\n\".out", "1")]);
    let is_plain = |text: &str| !text.contains(|it: char| it.is_control() && it != '\n');
    let ran = test(&folder, "-- tee /dev/stderr").expect(1, "wrong answer");
    assert!(is_plain(&ran.stdout) && table(&ran).len() == 2, "{ran:?}");
    let ran = test(&folder, "--format jsonl -- cat").expect(1, "");
    assert!(is_plain(&ran.stdout) && objects(&ran)[0]["test"] == "a\x1b[2J\n\".in");
}

#[test]
fn colours_appear_only_where_they_are_wanted() {
    let folder = folder();
    let run = |variables: &str| {
        let line = format!("unset NO_COLOR; {variables} casemill test --timeout 120 -- sh wrong");
        folder.shell(&line).run().expect(1, "").stdout
    };
    let coloured = run("CLICOLOR_FORCE=1");
    for part in ["\x1b[32mok", "\x1b[31mwrong answer", "\x1b[32m8\x1b[0m", "\x1b[31m1\x1b[0m"] {
        assert!(coloured.contains(part), "{coloured:?}");
    }
    assert!(!run("").contains('\x1b') && !run("CLICOLOR_FORCE=1 NO_COLOR=1").contains('\x1b'));
}

#[test]
fn a_program_that_writes_to_a_file_of_its_test_is_not_judged() {
    for file in ["p.out", "p.in"] {
        let folder = Folder::with([("p.in", "1\n"), ("p.out", "1\n")]);
        test(&folder, &format!("-- sh -c 'read n; echo 700 | tee {file}'"))
            .expect(2, &format!("error: {file} changed while its test was run"));
    }
}

#[test]
fn a_program_that_uses_files_of_its_own_gets_a_hint() {
    let hint = "as with freopen";
    test(&folder(), "-- sh -c 'echo 4 >output.txt'").expect(1, hint);
    assert!(!test(&folder(), "-- sed d").expect(1, "wrong answer").stdout.contains(hint));
}

#[test]
fn a_checker_that_rejects_only_in_words_passes_nothing() {
    let with = |script| test(folder().write("check", script), "--checker 'sh check' -- sh sum");
    for script in ["echo WA", "echo 'Wrong answer: 3 is not 4' >&2", "echo 1; echo WRONG"] {
        with(script).expect(2, "to reject it must exit with 1").expect(2, "passed 0 of 3");
    }
    for script in ["echo was right", "echo wrong guesses: 0", "echo WA; echo OK"] {
        with(script).expect(0, "passed 3 of 3");
    }
}

#[test]
fn a_slip_in_the_command_line_gives_no_verdict() {
    let folder = folder();
    folder.write("a.c", "int main(void) { return 1; }").write("b.c", "");
    test(&folder, "-- *.c").expect(2, "several source files");
    test(&folder, "--solution 'a.c b.c'").expect(1, "crash on 3");
    test(&folder, "--memory 256 -- sh sum").expect(2, "as in 256M");
    folder.shell("ln -s /bin/sh python3").run().prints("");
    test(&folder, "-- ./python3 -B -u typo.py").expect(2, "its script typo.py is missing");
}
