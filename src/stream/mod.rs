//! The tokenizer for anyone's own input.

mod number;
mod ready;
mod window;

use std::fmt;
use std::io::Read;
use std::ops::Range;

pub use number::Number;
use ready::Ready;
use window::Window;

use crate::error::{Cause, Error, Excerpt};
use crate::tokenize::{Backend, MARGIN};

/// Reads numbers and words between ASCII white space, fast, from any reader.
///
/// It has one fixed buffer, so the reader needs none, and it allocates nothing once it is made, not
/// even for an error. It reads only when it has no whole token in hand, so it suits interactive use.
/// White space is what [`u8::is_ascii_whitespace`] accepts.
///
/// A number may have a sign, leading zeros, a point and an exponent, in at most 256 bytes. An
/// integer type takes any of those spellings whose value is whole, such as `1e5`. `nan`, `inf` and
/// hexadecimal are errors.
///
/// The end of the input is `Ok(None)`, or a short count, and never an error. A token that causes an
/// error is not consumed, so it can still be read as something else. After the reader fails, the
/// call can be repeated.
///
/// # Examples
///
/// ```
/// use casemill::Scanner;
///
/// let mut scanner = Scanner::new("sum 3\n10 -20 30\n0.5\n".as_bytes());
/// assert_eq!(scanner.token()?, Some(&b"sum"[..]));
///
/// let len: usize = scanner.read()?.expect("a length");
/// let mut values = vec![0i64; len];
/// assert_eq!(scanner.read_into(&mut values)?, len);
/// assert_eq!(values, [10, -20, 30]);
///
/// assert_eq!(scanner.read::<f64>()?, Some(0.5));
/// assert_eq!(scanner.read::<f64>()?, None);
/// # Ok::<(), casemill::Error>(())
/// ```
pub struct Scanner<R> {
    reader: R,
    core: Box<Core>,
}

/// All of a scanner that does not depend on its reader's type.
struct Core {
    window: Window,
    /// The offset from which tokens are looked for.
    at: usize,
    ready: Ready,
    /// How many of the ready values have been consumed.
    taken: usize,
    /// How many of those `at` has been moved past. It catches up only when a token's text is needed.
    passed: usize,
    /// The end of the last segment that was looked at, whether or not it could be converted.
    examined: usize,
}

impl<R: Read> Scanner<R> {
    /// A scanner for tokens of up to 64 KiB.
    pub fn new(reader: R) -> Scanner<R> {
        Scanner::with_capacity(64 << 10, reader)
    }

    /// A scanner for tokens of up to `capacity` bytes, and 1 GiB at most. It takes about 1.5 times
    /// that much memory, and 150 KiB more.
    pub fn with_capacity(capacity: usize, reader: R) -> Scanner<R> {
        Scanner::with_backend(capacity, Backend::fastest(), reader)
    }

    pub(crate) fn with_backend(capacity: usize, backend: Backend, reader: R) -> Scanner<R> {
        let core = Core {
            window: Window::new(capacity, backend),
            at: MARGIN,
            ready: Ready::new(backend),
            taken: 0,
            passed: 0,
            examined: MARGIN,
        };
        Scanner { reader, core: Box::new(core) }
    }

    /// Reads the next token as a number, or gives `None` at the end of the input.
    ///
    /// # Errors
    ///
    /// The token is not a `T`, or the reader failed.
    ///
    /// ```
    /// let mut scanner = casemill::Scanner::new("7\n 300".as_bytes());
    /// assert_eq!(scanner.read::<u8>()?, Some(7));
    /// let error = scanner.read::<u8>().unwrap_err();
    /// assert_eq!(error.to_string(), r#"2:2: "300" is out of range for u8"#);
    /// assert_eq!(scanner.read::<u16>()?, Some(300));
    /// # Ok::<(), casemill::Error>(())
    /// ```
    #[inline]
    pub fn read<T: Number>(&mut self) -> Result<Option<T>, Error> {
        match self.core.take_ready() {
            Some(value) => Ok(Some(value)),
            None => self.core.read(&mut self.reader),
        }
    }

    /// Fills `values` with the next numbers, and returns how many there were. That is fewer than
    /// `values.len()` only at the end of the input.
    ///
    /// # Errors
    ///
    /// As for [`Scanner::read`]. [`Error::values_read`] says how much of `values` was filled.
    pub fn read_into<T: Number>(&mut self, values: &mut [T]) -> Result<usize, Error> {
        let mut filled = 0;
        loop {
            filled += self.core.take_all_ready(&mut values[filled..]);
            let Some(slot) = values.get_mut(filled) else { return Ok(filled) };
            match self.read() {
                Ok(Some(value)) => (*slot, filled) = (value, filled + 1),
                Ok(None) => return Ok(filled),
                Err(error) => return Err(Error { values_read: filled, ..error }),
            }
        }
    }

    /// Reads the next token as it stands, or gives `None` at the end of the input.
    ///
    /// # Errors
    ///
    /// The token is longer than the scanner's capacity, or the reader failed.
    pub fn token(&mut self) -> Result<Option<&[u8]>, Error> {
        let Some(token) = self.core.find_token(&mut self.reader)? else { return Ok(None) };
        self.core.consume(&token);
        Ok(Some(&self.core.window.buffer.bytes()[token]))
    }
}

impl<R> fmt::Debug for Scanner<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scanner").finish_non_exhaustive()
    }
}

impl Core {
    #[inline(always)]
    fn take_ready<T: Number>(&mut self) -> Option<T> {
        // A float goes by its text, which keeps the sign of -0.
        let value =
            T::from_integer(*self.ready.values().get(self.taken).filter(|_| T::IS_INTEGER)?)?;
        self.taken += 1;
        Some(value)
    }

    /// Takes as many ready values as fit `values` and their type, and returns how many.
    fn take_all_ready<T: Number>(&mut self, values: &mut [T]) -> usize {
        let ready = &self.ready.values()[self.taken..];
        let ready = &ready[..if T::IS_INTEGER { ready.len().min(values.len()) } else { 0 }];
        let count = self.window.backend.vectorize(
            #[inline(always)]
            || {
                let fits = |value: &i64| T::from_integer(*value).is_some();
                let count = match ready.iter().fold(true, |all, value| all & fits(value)) {
                    true => ready.len(),
                    false => ready.iter().take_while(|value| fits(value)).count(),
                };
                for (slot, &value) in values.iter_mut().zip(&ready[..count]) {
                    *slot = T::from_fitting(value);
                }
                count
            },
        );
        self.taken += count;
        count
    }

    #[inline(never)]
    fn read<T: Number>(&mut self, reader: &mut dyn Read) -> Result<Option<T>, Error> {
        let Some(token) = self.find_token(reader)? else { return Ok(None) };
        if T::IS_INTEGER && token.start >= self.examined {
            self.examined = self.ready.convert(&self.window, token.start);
            if let Some(value) = self.take_ready() {
                return Ok(Some(value));
            }
        }
        let text = &self.window.buffer.bytes()[token.clone()];
        let value = T::from_token(text).map_err(|refusal| {
            Error::at(
                self.window.position_of(token.start),
                None,
                Cause::Token(refusal.0, Excerpt::new(text)),
            )
        })?;
        self.consume(&token);
        Ok(Some(value))
    }

    /// The next token, reading as much as that takes.
    #[inline]
    fn find_token(&mut self, reader: &mut dyn Read) -> Result<Option<Range<usize>>, Error> {
        if self.taken == self.ready.values().len() && self.taken > 0 {
            self.ready.clear();
            (self.at, self.taken, self.passed) = (self.examined, 0, 0);
        }
        loop {
            match self.window.token_from(self.at) {
                Some(token) if self.passed < self.taken => {
                    (self.at, self.passed) = (token.end, self.passed + 1);
                }
                None if !self.window.has_ended() => {
                    (self.at, self.examined) = (MARGIN, MARGIN);
                    self.window.refill(reader)?;
                }
                token => return Ok(token),
            }
        }
    }

    /// Consumes the token that [`Core::find_token`] gave.
    #[inline]
    fn consume(&mut self, token: &Range<usize>) {
        self.at = token.end;
        if !self.ready.values().is_empty() {
            (self.taken, self.passed) = (self.taken + 1, self.passed + 1);
        }
    }
}
