//! What is known at one point of an input, kept up by whoever reads or writes it.
//!
//! ```text
//! a block:  rounds = begin_count(count)
//!           for k in 0..rounds { set_index(count, k); begin_round(block); ...; end_round(alternative) }
//! an array: len = begin_count(count)
//!           for k in 0..len { set_index(count, k); push_number(item, value) }
//! ```

use super::column::{Column, HeldText};
use crate::schema::conditions::OrderTracker;
use crate::schema::{
    AggregateId, Alternative, AlternativeId, ArrayId, Block, BlockId, BoolExpr, Comparison, Count,
    EvalError, Expr, Fold, IdVec, If, IndexId, Item, ItemId, Kind, Operator, ROOT, Schema, Trigger,
    Use, VariableId,
};

/// Stands for a product that does not fit. That is no error yet, since a later factor of 0 makes it
/// 0. Any other factor leaves it as it is, or overflows again.
pub(super) const OVERFLOWED: i128 = i128::MIN;

#[derive(Clone)]
pub(crate) struct State<'a> {
    pub schema: &'a Schema,
    /// Each variable's last value. For a string, its length.
    pub(in crate::schema) numbers: IdVec<VariableId, i128>,
    pub(in crate::schema) texts: IdVec<VariableId, HeldText>,
    pub(in crate::schema) indices: IdVec<IndexId, IndexState>,
    pub(in crate::schema) columns: IdVec<ArrayId, Column>,
    pub(in crate::schema) totals: IdVec<AggregateId, Total>,
    /// What each item's values go into.
    on_value: IdVec<ItemId, Targets>,
    /// What starts afresh with each round of each block.
    on_round_start: IdVec<BlockId, Targets>,
    on_round_end: IdVec<AlternativeId, Vec<AggregateId>>,
    mutable: Vec<VariableId>,
    /// Whether the schema's own bounds and conditions are evaluated.
    evaluates_all: bool,
}

#[derive(Clone, Default)]
pub(in crate::schema) struct Targets {
    pub arrays: Vec<ArrayId>,
    pub aggregates: Vec<AggregateId>,
}

#[derive(Clone, Copy, Default)]
pub(in crate::schema) struct IndexState {
    pub first: i128,
    pub len: u64,
    pub value: i128,
}

/// An aggregate so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Total {
    /// For [`Fold::Order`], the last value that was in order.
    pub value: i128,
    /// How many terms went into `value`.
    pub terms: u64,
    pub(in crate::schema) order: OrderTracker,
    /// Why it has no value. That is an error only if it is evaluated, which `k==0 or sum(a/k)>0`
    /// may never do.
    pub(super) failure: Option<EvalError>,
}

/// A point to go back to.
#[derive(Clone, Default)]
pub(crate) struct Checkpoint {
    totals: IdVec<AggregateId, Total>,
    lens: Vec<usize>,
    /// The values of the mutable variables, which drawing a part again need not replace.
    numbers: Vec<i128>,
}

impl<'a> State<'a> {
    pub fn new(schema: &'a Schema) -> State<'a> {
        State { evaluates_all: true, ..State::keeping(schema, |_| true) }
    }

    /// Can evaluate only the counts and `uses`, and needs only the values that they read.
    pub fn for_uses(schema: &'a Schema, uses: &[Use]) -> State<'a> {
        let needed = schema.needed_with_counts(uses);
        State::keeping(schema, |used| needed.contains(&used))
    }

    fn keeping(schema: &'a Schema, is_kept: impl Fn(Use) -> bool) -> State<'a> {
        let mut on_value: IdVec<ItemId, _> = IdVec::filled(Targets::default(), schema.item_count);
        let mut on_round_start: IdVec<BlockId, _> =
            IdVec::filled(Targets::default(), schema.block_count);
        let mut on_round_end: IdVec<AlternativeId, _> =
            IdVec::filled(Vec::new(), schema.alternative_count);
        let mut arrays_of: IdVec<VariableId, _> = IdVec::filled(Vec::new(), schema.variables.len());
        for (id, array) in schema.arrays.with_ids() {
            if is_kept(Use::Array(id)) {
                on_round_start[array.scope].arrays.push(id);
                arrays_of[array.variable].push(id);
            }
        }
        for item in schema.items().iter() {
            on_value[item.id].arrays = item.variable.map_or(Vec::new(), |id| arrays_of[id].clone());
        }
        for (id, aggregate) in schema.aggregates.with_ids() {
            if is_kept(Use::Aggregate(id)) {
                on_round_start[aggregate.scope].aggregates.push(id);
                for trigger in &aggregate.triggers {
                    match *trigger {
                        Trigger::Value(item) => on_value[item].aggregates.push(id),
                        Trigger::Round(alternative) => on_round_end[alternative].push(id),
                    }
                }
            }
        }
        State {
            schema,
            numbers: IdVec::filled(0, schema.variables.len()),
            texts: IdVec::filled(HeldText::default(), schema.variables.len()),
            indices: IdVec::filled(IndexState::default(), schema.indices.len()),
            columns: IdVec::filled(Column::default(), schema.arrays.len()),
            totals: IdVec::filled(Total::default(), schema.aggregates.len()),
            on_value,
            on_round_start,
            on_round_end,
            mutable: schema.variables.ids().filter(|&id| schema.variables[id].is_mutable).collect(),
            evaluates_all: false,
        }
    }

    /// Starts another whole input.
    pub fn restart(&mut self) {
        self.clear(ROOT);
    }

    #[inline]
    pub fn begin_round(&mut self, block: &Block) {
        self.clear(block.id);
    }

    #[inline]
    pub fn end_round(&mut self, alternative: &Alternative) -> Result<(), EvalError> {
        for at in 0..self.on_round_end[alternative.id].len() {
            self.add_term(self.on_round_end[alternative.id][at])?;
        }
        Ok(())
    }

    /// The alternative that an `if` takes. Its round is begun and ended as any other.
    #[inline]
    pub fn branch(&self, choice: &If) -> Result<usize, EvalError> {
        Ok(usize::from(!self.test(&choice.test)?))
    }

    /// Carries out a `let`.
    #[inline]
    pub fn assign(&mut self, item: &Item) -> Result<(), EvalError> {
        let Kind::Number { range, .. } = &item.kind else { return Ok(()) };
        self.push_number(item, self.number(&range.low)?)
    }

    /// The number of rounds or elements, which stops at `u64::MAX`.
    #[inline]
    pub fn begin_count(&mut self, count: &Count) -> Result<u64, EvalError> {
        let (first, last) = self.range(&count.range)?;
        if count.index.is_none() && last < 0 {
            return Err(EvalError::NegativeCount);
        }
        let len = last.saturating_sub(first).saturating_add(1).clamp(0, u64::MAX.into()) as u64;
        if let Some(index) = count.index {
            self.indices[index] = IndexState { first, len, value: first };
        }
        Ok(len)
    }

    /// Moves to the round or element that has `before` others before it.
    #[inline]
    pub fn set_index(&mut self, count: &Count, before: u64) {
        if let Some(index) = count.index {
            let index = &mut self.indices[index];
            index.value = index.first.saturating_add(before.into());
        }
    }

    /// The first subscript of an array with this index.
    pub fn first_subscript(&self, index: Option<IndexId>) -> i128 {
        index.map_or(1, |index| self.indices[index].first)
    }

    /// Whether an array or an aggregate takes this item's values. If none does, the elements of an
    /// array need not be pushed.
    #[inline]
    pub fn collects(&self, item: &Item) -> bool {
        let targets = &self.on_value[item.id];
        !(targets.arrays.is_empty() && targets.aggregates.is_empty())
    }

    /// The arrays and aggregates that take this item's values.
    #[inline]
    pub(in crate::schema) fn targets(&self, item: &Item) -> &Targets {
        &self.on_value[item.id]
    }

    /// The aggregates that take a term as a round of this alternative ends.
    pub(in crate::schema) fn round_aggregates(&self, alternative: &Alternative) -> &[AggregateId] {
        &self.on_round_end[alternative.id]
    }

    /// Each of the item's aggregates, and how it can take many values at once, if it can.
    #[inline]
    pub(in crate::schema) fn simple_folds(
        &self,
        item: &Item,
    ) -> impl Iterator<Item = (AggregateId, Option<SimpleFold>)> {
        let (aggregates, variable) = (self.on_value[item.id].aggregates.iter(), item.variable);
        aggregates.map(move |&id| (id, variable.and_then(|own| self.simple_fold(id, own))))
    }

    /// Takes over the values of a state of the same schema, which may keep others than this one.
    pub(in crate::schema) fn copy_values(&mut self, other: &State<'a>) {
        self.numbers.clone_from(&other.numbers);
        self.texts.clone_from(&other.texts);
        self.indices.clone_from(&other.indices);
        self.columns.clone_from(&other.columns);
        self.totals.clone_from(&other.totals);
    }

    /// Takes an item's next value. For a string whose characters are not needed, its length will do.
    #[inline]
    pub fn push_number(&mut self, item: &Item, value: i128) -> Result<(), EvalError> {
        let Some(variable) = item.variable else { return Ok(()) };
        self.numbers[variable] = value;
        for &array in &self.on_value[item.id].arrays {
            self.columns[array].push_number(value)?;
        }
        self.add_terms(item)
    }

    /// Takes the next values of an array, after `before` others. The result is that of pushing each
    /// at its index, but the usual aggregates take them all in one loop.
    pub fn push_numbers<T: Copy + Into<i128>>(
        &mut self,
        item: &Item,
        before: u64,
        values: &[T],
    ) -> Result<(), EvalError> {
        let (Some(variable), Some(&last)) = (item.variable, values.last()) else { return Ok(()) };
        let targets = &self.on_value[item.id];
        if !targets.aggregates.iter().all(|&id| self.simple_fold(id, variable).is_some()) {
            for (before, &value) in (before..).zip(values) {
                if let Some(count) = &item.count {
                    self.set_index(count, before);
                }
                self.push_number(item, value.into())?;
            }
            return Ok(());
        }
        self.numbers[variable] = last.into();
        for &array in &targets.arrays {
            self.columns[array].push_numbers(values)?;
        }
        for at in 0..targets.aggregates.len() {
            let id = self.on_value[item.id].aggregates[at];
            if let Some(fold) = self.simple_fold(id, variable) {
                self.totals[id].add_values(fold, values).or_else(|error| self.fail(id, error))?;
            }
        }
        Ok(())
    }

    /// How the aggregate can take many values of `variable` at once, if it can.
    fn simple_fold(&self, id: AggregateId, variable: VariableId) -> Option<SimpleFold> {
        let (aggregate, own) = (&self.schema.aggregates[id], Expr::Variable(variable));
        Some(match (aggregate.fold, &aggregate.term) {
            (Fold::Order { strict, .. }, _) => SimpleFold::Order { strict },
            (Fold::Sum, Expr::Constant(1)) => SimpleFold::Len,
            (Fold::Sum, term) if *term == own => SimpleFold::Sum,
            (Fold::Min, term) if *term == own => SimpleFold::Min,
            (Fold::Max, term) if *term == own => SimpleFold::Max,
            (Fold::Sum, Expr::Indicator(test)) => match &**test {
                BoolExpr::Compare(
                    Comparison::Equal,
                    left,
                    right @ (Expr::Constant(_) | Expr::Variable(_)),
                ) if *left == own && *right != own => SimpleFold::Count(self.number(right).ok()?),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Takes a string or a word.
    pub fn push_text(&mut self, item: &Item, text: &[u8]) -> Result<(), EvalError> {
        let Some(variable) = item.variable else { return Ok(()) };
        self.numbers[variable] = text.len() as i128;
        if self.schema.variables[variable].needs_characters {
            self.texts[variable].set(text)?;
        }
        for &array in &self.on_value[item.id].arrays {
            self.columns[array].push_text(text)?;
        }
        self.add_terms(item)
    }

    /// Sets a variable and nothing else, to try out a value.
    #[inline]
    pub fn assume(&mut self, variable: VariableId, value: i128) {
        self.numbers[variable] = value;
    }

    pub fn total(&self, aggregate: AggregateId) -> &Total {
        &self.totals[aggregate]
    }

    pub fn column(&self, array: ArrayId) -> &Column {
        &self.columns[array]
    }

    /// Overwrites `checkpoint`, so that a loop need not allocate.
    pub fn save(&self, checkpoint: &mut Checkpoint) {
        checkpoint.totals.clone_from(&self.totals);
        checkpoint.lens.clear();
        checkpoint.lens.extend(self.columns.iter().map(Column::len));
        checkpoint.numbers.clear();
        checkpoint.numbers.extend(self.mutable.iter().map(|&id| self.numbers[id]));
    }

    /// Forgets what was pushed since the checkpoint, whose rounds must not have been left.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.totals.clone_from(&checkpoint.totals);
        for (column, &len) in self.columns.iter_mut().zip(&checkpoint.lens) {
            column.truncate(len);
        }
        for (&id, &value) in self.mutable.iter().zip(&checkpoint.numbers) {
            self.numbers[id] = value;
        }
    }

    #[inline]
    fn clear(&mut self, scope: BlockId) {
        let targets = &self.on_round_start[scope];
        targets.arrays.iter().for_each(|&array| self.columns[array].truncate(0));
        targets.aggregates.iter().for_each(|&id| self.totals[id] = Total::default());
    }

    #[inline]
    fn add_terms(&mut self, item: &Item) -> Result<(), EvalError> {
        for at in 0..self.on_value[item.id].aggregates.len() {
            self.add_term(self.on_value[item.id].aggregates[at])?;
        }
        Ok(())
    }

    fn add_term(&mut self, id: AggregateId) -> Result<(), EvalError> {
        let aggregate = &self.schema.aggregates[id];
        let operator = match aggregate.fold {
            Fold::Sum => Operator::Add,
            Fold::Product => Operator::Multiply,
            Fold::Min => Operator::Min,
            Fold::Max => Operator::Max,
            Fold::Order { variable, strict, .. } => {
                let is_text = !self.schema.variables[variable].kind.is_number();
                let text = is_text.then(|| self.texts[variable].characters());
                self.totals[id].follow(self.numbers[variable], text, strict);
                return Ok(());
            }
        };
        let term = match self.number(&aggregate.term) {
            Err(EvalError::SubscriptOutside) => return Ok(()),
            Err(error) => return self.fail(id, error),
            Ok(term) => term,
        };
        let total = &mut self.totals[id];
        total.value = match operator.apply(total.value, term) {
            _ if total.terms == 0 => term,
            Err(_) if operator == Operator::Multiply => OVERFLOWED,
            Err(error) => return self.fail(id, error),
            Ok(value) => value,
        };
        total.terms += 1;
        Ok(())
    }

    /// The aggregate cannot take a term. If it is sure to be evaluated, that is an error at once:
    /// a reader then names the line of the term, and a generator draws that part again.
    #[cold]
    fn fail(&mut self, id: AggregateId, error: EvalError) -> Result<(), EvalError> {
        let is_certain = self.evaluates_all && self.schema.aggregates[id].is_always_evaluated;
        if is_certain || error == EvalError::OutOfMemory {
            return Err(error);
        }
        self.totals[id].failure.get_or_insert(error);
        Ok(())
    }
}

/// An aggregate whose term is so simple that a loop over an array's values can work it out.
#[derive(Clone, Copy)]
pub(in crate::schema) enum SimpleFold {
    Len,
    Sum,
    Min,
    Max,
    /// Of the values that equal this one.
    Count(i128),
    Order {
        strict: bool,
    },
}

impl Total {
    /// Its value once it has taken some terms, for which `fold` gives `part`.
    #[inline]
    pub(in crate::schema) fn joined(&self, fold: SimpleFold, part: i128) -> Option<i128> {
        match fold {
            SimpleFold::Order { .. } => None,
            _ if self.terms == 0 => Some(part),
            SimpleFold::Min => Some(self.value.min(part)),
            SimpleFold::Max => Some(self.value.max(part)),
            SimpleFold::Len | SimpleFold::Sum | SimpleFold::Count(_) => {
                self.value.checked_add(part)
            }
        }
    }

    /// There is at least one value.
    fn add_values<T: Copy + Into<i128>>(
        &mut self,
        fold: SimpleFold,
        values: &[T],
    ) -> Result<(), EvalError> {
        let mut numbers = values.iter().map(|&value| value.into());
        let first = if self.terms > 0 { self.value } else { values[0].into() };
        self.value = match fold {
            SimpleFold::Len => self.value + values.len() as i128,
            SimpleFold::Sum => {
                numbers.try_fold(self.value, i128::checked_add).ok_or(EvalError::Overflow)?
            }
            SimpleFold::Min => numbers.fold(first, i128::min),
            SimpleFold::Max => numbers.fold(first, i128::max),
            SimpleFold::Count(wanted) => {
                self.value + numbers.filter(|&number| number == wanted).count() as i128
            }
            SimpleFold::Order { strict } => {
                numbers.for_each(|number| self.follow(number, None, strict));
                return Ok(());
            }
        };
        self.terms += values.len() as u64;
        Ok(())
    }

    #[inline]
    fn follow(&mut self, number: i128, text: Option<&[u8]>, strict: bool) {
        if self.order.follow((self.terms > 0).then_some(self.value), number, text, strict) {
            (self.value, self.terms) = (number, self.terms + 1);
        }
    }
}
