//! From the syntax tree to a [`Schema`]: resolves names, checks types, and folds constants.

mod aggregate;
mod block;
mod condition;
mod function;
mod graph;
mod guarantee;
mod hyphen;
mod item;
mod line;
mod mean;
mod names;
mod query;
mod rest_of_line;
mod setting;
mod value;

use std::collections::HashMap;

pub(crate) use hyphen::refuse_hyphenated_range;
pub(crate) use setting::{Setting, constant};

use super::mistake::Mistake;
use super::syntax;
use crate::schema::{AlternativeId, IdVec, IndexId, Query, Schema, Span, VariableId};
use aggregate::TermInLoop;
use guarantee::Guarantee;
use hyphen::Subtraction;
use names::{Definition, Location};

/// The longest schema, in bytes.
pub(crate) const MAX_SOURCE: usize = 64 << 10;

#[derive(Default)]
struct Lowerer<'a> {
    schema: Schema,
    /// How much of the source is the schema's own text.
    schema_len: usize,
    settings: &'a [Setting],
    guarantees: Vec<Guarantee<'a>>,
    location: Location,
    variable_ids: HashMap<&'a str, VariableId>,
    definitions: IdVec<VariableId, Vec<Definition>>,
    /// The variables that a `let` has set again.
    reassigned: Vec<VariableId>,
    terms_in_loops: Vec<TermInLoop>,
    /// In a query, what `case` stands for.
    case: Option<VariableId>,
    alternative_ends: HashMap<AlternativeId, Location>,
    /// The first value of each index, if that is a constant.
    index_starts: IdVec<IndexId, Option<i128>>,
    subtractions: Vec<Subtraction>,
    has_bare_decimal: bool,
    /// Inside `inline`, or an `if` that follows an item: no statement ends the line.
    is_inline: bool,
    /// The item that has taken the rest of the current line.
    rest_of_line: Option<Span>,
    /// The name of the item whose count and bounds are being lowered.
    defining: Option<&'a str>,
    /// How many operations the current item or condition has that could not be folded.
    operations: usize,
}

impl<'a> Lowerer<'a> {
    fn new(source: &str, settings: &'a [Setting]) -> Lowerer<'a> {
        let schema = Schema { source: source.to_owned(), block_count: 1, ..Schema::default() };
        Lowerer { schema, schema_len: source.len(), settings, ..Lowerer::default() }
    }

    /// Lowers the schema of `sources`, with its `guarantees`.
    fn run(
        sources: &'a Sources,
        settings: &'a [Setting],
        guarantees: &[Span],
    ) -> Result<Lowerer<'a>, Mistake> {
        if sources.schema_len > MAX_SOURCE {
            return Err(Mistake::unplaced("the schema is longer than 64 KiB"));
        }
        // A setting must not decide whether a hyphen is a mistake.
        if !settings.is_empty() {
            Lowerer::run(sources, &[], &[])?;
        }
        let statements = syntax::parse(&sources.text[..sources.schema_len])?;
        let mut lowerer = Lowerer::new(&sources.text, settings);
        lowerer.schema_len = sources.schema_len;
        for &span in guarantees {
            lowerer.add_guarantee(syntax::parse_expression(&sources.text[..span.end], span.start)?);
        }
        lowerer.whole(&statements)?;
        lowerer.verify_settings()?;
        lowerer.verify_guarantees()?;
        lowerer.schema.find_extents();
        if settings.is_empty() {
            lowerer.refuse_hyphenated_ranges(0)?;
        }
        rest_of_line::bound_lengths(&mut lowerer.schema);
        Ok(lowerer)
    }
}

/// A schema's text, and then a line for each option that has expressions, so that spans can refer
/// to all of them.
struct Sources {
    text: String,
    schema_len: usize,
    options: Vec<(&'static str, Span)>,
}

impl Sources {
    fn new(schema: &str) -> Sources {
        Sources { text: schema.to_owned(), schema_len: schema.len(), options: Vec::new() }
    }

    fn add(&mut self, option: &'static str, text: &str) -> Result<Span, Mistake> {
        self.text += &format!("\n{option} {text}");
        if self.text.len() - self.schema_len > MAX_SOURCE {
            return Err(Mistake::unplaced(format!("{option} is longer than 64 KiB")));
        }
        let span = Span { start: self.text.len() - text.len(), end: self.text.len() };
        self.options.push((option, span));
        Ok(span)
    }

    /// Has a mistake in an option shown in that option's text.
    fn locate(&self, mistake: Mistake) -> Mistake {
        let holds = |own: Span| {
            mistake.span.is_some_and(|span| (own.start..=own.end).contains(&span.start))
        };
        match self.options.iter().find(|(_, own)| holds(*own)) {
            Some(&(option, own)) => {
                mistake.within(option, &self.text[own.start..own.end], own.start)
            }
            None => mistake,
        }
    }
}

impl Schema {
    /// Each setting narrows every definition of its name.
    pub fn parse(source: &str, settings: &[Setting]) -> Result<Schema, Mistake> {
        Schema::parse_with_guarantees(source, settings, &[])
    }

    /// Each guarantee is one more condition.
    pub fn parse_with_guarantees(
        source: &str,
        settings: &[Setting],
        guarantees: &[String],
    ) -> Result<Schema, Mistake> {
        let mut sources = Sources::new(source);
        let spans = guarantees.iter().map(|text| sources.add("--where", text));
        let spans = spans.collect::<Result<Vec<_>, _>>()?;
        let lowerer = Lowerer::run(&sources, settings, &spans);
        let mut schema = lowerer.map_err(|mistake| sources.locate(mistake))?.schema;
        schema.find_facts(Vec::new());
        Ok(schema)
    }

    /// With no `select`, the fields are all the names of a case.
    pub fn parse_query(
        source: &str,
        settings: &[Setting],
        select: Option<&str>,
        filter: Option<&str>,
    ) -> Result<(Schema, Query), Mistake> {
        let mut sources = Sources::new(source);
        let select = select.map(|text| sources.add("--select", text)).transpose()?;
        let filter = filter.map(|text| sources.add("--where", text)).transpose()?;
        let lower = || {
            let (mut lowerer, text) = (Lowerer::run(&sources, settings, &[])?, &sources.text);
            let fields = select
                .map(|span| syntax::parse_fields(&text[..span.end], span.start))
                .transpose()?;
            let filter = filter
                .map(|span| syntax::parse_expression(&text[..span.end], span.start))
                .transpose()?;
            let query = lowerer.query(fields.as_deref(), filter)?;
            lowerer.schema.find_extents();
            lowerer.schema.find_facts(query.uses());
            Ok((lowerer.schema, query))
        };
        lower().map_err(|mistake| sources.locate(mistake))
    }
}
