//! A folder in which each file appears whole or not at all.
//!
//! A file is written as `.NAME.XXXXXX.partial`, and renamed once it is complete.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::NamedTempFile;

const PARTIAL_SUFFIX: &str = ".partial";
const RANDOM_LEN: usize = 6;

pub(crate) struct OutputFolder {
    path: PathBuf,
}

impl OutputFolder {
    /// Makes the folder if it is missing.
    pub fn create(path: &Path) -> io::Result<OutputFolder> {
        fs::create_dir_all(path).map(|()| OutputFolder { path: path.into() })
    }

    /// A file to be persisted as `target`, in this folder. It is removed if it is dropped instead.
    pub fn partial_file(&self, target: &Path) -> io::Result<NamedTempFile> {
        let prefix = partial_prefix(target);
        let mut builder = tempfile::Builder::new();
        builder.prefix(&prefix).rand_bytes(RANDOM_LEN).suffix(PARTIAL_SUFFIX);
        // A temporary file is private by default; an output file should follow the umask.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        builder.tempfile_in(&self.path)
    }

    /// Removes the partial files of `targets`, such as a killed run leaves.
    pub fn remove_partials(&self, targets: &[PathBuf]) -> io::Result<()> {
        let prefixes: HashSet<_> = targets.iter().map(|target| partial_prefix(target)).collect();
        for entry in fs::read_dir(&self.path)? {
            let name = entry?.file_name();
            let stem = name.to_str().and_then(|name| name.strip_suffix(PARTIAL_SUFFIX));
            let prefix = stem.and_then(|stem| stem.get(..stem.len().checked_sub(RANDOM_LEN)?));
            if prefix.is_some_and(|prefix| prefixes.contains(prefix)) {
                // It does no harm if it stays.
                let _ = fs::remove_file(self.path.join(name));
            }
        }
        Ok(())
    }
}

fn partial_prefix(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    // Leaves room for the rest within the 255 bytes that a name may have.
    let fitting = name.char_indices().take_while(|&(at, _)| at < 230);
    format!(".{}.", fitting.map(|(_, character)| character).collect::<String>())
}
