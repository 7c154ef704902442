//! From the words that a user typed to a [`Program`].

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::program::{Cause, Program, ProgramError};
use super::shebang::{self, find_executable, has_folder};
use super::source::{Language, build};
use super::supervisor::Supervisor;

/// Splits a command into words as a shell would, without expanding anything.
pub(crate) fn split_command(text: &str) -> Result<Vec<OsString>, String> {
    // To a shell, the backslashes of a Windows path would be escapes.
    let text = if cfg!(windows) { text.replace('\\', "/") } else { text.into() };
    match shell_words::split(&text).map_err(|error| error.to_string())? {
        words if words.is_empty() => Err("the command is empty".into()),
        words => Ok(words.into_iter().map(OsString::from).collect()),
    }
}

impl Program {
    /// Finds the program that `words` start with. A source file that cannot be started as it is
    /// is compiled, or given to its interpreter.
    pub fn new(words: &[OsString], supervisor: &Supervisor) -> Result<Program, ProgramError> {
        let (name, arguments) = words.split_first().expect("a command has a word");
        let program = resolve(name, supervisor);
        let program = program.map_err(|cause| ProgramError { name: name.clone(), cause })?;
        Ok(program.with_arguments(arguments.to_vec()))
    }
}

fn resolve(name: &OsStr, supervisor: &Supervisor) -> Result<Program, Cause> {
    let (path, executable) = (Path::new(name), find_executable(name));
    let has_shebang = executable.as_deref().map_or(Ok(false), shebang::check);
    if let Some(language) = Language::of(path).filter(|_| path.is_file())
        && !matches!(has_shebang, Ok(true))
    {
        let (executable, prefix) = build(language, path, supervisor)?;
        return Ok(Program { name: name.into(), executable, prefix, arguments: Vec::new() });
    }
    has_shebang?;
    if cfg!(unix) && executable.is_none() {
        if !path.exists() && name.to_string_lossy().contains(' ') {
            return Err(Cause::NotSplit);
        } else if path.is_file() && !has_folder(name) {
            return Err(Cause::NotOnPath);
        } else if env_has_path() || has_folder(name) {
            path.metadata()?;
        }
    }
    // If it was not found, the first run gives the system's own reason.
    let executable = executable.unwrap_or_else(|| name.into());
    Ok(Program { name: name.into(), executable, prefix: Vec::new(), arguments: Vec::new() })
}

/// Without `PATH` the system searches folders of its own choice.
fn env_has_path() -> bool {
    std::env::var_os("PATH").is_some()
}
