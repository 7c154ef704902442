//! Overflows, ties, range queries, state left from the case before, and greedy choices.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{Tokens, shrinks_to};

const SIGNED: &str = "n=1..2e5; a[n]=-1e9..1e9";
const POSITIVE: &str = "n=1..2e5; a[n]=1..1e9";
const QUERIES: &str = "n=1..1e5 q=1..1e5; a[n]=1..1e9; repeat(q){ l=1..n r=l..n }";
const CASES: &str = "t=1..1e4; cases(t){ n=1..2e5; a[n]=0..1e9 } where sum(n)<=2e5";

fn overflows(value: i64) -> bool {
    i32::try_from(value).is_err()
}

#[test]
fn a_sum_that_overflows() {
    shrinks_to(SIGNED, "3\n147483648 1000000000 1000000000\n", 0, &|input| {
        overflows(input.array().iter().sum())
    });
}

#[test]
fn a_best_subarray_that_overflows() {
    shrinks_to(SIGNED, "3\n147483648 1000000000 1000000000\n", 0, &|input| {
        let mut ending_here = 0;
        input.array().iter().any(|value| {
            ending_here = value + ending_here.max(0);
            overflows(ending_here)
        })
    });
}

#[test]
fn a_product_of_neighbours_that_overflows() {
    shrinks_to(POSITIVE, "2\n3 715827883\n", 0, &|input| {
        input.array().windows(2).any(|pair| overflows(pair[0] * pair[1]))
    });
}

#[test]
fn a_weighted_sum_that_overflows() {
    let schema = "n=1..1e5; repeat(n){ price=1..3e4 amount=1..3e4 }";
    shrinks_to(schema, "3\n30000 30000\n30000 30000\n30000 30000\n", 0, &|input| {
        overflows((0..input.count()).map(|_| input.number() * input.number()).sum())
    });
}

#[test]
fn the_last_of_tied_maxima() {
    shrinks_to(SIGNED, "2\n0 0\n", 0, &|input| {
        let values = input.array();
        values.iter().filter(|&value| Some(value) == values.iter().max()).count() > 1
    });
}

#[test]
fn a_rise_that_counts_ties() {
    let longest = |values: &[i64], goes_before: fn(&i64, &i64) -> bool| {
        let mut ends: Vec<i64> = Vec::new();
        for value in values {
            let at = ends.partition_point(|end| goes_before(end, value));
            ends.splice(at..ends.len().min(at + 1), [*value]);
        }
        ends.len()
    };
    shrinks_to(POSITIVE, "2\n1 1\n", 0, &|input| {
        let values = input.array();
        longest(&values, i64::lt) != longest(&values, i64::le)
    });
}

#[test]
fn a_ranking_that_breaks_ties_the_wrong_way() {
    let schema =
        r#"n=1..1e5; repeat(n){ name=string(1..8, "a-z") score=0..100 } where distinct(name)"#;
    shrinks_to(schema, "2\nb 0\na 0\n", 0, &|input| {
        let mut rows: Vec<_> = (0..input.count()).map(|_| (input.word(), input.number())).collect();
        rows.sort_by_key(|row| row.1);
        !rows.is_sorted_by_key(|row| (row.1, row.0))
    });
}

#[test]
fn two_nearest_values_that_tie() {
    let schema = "n=1..1e5 x=0..1e9; a[n]=0..1e9 where increasing(a)";
    shrinks_to(schema, "2 1\n0 2\n", 0, &|input| {
        let (len, wanted) = (input.count(), input.number());
        input.numbers(len).windows(2).any(|pair| pair[0] + pair[1] == 2 * wanted)
    });
}

fn any_query(input: &mut Tokens<'_>, fails: impl Fn(&[i64], usize, usize) -> bool) -> bool {
    let (len, queries) = (input.count(), input.count());
    let values = input.numbers(len);
    input.pairs(queries).into_iter().any(|(left, right)| fails(&values, left, right))
}

#[test]
fn a_range_minimum_without_its_right_end() {
    shrinks_to(QUERIES, "2 1\n2 1\n1 2\n", 0, &|input| {
        any_query(input, |a, l, r| l < r && a[l..r].iter().min() != a[l..=r].iter().min())
    });
}

#[test]
fn a_range_maximum_that_starts_one_early() {
    shrinks_to(QUERIES, "2 1\n2 1\n2 2\n", 0, &|input| {
        any_query(input, |a, l, r| l > 0 && a[l - 1..=r].iter().max() != a[l..=r].iter().max())
    });
}

#[test]
fn a_sparse_table_whose_halves_do_not_meet() {
    shrinks_to(QUERIES, "3 1\n2 1 2\n1 3\n", 2, &|input| {
        any_query(input, |a, l, r| {
            let width = 1 << (r - l + 1).ilog2().saturating_sub(1);
            a[l..l + width].iter().chain(&a[r + 1 - width..=r]).min() != a[l..=r].iter().min()
        })
    });
}

#[test]
fn a_range_update_that_stops_one_short() {
    let schema = "n=1..1e5 q=1..1e5; a[n]=0..1e9
        repeat(q){ 1 l=0..n-1 r=0..n-1 x=1..1e9 where l<=r | 2 v=0..n-1 }";
    shrinks_to(schema, "2 2\n0 0\n1 0 1 1\n2 1\n", 0, &|input| {
        let (len, queries) = (input.count(), input.count());
        input.numbers(len);
        let mut is_wrong = vec![false; len];
        (0..queries).any(|_| match (input.count(), input.count()) {
            (1, left) => {
                let (right, _) = (input.count(), input.number());
                is_wrong[right] |= left < right;
                false
            }
            (_, at) => is_wrong[at],
        })
    });
}

#[test]
fn a_window_that_misses_the_last_start() {
    shrinks_to("n=1..1e5 k=1..n; a[n]=-1e9..1e9", "2 1\n0 1\n", 0, &|input| {
        let (len, width) = (input.count(), input.count());
        let values = input.numbers(len);
        let sums: Vec<i64> = values.windows(width).map(|window| window.iter().sum()).collect();
        sums.len() > 1 && sums.iter().max() != sums[..sums.len() - 1].iter().max()
    });
}

#[test]
fn a_maximum_left_from_the_case_before() {
    shrinks_to(CASES, "2\n1\n1\n1\n0\n", 0, &|input| {
        !(0..input.count()).map(|_| input.array().into_iter().max()).is_sorted()
    });
}

#[test]
fn a_set_left_from_the_case_before() {
    shrinks_to(CASES, "2\n1\n0\n1\n0\n", 0, &|input| {
        let mut seen = HashSet::new();
        (0..input.count()).any(|_| {
            HashSet::<i64>::from_iter(input.array()).into_iter().any(|value| !seen.insert(value))
        })
    });
}

#[test]
fn an_element_left_past_the_end_of_a_shorter_case() {
    shrinks_to("cases{ n=1..1000; a[n]=1..1e9 } until 0", "2\n1 2\n1\n1\n0\n", 0, &|input| {
        let mut buffer = [0; 1001];
        let mut cases =
            std::iter::repeat_with(|| input.array()).take_while(|case| !case.is_empty());
        cases.any(|case| {
            buffer[..case.len()].copy_from_slice(&case);
            buffer[case.len()] > buffer[case.len() - 1]
        })
    });
}

#[test]
fn a_knapsack_filled_by_ratio() {
    let schema = "n=1..100 W=1..300; repeat(n){ w=1..W v=1..1e6 }";
    shrinks_to(schema, "2 2\n1 1\n2 2\n", 0, &|input| {
        let (len, mut room) = (input.count(), input.count());
        let mut items: Vec<_> = (0..len).map(|_| (input.count(), input.count())).collect();
        let mut best = vec![0; room + 1];
        for &(weight, value) in &items {
            (weight..=room).rev().for_each(|at| best[at] = best[at].max(best[at - weight] + value));
        }
        items.sort_by(|a, b| (b.1 * a.0).cmp(&(a.1 * b.0)));
        let (optimum, mut total) = (best[room], 0);
        for (weight, value) in items {
            if weight <= room {
                (room, total) = (room - weight, total + value);
            }
        }
        total != optimum
    });
}

#[test]
fn change_given_by_the_largest_coin() {
    let schema = "n=1..30 x=1..500; c[n]=2..500 where distinct(c)";
    shrinks_to(schema, "2 6\n3 4\n", 1, &|input| {
        let (len, amount) = (input.count(), input.count());
        let mut coins: Vec<_> = (0..len).map(|_| input.count()).chain([1]).collect();
        coins.sort_unstable();
        let (mut best, mut greedy) = (vec![0], vec![0]);
        for sum in 1..=amount {
            let fitting = &coins[..coins.partition_point(|&coin| coin <= sum)];
            best.push(1 + fitting.iter().map(|coin| best[sum - coin]).min().unwrap());
            greedy.push(1 + greedy[sum - fitting[fitting.len() - 1]]);
        }
        best[amount] != greedy[amount]
    });
}

#[test]
fn intervals_taken_shortest_first() {
    shrinks_to("n=1..1e5; repeat(n){ l=1..1e9 r=l..1e9 }", "3\n2 3\n1 2\n3 4\n", 2, &|input| {
        let len = input.count();
        let mut intervals = input.pairs(len);
        let mut taken = |key: fn(&(usize, usize)) -> usize| {
            intervals.sort_by_key(key);
            let mut taken: Vec<(usize, usize)> = Vec::new();
            for &(left, right) in &intervals {
                if taken.iter().all(|other| other.1 < left || right < other.0) {
                    taken.push((left, right));
                }
            }
            taken.len()
        };
        taken(|(left, right)| right - left) != taken(|interval| interval.1)
    });
}

#[test]
fn two_piles_filled_largest_first() {
    shrinks_to("n=1..14; a[n]=1..1000", "5\n2 2 2 3 3\n", 1, &|input| {
        let mut values = input.array();
        values.sort_by_key(|&value| Reverse(value));
        let mut gaps = HashSet::from([0i64]);
        for value in &values {
            gaps = gaps.iter().flat_map(|gap| [gap + value, (gap - value).abs()]).collect();
        }
        gaps.into_iter().min() != Some(values.iter().fold(0, |gap, value| (gap - value).abs()))
    });
}

#[test]
fn the_better_end_taken_in_a_game() {
    shrinks_to("n=1..30; a[2*n]=1..1e9", "2\n1 1 3 2\n", 0, &|input| {
        let len = 2 * input.count();
        let values = input.numbers(len);
        let (mut best, mut greedy) = (vec![0; len + 1], vec![0; len + 1]);
        for width in 1..=len {
            for at in 0..=len - width {
                let (left, right) = (values[at], values[at + width - 1]);
                best[at] = (left - best[at + 1]).max(right - best[at]);
                greedy[at] = if left >= right { left - greedy[at + 1] } else { right - greedy[at] };
            }
        }
        best[0] != greedy[0]
    });
}

#[test]
fn a_permutation_with_a_pattern() {
    shrinks_to("n=1..2e5; p[n]=1..n where distinct(p)", "4\n2 4 1 3\n", 0, &|input| {
        input.array().windows(4).any(|w| w[2] < w[0] && w[0] < w[3] && w[3] < w[1])
    });
}

#[test]
fn a_permutation_with_a_cycle_of_three() {
    shrinks_to("n=1..2e5; p[n]=0..n-1 where distinct(p)", "3\n1 2 0\n", 0, &|input| {
        let next = input.array();
        (0..next.len()).any(|at| next[next[at] as usize] != at as i64)
    });
}

#[test]
fn a_sum_that_is_given_first() {
    shrinks_to("n=1..1e5 s=1..1e6; a[n]=1..1e6 where sum(a)==s", "3 4\n1 2 1\n", 0, &|input| {
        let (len, _) = (input.count(), input.number());
        input.numbers(len).windows(3).any(|w| w[0] < w[1] && w[1] > w[2])
    });
}

#[test]
fn a_count_that_another_divides() {
    shrinks_to("n=1..1e5 k=1..n where n%k==0; a[n]=1..1000", "4 2\n1 1 1 2\n", 0, &|input| {
        let (len, width) = (input.count(), input.count());
        let values = input.numbers(len);
        width > 1 && values.chunks(width).any(|row| row != &values[..width])
    });
}

#[test]
fn decimals_that_do_not_add_up_in_binary() {
    shrinks_to("n=1..1e5; x[n]=decimal(0..100, 3)", "2\n0.100 0.200\n", 0, &|input| {
        let values: Vec<f64> = (0..input.count()).map(|_| input.word().parse().unwrap()).collect();
        let exact: f64 = values.iter().map(|value| (value * 1000.0).round()).sum();
        values.iter().sum::<f64>() != exact / 1000.0
    });
}
