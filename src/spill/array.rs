//! An array of integers that can outgrow memory.

use std::io::{Read, Write};

use super::SpillFile;
use crate::buffer::LazyVec;
use crate::error::Cause;
use crate::number::Integer;

/// The entries of a page that goes to the file: few enough to stay in the processor's cache.
const PAGE_ENTRIES: usize = 1 << 15;

/// What a [`SpillArray`] can hold.
pub(crate) trait Entry: Integer + Into<i128> {
    /// The low bits of `value`.
    fn truncate(value: i128) -> Self;
    /// Has as many bits as the value needs besides its sign.
    fn significant_bits(self) -> u128;
}

macro_rules! entry {
    ($($entry:ty),*) => {$(
        impl Entry for $entry {
            #[inline(always)]
            fn truncate(value: i128) -> Self {
                value as $entry
            }

            #[inline(always)]
            fn significant_bits(self) -> u128 {
                (self ^ self >> (<$entry>::BITS - 1)).cast_unsigned().into()
            }
        }
    )*};
}
entry!(i64, i128);

/// All zeros at first. Access should be sequential, as each change of page is a write and a read.
///
/// An array that fits the memory is one page. A longer one keeps one small page in memory, and
/// the others in slots of a sparse file: a byte for the width, then the entries cut to that width.
/// A slot never written reads as width 0, a page of zeros.
pub(crate) struct SpillArray<T> {
    page: LazyVec<T>,
    /// The index of the page in memory.
    current: Option<u64>,
    is_dirty: bool,
    page_len: usize,
    len: u64,
    /// The most entries to keep in memory.
    capacity: usize,
    encoded: Vec<u8>,
    file: SpillFile,
}

impl<T: Entry> SpillArray<T> {
    pub fn new(capacity: usize) -> SpillArray<T> {
        SpillArray {
            page: LazyVec::new(capacity),
            current: None,
            is_dirty: false,
            page_len: 1,
            len: 0,
            capacity,
            encoded: Vec::new(),
            file: SpillFile::default(),
        }
    }

    /// Makes the array `len` zeros, without touching memory or disk for them.
    pub fn reset(&mut self, len: u64) -> Result<(), Cause> {
        let fits = len <= self.capacity as u64;
        self.page_len = if fits { len as usize } else { PAGE_ENTRIES.min(self.capacity) };
        (self.len, self.current, self.is_dirty) = (len, None, false);
        self.file.clear()
    }

    /// Whether no entry has been accessed since the last reset.
    pub fn is_untouched(&self) -> bool {
        self.current.is_none()
    }

    /// The entries from `index` to the end of its page.
    #[inline(always)]
    pub fn entries(&mut self, index: u64) -> Result<&[T], Cause> {
        let start = self.select_page(index)?;
        Ok(&self.page[start..])
    }

    /// The entries from `index` to the end of its page.
    #[inline(always)]
    pub fn entries_mut(&mut self, index: u64) -> Result<&mut [T], Cause> {
        let start = self.select_page(index)?;
        self.is_dirty = true;
        Ok(&mut self.page.get_mut()[start..])
    }

    /// Loads the page that holds `index`, and returns the entry's index within it.
    #[inline(always)]
    fn select_page(&mut self, index: u64) -> Result<usize, Cause> {
        let page = index / self.page_len as u64;
        if self.current != Some(page) {
            if let Some(current) = self.current.filter(|_| self.is_dirty) {
                self.save(current)?;
            }
            self.load(page)?;
        }
        Ok((index % self.page_len as u64) as usize)
    }

    fn slot_len(&self) -> usize {
        1 + self.page_len * size_of::<T>()
    }

    #[inline(always)]
    fn save(&mut self, page: u64) -> Result<(), Cause> {
        #[inline(always)]
        fn encode<T: Entry, const WIDTH: usize>(entries: &[T], out: &mut [u8]) -> usize {
            for (bytes, &entry) in out.as_chunks_mut::<WIDTH>().0.iter_mut().zip(entries) {
                bytes.copy_from_slice(&Into::<i128>::into(entry).to_le_bytes()[..WIDTH]);
            }
            WIDTH
        }
        let slot_len = self.slot_len();
        self.encoded.resize(slot_len, 0);
        let bits = self.page.iter().fold(0, |bits, entry| bits | entry.significant_bits());
        let width = match 128 - bits.leading_zeros() {
            ..16 => encode::<T, 2>(&self.page, &mut self.encoded[1..]),
            16..32 => encode::<T, 4>(&self.page, &mut self.encoded[1..]),
            32..64 => encode::<T, 8>(&self.page, &mut self.encoded[1..]),
            _ => encode::<T, 16>(&self.page, &mut self.encoded[1..]),
        };
        self.encoded[0] = width as u8;
        let encoded = &self.encoded[..1 + width * self.page.len()];
        self.file.at(page * slot_len as u64, |file| file.write_all(encoded))
    }

    #[inline(always)]
    fn load(&mut self, page: u64) -> Result<(), Cause> {
        #[inline(always)]
        fn decode<T: Entry, const WIDTH: usize>(
            bytes: &[u8],
            entries: &mut Vec<T>,
            widen: impl Fn([u8; WIDTH]) -> i128,
        ) {
            entries.extend(bytes.as_chunks().0.iter().map(|&bytes| T::truncate(widen(bytes))));
        }
        let len = (self.len - page * self.page_len as u64).min(self.page_len as u64) as usize;
        let mut width = [0];
        // Nothing can be in the file before the first page has been replaced.
        if self.current.is_some() && self.file.0.is_some() {
            self.file.at(page * self.slot_len() as u64, |file| {
                crate::input::uninterrupted(|| file.read(&mut width))?;
                file.read_exact(&mut self.encoded[..usize::from(width[0]) * len])
            })?;
        }
        let bytes = &self.encoded[..usize::from(width[0]) * len];
        self.page.clear();
        match width[0] {
            0 => self.page.get_mut().resize(len, T::default()),
            2 => decode(bytes, self.page.get_mut(), |bytes| i16::from_le_bytes(bytes).into()),
            4 => decode(bytes, self.page.get_mut(), |bytes| i32::from_le_bytes(bytes).into()),
            8 => decode(bytes, self.page.get_mut(), |bytes| i64::from_le_bytes(bytes).into()),
            _ => decode(bytes, self.page.get_mut(), i128::from_le_bytes),
        }
        (self.current, self.is_dirty) = (Some(page), false);
        Ok(())
    }
}
