//! Holds [`Scanner`] to a plain reader of the whole input, under any mix of calls.

use std::fmt::Debug;
use std::io::{self, Read};
use std::ops::Range;

use fastrand::Rng;
use num_bigint::BigInt;

use super::reference::number::Exact;
use super::setup::{Setup, pick, spread};
use super::source::MockSource;
use crate::input::Source;
use crate::{Error, ErrorKind, Number, Position, Readable, Scanner};

/// What a token must be read as.
trait Expected: Readable + Debug {
    const IS_TEXT: bool = false;

    fn expected(token: &str) -> Option<Self>;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Expected for $integer {
            fn expected(token: &str) -> Option<Self> {
                <BigInt as TryInto<Self>>::try_into(Exact::parse(token)?.whole()?).ok()
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Expected for $float {
            fn expected(token: &str) -> Option<Self> {
                Exact::parse(token)?;
                token.parse().ok().filter(|value: &Self| value.is_finite())
            }
        }
    )*};
}
floats!(f32, f64);

macro_rules! texts {
    ($($text:ty),*) => {$(
        impl Expected for $text {
            const IS_TEXT: bool = true;

            fn expected(token: &str) -> Option<Self> {
                token.parse().ok()
            }
        }
    )*};
}
texts!(char, String);

/// Fails now and then, and loses nothing by it.
struct Flaky<'a> {
    origin: &'a dyn Source,
    rng: Rng,
    is_failing: bool,
}

impl Read for Flaky<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.is_failing && self.rng.u8(..4) == 0 {
            true => Err(io::ErrorKind::WouldBlock.into()),
            false => self.origin.read(buffer),
        }
    }
}

struct Reference<'a> {
    input: &'a [u8],
    line_starts: Vec<usize>,
    /// The last token or line that was consumed.
    last: Option<Range<usize>>,
}

impl Reference<'_> {
    fn new(input: &[u8]) -> Reference<'_> {
        let starts_line = |&at: &usize| {
            at == 0
                || input[at - 1] == b'\n'
                || (input[at - 1] == b'\r' && input.get(at) != Some(&b'\n'))
        };
        Reference {
            input,
            line_starts: (0..=input.len()).filter(starts_line).collect(),
            last: None,
        }
    }

    fn offset(&self) -> usize {
        self.last.as_ref().map_or(0, |last| last.end)
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        Position { line: line as u64, column: (1 + offset - self.line_starts[line - 1]) as u64 }
    }

    fn find(&self, start: usize, is_wanted: fn(&u8) -> bool) -> usize {
        start + self.input[start..].iter().take_while(|byte| !is_wanted(byte)).count()
    }

    fn token_start(&self) -> usize {
        self.find(self.offset(), |byte| !byte.is_ascii_whitespace())
    }

    fn token(&self) -> Option<Range<usize>> {
        let start = self.token_start();
        (start < self.input.len()).then(|| start..self.find(start, u8::is_ascii_whitespace))
    }

    fn line(&self) -> Option<Range<usize>> {
        let from = |start| start..self.find(start, |byte| b"\r\n".contains(byte));
        let mut line = from(self.offset());
        if self.last.is_some() && self.input[line.clone()].trim_ascii().is_empty() {
            line = from(*self.line_starts.get(self.position(line.start).line as usize)?);
        }
        (line.start < self.input.len()).then_some(line)
    }
}

struct Trial<'a> {
    scanner: Scanner<Flaky<'a>>,
    reference: Reference<'a>,
    capacity: usize,
    is_flaky: bool,
}

/// Reads `input` to its end with calls that `rng` chooses, and checks the result of each.
pub fn verify(input: &[u8], rng: &mut Rng) {
    let Setup { tuning, delivery, .. } = Setup::random(rng, input.len());
    let longest = input.split(u8::is_ascii_whitespace).map(<[u8]>::len).max().unwrap_or(0);
    let capacity = match rng.u8(..10) {
        0 => longest.saturating_sub(1),
        1 => longest,
        2 => rng.usize(..=longest),
        3..6 => longest.max(tuning.block),
        _ => 64 << 10,
    };
    let (source, is_flaky) = (MockSource::new(input, delivery), rng.bool());
    let reader = Flaky { origin: &source, rng: rng.fork(), is_failing: is_flaky };
    let scanner = Scanner::with_backend(capacity, tuning.backend, reader);
    let mut trial = Trial { scanner, reference: Reference::new(input), capacity, is_flaky };

    // Each says whether it succeeded.
    type Call = fn(&mut Trial, &mut Rng, usize) -> bool;
    macro_rules! numbers {
        ($($number:ty),*) => {[$(|trial, rng, len| trial.numbers::<$number>(rng, len)),*]};
    }
    let numbers: [Call; 14] =
        numbers!(i32, i64, u64, i128, f32, f64, i8, i16, isize, u8, u16, u32, u128, usize);
    let others: [Call; 6] = [
        |trial, _, _| trial.line(),
        |trial, _, _| trial.token(),
        |trial, _, _| trial.get::<String>(),
        |trial, _, _| trial.get::<char>(),
        |trial, _, _| trial.is_at_end(),
        |trial, _, _| trial.positions(),
    ];
    let usual = if rng.u8(..8) == 0 { others[rng.usize(..3)] } else { numbers[rng.usize(..6)] };
    let variety = pick(rng, &[1, 2, 10, 1000]);
    let mut calls_at_end = 0;
    while calls_at_end < 8 {
        let call = match rng.usize(..2 * variety) {
            0 => pick(rng, &numbers),
            1 => pick(rng, &others),
            _ => usual,
        };
        let len = spread(rng, 1, 1 + 3 * variety) - 1;
        calls_at_end += usize::from(trial.reference.token_start() == input.len());
        // A refused token is still there, to be read as something else.
        if !call(&mut trial, rng, len) {
            others[pick(rng, &[0, 1, 1, 1, 2, 2, 2, 5])](&mut trial, rng, len);
        }
    }
}

impl Trial<'_> {
    /// The next token as a `T`, unless it must be refused.
    fn next<T: Expected>(&self) -> Option<T> {
        let token = self.reference.token().filter(|it| T::IS_TEXT || it.len() <= self.capacity)?;
        T::expected(str::from_utf8(&self.reference.input[token]).ok()?)
    }

    fn consume<T: Expected>(&mut self, found: &T) {
        let (expected, token) = (self.next::<T>(), self.reference.token());
        // As text, so that the sign of a zero counts.
        assert_eq!(format!("{:?}", Some(found)), format!("{expected:?}"), "at {token:?}");
        self.reference.last = token;
    }

    /// Unless the reader failed, the next token must be missing or bad. Returns `false`.
    fn refused<T: Expected>(&self, error: &Error) -> bool {
        if !self.is_read_failure(error) {
            assert!(self.next::<T>().is_none(), "refused a good token: {error}");
            let offset = self.reference.token().map_or(self.reference.offset(), |it| it.start);
            assert_eq!(error.position(), Some(self.reference.position(offset)), "{error}");
        }
        false
    }

    fn is_read_failure(&self, error: &Error) -> bool {
        self.is_flaky && error.kind() == ErrorKind::Read
    }

    fn get<T: Expected>(&mut self) -> bool {
        match self.scanner.get::<T>() {
            Ok(value) => self.consume(&value),
            Err(error) => return self.refused::<T>(&error),
        }
        true
    }

    fn get_vec<T: Expected>(&mut self, len: usize) -> bool {
        match self.scanner.get_vec::<T>(len) {
            Ok(values) => {
                assert_eq!(values.len(), len);
                values.iter().for_each(|value| self.consume(value));
                true
            }
            Err(error) => {
                for _ in 1..len {
                    let Some(value) = self.next::<T>() else { break };
                    self.consume(&value);
                }
                self.refused::<T>(&error)
            }
        }
    }

    fn numbers<T: Expected + Number + Default>(&mut self, rng: &mut Rng, len: usize) -> bool {
        let mut values = vec![T::default(); len];
        let result = match rng.u8(..4) {
            0 => return self.get::<T>(),
            // A failure of the reader would not say how much it consumed.
            1 if !self.is_flaky => return self.get_vec::<T>(len),
            2 => {
                values = vec![T::default()];
                self.scanner.read().map(|value| value.map(|it| values[0] = it).iter().count())
            }
            _ => self.scanner.read_into(&mut values),
        };
        let count = result.as_ref().map_or_else(Error::values_read, |&count| count);
        values[..count].iter().for_each(|value| self.consume(value));
        let is_at_end = self.reference.token().is_none();
        match result {
            Ok(_) => assert!(count == values.len() || is_at_end, "stopped after {count}"),
            Err(error) => {
                assert!(self.is_read_failure(&error) || !is_at_end, "{error}");
                return self.refused::<T>(&error);
            }
        }
        true
    }

    fn token(&mut self) -> bool {
        let expected = self.reference.token();
        let is_too_long = expected.as_ref().is_some_and(|token| token.len() > self.capacity);
        match self.scanner.token() {
            Ok(token) => {
                assert_eq!(token, expected.clone().map(|token| &self.reference.input[token]));
                assert!(!is_too_long);
                self.reference.last = expected.or(self.reference.last.take());
                true
            }
            Err(error) => {
                let position = self.reference.position(self.reference.token_start());
                let is_right = is_too_long && error.position() == Some(position);
                assert!(is_right || self.is_read_failure(&error), "{error}");
                false
            }
        }
    }

    fn line(&mut self) -> bool {
        let expected = self.reference.line();
        match self.scanner.line() {
            Ok(line) => {
                assert_eq!(line, expected.clone().map(|line| &self.reference.input[line]));
                self.reference.last = expected.or(self.reference.last.take());
                true
            }
            Err(error) => {
                let white_space = self.reference.token_start() - self.reference.offset();
                assert!(white_space > 64 << 10 || self.is_read_failure(&error), "{error}");
                false
            }
        }
    }

    fn is_at_end(&mut self) -> bool {
        match self.scanner.is_at_end() {
            Ok(is_at_end) => assert_eq!(is_at_end, self.reference.token().is_none()),
            Err(error) => assert!(self.is_read_failure(&error), "{error}"),
        }
        true
    }

    fn positions(&self) -> bool {
        let Range { start, end } = self.reference.last.clone().unwrap_or(0..0);
        assert_eq!(self.scanner.position(), self.reference.position(end));
        assert_eq!(self.scanner.error("").position(), Some(self.reference.position(start)));
        true
    }
}

/// Runs of tokens of one kind, of the kinds that the built-in problems lack.
#[cfg(test)]
fn any_text(rng: &mut Rng) -> String {
    let kinds: [fn(&mut Rng) -> String; 17] = [
        |rng| rng.u64(..).to_string(),
        |rng| rng.i64(..).to_string(),
        |rng| rng.i128(..).to_string(),
        |rng| (rng.u128(..) >> rng.u32(..128)).to_string(),
        |rng| rng.i32(-999..999).to_string(),
        |rng| format!("{:.3}", rng.f64() * 0.1 - 0.05),
        |rng| (rng.f64() * 10f64.powi(rng.i32(-4..20))).to_string(),
        |rng| format!("{:e}", f32::from_bits(rng.u32(..))),
        |rng| {
            let (mark, exponent) = (pick(rng, &["e", "E+", "e-", "e-0", "e,"]), rng.u8(..24));
            format!("{:.*}{mark}{exponent}", rng.usize(..21), rng.f64() * 21.0 - 10.5)
        },
        // Every length, sign and place of the point.
        |rng| {
            let (most, sign) = (pick(rng, &[6, 14, 26]), pick(rng, &["", "-"]));
            let mut digits: String = (0..rng.usize(1..most)).map(|_| rng.digit(10)).collect();
            digits.insert_str(rng.usize(..=digits.len()), pick(rng, &["", "."]));
            format!("{sign}{digits}")
        },
        |rng| format!("{:.*}", rng.usize(..3), rng.f64() * 200.0 - 100.0),
        |rng| {
            (rng.i128(-99..99) + pick(rng, &[1 << 63, -1 << 63, 1 << 64, 1844 * 10i128.pow(16)]))
                .to_string()
        },
        // Whole, or very nearly.
        |rng| format!("7.{}{}", pick(rng, &["0", "9"]).repeat(rng.usize(..25)), rng.u8(..2)),
        // Exactly between two floats, or nearly.
        |rng| {
            format!(
                "{}.{}",
                rng.u32(1 << 23..1 << 24),
                pick(rng, &["5", "4999999999", "5000000001"])
            )
        },
        |rng| format!("{}.{}", rng.u64(1 << 52..1 << 53), pick(rng, &["5", "499", "501"])),
        |rng| {
            pick(
                rng,
                &[
                    "add", "x", "é", "#.#", "-", ".", "1.2.3", "1-", "-0", "\x0b", "-.", "--1",
                    "\x005",
                ],
            )
            .into()
        },
        |rng| (0..rng.usize(1..45)).map(|_| pick(rng, b"0000123456789.-/:") as char).collect(),
    ];
    let gaps = [" ", "\n", "\r\n", "\r", "\t", " \n", "\n\n", "\r\n\r\n", "\n\r", "\n \x0c\n  "];
    let mut text = String::from(pick(rng, &["", "", "\n", " \r\n"]));
    for _ in 0..rng.u8(..4) {
        let (kind, gap, oddity) = (pick(rng, &kinds), pick(rng, &gaps), pick(rng, &[2, 30, 3000]));
        for _ in 0..spread(rng, 1, 1000) {
            text += &if rng.usize(..oddity) == 0 { pick(rng, &kinds)(rng) } else { kind(rng) };
            text += if rng.usize(..oddity) == 0 { pick(rng, &gaps) } else { gap };
        }
        // More than a buffer holds.
        if rng.u8(..20) == 0 {
            let part = pick(rng, &["7", "ab", " ", "\r\n", "\r", "\n ", "a long line "]);
            text += &part.repeat(rng.usize(60_000..200_000) / part.len());
        }
    }
    text.truncate(if rng.bool() { text.trim_ascii_end().len() } else { text.len() });
    text
}

#[test]
fn the_scanner_reads_words_lines_and_any_numbers_as_a_plain_reader_does() {
    super::generate::for_each_seed(600, |rng| verify(any_text(rng).as_bytes(), rng));
}
