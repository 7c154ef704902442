//! The expressions of `--select`, and of a query's `--where`.

use crate::common::{Outcome, Run, casemill};

fn query(schema: &str, options: &[&str], input: &str) -> Outcome {
    casemill("query").arg(schema).args(options).feed(input)
}

#[test]
fn bare_decimals_multiply_exactly_or_not_at_all() {
    let (schema, options) = ("cases{ x=decimal y=decimal }", ["--select", "x*y, x^2+y^2"]);
    query(schema, &options, "2000.5 1e6\n0.1 0.2\n")
        .prints("2000500000\t1000004002000.25\n0.02\t0.05\n");
    query(schema, &options, "0.1234567891 0.1234567891\n")
        .refuses("", "…a product has more than 18 places…");
}

#[test]
fn arithmetic_on_means_is_exact() {
    let variance = ["--select", "mean(a*a)-mean(a)*mean(a)", "--where", "mean(a)*3==6"];
    query("cases{ a[*]=int }", &variance, "1 2 3\n1 2\n").prints("0.666667\n");
}

#[test]
fn a_condition_may_use_a_named_field() {
    let options = ["--select", "case, total=sum(a)", "--where", "total>3"];
    query("cases{ a[2]=int }", &options, "1 2\n2 2\n").prints("2\t4\n");
}

#[test]
fn a_mistake_is_shown_in_its_option() {
    for (option, text, column, help) in [
        ("--select", "n, sum(b)", 8, "the schema's names are n, a"),
        ("--select", "n a", 3, "commas separate the fields"),
        ("--select", "n, n=sum(a)", 4, "name one otherwise"),
        ("--select", "max(n)", 5, "`stats` looks at all of them"),
        ("--where", "n=3", 2, "to compare, write =="),
    ] {
        query("cases{ n=int; a[n]=int }", &[option, text], "")
            .expect(2, &format!("--> {option}:1:{column}\n  |\n1 | {text}\n"))
            .expect(2, help);
    }
}

#[test]
fn a_term_sees_the_number_of_its_own_case() {
    let options = ["--select", "sum(a*case), count(a, case)"];
    let line = |case: usize| format!("{}\t{}\n", 3 * case, usize::from(case <= 2));
    let expected: String = (1..=40).map(line).collect();
    for schema in ["cases{ a[2]=int }", "a[*]=int"] {
        query(schema, &options, &"1 2\n".repeat(40)).prints(&expected);
    }
    // A plain count over this many cases could be worked out column by column.
    let counts = "1\n1\n".to_owned() + &"0\n".repeat(38);
    query("a[2]=int", &["--select", "count(a, case)"], &"1 2\n".repeat(40)).prints(&counts);

    let (schema, input) = ("a[3]=int; cases{ x=int }", "1 1 2\n5\n6\n");
    query(schema, &["--select", "count(a, case)"], input).prints("2\n1\n");
    let refused = query(schema, &options, input).expect(2, "this array is read before any case");
    assert_eq!(refused.stdout, "");
}

#[test]
fn each_repeated_option_has_its_own_comment_and_its_own_mistakes() {
    let schema = "cases{ n=int k=int }";
    let fields = ["--select", "n # the size", "--select", "k"];
    let options = [fields, ["--where", "n==1 or n==2 # small", "--where", "k>0"]].concat();
    query(schema, &options, "1 0\n2 1\n3 1\n").prints("2\t1\n");
    query(schema, &["--where", "n>0", "--where", "k>x"], "")
        .expect(2, "--> --where:1:3\n  |\n1 | k>x\n");
}
