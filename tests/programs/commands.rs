//! From the words of a command to something that starts.

use crate::common::{Folder, Run, encoding};
use crate::{each, run, write_executable};

const DOUBLE_C: &str = r#"
#include <math.h>
#include <stdio.h>
#ifndef FACTOR
#define FACTOR 2
#endif
int main(void) {
    double n;
    return scanf("%lf", &n) != 1 || printf("%.0f\n", sqrt(n * n) * FACTOR) < 0;
}"#;

#[test]
fn a_c_source_is_compiled_once_with_the_users_compiler_and_flags() {
    let log = r#"case "$*" in *a.c*) echo >>log; esac; exec cc "$@""#;
    let folder = Folder::with([("-a.c", DOUBLE_C), ("log.sh", log)]);
    let mut command = each(&folder, "-a.c");
    command.env("CC", "sh log.sh").env("CFLAGS", "'-DFACTOR=(1 + 2)'");
    command.feed("4\n5\n").prints("12\n15\n");
    assert_eq!(folder.read("log"), "\n");
    assert_eq!(folder.list(""), ["-a.c", "log", "log.sh"]);
    // Some file systems mark every file as executable.
    write_executable(&folder, "b.c", DOUBLE_C);
    run(&folder, "./b.c").prints("8\n");
}

#[test]
fn a_compilers_error_is_exit_2() {
    let folder = Folder::with([("a.c", "int main(void) { return missing; }")]);
    run(&folder, "a.c").expect(2, "error: cannot compile a.c: ").expect(2, "a.c:1:");
    run(&folder, "b.c").ends(2, "", &["error: cannot run b.c: No such file…"]);
    folder.write("c.c", "int missing(void); int main(void) { return missing(); }");
    let outcome = run(&folder, "c.c").expect(2, "missing");
    assert!(outcome.stderr.lines().count() < 8, "{}", outcome.stderr);
}

#[test]
fn a_compiler_that_is_not_installed_is_named() {
    let folder = Folder::new();
    for (file, tool) in [
        ("a.c", "cc"),
        ("a.cpp", "c++"),
        ("a.rs", "rustc"),
        ("a.go", "go"),
        ("a.java", "javac"),
        ("a.kt", "kotlinc"),
        ("a.py", "python3"),
    ] {
        let mut command = each(folder.write(file, ""), file);
        command.env("PATH", "/nowhere").env_remove("CC").env_remove("CXX").env_remove("RUSTC");
        let message = format!("error: cannot run {file}: it needs {tool}, which is not installed…");
        command.feed("4\n").ends(2, "", &[&message]);
    }
}

#[test]
fn a_script_that_cannot_start_gets_the_cause() {
    let folder = Folder::new();
    for (text, cause) in [
        ("#!/bin/sh\r\necho 1\r\n", "its #! line ends in a carriage return…"),
        ("#!/usr/bin/env sh\r\necho 1\r\n", "its #! line ends in a carriage return…"),
        ("#!/no/such -x\n", "its #! line names the interpreter /no/such, which is missing"),
        (
            "#! /usr/bin/env no-such\n",
            "its #! line names the interpreter no-such, which is missing",
        ),
        ("\u{feff}#!/bin/sh\n", "…does not start with a #! line either"),
    ] {
        write_executable(&folder, "script", text);
        run(&folder, "./script").ends(2, "", &[&format!("error: cannot run ./script: {cause}")]);
    }
    // A `#!` line that works counts for more than the extension.
    write_executable(&folder, "a.py", "#!/usr/bin/env sh\necho $1\n");
    run(&folder, "./a.py|7").prints("7\n");
}

#[test]
fn a_source_file_is_not_hidden_by_a_program_on_the_search_path() {
    let folder = Folder::with([("a.c", DOUBLE_C), ("bin/a.c", "")]);
    write_executable(&folder, "bin/a.c", "#!/bin/sh\necho another\n");
    let line = r#"PATH="$PWD/bin:$PATH" casemill each n=1..9 -- a.c"#;
    folder.shell(line).feed("4\n").prints("8\n");
}

#[test]
fn the_name_of_a_file_is_not_split_at_its_blanks() {
    let folder = Folder::with([("A. Sum.c", DOUBLE_C), ("Bob's sum.c", DOUBLE_C)]);
    write_executable(&folder, "B. Times.sh", "#!/bin/sh\nread n; echo $((n * $1))");
    for brute in ["A. Sum.c", "Bob's sum.c", "'A. Sum.c'", "./B. Times.sh 2"] {
        let mut command = folder.command("stress n=1..9 --runs 5 --timeout 120 --brute");
        command.args([brute, "--", "A. Sum.c"]).run().expect(0, "ok");
    }
}

#[test]
fn a_program_gets_its_words_and_the_environment_unchanged() {
    let mut command = each(&Folder::new(), r#"sh|-c|printf '[%s]' "$0" "$@" "$X"||a b||é"#);
    command.current_dir("/").env("TMPDIR", env!("CARGO_TARGET_TMPDIR")).env("X", "=1 2");
    command.feed("4\n").prints("[][a b][][é][=1 2]\n");
}

#[test]
fn a_compressed_test_has_the_answer_of_its_plain_name() {
    let folder = Folder::with([("1.in.gz", encoding::gzip("4\n")), ("1.ans", b"4\n".to_vec())]);
    folder.run("test --tests 1.in.gz --timeout 120 -- cat").expect(0, "passed 1 of 1");
}
