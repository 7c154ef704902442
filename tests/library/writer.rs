//! `Writer`, held to `format!`.

use std::io::{self, Write};

use casemill::{ErrorKind, Fixed, Writable, Writer};
use fastrand::Rng;

fn written(value: impl Writable) -> String {
    let mut text = Vec::new();
    Writer::new(&mut text).write(value).unwrap();
    String::from_utf8(text).unwrap()
}

/// Checks `values` as one list, and a line at a time.
#[track_caller]
fn assert_written<T: Writable>(values: &[T], format: impl Fn(&T) -> String) {
    let (expected, mut text) = (Vec::from_iter(values.iter().map(format)), Vec::new());
    let mut output = Writer::new(&mut text);
    values.iter().for_each(|value| output.line(value).unwrap());
    output.line(values).unwrap();
    drop(output);
    let mut lines = str::from_utf8(&text).unwrap().lines();
    expected.iter().for_each(|expected| assert_eq!(lines.next().unwrap(), expected));
    assert!(lines.eq([expected.join(" ")]));
}

#[test]
fn integers_of_every_type_and_length_are_written_as_format_does() {
    let mut rng = Rng::with_seed(1);
    macro_rules! check {
        ($($integer:ident),*) => {$(
            let mut values = vec![$integer::MIN, $integer::MAX, 0];
            for power in (0..).map_while(|exponent| (10 as $integer).checked_pow(exponent)) {
                values.extend([power - 1, power, power + 1].iter().flat_map(|it| [*it, it.wrapping_neg()]));
            }
            for shift in 0..$integer::BITS {
                values.extend((0..100).map(|_| rng.$integer(..) >> shift));
            }
            assert_written(&values, $integer::to_string);
        )*};
    }
    check!(i8, i16, i32, i64, i128, u8, u16, u32, u64, u128);
    assert_written(&[(isize::MIN, usize::MAX)], |(a, b)| format!("{a} {b}"));
}

#[test]
fn fixed_is_written_as_format_does() {
    let mut rng = Rng::with_seed(1);
    let edges = [
        0.0,
        0.5,
        1.0,
        9.5,
        5e-324,
        2f64.powi(52),
        2f64.powi(64),
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    for places in (0..=22).chain([340, 1074, 1100]) {
        let mut values: Vec<_> =
            edges.iter().flat_map(|it| [it.next_down(), *it, it.next_up()]).collect();
        for _ in 0..if places < 30 { 500 } else { 5 } {
            // An odd multiple of 2^-(places + 1) is a tie.
            let tie = (rng.u64(..) >> rng.u32(11..64) | 1) as f64 / 2f64.powi(places as i32 + 1);
            let nines = 10f64.powi(rng.i32(0..17)) - 0.5 / 10f64.powi(places as i32);
            let usual = rng.f64() * 10f64.powi(rng.i32(-22..22));
            values.extend([
                tie.next_down(),
                tie,
                tie.next_up(),
                nines,
                usual,
                f64::from_bits(rng.u64(..)),
            ]);
        }
        let doubles: Vec<_> =
            values.iter().flat_map(|&it| [Fixed(it, places), Fixed(-it, places)]).collect();
        assert_written(&doubles, |Fixed(value, _)| format!("{value:.places$}"));
        let singles: Vec<_> = doubles.iter().map(|it| Fixed(it.0 as f32, places)).collect();
        assert_written(&singles, |Fixed(value, _)| format!("{value:.places$}"));
    }
    assert_eq!(written(Fixed(-0.5, 70_000)), format!("-0.5{}", "0".repeat(69_999)));
}

#[test]
fn a_float_is_the_shortest_text_that_reads_back() {
    assert_eq!(
        written((0.1, 0.1f32, -0.0, 3.0, 1e21, f64::NAN, f32::NEG_INFINITY)),
        "0.1 0.1 -0.0 3.0 1e21 NaN -inf"
    );
}

#[test]
fn lists_have_single_spaces_between_their_items() {
    let none = Vec::<u8>::new();
    assert_eq!(
        written((&none, 'é', (&none, &none), [["a", "b"]; 2], vec![(1, 2)], &none)),
        "é a b a b 1 2"
    );
    assert_eq!(written(none), "");
    let long = "long".repeat(50_000);
    assert_eq!(written((1, &long, 2)), format!("1 {long} 2"));
}

/// Takes a little at a time, and often fails.
struct Reluctant(Vec<u8>, Rng);

impl Write for Reluctant {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.1.u8(..4) {
            0 => Err(io::ErrorKind::WouldBlock.into()),
            1 => Err(io::ErrorKind::Interrupted.into()),
            _ => self.0.write(&bytes[..bytes.len().min(1000)]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_failed_flush_can_be_repeated_and_nothing_is_lost_or_doubled() {
    let (mut sink, mut failures) = (Reluctant(Vec::new(), Rng::with_seed(1)), 0);
    let mut output = Writer::new(&mut sink);
    output.write([12345; 10_000]).unwrap();
    while let Err(error) = output.flush() {
        assert_eq!(
            (error.kind(), error.io_error().unwrap().kind()),
            (ErrorKind::Write, io::ErrorKind::WouldBlock)
        );
        failures += 1;
    }
    drop(output);
    assert!(failures > 0 && sink.0 == ["12345"; 10_000].join(" ").as_bytes());
}

#[test]
fn a_writer_that_takes_nothing_is_an_error() {
    let error = Writer::new(&mut [0; 10][..]).line([1; 100_000]).unwrap_err();
    assert_eq!(error.io_error().map(io::Error::kind), Some(io::ErrorKind::WriteZero));
}
