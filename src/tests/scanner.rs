//! Holds [`Scanner`] to a plain split at white space, under any mix of calls.

use std::fmt::Debug;
use std::io::{self, Read};

use fastrand::Rng;
use num_bigint::BigInt;

use super::reference::number::Exact;
use super::reference::words::lines;
use super::setup::{Setup, pick, spread};
use super::source::MockSource;
use crate::input::Source;
use crate::{Error, ErrorKind, Number, Position, Scanner};

/// What a token must be read as.
trait Expected: Number + Default + Debug {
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

impl Expected for f64 {
    fn expected(token: &str) -> Option<f64> {
        Exact::parse(token)?;
        token.parse().ok().filter(|value: &f64| value.is_finite())
    }
}

/// Fails now and then, and loses nothing by it.
struct Flaky<'a> {
    origin: &'a dyn Source,
    rng: Rng,
    one_in: usize,
}

impl Read for Flaky<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.rng.usize(..self.one_in) {
            0 => Err(io::ErrorKind::WouldBlock.into()),
            _ => self.origin.read(buffer),
        }
    }
}

struct Trial<'a> {
    scanner: Scanner<Flaky<'a>>,
    /// Those not yet consumed.
    tokens: &'a [(Position, &'a [u8])],
    capacity: usize,
}

/// Reads `input` to its end with calls that `rng` chooses, and checks the result of each.
pub fn verify(input: &[u8], rng: &mut Rng) {
    let mut tokens = Vec::new();
    for (line, bytes) in (1..).zip(lines(input)) {
        let mut column = 1;
        for token in bytes.split(|byte| b" \t\x0c".contains(byte)) {
            tokens.extend((!token.is_empty()).then_some((Position { line, column }, token)));
            column += token.len() as u64 + 1;
        }
    }
    let Setup { tuning, delivery, .. } = Setup::random(rng, input.len());
    let longest = tokens.iter().map(|(_, token)| token.len()).max().unwrap_or(0);
    let capacity = match rng.u8(..8) {
        0 => longest.saturating_sub(1),
        1 => longest,
        _ => longest.max(tuning.block),
    };
    let source = MockSource::new(input, delivery);
    let reader = Flaky { origin: &source, rng: rng.fork(), one_in: pick(rng, &[usize::MAX, 4]) };
    let scanner = Scanner::with_backend(capacity, tuning.backend, reader);
    let mut trial = Trial { scanner, tokens: &tokens, capacity };

    let calls: [fn(&mut Trial, Option<usize>) -> bool; 13] = [
        |trial, len| trial.numbers::<i8>(len),
        |trial, len| trial.numbers::<i16>(len),
        |trial, len| trial.numbers::<i32>(len),
        |trial, len| trial.numbers::<i64>(len),
        |trial, len| trial.numbers::<i128>(len),
        |trial, len| trial.numbers::<isize>(len),
        |trial, len| trial.numbers::<u8>(len),
        |trial, len| trial.numbers::<u16>(len),
        |trial, len| trial.numbers::<u32>(len),
        |trial, len| trial.numbers::<u64>(len),
        |trial, len| trial.numbers::<u128>(len),
        |trial, len| trial.numbers::<usize>(len),
        |trial, len| trial.numbers::<f64>(len),
    ];
    let (usual, variety) = (calls[pick(rng, &[2, 3, 3, 3, 12])], pick(rng, &[1, 10, 1000]));
    loop {
        let call = if rng.usize(..variety) == 0 { pick(rng, &calls) } else { usual };
        let len = rng.bool().then(|| spread(rng, 1, 1 + 3 * variety) - 1);
        let is_at_end = trial.tokens.is_empty();
        // A refused token is still there, to be taken as it stands.
        let wants_token = !call(&mut trial, len) || rng.usize(..variety + 3) == 0;
        if (wants_token && !trial.token()) || is_at_end {
            return;
        }
    }
}

impl Trial<'_> {
    /// One `read`, or one `read_into` of `len` values. Says whether it succeeded.
    fn numbers<T: Expected>(&mut self, len: Option<usize>) -> bool {
        let mut values = vec![T::default(); len.unwrap_or(1)];
        let result = match len {
            Some(_) => self.scanner.read_into(&mut values),
            None => self.scanner.read().map(|value| value.map(|it| values[0] = it).iter().count()),
        };
        let count = result.as_ref().map_or_else(Error::values_read, |&count| count);
        let capacity = self.capacity;
        let expected = |token: &[u8]| {
            T::expected(str::from_utf8(token).ok().filter(|_| token.len() <= capacity)?)
        };
        let (taken, rest) = self.tokens.split_at(count);
        for (value, (position, token)) in values.iter().zip(taken) {
            // As text, so that the sign of a zero counts.
            let (found, expected) = (Some(value), expected(token));
            assert_eq!(
                format!("{found:?}"),
                format!("{expected:?}"),
                "{} at {position}",
                token.escape_ascii()
            );
        }
        self.tokens = rest;
        match &result {
            Ok(_) => assert!(count == values.len() || rest.is_empty(), "stopped at {:?}", rest[0]),
            Err(error) if error.kind() == ErrorKind::Read => {}
            Err(error) => {
                assert!(expected(rest[0].1).is_none(), "refused a good token: {error}");
                assert_eq!(error.position(), Some(rest[0].0), "{error}");
            }
        }
        result.is_ok()
    }

    /// One `token`. Says whether the scanner can go on.
    fn token(&mut self) -> bool {
        match self.scanner.token() {
            Ok(token) => {
                assert_eq!(token, self.tokens.split_off_first().map(|&(_, token)| token));
                assert!(token.is_none_or(|token| token.len() <= self.capacity));
            }
            Err(error) if error.kind() == ErrorKind::Read => {}
            Err(error) => {
                assert!(self.tokens[0].1.len() > self.capacity, "refused a short token: {error}");
                assert_eq!(error.position(), Some(self.tokens[0].0), "{error}");
                return false;
            }
        }
        true
    }
}
