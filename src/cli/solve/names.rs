//! The names of a batch's answer files.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use crate::cli::input_path::{InputPath, without_compression_ending};

/// The answer file of each input, unless two would collide or one would replace an input.
pub(super) fn answer_paths(
    inputs: &[InputPath<'_>],
    folder: &Path,
) -> Result<Vec<PathBuf>, String> {
    let sources: HashMap<_, _> =
        inputs.iter().map(|input| (canonical(input.0.into()), input)).collect();
    let real_folder = resolved(folder);
    let mut claimed = HashMap::with_capacity(inputs.len());
    let claim = |(index, &input): (usize, &InputPath<'_>)| {
        let name = answer_name(input).ok_or_else(|| {
            format!("--output-dir names each answer file after its input, and {input} has no name")
        })?;
        let path = folder.join(&name);
        let shown = InputPath(&path);
        if let Some(source) = sources.get(&canonical(real_folder.join(&name))) {
            return Err(format!("the answers to {input} would overwrite the input {source}"));
        }
        // These systems usually take names that differ only in case for the same.
        let key =
            if cfg!(any(windows, target_os = "macos")) { name.to_ascii_lowercase() } else { name };
        match claimed.insert(key, index) {
            Some(other) => {
                Err(format!("{} and {input} would both be answered in {shown}", inputs[other]))
            }
            None => Ok(path),
        }
    };
    inputs.iter().enumerate().map(claim).collect()
}

/// `a.in.zst` gives `a.out`.
fn answer_name(input: InputPath<'_>) -> Option<OsString> {
    let name = input.0.file_name().filter(|_| !input.is_standard_input())?;
    Some(without_compression_ending(name.as_ref()).with_extension("out").into())
}

/// One spelling for every path to a file, as far as it exists.
fn canonical(path: PathBuf) -> PathBuf {
    fs::canonicalize(&path).or_else(|_| path::absolute(&path)).unwrap_or(path)
}

/// Where `folder` will be once it is made. Until then the system cannot follow `new/..`.
fn resolved(folder: &Path) -> PathBuf {
    folder.components().fold(canonical(".".into()), |mut path, part| {
        match part {
            Component::ParentDir => drop(path.pop()),
            part => path.push(part),
        }
        canonical(path)
    })
}
