//! Notices when a file shrinks or is rewritten while it is read, as by running `gen > FILE` again.
//!
//! Every read is followed by a look at the file's size and time of modification. A file may grow.
//! But it may have been truncated and have grown again between two looks, so after any change the
//! last bytes of the first read and of the latest ones must still be in their places.

use std::fs::File;
use std::io;

use super::uninterrupted;
use crate::base::sys::{self, Version};

/// How many bytes of a read are kept for comparison.
const SAMPLE_LEN: usize = 1024;

#[derive(Default)]
struct Sample {
    offset: u64,
    bytes: Vec<u8>,
}

fn holds(file: &File, offset: u64, bytes: &[u8]) -> io::Result<bool> {
    let mut found = [0; SAMPLE_LEN];
    let len = uninterrupted(|| sys::read_at(file, &mut found[..bytes.len()], offset))?;
    Ok(found[..len] == *bytes)
}

pub(super) struct Watch {
    opened: Version,
    /// The latest version that was found to continue the opened one.
    accepted: Version,
    first: Sample,
    latest: Sample,
}

impl Watch {
    pub fn new(file: &File) -> io::Result<Watch> {
        let opened = sys::version(file)?;
        Ok(Watch { opened, accepted: opened, first: Sample::default(), latest: Sample::default() })
    }

    /// Fails unless `bytes`, just read from `offset`, belong with what was read before.
    pub fn check(&mut self, file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let now = sys::version(file)?;
        let is_changed_end = bytes.is_empty() && now != self.opened;
        if now.len < self.accepted.len || (is_changed_end && offset < self.opened.len) {
            return Err(io::Error::other("the file shrank while it was being read"));
        }
        let skipped = bytes.len().saturating_sub(SAMPLE_LEN);
        let (offset, bytes) = (offset + skipped as u64, &bytes[skipped..]);
        if now != self.accepted {
            let earlier =
                [&self.first, &self.latest].map(|sample| (sample.offset, &sample.bytes[..]));
            for (offset, bytes) in earlier.into_iter().chain([(offset, bytes)]) {
                if !holds(file, offset, bytes)? {
                    return Err(io::Error::other(
                        "the file shrank or was rewritten while it was being read",
                    ));
                }
            }
        }
        // The samples prove little about the rest, and this change was not an append.
        if is_changed_end && now.len == self.opened.len {
            return Err(io::Error::other("the file was modified while it was being read"));
        }
        self.accepted = now;
        if !bytes.is_empty() {
            let sample =
                if self.first.bytes.is_empty() { &mut self.first } else { &mut self.latest };
            sample.offset = offset;
            bytes.clone_into(&mut sample.bytes);
        }
        Ok(())
    }
}
