//! With only a schema and a brute force, `stress` finds planted bugs of each common kind, and
//! shrinks each to the smallest input or nearly.

use std::fs;

use crate::common::{Folder, Outcome, Run, numbers};

/// The name of a right solution, and the schema of its input.
type Problem = (&'static str, &'static str);

const SUBARRAY: Problem = ("subarray", "n=1..2e5; a[n]=-1e9..1e9");
const RANGES: Problem = (
    "ranges",
    "t=1..1e4
     cases(t){ n=1..2e5 q=1..2e5; a[n]=0..1e9; repeat(q){ 1 l=1..n r=l..n | 2 i=1..n x=1..1e9 } }
     where sum(n)<=2e5 and sum(q)<=2e5",
);
const COINS: Problem = ("coins", "n=1..100 total=1..1e4; c[n]=2..1e4 where distinct(c)");
const TREE: Problem = ("tree", "n=1..2e5; tree(1..n)");
const GRAPH: Problem = ("graph", "n=1..1000 m=0..2000; graph(1..n, m)");
const BORDER: Problem = ("border", r#"s=string(1..1e5, "a-z")"#);
const GRID: Problem = ("grid", r##"n=1..500 m=1..500; repeat(n){ s=string(m, ".#") }"##);

/// Tests the right solution with `edits` against itself without them.
fn stress((name, schema): Problem, edits: &[(&str, &str)], options: &str) -> (Folder, Outcome) {
    let folder = Folder::with([("schema", schema)]);
    fs::rename(folder.build(name, &[]).path("solution"), folder.path("brute")).unwrap();
    let line = format!("stress schema --brute ./brute --seed 1 --save . {options} -- ./solution");
    let outcome = folder.build(name, edits).command(&line).run();
    (folder, outcome)
}

/// The valid input to which the bug is shrunk.
#[track_caller]
fn shrunk(problem: Problem, edits: &[(&str, &str)]) -> String {
    let (folder, outcome) = stress(problem, edits, "--timeout 120 --shrink-time 600");
    outcome.expect(1, "");
    folder.run("validate schema stress-1.in").expect(0, "");
    folder.read("stress-1.in")
}

/// Asserts that the bug is shrunk to this many tokens, which is the least possible, or `slack` more.
#[track_caller]
fn assert_shrinks_to(least: usize, slack: usize, problem: Problem, edit: (&str, &str)) {
    let input = shrunk(problem, &[edit]);
    assert!((least..=least + slack).contains(&input.split_whitespace().count()), "{input}");
}

#[test]
fn an_overflow() {
    assert_shrinks_to(4, 0, SUBARRAY, ("long long sum = 0, best", "int sum = 0; long long best"));
}

#[test]
fn a_wrong_tie() {
    assert_eq!(shrunk(SUBARRAY, &[("sum > best", "sum >= best")]), "2\n0 0\n");
}

#[test]
fn an_off_by_one_in_a_range_query() {
    assert_eq!(shrunk(RANGES, &[("prefix(a - 1)", "prefix(a)")]), "1\n1 1\n1\n1 1 1\n");
    assert_shrinks_to(8, 2, RANGES, ("prefix(a - 1)", "prefix(a - 2)"));
}

#[test]
fn state_left_from_the_case_before() {
    assert_shrinks_to(13, 0, RANGES, ("i <= n; i++) tree[i]", "i < n; i++) tree[i]"));
}

#[test]
fn a_wrong_greedy_choice() {
    assert_shrinks_to(4, 0, COINS, ("fewest[sum - coin] < fewest[sum - best]", "coin > best"));
}

#[test]
fn a_tree_bug_that_needs_depth() {
    let path: String = (1..33).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect();
    assert_eq!(shrunk(TREE, &[("depth + 1", "(depth + 1) % 32")]), format!("33\n{path}"));
}

#[test]
fn a_tree_bug_that_needs_degree() {
    assert_shrinks_to(1 + 2 * 21, 2, TREE, ("edge; edge =", "edge && degree < 20; edge ="));
}

#[test]
fn a_graph_bug_that_needs_a_cycle() {
    assert_shrinks_to(2 + 2 * 3, 0, GRAPH, ("\\n\", components", "\\n\", n - m"));
}

#[test]
fn a_graph_bug_that_needs_an_edge_order() {
    assert_shrinks_to(2 + 2 * 2, 0, GRAPH, (" : *b, changed = 1", " : *b"));
}

#[test]
fn a_string_bug_that_needs_repeats() {
    let input = shrunk(BORDER, &[("len = border[len - 1]", "len = 0")]);
    assert!((6..=8).contains(&input.trim().len()), "{input}");
}

#[test]
fn the_border_of_a_grid() {
    let input = shrunk(GRID, &[("at % columns > 0", "at > 0")]);
    assert_eq!(input, "2 1\n#\n#\n");
}

#[test]
fn an_array_that_is_too_small() {
    let edit = ("static int values[200000];", "static int values[1000];");
    let input = shrunk(SUBARRAY, &[edit]);
    assert!((1001..=2100).contains(&numbers(&input)[0]), "{input:.100}");
}

#[test]
fn a_quadratic_solution() {
    let edit = ("        if (sum >", "for (volatile int j = 0; j < i; j++);\nif (sum >");
    let (folder, outcome) = stress(SUBARRAY, &[edit], "--timeout 0.3 --shrink-time 0");
    outcome.expect(1, "time-out: still running after 300ms").expect(1, "of CPU time");
    assert!(numbers(&folder.read("stress-1.in"))[0] > 3000);
}

#[test]
fn right_solutions_pass() {
    for problem in [SUBARRAY, RANGES, COINS, TREE, GRAPH, BORDER, GRID] {
        let (_, outcome) = stress(problem, &[], "--timeout 120 --runs 40");
        outcome.expect(0, "ok: no failure in 40 runs").expect(0, "compared in every run");
    }
}
