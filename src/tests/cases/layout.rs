//! Random schemas that are rich in counts, and inputs for them from a writer of their own. So the
//! text of every case is known, without any of the product's code.

use std::collections::HashMap;

use fastrand::Rng;

/// A count, as the schema spells it: a product of terms that [`Writer::values`] knows.
type Count = Vec<String>;

pub enum Part {
    /// Numbers, or else strings, of these names. Some are arrays.
    Line(Vec<(String, Option<Count>, bool)>),
    /// The index, the rounds, and the alternatives.
    Repeat(String, Count, Vec<Vec<Part>>),
    Tree(Count),
    Graph(Count),
}

/// `terms` are what a count may read here. `names` counts the names in use.
pub fn any_parts(rng: &mut Rng, mut terms: Vec<String>, depth: u8, names: &mut u32) -> Vec<Part> {
    let mut part = |rng: &mut Rng| {
        // Recent terms are preferred, since the constants come first.
        let term = |rng: &mut Rng, terms: &[String]| {
            terms[rng.usize(..terms.len()).max(rng.usize(..terms.len()))].clone()
        };
        let count = |rng: &mut Rng, terms: &[String]| -> Count {
            (0..1 + rng.u8(..4) / 3).map(|_| term(rng, terms)).collect()
        };
        match rng.u8(..12) {
            0 => Part::Tree(count(rng, &terms)),
            1 => Part::Graph(count(rng, &terms)),
            2..6 if depth > 0 => {
                *names += 1;
                let (index, rounds) = (format!("i{names}"), count(rng, &terms));
                let inner = [&terms[..], &vec![index.clone(); rng.usize(..2)]].concat();
                let bodies = 0..1 + rng.u8(..5) / 3;
                let bodies = bodies.map(|_| any_parts(rng, inner.clone(), depth - 1, names));
                Part::Repeat(index, rounds, bodies.collect())
            }
            _ => Part::Line(Vec::from_iter((0..rng.u8(..4)).map(|_| {
                *names += 1;
                let (name, is_string) = (format!("x{names}"), rng.u8(..4) == 0);
                let len = rng.bool().then(|| count(rng, &terms));
                terms.extend(match (&len, is_string) {
                    (None, false) => Some(name.clone()),
                    (Some(_), false) => rng.bool().then(|| format!("count({name},2)")),
                    (None, true) => Some(format!("len({name})")),
                    (Some(_), true) => None,
                });
                (name, len, is_string)
            }))),
        }
    };
    (0..rng.u8(1..5)).map(|_| part(rng)).collect()
}

pub fn schema_text(parts: &[Part]) -> String {
    let item = |(name, len, is_string): &(String, Option<Count>, bool)| {
        let len = len.as_ref().map_or(String::new(), |len| format!("[{}]", len.join("*")));
        format!("{name}{len}={}", if *is_string { r##"string(1..3, "#")"## } else { "0..3" })
    };
    let part = |part: &Part| match part {
        Part::Line(items) if items.is_empty() => "\"\"".into(),
        Part::Line(items) => items.iter().map(item).collect::<Vec<_>>().join(" "),
        Part::Tree(edges) => format!("tree(0..{})", edges.join("*")),
        Part::Graph(edges) => format!("graph(1..9, {}, multi){{ 7 }}", edges.join("*")),
        Part::Repeat(index, rounds, bodies) => {
            let body = |(tag, body): (usize, &Vec<Part>)| match bodies.len() {
                1 => schema_text(body),
                _ => format!("{tag}; {}", schema_text(body)),
            };
            let bodies: Vec<_> = bodies.iter().enumerate().map(body).collect();
            format!("repeat({index}=1..{}){{ {} }}", rounds.join("*"), bodies.join(" | "))
        }
    };
    parts.iter().map(part).collect::<Vec<_>>().join("; ")
}

#[derive(Default)]
pub struct Writer {
    /// By the spelling of a term. A constant is its own value.
    values: HashMap<String, usize>,
    lines: Vec<String>,
}

impl Writer {
    /// The lines of one input for `parts`.
    pub fn lines(&mut self, parts: &[Part], rng: &mut Rng) -> Vec<String> {
        self.write(parts, rng);
        std::mem::take(&mut self.lines)
    }

    fn count(&self, count: &Count) -> usize {
        count.iter().map(|term| term.parse().unwrap_or_else(|_| self.values[term])).product()
    }

    fn write(&mut self, parts: &[Part], rng: &mut Rng) {
        for part in parts {
            match part {
                Part::Line(items) => {
                    let mut tokens = Vec::new();
                    for (name, len, is_string) in items {
                        let len = len.as_ref().map_or(1, |len| self.count(len));
                        let values: Vec<_> =
                            (0..len).map(|_| rng.usize(usize::from(*is_string)..4)).collect();
                        let last = values.last().copied().unwrap_or(0);
                        let twos = values.iter().filter(|&&value| value == 2).count();
                        let terms =
                            [name.clone(), format!("len({name})"), format!("count({name},2)")];
                        self.values.extend(terms.into_iter().zip([last, last, twos]));
                        let spell = |value: usize| {
                            if *is_string { "#".repeat(value) } else { value.to_string() }
                        };
                        tokens.extend(values.into_iter().map(spell));
                    }
                    self.lines.push(tokens.join(" "));
                }
                Part::Tree(edges) => self.lines.extend(vec!["0 1".into(); self.count(edges)]),
                Part::Graph(edges) => self.lines.extend(vec!["1 2 7".into(); self.count(edges)]),
                Part::Repeat(index, rounds, bodies) => {
                    for round in 1..=self.count(rounds) {
                        self.values.insert(index.clone(), round);
                        let tag = rng.usize(..bodies.len());
                        self.lines.extend((bodies.len() > 1).then(|| tag.to_string()));
                        self.write(&bodies[tag], rng);
                    }
                }
            }
        }
    }
}
