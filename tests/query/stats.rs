//! `stats`, and the same facts in a validator's overview log.

use crate::common::{Folder, Run, casemill};

const GRID: &str = r#"n=1..3 m=1..3 where n*m<=6; repeat(n){ s=string(m, "ab") }; l=1..n a[*]=int where 1<=len(a)<3"#;

/// The rows of the table, with single spaces.
fn rows(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn lengths_and_limited_products_are_followed() {
    let output = casemill("stats").arg(GRID).feed("2 3\naba\nbbbb\n2 -5\n").expect(0, "");
    for row in [
        "1 case",
        "len(s) least 3 1 reached case 1",
        "len(s) greatest 4 3 passed case 1",
        "l greatest 2 3 reached case 1",
        "a least -5 - case 1",
        "len(a) least 1 1 reached case 1",
        "len(a) greatest 1 2 not reached case 1",
        "n*m greatest 6 6 reached case 1",
    ] {
        assert!(rows(&output.stdout).iter().any(|own| own == row), "{row}\n{}", output.stdout);
    }
}

#[test]
fn a_bad_file_adds_nothing() {
    let folder = Folder::with([("a", "5\n"), ("bad", "9\nx\n"), ("c", "7\n5\n")]);
    folder.run("stats x=1..9 a bad c").refuses("", "bad:2:1: case 2: expected a number…");
    let expected = concat!(
        "{\"cases\":3,\"files\":2}\n",
        r#"{"name":"x","least":{"value":5,"file":"a","case":1,"bound":1,"status":"not reached"},"#,
        r#""greatest":{"value":7,"file":"c","case":1,"bound":9,"status":"not reached"}}"#,
        "\n",
    );
    folder.run("stats x=1..9 a bad c --keep-going --format jsonl").refuses(expected, "bad:2:1: …");
}

#[test]
fn the_overview_log_names_the_bounds_that_a_valid_input_reaches() {
    let log = |input| casemill("validate --testOverviewLogFileName stdout").arg(GRID).feed(input);
    log("2 3\naba\nbbb\n1 -5 5\n").prints(
        "\"l\": min-value-hit\n\"len(a)\": max-value-hit\n\"len(s)\": min-value-hit max-value-hit\n\
         \"m\": max-value-hit\n\"n\":\n\"n*m\": max-value-hit\n",
    );
    log("1 4\n").ends(3, "", &["error: <stdin>:1:3: m = 4 is outside 1..3"]);
}

#[test]
fn a_row_has_only_its_own_values_and_bounds() {
    let sums = "cases{ a[2]=1..9 where sum(a)<=7 } where sum(a)<=99";
    for (schema, input, row) in [
        (sums, "1 2\n3 4\n", "sum(a) greatest 7 7 reached case 2"),
        (sums, "1 2\n3 4\n", "sum(a) #2 greatest 10 99 not reached"),
        ("repeat(2){ 1 x=int | 2 x=1..9 }", "1 500\n2 5\n", "x greatest 500 - not reached case 1"),
        ("s[*]=string", "abc d\n", "len(s) #2 greatest 2 - case 1"),
        (r#"s=string(0..5, "ab")"#, "a\n", "len(s) least 1 1 reached case 1"),
    ] {
        let output = casemill("stats").arg(schema).feed(input).expect(0, "");
        assert!(rows(&output.stdout).iter().any(|own| own == row), "{row}\n{}", output.stdout);
    }
}

#[test]
fn only_what_the_schema_states_is_a_bound() {
    let branches = "k=1..2; a[2]=1..99 if(k==1){ where sum(a)<=5 } else { where sum(a)<=100 }";
    for (schema, input, row) in [
        ("a[*]=1..9; k=1..len(a)", "1 2 3\n2\n", "k greatest 2 - not reached"),
        ("a[*]=1..9; k=1..len(a)", "1 2 3\n3\n", "k greatest 3 - reached"),
        ("a[*]=1..9 where len(a)<50; k=1..len(a)", "1 2\n1\n", "k greatest 1 49 not reached"),
        ("a[*]=1..9 where len(a)<50; k=1..sum(a)", "1 2\n1\n", "k greatest 1 441 not reached"),
        (
            "a[*]=1..9; if(a[1]>5){ where len(a)<=2 }; k=1..len(a)",
            "1 2 3\n3\n",
            "k greatest 3 - reached",
        ),
        ("a[*]=1..9 where sum(a)<=2*len(a)", "1 2\n", "sum(a) greatest 3 - not reached"),
        (r#"s=regex("a+") where len(s)<=5"#, "aaa\n", "len(s) greatest 3 5 not reached"),
        ("n=int; k=1..n-1", "3\n2\n", "k greatest 2 - reached"),
        ("n=int; k=-n..n/2", "3\n0\n", "k least 0 - not reached"),
        ("n=int; k=-n..n/2", "3\n0\n", "k greatest 0 - not reached"),
        (branches, "2\n50 50\n", "sum(a) greatest 100 100 reached"),
    ] {
        let output = casemill("stats").arg(schema).feed(input).expect(0, "");
        let row = format!("{row} case 1");
        assert!(rows(&output.stdout).contains(&row), "{row}\n{}", output.stdout);
    }
}

#[test]
fn a_limited_result_without_a_value_is_never_left_out() {
    for function in ["sum", "product"] {
        let output =
            casemill("stats").arg(format!("a[2]=int where {function}(a)<=9")).feed("1e38 1e38\n");
        output.refuses("", "<stdin>:1:1: case 1: in `…(a)<=9`, a result does not fit in 128 bits…");
    }
}
