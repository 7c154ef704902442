//! The exact values of expressions and conditions.

use super::column::Column;
use super::state::{OVERFLOWED, State};
use crate::schema::{
    ArrayId, BoolExpr, Condition, EvalError, Expr, Fold, IndexId, MAX_ARGUMENTS, Range, TextExpr,
};

impl State<'_> {
    #[inline]
    pub fn number(&self, expr: &Expr) -> Result<i128, EvalError> {
        match *expr {
            Expr::Constant(value) => Ok(value),
            Expr::Variable(id) => Ok(self.numbers[id]),
            _ => self.compound(expr),
        }
    }

    #[inline]
    pub fn range(&self, range: &Range) -> Result<(i128, i128), EvalError> {
        Ok((self.number(&range.low)?, self.number(&range.high)?))
    }

    fn compound(&self, expr: &Expr) -> Result<i128, EvalError> {
        Ok(match expr {
            Expr::Constant(_) | Expr::Variable(_) => self.number(expr)?,
            Expr::Index(id) => self.indices[*id].value,
            Expr::Element(id, subscript) => {
                self.columns[*id].numbers()[self.place(*id, subscript)?]
            }
            Expr::Aggregate(id) => {
                let total = &self.totals[*id];
                total.failure.map_or(Ok(()), Err)?;
                match self.schema.aggregates[*id].fold {
                    Fold::Product if total.value == OVERFLOWED => return Err(EvalError::Overflow),
                    _ if total.terms > 0 => total.value,
                    Fold::Sum => 0,
                    Fold::Product => 1,
                    _ => return Err(EvalError::EmptyArray),
                }
            }
            Expr::Count(id, wanted) => self.columns[*id].count(self.number(wanted)?)? as i128,
            Expr::Len(text) => match **text {
                TextExpr::Variable(id) => self.numbers[id],
                _ => self.text(text)?.len() as i128,
            },
            Expr::CountCharacter(text, wanted) => match **text {
                TextExpr::Variable(id) => self.texts[id].count(*wanted) as i128,
                _ => memchr::memchr_iter(*wanted, self.text(text)?).count() as i128,
            },
            Expr::Indicator(test) => self.test(test)?.into(),
            Expr::Abs(inner) => self.number(inner)?.checked_abs().ok_or(EvalError::Overflow)?,
            Expr::Call(function, arguments) => {
                let mut values = [0; MAX_ARGUMENTS];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = self.number(argument)?;
                }
                (function.apply)(&values[..arguments.len()])?
            }
            Expr::Binary(operator, left, right) => {
                operator.apply(self.number(left)?, self.number(right)?)?
            }
        })
    }

    pub fn text<'a>(&'a self, text: &'a TextExpr) -> Result<&'a [u8], EvalError> {
        Ok(match text {
            TextExpr::Constant(text) => text,
            TextExpr::Variable(id) => self.texts[*id].characters(),
            TextExpr::Element(id, subscript) => self.columns[*id].text(self.place(*id, subscript)?),
            TextExpr::Character(text, subscript) => {
                let text = self.text(text)?;
                let at = offset(self.number(subscript)?, 1, text.len())?;
                &text[at..=at]
            }
        })
    }

    /// With every index where it stands now.
    pub fn test(&self, test: &BoolExpr) -> Result<bool, EvalError> {
        Ok(match test {
            BoolExpr::Compare(comparison, left, right) => {
                comparison.accepts(self.number(left)?.cmp(&self.number(right)?))
            }
            BoolExpr::CompareText(comparison, left, right) => {
                comparison.accepts(self.text(left)?.cmp(self.text(right)?))
            }
            BoolExpr::And(tests) => !self.any_is(false, tests)?,
            BoolExpr::Or(tests) => self.any_is(true, tests)?,
            BoolExpr::Not(test) => !self.test(test)?,
            BoolExpr::Call(call) => call.holds(self)?,
        })
    }

    /// Whether the condition holds for all values of its indices, except those that put a subscript
    /// outside its array. If not, the indices are left where it fails.
    pub fn holds(&mut self, condition: &Condition) -> Result<bool, EvalError> {
        self.holds_for_all(&condition.test, &condition.for_all)
    }

    fn holds_for_all(&mut self, test: &BoolExpr, indices: &[IndexId]) -> Result<bool, EvalError> {
        let Some((&index, others)) = indices.split_first() else {
            return match self.test(test) {
                Err(EvalError::SubscriptOutside) => Ok(true),
                result => result,
            };
        };
        for before in 0..self.indices[index].len {
            self.indices[index].value = self.indices[index].first + i128::from(before);
            if !self.holds_for_all(test, others)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The arrays' values, if they can be read side by side.
    pub fn equally_long(&self, arrays: &[ArrayId]) -> Result<Vec<&Column>, EvalError> {
        let columns: Vec<_> = arrays.iter().map(|&id| &self.columns[id]).collect();
        if columns.iter().any(|column| column.len() != columns[0].len()) {
            return Err(EvalError::UnequalLengths);
        }
        Ok(columns)
    }

    fn any_is(&self, wanted: bool, tests: &[BoolExpr]) -> Result<bool, EvalError> {
        for test in tests {
            if self.test(test)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn place(&self, array: ArrayId, subscript: &Expr) -> Result<usize, EvalError> {
        let first = self.first_subscript(self.schema.arrays[array].index);
        offset(self.number(subscript)?, first, self.columns[array].len())
    }
}

fn offset(subscript: i128, first: i128, len: usize) -> Result<usize, EvalError> {
    let offset = subscript.checked_sub(first).and_then(|offset| usize::try_from(offset).ok());
    offset.filter(|&offset| offset < len).ok_or(EvalError::SubscriptOutside)
}
