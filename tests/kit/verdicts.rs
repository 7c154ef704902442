//! `ok` is said only where something was compared, and a right program is never blamed.

use crate::common::{Outcome, Run, numbers};
use crate::helpers::{folder, stress};

/// Runs two scripts, each after `read n`, as the brute force and the program.
fn compare(brute: &str, program: &str, options: &str) -> Outcome {
    let folder = folder();
    folder
        .write("brute", format!("read n; {brute}"))
        .write("program", format!("read n; {program}"));
    stress(&folder, &format!("n=1..99 --runs 60 --brute 'sh brute' {options} -- sh program"))
}

/// Judges a program that prints 5 with a checker's script. The trusted answer is 6.
fn check(script: &str, options: &str) -> Outcome {
    let options = format!("n=1..9 --runs 2 --brute 'sh say 6' --checker 'sh check' {options}");
    stress(folder().write("check", script), &format!("{options} -- sh say 5"))
}

#[test]
fn two_programs_that_print_nothing_have_not_agreed() {
    let ran = compare("echo $n >file", "echo $n >file", "");
    assert_eq!(ran.expect(2, "nothing was compared").expect(2, "freopen").stdout, "");
    // An empty answer to some inputs is no cause for doubt.
    let sometimes = "[ $n -gt 50 ] && echo $n; true";
    compare(sometimes, sometimes, "").expect(0, "ok");
}

#[test]
fn an_answer_to_the_first_case_alone_is_too_little() {
    let folder = folder();
    folder.write("in", "1\n5\n1\n6\n1\n7\n");
    for problem in ["'cases{ n=1..9; a[n]=0..9 }'", "roy"] {
        stress(&folder, &format!("{problem} --input in --brute 'sh sum' -- sh sum"))
            .expect(2, "do the programs answer only the first case?");
    }
}

#[test]
fn inputs_of_one_case_do_not_excuse_an_answer_to_the_first_alone() {
    let folder = folder();
    let search = |program: &str| {
        let options = "'cases{ n=1..1e6 }' --runs 60 --brute 'sh program' -- sh program";
        stress(folder.write("program", program), options)
    };
    search("read n; echo $n").expect(2, "the same as for the first case alone");
    search("while read n; do total=$((total + n)); done; echo $total").expect(0, "ok");
}

#[test]
fn a_checker_without_a_trusted_answer_neither_passes_nothing_nor_blames_a_right_program() {
    let folder = folder();
    folder.write("same", "cmp -s $2 $3");
    stress(&folder, "array --runs 9 --checker 'sh same' -- sh -c 'read n'")
        .expect(2, "nothing was compared");
    stress(&folder, "array --runs 9 --checker 'sh same' -- sh sum")
        .expect(2, "needs a trusted answer");
    stress(&folder, "array --runs 9 --checker false -- sh sum").expect(1, "wrong answer");
}

#[test]
fn a_missing_script_is_no_verdict() {
    for options in
        ["--checker 'sh typo' -- sh sum", "--validator 'sh typo' -- sh sum", "-- sh typo"]
    {
        stress(&folder(), &format!("array {options}")).expect(2, "its script typo is missing");
    }
    for message in ["Error: Could not find or load main class Typo", "Node.js v20.1.0"] {
        check(&format!("echo '{message}' >&2; exit 1"), "").expect(2, "the checker sh failed");
    }
}

#[test]
fn a_kattis_checker_that_accepts_only_in_part_has_not_accepted() {
    let scored =
        |share| format!("[ $(cat) = 6 ] || echo {share} >$3/score_multiplier.txt; exit 42");
    check(&scored("0.25"), "--kattis").expect(1, "gives only part of the score");
    check(&scored("1"), "--kattis").expect(0, "ok");
    check("echo 1 >$3/nextpass.in; exit 42", "--kattis").expect(2, "asks for another pass");
}

#[test]
fn no_report_replaces_an_input() {
    let folder = folder();
    folder.write("in", "1\n5\n").write("out", "5\n").write("ans", "5\n");
    for (line, code) in [
        ("check array in out ans ans", 3),
        ("check array in out ans array", 3),
        ("validate array in --testOverviewLogFileName ./in", 2),
    ] {
        folder.shell(&format!("casemill {line}")).run().expect(code, "would overwrite the input");
    }
    assert_eq!([folder.read("in"), folder.read("ans")], ["1\n5\n", "5\n"]);
}

#[test]
fn a_test_set_of_empty_answers_is_an_error() {
    let line = "casemill gen array --output-dir tests --count 3 --brute true";
    folder().shell(line).run().expect(2, "every answer of the brute force true is empty");
}

#[test]
fn a_program_that_never_reads_its_input_has_not_been_tested() {
    for options in ["", "--brute 'echo 1'", "--checker true"] {
        stress(&folder(), &format!("array --runs 9 {options} -- echo 1"))
            .expect(2, "echo never read its standard input");
    }
    // One input shows nothing of the kind, and a failure needs no such evidence.
    stress(&folder(), "n=7 --runs 9 --brute 'echo 1' -- echo 1").expect(0, "ok");
    stress(&folder(), "array --brute 'sh sum' -- echo 1").expect(1, "wrong answer");
}

#[test]
fn a_mixed_pair_of_numbers_is_judged_by_whether_the_answers_are_real() {
    for (trusted, found, otherwise) in [
        ("3", "3.000000", Some("wrong output format")),
        ("2000000.0", "2000001", Some("wrong answer")),
        ("2000000.0", "2000000", None),
    ] {
        let (brute, program) = (format!("echo {trusted}"), format!("echo {found}"));
        match otherwise {
            Some(verdict) => {
                compare(&brute, &program, "").expect(1, verdict).expect(1, "--tolerance")
            }
            None => compare(&brute, &program, "").expect(0, "ok"),
        };
        compare(&brute, &program, "--tolerance 1e-6").expect(0, "ok");
        // Only a late run shows that the answers are real.
        let late = |script| format!("[ $n = 99 ] && echo 0.5 || {script}");
        compare(&late(&brute), &late(&program), "").expect(0, "ok");
    }
}

#[test]
fn a_verdict_that_waits_does_not_hide_a_sure_one() {
    let ran = compare("echo 3", "[ $n -lt 90 ] && echo 3.0 || echo 4", "");
    assert_eq!(ran.expect(1, "wrong answer").section("input"), "90");
}

#[test]
fn lines_count_only_if_asked() {
    compare("echo 1 2; echo 3", "echo 1; echo 2 3", "").expect(0, "ok");
    compare("echo 1 2; echo 3", "echo 1; echo 2 3", "--exact-lines")
        .expect(1, "wrong output format: token 2: expected \"2\" on line 1, found it on line 2");
    compare("echo 1 2", r"printf '1 2 \r\n\n'", "--exact-lines").expect(0, "ok");
    compare("echo 0.5", "echo 0.50", "--exact-lines").expect(1, "wrong answer");
}

#[test]
fn less_than_full_marks_is_a_wrong_answer() {
    let marks = |own: &str, trusted: &str| {
        check(&format!("exec >&2; if cmp -s $2 $3; then {trusted}; else {own}; fi"), "")
    };
    let points = |points| format!("echo points {points} so far; exit 7");
    // These are the words and the exit codes of testlib's `_pc(N)` and `quitp`.
    for share in [0, 1, 3, 50] {
        marks(&format!("echo 'partially correct ({share}) '; exit {share}"), "exit 0")
            .expect(1, "wrong answer: the checker says: partially correct");
    }
    marks(&points("0.5"), &points("1")).expect(1, "wrong answer");
    marks(&points("1"), &points("100")).expect(1, "wrong answer");
    marks(&points("100"), &points("100")).expect(0, "ok");
    marks(&points("0.5"), &points("0.5")).expect(2, "does not accept");
}

#[test]
fn a_checker_must_accept_the_trusted_answer_before_it_is_believed() {
    let ran = check("echo never >&2; exit 1", "");
    let ran = ran.expect(2, "the checker sh does not accept the output of the brute force sh");
    assert_eq!(ran.expect(2, "trusted answer:\n6\n").stdout, "");
}

#[test]
fn all_that_a_checker_writes_is_shown() {
    let ran = check("cmp -s $2 $3 && exit; echo first >&2; echo last >&2; exit 1", "");
    let ran = ran.expect(1, "the checker says: last");
    assert_eq!(ran.section("the checker's standard error"), "first\nlast");
}

#[test]
fn a_kattis_checker_gets_the_output_on_its_standard_input() {
    let script = "read found; [ $found = $(cat $2) ] && exit 42
                  echo not $found >$3judgemessage.txt; exit 43";
    check(script, "--kattis").expect(1, "wrong answer: the checker says: not 5");
    check("exit 42", "--kattis").expect(0, "ok");
    check("echo torn >$3/judgeerror.txt; exit 1", "--kattis").expect(2, "torn");
    check("exit 0", "--kattis").expect(2, "it must exit with 42 or 43");
    check("exit 42", "").expect(2, "add --kattis");
}

#[test]
fn a_kattis_checkers_flags_follow_the_files_however_it_is_started() {
    let folder = folder();
    let script = "#!/bin/sh\nfor word; do [ -e $word ] && word=FILE; printf '%s ' $word; done >words; exit 42";
    folder.write("val", script).shell("chmod +x val").run().prints("");
    for (command, words) in [
        ("./val float_tolerance 1e-6", "FILE FILE FILE float_tolerance 1e-6 "),
        ("./val own", "FILE FILE FILE own "),
        ("sh val own", "FILE FILE FILE own "),
        ("./val check --kattis", "check --kattis FILE FILE FILE "),
        ("./val --kattis case_sensitive", "--kattis FILE FILE FILE case_sensitive "),
    ] {
        stress(&folder, &format!("n=1..9 --runs 1 --kattis --checker '{command}' -- cat"))
            .expect(0, "ok");
        assert_eq!(folder.read("words"), words, "{command}");
    }
}

#[test]
fn a_checker_of_a_built_in_problem_gets_the_solvers_answer() {
    let folder = folder();
    folder.write("in", "2\n1 2\n").write("check", "cp $3 answer");
    stress(&folder, "roy --input in --checker 'sh check' -- sh say 1").expect(0, "ok");
    assert_eq!(folder.read("answer"), "2.000000\n");
}

#[test]
fn a_failed_assertion_is_a_refusal() {
    let folder = folder();
    let source = |file, test| {
        format!(
            "#include <assert.h>\n#include <stdio.h>\nint main(int count, char **words) {{
             int n; fscanf({file}, \"%d\", &n); assert({test}); }}"
        )
    };
    folder.write("odd.c", source("stdin", "n % 2"));
    folder.write("small.c", source("fopen(words[2], \"r\")", "n < 40"));
    let ran = stress(&folder, "n=1..99 --runs 20 --validator odd.c -- cat");
    ran.expect(0, "no failure in 20 runs").expect(0, "the validator refused").expect(0, "n % 2");
    let ran = stress(&folder, "n=1..99 --checker small.c -- cat");
    assert_eq!(ran.expect(1, "wrong answer: the checker refuses").section("input"), "40");
    stress(&folder, "n=40..99 --checker small.c --brute cat -- cat").expect(2, "add --kattis");

    // These assertions are no refusals: Kattis's `judge_error`, and any of an interactor.
    folder.shell("cc -w -o odd odd.c").run().prints("");
    folder.write("own", "echo bad jury >$3/judgeerror.txt; echo 2 >two; exec ./odd <two");
    stress(&folder, "n=1..9 --kattis --checker 'sh own' -- cat").expect(2, "bad jury");
    stress(&folder, "n=1..9 --interactor ./odd -- echo 2").expect(2, "the interactor ./odd failed");
}

#[test]
#[ignore = "needs Python"]
fn an_exception_in_a_helper_is_its_own_failure() {
    for (script, as_checker, as_validator) in [
        ("{}[1]", "the checker h.py failed: uncaught KeyError", "the validator h.py failed"),
        ("def (", "SyntaxError", "SyntaxError"),
        ("assert 0, 'no'", "the checker refuses", "the validator refused all"),
    ] {
        let folder = folder();
        folder.write("h.py", script);
        let code = if script.starts_with("assert") { 1 } else { 2 };
        stress(&folder, "n=1..9 --runs 2 --checker h.py -- cat").expect(code, as_checker);
        stress(&folder, "n=1..9 --runs 2 --validator h.py -- cat").expect(2, as_validator);
    }
}

#[test]
fn a_generators_seeds_are_far_apart() {
    let folder = folder();
    stress(&folder, "--gen 'sh generate' --runs 20 -- sh sum").expect(0, "ok");
    let mut seeds = numbers(&folder.read("seeds"));
    seeds.sort();
    assert!(seeds.len() == 20 && seeds[19] < 1 << 31, "{seeds:?}");
    assert!(seeds.windows(2).all(|pair| pair[1] - pair[0] > 1000), "{seeds:?}");
}

#[test]
fn the_result_says_how_far_the_search_got() {
    let ran = stress(&folder(), "array --runs 40 --brute 'sh sum' -- sh sum").expect(0, "ok");
    assert!(ran.stdout.contains("\nn: compared and run up to 50; its bound is 50\n"), "{ran:?}");
    for start in ["slowest run: ", "peak memory: "] {
        let line = ran.stdout.lines().find(|line| line.starts_with(start));
        assert!(line.is_some_and(|line| line.ends_with(" of seed 1")), "{}", ran.stdout);
    }
}

#[test]
fn a_size_that_was_not_reached_or_not_compared_shows() {
    let folder = folder();
    folder.write("1.in", "2\n3 ab\n4 abc\n").write("1.ans", "2 3 ab 4 abc");
    folder.write("2.in", "1\n9 abcde\n");
    let schema = r#"'t=1..9; cases(t){ n=1..99 s=string(1..n, "a-z") }; where sum(n)<=200'"#;
    folder.write("small", "read t; [ $t -le 2 ] && ! grep -qE '^[0-9]{2}|[a-z]{6}'");
    stress(&folder, &format!("{schema} --tests . --runs 5 --validator 'sh small' -- cat"))
        .expect(0, "\nt: compared and run up to 2; its bound is 9\n")
        .expect(0, "\nlen(s): compared up to 3, run up to 5; its bound is 99\n")
        .expect(0, "\nsum(n): compared up to 7, run up to ");
    stress(&folder, "'n=1..9 m=0..5; graph(1..n, m)' --runs 40 -- cat")
        .expect(0, "\nn: run up to 9; its bound is 9\n");
    stress(&folder, "n=1..1e18 --runs 40 -- cat").expect(0, "\nn: run up to 1000000000000000000; ");
}

#[test]
fn a_command_may_be_a_file_with_blanks_in_its_name() {
    let folder = folder();
    folder.write("A. Sum.c", "#include <stdio.h>\nint main(void) { puts(\"1\"); }");
    stress(&folder, "n=1..9 --runs 2 --brute 'A. Sum.c' -- sh say 1").expect(0, "ok");
}

#[test]
fn sanitizers_need_a_source_file() {
    stress(&folder(), "array --sanitize -- sh sum").expect(2, "give its C or C++ source file");
}

#[test]
fn a_lone_carriage_return_is_named() {
    let folder = folder();
    let with =
        |text| stress(folder.write("in", text), "array --input in --brute 'sh sum' -- sh wrong");
    with("2\n1\r7\n").expect(2, "carriage return");
    assert_eq!(with("2\r1 7\r").section("input"), "1\n7");
}

#[test]
fn an_input_that_is_already_least_is_not_shrunk_for_long() {
    let folder = folder();
    folder.write("in", format!("20000\n{}0\n", "0 ".repeat(19_999)));
    let options = "'n=20000; a[n]=0..9' --input in -- sh -c 'echo >>runs; exit 1'";
    let ran = stress(&folder, options).expect(1, "which has 20001 tokens");
    assert!(folder.read("runs").len() < 10 && !ran.stdout.contains("note:"), "{}", ran.stdout);
}

#[test]
fn a_time_out_on_a_given_input_is_not_put_down_to_its_layout() {
    let folder = folder();
    folder.write("in", "1 0");
    let program = "sh -c '[ $(wc -l) = 0 ] && exec sleep 600'";
    let ran = stress(&folder, &format!("roy --input in --timeout 1 -- {program}"));
    let ran = ran.expect(1, "time-out: still running after 1s");
    assert!(!ran.stdout.contains("layout"), "{}", ran.stdout);
}

#[cfg(target_os = "linux")]
fn with_little_memory(folder: &crate::common::Folder, options: &str) -> Outcome {
    folder.shell(&format!("ulimit -v 700000; casemill stress --timeout 120 {options}")).run()
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "writes gigabytes"]
fn endless_output_needs_no_memory() {
    with_little_memory(&folder(), "n=1..9 --shrink-time 0 -- yes").expect(1, "flood of output");
    with_little_memory(&folder(), "--gen yes -- cat").expect(2, "the generator yes failed");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "takes long without optimisation"]
fn a_large_input_is_shrunk_in_little_memory() {
    let folder = folder();
    folder.write("in", format!("14000000\n{}1\n", "1 ".repeat(13_999_999)));
    let options = "'n=1..2e7; a[n]=0..9' --input in --shrink-time 600 -- false";
    assert_eq!(with_little_memory(&folder, options).section("input"), "1\n0");
    let options = options.replace("false", "sh -c 'read n; [ $n -lt 9000000 ]'");
    with_little_memory(&folder, &options).expect(1, "too large for its values to be shrunk");
}
