//! `query`, `stats`, `count` and `validate` against a plain reference, and against each other, in
//! any setup. Blocks of a few bytes leave no room for a run or a batch, so those are held to the
//! code that reads one token at a time.

#[cfg(test)]
mod lost_values;
mod model;
mod reference;

use fastrand::Rng;

use super::setup::{Setup, pick};
use super::source::MockSource;
use crate::cases::{CaseReader, InputFormat, Question, Stats, query};
use crate::input::Source;
use crate::schema::Schema;
use crate::schema::read::{Demand, Manner, Plan};
use crate::solve::Outputs;
use crate::{Error, Format, Options};
use model::Table;
use reference::{Request, stats_lines};

/// What was printed, and the message of the error that followed.
type Printed = (String, Option<String>);

fn question(source: &str, select: Option<&str>, filter: Option<&str>) -> Question {
    let (schema, query) = Schema::parse_query(source, &[], select, filter)
        .unwrap_or_else(|mistake| panic!("{source}\n{}", mistake.render(source, None)));
    Question { schema, query, built_in: None }
}

/// An input, and how to read it. Each method draws a setup of its own.
#[derive(Clone, Copy)]
struct Subject<'a> {
    question: &'a Question,
    options: &'a Options,
    input: &'a [u8],
}

impl Subject<'_> {
    fn run(
        self,
        rng: &mut Rng,
        work: impl FnOnce(&dyn Source, Outputs<'_>, &Setup) -> Result<(), Error>,
    ) -> Printed {
        let (setup, mut text) = (Setup::random(rng, self.input.len()), Vec::new());
        let outputs = Outputs { writer: &mut text, notify: &mut |_| {} };
        let result = work(&MockSource::new(self.input, setup.delivery), outputs, &setup);
        (String::from_utf8_lossy(&text).into(), result.err().map(|error| error.to_string()))
    }

    fn query(self, rng: &mut Rng) -> Printed {
        self.run(rng, |source, outputs, setup| {
            let threads = || setup.threads.unwrap_or(1);
            query(self.question, source, outputs, self.options, &setup.tuning, &threads)
        })
    }

    fn stats(self, rng: &mut Rng) -> Printed {
        self.run(rng, |source, Outputs { writer, notify }, setup| {
            let (mut stats, threads) =
                (Stats::new(self.question, setup.tuning.backend), setup.threads);
            let outputs = Outputs { writer, notify };
            stats.add(source, outputs, self.options, &setup.tuning, &|| threads.unwrap_or(1))?;
            Ok(writer.write_all(stats.json_lines().as_bytes())?)
        })
    }

    fn count(self, rng: &mut Rng) -> Printed {
        self.run(rng, |mut source, Outputs { writer, notify }, Setup { tuning, .. }| {
            let (format, options) = (InputFormat::Schema(&self.question.schema), self.options);
            let count =
                CaseReader { format, input: &mut source, options, tuning, notify }.count()?;
            Ok(write!(writer, "{count}")?)
        })
    }

    fn validate(self, rng: &mut Rng) -> Printed {
        self.run(rng, |mut source, outputs, setup| {
            let (schema, backend) = (&self.question.schema, setup.tuning.backend);
            let manner = Manner::Strict { multi: schema.cases.is_none() };
            let count =
                Plan::new(schema, manner, backend, Demand::default()).read(&mut source, &mut ())?;
            Ok(write!(outputs.writer, "{count}")?)
        })
    }

    /// No setup may change a result or a message.
    fn verify_agreement(self, rng: &mut Rng) {
        for run in [Subject::query, Subject::stats, Subject::count, Subject::validate] {
            assert_eq!(run(self, rng), run(self, rng), "{self}");
        }
    }
}

impl std::fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let input = self.input.escape_ascii().to_string();
        write!(f, "\n{}\n{:?}\n{input:.3000}", self.question.schema.source, self.options)
    }
}

/// Holds every command to the reference on a random table of about `size` tokens. Then each two
/// bytes of `edits` change its text, and the setups must still agree.
pub fn verify_table(rng: &mut Rng, size: usize, edits: &[u8]) {
    let table = Table::random(rng, size);
    let (request, format) =
        (Request::random(rng, &table), pick(rng, &[Format::Text, Format::Jsonl]));
    let question = &question(&table.schema(), request.select.as_deref(), request.filter.as_deref());
    let precision = pick(rng, &[6, 6, 0, 18]);
    let options = &Options::new().format(format).precision(precision).strict_lines(rng.u8(..5) > 0);
    let (valid, saved) = (table.valid_text(), table.saved_text(rng));
    let count = (table.cases.len().to_string(), None);

    let subject = Subject { question, options, input: valid.as_bytes() };
    assert_eq!(subject.validate(rng), count, "{subject}");
    let subject = Subject { input: pick(rng, &[&valid, &saved, &saved]).as_bytes(), ..subject };
    assert_eq!(subject.count(rng), count, "{subject}");
    let (expected, failed_case) = request.lines(&table, format == Format::Jsonl, precision);
    let (lines, error) = subject.query(rng);
    let first_difference =
        lines.lines().zip(expected.lines()).find(|(found, expected)| found != expected);
    assert!(lines == expected, "{first_difference:?} {error:?} {subject}");
    match (error, failed_case) {
        (Some(error), Some(case)) => {
            assert!(error.contains(&format!(": case {case}: ")), "{error} {subject}")
        }
        (error, case) => assert_eq!((error, case), (None, None), "{subject}"),
    }
    let (stats, error) = subject.stats(rng);
    assert!(stats.starts_with(&format!("{{\"cases\":{},", count.0)), "{stats} {error:?} {subject}");
    for expected in stats_lines(&table) {
        assert!(stats.lines().any(|line| line == expected), "{expected}\n{stats} {subject}");
    }

    if edits.len() >= 2 {
        let input = &edited(subject.input, edits);
        Subject { input, ..subject }.verify_agreement(rng);
    }
}

/// Each pair is a place and an ASCII byte to put there. With its high bit the byte replaces another.
fn edited(input: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut input = input.to_vec();
    for &[place, byte] in edits.as_chunks().0 {
        // The first bytes tell the encoding, and that is for other tests.
        let at = (usize::from(place) * input.len() / 256 + 4).min(input.len());
        let replaced = at..input.len().min(at + usize::from(byte == 0 || byte >= 128));
        input.splice(replaced, Some(byte & 127).filter(|&byte| byte != 0));
    }
    input
}

#[cfg(test)]
mod tests {
    use super::super::fuzz;
    use super::super::generate::for_each_seed;
    use super::super::schema::schema_with_example;
    use super::super::setup::spread;
    use super::*;

    fn any_edits(rng: &mut Rng) -> Vec<u8> {
        let bytes = b"\x00\x0001-.  \n\n\r;#a\xb0\xb1\xb7\xa0\x8a";
        (0..rng.u8(..3)).flat_map(|_| [rng.u8(..), pick(rng, bytes)]).collect()
    }

    #[test]
    fn every_command_agrees_with_the_reference_on_random_tables() {
        for_each_seed(300, |rng| {
            let (size, edits) = (spread(rng, 1, 3000), any_edits(rng));
            verify_table(rng, size, &edits);
        });
        for_each_seed(20, |rng| {
            fuzz::query(&[&rng.u32(..).to_le_bytes()[..], &any_edits(rng)].concat());
        });
    }

    #[test]
    fn each_text_of_a_repeated_option_stands_by_itself() {
        let source = "cases{ n=int k=int }";
        let parse = |select: &[&str], filters: &[&str]| {
            let (schema, query) = Schema::parse_query(source, &[], select, filters)
                .map_err(|mistake| mistake.render(source, None))?;
            Ok::<_, String>(Question { schema, query, built_in: None })
        };
        let (options, input) = (&Options::new(), "1 0\n2 1\n3 1\n1 1\n".repeat(9));
        let run = |question: &Question| {
            Subject { question, options, input: input.as_bytes() }.query(&mut Rng::with_seed(1))
        };
        let filters = ["n==1 or n==2 # the small ones", "k>0", "n/k>=1"];
        let question = parse(&["n # the size", "k"], &filters).unwrap();
        assert_eq!(run(&question), ("2\t1\n1\t1\n".repeat(9), None));
        let error = run(&parse(&["n"], &["n>0", "n/k>1"]).unwrap()).1.unwrap();
        assert!(error.contains("in `n/k>1`, division by zero"), "{error}");
        for (select, filters, place) in [
            (&["n"][..], &["n>0", "k>x"][..], "--where:1:3\n  |\n1 | k>x\n"),
            (&["n"], &["n>0) or (k>0", "k>1"], "--where:1:4\n"),
            (&["n", "x"], &[], "--select:1:1\n"),
            (&["max(n", "k)"], &[], "--select:1:4\n"),
        ] {
            let message = parse(select, filters).err().unwrap();
            assert!(message.contains(place), "{message}");
        }
    }

    #[test]
    fn a_closing_line_may_have_any_number_of_blanks() {
        for_each_seed(60, |rng| {
            let blanks = " ".repeat(pick(rng, &[4090, 4200, 9000]));
            let (schema, input, lines) = pick(
                rng,
                &[
                    (r#"cases{ s=line } until "END""#, "a\n_END_\n", "a\n"),
                    (r#"cases{ s=line } until "END""#, "_a\nEND_b\nEND", "_a\nEND_b\n"),
                    (r#"cases{ s=string t=string } until "A" "B""#, "A_C\nA_B\n", "A\tC\n"),
                    ("cases{ n=int m=int } until 0 0", "0_1\n0_0_\n", "0\t1\n"),
                    ("cases{ a[*]=int } until 0", "0_1\n0 #_\n", "0 1\n"),
                    ("n=int; a[n]=int; s=line", "0\n_x\n", "0\t\t_x\n"),
                ],
            );
            let [input, lines] = [input, lines].map(|text| text.replace('_', &blanks));
            let (question, options) = (&question(schema, None, None), &Options::new());
            let subject = Subject { question, options, input: input.as_bytes() };
            assert!(subject.query(rng) == (lines, None), "{subject}");
        });
    }

    #[test]
    fn every_reader_agrees_on_random_schemas() {
        let mut counted = 0;
        for_each_seed(400, |rng| {
            let (model, example) = schema_with_example(rng);
            let (question, options) = (&question(&model.to_string(), None, None), &Options::new());
            let copies = if question.schema.cases.is_none() { pick(rng, &[1, 2, 30]) } else { 1 };
            let input = example.repeat(copies);
            let subject = Subject { question, options, input: input.as_bytes() };
            let (valid, count) = (subject.validate(rng), subject.count(rng));
            assert_eq!(valid.1, None, "{subject}");
            // Lenient reading cannot tell a case that has no token from the blank lines around it.
            if !example.contains("\n\n") && !example.starts_with('\n') && !example.is_empty() {
                let is_tokenless = |message: &String| {
                    message.contains("no token") || message.contains("ends after")
                };
                if count.1.as_ref().is_none_or(|message| !is_tokenless(message)) {
                    assert_eq!(count, valid, "{subject}");
                    let (lines, error) = subject.query(rng);
                    assert_eq!((lines.lines().count().to_string(), error), valid, "{subject}");
                    let (stats, error) = subject.stats(rng);
                    assert!(
                        error.is_none() && !stats.contains("passed"),
                        "{stats} {error:?} {subject}"
                    );
                    counted += 1;
                }
            }
            subject.verify_agreement(rng);
            Subject { input: &edited(subject.input, &any_edits(rng)), ..subject }
                .verify_agreement(rng);
        });
        assert!(counted > 150, "only {counted} inputs were counted");
    }
}
