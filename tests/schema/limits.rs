//! The limits of a schema, and the memory and time that an input can ask for.

use crate::common::Folder;
use crate::judge;

fn run_file(schema: &str, input: &str) -> crate::Outcome {
    Folder::with([("schema", schema)]).feed("validate schema", input)
}

#[test]
fn a_schema_has_at_most_64_kib() {
    let padded = |len: usize| format!("n=1 #{}", "x".repeat(len - 5));
    run_file(&padded(64 << 10), "1\n").prints("");
    run_file(&padded((64 << 10) + 1), "1\n").expect(2, "longer than 64 KiB");
    run_file(&padded(10 << 20), "1\n").expect(2, "longer than 64 KiB");
}

#[test]
fn nesting_has_at_most_32_levels() {
    for (start, open, middle, close) in [
        ("", "repeat(1){", "n=1", "}"),
        ("n=", "(", "1", ")"),
        ("n=", "abs(", "1", ")"),
        ("n=", "-", "1", ""),
        ("n=", "1^", "1", ""),
        ("n=1 where ", "not ", "n==1", ""),
    ] {
        let nested = |depth| [start, &open.repeat(depth), middle, &close.repeat(depth)].concat();
        run_file(&nested(32), "1\n").prints("");
        for depth in [33, 5000] {
            run_file(&nested(depth), "1\n").expect(2, "more than 32 levels of nesting");
        }
    }
}

#[test]
fn a_long_expression_needs_no_deep_stack() {
    run_file(&format!("n=0{}", "+1".repeat(30_000)), "30000\n").prints("");
    run_file(&format!("n=1 where n==1{}", " and n<2".repeat(8000)), "1\n").prints("");
    run_file(&format!("n=1 where {}n==1", "n<1 or ".repeat(8000)), "1\n").prints("");
    run_file(&format!("n=1 where n{}", "<=n".repeat(20_000)), "1\n").prints("");
    let sum = |terms| format!("n=1 m=0..n{}", "+n".repeat(terms));
    run_file(&sum(256), "1 257\n").prints("");
    run_file(&sum(30_000), "1 1\n").expect(2, "more than 256 operations");
}

#[test]
fn a_count_of_10_to_the_18_reserves_nothing() {
    for body in [
        "a[n]=1..n where distinct(a)",
        "repeat(n){ x=1..n y=1..n } where distinct(x, y)",
        "tree(1..n)",
        "graph(1..n, n, connected, directed, acyclic)",
        "s=string(n, \"1\") where s[1]==\"1\"",
    ] {
        judge(&format!("n=1..1e18; {body}"), &[("1000000000000000000/1 2/", "…")]);
    }
}

#[test]
fn rounds_that_take_no_input_do_not_hang() {
    let schema = "n=0..1e18 m=0..9; repeat(i=1..n){ repeat(m){ x=1 } }";
    run_file(schema, "1000 0\n").prints("");
    run_file(schema, "1000000000000000000 0\n").expect(2, "rounds in a row take no input");
    judge("m=0; cases{ repeat(m){ x=1 } }", &[("0/1/", "2:1: expected the end of the input…")]);
    judge("m=0; cases{ repeat(m){ x=1 } } until 0", &[("0/1/", "2:1: expected a case or …")]);
}

#[cfg(target_os = "linux")]
mod memory {
    use crate::common::{Folder, Run, casemill};

    #[test]
    fn a_string_is_not_held_for_its_length() {
        let schema = r#"s=string(1..1e9, "a") where len(s)%2==0"#;
        let (mut running, letters) =
            (casemill("validate").arg(schema).start(), "a".repeat(1 << 20));
        assert!((0..40).all(|_| running.send(&letters)));
        assert!(running.peak_memory() <= 32.0);
        running.feed("\n").prints("");
    }

    #[test]
    fn running_out_of_memory_is_no_verdict() {
        for (schema, filler) in [
            ("a[1e18]=1 where distinct(a)", "1 "),
            ("s=string(1e18, \"a\") where s[1]==\"a\"", "a"),
            ("graph(1..2, 1e18)", "1 2\n"),
        ] {
            let folder = Folder::with([("schema", schema)]);
            let running = folder.shell("ulimit -v 65536; exec casemill validate schema").start();
            running.flood("", filler).expect(2, "the values to hold do not fit in memory");
        }
    }
}
