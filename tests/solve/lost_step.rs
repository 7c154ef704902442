//! Inputs in which a value or a count is missing, and which still end well.

use crate::common::solve;
use crate::pieces::solve_at_every_cut;

#[test]
fn a_leading_case_count_loses_step_unless_it_is_announced() {
    let (input, message) =
        ("1\n3\n2 4 6\n", "<stdin>:3:1: case 2: …count in the case before…--counted");
    solve_at_every_cut("roy", input).ends(
        0,
        "3.000000\n6.000000\n",
        &[&format!("warning: {message}")],
    );
    solve_at_every_cut("roy --strict-lines", input).refuses("3.000000\n", message);
    solve_at_every_cut("roy --counted", input).prints("6.000000\n");
}

#[test]
fn a_case_count_is_noticed_before_a_header_of_two_numbers_too() {
    let message = "<stdin>:1:1: case 1: …a line ends inside it…--counted";
    let (dima, monkeys) = ("2\n1 1\n5\n1 1\n5\n", "2\n2 2\n1 0\n0 3\n1 1\n0\n");
    solve_at_every_cut("dima", dima).ends(0, "1\n1\n", &[&format!("warning: {message}")]);
    solve_at_every_cut("dima --strict-lines", dima).refuses("", message);
    solve_at_every_cut("monkeys", monkeys).ends(
        1,
        "",
        &[&format!("warning: {message}"), "error: …"],
    );
    solve_at_every_cut("dima", "1\n2 1\n3 4\n").refuses("", "<stdin>:2:1: …use --counted");
    solve_at_every_cut("dima --strict-lines", "2\n1\n3\n4\n").prints("1\n");
}

#[test]
fn lost_step_is_told_once_and_only_if_a_line_ends_in_or_after_the_first_header() {
    solve("dima", "1 1\n5\n1 1 5\n1 1 5\n").ends(0, "1\n1\n1\n", &["warning: <stdin>:3:1: …"]);
    solve("dima --strict-lines", "1 1 5\n1 1\n5\n1 1 5\n").prints("1\n1\n1\n");
    solve("dima --strict-lines", "1 1\n5\n1 1; # n k\n5\n").prints("1\n1\n");
}

#[test]
fn the_case_count_is_checked() {
    solve("dima --counted", "0\n").prints("");
    solve("dima --counted", "2\n1 1\n5\n").refuses("1\n", "<stdin>:1:1: …after 1 of 2 cases");
    solve("dima --counted", "1\n1 1\n5\n1 1\n5\n").refuses("1\n", "<stdin>:4:1: …more input…");
    solve("dima --counted", "-1\n").refuses("", "<stdin>:1:1: expected the number of cases…");
}

#[test]
fn a_value_lost_from_cases_of_one_line_is_noticed() {
    let (input, message) = ("2 4 6\n3 4 6\n2 1 9\n", "<stdin>:2:1: case 2: …mid-line…missing");
    let warning = format!("warning: {message}");
    solve_at_every_cut("roy", input).ends(0, "6.000000\n4.000000\n9.000000\n", &[&warning]);
    solve_at_every_cut("roy --strict-lines", input).refuses("6.000000\n", message);
}

#[test]
fn cases_may_share_a_line_or_fill_several() {
    for input in ["1 6\n3 4\n6 2\n1 9\n", "1 6 3 4\n6 2 1 9", "1 6\n3 4 6 2 1 9\n"] {
        solve_at_every_cut("roy --strict-lines", input).prints("6.000000\n4.000000\n9.000000\n");
    }
}

#[test]
fn an_empty_cell_between_values_is_noticed() {
    for (options, input, column) in [
        ("", "3;4;;6\n2;1;9\n", 5),
        ("", "3;4; ;6;2\n1;9\n", 6),
        ("--comma separator", "3,4,,,6,2\n1,9\n", 5),
    ] {
        let message = format!("<stdin>:1:{column}: case 1: an empty cell…");
        let lenient = solve_at_every_cut(&format!("roy {options}"), input);
        assert_eq!((lenient.code, &*lenient.stdout), (Some(0), "4.000000\n9.000000\n"));
        lenient.expect(0, &format!("warning: <stdin>:1:{column}: an empty cell"));
        solve_at_every_cut(&format!("roy --strict-lines {options}"), input).refuses("", &message);
    }
    solve("roy --strict-lines --comma separator", "\"2\",\"4\",\"\",\"6\"\n")
        .refuses("", "<stdin>:1:…an empty cell…");
}

#[test]
fn padding_and_runs_of_blanks_are_no_empty_cells() {
    for input in ["2;;;\n4;6;;\n;;;\n", ";;2\n;;4;6", "2\n4 \t\t 6\n", "2\r\n4 ; 6;;\r\n"] {
        solve_at_every_cut("roy --strict-lines", input).prints("6.000000\n");
    }
}
