//! `Scanner`, call by call.

use std::io;

use casemill::{Error, ErrorKind, Position, Scanner};
use fastrand::Rng;

use crate::Script;

fn scripted<const N: usize>(reads: [Result<&'static str, io::ErrorKind>; N]) -> Scanner<Script> {
    Scanner::new(Script(reads.into()))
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
fn a_token_that_is_too_long_names_the_remedy_and_is_still_a_string() {
    let word = "ab".repeat(100_000);
    let text = format!("{word} 5");
    let mut scanner = Scanner::new(text.as_bytes());
    let message = scanner.token().unwrap_err().to_string();
    assert!(
        message.contains("longer than 65536 bytes; raise the limit with Scanner::with_capacity")
    );
    assert_eq!(scanner.get::<(String, u8)>().unwrap(), (word, 5));
}

#[test]
fn get_says_what_is_missing_or_wrong_and_where() {
    fn failure<T: casemill::Readable + std::fmt::Debug>(text: &[u8]) -> String {
        Scanner::new(text).get::<T>().unwrap_err().to_string()
    }
    assert_eq!(failure::<u8>(b""), "1:1: expected a number, found the end of the input");
    assert_eq!(
        failure::<(u8, String)>(b"\n12\n\n"),
        "2:3: expected a word, found the end of the input"
    );
    assert_eq!(
        failure::<[char; 2]>("é ab".as_bytes()),
        r#"1:4: expected a single character, found "ab""#
    );
    assert_eq!(failure::<String>(b" caf\xe9"), r#"1:2: the token "caf\xe9" is not UTF-8"#);
    assert_eq!(failure::<f32>(b"3.5e38"), r#"1:1: "3.5e38" is out of range for f32"#);
}

#[test]
fn get_vec_reads_exactly_its_length_or_says_how_many_there_were() {
    let text: String = (0..5000).map(|value| format!("{value} ")).collect();
    let mut scanner = Scanner::new(text.as_bytes());
    assert_eq!(scanner.get_vec::<u8>(0).unwrap(), [0u8; 0]);
    assert_eq!(scanner.get_vec::<u16>(4000).unwrap(), Vec::from_iter(0..4000));
    let error = scanner.get_vec::<(u16, f32)>(501).unwrap_err().to_string();
    assert_eq!(error, "1:23890: found the end of the input after 500 of 501 values");
}

#[test]
fn floats_beside_a_tie_are_rounded_as_std_rounds_them() {
    let mut rng = Rng::with_seed(1);
    for round in 0..400 {
        // Up to 19 digits of the mean of two neighbouring floats.
        let (places, digits) = (round % 20, rng.i32(1..=19));
        let scale = 10f64.powi(digits - places as i32);
        let draw = |_| {
            let value = rng.f64() * scale;
            let (single, double) = (f64::from(value as f32), value);
            let pair = if round % 40 < 20 {
                [single, (value as f32).next_up().into()]
            } else {
                [double, double.next_up()]
            };
            let [low, high] =
                pair.map(|it| format!("{it:.places$}").replace('.', "").parse::<u128>().unwrap());
            let mut text = format!("{:01$}", (low + high) / 2 + rng.u128(..2), places + 1);
            text.insert_str(text.len() - places, if places > 0 { "." } else { "" });
            format!("{}{text}", ["", "-"][rng.usize(..2)])
        };
        let tokens: Vec<_> = (0..200).map(draw).collect();
        let text = tokens.join(" ");
        let (mut singles, mut doubles) =
            (Scanner::new(text.as_bytes()), Scanner::new(text.as_bytes()));
        for token in tokens {
            let found = (singles.get::<f32>().unwrap(), doubles.get::<f64>().unwrap());
            let expected: (f32, f64) = (token.parse().unwrap(), token.parse().unwrap());
            assert_eq!(
                (found.0.to_bits(), found.1.to_bits()),
                (expected.0.to_bits(), expected.1.to_bits()),
                "{token}"
            );
        }
    }
}

/// The lines that are left after that many tokens.
fn lines(text: &str, tokens: usize) -> Vec<String> {
    let mut scanner = Scanner::with_capacity(8, text.as_bytes());
    scanner.get_vec::<String>(tokens).unwrap();
    scanner.is_at_end().unwrap();
    std::iter::from_fn(|| Some(String::from_utf8(scanner.line().unwrap()?.into()).unwrap()))
        .collect()
}

#[test]
fn a_line_is_the_rest_of_this_one_or_else_the_next() {
    assert_eq!(lines("a b \nc", 1), [" b ", "c"]);
    assert_eq!(lines("a \t\r\n b\r\n", 1), [" b"]);
    assert_eq!(lines("a\n\n \nb\n\n", 1), ["", " ", "b", ""]);
    assert_eq!(lines("\na\r\rb\n\rc", 0), ["", "a", "", "b", "", "c"]);
    assert_eq!(lines("  ", 0), ["  "]);
    for (text, tokens) in [("", 0), ("a", 1), ("a ", 1), ("a\r\n", 1)] {
        assert_eq!(lines(text, tokens), [""; 0], "{text:?}");
    }
    let long = " x".repeat(200_000);
    assert_eq!(lines(&format!("a\n{long}\nb"), 1), [&long, "b"]);
}

#[test]
fn a_line_does_not_wait_for_the_rest_of_its_crlf() {
    let mut scanner = scripted([Ok("a\r"), Ok("\n"), Ok("b"), Ok("\r")]);
    assert_eq!(scanner.line().unwrap(), Some(&b"a"[..]));
    assert_eq!(scanner.line().unwrap(), Some(&b"b"[..]));
    assert_eq!(scanner.position(), Position { line: 2, column: 2 });
}

#[test]
fn white_space_that_was_not_kept_is_refused_as_lines() {
    let indented = |len| format!("1\n{}x", " ".repeat(len));
    assert_eq!(lines(&indented(65_535), 1)[0].len(), 65_536);
    let text = indented(200_000);
    let mut scanner = Scanner::new(text.as_bytes());
    assert_eq!((scanner.get::<u8>().unwrap(), scanner.is_at_end().unwrap()), (1, false));
    assert!(
        scanner.line().unwrap_err().to_string().starts_with("1:2: more than 65536 bytes of white")
    );
    assert_eq!(scanner.get::<char>().unwrap(), 'x');
}

#[test]
fn an_error_is_readable_and_survives_being_an_io_error() {
    let failure = |text: &str| Scanner::new(text.as_bytes()).get::<u8>().unwrap_err();
    assert_eq!(format!("{:?}", failure("x")), r#"1:1: expected a number, found "x""#);
    assert_eq!(io::Error::from(failure("")).kind(), io::ErrorKind::UnexpectedEof);
    let converted = io::Error::from(failure(" x"));
    assert_eq!(converted.kind(), io::ErrorKind::InvalidData);
    assert_eq!(Error::from(converted).position(), Some(Position { line: 1, column: 2 }));

    let own = Error::from(io::Error::from_raw_os_error(2));
    assert_eq!((own.kind(), own.position()), (ErrorKind::Io, None));
    assert_eq!(io::Error::from(own).raw_os_error(), Some(2));
    assert_eq!(Scanner::new(io::empty()).error("a\x1b[2Jb").to_string(), r"1:1: a\u{1b}[2Jb");
}

#[test]
fn the_types_have_their_auto_traits() {
    use std::panic::{RefUnwindSafe, UnwindSafe};
    fn shared<T: Send + Sync + Unpin + 'static>() {}
    fn unwind_safe<T: UnwindSafe + RefUnwindSafe>() {}
    shared::<(Scanner<&[u8]>, casemill::Writer<Vec<u8>>, Error)>();
    unwind_safe::<Scanner<&[u8]>>();
}
