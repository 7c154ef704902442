//! A Python script that is forked from a waiting interpreter behaves as one that is started anew.
//!
//! A failure would be tried again with an ordinary start, which would hide a fault of the fork. So
//! these scripts note what they see in a file, or show that a true failure is not missed.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Folder, Outcome, Run};

/// Appends `F` to `starts` in a forked run, and `O` in an ordinary one.
const NOTE_START: &str = "\
with open('/proc/self/cmdline') as words, open('starts', 'a') as starts:
    starts.write('F' if '\\0-c\\0' in words.read() else 'O')
";

/// Compares `script` with a program that copies its input.
fn stress(folder: &Folder, runs: u32, script: &str) -> Outcome {
    folder.write("starts", "").write("src/a.py", format!("{NOTE_START}{script}"));
    let options = format!("n=1..1e9 --seed 1 --jobs 1 --runs {runs} --memory 200M --brute cat");
    folder.stress(&options, &["src/a.py", "x y", ""])
}

#[test]
#[ignore = "needs Python"]
fn a_fork_sees_what_an_ordinary_start_sees() {
    let script = "\
import gc, os, sys
seen = [__name__, __file__, __doc__, __spec__, __package__, sorted(globals()), sys.argv[1:], sys.path,
    sys.modules['__main__'].__dict__ is globals(), sys.getrecursionlimit(), gc.isenabled(),
    sorted(os.listdir('/proc/self/fd')), open('/proc/self/limits').read().count('core file size        0'),
    os.fstat(0).st_size > 0, os.getpgrp() == os.getpid(), os.environ.get('PYTHONPATH'),
    [(it.encoding, it.errors, it.line_buffering, it.isatty()) for it in (sys.stdin, sys.stdout, sys.stderr)]]
with open('seen', 'a') as file: print(seen, file=file)
print(input())";
    let folder = Folder::new();
    stress(&folder, 3, script).expect(0, "ok");
    folder.command("each n=1..9 -- src/a.py").args(["x y", ""]).feed("1\n").prints("1\n");
    assert_eq!(folder.read("starts"), "FFFO");
    let seen = folder.read("seen");
    assert_eq!(seen.lines().collect::<BTreeSet<_>>().len(), 1, "{seen}");
}

#[test]
#[ignore = "needs Python"]
fn each_fork_has_fresh_state_and_random_numbers() {
    let script = "\
import math, random
assert not hasattr(math, 'mark')
math.mark = 1
with open('seen', 'a') as file: print(random.random(), hash('a'), file=file)
print(input())";
    let folder = Folder::new();
    stress(&folder, 300, script).expect(0, "ok");
    assert_eq!(folder.read("starts"), "F".repeat(300));
    let seen = folder.read("seen");
    let (numbers, hashes): (BTreeSet<_>, BTreeSet<_>) =
        seen.lines().map(|line| line.split_once(' ').unwrap()).unzip();
    assert!(numbers.len() == 300 && hashes.len() > 1, "{seen}");
}

#[test]
#[ignore = "needs Python"]
fn output_that_comes_at_the_very_end_is_not_lost() {
    let folder = Folder::with([("src/late.py", "out = open(1, 'w')")]);
    for script in [
        "out = open(1, 'w'); out.write(input())",
        "import builtins; builtins.out = open(1, 'w'); out.write(input())",
        "import late; late.out.write(input())",
        "import atexit; atexit.register(print, input())",
        "import threading; threading.Timer(0.05, print, [input()]).start()",
        "class A:\n def __del__(self): print(n)\nn = input(); a = A()",
        "import sys; sys.stdout = open(1, 'w'); print(input()); exit()",
        "import sys; print(input()); sys.stdout.close()",
    ] {
        stress(&folder, 3, script).expect(0, "ok");
        assert_eq!(folder.read("starts"), "FFF", "{script}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_failure_is_seen_in_the_fork_and_confirmed_by_an_ordinary_start() {
    let folder = Folder::new();
    for (end, failure) in [
        ("exit(3)", "exit status 3"),
        ("exit('bye')", "exit status 1"),
        ("exit(0.0)", "exit status 1"),
        ("[][0]", "IndexError"),
        ("import threading; threading.Thread(target=lambda: {}[0]).start()", "KeyError"),
        ("import os; os.kill(os.getpid(), 11)", "SIGSEGV"),
        ("a = b'x' * (300 << 20)", "memory limit"),
    ] {
        stress(&folder, 3, &format!("print(input())\n{end}")).expect(1, failure);
        assert!(folder.read("starts").starts_with("FO"), "{end}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_neighbour_still_hides_a_module_of_the_library() {
    let folder = Folder::with([("src/heapq.py", "import sys; sys.exit(7)")]);
    stress(&folder, 3, "import heapq\nprint(input())").expect(1, "exit status 7");
}

#[test]
#[ignore = "needs Python"]
fn no_fork_outlives_the_search() {
    let folder = Folder::new();
    for end in ["", "import os; os.kill(os.getppid(), 9)"] {
        let outcome = stress(&folder, 3, &format!("print(input())\n{end}"));
        assert_eq!(outcome.code, end.is_empty().then_some(0));
        let here = fs::canonicalize(folder.path("")).unwrap();
        let works_here = |process: fs::DirEntry| {
            fs::read_link(process.path().join("cwd")).is_ok_and(|path| path == here)
        };
        crate::common::wait_until(|| !fs::read_dir("/proc").unwrap().flatten().any(works_here));
    }
}

#[test]
#[ignore = "needs Python"]
fn a_script_in_the_current_folder_is_not_run_in_place_of_a_library_module() {
    let folder = Folder::with([("select.py", "open('starts', 'a').write('X')")]);
    stress(&folder, 2, "print(input())").expect(0, "ok");
    assert_eq!(folder.read("starts"), "FF");
}
