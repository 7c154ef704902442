//! `where`.

use crate::judge;

#[test]
fn comparisons_chain_and_join() {
    judge(
        "a=1..9 b=1..9 where 2<a<=b and (a==3 or not b>=9) and b!=7",
        &[
            ("3 9/", ""),
            ("4 4/", ""),
            ("2 4/", "1:1: `2<a<=b` does not hold: a = 2, b = 4"),
            ("5 4/", "1:1: `2<a<=b` does not hold: a = 5, b = 4"),
            ("4 9/", "1:1: `(a==3 or not b>=9)` does not hold: a = 4, b = 9"),
            ("3 7/", "1:1: `b!=7` does not hold: b = 7"),
        ],
    );
    judge(
        "x=decimal(0..9, 2) n=0..9 where x*x<n",
        &[("1.41 2/", ""), ("1.42 2/", "1:1: `x*x<n` does not hold: x = 1.42, n = 2")],
    );
    judge("n=0..9 k=0..9 where k==0 or n%k==0", &[("5 0/", "")]);
    judge(
        "n=0..9 k=0..9 where n%k==0",
        &[("5 0/", "1:1: in `n%k==0`, division by zero: n = 5, k = 0")],
    );
}

#[test]
fn an_index_ranges_over_its_values_and_skips_what_is_outside() {
    judge(
        "n=1..9; a[i=1..n]=1..n where a[i]!=i and a[i]!=a[i-1]",
        &[
            ("3/2 3 1/", ""),
            ("3/1 3 1/", "2:1: `a[i]!=i` does not hold: i = 1, a[i] = 1"),
            ("3/2 1 1/", "2:1: `a[i]!=a[i-1]` does not hold: i = 3, a[i] = 1, a[i-1] = 1"),
        ],
    );
    judge(
        "a[i=1..2]=1..9 b[j=1..2]=1..9 where a[i]<b[j]",
        &[
            ("1 2 3 4/", ""),
            ("1 3 3 4/", "1:1: `a[i]<b[j]` does not hold: i = 2, a[i] = 3, j = 1, b[j] = 3"),
        ],
    );
    judge(
        "repeat(i=1..3){ x=1..9 } where x[i]<x[i+1]",
        &[("1/2/3/", ""), ("1/2/2/", "3:1: …i = 2…")],
    );
}

#[test]
fn counts_stay_right_over_many_queries_and_cases() {
    let case = |array: &str, answers: &str| format!("{array}/{}", answers.repeat(50));
    let first = case("5 -1 5 9", "5 2/-1 1/7 0/9 1/");
    judge(
        "cases{ a[4]=-9..9; repeat(200){ x=-9..9 k=count(a, x) } }",
        &[
            (&(first.clone() + &case("7 7 7 5", "5 1/-1 0/7 3/9 0/")), ""),
            (&(first + &case("7 7 7 5", "5 1/-1 0/7 3/9 1/")), "206:3: case 2: k = 1 is not 0"),
        ],
    );
    judge(
        r#"cases{ s=string(3, "ab"); repeat(2){ a=count(s, "a") b=count(s, "b") } }"#,
        &[
            ("aab/2 1/2 1/bbb/0 3/0 3/", ""),
            ("aab/2 1/2 1/bbb/2 1/", "5:1: case 2: a = 2 is not 0"),
        ],
    );
}

#[test]
fn distinct_names_the_first_repeat() {
    judge(
        "p[4]=1..1e30 where distinct(p)",
        &[
            ("4 2 1 3/", ""),
            ("1 18446744073709551617 2 3/", ""),
            ("4 2 2 4/", "1:1: `distinct(p)` does not hold: p[2] = p[3] = 2"),
        ],
    );
    judge(
        r#"repeat(3){ x=decimal(0..9, 1) s=string(1..2, "ab") } where distinct(x, s)"#,
        &[
            ("1 a/1 ab/2 a/", ""),
            (
                "1 a/2 a/1.0 a/",
                "3:1: `distinct(x, s)` does not hold: x[1] = x[3] = 1, s[1] = s[3] = \"a\"",
            ),
        ],
    );
    judge("a[1]=1 b[2]=1 where distinct(a, b)", &[("1 1 1/", "1:1: …the arrays differ in length")]);
    judge("cases{ p[2]=1..2 where distinct(p) }", &[("1 2/2 1/", "")]);
}

#[test]
fn sorted_allows_ties_and_increasing_does_not() {
    judge(
        "a[3]=-9..9 where sorted(a); b[i=0..2]=-9..9 where increasing(b)",
        &[
            ("-1 -1 0/-1 0 1/", ""),
            ("1 2 1/", "1:1: `sorted(a)` does not hold: a[2] = 2, a[3] = 1"),
            ("1 1 1/1 1 2/", "2:1: `increasing(b)` does not hold: b[0] = 1, b[1] = 1"),
        ],
    );
    judge(
        r#"s[2]=string(1..2, "ab") where sorted(s)"#,
        &[("ab b/", ""), ("b ab/", r#"1:1: `sorted(s)` does not hold: s[1] = "b", s[2] = "ab""#)],
    );
}

#[test]
fn aggregates_run_over_arrays_and_rounds() {
    judge(
        "a[4]=0..9; s=sum(a) l=min(a) h=max(a) z=count(a, 0) c=count(a, h) q=sum(a*a)",
        &[("3 0 3 2/8 0 3 1 2 22/", "")],
    );
    judge(
        "repeat(2){ a[2]=-9..9 where count(a, 0)==1 }",
        &[("0 1/1 0/", ""), ("0 1/0 0/", "2:1: `count(a, 0)==1` does not hold: count(a, 0) = 2")],
    );
    judge(
        r#"cases{ n=1..9 m=1..9 s=string(1..9, "AB") } where sum(n*m)+sum(len(s))+count(s, "A")<=20"#,
        &[
            ("2 3 AB/3 3 A/", ""),
            ("2 3 AA/3 3 A/", r#"2:1: …: sum(n*m) = 15, sum(len(s)) = 3, count(s, "A") = 3"#),
        ],
    );
    judge(
        r#"w[3]=word("a", "b") where count(w, "a")==2"#,
        &[("a b a/", ""), ("b b a/", "1:1: …= 1")],
    );
    judge(
        "n=0..1; a[n]=1 where max(a)==1",
        &[("0//", "2:1: …an empty array has no min, max or mean")],
    );
    judge(
        "a[2]=1e38 where sum(a)>0",
        &[(
            &format!("{0} {0}/", 10u128.pow(38)),
            "1:1: in a sum, min or max over this line, a result does not fit in 128 bits",
        )],
    );
}

#[test]
fn a_term_without_a_value_is_a_fault_only_where_its_sum_is_evaluated() {
    judge(
        "k=0..3; a[2]=1..9 where k==0 or sum(a/k)>1",
        &[("0/1 2/", ""), ("1/1 2/", ""), ("3/1 2/", "2:1: …does not hold…")],
    );
    judge(
        "a[2]=0..9 where a[1]==0 or max(9/a)>1",
        &[("0 2/", ""), ("2 0/", "1:1: in `a[1]==0 or max(9/a)>1`, division by zero…")],
    );
    judge("k=0..3; a[2]=1..9; if(k>0){ x=0..sum(a/k) }", &[("0/1 2/", ""), ("1/1 2/3/", "")]);
    judge("k=0..3; a[2]=1..9; b[k]=0..sum(a/k)", &[("0/1 2//", "")]);
    judge("repeat(2){ n=0..1; a[n]=1 } where min(n)==0 or sum(max(a))==2", &[("0//1/1/", "")]);
}
