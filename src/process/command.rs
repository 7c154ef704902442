//! From the words that a user typed to a [`Program`].

use std::ffi::{OsStr, OsString};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::{env, io, thread};

use same_file::is_same_file;

use super::build::Build;
use super::error::{Cause, ProgramError};
use super::program::{BuildMode, Program};
use super::supervisor::Supervisor;
use super::{languages, sanitizer, shebang, system};
use crate::base::ordered_map::OrderedMap;

/// This many programs are built at once even on fewer cores, since some builds only wait for another.
const LEAST_BUILD_JOBS: usize = 4;

/// Splits a command into words as a shell would, without expanding anything. The name of a file
/// that exists stays whole, so that `A. Sum.py` needs no second pair of quotes.
pub(crate) fn split_command(text: &str) -> Result<Vec<OsString>, String> {
    if Path::new(text).is_file() {
        return Ok(vec![text.into()]);
    }
    // To a shell, the backslashes of a Windows path would be escapes.
    let text = if cfg!(windows) { text.replace('\\', "/") } else { text.into() };
    // Arguments may follow such a name, unless the first word is a program by itself.
    let mut names = text.match_indices(' ').map(|(end, _)| &text[..end]);
    let is_split_right = names.next().is_none_or(|word| find_executable(word.as_ref()).is_some());
    let name = names.rfind(|name| !is_split_right && Path::new(name).is_file());
    let rest = shell_words::split(&text[name.map_or(0, str::len)..]);
    let rest = rest.map_err(|error| error.to_string())?.into_iter().map(OsString::from);
    let words: Vec<_> = name.map(OsString::from).into_iter().chain(rest).collect();
    if words.is_empty() { Err("the command is empty".into()) } else { Ok(words) }
}

/// Whether `word` names a file in one of the languages that are built.
pub(crate) fn is_source_file(word: &OsStr) -> bool {
    languages::builder_for(word.as_ref()).is_some() && Path::new(word).is_file()
}

impl Program {
    /// Finds the program that `words` start with. A source file that cannot be started as it is
    /// is compiled, or given to its interpreter.
    pub fn build(
        words: &[OsString],
        mode: BuildMode,
        supervisor: &Supervisor,
    ) -> Result<Program, ProgramError> {
        let (name, arguments) = words.split_first().expect("a command has a word");
        let program = resolve(name, mode, supervisor)
            .and_then(|program| require_script(name, arguments).map(|()| program));
        let program = program.map_err(|cause| ProgramError { name: name.clone(), cause })?;
        Ok(Program { name: name.clone(), arguments: arguments.to_vec(), ..program })
    }

    /// Builds several programs side by side. The error is that of the first one that has any.
    pub fn build_all(
        commands: &[(&[OsString], BuildMode)],
        supervisor: &Supervisor,
    ) -> Result<Vec<Program>, ProgramError> {
        // Programs inherit this limit, so it is set before the first one starts.
        if commands.iter().any(|&(_, mode)| mode == BuildMode::Sanitized) {
            system::raise_stack_limit(sanitizer::STACK);
        }
        // A C++ compiler takes hundreds of megabytes, so twenty must not run at once.
        let threads = thread::available_parallelism().map_or(1, usize::from).max(LEAST_BUILD_JOBS);
        let mut programs = Vec::new();
        let flow = OrderedMap { threads, look_ahead: commands.len().max(1) }.run(
            commands.iter(),
            |&(words, mode), _| Program::build(words, mode, supervisor),
            |built| {
                built.map_or_else(ControlFlow::Break, |it| {
                    programs.push(it);
                    ControlFlow::Continue(())
                })
            },
        );
        flow.break_value().map_or(Ok(programs), Err)
    }
}

fn resolve(name: &OsStr, mode: BuildMode, supervisor: &Supervisor) -> Result<Program, Cause> {
    let path = Path::new(name);
    let builder = languages::builder_for(path).filter(|_| path.is_file());
    // A source file in this folder is meant even if a program on the search path has its name.
    let is_meant = |found: &PathBuf| builder.is_none() || is_same_file(found, path).unwrap_or(true);
    let executable = find_executable(name).filter(is_meant);
    let script = executable.as_deref().filter(|_| cfg!(unix));
    let has_shebang = script.map_or(Ok(false), shebang::check);
    if let Some(builder) = builder
        && !matches!(has_shebang, Ok(true))
    {
        let program = builder(&Build::new(path, mode, supervisor)?)?;
        return Ok(Program { source: Some(path.into()), ..program });
    }
    has_shebang?;
    match (executable, path.metadata()) {
        (Some(executable), _) => Ok(Program::at(executable)),
        (None, Err(_)) if name.to_string_lossy().contains(' ') => Err(Cause::NotSplit),
        (None, Err(error)) => Err(error.into()),
        (None, Ok(metadata)) if !metadata.is_dir() => {
            let is_executable = find_executable(Path::new(".").join(name).as_ref()).is_some();
            Err(if is_executable { Cause::NotOnPath } else { Cause::NotExecutable })
        }
        (None, Ok(_)) => Err(io::Error::from(io::ErrorKind::IsADirectory).into()),
    }
}

/// An interpreter that cannot find its script exits with 1 or 2, which would be taken for a verdict.
fn require_script(name: &OsStr, arguments: &[OsString]) -> Result<(), Cause> {
    const INTERPRETERS: [&str; 8] = ["python", "pypy", "node", "ruby", "perl", "php", "sh", "bash"];
    let name = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".exe").trim_end_matches(|it: char| !it.is_alphabetic());
    // These options of Python take no value, so the script follows them.
    let is_python = name.starts_with("py");
    let is_switch = |word: &&OsString| is_python && ["-B", "-O", "-u"].iter().any(|it| word == it);
    let script = arguments.iter().find(|word| !is_switch(word));
    let script = script.filter(|word| !word.as_encoded_bytes().starts_with(b"-"));
    // Node.js adds the ending, and bash also looks along the search path.
    let is_found = |script: &&OsString| {
        let path = Path::new(script);
        path.exists() || path.with_extension("js").exists() || find_executable(script).is_some()
    };
    match script.filter(|script| INTERPRETERS.contains(&name) && !is_found(script)) {
        Some(script) => Err(Cause::NoScript(script.clone())),
        None => Ok(()),
    }
}

/// The executable file that `name` stands for as a command.
pub(super) fn find_executable(name: &OsStr) -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    let found = which::which_in(name, Some(folders), ".").ok()?;
    // A script should see its own path as the user wrote it.
    Some(if cfg!(unix) && has_folder(name) { name.into() } else { found })
}

fn has_folder(name: &OsStr) -> bool {
    name.to_string_lossy().contains(std::path::is_separator)
}
