//! The options and the report of `stress`.

use crate::common::encoding::gzip;
use crate::common::{CASEMILL, Folder, Run, numbers};

const STARTS_AT_ZERO: [(&str, &str); 1] = [("best = -1e18", "best = 0")];

#[test]
fn the_report_has_the_input_the_reason_and_the_output() {
    let outcome =
        Folder::new().build("roy", &STARTS_AT_ZERO).stress("roy --seed 3", &["./solution"]);
    assert_eq!(outcome.section("input"), "1\n-1");
    assert_eq!(
        outcome.section("expected"),
        "-1.000000 (the mean from position 1 to the end is -1)"
    );
    assert_eq!(outcome.section("output"), "0.000000");
    assert!(
        outcome.stdout.starts_with("wrong answer: case 1: ") && !outcome.stdout.contains("note:")
    );
    assert_eq!(outcome.expect(1, "of seed 3").stderr, "");
}

#[test]
fn the_printed_command_repeats_the_run() {
    let folder = Folder::new();
    let first =
        folder.build("roy", &STARTS_AT_ZERO).stress("roy", &["./solution", "it's $odd", ""]);
    let (_, line) = first.stdout.split_once("repeat: ").unwrap();
    assert_eq!(folder.shell(line).run().expect(1, "--seed ").stdout, first.stdout);
}

#[test]
fn the_result_does_not_depend_on_the_jobs() {
    let folder = Folder::new();
    folder.build("roy", &[("typedef double", "typedef float")]);
    let reports = [1, 2, 7].map(|jobs| {
        let outcome =
            folder.stress(&format!("roy --seed 9 --jobs {jobs}"), &["./solution"]).expect(1, "");
        outcome.stdout.split_once("repeat: ").unwrap().0.to_owned()
    });
    assert!(reports[0] == reports[1] && reports[0] == reports[2], "{reports:#?}");
}

/// It is wrong for one `n` alone, which only a bisection finds.
const OFF_BY_ONE: &str = "read n; echo $((n >= 7 * 123456789))";
const EXACT: &str = "read n; echo $((n > 7 * 123456789))";

#[test]
fn a_bisection_finds_the_same_run_at_any_jobs() {
    let folder = Folder::new();
    folder.write("exact.sh", EXACT);
    let reports = [1, 3].map(|jobs| {
        let outcome = folder
            .command(&format!("stress n=1..1e9 --seed 1 --timeout 120 --shrink-time 600 -j {jobs}"))
            .args(["--brute", "sh exact.sh", "--", "sh", "-c", OFF_BY_ONE])
            .run()
            .expect(1, "found on run");
        assert_eq!(outcome.section("input"), "864197523");
        outcome.stdout.split_once("repeat: ").unwrap().0.to_owned()
    });
    assert_eq!(reports[0], reports[1]);
}

#[test]
fn the_steps_of_a_bisection_count_as_runs() {
    let folder = Folder::new();
    let script = format!("{EXACT}; echo $n >>all");
    let outcome = folder.stress("n=1..1e9 --runs 300 --seed 1 -j 1", &["sh", "-c", &script]);
    outcome.expect(0, "in 300 runs");
    let all = folder.read("all");
    // The last bisection may go on for a few steps that are not counted.
    assert!(all.contains("864197523\n") && (300..335).contains(&all.lines().count()), "{all}");
}

#[test]
fn inputs_start_small_stay_valid_and_reach_the_bounds() {
    for (setting, size) in
        [("roy --decimals 1", 300), ("dima --k 50..60", 300), ("monkeys --counted", 80)]
    {
        let folder = Folder::new();
        let bounds = format!("{setting} --size 2..{size} --values -90..70");
        let solve = setting.split(" --decimals").next().unwrap().split(" --k").next().unwrap();
        let script =
            format!("tee one >>all && \"$0\" validate {bounds} one && \"$0\" solve {solve} one");
        folder
            .stress(
                &format!("{bounds} --runs 60 --jobs 1 --seed 1"),
                &["sh", "-c", &script, CASEMILL],
            )
            .expect(0, "ok");
        let all = folder.read("all");
        let values: Vec<f64> = all.split_whitespace().map(|token| token.parse().unwrap()).collect();
        assert!(values[2..6].iter().all(|value| value.abs() <= 9.0), "{setting}");
        assert!([-90.0, 70.0].iter().all(|end| values.contains(end)), "{setting}");
        assert!(values.contains(&size.into()), "{setting}");
    }
}

#[test]
fn shrinking_stays_within_the_bounds() {
    let folder = Folder::new();
    folder.build("roy", &STARTS_AT_ZERO);
    let outcome =
        folder.stress("roy --seed 1 --size 3..9 --values -50..-7 --shape rising", &["./solution"]);
    assert_eq!(outcome.section("input"), "3\n-7 -7 -7");
    let outcome = folder.stress("dima --seed 1 --k 3 --counted", &["false"]);
    assert_eq!(outcome.section("input"), "1\n3 3\n1 1 1");
}

#[test]
fn shrinking_keeps_the_way_of_failing() {
    // It crashes on fewer than five values, and is wrong on more.
    let folder = Folder::new();
    folder.build("roy", &[("real best = -1e18;", "real best = 1e9; if (n < 5) return 1;")]);
    let outcome =
        folder.write("in", "8\n1 2 3 4 5 6 7 8\n").stress("roy --input in", &["./solution"]);
    assert_eq!(outcome.expect(1, "wrong answer").section("input"), "5\n0 0 0 0 0");
}

#[test]
fn a_large_given_input_shrinks_as_far_as_a_generated_one() {
    for (problem, edit, bounds, most_numbers) in [
        ("roy", ("sum = 0.0;", ""), "--size 2000 --cases 9", 4),
        ("dima", ("< least", "<= least"), "--size 20000 --k 100 --shape ties", 4),
        ("monkeys", (": -known", ": 0"), "--size 100 --jumps 100", 6),
        ("monkeys", ("= total;", "= total / m;"), "--size 100 --jumps 100 --shape ties", 6),
    ] {
        let folder = Folder::new();
        folder
            .build(problem, &[edit])
            .write("in", folder.run(&format!("gen {problem} {bounds} --seed 3")).stdout);
        let outcome =
            folder.stress(&format!("{problem} --input in"), &["./solution"]).expect(1, "");
        let shrunk = numbers(outcome.section("input"));
        assert!(
            shrunk.len() <= most_numbers && shrunk.iter().all(|n| n.abs() <= 3),
            "{}",
            outcome.stdout
        );
    }
}

#[test]
fn a_given_input_may_be_packed_and_beyond_the_bounds() {
    let folder = Folder::new();
    folder.write("in.gz", gzip("3\n-77777.125 -20000.5 -31415.75\n"));
    folder.build(
        "roy",
        &[
            ("int values", "double values"),
            ("\"%d\", &values", "\"%lf\", &values"),
            STARTS_AT_ZERO[0],
        ],
    );
    let outcome =
        folder.stress("roy --input in.gz", &["./solution"]).expect(1, "a judge would refuse");
    assert_eq!(outcome.section("input"), "1\n-1");
    folder
        .write("bad", "2\n1 x\n")
        .stress("roy --input bad", &["./solution"])
        .expect(2, "bad:2:3: ");
}

#[test]
fn several_given_cases_get_a_warning_where_the_statement_has_one() {
    for (options, input, is_refused) in [
        ("dima", "1 1\n1\n1 1\n1\n", true),
        ("monkeys", "1 1\n0\n1 1\n0\n", true),
        ("dima --counted", "2\n1 1\n1\n1 1\n1\n", false),
        ("roy", "1\n1\n1\n1\n", false),
    ] {
        let options = format!("{options} --input in");
        let outcome = Folder::new().write("in", input).stress(&options, &["echo", "1 1"]);
        assert_eq!(
            outcome.expect(0, "ok").stderr.contains("it has 2 cases"),
            is_refused,
            "{options}"
        );
    }
}

#[test]
fn a_fix_that_stress_has_no_option_for_is_explained() {
    for (input, option) in
        [("2\n1,2\n", "--comma"), ("1\n1\u{a0}000\n", "--nbsp"), ("Test 1\n1\n1\n", "--skip-lines")]
    {
        let outcome = Folder::new().write("in", input).stress("roy --input in", &["true"]);
        outcome.expect(2, &format!("note: {option} is for `solve` and `check`"));
    }
}

#[test]
fn a_failure_that_needs_the_files_own_layout_is_shown_as_it_is() {
    let folder = Folder::new();
    folder.build("roy", &[]).write("in", "2\r\n1; 2\r\n");
    let outcome =
        folder.stress("roy --input in", &["./solution"]).expect(1, "the file's own layout");
    assert_eq!(outcome.section("input"), "2\n1; 2");
}

#[test]
fn saving_never_replaces_a_file() {
    let folder = Folder::new();
    folder.write("roy-1.in", "mine").write("roy-1-2.out", "mine too");
    folder
        .stress("roy --seed 1 --save .", &["false"])
        .expect(1, "saved: ./roy-1-3.in and ./roy-1-3.out");
    let names = ["roy-1.in", "roy-1-2.out", "roy-1-3.in", "roy-1-3.out"];
    assert_eq!(names.map(|name| folder.read(name)), ["mine", "mine too", "1\n0\n", "0.000000\n"]);
    assert!(!folder.path("roy-1.out").exists() && !folder.path("roy-1-2.in").exists());
    folder.stress("roy --seed 1 --save new/folder", &["false"]).expect(1, "new/folder/roy-1.in");
    folder.stress("roy --save roy-1.in", &["false"]).expect(2, "cannot make the folder");
}

#[test]
fn a_long_input_is_abridged_and_saved_unasked() {
    let folder = Folder::new();
    let outcome =
        folder.stress("monkeys --seed 1 --size 50 --jumps 100", &["false"]).expect(1, "saved: ");
    assert!(
        outcome.section("input").contains(" ... ")
            && outcome.section("input").contains("more lines")
    );
    assert_eq!(numbers(&folder.read("monkeys-1.in")).len(), 5002);
}

#[test]
fn a_spent_budget_still_gives_the_failure() {
    let outcome = Folder::new().run("stress roy --seed 1 --timeout 120 --shrink-time 0 -- false");
    assert!(numbers(outcome.expect(1, "shrinking ran out of time").section("input")).len() >= 4);
}

#[test]
fn bad_usage_is_refused_before_any_run() {
    for (options, message) in [
        ("roy", "COMMAND"),
        ("roy --timeout 0 -- true", "above 0"),
        ("roy --timeout nan -- true", "expected a number of seconds"),
        ("roy --runs 0 -- true", "from 1"),
        ("roy --size 1e9 -- true", "one run could have more than"),
        ("roy --values -5...5 -- true", "a range has two dots"),
        ("roy --values 1-5 -- true", "write 1..5 for a range"),
        ("roy --size 1-2*10^5 -- true", "write 1..2*10^5 for a range"),
        ("n=-9..9 --set n=-5-5 -- true", "write -5..5 for a range"),
        ("roy --decimals 1 --values 0..1/2 -- true", "write 1/2 without a division"),
        ("dima --size 7 --k 2 -- true", "no k in"),
        ("roy --input missing -- true", "missing: cannot open"),
    ] {
        Folder::new().run(&format!("stress {options}")).expect(2, message);
    }
}

#[test]
fn a_given_value_that_rounds_out_of_range_still_shrinks() {
    let folder = Folder::new();
    folder.write("in", "2\n0.5 9223372036854775807.9999999999999999999\n");
    let script = "cat > one; grep -q 92233 one && echo 1 || \"$0\" solve roy one";
    let outcome =
        folder.stress("roy --input in", &["sh", "-c", script, CASEMILL]).expect(1, "wrong answer");
    assert!(outcome.section("input").starts_with("1\n92233"), "{}", outcome.stdout);
}

#[test]
fn options_for_generating_are_refused_beside_a_given_input() {
    for option in ["--runs 5", "--cases 2", "--shape ties"] {
        Folder::new()
            .stress(&format!("roy --input in {option}"), &["true"])
            .expect(2, "cannot be used");
    }
}

#[test]
fn the_failing_case_of_a_long_input_is_tried_alone_and_shown() {
    let folder = Folder::new();
    let cases = "3\n1 2 3\n".repeat(20_000);
    folder.build("roy", &STARTS_AT_ZERO).write("in", format!("{cases}2\n-41 -43\n{cases}"));
    let spy = ["sh", "-c", "cat >one; wc -l <one >>lines; ./solution <one"];
    assert_eq!(folder.stress("roy --input in", &spy).section("input"), "1\n-1");
    assert_eq!(numbers(&folder.read("lines"))[..2], [80_002, 2]);
    let ran = folder.run("stress roy --input in --timeout 120 --shrink-time 0 -- ./solution");
    assert_eq!(ran.section("case 20001 alone"), "2\n-41 -43");

    // A crash does not say which case caused it.
    folder.build("roy", &[("sum = 0.0;", "sum = 0; if (values[0] < -9) return 1;")]);
    assert_eq!(folder.stress("roy --input in", &["./solution"]).section("input"), "1\n-10");
}

#[test]
fn a_range_may_have_powers() {
    let ran = Folder::new().stress("roy --size 2^1..2*10^1 --values -10^9..-10^9+7", &["false"]);
    assert_eq!(ran.section("input"), "2\n-999999993 -999999993");
}

#[test]
fn text_in_a_bad_input_is_not_taken_for_an_option() {
    let ran = Folder::with([("in", "1\n--comma\n")]).stress("roy --input in", &["true"]);
    assert!(!ran.expect(2, "in:2:1: ").stderr.contains("note:"));
}
