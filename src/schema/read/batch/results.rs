//! What a batch has found, to be told to the sink and put in the state once its length is settled.

use super::table::{Series, Table};
use crate::schema::read::edges::Edges;
use crate::schema::read::run::Run;
use crate::schema::{AggregateId, ArrayId, EvalError, Fold, Item, State};

/// The tokens of an array in each round, and what their values are multiplied by.
#[derive(Clone, Copy)]
pub(super) struct Spans {
    pub start: Series,
    pub len: Series,
    pub factor: i64,
}

impl Spans {
    pub fn run<'t>(self, values: Run<'t>, table: &Table, round: usize) -> Run<'t> {
        let [start, len] = [self.start, self.len].map(|series| table.get(series, round) as usize);
        Run { factor: self.factor, ..values.part(start..start + len) }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Values {
    One(Series),
    Many(Spans),
}

/// An item that the sink is shown.
pub(super) struct Shown<'a> {
    pub item: &'a Item,
    pub values: Values,
    pub bounds: [Series; 2],
}

/// A change to something that outlasts the batch's rounds.
pub(super) enum Update {
    /// Each round gives one part, which stands for `terms` of the aggregate's terms.
    Total {
        id: AggregateId,
        parts: Series,
        terms: Option<Series>,
    },
    Array(ArrayId, Values),
    Edges([Series; 2]),
}

impl Update {
    /// The batch has a round. Only a lack of memory can fail it.
    pub fn apply(
        &self,
        table: &Table,
        values: Run<'_>,
        state: &mut State<'_>,
        edges: &mut Edges,
    ) -> Result<(), EvalError> {
        let entries = |series: Series| (0..table.len()).map(move |round| table.get(series, round));
        match *self {
            Update::Total { id, parts, terms } => {
                let total = &mut state.totals[id];
                let start = if total.terms > 0 { total.value } else { table.get(parts, 0) };
                total.value = match state.schema.aggregates[id].fold {
                    Fold::Min => entries(parts).fold(start, i128::min),
                    Fold::Max => entries(parts).fold(start, i128::max),
                    _ => total.value + entries(parts).sum::<i128>(),
                };
                total.terms +=
                    terms.map_or(table.len() as u64, |it| entries(it).sum::<i128>() as u64);
                Ok(())
            }
            Update::Array(id, Values::One(series)) => {
                entries(series).try_for_each(|value| state.columns[id].push_number(value))
            }
            Update::Array(id, Values::Many(spans)) => (0..table.len()).try_for_each(|round| {
                let run = spans.run(values, table, round);
                (0..run.len()).try_for_each(|at| state.columns[id].push_number(run.get(at)))
            }),
            Update::Edges([from, to]) => {
                entries(from).zip(entries(to)).try_for_each(|(from, to)| edges.push(from, to))
            }
        }
    }
}
