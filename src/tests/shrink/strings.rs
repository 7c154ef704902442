//! Strings that need repeats, and the borders of grids.

use super::{Tokens, shrinks_to};

const SEARCH: &str = r#"s=string(1..1e6, "a-z"); t=string(1..len(s), "a-z")"#;
const GRID: &str = r#"n=1..1000 m=1..1000; repeat(n){ s=string(m, ".#") }"#;

#[test]
fn occurrences_that_overlap() {
    shrinks_to(SEARCH, "aaa\naa\n", 0, &|input| {
        let (text, word) = (input.word(), input.word());
        let all = text.as_bytes().windows(word.len()).filter(|part| *part == word.as_bytes());
        all.count() != text.matches(word).count()
    });
}

#[test]
fn a_prefix_function_that_falls_back_to_nothing() {
    let borders = |text: &[u8], falls_back: bool| {
        let mut borders = vec![0; text.len()];
        for at in 1..text.len() {
            let mut len = borders[at - 1];
            while len > 0 && text[at] != text[len] {
                len = if falls_back { borders[len - 1] } else { 0 };
            }
            borders[at] = len + usize::from(text[at] == text[len]);
        }
        borders
    };
    shrinks_to(r#"n=1..1e6; s=string(n, "a-c")"#, "6\naabaaa\n", 2, &|input| {
        let (_, text) = (input.count(), input.word().as_bytes());
        borders(text, true) != borders(text, false)
    });
}

#[test]
fn a_palindrome_of_even_length() {
    shrinks_to(r#"s=string(1..1e6, "a-z")"#, "abba\n", 0, &|input| {
        input.word().as_bytes().windows(4).any(|w| w[0] == w[3] && w[1] == w[2] && w[0] != w[1])
    });
}

#[test]
fn a_run_whose_length_has_two_digits() {
    shrinks_to(r#"s=string(1..1e6, "a-z")"#, "aaaaaaaaaa\n", 0, &|input| {
        input.word().as_bytes().chunk_by(u8::eq).any(|run| run.len() >= 10)
    });
}

#[test]
fn words_joined_in_sorted_order() {
    shrinks_to(r#"n=1..1e4; w[n]=string(1..20, "a-z")"#, "2\nb ba\n", 1, &|input| {
        let mut words: Vec<_> = (0..input.count()).map(|_| input.word()).collect();
        words.sort_unstable();
        words.windows(2).any(|pair| pair.concat() > [pair[1], pair[0]].concat())
    });
}

#[test]
fn brackets_that_are_only_counted() {
    let schema = r#"n=1..1e5; s=string(2*n, "()") where count(s, "(")==n"#;
    shrinks_to(schema, "2\n())(\n", 0, &|input| {
        let (_, text) = (input.count(), input.word());
        let mut depth = 0;
        text.starts_with('(')
            && text.bytes().any(|byte| {
                depth += if byte == b'(' { 1 } else { -1 };
                depth < 0
            })
    });
}

#[test]
fn a_word_removed_from_a_set_that_held_it_twice() {
    let schema = r#"q=1..1e5; repeat(q){ op=word("add", "del", "ask") key=string(1..3, "ab") }"#;
    shrinks_to(schema, "4\nadd a\nadd a\ndel a\nask a\n", 0, &|input| {
        let mut keys = std::collections::HashMap::<&str, (u32, bool)>::new();
        (0..input.count()).any(|_| {
            let (operation, (count, is_in)) = (input.word(), keys.entry(input.word()).or_default());
            match operation {
                "add" => (*count, *is_in) = (*count + 1, true),
                "del" => (*count, *is_in) = (count.saturating_sub(1), false),
                _ => return (*count > 0) != *is_in,
            }
            false
        })
    });
}

fn grid<'a>(input: &mut Tokens<'a>) -> Vec<&'a [u8]> {
    let (rows, _) = (input.count(), input.count());
    (0..rows).map(|_| input.word().as_bytes()).collect()
}

/// The regions of `.`, in which `joins` says whether a cell touches the one after it in memory.
fn regions(rows: &[&[u8]], joins: impl Fn(usize) -> bool) -> usize {
    let (width, mut cells) = (rows[0].len(), rows.concat());
    let is_region = |start: &usize| {
        let (is_new, mut stack) = (cells[*start] == b'.', vec![*start]);
        while let Some(at) = stack.pop() {
            if cells.get(at) == Some(&b'.') {
                cells[at] = b'#';
                stack.extend([at + width, at.wrapping_sub(width)]);
                stack.extend(joins(at).then_some(at + 1));
                stack.extend(at.checked_sub(1).filter(|&before| joins(before)));
            }
        }
        is_new
    };
    (0..rows.len() * width).filter(is_region).count()
}

#[test]
fn a_fill_that_wraps_round_the_edge() {
    shrinks_to(GRID, "2 2\n#.\n.#\n", 2, &|input| {
        let rows = grid(input);
        regions(&rows, |at| (at + 1) % rows[0].len() != 0) != regions(&rows, |_| true)
    });
}

#[test]
fn a_fill_that_does_not_move_along_the_last_row() {
    shrinks_to(GRID, "2 2\n##\n..\n", 0, &|input| {
        let rows = grid(input);
        let joins = |at| (at + 1) % rows[0].len() != 0;
        let is_last = |at| rows.len() > 1 && at / rows[0].len() == rows.len() - 1;
        regions(&rows, joins) != regions(&rows, |at| joins(at) && !is_last(at))
    });
}

#[test]
fn a_best_path_that_enters_from_outside() {
    let schema = "n=1..500 m=1..500; repeat(n){ a[m]=-1e9..1e9 }";
    shrinks_to(schema, "1 2\n-1 0\n", 0, &|input| {
        let (rows, width) = (input.count(), input.count());
        let cells = input.numbers(rows * width);
        let best = |outside: i64| {
            let mut best = vec![outside; width + 1];
            best[1] = 0;
            for (at, cell) in cells.iter().enumerate() {
                best[at % width + 1] = cell + best[at % width].max(best[at % width + 1]);
            }
            best[width]
        };
        best(0) != best(i64::MIN / 2)
    });
}

#[test]
fn a_rectangle_that_misses_the_last_column() {
    let schema = "n=1..500 m=1..500 q=1..1e5; repeat(n){ a[m]=0..9 }
        repeat(q){ top=1..n left=1..m bottom=top..n right=left..m }";
    shrinks_to(schema, "2 2 1\n0 0\n0 1\n1 1 2 2\n", 0, &|input| {
        let (rows, width, queries) = (input.count(), input.count(), input.count());
        let cells = input.numbers(rows * width);
        input.pairs(2 * queries).chunks(2).any(|corners| {
            let [(top, left), (bottom, right)] = [corners[0], corners[1]];
            let is_wide = top < bottom && left < right && right == width - 1;
            is_wide && (top..=bottom).any(|row| cells[row * width + right] > 0)
        })
    });
}

#[test]
fn a_matrix_taken_to_be_symmetric() {
    shrinks_to("n=1..500; repeat(n){ a[n]=0..1e9 }", "2\n0 0\n1 0\n", 0, &|input| {
        let len = input.count();
        let cells = input.numbers(len * len);
        (0..len * len).any(|at| cells[at] != cells[at % len * len + at / len])
    });
}

#[test]
fn a_triangle_whose_right_edge_is_missed() {
    shrinks_to("n=1..500; repeat(i=1..n){ a[i]=0..99 }", "3\n0\n0 0\n0 0 1\n", 0, &|input| {
        let rows: Vec<_> = (1..=input.count()).map(|len| input.numbers(len)).collect();
        rows.iter().skip(2).any(|row| row[..row.len() - 1].iter().max() < row.last())
    });
}
