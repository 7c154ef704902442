//! Chooses how long the generator may make `a[*]`, whose length only conditions bound.

use crate::schema::{BoolExpr, Comparison, Expr, Item, Kind, Node, Schema, Use};

/// How many values more than it needs the array may get, if nothing limits them.
const UNLIMITED_LEN: i128 = 1000;

/// The extents must be known, and are found again if a length changes.
pub(super) fn bound_lengths(schema: &mut Schema) {
    let tests: Vec<_> = schema.conditions().into_iter().map(|condition| &condition.test).collect();
    let items = schema.items();
    let lens: Vec<_> = items.iter().filter_map(|item| greatest_len(schema, item, &tests)).collect();
    if lens.is_empty() {
        return;
    }
    let mut lens = lens.into_iter();
    let mut bound = |item: &mut Item| {
        let len = item.count.as_mut().and_then(|count| count.rest_of_line.as_deref_mut());
        if let Some(Item { kind: Kind::Number { range, .. }, .. }) = len {
            range.high = Expr::Constant(lens.next().unwrap_or(UNLIMITED_LEN));
        }
    };
    each_item(&mut schema.head, &mut bound);
    for alternative in schema.cases.iter_mut().flat_map(|cases| &mut cases.body.alternatives) {
        each_item(&mut alternative.nodes, &mut bound);
    }
    schema.find_extents();
}

/// For `a[*]`, from such tests as `len(a)<=50` and `sum(len(a))<=n`.
fn greatest_len(schema: &Schema, array: &Item, tests: &[&BoolExpr]) -> Option<i128> {
    let len = array.count.as_ref()?.rest_of_line.as_ref()?.variable?;
    let is_len = |expr: &Expr| match *expr {
        Expr::Aggregate(id) => match &schema.aggregates[id].term {
            Expr::Constant(1) => schema.aggregates[id].items().any(|item| item == array.id),
            term => term.uses() == [Use::Variable(len)],
        },
        _ => *expr == Expr::Variable(len),
    };
    let (mut least, mut greatest) = (0, i128::MAX);
    for test in tests {
        let BoolExpr::Compare(comparison, left, right) = test else { continue };
        let (comparison, other) = match (is_len(left), is_len(right)) {
            (true, false) => (*comparison, schema.extent(right).high),
            (false, true) => (comparison.mirrored(), schema.extent(left).high),
            _ => continue,
        };
        match comparison {
            _ if other > i128::from(u32::MAX) => {}
            Comparison::Less | Comparison::LessOrEqual | Comparison::Equal => {
                greatest = greatest.min(other)
            }
            Comparison::Greater | Comparison::GreaterOrEqual => least = least.max(other),
            Comparison::NotEqual => {}
        }
    }
    Some(if greatest == i128::MAX { least + UNLIMITED_LEN } else { greatest.max(0) })
}

/// In the order in which they are written.
fn each_item(nodes: &mut [Node], visit: &mut dyn FnMut(&mut Item)) {
    for node in nodes {
        let body = match node {
            Node::Line(items) | Node::Items(items) => {
                items.iter_mut().for_each(&mut *visit);
                continue;
            }
            Node::Let(_) | Node::Where(_) => continue,
            Node::Repeat(_, body) => body,
            Node::Graph(graph) => &mut graph.body,
            Node::If(choice) => &mut choice.body,
        };
        body.alternatives
            .iter_mut()
            .for_each(|alternative| each_item(&mut alternative.nodes, visit));
    }
}
