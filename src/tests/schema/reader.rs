//! The plainest reader of an input by a schema. It holds everything, and can also invent the tokens
//! that it reads, which gives an example of the schema.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::definitions::{is_balanced, is_convex, is_graph, is_prime};
use super::model::{Count, End, Expr, Header, Item, Kind, Node, Schema, Test, each_node};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Number(i128),
    Text(String),
}

/// Why an expression has no value.
#[derive(PartialEq)]
enum NoValue {
    Outside,
    Error,
}

/// The values of each name in one round, with the subscript of the first.
type Round = BTreeMap<String, (i128, Vec<Value>)>;

struct Reader<'a> {
    /// With this, `text` grows by what is asked of it.
    rng: Option<&'a mut Rng>,
    text: String,
    at: usize,
    /// The input, and the current round of each open block.
    rounds: Vec<Round>,
    /// The current, first and last value of each index.
    indices: BTreeMap<String, [i128; 3]>,
    /// The latest value that a `let` has given each name.
    lets: BTreeMap<String, i128>,
}

impl Schema {
    pub fn accepts(&self, text: &str) -> bool {
        self.read(text, None).is_some()
    }

    /// One try at a valid input.
    pub fn invent(&self, rng: &mut Rng) -> Option<String> {
        self.read("", Some(rng))
    }

    fn read(&self, text: &str, rng: Option<&mut Rng>) -> Option<String> {
        let (rounds, indices, lets) = (vec![Round::new()], BTreeMap::new(), BTreeMap::new());
        let mut reader = Reader { rng, text: text.into(), at: 0, rounds, indices, lets };
        reader.nodes(&self.nodes)?;
        (reader.at == reader.text.len()).then_some(reader.text)
    }
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

impl Reader<'_> {
    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(items) => {
                items.iter().try_for_each(|item| self.item(item))?;
                self.expect("\n")
            }
            Node::Items(items) => items.iter().try_for_each(|item| self.item(item)),
            Node::Where { test, is_stated } => {
                require(!is_stated.get() || self.test(test) == Ok(true))
            }
            Node::Block(header, alternatives) => self.block(header, alternatives),
        })
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.text += if self.rng.is_some() { text } else { "" };
        require(self.text[self.at..].starts_with(text)).map(|()| self.at += text.len())
    }

    fn is_within_line(&self) -> bool {
        self.at > 0 && !self.text[..self.at].ends_with('\n')
    }

    fn is_at_line_end(&self) -> bool {
        self.text[self.at..].starts_with('\n')
    }

    fn token(&mut self, invent: impl FnOnce(&mut Rng) -> String) -> Option<String> {
        self.text_before(&[' ', '\n'], invent)
    }

    /// At least one character, after a space unless the line starts here.
    fn text_before(
        &mut self,
        ends: &[char],
        invent: impl FnOnce(&mut Rng) -> String,
    ) -> Option<String> {
        if self.is_within_line() {
            self.expect(" ")?;
        }
        self.text += &self.rng.as_deref_mut().map(invent).unwrap_or_default();
        let token = self.text[self.at..].split(ends).next()?.to_owned();
        self.at += token.len();
        require(!token.is_empty()).map(|()| token)
    }

    /// A number times 10^`places`.
    fn number(&mut self, low: i128, high: i128, places: u32) -> Option<i128> {
        let unit = 10i128.pow(places);
        let spell = |value: i128, shown: usize| {
            let digits = format!("{:01$}", value.abs(), places as usize + 1);
            let (whole, fraction) = digits.split_at(digits.len() - places as usize);
            let (sign, point) =
                (if value < 0 { "-" } else { "" }, if shown > 0 { "." } else { "" });
            format!("{sign}{whole}{point}{}", &fraction[..shown])
        };
        let range = low * unit..=high * unit;
        require(!range.is_empty())?;
        let token = self.token(|rng| spell(rng.i128(range.clone()), places as usize))?;
        let shown = token.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let missing = places.checked_sub(shown as u32)?;
        let value = token.replace('.', "").parse::<i128>().ok()? * 10i128.pow(missing);
        require(range.contains(&value) && spell(value, shown) == token).map(|()| value)
    }

    fn string(
        &mut self,
        lens: RangeInclusive<i128>,
        letters: &str,
        ends: &[char],
    ) -> Option<String> {
        require(!lens.is_empty())?;
        let len = self.rng.as_mut().map(|rng| rng.i128(lens.clone()));
        let letter = |rng: &mut Rng| letters.as_bytes()[rng.usize(..letters.len())] as char;
        let text = match len.map_or(self.is_at_line_end(), |len| len == 0) {
            true => String::new(),
            false => {
                self.text_before(ends, |rng| (0..len.unwrap_or(0)).map(|_| letter(rng)).collect())?
            }
        };
        let is_spelled = text.chars().all(|letter| letters.contains(letter));
        require(is_spelled && lens.contains(&(text.len() as i128))).map(|()| text)
    }

    fn value(&mut self, kind: &Kind) -> Option<Value> {
        let of = |expr| self.expr(expr).ok();
        Some(match kind {
            Kind::Integer(low, high) => Value::Number(self.number(of(low)?, of(high)?, 0)?),
            Kind::Formula(value) => Value::Number(self.number(of(value)?, of(value)?, 0)?),
            Kind::Decimal(low, high, places) => {
                Value::Number(self.number(*low, of(high)?, *places)?)
            }
            Kind::String(low, high, letters) => {
                Value::Text(self.string(of(low)?.max(1)..=of(high)?, letters, &[' ', '\n'])?)
            }
            Kind::Line(low, high, letters) => {
                let lens = of(low)?.max(0)..=of(high)?;
                // After an item, an empty one may keep its space.
                self.at +=
                    usize::from(self.is_within_line() && self.text[self.at..].starts_with(" \n"));
                Value::Text(self.string(lens, letters, &['\n'])?)
            }
            Kind::Same(name) => {
                let Value::Text(earlier) = self.values(name).1[0].clone() else { return None };
                Value::Text(self.token(|_| earlier.clone()).filter(|token| *token == earlier)?)
            }
            Kind::Let(_) | Kind::Block(..) => unreachable!("these have no token of their own"),
            Kind::Word(words) | Kind::Regex(_, words) => {
                let token = self.token(|rng| words[rng.usize(..words.len())].into())?;
                Value::Text(words.contains(&&*token).then_some(token)?)
            }
            Kind::Fixed(fixed) => {
                Value::Text(self.token(|_| (*fixed).into()).filter(|token| token == fixed)?)
            }
        })
    }

    /// Calls `each` for every subscript, and returns the first.
    fn count(
        &mut self,
        count: &Count,
        mut each: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<i128> {
        let (index, first, last) = match count {
            Count::Plain(count) => ("", 1, self.expr(count).ok().filter(|&count| count >= 0)?),
            Count::Indexed(index, first, last) => (index.as_str(), *first, self.expr(last).ok()?),
            Count::RestOfLine => match &mut self.rng {
                Some(rng) => ("", 1, rng.i128(0..=3)),
                None => {
                    let rest = self.text[self.at..].split('\n').next()?;
                    ("", 1, rest.split_whitespace().count() as i128)
                }
            },
        };
        self.indices.insert(index.into(), [first, first, last]);
        for subscript in first..=last {
            self.indices.insert(index.into(), [subscript, first, last]);
            each(self)?;
        }
        Some(first)
    }

    fn item(&mut self, item: &Item) -> Option<()> {
        match &item.kind {
            Kind::Block(header, alternatives) => return self.block(header, alternatives),
            Kind::Let(value) => {
                let value = self.expr(value).ok()?;
                self.lets.insert(item.name.clone(), value);
                return Some(());
            }
            _ => {}
        }
        let mut values = Vec::new();
        let mut read = |reader: &mut Self| reader.value(&item.kind).map(|value| values.push(value));
        let first = match &item.count {
            Some(count) => self.count(count, read)?,
            None => read(self).map(|()| 1)?,
        };
        self.rounds.last_mut()?.insert(item.name.clone(), (first, values));
        Some(())
    }

    fn block(&mut self, header: &Header, alternatives: &[Vec<Node>]) -> Option<()> {
        let first = match header {
            Header::Repeat(Count::Indexed(_, first, _))
            | Header::Inline(Count::Indexed(_, first, _)) => *first,
            _ => 1,
        };
        let outer = self.rounds.last_mut()?;
        for nodes in alternatives {
            each_node(nodes, &mut |node| {
                let names = node.items().iter().map(|item| item.name.clone());
                outer.extend(names.map(|name| (name, (first, Vec::new()))));
            });
        }
        let round = |reader: &mut Self| reader.round(alternatives);
        match header {
            Header::Repeat(count) | Header::Inline(count) => self.count(count, round).map(drop),
            Header::If(test) => {
                let taken = usize::from(!self.test(test).ok()?);
                self.round(&alternatives[taken..=taken])
            }
            Header::Cases(End::Counted(name)) => {
                self.count(&Count::Plain(Expr::Name(name.clone())), round).map(drop)
            }
            Header::Cases(end) => {
                let closing =
                    if let End::Line(line) = end { format!("{line}\n") } else { String::new() };
                let mut cases = 0;
                while match (&mut self.rng, &self.text[self.at..]) {
                    (Some(rng), _) => cases == 0 || rng.bool(),
                    (None, rest) if closing.is_empty() => cases == 0 || !rest.is_empty(),
                    (None, rest) => !rest.starts_with(&closing),
                } {
                    let start = self.at;
                    round(self)?;
                    let tokens =
                        self.text[start..].split_whitespace().zip(closing.split_whitespace());
                    // To a solution, `1.00` is the `1` of the closing line.
                    let differs = |(own, closing): (&str, &str)| match own.split_once('.') {
                        Some((whole, places)) if places.bytes().all(|it| it == b'0') => {
                            whole != closing
                        }
                        _ => own != closing,
                    };
                    // While inventing, the text ends with this case, and whatever follows may match.
                    require(closing.is_empty() || tokens.into_iter().any(differs))?;
                    cases += 1;
                }
                self.expect(&closing)
            }
            Header::Graph { first, last, edges, options } => {
                let (first, last) = (*first, self.expr(last).ok()?);
                let count =
                    edges.as_ref().map_or(Some(last - first), |edges| self.expr(edges).ok())?;
                require(count >= 0)?;
                let mut pairs = Vec::new();
                for _ in 0..count {
                    pairs.push((self.number(first, last, 0)?, self.number(first, last, 0)?));
                    round(self)?;
                }
                let options = [&options[..], if edges.is_some() { &[] } else { &["connected"] }];
                require(is_graph(first..=last, &pairs, &options.concat()))
            }
        }
    }

    fn round(&mut self, alternatives: &[Vec<Node>]) -> Option<()> {
        let has_tag = |nodes: &&Vec<Node>| match &nodes[0] {
            Node::Line(items) => {
                matches!(items[0].kind, Kind::Fixed(tag) if self.text[self.at..].starts_with(tag))
            }
            _ => false,
        };
        let nodes = match alternatives {
            [only] => only,
            _ if self.rng.is_none() => alternatives.iter().find(has_tag)?,
            _ => &alternatives[self.rng.as_mut()?.usize(..alternatives.len())],
        };
        self.rounds.push(Round::new());
        self.nodes(nodes)?;
        for (name, (_, values)) in self.rounds.pop()? {
            self.rounds.last_mut()?.entry(name).or_default().1.extend(values);
        }
        Some(())
    }

    fn values(&self, name: &str) -> &(i128, Vec<Value>) {
        self.rounds.iter().rev().find_map(|round| round.get(name)).expect("the name has been read")
    }

    fn numbers(&self, name: &str) -> impl Iterator<Item = i128> {
        self.values(name).1.iter().map(|value| match value {
            Value::Number(number) => *number,
            Value::Text(text) => text.len() as i128,
        })
    }

    fn expr(&self, expr: &Expr) -> Result<i128, NoValue> {
        let value = match expr {
            Expr::Number(number) => Some(*number),
            Expr::Name(name) => {
                let index = self.indices.get(name).map(|index| index[0]);
                index.or(self.lets.get(name).copied()).or_else(|| self.numbers(name).next())
            }
            Expr::Element(name, index, offset) => {
                let before = usize::try_from(self.indices[index][0] + offset - self.values(name).0);
                return before
                    .ok()
                    .and_then(|before| self.numbers(name).nth(before))
                    .ok_or(NoValue::Outside);
            }
            Expr::Binary(operator, pair) => {
                match (*operator, self.expr(&pair[0])?, self.expr(&pair[1])?) {
                    ("+", a, b) => Some(a + b),
                    ("-", a, b) => Some(a - b),
                    ("*", a, b) => Some(a * b),
                    ("min", a, b) => Some(a.min(b)),
                    ("max", a, b) => Some(a.max(b)),
                    ("gcd", a, b) => {
                        (1..=a.abs().max(b.abs())).rfind(|d| a % d == 0 && b % d == 0).or(Some(0))
                    }
                    (_, _, 0) => None,
                    (operator, a, b) => {
                        let quotient = (a * b.signum()).div_euclid(b.abs());
                        Some(if operator == "/" { quotient } else { a - quotient * b })
                    }
                }
            }
            Expr::Call("min", name) => self.numbers(name).min(),
            Expr::Call("max", name) => self.numbers(name).max(),
            Expr::Call("product", name) => Some(self.numbers(name).product()),
            Expr::Call("len", name) => Some(self.numbers(name).count() as i128),
            Expr::Call(_, name) | Expr::SumOfLengths(name) => Some(self.numbers(name).sum()),
            Expr::Count(name, wanted) => {
                let wanted = self.expr(wanted)?;
                Some(self.numbers(name).filter(|&value| value == wanted).count() as i128)
            }
            Expr::SumOfProducts(a, b) => {
                Some(self.numbers(a).zip(self.numbers(b)).map(|(a, b)| a * b).sum())
            }
            Expr::Letters { name, letter, .. } => {
                let count = |value: &Value| {
                    if let Value::Text(text) = value { text.matches(*letter).count() } else { 0 }
                };
                Some(self.values(name).1.iter().map(count).sum::<usize>() as i128)
            }
        };
        value.ok_or(NoValue::Error)
    }

    fn test(&mut self, test: &Test) -> Result<bool, NoValue> {
        Ok(match test {
            Test::Compare(comparison, left, right) => {
                compare(comparison, self.expr(left)?, self.expr(right)?)
            }
            Test::Mean(comparison, name, other) => match self.numbers(name).count() as i128 {
                0 => return Err(NoValue::Error),
                len => compare(comparison, self.numbers(name).sum(), self.expr(other)? * len),
            },
            Test::Call("prime", names) => is_prime(self.expr(&Expr::Name(names[0].clone()))?),
            Test::Call("balanced", names) => {
                matches!(&self.values(&names[0]).1[0], Value::Text(text) if is_balanced(text))
            }
            Test::Call("convex", names) => {
                is_convex(&self.numbers(&names[0]).zip(self.numbers(&names[1])).collect::<Vec<_>>())
            }
            Test::IsWord(name, word) => self.values(name).1 == [Value::Text((*word).into())],
            Test::Or(pair) => self.test(&pair[0])? || self.test(&pair[1])?,
            Test::Not(test) => !self.test(test)?,
            Test::Call("sorted", names) => self.values(&names[0]).1.is_sorted(),
            Test::Call("increasing", names) => self.values(&names[0]).1.is_sorted_by(|a, b| a < b),
            Test::Call(_, names) => {
                let len = self.values(&names[0]).1.len();
                let row =
                    |at| names.iter().map(|name| &self.values(name).1[at]).collect::<Vec<&Value>>();
                (0..len).map(row).collect::<BTreeSet<_>>().len() == len
            }
            Test::Each(index, test) => {
                let [_, first, last] = self.indices[index];
                for subscript in first..=last {
                    self.indices.insert(index.clone(), [subscript, first, last]);
                    match self.test(test) {
                        Ok(true) | Err(NoValue::Outside) => {}
                        result => return result,
                    }
                }
                true
            }
        })
    }
}

fn compare(comparison: &str, a: i128, b: i128) -> bool {
    let results = [
        ("==", a == b),
        ("!=", a != b),
        ("<", a < b),
        ("<=", a <= b),
        (">", a > b),
        (">=", a >= b),
    ];
    results.contains(&(comparison, true))
}
