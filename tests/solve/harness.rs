//! Runs the program, and says in a line what must come of it.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_casemill");

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(900);

/// `program` with three pipes.
pub fn piped(program: &str) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// `casemill` with `arguments`, which are split at spaces.
pub fn casemill(arguments: &str) -> Command {
    let mut command = piped(PROGRAM);
    command.args(arguments.split_whitespace());
    command
}

/// `casemill solve ARGUMENTS`, with `input` through a pipe.
pub fn solve(arguments: &str, input: impl AsRef<[u8]>) -> Ended {
    run(&mut casemill(&format!("solve {arguments}")), input)
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Ended {
    let mut running = Running::start(command);
    running.send(input);
    running.finish()
}

pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

/// One of the program's outputs, which a thread keeps draining.
pub struct Stream {
    chunks: Receiver<Vec<u8>>,
    held: Vec<u8>,
}

impl Stream {
    fn new(pipe: Option<impl Read + Send + 'static>) -> Stream {
        let (sender, chunks) = mpsc::channel();
        if let Some(mut pipe) = pipe {
            thread::spawn(move || {
                let mut buffer = vec![0; 1 << 16];
                while let Ok(len @ 1..) = pipe.read(&mut buffer) {
                    let _ = sender.send(buffer[..len].to_vec());
                }
            });
        }
        Stream { chunks, held: Vec::new() }
    }

    fn receive(&mut self) -> bool {
        let chunk = self.chunks.recv_timeout(PATIENCE);
        assert_ne!(chunk, Err(RecvTimeoutError::Timeout), "the program hangs");
        chunk.map(|chunk| self.held.extend(chunk)).is_ok()
    }

    /// Waits for the next `count` lines.
    pub fn lines(&mut self, count: usize) -> String {
        let (mut len, mut seen) = (0, 0);
        while seen < count {
            assert!(len < self.held.len() || self.receive(), "only {seen} of {count} lines came");
            (len, seen) = (len + 1, seen + usize::from(self.held[len] == b'\n'));
        }
        String::from_utf8(self.held.drain(..len).collect()).unwrap()
    }

    pub fn has_spoken(&mut self) -> bool {
        self.held.extend(self.chunks.try_iter().flatten());
        !self.held.is_empty()
    }

    fn rest(&mut self) -> String {
        while self.receive() {}
        String::from_utf8(std::mem::take(&mut self.held)).expect("the output is UTF-8")
    }
}

/// The program while it runs. Dropping this kills it.
pub struct Running {
    pub child: Child,
    stdin: Option<ChildStdin>,
    pub stdout: Stream,
    pub stderr: Stream,
}

impl Running {
    pub fn start(command: &mut Command) -> Running {
        let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        // `command` must not keep the program's ends of any pipes open.
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let (stdout, stderr) = (Stream::new(child.stdout.take()), Stream::new(child.stderr.take()));
        Running { stdin: child.stdin.take(), stdout, stderr, child }
    }

    /// Writes to its input. Says whether it is still reading.
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> bool {
        self.stdin.as_mut().is_some_and(|stdin| stdin.write_all(bytes.as_ref()).is_ok())
    }

    /// Writes `start` and then `filler` over and over, until the program has had enough.
    pub fn flood(mut self, start: &str, filler: &str) -> Ended {
        self.send(start);
        let filler = filler.repeat(1 + (1 << 16) / filler.len());
        let is_insatiable = (0..1 << 12).all(|_| self.send(&filler));
        assert!(!is_insatiable, "the program took 256 MiB and wants more");
        self.wait()
    }

    /// Closes its input, and waits for its end.
    pub fn finish(mut self) -> Ended {
        self.stdin = None;
        self.wait()
    }

    /// Waits for its end, with its input still open.
    pub fn wait(mut self) -> Ended {
        let (stderr, stdout) = (self.stderr.rest(), self.stdout.rest());
        Ended { code: self.child.wait().unwrap().code(), stdout, stderr }
    }

    /// The peak of its resident memory so far, in MiB.
    #[cfg(target_os = "linux")]
    pub fn peak_memory(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kib = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
        kib.expect("the program is running").parse::<f64>().unwrap() / 1024.0
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _: io::Result<_> = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[derive(Debug, PartialEq)]
#[must_use]
pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    /// It succeeded with these answers, and had nothing else to say.
    #[track_caller]
    pub fn prints(&self, answers: &str) {
        self.ends(0, answers, &[]);
    }

    /// It found bad input after these answers, and gave one message. See [`Ended::ends`].
    #[track_caller]
    pub fn refuses(&self, answers: &str, message: &str) {
        self.ends(1, answers, &[&format!("error: {message}")]);
    }

    /// Standard error has a line for each of `messages`, in which `…` stands for any text.
    #[track_caller]
    pub fn ends(&self, code: i32, answers: &str, messages: &[&str]) {
        let Ended { stdout, stderr, .. } = self;
        let is_as_said = stderr.lines().count() == messages.len()
            && stderr.lines().zip(messages).all(|(line, message)| matches(line, message));
        assert!(is_as_said, "expected {messages:#?}, found:\n{stderr}");
        assert_eq!(self.code, Some(code), "{stderr}");
        assert!(stdout == answers, "expected:\n{answers:.400}\nfound:\n{stdout:.400}");
    }
}

fn matches(text: &str, pattern: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('…') else { return text == pattern };
    text.strip_prefix(start).is_some_and(|rest| {
        (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| matches(rest, pattern)))
    })
}

/// A scratch folder to run the program in.
pub struct Folder(TempDir);

impl Folder {
    pub fn with<T: AsRef<[u8]>>(files: impl IntoIterator<Item = (&'static str, T)>) -> Folder {
        let folder = Folder::empty();
        files.into_iter().for_each(|(name, contents)| folder.write(name, contents));
        folder
    }

    pub fn empty() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a subfolder, in order.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `casemill solve ARGUMENTS`, to be run here.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = casemill(&format!("solve {arguments}"));
        command.current_dir(self.path(""));
        command
    }

    pub fn solve(&self, arguments: &str) -> Ended {
        run(&mut self.command(arguments), "")
    }
}
