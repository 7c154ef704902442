//! Arrays that are read in rows of `k`, rows in which one value must occur exactly once, and tables
//! in which each does.

use super::sizes::from_largest;
use super::{Bug, Outcome, Tokens, fails, length, parse, shrinks_to, shrunk, starts};
use crate::schema::generate::Shape;

const COLUMNS: &str = "n=1..100000 k=1..n where n%k==0; a[n]=1..1000";
const JUMPS: &str = "n=1..100 m=1..100; repeat(n){ a[m]=-200..200 where count(a, 0)==1 }";

/// From every start, `bug` shrinks to an input that `is_small` accepts.
#[track_caller]
fn always_shrinks(schema: &str, bug: Bug<'_>, is_small: impl Fn(&[i64]) -> bool) {
    let schema = parse(schema);
    for start in starts(&schema, &|text| fails(bug, text)) {
        let best = shrunk(&schema, &start, |text| fails(bug, text)).best;
        let numbers: Vec<_> = best.split_whitespace().map(|token| token.parse().unwrap()).collect();
        assert!(is_small(&numbers), "from\n{start:.300}\nto\n{best}");
    }
}

fn column_totals(values: &[i64], width: usize) -> Vec<i64> {
    (0..width).map(|column| values[column..].iter().step_by(width).sum()).collect()
}

fn table(input: &mut Tokens<'_>) -> (Vec<i64>, usize) {
    let (len, width) = (input.count(), input.count());
    (input.numbers(len), width)
}

fn first_least(values: impl IntoIterator<Item = i64>) -> Option<usize> {
    values.into_iter().enumerate().min_by_key(|&(_, value)| value).map(|(at, _)| at)
}

#[test]
fn columns_that_tie() {
    let bug: Bug<'_> = &|input| {
        let (values, width) = table(input);
        let totals = column_totals(&values, width);
        totals.iter().filter(|&total| Some(total) == totals.iter().min()).count() > 1
    };
    always_shrinks(COLUMNS, bug, |numbers| numbers == [2, 2, 1, 1]);
}

#[test]
fn a_table_without_its_last_value() {
    let bug: Bug<'_> = &|input| {
        let (values, width) = table(input);
        let totals = |len| first_least(column_totals(&values[..len], width));
        totals(values.len()) != totals(values.len() - 1)
    };
    always_shrinks(COLUMNS, bug, |numbers| numbers == [2, 2, 1, 1]);
}

#[test]
fn column_totals_that_overflow() {
    let bug: Bug<'_> = &|input| {
        let (values, width) = table(input);
        let totals = column_totals(&values, width);
        first_least(totals.iter().map(|&total| (total as i16).into())) != first_least(totals)
    };
    for (len, width) in [(200, 2), (3000, 5), (4096, 64), (5000, 8), (6000, 3)] {
        let schema = format!("n=1..{len} k=1..{width} where n%k==0; a[n]=1..1000");
        let schema = parse(&schema);
        let mut rng = fastrand::Rng::with_seed(len);
        let inputs = std::iter::repeat_with(|| {
            let high = rng.u32(300..=1000);
            let values: Vec<_> = (0..len).map(|_| rng.u32(1..=high).to_string()).collect();
            format!("{len} {width}\n{}\n", values.join(" "))
        });
        for start in inputs.filter(|text| fails(bug, text)).take(2) {
            let Outcome { best, runs } = shrunk(&schema, &start, |text| fails(bug, text));
            assert!(runs < 15_000, "{runs} runs from {len} {width}");
            assert!((68..=82).contains(&length(&best)), "from {len} {width} to {best:.300}");
        }
    }
}

/// The first row with the greatest score. Its 0 stands for what makes the row's sum 0, unless
/// `ignores_zero`. The score is the sum of the row's prefix sums, divided by `divisor`.
fn best_row(rows: &[Vec<i64>], ignores_zero: bool, divisor: i64) -> Option<usize> {
    first_least(rows.iter().map(|row| {
        let unknown = if ignores_zero { 0 } else { -row.iter().sum::<i64>() };
        let jumps = row.iter().map(|&jump| if jump == 0 { unknown } else { jump });
        -(jumps.rev().zip(1..).map(|(jump, times)| jump * times).sum::<i64>() / divisor)
    }))
}

fn rows(input: &mut Tokens<'_>) -> Vec<Vec<i64>> {
    let (height, width) = (input.count(), input.count());
    (0..height).map(|_| input.numbers(width)).collect()
}

fn is_two_by_two(numbers: &[i64], limit: i64) -> bool {
    numbers.starts_with(&[2, 2]) && numbers.iter().all(|number| number.abs() <= limit)
}

#[test]
fn rows_whose_zero_is_taken_at_face_value() {
    let bug: Bug<'_> = &|input| {
        let rows = rows(input);
        best_row(&rows, true, 1) != best_row(&rows, false, 1)
    };
    always_shrinks(JUMPS, bug, |numbers| is_two_by_two(numbers, 2));
}

#[test]
fn rows_compared_by_a_truncated_mean() {
    let bug: Bug<'_> = &|input| {
        let rows = rows(input);
        best_row(&rows, false, rows[0].len() as i64) != best_row(&rows, false, 1)
    };
    always_shrinks(JUMPS, bug, |numbers| is_two_by_two(numbers, 3));
}

#[test]
fn a_last_row_that_is_missed() {
    let schema = JUMPS.replace("100", "30");
    let bug: Bug<'_> = &|input| best_row(&rows(input), false, 1) == Some(29);
    let start: String = (0..30).map(|row| format!("{} 7 -3 0 9 {}\n", row + 1, -1 - row)).collect();
    let best = shrunk(&parse(&schema), &format!("30 6\n{start}"), |text| fails(bug, text)).best;
    assert!(best.starts_with("30 2\n"), "{best}");
}

#[test]
fn a_maze_keeps_its_start_and_its_goal() {
    let schema = r#"h=1..30 w=2..30; repeat(h){ row=string(w, ".#SG") }
        where count(row, "S")==1 and count(row, "G")==1"#;
    let bug: Bug<'_> = &|input| (0..input.numbers(2)[0]).any(|_| input.word().contains("G."));
    shrinks_to(schema, "1 3\nSG.\n", 1, bug);
    assert!(length(&from_largest(schema, Shape::Random, bug).best) <= 6);
}

#[test]
fn means_of_suffixes() {
    let schema = "cases{ n=1..100000; a[n]=-10000..10000 }";
    let any_case = |input: &mut Tokens<'_>, fails: &mut dyn FnMut(Vec<i64>) -> bool| {
        std::iter::from_fn(|| input.0.clone().next().map(|_| input.array())).any(fails)
    };
    let best_mean = |values: &[i64], mut sum: i64, mean: fn(i64, i64) -> f64| {
        let means = values.iter().rev().zip(1..).map(|(value, len)| {
            sum += value;
            mean(sum, len)
        });
        means.fold(f64::MIN, f64::max)
    };
    let exact = |sum, len| sum as f64 / len as f64;
    let in_single_precision: Bug<'_> = &|input| {
        any_case(input, &mut |values| {
            let single = best_mean(&values, 0, |sum, len| (sum as f32 / len as f32).into());
            ((single * 1e6).round() / 1e6 - best_mean(&values, 0, exact)).abs() > 1e-6
        })
    };
    always_shrinks(schema, in_single_precision, |numbers| {
        numbers.len() == 4 && numbers.iter().all(|number| number.abs() < 500)
    });
    let keeps_its_sum: Bug<'_> = &|input| {
        let mut sum = 0;
        any_case(input, &mut |values| {
            let is_wrong = best_mean(&values, sum, exact) != best_mean(&values, 0, exact);
            sum += values.iter().sum::<i64>();
            is_wrong
        })
    };
    always_shrinks(schema, keeps_its_sum, |numbers| numbers == [1, 1, 1, 0]);
}

#[test]
fn a_table_that_is_a_permutation() {
    let schema = parse("n=1..500 m=1..500; repeat(n){ a[m]=1..n*m } where distinct(a)");
    let start = "6 5\n29 1 11 15 18\n27 30 16 25 26\n2 12 17 20 21\n3 5 8 9 13\n4 6 19 22 24\n7 10 14 23 28\n";
    let bug: Bug<'_> = &|input| {
        let (rows, columns) = (input.count(), input.count());
        let cells = input.numbers(rows * columns);
        rows.min(columns) >= 3 && cells[columns + 1] == cells.len() as i64 && cells[0] > cells[1]
    };
    let best = shrunk(&schema, start, |text| fails(bug, text)).best;
    assert!(best.starts_with("3 3\n"), "{best}");
}
