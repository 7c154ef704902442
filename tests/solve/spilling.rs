//! Cases whose state outgrows the memory.

use std::fmt::Write;
use std::fs;

use crate::common::{Folder, Run, casemill, wait_until};

/// The header and the first row of a case whose totals would take 40 MB.
fn wide_dima(rows: usize) -> String {
    format!("{} 5000000\n{}3 {}", rows * 5_000_000, "4 ".repeat(4_000_000), "4 ".repeat(999_999))
}

/// The start of a `roy` case: every value is a corner of the hull. One is still to come.
fn rising_roy() -> String {
    let mut input = "1000001\n".to_owned();
    (1..=1_000_000).for_each(|value| write!(input, "{value} ").unwrap());
    input
}

#[test]
fn a_low_last_value_reaches_back_into_the_temporary_file() {
    // The last value is the sum of 1 to 900,000 short of 100,000, which makes that the best mean.
    let last = 100_000 - 900_000 * 900_001i64 / 2;
    let temporary = Folder::new();
    temporary
        .command("solve roy --threads 2")
        .feed(format!("{}{last}", rising_roy()))
        .prints("100000.000000\n");
}

#[test]
fn a_wide_case_stays_within_32_mib() {
    let temporary = Folder::new();
    let mut running = temporary.command("solve dima --threads 2").start();
    running.send(wide_dima(2) + &"7 ".repeat(5_000_000) + "\n");
    assert_eq!(running.stdout.lines(1), "4000001\n");
    assert!(running.peak_memory() <= 32.0, "{} MiB", running.peak_memory());
    running.finish().prints("");
}

#[test]
fn a_missing_temporary_folder_matters_only_to_a_case_that_needs_it() {
    let mut command = casemill("solve roy");
    command.env("TMPDIR", Folder::new().path("gone"));
    command.feed("1\n5\n").prints("5.000000\n");
    command.feed(format!("1\n5\n{}", rising_roy())).ends(
        2,
        "5.000000\n",
        &["error: <stdin>:3:1: case 2: …/gone…TMPDIR…"],
    );
}

#[test]
fn a_wide_case_of_one_row_needs_no_temporary_file() {
    let mut command = casemill("solve dima");
    command.env("TMPDIR", Folder::new().path("gone")).feed(wide_dima(1)).prints("4000001\n");
}

#[test]
fn a_full_temporary_folder_is_a_clear_error() {
    let temporary = Folder::new();
    for (problem, input) in [("roy", rising_roy()), ("dima", wide_dima(2))] {
        // A limit on the size of files stands in for the end of the disk.
        let script = format!("trap '' XFSZ; ulimit -f 8; exec casemill solve {problem}");
        temporary.shell(&script).feed(input).ends(
            2,
            "",
            &["error: <stdin>:1:1: case 1: …free space"],
        );
        assert_eq!(temporary.list(""), [""; 0]);
    }
}

#[test]
fn nothing_is_left_behind_even_after_a_kill() {
    let temporary = Folder::new();
    let place = fs::canonicalize(temporary.path("")).unwrap();
    for (problem, input) in [("roy", rising_roy()), ("dima", wide_dima(2))] {
        let mut running = temporary.command(&format!("solve {problem}")).start();
        running.send(input);
        wait_until(|| {
            let open_files = fs::read_dir(format!("/proc/{}/fd", running.child.id())).unwrap();
            let mut paths = open_files.flat_map(|entry| fs::read_link(entry?.path()));
            paths.any(|path| path.starts_with(&place))
        });
        drop(running);
        assert_eq!(temporary.list(""), [""; 0]);
    }
}
