//! `--output-dir`.

use crate::common::encoding::{gzip, zstd};
use crate::common::{Folder, MANY, Run, THREAD_COUNTS};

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
fn an_answer_that_is_older_than_its_input_is_not_skipped() {
    let folder = Folder::with([("a", "1 5"), ("a.out", "stale"), ("gone.out", "stale")]);
    let answer = std::fs::File::options().write(true).open(folder.path("a.out")).unwrap();
    answer.set_modified(std::time::UNIX_EPOCH).unwrap();
    folder.solve("roy a --output-dir . --skip-existing").prints("");
    assert_eq!(folder.read("a.out"), "5.000000\n");
    folder.solve("roy gone --output-dir . --skip-existing").expect(2, "gone: cannot open");
}

#[test]
fn the_longest_name_can_be_answered() {
    let (folder, name) = (Folder::new(), "é".repeat(125));
    folder.write(&name, "1 5");
    folder.solve(&format!("roy {name} --output-dir out")).prints("");
    assert_eq!(folder.read(&format!("out/{name}.out")), "5.000000\n");
}

#[test]
fn statement_sized_cases_need_no_temporary_folder() {
    let dima = format!("100000 50000\n{}1", "1000 ".repeat(99_999));
    let rising = (0..100_000).map(|index| format!("{} ", index / 5 - 10_000));
    let roy = format!("100000\n{}", rising.collect::<String>());
    for (problem, input, answer) in [("dima", dima, "50000\n"), ("roy", roy, "9999.000000\n")] {
        let (folder, names) = (Folder::new(), (0..20).map(|index| index.to_string()));
        names.clone().for_each(|name| _ = folder.write(&name, &input));
        for threads in [3, 20] {
            let mut command =
                folder.command(&format!("solve {problem} --output-dir out --threads {threads}"));
            command.args(names.clone()).env("TMPDIR", folder.path("gone")).run().prints("");
            assert_eq!(folder.read("out/19.out"), answer);
        }
    }
}

#[cfg(unix)]
#[test]
fn control_characters_in_folder_names_are_escaped() {
    let folder = Folder::with([("a", format!("1200000 600000\n{}", "1 ".repeat(1_200_000)))]);
    let mut batch = folder.command("solve dima a --output-dir");
    batch.arg("a/\x1b[2J\n").run().ends(2, "", &[r"error: …a/\u{1b}[2J\n: …"]);
    let mut spill = folder.command("solve dima a");
    let outcome = spill.env("TMPDIR", "\x1b[2J\n").run();
    outcome.ends(2, "", &[r"error: …\u{1b}[2J\n cannot hold it…"]);
    assert!(!outcome.stderr.contains('\x1b'));
}

/// In these, the input `/dev/stdin` stays open for as long as the test likes.
#[cfg(unix)]
mod with_a_slow_input {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process};

    use crate::common::{Folder, Run, Running, wait_until};

    /// A batch that has answered `a`, but cannot rename its file while standard input stays open.
    fn waiting_batch(folder: &Folder, prelude: &str) -> Running {
        let line = "exec casemill solve roy /dev/stdin a --output-dir out --threads 2";
        let running = folder.shell(&format!("{prelude} {line}")).start();
        wait_until(|| {
            folder.list("out").iter().filter(|name| name.ends_with(".partial")).count() == 2
        });
        running
    }

    #[test]
    fn two_batches_can_share_a_folder_and_its_names() {
        let folder = Folder::with([("a", "1 5"), ("bad", "0")]);
        let first = waiting_batch(&folder, "");
        folder.feed("solve roy a /dev/stdin --output-dir out", "1 6").prints("");
        folder.solve("roy bad a --output-dir out").refuses("", "bad:1:1: …");
        first.feed("1 7").prints("");
        assert_eq!(folder.list("out"), ["a.out", "stdin.out"]);
        assert_eq!(
            [folder.read("out/a.out"), folder.read("out/stdin.out")],
            ["5.000000\n", "7.000000\n"]
        );
    }

    #[test]
    fn a_signal_ends_a_batch_and_leaves_no_file() {
        let folder = Folder::with([("a", "1 5")]);
        // A test that runs as a background job passes an ignored SIGINT on.
        let obeys = |signal: &Signal| {
            folder.shell(&format!("kill -{} $$", signal.as_raw())).run().code.is_none()
        };
        for signal in [Signal::INT, Signal::TERM, Signal::HUP].into_iter().filter(obeys) {
            let mut running = waiting_batch(&folder, "");
            kill_process(Pid::from_child(&running.child), signal).unwrap();
            assert_eq!(running.child.wait().unwrap().signal(), Some(signal.as_raw()));
            assert_eq!(folder.list("out"), [""; 0]);
        }
    }

    #[test]
    fn a_batch_under_nohup_survives_a_hang_up() {
        let folder = Folder::with([("a", "1 5")]);
        let running = waiting_batch(&folder, "trap '' HUP;");
        kill_process(Pid::from_child(&running.child), Signal::HUP).unwrap();
        running.feed("1 7").prints("");
        assert_eq!(folder.list("out"), ["a.out", "stdin.out"]);
    }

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

        folder.write("a", "not read again").write("out/a.out", "kept");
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
