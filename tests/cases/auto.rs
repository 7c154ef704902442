//! `each --cases auto`.

use assert_cmd::Command;
use serde_json::Value;

use crate::common::{Folder, MANY, Outcome, ROY, Run};
use crate::numbered;

/// `each roy --cases auto` on a shell loop over the cases, in which `$n` is the case's value and
/// `$i` its number in the piece.
fn looping(folder: &Folder, options: &str, body: &str) -> Command {
    let mut command = folder.command(&format!("each roy --cases auto {options} -- sh -c"));
    command.arg(format!("i=0; while read n && read n; do i=$((i + 1)); {body}; done"));
    command
}

pub fn log(folder: &Folder) -> Vec<Value> {
    folder.read("log").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn many_tiny_cases_take_few_runs() {
    for problem in ROY {
        let folder = Folder::new();
        let line = format!("each {problem} --cases auto -j2 --log log -- cat");
        folder.feed(&line, &MANY.input).prints(&MANY.input);
        let cases: Vec<_> = log(&folder).iter().map(|run| run["cases"].as_u64().unwrap()).collect();
        assert!(cases.len() < 2000 && cases.iter().sum::<u64>() == 100_000, "{cases:?}");
    }
}

#[test]
fn labels_and_the_count_of_cases_are_right_in_pieces_of_any_size() {
    let script = "read t; for i in $(seq $t); do read n; echo \"Case #$i: $n\"; done";
    let values: String = (1..=500).map(|n| format!("{}\n", 2 * n)).collect();
    let folder = Folder::with([("s", "t=1..999; cases(t){ n=1..1000 }")]);
    let mut command = folder.command("each s --cases auto -- sh -c");
    let expected: String = (1..=500).map(|n| format!("Case #{n}: {}\n", 2 * n)).collect();
    command.arg(script).feed(format!("500\n{values}")).prints(&expected);
}

#[test]
fn a_program_that_cannot_take_several_cases_is_refused_before_any_output() {
    let refuses = |outcome: Outcome, why: &str| {
        outcome.ends(2, "", &[&format!("error: --cases auto: sh {why}"), "note: without --cases…"]);
    };
    let run = |body| looping(&Folder::new(), "", body).feed(numbered(9));
    refuses(run("echo $n; break"), "answers only the first of cases 1 and 2 when it gets both");
    refuses(run("echo $n; [ $i = 1 ] || exit 1"), "fails on cases 1 and 2 together…");
    refuses(
        run("echo $((sum += n))"),
        r#"answers cases 1 and 2 differently…line 2 is "2" apart, and "3" together…"#,
    );
}

#[test]
fn state_that_the_first_two_cases_do_not_show_is_found_at_the_end_of_a_piece() {
    let body = "echo $((n + kept)); [ $n -lt 3 ] || kept=1";
    let outcome = looping(&Folder::new(), "-j1", body).feed(numbered(2000));
    let outcome = outcome.expect(2, "differently alone and in a run from case");
    let right = (1..).map(|n: u32| n.to_string());
    assert!(outcome.stdout.lines().zip(right).all(|(found, right)| found == right));
}

#[test]
fn a_second_case_without_output_proves_nothing() {
    let folder = Folder::new();
    let outcome = looping(&folder, "-j1", "[ $n -lt 3 ] || echo $n; break").feed(numbered(99));
    outcome.expect(2, "answers only the first of cases");
    looping(&folder, "-j1", ":").feed(numbered(9999)).expect(2, "there is no telling");
}

#[test]
fn a_failure_is_narrowed_to_its_case() {
    let (folder, body) = (Folder::new(), "echo $n; [ $((n % 700)) != 0 ] || exit 3");
    let passed = |last: u32| -> String {
        (1..=last).filter(|n| n % 700 != 0).map(|n| format!("{n}\n")).collect()
    };
    let errors = [700, 1400].map(|n| format!("error: <stdin>:{}: case {n}: …status 3", 2 * n - 1));
    let outcome = looping(&folder, "--log log", body).feed(numbered(2000));
    outcome.ends(1, &passed(699), &[&errors[0], "note: …"]);
    assert_eq!(log(&folder).last().unwrap()["verdict"], "crash");
    let outcome = looping(&folder, "--keep-going", body).feed(numbered(2000));
    outcome.ends(1, &passed(2000), &[&errors[0], "note: …", &errors[1], "note: …"]);
}

#[test]
fn every_case_before_bad_input_is_answered() {
    for (problem, count) in ROY.into_iter().flat_map(|problem| [(problem, 1), (problem, 3000)]) {
        let line = format!("each {problem} --cases auto -- cat");
        let outcome = Folder::new().feed(&line, numbered(count) + "2\n5");
        outcome.refuses(&numbered(count), &format!("<stdin>:…case {}: …", count + 1));
    }
}

#[test]
fn a_long_run_of_single_cases_suggests_it_and_shows_progress() {
    let folder = Folder::with([("in", numbered(20_000))]);
    let mut running = folder.command("each roy in -j1 --progress always -- sleep 0.02").start();
    let (mut has_note, mut has_progress) = (false, false);
    while !(has_note && has_progress) {
        let line = running.stderr.lines(1);
        has_note |= line.starts_with("note: ") && line.contains("--cases auto");
        has_progress |= line.contains(" of about ") && !line.starts_with("0 ");
    }
}
