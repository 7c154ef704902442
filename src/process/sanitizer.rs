//! Builds with the sanitizers of C and C++, and reads the kind and the source line of a finding
//! from their reports.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitStatus;

use super::crash::{Crash, CrashKind};
use super::error::Cause;
use super::program::{Program, Runtime};
use crate::base::sys::memory_limit;

/// The first finding ends the program. The macros turn on the bounds checks of libstdc++ and libc++.
/// Older runtimes crash at random if the kernel may load the program at any address, hence `-no-pie`.
pub(super) const FLAGS: &str = "-O1 -g -fno-omit-frame-pointer -no-pie \
    -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS \
    -D_GLIBCXX_SANITIZE_VECTOR -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE";

/// No judge minds a leak. A failed bounds check aborts or traps, and gets a stack trace only if the
/// sanitizer handles that signal.
const OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:handle_sigill=1:handle_sigtrap=1:verify_asan_link_order=0",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];

/// Sanitized frames are several times larger, and AddressSanitizer uses no more stack than this.
pub(super) const STACK: u64 = 1 << 30;

/// The most bytes of a report that are kept.
const REPORT_LEN: usize = 16 << 10;

/// Sets up the runs of a program that is built with [`FLAGS`].
pub(super) fn prepare(mut program: Program) -> Result<Program, Cause> {
    if memory_limit().is_some() {
        return Err(Cause::SanitizerUnderLimit);
    }
    for (name, ours) in OPTIONS {
        // The user's own options come last, and so win.
        let options = [OsString::from(ours)].into_iter().chain(env::var_os(name));
        program = program.with_variable(name, Vec::from_iter(options).join(":".as_ref()));
    }
    Ok(Program { runtime: Runtime::Sanitizers, ..program })
}

/// Follows the lines of standard error. A report's first line has the kind, and the stack frames
/// that follow have the place.
pub(super) struct Findings<'a> {
    source: Option<&'a Path>,
    finding: Option<Finding>,
}

struct Finding {
    kind: String,
    /// `FILE:LINE`, in the user's own code.
    place: Option<String>,
    report: String,
    /// The rest is a dump of the sanitizer's own memory.
    has_summary: bool,
}

impl<'a> Findings<'a> {
    pub fn new(source: Option<&'a Path>) -> Findings<'a> {
        Findings { source, finding: None }
    }

    pub fn read(&mut self, line: &str) {
        if self.finding.is_none() {
            self.finding = kind_of(line).map(|kind| Finding {
                kind,
                place: None,
                report: String::new(),
                has_summary: false,
            });
        }
        let Some(finding) = self.finding.as_mut().filter(|finding| !finding.has_summary) else {
            return;
        };
        finding.has_summary = line.starts_with("SUMMARY: ");
        if finding.place.is_none() {
            finding.place = place_of(line, self.source);
        }
        if finding.report.len() + line.len() < REPORT_LEN {
            finding.report.extend([line, "\n"]);
        }
    }

    /// The finding that ended a program with `status`, and its report. `exception` is what the
    /// program's own runtime said, if anything.
    pub fn crash(self, status: ExitStatus, exception: Option<&Crash>) -> Option<(Crash, String)> {
        let Finding { kind, place, report, .. } = self.finding.filter(|_| !status.success())?;
        // A failed `assert` and an uncaught exception abort, and the sanitizer adds only the place.
        let (kind, what) = match exception {
            Some(crash) if kind == "abort" => (crash.kind, crash.description.clone()),
            _ => (CrashKind::Sanitizer, kind),
        };
        let text = place.map_or(what.clone(), |place| format!("{what} at {place}"));
        Some((Crash::new(kind, status, &text, &text), report))
    }
}

/// The kind of finding, if a report starts with this line. It leaves out the program's values.
fn kind_of(line: &str) -> Option<String> {
    if let Some((_, rest)) = line.split_once("ERROR: AddressSanitizer: ") {
        // `heap-buffer-overflow on address 0x6020 at pc ...`
        let kind = [" on ", " (", ":", " 0x"].iter().filter_map(|end| rest.find(end)).min();
        return Some(
            match &rest[..kind.unwrap_or(rest.len())] {
                "SEGV" => "invalid memory access",
                "ABRT" => "abort",
                "FPE" => "arithmetic error",
                kind => kind,
            }
            .into(),
        );
    }
    if let Some((place, rest)) = line.split_once(": runtime error: ")
        && place.ends_with(|last: char| last.is_ascii_digit())
    {
        return Some(undefined_behaviour(rest));
    }
    // libstdc++ quotes with `'` on both sides, where the C library's `assert` starts with a backtick.
    let condition = line.split_once(": Assertion '")?.1.strip_suffix("' failed.")?;
    Some(match condition {
        _ if condition.contains("size()") => "index out of bounds".into(),
        _ if condition.contains("empty()") => "access to an empty container".into(),
        _ => format!("failed check `{condition}` of the standard library"),
    })
}

/// Names the kind of one of UBSan's messages.
fn undefined_behaviour(message: &str) -> String {
    const KINDS: [(&str, &str); 6] = [
        ("shift", "bad shift"),
        ("cannot be represented", "signed integer overflow"),
        ("out of bounds", "index out of bounds"),
        ("null pointer", "use of a null pointer"),
        ("insufficient space", "access beyond an object"),
        ("outside the range of representable", "conversion out of range"),
    ];
    match KINDS.iter().find(|(sign, _)| message.contains(sign)) {
        Some((_, kind)) => (*kind).into(),
        None => {
            let has_no_digit = |word: &&str| !word.contains(|it: char| it.is_ascii_digit());
            message.split(' ').filter(has_no_digit).collect::<Vec<_>>().join(" ")
        }
    }
}

/// The place in the user's own code that a line of a report names. The line is a stack frame,
/// `#1 0x55d0 in main /home/a/sol.cpp:7`, or UBSan's `sol.cpp:7:12: runtime error: ...`.
fn place_of(line: &str, source: Option<&Path>) -> Option<String> {
    let text = match line.split_once(": runtime error: ") {
        Some((place, _)) => place,
        None => line.trim_start().strip_prefix('#')?,
    };
    let (file, number) = split_line_number(text)?;
    // A column may follow the line.
    let (file, number) = split_line_number(file).unwrap_or((file, number));
    let name = match source {
        // The name may hold blanks, so it cannot be cut from the line.
        Some(source) => source.file_name()?.to_str().filter(|name| {
            let before = file.strip_suffix(name);
            before.is_some_and(|before| before.is_empty() || before.ends_with(['/', ' ']))
        }),
        None => {
            let path = file.rsplit(' ').next()?;
            let is_own = path.starts_with('/') && !path.starts_with("/usr/");
            path.rsplit('/').next().filter(|_| is_own)
        }
    };
    Some(format!("{}:{number}", name?))
}

fn split_line_number(text: &str) -> Option<(&str, u32)> {
    let (file, number) = text.rsplit_once(':')?;
    Some((file, number.parse().ok()?))
}
