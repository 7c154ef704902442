//! Lowers what stands on one line of the input, and `let`.

use super::Lowerer;
use super::block::BlockKind;
use super::names::{Definition, Meaning};
use super::value::{Rounding, failed};
use crate::schema::mistake::{Mistake, Span};
use crate::schema::syntax::{Ast, AstKind, ItemAst, LetAst, Part};
use crate::schema::{Item, Kind, Node, Range, ValueType, VariableId};

impl<'a> Lowerer<'a> {
    /// Leaves the parts' indices defined, for the line's `where`.
    pub fn line(&mut self, parts: &[Part<'a>], nodes: &mut Vec<Node>) -> Result<(), Mistake> {
        if let [
            Part::Item(ItemAst {
                name: None, value: Ast { kind: AstKind::Quoted(text), .. }, ..
            }),
        ] = parts
            && text.is_empty()
            && !self.is_inline
        {
            nodes.push(Node::Line(Vec::new()));
            return Ok(());
        }
        let last_written = parts.iter().rposition(|part| !part.is_let());
        let (outer, mut indices, mut items) = (self.location.indices.len(), Vec::new(), Vec::new());
        for (at, part) in parts.iter().enumerate() {
            if !matches!(part, Part::Item(_)) && !items.is_empty() {
                nodes.push(Node::Items(std::mem::take(&mut items)));
            }
            match part {
                Part::Item(item) => items.push(self.item(item)?),
                Part::Let(assignment) => nodes.push(Node::Let(self.assignment(assignment)?)),
                Part::If(choice) => nodes.push(self.within_line(|this| this.branches(choice))?),
                Part::Inline { count, body, span } => nodes.push(self.within_line(|this| {
                    let (count, was_full) = (this.count(count)?, this.rest_of_line);
                    let body = this.block(body, BlockKind::Repeat(count.index), *span)?;
                    // The next round would follow what takes the rest of the line.
                    if this.rest_of_line != was_full {
                        this.require_room(*span)?;
                    }
                    Ok(Node::Repeat(count, body))
                })?),
            }
            // An index has no one value in the parts that follow, only in the `where`.
            indices.extend(self.location.indices.drain(outer..).zip(part.index()));
            if Some(at) == last_written && !self.is_inline {
                nodes.push(Node::Line(std::mem::take(&mut items)));
                self.rest_of_line = None;
            }
        }
        nodes.extend((!items.is_empty()).then_some(Node::Items(items)));
        for (index, name) in indices {
            let twice = |mistake: Mistake| {
                mistake.help("each index and item of a line needs a name of its own")
            };
            self.require_new(name).map_err(twice)?;
            self.location.indices.push(index);
        }
        Ok(())
    }

    fn within_line(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<Node, Mistake>,
    ) -> Result<Node, Mistake> {
        let outside = std::mem::replace(&mut self.is_inline, true);
        self.operations = 0;
        let node = lower(self);
        self.is_inline = outside;
        node
    }

    /// Fails if an earlier item takes the rest of the line.
    pub fn require_room(&self, span: Span) -> Result<(), Mistake> {
        self.rest_of_line.map_or(Ok(()), |earlier| {
            let message = format!(
                "`{}` takes the rest of the line",
                self.schema.text(earlier).escape_debug()
            );
            Err(Mistake::new(span, message)
                .help("nothing can follow it there; start a new line with `;`"))
        })
    }

    fn assignment(&mut self, ast: &LetAst<'a>) -> Result<Item, Mistake> {
        self.operations = 0;
        let value = self.number(&ast.value)?;
        let variable = match self.assignable(ast)? {
            Some(variable) => variable,
            None => self.define_variable(ast.name, ValueType::Number { places: value.places })?,
        };
        let places = match self.kind(variable) {
            ValueType::Number { places } if places >= value.places => places,
            _ => {
                let zeros = "0".repeat(value.places.into());
                return Err(Mistake::new(
                    ast.value.span,
                    "this has more places than the name's first value",
                )
                .help(format!("give that enough, as in let {}=0.{zeros}", ast.name.text)));
            }
        };
        let value = value.rescaled(places, Rounding::Down).map_err(failed(ast.span))?;
        Ok(self.unwritten_item(
            variable,
            Range { low: value.clone(), high: value },
            places,
            ast.span,
        ))
    }

    /// The variable that this `let` sets again, if it does.
    fn assignable(&mut self, ast: &LetAst<'a>) -> Result<Option<VariableId>, Mistake> {
        let Some(variable) = self.variable_id(ast.name.text) else { return Ok(None) };
        let is_single = matches!(self.meaning(variable), Some(Meaning::Single(_)));
        if !is_single || self.visible(variable).any(|definition| definition.is_written) {
            return Ok(None);
        }
        if self.schema.arrays.iter().any(|array| array.variable == variable) {
            return Err(Mistake::new(ast.name.span, "a name with subscripts cannot be set again"));
        }
        self.require_no_stale_term(variable)?;
        self.schema.variables[variable].is_mutable = true;
        self.reassigned.push(variable);
        Ok(Some(variable))
    }

    /// Defines a number that is not in the input.
    pub fn unwritten_item(
        &mut self,
        variable: VariableId,
        range: Range,
        places: u8,
        span: Span,
    ) -> Item {
        let (id, kind) = (self.next_item(), Kind::Number { range, places });
        let definition = Definition { is_written: false, ..Definition::new(id, &self.location) };
        self.definitions[variable].push(definition);
        Item {
            id,
            variable: Some(variable),
            count: None,
            kind,
            uses_own_index: false,
            is_bare: false,
            is_written: false,
            span,
        }
    }
}
