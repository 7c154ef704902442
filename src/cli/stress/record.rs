//! What lets a user come back to a failure: its files, and the command that finds it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::harness::stress::Finding;

/// Writes `name.in` and `name.out`, or `name-2.in` and so on if either exists.
pub(super) fn save(finding: &Finding, folder: &Path, name: &str) -> io::Result<[PathBuf; 2]> {
    let mut number = 1;
    loop {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let paths = ["in", "out"].map(|ending| folder.join(format!("{name}{suffix}.{ending}")));
        let saved = write_new(&paths[0], &finding.input).and_then(|()| {
            write_new(&paths[1], finding.answers.as_bytes())
                .inspect_err(|_| drop(fs::remove_file(&paths[0])))
        });
        match saved {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            saved => return saved.map(|()| paths),
        }
    }
}

/// Leaves no file that is cut short.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::create_new(path)?.write_all(bytes).inspect_err(|_| drop(fs::remove_file(path)))
}

/// This run's own command line, for a POSIX shell, with the seed that it picked.
pub(super) fn command_line(picked_seed: Option<u64>) -> String {
    let mut words: Vec<_> = std::env::args_os()
        .map(|word| shell_words::quote(&word.to_string_lossy()).into_owned())
        .collect();
    if let Some(seed) = picked_seed {
        let end_of_options = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.insert(end_of_options, format!("--seed {seed}"));
    }
    words.join(" ")
}
