//! Works out once how a schema's input is read, and what has to be done with each item.

use std::collections::BTreeSet;

use super::alphabet::Alphabet;
use super::batch::Shape;
use super::sink::Demand;
use super::tape::{Grammar, Stops, Syntax, exact_value};
use super::walk::Steps;
use crate::schema::ir::extent::Extents;
use crate::schema::{
    BlockId, BoolExpr, CasesEnd, Comparison, Condition, Expr, IdVec, Item, ItemId, Kind, Node,
    ROOT, Schema, State, Use, ValueType, VariableId,
};
use crate::simd::Backend;
use crate::tokenize::WordRules;
use crate::tokenize::dialect::{Comma, Dialect};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Manner {
    /// As a judge reads. `multi` allows several whole inputs.
    Strict { multi: bool },
    /// Each line must have its tokens, unless `strict_lines` is off. A number must be one, and no
    /// count may be below its least value. Nothing else is checked.
    Lenient { dialect: Dialect, strict_lines: bool, skip_lines: u64 },
}

pub(crate) struct Plan<'a> {
    pub schema: &'a Schema,
    pub syntax: Syntax,
    pub(super) steps: Steps<'a>,
    pub(super) demand: Demand<'a>,
    pub(super) items: IdVec<ItemId, ItemPlan>,
    /// For each block whose rounds can be read in batches, how they lie in the text.
    pub(super) shapes: IdVec<BlockId, Option<Shape>>,
    /// The blocks that lenient reading skips, since they take no input and set nothing it needs.
    pub(super) is_idle: IdVec<BlockId, bool>,
    pub(super) is_strict: bool,
    /// Whether one whole input may follow another.
    pub(super) allows_many_inputs: bool,
    /// Whether some item takes the rest of its line, so that lines cannot be ignored.
    pub(super) needs_lines: bool,
    /// What lenient reading must find before it starts a case.
    pub(super) opening: Opening,
    /// The values, times 10^18, of the closing line's tokens, where those are compared by value.
    pub(super) closing_values: Vec<Option<i128>>,
    /// `None` if everything is evaluated.
    uses: Option<Vec<Use>>,
    manner: Manner,
}

#[derive(Clone, Default)]
pub(super) struct ItemPlan {
    /// Its values go to the state or to the sink. For a string, at least its length does.
    pub is_read: bool,
    pub is_shown: bool,
    /// An expression or the sink reads a string's length, or its characters.
    pub reads_len: bool,
    pub holds_text: bool,
    pub evaluates_bounds: bool,
    /// For lenient reading: the least value of a count.
    pub least: Option<i128>,
    /// It counts the cases.
    pub is_counter: bool,
    /// A word or a fixed token that is always an integer.
    pub is_integer: bool,
    /// A `line` or an `a[*]` that cannot be empty, so that blank lines before it mean nothing.
    pub skips_empty_lines: bool,
    /// A token whose bounds suggest that it may be empty, which it cannot be.
    pub seems_optional: bool,
    /// For strict reading: which bytes a string may hold.
    pub alphabet: Option<Box<Alphabet>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opening {
    Token,
    /// A line that is not empty, though it may have only blanks.
    Text,
    AnyLine,
}

impl<'a> Plan<'a> {
    pub fn new(schema: &'a Schema, manner: Manner, backend: Backend, demand: Demand<'a>) -> Self {
        let (items, is_strict) = (schema.items(), matches!(manner, Manner::Strict { .. }));
        let uses = (!is_strict).then(|| {
            let is_shown =
                |item: &&&Item| item.variable.is_some_and(|id| demand.shown.contains(&id));
            let shown = items.iter().filter(is_shown);
            // The bounds of a `let` are its value.
            let bounds = shown.filter(|item| demand.bounds || !item.is_written);
            bounds.flat_map(|item| item.kind.uses()).chain(demand.uses.iter().copied()).collect()
        });
        let needed = uses.as_ref().map(|uses: &Vec<Use>| schema.needed_with_counts(uses));
        let extents = schema.stated_extents();
        let mut plans: IdVec<ItemId, _> = items
            .iter()
            .map(|item| ItemPlan::new(schema, item, &extents, needed.as_ref(), &demand))
            .collect();
        if !is_strict {
            find_least_values(schema, &items, &extents, &mut plans);
        }
        let needs_lines = items.iter().any(|item| item.takes_rest_of_line());
        let sees_empty_lines = needs_lines || plans.iter().any(|plan| plan.seems_optional);
        let is_decimal = |item: &&Item| matches!(item.kind, Kind::Number { places: 1.., .. });
        let has_decimals = items.iter().any(is_decimal);
        let mut rules = WordRules { is_strict, has_commas: false, has_decimals };
        let syntax = match manner {
            Manner::Strict { .. } => {
                let (grammar, stops) = (Grammar::Words(rules), Stops::Strict);
                Syntax { backend, grammar, stops, skip_lines: 0, checks_cells: false }
            }
            Manner::Lenient { dialect, strict_lines, skip_lines } => {
                rules.has_commas = dialect.comma == Some(Comma::Separator);
                let (grammar, has_cells) = match schema.has_only_numbers() {
                    true => (Grammar::Dialect(dialect), true),
                    false => (
                        Grammar::Words(rules),
                        rules.has_commas && !items.iter().any(|it| it.is_line()),
                    ),
                };
                let stops = match strict_lines || needs_lines {
                    true if sees_empty_lines => Stops::LineEnds,
                    true => Stops::AfterTokens,
                    false => Stops::None,
                };
                Syntax {
                    backend,
                    grammar,
                    stops,
                    skip_lines,
                    checks_cells: strict_lines && has_cells,
                }
            }
        };
        let steps = Steps::new(schema);
        let mut plan = Plan {
            schema,
            syntax,
            steps: if is_strict { steps } else { steps.with_named_ends() },
            demand,
            items: plans,
            shapes: IdVec::filled(None, schema.block_count),
            is_idle: IdVec::filled(false, schema.block_count),
            is_strict,
            allows_many_inputs: match manner {
                Manner::Strict { multi } => multi,
                Manner::Lenient { .. } => schema.cases.is_none(),
            },
            needs_lines,
            opening: Opening::Token,
            closing_values: Vec::new(),
            uses,
            manner,
        };
        plan.find_shapes();
        plan.look_at_cases(sees_empty_lines && syntax.stops != Stops::None);
        plan
    }

    /// A plan for the same tapes that demands nothing, and so only finds the cases.
    pub fn for_framing(&self) -> Plan<'a> {
        Plan::new(self.schema, self.manner, self.syntax.backend, Demand::default())
    }

    pub(super) fn new_state(&self) -> State<'a> {
        match &self.uses {
            Some(uses) => State::for_uses(self.schema, uses),
            None => State::new(self.schema),
        }
    }

    /// Whether the state has the values of `uses`.
    pub(super) fn keeps(&self, uses: &[Use]) -> bool {
        self.uses.as_ref().is_none_or(|own| {
            let needed = self.schema.needed_with_counts(own);
            uses.iter().all(|used| needed.contains(used))
        })
    }

    pub(super) fn is_dialect(&self) -> bool {
        matches!(self.syntax.grammar, Grammar::Dialect(_))
    }

    pub(super) fn is_watched(&self, condition: &Condition) -> bool {
        self.demand.conditions.iter().any(|&own| std::ptr::eq(own, condition))
    }

    /// Whether a case can be read without those before it, given the head.
    pub fn has_independent_cases(&self) -> bool {
        self.uses.as_ref().is_some_and(|uses| !self.schema.reads_earlier_cases(uses))
    }

    fn find_shapes(&mut self) {
        let schema = self.schema;
        let mut blocks: Vec<_> = schema.cases.iter().map(|cases| (&cases.body, false)).collect();
        schema.each_node(&mut |node| match node {
            Node::Repeat(_, body) => blocks.push((body, false)),
            Node::Graph(graph) => blocks.push((&graph.body, true)),
            _ => {}
        });
        for (block, has_vertices) in blocks {
            let mut is_idle = !self.is_strict && !has_vertices;
            block.each_node(&mut |node| {
                is_idle &= match node {
                    Node::Where(condition) => !self.is_watched(condition),
                    Node::Let(item) => !self.items[item.id].is_read,
                    _ => matches!(node, Node::Repeat(..) | Node::If(_)),
                }
            });
            self.is_idle[block.id] = is_idle;
            if let [only] = &block.alternatives[..] {
                self.shapes[block.id] = Shape::of(self, &only.nodes, has_vertices);
            }
        }
        if schema.cases.is_none() && self.allows_many_inputs {
            self.shapes[ROOT] = Shape::of(self, &schema.head, false);
        }
    }

    fn look_at_cases(&mut self, sees_empty_lines: bool) {
        let cases = self.schema.cases.as_ref();
        let nodes = cases.map_or(&self.schema.head, |cases| &cases.body.alternatives[0].nodes);
        let takes_input = |node: &&Node| !matches!(node, Node::Let(_) | Node::Where(_));
        let first = nodes.iter().find(takes_input).and_then(|node| node.items().first());
        self.opening = match first.map(|item| (item, &self.items[item.id])) {
            _ if !sees_empty_lines => Opening::Token,
            Some((item, plan)) if plan.skips_empty_lines && item.is_line() => Opening::Text,
            Some((_, plan)) if plan.skips_empty_lines => Opening::Token,
            Some((_, plan)) if plan.seems_optional => Opening::AnyLine,
            Some((item, _)) if item.count.is_none() && !item.is_line() => Opening::Token,
            _ if self.needs_lines => Opening::AnyLine,
            _ => Opening::Token,
        };
        if let Some(CasesEnd::Until(line)) = cases.map(|cases| &cases.end) {
            let by_value = line.is_numeric || self.is_dialect();
            let values = line.tokens.iter().map(|token| exact_value(token).filter(|_| by_value));
            self.closing_values = values.collect();
        }
    }
}

impl ItemPlan {
    /// `needed` is `None` for strict reading, which needs everything.
    fn new(
        schema: &Schema,
        item: &Item,
        extents: &Extents,
        needed: Option<&BTreeSet<Use>>,
        demand: &Demand<'_>,
    ) -> ItemPlan {
        let is_strict = needed.is_none();
        let has = |test: &dyn Fn(VariableId) -> bool| item.variable.is_some_and(test);
        let needs = |used: fn(VariableId) -> Use| {
            has(&|id| needed.is_none_or(|needed| needed.contains(&used(id))))
        };
        let is_shown = has(&|id| demand.shown.contains(&id));
        let is_word = has(&|id| schema.variables[id].kind == ValueType::Word);
        let keeps_characters = is_word || has(&|id| schema.variables[id].needs_characters);
        let holds_text =
            needs(Use::Characters) && keeps_characters || is_shown && demand.characters;
        let counter = schema.cases.as_ref().map(|cases| &cases.end);
        let mut plan = ItemPlan {
            is_read: is_strict || is_shown || needs(Use::Variable) || needs(Use::Characters),
            is_shown,
            reads_len: is_shown || needs(Use::Variable),
            holds_text,
            evaluates_bounds: is_strict || is_shown && demand.bounds,
            is_counter: has(&|id| counter == Some(&CasesEnd::Counted(id))),
            is_integer: is_integer_word(&item.kind),
            ..ItemPlan::default()
        };
        if let Kind::String { len, alphabet, is_line, regex } = &item.kind {
            let least = extents.of(schema, &len.low).low;
            plan.skips_empty_lines = *is_line && least > 0;
            let is_stated = regex.is_none() && len.low.constant().is_some() && item.count.is_none();
            plan.seems_optional = !is_strict && !is_line && is_stated && least <= 0;
            plan.alphabet = (is_strict && !item.is_bare).then(|| Alphabet::new(alphabet).into());
        }
        plan
    }
}

/// Sets `least` for the items that are counts, and `skips_empty_lines` for each `a[*]` that has a
/// condition such as `1<=len(a)`.
fn find_least_values(
    schema: &Schema,
    items: &IdVec<ItemId, &Item>,
    extents: &Extents,
    plans: &mut IdVec<ItemId, ItemPlan>,
) {
    let (mut counts, mut positive) = (BTreeSet::new(), BTreeSet::new());
    schema.each_node(&mut |node| match node {
        Node::Where(condition) => positive.extend(positive_variable(&condition.test)),
        Node::If(_) => {}
        _ => counts.extend(node.uses_of_counts().into_iter().filter_map(|used| match used {
            Use::Variable(id) => Some(id),
            Use::Array(id) => Some(schema.arrays[id].variable),
            _ => None,
        })),
    });
    for item in items.iter() {
        let plan = &mut plans[item.id];
        let is_count = item.variable.is_some_and(|id| counts.contains(&id)) && !plan.is_counter;
        if is_count && item.is_written && matches!(item.kind, Kind::Number { .. }) {
            plan.least = Some(extents.items[item.id].low);
        }
        let len = item.count.as_ref().and_then(|count| count.rest_of_line.as_ref()?.variable);
        plan.skips_empty_lines |= len.is_some_and(|id| positive.contains(&id));
    }
}

/// The variable that `test` compares with a constant, if that makes it at least 1.
fn positive_variable(test: &BoolExpr) -> Option<VariableId> {
    let (id, comparison, limit) = match *test {
        BoolExpr::Compare(it, Expr::Variable(id), Expr::Constant(limit)) => (id, it, limit),
        BoolExpr::Compare(it, Expr::Constant(limit), Expr::Variable(id)) => {
            (id, it.mirrored(), limit)
        }
        _ => return None,
    };
    match comparison {
        Comparison::Greater => limit >= 0,
        Comparison::GreaterOrEqual | Comparison::Equal => limit > 0,
        _ => false,
    }
    .then_some(id)
}

/// Whether it is a fixed token or a choice of words, and each is an integer in its plain spelling.
fn is_integer_word(kind: &Kind) -> bool {
    let is_integer = |word: &[u8]| {
        let text = str::from_utf8(word).unwrap_or_default();
        text.parse().is_ok_and(|value: i64| value.to_string() == text)
    };
    match kind {
        Kind::Word(words) => words.iter().all(|word| is_integer(word)),
        Kind::Fixed(word) => is_integer(word),
        _ => false,
    }
}

impl Schema {
    /// Whether every token is a number, so that its input can be read as `solve` reads.
    pub fn has_only_numbers(&self) -> bool {
        let closing = match self.cases.as_ref().map(|cases| &cases.end) {
            Some(CasesEnd::Until(line)) => &line.tokens[..],
            _ => &[],
        };
        let is_number =
            |item: &&Item| matches!(item.kind, Kind::Number { .. }) || is_integer_word(&item.kind);
        self.items().iter().all(is_number) && closing.iter().all(|it| exact_value(it).is_some())
    }
}
