//! Compares an output with a trusted answer, token by token and in fixed memory.
//!
//! A number is *decimal* if it has a point or an exponent. Two decimal numbers are compared within
//! the tolerance, and two others as text. What a *mixed* pair such as `3` and `3.000000` means
//! depends on whether the problem's answers are *real*, that is, not always whole. One output may
//! not show that, so the comparison gives the result for both cases.

use std::io::{self, Read};

use super::tokens::{Skipped, TokenPart, TokenReader, whole_tokens};
use crate::base::error::Excerpt;
use crate::base::number::{MAX_PLACES, MAX_TOKEN, Mean, Spelling, power_of_ten};
use crate::base::text::tokens;
use crate::problems::testing::Tolerance;

/// Tokens that agree in this many bytes are shown from where they differ.
const SHOWN_PREFIX: u64 = 30;

/// Which outputs count as the same.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    /// `None` compares numbers as text.
    pub tolerance: Option<Tolerance>,
    pub ignores_case: bool,
    /// Whether white space counts, but for blanks at a line's end and empty lines at the very end.
    pub exact_lines: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DifferenceKind {
    /// Another token, or more or fewer of them.
    Token,
    /// The same word, but for the case of its letters.
    LetterCase,
    /// A decimal number within the tolerance of a whole one, as `2000001` is of `2000000.0`.
    Near,
    /// A whole number that is written as a decimal one, as `3.000000` for `3`.
    Spelling,
    /// The same tokens, with other white space.
    Spacing,
}

impl DifferenceKind {
    /// Whether the values are right, and only their form is not.
    pub fn is_in_format(self) -> bool {
        matches!(self, DifferenceKind::Spelling | DifferenceKind::Spacing)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub kind: DifferenceKind,
    pub message: String,
    /// The line of the answer, from 0. `None` if the answer has ended.
    pub answer_line: Option<u64>,
    /// The line of the output, likewise.
    pub output_line: Option<u64>,
}

#[derive(Default)]
pub(crate) struct Compared {
    /// The first difference that counts whether or not the answers are real.
    pub difference: Option<Difference>,
    /// The first mixed pair before that, which differs only if the answers are not real.
    pub mixed: Option<Difference>,
    /// Whether the answer has a number that is not whole, which shows that answers are real.
    pub has_fraction: bool,
    pub answer_tokens: u64,
    /// Up to the answer's last token.
    pub answer_lines: u64,
}

/// Reads all of `answer`, and `output` up to the first token that differs.
pub(crate) fn compare(
    answer: &mut dyn Read,
    output: &mut dyn Read,
    rules: Rules,
) -> io::Result<Compared> {
    let (mut answer, mut output) = (TokenReader::new(answer)?, TokenReader::new(output)?);
    let (mut compared, mut spacing) = (Compared::default(), None);
    while compared.difference.is_none() {
        if answer.is_between_tokens() {
            let same = whole_tokens(common_prefix(answer.window()?, output.window()?));
            if !same.is_empty() {
                compared.has_fraction = compared.has_fraction || has_fraction(same);
                let skipped = Skipped::of(same);
                answer.skip(skipped);
                output.skip(skipped);
            }
        }
        let number = answer.count + u64::from(answer.is_between_tokens());
        let (wanted, found) = (answer.next()?, output.next()?);
        compared.has_fraction |= wanted.and_then(TokenPart::whole).is_some_and(is_fraction);
        let difference = |kind| Difference {
            kind,
            message: describe(kind, number, wanted, found),
            answer_line: wanted.map(|part| part.line),
            output_line: found.map(|part| part.line),
        };
        let kind = match (wanted, found) {
            (None, None) => break,
            (Some(wanted), Some(found)) => {
                if rules.exact_lines && wanted.gap != found.gap && spacing.is_none() {
                    spacing = Some(difference(DifferenceKind::Spacing));
                }
                rules.difference(wanted, found)
            }
            _ => Some(DifferenceKind::Token),
        };
        match kind {
            Some(kind @ (DifferenceKind::Near | DifferenceKind::Spelling)) => {
                compared.mixed.get_or_insert_with(|| difference(kind));
            }
            kind => compared.difference = kind.map(difference),
        }
    }
    while let Some(part) = answer.next()? {
        compared.has_fraction |= part.whole().is_some_and(is_fraction);
    }
    let difference = compared.difference.or(spacing);
    Ok(Compared { difference, answer_tokens: answer.count, answer_lines: answer.lines, ..compared })
}

fn common_prefix<'a>(text: &'a [u8], other: &[u8]) -> &'a [u8] {
    // Whole blocks are compared with vector instructions.
    let blocks = text.as_chunks::<32>().0.iter().zip(other.as_chunks::<32>().0);
    let start = 32 * blocks.take_while(|(a, b)| a == b).count();
    let rest = text[start..].iter().zip(&other[start..]).take_while(|(a, b)| a == b).count();
    &text[..start + rest]
}

fn has_fraction(text: &[u8]) -> bool {
    memchr::memchr3(b'.', b'e', b'E', text).is_some() && tokens(text).any(is_fraction)
}

fn is_fraction(token: &[u8]) -> bool {
    is_decimal(token) && Spelling::parse(token).is_some_and(|number| !number.is_whole())
}

fn is_decimal(number: &[u8]) -> bool {
    number.iter().any(|byte| b".eE".contains(byte))
}

impl Rules {
    fn difference(self, wanted: TokenPart<'_>, found: TokenPart<'_>) -> Option<DifferenceKind> {
        if wanted.is_last != found.is_last {
            return Some(DifferenceKind::Token);
        }
        let has_same_letters = wanted.text.eq_ignore_ascii_case(found.text);
        if wanted.text == found.text || (self.ignores_case && has_same_letters) {
            return None;
        }
        let other =
            if has_same_letters { DifferenceKind::LetterCase } else { DifferenceKind::Token };
        let (Some(tolerance), Some(wanted), Some(found)) =
            (self.tolerance, wanted.whole(), found.whole())
        else {
            return Some(other);
        };
        let is_within = |tolerance| is_near(wanted, found, tolerance) == Some(true);
        match (is_decimal(wanted), is_decimal(found)) {
            (false, false) => Some(other),
            _ if !is_within(tolerance) => Some(other),
            (true, true) => None,
            _ if !is_within(Tolerance::NONE) => Some(DifferenceKind::Near),
            (true, false) => None,
            (false, true) => Some(DifferenceKind::Spelling),
        }
    }
}

/// `None` if either token is no number.
fn is_near(wanted: &[u8], found: &[u8], tolerance: Tolerance) -> Option<bool> {
    let exact = |token: &[u8]| {
        let spelling = Spelling::parse(token)?;
        let value = (token.len() <= MAX_TOKEN).then(|| spelling.to_decimal().ok()).flatten();
        Some(value.map(|value| value.scaled(MAX_PLACES)))
    };
    // In floating point, 0.007812 and 0.007813 could differ by more than 1e-6.
    if let (Some(wanted), Some(found)) = (exact(wanted)?, exact(found)?) {
        let wanted = Mean { sum: wanted.into(), count: 1, scale: MAX_PLACES };
        return Some(tolerance.allows(found.into(), &wanted));
    }
    let float = |token| str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|x| x.is_finite());
    let (wanted, found) = (float(wanted)?, float(found)?);
    let [absolute, relative] = [tolerance.absolute, tolerance.relative]
        .map(|limit| limit as f64 / power_of_ten(MAX_PLACES) as f64);
    // Strictly less, since two long numbers that round to one double need not be equal.
    Some((wanted - found).abs() < absolute.max(relative * wanted.abs()))
}

fn describe(
    kind: DifferenceKind,
    number: u64,
    wanted: Option<TokenPart<'_>>,
    found: Option<TokenPart<'_>>,
) -> String {
    let shown = |part: Option<TokenPart<'_>>, start: usize| match part {
        Some(part) => Excerpt::new(&part.text[start..]).to_string(),
        None => "no more output".into(),
    };
    let (mut place, mut start) = (String::new(), 0);
    if let (Some(wanted), Some(found)) = (wanted, found) {
        if kind == DifferenceKind::Spacing {
            let (token, lines) = (shown(Some(found), 0), [wanted.line + 1, found.line + 1]);
            return match lines {
                [line, other] if line == other => {
                    format!("line {line}: the blanks before {token} differ")
                }
                [line, other] => {
                    format!(
                        "token {number}: expected {token} on line {line}, found it on line {other}"
                    )
                }
            };
        }
        // Excerpts of long tokens could hide the difference.
        let same = common_prefix(wanted.text, found.text).len();
        if wanted.offset + same as u64 >= SHOWN_PREFIX {
            start = same.min(wanted.text.len().max(found.text.len()) - 1);
            place = format!("from byte {}, ", wanted.offset + start as u64 + 1);
        }
        if wanted.text == found.text {
            let length = if wanted.is_last { "longer" } else { "shorter" };
            return format!("token {number}: it starts as expected, but is {length}");
        }
    }
    format!(
        "token {number}: {place}expected {}, found {}",
        shown(wanted, start),
        shown(found, start)
    )
}

#[cfg(test)]
mod tests {
    use super::DifferenceKind::{LetterCase, Near, Spacing, Token};
    use super::*;
    use crate::judge::tokens::count_tokens;

    const RULES: Rules = Rules {
        tolerance: Some(Tolerance { relative: Tolerance::DEFAULT.absolute, ..Tolerance::DEFAULT }),
        ignores_case: false,
        exact_lines: false,
    };

    fn compared(answer: &str, output: &str, rules: Rules) -> Compared {
        compare(&mut answer.as_bytes(), &mut output.as_bytes(), rules).unwrap()
    }

    fn kind(answer: &str, output: &str, rules: Rules) -> Option<DifferenceKind> {
        let Compared { difference, mixed, .. } = compared(answer, output, rules);
        difference.or(mixed).map(|difference| difference.kind)
    }

    #[test]
    fn each_pair_of_tokens_has_its_kind_of_difference() {
        let long = format!("0.{}", "3".repeat(400));
        for (answer, output, expected) in [
            ("\u{feff}1 2\n", "1\r\n2", None),
            ("", " \n", None),
            ("0.007812", "0.007813", None),
            ("0.0", "-0", None),
            ("2000000.0", "2000000", None),
            ("1.5e300", "1.5000001E+300", None),
            (&long, "0.3333333", None),
            ("2000000.0", "2000001", Some(Near)),
            ("1e30", "1000000000000000000000000000001", Some(Near)),
            ("3", "3.0000001", Some(Near)),
            ("3", "3.000000", Some(DifferenceKind::Spelling)),
            ("3", "3.1", Some(Token)),
            ("3", "03", Some(Token)),
            ("1000000000000", "1000000000001", Some(Token)),
            ("Yes", "YES", Some(LetterCase)),
            ("0.007812", "0.0078131", Some(Token)),
            ("1e6", "1000002", Some(Token)),
            ("1.0", "nan", Some(Token)),
            ("1e300", "inf", Some(Token)),
            ("1e999", "2e999", Some(Token)),
            ("..", ".", Some(Token)),
        ] {
            assert_eq!(kind(answer, output, RULES), expected, "{answer} {output}");
        }
    }

    #[test]
    fn a_fraction_anywhere_in_the_answer_is_noticed() {
        for (answer, output, expected) in [
            ("1 2.5 3\n", "1 2.5 3\n", true),
            ("1 2 25e-1", "7", true),
            ("1.00 2.5e1 a.b\n", "1.00 2.5e1 a.b\n", false),
            ("1", "1.5", false),
        ] {
            assert_eq!(compared(answer, output, RULES).has_fraction, expected, "{answer}");
        }
    }

    #[test]
    fn exact_lines_ignore_only_the_ends() {
        let rules = Rules { exact_lines: true, ..RULES };
        assert_eq!(kind(" 1 2\n\n3\n", " 1 2 \t\r\n \n3\n\n\n", rules), None);
        for output in ["1 2 3", "1  2\n3", "1\t2\n3", " 1 2\n3", "\n1 2\n3", "1 2\n\n3"] {
            assert_eq!(kind("1 2\n3\n", output, rules), Some(Spacing), "{output:?}");
        }
        assert_eq!(kind("1 2\n3\n", "1\n2 4", rules), Some(Token));
    }

    #[test]
    fn the_message_shows_the_difference() {
        let message = |answer: &str, output: &str| {
            compared(answer, output, RULES).difference.unwrap().message
        };
        assert_eq!(message("1 2", "1"), r#"token 2: expected "2", found no more output"#);
        assert_eq!(message("1", "1 \x1b"), r#"token 2: expected no more output, found "\x1b""#);
        for len in [99, 4095, 4096, 99_999] {
            let [answer, output] = ["b", "c"].map(|last| "a".repeat(len) + last);
            let expected = format!(r#"token 1: from byte {}, expected "b", found "c""#, len + 1);
            assert_eq!(message(&answer, &output), expected);
        }
    }

    #[test]
    fn long_texts_compare_as_their_lists_of_tokens_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..150 {
            let mut answer = Vec::new();
            while answer.len() < 50_000 {
                let len = if rng.u8(..) == 0 { rng.usize(4090..4100) * rng.usize(1..3) } else { 9 };
                answer.extend(std::iter::repeat_n(rng.choice(*b"ab\x01").unwrap(), len));
                answer.extend(rng.choice([&b" "[..], b"\n", b"\t \r\n"]).unwrap());
            }
            let (mut output, at) = (answer.clone(), rng.usize(..answer.len()));
            output.splice(at..at + round % 2, rng.choice([&b" "[..], b"a", b""]).unwrap().to_vec());

            let result = compare(&mut &answer[..], &mut &output[..], RULES).unwrap();
            let same = tokens(&answer).zip(tokens(&output)).take_while(|(a, b)| a == b).count();
            let expected =
                tokens(&answer).ne(tokens(&output)).then(|| format!("token {}", same + 1));
            let message = result.difference.map(|difference| difference.message);
            assert_eq!(
                message.as_ref().and_then(|text| text.split(':').next()),
                expected.as_deref()
            );
            assert_eq!(result.answer_tokens, tokens(&answer).count() as u64);
            assert_eq!(count_tokens(&mut &answer[..]).unwrap(), result.answer_tokens);
            assert_eq!(
                result.answer_lines,
                answer.trim_ascii_end().split(|&b| b == b'\n').count() as u64
            );
        }
    }
}
