//! The programs in `examples/`, run as their users run them.

use assert_cmd::Command;
use assert_cmd::assert::Assert;

fn run(example: &str, input: &str) -> Assert {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).args(["run", "--quiet", "--example", example]);
    // With the features of this test, nothing is built again.
    cargo.args((!cfg!(feature = "cli")).then_some("--no-default-features"));
    cargo.write_stdin(input).assert()
}

#[track_caller]
fn assert_fails(outcome: Assert, answers: &'static str, message: &str) {
    let outcome = outcome.code(1).stdout(answers);
    let stderr = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert!(stderr.ends_with(&format!("Error: {message}\n")), "{stderr}");
}

#[test]
fn many_sums() {
    let input = "1 2\n9223372036854775807 1\n";
    run("many_sums", input).success().stdout("3\n9223372036854775808\n");
    assert_fails(
        run("many_sums", "1 2\n3 x"),
        "3\n",
        r#"2:3: case 2: expected a number, found "x""#,
    );
}

#[test]
fn shortest_paths() {
    run("shortest_paths", "4 3\n1 2 10\n3 1 2\n2 3 5\n").success().stdout("0 7 2 -1\n");
    assert_fails(run("shortest_paths", "2 1\n1 3 5\n"), "", "2:3: expected 1 to 2, found 3");
}

#[test]
fn rooms() {
    run("rooms", "3 4\r\n.#..\r\n.##.\r\n#.#.\r\n1 1\r\n#")
        .success()
        .stdout("Case #1: 3\nCase #2: 0\n");
    assert_fails(
        run("rooms", "2 2\n..\n.\n"),
        "",
        "3:1: case 1: expected a row of 2 cells, each # or .",
    );
}

#[test]
fn polygons() {
    let input = "3\n0 0\n1.5 0\n0 2\n3\n0 0\n1 1\n1 0\n";
    run("polygons", input).success().stdout("6.000 1.500\n3.414 0.500\n");
    assert_fails(
        run("polygons", "3\n0 0\n1"),
        "",
        "3:2: case 1: found the end of the input after 1 of 3 values",
    );
}
