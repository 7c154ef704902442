//! The counterexamples that `stress` has found, kept to be tried first the next time.

use std::fs::{self, File};

use super::{Cache, Key};
use crate::process::Data;

/// For one key, only the newest are kept.
const MOST_INPUTS: usize = 16;

/// A larger input is not kept.
const LARGEST_INPUT: u64 = 64 << 20;

/// The inputs that are kept under one key. Without a cache there are none, and adding does nothing.
pub(crate) struct SavedFailures {
    /// Each file's name is this and the hash of its contents.
    prefix: String,
}

impl SavedFailures {
    /// `key` says what the failures belong to, such as a problem and a command.
    pub fn open(key: &[&[u8]]) -> SavedFailures {
        let key = key.iter().fold(Key::new(), Key::with);
        SavedFailures { prefix: format!("failure-{}-", key.hex()) }
    }

    /// The newest first. They are copies, so another run may remove the files meanwhile.
    pub fn load(&self) -> Vec<Data> {
        let Some(cache) = Cache::get() else { return Vec::new() };
        let load = |name: String| {
            let input = Data::read_from(File::open(cache.path(&name)).ok()?).ok()?;
            let is_undamaged = self.name_of(&input)? == name;
            if !is_undamaged {
                let _ = fs::remove_file(cache.path(&name));
            }
            is_undamaged.then_some(input)
        };
        self.names(cache).into_iter().filter_map(load).collect()
    }

    pub fn add(&self, input: &Data) {
        if input.len() <= LARGEST_INPUT
            && let (Some(cache), Some(name)) = (Cache::get(), self.name_of(input))
        {
            cache.publish(&name, |file| input.write_to(file));
            for name in self.names(cache).iter().skip(MOST_INPUTS) {
                let _ = fs::remove_file(cache.path(name));
            }
        }
    }

    pub fn remove(&self, input: &Data) {
        if let (Some(cache), Some(name)) = (Cache::get(), self.name_of(input)) {
            let _ = fs::remove_file(cache.path(&name));
        }
    }

    /// The newest first.
    fn names(&self, cache: &Cache) -> Vec<String> {
        let files = cache.files().filter(|(name, ..)| name.starts_with(&self.prefix));
        let mut files: Vec<_> = files.map(|(name, _, time)| (time, name)).collect();
        files.sort();
        files.into_iter().rev().map(|(_, name)| name).collect()
    }

    fn name_of(&self, input: &Data) -> Option<String> {
        let mut key = Key::new();
        input.for_each_part(|bytes| key.extend(bytes)).ok()?;
        Some(format!("{}{}", self.prefix, key.hex()))
    }
}
