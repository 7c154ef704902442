//! What `--select` and `--where` print.

use crate::common::{Folder, Run, casemill};
use crate::{ARRAYS, query};

#[test]
fn sums_never_round_or_wrap() {
    let large = "3\n9223372036854775807 9223372036854775807 18446744073709551616\n";
    query(ARRAYS, "sum(a), max(a)", "", large)
        .prints("36893488147419103230\t18446744073709551616\n");
    query("a[*]=decimal", "sum(a), sum(a*a)", "", "0.1 0.2 1e-9\n")
        .prints("0.300000001\t0.050000000000000001\n");
    let overflow = query(ARRAYS, "sum(a)", "", "1\n5\n2\n1e38 1e38\n");
    overflow.refuses("5\n", "<stdin>:4:1: case 2: …does not fit in 128 bits");
}

#[test]
fn a_mean_is_rounded_half_to_even_at_any_scale() {
    query(ARRAYS, "mean(a)", "--precision 0", "2\n1 2\n2\n2 3\n2\n0 -1\n").prints("2\n2\n0\n");
    let fine = "a[*]=decimal(-1..1, 10)";
    query(fine, "mean(a*a*a)", "--precision 0", "1 0\n1 0.0000000001\n").prints("0\n1\n");
}

#[test]
fn a_field_without_a_value_is_bad_input_unless_its_case_is_left_out() {
    let input = "1\n5\n0\n\n1\n7\n";
    query(ARRAYS, "n, max(a)", "", input)
        .refuses("1\t5\n", "<stdin>:3:1: case 2: in `max(a)`, an empty array…");
    query(ARRAYS, "case, max(a)", "--where n>0 --where case>1", input).prints("3\t7\n");
}

#[test]
fn a_string_stays_one_field() {
    let (schema, input) = ("k=int s=line", "1 a\tb \\ \"c\"\u{1b}\n");
    query(schema, "s, k", "", input).prints("a\\tb \\\\ \"c\"\u{1b}\t1\n");
    let json = "{\"file\":\"-\",\"case\":1,\"s\":\"a\\tb \\\\ \\\"c\\\"\\u001b\"}\n";
    query(schema, "s", "--format jsonl", input).prints(json);
    let latin = query(schema, "k, s", "--format jsonl --where k>1", b"1 \xe9\n2 \xe8\n");
    latin.refuses("", "<stdin>:2:1: case 2: \"\\xe8\" is not UTF-8…");
}

#[test]
fn a_field_may_take_the_place_of_file_or_case() {
    let output = query("file=string x=int", "file, case=x+1", "--format jsonl", "a 6\n");
    output.prints("{\"file\":\"a\",\"case\":7}\n");
}

#[test]
fn the_head_and_what_a_let_carries_are_seen() {
    let schema = "k=int; w[k]=int; let total=0; cases{ i=int let total=total+w[i] }";
    query(schema, "w, total", "", "2\n10 1\n1\n2\n1\n").prints("10 1\t10\n10 1\t11\n10 1\t21\n");
}

#[test]
fn a_name_of_an_alternative_that_is_not_taken_has_no_value() {
    let schema = r#"cases{ "add" x=int | "pop" }"#;
    let lines = "{\"file\":\"-\",\"case\":1,\"x\":[5]}\n{\"file\":\"-\",\"case\":2,\"x\":[]}\n";
    query(schema, "x", "--format jsonl", "add 5\npop\n").prints(lines);
}

#[test]
fn with_nothing_selected_no_part_of_an_input_is_lost() {
    for (schema, input, fields) in [
        (
            "u=int; tree(1..u){ v=int }; graph(1..u, 1)",
            "3\n1 2 7\n3 1 8\n2 3\n",
            r#""u":3,"edge.u":[1,3],"edge.v":[2,1],"v":[7,8],"edge.u #2":[2],"edge.v #2":[3]"#,
        ),
        (
            "repeat(3){ 1 x=int | 2 x=int | 3 }",
            "2 5\n3\n1 6\n",
            r#""alternative.token":["2","3","1"],"x":[5,6]"#,
        ),
        (r#"cases{ "add" x=int | "pop" }"#, "pop\n", r#""alternative.token":"pop","x":[]"#),
        (
            r#"tree(1..2){ "red" | "blue" }"#,
            "2 1 blue\n",
            r#""edge.u":[2],"edge.v":[1],"alternative.token":["blue"]"#,
        ),
        ("repeat(2){ a[*]=int }", "1 2\n3\n", r#""a.len":[2,1],"a":[1,2,3]"#),
        (
            "k=int; if(k>0){ a[*]=int } else { tree(1..2) }",
            "1\n4 5\n",
            r#""k":1,"a":[4,5],"edge.u":[],"edge.v":[]"#,
        ),
        (
            "n=int s=string; tree(1..n); t=int; let k=1; cases(t){ x=int }",
            "2 id\n2 1\n1\n9\n",
            r#""n":2,"s":"id","edge.u":[2],"edge.v":[1],"x":9"#,
        ),
    ] {
        let line = format!("{{\"file\":\"-\",\"case\":1,{fields}}}\n");
        casemill("query --format jsonl").arg(schema).feed(input).prints(&line);
    }
}

#[test]
fn the_edges_before_the_cases_are_in_every_line() {
    let edges: String = (2..=40).map(|child| format!("1 {child}\n")).collect();
    let children: Vec<_> = (2..=40).map(|child| child.to_string()).collect();
    let line = format!("{}\t{}\t7\n", ["1"; 39].join(" "), children.join(" "));
    let output =
        casemill("query").arg("tree(1..40); cases{ x=int }").feed(edges + &"7\n".repeat(20));
    output.prints(&line.repeat(20));
}

#[test]
fn a_sum_without_a_value_is_no_fault_in_a_case_that_does_not_need_it() {
    let (schema, input) = ("cases{ k=int; a[2]=int }", "2\n4 6\n0\n1 1\n1\n3 4\n".repeat(9));
    query(schema, "sum(a/k)", "--where k>0", &input).prints(&"5\n7\n".repeat(9));
    query(schema, "k==0 or max(a/k)>3", "", &input).prints(&"false\ntrue\ntrue\n".repeat(9));
    query(schema, "sum(a/k)", "", &input)
        .refuses("5\n", "<stdin>:4:1: case 2: in `sum(a/k)`, division by zero…");
    query(ARRAYS, "sum(a)", "--where n<2", "2\n1e38 1e38\n1\n5\n").prints("5\n");
}

#[test]
fn a_mistake_is_shown_in_its_option() {
    query(ARRAYS, "n, sum(b)", "", "").expect(2, "--select:1:8").expect(2, "`b` is not known here");
    query(ARRAYS, "n", "--where n=1", "").expect(2, "--where:1:");
}

#[test]
fn each_file_has_its_own_case_numbers() {
    let folder = Folder::with([("a", "1\n5\n1\n6\n"), ("bad", "2\n7\n"), ("c", "1\n8\n")]);
    let run = |options| {
        folder
            .command(&format!("query {options} --select case,a"))
            .args([ARRAYS, "a", "bad", "c"])
            .feed("")
    };
    run("").refuses("1\t5\n2\t6\n", "bad:2:2: case 1: the line ends after 1 of the 2 values of a…");
    run("--keep-going").refuses("1\t5\n2\t6\n1\t8\n", "bad:2:2: …");
}

#[test]
fn no_line_waits_for_more_input() {
    let mut running = casemill("query --select sum(a)").arg(format!("{ARRAYS} until 0 0")).start();
    assert!(running.send("2\n3 4\n"));
    assert_eq!(running.stdout.lines(1), "7\n");
    running.feed("0 0\n").expect(0, "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_array_streams_even_if_it_is_selected() {
    let (values, parts) = ("1234567890123456 ".repeat(1 << 16), 34);
    let mut running = casemill("query --select a,len(a) -j 2").arg("a[*]=int").start();
    assert!((0..parts).all(|_| running.send(&values)));
    assert!(running.peak_memory() <= 32.0);
    let expected = format!("{}\t{}\n", values.repeat(parts).trim_end(), parts << 16);
    assert!(running.feed("\n").expect(0, "").stdout == expected);
}
