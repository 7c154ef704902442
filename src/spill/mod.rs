//! Storage of fixed size in memory, which overflows to a temporary file.

mod array;
mod stack;

use std::fs::File;
use std::io::{self, Seek, SeekFrom};

pub(crate) use array::{Entry, SpillArray};
pub(crate) use stack::SpillStack;

use crate::error::Cause;

/// A temporary file, created on first use. It has no name, so it disappears with the process.
#[derive(Default)]
struct SpillFile(Option<File>);

impl SpillFile {
    /// Runs `access` on the file at `offset`.
    fn at<T>(
        &mut self,
        offset: u64,
        access: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> Result<T, Cause> {
        let attempt = || {
            let file = match &mut self.0 {
                Some(file) => file,
                empty => empty.insert(tempfile::tempfile()?),
            };
            file.seek(SeekFrom::Start(offset))?;
            access(file)
        };
        attempt().map_err(|error| Cause::Spill { folder: tempfile::env::temp_dir(), error })
    }

    /// Frees the disk space.
    fn clear(&mut self) -> Result<(), Cause> {
        if self.0.is_some() { self.at(0, |file| file.set_len(0)) } else { Ok(()) }
    }
}
