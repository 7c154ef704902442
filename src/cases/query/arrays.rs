//! Collects the text of the arrays that are selected whole, until their case has ended.
//!
//! Only then is it known whether the case has a line at all. An array that outgrows its share of
//! memory waits in a temporary file.

use std::io::{self, Write};

use super::spelling::{Spelling, push_number};
use crate::base::error::Cause;
use crate::base::spool::Spool;
use crate::cases::threads::Output;
use crate::schema::read::{Run, Seen, SinkError};
use crate::schema::{FieldValue, IdVec, Kind, Query, Schema, VariableId};

/// This many values are formatted between two checks of the memory that they take.
const VALUES_AT_ONCE: usize = 1024;

pub(super) struct Arrays {
    spelling: Spelling,
    /// For each variable and for each field, a place in `arrays`.
    of_variable: IdVec<VariableId, Option<usize>>,
    of_field: Vec<usize>,
    arrays: Vec<Array>,
    /// The most bytes of each array that stay in memory.
    memory: usize,
    /// The first failure in this case, which is reported if the case is printed.
    failure: Option<SinkError>,
    /// Where in the output each array with a temporary file belongs, and which array that is.
    spooled: Vec<(usize, usize)>,
}

/// Each element has a separator before it. `text` follows what is in `spool`.
#[derive(Default)]
struct Array {
    text: Vec<u8>,
    spool: Option<Spool>,
}

impl Arrays {
    pub fn new(schema: &Schema, query: &Query, spelling: Spelling, memory: usize) -> Arrays {
        let (mut of_variable, mut arrays) =
            (IdVec::filled(None, schema.variables.len()), Vec::new());
        let of_field = query.fields.iter().map(|field| match field.value {
            FieldValue::Array(id) => *of_variable[id].get_or_insert_with(|| {
                arrays.push(Array::default());
                arrays.len() - 1
            }),
            _ => 0,
        });
        let (of_field, memory) = (of_field.collect(), memory / arrays.len().max(1));
        Arrays {
            spelling,
            of_variable,
            of_field,
            arrays,
            memory,
            failure: None,
            spooled: Vec::new(),
        }
    }

    /// Lets `push` append elements to the array of the item's variable.
    #[inline(always)]
    fn add(&mut self, seen: Seen<'_>, push: impl FnOnce(&mut Vec<u8>) -> Result<(), SinkError>) {
        let Some(at) = seen.item.variable.and_then(|id| self.of_variable[id]) else { return };
        let Array { text, spool } = &mut self.arrays[at];
        let mut result = push(text);
        if text.len() > self.memory {
            if result.is_ok() && self.failure.is_none() {
                let written = spool.get_or_insert_with(|| Spool::new(0)).write_all(text);
                result =
                    written.map_err(|error| SinkError::Other(Box::new(Cause::Io(error).into())));
            }
            text.clear();
        }
        if let Err(failure) = result {
            self.failure.get_or_insert(failure);
        }
    }

    pub fn add_number(&mut self, seen: Seen<'_>, value: i128) {
        let (separator, places) = (self.spelling.separator(), places(seen));
        self.add(seen, |text| {
            text.push(separator);
            push_number(text, value, places);
            Ok(())
        });
    }

    pub fn add_numbers(&mut self, seen: Seen<'_>, values: Run<'_>) {
        let (separator, places) = (self.spelling.separator(), places(seen));
        for start in (0..values.len()).step_by(VALUES_AT_ONCE) {
            self.add(seen, |text| {
                values.part(start..values.len().min(start + VALUES_AT_ONCE)).for_each(|value| {
                    text.push(separator);
                    push_number(text, value, places);
                });
                Ok(())
            });
        }
    }

    pub fn add_text(&mut self, seen: Seen<'_>, string: &[u8]) {
        let spelling = self.spelling;
        self.add(seen, |text| {
            text.push(spelling.separator());
            Ok(spelling.push_text(text, string)?)
        });
    }

    /// Appends the array of the field with this index, or notes its place if it has a file.
    pub fn push_field(&mut self, out: &mut Vec<u8>, field: usize) -> Result<(), SinkError> {
        self.failure.take().map_or(Ok(()), Err)?;
        let array = &self.arrays[self.of_field[field]];
        if array.spool.is_none() {
            self.spelling.push_array(out, &array.text);
            return Ok(());
        }
        let [open, close] = self.spelling.brackets();
        out.extend_from_slice(open);
        self.spooled.push((out.len(), self.of_field[field]));
        out.extend_from_slice(&array.text);
        out.extend_from_slice(close);
        Ok(())
    }

    /// Writes the output up to the last place that was noted, with the files in their places.
    #[inline(always)]
    pub fn write_spooled(&mut self, output: &mut Output<'_>) -> io::Result<()> {
        let mut written = 0;
        for &(place, array) in &self.spooled {
            output.writer.write_all(&output.text[written..place])?;
            if let Some(spool) = &mut self.arrays[array].spool {
                spool.copy(1..spool.len(), output.writer)?;
            }
            written = place;
        }
        if written > 0 {
            output.text.drain(..written);
        }
        Ok(())
    }

    /// Starts on the next case.
    #[inline(always)]
    pub fn clear(&mut self) {
        for array in &mut self.arrays {
            array.text.clear();
            (array.spool, self.failure) = (None, None);
            self.spooled.clear();
        }
    }
}

fn places(seen: Seen<'_>) -> u8 {
    if let Kind::Number { places, .. } = seen.item.kind { places } else { 0 }
}
