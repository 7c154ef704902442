//! The tokenizer allocates nothing once it is made, and `solve` nothing for a case or a value.

#![cfg(feature = "compression")]
#![allow(unsafe_code)]

#[allow(dead_code)]
#[path = "../src/proofs/encoding.rs"]
mod encoding;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io;

use casemill::{Format, Options, Problem, Scanner};

thread_local! {
    /// For each thread, so that tests can run side by side.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

/// Counts `realloc` and `alloc_zeroed` too, since by default they call `alloc`.
struct Counting;

// SAFETY: every call goes to `System` unchanged. The counter has no destructor and never allocates.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller has made the same promises to us.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// A token for each path: the three lanes, the long and the unusual.
const INTEGERS: [&str; 6] =
    ["7", "-1234567", "123456789012345", "-9223372036854775807", "5.0", "+1e3"];

fn solving(problem: Problem, format: Format, input: impl AsRef<[u8]>) -> usize {
    let options = Options::new().format(format);
    let count = allocations_in(|| {
        casemill::solve(problem, input.as_ref(), io::sink(), &options).unwrap();
    });
    assert!(count > 0, "the buffers must be counted");
    count
}

#[test]
fn the_scanner_allocates_nothing_not_even_for_an_error() {
    let tokens = INTEGERS.into_iter().chain(["0.25", "word", "1e99", "\u{2212}5"]);
    let input: String = tokens.map(|token| format!("{token}\r\n").repeat(30_000)).collect();
    let input = input + &"9".repeat(70_000);
    let mut scanner = Scanner::new(input.as_bytes());
    let (mut values, mut rounds) = ([0i64; 100], 0);
    let count = allocations_in(|| {
        loop {
            let _ = (scanner.read::<u8>(), scanner.read::<f64>(), scanner.read_into(&mut values));
            rounds += 1;
            if scanner.token().is_err() {
                break;
            }
        }
    });
    assert_eq!(count, 0);
    assert!(rounds > 30_000, "it stopped after {rounds} rounds");
}

#[test]
fn many_cases_take_no_more_allocations_than_one() {
    for (problem, header) in
        [(Problem::Roy, "2"), (Problem::Dima, "2 2"), (Problem::Monkeys, "1 2")]
    {
        let cases = INTEGERS.map(|value| format!("{header}\n{value} 0\n").repeat(12_000)).concat();
        let odd_cases = format!("{header} # note\n\u{2212}1;0\n").repeat(12_000);
        for format in [Format::Text, Format::Jsonl] {
            let one = solving(problem, format, format!("{header}\n1 0\n"));
            assert_eq!(solving(problem, format, format!("{cases}{odd_cases}")), one, "{problem}");
        }
    }
}

#[test]
fn a_long_case_takes_no_more_allocations_than_a_short_one() {
    let len = 6 * 70_000;
    let values = INTEGERS.map(|value| format!("{value} ").repeat(len / 6)).concat();
    let decimals = "1 0.5 -0.123456789012345678 1e-30 ".repeat(len / 4);
    for (problem, short, long) in [
        (Problem::Roy, "1\n1", format!("{len}\n{values}{len}\n{decimals}")),
        (Problem::Dima, "1 1\n1", [3, 2000, len].map(|k| format!("{len} {k}\n{values}")).concat()),
        (Problem::Monkeys, "1 1\n0", format!("1 {}\n{values}0", len + 1)),
    ] {
        assert_eq!(solving(problem, Format::Jsonl, long), solving(problem, Format::Jsonl, short));
    }
}

#[test]
fn spilling_more_takes_no_more_allocations() {
    let rising = |len: i64| {
        let values: String = (0..len).map(|value| format!("{value} ")).collect();
        solving(Problem::Roy, Format::Text, format!("{}\n{values}-{}", len + 1, len * len))
    };
    assert_eq!(rising(2_000_000), rising(1_000_000));
    let wide = |k| solving(Problem::Dima, Format::Text, format!("{k} {k}\n{}", "1 ".repeat(k)));
    assert_eq!(wide(4_000_000), wide(2_000_000));
}

#[test]
fn decoding_more_takes_no_more_allocations() {
    let wide = |text: &str| encoding::utf16(text, u16::to_le_bytes);
    for encode in [|text: &str| encoding::gzip(text), |text: &str| encoding::zstd(text), wide] {
        let cases = |count| solving(Problem::Roy, Format::Text, encode(&"1\n5\n".repeat(count)));
        assert_eq!(cases(200_000), cases(1));
    }
}
