//! `check --all`.

use crate::common::{Folder, PROBLEMS, Run};

#[test]
fn exactly_the_wrong_cases_are_listed() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    for problem in PROBLEMS {
        let input = folder.run(&format!("gen {problem} --size 1..40 --cases 300 --seed 1")).stdout;
        let answers = folder.write("in", input).solve(&format!("{problem} in")).stdout;
        let (mut output, mut lines) = (String::new(), Vec::new());
        for (case, answer) in (1..).zip(answers.lines()) {
            // No mean or index is as large.
            let is_wrong = random.u8(..4) == 0;
            output += &format!("{}\n", if is_wrong { "77777" } else { answer });
            lines.extend(is_wrong.then(|| format!("wrong answer case {case}: …, found 77777…")));
        }
        lines.push(format!("{} wrong answers in 300 cases", lines.len()));
        let lines: Vec<_> = lines.iter().map(String::as_str).collect();
        folder.feed(&format!("check {problem} in - --all"), output).ends(1, "", &lines);
    }
}

#[test]
fn a_tied_monkey_is_still_right_after_a_wrong_one() {
    let folder = Folder::with([("in", "3 2\n1 0\n0 3\n0 -1\n".repeat(3))]);
    let lines = ["wrong answer case 1: …", "wrong answer case 3: …", "2 wrong answers in 3 cases"];
    folder.feed("check monkeys in - --all", "2 3 9").ends(1, "", &lines);
}

#[test]
fn the_verdict_is_that_of_a_plain_check_and_a_fault_of_format_ends_the_list() {
    let folder = Folder::with([("in", "1 1 1 2 1 3"), ("titled", "Title\n1\n1\n1\n2\n1\n3\n")]);
    folder.write("cut", "1 1 1 2 2 3").write("right", "1 2 3").write("wrong", "1 2 9");
    let one_before = "1 wrong answer before the list ended";
    for (input, answer, output, rest) in [
        ("in", "right", "1 2 3", &["0 wrong answers in 3 cases"][..]),
        ("in", "right", "1 9 3", &["1 wrong answer in 3 cases"]),
        ("in", "right", "x 9 9", &["0 wrong answers before the list ended"]),
        ("in", "right", "9 x 9", &["wrong output format case 2: …\"x\"…", one_before]),
        ("in", "right", "9 2", &["wrong output format case 3: …no more answers", one_before]),
        ("in", "right", "9 2 3 4", &["wrong output format …after 3 cases…", one_before]),
        (
            "titled",
            "right",
            "9 9 3",
            &["wrong answer case 2: …", "note: …", "2 wrong answers in 3 cases"],
        ),
        ("cut", "right", "9 9 9", &[]),
        ("in", "wrong", "9 9 9", &[]),
    ] {
        for (line, file) in [
            (format!("check roy {input} - {answer} report"), "report"),
            (format!("check roy --kattis {input} {answer} ."), "judgemessage.txt"),
        ] {
            let (plain, written) = (folder.feed(&line, output), folder.read(file));
            let lines = [&[plain.stderr.lines().next().unwrap()], rest].concat();
            let listed = folder.write(file, "").feed(&format!("{line} --all"), output);
            listed.ends(plain.code.unwrap(), "", &lines);
            assert_eq!(folder.read(file), written);
        }
    }
}

#[test]
fn a_long_list_goes_through_the_temporary_folder() {
    const CASES: usize = 30_000;
    let folder = Folder::with([("in", "1 1 ".repeat(CASES)), ("out", "2 ".repeat(CASES))]);
    let count = format!("{CASES} wrong answers in {CASES} cases");
    let mut command = folder.command("check roy in out --all");
    let listed = command.run().expect(1, &count).stderr;
    assert_eq!(listed.lines().count(), CASES + 1);
    for (case, line) in (1..=CASES).zip(listed.lines()) {
        assert!(line.starts_with(&format!("wrong answer case {case}: ")), "{line}");
    }
    assert_eq!(folder.list(""), ["in", "out"]);

    #[cfg(unix)]
    command.env("TMPDIR", folder.path("gone")).run().ends(
        1,
        "",
        &["wrong answer case 1: …", "error: …/gone…TMPDIR…", &count],
    );
}
