//! The checks behind the `schema` and `validate` fuzz targets.

use std::io::{self, Read};

use fastrand::Rng;

use super::schema::schema_with_example;
use super::setup::pick;
use crate::schema::{Schema, validate, validate_on};
use crate::simd::Backend;
use crate::{Error, ErrorKind};

/// Gives at most so many bytes at a time, as a pipe may.
struct Pipe<'a>(&'a [u8], usize);

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

/// The result, once a fault is known to be one plain line that points into the input.
fn verdict(result: Result<u64, Error>, input: &[u8]) -> Result<u64, String> {
    result.map_err(|error| {
        let (at, message) = (error.position().unwrap(), error.to_string());
        let line = input.split(|&byte| byte == b'\n').nth(at.line as usize - 1).unwrap();
        assert!((1..=line.len() as u64 + 1).contains(&at.column), "{message}");
        assert!(error.kind() == ErrorKind::Input || message.contains("take no input"), "{message}");
        assert!(!message.contains(char::is_control), "{message:?}");
        message
    })
}

/// A mistake must be printable, and the way in which the text is saved must not matter.
pub fn verify_any_schema(source: &str, input: &[u8]) {
    let outcome = |source: &str| match Schema::parse(source, &[]) {
        Ok(schema) => Ok(verdict(validate(&schema, &mut &*input, false), input).ok()),
        Err(mistake) => {
            let shown = mistake.render(source, None);
            assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
            assert!(mistake.span.is_none_or(|span| source.get(span.start..span.end).is_some()));
            Err(mistake.message)
        }
    };
    assert_eq!(outcome(source), outcome(&format!("\u{feff}{}", source.replace('\n', "\r\n"))));
}

/// Makes an edit for each two bytes of `edits`, and compares with the plain reader. Returns
/// whether the result is valid.
pub fn verify_edited_example(rng: &mut Rng, edits: &[u8]) -> bool {
    let (model, example) = schema_with_example(rng);
    let mut input = example.into_bytes();
    for &[place, byte] in edits.as_chunks().0 {
        let at = usize::from(place) * (input.len() + 1) / 256;
        let replaced = at..input.len().min(at + usize::from(byte == 0 || byte >= 128));
        input.splice(replaced, Some(byte & 127).filter(|&byte| byte != 0));
    }
    let (schema, text) = (Schema::parse(&model.to_string(), &[]).unwrap(), str::from_utf8(&input));
    let found = verdict(validate(&schema, &mut Pipe(&input, rng.usize(1..99)), false), &input);
    assert_eq!(found.is_ok(), model.accepts(text.unwrap()), "{model}\n{text:?}\n{found:?}");
    found.is_ok()
}

/// Puts `text` among the valid tokens of an array. Each back end must then say what the scalar
/// path does, which reads the arrays whose bounds use their index. Returns whether it is valid.
pub fn verify_amid_an_array(rng: &mut Rng, text: &[u8]) -> bool {
    let places = pick(rng, &[0, 0, 0, 0, 1, 2, 6, 7, 14, 15]);
    let size = 10i128.pow(rng.u32(1..19));
    let (low, high) = (pick(rng, &[-size, 1 - size, 0, 1]), size - pick(rng, &[0, 1, size / 2]));
    let spelled = |value: i128| {
        let (sign, unit) = (if value < 0 { "-" } else { "" }, 10i128.pow(places as u32));
        let (whole, fraction) = (value.abs() / unit, value.abs() % unit);
        if places == 0 { value.to_string() } else { format!("{sign}{whole}.{fraction:0places$}") }
    };
    let len = pick(rng, &[40, 40, 200, 200, 1500]);
    let mut value = || (rng.i128(low..=high) / 10i128.pow(rng.u32(..3) * 2)).max(low);
    let values: Vec<_> = (0..len).map(|_| value()).collect();
    let mut tokens: Vec<_> = values.iter().map(|&value| spelled(value).into_bytes()).collect();
    let at = rng.usize(..len);
    let own = std::mem::take(&mut tokens[at]);
    let (start, end) = own.split_at(rng.usize(..=own.len()));
    tokens[at] = match rng.u8(..8) {
        0 => spelled(pick(rng, &[low - 1, low, high, high + 1])).into_bytes(),
        1 => [b"-", spelled(0).as_bytes()].concat(),
        2 | 3 => text.into(),
        4 | 5 => [start, text, end.get(1..).unwrap_or(&[])].concat(),
        _ => [start, text, end].concat(),
    };
    let input = [&tokens.join(&b' ')[..], pick(rng, &[&b"\n"[..], b" 1\n"]), b"1 2\n"].concat();
    let (low, high) = (spelled(low), spelled(high));
    let extra = if input.ends_with(b" 1\n1 2\n") { " 1" } else { "" };
    // A condition that never holds puts the sum of the values into the message.
    let last = if rng.bool() { "" } else { "where sum(a)<sum(a)" };
    let [vector, scalar] = ["", "+0*i"].map(|term| {
        let source =
            format!("a[i=1..{len}]=decimal({low}..{high}{term},{places}){extra}; 1 2 {last}");
        Schema::parse(&source, &[]).unwrap()
    });
    let expected = verdict(validate(&scalar, &mut &input[..], false), &input);
    for backend in Backend::available() {
        let mut pipe = Pipe(&input, pick(rng, &[700, usize::MAX]));
        let found = verdict(validate_on(backend, &vector, &mut pipe, false), &input);
        assert_eq!(found, expected, "{backend:?} {}\n{}", vector.source, input.escape_ascii());
    }
    expected.is_ok()
}

#[cfg(test)]
mod tests {
    use super::super::fuzz;
    use super::super::generate::for_each_seed;
    use super::*;

    fn scrap(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
        (0..pick(rng, &[0, 1, 1, 1, 2, 4, 12])).map(|_| pick(rng, bytes)).collect()
    }

    #[test]
    fn every_back_end_reads_an_array_as_the_scalar_path_does() {
        let mut verdicts = [0; 2];
        for_each_seed(1000, |rng| {
            let text = scrap(rng, b"00001199--..  \n\r/:e+\xb0");
            verdicts[usize::from(verify_amid_an_array(rng, &text))] += 1;
        });
        assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
    }

    #[test]
    fn an_edit_of_bytes_is_judged_as_the_plain_reader_judges_it() {
        let mut verdicts = [0; 2];
        for_each_seed(600, |rng| {
            let bytes = scrap(rng, b"\x00012-. \na\xb0\xb1\xb2\xb3\xb0\xb1\xb2\xb3\xa0\x8a");
            let edits: Vec<_> = bytes.iter().flat_map(|&byte| [rng.u8(..), byte]).collect();
            verdicts[usize::from(verify_edited_example(rng, &edits))] += 1;
            fuzz::validate(&edits);
        });
        assert!(verdicts.iter().all(|&count| count > 60), "{verdicts:?}");
    }

    #[test]
    fn a_mistake_at_a_line_end_is_the_same_with_crlf() {
        verify_any_schema("a[\n=1", b"");
    }

    #[test]
    fn a_damaged_schema_is_parsed_or_explained() {
        for_each_seed(600, |rng| {
            let (model, example) = schema_with_example(rng);
            let mut source = model.to_string().into_bytes();
            let at = rng.usize(..source.len());
            let removed = at..source.len().min(at + rng.usize(..4));
            source.splice(removed, scrap(rng, b"01.=()[]{}|,;\"\\ \n\r#-^ai\x1b\xc2\x9b"));
            fuzz::schema(&[&source, &b"\0"[..], example.as_bytes()].concat());
        });
    }
}
