//! Many A+B as whole programs, from a file on standard input.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use fastrand::Rng;

use crate::ROUNDS;
use crate::common::{Runner, median_seconds, print_header, print_row};

const BYTES: usize = 40_000_000;

/// The benchmark runs itself with one of these names, to be that program.
pub const PROGRAMS: [(&str, fn()); 2] =
    [("--proconio", with_proconio), ("--each-case", with_each_case)];

fn with_proconio() {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let mut source = proconio::source::once::OnceSource::new(io::stdin().lock());
    while !proconio::source::Source::is_empty(&mut source) {
        proconio::input! { from &mut source, a: u64, b: u64 }
        writeln!(out, "{}", a + b).unwrap();
    }
}

fn with_each_case() {
    let sum = casemill::each_case(io::stdin(), io::stdout(), |input, output| {
        let (a, b): (u64, u64) = input.get()?;
        output.line(a + b)
    });
    sum.unwrap();
}

pub fn sums() {
    print_header(
        "Many A+B: nanoseconds a case, and the multiple of each rival's speed",
        &["values", "proconio", "C++", "`each_case`", "of proconio", "of C++"],
    );
    let folder = tempfile::tempdir().unwrap();
    let (path, peer) = (&folder.path().join("input"), &build_peer(folder.path()));
    let this = &std::env::current_exe().unwrap();
    let programs = [(this, Some(PROGRAMS[0].0)), (peer, None), (this, Some(PROGRAMS[1].0))];
    for (name, most) in
        [("up to 1,000", 1000), ("up to 10^9", 10u64.pow(9)), ("up to 10^18", 10u64.pow(18))]
    {
        let (mut rng, mut input, mut answers, mut cases) = (Rng::with_seed(1), vec![], vec![], 0);
        while input.len() < BYTES {
            let (a, b) = (rng.u64(..=most), rng.u64(..=most));
            writeln!(input, "{a} {b}").and(writeln!(answers, "{}", a + b)).unwrap();
            cases += 1;
        }
        fs::write(path, input).unwrap();
        let mut runners = programs.map(|(program, argument)| {
            let run = move |stdout: Stdio| {
                let mut command = Command::new(program);
                let output = command
                    .args(argument)
                    .stdin(File::open(path).unwrap())
                    .stdout(stdout)
                    .output()
                    .unwrap();
                assert!(output.status.success(), "{command:?}: {}", output.stderr.escape_ascii());
                output.stdout
            };
            assert!(run(Stdio::piped()) == answers, "{program:?} {argument:?} is wrong");
            Box::new(move || drop(run(Stdio::null()))) as Runner
        });
        let seconds = median_seconds(ROUNDS, &mut runners);
        let times = seconds.iter().map(|time| format!("{:.1}", time * 1e9 / f64::from(cases)));
        let ratios = seconds[..2].iter().map(|time| format!("{:.2}×", time / seconds[2]));
        print_row(&[name.to_owned()].into_iter().chain(times).chain(ratios).collect::<Vec<_>>());
    }
}

fn build_peer(folder: &Path) -> PathBuf {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/library/peer.cpp");
    let binary = folder.join("peer");
    let status =
        Command::new("g++").args(["-O3", "-march=native", source, "-o"]).arg(&binary).status();
    assert!(status.expect("g++ is needed").success());
    binary
}
