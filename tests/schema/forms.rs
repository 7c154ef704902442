//! `inline`, `if`, `let`, and the items that are more than a range.

use crate::judge;

#[test]
fn a_bare_kind_takes_any_spelling() {
    judge(
        "n=int x=decimal s=string",
        &[
            ("-170141183460469231731687303715884105727 1.5 é/", ""),
            ("+007 -.5e3 #;,/", ""),
            ("1.5 1 a/", "1:1: …"),
            ("1 x a/", "1:3: …"),
            ("1 1/", "1:4: …"),
        ],
    );
}

#[test]
fn an_array_may_take_the_rest_of_its_line() {
    judge(
        "k=1..9 a[*]=1..k where 1<=len(a)<=3; b[len(a)]=0",
        &[
            ("5 5/0/", ""),
            ("5 1 2 3/0 0 0/", ""),
            ("5//", "1:1: `1<=len(a)<=3` does not hold: len(a) = 0"),
            ("5 1 2 3 4/0 0 0 0/", "1:1: …len(a) = 4"),
            ("5 1 6/0 0/", "1:5: a[2] = 6 is outside 1..5"),
            ("5 1 /0/", "1:…"),
            ("5 1 2/0/", "2:2: …"),
        ],
    );
    judge("repeat(2){ a[*]=1 } where sum(len(a))==2", &[("/1 1/", ""), ("1/1 1/", "2:1: …= 3")]);
}

#[test]
fn inline_rounds_share_a_line() {
    judge(
        "n=0..3 inline(i=1..n){ x=1..i y=x..9 } 0 where distinct(x, y)",
        &[
            ("0 0/", ""),
            ("2 1 1 2 9 0/", ""),
            ("2 1 1/2 9 0/", "1:6: …"),
            ("2 1 1 2 1 0/", "1:9: y = 1 is outside 2..9"),
            ("2 1 1 1 1 0/", "1:1: …x[1] = x[2] = 1, y[1] = y[2] = 1"),
        ],
    );
}

#[test]
fn a_line_may_hold_blanks_or_be_empty() {
    judge(
        r#"s=line(0..4, "ab "); k=1 t=line(0..2, "ab ")"#,
        &[
            ("/1/", ""),
            (" a b/1 a /", ""),
            ("ab ab/1/", "1:1: len(s) = 5 is outside 0..4"),
            ("a\tb/1/", "1:2: …"),
            ("a/1 /", ""),
            ("a/1\t/", "2:…"),
            ("a/1a/", "2:…"),
        ],
    );
    judge("s=line", &[("Hello,\twörld! #1/", ""), ("/", ""), ("", "1:1: …")]);
}

#[test]
fn a_whole_token_must_match_its_pattern() {
    judge(
        r#"s=regex("-?[1-9][0-9]{0,2}|0")"#,
        &[("-999/", ""), ("0/", ""), ("-0/", "1:…"), ("01/", "1:…"), ("1000/", "1:…")],
    );
    for same in [r#"t[2]=regex("\d+\.[^.]")"#, r#"t[2]=regex("^(\\d+)\\.[^.]$")"#] {
        judge(same, &[("12.x 3.~/", ""), ("12.x 3../", "1:…"), ("1x2 3.4/", "1:…")]);
    }
}

#[test]
fn matching_takes_linear_time() {
    let letters = "a".repeat(1 << 16);
    judge(
        r#"s=regex("(a|aa|a*)*b")"#,
        &[(&format!("{letters}b/"), ""), (&(letters + "ba/"), "1:…")],
    );
}

#[test]
fn a_string_may_repeat_an_earlier_one() {
    judge(
        r#"w[2]=string(1..3, "ab"); t=w[2]; u=t"#,
        &[("a ab/ab/ab/", ""), ("a ab/a/a/", "2:1: …"), ("a ab/ab/abb/", "3:1: …")],
    );
}

#[test]
fn an_if_takes_one_branch() {
    judge(
        "n=0..2; if(n==0){ x=7 } else if(n==1){ x=1..2; 0 } else { x=3 }; y=x",
        &[
            ("0/7/7/", ""),
            ("1/2/0/2/", ""),
            ("2/3/3/", ""),
            ("1/2/2/", "3:1: …"),
            ("2/3/7/", "3:1: …"),
        ],
    );
    judge(
        r#"repeat(2){ op=word("add", "pop") if(op=="add"){ x=1..9 } 0 } where sum(x)<=9"#,
        &[
            ("add 9 0/pop 0/", ""),
            ("pop 1 0/pop 0/", "1:5: …"),
            ("add 0/pop 0/", "1:5: x = 0 is outside 1..9"),
            ("add 9 0/add 1 0/", "2:1: …sum(x) = 10"),
        ],
    );
}

#[test]
fn a_let_keeps_its_value_from_round_to_round() {
    judge(
        "q=1..9; let k=0; repeat(q){ 1 x=1..9 let k=k+1 | 2 i=1..k let k=k-1 } where k<=1",
        &[
            ("4/1 5/1 5/2 2/2 1/", ""),
            ("3/1 5/2 1/2 1/", "4:3: i = 1 is outside 1..0, which is empty"),
            ("2/1 5/1 5/", "3:1: `k<=1` does not hold: k = 2"),
        ],
    );
    judge(
        "let k=0; repeat(2){ let k=k+1; x=1..2 } where count(x, k)==2",
        &[("2/2/", ""), ("1/2/", "2:1: …")],
    );
    judge(
        "let k=0; cases{ let k=k+1; id=k }",
        &[("1/2/3/", ""), ("1/1/", "2:1: case 2: id = 1 is not 2")],
    );
}

#[test]
fn a_block_with_no_line_goes_through_what_has_been_read() {
    judge(
        "repeat(i=1..3){ x=0..9; repeat(j=1..i-1){ where abs(x-x[j])>=2 } }",
        &[("0/4/2/", ""), ("0/4/1/", "3:1: …x = 1, j = 1, x[j] = 0")],
    );
}

#[test]
fn a_name_of_the_schema_hides_a_new_word() {
    judge(
        "line=1..3 int=line prime=int..9 inline=2 regex[inline]=prime; decimal=int string=decimal
         ordered=1 rooted=2 gcd=rooted mean[gcd]=0; graph(1..rooted, ordered)",
        &[("2 2 4 2 4 4/2 2/1 2 2 0 0/2 1/", ""), ("2 3 4 2 4 4/", "1:3: int = 3 is not 2")],
    );
}

#[test]
fn a_term_never_has_an_earlier_value_of_a_let() {
    let schema = |term: &str| format!("let k=1; a[3]=1..9; repeat(2){{ x={term} let k=k+1 }}");
    judge(&schema("count(a,k)"), &[("1 1 2/2/1/", ""), ("1 1 2/2/2/", "3:1: x = 2 is not 1")]);
    crate::validate(&schema("sum(a*k)"), "", "1 1 2\n4\n4\n").expect(2, "is set again after");
}

#[test]
fn an_array_keeps_its_subscripts_after_its_if() {
    judge(
        "n=0..9; if(n>0){ a[i=0..n-1]=1..9 }; k=0..9 where a[k]==1",
        &[("2/5 1/1/", ""), ("2/5 1/0/", "3:1: `a[k]==1` does not hold…"), ("0/0/", "")],
    );
}
