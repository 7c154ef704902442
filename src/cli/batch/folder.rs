//! The answer files of a batch: their names, and how they appear whole or not at all.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{self, Component, Path, PathBuf};
use std::{fs, io};

use tempfile::NamedTempFile;

use crate::cli::reading::InputPath;

/// A file being written is called `.NAME.XXXXXX.partial`.
const PARTIAL_SUFFIX: &str = ".partial";
const RANDOM_LEN: usize = 6;

/// The answer file of each input, unless two would collide or one would replace an input.
pub(super) fn answer_paths(
    inputs: &[InputPath<'_>],
    folder: &Path,
) -> Result<Vec<PathBuf>, String> {
    let sources: HashMap<_, _> =
        inputs.iter().map(|input| (identity(input.0.into()), input)).collect();
    let real_folder = resolved(folder);
    let mut claimed = HashMap::new();
    let claim = |&input: &InputPath<'_>| {
        let name = answer_name(input).ok_or_else(|| {
            format!("--output-dir needs a file name to go by, and {input} has none")
        })?;
        let path = folder.join(&name);
        let shown = InputPath(&path);
        if let Some(source) = sources.get(&identity(real_folder.join(&name))) {
            return Err(format!("the answers to {input} would overwrite the input {source}"));
        }
        // These systems usually take names that differ only in case for the same.
        let key =
            if cfg!(any(windows, target_os = "macos")) { name.to_ascii_lowercase() } else { name };
        match claimed.insert(key, input.to_string()) {
            Some(other) => Err(format!("{other} and {input} would both be answered in {shown}")),
            None => Ok(path),
        }
    };
    inputs.iter().map(claim).collect()
}

/// `a.in.zst` gives `a.out`.
fn answer_name(input: InputPath<'_>) -> Option<OsString> {
    let mut name = Path::new(input.0.file_name().filter(|_| !input.is_standard_input())?);
    if name.extension().is_some_and(|end| {
        ["gz", "zst", "zstd"].iter().any(|known| end.eq_ignore_ascii_case(known))
    }) {
        name = Path::new(name.file_stem()?);
    }
    Some(name.with_extension("out").into())
}

/// One spelling for every path to a file, as far as it exists.
fn identity(path: PathBuf) -> PathBuf {
    fs::canonicalize(&path).or_else(|_| path::absolute(&path)).unwrap_or(path)
}

/// Where `folder` will be once it is made. Until then the system cannot follow `new/..`.
fn resolved(folder: &Path) -> PathBuf {
    folder.components().fold(identity(".".into()), |mut path, part| {
        match part {
            Component::ParentDir => drop(path.pop()),
            part => path.push(part),
        }
        identity(path)
    })
}

fn partial_prefix(answer: &Path) -> String {
    let name = answer.file_name().unwrap_or_default().to_string_lossy();
    // Leaves room for the rest within the 255 bytes that a name may have.
    let fitting =
        name.char_indices().take_while(|&(at, _)| at < 230).map(|(_, character)| character);
    format!(".{}.", fitting.collect::<String>())
}

/// A file that can later be renamed to `answer`, and is removed if it is dropped instead.
pub(super) fn create_partial(answer: &Path) -> io::Result<NamedTempFile> {
    let prefix = partial_prefix(answer);
    let mut builder = tempfile::Builder::new();
    builder.prefix(&prefix).rand_bytes(RANDOM_LEN).suffix(PARTIAL_SUFFIX);
    // A temporary file is private by default; an answer file should follow the umask.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.tempfile_in(answer.parent().unwrap_or(Path::new(".")))
}

/// Removes the partial files for `answers`, such as a killed run leaves.
pub(super) fn remove_partials<'a>(
    folder: &Path,
    answers: impl Iterator<Item = &'a Path>,
) -> io::Result<()> {
    let prefixes: HashSet<_> = answers.map(partial_prefix).collect();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        let stem = name.to_str().and_then(|name| name.strip_suffix(PARTIAL_SUFFIX));
        let prefix = stem.and_then(|stem| stem.get(..stem.len().checked_sub(RANDOM_LEN)?));
        if prefix.is_some_and(|prefix| prefixes.contains(prefix)) {
            // It does no harm if it stays.
            let _ = fs::remove_file(folder.join(name));
        }
    }
    Ok(())
}
