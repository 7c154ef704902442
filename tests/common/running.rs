//! A program that a test writes to and reads from while it runs.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::TIMEOUT;
use super::outcome::Outcome;

#[track_caller]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < TIMEOUT, "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

/// One of the program's outputs, which a thread keeps draining.
pub struct Stream {
    chunks: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Stream {
    pub fn new(pipe: Option<impl Read + Send + 'static>) -> Stream {
        let (sender, chunks) = mpsc::channel();
        if let Some(mut pipe) = pipe {
            thread::spawn(move || {
                let mut buffer = vec![0; 1 << 16];
                while let Ok(len @ 1..) = pipe.read(&mut buffer) {
                    let _ = sender.send(buffer[..len].to_vec());
                }
            });
        }
        Stream { chunks, unread: Vec::new() }
    }

    /// Waits for more. Returns false at the end of the stream.
    fn receive(&mut self) -> bool {
        let chunk = self.chunks.recv_timeout(TIMEOUT);
        assert_ne!(chunk, Err(RecvTimeoutError::Timeout), "the program hangs");
        chunk.map(|chunk| self.unread.extend(chunk)).is_ok()
    }

    /// Waits for the next `count` lines, and takes them.
    pub fn lines(&mut self, count: usize) -> String {
        let (mut len, mut seen) = (0, 0);
        while seen < count {
            assert!(len < self.unread.len() || self.receive(), "only {seen} of {count} lines came");
            (len, seen) = (len + 1, seen + usize::from(self.unread[len] == b'\n'));
        }
        String::from_utf8(self.unread.drain(..len).collect()).unwrap()
    }

    /// What has arrived so far. This neither waits nor takes it.
    pub fn peek(&mut self) -> String {
        self.unread.extend(self.chunks.try_iter().flatten());
        String::from_utf8_lossy(&self.unread).into_owned()
    }

    /// Waits for the end of the stream, and takes the rest.
    pub fn read_to_end(&mut self) -> Vec<u8> {
        while self.receive() {}
        mem::take(&mut self.unread)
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
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (stdout, stderr) = (Stream::new(child.stdout.take()), Stream::new(child.stderr.take()));
        Running { stdin: child.stdin.take(), stdout, stderr, child }
    }

    /// Writes to its input. Returns whether it is still reading.
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> bool {
        self.stdin.as_mut().is_some_and(|stdin| stdin.write_all(bytes.as_ref()).is_ok())
    }

    /// Writes `start` and then `filler` over and over, until the program stops reading.
    pub fn flood(mut self, start: &str, filler: &str) -> Outcome {
        self.send(start);
        let filler = filler.repeat(1 + (1 << 16) / filler.len());
        let took_all = (0..1 << 12).all(|_| self.send(&filler));
        assert!(!took_all, "the program took 256 MiB and wants more");
        self.wait()
    }

    /// Writes `input`, closes its input, and waits for its end.
    pub fn feed(mut self, input: impl AsRef<[u8]>) -> Outcome {
        self.send(input);
        self.finish()
    }

    /// Closes its input, and waits for its end.
    pub fn finish(mut self) -> Outcome {
        self.stdin = None;
        self.wait()
    }

    /// Waits for its end, with its input still open.
    pub fn wait(mut self) -> Outcome {
        let (stderr, stdout) = (self.stderr.read_to_end(), self.stdout.read_to_end());
        Output { status: self.child.wait().unwrap(), stdout, stderr }.into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _: io::Result<_> = self.child.kill().and_then(|()| self.child.wait());
    }
}
