//! Gives variables to the tokens that carry data but have no names, for a query that prints the
//! whole input. Each name has a point, so no name of a schema is like it.

use super::Lowerer;
use super::block::BlockKind;
use super::names::Definition;
use crate::schema::mistake::Span;
use crate::schema::{Alternative, Block, Expr, Item, Kind, Node, Range, ValueType, VariableId};

impl Lowerer<'_> {
    /// The items for the ends of an edge. They come before the graph's block, as the ends do.
    pub fn edge_ends(&mut self, span: Span) -> Vec<Item> {
        let names = if self.names_all_tokens { &["edge.u", "edge.v"][..] } else { &[] };
        let any = Range { low: Expr::Constant(i128::MIN), high: Expr::Constant(i128::MAX) };
        let item = |&name: &&str| Item {
            id: self.next_item(),
            variable: Some(self.add_variable(name.into(), ValueType::Number { places: 0 })),
            count: None,
            kind: Kind::Number { range: any.clone(), places: 0 },
            uses_own_index: false,
            is_bare: true,
            is_written: true,
            span,
        };
        names.iter().map(item).collect()
    }

    /// Has the `ends` take a value in each round of the graph's block.
    pub fn define_edge_ends(&mut self, ends: &[Item], edges: &Block) {
        let location = &self.alternative_ends[&edges.alternatives[0].id];
        for (item, id) in ends.iter().filter_map(|end| Some((end.id, end.variable?))) {
            self.definitions[id].push(Definition::new(item, location));
        }
    }

    /// The variable for the fixed tokens that tell a block's alternatives apart.
    pub fn tag_variable(&mut self, kind: BlockKind, alternatives: usize) -> Option<VariableId> {
        (self.names_all_tokens && alternatives > 1 && kind != BlockKind::If)
            .then(|| self.add_variable("alternative.token".into(), ValueType::Word))
    }

    /// The location must be within the alternative. One that has no tag is a mistake later.
    pub fn define_tag(&mut self, variable: VariableId, alternative: &mut Alternative) {
        if let [Node::Line(items) | Node::Items(items), ..] = &mut alternative.nodes[..]
            && let [tag @ Item { kind: Kind::Fixed(_), .. }, ..] = &mut items[..]
        {
            tag.variable = Some(variable);
            self.definitions[variable].push(Definition::new(tag.id, &self.location));
        }
    }
}
