//! What every language needs to build a source file: a folder, tools, flags and the cache.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use super::cache::{Cache, Dependencies, Key, Stamp};
use super::command::find_executable;
use super::data::DataWriter;
use super::error::Cause;
use super::execution::{Ending, Limits, RunOptions, StderrRoute, Stdin};
use super::program::{BuildMode, Program};
use super::supervisor::Supervisor;
use crate::base::text::BYTE_ORDER_MARK;

/// How many lines of a compiler's messages are shown. The first error is the one that matters, and
/// C++ can follow it with megabytes.
const MESSAGE_LINES: usize = 30;

/// Only this many bytes of a tool's output are looked at.
const MESSAGE_BYTES: usize = 16 << 20;

/// The build of one source file.
pub(super) struct Build<'a> {
    /// It never starts with `-` or `@`, so no tool takes it for an option.
    pub source: PathBuf,
    /// The source's contents when the build began.
    pub text: Vec<u8>,
    pub mode: BuildMode,
    /// An empty folder for the files that make up the program.
    pub output: PathBuf,
    /// A folder for anything else. Tools keep their temporary files here too, so that these are
    /// removed even if the tool is killed.
    pub scratch: PathBuf,
    pub supervisor: &'a Supervisor,
    source_stamp: Stamp,
}

/// What a tool printed on both its streams, and how it ended.
pub(super) struct ToolRun {
    pub printed: String,
    ending: Ending,
}

impl ToolRun {
    pub fn is_success(&self) -> bool {
        self.ending.is_success()
    }

    /// What it printed, or its errors if it failed.
    pub fn checked(self) -> Result<String, Cause> {
        let ending = match self.ending {
            Ending::Exited(0) => return Ok(self.printed),
            Ending::Exited(code) => format!("exit status {code}"),
            Ending::Crashed(crash) => crash.to_string(),
            _ => return Err(Cause::Interrupted),
        };
        Err(Cause::Compiler { ending, messages: first_errors(&self.printed) })
    }
}

impl<'a> Build<'a> {
    pub fn new(source: &Path, mode: BuildMode, supervisor: &'a Supervisor) -> Result<Self, Cause> {
        let (source_stamp, text) = (Stamp::of(source), fs::read(source)?);
        let scratch = std::path::absolute(supervisor.temp_dir()?)?;
        let output = scratch.join("program");
        fs::create_dir(&output)?;
        let source = Path::new(".").join(source);
        Ok(Build { source, text, mode, output, scratch, supervisor, source_stamp })
    }

    /// Where a compiler should write a native program.
    pub fn executable(&self) -> PathBuf {
        self.output.join(format!("main{}", env::consts::EXE_SUFFIX))
    }

    /// The folder that holds the source.
    pub fn folder(&self) -> &Path {
        self.source.parent().unwrap_or(&self.source)
    }

    /// The compiler or interpreter that `words` start with, and the rest as its arguments.
    pub fn tool(&self, words: &[OsString]) -> Result<Program, Cause> {
        let name = words[0].clone();
        let path = find_executable(&name).ok_or_else(|| Cause::NotInstalled(name.clone()))?;
        let tool = Program { name, prefix: words[1..].to_vec(), ..Program::at(path) };
        Ok(tool.with_variable("TMPDIR", &self.scratch))
    }

    /// Runs a tool with further arguments. Its failure is no error yet.
    pub fn run(&self, tool: &Program, arguments: Vec<OsString>) -> Result<ToolRun, Cause> {
        let (limits, is_cancelled) = (Limits::NONE, &|| false);
        let options = RunOptions { limits, stderr: StderrRoute::Merge, is_cancelled };
        let (tool, mut printed) = (tool.with_arguments(arguments), DataWriter::new());
        let execution = self.supervisor.execute(&tool, Stdin::Bytes(b""), options, &mut printed);
        let printed = String::from_utf8_lossy(&printed.finish()?.head(MESSAGE_BYTES)?).into();
        match execution.map_err(|error| Cause::Tool(error.into()))?.ending {
            Ending::Cancelled => Err(Cause::Interrupted),
            ending => Ok(ToolRun { printed, ending }),
        }
    }

    /// Fills [`output`](Self::output) from the cache, or else by calling `compile`.
    ///
    /// `toolchain` must cover the compiler and its flags; the source is added here. `compile` gives
    /// the other files that the result depends on, or `None` if it cannot tell them all, in which
    /// case the build is not remembered.
    pub fn remembered(
        &self,
        toolchain: &Key,
        compile: impl FnOnce() -> Result<Option<Dependencies>, Cause>,
    ) -> Result<(), Cause> {
        let (Some(cache), Ok(here)) = (Cache::get(), env::current_dir()) else {
            return compile().map(drop);
        };
        let key = toolchain.clone().with_words([&here, &self.source]).with(&self.text);
        let name = key.file_name("build");
        if cache.restore(&name, &self.output).is_some() {
            return Ok(());
        }
        let started = SystemTime::now();
        let dependencies = compile()?;
        // If the source was edited meanwhile, nobody knows which version the compiler read.
        let is_unedited = Stamp::of(&self.source) == self.source_stamp
            && fs::read(&self.source).is_ok_and(|text| text == self.text);
        if let Some(snapshot) = dependencies.and_then(|it| it.snapshot(&self.source, started))
            && is_unedited
        {
            cache.store(&name, &snapshot, Some(&self.output));
        }
        Ok(())
    }
}

/// A key for a tool and its arguments. It changes when the tool's file does, or a file that an
/// argument names, such as the script in `CC='sh wrapper.sh'`.
pub(super) fn tool_key(tool: &Program, arguments: &[OsString]) -> Key {
    let words = || tool.prefix.iter().chain(arguments);
    let files = words().filter_map(|word| word.to_str()?.rsplit(['=', '@']).next());
    let key = Key::new().with_words([&tool.executable]).with_words(words());
    key.with_stamps([&tool.executable]).with_stamps(files)
}

pub(super) fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

/// The lines from shortly before the first error, which may follow many warnings.
fn first_errors(printed: &str) -> String {
    let lines: Vec<_> = printed.lines().collect();
    let first = lines.iter().position(|line| line.contains("error:") || line.contains("error["));
    let start = first.unwrap_or(0).saturating_sub(MESSAGE_LINES / 3);
    lines[start..lines.len().min(start + MESSAGE_LINES)].join("\n")
}

/// Arguments: the words of `fixed`, and then each of `paths` whole.
pub(super) fn words<const N: usize>(fixed: &str, paths: [&dyn AsRef<OsStr>; N]) -> Vec<OsString> {
    let paths = paths.into_iter().map(|path| path.as_ref().to_owned());
    fixed.split_whitespace().map(OsString::from).chain(paths).collect()
}

/// The words of an environment variable, as `make` would pass them, or of `default` if it has none.
pub(super) fn variable(name: &'static str, default: &str) -> Result<Vec<OsString>, Cause> {
    let value = env::var_os(name).unwrap_or_default();
    let split = value.to_str().and_then(|value| shell_words::split(value).ok());
    Ok(match split.ok_or(Cause::BadVariable(name))? {
        split if split.is_empty() => words(default, []),
        split => split.into_iter().map(OsString::from).collect(),
    })
}
