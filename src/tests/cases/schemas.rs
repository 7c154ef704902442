//! The pieces of a random schema's input, held to the text that was written.

use fastrand::Rng;

use super::Subject;
use super::layout::{Part, Writer, any_parts, schema_text};
use crate::Options;
use crate::cases::InputFormat;
use crate::schema::Schema;
use crate::tests::generate::{damage, for_each_seed};
use crate::tests::setup::pick;

/// An input whose cases are known.
struct Sample {
    schema: Schema,
    /// `T` stands for the number of cases.
    head: String,
    cases: Vec<String>,
    closing_line: &'static str,
}

impl Sample {
    fn random(rng: &mut Rng) -> Sample {
        let (mut terms, mut writer) = (vec!["2".into(), "5".into(), "1".into()], Writer::default());
        let (before, after, head, closing_line) = pick(
            rng,
            &[
                ("", "", "", ""),
                ("cases{", "}", "", ""),
                ("t=0..99; cases(t){", "}", "T\n", ""),
                ("k=0..9 t=0..99; w[k]=0..9; cases(t){", "}", "0 T\n\n", ""),
                ("k=0..9; cases{", "} until 1 9", " 2\n", "1 9\n"),
            ],
        );
        terms.truncate(rng.usize(1..=3));
        let mut parts = any_parts(rng, terms, 2, &mut 0);
        // A case needs a token.
        parts.insert(rng.usize(..=parts.len()), Part::Line(vec![("x".into(), None, false)]));
        let text = format!("{before}{}{after}", schema_text(&parts));
        let schema =
            Schema::parse(&text, &[]).unwrap_or_else(|mistake| panic!("{text}: {mistake:?}"));

        let (gap, line_end) = (pick(rng, &[" ", " \t"]), pick(rng, &["\n", "\n", " \n", "\r\n"]));
        let mut case = |rng: &mut Rng| {
            let spell = |line: &String| match line.is_empty() {
                true => "\n".into(),
                false => line.replace(' ', gap) + line_end,
            };
            writer.lines(&parts, rng).iter().map(spell).collect()
        };
        let cases = (0..rng.u8(..30)).map(|_| case(rng)).collect();
        Sample { schema, head: head.into(), cases, closing_line }
    }

    fn text(&self, cases: &[String]) -> String {
        self.head.replace('T', &cases.len().to_string()) + &cases.concat() + self.closing_line
    }

    fn subject<'a>(&'a self, options: &'a Options, input: &'a [u8]) -> Subject<'a> {
        Subject { format: InputFormat::Schema(&self.schema), options, input }
    }
}

#[test]
fn the_pieces_are_the_cases_as_they_were_written() {
    for_each_seed(400, |rng| {
        let (sample, skipped) = (Sample::random(rng), rng.usize(..3));
        let (mark, title) = (pick(rng, &["", "\u{feff}"]), pick(rng, &["1 2\r\n", "x\r", "x\n"]));
        let text = sample.text(&sample.cases);
        // After a CR, an LF would be part of the same line end.
        let skipped = if title == "x\r" && text.starts_with('\n') { 0 } else { skipped };
        let input = format!("{mark}{}{text}{}", title.repeat(skipped), pick(rng, &["", "\x1a"]));
        let options = Options::new().skip_lines(skipped as u64).strict_lines(true);
        let (pieces, count) = sample.subject(&options, input.as_bytes()).verify(rng);
        let source = &sample.schema.source;
        assert_eq!(count, Ok(sample.cases.len() as u64), "{source}");
        for piece in pieces {
            let (first, end) = (*piece.cases.start() as usize - 1, *piece.cases.end() as usize);
            let expected = "\n".repeat(skipped) + &sample.text(&sample.cases[first..end]);
            assert_eq!(String::from_utf8(piece.text).unwrap(), expected, "{source}");

            let case = &sample.cases[first];
            let before = [
                &sample.head,
                &sample.cases[..first].concat(),
                &case[..case.len() - case.trim_start().len()],
            ];
            assert_eq!(
                piece.line as usize,
                1 + skipped + before.concat().matches('\n').count(),
                "{source}"
            );
        }
    });
}

#[test]
fn the_pieces_of_a_damaged_input_are_whole() {
    let (mut tried, mut bad) = (0, 0);
    for_each_seed(300, |rng| {
        let (sample, options) = (Sample::random(rng), Options::new());
        let mut input = sample.text(&sample.cases).into_bytes();
        (0..rng.u8(1..4)).for_each(|_| damage(rng, &mut input));
        let (pieces, count) = sample.subject(&options, &input).verify(rng);
        // A damaged value at the start of a piece may be taken for a sign of its encoding.
        let is_plain = |text: &[u8]| !text[..2].contains(&0) && !text.starts_with(b"\xef\xbb\xbf");
        for piece in pieces.into_iter().filter(|piece| is_plain(&piece.text)) {
            let cases = piece.cases.count() as u64;
            let counted = sample.subject(&options, &piece.text).count(rng).0;
            assert_eq!(
                counted,
                Ok(cases),
                "{}\n{}",
                sample.schema.source,
                piece.text.escape_ascii()
            );
        }
        (tried, bad) = (tried + 1, bad + u64::from(count.is_err()));
    });
    assert!(bad * 3 >= tried, "only {bad} of {tried} inputs were bad");
}
