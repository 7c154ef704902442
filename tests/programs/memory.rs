//! A program's memory is measured and limited, and no program makes casemill run out of its own.

use serde_json::Value;

use crate::common::{Folder, Run};

/// Fills as many MiB as its input says, and prints 1.
const FILL_C: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char *volatile block;
int main(void) {
    int n;
    for (scanf("%d", &n); n--;) memset(block = malloc(1 << 20), 1, 1 << 20);
    puts("1");
}"#;

/// The verdict and the peak in MiB of one run of `test`.
fn measure(folder: &Folder, input: &str, options: &str) -> (String, f64) {
    folder.write("1.in", input).write("1.out", "1\n");
    let outcome = folder.run(&format!("test --format jsonl --timeout 120 {options}"));
    let run: Value =
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"));
    (run["verdict"].as_str().unwrap().into(), run["peak_memory"].as_f64().unwrap() / 1048576.0)
}

#[test]
fn the_peak_is_the_programs_own() {
    let folder = Folder::with([("fill.c", FILL_C)]);
    for (filled, expected) in [(0, 0.0..16.0), (40, 40.0..44.0)] {
        let (verdict, peak) = measure(&folder, &format!("{filled}\n"), "-- fill.c");
        assert!(verdict == "ok" && expected.contains(&peak), "{verdict} {peak}");
    }
}

#[test]
fn a_program_that_allocates_without_end_is_stopped() {
    let folder = Folder::with([("fill.c", FILL_C), ("start.sh", "./fill; true")]);
    folder.program("cc").args(["-w", "-o", "fill", "fill.c"]).run().prints("");
    // The second is a child of the program that was started.
    for command in ["./fill", "sh start.sh"] {
        let (verdict, peak) = measure(&folder, "4000\n", &format!("--memory 100M -- {command}"));
        assert!(verdict.contains("memory") && (100.0..3900.0).contains(&peak), "{verdict} {peak}");
    }
    // This one ends too soon after it passes the limit to be seen while it runs.
    assert!(measure(&folder, "22\n", "--memory 20M -- ./fill").0.contains("memory"));
}

#[test]
#[ignore = "needs Java"]
fn the_heap_of_java_fits_the_limit() {
    let source = "class A { static volatile byte[] kept; public static void main(String[] words) {
        int n = new java.util.Scanner(System.in).nextInt();
        for (int i = 0; i < 2000; i++) kept = new byte[1 << 20];
        kept = new byte[n << 20];
        System.out.println(1); } }";
    let folder = Folder::with([("A.java", source)]);
    assert_eq!(measure(&folder, "150\n", "--memory 256M -- A.java").0, "ok");
    assert!(measure(&folder, "300\n", "--memory 256M -- A.java").0.contains("memory"));
}

#[test]
fn endless_output_causes_no_abort_under_a_limit_on_addresses() {
    let run = |line| Folder::new().shell(&format!("ulimit -v 700000; casemill {line}")).run();
    run("stress n=1..9 --timeout 120 --shrink-time 0 --jobs 2 -- yes").expect(1, "flood");
    run("stress --gen yes --timeout 120 --jobs 2 -- cat").expect(2, "yes");
}
