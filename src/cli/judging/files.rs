//! Finds the files of tests, and reads them.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, BufRead, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::base::escape::Explained;
use crate::base::text::BYTE_ORDER_MARK;
use crate::cli::input_path::{InputPath, without_compression_ending};
use crate::input::{Decoded, read_failure};
use crate::judge::Test;
use crate::process::{Data, DataWriter};

/// How programs start on Linux and on macOS.
const EXECUTABLE_MARKS: [&[u8]; 2] = [b"\x7fELF", b"\xcf\xfa\xed\xfe"];

/// The input files that `paths` name: each file itself, and every `NAME.in` in or below a folder.
pub(in crate::cli) fn find_inputs(paths: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        match path.metadata().map_err(|error| cannot_read(path, &error))?.is_dir() {
            true => search(path, &mut seen, &mut inputs)?,
            false => inputs.push(path.clone()),
        }
    }
    // A link to an input is a test of its own, since it may have another answer beside it.
    let mut names = HashSet::new();
    inputs.retain(|path| names.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone())));
    Ok(inputs)
}

/// Every `NAME.in` in `folder` itself.
pub(in crate::cli) fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    Ok(entries(folder)?.filter(|path| is_input(path) && path.is_file()).collect())
}

/// `seen` holds the folders that have been searched, since links can lead to one again.
fn search(
    folder: &Path,
    seen: &mut HashSet<PathBuf>,
    inputs: &mut Vec<PathBuf>,
) -> Result<(), String> {
    if !seen.insert(folder.canonicalize().map_err(|error| cannot_read(folder, &error))?) {
        return Ok(());
    }
    for path in entries(folder)? {
        if path.is_dir() {
            search(&path, seen, inputs)?;
        } else if is_input(&path) {
            inputs.push(path);
        }
    }
    Ok(())
}

fn is_input(path: &Path) -> bool {
    without_compression_ending(path).extension() == Some("in".as_ref())
}

/// In order, and without hidden names, which version control, editors and macOS make.
fn entries(folder: &Path) -> Result<impl Iterator<Item = PathBuf>, String> {
    let names = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.file_name())).collect());
    let mut names: Vec<OsString> = names.map_err(|error| cannot_read(folder, &error))?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort_by_cached_key(|name| (natural_key(name.as_encoded_bytes()), name.clone()));
    let prefix = if folder == Path::new(".") { Path::new("") } else { folder };
    Ok(names.into_iter().map(move |name| prefix.join(name)))
}

fn cannot_read(path: &Path, error: &io::Error) -> String {
    format!("{}: cannot read: {}", InputPath(path), Explained(error))
}

/// Sorts `2.in` before `10.in`.
fn natural_key(name: &[u8]) -> Vec<(usize, Vec<u8>)> {
    let parts = name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    parts
        .map(|part| match part[0].is_ascii_digit() {
            true => {
                let digits = &part[part.iter().take_while(|&&digit| digit == b'0').count()..];
                (digits.len(), digits.to_vec())
            }
            false => (usize::MAX, part.to_vec()),
        })
        .collect()
}

/// The file of `input`'s answer. Where there are both `NAME.ans` and `NAME.out`, the second is
/// usually what some solution printed.
fn answer_path(input: &Path) -> Option<PathBuf> {
    let name = without_compression_ending(input);
    // Beside `1.in` and `1.out`, a file such as `1.txt` has no answer of its own.
    if !is_input(input) && name.with_extension("in").exists() {
        return None;
    }
    let own = input.extension().filter(|_| name != input);
    let paths = ["ans", "out"].into_iter().flat_map(|ending| {
        let (name, compressions) = (&name, own.into_iter().chain(["gz", "zst"].map(OsStr::new)));
        let compressed = compressions
            .map(move |it| name.with_extension([ending.as_ref(), it].join(".".as_ref())));
        [name.with_extension(ending)].into_iter().chain(compressed)
    });
    // A link that leads nowhere is an answer that cannot be read, and not a missing one.
    let exists = |path: &Path| path != input && path.symlink_metadata().is_ok();
    paths.into_iter().find(|path| exists(path) && !is_compiler_output(path))
}

/// Whether this is a program, as `cc A.c -o A.out` leaves one beside `A.in`.
fn is_compiler_output(path: &Path) -> bool {
    let start = || Data::open(path).and_then(|file| file.head(4)).unwrap_or_default();
    path.is_file() && EXECUTABLE_MARKS.contains(&&start()[..])
}

pub(in crate::cli) fn read_test(input: &Path) -> Result<Test, String> {
    // A test may be read more than once, and a pipe could also keep us waiting for ever.
    let read_file = |path: &Path| match path.metadata() {
        Ok(metadata) if metadata.is_file() => read(InputPath(path)),
        Ok(_) => Err(format!("{}: cannot read: it is not a regular file", InputPath(path))),
        Err(error) => Err(cannot_read(path, &error)),
    };
    Ok(Test::new(read_file(input)?, answer_path(input).as_deref().map(read_file).transpose()?))
}

/// An editor may add a byte order mark, which no solution can be expected to read.
pub(in crate::cli) fn without_byte_order_mark(input: Data) -> io::Result<Data> {
    if input.head(BYTE_ORDER_MARK.len())? != BYTE_ORDER_MARK {
        return Ok(input);
    }
    let mut reader = input.reader()?;
    reader.seek_relative(BYTE_ORDER_MARK.len() as i64)?;
    Data::read_from(reader)
}

/// A test that was saved on Windows, as a judge would give it: without a byte order mark, and with
/// line feeds in place of CRLF. The first line decides, so any other input is not read through.
pub(in crate::cli) fn with_unix_lines(input: Data) -> io::Result<Data> {
    let input = without_byte_order_mark(input)?;
    let (mut reader, mut line_end) = (input.reader()?, Vec::new());
    let first_line = reader.skip_until(b'\n')? as u64;
    reader.seek(SeekFrom::Start(first_line.saturating_sub(2)))?;
    reader.by_ref().take(2).read_to_end(&mut line_end)?;
    if line_end != b"\r\n" {
        return Ok(input.clone());
    }
    reader.rewind()?;
    let (mut bytes, mut text) = (reader.bytes().peekable(), BufWriter::new(DataWriter::new()));
    while let Some(byte) = bytes.next().transpose()? {
        if byte != b'\r' || !matches!(bytes.peek(), Some(Ok(b'\n'))) {
            text.write_all(&[byte])?;
        }
    }
    text.into_inner()?.finish()
}

/// A file's text, decompressed and in UTF-8.
pub(in crate::cli) fn read(path: InputPath<'_>) -> Result<Data, String> {
    let unreadable = |error| path.describe(&read_failure(error).into());
    let source = Decoded::open(path.reader()?).map_err(unreadable)?;
    // A file that decoding leaves as it is needs no copy.
    match source.is_verbatim() && !path.is_standard_input() && path.0.is_file() {
        true => Data::open(path.0).map_err(unreadable),
        false => Data::read_from(source).map_err(unreadable),
    }
}
