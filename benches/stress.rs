//! What `stress` and `test` cost for each run and each build, as ratios from one run.
//!
//! An argument selects the tables whose names contain it: `starts`, `builds`, `oj-stress` and
//! `oj-test`. They need `g++` and `python3`, and the last two need `oj` on the PATH, which
//! `.ci/venv clients` installs in target/clients/bin.

#[allow(dead_code, reason = "only the timing and the table are used")]
mod common;

use std::process::{Command, Stdio};
use std::{env, fs, thread};

use common::{Runner, median_seconds, print_header, print_row};
use tempfile::TempDir;

const RUNS: usize = 1000;
const ROUNDS: usize = 3;

const SCHEMA: &str = "'n=1..8; a[n]=0..8'";

const GENERATOR_C: &str = r#"
    int n = 1 + getpid() % 8;
    printf("%d\n", n);
    while (n--) printf("%d%c", rand() % 9, n ? ' ' : '\n');"#;

const SUM_C: &str = r#"
    int x, sum = 0;
    for (scanf("%d", &x); scanf("%d", &x) == 1;) sum += x;
    printf("%d\n", sum);"#;

/// The solution counts its runs. `oj` stops only at a failure, so for it the next run is wrong.
const COUNT_RUN_C: &str = r#"
    FILE *count = fopen("count", "a");
    fputc('.', count), fflush(count);
    if (getenv("FAIL_AT_END") && ftell(count) > RUNS) puts("wrong");"#;

const SUM_CPP: &str = r#"#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<long long> a(n);
    for (auto &x : a) cin >> x;
    sort(a.begin(), a.end());
    cout << accumulate(a.begin(), a.end(), 0LL) << '\n';
}
"#;

const SUM_PY: &str = "import sys\ninput()\nprint(sum(map(int, sys.stdin.readline().split())))\n";

/// Holds the programs, their tests and the cache of one table.
struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        // oj looks for updates online unless its cache says that it just has.
        let fresh = r#"{"time": 99999999999, "version": "0.0.0"}"#;
        let cache =
            format!(r#"{{"online-judge-tools": {fresh}, "online-judge-api-client": {fresh}}}"#);
        folder.write("online-judge-tools/pypi.json", &cache);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn write_tests(&self, count: usize) {
        for number in 1..=count {
            self.write(&format!("test/{number}.in"), &format!("2\n{number} 1\n"));
            self.write(&format!("test/{number}.out"), &format!("{}\n", number + 1));
        }
    }

    fn build_c(&self, name: &str, body: &str) {
        let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
        self.write("main.c", &format!("{headers}\n#define RUNS {RUNS}\nint main() {{{body}}}\n"));
        self.run(&format!("cc -O2 -w main.c -o {name}"));
    }

    /// Runs a line of the shell, in which `$0` is casemill. It must succeed.
    fn run(&self, line: &str) {
        let (mut command, folder) = (Command::new("sh"), self.0.path());
        command.args(["-c", line, env!("CARGO_BIN_EXE_casemill")]).current_dir(folder);
        command.env("XDG_CACHE_HOME", folder).env("CASEMILL_CACHE_DIR", folder.join("cache"));
        // Cargo sets it, and every start of a program would search its folders.
        command.env_remove("LD_LIBRARY_PATH");
        let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        assert!(status.success(), "{line}");
    }

    /// The median seconds of each line.
    fn time<const N: usize>(&self, lines: [String; N]) -> [f64; N] {
        let mut runners = lines.map(|line| Box::new(move || self.run(&line)) as Runner<'_>);
        median_seconds(ROUNDS, &mut runners).try_into().unwrap()
    }
}

fn cores() -> usize {
    thread::available_parallelism().unwrap().get()
}

/// Two small programs as source files, beside the same two started in the ordinary way.
fn starts() {
    let folder = Folder::new();
    folder.write("a.cpp", SUM_CPP);
    folder.write("a.py", SUM_PY);
    // `python3` may be a version manager's script, which would make the ordinary start look worse.
    folder.run(r#"ln -s "$(python3 -c 'import sys; print(sys.executable)')" python3"#);
    folder
        .run(&format!(r#"g++ -O2 a.cpp && echo 1 1 | tr ' ' '\n' | "$0" each {SCHEMA} -- a.cpp"#));

    print_header("Runs a second of two programs", &["language", "ordinary", "source", "ratio"]);
    for (language, runs, ordinary, source) in
        [("C++", 5 * RUNS, "./a.out", "a.cpp"), ("Python", RUNS, "./python3 -B a.py", "a.py")]
    {
        let [ordinary, source] = folder.time([ordinary, source].map(|program| {
            format!(r#""$0" stress {SCHEMA} --runs {runs} --brute '{program}' -- {program}"#)
        }));
        let rate = |seconds: f64| format!("{:.0}", runs as f64 / seconds);
        let ratio = format!("{:.1}×", ordinary / source);
        print_row(&[language.into(), rate(ordinary), rate(source), ratio]);
    }
}

/// `test` on three samples of a C++ solution, beside one plain compilation.
fn builds() {
    let folder = Folder::new();
    folder.write("a.cpp", SUM_CPP);
    folder.write_tests(3);
    let test = r#""$0" test -- a.cpp"#;
    let (names, lines): (Vec<_>, Vec<_>) = [
        ("`g++ -O2`", "g++ -O2 a.cpp".into()),
        ("`test` with an empty cache", format!("rm -rf cache; {test}")),
        ("`test` after an edit", format!("echo // >>a.cpp; {test}")),
        ("`test` with nothing changed", test.into()),
    ]
    .into_iter()
    .unzip();
    let seconds = folder.time::<4>(lines.try_into().unwrap());
    print_header("Builds", &["", "seconds", "share of `g++ -O2`"]);
    for (name, time) in names.into_iter().zip(seconds) {
        print_row(&[name.into(), format!("{time:.3}"), format!("{:.2}", time / seconds[0])]);
    }
}

/// `stress` beside `oj generate-input --hack`, on trivial C programs.
fn oj_stress() {
    let folder = Folder::new();
    folder.build_c("gen", GENERATOR_C);
    folder.build_c("brute", SUM_C);
    folder.build_c("solution", &format!("{SUM_C}{COUNT_RUN_C}"));
    let lines = |jobs: usize| {
        let oj_jobs = if jobs > 1 { format!("--jobs {jobs}") } else { String::new() };
        let oj = format!(
            "FAIL_AT_END=1 oj generate-input {oj_jobs} --hack-expected ./brute --hack ./solution \
             ./gen 1"
        );
        let stress = |source| {
            format!(r#""$0" stress {source} --brute ./brute --runs {RUNS} -j {jobs} -- ./solution"#)
        };
        [oj, stress("--gen ./gen"), stress(SCHEMA)].map(|line| {
            let has_made_the_runs = format!("[ $(($(wc -c <count) * 10 / {RUNS})) = 10 ]");
            format!("rm -rf count test; {line} && {has_made_the_runs}")
        })
    };
    let ([a, b, c], [d, e, f]) = (lines(1), lines(cores()));
    let seconds = folder.time([a, b, c, d, e, f]);
    let (one, all) = seconds.split_at(3);

    let columns = ["jobs", "oj", "stress --gen", "ratio", "stress SCHEMA", "ratio"];
    print_header("Runs a second", &columns);
    for (jobs, [oj, generator, schema]) in [
        (format!("the defaults: 1 and {}", cores()), [one[0], all[1], all[2]]),
        ("1 each".into(), [one[0], one[1], one[2]]),
        (format!("{} each", cores()), [all[0], all[1], all[2]]),
    ] {
        let rate = |seconds: f64| format!("{:.0}", RUNS as f64 / seconds);
        let ratio = |seconds: f64| format!("{:.1}×", oj / seconds);
        let (generator, schema) =
            ([rate(generator), ratio(generator)], [rate(schema), ratio(schema)]);
        print_row(&[&[jobs, rate(oj)][..], &generator, &schema].concat());
    }
}

/// `test` beside `oj test`, with one executable on 200 small tests.
fn oj_test() {
    let folder = Folder::new();
    folder.write("a.cpp", SUM_CPP);
    folder.write_tests(200);
    folder.run("g++ -O2 a.cpp");
    print_header("Seconds for 200 tests", &["jobs", "oj test", "test", "ratio"]);
    for jobs in [1, cores()] {
        let [oj, own] = folder.time([
            format!("oj test --jobs {jobs} --command ./a.out"),
            format!(r#""$0" test --jobs {jobs} -- ./a.out"#),
        ]);
        let ratio = format!("{:.1}×", oj / own);
        print_row(&[jobs.to_string(), format!("{oj:.2}"), format!("{own:.2}"), ratio]);
    }
}

fn main() {
    let filter = env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    let tables: [(&str, fn()); 4] =
        [("starts", starts), ("builds", builds), ("oj-stress", oj_stress), ("oj-test", oj_test)];
    tables.iter().filter(|(name, _)| name.contains(&filter)).for_each(|(_, table)| table());
}
