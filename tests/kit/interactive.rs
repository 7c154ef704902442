//! `--interactor`, in testlib's convention and in Kattis's.

use crate::common::{Folder, Outcome, Run};

/// The input is a hidden number. The interactor answers each guess with `<`, `>` or `=`.
const GAME: &str = r#"
read hidden <$1
for round in 1 2 3 4 5 6 7; do
    read guess || reject "no guess"
    case $guess in *[!0-9]*|"") reject "not a number"; esac
    if [ $guess = $hidden ]; then echo =; accept; fi
    [ $hidden -lt $guess ] && echo '<' || echo '>'
done
reject "too many guesses""#;

const TESTLIB: &str = "accept() { exit 0; }; reject() { echo wrong answer $1 >&2; exit 1; }";
const KATTIS: &str =
    "dir=$3; accept() { exit 42; }; reject() { echo $1 >$dir/judgemessage.txt; exit 43; }";

/// A binary search from 1 to its argument.
const SEARCH: &str = r#"
low=1 high=$1
while guess=$(((low + high) / 2)); echo $guess; read reply; do
    case $reply in =) exit;; '<') high=$((guess - 1));; *) low=$((guess + 1));; esac
done
exit 9"#;

const CONVENTIONS: [&str; 2] = ["--interactor 'sh testlib'", "--kattis --interactor 'sh kattis'"];

fn folder() -> Folder {
    let folder = Folder::with([("search", SEARCH), ("1.in", "30\n")]);
    folder.write("testlib", [TESTLIB, GAME].concat()).write("kattis", [KATTIS, GAME].concat());
    folder
}

/// Runs `test` on a program's script.
fn test(folder: &Folder, options: &str, script: &str) -> Outcome {
    let timeout = if options.contains("--timeout") { "" } else { "--timeout 120" };
    let line = format!("casemill test {options} {timeout} -- sh program");
    folder.write("program", script).shell(&line).run()
}

#[test]
fn a_failure_is_found_shrunk_and_shown_with_its_dialogue() {
    for options in CONVENTIONS {
        let run = |high| {
            let line = "casemill stress n=1..100 --seed 1 --timeout 120 --shrink-time 600";
            folder().shell(&format!("{line} --runs 40 {options} -- sh search {high}")).run()
        };
        run(100).expect(0, "checked in every run");
        let ran = run(60).expect(1, "wrong answer: the interactor says: too many guesses");
        assert_eq!(ran.section("input"), "61");
        let dialogue = ran.section("dialogue (> the program, < the interactor)");
        assert!(dialogue.starts_with("> 30\n< >\n> 45\n"), "{dialogue}");
    }
}

#[test]
fn the_side_that_ends_first_gives_the_verdict() {
    for options in CONVENTIONS {
        for (script, code, verdict) in [
            ("echo 30; read reply", 0, "passed 1 of 1"),
            ("exit 0", 1, "wrong answer: the interactor says: no guess"),
            ("exit 3", 1, "crash: exit status 3"),
            ("echo 1; read reply; kill -SEGV $$", 1, "crash: signal 11"),
            ("echo what; read reply || exit 3", 1, "not a number"),
            ("echo what; exec sleep 600", 1, "not a number"),
            ("echo 30; read reply; read more || exit 3", 1, "crash: exit status 3"),
            ("exec <&- yes 1", 1, "too many guesses"),
        ] {
            test(&folder(), options, script).expect(code, verdict);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_time_out_says_who_waited_and_leaves_no_process() {
    let folder = folder();
    let options = "--timeout 1 --interactor 'sh spy'";
    folder.write("spy", "echo $$ >>pids; exec sh testlib \"$@\"");
    // `tr` keeps the guess in its buffer, as a program does that lacks a flush.
    test(&folder, options, "echo $$ >>pids; (echo 30; read reply) | tr a b")
        .expect(1, "time-out: still running after 1s")
        .expect(1, "a deadlock: the program and the interactor each waited");
    test(&folder, options, "echo $$ >>pids; echo 1; exec sleep 600")
        .expect(1, "the interactor was waiting for the program");
    folder.write("spy", "echo $$ >>pids; exec sleep 600");
    test(&folder, options, "echo $$ >>pids; echo 1; read reply")
        .expect(2, "the interactor sh stopped reading");
    let is_gone = |pid| !std::path::Path::new("/proc").join(pid).exists();
    assert!(folder.read("pids").lines().all(is_gone));
}

#[test]
#[cfg(target_os = "linux")]
fn a_dialogue_that_is_held_up_but_goes_on_is_no_time_out() {
    // The pauses stand for the time that each line waits on a busy machine.
    let folder = folder();
    folder.write("i", "for round in $(seq 50); do sleep 0.05; echo $round; read reply; done");
    test(&folder, "--timeout 2 --interactor 'sh i'", "exec cat").expect(0, "passed");
}

#[test]
fn a_flood_is_cut_off() {
    let folder = folder();
    test(folder.write("i", "cat >/dev/null"), "--output-limit 1M --interactor 'sh i'", "exec yes")
        .expect(1, "flood of output");
}

#[test]
fn an_interactors_own_failure_is_not_blamed_on_the_program() {
    let folder = folder();
    let with =
        |script| test(folder.write("i", script), "--interactor 'sh i'", "echo 1; read a || exit 1");
    with("read a; echo FAIL oops >&2; exit 3")
        .expect(2, "the interactor sh failed: exit status 3")
        .expect(2, "> 1\n")
        .expect(2, "FAIL oops");
    with("kill -SEGV $$").expect(2, "the interactor sh failed: signal 11");
    test(&folder, "--interactor true", "true").expect(2, "nothing was tested");
    test(&folder, "--kattis --interactor true --checker true", "true").expect(2, "no --checker");
}

#[test]
fn the_file_that_a_testlib_interactor_writes_is_judged() {
    let folder = folder();
    folder
        .write("i", "cat $1; read reply; echo $reply >$2")
        .write("1.ans", "60\n")
        .write("new", "30\n");
    test(&folder, "--interactor 'sh i'", "read n; echo $((2 * n))").expect(0, "passed");
    let ran = test(&folder, "--interactor 'sh i'", "read n; echo $n").expect(1, "expected \"60\"");
    assert_eq!(ran.section("the interactor's output file"), "30");
    folder.write("even", "[ $(($(cat $2) % 2)) = 0 ]");
    test(&folder, "--interactor 'sh i' --checker 'sh even'", "echo 2").expect(0, "passed");
    test(&folder, "--interactor 'sh i' --checker 'sh even'", "echo 3").expect(1, "wrong answer");

    let line = "casemill stress n=1..9 --runs 5 --timeout 120 --interactor 'sh i' -- cat";
    folder.shell(line).run().expect(2, "nothing judges the file that the interactor wrote");
    test(&folder, "--tests new --interactor 'sh i'", "echo 3").expect(2, "nothing judges the file");
    test(&folder, "--tests new --interactor 'sh i' --checker true", "echo 3").expect(0, "passed");

    // Under the wrong convention it writes to ANSWER, which must not be the user's own file.
    test(&folder, "--kattis --interactor 'sh i'", "echo 2").expect(2, "42 or 43");
    assert_eq!(folder.read("1.ans"), "60\n");
}

#[test]
fn an_interactor_gets_the_brute_forces_answer() {
    let folder = folder();
    folder.write("i", "read reply; [ $reply = $(cat $3) ]");
    test(&folder, "--interactor 'sh i' --brute cat", "echo 30").expect(0, "passed");
    test(&folder, "--interactor 'sh i' --brute cat", "echo 31").expect(1, "wrong answer");
}
