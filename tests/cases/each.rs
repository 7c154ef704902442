//! `each` with programs that behave, or that simply fail.

use assert_cmd::Command;

use crate::common::{Folder, MANY, PROBLEMS, Run, encoding, wait_until};
use crate::numbered;

/// `each roy` on a shell script, in which `$n` is the first value of the piece.
pub fn script(folder: &Folder, options: &str, script: &str) -> Command {
    let mut command = folder.command(&format!("each roy {options} -- sh -c"));
    command.arg(format!("read n; read n; {script}"));
    command
}

#[test]
fn with_solve_as_its_command_it_prints_what_solve_prints() {
    let folder = Folder::new();
    for (seed, problem) in PROBLEMS.into_iter().enumerate() {
        let line = format!("gen {problem} --seed {seed} --size 1..20 --cases 25 --counted");
        let text = folder.run(&line).expect(0, "").stdout;
        let solve = format!("casemill solve {problem} --counted");
        let answers = folder.shell(&solve).feed(&text).expect(0, "").stdout;
        for (options, saved) in [
            ("--jobs 1", text.clone().into_bytes()),
            ("--jobs 5", encoding::gzip(format!("\u{feff}{}", text.trim_end()))),
            ("--jobs 2 --cases 7", encoding::utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
            ("--jobs 3 --cases 2", encoding::zstd(text.replace('\n', " "))),
        ] {
            let line = format!("each {problem} --counted {options} -- {solve}");
            folder.feed(&line, saved).prints(&answers);
        }
    }
    folder.feed("each roy --cases 60000 -- cat", &MANY.input).prints(&MANY.input);
}

#[test]
fn a_program_that_reads_one_input_answers_a_schemas_many() {
    let (folder, schema) = (Folder::new(), "t=1..9; cases(t){ a=1..9 b=1..9 }");
    let mut command = folder.command("each --jobs 3");
    command.args([schema, "--", "sh", "-c", "read t; read a b; echo $t $((a * b))"]);
    command.feed("3\n2 3\n4 5\n6 7").prints("1 6\n1 20\n1 42\n");
}

#[test]
fn outputs_wait_in_little_memory_while_a_slow_case_holds_them_up() {
    let folder = Folder::new();
    let text = "case $n in 1) until [ -e go ]; do sleep 0.05; done;; 60) : >ready;; esac
                head -c 1000000 /dev/zero; echo $n";
    let mut running = script(&folder, "--jobs 2", text).start();
    running.send(numbered(60));
    wait_until(|| folder.path("ready").exists());
    assert!(running.peak_memory() < 32.0 && running.stdout.peek().is_empty());
    folder.write("go", "");
    let zeros = "\0".repeat(1_000_000);
    running.finish().prints(&(1..=60).map(|n| format!("{zeros}{n}\n")).collect::<String>());
}

#[test]
fn no_output_waits_for_more_input() {
    let folder = Folder::new();
    let mut running = script(&folder, "", "echo $n").start();
    for number in ["5\n", "6\n"] {
        running.send(format!("1\n{number}"));
        assert_eq!(running.stdout.lines(1), number);
    }
    running.finish().prints("");
}

#[test]
fn an_output_gets_its_final_newline_unless_it_is_raw_or_empty() {
    let (folder, text) = (Folder::new(), "[ $n = 2 ] || printf $n");
    script(&folder, "", text).feed(numbered(3)).prints("1\n3\n");
    script(&folder, "--raw", text).feed(numbered(3)).prints("13");
}

#[test]
fn a_crash_comes_after_the_earlier_outputs_and_ends_the_later_runs() {
    let folder = Folder::new();
    let text = "case $n in
                1) until [ -e crashed ]; do sleep 0.05; done; sleep 0.2;;
                3) echo half; : >crashed; kill -SEGV $$;;
                4) exit 1;;
                5) sleep 6000;;
                esac; echo $n";
    let mut running = script(&folder, "--jobs 5 --save s", text).start();
    running.send(numbered(6));
    // The input stays open.
    let error = "error: <stdin>:5: case 3: sh crashed with signal 11 (SIGSEGV)";
    running.wait().ends(1, "1\n2\n", &[error, "note: its input is saved as …s/case-3-….in"]);
    let saved: Vec<_> =
        folder.list("s").iter().map(|name| folder.read(&format!("s/{name}"))).collect();
    assert_eq!(saved, ["1\n3\n"]);
}

#[test]
fn keep_going_reports_each_failure_in_order() {
    let (folder, text) = (Folder::new(), "echo $n; exit $((n % 4 - 1))");
    let outcome = script(&folder, "--keep-going --cases 2", text).feed(numbered(7));
    let errors = ["error: <stdin>:5: cases 3..4: …exit status 2", "error: <stdin>:13: case 7: …"];
    outcome.ends(1, "1\n5\n", &[errors[0], "note: …", errors[1], "note: …"]);
    assert_eq!(folder.list("").len(), 2);
}

#[test]
fn bad_input_comes_after_the_earlier_outputs() {
    let folder = Folder::new();
    let outcome = script(&folder, "", "echo $n").feed(numbered(2) + "2\n3");
    outcome.refuses("1\n2\n", "<stdin>:5:1: case 3: the input ends after 1 of 2 values");
}

#[test]
fn a_missing_temporary_folder_matters_only_when_it_is_needed() {
    let folder = Folder::new();
    let cat = |input: &str| {
        folder.command("each roy --cases 1e5 -- cat").env("TMPDIR", "none").feed(input)
    };
    cat("1 5\n").prints("1 5\n");
    cat(&MANY.input).ends(2, "", &["error: …none cannot hold it: …set TMPDIR…"]);
}

#[test]
fn several_cases_a_run_need_a_problem_that_allows_them() {
    for problem in ["dima", "n=1..9"] {
        Folder::new()
            .run(&format!("each {problem} --cases 2 -- cat"))
            .expect(2, "--cases must be 1");
    }
}

#[test]
fn labels_get_the_numbers_of_the_whole_input() {
    let (folder, text) = (Folder::new(), "echo \"Case #1: $n\"");
    script(&folder, "", text).feed(numbered(3)).prints("Case #1: 1\nCase #2: 2\nCase #3: 3\n");
    script(&folder, "--raw", text).feed(numbered(2)).prints("Case #1: 1\nCase #1: 2\n");
    let outcome = script(&folder, "--cases 2", "printf 'Test %s:\\n' 1 2").feed(numbered(4));
    outcome.prints("Test 1:\nTest 2:\nTest 3:\nTest 4:\n");
    let outcome = script(&folder, "--cases 2", "echo Case $CASEMILL_CASE").feed(numbered(5));
    outcome.prints("Case 1\nCase 3\nCase 5\n");
    // Each of these is a whole input, whose own numbers are right.
    folder.feed("each n=1..9 -- echo Case 1", "5\n6\n").prints("Case 1\nCase 1\n");
}

#[test]
fn from_starts_at_a_case_and_keeps_the_numbers() {
    let (folder, text) = (Folder::new(), "echo \"Case #1: $n\"; [ $n != 4 ]");
    let outcome = script(&folder, "--from 3", text).feed(numbered(5));
    outcome.ends(1, "Case #3: 3\n", &["error: <stdin>:7: case 4: …", "note: …"]);
    script(&folder, "--from 3", text).feed(numbered(2)).prints("");
    let outcome = script(&folder, "--from 4", text).feed(numbered(2));
    outcome.refuses("", "<stdin>: there is no case 4: the input has 2 cases");
}

#[test]
fn the_log_has_a_line_for_each_run_and_is_continued_by_from() {
    let (folder, text) = (Folder::with([("log", "old\n"), ("in", &numbered(5))]), "[ $n != 3 ]");
    script(&folder, "in --cases 2 --log log", text).run().expect(1, "cases 3..4");
    script(&folder, "in --from 5 --log log", text).run().prints("");
    let runs = crate::auto::log(&folder);
    let summary = |run: &serde_json::Value| {
        assert!(run["wall_time"].as_f64() > Some(0.0) && run["cpu_time"].is_f64(), "{run}");
        assert!(run.get("peak_memory").is_some());
        format!("{} {} {} {}", run["case"], run["cases"], run["line"], run["verdict"])
    };
    let expected = [r#"1 2 1 "ok""#, r#"3 2 5 "crash""#, r#"5 1 9 "ok""#];
    assert_eq!(runs.iter().map(summary).collect::<Vec<_>>(), expected);

    script(&folder, "in --log ./in", text).run().expect(2, "--log would overwrite the input");
    assert_eq!(folder.read("in"), numbered(5));
    folder.write("s", "cases{ n=int; a=int }").write("program", "cat");
    for file in ["s", "program"] {
        let line = format!("casemill each s in --log {file} -- sh program");
        folder.shell(&line).run().expect(2, &format!("--log would overwrite the input {file}"));
    }
    let line = "casemill each roy in --log out -- cat >out";
    folder.shell(line).run().expect(2, "--log would overwrite the output");
    script(&folder, "in --log /dev/full", text).run().expect(2, "cannot write the log");
}
