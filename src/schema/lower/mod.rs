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
mod unnamed;
mod value;

use std::collections::HashMap;

pub(crate) use hyphen::refuse_hyphenated_range;
pub(crate) use setting::{Setting, constant};

use super::mistake::Mistake;
use super::syntax;
use crate::base::escape::Escaped;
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
    /// A query prints the whole input, so the tokens that have no names need variables too.
    names_all_tokens: bool,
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
        names_all_tokens: bool,
    ) -> Result<Lowerer<'a>, Mistake> {
        if sources.schema_len > MAX_SOURCE {
            return Err(Mistake::unplaced("the schema is longer than 64 KiB"));
        }
        // A setting must not decide whether a hyphen is a mistake.
        if !settings.is_empty() {
            Lowerer::run(sources, &[], &[], false)?;
        }
        let source = &sources.text[..sources.schema_len];
        let statements = syntax::parse(source).map_err(|it| with_correction(it, source))?;
        let mut lowerer = Lowerer::new(&sources.text, settings);
        (lowerer.schema_len, lowerer.names_all_tokens) = (sources.schema_len, names_all_tokens);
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

/// If the mistake is in text that was pasted from a statement, its help says what to write.
fn with_correction(mistake: Mistake, source: &str) -> Mistake {
    let line = mistake.span.and_then(|span| syntax::corrected(source, span));
    match line.and_then(|line| hyphen::with_ranges(&line)) {
        Some(line) => mistake.help(format!("write {}", Escaped(line))),
        None => mistake,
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

    fn add_each(
        &mut self,
        option: &'static str,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<Span>, Mistake> {
        texts.into_iter().map(|text| self.add(option, text.as_ref())).collect()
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
        let spans = sources.add_each("--where", guarantees)?;
        let lowerer = Lowerer::run(&sources, settings, &spans, false);
        let mut schema = lowerer.map_err(|mistake| sources.locate(mistake))?.schema;
        schema.find_facts(Vec::new());
        Ok(schema)
    }

    /// `select` and `filters` have the text of each `--select` and of each `--where`. With no
    /// `select`, the fields are all that the input says of a case.
    pub fn parse_query(
        source: &str,
        settings: &[Setting],
        select: impl IntoIterator<Item = impl AsRef<str>>,
        filters: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(Schema, Query), Mistake> {
        let mut sources = Sources::new(source);
        let select = sources.add_each("--select", select)?;
        let filters = sources.add_each("--where", filters)?;
        let lower = || {
            let mut lowerer = Lowerer::run(&sources, settings, &[], select.is_empty())?;
            let (text, mut fields) = (&sources.text, Vec::new());
            for span in select {
                fields.extend(syntax::parse_fields(&text[..span.end], span.start)?);
            }
            let filters =
                filters.iter().map(|span| syntax::parse_expression(&text[..span.end], span.start));
            let query = lowerer.query(&fields, filters.collect::<Result<_, _>>()?)?;
            lowerer.schema.find_extents();
            lowerer.schema.find_facts(query.uses());
            Ok((lowerer.schema, query))
        };
        lower().map_err(|mistake| sources.locate(mistake))
    }
}
