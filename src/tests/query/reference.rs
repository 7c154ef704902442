//! Random questions about a table, and what `query` and `stats` must print for them.

use std::rc::Rc;

use fastrand::Rng;
use num_bigint::BigInt;
use num_rational::BigRational;
use serde_json::json;

use super::model::{Case, Item, Kind, Part, Table, Value, fixed, ratio, shortest};
use crate::tests::setup::pick;

/// Gives a case's value, from the case and its number. `None` if it has none.
type Formula<T> = Rc<dyn Fn(&Case, u64) -> Option<T>>;

enum Cell {
    One(Value),
    Many(Vec<Value>),
    Mean(BigRational),
    Truth(bool),
}

pub struct Request {
    /// `None` asks for every name.
    pub select: Option<String>,
    pub filter: Option<String>,
    fields: Vec<(String, Formula<Cell>)>,
    test: Formula<bool>,
}

fn numbers(case: &Case, name: &str) -> Vec<BigRational> {
    let number = |value: &Value| match value {
        Value::Number(number) => number.clone(),
        Value::Text(text) => ratio(text.len() as i128, 0),
    };
    case[name].iter().map(number).collect()
}

fn is_number(item: &Item) -> bool {
    matches!(item.kind, Kind::Number { .. } | Kind::Count { .. })
}

/// No product of two such numbers, nor any sum of those, overflows.
fn is_small(item: &Item) -> bool {
    matches!(item.kind, Kind::Number { limit: ..100_000, .. } | Kind::Count { .. })
}

/// An expression that gives a list of numbers: an array, or a term over arrays of the same rounds.
fn any_list(rng: &mut Rng, table: &Table) -> Option<(String, Formula<Vec<BigRational>>)> {
    let arrays: Vec<_> =
        table.items().filter(|it| it.1 && is_number(it.0)).map(|it| it.0).collect();
    let item = *rng.choice(&arrays)?;
    let name = item.name.clone();
    let beside = table.parts.iter().find_map(|part| match part {
        Part::Rows(_, items) | Part::Tree(_, items) if items.iter().any(|it| it.name == name) => {
            items.iter().find(|it| is_small(it) && it.count.is_none() && item.count.is_none())
        }
        _ => None,
    });
    let other = beside.unwrap_or(item).name.clone();
    Some(match rng.u8(..4) {
        0 if is_small(item) => (
            format!("{name}*{other}-n"),
            Rc::new(move |case: &Case, _| {
                let n = numbers(case, "n").remove(0);
                Some(
                    numbers(case, &name)
                        .iter()
                        .zip(numbers(case, &other))
                        .map(|(a, b)| a * b - &n)
                        .collect(),
                )
            }),
        ),
        _ => (name.clone(), Rc::new(move |case: &Case, _| Some(numbers(case, &name)))),
    })
}

fn any_number(rng: &mut Rng, table: &Table, depth: u8) -> (String, Formula<BigRational>) {
    let (item, is_array) = pick(rng, &table.items().collect::<Vec<_>>());
    let name = item.name.clone();
    match (rng.u8(..12), any_list(rng, table)) {
        (0, _) => ("case".into(), Rc::new(|_, number| Some(ratio(number.into(), 0)))),
        (1..3, _) if depth > 0 => {
            let [(a, left), (b, right)] = [(); 2].map(|()| any_number(rng, table, depth - 1));
            (
                format!("abs({a}-{b})"),
                Rc::new(move |case, number| {
                    Some(num_traits::Signed::abs(&(left(case, number)? - right(case, number)?)))
                }),
            )
        }
        (3..9, Some((text, list))) => {
            let function = pick(rng, &["sum", "sum", "min", "max"]);
            (
                format!("{function}({text})"),
                Rc::new(move |case, number| {
                    let values = list(case, number)?.into_iter();
                    match function {
                        "sum" => Some(values.sum()),
                        "min" => values.min(),
                        _ => values.max(),
                    }
                }),
            )
        }
        _ if is_array && is_number(item) && rng.bool() => (
            format!("count({name}, 2)"),
            Rc::new(move |case, _| {
                Some(ratio(
                    numbers(case, &name).iter().filter(|&it| *it == ratio(2, 0)).count() as i128,
                    0,
                ))
            }),
        ),
        _ if is_array => (
            format!("len({name})"),
            Rc::new(move |case, _| Some(ratio(case[&name].len() as i128, 0))),
        ),
        _ => {
            let text = if is_number(item) { name.clone() } else { format!("len({name})") };
            (text, Rc::new(move |case, _| numbers(case, &name).pop()))
        }
    }
}

fn any_test(rng: &mut Rng, table: &Table) -> (String, Formula<bool>) {
    let ((text, number), limit) = (any_number(rng, table, 1), rng.i128(0..6));
    let is_less = rng.bool();
    let text = format!("{text}{}{limit}", if is_less { "<" } else { ">=" });
    (text, Rc::new(move |case, at| Some((number(case, at)? < ratio(limit, 0)) == is_less)))
}

fn whole((name, is_array): (String, bool)) -> (String, Formula<Cell>) {
    let text = name.clone();
    let cell = move |case: &Case, _| match is_array {
        true => Some(Cell::Many(case[&name].clone())),
        false => Some(Cell::One(case[&name][0].clone())),
    };
    (text, Rc::new(cell))
}

fn any_field(rng: &mut Rng, table: &Table) -> (String, Formula<Cell>) {
    match (rng.u8(..8), any_list(rng, table)) {
        (0..2, _) => {
            let (item, is_array) = pick(rng, &table.items().collect::<Vec<_>>());
            whole((item.name.clone(), is_array))
        }
        (2, Some((text, list))) => (
            format!("mean({text})"),
            Rc::new(move |case, number| {
                let values = list(case, number).filter(|values| !values.is_empty())?;
                Some(Cell::Mean(values.iter().sum::<BigRational>() / BigInt::from(values.len())))
            }),
        ),
        (3, _) => {
            let (text, test) = any_test(rng, table);
            (text, Rc::new(move |case, number| test(case, number).map(Cell::Truth)))
        }
        _ => {
            let (text, value) = any_number(rng, table, 1);
            (
                text,
                Rc::new(move |case, number| Some(Cell::One(Value::Number(value(case, number)?)))),
            )
        }
    }
}

impl Request {
    pub fn random(rng: &mut Rng, table: &Table) -> Request {
        let (filter, test) = match rng.u8(..3) {
            0 => Some(any_test(rng, table)).map(|(text, test)| (Some(text), test)).unwrap(),
            _ => (None, Rc::new(|_: &Case, _| Some(true)) as Formula<bool>),
        };
        if rng.u8(..6) == 0 {
            let fields = table.fields().into_iter().map(whole).collect();
            return Request { select: None, filter, fields, test };
        }
        let (mut texts, mut fields) = (Vec::new(), Vec::new());
        for number in 0..rng.u8(1..4) {
            let (text, cell) = any_field(rng, table);
            texts.push(format!("f{number}={text}"));
            fields.push((format!("f{number}"), cell));
        }
        Request { select: Some(texts.join(", ")), filter, fields, test }
    }

    /// The lines, and the number of the first case for which something has no value.
    pub fn lines(&self, table: &Table, is_json: bool, precision: u8) -> (String, Option<u64>) {
        let one = |value: &Value| match value {
            Value::Number(number) => shortest(number),
            Value::Text(text) if is_json => json!(text).to_string(),
            Value::Text(text) => text.replace('\\', "\\\\"),
        };
        let text = |cell: Cell| match cell {
            Cell::One(value) => one(&value),
            Cell::Many(all) if is_json => {
                format!("[{}]", all.iter().map(one).collect::<Vec<_>>().join(","))
            }
            Cell::Many(all) => all.iter().map(one).collect::<Vec<_>>().join(" "),
            Cell::Mean(mean) => fixed(&rounded(&mean, precision.into()), precision.into()),
            Cell::Truth(holds) => holds.to_string(),
        };
        let line = |case: &Case, number: u64| {
            if !(self.test)(case, number)? {
                return Some(String::new());
            }
            let field = |(name, cell): &(String, Formula<Cell>)| {
                let key = if is_json { format!("\"{name}\":") } else { String::new() };
                Some(key + &text(cell(case, number)?))
            };
            let fields = self.fields.iter().map(field).collect::<Option<Vec<_>>>()?;
            Some(match is_json {
                true => format!("{{\"file\":\"-\",\"case\":{number},{}}}\n", fields.join(",")),
                false => fields.join("\t") + "\n",
            })
        };
        let mut lines = String::new();
        for (case, number) in table.cases.iter().zip(1..) {
            match line(case, number) {
                Some(line) => lines += &line,
                None => return (lines, Some(number)),
            }
        }
        (lines, None)
    }
}

/// Half to even.
fn rounded(value: &BigRational, places: u32) -> BigRational {
    let units = value / ratio(1, places);
    let (low, rest) = (units.floor(), &units - units.floor());
    let is_odd = low.to_integer() % 2 != BigInt::ZERO;
    let goes_up = rest > ratio(5, 1) || rest == ratio(5, 1) && is_odd;
    (low + ratio(goes_up.into(), 0)) * ratio(1, places)
}

/// The line of `stats --format jsonl` for each item of the cases.
pub fn stats_lines(table: &Table) -> Vec<String> {
    let line = |(item, _): (&Item, bool)| {
        let bounds = match item.kind {
            Kind::Count { least } => [least, table.most].map(|it| Some(ratio(it, 0))),
            Kind::Number { .. } if item.is_bare => [None, None],
            Kind::Number { limit, places } => [-limit, limit].map(|it| Some(ratio(it, places))),
            kind => [
                Some(ratio((kind == Kind::String).into(), 0)),
                (!item.is_bare).then(|| ratio(6, 0)),
            ],
        };
        let all = table.cases.iter().zip(1u64..);
        let all = all.flat_map(|(case, number)| {
            numbers(case, &item.name).into_iter().map(move |it| (it, number))
        });
        let greatest = all.clone().max_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
        let [least, greatest] = [(all.min(), &bounds[0]), (greatest, &bounds[1])].map(|(extreme, bound)| {
            let (value, case) = extreme.unzip();
            let status = bound.as_ref().map(|it| if Some(it) == value.as_ref() { "reached" } else { "not reached" });
            let [value, bound] = [&value, bound].map(|it| it.as_ref().map_or("null".into(), shortest));
            let (file, case, status) = (json!(case.map(|_| "-")), json!(case), json!(status));
            format!(r#"{{"value":{value},"file":{file},"case":{case},"bound":{bound},"status":{status}}}"#)
        });
        let name = if is_number(item) { item.name.clone() } else { format!("len({})", item.name) };
        format!(r#"{{"name":"{name}","least":{least},"greatest":{greatest}}}"#)
    };
    table.items().map(line).collect()
}
