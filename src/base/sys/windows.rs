//! Windows, which has no `ulimit`, and whose signals are not handled.

use std::fs::File;
use std::io::{self, PipeReader, Seek, SeekFrom};
use std::os::windows::fs::{FileExt, MetadataExt};
pub use std::os::windows::io::AsHandle as Handle;
use std::time::Duration;

use super::Version;

pub fn duplicate(stream: impl Handle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// This moves the file's position and puts it back, so it is for one thread only.
pub fn read_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    let position = file.stream_position()?;
    let len = file.seek_read(buffer, offset)?;
    file.seek(SeekFrom::Start(position)).map(|_| len)
}

pub fn version(file: &File) -> io::Result<Version> {
    let metadata = file.metadata()?;
    Ok(Version { len: metadata.len(), modified: metadata.last_write_time().into() })
}

pub fn close(_: File) -> io::Result<()> {
    Ok(())
}

pub fn await_readable(file: &File, _: Option<&PipeReader>) -> io::Result<()> {
    await_writable(file)
}

pub fn await_writable(_: &impl Handle) -> io::Result<()> {
    std::thread::sleep(Duration::from_millis(1));
    Ok(())
}

pub fn widen_pipe(_: &File) {}

pub fn memory_limit() -> Option<u64> {
    None
}

pub fn open_file_limit() -> Option<u64> {
    None
}

pub fn survive_file_size_limit() {}

pub fn before_termination(_: impl FnOnce() + Send + 'static) {}
