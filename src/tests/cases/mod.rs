//! Seeded properties of counting cases and cutting them into pieces.

mod built_in;
mod layout;
mod schemas;

use std::io::{self, Write};
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::encoding;
use super::setup::{Setup, spread};
use super::source::MockSource;
use crate::Options;
use crate::cases::{CaseError, CaseReader, InputFormat, Origin, PieceSize, Sink, slice};
use crate::input::Source;

#[derive(Clone, Copy)]
struct Subject<'a> {
    format: InputFormat<'a>,
    options: &'a Options,
    input: &'a [u8],
}

#[derive(Debug, PartialEq)]
struct Piece {
    cases: RangeInclusive<u64>,
    line: u64,
    text: Vec<u8>,
}

#[derive(Default)]
struct Collector {
    pieces: Vec<Piece>,
    text: Vec<u8>,
}

impl Write for Collector {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for Collector {
    fn begin(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn end(&mut self, Origin { cases, line }: Origin) -> io::Result<()> {
        self.pieces.push(Piece { cases, line, text: std::mem::take(&mut self.text) });
        Ok(())
    }
}

impl Subject<'_> {
    /// Gives `work` a reader with a random block size and back end. Also returns the notices.
    fn read<T>(self, rng: &mut Rng, work: impl FnOnce(CaseReader<'_>) -> T) -> (T, Vec<String>) {
        let Setup { tuning, delivery, .. } = Setup::random(rng, self.input.len());
        let (source, mut notices) = (MockSource::new(self.input, delivery), Vec::new());
        let result = work(CaseReader {
            format: self.format,
            input: &mut (&source as &dyn Source),
            options: self.options,
            tuning: &tuning,
            notify: &mut |notice| notices.push(notice.to_string()),
        });
        (result, notices)
    }

    fn count(self, rng: &mut Rng) -> (Result<u64, String>, Vec<String>) {
        self.read(rng, |reader| reader.count().map_err(|error| error.to_string()))
    }

    fn split(self, rng: &mut Rng, size: PieceSize) -> (Vec<Piece>, Result<u64, String>) {
        let mut sink = Collector::default();
        let (result, _) = self.read(rng, |reader| reader.cut(1..=u64::MAX, size, &mut sink));
        let message = |error| match error {
            CaseError::Input(error) => error.to_string(),
            error => panic!("{error:?}"),
        };
        (sink.pieces, result.map_err(message))
    }

    fn slice(self, rng: &mut Rng, cases: RangeInclusive<u64>) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        self.read(rng, |reader| slice(reader, cases, &mut text)).0.ok().map(|()| text)
    }

    /// Cuts the input at a random size. Checks that `count`, `slice` and `split` agree with each
    /// other in any setup and saved form, and returns the pieces and the count.
    fn verify(self, rng: &mut Rng) -> (Vec<Piece>, Result<u64, String>) {
        let size = match rng.bool() {
            true => PieceSize::Cases(spread(rng, 1, 20) as u64),
            false => PieceSize::Bytes(spread(rng, 1, 1 + self.input.len()) as u64),
        };
        let context =
            format!("{size:?} {:?} {:.3000}", self.options, self.input.escape_ascii().to_string());
        let (counted, split) = (self.count(rng), self.split(rng, size));
        assert_eq!(counted, self.count(rng), "{context}");
        assert_eq!(counted.0, split.1, "{context}");
        let (input, plain) = &match (rng.u8(..6), str::from_utf8(self.input)) {
            (0, _) => (encoding::gzip(self.input), None),
            (1, _) => (encoding::zstd(self.input), None),
            // Only in UTF-8 does the byte order mark take up columns.
            (2, Ok(text)) if text.starts_with('\u{feff}') => {
                let plain = Subject { input: &self.input[3..], ..self }.split(rng, size);
                (encoding::utf16(&text[3..], u16::to_be_bytes), Some(plain))
            }
            _ => (self.input.to_vec(), None),
        };
        let saved = Subject { input, ..self }.split(rng, size);
        assert_eq!(plain.as_ref().unwrap_or(&split), &saved, "{context}");
        assert_eq!(split.0, saved.0, "{context}");

        let (pieces, mut next) = (&split.0, 1);
        for Piece { cases, text, .. } in pieces {
            assert!(*cases.start() == next && text.ends_with(b"\n"), "{context}");
            next = cases.end() + 1;
            let is_last = std::ptr::eq(text, &pieces[pieces.len() - 1].text);
            let (len, wanted) = match size {
                PieceSize::Cases(wanted) => (next - cases.start(), wanted),
                PieceSize::Bytes(wanted) => (wanted.min(text.len() as u64), wanted),
            };
            assert!(len == wanted || (is_last && len < wanted), "{context}");
        }
        if let Ok(count) = counted.0 {
            assert_eq!((next, self.slice(rng, next..=next)), (count + 1, None), "{context}");
        }
        if let Some(Piece { cases, text, .. }) = rng.choice(pieces) {
            assert_eq!(self.slice(rng, cases.clone()).as_ref(), Some(text), "{context}");
            if let (PieceSize::Bytes(size), true) = (size, cases.start() < cases.end()) {
                let shorter = self.slice(rng, *cases.start()..=cases.end() - 1).unwrap();
                assert!((shorter.len() as u64) < size, "{context}");
            }
        }
        split
    }
}
