//! Runs the recipes in `docs/recipes` for real, on this machine alone.
//!
//! With `parallel` and `spark-submit` on the PATH: `cargo test --test cluster -- --ignored`

#![cfg(all(unix, feature = "cli"))]

mod common;

use assert_cmd::Command;
use common::encoding;
use common::{Folder, Run, program};

const RECIPES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/recipes");

/// `recipe` must give what a single `solve` gives, and fail on a bad file.
fn verify(recipe: impl Fn() -> Command) {
    let folder = Folder::with([
        ("slow.in", "2\n1 4\n".repeat(100_000).into_bytes()),
        ("it's $odd {}.gz", encoding::gzip("1\n5\n1\n6\n")),
        ("empty.in", Vec::new()),
        ("last.zst", encoding::zstd("1\n7\n")),
        ("bad.in", "1\n8\n1\nx\n".into()),
    ]);
    let solve = |files: &[&str]| recipe().arg("roy").args(files).current_dir(folder.path("")).run();

    let files = ["slow.in", "it's $odd {}.gz", "empty.in", "last.zst"];
    let outcome = solve(&files);
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    assert_eq!(outcome.stdout.lines().count(), 100_003);
    folder.command("solve roy").args(files).run().prints(&outcome.stdout);

    let outcome = solve(&["last.zst", "bad.in", "empty.in"]);
    assert_eq!(outcome.code, Some(1), "{}", outcome.stderr);
    assert!(outcome.stderr.contains("bad.in:4:1: case 2: expected a number"), "{}", outcome.stderr);
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_gives_the_same_answers_and_fails_on_a_bad_file() {
    verify(|| {
        let mut command = program(&format!("{RECIPES}/parallel.sh"));
        command.env("PARALLEL", "--jobs 2");
        command
    });
}

#[test]
#[ignore = "needs Spark"]
fn spark_gives_the_same_answers_and_fails_on_a_bad_file() {
    verify(|| {
        let mut command = program("spark-submit");
        command.env("SPARK_LOCAL_IP", "127.0.0.1").args(["--master", "local[2]"]);
        for setting in ["ui.enabled=false", "driver.host=127.0.0.1", "driver.bindAddress=127.0.0.1"]
        {
            command.args(["--conf", &format!("spark.{setting}")]);
        }
        command.arg(format!("{RECIPES}/spark_solve.py"));
        command
    });
}
