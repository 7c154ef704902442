//! `--sanitize` finds and shrinks undefined behaviour, and names its kind and its source line.

use crate::common::{Folder, Outcome, Run};

/// Runs `stress` on a program whose fifth line is `statement`.
fn stress(folder: &Folder, statement: &str) -> Outcome {
    let source = format!(
        "#include <cassert>\n#include <cstdio>\n#include <vector>\n\
         int main() {{ int n; std::scanf(\"%d\", &n); std::vector<int> a(20); a.reserve(200);\n\
         {statement};\n\
         std::printf(\"%d\\n\", n); }}"
    );
    folder
        .write("my sol.cpp", source)
        .stress("n=0..99 --runs 100 --seed 1 --sanitize", &["my sol.cpp"])
}

#[test]
#[ignore = "needs g++"]
fn a_finding_is_shrunk_and_told_by_its_kind_and_line() {
    let folder = Folder::new();
    for (statement, kind, least) in [
        ("n += a[n]", "index out of bounds", "20"),
        ("n += a.data()[n]", "container-overflow", "20"),
        ("n *= 50000000", "signed integer overflow", "43"),
        ("n = 1u << n", "bad shift", "32"),
        ("assert(n < 7)", "failed assertion: n < 7", "7"),
    ] {
        let outcome = stress(&folder, statement).expect(1, &format!("{kind} at my sol.cpp:5"));
        assert_eq!(outcome.section("input"), least);
    }
}

#[test]
#[ignore = "needs g++"]
fn a_leak_is_no_finding() {
    stress(&Folder::new(), "int *volatile lost = new int[9]; lost = nullptr").expect(0, "ok");
}

#[test]
#[ignore = "needs g++"]
fn a_recursion_that_fits_a_judges_stack_also_fits_with_the_sanitizers_larger_frames() {
    let source = "#include <cstdio>\n\
        int depth(int n) { volatile char a[9], b[9], c[9], d[9]; a[n % 9] = b[n % 9] = c[n % 9] = 1;\n\
        d[n % 9] = n ? depth(n - 1) : 0; return d[n % 9] + a[n % 9] - b[n % 9] * c[n % 9]; }\n\
        int main() { int n; std::scanf(\"%d\", &n); std::printf(\"%d\\n\", depth(n)); }";
    let folder = Folder::with([("deep.cpp", source), ("1.in", "1500000\n"), ("1.ans", "0\n")]);
    for options in ["", "--sanitize"] {
        let line = format!("casemill test --timeout 120 {options} -- deep.cpp");
        folder.shell(&line).run().expect(0, "passed");
    }
}

#[test]
fn a_limit_on_addresses_is_named_and_not_blamed_on_the_program() {
    let line = "ulimit -v 700000; casemill stress n=1..9 --sanitize -- a.c";
    Folder::with([("a.c", "int main() {}")]).shell(line).run().expect(2, "`ulimit -v`");
}
