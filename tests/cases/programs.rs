//! How a COMMAND is started: source files, `#!` lines and the stack. `stress` does the same.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::common::{Folder, Outcome, Run};

const DOUBLE_C: &str = r#"
#include <math.h>
#include <stdio.h>
#ifndef FACTOR
#define FACTOR 2
#endif
int main(void) {
    double n;
    return scanf("%*d %lf", &n) != 1 || printf("%.0f\n", sqrt(n * n) * FACTOR) < 0;
}"#;

/// Needs about 100 MB of stack.
const DEEP_C: &str = r#"
#include <stdio.h>
int deep(int n) { volatile char frame[1000] = {1}; return n ? deep(n - 1) + frame[0] : 0; }
int main(void) { printf("%d\n", deep(100000)); }"#;

fn each(folder: &Folder, command: &str) -> Outcome {
    folder.feed(&format!("each roy -- {command}"), "1\n4\n1\n5\n")
}

/// Writes a file that may be executed. A child process does, since a file that this process has
/// open for writing while another test forks cannot be executed.
fn write_executable(folder: &Folder, name: &str, text: &str) {
    folder.program("tee").arg(name).feed(text).expect(0, "");
    fs::set_permissions(folder.path(name), Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_c_source_is_compiled_once_with_the_users_compiler_and_flags() {
    let folder = Folder::with([("-a.c", DOUBLE_C), ("log.sh", "echo >>log; exec cc \"$@\"")]);
    let mut command = folder.command("each roy -- -a.c");
    command.env("CC", "sh log.sh").env("CFLAGS", "'-DFACTOR=(1 + 2)'");
    command.feed("1\n4\n1\n5\n").prints("12\n15\n");
    assert_eq!(folder.read("log"), "\n");
    assert_eq!(folder.list(""), ["-a.c", "log", "log.sh"]);
    // Some file systems mark every file as executable.
    write_executable(&folder, "b.c", DOUBLE_C);
    each(&folder, "./b.c").prints("8\n10\n");
}

#[test]
fn a_rust_source_is_compiled() {
    let source = r#"#![allow(unused)]
        fn main() { println!("{}", std::io::stdin().lines().last().unwrap().unwrap()) }"#;
    each(&Folder::with([("1.a.rs", source)]), "1.a.rs").prints("4\n5\n");
}

#[test]
fn a_compilers_error_is_exit_2() {
    let folder = Folder::with([("a.c", "int main(void) { return missing; }")]);
    each(&folder, "a.c").expect(2, "error: cannot compile a.c: ").expect(2, "a.c:1:");
    let outcome = folder.command("each roy -- a.c").env("CC", "no-such-cc").run();
    outcome.ends(2, "", &["error: cannot run a.c: cannot run no-such-cc: No such file…"]);
    each(&folder, "b.c").ends(2, "", &["error: cannot run b.c: No such file…"]);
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
        each(&folder, "./script").ends(2, "", &[&format!("error: cannot run ./script: {cause}")]);
    }
    // A `#!` line that works counts for more than the extension.
    write_executable(&folder, "a.py", "#!/usr/bin/env sh\necho $1\n");
    each(&folder, "./a.py 7").prints("7\n7\n");
}

#[test]
fn the_stack_is_a_judges_or_else_its_limit_is_named() {
    let folder = Folder::with([("deep.c", DEEP_C), ("in", "1 5")]);
    let run = |limit| folder.shell(&format!("{limit}; casemill each roy in -- deep.c")).run();
    run("ulimit -s 16384").expect(1, "SIGSEGV").expect(1, "the stack is limited to 16 MiB");
    let hard_limit = rustix::process::getrlimit(rustix::process::Resource::Stack).maximum;
    if hard_limit.is_none_or(|limit| limit >= 256 << 20) {
        run("ulimit -Ss 8192").prints("100000\n");
    }
}

#[test]
#[ignore = "needs g++"]
fn a_cpp_source_is_compiled_as_at_a_judge() {
    let source = "#include <bit>\n#include <iostream>\n#ifdef ONLINE_JUDGE\n\
                  int main() { unsigned n; std::cin >> n >> n; std::cout << std::popcount(n) * K; }\n\
                  #endif";
    let folder = Folder::with([("a.cpp", source)]);
    folder.command("each roy -- a.cpp").env("CXXFLAGS", "-DK=3").feed("1 4 1 5").prints("3\n6\n");
}

#[test]
#[ignore = "needs Java"]
fn a_java_source_is_compiled_under_any_name_and_gets_a_deep_stack() {
    let source = "\u{feff}package p; class Deep { static int of(int n) { return n == 0 ? 0 : 1 + of(n - 1); } }
        public class Main { public static void main(String[] words) {
            System.out.println(words[0] + Deep.of(1000000)); } }";
    let folder = Folder::with([("my-sol.java", source), ("B.java", "class B {}")]);
    each(&folder, "my-sol.java x").prints("x1000000\nx1000000\n");
    each(&folder, "B.java").expect(2, "no class in it has a main method");
}

#[test]
#[ignore = "needs Python"]
fn a_python_source_is_given_to_its_interpreter() {
    let folder = Folder::with([("bad.py", "print(")]);
    write_executable(
        &folder,
        "a.py",
        "#!/usr/bin/env python3\r\ninput()\r\nprint(input() * 2)\r\n",
    );
    each(&folder, "./a.py").prints("44\n55\n");
    each(&folder, "a.py").prints("44\n55\n");
    each(&folder, "bad.py").expect(2, "cannot compile bad.py").expect(2, "SyntaxError");
}
