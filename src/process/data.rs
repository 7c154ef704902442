//! Inputs and outputs of any size: in memory while they are small, and otherwise in a file.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use tempfile::SpooledData;

use crate::base::spool::Spool;
use crate::base::sync::lock;

/// A [`DataWriter`] moves to a temporary file when it has more bytes than this.
const MEMORY_LIMIT: usize = 1 << 20;

const READ_SIZE: usize = 64 << 10;

/// Bytes that no longer change. A clone shares them, and any number of threads may read at once.
#[derive(Clone, Debug)]
pub(crate) struct Data {
    storage: Arc<Storage>,
    len: u64,
}

#[derive(Debug)]
enum Storage {
    Memory(Vec<u8>),
    /// A temporary file. It has no name, so nothing is left behind however this process ends.
    Unnamed(Mutex<File>),
    /// One of the user's files. It is opened for each use, so that thousands need no descriptors.
    Named {
        path: Box<Path>,
        modified: Option<SystemTime>,
    },
}

/// What [`Data::reader`] returns.
pub(crate) trait DataReader: BufRead + Seek + Send {}

impl<T: BufRead + Seek + Send> DataReader for T {}

impl Data {
    /// The contents of a file. A regular file is not copied; a pipe is read to its end.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Data> {
        let file = File::open(&path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Data::read_from(file);
        }
        let storage =
            Storage::Named { path: path.as_ref().into(), modified: metadata.modified().ok() };
        Ok(Data { storage: storage.into(), len: metadata.len() })
    }

    pub fn read_from(mut reader: impl Read) -> io::Result<Data> {
        let mut writer = DataWriter::new();
        io::copy(&mut reader, &mut writer)?;
        writer.finish()
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The bytes, if they are in memory.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Storage::Memory(bytes) = &*self.storage { Some(bytes) } else { None }
    }

    /// The file that [`Data::open`] was given, if the bytes are still there and not copied.
    pub fn path(&self) -> Option<&Path> {
        if let Storage::Named { path, .. } = &*self.storage { Some(path) } else { None }
    }

    /// That file, if it has been written to or removed since it was opened.
    pub fn changed_path(&self) -> Option<&Path> {
        let Storage::Named { path, modified } = &*self.storage else { return None };
        let now = fs::metadata(path).ok().map(|it| (it.len(), it.modified().ok()));
        (now != Some((self.len, *modified))).then_some(path)
    }

    /// Reads from the start. Each reader has a position of its own.
    pub fn reader(&self) -> io::Result<Box<dyn DataReader + '_>> {
        Ok(match &*self.storage {
            Storage::Memory(bytes) => Box::new(io::Cursor::new(bytes)),
            Storage::Unnamed(file) => {
                Box::new(BufReader::with_capacity(READ_SIZE, SharedFile { file, position: 0 }))
            }
            Storage::Named { path, .. } => {
                Box::new(BufReader::with_capacity(READ_SIZE, File::open(path)?))
            }
        })
    }

    /// The first `len` bytes, or all if there are fewer. A lack of memory is an error, not an abort.
    pub fn head(&self, len: usize) -> io::Result<Vec<u8>> {
        let len = self.len.min(len as u64);
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(len as usize)?;
        self.reader()?.take(len).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// All the bytes, in memory.
    pub fn load(&self) -> io::Result<Cow<'_, [u8]>> {
        match self.as_bytes() {
            Some(bytes) => Ok(bytes.into()),
            None => self.head(usize::MAX).map(Cow::from),
        }
    }

    /// Calls `visit` with all the bytes, in consecutive parts that are not empty.
    pub fn for_each_part(&self, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        let mut reader = self.reader()?;
        while let bytes @ [_, ..] = reader.fill_buf()? {
            visit(bytes);
            let len = bytes.len();
            reader.consume(len);
        }
        Ok(())
    }

    pub fn write_to(&self, writer: &mut dyn Write) -> io::Result<()> {
        match self.as_bytes() {
            Some(bytes) => writer.write_all(bytes),
            None => io::copy(&mut self.reader()?, writer).map(drop),
        }
    }

    /// Writes the bytes to a file, which is replaced if it exists.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        self.write_to(&mut File::create(path)?)
    }

    /// The bytes as a file for one program, whose position is at the start and is shared with
    /// nobody.
    pub(super) fn to_file(&self) -> io::Result<File> {
        match &*self.storage {
            Storage::Memory(bytes) => return file_in_memory(bytes),
            Storage::Named { path, .. } => return File::open(path),
            // Linux can open a file again that has no name, which saves the copy.
            #[cfg(target_os = "linux")]
            Storage::Unnamed(file) => {
                let descriptor = std::os::fd::AsRawFd::as_raw_fd(&*lock(file));
                if let Ok(file) = File::open(format!("/proc/self/fd/{descriptor}")) {
                    return Ok(file);
                }
            }
            #[cfg(not(target_os = "linux"))]
            Storage::Unnamed(_) => {}
        }
        let mut file = tempfile::tempfile()?;
        self.write_to(&mut file)?;
        file.rewind().map(|()| file)
    }
}

impl Default for Data {
    fn default() -> Data {
        Vec::new().into()
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Data {
        Data { len: bytes.len() as u64, storage: Storage::Memory(bytes).into() }
    }
}

/// Collects bytes for a [`Data`].
pub(crate) struct DataWriter(Spool);

impl DataWriter {
    pub fn new() -> DataWriter {
        DataWriter(Spool::new(MEMORY_LIMIT))
    }

    pub fn finish(mut self) -> io::Result<Data> {
        self.flush()?;
        let len = self.0.len();
        Ok(match self.0.into_data() {
            SpooledData::InMemory(bytes) => bytes.into_inner().into(),
            SpooledData::OnDisk(file) => {
                Data { storage: Storage::Unnamed(file.into()).into(), len }
            }
        })
    }
}

impl Write for DataWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// One of several readers of an open file.
struct SharedFile<'a> {
    file: &'a Mutex<File>,
    position: u64,
}

impl Read for SharedFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = lock(self.file);
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&len| self.position += len as u64)
    }
}

impl Seek for SharedFile<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let mut file = lock(self.file);
        file.seek(SeekFrom::Start(self.position))?;
        file.seek(target).inspect(|&position| self.position = position)
    }
}

/// A file that holds `bytes`, with its position at the start. On Linux it touches no disk.
pub(super) fn file_in_memory(bytes: &[u8]) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    let mut file = match rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC) {
        Ok(memory) => memory.into(),
        Err(_) => tempfile::tempfile()?,
    };
    #[cfg(not(target_os = "linux"))]
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind().map(|()| file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_data_leaves_memory_and_each_reader_has_its_own_position() {
        let bytes: Vec<u8> = (0..3 * MEMORY_LIMIT).map(|at| (at % 251) as u8).collect();
        let data = Data::read_from(&bytes[..]).unwrap();
        assert_eq!((data.len(), data.as_bytes()), (bytes.len() as u64, None));

        let (mut reader, mut file) = (data.reader().unwrap(), data.to_file().unwrap());
        reader.seek(SeekFrom::End(-2)).unwrap();
        assert!(data.load().unwrap() == bytes);
        let (mut end, mut whole) = (Vec::new(), Vec::new());
        reader.read_to_end(&mut end).unwrap();
        file.read_to_end(&mut whole).unwrap();
        assert!(end == bytes[bytes.len() - 2..] && whole == bytes);
        assert_eq!(data.head(3).unwrap(), [0, 1, 2]);
    }
}
