//! An uncaught exception in any thread is a crash, though the program then exits with 0.

use crate::common::{Folder, Run};
use crate::{each, run};

/// The program divides by its input in a second thread.
#[track_caller]
fn assert_crashes_only_on_zero(folder: &Folder, program: &str, cause: &str) {
    run(folder, program).prints("2\n");
    let outcome = each(folder, program).feed("0\n").expect(1, "crashed");
    let report = outcome.stderr.lines().find(|line| line.starts_with("error: ")).unwrap();
    assert!(report.contains(cause), "{report}");
}

#[test]
fn in_a_thread_of_rust() {
    let source = "fn main() {
        let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
        let _ = std::thread::spawn(move || println!(\"{}\", 8 / n)).join();
    }";
    assert_crashes_only_on_zero(&Folder::with([("a.rs", source)]), "a.rs", "a.rs:3");
}

#[test]
#[ignore = "needs Python"]
fn in_a_thread_of_python() {
    let source =
        "import threading\nthreading.Thread(target=lambda: print(8 // int(input()))).start()";
    let folder = Folder::with([("a.py", source)]);
    for program in ["a.py", "python3|a.py"] {
        assert_crashes_only_on_zero(&folder, program, "ZeroDivisionError");
    }
    folder.write("a.py", format!("import sys\nsys.tracebacklimit = 0\n{source}"));
    assert_crashes_only_on_zero(&folder, "a.py", "exception in a thread");
}

#[test]
#[ignore = "needs Python"]
fn an_exception_that_is_caught_and_printed_is_no_crash() {
    let source = "import sys, threading, traceback\n\
                  try: 1 / 0\n\
                  except Exception: traceback.print_exc()\n\
                  threading.Thread(target=lambda: sys.exit(print(1))).start()";
    let outcome = run(&Folder::with([("a.py", source)]), "a.py").expect(0, "ZeroDivisionError");
    assert_eq!(outcome.stdout, "1\n");
}

#[test]
fn a_coloured_traceback_is_recognised() {
    let script =
        r#"printf '  File \033[35m"a.py"\033[0m\n\033[1;35mKeyError\033[0m: 3\n' >&2; exit 1"#;
    run(&Folder::with([("a.sh", script)]), "sh|a.sh").expect(1, "with uncaught KeyError: 3");
}

#[test]
#[ignore = "needs Java"]
fn in_a_thread_of_java() {
    let source = r#"class A { public static void main(String[] words) {
        int n = new java.util.Scanner(System.in).nextInt();
        new Thread(null, () -> System.out.println(8 / n), "deep one", 1 << 26).start(); } }"#;
    assert_crashes_only_on_zero(
        &Folder::with([("A.java", source)]),
        "A.java",
        "ArithmeticException",
    );
}
