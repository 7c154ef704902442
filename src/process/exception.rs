//! Recognises uncaught exceptions and failed assertions by what a language's runtime prints.
//!
//! An exit status cannot tell them. Python, Java and Rust exit with 0 after an exception in a second
//! thread. The first two exit with 1 after one in the main thread, which is a checker's "wrong answer".
//! Reading standard error works however the program was started, so `python3 sol.py` is covered as
//! well as `sol.py`.

use std::process::ExitStatus;

use super::crash::{Crash, CrashKind};

/// Follows the lines of standard error.
#[derive(Default)]
pub(super) struct Exceptions {
    /// Python has announced that the next traceback ends a thread.
    is_thread_announced: bool,
    /// Within a Python traceback, whose first line that is not indented names the exception.
    is_in_traceback: bool,
    /// The first exception that ended a thread, as `CLASS: MESSAGE`.
    ended_thread: Option<String>,
    /// The exception of the last Python traceback. The program may have caught and printed it.
    last_traceback: Option<String>,
    /// What C or C++ printed last before it would abort.
    before_abort: Option<BeforeAbort>,
    /// The place of the first panic in a Rust thread other than the main one.
    thread_panic: Option<String>,
    /// The message of a Go panic, and whether a goroutine's trace has followed it.
    panic: Option<(String, bool)>,
    /// What Java says if it cannot start the program, or Node.js after an uncaught exception.
    runtime_error: Option<String>,
}

enum BeforeAbort {
    Assertion(String),
    Exception(String),
}

impl Exceptions {
    pub fn read(&mut self, line: &str) {
        if self.is_in_traceback && !line.starts_with(' ') {
            self.is_in_traceback = false;
            if self.is_thread_announced {
                self.ended_thread.get_or_insert_with(|| line.into());
            }
            self.last_traceback = Some(line.into());
        } else if line.starts_with("  File \"") {
            // A syntax error has no `Traceback` line, so the frames are the sign.
            self.is_in_traceback = true;
        } else if let Some(exception) = java_exception(line) {
            self.ended_thread.get_or_insert_with(|| exception.into());
        } else if announces_python_thread(line) {
            self.is_thread_announced = true;
        } else if let Some(place) = rust_thread_panic(line) {
            self.thread_panic.get_or_insert_with(|| place.into());
        } else if let Some(condition) = c_assertion(line) {
            self.before_abort = Some(BeforeAbort::Assertion(condition.into()));
        } else if let Some(class) = cpp_exception(line) {
            self.before_abort = Some(BeforeAbort::Exception(class.into()));
        } else if line.starts_with("Error: Could not find or load main class ") {
            self.runtime_error = Some(line["Error: ".len()..].into());
        } else if line.starts_with("Node.js v") {
            self.runtime_error = Some("uncaught exception".into());
        } else if line.starts_with("panic: ") || line.starts_with("fatal error: ") {
            self.panic = Some((line.into(), false));
        } else if let Some((_, has_trace)) = &mut self.panic {
            *has_trace |= line.starts_with("goroutine ");
        }
    }

    /// The crash that the lines show, for a program that ended with `status`.
    pub fn crash(self, status: ExitStatus) -> Option<Crash> {
        // Go exits with 2 after a panic, which is also a checker's "wrong format".
        if let (Some((line, true)), Some(2)) = (&self.panic, status.code()) {
            return Some(Crash::new(CrashKind::Exception, status, class_of(line), line));
        }
        if let Some(line) = self.runtime_error.filter(|_| status.code() == Some(1)) {
            return Some(Crash::new(CrashKind::Exception, status, &line, &line));
        }
        // A program that unwraps the thread's result exits with 101, which says enough.
        if let Some(place) = self.thread_panic.filter(|_| status.success()) {
            let text = format!("a panic in a thread at {place}");
            return Some(Crash::new(CrashKind::Exception, status, &place, &text));
        }
        // With `sys.tracebacklimit = 0` there are no frames to go by.
        let unnamed = self.is_thread_announced.then(|| "exception in a thread".into());
        // Python exits with 1 after a traceback of its own, so any other code is the program's.
        let in_main = self.last_traceback.filter(|_| status.code() == Some(1));
        if let Some(line) = self.ended_thread.or(unnamed).or(in_main) {
            let class = class_of(&line);
            return Some(match class {
                "AssertionError" | "java.lang.AssertionError" => {
                    let text = format!("failed assertion{}", &line[class.len()..]);
                    Crash::new(CrashKind::Assertion, status, class, &text)
                }
                _ => Crash::new(CrashKind::Exception, status, class, &format!("uncaught {line}")),
            });
        }
        Some(match self.before_abort.filter(|_| !status.success())? {
            BeforeAbort::Assertion(condition) => {
                let text = format!("failed assertion: {condition}");
                Crash::new(CrashKind::Assertion, status, &condition, &text)
            }
            BeforeAbort::Exception(class) => {
                Crash::new(CrashKind::Exception, status, &class, &format!("uncaught {class}"))
            }
        })
    }
}

fn class_of(exception: &str) -> &str {
    exception.split(':').next().unwrap_or_default()
}

/// `Exception in thread "main" java.lang.ArithmeticException: / by zero`
fn java_exception(line: &str) -> Option<&str> {
    Some(line.split_once("Exception in thread \"")?.1.split_once("\" ")?.1)
}

/// The first is from the `threading` module, and the second from `_thread`.
fn announces_python_thread(line: &str) -> bool {
    (line.contains("Exception in thread ") && line.ends_with(':'))
        || line.contains("Exception ignored in thread started by")
}

/// `thread '<unnamed>' (71) panicked at sol.rs:3:5:`
fn rust_thread_panic(line: &str) -> Option<&str> {
    let (thread, place) = line.strip_prefix("thread '")?.split_once(" panicked at ")?;
    (!thread.starts_with("main'")).then(|| place.trim_end_matches(':'))
}

/// The condition of a failed `assert`, as glibc words it, or as musl, macOS and Windows do.
fn c_assertion(line: &str) -> Option<&str> {
    match line.split_once(": Assertion `") {
        Some((_, rest)) => rest.strip_suffix("' failed."),
        None => line.strip_prefix("Assertion failed: "),
    }
}

/// The class of an uncaught exception, as libstdc++ or libc++ words it.
fn cpp_exception(line: &str) -> Option<&str> {
    match line.split_once("terminate called after throwing an instance of '") {
        Some((_, rest)) => rest.strip_suffix('\''),
        None => line.split_once("uncaught exception of type ")?.1.split(": ").next(),
    }
}
