//! `stress` finds planted bugs and shrinks them, and passes right solutions.

use crate::common::{Folder, Outcome, Run, numbers};

/// CASEMILL_SEED chooses another. The counterexamples must be as small with any.
pub fn seed() -> String {
    std::env::var("CASEMILL_SEED").unwrap_or("1".into())
}

/// Finds the bug, confirms that the saved input is valid and shows it, and returns that input.
#[track_caller]
fn shrunk(problem: &str, edits: &[(&str, &str)]) -> (String, Outcome) {
    let folder = Folder::new();
    let seed = seed();
    let options = format!("{problem} --seed {seed} --save .");
    let outcome = folder.build(problem, edits).stress(&options, &["./solution"]).expect(1, "");
    let name = format!("{problem}-{seed}.in");
    folder.run(&format!("validate {problem} {name}")).expect(0, "");
    assert_eq!(
        folder.run(&format!("solve {problem} {name}")).stdout,
        folder.read(&format!("{problem}-{seed}.out"))
    );
    if !outcome.stdout.contains("only sometimes") {
        let again =
            format!("stress {problem} --input {name} --timeout 120 --shrink-time 0 -- ./solution");
        folder.run(&again).expect(1, "");
    }
    (folder.read(&name), outcome)
}

#[track_caller]
fn passes(problem: &str, edits: &[(&str, &str)]) {
    let outcome = Folder::new()
        .build(problem, edits)
        .stress(&format!("{problem} --seed 1 --runs 250"), &["./solution"]);
    outcome.expect(0, "ok: no failure in 250 runs of seed 1\n");
}

#[test]
fn roy_whose_best_mean_starts_at_zero() {
    assert_eq!(shrunk("roy", &[("best = -1e18", "best = 0")]).0, "1\n-1\n");
}

#[test]
fn roy_that_never_tries_the_first_start() {
    assert_eq!(shrunk("roy", &[("start >= 0", "start > 0")]).0, "1\n0\n");
    let (input, _) = shrunk("roy", &[("start >= 0", "start > 0 || start == n - 1")]);
    assert!(["2\n1 0\n", "2\n0 -1\n"].contains(&&*input), "{input}");
}

#[test]
fn roy_that_keeps_its_sum_between_cases() {
    assert_eq!(shrunk("roy", &[("sum = 0.0;", "")]).0, "1\n1\n1\n0\n");
}

#[test]
fn roy_that_answers_one_case_only() {
    let (input, outcome) = shrunk("roy", &[("while (", "if (")]);
    assert_eq!(input, "1\n0\n1\n0\n");
    outcome.expect(1, "wrong output format: case 2: ");
}

#[test]
fn roy_in_single_precision() {
    let (input, _) = shrunk("roy", &[("typedef double", "typedef float")]);
    let numbers = numbers(&input);
    assert!(numbers.len() == 4 && numbers.iter().all(|number| number.abs() < 500), "{input}");
}

#[test]
fn roy_with_an_array_of_ten_thousand() {
    let (input, outcome) = shrunk("roy", &[("values[100000]", "values[10000]")]);
    let numbers = numbers(&input);
    assert!(
        (10_001..=12_000).contains(&numbers[0]) && numbers.len() <= 12_001,
        "{}",
        outcome.stdout
    );
    assert!(outcome.stdout.len() < 2000, "{}", outcome.stdout);
    outcome.expect(1, "casemill's own choice").expect(1, "--size 1..10000");
}

#[test]
fn dima_that_takes_the_last_tied_start() {
    assert_eq!(shrunk("dima", &[("< least", "<= least")]).0, "2 2\n1 1\n");
}

#[test]
fn dima_that_drops_the_last_value() {
    let (input, _) = shrunk("dima", &[("+= value", "+= i + 1 < n ? value : 0")]);
    assert_eq!(input, "2 2\n1 1\n");
}

#[test]
fn dima_whose_totals_overflow() {
    let (input, _) = shrunk("dima", &[("int totals", "short totals")]);
    assert!((66..=80).contains(&numbers(&input)[0]), "{input}");
}

#[test]
fn dima_in_single_precision_is_found_from_any_seed() {
    let folder = Folder::new();
    folder.build(
        "dima",
        &[("int totals", "float totals"), ("0, least = 2000000000", "0; float least = 2e9")],
    );
    for seed in 1..=3 {
        let line = format!("stress dima --seed {seed} --timeout 120 --shrink-time 0 -- ./solution");
        folder.run(&line).expect(1, "wrong answer");
    }
}

#[test]
fn monkeys_that_ignores_the_unknown_jump() {
    let (input, _) = shrunk("monkeys", &[(": -known", ": 0")]);
    assert!(input.starts_with("2 2\n") && numbers(&input).iter().all(|n| n.abs() <= 2), "{input}");
}

#[test]
fn monkeys_that_compares_truncated_means() {
    let (input, _) = shrunk("monkeys", &[("score = total", "score = total / m")]);
    assert!(input.starts_with("2 2\n") && numbers(&input).iter().all(|n| n.abs() <= 3), "{input}");
}

#[test]
fn monkeys_that_misses_the_hundredth_monkey() {
    let (input, _) =
        shrunk("monkeys", &[("monkey <= n", "monkey <= n && monkey < 100"), ("while (", "if (")]);
    assert!(input.starts_with("100 2\n"), "{input}");
}

#[test]
fn right_solutions_pass() {
    passes("roy", &[]);
    passes("dima", &[]);
    passes("monkeys", &[]);
}

#[test]
fn the_last_tied_monkey_passes_unless_exact() {
    let edits = [("score > best", "score >= best")];
    passes("monkeys", &edits);
    let outcome =
        Folder::new().build("monkeys", &edits).stress("monkeys --seed 1 --exact", &["./solution"]);
    assert_eq!(outcome.section("input"), "2 1\n0\n0");
}

#[test]
fn rounding_halves_up_as_java_does_passes_unless_exact() {
    let edits = [("\\n\", best)", "\\n\", best + (best < 0 ? -1e-10 : 1e-10))")];
    passes("roy", &edits);
    let folder = Folder::new();
    folder.build("roy", &edits).write("in", format!("128\n1{}\n", " 0".repeat(127)));
    folder.stress("roy --input in", &["./solution"]).expect(0, "ok: no failure on in");
    folder.stress("roy --input in --exact", &["./solution"]).expect(1, "found 0.007813");
}

#[test]
fn dima_whose_least_total_starts_too_low() {
    let folder = Folder::new();
    folder.build("dima", &[("0, least = 2000000000", "-1, least = 100000000")]);
    let options = format!("--seed {} --runs 30 --timeout 120 --shrink-time 0", seed());
    let line = format!("stress dima {options} -- ./solution");
    assert!(folder.run(&line).section("input").starts_with("100000 1\n1000 1000 "));
}

#[test]
fn monkeys_that_fails_only_in_a_corner() {
    for total in ["990000", "-990000"] {
        let folder = Folder::new();
        let crash = format!("if (total == {total}) return 1; int score");
        let options = format!("--seed {} --runs 50 --timeout 120 --shrink-time 0", seed());
        let line = format!("stress monkeys {options} -- ./solution");
        folder.build("monkeys", &[("int score", &crash)]).run(&line).expect(1, "crash");
    }
}

#[test]
fn a_large_failure_keeps_only_the_values_that_matter() {
    let folder = Folder::new();
    let values: String = (0..10_000).map(|at| if at % 200 == 7 { " 1" } else { " 0" }).collect();
    folder.write("in", format!("10000\n{}\n", values.trim_start()));
    folder.build("roy", &[("\\n\", best)", "\\n\", n == 10000 && sum > 0 ? -1 : best)")]);
    folder.stress("roy --input in --save .", &["./solution"]).expect(1, "wrong answer");
    assert_eq!(numbers(&folder.read("roy-shrunk.in"))[1..].iter().sum::<i128>(), 1);
}

#[test]
fn a_deep_recursion_has_the_stack_that_judges_give() {
    let deep = "int deep(int n) { volatile char frame[400]; frame[0] = 0; \
                return n ? deep(n - 1) + frame[0] : 0; }\nint main";
    let folder = Folder::new();
    folder.build("roy", &[("int main", deep), ("sum = 0.0;", "sum = deep(n);")]);
    folder.stress("roy --size 1e5 --runs 1", &["./solution"]).expect(0, "ok");
    let low = "ulimit -s 8192; casemill stress roy --size 1e5 --shrink-time 0 --timeout 120 -- ./solution";
    folder.shell(low).run().expect(1, "the stack is limited to 8 MiB");
}
