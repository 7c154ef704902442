//! Building, checking and timing whole programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::common::{Runner, median_seconds};

/// A program and its arguments.
pub type Line = Vec<String>;

pub fn line(words: &[&str]) -> Line {
    words.iter().map(|&word| word.to_owned()).collect()
}

pub fn text(path: &Path) -> &str {
    path.to_str().expect("the build folder's name is UTF-8")
}

/// Where inputs and peers are kept between runs.
pub fn folder() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("program-bench");
    fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn casemill(arguments: &[&str]) -> Line {
    line(&[&[env!("CARGO_BIN_EXE_casemill")], arguments].concat())
}

pub fn solve(problem: &str, threads: &str, more: &[&str]) -> Line {
    casemill(&[&["solve", problem, "--threads", threads], more].concat())
}

/// `command`, with `input` piped to it by `cat`.
pub fn piped(input: &Path, command: Line) -> Line {
    [line(&["sh", "-c", "cat \"$0\" | \"$@\"", text(input)]), command].concat()
}

/// Compiles the C++ peer with those macros defined.
pub fn peer(macros: &[&str]) -> PathBuf {
    let binary = folder().join(format!("peer-{}", macros.join("-")));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/program/peer.cpp");
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    if modified(&binary) < modified(&source) {
        let mut compile =
            line(&["g++", "-O3", "-march=native", text(&source), "-o", text(&binary)]);
        compile.extend(macros.iter().map(|name| format!("-D{name}")));
        run(&compile);
    }
    binary
}

fn command(line: &Line) -> Command {
    let mut command = Command::new(&line[0]);
    // Cargo's library path would slow every start, and flatter the ratio to an empty program.
    command.args(&line[1..]).stderr(Stdio::inherit()).env_remove("LD_LIBRARY_PATH");
    command
}

pub fn run(line: &Line) {
    let status = command(line).stdout(Stdio::null()).status();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "{line:?}: {status:?}");
}

pub fn assert_same_answers(lines: &[Line]) {
    let answers = |line| command(line).output().unwrap().stdout;
    let expected = answers(&lines[0]);
    assert!(!expected.is_empty(), "{:?} gives no answer", lines[0]);
    for line in &lines[1..] {
        assert!(answers(line) == expected, "{line:?} disagrees with {:?}", lines[0]);
    }
}

pub fn succeeds(line: &Line) -> bool {
    command(line).stderr(Stdio::null()).output().is_ok_and(|output| output.status.success())
}

pub fn seconds<const N: usize>(rounds: usize, lines: &[Line; N]) -> [f64; N] {
    seconds_of(rounds, lines).try_into().unwrap()
}

pub fn seconds_of(rounds: usize, lines: &[Line]) -> Vec<f64> {
    let runners = lines.iter().map(|line| -> Runner<'_> { Box::new(|| run(line)) });
    median_seconds(rounds, &mut runners.collect::<Vec<_>>())
}

/// Each command's speed over `input`, in MB/s.
pub fn speeds<const N: usize>(input: &Path, lines: &[Line; N]) -> [f64; N] {
    seconds(7, lines).map(|seconds| input.metadata().unwrap().len() as f64 / 1e6 / seconds)
}

/// The peak resident memory, as GNU time reports it, of `command` when `wrap` runs it.
pub fn peak_mib(command: Line, wrap: impl Fn(Line) -> Line) -> f64 {
    let report = folder().join("peak");
    run(&wrap([line(&["time", "-f", "%M", "-o", text(&report)]), command].concat()));
    fs::read_to_string(report).unwrap().trim().parse::<f64>().unwrap() / 1024.0
}
