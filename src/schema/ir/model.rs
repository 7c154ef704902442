//! A schema's lines and blocks, with every name resolved to an id.

use std::sync::Arc;

use super::extent::Extents;
use crate::base::error::Excerpt;
use crate::base::number::spelled;
use crate::schema::mistake::Span;
use crate::schema::{
    AggregateId, AlternativeId, ArrayId, BlockId, BoolExpr, ClosingLine, Expr, IdVec, IndexId,
    ItemId, ROOT, Regex, TextExpr, Value, VariableId,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    /// The text that spans refer to: the schema, and then a line for each option with expressions.
    pub source: String,
    /// What precedes the cases, or everything if there is no `cases`.
    pub head: Vec<Node>,
    pub cases: Option<Cases>,
    pub variables: IdVec<VariableId, Variable>,
    /// The names of the named indices.
    pub indices: IdVec<IndexId, String>,
    pub arrays: IdVec<ArrayId, Array>,
    pub aggregates: IdVec<AggregateId, Aggregate>,
    /// Each name, element and aggregate in an expression, so that a message can give its value.
    pub operands: Vec<(Span, Typed)>,
    /// A query's `case`, if a term such as that of `sum(a*case)` needs it while the case is read.
    pub case_in_terms: Option<VariableId>,
    pub extents: Extents,
    pub item_count: usize,
    /// With [`ROOT`].
    pub block_count: usize,
    pub alternative_count: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    /// These items, and then the line ends. If no token is on it, it is an empty line.
    Line(Vec<Item>),
    /// These items, and the line goes on. `n=1..9 inline(n){ x=1..9 }` is `Items([n])`, a `Repeat`
    /// of `Items([x])`, and `Line([])`.
    Items(Vec<Item>),
    /// `let k=EXPR`: a number that is not in the input. Both its bounds are the expression.
    Let(Item),
    /// One `and` term of a `where`, to be tested here.
    Where(Condition),
    Repeat(Count, Block),
    Graph(Graph),
    If(If),
}

#[derive(Clone, Debug)]
pub(crate) struct If {
    pub test: BoolExpr,
    /// A block of one round. It takes its first alternative if the test holds, and otherwise its
    /// second. Either may be empty, and neither starts with a token that tells which it is.
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub id: BlockId,
    /// At least one. If there are several, each starts with a [`Kind::Fixed`] token of its own,
    /// unless this is the body of an [`If`]. A round may have no line, as in `repeat(n){ let k=k+1 }`.
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Debug)]
pub(crate) struct Alternative {
    pub id: AlternativeId,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cases {
    pub end: CasesEnd,
    pub body: Block,
    /// The `where` after the block.
    pub conditions: Vec<Condition>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CasesEnd {
    /// By an integer in the head.
    Counted(VariableId),
    /// There is at least one case.
    EndOfFile,
    Until(ClosingLine),
}

/// How many elements or rounds there are. A plain `N` is `1..N` with no index, and may not be
/// negative.
#[derive(Clone, Debug)]
pub(crate) struct Count {
    pub index: Option<IndexId>,
    pub range: Range,
    /// For `a[*]`, a number that is not in the input: how many tokens the line has left. `range`
    /// is from 1 to it. A reader pushes it after the array; its bounds only guide the generator.
    pub rest_of_line: Option<Box<Item>>,
    pub span: Span,
}

/// Both ends are included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub low: Expr,
    pub high: Expr,
}

/// A token, or an array of them.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub id: ItemId,
    /// `None` for a fixed token, unless it starts an alternative and a query prints it.
    pub variable: Option<VariableId>,
    /// `Some` for an array.
    pub count: Option<Count>,
    pub kind: Kind,
    /// The bounds read this array's own index, and so differ from element to element.
    pub uses_own_index: bool,
    /// `int`, `decimal`, `string` or `line` with no brackets: a number may have any spelling, and
    /// a string any bytes. Its alphabet only guides the generator.
    pub is_bare: bool,
    /// It is not for a `let`, or for the length of `a[*]`.
    pub is_written: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// The bounds are times 10^`places`, rounded inwards. `n=EXPR` has two equal bounds.
    Number {
        range: Range,
        places: u8,
    },
    /// The alphabet is sorted, and has no repeats.
    String {
        len: Range,
        alphabet: Vec<u8>,
        /// It is the rest of the line, which may hold blanks or be empty. If it is empty, no space
        /// need precede it. Any other string is a token, and has at least one character.
        is_line: bool,
        /// The token must match it too. The lengths and the alphabet are those of its matches.
        regex: Option<Arc<Regex>>,
    },
    /// `t=s`: the same token as an earlier string or word.
    Same(TextExpr),
    Word(Vec<Box<[u8]>>),
    Fixed(Box<[u8]>),
}

/// A tree is connected and acyclic, and has one edge fewer than vertices.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub vertices: Range,
    /// `None` for a tree.
    pub edges: Option<Expr>,
    pub options: GraphOptions,
    /// An item for each end of an edge, if a query prints them. Otherwise they have no names.
    pub ends: Vec<Item>,
    /// A round for each edge. Each alternative has the rest of the line that starts with `u v`, so
    /// it has exactly one [`Node::Line`].
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GraphOptions {
    pub directed: bool,
    pub loops: bool,
    pub multi: bool,
    pub connected: bool,
    pub acyclic: bool,
    /// Each edge has `u<v`, or with `loops` `u<=v`.
    pub ordered: bool,
    /// Two colours suffice for the ends of each edge to differ, so there is no loop.
    pub bipartite: bool,
    /// Of a tree: each edge is a parent and then its child, and the root is the first vertex.
    pub rooted: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub test: BoolExpr,
    /// The test must hold for all values of these indices.
    pub for_all: Vec<IndexId>,
    pub span: Span,
}

/// A number times 10^`places`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scaled {
    pub expr: Expr,
    pub places: u8,
}

#[derive(Clone, Debug)]
pub(crate) enum Typed {
    Number(Scaled),
    Text(TextExpr),
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub kind: ValueType,
    /// Some count reads it, perhaps through an aggregate: cases cannot be found without it.
    pub decides_counts: bool,
    /// Its characters must be held, since some expression reads more of it than its length.
    pub needs_characters: bool,
    /// Its value may come from any of several items: a `let` sets it again, or both branches of an
    /// `if` define it.
    pub is_mutable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueType {
    Number { places: u8 },
    String,
    Word,
}

/// The values of a variable in the current round of `scope`, which an expression needs to be held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Array {
    pub variable: VariableId,
    pub scope: BlockId,
    /// Subscripts start where this index does, or else at 1.
    pub index: Option<IndexId>,
    pub decides_counts: bool,
}

/// A running result over the current round of `scope`, which needs no values to be held.
///
/// `sum(n*m)` is the sum of the term `n*m`, taken after each `m`. `len(a)` is a sum of ones, and
/// `count(a, 0)` a sum of the [`Expr::Indicator`] of `a==0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Aggregate {
    pub fold: Fold,
    pub term: Expr,
    /// When the term is taken. Only a name that alternatives share gives several.
    pub triggers: Vec<Trigger>,
    pub scope: BlockId,
    pub decides_counts: bool,
    /// No input is valid unless it has a value. That is not so behind an `or`, or under an `if`.
    pub is_always_evaluated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Sum,
    Product,
    Min,
    Max,
    /// Looks for the first value of the variable that is out of order. The term is unused.
    Order {
        variable: VariableId,
        strict: bool,
        index: Option<IndexId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    /// After each value of the item.
    Value(ItemId),
    /// At the end of each round that takes the alternative, for a term such as `max(a)`.
    Round(AlternativeId),
}

impl Schema {
    pub fn text(&self, span: Span) -> &str {
        &self.source[span.start..span.end]
    }

    /// Visits every node in the order in which it is written, a block before what is in it.
    pub fn each_node<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        each_node(&self.head, visit);
        self.cases.iter().for_each(|cases| cases.body.each_node(visit));
    }

    /// The head and each alternative, with the block that it belongs to. Whoever reads one node of
    /// such a list reads all of them.
    pub fn node_lists(&self) -> Vec<(BlockId, &[Node])> {
        let mut blocks: Vec<&Block> = self.cases.iter().map(|cases| &cases.body).collect();
        self.each_node(&mut |node| blocks.extend(node.block()));
        let mut lists = vec![(ROOT, &self.head[..])];
        for block in blocks {
            lists.extend(block.alternatives.iter().map(|it| (block.id, &it.nodes[..])));
        }
        lists
    }

    /// Every condition, in the order in which they are written.
    pub fn conditions(&self) -> Vec<&Condition> {
        let mut conditions = Vec::new();
        self.each_node(&mut |node| conditions.extend(node.condition()));
        conditions.extend(self.cases.iter().flat_map(|cases| &cases.conditions));
        conditions
    }

    /// Every item, with those that are not written.
    pub fn items(&self) -> IdVec<ItemId, &Item> {
        let mut items = Vec::new();
        self.each_node(&mut |node| {
            for item in node.items() {
                items.extend(item.count.as_ref().and_then(|count| count.rest_of_line.as_deref()));
                items.push(item);
            }
            if let Node::Graph(graph) = node {
                items.extend(&graph.ends);
            }
        });
        items.into_iter().collect()
    }
}

impl Node {
    /// Its own items, without those of its block.
    pub fn items(&self) -> &[Item] {
        match self {
            Node::Line(items) | Node::Items(items) => items,
            Node::Let(item) => std::slice::from_ref(item),
            Node::Where(_) | Node::Repeat(..) | Node::Graph(_) | Node::If(_) => &[],
        }
    }

    pub fn condition(&self) -> Option<&Condition> {
        if let Node::Where(condition) = self { Some(condition) } else { None }
    }

    pub fn block(&self) -> Option<&Block> {
        match self {
            Node::Repeat(_, body) | Node::Graph(Graph { body, .. }) | Node::If(If { body, .. }) => {
                Some(body)
            }
            Node::Line(_) | Node::Items(_) | Node::Let(_) | Node::Where(_) => None,
        }
    }
}

fn each_node<'a>(nodes: &'a [Node], visit: &mut dyn FnMut(&'a Node)) {
    for node in nodes {
        visit(node);
        if let Some(body) = node.block() {
            body.each_node(visit);
        }
    }
}

impl Block {
    pub fn each_node<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        self.alternatives.iter().for_each(|alternative| each_node(&alternative.nodes, visit));
    }
}

impl Alternative {
    /// The fixed token that it starts with.
    pub fn tag(&self) -> Option<&[u8]> {
        if let Kind::Fixed(token) = &self.nodes.first()?.items().first()?.kind {
            Some(token)
        } else {
            None
        }
    }
}

impl Item {
    /// Whether it is a `line`, which may hold blanks.
    pub fn is_line(&self) -> bool {
        matches!(self.kind, Kind::String { is_line: true, .. })
    }

    /// Whether it is a `line` or an `a[*]`.
    pub fn takes_rest_of_line(&self) -> bool {
        self.is_line() || self.count.as_ref().is_some_and(|count| count.rest_of_line.is_some())
    }
}

impl Kind {
    /// Of a number's values, or of a string's lengths.
    pub fn range(&self) -> Option<&Range> {
        match self {
            Kind::Number { range, .. } | Kind::String { len: range, .. } => Some(range),
            Kind::Word(_) | Kind::Fixed(_) | Kind::Same(_) => None,
        }
    }

    pub fn regex(&self) -> Option<&Regex> {
        if let Kind::String { regex, .. } = self { regex.as_deref() } else { None }
    }

    /// The length below which no string of this kind is valid, whatever its bounds say.
    pub fn least_len(&self) -> Option<i128> {
        if let Kind::String { is_line, .. } = self { Some((!is_line).into()) } else { None }
    }

    /// Whether its constant bounds alone leave no value.
    pub(in crate::schema) fn is_always_empty(&self) -> bool {
        let Some(Range { low, high }) = self.range() else { return false };
        let least = low.constant().max(self.least_len());
        least.zip(high.constant()).is_some_and(|(least, most)| least > most)
    }
}

impl ValueType {
    pub fn is_number(self) -> bool {
        matches!(self, ValueType::Number { .. })
    }
}

impl Variable {
    /// One of its values, for a message.
    pub fn show(&self, value: Value<'_>) -> String {
        match (value, self.kind) {
            (Value::Number(value), ValueType::Number { places }) => spelled(value, places),
            (Value::Number(value), _) => value.to_string(),
            (Value::Text(text), _) => Excerpt::new(text).to_string(),
        }
    }
}

impl Aggregate {
    /// Its facts are found later, once the whole schema is known.
    pub fn new(fold: Fold, term: Expr, triggers: Vec<Trigger>, scope: BlockId) -> Aggregate {
        Aggregate { fold, term, triggers, scope, decides_counts: false, is_always_evaluated: false }
    }

    /// The items after whose values the term is taken.
    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        self.triggers.iter().filter_map(|trigger| match *trigger {
            Trigger::Value(item) => Some(item),
            Trigger::Round(_) => None,
        })
    }
}
