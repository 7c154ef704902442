//! Each language is built as a judge builds it.

use crate::common::{Folder, Run};
use crate::{each, run, write_executable};

#[test]
fn rust_is_built_for_a_judge_with_the_users_flags() {
    let source = r#"#[cfg(ONLINE_JUDGE)]
        fn main() { println!("{}", if cfg!(mine) { "mine" } else { "plain" }) }"#;
    let folder = Folder::with([("1. a.rs", source)]);
    each(&folder, "1. a.rs").env_remove("RUSTFLAGS").feed("4\n").prints("plain\n");
    let flags = "--cfg mine --edition 2024 -C opt-level=0";
    each(&folder, "1. a.rs").env("RUSTFLAGS", flags).feed("4\n").prints("mine\n");
}

#[test]
#[ignore = "needs g++"]
fn cpp_gets_the_newest_standard_unless_the_flags_name_one() {
    let source = "#include <cstdio>\n#ifdef ONLINE_JUDGE\n\
                  int main() { std::printf(\"%ld\\n\", __cplusplus); }\n#endif";
    let folder = Folder::with([("a.cpp", source)]);
    let newest = "for std in 2c 2b 2a; do
                      c++ -std=gnu++$std -DONLINE_JUDGE a.cpp 2>/dev/null && exec ./a.out
                  done";
    let newest = folder.shell(newest).run().expect(0, "20").stdout;
    run(&folder, "a.cpp").prints(&newest);
    each(&folder, "a.cpp").env("CXXFLAGS", "-std=c++17").feed("4\n").prints("201703\n");
}

#[test]
#[ignore = "needs Java"]
fn java_is_built_under_any_name_and_gets_a_deep_stack_in_every_thread() {
    let source = "\u{feff}package p; class Deep { static int of(int n) { return n == 0 ? 0 : 1 + of(n - 1); } }
        public class Main { public static void main(String[] words) {
            System.out.println(words[0] + Deep.of(1000000));
            new Thread(() -> System.out.println(Deep.of(1000000))).start(); } }";
    let folder = Folder::with([("my-sol.java", source), ("B.java", "class B {}")]);
    run(&folder, "my-sol.java|x").prints("x1000000\n1000000\n");
    run(&folder, "B.java").expect(2, "no class in it has a main method");
}

#[test]
#[ignore = "needs Java"]
fn java_knows_that_it_is_judged_and_ignores_the_desktops_locale() {
    let source = r#"class A { public static void main(String[] words) {
        System.out.printf("%s %.1f é%n", System.getProperty("ONLINE_JUDGE"), 3.5); } }"#;
    // This is how the virtual machine takes a German desktop, with no need for that locale here.
    let german = "-Duser.language=de -Duser.country=DE -Duser.language.format=de";
    let folder = Folder::with([("A.java", source)]);
    let mut command = each(&folder, "A.java");
    let outcome = command.env("JAVA_TOOL_OPTIONS", german).env("LC_ALL", "C").feed("4\n");
    assert_eq!((outcome.code, &*outcome.stdout), (Some(0), "true 3.5 é\n"), "{outcome:?}");
}

#[test]
#[ignore = "needs Java"]
fn java_uses_the_neighbours_that_it_needs_and_no_others() {
    let main = |package: &str, value: &str| {
        format!(
            "{package} import java.util.*; public class Main {{
                public static void main(String[] words) {{ System.out.println({value}); }} }}"
        )
    };
    let helper =
        |package: &str, value| format!("{package} class Helper {{ static int x = {value}; }}");
    let folder = Folder::new();
    folder.write("Stack.java", "class Stack { this does not compile }");
    run(folder.write("Main.java", main("", "new Stack<Long>()")), "Main.java").prints("[]\n");
    for (place, package) in [("plain", ""), ("src/a/b", "package a.b;"), ("moved", "package a.b;")]
    {
        let file = format!("{place}/Main.java");
        folder.write(&file, main(package, "Helper.x"));
        for value in [1, 2] {
            folder.write(&format!("{place}/Helper.java"), helper(package, value));
            run(&folder, &file).prints(&format!("{value}\n"));
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn python_is_given_to_its_interpreter() {
    let folder = Folder::with([("bad.py", "print(")]);
    write_executable(&folder, "a.py", "#!/usr/bin/env python3\r\nprint(input() * 2)\r\n");
    run(&folder, "./a.py").prints("44\n");
    run(&folder, "a.py").prints("44\n");
    run(&folder, "bad.py").expect(2, "cannot compile bad.py").expect(2, "SyntaxError");
}

#[test]
#[ignore = "needs Go"]
fn go_is_built_and_a_panic_is_named() {
    let source = |factor| {
        format!(
            "package main\nimport \"fmt\"\n\
             func main() {{ var n int; fmt.Scan(&n); fmt.Println({factor} / n) }}"
        )
    };
    let folder = Folder::new();
    for factor in [8, 12] {
        run(folder.write("A. Sum.go", source(factor)), "A. Sum.go")
            .prints(&format!("{}\n", factor / 4));
    }
    each(&folder, "A. Sum.go").feed("0\n").expect(1, "integer divide by zero");
    run(folder.write("bad.go", "package main\nfunc main() { x }"), "bad.go").expect(2, "bad.go:2");
    // To `go build`, this name would mean a file of tests.
    run(folder.write("a_test.go", source(8)), "a_test.go").prints("2\n");
}

#[test]
#[ignore = "needs Kotlin"]
fn kotlin_is_built_and_runs_as_java_does() {
    let source = r#"fun deep(n: Int): Int = if (n == 0) 0 else 1 + deep(n - 1)
        fun main() {
            val n = readLine()!!.toInt()
            println("${System.getProperty("ONLINE_JUDGE")} ${deep(1000000) / n}")
        }"#;
    let folder = Folder::with([("A. Sum.kt", source)]);
    run(&folder, "A. Sum.kt").prints("true 250000\n");
    each(&folder, "A. Sum.kt").feed("0\n").expect(1, "java.lang.ArithmeticException");
}

#[test]
#[ignore = "needs Java"]
fn the_java_class_that_a_judge_would_start_is_started() {
    let class = |name| {
        format!(
            "class {name} {{ public static void main(String[] a) {{ System.out.println(\"{name}\"); }} }}"
        )
    };
    let folder = Folder::new();
    folder.write("a.java", class("Tree") + &class("Main"));
    run(&folder, "a.java").prints("Main\n");
    folder.write("a.java", "class Tree { void main(int n) {} }".to_owned() + &class("Sum"));
    run(&folder, "a.java").prints("Sum\n");
}
