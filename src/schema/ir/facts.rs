//! Works out which values a walk over an input needs.

use std::collections::BTreeSet;

use crate::schema::{
    BlockId, BoolExpr, CasesEnd, Condition, Expr, Fold, Item, Kind, Mistake, Node, ROOT, Range,
    Schema, Use, ValueType, VariableId,
};

impl Schema {
    /// Sets `decides_counts`, `needs_characters` and `is_always_evaluated` throughout. `wanted` is
    /// what a query reads.
    pub(in crate::schema) fn find_facts(&mut self, wanted: Vec<Use>) {
        let (by_counts, mut by_all) = (self.uses_of_counts(), wanted);
        self.each_node(&mut |node| match node {
            Node::Graph(graph) => by_all.extend(graph.vertices.uses()),
            _ => by_all.extend(node.items().iter().flat_map(|item| item.kind.uses())),
        });
        by_all.extend(self.conditions().iter().flat_map(|condition| condition.test.uses()));
        let items = self.items();
        let matched = items.iter().filter_map(|item| item.kind.regex().and(item.variable));
        by_all.extend(matched.map(Use::Characters));
        by_all.extend(&by_counts);
        for used in self.needed_for(by_all) {
            if let Use::Characters(id) = used {
                let variable = &mut self.variables[id];
                variable.needs_characters = !matches!(variable.kind, ValueType::Number { .. });
            }
        }
        for used in self.needed_for(by_counts) {
            match used {
                Use::Variable(id) | Use::Characters(id) => self.variables[id].decides_counts = true,
                Use::Array(id) => self.arrays[id].decides_counts = true,
                Use::Aggregate(id) => self.aggregates[id].decides_counts = true,
                Use::Index(_) => {}
            }
        }
        for (block, used) in self.certain_uses() {
            if let Use::Aggregate(id) = used
                && self.aggregates[id].scope == block
            {
                self.aggregates[id].is_always_evaluated = true;
            }
        }
    }

    /// Some of what each round of a block is sure to evaluate, if it takes the alternative that has it.
    fn certain_uses(&self) -> Vec<(BlockId, Use)> {
        let after_cases = self.cases.iter().flat_map(|cases| &cases.conditions);
        let mut uses: Vec<_> =
            after_cases.flat_map(Condition::certain_uses).map(|used| (ROOT, used)).collect();
        for (block, nodes) in self.node_lists() {
            uses.extend(nodes.iter().flat_map(Node::certain_uses).map(|used| (block, used)));
        }
        uses
    }

    /// Fails if no input can be drawn, because `int` or the like has no bounds and no setting.
    pub fn require_bounds(&self) -> Result<(), Mistake> {
        let is_unbounded = |item: &&Item| {
            item.is_bare
                && item.kind.range().is_some_and(|range| range.high == Expr::Constant(i128::MAX))
        };
        let Some(item) = self.items().iter().copied().find(is_unbounded) else { return Ok(()) };
        let name = item.variable.map_or("", |id| &self.variables[id].name);
        let what = if item.kind.least_len().is_some() { "its length" } else { "it" };
        Err(Mistake::new(item.span, format!("`{name}` has no bounds to draw from"))
            .help(format!("give {what} some, as in --set {name}=1..100")))
    }

    /// What is read directly to tell how many tokens and lines there are.
    pub fn uses_of_counts(&self) -> Vec<Use> {
        let mut uses = Vec::new();
        self.each_node(&mut |node| uses.extend(node.uses_of_counts()));
        if let Some(&CasesEnd::Counted(count)) = self.cases.as_ref().map(|cases| &cases.end) {
            uses.push(Use::Variable(count));
        }
        uses
    }

    /// `uses`, and all that must be read or kept to evaluate them. For `sum(n*m)` that is the
    /// aggregate, `n` and `m`.
    pub fn needed_for(&self, mut uses: Vec<Use>) -> BTreeSet<Use> {
        let (items, mut found) = (self.items(), BTreeSet::new());
        let mut lets: Vec<&Item> = Vec::new();
        self.each_node(&mut |node| {
            if let Node::Let(item) = node {
                lets.push(item);
            }
        });
        while let Some(used) = uses.pop() {
            match used {
                _ if !found.insert(used) => {}
                Use::Variable(id) | Use::Characters(id) => {
                    let own = lets.iter().filter(|item| item.variable == Some(id));
                    uses.extend(own.flat_map(|item| item.kind.uses()));
                }
                Use::Array(id) => uses.push(Use::Characters(self.arrays[id].variable)),
                Use::Aggregate(id) => {
                    let aggregate = &self.aggregates[id];
                    if let Fold::Order { variable, .. } = aggregate.fold {
                        uses.push(Use::Characters(variable));
                    }
                    uses.extend(aggregate.term.uses());
                    // `len(a)` reads no value, but must be told of each.
                    let told = aggregate.items().filter_map(|item| items[item].variable);
                    uses.extend(told.map(Use::Variable));
                }
                Use::Index(_) => {}
            }
        }
        found
    }

    /// All that a reader needs to find its way through an input, and to evaluate `uses`.
    pub fn needed_with_counts(&self, uses: &[Use]) -> BTreeSet<Use> {
        self.needed_for([&self.uses_of_counts(), uses].concat())
    }

    /// Whether the counts, or `uses`, read something that an earlier case has changed.
    pub fn reads_earlier_cases(&self, uses: &[Use]) -> bool {
        let Some(cases) = &self.cases else { return false };
        let mut in_cases = BTreeSet::new();
        cases.body.each_node(&mut |node| in_cases.extend(node.items().iter().map(|item| item.id)));
        let items = self.items();
        let is_set = |id: VariableId, inside: bool| {
            items.iter().any(|it| it.variable == Some(id) && in_cases.contains(&it.id) == inside)
        };
        let needed = self.needed_with_counts(uses);
        needed.into_iter().any(|used| match used {
            Use::Variable(id) | Use::Characters(id) => is_set(id, true) && is_set(id, false),
            Use::Array(id) => {
                self.arrays[id].scope == ROOT && is_set(self.arrays[id].variable, true)
            }
            Use::Aggregate(id) => {
                let aggregate = &self.aggregates[id];
                let in_head = aggregate.items().filter(|item| !in_cases.contains(item));
                let reads_cases = |used| matches!(used, Use::Variable(id) if is_set(id, true));
                aggregate.scope == ROOT
                    && in_head.count() < aggregate.triggers.len()
                    && (aggregate.items().next().is_some()
                        || self.needed_for(vec![used]).into_iter().any(reads_cases))
            }
            Use::Index(_) => false,
        })
    }
}

impl Condition {
    /// A subscript outside its array, or an empty range of indices, leaves a test out.
    fn certain_uses(&self) -> Vec<Use> {
        match &self.test {
            BoolExpr::Compare(_, left, right)
                if self.for_all.is_empty() && !left.may_be_skipped() && !right.may_be_skipped() =>
            {
                self.test.uses()
            }
            _ => Vec::new(),
        }
    }
}

impl Node {
    /// Some of what the node itself is sure to evaluate. An empty array needs no bounds.
    fn certain_uses(&self) -> Vec<Use> {
        match self {
            Node::Where(condition) => condition.certain_uses(),
            Node::If(_) => Vec::new(),
            _ => {
                let single = self.items().iter().filter(|item| item.count.is_none());
                single.flat_map(|item| item.kind.uses()).chain(self.uses_of_counts()).collect()
            }
        }
    }

    /// What the node itself reads to tell how many tokens or rounds it has, or which branch.
    pub fn uses_of_counts(&self) -> Vec<Use> {
        match self {
            Node::Line(items) | Node::Items(items) => {
                let counts = items.iter().filter_map(|item| item.count.as_ref());
                counts.flat_map(|count| count.range.uses()).collect()
            }
            Node::Where(_) | Node::Let(_) => Vec::new(),
            Node::Repeat(count, _) => count.range.uses(),
            Node::Graph(graph) => {
                graph.edges.as_ref().map_or_else(|| graph.vertices.uses(), Expr::uses)
            }
            Node::If(choice) => choice.test.uses(),
        }
    }
}

impl Range {
    pub fn uses(&self) -> Vec<Use> {
        [self.low.uses(), self.high.uses()].concat()
    }
}

impl Kind {
    /// What is read to tell which tokens are allowed.
    pub fn uses(&self) -> Vec<Use> {
        match self {
            Kind::Same(text) => text.uses(),
            _ => self.range().map_or(Vec::new(), Range::uses),
        }
    }
}
