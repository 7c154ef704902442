//! Planted bugs, a few for each reason why plain random inputs miss one.

use std::collections::{BTreeMap, BTreeSet};

use super::Cause::{
    self, Cases, Corner, Magnitudes, RareAnswer, Sample, SlowStart, Threshold, Words,
};
use super::{Bug, Run, Tokens};
use crate::tests::shrink::graphs::{distances, neighbours, tree};

const fn bug(
    cause: Cause,
    name: &'static str,
    schema: &'static str,
    run: fn(&mut Tokens<'_>) -> Run,
) -> Bug {
    Bug { cause, name, schema, run, samples: &[], source: "" }
}

/// The program prints `answer`, unless it fails.
fn unless(fails: bool, answer: impl ToString) -> Run {
    if fails { Run::Wrong } else { Run::Right(answer.to_string()) }
}

fn compare<T: PartialEq + ToString>(right: T, found: T) -> Run {
    unless(right != found, found)
}

fn graph(input: &mut Tokens<'_>) -> Vec<Vec<usize>> {
    let (len, edges) = (input.count(), input.count());
    neighbours(len, &input.pairs(edges))
}

/// The sizes of the components that have an edge.
fn components(lists: &[Vec<usize>]) -> Vec<usize> {
    let mut sizes = BTreeMap::new();
    for vertex in (0..lists.len()).filter(|&vertex| !lists[vertex].is_empty()) {
        *sizes.entry(distances(lists, vertex).iter().position(Option::is_some)).or_insert(0) += 1;
    }
    sizes.into_values().collect()
}

fn any_case(input: &mut Tokens<'_>, fails: fn(&[i64]) -> bool) -> Run {
    let cases = input.count();
    unless((0..cases).any(|_| fails(&input.array())), cases)
}

const TARGET: &str = "n=1..1000 k=1..1e9; a[n]=1..1e9";
const NAMES: &str = r#"n=1..200; repeat(n){ s=string(1..20, "a-z") }"#;
const CASES: &str = "t=1..1000; cases(t){ n=1..2e4; a[n]=1..1e9 }; where sum(n)<=2e4";

#[rustfmt::skip]
pub(super) const ALL: &[Bug] = &[
    bug(Magnitudes, "a square root in floating point", "n=1..1e18", |input| {
        let number = input.number();
        compare(number.isqrt(), (number as f64).sqrt() as i64)
    }),
    bug(Magnitudes, "a middling capacity among tiny weights", TARGET, |input| {
        let (len, capacity) = (input.count(), input.number());
        let weights = input.numbers(len);
        unless((256..4096).contains(&capacity) && len > 2 && weights.iter().all(|&w| w < 8), len)
    }),
    bug(Magnitudes, "a large capacity that is exactly the total", TARGET, |input| {
        let (len, capacity) = (input.count(), input.number());
        let total: i64 = input.numbers(len).iter().sum();
        unless(total == capacity && len > 2 && capacity > 5000, total <= capacity)
    }),
    bug(Magnitudes, "a large value that is paired with itself", TARGET, |input| {
        let (len, target) = (input.count(), input.number());
        let values = input.numbers(len);
        let times = values.iter().filter(|&&value| 2 * value == target).count();
        unless(times == 1 && target > 5000, values.contains(&target))
    }),
    bug(Magnitudes, "a quotient in a narrow band", "a=1..1e9 b=1..1e9 c=1..1e9", |input| {
        let [a, b, c] = [(); 3].map(|()| input.number());
        unless((1000..4000).contains(&(a / b)) && b > 50 && c < 50, a / b + c)
    }),
    bug(Threshold, "a cube root in floating point", "n=1..1e18", |input| {
        let number = input.number();
        let root = (number as f64).cbrt() as i64;
        // The tests of small cubes have made it exact up to a million.
        let exact = (root - 1..=root + 1).rfind(|root| root.pow(3) <= number).unwrap();
        compare(exact, if number <= 1_000_000 { exact } else { root })
    }),
    bug(Threshold, "distances compared in floating point", "x=1..1e9 y=1..1e9 r=1..1e9", |input| {
        let [x, y, r] = [(); 3].map(|()| input.number());
        compare(x * x + y * y <= r * r, ((x * x + y * y) as f32).sqrt() <= r as f32 && x.max(y) < r)
    }),
    bug(Threshold, "a deadline that is just met", "n=1..100 d=1..1e9; repeat(n){ t=1e3..1e6 p=1..9 }", |input| {
        let (len, deadline) = (input.count(), input.number());
        let time: i64 = (0..len).map(|_| input.number() * input.number()).sum();
        unless(time == deadline && len > 2, time <= deadline)
    }),
    Bug {
        source: r#"if name == "null": continue"#,
        ..bug(Words, "a name that stands for none", NAMES, |input| {
            let names: Vec<_> = (0..input.count()).map(|_| input.word()).collect();
            compare(names.len(), names.iter().filter(|&&name| name != "null").count())
        })
    },
    Bug {
        source: r#"at = s.find("WUB");"#,
        ..bug(Words, "only the first separator is removed", r#"s=string(1..200, "A-Z")"#, |input| {
            let song = input.word();
            compare(song.replace("WUB", " "), song.replacen("WUB", " ", 1))
        })
    },
    Bug {
        source: "const int MOD = 998244353;",
        ..bug(Words, "a value that is the modulus", "n=1..1000; a[n]=1..1e9", |input| {
            let values = input.array();
            unless(values.contains(&998_244_353), values[0])
        })
    },
    Bug {
        source: "if (n <= 300) return by_table();",
        ..bug(Words, "a table that is one too short", "n=1..5000; a[n]=1..n where distinct(a)", |input| {
            let values = input.array();
            unless(values.len() == 300 && !values.is_sorted(), values[0])
        })
    },
    bug(Words, "a long name that is asked for again",
        r#"n=1..200 q=1..200; repeat(n){ s=string(1..20, "a-z") }; repeat(q){ t=string(1..20, "a-z") }"#,
        |input| {
            let (len, queries) = (input.count(), input.count());
            let names: Vec<_> = (0..len).map(|_| input.word()).collect();
            let found: Vec<_> = (0..queries).map(|_| input.word()).filter(|t| names.contains(t)).collect();
            let is_varied = |name: &&str| name.bytes().collect::<BTreeSet<_>>().len() > 4;
            unless(found.iter().any(is_varied), found.len())
        }),
    bug(Words, "a greedy colouring of a graph of names",
        r#"n=1..20 m=0..190; repeat(n){ s=string(1..10, "A-Za-z") }; where distinct(s)
           repeat(m){ u=string(1..10, "A-Za-z") v=string(1..10, "A-Za-z") where u!=v }"#,
        |input| {
            let (len, edges) = (input.count(), input.count());
            let names: Vec<_> = (0..len).map(|_| input.word()).collect();
            let vertex = |word: &str| names.iter().position(|&name| name == word);
            let ends: Option<Vec<_>> = (0..2 * edges).map(|_| vertex(input.word())).collect();
            let Some(ends) = ends else { return Run::Refused };
            let lists = neighbours(len, &ends.chunks(2).map(|it| (it[0], it[1])).collect::<Vec<_>>());
            let mut colours = Vec::new();
            for list in &lists {
                let is_free = |colour: &usize| list.iter().all(|&other| colours.get(other) != Some(colour));
                colours.push((0..len).find(is_free).unwrap());
            }
            // A forest needs only two.
            let (most, sizes) = (colours.into_iter().max().unwrap(), components(&lists));
            unless(most > 1 && sizes.iter().sum::<usize>() == edges + sizes.len(), most)
        }),
    bug(Words, "a stack that overflows if nothing clears it",
        r#"q=1..500; repeat(q){ op=word("push", "pop", "top", "clear", "swap") }"#,
        |input| {
            let (mut depth, mut deepest, mut tops) = (0, 0, 0);
            for _ in 0..input.count() {
                match input.word() {
                    "push" => depth += 1,
                    "pop" => depth = 0.max(depth - 1),
                    "clear" => depth = 0,
                    "top" if depth > 16 => tops += 1,
                    _ => {}
                }
                deepest = deepest.max(depth);
            }
            unless(tops > 8 && deepest > 32, depth)
        }),
    bug(RareAnswer, "an Euler circuit that ignores components", "n=1..60 m=0..100; graph(1..n, m)", |input| {
        let lists = graph(input);
        let is_even = lists.iter().all(|list| list.len() % 2 == 0);
        compare(is_even && components(&lists).len() <= 1, is_even)
    }),
    bug(RareAnswer, "a long way through a maze",
        r##"h=2..12 w=2..12; repeat(h){ s=string(w, ".#") }"##,
        |input| {
            let (height, width) = (input.count(), input.count());
            let cells: Vec<_> = (0..height).flat_map(|_| input.word().bytes()).collect();
            let steps = (0..cells.len()).flat_map(|at| [(at, at + width), (at, at + 1)]);
            let is_open = |&(a, b): &(usize, usize)| {
                b < cells.len() && [cells[a], cells[b]] == *b".." && (b - a == width || b % width > 0)
            };
            let lists = neighbours(cells.len(), &steps.filter(is_open).collect::<Vec<_>>());
            // It never steps up or to the left.
            match distances(&lists, 0)[cells.len() - 1] {
                Some(distance) => compare(distance, height + width - 2),
                None => Run::Right("no".into()),
            }
        }),
    bug(RareAnswer, "a validator that wants cliques", "n=1..60 m=0..100; graph(1..n, m)", |input| {
        let lists = graph(input);
        let sizes = components(&lists);
        if sizes.iter().map(|size| size * (size - 1)).sum::<usize>() != lists.concat().len() {
            return Run::Refused;
        }
        unless(sizes.len() > 1 && sizes.iter().any(|&size| size > 2), sizes.len())
    }),
    bug(RareAnswer, "a validator that wants circles apart",
        "n=1..100; repeat(n){ x=-1000..1000 y=-1000..1000 r=1..1000 }",
        |input| {
            let circles: Vec<_> = (0..input.count()).map(|_| input.numbers(3)).collect();
            let gap = |a: &[i64], b: &[i64]| ((a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)).isqrt() - a[2] - b[2];
            let pairs = circles.iter().enumerate().flat_map(|(at, a)| circles[..at].iter().map(move |b| (a, b)));
            match pairs.map(|(a, b)| gap(a, b)).min() {
                Some(..=0) => Run::Refused,
                least => unless(circles.len() > 6 && circles.iter().any(|c| c[2] > 100), least.unwrap_or(0)),
            }
        }),
    bug(Corner, "a short query across two blocks", "n=1..2e4 q=1..50; repeat(q){ l=1..n r=l..n }", |input| {
        let (_, queries) = (input.count(), input.count());
        let is_short = |&(l, r): &(usize, usize)| l > 1000 && r - l < 8 && l / 64 != r / 64;
        unless(input.pairs(queries).iter().any(is_short), queries)
    }),
    bug(Corner, "a long array of zeros", "n=1..5000; a[n]=-1e9..1e9", |input| {
        let values = input.array();
        unless(values.len() > 1000 && values.iter().all(|&value| value == 0), values[0])
    }),
    bug(Corner, "one tiny triple", "a=0..1e9 b=0..1e9 c=0..1e9", |input| {
        let values = input.numbers(3);
        unless(values == [3, 0, 2], values.iter().sum::<i64>())
    }),
    bug(Corner, "one number below 100", "n=1..1e18", |input| {
        let number = input.number();
        unless(number == 87, number)
    }),
    bug(Corner, "one tiny array", "n=1..1000; a[n]=1..1e9", |input| {
        let values = input.array();
        unless(values == [2, 1, 4, 1], values[0])
    }),
    bug(Corner, "one small size with the greatest values", "n=1..1000 k=1..1e9; a[n]=1..1e9", |input| {
        let values = input.numbers(3);
        unless(values == [1, 1_000_000_000, 1_000_000_000], values[2])
    }),
    bug(Corner, "a table that is too narrow", "n=1..5000 m=1..5000 where n*m<=1e5; a[n]=0..1; b[m]=0..1", |input| {
        let (rows, columns) = (input.count(), input.count());
        unless(rows >= 19 && columns > 4900, rows)
    }),
    bug(Corner, "a deep recursion in an open maze", r##"n=1..200 m=1..200; repeat(n){ s=string(m, "#.GS") }"##, |input| {
        let (rows, _) = (input.count(), input.count());
        let open: usize = (0..rows).map(|_| input.word().matches('.').count()).sum();
        unless(open > 30_000, open)
    }),
    bug(Corner, "a scan for items that are not there",
        r#"n=1..2000 q=1..2000; repeat(n){ s=string(1..8, "a-z") }; repeat(q){ t=string(1, "a-z") }"#,
        |input| {
            let (len, queries) = (input.count(), input.count());
            let text: String = (0..len).map(|_| input.word()).collect();
            let steps: usize = (0..queries).map(|_| text.find(input.word()).unwrap_or(text.len())).sum();
            unless(steps > 25_000_000, steps)
        }),
    bug(Corner, "a loop over the gap between two arrays", "n=1..5000 h=1..1e9; a[n]=0..h; b[n]=0..h", |input| {
        let (len, height) = (input.count(), input.number());
        let (floors, ceilings) = (input.numbers(len), input.numbers(len));
        let steps: i64 = floors.iter().zip(ceilings).map(|(a, b)| 0.max(height - a - b)).sum();
        unless(steps > 2_000_000_000_000, steps)
    }),
    bug(Cases, "quadratic on a falling array", CASES, |input| {
        any_case(input, |values| values.len() > 10_000 && values.is_sorted_by(|a, b| a > b))
    }),
    bug(Cases, "one order of six values", CASES, |input| {
        any_case(input, |values| match *values {
            [a, b, c, d, e, f] => [c, e, a, f, b, d].is_sorted_by(|x, y| x < y),
            _ => false,
        })
    }),
    bug(SlowStart, "a sum that overflows at full size", "n=1..2e4; a[n]=1..2e5", |input| {
        let sum: i64 = input.array().iter().sum();
        compare(sum, (sum as i32).into())
    }),
    bug(SlowStart, "a recursion down a path", "n=1..2e4; tree(1..n)", |input| {
        let depth = distances(&tree(input), 0).into_iter().flatten().max().unwrap_or(0);
        unless(depth > 5000, depth)
    }),
    bug(SlowStart, "quadratic on a falling array", CASES, |input| {
        any_case(input, |values| values.len() > 10_000 && values.is_sorted_by(|a, b| a > b))
    }),
    Bug {
        samples: &["2\n2023-11-05\n1999-02-28\n"],
        ..bug(Sample, "a date that is like a sample's", r#"n=1..50; repeat(n){ d=string(10, "0-9-") }"#, |input| {
            let date = |text: &str| {
                let parts: Vec<_> = text.split('-').collect();
                let lens: Vec<_> = parts.iter().map(|part| part.len()).collect();
                let number = |at: usize| parts[at].parse::<u32>().unwrap();
                (lens == [4, 2, 2] && (1..=12).contains(&number(1)) && (1..=28).contains(&number(2)))
                    .then(|| (number(1), number(2)))
            };
            let dates: Option<Vec<_>> = (0..input.count()).map(|_| date(input.word())).collect();
            // With a leading zero, 08 and 09 are read as octal.
            dates.map_or(Run::Refused, |dates| unless(dates.iter().any(|d| d.0 == 8 || d.0 == 9), dates[0].1))
        })
    },
    Bug {
        samples: &["5\n17 24 1 8 15\n23 5 7 14 16\n4 6 13 20 22\n10 12 19 21 3\n11 18 25 2 9\n"],
        ..bug(Sample, "a square whose columns go unchecked", "n=1..30; repeat(n){ a[n]=1..n*n }; where distinct(a)", |input| {
            let len = input.count();
            let cells = input.numbers(len * len);
            let is_right = |sum: i64| 2 * sum as usize == len * (len * len + 1);
            let rows = cells.chunks(len).all(|row| is_right(row.iter().sum()));
            let columns = (0..len).all(|column| is_right(cells[column..].iter().step_by(len).sum()));
            // Squares of up to 3 are looked up in a table.
            compare(rows && columns, rows && (columns || len > 3))
        })
    },
];
