//! Evaluates an expression for many rounds at once.
//!
//! Where a round fails, the batch is cut short before it. That round is then read on its own, by
//! the code that says what is wrong. So it is always safe to give up, and what this file cannot
//! evaluate empties the batch.

use crate::schema::{
    AggregateId, ArrayId, BoolExpr, Comparison, Expr, IdVec, IndexId, Operator, Schema, State,
    TextExpr, Use, VariableId,
};

/// The most rounds in a batch.
pub(super) const MAX_ROUNDS: usize = 256;

/// A schema with more operations in a round than this is read round by round, to bound the memory.
const MAX_COLUMNS: usize = 256;

type Column = [i128; MAX_ROUNDS];

/// A number for each round of a batch.
#[derive(Clone, Copy, Default)]
pub(crate) struct Series {
    column: u16,
    /// All ones, or 0 if every round has the column's first number. A round's entry is `round & mask`.
    mask: u8,
}

impl Series {
    pub(super) fn is_constant(self) -> bool {
        self.mask == 0
    }
}

/// Where the value of a name or an aggregate is.
#[derive(Clone, Copy, Default)]
pub(super) enum Known {
    /// No round of the batch changes it, so the state has it.
    #[default]
    Outside,
    Series(Series),
    Unknown,
}

#[derive(Default)]
pub(crate) struct Table {
    /// The number of rounds.
    len: usize,
    /// The first is all zeros, for the series of a batch that has been given up.
    columns: Vec<Column>,
    used: usize,
    pub(super) variables: IdVec<VariableId, Known>,
    /// For a string, the indices of its tokens.
    pub(super) texts: IdVec<VariableId, Known>,
    pub(super) aggregates: IdVec<AggregateId, Known>,
    pub(super) arrays: IdVec<ArrayId, Known>,
    pub(super) index: Option<(IndexId, Series)>,
}

impl Table {
    pub(super) fn begin(&mut self, schema: &Schema, len: usize) {
        if self.columns.is_empty() {
            self.columns.push([0; _]);
            self.variables = IdVec::filled(Known::Outside, schema.variables.len());
            self.texts = self.variables.clone();
            self.aggregates = IdVec::filled(Known::Outside, schema.aggregates.len());
            self.arrays = IdVec::filled(Known::Outside, schema.arrays.len());
        }
        for known in [&mut *self.variables, &mut self.texts, &mut self.aggregates, &mut self.arrays]
        {
            known.fill(Known::Outside);
        }
        (self.len, self.used, self.index) = (len, 1, None);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, series: Series, round: usize) -> i128 {
        self.columns[usize::from(series.column)][usize::from(round as u8 & series.mask)]
    }

    /// Empties the batch.
    pub fn give_up(&mut self) -> Series {
        self.len = 0;
        Series::default()
    }

    /// Makes a series from a round's number and its entries of `inputs`.
    #[inline(always)]
    pub(super) fn map<const N: usize>(
        &mut self,
        inputs: [Series; N],
        mask: u8,
        mut entry: impl FnMut(usize, [i128; N]) -> Option<i128>,
    ) -> Series {
        if self.used == self.columns.len() && !self.grow() {
            return self.give_up();
        }
        let (earlier, own) = self.columns.split_at_mut(self.used);
        let (own, sources) =
            (&mut own[0], inputs.map(|series| (&earlier[usize::from(series.column)], series.mask)));
        let len = self.len.min(usize::from(mask) + 1);
        for (round, own) in own[..len].iter_mut().enumerate() {
            match entry(
                round,
                sources.map(|(column, mask)| column[usize::from(round as u8 & mask)]),
            ) {
                Some(value) => *own = value,
                None => {
                    self.len = round;
                    break;
                }
            }
        }
        self.used += 1;
        Series { column: self.used as u16 - 1, mask }
    }

    #[cold]
    fn grow(&mut self) -> bool {
        let has_room = self.used < MAX_COLUMNS;
        self.columns.extend(has_room.then_some([0; _]));
        has_room
    }

    /// The same for a function of the inputs alone, which is worked out once if they are constant.
    #[inline(always)]
    fn apply<const N: usize>(
        &mut self,
        inputs: [Series; N],
        entry: impl Fn([i128; N]) -> Option<i128>,
    ) -> Series {
        let mask = inputs.iter().fold(0, |mask, series| mask | series.mask);
        self.map(inputs, mask, |_, inputs| entry(inputs))
    }

    /// Cuts the batch short before the first round that fails `test`.
    #[inline(always)]
    pub(super) fn require<const N: usize>(
        &mut self,
        inputs: [Series; N],
        mut test: impl FnMut(usize, [i128; N]) -> bool,
    ) {
        let sources = inputs.map(|series| (&self.columns[usize::from(series.column)], series.mask));
        let entries =
            |round: usize| sources.map(|(column, mask)| column[usize::from(round as u8 & mask)]);
        self.len = (0..self.len).find(|&round| !test(round, entries(round))).unwrap_or(self.len);
    }

    /// The same for a test of one series.
    pub fn require_each(&mut self, series: Series, test: impl Fn(i128) -> bool) {
        self.require([series], |_, [value]| test(value));
    }

    pub(super) fn constant(&mut self, value: i128) -> Series {
        self.apply([], |[]| Some(value))
    }

    /// `first` in the first round, and one more in each after it.
    pub(super) fn counter(&mut self, first: i128) -> Series {
        self.map([], u8::MAX, |round, []| first.checked_add(round as i128))
    }

    /// Makes `variable` such a counter.
    pub fn number_rounds(&mut self, variable: VariableId, first: u64) {
        self.variables[variable] = Known::Series(self.counter(first.into()));
    }

    pub fn number(&mut self, expr: &Expr, state: &State<'_>) -> Series {
        let known = match expr {
            Expr::Constant(value) => return self.constant(*value),
            Expr::Variable(id) => self.variables[*id],
            Expr::Aggregate(id) => self.aggregates[*id],
            Expr::Index(id) => self.of_index(*id),
            Expr::Indicator(test) => return self.test(test, state),
            Expr::Abs(inner) => {
                let inner = self.number(inner, state);
                return self.apply([inner], |[value]| value.checked_abs());
            }
            Expr::Binary(operator, left, right) => {
                let operands = [self.number(left, state), self.number(right, state)];
                return self.operate(*operator, operands);
            }
            Expr::Call(function, arguments) => {
                let table: Vec<_> = arguments.iter().map(|it| self.number(it, state)).collect();
                return match table[..] {
                    [a] => self.apply([a], |values| (function.apply)(&values).ok()),
                    [a, b] => self.apply([a, b], |values| (function.apply)(&values).ok()),
                    [a, b, c] => self.apply([a, b, c], |values| (function.apply)(&values).ok()),
                    _ => self.give_up(),
                };
            }
            Expr::Len(text) => match **text {
                TextExpr::Variable(id) => self.variables[id],
                _ => self.of_other(expr),
            },
            _ => self.of_other(expr),
        };
        match known {
            Known::Series(series) => series,
            Known::Outside => self.apply([], |[]| state.number(expr).ok()),
            Known::Unknown => self.give_up(),
        }
    }

    fn of_index(&self, id: IndexId) -> Known {
        self.index.filter(|&(own, _)| own == id).map_or(Known::Outside, |(_, it)| Known::Series(it))
    }

    fn of_other(&self, expr: &Expr) -> Known {
        if self.varies(|visit| expr.each_use(visit)) { Known::Unknown } else { Known::Outside }
    }

    pub(super) fn operate(&mut self, operator: Operator, operands: [Series; 2]) -> Series {
        match operator {
            Operator::Add => self.apply(operands, |[a, b]| a.checked_add(b)),
            Operator::Subtract => self.apply(operands, |[a, b]| a.checked_sub(b)),
            Operator::Multiply => {
                self.apply(operands, |[a, b]| match (i64::try_from(a), i64::try_from(b)) {
                    (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
                    _ => a.checked_mul(b),
                })
            }
            _ => self.apply(operands, |[a, b]| operator.apply(a, b).ok()),
        }
    }

    /// 1 where the test holds, and else 0.
    pub fn test(&mut self, test: &BoolExpr, state: &State<'_>) -> Series {
        match test {
            BoolExpr::Compare(comparison, left, right) => {
                let [a, b] = [self.number(left, state), self.number(right, state)];
                let (operands, is_negated) = match comparison {
                    Comparison::Less | Comparison::Equal => ([a, b], false),
                    Comparison::GreaterOrEqual | Comparison::NotEqual => ([a, b], true),
                    Comparison::Greater => ([b, a], false),
                    Comparison::LessOrEqual => ([b, a], true),
                };
                match comparison {
                    Comparison::Equal | Comparison::NotEqual => {
                        self.apply(operands, |[a, b]| Some(((a == b) != is_negated).into()))
                    }
                    _ => self.apply(operands, |[a, b]| Some(((a < b) != is_negated).into())),
                }
            }
            BoolExpr::And(tests) => self.all(tests.iter(), state),
            BoolExpr::Or(tests) => self.join(tests.iter(), false, state),
            BoolExpr::Not(test) => {
                let inner = self.test(test, state);
                self.apply([inner], |[holds]| Some(1 - holds))
            }
            _ if self.varies(|visit| test.each_use(visit)) => self.give_up(),
            _ => self.apply([], |[]| state.test(test).ok().map(i128::from)),
        }
    }

    /// 1 where all the tests hold, and else 0.
    pub fn all<'t>(
        &mut self,
        tests: impl Iterator<Item = &'t BoolExpr>,
        state: &State<'_>,
    ) -> Series {
        self.join(tests, true, state)
    }

    fn join<'t>(
        &mut self,
        tests: impl Iterator<Item = &'t BoolExpr>,
        is_and: bool,
        state: &State<'_>,
    ) -> Series {
        let mut so_far = None;
        for test in tests {
            let own = self.test(test, state);
            so_far = Some(so_far.map_or(own, |so_far| {
                self.apply([so_far, own], |[a, b]| Some(if is_and { a & b } else { a | b }))
            }));
        }
        so_far.unwrap_or_else(|| self.constant(is_and.into()))
    }

    /// A series for [`Row::text`](crate::schema::read::Row::text), or `None` if the state has the
    /// text, which is then the same in every round.
    pub fn text(&mut self, text: &TextExpr) -> Option<Series> {
        if let TextExpr::Variable(id) = *text
            && let Known::Series(tokens) = self.texts[id]
        {
            return Some(tokens);
        }
        self.varies(|visit| text.each_use(visit)).then(|| self.give_up())
    }

    /// Whether something that `each_use` visits differs from round to round.
    pub(super) fn varies(&self, each_use: impl FnOnce(&mut dyn FnMut(Use))) -> bool {
        let mut varies = false;
        each_use(&mut |used| {
            let known = match used {
                Use::Variable(id) => self.variables[id],
                Use::Characters(id) => self.texts[id],
                Use::Aggregate(id) => self.aggregates[id],
                Use::Array(id) => self.arrays[id],
                Use::Index(id) => self.of_index(id),
            };
            varies |= !matches!(known, Known::Outside);
        });
        varies
    }
}
