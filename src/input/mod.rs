//! Opens an input, decompresses it, and transcodes it to UTF-8.

mod decode;
#[cfg(feature = "compression")]
mod decompress;
#[cfg(feature = "cli")]
mod file;
mod marks;
mod peek;
#[cfg(feature = "cli")]
mod shared;
mod signature;
mod utf16;
#[cfg(feature = "cli")]
mod watch;

use std::io;

pub(crate) use decode::Decoded;
#[cfg(feature = "cli")]
pub(crate) use file::Descriptor;
pub(crate) use marks::WithoutByteOrderMark;
#[cfg(feature = "cli")]
pub(crate) use shared::SharedInput;

use crate::base::error::{Cause, Error, Position};

/// An input that several threads can read.
#[cfg(feature = "cli")]
pub(crate) trait Source: Sync {
    /// Reads the next bytes, as [`io::Read::read`] does.
    fn read(&self, buffer: &mut [u8]) -> io::Result<usize>;

    /// The offset of the next byte, if the input can be read by position.
    fn offset(&self) -> Option<u64>;

    /// Reads by position. Called only if [`Source::offset`] gave one.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;

    /// Says that the input has turned out to be large.
    fn expect_more(&self) {}

    /// Prepares for [`Source::interrupt`], and says whether that will work.
    fn allow_interrupt(&self) -> bool;

    /// Makes a read that is waiting for input, and every later one, fail.
    fn interrupt(&self);
}

#[cfg(feature = "cli")]
impl io::Read for &dyn Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Source::read(*self, buffer)
    }
}

/// Repeats a call that a signal interrupted.
pub(crate) fn uninterrupted<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// Bad input that a decoder found. It travels through [`io::Read`] inside an [`io::Error`].
#[derive(Debug)]
struct Undecodable {
    message: String,
    /// Whether the text before it is known to be whole.
    is_complete: bool,
}

impl std::fmt::Display for Undecodable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Undecodable {}

impl From<Undecodable> for io::Error {
    fn from(error: Undecodable) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, error)
    }
}

/// Tells bad input from a failure of the system.
pub(crate) fn read_failure(error: io::Error) -> Cause {
    match error.downcast() {
        Ok(Undecodable { message, is_complete: true }) => Cause::AfterEnd(message),
        Ok(Undecodable { message, .. }) => Cause::Input(message),
        Err(error) => Cause::Read(error),
    }
}

/// The error for an input whose first bytes cannot be read or decoded.
pub(crate) fn open_failure(error: io::Error) -> Error {
    Error::at(Position::START, None, read_failure(error))
}
