//! The loop of a whole program.

use std::cell::RefCell;
use std::fmt;
use std::io::{self, Read, Write};

use super::decode::decode;
use super::printer::{Buffer, Printer};
use super::read::Scanner;
use super::window::FlushFailure;
use super::writer::Writer;
use crate::base::error::{Cause, Error, ErrorKind, ScanFault};

/// Calls `case` until only white space is left of the input, and returns how many times it did.
///
/// ```
/// let mut answers = Vec::new();
/// let cases = casemill::each_case("1 2\n30 40\n".as_bytes(), &mut answers, |input, output| {
///     let (a, b): (i64, i64) = input.get()?;
///     output.line(a + b)
/// })?;
/// assert_eq!((cases, answers), (2, b"3\n70\n".to_vec()));
/// # Ok::<(), casemill::Error>(())
/// ```
///
/// The input goes through [`decode`]. The output is flushed before each read from `reader`, and at
/// the end, so no answer waits for more input, and an interactive program needs no flush of its own.
///
/// `case` may be a function:
///
/// ```
/// use casemill::{Error, Input, Output, Scanner, Writer};
///
/// fn double(input: &mut Scanner<Input>, output: &mut Writer<Output>) -> Result<(), Error> {
///     output.line(2 * input.get::<i64>()?)
/// }
///
/// let mut answers = Vec::new();
/// let error = casemill::each_case("4\nx\n".as_bytes(), &mut answers, double).unwrap_err();
/// assert_eq!(error.to_string(), r#"2:1: case 2: expected a number, found "x""#);
/// assert_eq!(answers, b"8\n");
/// ```
///
/// # Errors
///
/// The first error ends the loop, and what was written before it is flushed. An error from `case`
/// gets the number of its case, unless it is a failure to write. A call that consumes no input is an
/// error too, since it would be repeated for ever.
pub fn each_case(
    reader: impl Read,
    writer: impl Write,
    mut case: impl FnMut(&mut Scanner<Input<'_>>, &mut Writer<Output<'_>>) -> Result<(), Error>,
) -> Result<u64, Error> {
    let (buffer, writer) = (&*Box::new(RefCell::new(Buffer::new())), &RefCell::new(writer));
    let mut text = decode(FlushingReader { reader, output: Output::new(buffer, writer) });
    let mut output = Output::new(buffer, writer).into_writer();
    let result = run_cases(&mut Scanner::new(Input(&mut text)), |input| case(input, &mut output));
    // Lost answers matter more than whatever ended the loop.
    output.flush().and(result)
}

pub(super) fn run_cases<R: Read>(
    input: &mut Scanner<R>,
    mut case: impl FnMut(&mut Scanner<R>) -> Result<(), Error>,
) -> Result<u64, Error> {
    let mut count = 0;
    while !input.is_at_end()? {
        count += 1;
        let before = input.progress();
        match case(input) {
            Ok(()) if input.progress() != before => {}
            Ok(()) => {
                let cause = Cause::Scan(ScanFault::NothingConsumed);
                return Err(Error::at(input.position(), Some(count), cause));
            }
            Err(error) => return Err(name_case(error, count)),
        }
    }
    Ok(count)
}

/// A failure to write gets no case, since the buffer may have held the answers to many.
pub(super) fn name_case(error: Error, case: u64) -> Error {
    if error.kind() == ErrorKind::Write { error } else { Error { case: Some(case), ..error } }
}

/// The reader behind the [`Scanner`] of [`each_case`] and [`each_case_parallel`](crate::each_case_parallel).
pub struct Input<'a>(pub(super) &'a mut dyn Read);

/// The writer behind the [`Writer`] of [`each_case`] and [`each_case_parallel`](crate::each_case_parallel).
pub struct Output<'a> {
    buffer: &'a RefCell<Buffer>,
    sink: SharedSink<'a>,
}

impl<'a> Output<'a> {
    pub(super) fn new(buffer: &'a RefCell<Buffer>, sink: &'a RefCell<dyn Write + 'a>) -> Self {
        Output { buffer, sink: SharedSink(sink) }
    }

    pub(super) fn into_writer(self) -> Writer<Self> {
        Writer::shared(self, |output| (output.buffer, &mut output.sink))
    }
}

struct SharedSink<'a>(&'a RefCell<dyn Write + 'a>);

struct FlushingReader<'a, R> {
    reader: R,
    output: Output<'a>,
}

impl<R: Read> Read for FlushingReader<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.output.flush().map_err(|error| io::Error::other(FlushFailure(error)))?;
        self.reader.read(out)
    }
}

impl Read for Input<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out)
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Printer { buffer: &mut self.buffer.borrow_mut(), sink: &mut self.sink }.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Printer { buffer: &mut self.buffer.borrow_mut(), sink: &mut self.sink }.flush()
    }
}

impl Write for SharedSink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.borrow_mut().flush()
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").finish_non_exhaustive()
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").finish_non_exhaustive()
    }
}
