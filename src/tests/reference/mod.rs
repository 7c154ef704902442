//! What an input must give, worked out with big integers and the whole input in memory.
//!
//! Of the product it uses only the public types, and the list of what spreadsheets write.

pub mod number;
mod solvers;
pub mod words;

use std::iter::Peekable;
use std::vec;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::{Format, NoticeKind, Options, Position, Problem};
use number::Exact;
use words::Word;

const MAX_VALUES: u64 = 1 << 40;

/// The position of a fault, and its case.
pub type Fault = (Position, Option<u64>);

/// A result, without the wording of its messages.
#[derive(Debug, Default, PartialEq)]
pub struct Verdict {
    pub answers: String,
    pub notices: Vec<(NoticeKind, Position)>,
    pub fault: Option<Fault>,
}

/// `input` must be text, and not start with the signature of some other form.
pub fn verdict(problem: Problem, input: &[u8], options: &Options) -> Verdict {
    let (title, words) = words::read(input, options);
    let mut reader = Reader {
        problem,
        options,
        words: words.into_iter().peekable(),
        title,
        headers_end_lines: None,
        cases_end_lines: false,
        split: None,
        overrun: None,
        verdict: Verdict::default(),
    };
    let fault = reader.read_input().err();
    Verdict { fault, ..reader.verdict }
}

struct Reader<'a> {
    problem: Problem,
    options: &'a Options,
    words: Peekable<vec::IntoIter<Word>>,
    title: Option<Position>,
    headers_end_lines: Option<bool>,
    cases_end_lines: bool,
    /// What is reported with the next number.
    split: Option<Position>,
    overrun: Option<Position>,
    verdict: Verdict,
}

impl Reader<'_> {
    fn read_input(&mut self) -> Result<(), Fault> {
        let Some(first) = self.next_position() else {
            return self.title.map_or(Ok(()), |title| Err((title, None)));
        };
        if !self.options.counted {
            let mut case = 0;
            while let Some(header) = self.next_position() {
                case += 1;
                self.read_case(header, case)?;
            }
            return Ok(());
        }
        let (_, count) = self.number((first, None))?;
        for case in 1..=count.whole().and_then(|count| count.to_u64()).ok_or((first, None))? {
            let header = self.next_position().ok_or((first, None))?;
            self.read_case(header, case)?;
        }
        let surplus = self.next_position();
        self.refused_cell().or(surplus).map_or(Ok(()), |position| Err((position, None)))
    }

    fn is_valid(problem: Problem, value: &Exact) -> bool {
        problem == Problem::Roy || value.whole().is_some()
    }

    /// The next word, if it is a value.
    fn next_value(&mut self) -> Option<&Word> {
        let is_valid = |value| Reader::is_valid(self.problem, value);
        self.words.peek().filter(|word| word.value.as_ref().is_some_and(is_valid))
    }

    fn refused_cell(&mut self) -> Option<Position> {
        self.next_value()?.empty_cell.filter(|_| self.options.strict_lines)
    }

    /// Notes the first of each kind.
    fn notice(&mut self, kind: NoticeKind, position: Option<Position>) {
        if self.verdict.notices.iter().all(|notice| notice.0 != kind) {
            self.verdict.notices.extend(position.map(|position| (kind, position)));
        }
    }

    fn next_position(&mut self) -> Option<Position> {
        self.words.peek().map(|word| word.position)
    }

    /// The next number. If there is none, the fault is `at_end`.
    fn number(&mut self, at_end: Fault) -> Result<(Position, Exact), Fault> {
        if let Some(cell) = self.refused_cell() {
            return Err((cell, at_end.1));
        }
        let Word { position, value, empty_cell, split } = self.words.next().ok_or(at_end)?;
        let value = value.filter(|value| Reader::is_valid(self.problem, value));
        let value = value.ok_or((position, at_end.1))?;
        let (earlier_split, overrun) =
            (std::mem::replace(&mut self.split, split), self.overrun.take());
        self.notice(NoticeKind::Title, self.title);
        self.notice(NoticeKind::SplitNumber, earlier_split);
        self.notice(NoticeKind::EmptyCell, empty_cell);
        self.notice(NoticeKind::LostStep, overrun);
        Ok((position, value))
    }

    fn count(&mut self, at_end: Fault) -> Result<(Position, u64), Fault> {
        let (position, value) = self.number(at_end)?;
        match value.whole().and_then(|count| count.to_u64()) {
            Some(count @ 1..=MAX_VALUES) => Ok((position, count)),
            _ => Err((position, at_end.1)),
        }
    }

    fn read_case(&mut self, header: Position, case: u64) -> Result<(), Fault> {
        let (problem, at_header) = (self.problem, (header, Some(case)));
        let (_, first) = self.count(at_header)?;
        let (header_end, second) =
            if problem == Problem::Roy { (header, 1) } else { self.count(at_header)? };
        let len = if problem == Problem::Monkeys { first.saturating_mul(second) } else { first };
        if len > MAX_VALUES || len % second != 0 {
            return Err((header_end, Some(case)));
        }

        let (mut values, mut zeros, mut last_line) = (Vec::new(), 0, 0);
        for index in 0..len {
            let (position, value) = self.number(at_header)?;
            if index == 0 {
                self.headers_end_lines.get_or_insert(position.line > header.line);
                self.watch_step(position.line > header_end.line, at_header)?;
            }
            let value = value.whole().filter(|_| problem != Problem::Roy).unwrap_or(value.kept());
            if problem == Problem::Monkeys {
                zeros =
                    if index % second == 0 { 0 } else { zeros } + u8::from(value == BigInt::ZERO);
                if zeros == 2 || (zeros == 0 && (index + 1) % second == 0) {
                    return Err((position, Some(case)));
                }
            }
            values.push(value);
            last_line = position.line;
        }
        self.watch_end(last_line, at_header)?;

        let solvers::Answer { value, reason } = match problem {
            Problem::Roy => solvers::roy(&values, self.options.precision.into()),
            Problem::Dima => solvers::dima(&values, second as usize),
            Problem::Monkeys => solvers::monkeys(&values, second as usize),
        };
        self.verdict.answers += &match self.options.format {
            Format::Text => format!("{value}\n"),
            Format::Jsonl => {
                format!("{{\"file\":\"-\",\"case\":{case},\"answer\":{value},{reason}}}\n")
            }
        };
        Ok(())
    }

    fn watch_step(&mut self, ends_line: bool, at_header: Fault) -> Result<(), Fault> {
        let is_lost = self.headers_end_lines == Some(true) && !ends_line;
        if is_lost && self.options.strict_lines {
            return Err(at_header);
        }
        self.notice(NoticeKind::LostStep, is_lost.then_some(at_header.0));
        Ok(())
    }

    /// Sees the line on which a case ends.
    fn watch_end(&mut self, line: u64, at_header @ (header, case): Fault) -> Result<(), Fault> {
        let next_line = self.next_value().map(|word| word.position.line);
        let goes_on = next_line == Some(line) && self.refused_cell().is_none();
        if case == Some(1) {
            self.cases_end_lines = header.line == line && next_line != Some(line);
        } else if self.cases_end_lines && header.line < line && goes_on {
            if self.options.strict_lines {
                return Err(at_header);
            }
            self.overrun = Some(header);
        }
        Ok(())
    }
}
