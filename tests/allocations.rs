//! A scanner and a writer allocate nothing once they are made, and `solve` and `each_case` nothing
//! for a case or a value.

#![cfg(feature = "compression")]
#![allow(unsafe_code)]

#[allow(dead_code)]
#[path = "../src/tests/encoding.rs"]
mod encoding;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{self, Read};

use casemill::{Fixed, Format, Options, Problem, Scanner, Writer};

thread_local! {
    /// For each thread, so that tests can run side by side.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static LARGEST: Cell<usize> = const { Cell::new(0) };
}

/// Counts `realloc` and `alloc_zeroed` too, since by default they call `alloc`.
struct Counting;

// SAFETY: every call goes to `System` unchanged. The counters have no destructor or heap.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        LARGEST.set(LARGEST.get().max(layout.size()));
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

/// More than `solve` has buffers, and fewer than any input here has blocks.
const BUFFERS: usize = 80;

/// Gives at most `.1` bytes for each read.
struct Rationed<'a>(&'a [u8], u64);

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1).read(buffer)
    }
}

#[track_caller]
fn assert_allocates_only_its_buffers(problem: Problem, format: Format, input: impl AsRef<[u8]>) {
    let (options, input) = (Options::new().format(format), input.as_ref());
    for ration in [input.len(), input.len() / (4 * BUFFERS)] {
        let count = allocations_in(|| {
            casemill::solve(problem, Rationed(input, ration as u64), io::sink(), &options).unwrap();
        });
        assert!((1..BUFFERS).contains(&count), "{problem} allocated {count} times");
    }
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
fn the_writer_allocates_nothing() {
    let mut output = Writer::new(io::sink());
    let count = allocations_in(|| {
        for i in 0..20_000 {
            let x = f64::from(i) / 7.0;
            output
                .line((i, u128::MAX, x, Fixed(x, 3), Fixed(x * 1e20, 30), "a", 'é', [i; 5]))
                .unwrap();
            output.write(format_args!("#{i}")).unwrap();
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn each_case_allocates_nothing_for_a_case() {
    let count = |cases: usize, encode: fn(&str) -> Vec<u8>| {
        let input = encode(
            &INTEGERS.map(|value| format!("+ {value} 0.5 1\nsome text\n").repeat(cases)).concat(),
        );
        allocations_in(|| {
            let count = casemill::each_case(Rationed(&input, 5000), io::sink(), |input, output| {
                let (sign, value, [x, y]): (char, i64, [f32; 2]) = input.get()?;
                let len = input.line()?.map_or(0, <[u8]>::len);
                output.line((sign, value, Fixed(x + y, 2), len, input.position().line))
            });
            assert_eq!(count.unwrap(), 6 * cases as u64);
        })
    };
    let forms: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| encoding::gzip(text),
        |text| encoding::utf16(text, u16::to_le_bytes),
    ];
    for encode in forms {
        assert_eq!(count(3000, encode), count(1, encode));
    }
}

#[test]
fn a_huge_length_reserves_nothing() {
    let mut scanner = Scanner::new(&b"1 2 x y"[..]);
    LARGEST.set(0);
    assert!(scanner.get_vec::<u64>(1 << 30).is_err());
    assert!(scanner.get_vec::<String>(usize::MAX).is_err());
    assert!((1..=4096).contains(&LARGEST.get()), "{} bytes", LARGEST.get());
}

#[test]
fn solve_allocates_nothing_for_a_case() {
    for (problem, header) in
        [(Problem::Roy, "2"), (Problem::Dima, "2 2"), (Problem::Monkeys, "1 2")]
    {
        let cases = INTEGERS.map(|value| format!("{header}\n{value} 0\n").repeat(12_000)).concat();
        let odd_cases = format!("{header} # note\n\u{2212}1;0\n").repeat(12_000);
        for format in [Format::Text, Format::Jsonl] {
            assert_allocates_only_its_buffers(problem, format, format!("{cases}{odd_cases}"));
        }
    }
}

#[test]
fn solve_allocates_nothing_for_the_values_of_a_long_case() {
    let len = 6 * 70_000;
    let values = INTEGERS.map(|value| format!("{value} ").repeat(len / 6)).concat();
    let decimals = "1 0.5 -0.123456789012345678 1e-30 ".repeat(len / 4);
    for (problem, input) in [
        (Problem::Roy, format!("{len}\n{values}\n{len}\n{decimals}")),
        (Problem::Dima, [3, 2000, len].map(|k| format!("{len} {k}\n{values}\n")).concat()),
        (Problem::Monkeys, format!("1 {}\n{values}0", len + 1)),
    ] {
        assert_allocates_only_its_buffers(problem, Format::Jsonl, input);
    }
}

#[test]
fn solve_allocates_nothing_for_what_it_spills() {
    let rising: String = (0..1_000_000).map(|value| format!("{value} ")).collect();
    assert_allocates_only_its_buffers(
        Problem::Roy,
        Format::Text,
        format!("1000001\n{rising}-1e13"),
    );
    let wide = format!("3000000 1500000\n{}", "1 ".repeat(3_000_000));
    assert_allocates_only_its_buffers(Problem::Dima, Format::Text, wide);
}

#[test]
fn solve_allocates_nothing_for_what_it_decodes() {
    let text: String = (0..100_000).map(|value| format!("1\n{value}\n")).collect();
    for input in
        [encoding::gzip(&text), encoding::zstd(&text), encoding::utf16(&text, u16::to_le_bytes)]
    {
        assert_allocates_only_its_buffers(Problem::Roy, Format::Text, input);
    }
}
