//! What a name means at each place in a schema.

use std::collections::BTreeSet;

use super::Lowerer;
use super::block::BlockKind;
use super::graph::OPTIONS;
use crate::schema::conditions;
use crate::schema::mistake::{Mistake, Span, nearest};
use crate::schema::syntax::Name;
use crate::schema::{
    AlternativeId, Array, ArrayId, BlockId, Id, IndexId, ItemId, ROOT, ValueType, Variable,
    VariableId,
};

pub(super) const PERMUTATION_HELP: &str = "write p[n]=1..n where distinct(p)";

/// A point in the schema, as far as names are concerned.
#[derive(Clone, Default)]
pub(super) struct Location {
    /// How many items have been read.
    pub items_read: usize,
    /// The blocks around it, outermost first.
    pub path: Vec<Enclosing>,
    pub indices: Vec<IndexId>,
    /// In an aggregate's term, the variable that stands for one of its values at a time.
    pub element_of: Option<VariableId>,
    /// For a query: it is at the end of a case, whichever alternative that took.
    pub follows_any_alternative: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Enclosing {
    pub block: BlockId,
    pub alternative: AlternativeId,
    /// How many the block has.
    pub alternatives: usize,
    pub kind: BlockKind,
}

#[derive(Clone)]
pub(super) struct Definition {
    pub item: ItemId,
    /// Just after the item.
    pub location: Location,
    pub is_array: bool,
    pub index: Option<IndexId>,
    /// The settings leave it no value.
    pub is_ruled_out: bool,
    pub is_written: bool,
    /// It is a string that may hold blanks.
    pub is_line: bool,
    /// For `a[*]`, the variable that holds its length.
    pub len: Option<VariableId>,
}

impl Definition {
    /// Of one token.
    pub fn new(item: ItemId, location: &Location) -> Definition {
        Definition {
            item,
            location: location.clone(),
            is_array: false,
            index: None,
            is_ruled_out: false,
            is_written: true,
            is_line: false,
            len: None,
        }
    }
}

impl Enclosing {
    pub fn index(&self) -> Option<IndexId> {
        if let BlockKind::Repeat(index) = self.kind { index } else { None }
    }

    pub fn is_cases(&self) -> bool {
        self.kind == BlockKind::Cases
    }
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Index(IndexId),
    /// This round's value.
    Single(VariableId),
    Many(ArrayRef),
}

/// A variable's values in the current round of `scope`.
#[derive(Clone, Copy)]
pub(super) struct ArrayRef {
    pub variable: VariableId,
    pub scope: BlockId,
    /// The index that gives the subscripts.
    pub index: Option<IndexId>,
    pub spans_cases: bool,
}

impl Location {
    /// How many blocks are around both.
    pub fn shared_depth(&self, other: &Location) -> usize {
        self.path.iter().zip(&other.path).take_while(|(a, b)| a.block == b.block).count()
    }

    /// Whether the item has been read on the way here.
    pub fn sees(&self, definition: &Definition) -> bool {
        definition.item.index() < self.items_read
            && (self.follows_any_alternative || self.shares_alternatives(&definition.location))
    }

    /// Whether both are in the same alternative of each block that is around both.
    pub fn shares_alternatives(&self, other: &Location) -> bool {
        self.path
            .iter()
            .zip(&other.path)
            .all(|(a, b)| a.block != b.block || a.alternative == b.alternative)
    }

    /// The outermost block around this place that is inside `scope`, and may have several rounds.
    pub fn loop_within(&self, scope: BlockId) -> Option<BlockId> {
        let inside = self.path.iter().rev().take_while(|level| level.block != scope);
        inside.filter(|level| level.kind != BlockKind::If).map(|level| level.block).last()
    }

    /// The innermost of the first `depth` blocks.
    pub fn block_at(&self, depth: usize) -> BlockId {
        depth.checked_sub(1).map_or(ROOT, |level| self.path[level].block)
    }
}

impl<'a> Lowerer<'a> {
    pub fn variable_id(&self, name: &str) -> Option<VariableId> {
        self.variable_ids.get(name).copied()
    }

    pub fn kind(&self, variable: VariableId) -> ValueType {
        self.schema.variables[variable].kind
    }

    pub fn visible(&self, variable: VariableId) -> impl Iterator<Item = &Definition> {
        self.definitions[variable].iter().filter(|definition| self.location.sees(definition))
    }

    pub fn index_named(&self, name: &str) -> Option<IndexId> {
        self.location.indices.iter().copied().find(|&index| self.schema.indices[index] == name)
    }

    pub fn resolve(&self, name: Name<'_>) -> Result<Meaning, Mistake> {
        if let Some(index) = self.index_named(name.text) {
            return Ok(Meaning::Index(index));
        }
        match self.variable_id(name.text).and_then(|id| self.meaning(id)) {
            Some(Meaning::Many(values)) if self.reassigned.contains(&values.variable) => {
                Err(reassigned(name.span))
            }
            Some(meaning) => Ok(meaning),
            None => self
                .case
                .filter(|_| name.text == "case")
                .map(Meaning::Single)
                .ok_or_else(|| self.unknown(name)),
        }
    }

    /// `None` if it has not been read on the way here.
    pub fn meaning(&self, variable: VariableId) -> Option<Meaning> {
        let first = self.visible(variable).next()?;
        let depth = self.location.shared_depth(&first.location);
        let definitions: Vec<&Definition> = self.visible(variable).collect();
        let open = if self.location.follows_any_alternative { 0 } else { depth };
        if self.location.element_of == Some(variable) || has_one_value(&definitions, open, depth) {
            return Some(Meaning::Single(variable));
        }
        // An index gives the subscripts only if it alone repeats the variable. An `if` around it
        // repeats nothing.
        let index = |definition: &Definition| {
            let levels = definition.location.path.get(depth..)?;
            match &levels[levels.iter().take_while(|level| level.kind == BlockKind::If).count()..] {
                [] => definition.index,
                [level] if !definition.is_array => level.index(),
                _ => None,
            }
        };
        Some(Meaning::Many(ArrayRef {
            variable,
            scope: self.location.block_at(depth),
            index: index(first).filter(|&id| definitions.iter().all(|own| index(own) == Some(id))),
            spans_cases: first.location.path.get(depth).is_some_and(Enclosing::is_cases),
        }))
    }

    /// Whether it is one token, and only `if`s stand between here and its item.
    pub fn is_in_branch(&self, variable: VariableId) -> bool {
        self.visible(variable).all(|own| {
            let between = &own.location.path[self.location.shared_depth(&own.location)..];
            !own.is_array
                && !between.is_empty()
                && between.iter().all(|level| level.kind == BlockKind::If)
        })
    }

    fn unknown(&self, name: Name<'_>) -> Mistake {
        let text = name.text;
        let mistake = Mistake::new(name.span, format!("`{text}` is not known here"));
        let variables = self.schema.variables.iter().map(|variable| variable.name.as_str());
        // No expression can use a name such as `edge.u`.
        let variables = variables.filter(|name| !name.contains('.'));
        let later = self.schema.source.get(name.span.end..self.schema_len).unwrap_or_default();
        let earlier = &self.schema.source[..name.span.start];
        let has_edges = earlier.contains("tree(") || earlier.contains("graph(");
        let is_defined_later = later
            .split([' ', '\t', '\n', '\r', ';', '{', '|'])
            .any(|item| item.strip_prefix(text).is_some_and(|rest| rest.starts_with(['=', '['])));
        mistake.help(match self.variable_id(text).map(|id| &self.definitions[id]) {
            _ if self.defining == Some(text) => format!(
                "an item cannot use itself; write a condition, as in where {text}[i]>={text}[i-1]"
            ),
            Some(all)
                if all
                    .iter()
                    .any(|definition| definition.item.index() < self.location.items_read) =>
            {
                format!("`{text}` belongs to another alternative")
            }
            Some(_) => format!("this term is worked out as its array is read, before `{text}` is"),
            None if self.schema.indices.iter().any(|index| index == text) => {
                "a named index lasts only for its line or block".into()
            }
            None if is_defined_later => {
                "an expression may use only names read before it; put a `where` after both".into()
            }
            None if conditions::named(text).is_some() => {
                format!("name what it is about, as in {text}(a)")
            }
            None if matches!(text, "int" | "decimal" | "string" | "line") => {
                format!("it must be all that follows an item's =, as in x={text}")
            }
            None if matches!(text, "float" | "double" | "long" | "integer" | "str" | "word") => {
                "with no bounds, an item is int, decimal, string or line".into()
            }
            None if text == "rooted" => "write tree(1..n, rooted)".into(),
            None if OPTIONS.contains(&text) => format!("write graph(1..n, m, {text})"),
            None if matches!(text, "perm" | "permutation") => PERMUTATION_HELP.into(),
            None if text == "j" && self.index_named("i").is_some() => {
                "an array has one index; for all pairs, write distinct(a) or sorted(a)".into()
            }
            None if matches!(text, "u" | "v") && has_edges => {
                "an edge's ends have no names; to name them, write repeat(m){ u=1..n v=1..n }"
                    .into()
            }
            None => match nearest(text, variables) {
                Some(other) => format!("did you mean `{other}`?"),
                None if matches!(text, "i" | "j") => {
                    format!("name the index, as in a[{text}=1..n] or repeat({text}=1..n)")
                }
                None if name.span.start > self.schema_len => {
                    let names = self.variable_ids.values().copied().collect::<BTreeSet<_>>();
                    let names: Vec<_> =
                        names.into_iter().map(|id| &self.schema.variables[id].name[..]).collect();
                    format!("the schema's names are {}", names.join(", "))
                }
                None => format!("read it first, as in {text}=1..100, or quote it if it is text"),
            },
        })
    }

    /// Fails if `name` already means something here.
    pub fn require_new(&self, name: Name<'_>) -> Result<(), Mistake> {
        let is_read =
            self.variable_id(name.text).is_some_and(|id| self.visible(id).next().is_some());
        if is_read || self.index_named(name.text).is_some() {
            return Err(Mistake::new(name.span, format!("`{}` is defined twice", name.text))
                .help("give it another name; only the alternatives of one block may share one"));
        }
        Ok(())
    }

    pub fn define_index(
        &mut self,
        name: Name<'_>,
        start: Option<i128>,
    ) -> Result<IndexId, Mistake> {
        self.require_new(name)?;
        let id = self.schema.indices.push(name.text.to_owned());
        self.index_starts.push(start);
        self.location.indices.push(id);
        Ok(id)
    }

    pub fn define_variable(
        &mut self,
        name: Name<'a>,
        kind: ValueType,
    ) -> Result<VariableId, Mistake> {
        self.require_new(name)?;
        let id = self
            .variable_id(name.text)
            .unwrap_or_else(|| self.add_variable(name.text.to_owned(), kind));
        self.variable_ids.insert(name.text, id);
        if self.kind(id) != kind {
            let message =
                format!("`{}` is another kind of value in another alternative", name.text);
            return Err(Mistake::new(name.span, message).help("give this one a name of its own"));
        }
        Ok(id)
    }

    /// No expression can name it yet.
    pub fn add_variable(&mut self, name: String, kind: ValueType) -> VariableId {
        self.definitions.push(Vec::new());
        self.schema.variables.push(Variable {
            name,
            kind,
            decides_counts: false,
            needs_characters: false,
            is_mutable: false,
        })
    }

    /// Counts one more item as read.
    pub fn next_item(&mut self) -> ItemId {
        self.schema.item_count += 1;
        self.location.items_read = self.schema.item_count;
        ItemId::from_index(self.schema.item_count - 1)
    }

    /// Has the values held, for an expression at `span`.
    pub fn hold(&mut self, values: ArrayRef, span: Span) -> Result<ArrayId, Mistake> {
        values.require_one_case(span)?;
        if self.reassigned.contains(&values.variable) {
            return Err(reassigned(span));
        }
        let ArrayRef { variable, scope, index, .. } = values;
        let array = Array { variable, scope, index, decides_counts: false };
        Ok(self.schema.arrays.intern(array))
    }
}

/// Whether exactly one of a variable's `definitions` gives it a value, whichever way the input goes
/// through the blocks from `depth` on. The blocks before `shared` are around the reader too.
fn has_one_value(definitions: &[&Definition], depth: usize, shared: usize) -> bool {
    let first = definitions[0];
    let Some(level) = first.location.path.get(depth) else { return !first.is_array };
    if depth >= shared && level.kind != BlockKind::If {
        return false;
    }
    let alternative = |definition: &Definition| {
        definition
            .location
            .path
            .get(depth)
            .filter(|own| own.block == level.block)
            .map(|own| own.alternative)
    };
    // Those outside the block set the variable again.
    let groups = definitions.chunk_by(|a, b| alternative(a) == alternative(b));
    let groups: Vec<_> = groups.filter(|group| alternative(group[0]).is_some()).collect();
    groups.len() == level.alternatives
        && groups.iter().all(|group| has_one_value(group, depth + 1, shared))
}

fn reassigned(span: Span) -> Mistake {
    Mistake::new(
        span,
        "a name that is set again has only its latest value, and only inside its block",
    )
    .help("define it before the block, as in let k=0; repeat(n){ ... let k=k+1 }")
}

impl ArrayRef {
    pub fn require_one_case(self, span: Span) -> Result<(), Mistake> {
        if self.spans_cases {
            return Err(Mistake::new(span, "this looks at the values of several cases")
                .help("cases stream, so across them there are only sum, min, max and count"));
        }
        Ok(())
    }
}
