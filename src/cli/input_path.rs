//! How an input is opened, and how messages about it are worded.

use std::fmt;
use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::base::error::{Hint, WithoutHint};
use crate::base::escape::{Escaped, Explained};
use crate::base::sys;
use crate::input::Descriptor;
use crate::{Error, Notice};

/// A file named on the command line, where `-` is standard input. Prints as messages name it.
#[derive(Clone, Copy)]
pub(super) struct InputPath<'a>(pub &'a Path);

impl InputPath<'_> {
    /// The inputs that `files` name. No file at all means standard input. An input that is also
    /// standard output is refused, since what is written to it would be read again.
    pub fn list(files: &[PathBuf]) -> Result<Vec<InputPath<'_>>, String> {
        let inputs = match files {
            [] => vec![InputPath(Path::new("-"))],
            _ => files.iter().map(|file| InputPath(file)).collect(),
        };
        match InputPath::find_standard_output(&inputs) {
            Some(input) => Err(format!("{input}: the input file is also the output")),
            None => Ok(inputs),
        }
    }

    /// The first of `files` that is the regular file to which standard output goes.
    pub fn find_standard_output<'a>(files: &[InputPath<'a>]) -> Option<InputPath<'a>> {
        let output = Handle::stdout().ok().filter(is_regular)?;
        files.iter().copied().find(|file| file.handle().as_ref() == Some(&output))
    }

    /// Whether both are the same regular file, under whatever names.
    pub fn is_same_file(self, other: InputPath<'_>) -> bool {
        self.handle().is_some_and(|handle| Some(handle) == other.handle())
    }

    /// Fails if writing this file, which messages call `name`, would destroy one of `inputs`.
    pub fn must_not_overwrite<'a>(
        self,
        name: &str,
        inputs: impl IntoIterator<Item = InputPath<'a>>,
    ) -> Result<(), String> {
        match inputs.into_iter().find(|&input| self.is_same_file(input)) {
            Some(input) => Err(format!("{name} would overwrite the input {input}")),
            None => Ok(()),
        }
    }

    /// `None` unless this is a regular file. Nothing else is opened, as that may wait for a writer.
    fn handle(self) -> Option<Handle> {
        self.metadata().ok().filter(Metadata::is_file)?;
        self.open().and_then(Handle::from_file).ok()
    }

    pub fn metadata(self) -> io::Result<Metadata> {
        if self.is_standard_input() { self.open()?.metadata() } else { self.0.metadata() }
    }

    pub fn is_standard_input(self) -> bool {
        self.0.as_os_str() == "-"
    }

    pub fn open(self) -> io::Result<File> {
        if self.is_standard_input() { sys::duplicate(io::stdin()) } else { File::open(self.0) }
    }

    /// Opens the file, or says why it cannot. `on_read` is called with the size of every read.
    pub fn open_with(self, on_read: &(dyn Fn(usize) + Sync)) -> Result<Descriptor<'_>, String> {
        let reader = self.open().and_then(|file| Descriptor::new(file, on_read));
        reader.map_err(|error| format!("{self}: cannot open: {}", Explained(&error)))
    }

    pub fn reader(self) -> Result<Descriptor<'static>, String> {
        self.open_with(&|_| {})
    }

    /// `FILE:LINE:COLUMN: case N: cause`.
    pub fn describe(self, error: &Error) -> String {
        let space = if error.position().is_some() { "" } else { " " };
        format!("{self}:{space}{}{}", WithoutHint(error), advice(error.cause.hint()))
    }

    /// The line that reports `notice`.
    pub fn remark(self, notice: &Notice) -> String {
        format!("note: {self}:{notice}")
    }
}

/// `a.in.zst` gives `a.in`.
pub(super) fn without_compression_ending(path: &Path) -> PathBuf {
    let ending = path.extension().unwrap_or_default();
    match ["gz", "zst", "zstd"].iter().any(|known| ending.eq_ignore_ascii_case(known)) {
        true => path.with_extension(""),
        false => path.into(),
    }
}

fn is_regular(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}

/// The flag that `hint` stands for.
pub(super) fn flag(hint: Hint) -> String {
    match hint {
        Hint::Comma => "--comma separator|decimal|thousands".into(),
        Hint::Nbsp => "--nbsp separator|thousands".into(),
        Hint::SkipLines(lines) => format!("--skip-lines {lines}"),
        Hint::Counted => "--counted".into(),
        Hint::NoStrictLines => "--no-strict-lines".into(),
        Hint::CountedOrNoStrictLines => format!("--counted{}", advice(Some(Hint::NoStrictLines))),
        Hint::CommaSeparator => "--comma separator".into(),
        Hint::Multi => "--multi".into(),
    }
}

fn advice(hint: Option<Hint>) -> String {
    hint.map(|hint| format!("; {} {}", hint.advice(), flag(hint))).unwrap_or_default()
}

impl fmt::Display for InputPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_standard_input() {
            return f.write_str("<stdin>");
        }
        Escaped(self.0.display()).fmt(f)
    }
}
