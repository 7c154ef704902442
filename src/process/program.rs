//! A program that is ready to start.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::error::{Cause, ProgramError};
use super::execution::Limits;
use crate::base::escape::Escaped;

/// The least memory limit of a program with sanitizers.
const SANITIZED_MEMORY: u64 = 4 << 30;

/// What a source file is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuildMode {
    /// As a judge builds a submission.
    Solution,
    /// As a solution, but C and C++ get the sanitizers.
    Sanitized,
    /// For a checker, validator, generator or interactor, whose assertions must be on in Java too.
    Helper,
}

/// Prints as the first word of the user's command.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(super) name: OsString,
    pub(super) executable: PathBuf,
    /// What an interpreter needs before the user's arguments.
    pub(super) prefix: Vec<OsString>,
    pub(super) arguments: Vec<OsString>,
    /// Environment variables, which are added to our own.
    pub(super) variables: Vec<(OsString, OsString)>,
    pub(super) source: Option<PathBuf>,
    pub(super) runtime: Runtime,
    /// Whether to fork it from a Python that has already started, where the system allows that.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub(super) is_forked: bool,
}

/// What runs a program's code, where that matters to how it is started or limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Runtime {
    Plain,
    Sanitizers,
    Jvm,
}

impl Program {
    /// An executable file that is started as it is.
    pub(super) fn at(executable: impl Into<PathBuf>) -> Program {
        let executable = executable.into();
        Program {
            name: executable.clone().into(),
            executable,
            prefix: Vec::new(),
            arguments: Vec::new(),
            variables: Vec::new(),
            source: None,
            runtime: Runtime::Plain,
            is_forked: false,
        }
    }

    /// The first word of the user's command.
    pub fn name(&self) -> &OsStr {
        &self.name
    }

    /// The words of the user's command after the first.
    pub fn arguments(&self) -> &[OsString] {
        &self.arguments
    }

    /// The source file that it was built from.
    pub fn source(&self) -> Option<&Path> {
        self.source.as_deref()
    }

    /// Whether it was built with sanitizers, so that its time and memory say nothing of a judge's.
    pub fn is_sanitized(&self) -> bool {
        self.runtime == Runtime::Sanitizers
    }

    /// The same program with other arguments.
    pub fn with_arguments(&self, arguments: Vec<OsString>) -> Program {
        Program { arguments, ..self.clone() }
    }

    /// The same program with one more environment variable.
    pub fn with_variable(&self, name: &str, value: impl Into<OsString>) -> Program {
        let mut program = Program { is_forked: false, ..self.clone() };
        program.variables.retain(|(earlier, _)| earlier != name);
        program.variables.push((name.into(), value.into()));
        program
    }

    /// The same program, in a form that may start faster. A failure of that form must be confirmed
    /// with `self` before it is reported.
    pub fn with_quick_start(&self) -> Program {
        Program { is_forked: self.has_quick_start(), ..self.clone() }
    }

    /// Whether [`with_quick_start`](Self::with_quick_start) makes a difference: it is a Python
    /// script, and the system lets us adopt a fork.
    pub fn has_quick_start(&self) -> bool {
        let name = self.executable.file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
        // With an option before it, the script might not be started in the usual way.
        let first = self.prefix.iter().chain(&self.arguments).next().map(Path::new);
        let is_script =
            |path: &Path| path.extension().is_some_and(|it| it == "py") && path.is_file();
        cfg!(target_os = "linux")
            && name == "python"
            && self.variables.is_empty()
            && first.is_some_and(is_script)
    }

    /// The limits that apply to this program. Sanitizers multiply a program's memory, so for them
    /// the limit is raised, and serves only to keep the machine from running out of memory.
    pub(super) fn limits(&self, limits: Limits) -> Limits {
        let widened = |memory: u64| memory.saturating_mul(2).max(SANITIZED_MEMORY);
        match self.runtime {
            Runtime::Sanitizers => Limits { memory: limits.memory.map(widened), ..limits },
            _ => limits,
        }
    }

    pub(super) fn error(&self, cause: impl Into<Cause>) -> ProgramError {
        ProgramError { name: self.name.clone(), cause: cause.into() }
    }

    /// The whole argument list, with the program's own name first.
    pub(super) fn argv(&self, limits: &Limits) -> Vec<OsString> {
        // A program's own messages should name it as the user did. An interpreter finds its
        // libraries by that name, so it gets its real one.
        let name = if self.prefix.is_empty() { &self.name } else { self.executable.as_os_str() };
        let mut argv = vec![name.to_owned()];
        if let (Runtime::Jvm, Some(memory)) = (self.runtime, limits.memory) {
            argv.extend(super::languages::heap_options(memory));
        }
        argv.extend(self.prefix.iter().chain(&self.arguments).cloned());
        argv
    }

    pub(super) fn command(&self, limits: &Limits) -> Command {
        let (mut command, argv) = (Command::new(&self.executable), self.argv(limits));
        command.args(&argv[1..]).envs(self.variables.iter().cloned());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, &argv[0]);
        command
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Escaped(self.name.display()))
    }
}
