//! `--output-dir`.

use crate::common::encoding::{gzip, zstd};
use crate::common::{Folder, MANY, THREAD_COUNTS};

#[test]
fn each_input_gets_an_answer_file_of_its_own() {
    let folder = Folder::with([
        ("a.in.zst", zstd(&MANY.input)),
        ("deep/b.txt.gz", gzip("1 2")),
        ("c.1.in", "1 3".into()),
        ("d", "".into()),
    ]);
    for (index, threads) in THREAD_COUNTS.into_iter().enumerate() {
        let out = format!("new/{index}");
        folder
            .solve(&format!("roy a.in.zst deep/b.txt.gz c.1.in d --output-dir {out} {threads}"))
            .prints("");
        let names = folder.list(&out);
        assert_eq!(names, ["a.out", "b.out", "c.1.out", "d.out"]);
        let answers: Vec<_> =
            names.iter().map(|name| folder.read(&format!("{out}/{name}"))).collect();
        assert!(answers == [&MANY.answers, "2.000000\n", "3.000000\n", ""]);
    }
}

#[test]
fn names_that_collide_are_refused_before_any_work() {
    let folder = Folder::with(["b.in", "a.in", "a.txt", "x/a.in"].map(|name| (name, "1 5")));
    for other in ["a.txt", "x/a.in", "a.in", "a.in.gz"] {
        folder.solve(&format!("roy b.in a.in {other} --output-dir out")).ends(
            2,
            "",
            &[&format!("error: a.in and {other} would both be answered in …a.out")],
        );
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn no_input_is_overwritten_however_the_folder_is_spelled() {
    let folder = Folder::with([("x/a.out", "1 5")]);
    for out in ["x", "./x/", "x/../x", "new/../x", "x/new/deeper/../.."] {
        folder.solve(&format!("roy x/a.out --output-dir {out}")).ends(
            2,
            "",
            &["error: …would overwrite the input x/a.out"],
        );
        assert_eq!(folder.read("x/a.out"), "1 5");
    }
}

#[cfg(unix)]
#[test]
fn no_input_is_overwritten_through_a_link() {
    let folder = Folder::with([("x/a.out", "1 5"), ("a.in", "1 6")]);
    std::os::unix::fs::symlink("x", folder.path("y")).unwrap();
    std::os::unix::fs::symlink("x/a.out", folder.path("b.in")).unwrap();
    for out in ["y", "new/../y"] {
        folder.solve(&format!("roy a.in b.in --output-dir {out}")).ends(
            2,
            "",
            &["error: the answers to a.in would overwrite the input b.in"],
        );
    }
}

#[test]
fn standard_input_has_no_name_to_go_by() {
    Folder::new().solve("roy --output-dir out").ends(2, "", &["error: …<stdin>…"]);
}

#[test]
fn a_folder_that_cannot_be_made_is_a_failure_of_the_system() {
    Folder::with([("a", "1 5")]).solve("roy a --output-dir a/b").ends(2, "", &["error: …a/b…"]);
}

#[test]
fn a_batch_stops_at_the_first_bad_file_in_input_order() {
    let slow_and_bad = format!("{}x", MANY.input);
    let folder = Folder::with([("a", "1 5"), ("b", &slow_and_bad), ("c", "0"), ("d", "1 5")]);
    for threads in THREAD_COUNTS {
        folder.solve(&format!("roy a b c d --output-dir out {threads}")).refuses("", "b:…\"x\"");
        assert_eq!(folder.list("out"), ["a.out"]);
    }
}

#[test]
fn keep_going_reports_every_bad_file_in_order_and_ends_with_the_worst_code() {
    let slow_and_bad = format!("{}x", MANY.input);
    let folder = Folder::with([("a", &*slow_and_bad), ("c", "0"), ("d", "Title\n1 5")]);
    for threads in THREAD_COUNTS {
        folder.solve(&format!("roy a missing c d --output-dir out --keep-going {threads}")).ends(
            2,
            "",
            &["error: a:…", "error: missing: …", "error: c:1:1: …", "note: d:1:1: …"],
        );
        assert_eq!(folder.list("out"), ["d.out"]);
    }
}

#[test]
fn an_old_answer_file_is_replaced_only_by_a_whole_one() {
    let folder = Folder::with([("a", "1 5"), ("b", "1\n5\nx"), ("a.out", "old"), ("b.out", "old")]);
    folder.solve("roy a --output-dir . --skip-existing").prints("");
    assert_eq!(folder.read("a.out"), "old");
    folder.solve("roy a b --output-dir .").refuses("", "b:3:1: …");
    assert_eq!([folder.read("a.out"), folder.read("b.out")], ["5.000000\n", "old"]);
}

#[test]
fn the_longest_name_can_be_answered() {
    let (folder, name) = (Folder::new(), "é".repeat(125));
    folder.write(&name, "1 5");
    folder.solve(&format!("roy {name} --output-dir out")).prints("");
    assert_eq!(folder.read(&format!("out/{name}.out")), "5.000000\n");
}

/// In these, the input `/dev/stdin` stays open for as long as the test likes.
#[cfg(unix)]
mod with_a_slow_input {
    use crate::common::{Folder, Run, wait_until};

    #[test]
    fn a_killed_batch_leaves_no_partial_answer_under_a_final_name_and_resumes() {
        let folder = Folder::with([("a", "1 5"), ("z", "1 7")]);
        let mut command =
            folder.command("solve roy a /dev/stdin z --output-dir out --skip-existing --threads 1");
        let mut running = command.start();
        running.send("1\n6\n2\n");
        let holds_an_answer = |name: &String| {
            name.contains("stdin") && folder.read(&format!("out/{name}")) == "6.000000\n"
        };
        wait_until(|| folder.list("out").iter().any(holds_an_answer));
        drop(running);
        let mut names = folder.list("out");
        names.retain(|name| name.ends_with(".out"));
        assert_eq!(names, ["a.out"]);

        folder.write("a", "not read again");
        command.feed("1\n6\n2\n1 3\n").prints("");
        assert_eq!(folder.list("out"), ["a.out", "stdin.out", "z.out"]);
        assert_eq!(folder.read("out/stdin.out"), "6.000000\n3.000000\n");
    }

    #[test]
    fn several_files_are_solved_at_once() {
        let folder = Folder::with([("a", "1 5")]);
        let command =
            folder.command("solve roy /dev/stdin a --output-dir out --keep-going --threads 2");
        let running = command.start();
        wait_until(|| folder.path("out/a.out").exists());
        running.finish().prints("");
        assert_eq!(folder.list("out"), ["a.out", "stdin.out"]);
    }

    #[test]
    fn a_bad_file_ends_the_batch_while_a_later_input_stays_open() {
        let folder = Folder::with([("bad", "0")]);
        folder
            .command("solve roy bad /dev/stdin --output-dir out --threads 2")
            .start()
            .wait()
            .refuses("", "bad:1:1: …");
        assert_eq!(folder.list("out"), [""; 0]);
    }
}
