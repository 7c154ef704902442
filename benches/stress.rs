//! The runs a second of `stress` and of `oj generate-input --hack`, on trivial C programs.
//!
//! `oj` must be on the PATH; `.ci/venv clients` installs it in target/clients/bin.

#[allow(dead_code, reason = "only the timing and the table are used")]
mod common;

use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use common::{Runner, median_seconds, print_header, print_row};

const RUNS: usize = 1000;
const ROUNDS: usize = 3;

const GENERATOR: &str = r#"
    int n = 1 + getpid() % 8;
    printf("%d\n", n);
    while (n--) printf("%d%c", rand() % 9, n ? ' ' : '\n');"#;

const BRUTE: &str = r#"
    int x, sum = 0;
    for (scanf("%d", &x); scanf("%d", &x) == 1;) sum += x;
    printf("%d\n", sum);"#;

/// `oj` stops only at a failure, so the solution counts its runs and is wrong after the last.
const COUNT_RUN: &str = r#"
    FILE *count = fopen("count", "a");
    fputc('.', count), fflush(count);
    if (ftell(count) > RUNS) puts("wrong");"#;

fn build(folder: &Path, name: &str, body: &str) {
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
    let source = format!("{headers}\n#define RUNS {RUNS}\nint main(void) {{{body}}}\n");
    fs::write(folder.join("main.c"), source).unwrap();
    let mut cc = Command::new("cc");
    assert!(
        cc.args(["-O2", "-w", "main.c", "-o", name])
            .current_dir(folder)
            .status()
            .unwrap()
            .success()
    );
}

fn runner<'a>(folder: &'a Path, line: String) -> Runner<'a> {
    Box::new(move || {
        fs::write(folder.join("count"), "").unwrap();
        let _ = fs::remove_dir_all(folder.join("test"));
        let mut command = Command::new("sh");
        command.args(["-c", &line, env!("CARGO_BIN_EXE_casemill")]).current_dir(folder);
        command.env("XDG_CACHE_HOME", folder).stdout(Stdio::null()).stderr(Stdio::null());
        // Cargo sets it, and every start of a program would search its folders.
        command.env_remove("LD_LIBRARY_PATH");
        assert!(command.status().unwrap().success(), "{line}");
        let runs = fs::metadata(folder.join("count")).unwrap().len() as usize;
        assert!((RUNS..RUNS + RUNS / 10).contains(&runs), "{line} made {runs} runs");
    })
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    build(folder, "gen", GENERATOR);
    build(folder, "brute", BRUTE);
    build(folder, "solution", &format!("{BRUTE}{COUNT_RUN}"));
    // oj looks for updates online unless its cache says that it just has.
    let fresh = r#"{"time": 99999999999, "version": "0.0.0"}"#;
    let cache = format!(r#"{{"online-judge-tools": {fresh}, "online-judge-api-client": {fresh}}}"#);
    fs::create_dir(folder.join("online-judge-tools")).unwrap();
    fs::write(folder.join("online-judge-tools/pypi.json"), cache).unwrap();

    let cores = thread::available_parallelism().unwrap().get();
    let lines = [1, cores].map(|jobs| {
        let oj_jobs = if jobs > 1 { format!("--jobs {jobs}") } else { String::new() };
        let oj = format!(
            "oj generate-input {oj_jobs} --hack-expected ./brute --hack ./solution ./gen 1"
        );
        let stress = |source| {
            format!(
                "\"$0\" stress {source} --brute ./brute --runs {RUNS} --jobs {jobs} -- ./solution"
            )
        };
        [oj, stress("--gen ./gen"), stress("'n=1..8; a[n]=0..8'")]
    });
    let mut runners: Vec<_> =
        lines.into_iter().flatten().map(|line| runner(folder, line)).collect();
    let seconds = median_seconds(ROUNDS, &mut runners);
    let (one, all) = seconds.split_at(3);

    print_header(
        "Runs a second",
        &["jobs", "oj", "stress --gen", "ratio", "stress SCHEMA", "ratio"],
    );
    for (jobs, [oj, generator, schema]) in [
        (format!("the defaults: 1 and {cores}"), [one[0], all[1], all[2]]),
        ("1 each".into(), [one[0], one[1], one[2]]),
        (format!("{cores} each"), [all[0], all[1], all[2]]),
    ] {
        let rate = |seconds: f64| format!("{:.0}", RUNS as f64 / seconds);
        let ratio = |seconds: f64| format!("{:.1}×", oj / seconds);
        print_row(&[
            jobs,
            rate(oj),
            rate(generator),
            ratio(generator),
            rate(schema),
            ratio(schema),
        ]);
    }
}
