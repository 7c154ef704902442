//! The promise of 32 MiB with two threads, and 4 MiB for each further one.

use crate::common::encoding::{bgzf, pzstd};
use crate::common::{Folder, Run};

/// The peak in MiB of solving the file `in`, which has `cases` cases.
fn peak_memory(folder: &Folder, threads: usize, cases: usize) -> f64 {
    // The standard input that comes last keeps the program alive to be measured.
    let line = format!("solve roy in - --format jsonl --threads {threads}");
    let mut running = folder.command(&line).start();
    running.stdout.lines(cases);
    let peak = running.peak_memory();
    running.finish().prints("");
    peak
}

#[test]
fn each_further_thread_takes_4_mib_at_most() {
    const FURTHER: usize = 8;
    const ROUNDS: usize = 16;
    // Tiny cases fill a thread's buffer of answers. One-digit values beside one that needs 128
    // bits fill its buffer of values.
    let tiny = "1 1 ".repeat(20_000);
    let wide = format!("40000 9e18 {}", "1 ".repeat(39_999)).repeat(5);
    let folder = Folder::with([("in", (tiny + &wide).repeat(ROUNDS))]);
    let [two, more] =
        [2, 2 + FURTHER].map(|threads| peak_memory(&folder, threads, ROUNDS * 20_005));
    println!("{two:.1} MiB with two threads, and {more:.1} MiB with {FURTHER} more");
    assert!(two <= 32.0 && more - two <= 4.0 * FURTHER as f64);
}

#[test]
fn decompressing_ahead_stays_within_the_promise() {
    // The answers are far longer than the cases, so the decoders fill all the room they have.
    let wide = format!("40000 9e18 {}", "1 ".repeat(39_999));
    let padded = format!("{}{wide}\n#{}\n", "1 1 ".repeat(20_000), " ".repeat(3 << 20));
    let text = padded.repeat(12);
    for (stream, window) in [(bgzf(&text, 65_280), 0.0), (pzstd(&text, 8 << 20), 2.0)] {
        let folder = Folder::with([("in", stream)]);
        for threads in [2, 6] {
            let peak = peak_memory(&folder, threads, 12 * 20_001);
            assert!(
                peak <= 24.0 + 4.0 * threads as f64 + window,
                "{peak} MiB on {threads} threads"
            );
        }
    }
}

#[test]
fn a_file_name_takes_500_bytes_at_most() {
    const NAMES: usize = 50_000;
    let folder = Folder::with([("a", "1 5")]);
    let [few, many] = [1, NAMES].map(|count| {
        let mut running = folder.command("solve roy -").args(["a"].repeat(count)).start();
        running.send("1 5\n");
        running.stdout.lines(1);
        running.peak_memory()
    });
    assert!((many - few) * 1048576.0 <= 500.0 * NAMES as f64, "{few} MiB, then {many}");
}
