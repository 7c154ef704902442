//! The user's cache folder, which remembers builds and failures.
//!
//! It is flat. An *entry* is a file named `KIND-KEY`, with any files of the same name and a further
//! ending. A file gets its name by a rename once it is whole, so any number of runs may share the
//! folder. Nothing here returns an error: without the cache, everything is only slower.

mod builds;
mod dependencies;
mod failures;
mod key;

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};
use std::{env, thread};

pub(super) use dependencies::{Dependencies, Stamp};
pub(crate) use failures::SavedFailures;
pub(super) use key::Key;

/// The entries that were used least recently are removed when all have more bytes than this.
const SIZE_LIMIT: u64 = 1 << 30;

/// A file counts as at least this many bytes, which bounds the number of files too.
const LEAST_SIZE: u64 = 64 << 10;

/// The holder of a lock may have been stopped by Ctrl-Z, so nobody waits for longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// No file is ever removed unless its name starts with one of these.
const KINDS: [&str; 4] = ["build-", "header-", "failure-", "partial-"];

pub(super) struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// `None` if the folder cannot be made, or if another user could change it.
    pub fn get() -> Option<&'static Cache> {
        static CACHE: LazyLock<Option<Cache>> = LazyLock::new(Cache::open);
        CACHE.as_ref()
    }

    fn open() -> Option<Cache> {
        let parent = match env::var_os("CASEMILL_CACHE_DIR").filter(|path| !path.is_empty()) {
            Some(path) => std::path::absolute(path).ok()?,
            None if cfg!(test) => return None,
            None => directories::ProjectDirs::from("", "", "casemill")?.cache_dir().to_owned(),
        };
        // The user may name a folder that has other uses, so ours is one level down.
        let (folder, mut builder) = (parent.join("casemill-1"), DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).ok()?;
        is_private(&parent, &folder).ok()?.then_some(Cache { folder })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Waits for the right to make an entry, which lasts until the file is dropped or this process
    /// dies.
    pub fn lock(&self, name: &str, is_cancelled: &dyn Fn() -> bool) -> Option<File> {
        let file = File::create(self.path(name).with_extension("lock")).ok()?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Some(file),
                Err(TryLockError::WouldBlock) if started.elapsed() < LONGEST_WAIT => {}
                Err(_) => return None,
            }
            if is_cancelled() {
                return None;
            }
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// Makes or replaces a file in one step, and then keeps the folder within its size.
    fn publish(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let partial = tempfile::Builder::new().prefix("partial-").tempfile_in(&self.folder);
        if let Ok(mut partial) = partial
            && write(&mut partial).is_ok()
        {
            let _ = partial.persist(self.path(name));
        }
        self.trim();
    }

    /// Marks an entry as just used.
    fn touch(&self, name: &str) {
        let file = File::options().append(true).open(self.path(name));
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
    }

    /// The name, size and time of last use of each of our files.
    fn files(&self) -> impl Iterator<Item = (String, u64, SystemTime)> {
        fs::read_dir(&self.folder).into_iter().flatten().filter_map(|entry| {
            let entry = entry.ok()?;
            let (name, metadata) = (entry.file_name().into_string().ok()?, entry.metadata().ok()?);
            let is_ours = KINDS.iter().any(|kind| name.starts_with(kind));
            is_ours.then_some((name, metadata.len(), metadata.modified().ok()?))
        })
    }

    fn trim(&self) {
        let mut entries = HashMap::<String, (SystemTime, u64, Vec<String>)>::new();
        for (name, len, time) in self.files() {
            let entry = entries.entry(name.split('.').next().unwrap_or_default().into());
            let (last_use, size, names) = entry.or_insert((time, 0, Vec::new()));
            (*last_use, *size) = (time.max(*last_use), size.saturating_add(len.max(LEAST_SIZE)));
            names.push(name);
        }
        let mut entries: Vec<_> = entries.into_values().collect();
        entries.sort();
        let mut kept = 0;
        for (_, size, names) in entries.into_iter().rev() {
            if size <= SIZE_LIMIT - kept {
                kept += size;
            } else {
                names.iter().for_each(|name| drop(fs::remove_file(self.path(name))));
            }
        }
    }
}

/// Programs are run from the cache, so no other user may write to it or put another in its place.
#[cfg(unix)]
fn is_private(parent: &Path, folder: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    const STICKY: u32 = 0o1000;
    let (parent, folder) = (fs::metadata(parent)?, fs::symlink_metadata(folder)?);
    let user = rustix::process::geteuid().as_raw();
    let is_parent_safe = [user, 0].contains(&parent.uid())
        && (parent.mode() & 0o002 == 0 || parent.mode() & STICKY != 0);
    Ok(is_parent_safe && folder.is_dir() && folder.uid() == user && folder.mode() & 0o077 == 0)
}

/// A user's own folders are private by default.
#[cfg(not(unix))]
fn is_private(_: &Path, _: &Path) -> io::Result<bool> {
    Ok(true)
}
