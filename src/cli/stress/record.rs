//! What lets a user come back to a failure: its files, and the command that finds it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use crate::cli::judging::files::inputs_in;
use crate::judge::hash;
use crate::process::Data;

/// Writes `name.in`, and `name.out` if the answer is known. If either exists with other contents,
/// it tries `name-2` and so on. Returns the paths.
pub(super) fn save(
    input: &Data,
    answer: Option<&Data>,
    folder: &Path,
    name: &str,
) -> io::Result<Vec<PathBuf>> {
    let mut number = 1;
    loop {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let paths = ["in", "out"].map(|ending| folder.join(format!("{name}{suffix}.{ending}")));
        let saved = match holds(&paths[0], Some(input)) && holds(&paths[1], answer) {
            true => Ok(()),
            false => write_new(&paths[0], input).and_then(|()| {
                let saved = match answer {
                    Some(text) => write_new(&paths[1], text),
                    // Another input's answer must not seem to be this one's.
                    None if paths[1].exists() => Err(io::ErrorKind::AlreadyExists.into()),
                    None => Ok(()),
                };
                saved.inspect_err(|_| drop(fs::remove_file(&paths[0])))
            }),
        };
        match saved {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            saved => return saved.map(|()| paths[..1 + usize::from(answer.is_some())].to_vec()),
        }
    }
}

/// The files in `folder` that already hold this input and answer, under any name.
pub(super) fn find_saved(
    input: &Data,
    answer: Option<&Data>,
    folder: &Path,
) -> Option<Vec<PathBuf>> {
    inputs_in(folder).ok()?.into_iter().find_map(|path| {
        let answer_path = path.with_extension("out");
        let is_same = holds(&path, Some(input)) && holds(&answer_path, answer);
        is_same.then(|| [path].into_iter().chain(answer.map(|_| answer_path)).collect())
    })
}

/// Whether `path` is a file of exactly `text`, or is missing if there is no text.
fn holds(path: &Path, text: Option<&Data>) -> bool {
    let Some(text) = text else { return !path.exists() };
    let is_same = |file: Data| Ok(file.len() == text.len() && hash(&file)? == hash(text)?);
    path.is_file() && Data::open(path).and_then(is_same).unwrap_or(false)
}

/// Leaves no file that is cut short.
fn write_new(path: &Path, text: &Data) -> io::Result<()> {
    text.write_to(&mut File::create_new(path)?).inspect_err(|_| drop(fs::remove_file(path)))
}

/// What this run had that its command line alone would not give again.
#[derive(Default)]
pub(super) struct Replay {
    /// The input of `--input`, which may have come through a pipe.
    pub given: Option<Data>,
    /// Whether the failure was on a remembered input, which `--seed` would leave out.
    pub is_remembered: bool,
}

impl Replay {
    /// A command for a POSIX shell that repeats this run. `keep` saves an input, and gives its file.
    pub fn command_line(
        &self,
        arguments: &Arguments,
        seed: u64,
        keep: impl Fn(&Data) -> Option<PathBuf>,
    ) -> String {
        let mut words: Vec<_> = std::env::args_os().collect();
        let options_end = words.iter().position(|word| word == "--").unwrap_or(words.len());
        let command = words.split_off(options_end);
        match arguments.input.as_deref().zip(self.given.as_ref()) {
            Some((path, input)) if is_fleeting(path) => {
                if let Some(file) = keep(input) {
                    remove_option(&mut words, "--input");
                    words.extend(["--input".into(), file.into()]);
                }
            }
            None if arguments.seed.is_none() && !self.is_remembered => {
                words.extend(["--seed".into(), seed.to_string().into()]);
            }
            _ => {}
        }
        words.iter().chain(&command).map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
    }
}

/// Whether `path` will not give the same input again: `-`, a pipe, or one of our own descriptors.
fn is_fleeting(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdin", "/dev/fd", "/proc/self"].iter().any(|at| path.starts_with(at));
    path == Path::new("-") || !path.is_file() || is_descriptor
}

/// Removes `--name VALUE` or `--name=VALUE`.
fn remove_option(words: &mut Vec<OsString>, name: &str) {
    if let Some(at) = words.iter().position(|word| word == name) {
        words.drain(at..at + 2);
    }
    words.retain(|word| !word.as_encoded_bytes().starts_with(format!("{name}=").as_bytes()));
}

/// `word` as a POSIX shell reads it, without any byte that a terminal would act on or garble.
fn quoted(word: &OsStr) -> String {
    if let Some(text) = word.to_str().filter(|text| !text.contains(char::is_control)) {
        return shell_words::quote(text).into_owned();
    }
    // A command's substitution loses its final line breaks, so those have to stand as they are.
    let bytes = word.as_encoded_bytes();
    let breaks = bytes.iter().rev().take_while(|&&byte| byte == b'\n').count();
    let escaped = |&byte: &u8| match byte {
        b'\\' | b'\'' | ..b' ' | 0x7f.. => format!("\\0{byte:03o}"),
        _ => char::from(byte).into(),
    };
    let text: String = bytes[..bytes.len() - breaks].iter().map(escaped).collect();
    let end = if breaks == 0 { String::new() } else { format!("'{}'", "\n".repeat(breaks)) };
    format!("\"$(printf %b '{text}')\"{end}")
}
