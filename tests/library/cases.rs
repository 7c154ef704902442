//! `each_case`, and `decode` below it.

use std::cell::RefCell;
use std::io::{self, BufWriter, Read, Write};

use casemill::{Error, ErrorKind, Input, Output, Scanner, Writer, each_case};

use crate::Script;

fn add(input: &mut Scanner<Input>, output: &mut Writer<Output>) -> Result<(), Error> {
    let (a, b): (i64, i64) = input.get()?;
    output.line(a + b)
}

/// The answers, and then the number of cases or the error.
fn sums(input: impl Read) -> String {
    let mut answers = Vec::new();
    let result = each_case(input, &mut answers, add);
    format!("{}{result:?}", str::from_utf8(&answers).unwrap())
}

/// Gives a byte for each read.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

/// Logs each read as `<`, and each write as its bytes and `>`.
struct Logged<'a, T>(T, &'a RefCell<String>);

impl<R: Read> Read for Logged<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.borrow_mut().push('<');
        self.0.read(buffer)
    }
}

impl Write for Logged<'_, ()> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        *self.1.borrow_mut() += &format!("{}>", str::from_utf8(bytes).unwrap());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn it_flushes_before_each_read_even_inside_a_case_and_not_after_each_case() {
    let log = &RefCell::default();
    let input = Script([Ok("1 2\n3 4\n5 "), Ok("6\n"), Ok("7 8"), Ok("")].into());
    let cases = each_case(Logged(input, log), BufWriter::new(Logged((), log)), add).unwrap();
    assert_eq!((cases, log.take().as_str()), (4, "<3\n7\n><11\n><<15\n>"));
}

#[test]
fn an_input_of_white_space_has_no_cases() {
    for text in ["", "\n", " \r\n\t", "\u{feff}", "\u{feff}\r\n"] {
        assert_eq!(sums(text.as_bytes()), "Ok(0)");
    }
}

#[test]
fn an_error_has_its_case_and_follows_the_earlier_answers() {
    assert_eq!(sums(&b"1 2\n3 x"[..]), "3\nErr(2:3: case 2: expected a number, found \"x\")");
    assert_eq!(
        sums(&b"1 2\n3\n"[..]),
        "3\nErr(2:2: case 2: expected a number, found the end of the input)"
    );
    let reset = |text| Script([Ok(text), Err(io::ErrorKind::ConnectionReset)].into());
    assert_eq!(sums(reset("1 2\n3 ")), "3\nErr(2:3: case 2: cannot read: connection reset)");
    assert_eq!(sums(reset("1 2\n")), "3\nErr(2:1: cannot read: connection reset)");
    let own =
        each_case(&b"1"[..], io::sink(), |_, _| Err(io::Error::other("no table"))?).unwrap_err();
    assert_eq!((own.kind(), own.to_string().as_str()), (ErrorKind::Io, "case 1: no table"));
}

#[test]
fn a_panic_follows_the_earlier_answers_too() {
    let mut answers = Vec::new();
    let run = || {
        each_case(&b"2 0"[..], &mut answers, |input, output| output.line(6 / input.get::<u8>()?))
    };
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err());
    assert_eq!(answers, b"3\n");
}

#[test]
fn a_call_that_consumes_nothing_is_an_error() {
    let error = each_case(&b"1 x"[..], io::sink(), |input, _| {
        let _ = (input.read::<u8>(), input.is_at_end());
        Ok(())
    });
    assert!(error.unwrap_err().to_string().starts_with("1:2: case 2: the case consumed no input"));
    let lines = each_case(&b"\n\na\n\n"[..], io::sink(), |input, _| input.line().map(drop));
    assert_eq!(lines.unwrap(), 3);
}

#[test]
fn a_closed_pipe_ends_an_endless_input() {
    struct Endless;
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            b"1 2\n3 ".as_slice().read(buffer)
        }
    }
    struct Closed;
    impl Write for Closed {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let results = [
        each_case(Endless, Closed, add),
        each_case(&b"1 2"[..], Closed, add),
        each_case(Endless, Closed, |_, output| {
            loop {
                writeln!(output, "more")?
            }
        }),
    ];
    for error in results.map(Result::unwrap_err) {
        assert_eq!((error.kind(), error.position(), error.case()), (ErrorKind::Write, None, None));
        assert_eq!(io::Error::from(error).kind(), io::ErrorKind::BrokenPipe);
    }
}

#[test]
fn every_saved_form_gives_the_same_answers_and_positions() {
    for (text, expected) in [
        ("1 2\n-30 4", "3\n-26\nOk(2)"),
        ("1 x\n", "Err(1:3: case 1: expected a number, found \"x\")"),
        ("1 2\n\n3 é\n", "3\nErr(3:3: case 2: expected a number, found \"é\")"),
    ] {
        for text in ["\n", "\r\n", "\r"].map(|end| text.replace('\n', end)) {
            let marked = format!("\u{feff}{text}");
            let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
            let forms: [Vec<u8>; 4] = [
                utf16(u16::to_le_bytes),
                utf16(u16::to_be_bytes),
                marked.clone().into(),
                text.into(),
            ];
            for form in forms.iter().flat_map(|form| packings(form)) {
                assert_eq!([sums(&form[..]), sums(Trickle(&form))], [expected; 2], "{form:?}");
            }
        }
    }
}

/// `bytes` as they are, and in each kind of compression that this build has.
fn packings(bytes: &[u8]) -> Vec<Vec<u8>> {
    vec![
        bytes.into(),
        #[cfg(feature = "compression")]
        {
            let mut packed = Vec::new();
            flate2::read::GzEncoder::new(bytes, Default::default())
                .read_to_end(&mut packed)
                .unwrap();
            packed
        },
        #[cfg(feature = "compression")]
        zstd::encode_all(bytes, 1).unwrap(),
    ]
}

#[cfg(feature = "compression")]
#[test]
fn a_compressed_input_that_is_cut_short_is_bad_input_after_its_answers() {
    let gzip = &packings(b"1 2\n3 4\n")[1];
    let mut answers = Vec::new();
    let error = each_case(&gzip[..gzip.len() - 4], &mut answers, add).unwrap_err();
    assert_eq!((error.kind(), &answers[..]), (ErrorKind::Input, &b"3\n7\n"[..]), "{error}");
}

#[test]
fn decode_names_a_format_that_it_cannot_read_every_time() {
    let mut input = Scanner::new(casemill::decode(&b"\xfd7zXZ\0"[..]));
    let error = input.token().unwrap_err();
    assert_eq!(error.to_string(), "1:1: the input looks like xz data; pipe it through `xz -dc`");
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(input.token().unwrap_err().to_string().contains("looks like xz data"));
}

#[test]
fn decode_passes_text_through_and_a_later_failed_read_can_be_repeated() {
    for text in ["", "5", "BZ", "\u{fefe}1", "\u{f000}", "1\u{feff}"] {
        assert_eq!(io::read_to_string(casemill::decode(Trickle(text.as_bytes()))).unwrap(), text);
    }
    let wait = Err(io::ErrorKind::WouldBlock);
    let mut input =
        Scanner::new(casemill::decode(Script([Ok("12"), wait, Ok("3"), wait, Ok("\n")].into())));
    let results = [(); 3].map(|()| input.get::<u8>().map_err(|error| error.kind()));
    assert_eq!(results, [Err(ErrorKind::Read), Err(ErrorKind::Read), Ok(123)]);
}
