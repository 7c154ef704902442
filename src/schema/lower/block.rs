//! Lowers statements and blocks.

use super::Lowerer;
use super::names::{Enclosing, Meaning};
use crate::schema::mistake::{Mistake, Span};
use crate::schema::syntax::{Ast, Body, IfAst, Part, Statement, Subject};
use crate::schema::{
    Alternative, AlternativeId, Block, BlockId, Cases, CasesEnd, ClosingLine, Condition, Id, If,
    IndexId, Item, Kind, Node, ValueType, VariableId,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    /// `repeat` or `inline`.
    Repeat(Option<IndexId>),
    Edges,
    Cases,
    If,
}

impl<'a> Lowerer<'a> {
    pub fn whole(&mut self, statements: &[Statement<'a>]) -> Result<(), Mistake> {
        let (mut head, mut cases) = (Vec::new(), None::<Cases>);
        for statement in statements {
            match (&statement.subject, &mut cases) {
                (Subject::Cases { count, body, until }, None) => {
                    let mut end = self.cases_end(count.as_ref(), until.as_deref())?;
                    let body = self.block(body, BlockKind::Cases, statement.span)?;
                    if let CasesEnd::Until(line) = &mut end {
                        describe_reading(line, &body);
                    }
                    let conditions = self.condition_of(statement, self.location.indices.len())?;
                    cases = Some(Cases { end, body, conditions, span: statement.span });
                }
                (_, None) => self.statement(statement, &mut head)?,
                (Subject::Line(items), Some(cases)) if items.is_empty() => {
                    cases.conditions.extend(self.condition_of(statement, 0)?);
                }
                (_, Some(_)) => {
                    return Err(Mistake::new(statement.span, "only a `where` may follow the cases")
                        .help("write repeat(n){ ... } if these are not the test cases, or `until` for a closing line"));
                }
            }
        }
        if cases.is_none() && !takes_input(&head) {
            return Err(Mistake::unplaced("the schema has no line of input")
                .help("describe one, as in n=1..100; a[n]=1..1000"));
        }
        (self.schema.head, self.schema.cases) = (head, cases);
        Ok(())
    }

    fn statement(
        &mut self,
        statement: &Statement<'a>,
        nodes: &mut Vec<Node>,
    ) -> Result<(), Mistake> {
        let (outer, span) = (self.location.indices.len(), statement.span);
        self.operations = 0;
        match &statement.subject {
            Subject::Line(parts) => self.line(parts, nodes)?,
            _ if self.is_inline => {
                return Err(Mistake::new(span, "a block of lines cannot stand within a line")
                    .help("write inline(n){ ... }, or start a new line with `;` before the `if`"));
            }
            Subject::If(choice) => nodes.push(self.branches(choice)?),
            Subject::Repeat(count, body) => {
                let count = self.count(count)?;
                let body = self.block(body, BlockKind::Repeat(count.index), span)?;
                nodes.push(Node::Repeat(count, body));
            }
            Subject::Graph { is_tree, arguments, body } => {
                nodes.push(Node::Graph(self.graph(*is_tree, arguments, body, span)?));
            }
            Subject::Cases { .. } => {
                return Err(Mistake::new(span, "`cases` cannot be inside a block")
                    .help("write repeat(n){ ... }"));
            }
        }
        nodes.extend(self.condition_of(statement, outer)?.into_iter().map(Node::Where));
        Ok(())
    }

    pub fn branches(&mut self, ast: &IfAst<'a>) -> Result<Node, Mistake> {
        let test = self.test(&ast.condition)?;
        Ok(Node::If(If {
            test,
            body: self.block(&ast.branches, BlockKind::If, ast.span)?,
            span: ast.span,
        }))
    }

    /// Lowers the `where`, and ends the indices after the first `outer`.
    fn condition_of(
        &mut self,
        statement: &Statement<'a>,
        outer: usize,
    ) -> Result<Vec<Condition>, Mistake> {
        let mut conditions = Vec::new();
        let ranging = self.location.indices[outer..].to_vec();
        if let Some(ast) = &statement.condition {
            self.conditions(ast, &ranging, &mut conditions)?;
        }
        let assigned = statement
            .parts()
            .iter()
            .filter_map(|part| if let Part::Let(own) = part { Some(own.name) } else { None });
        conditions.extend(self.guarantees_here(&ranging, &assigned.collect::<Vec<_>>()));
        self.location.indices.truncate(outer);
        Ok(conditions)
    }

    pub fn block(
        &mut self,
        body: &Body<'a>,
        kind: BlockKind,
        span: Span,
    ) -> Result<Block, Mistake> {
        let mut block =
            Block { id: BlockId::from_index(self.schema.block_count), alternatives: Vec::new() };
        self.schema.block_count += 1;
        let (full_before, mut full_after) = (self.rest_of_line, self.rest_of_line);
        let tag_variable = self.tag_variable(kind, body.len());
        for statements in body {
            let id = AlternativeId::from_index(self.schema.alternative_count);
            self.schema.alternative_count += 1;
            self.location.path.push(Enclosing {
                block: block.id,
                alternative: id,
                alternatives: body.len(),
                kind,
            });
            self.rest_of_line = full_before;
            let nodes = self.alternative(statements, kind, span)?;
            let mut alternative = Alternative { id, nodes };
            if let Some(variable) = tag_variable {
                self.define_tag(variable, &mut alternative);
            }
            full_after = full_after.or(self.rest_of_line);
            self.alternative_ends.insert(id, self.location.clone());
            self.location.path.pop();
            let is_taken = |tag| block.alternatives.iter().any(|other| other.tag() == Some(tag));
            if body.len() > 1 && kind != BlockKind::If && alternative.tag().is_none_or(is_taken) {
                let span = statements.first().map_or(span, |first| first.span);
                return Err(Mistake::new(
                    span,
                    "each alternative must start with a fixed token of its own",
                )
                .help(r#"as in { 1 x=1..9 | 2 } or { "add" x=1..9 | "del" }"#));
            }
            block.alternatives.push(alternative);
        }
        self.rest_of_line = full_after;
        Ok(block)
    }

    fn alternative(
        &mut self,
        statements: &[Statement<'a>],
        kind: BlockKind,
        span: Span,
    ) -> Result<Vec<Node>, Mistake> {
        let (mut nodes, mut has_line) = (Vec::new(), false);
        for statement in statements {
            let before = nodes.len();
            self.statement(statement, &mut nodes)?;
            let is_line = !statement.parts().iter().all(Part::is_let);
            if kind == BlockKind::Edges
                && (is_line && has_line || !is_line && takes_input(&nodes[before..]))
            {
                return Err(Mistake::new(statement.span, "an edge has one line")
                    .help("list what follows `u v` on it, as in tree(1..n){ w=1..9 c=0..1 }"));
            }
            if self.is_inline && is_line && has_line {
                let message = "this block is within a line, so it cannot start another";
                return Err(Mistake::new(statement.span, message)
                    .help("separate its items by blanks, or put `;` before an `if` with lines"));
            }
            has_line |= is_line;
        }
        match kind {
            BlockKind::Edges if !has_line => nodes.insert(0, Node::Line(Vec::new())),
            // With a `let` or a `where` alone, a block goes through what has been read.
            BlockKind::Repeat(_) if !statements.is_empty() => {}
            BlockKind::Edges | BlockKind::If => {}
            _ if takes_input(&nodes) => {}
            _ => {
                return Err(Mistake::new(
                    span,
                    "this block, or one of its alternatives, has no line",
                ));
            }
        }
        Ok(nodes)
    }

    /// It must be one token, which a command can replace when it takes some of the cases.
    fn can_count_cases(&self, variable: VariableId) -> bool {
        self.kind(variable) == (ValueType::Number { places: 0 })
            && matches!(&self.definitions[variable][..], [only] if only.is_written)
    }

    fn cases_end(
        &mut self,
        count: Option<&Ast<'a>>,
        until: Option<&[Ast<'a>]>,
    ) -> Result<CasesEnd, Mistake> {
        match (count, until) {
            (None, None) => Ok(CasesEnd::EndOfFile),
            (None, Some(tokens)) => {
                let tokens = tokens.iter().map(|token| self.fixed_token(token));
                Ok(CasesEnd::Until(ClosingLine {
                    tokens: tokens.collect::<Result<_, _>>()?,
                    is_numeric: false,
                    is_read_as_line: false,
                }))
            }
            (Some(count), Some(_)) => {
                Err(Mistake::new(count.span, "cases have a count or an `until` line, not both"))
            }
            (Some(count), None) => match count.name().map(|name| self.resolve(name)).transpose()? {
                Some(Meaning::Single(id)) if self.can_count_cases(id) => Ok(CasesEnd::Counted(id)),
                _ => Err(Mistake::new(
                    count.span,
                    "expected the name of the integer that counts the cases",
                )
                .help("write t=1..100; cases(t){ ... }, or repeat(3){ ... } for a fixed number")),
            },
        }
    }
}

/// Works out how a solution reads the start of a case, and so the closing line.
fn describe_reading(line: &mut ClosingLine, cases: &Block) {
    let is_decimal =
        |item: &Item| item.is_written && matches!(item.kind, Kind::Number { places: 1.., .. });
    cases.each_node(&mut |node| line.is_numeric |= node.items().iter().any(is_decimal));
    let first =
        cases.alternatives[0].nodes.iter().find(|node| takes_input(std::slice::from_ref(node)));
    line.is_read_as_line =
        first.and_then(|node| node.items().first()).is_some_and(Item::takes_rest_of_line);
}

fn takes_input(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| match node.block() {
        Some(block) => block.alternatives.iter().any(|alternative| takes_input(&alternative.nodes)),
        None => matches!(node, Node::Line(_) | Node::Items(_)),
    })
}
