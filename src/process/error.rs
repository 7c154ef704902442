//! Why a program cannot be built or started.

use std::ffi::OsString;
use std::{fmt, io};

use crate::base::escape::{Escaped, Explained};

/// Why a program could not be run. This is never a verdict on the program's answers.
#[derive(Debug)]
pub(crate) struct ProgramError {
    pub(super) name: OsString,
    pub(super) cause: Cause,
}

#[derive(Debug)]
pub(super) enum Cause {
    System(io::Error),
    /// The name has a blank in it, and no such file exists.
    NotSplit,
    /// The name is that of a file in this folder, which is not on the search path.
    NotOnPath,
    /// The name is that of a file that can be neither run nor built.
    NotExecutable,
    /// The system does not know the file's format.
    #[cfg_attr(not(unix), expect(dead_code))]
    NoShebang,
    CarriageReturn,
    NoInterpreter(OsString),
    /// The command is an interpreter, and the script that follows it does not exist.
    NoScript(OsString),
    NoInputFile(io::Error),
    /// A compiler or interpreter of this name was not found.
    NotInstalled(OsString),
    /// A compiler or interpreter could not be started.
    Tool(Box<ProgramError>),
    /// The value of this environment variable cannot be split into words.
    BadVariable(&'static str),
    NoMainClass,
    SanitizerUnderLimit,
    #[cfg_attr(unix, expect(dead_code))]
    NoInteraction,
    Compiler {
        ending: String,
        messages: String,
    },
    Interrupted,
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Cause {
        #[cfg(unix)]
        if error.raw_os_error() == Some(libc::ENOEXEC) {
            return Cause::NoShebang;
        }
        Cause::System(error)
    }
}

impl fmt::Display for ProgramError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NOT_FOUND: &str = "No such file or directory";
        let name = Escaped(self.name.display());
        let verb = if matches!(self.cause, Cause::Compiler { .. }) { "compile" } else { "run" };
        write!(f, "cannot {verb} {name}: ")?;
        match &self.cause {
            Cause::System(error) => write!(f, "{}", Explained(error)),
            Cause::NotSplit => write!(
                f,
                "{NOT_FOUND}; no shell splits COMMAND, so give each word as an argument of its own"
            ),
            Cause::NotOnPath => {
                write!(f, "{NOT_FOUND}; for the file in this folder, write ./{name}")
            }
            Cause::NotExecutable => f.write_str(
                "it is not executable, nor a source in C, C++, Go, Java, Kotlin, Python or Rust; \
                 give the command that runs it",
            ),
            Cause::NoShebang => f.write_str(
                "it is no program for this system, and does not start with a #! line either",
            ),
            Cause::CarriageReturn => f.write_str(
                "its #! line ends in a carriage return (CR); save it with Unix line ends",
            ),
            Cause::NoInterpreter(path) => {
                let path = Escaped(path.display());
                write!(f, "its #! line names the interpreter {path}, which is missing")
            }
            Cause::NoScript(path) => write!(f, "its script {} is missing", Escaped(path.display())),
            Cause::NoInputFile(error) => {
                write!(f, "cannot open its input: {}", Explained(error))
            }
            Cause::NotInstalled(tool) => {
                write!(f, "it needs {}, which is not installed or not on PATH", Escaped(tool.display()))
            }
            Cause::SanitizerUnderLimit => f.write_str(
                "AddressSanitizer reserves terabytes of addresses, which `ulimit -v` or `ulimit -d` forbids here",
            ),
            Cause::NoInteraction => f.write_str("an interactor needs a Unix system"),
            Cause::Tool(error) => write!(f, "{error}"),
            Cause::BadVariable(name) => write!(f, "{name} has an unclosed quote, or is not UTF-8"),
            Cause::NoMainClass => f.write_str("no class in it has a main method"),
            Cause::Compiler { ending, messages } => {
                write!(f, "the compiler ended with {ending}")?;
                messages
                    .lines()
                    .try_for_each(|line| write!(f, "\n{}", Escaped(line.replace('\t', "    "))))
            }
            Cause::Interrupted => f.write_str("interrupted"),
        }
    }
}
