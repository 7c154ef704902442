//! Real judging tools drive casemill. `.ci/clients` installs them and runs these tests.

#![cfg(all(unix, feature = "cli"))]

mod common;

use common::{Folder, Outcome, Run};

const PACKAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/monkeys");

/// Runs a tool in `folder`, with this build of casemill first on its PATH.
fn client(folder: &Folder, tool: &str, arguments: &[&str]) -> Outcome {
    folder.program(tool).args(arguments).env("XDG_CACHE_HOME", folder.path("cache")).run()
}

fn oj(folder: &Folder, arguments: &[&str]) -> Outcome {
    // oj looks for updates online unless its cache says that it just has.
    let fresh = r#"{"time": 99999999999, "version": "0.0.0"}"#;
    let cache = format!(r#"{{"online-judge-tools": {fresh}, "online-judge-api-client": {fresh}}}"#);
    folder.write("cache/online-judge-tools/pypi.json", &cache);
    let outcome = client(folder, "oj", arguments);
    assert_eq!(folder.read("cache/online-judge-tools/pypi.json"), cache, "oj looked for updates");
    outcome
}

#[test]
#[ignore = "needs online-judge-tools"]
fn oj_accepts_any_tied_monkey_only_with_our_judge() {
    let folder = Folder::new();
    let generator = "casemill gen monkeys --size 2..9 --shape ties";
    oj(&folder, &["generate-input", generator, "5"]).expect(0, "");
    let plain = ["test", "--command", "./solution"];
    let judged = [&plain[..], &["--judge-command", "casemill check monkeys"]].concat();

    folder.build("monkeys", &[("score > best", "score >= best")]);
    // First with no answer files, then with them.
    oj(&folder, &judged).expect(0, "test success: 5 cases");
    oj(&folder, &["generate-output", "--command", "casemill solve monkeys"]).expect(0, "");
    oj(&folder, &judged).expect(0, "test success: 5 cases");
    oj(&folder, &plain).expect(1, "test failed: 0 AC / 5 cases");

    folder.build("monkeys", &[("\\n\", winner)", "\\n\", n + 1)")]);
    oj(&folder, &judged).expect(1, "test failed: 0 AC / 5 cases").expect(1, "no such monkey");
}

#[test]
#[ignore = "needs online-judge-tools"]
fn oj_replays_what_stress_saved() {
    let folder = Folder::new();
    let judged = ["test", "--command", "./solution", "--judge-command", "casemill check roy"];
    folder.build("roy", &[("best = -1e18", "best = 0")]);
    folder.stress("roy --seed 1 --save test", &["./solution"]).expect(1, "saved");
    oj(&folder, &judged).expect(1, "wrong answer case 1: expected -1.000000");
    folder.build("roy", &[]);
    oj(&folder, &judged).expect(0, "test success: 1 cases");
}

fn verify(folder: &Folder, package: &str) -> Outcome {
    let parts = ["-p", "config", "validators", "data", "submissions"];
    client(folder, "verifyproblem", &[&[package][..], &parts].concat())
}

#[test]
#[ignore = "needs problemtools"]
fn verifyproblem_passes_the_example_package() {
    verify(&Folder::new(), PACKAGE)
        .expect(0, "0 errors, 0 warnings")
        .expect(0, "last_tied.c (C) OK: AC")
        .expect(0, "truncated_means.c (C) OK: WA");
}

#[test]
#[ignore = "needs problemtools"]
fn verifyproblem_refuses_a_bad_input_and_a_wrong_answer_file() {
    let folder = Folder::new();
    client(&folder, "cp", &["-R", PACKAGE, "monkeys"]).expect(0, "");
    folder.write("monkeys/data/sample/1.in", "2 2\n1 0\n0 201\n");
    folder.write("monkeys/data/sample/2.ans", "1\n");
    verify(&folder, "monkeys")
        .expect(1, "a value must be in -200..200, found 201")
        .expect(1, "FAIL the answer file");
}
