//! Random tables of cases, with their schema, their text and every value. It shares nothing with
//! the product.

use std::collections::BTreeMap;

use fastrand::Rng;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;

use crate::tests::setup::pick;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(BigRational),
    Text(String),
}

/// Each name's values in one case.
pub type Case = BTreeMap<String, Vec<Value>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// From `-limit` to `limit`, both times 10^`places`.
    Number {
        limit: i128,
        places: u32,
    },
    /// From 0 or 1 to the table's `most`.
    Count {
        least: i128,
    },
    String,
    Line,
}

#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub kind: Kind,
    /// The name of its count, or `*`.
    pub count: Option<String>,
    /// Written as `int`, `decimal` or `string`.
    pub is_bare: bool,
}

pub enum Part {
    Line(Vec<Item>),
    Rows(String, Vec<Item>),
    /// Its vertices are from 0 to the count.
    Tree(String, Vec<Item>),
}

pub struct Table {
    pub parts: Vec<Part>,
    /// The greatest count.
    pub most: i128,
    /// What surrounds the parts in the schema.
    wrapper: [&'static str; 2],
    pub cases: Vec<Case>,
    /// The tokens of each line, with the head and the closing line.
    pub lines: Vec<Vec<String>>,
}

pub fn ratio(value: i128, places: u32) -> BigRational {
    BigRational::new(value.into(), BigInt::from(10).pow(places))
}

/// With exactly `places`, which must be enough.
pub fn fixed(value: &BigRational, places: u32) -> String {
    let digits = (value.abs() / ratio(1, places)).to_integer().to_string();
    let digits = format!("{digits:0>width$}", width = places as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places as usize);
    let (sign, point) =
        (if value.is_negative() { "-" } else { "" }, if places > 0 { "." } else { "" });
    format!("{sign}{whole}{point}{fraction}")
}

pub fn shortest(value: &BigRational) -> String {
    fixed(value, 36).trim_end_matches('0').trim_end_matches('.').into()
}

/// The fields for the edges of the tree that has so many others before it.
fn end_names(before: usize) -> [String; 2] {
    let number = if before > 0 { format!(" #{}", before + 1) } else { String::new() };
    ["u", "v"].map(|end| format!("edge.{end}{number}"))
}

impl Part {
    fn items(&self) -> impl Iterator<Item = (&Item, bool)> {
        let (Part::Line(items) | Part::Rows(_, items) | Part::Tree(_, items)) = self;
        items.iter().map(move |item| (item, item.count.is_some() || !matches!(self, Part::Line(_))))
    }
}

impl Table {
    /// Of about `size` tokens.
    pub fn random(rng: &mut Rng, size: usize) -> Table {
        let (has_strings, has_decimals) = (rng.u8(..3) == 0, rng.u8(..3) == 0);
        let (mut names, least) = (0, i128::from(rng.u8(..4) > 0));
        let mut item = |rng: &mut Rng, count: Option<&str>| {
            names += 1;
            let places = if has_decimals { pick(rng, &[0, 2, 2, 2, 7]) } else { 0 };
            let limit = pick(rng, &[3, 3, 999, 999, 99_999, 10i128.pow(9), 10i128.pow(13)]);
            let kind = match rng.u8(..12) {
                0..4 if has_strings => Kind::String,
                4 if places == 0 && rng.u8(..4) == 0 => {
                    Kind::Number { limit: 10i128.pow(19), places }
                }
                _ => Kind::Number { limit, places },
            };
            Item {
                name: format!("x{names}"),
                kind,
                count: count.map(String::from),
                is_bare: rng.u8(..4) == 0,
            }
        };
        let mut items = |rng: &mut Rng, len: usize| -> Vec<Item> {
            (0..len)
                .map(|_| {
                    let count = (rng.u8(..4) == 0).then_some("n");
                    item(rng, count)
                })
                .collect()
        };
        let count =
            Item { name: "n".into(), kind: Kind::Count { least }, count: None, is_bare: false };
        let len = rng.usize(..3);
        let mut parts = vec![Part::Line([vec![count], items(rng, len)].concat())];
        for _ in 0..rng.u8(..3) {
            let len = rng.usize(1..4);
            let mut own = items(rng, len);
            parts.push(match rng.u8(..10) {
                0..2 => Part::Rows("n".into(), own),
                2 => Part::Tree("n".into(), own),
                choice => {
                    let last = own.last_mut().unwrap();
                    match choice {
                        3 => last.count = Some("*".into()),
                        4 if has_strings => (last.kind, last.count) = (Kind::Line, None),
                        _ => last.count = Some("n".into()),
                    }
                    Part::Line(own)
                }
            });
        }
        let wrappers = [
            ["", ""],
            ["cases{ ", " }"],
            ["t=0..1e9; cases(t){ ", " }"],
            ["cases{ ", " } until -1 0"],
        ];
        let (most, wrapper) = (pick(rng, &[1, 3, 10, 10, 40, 300]), pick(rng, &wrappers));
        let mut table = Table { parts, most, wrapper, cases: Vec::new(), lines: Vec::new() };
        let (mut tokens, trims) = (0, rng.bool());
        while tokens < size {
            let first = table.lines.len();
            table.add_case(rng, size as i128 / 40 + 1, trims);
            tokens += table.lines[first..].iter().map(Vec::len).sum::<usize>();
        }
        if wrapper[0].starts_with('t') {
            table.lines.insert(0, vec![table.cases.len().to_string()]);
        } else if wrapper[1].ends_with('0') {
            table.lines.push(vec!["-1".into(), "0".into()]);
        }
        table
    }

    fn add_case(&mut self, rng: &mut Rng, longest: i128, trims: bool) {
        let (mut case, mut n) = (Case::new(), 0);
        self.items().for_each(|(item, _)| _ = case.insert(item.name.clone(), Vec::new()));
        let mut line = |rng: &mut Rng, items: &[Item], n: &mut i128, mut tokens: Vec<String>| {
            for item in items {
                let len = match item.count.as_deref() {
                    None => 1,
                    Some("*") => rng.i128(0..=self.most.min(longest)),
                    Some(_) => *n,
                };
                for _ in 0..len {
                    let value = match item.kind {
                        Kind::Count { least } => {
                            *n = rng.i128(least..=self.most.min(longest));
                            Value::Number(ratio(*n, 0))
                        }
                        Kind::Number { limit, places } => {
                            Value::Number(ratio(rng.i128(-limit..=limit), places))
                        }
                        Kind::String => Value::Text(letters(rng, 1, "ab01-#;\"\\")),
                        Kind::Line => Value::Text(letters(rng, 0, "a1  \\")),
                    };
                    tokens.extend(
                        Some(match (&value, item.kind) {
                            (Value::Number(it), Kind::Number { places, .. }) if !trims => {
                                fixed(it, places)
                            }
                            (Value::Number(it), _) => shortest(it),
                            (Value::Text(text), _) => text.clone(),
                        })
                        .filter(|token| !token.is_empty()),
                    );
                    case.get_mut(&item.name).unwrap().push(value);
                }
            }
            tokens
        };
        let (mut lines, mut trees) = (Vec::new(), Vec::new());
        for part in &self.parts {
            match part {
                Part::Line(items) => lines.push(line(rng, items, &mut n, Vec::new())),
                Part::Rows(_, items) => {
                    (0..n).for_each(|_| lines.push(line(rng, items, &mut n, Vec::new())))
                }
                Part::Tree(_, items) => {
                    let edges: Vec<_> = (1..=n).map(|child| [rng.i128(0..child), child]).collect();
                    for ends in &edges {
                        lines.push(line(rng, items, &mut n, ends.map(|it| it.to_string()).into()));
                    }
                    trees.push(edges);
                }
            }
        }
        for (tree, edges) in trees.iter().enumerate() {
            for (end, name) in end_names(tree).into_iter().enumerate() {
                case.insert(
                    name,
                    edges.iter().map(|it| Value::Number(ratio(it[end], 0))).collect(),
                );
            }
        }
        self.lines.extend(lines);
        self.cases.push(case);
    }

    /// Each item, and whether it is an array as a case ends.
    pub fn items(&self) -> impl Iterator<Item = (&Item, bool)> {
        self.parts.iter().flat_map(Part::items)
    }

    /// What a query prints if nothing is selected, and whether each is an array.
    pub fn fields(&self) -> Vec<(String, bool)> {
        let (mut fields, mut trees) = (Vec::new(), 0..);
        for part in &self.parts {
            if let Part::Tree(..) = part {
                fields.extend(end_names(trees.next().unwrap()).map(|name| (name, true)));
            }
            fields.extend(part.items().map(|(item, is_array)| (item.name.clone(), is_array)));
        }
        fields
    }

    pub fn has(&self, test: impl Fn(&Item) -> bool) -> bool {
        self.items().any(|(item, _)| test(item))
    }

    pub fn schema(&self) -> String {
        let item = |Item { name, kind, count, is_bare }: &Item| {
            let values = match *kind {
                Kind::Count { least } => format!("{least}..{}", self.most),
                Kind::Number { places: 0, .. } if *is_bare => "int".into(),
                Kind::Number { limit, places: 0 } => format!("-{limit}..{limit}"),
                Kind::Number { .. } if *is_bare => "decimal".into(),
                Kind::Number { limit, places } => {
                    format!("decimal(-{0}..{0}, {places})", shortest(&ratio(limit, places)))
                }
                Kind::String if *is_bare => "string".into(),
                Kind::String => r#"string(1..6, "ab01#;\"\\-")"#.into(),
                Kind::Line if *is_bare => "line".into(),
                Kind::Line => r#"line(0..6, "a1 \\")"#.into(),
            };
            format!(
                "{name}{}={values}",
                count.as_ref().map_or(String::new(), |it| format!("[{it}]"))
            )
        };
        let line = |items: &[Item]| items.iter().map(item).collect::<Vec<_>>().join(" ");
        let part = |part: &Part| match part {
            Part::Line(items) => line(items),
            Part::Rows(count, items) => format!("repeat({count}){{ {} }}", line(items)),
            Part::Tree(count, items) => format!("tree(0..{count}){{ {} }}", line(items)),
        };
        let parts: Vec<_> = self.parts.iter().map(part).collect();
        format!("{}{}{}", self.wrapper[0], parts.join("; "), self.wrapper[1])
    }

    /// As a judge wants it.
    pub fn valid_text(&self) -> String {
        self.lines.iter().map(|tokens| tokens.join(" ") + "\n").collect()
    }

    /// In some form in which people save it.
    pub fn saved_text(&self, rng: &mut Rng) -> String {
        let has_line = self.has(|item| item.kind == Kind::Line);
        let has_text = has_line || self.has(|item| item.kind == Kind::String);
        let keeps_empty_lines = has_line || self.has(|item| item.count.as_deref() == Some("*"));
        let line_end = pick(rng, &["\n", "\n", "\r\n", "\r"]);
        let gap = match () {
            () if has_line => " ",
            () if has_text => pick(rng, &[" ", " ", "\t", "  "]),
            () => pick(rng, &[" ", " ", "\t", ";", ", ", "\u{3000}"]),
        };
        let (oddity, mut text) =
            (pick(rng, &[u32::MAX, 50, 3]), String::from(pick(rng, &["", "\u{feff}"])));
        for tokens in &self.lines {
            let mut is_odd = || rng.u32(..oddity) == 0;
            let spelled = |token: &String| match token.parse::<u64>() {
                Ok(number) if !has_text && is_odd() => {
                    [format!("+{number}"), format!("{number}.00"), format!("{number}0e-1")]
                        [number as usize % 3]
                        .clone()
                }
                _ => token.clone(),
            };
            text += &tokens.iter().map(spelled).collect::<Vec<_>>().join(gap);
            text += if !has_line && is_odd() { " " } else { "" };
            text += line_end;
            if is_odd() && !keeps_empty_lines {
                text += line_end;
            }
            if is_odd() && !has_text {
                text += &format!("# 7 remarks{line_end}");
            }
        }
        if !keeps_empty_lines && rng.bool() {
            text.truncate(text.trim_end().len());
        }
        text
    }
}

fn letters(rng: &mut Rng, least: usize, alphabet: &str) -> String {
    (0..rng.usize(least..=6)).map(|_| char::from(pick(rng, alphabet.as_bytes()))).collect()
}
