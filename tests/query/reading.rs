//! The forms of an input that `query` takes, and those that it refuses.

use crate::common::{Run, casemill};
use crate::{ARRAYS, query};

#[test]
fn a_schema_of_numbers_is_read_in_the_dialect_of_solve() {
    let titled =
        query(ARRAYS, "a", "", "\u{feff}Some numbers\r\n2;\r\n\"+1\";\u{2212}2.0 # two\r\n\x1a");
    titled.ends(0, "1 -2\n", &["note: <stdin>:1:4: skipped a title…"]);
    query(ARRAYS, "a", "--comma thousands", "1\n1,500\n").prints("1500\n");
    query("x=decimal y=decimal", "x+y", "--comma decimal", "1,5;2,25\n").prints("3.75\n");
    query("cases{ 1 x=int | 2 }", "x", "--comma separator", "\"1\",5\n2.0,\n").prints("5\n\n");
    query(ARRAYS, "a", "", "Only words\n").refuses("", "<stdin>:1:1: the input has a title…");
}

#[test]
fn a_schema_with_strings_takes_separators_for_data() {
    let schema = "id=string x=decimal";
    query(schema, "id, x", "", "#a;b,c +1.50\n").prints("#a;b,c\t1.5\n");
    query(schema, "x", "--comma separator --skip-lines 1", "id,x\na,2e3\n").prints("2000\n");
}

#[test]
fn a_value_that_is_needed_must_fit_its_kind() {
    query(ARRAYS, "n", "", "1\n2.5\n").prints("1\n");
    query(ARRAYS, "a", "", "1\n2.5\n").refuses("", "<stdin>:2:1: case 1: a[1] must be an integer…");
    query("x=decimal(0..1, 2)", "x", "", "0.120\n0.125\n").refuses("0.12\n", "…at most 2 places…");
    query("x=int", "x", "", "1e39\n")
        .refuses("", "<stdin>:1:1: case 1: x = \"1e39\" does not fit…");
}

#[test]
fn a_built_in_problem_has_the_layouts_and_the_faults_that_solve_gives_it() {
    for input in ["2\n1.5 2\n1\n7\n", "2 1.5 2\n1 7\n", "2\n1.5\n2\n1\n7", "2 1.5 2 1 7"] {
        query("roy", "N, sum(a)", "", input).prints("2\t3.5\n1\t7\n");
    }
    query("monkeys", "a", "--counted", "1\n2 2\n0 1\n-3 0\n").prints("0 1 -3 0\n");
    for (input, earlier) in [
        ("1\n5\n2\n5 6 3\n2\n1 1\n", "1\n"),
        ("1\n5\n2\n5", "1\n"),
        ("1\n5\n1\n6\nx", "1\n2\n"),
        ("1\n3\n2 4 6\n", "1\n"),
    ] {
        let (solved, queried) =
            (casemill("solve roy").feed(input), query("roy", "case", "", input));
        assert_eq!(solved.stdout.lines().count(), earlier.lines().count());
        queried.ends(1, earlier, &[solved.stderr.trim_end()]);
    }
}

#[test]
fn the_least_value_of_a_count_does_not_depend_on_a_guessed_length() {
    let input = format!("{}\n1\n7\n", "1 ".repeat(1999));
    query("a[*]=int; m=2000-len(a)..2000; b[m]=int", "b", "", input).prints("7\n");
}

#[test]
fn a_closing_line_may_start_with_more_blanks_than_one_read_takes() {
    let input = format!("a b\n{}END\n", " ".repeat(3 << 20));
    query(r#"cases{ s=line } until "END""#, "s", "", input).prints("a b\n");
}
