//! Inputs that several tests use.

use std::sync::LazyLock;

pub const PROBLEMS: [&str; 3] = ["roy", "dima", "monkeys"];

/// `roy`, as a built-in problem and as a schema of one word.
pub const ROY: [&str; 2] = ["roy", "cases{n=1..1e5;a[n]=-1e4..1e4}"];

pub const THREAD_COUNTS: [&str; 3] = ["--threads 1", "--threads 2", "--threads 5"];

/// `roy` cases of two lines each, and their answers. They are enough to start the threads.
pub struct Many {
    pub input: String,
    pub answers: String,
}

impl Many {
    pub const CASES: usize = 100_000;
}

pub static MANY: LazyLock<Many> = LazyLock::new(|| {
    let case = |n| (format!("4\n-1000000 {} -{n} {n}\n", 3 * n + 3), format!("{}.000000\n", n + 1));
    let (input, answers) = (0..Many::CASES).map(case).unzip();
    Many { input, answers }
});
