//! Conditions that no amount of redrawing would meet at these sizes, and ones that nothing meets.

use std::collections::BTreeSet;

use crate::common::numbers;
use crate::{generate, inputs};

#[test]
fn conditions_are_built_at_sizes_where_chance_would_not_meet_them() {
    for schema in [
        "n=5000; p[n]=1..n where distinct(p)",
        "n=5000; a[n]=-1e30..1e30 where distinct(a)",
        "n=3000; p[i=1..n]=1..n where distinct(p) and p[i]!=i",
        "n=5000; a[n]=1..1e9 where sorted(a)",
        "n=5000; a[n]=1..n+2 where increasing(a)",
        "n=5000; a[i=1..n]=1..n+9 where a[i]>a[i+1]",
        "n=3000; repeat(n){ x=decimal(0..1, 4) y=1..9 } where increasing(x) and sorted(y)",
        "n=2000; repeat(n){ s=string(1..8, \"a-c\") } where increasing(s)",
        "repeat(256){ s=string(8, \"01\") } where distinct(s)",
        "repeat(1600){ x=1..40 y=1..40 } where distinct(x, y)",
        "repeat(465){ l=1..30 r=l..30 } where distinct(l, r)",
        "n=5000; a[n]=1..1e9 where sum(a)<=6000",
        "n=5000; a[n]=-1e9..1e9 where sum(a)==12345",
        "n=5000; a[n]=1..1e9 where sum(a)%n==0",
        "n=5000; a[n]=-1e9..1e9 where count(a, 0)==2500 and max(a)==1e9",
        "n=5000; s=string(n, \"a-z\") where count(s, \"q\")==4000 and count(s, \"a\")==1",
        "repeat(90){ s=string(90, \".#ST\") } where sum(count(s, \"S\"))==1",
        "n=3000; w[n]=word(\"a\", \"b\", \"c\") where count(w, \"b\")==2999",
        "n=3000; repeat(n){ s=string(1..1e6, \"a-z\") } where sum(len(s))<=4000",
        "n=3000; a[n]=0..1e9; b[i=1..n]=0..1e9 where a[i]<b[i] and b[i]!=b[i-1]",
        "a[50]=1..1e18; x=1..1e18 where count(a, x)>=1",
        "n=3000; a[n]=1..1e9; b[i=1..n]=1..1e9 where count(a, b[i])>0",
        "s=string(3000, \"01\"); repeat(3000){ k=1..count(s, \"1\") }",
        "repeat(2000){ x=-1e18..1e18 y=-1e18..1e18 where x*x+y^2<=1e6 }",
        "repeat(300){ x=-99..99 y=-99..99 where x*x+y*y==25 }",
        "repeat(i=1..200){ s=string(200, \"01\") where s[i][i]==\"0\" }",
        "repeat(2000){ n=1..1e9 m=1..1e9 where n*m<=1e4 }",
        "repeat(2000){ a=1..1e9 b=1..1e9 c=1..1e9 where c==a+b }",
        "repeat(300){ n=1..1e18 k=1..n where n%k==0 }",
        "t=2000; cases(t){ n=1..1e9 m=1..1e9; graph(1..n, m) } where sum(n)<=4100 and sum(m)<=3000",
        "t=500; cases(t){ n=1..9; repeat(n){ k=1..1e9; a[k]=0..1 } } where sum(k)<=900",
        "n=100 m=4950; graph(1..n, m)",
        "n=70 m=4900; graph(1..n, m, directed, loops, connected)",
        "n=100 m=4900; graph(1..n, m, directed, acyclic)",
        "n=1e18 m=2000; graph(1..n, m, acyclic)",
        "n=1..1e9 m=1..3000; graph(1..n, m, connected){ w=1..3000 } where distinct(w)",
        "cases{ a=0..1 b=0..1 } until 0 0",
        "repeat(300){ a[9]=0..9 where count(a, 0)==2 and count(a, 5)==1 and max(a)<=7 }",
        "repeat(300){ a[9]=0..9 where count(a, 0)==2 } where sum(a)<=3000",
        "n=1..1e12; repeat(n){ repeat(0){ x=1..2 } }",
        "n=2e5; a[n]=0..1 where count(a, 0)==count(a, 1)",
        "s=string(3e4, \"abc\") where count(s, \"a\")==2*count(s, \"b\")",
        "l=1e4 r=1 m=1e4; repeat(m){ a=1..l b=1..r } where distinct(a, b)",
        "k=string(1..8, \"a-z\"); n=9999; repeat(n){ w=string(1..8, \"a-z\") }; where distinct(w) and w[n]==k",
        "n=0 m=0; graph(1..n, m, connected)",
        "n=5000; a[n]=1..n+5 where sorted(a) and distinct(a)",
        "n=5000; a[n]=1..1e9 where sorted(a) and sum(a)<=7000",
        "n=5000; a[n]=0..1e9 where increasing(a) and sum(a)==2e7",
        "n=5000; a[i=1..n]=0..1e9 where a[i]>a[i+1] and sum(a)==2e7",
        "n=5000; a[n]=0..1e9 where increasing(a) and a[1]==0 and a[n]==1e9",
        "n=5000; repeat(n){ l=1..1e9 r=l..1e9 } where sum(r-l+1)<=1e4",
        "n=60; repeat(n){ a[n]=1..n*n } where distinct(a)",
        "n=3000; repeat(n){ k=0..n a[k]=1..n } where sum(k)==n and distinct(a)",
    ] {
        inputs(schema, "", 2);
    }
}

#[test]
fn distinct_holds_where_another_condition_draws_the_same_values() {
    for case in [
        "n=1..9; repeat(n){ x=1..3 y=1..3 z=1..3 } where distinct(x, y) and distinct(x, z)",
        "n=1..9; repeat(n){ x=1..3 y=1..3 z=1..300 } where distinct(x, y) and distinct(x, z)",
        "n=3..9; repeat(n){ x=1..30 y=1..30 } where convex(x, y) and distinct(x)",
        "n=3..6; repeat(n){ k=1..2 x=1..30 y=1..30 } where distinct(k, y) and convex(x, y)",
    ] {
        inputs(&format!("cases{{ {case} }}"), "--cases 200", 1);
    }
}

#[test]
fn distinct_strings_leave_later_ones_enough_of_a_tight_sum() {
    let schema =
        r#"repeat(3000){ s=string(1..1e5, "a-z") } where sum(len(s))<=1e4 and distinct(s)"#;
    inputs(schema, "", 12);
}

#[test]
fn a_limit_on_a_sum_gives_one_large_case_and_many_small_ones() {
    let schema = "t=1..100; cases(t){ n=1..2000; s=string(n, \"x\") } where sum(n)<=2000";
    let sizes = |input: &String| -> Vec<usize> {
        input.lines().skip(1).step_by(2).map(|line| line.parse().unwrap()).collect()
    };
    let all: Vec<_> = inputs(schema, "", 60).iter().map(sizes).collect();
    assert!(all.iter().any(|sizes| sizes[..] == [2000]));
    assert!(all.iter().any(|sizes| sizes.len() == 100 && sizes.iter().sum::<usize>() > 1000));
    assert!(all.iter().any(|sizes| sizes.iter().sum::<usize>() < 20));
}

#[test]
fn uncounted_cases_are_as_many_as_their_sum_allows() {
    inputs("cases{ n=1..9 } where sum(n)<=15", "", 20);
    inputs("cases{ n=1..9 } until 0 where sum(n)==100", "", 20);
}

#[test]
fn a_value_that_leaves_only_the_closing_line_is_drawn_again() {
    inputs("m=0..1; cases{ n=0..m } until 0", "", 10);
}

#[test]
fn equal_values_that_must_differ_leave_one_round() {
    for condition in ["increasing(b)", "distinct(b)"] {
        inputs(&format!("n=0..5; a[n-1]=-1e12..1e12 b[n]=sum(a) where {condition}"), "", 12);
    }
}

#[test]
fn a_value_that_rules_out_a_needed_alternative_is_drawn_again() {
    inputs("k=0..1; t=1..5; cases(t){ 1 | 2 x=1..k y=1..3 } where min(y)<=6", "", 10);
}

#[test]
fn a_limit_on_a_product_gives_tall_wide_and_square_grids() {
    let schema = "n=1..900 m=1..900 where n*m<=900; repeat(n){ s=string(m, \"x\") }";
    let text = generate(schema, "--seed 1 --cases 150").stdout;
    let sizes: Vec<_> = text.lines().filter(|line| line.contains(' ')).map(numbers).collect();
    for wanted in [[900, 1], [1, 900], [30, 30], [1, 1]] {
        assert!(sizes.iter().any(|size| size[..] == wanted), "{wanted:?}");
    }
}

#[test]
fn every_input_of_a_small_schema_is_drawn() {
    for (schema, count) in [
        ("n=1..3 a[n]=1..4 where sum(a)<=6", 37),
        ("a[3]=0..6 where sum(a)==6 and sorted(a)", 7),
        ("a[3]=1..5 where increasing(a)", 10),
        ("a[4]=1..5 where sorted(a) and a[1]==2 and a[4]==5", 10),
        ("p[i=1..4]=1..4 where distinct(p) and p[i]!=i", 9),
        ("a[4]=0..1 where count(a, 1)>=1", 15),
        ("s=string(4, \"abc\") where count(s, \"a\")==2", 24),
        ("n=1..6 m=1..6 where n*m<=6", 14),
        ("x=-9..9 y=-9..9 where x*x+y*y<=4", 13),
        ("graph(1..3, 1, directed, loops)", 9),
    ] {
        let text = generate(schema, "--seed 1 --cases 4000").stdout;
        assert_eq!(text.lines().collect::<BTreeSet<_>>().len(), count, "{schema}");
    }
}

#[test]
fn every_divisor_is_drawn() {
    let pairs = numbers(&inputs("cases{ n=360 k=1..n where n%k==0 }", "--cases 3000", 1)[0]);
    let divisors: BTreeSet<_> = pairs.iter().skip(1).step_by(2).collect();
    assert_eq!(divisors.len(), 24);
}

#[test]
fn a_schema_with_no_input_names_the_condition() {
    for (schema, message) in [
        ("n=1..9 m=1..9 where n<8 and n+m>30", "`n+m>30` cannot hold"),
        ("n=5..1e9; a[n]=1..4 where distinct(a)", "`distinct(a)` cannot hold"),
        ("n=1..1e12; a[n]=1..4 where sum(a)<0", "`sum(a)<0` cannot hold"),
        ("n=1..5; x=n+9..7", "the range of `x=n+9..7` is empty"),
        ("n=1..3 m=4..9; graph(1..n, m)", "no such graph exists"),
        ("n=1e12; repeat(n){ repeat(0){ x=1..2 } }", "rounds in a row write nothing"),
        ("cases{ x=decimal(0..0,2) } until 0", "starts like the closing line"),
        (
            "a[2000]=0..9 where sum(a)>0 and not (sorted(a) or not sorted(a))",
            "not sorted(a))` failed most",
        ),
    ] {
        let outcome = generate(schema, "--seed 1").expect(2, "no input found").expect(2, message);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn what_cannot_be_held_is_refused_at_once() {
    for schema in [
        "n=1e15; p[n]=1..n where distinct(p)",
        "n=1e15; tree(1..n)",
        "n=1e15; a[n]=1..9; tree(1..n)",
        "n=1e15; s=string(n, \"ab\"); m=n..2*n; p[m]=1..m where distinct(p)",
        "n=1e9; repeat(n){ a[n]=1..1e30 } where distinct(a)",
        "s=string(1e15, \"ab\") where count(s, \"a\")==1",
    ] {
        assert_eq!(
            generate(schema, "--seed 1").expect(2, "of memory, more than there is").stdout,
            ""
        );
    }
}
