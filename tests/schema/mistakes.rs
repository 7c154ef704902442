//! Each mistake has its message, its carets and its likely cause.

use crate::validate;

/// A row is a schema with the marked text between `«` and `»`, and parts of the message and help.
#[track_caller]
fn assert_explained(rows: &[(&str, &str, &str)]) {
    let mut wrong = String::new();
    for (marked, message, help) in rows {
        let schema = marked.replace(['«', '»'], "");
        let (before, rest) = marked.split_once('«').unwrap();
        let width = rest.split_once('»').unwrap().0.chars().count().max(1);
        let carets = " ".repeat(before.chars().count()) + &"^".repeat(width);
        let outcome = validate(&schema, "", "");
        let (first, last) = (outcome.stderr.lines().next(), outcome.stderr.lines().last());
        let is_right = outcome.code == Some(2)
            && outcome.stderr.contains(&format!("\n1 | {schema}\n  | {carets}\n"))
            && first.unwrap().contains(message)
            && last.unwrap().contains(help);
        if !is_right {
            wrong += &format!("{marked}\n{}\n", outcome.stderr);
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn notation_from_statements_and_other_languages() {
    assert_explained(&[
        ("n=1«...»5", "unexpected `...`", "LO..HI"),
        ("n=1«..=»5", "unexpected `..=`", "includes both ends"),
        ("n=1..10«**»5", "unexpected `**`", "with ^"),
        ("n=1..1«<<»30", "unexpected `<<`", "2^30"),
        ("n=1..5 «//» size", "unexpected `//`", "starts with #"),
        ("n=1..5 where n>1 «&&» n<4", "unexpected `&&`", "`and`"),
        ("n=1..«$»N", "unexpected `$`", "shell variable"),
        ("n=1..5«\\n»m=1", "unexpected `\\n`", "ends with ;"),
        ("repeat(5)«:» x=1", "unexpected `:`", "between { and }"),
        ("s=string(5, «'»a-z')", "unexpected `'`", "double quotes"),
        ("x=decimal(«.»5..1, 2)", "unexpected `.`", "0.5"),
        ("«?» x=1", "unexpected character '?'", "in quotes"),
        ("n=1..5; a[«2n»]=1", "not a number", "2*n"),
        ("n=1..«100_000»", "not a number", "without separators"),
        ("n=1..«1e»", "not a number", "1e9"),
        ("n=1..100«,»000", "found `,`", "no commas"),
        ("n=«[»1,5]", "found `[`", "LO..HI"),
        ("n=(1«,»5)", "found `,`", "LO..HI"),
        ("n=«{»1,5}", "found `{`", "word("),
        ("«1..»5 x=1", "has no name", "n=1..100"),
        ("n=«1<=2<=5»", "found a condition", "LO..HI"),
        ("«int» n=1..5", "expected an item", "n=1..100"),
        ("«for» i=1..5", "expected an item", "repeat(n)"),
        ("n=1 if «n»>1", "expected `(`", "`where`"),
        ("n=1 where «|»n|<2", "found `|`", "abs(x)"),
    ]);
}

#[test]
fn pasted_bounds_get_their_corrected_text() {
    for (pasted, corrected) in [
        ("n=1..10^{18}", "n=1..10^18"),
        (r"n=1..2\cdot10^5", "n=1..2*10^5"),
        (r"n=1..2 \times 10^{5}; a[n]=0..9", "n=1..2*10^5"),
        ("n=−5..2·10⁵", "n=-5..2*10^5"),
        ("n=1–9", "n=1..9"),
        ("n=–5 — 10⁵ m=1−n", "n=-5..10^5 m=1..n"),
        ("n=2..9; tree(1–n)", "tree(1..n)"),
        ("n=1-10⁵", "n=1..10^5"),
        (r#"n=2; s[i=1–n]=string(1–9, "a-z")"#, r#"s[i=1..n]=string(1..9, "a-z")"#),
        ("n=10⁹–1 m=n–1 k=0..n–1", "n=10^9-1 m=n-1 k=0..n-1"),
        ("n=1..10¹⁸", "n=1..10^18"),
        ("k=1..9; repeat(k){ x=0..2^{k-1} }", "x=0..2^(k-1)"),
        (r"n=1..100\,000", "n=1..100000"),
        ("n=1..5 where n ≤ 4", "n=1..5 where n<=4"),
        ("1<=n<=5", "n=1..5"),
        ("t=1; 1 ≤ n ≤ 10^5", "n=1..10^5"),
        (r"($1 \le n, m \le 2 \cdot 10^5$)", "n=1..2*10^5 m=1..2*10^5"),
        ("(1 ≤ k ≤ n ≤ 100 000)", "k=1..100000 n=k..100000"),
        ("(1 ≤ n ≤ 100,000, 0 ≤ m < n)", "n=1..100000 m=0..n-1"),
        (r"n=1..9; -10^9 \leq a_i \leq 10^9", "a[n]=-10^9..10^9"),
        ("m=1..9; b[m]=1 ≤ b_i ≤ 10^9", "b[m]=1..10^9"),
        ("(1 ≤ |s| ≤ 50)", r#"s=string(1..50, "a-z")"#),
    ] {
        validate(pasted, "", "").expect(2, &format!("= help: write {corrected}\n"));
    }
}

#[test]
fn items() {
    assert_explained(&[
        ("n «=» 1..5", "a blank ends an item", "only inside brackets"),
        ("n= «1»..5", "a blank ends an item", "only inside brackets"),
        ("n=1 «..»5", "a blank ends an item", "only inside brackets"),
        ("n=1 m=1..n «-» 1", "a blank ends an item", "n=1..(m - 1)"),
        ("n=1..«»", "found the end of the schema", "both ends"),
        ("n=«..»5", "found `..`", "both ends"),
        ("n=«5..1»", "no value is in this range", "lower end comes first"),
        ("n=1..5«,» m=1..5", "found `,`", "blanks separate items"),
        ("«u»,v=1..5", "expected an item", "its own values"),
        ("u=v«=»1..5", "found `=`", "its own values"),
        ("n=1 «m»", "expected an item", "m=1..100"),
        ("«+» x=1", "found `+`", "in quotes"),
        ("n=1 a[n]«»", "expected `=`", "a[n]=1..100"),
        ("a[2]«[»2]=1", "expected `=`", "a block of rows"),
        ("a[2«,»2]=1", "expected `]`", "a block of rows"),
        ("a[«1..5»]=1", "expected a count", "i=1..n"),
        ("a[«-1»]=1", "count is negative", ""),
        ("n=«(»1..5", "never closed", ""),
        ("n=1..5«)»", "closes nothing", ""),
        ("«where»=1..5", "reserved word", ""),
        ("«let»=1..5", "reserved word", ""),
        ("x=«0.0»..1.0", "found a decimal", "decimal("),
        ("x=«decimal(0..1)»", "wrong arguments", "PLACES"),
        ("x=decimal(0..1, «19»)", "from 0 to 18", ""),
        ("x=«decimal(0.11..0.19, 1)»", "no value", ""),
        (r#"s=«string("a-z", 5)»"#, "wrong arguments", r#"string(1..100, "a-z")"#),
        (r#"s=«string(0, "a")»"#, "no value", "at least one character"),
        (r#"s=string(5, «"z-a"»)"#, "backwards", "first or last"),
        (r#"s=string(5, «"a-z, A-Z"»)"#, "other than blanks", "one token"),
        (r#"s=string(5, "«\»d")"#, "unknown escape", "0-9"),
        (r#"s=string(5, «"»a-z)"#, "never closed", ""),
        (r#"c=«"a"».."z""#, "found a string", "string(1,"),
        (r#"s=string(5, «"[a-z]"»)"#, "punctuation", r#"write "a-z""#),
        (r#"s=string(5, «"a..z"»)"#, "punctuation", r#"write "a-z""#),
        (r#"s=string(5, «"a,b,c"»)"#, "punctuation", r#""abc""#),
        ("w=word(«add», del)", "expected a fixed token", "in quotes"),
        (r#"w=word("a", «"a"»)"#, "listed twice", ""),
        (r#"w=1 «"a b"»"#, "cannot hold a blank", "each token by itself"),
        (r#"w=1 «""»"#, "cannot be empty", "an empty line"),
        ("x=1«|»2", "inside a block", "word("),
    ]);
}

#[test]
fn names_and_expressions() {
    assert_explained(&[
        ("n=1..5; a[«N»]=1", "`N` is not known", "did you mean `n`?"),
        ("a[«n»]=1; n=1..5", "`n` is not known", "read before it"),
        ("a[5]=1..«m»", "`m` is not known", "read it first"),
        ("a[5]=1..9 where a[«i»]>1", "`i` is not known", "a[i=1..n]"),
        ("a[i=1..5]=1..9; where a[«i»]>1", "`i` is not known", "its line or block"),
        ("a[i=1..5]=«a»[i-1]..9", "`a` is not known", "cannot use itself"),
        ("tree(1..5){ w=1..«u» }", "`u` is not known", "ends have no names"),
        ("repeat(2){ 1 x=1 | 2 y=«x» }", "`x` is not known", "another alternative"),
        ("n=1; repeat(2){ «n»=1 }", "defined twice", "another name"),
        ("a[i=1..2]=1 b[«i»=1..2]=1", "defined twice", "a name of its own"),
        (r#"repeat(2){ 1 x=1 | 2 «x»=word("a") }"#, "another kind", "a name of its own"),
        ("a[5]=1..9 x=«a»", "`a` is an array", "min, max, sum"),
        ("n=1 x=«n»[1]", "found one number", "as in a[n]=1..9"),
        ("repeat(i=1..2){ x=1 where x<«x[i+1»] }", "not have been read", "x[i-1]"),
        ("n=1..«10^39»", "128 bits", ""),
        ("n=1..«1e39»", "128 bits", ""),
        ("n=1 m=«n/0»", "division by zero", ""),
        ("x=decimal(«10^-6»..1, 6)", "exponent is negative", "1e-6"),
        ("x=decimal(0..1, 2) where «x/2»<1", "with a decimal", "x*0.5"),
        ("n=1..«sqrt»(9)", "no function `sqrt`", "x*x<=n"),
        ("p[5]=«perm»(5)", "no function `perm`", "distinct(p)"),
        ("s=«strng»(5)", "no function `strng`", "did you mean `string`?"),
        ("n=1 m=1..«n»(n-1)", "no function `n`", "written with *"),
        ("n=1..«totient»(6)", "no function `totient`", "the functions are abs"),
        ("p[5]=«permutation»", "not known", "distinct(p)"),
        ("a[i=1..5]=1..9 where a[i]!=a[«j»]", "`j` is not known", "distinct(a)"),
        ("a[5]=1..9 where a[«0»]==3", "start at 1", "a[i=0..n-1]"),
        ("p[i=2..5]=1..9 where p[«1»]==3", "start at 2", ""),
        (r#"s=string(5, "ab") where s[«0»]=="a""#, "counted from 1", ""),
        ("n=1..«max()»", "wrong arguments", "max(x, y)"),
    ]);
}

#[test]
fn conditions() {
    assert_explained(&[
        ("n=1..5 where n«=»3", "found `=`", "write =="),
        ("n=1..5 where «n%2»", "found a value", "n%2==1"),
        ("n=1..5 where n>1«,» n<4", "found `,`", "`and`"),
        ("n=1..5 where n «in» 1..2", "found `in`", "LO<=x<=HI"),
        ("n=1..5 where n>1 «m»=1..5", "found `m`", "end of its line"),
        ("n=1..5 where n>1; «and» n<4", "found `and`", "one line"),
        ("a[5]=1..9 «distinct»(a)", "expected an item", "where distinct(a)"),
        ("a[5]=1..9 where «distinct»", "not known", "distinct(a)"),
        ("a[5]=1..9 where sorted «a»", "found `a`", "sorted(a)"),
        (r#"s=string(5, "ab") where sorted(«s»)"#, "name of an array", "not the characters"),
        ("x=1 y=2 where distinct(«x», y)", "name of an array", "x!=y"),
        (r#"s=string(1, "0") where «s==0»"#, "a string with a number", "len(s)"),
        (r#"s=string(5, "ab") where count(s, «"ab"»)>0"#, "one character", r#""A""#),
    ]);
}

#[test]
fn blocks() {
    assert_explained(&[
        ("n=1; repeat «n» { x=1 }", "expected `(`", "repeat(n){"),
        ("repeat(5) «x»=1", "expected `{`", "repeat(n){"),
        ("repeat(5)«{» x=1", "never closed", ""),
        ("x=1 «}»", "closes nothing", ""),
        ("«repeat(5)»{ }", "has no line", ""),
        ("repeat(i «in» 1..5){ x=1 }", "expected `=`", "i=1..n"),
        ("«repaet»(5){ x=1 }", "expected an item", "did you mean `repeat`?"),
        ("repeat(5){ «x=1» | y=2 }", "a fixed token of its own", "1 x=1..9 | 2"),
        ("repeat(5){ 1 x=1 | «1 y=2» }", "a fixed token of its own", "1 x=1..9 | 2"),
        ("n=2; «tree(n)»", "range of its vertices", "tree(1..n)"),
        ("«graph(1..5, connected)»", "number of edges", "graph(1..n, m"),
        ("graph(1..5, 4, «conected»)", "not an option", "did you mean `connected`?"),
        ("graph(1..5, 4, «weighted»)", "not an option", "w=1..9"),
        ("graph(1..5, 4) where «connected»", "not known", "graph(1..n, m, connected)"),
        ("tree(1..5){ «u=1..5 v=1..5» }", "ends are implied", "only what follows"),
        ("tree(1..5){ «u» v w=1..9 }", "expected an item", "ends are implied"),
        ("tree(1..5){ w=1; «c=1» }", "an edge has one line", "w=1..9 c=0..1"),
    ]);
}

#[test]
fn patterns() {
    assert_explained(&[
        (r#"s=regex(«"(a"»)"#, "not a pattern: unclosed group", "regex crate"),
        (r#"s=regex(«"[a-z ]+"»)"#, "no token has", "line("),
        (r#"s=regex(«"a\sb"»)"#, "no token has", "line("),
        (r#"s=regex(«"é"»)"#, "no token has", "ASCII"),
        (r#"s=regex(«"a\bb"»)"#, "an anchor or a boundary", "whole token"),
        (r#"s=regex(«"[0-9]{10001}"»)"#, "more than 10000 parts", "where len(s)<="),
        (r#"s=regex(«"(((a{999}){999}){999}){999}"»)"#, "more than 10000 parts", ""),
        (r#"s=«regex("")»"#, "no value", "at least one character"),
        (r#"s=«regex(a)»"#, "wrong arguments", "regex(\""),
    ]);
}

#[test]
fn what_shares_a_line() {
    assert_explained(&[
        ("a[*]=1..9 «x=1»", "takes the rest of the line", "new line"),
        ("s=line «0»", "takes the rest of the line", "new line"),
        ("«inline(2)»{ a[*]=1 }", "takes the rest of the line", "new line"),
        ("«s[2]=line»", "has no array", "repeat(n){ s=line }"),
        ("s=line; t=«s»", "may hold blanks", "where t==s"),
        ("inline(2){ x=1; «y=1» }", "within a line", "blanks"),
        ("n=1 if(n>0){ «repeat(n)»{ x=1 } }", "within a line", "inline(n)"),
        ("n=1; «else»{ x=1 }", "expected an item", "may only follow if"),
        ("n=1; repeat(2){ x=1 let «n»=2 }", "defined twice", "another name"),
        ("let k=0; repeat(2){ x=1 let k=«0.5» }", "more places", "let k=0.0"),
        ("tree(1..5, «directed»)", "not an option of a tree", "rooted and ordered"),
        ("graph(1..5, 4, «rooted»)", "not an option of a graph", "tree(1..n, rooted)"),
        ("n=1..2 if(n>1){ x=1 }; y=«x»", "is an array here", "not every branch"),
        ("p[2]=2..9 where «prime(p)»", "wrong arguments", "prime(p[i])"),
        ("x=«double»", "not known", "int, decimal, string or line"),
        ("a[2]=1..9 x=«mean(a)»", "a mean cannot stand here", "compared or selected"),
    ]);
}

#[test]
fn cases() {
    assert_explained(&[
        ("cases(«t»=1..5){ n=1 }", "an item of its own", "t=1..100; cases(t)"),
        ("cases(«5»){ n=1 }", "the name of the integer", "repeat(3)"),
        ("t=1; cases(«t»){ n=1 } until 0", "not both", ""),
        ("cases{ n=1 } until «EOF»", "a fixed token", "end of the file"),
        ("repeat(2){ «cases»{ n=1 } }", "inside a block", "repeat(n)"),
        ("cases{ n=1 }; «0»", "only a `where` may follow", "`until`"),
        ("cases{ n=1 } «cases»{ m=1 }", "only a `where` may follow", "repeat(n)"),
        ("cases{ n=1 where sum(«n»)<=9 }", "found one value", "after the `}`"),
        ("a[3]=1..9 where distinct(«a+1»)", "the name of an array", "no expressions"),
        ("cases{ n=1 } where «n»<=9", "`n` is an array", "sum(n)"),
        ("cases{ n=1 } where distinct(«n»)", "several cases", "sum, min, max and count"),
        ("cases{ n=1 } where sorted(«n»)", "several cases", "sum, min, max and count"),
    ]);
}

#[test]
fn a_range_with_a_hyphen() {
    let message = "a subtraction, not a range";
    assert_explained(&[
        ("a[2]=«1-100»", message, "write 1..100 for a range, or (1-100) for one value"),
        ("n=1..9; a[n]=«1-n»", message, "write 1..n for a range, or (1-n) for one value"),
        ("n=1..9; a[n]=«0-n-1»", message, "0..n-1"),
        ("n=1..9; a[n]=«-n-n»", message, "-n..n"),
        ("x=«0-1»", message, "0..1"),
        ("x=«-5--1»", message, "-5..-1"),
        ("x=«1-10^3+7»", message, "1..10^3+7"),
        ("x=«-1e9-1e9»", message, "-1e9..1e9"),
        ("x=decimal(«0-0.5», 1)", message, "0..0.5"),
        (r#"s=string(«1-100», "a-z")"#, message, "1..100"),
        (r#"s=string(9, "a-z") k=«1-len(s)»"#, message, "1..len(s)"),
        ("a[5]=1..9 k=«1-max(a)»", message, "1..max(a)"),
        ("n=2..9; p[i=2..n]=«1-i-1»", message, "1..i-1"),
        ("n=1..9 k=«0-n» where k<=0", message, "0..n"),
    ]);
}

#[test]
fn a_subtraction_that_may_be_meant_stays_one() {
    for (schema, input) in [
        ("n=1..9 m=n-1", "5 4\n"),
        ("x=0..1 y=1-x", "1 0\n"),
        ("x=1..2 y=3-x", "2 1\n"),
        ("x=0..100 y=100-x", "30 70\n"),
        ("a=10^3-1 b=(1-5) d=1-5..9", "999 -4 0\n"),
        ("n=1..9 k=(1-n)", "5 -4\n"),
    ] {
        validate(schema, "", input).prints("");
    }
}

#[test]
fn a_setting_does_not_decide_whether_a_hyphen_is_a_mistake() {
    validate("n=1..9 k=1-n", "--set n=1", "1 0\n").expect(2, "not a range");
    validate("x=0..100 y=5-x", "--set x=50..60", "50 -45\n").prints("");
    validate("n=1..9", "--set n=1-5", "1\n").expect(2, "write 1..5");
}

#[test]
fn a_bound_with_grouped_digits() {
    let message = "a bound and then a fixed token";
    assert_explained(&[
        ("n=1..«2 500»", message, r#"write 2500 for one number, or 2 "500" for a token"#),
        ("n=1..«100 000» m=1..5", message, "100000"),
        ("n=1..«1 000 000»", message, r#"1000000 for one number, or 1 "000" "000""#),
        ("n=-5..-«1 000»", message, "1000"),
        ("n=«1 500»", message, "1500"),
        ("n=1..«2\u{a0}500»", message, "2500"),
    ]);
    validate(r#"n=1..2 "500""#, "", "2 500\n").prints("");
    validate("n=1..2 50 k=1..1000 500 1 500", "", "2 50 7 500 1 500\n").prints("");
}

#[test]
fn a_message_cannot_control_the_terminal() {
    for schema in ["n=1 \x1b[2J", "n=1 \"\u{9b}2J\" x", "n=1 x # \x07\u{85}"] {
        let shown = validate(schema, "", "").expect(2, "error: ").stderr;
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
    }
    validate("n=1..\u{200b}5", "", "").expect(2, "unexpected '\\u{200b}'").expect(2, "invisible");
}
