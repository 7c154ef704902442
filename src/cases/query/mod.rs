//! Prints a line of fields for each case.

mod arrays;
mod spelling;

use std::io;

use super::filter::Filter;
use super::question::Question;
use super::schema::manner;
use super::threads::{Consumer, Output, read_shared};
use crate::base::error::{Cause, Error};
use crate::base::number::{Slot, push_integer, write_decimals};
use crate::input::Source;
use crate::schema::read::{
    Boundary, Demand, Plan, Run, Scope, Seen, Series, Sink, SinkError, Table,
};
use crate::schema::{EvalError, Field, FieldValue, Query, Schema, State, Value, ValueType};
use crate::solve::{Format, Options, Outputs, Tuning};
use arrays::Arrays;
use spelling::{NotUtf8, Spelling};

/// The most fields for which many lines are printed in one loop, which reserves room for them all.
const MAX_QUICK_FIELDS: usize = 16;

/// `threads` is asked how many to use only if the input turns out to be large.
pub(crate) fn query(
    question: &Question,
    source: &dyn Source,
    outputs: Outputs<'_>,
    options: &Options,
    tuning: &Tuning,
    threads: &dyn Fn() -> usize,
) -> Result<(), Error> {
    let Question { schema, query, .. } = question;
    let shown = query.fields.iter().filter_map(|field| match field.value {
        FieldValue::Array(variable) => Some(variable),
        _ => None,
    });
    let (uses, shown) = (query.uses(), shown.collect());
    let demand = Demand { uses, shown, characters: true, cases: true, ..Demand::default() };
    let layout = Layout::new(schema, query, options, tuning);
    let new = || Printer::new(&layout);
    question.with_source(source, options, tuning, |source, options| {
        let plan = Plan::new(schema, manner(options), tuning.backend, demand);
        read_shared(&plan, source, (&mut new(), Some(&new)), outputs, tuning, threads).map(drop)
    })
}

/// What is the same in every line.
struct Layout<'a> {
    schema: &'a Schema,
    query: &'a Query,
    spelling: Spelling,
    precision: u8,
    /// The text before the case's number, if each line starts with that although no field selects it.
    opening: Option<Vec<u8>>,
    /// What precedes each field, and then what ends the line.
    separators: Vec<Vec<u8>>,
    /// How much of the text of a case's arrays stays in memory.
    array_memory: usize,
}

impl<'a> Layout<'a> {
    fn new(schema: &'a Schema, query: &'a Query, options: &Options, tuning: &Tuning) -> Layout<'a> {
        let (fields, is_json) = (&query.fields, options.format == Format::Jsonl);
        // A field of the same name takes the place of `file` or `case`.
        let has = |name: &str| fields.iter().any(|field| field.name == name);
        let mut start = String::from("{");
        if !has("file") {
            start += &format!("\"file\":{},", serde_json::json!(options.file_name));
        }
        let opening = (is_json && !has("case")).then(|| {
            let opening = std::mem::replace(&mut start, ",".into());
            (opening + "\"case\":").into_bytes()
        });
        let separator = |(at, field): (usize, &Field)| match (is_json, at) {
            (false, 0) => String::new(),
            (false, _) => "\t".into(),
            (true, _) => {
                format!("{}{}:", if at == 0 { &start } else { "," }, serde_json::json!(field.name))
            }
        };
        let separators = fields.iter().enumerate().map(separator);
        let end = if is_json { "}\n" } else { "\n" };
        Layout {
            schema,
            query,
            spelling: Spelling { is_json },
            precision: options.precision,
            opening,
            separators: separators.chain([end.into()]).map(String::into_bytes).collect(),
            array_memory: tuning.output,
        }
    }
}

/// Where a field's values are, for cases that are evaluated together.
enum Column {
    Numbers([Series; 2]),
    Tokens(Series),
    /// The text of a field that is the same for all of them.
    Same(Vec<u8>),
    Array,
}

/// What one reader needs to print its cases.
struct Printer<'a> {
    layout: &'a Layout<'a>,
    filter: Filter<'a>,
    arrays: Arrays,
    columns: Vec<Column>,
}

impl<'a> Printer<'a> {
    fn new(layout: &'a Layout<'a>) -> Printer<'a> {
        let arrays = Arrays::new(layout.schema, layout.query, layout.spelling, layout.array_memory);
        Printer { layout, filter: Filter::new(Some(layout.query)), arrays, columns: Vec::new() }
    }

    /// Appends a field that is one or two numbers.
    #[inline(always)]
    fn push_numbers(&self, out: &mut Vec<u8>, field: &Field, [value, count]: [i128; 2]) {
        match &field.value {
            FieldValue::Number(number) => spelling::push_number(out, value, number.places),
            FieldValue::Mean { sum, .. } => {
                spelling::push_mean(out, (value, sum.places), count as u64, self.layout.precision);
            }
            _ => out.extend_from_slice(if value != 0 { b"true" } else { b"false" }),
        }
    }

    /// Appends a field from the state, unless it is one of the case's arrays.
    fn push_field(
        &self,
        out: &mut Vec<u8>,
        field: &Field,
        state: &State<'_>,
    ) -> Result<(), SinkError> {
        let (failed, spelling) =
            (|error| SinkError::Evaluation(field.span, error), self.layout.spelling);
        let numbers = match &field.value {
            FieldValue::Number(number) => [state.number(&number.expr).map_err(failed)?, 0],
            FieldValue::Test(test) => [state.test(test).map_err(failed)?.into(), 0],
            FieldValue::Mean { sum, count } => match state.number(count).map_err(failed)? {
                0 => return Err(failed(EvalError::EmptyArray)),
                count if !is_count(count) => return Err(failed(EvalError::Overflow)),
                count => [state.number(&sum.expr).map_err(failed)?, count],
            },
            FieldValue::Text(text) => {
                return Ok(spelling.push_text(out, state.text(text).map_err(failed)?)?);
            }
            FieldValue::Held(id) => {
                let column = state.column(*id);
                let kind =
                    self.layout.schema.variables[self.layout.schema.arrays[*id].variable].kind;
                let mut elements = Vec::new();
                for at in 0..column.len() {
                    elements.push(spelling.separator());
                    match (column.value(at), kind) {
                        (Value::Number(it), ValueType::Number { places }) => {
                            spelling::push_number(&mut elements, it, places);
                        }
                        _ => spelling.push_text(&mut elements, column.text(at))?,
                    }
                }
                spelling.push_array(out, &elements);
                return Ok(());
            }
            FieldValue::Array(_) => return Ok(()),
        };
        self.push_numbers(out, field, numbers);
        Ok(())
    }

    /// Appends the case's line, except for the arrays that have gone to temporary files.
    #[inline(always)]
    fn push_line(
        &mut self,
        out: &mut Vec<u8>,
        case: u64,
        scope: &Scope<'_, '_>,
    ) -> Result<(), SinkError> {
        let Layout { query, opening, separators, spelling, .. } = self.layout;
        if let Some(opening) = opening {
            out.extend_from_slice(opening);
            push_integer(out, case);
        }
        for (at, (field, separator)) in query.fields.iter().zip(separators).enumerate() {
            push_short(out, separator);
            match scope {
                _ if matches!(field.value, FieldValue::Array(_)) => {
                    self.arrays.push_field(out, at)?
                }
                Scope::State(state) => self.push_field(out, field, state)?,
                Scope::Batch(row) => match &self.columns[at] {
                    Column::Numbers(pair) => {
                        self.push_numbers(out, field, pair.map(|it| row.number(it)))
                    }
                    Column::Tokens(series) => spelling.push_text(out, row.text(*series))?,
                    Column::Same(text) => out.extend_from_slice(text),
                    Column::Array => {}
                },
            }
        }
        push_short(out, &separators[query.fields.len()]);
        Ok(())
    }

    fn column(&self, field: &Field, table: &mut Table, state: &State<'_>) -> Column {
        match &field.value {
            FieldValue::Number(number) => Column::Numbers([table.number(&number.expr, state); 2]),
            FieldValue::Test(test) => Column::Numbers([table.test(test, state); 2]),
            FieldValue::Mean { sum, count } => {
                let count = table.number(count, state);
                table.require_each(count, is_count);
                Column::Numbers([table.number(&sum.expr, state), count])
            }
            FieldValue::Array(_) => Column::Array,
            value => {
                let tokens =
                    if let FieldValue::Text(text) = value { table.text(text) } else { None };
                let mut text = Vec::new();
                if tokens.is_none() && self.push_field(&mut text, field, state).is_err() {
                    table.give_up();
                }
                tokens.map_or(Column::Same(text), Column::Tokens)
            }
        }
    }
}

/// Whether a mean can have this many values.
fn is_count(count: i128) -> bool {
    (1..=u64::MAX.into()).contains(&count)
}

/// A call to copy one byte would cost more than the number beside it.
#[inline(always)]
fn push_short(out: &mut Vec<u8>, text: &[u8]) {
    match *text {
        [] => {}
        [byte] => out.push(byte),
        _ => out.extend_from_slice(text),
    }
}

impl From<NotUtf8> for SinkError {
    fn from(error: NotUtf8) -> SinkError {
        SinkError::Input(error.to_string())
    }
}

fn write_failure(error: io::Error) -> SinkError {
    SinkError::Other(Box::new(Cause::Write(error).into()))
}

impl Consumer for Printer<'_> {
    fn with_sink<R>(
        &mut self,
        output: &mut Output<'_>,
        work: impl FnOnce(&mut dyn Sink) -> R,
    ) -> R {
        work(&mut Printing { printer: self, output })
    }
}

struct Printing<'s, 'a, 'o> {
    printer: &'s mut Printer<'a>,
    output: &'s mut Output<'o>,
}

impl Sink for Printing<'_, '_, '_> {
    fn number(&mut self, seen: Seen<'_>, value: i128) {
        self.printer.arrays.add_number(seen, value);
    }

    fn numbers(&mut self, seen: Seen<'_>, values: Run<'_>) {
        self.printer.arrays.add_numbers(seen, values);
    }

    fn text(&mut self, seen: Seen<'_>, text: &[u8]) {
        self.printer.arrays.add_text(seen, text);
    }

    fn evaluate(&mut self, first: u64, table: &mut Table, state: &State<'_>) {
        let printer = &mut *self.printer;
        printer.filter.evaluate(first, table, state);
        let fields = printer.layout.query.fields.iter();
        printer.columns = fields.map(|field| printer.column(field, table, state)).collect();
    }

    /// Lines of a few integers are the commonest, and one loop prints them several times faster.
    fn end_batch(&mut self, table: &Table) -> Option<Result<(), SinkError>> {
        let Printer { layout, filter, columns, .. } = &*self.printer;
        if layout.spelling.is_json || columns.len() > MAX_QUICK_FIELDS {
            return None;
        }
        let integers = |(field, column): (&Field, &Column)| match (&field.value, column) {
            (FieldValue::Number(it), Column::Numbers([series, _])) if it.places == 0 => {
                Some(*series)
            }
            _ => None,
        };
        let fields: Vec<Series> =
            layout.query.fields.iter().zip(columns).map(integers).collect::<Option<_>>()?;
        let (last, others) = fields.split_last()?;
        let (text, mut len) = (&mut *self.output.text, 0);
        let start = text.len();
        text.resize(start + table.len() * fields.len() * size_of::<Slot>(), 0);
        let room = &mut text[start..];
        for round in (0..table.len()).filter(|&round| filter.passes_in(table, round)) {
            for &series in others {
                len += write_decimals(
                    &mut room[len..],
                    &[table.get(series, round)],
                    |it| it,
                    0,
                    b'\t',
                );
            }
            len += write_decimals(&mut room[len..], &[table.get(*last, round)], |it| it, 0, b'\n');
        }
        text.truncate(start + len);
        Some(self.output.flush_if_full().map_err(write_failure))
    }

    fn end_case(
        &mut self,
        case: u64,
        _: Boundary,
        mut scope: Scope<'_, '_>,
    ) -> Result<(), SinkError> {
        let (printer, output) = (&mut *self.printer, &mut *self.output);
        if printer.filter.passes(case, &mut scope)? {
            let start = output.text.len();
            // No part of a line is printed unless all of it can be.
            printer
                .push_line(output.text, case, &scope)
                .inspect_err(|_| output.text.truncate(start))?;
            printer.arrays.write_spooled(output).map_err(write_failure)?;
        }
        printer.arrays.clear();
        output.flush_if_full().map_err(write_failure)
    }
}
