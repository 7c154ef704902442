//! The library as its users see it.

use std::collections::VecDeque;
use std::io::{self, Read};

use casemill::{ErrorKind, NoticeKind, Options, Position, Problem, Scanner};

/// Gives one scripted result for each read, and panics on a read too many.
struct Script(VecDeque<Result<&'static str, io::ErrorKind>>);

fn scripted<const N: usize>(reads: [Result<&'static str, io::ErrorKind>; N]) -> Scanner<Script> {
    Scanner::new(Script(reads.into()))
}

impl Read for Script {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.pop_front().expect("a read too many")?.as_bytes().read(buffer)
    }
}

fn refusal<T: casemill::Number + std::fmt::Debug>(text: &str) -> String {
    Scanner::new(text.as_bytes()).read::<T>().unwrap_err().to_string()
}

#[test]
fn every_integer_type_is_read_to_its_limits_and_no_further() {
    macro_rules! check {
        ($($integer:ty),*) => {$(
            let (min, max) = (<$integer>::MIN, <$integer>::MAX);
            let mut values = [1; 2];
            Scanner::new(format!("{min} {max}").as_bytes()).read_into(&mut values).unwrap();
            assert_eq!(values, [min, max]);
            for beyond in [num_bigint::BigInt::from(min) - 1, num_bigint::BigInt::from(max) + 1] {
                let message = refusal::<$integer>(&format!("{beyond}\n"));
                assert!(message.ends_with(concat!("out of range for ", stringify!($integer))));
            }
        )*};
    }
    check!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
}

#[test]
fn an_integer_may_have_any_spelling_that_is_whole() {
    let mut values = [1u32; 6];
    Scanner::new(&b"+5 007 -0 5. 1e5 1500e-2"[..]).read_into(&mut values).unwrap();
    assert_eq!(values, [5, 7, 0, 5, 100_000, 15]);
    assert_eq!(refusal::<u32>("1.5"), r#"1:1: expected an integer, found "1.5""#);
}

#[test]
fn a_float_is_the_nearest_one_and_finite() {
    let mut values = [1f64; 4];
    Scanner::new(&b"0.1 -0 9007199254740993 5e-324"[..]).read_into(&mut values).unwrap();
    assert_eq!(values.map(f64::to_bits), [0.1, -0.0, 9007199254740992.0, 5e-324].map(f64::to_bits));
    assert_eq!(refusal::<f64>("1e999"), r#"1:1: "1e999" is out of range for f64"#);
    for word in ["nan", "inf", "-infinity", "0x1p3"] {
        assert_eq!(refusal::<f64>(word), format!("1:1: expected a number, found {word:?}"));
    }
}

#[test]
fn only_ascii_white_space_separates() {
    let mut scanner = Scanner::new("\u{feff}1;2,3\u{a0}4\x0b5\x0c#\r\n".as_bytes());
    assert_eq!(scanner.token().unwrap(), Some("\u{feff}1;2,3\u{a0}4\x0b5".as_bytes()));
    assert_eq!(scanner.token().unwrap(), Some(&b"#"[..]));
    assert_eq!(scanner.token().unwrap(), None);
}

#[test]
fn the_end_of_the_input_is_no_error_and_is_final() {
    let (mut scanner, mut values) = (scripted([Ok("1 2"), Ok("")]), [0; 3]);
    assert_eq!((scanner.read_into(&mut values).unwrap(), values), (2, [1, 2, 0]));
    assert_eq!(scanner.read::<f64>().unwrap(), None);
    assert_eq!(scanner.token().unwrap(), None);
}

#[test]
fn a_bulk_read_says_how_far_it_got_and_leaves_the_bad_token() {
    let (mut scanner, mut values) = (Scanner::new(&b"1 2\r\n x 4"[..]), [0; 4]);
    let error = scanner.read_into(&mut values).unwrap_err();
    assert_eq!((error.kind(), error.values_read(), values), (ErrorKind::Input, 2, [1, 2, 0, 0]));
    assert_eq!(error.position(), Some(Position { line: 2, column: 2 }));
    assert_eq!(scanner.token().unwrap(), Some(&b"x"[..]));
    assert_eq!(scanner.read().unwrap(), Some(4));
}

#[test]
fn it_does_not_read_while_it_has_a_whole_token() {
    let (mut scanner, mut values) = (scripted([Ok("1 2 3\n")]), [0; 2]);
    assert_eq!(scanner.read().unwrap(), Some(1));
    assert_eq!((scanner.read_into(&mut values).unwrap(), values), (2, [2, 3]));
    assert_eq!(scanner.read_into::<i32>(&mut []).unwrap(), 0);
}

#[test]
fn a_failed_read_can_be_repeated_and_an_interrupted_one_is() {
    use io::ErrorKind::{Interrupted, WouldBlock};
    let mut scanner = scripted([Ok("1"), Err(WouldBlock), Ok("2"), Err(Interrupted), Ok("3\n")]);
    let error = scanner.read::<i32>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Read);
    assert_eq!(error.io_error().map(io::Error::kind), Some(WouldBlock));
    assert_eq!(scanner.read().unwrap(), Some(123));
}

#[test]
fn a_token_may_fill_the_capacity_and_no_more() {
    let mut scanner = Scanner::with_capacity(3, &b"abc  1234"[..]);
    assert_eq!(scanner.token().unwrap(), Some(&b"abc"[..]));
    assert!(
        scanner.token().unwrap_err().to_string().starts_with("1:6: the token \"1234\" is longer")
    );
    assert_eq!(Scanner::new(io::repeat(b'7')).read::<i64>().unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn solve_returns_its_remarks() {
    let (input, mut answers) = (&b"Title\n1\n3\n2 4 6\n"[..], Vec::new());
    let notices = casemill::solve(Problem::Roy, input, &mut answers, &Options::new()).unwrap();
    let notices: Vec<_> = notices.iter().map(|it| (it.kind(), it.position().line)).collect();
    assert_eq!(notices, [(NoticeKind::Title, 1), (NoticeKind::LostStep, 4)]);
    assert_eq!(answers, b"3.000000\n6.000000\n");
}

#[test]
fn solve_flushes_the_earlier_answers_before_it_fails() {
    let mut answers = io::BufWriter::new(Vec::new());
    let error =
        casemill::solve(Problem::Dima, &b"1 1\n5\n3 2\n"[..], &mut answers, &Options::new());
    let error = error.unwrap_err();
    assert_eq!((error.kind(), error.case()), (ErrorKind::Input, Some(2)));
    assert_eq!(answers.get_ref(), b"1\n");
}
