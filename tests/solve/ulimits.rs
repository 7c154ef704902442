//! Under the shell's limits, `solve` uses fewer threads or files, or names the limit to raise.

use crate::common::{Folder, MANY, Run};

#[test]
fn a_limit_on_memory_means_fewer_threads() {
    let folder = Folder::with([("a", &MANY.input), ("b", &MANY.input)]);
    for limit in ["-v 1048576", "-d 65536"] {
        let mut running =
            folder.shell(&format!("ulimit {limit}; exec casemill solve roy --threads 64")).start();
        running.send(&MANY.input);
        assert!(running.stdout.lines(MANY.answers.lines().count()) == MANY.answers);
        assert!(running.threads() < 8);
        running.finish().prints("");
    }
    folder
        .shell("ulimit -v 1048576; casemill solve roy a b --threads 64 --output-dir .")
        .run()
        .prints("");
    assert!(folder.read("a.out") == MANY.answers && folder.read("b.out") == MANY.answers);
}

#[test]
fn a_zstd_window_that_does_not_fit_is_no_damage() {
    // A frame header that asks for 128 MiB, and one stored block.
    let folder = Folder::with([("a", b"\x28\xb5\x2f\xfd\0\x88\x21\0\x001\n5\n")]);
    folder.shell("ulimit -d 65536; casemill solve roy a").run().ends(
        2,
        "",
        &["error: a:1:1: …no memory…ulimit…"],
    );
}

#[test]
fn a_limit_on_the_size_of_files_is_named_with_the_file_that_met_it() {
    let wide = format!("3000000 1500000\n{}", "1 ".repeat(3_000_000));
    let folder = Folder::with([("a", &MANY.input), ("wide", &wide)]);
    for (arguments, message) in [
        ("roy a > answers", "a: cannot write the answers: "),
        ("roy a --output-dir out", "out/a.out: cannot write the answers: "),
        ("dima wide", "wide:1:1: case 1: this case needs a temporary file"),
    ] {
        let outcome = folder.shell(&format!("ulimit -f 8; casemill solve {arguments}")).run();
        outcome.ends(2, "", &[&format!("error: {message}…ulimit -f…")]);
    }
    assert_eq!(folder.list("out"), [""; 0]);
}

#[test]
fn a_limit_on_open_files_means_fewer_inputs_at_once() {
    let folder = Folder::new();
    // Opening a named pipe waits for its writer, so every thread holds its files for a while.
    let script = r#"
        mkfifo $(seq 40)
        (ulimit -n 64; exec casemill solve roy $(seq 40) --threads 1000 --output-dir out) &
        solver=$!
        for name in $(seq 40); do (exec >&- 2>&-; exec > $name; sleep 0.1; echo 1 $name) & done
        wait $solver"#;
    folder.shell(script).run().prints("");
    assert_eq!((folder.list("out").len(), folder.read("out/40.out")), (40, "40.000000\n".into()));
}

#[test]
fn too_few_open_files_for_one_input_are_named() {
    let folder = Folder::with([("a", "1 5")]);
    let outcome = folder.shell("ulimit -n 4; exec casemill solve roy a 3<&-").run();
    outcome.ends(2, "", &["error: a: cannot open: …ulimit -n…"]);
}
