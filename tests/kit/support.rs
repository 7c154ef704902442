//! A scratch folder in which to run casemill and to build solutions.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

pub const CASEMILL: &str = env!("CARGO_BIN_EXE_casemill");

pub const PROBLEMS: [&str; 3] = ["roy", "dima", "monkeys"];

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).expect("UTF-8");
        Ran { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    /// Asserts the exit code, and that one of the two streams holds `text`.
    #[track_caller]
    pub fn expect(self, code: i32, text: &str) -> Ran {
        let says_it = self.out.contains(text) || self.err.contains(text);
        assert!(
            self.code == Some(code) && says_it,
            "wanted exit {code} and {text:?}, got {:?}:\n{:.3000}\n{:.3000}",
            self.code,
            self.out,
            self.err
        );
        self
    }

    /// The paragraph of a `stress` report that has this title.
    #[track_caller]
    pub fn section(&self, title: &str) -> &str {
        let found = self.out.split_once(&format!("\n{title}:\n"));
        let (_, rest) = found.unwrap_or_else(|| panic!("no {title} in {self:?}"));
        rest.split_once("\n\n").expect("a blank line").0
    }
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Folder {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// casemill with the words of `line`. This is its working folder and its temporary folder.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(CASEMILL);
        command
            .args(line.split_whitespace())
            .current_dir(self.0.path())
            .env("TMPDIR", self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let file = fs::File::open(self.write("stdin", input).path("stdin")).unwrap();
        self.command(line).stdin(file).output().unwrap().into()
    }

    /// Builds `./solution` from the problem's right solution, with each text replaced by another.
    #[track_caller]
    pub fn build(&self, problem: &str, edits: &[(&str, &str)]) -> &Folder {
        let path = format!("{}/tests/kit/solutions/{problem}.c", env!("CARGO_MANIFEST_DIR"));
        let mut source = fs::read_to_string(path).unwrap();
        for (old, new) in edits {
            assert_eq!(source.matches(old).count(), 1, "{old:?} must occur once in {problem}.c");
            source = source.replace(old, new);
        }
        self.write("solution.c", source);
        let mut compiler = Command::new("cc");
        compiler.args(["-w", "-o", "solution", "solution.c"]).current_dir(self.0.path());
        Ran::from(compiler.output().expect("a C compiler")).expect(0, "");
        self
    }

    /// `stress` with time limits that a loaded machine does not reach.
    pub fn stress(&self, options: &str, program: &[&str]) -> Ran {
        let line = format!("stress {options} --timeout 120 --shrink-time 600 --");
        self.command(&line).args(program).output().unwrap().into()
    }
}

pub fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace().map(|token| token.parse().unwrap()).collect()
}
