//! Bugs that show only on inputs of one form of the language, such as a line or a prime.

use super::sizes::from_largest;
use super::{Bug, Tokens, fails, length, parse, shrinks_to, shrunk, starts};
use crate::schema::generate::Shape;

/// From every start, the bug shrinks to one of `least`. Unlike a [`Bug`], it sees the lines.
#[track_caller]
fn always_gives(schema: &str, least: &[&str], fails: impl Fn(&str) -> bool) {
    let schema = parse(schema);
    for start in starts(&schema, &fails) {
        let best = shrunk(&schema, &start, &fails).best;
        assert!(least.contains(&&*best), "from\n{start:.300}\nto\n{best:?}");
    }
}

fn numbers(line: &str) -> Vec<i64> {
    line.split_ascii_whitespace().map(|token| token.parse().unwrap()).collect()
}

#[test]
fn a_line_of_unknown_length_that_is_cut_after_three_values() {
    let schema = "n=1..50; repeat(n){ a[*]=0..99 where 1<=len(a)<=50 }";
    always_gives(schema, &["1\n0 0 0 1\n"], |text| {
        text.lines().any(|line| numbers(line).iter().skip(3).sum::<i64>() > 0)
    });
}

#[test]
fn pairs_on_one_line_whose_last_is_missed() {
    always_gives(
        "n=1..1000 inline(n){ x=1..99 y=1..99 }",
        &["2 1 1 2 2\n", "2 2 2 1 1\n"],
        |text| {
            let values = numbers(text);
            let pairs: Vec<_> = values[1..].chunks(2).collect();
            pairs.len() > 1 && pairs.iter().all(|pair| pair[0] == pair[1]) && pairs[0] != pairs[1]
        },
    );
}

#[test]
fn words_that_are_counted_by_their_blanks() {
    always_gives(r#"s=line(0..80, "a-z ")"#, &["a  a\n"], |text| text.trim().contains("  "));
}

#[test]
fn an_empty_line_that_is_skipped() {
    let schema = r#"n=1..50; repeat(n){ s=line(0..20, "a-z") }"#;
    always_gives(schema, &["2\n\na\n"], |text| text.trim_end().contains("\n\n"));
}

#[test]
fn a_negative_number_that_loses_its_inner_zeros() {
    always_gives(r#"s=regex("-?[1-9][0-9]{0,99}")"#, &["-101\n"], |text| {
        text.starts_with('-') && text.trim_end().trim_end_matches('0').contains('0')
    });
}

#[test]
fn a_string_that_is_given_twice() {
    let schema = r#"s=string(1..99, "a-z"); n=1..9; t=s"#;
    always_gives(schema, &["ab\n1\nab\n"], |text| {
        let last = text.lines().last().unwrap();
        !last.chars().rev().eq(last.chars())
    });
}

#[test]
fn a_line_that_only_some_rounds_have() {
    let schema = "q=1..99; repeat(q){ k=0..99; if(k%2==1){ a[k]=1..99 } else { x=-9..9 } }";
    always_gives(schema, &["1\n3\n1 2 1\n"], |text| {
        text.lines().any(|line| !numbers(line).is_sorted())
    });
}

const STACK: &str = "q=1..2e4; let k=0; repeat(q){ 1 x=1..1e9 let k=k+1 | 2 i=1..k let k=k-1 }";

/// Whether an element other than the top one is removed, with `least` or more on the stack.
fn removes_below_the_top(input: &mut Tokens<'_>, least: i64) -> bool {
    let mut depth = 0;
    (0..input.count()).any(|_| {
        let (is_push, place) = (input.number() == 1, input.number());
        depth += if is_push { 1 } else { -1 };
        !is_push && place <= depth && depth + 1 >= least
    })
}

#[test]
fn a_stack_that_never_runs_empty() {
    let least = "4\n1 1\n1 1\n1 1\n2 1\n";
    let bug: Bug<'_> = &|input| removes_below_the_top(input, 3);
    always_gives(STACK, &[least], |text| fails(bug, text));
    assert_eq!(from_largest(STACK, Shape::Random, bug).best, least);
}

#[test]
fn ordered_edges_that_meet_at_their_ends() {
    let schema = "n=1..1000 m=0..2000; graph(1..n, m, ordered)";
    always_gives(schema, &["3 2\n1 3\n2 3\n"], |text| {
        let ends: Vec<_> = text.lines().skip(1).map(|line| numbers(line)[1]).collect();
        ends.iter().enumerate().any(|(at, end)| ends[..at].contains(end))
    });
}

#[test]
fn a_greedy_matching_in_a_bipartite_graph() {
    let schema = "n=1..1000 m=0..2000; graph(1..n, m, bipartite)";
    shrinks_to(schema, "4 3\n1 2\n1 3\n2 4\n", 0, &|input| {
        let (len, edges) = (input.count(), input.count());
        let edges = input.pairs(edges);
        let matched = |edges: &mut dyn Iterator<Item = &(usize, usize)>| {
            let mut is_free = vec![true; len];
            let take = |&&(u, v): &&(usize, usize)| {
                let are_free = is_free[u] && is_free[v];
                (is_free[u], is_free[v]) = (is_free[u] && !are_free, is_free[v] && !are_free);
                are_free
            };
            edges.filter(take).count()
        };
        matched(&mut edges.iter()) < matched(&mut edges.iter().rev())
    });
}

#[test]
fn a_rooted_tree_whose_parent_has_the_greater_number() {
    let schema = "n=1..2e4; tree(1..n, rooted)";
    let bug: Bug<'_> = &|input| {
        let len = input.count();
        input.pairs(len - 1).iter().any(|(parent, child)| parent > child)
    };
    always_gives(schema, &["3\n1 3\n3 2\n"], |text| fails(bug, text));
    assert_eq!(from_largest(schema, Shape::Random, bug).best, "3\n1 3\n3 2\n");
}

#[test]
fn a_prime_whose_square_overflows() {
    let schema = "n=1..100; repeat(n){ p=2..1e18 where prime(p) }";
    always_gives(schema, &["1\n46349\n"], |text| numbers(text).iter().any(|&p| p > 46_340));
}

#[test]
fn coprime_numbers_that_are_both_composite() {
    let is_composite = |number: i64| [2, 3, 5, 7].iter().any(|&d| number > d && number % d == 0);
    let schema = "a=1..1e9 b=1..1e9 where gcd(a, b)==1";
    always_gives(schema, &["4 9\n", "9 4\n"], |text| numbers(text).into_iter().all(is_composite));
}

#[test]
fn a_box_whose_sides_multiply_to_a_limit() {
    let schema = "k=1..20; a[k]=1..1000 where product(a)<=1e5";
    always_gives(schema, &["3\n2 2 2\n"], |text| {
        numbers(text)[1..].iter().filter(|&&side| side > 1).count() > 2
    });
}

#[test]
fn values_with_a_limit_on_their_mean() {
    let schema = "n=1..1000; a[n]=0..100 where mean(a)<=10";
    always_gives(schema, &["3\n0 0 21\n"], |text| numbers(text)[1..].iter().any(|&a| a > 20));
}

#[test]
fn brackets_of_two_kinds_inside_each_other() {
    let schema = r#"s=string(2..2e4, "()[]") where balanced(s)"#;
    let bug: Bug<'_> = &|input| input.word().contains("([(");
    always_gives(schema, &["([()])\n"], |text| fails(bug, text));
    assert_eq!(from_largest(schema, Shape::Path, bug).best, "([()])\n");
}

#[test]
fn a_convex_polygon_that_is_taken_for_a_quadrilateral() {
    let schema = "n=3..1000; repeat(n){ x=-1e9..1e9 y=-1e9..1e9 } where convex(x, y)";
    let schema = parse(schema);
    let has_five = |text: &str| numbers(text)[0] > 4;
    for start in starts(&schema, &has_five) {
        let best = shrunk(&schema, &start, has_five).best;
        let is_small = numbers(&best)[1..].iter().all(|coordinate| coordinate.abs() <= 3);
        assert!(length(&best) == 11 && is_small, "from\n{start:.300}\nto\n{best}");
    }
}

#[test]
fn a_further_guarantee_is_kept() {
    let guarantees = ["increasing(a) and n>=3".into()];
    let schema =
        crate::schema::Schema::parse_with_guarantees("n=1..99; a[n]=1..1e9", &[], &guarantees);
    assert_eq!(shrunk(&schema.unwrap(), "5\n3 80 900 901 7000\n", |_| true).best, "3\n1 2 3\n");
}

#[test]
fn a_count_of_an_empty_array_and_of_twice_as_many_rounds() {
    let schema = parse("n=1..9 k=2..5; w[n]=1..9; a[k-2]=1..9; repeat(2*k){ v=1..n }");
    let start = "5 2\n1 2 3 4 5\n\n1\n3\n4\n5\n";
    let best = shrunk(&schema, start, |text| Tokens::new(text).number() >= 3).best;
    assert_eq!(best, "3 2\n1 1 1\n\n1\n1\n1\n1\n");
}
