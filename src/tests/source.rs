//! An input in memory that behaves as files and pipes do, at their worst if asked.

use std::io;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::input::Source;

#[derive(Clone, Copy, Debug)]
pub struct Delivery {
    /// The most bytes that one read gives.
    pub chunk: usize,
    pub is_positional: bool,
    /// Whether a signal interrupts every other read.
    pub is_interrupted: bool,
    /// Whether an error takes the place of the end of the input.
    pub fails_at_end: bool,
}

impl Delivery {
    pub const WHOLE: Delivery = Delivery {
        chunk: usize::MAX,
        is_positional: false,
        is_interrupted: false,
        fails_at_end: false,
    };
}

pub struct MockSource<'a> {
    bytes: &'a [u8],
    delivery: Delivery,
    offset: AtomicUsize,
    calls: AtomicUsize,
}

impl<'a> MockSource<'a> {
    pub fn new(bytes: &'a [u8], delivery: Delivery) -> MockSource<'a> {
        MockSource { bytes, delivery, offset: 0.into(), calls: 0.into() }
    }
}

impl Source for MockSource<'_> {
    fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let offset = self.offset.load(Relaxed);
        let len = self.read_at(buffer, offset as u64)?;
        self.offset.store(offset + len, Relaxed);
        Ok(len)
    }

    fn offset(&self) -> Option<u64> {
        self.delivery.is_positional.then(|| self.offset.load(Relaxed) as u64)
    }

    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        if self.delivery.is_interrupted && self.calls.fetch_add(1, Relaxed).is_multiple_of(2) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let rest = self.bytes.get(offset as usize..).unwrap_or_default();
        if rest.is_empty() && self.delivery.fails_at_end {
            return Err(io::Error::other("the disk broke"));
        }
        let len = rest.len().min(buffer.len()).min(self.delivery.chunk);
        buffer[..len].copy_from_slice(&rest[..len]);
        // A reader may use the rest of the buffer as it likes.
        buffer[len..].iter_mut().take(64).for_each(|byte| *byte = b'7');
        Ok(len)
    }

    fn allow_interrupt(&self) -> bool {
        true
    }

    fn interrupt(&self) {}
}
