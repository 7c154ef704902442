//! Real judging tools drive casemill. `.ci/clients` installs them and runs these tests.

#![cfg(feature = "cli")]
#![cfg(unix)]

#[expect(dead_code, reason = "the kit's tests use the rest")]
#[path = "kit/support.rs"]
mod support;

use std::path::Path;
use std::process::Command;
use std::{env, fs, iter};

use support::{CASEMILL, Folder, Ran};

const PACKAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/monkeys");

/// Runs a tool in `folder`, with this build of casemill first on its PATH.
fn client(folder: &Folder, tool: &str, arguments: &[&str]) -> Ran {
    let (ours, theirs) = (Path::new(CASEMILL).parent().unwrap(), env::var_os("PATH").unwrap());
    let path = env::join_paths(iter::once(ours.into()).chain(env::split_paths(&theirs))).unwrap();
    let mut command = Command::new(tool);
    command.args(arguments).current_dir(folder.path("")).env("PATH", path);
    command.env("XDG_CACHE_HOME", folder.path("cache"));
    command.output().unwrap_or_else(|error| panic!("{tool}: {error}; run .ci/clients")).into()
}

fn oj(folder: &Folder, arguments: &[&str]) -> Ran {
    // oj looks for updates online unless its cache says that it just has.
    let fresh = r#"{"time": 99999999999, "version": "0.0.0"}"#;
    let cache = format!(r#"{{"online-judge-tools": {fresh}, "online-judge-api-client": {fresh}}}"#);
    fs::create_dir_all(folder.path("cache/online-judge-tools")).unwrap();
    folder.write("cache/online-judge-tools/pypi.json", &cache);
    let ran = client(folder, "oj", arguments);
    assert_eq!(folder.read("cache/online-judge-tools/pypi.json"), cache, "oj looked for updates");
    ran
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

fn verify(folder: &Folder, package: &str) -> Ran {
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
