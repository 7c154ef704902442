//! Expressions and conditions.
//!
//! All arithmetic is on `i128`. A decimal is held times 10^places, and lowering has already put
//! in the multiplications that align two of them. Constant parts are folded.

use crate::schema::{AggregateId, ArrayId, IndexId, PropertyCall, VariableId};
use std::cmp::Ordering;
use std::collections::TryReserveError;
use std::fmt;

/// An expression whose value is a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expr {
    Constant(i128),
    /// The value read last.
    Variable(VariableId),
    Index(IndexId),
    Element(ArrayId, Box<Expr>),
    /// A running `sum`, `min`, `max`, `count` or `len` of an array.
    Aggregate(AggregateId),
    /// How many elements equal a value that is not known until after the array.
    Count(ArrayId, Box<Expr>),
    Len(Box<TextExpr>),
    /// How many of a string's characters are this one.
    CountCharacter(Box<TextExpr>, u8),
    /// 1 if the test holds, else 0.
    Indicator(Box<BoolExpr>),
    Abs(Box<Expr>),
    /// `-x` is `0-x`.
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// A function of integers, of which nothing is known but how to work it out.
    Call(Function, Vec<Expr>),
}

/// The most arguments of a [`Function`], so that a call need not allocate.
pub(crate) const MAX_ARGUMENTS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Function {
    pub name: &'static str,
    pub apply: fn(&[i128]) -> Result<i128, EvalError>,
}

impl PartialEq for Function {
    fn eq(&self, other: &Function) -> bool {
        self.name == other.name
    }
}

impl Eq for Function {}

/// An expression whose value is a string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TextExpr {
    Constant(Box<[u8]>),
    Variable(VariableId),
    Element(ArrayId, Expr),
    /// One character, counted from 1.
    Character(Box<TextExpr>, Expr),
}

/// An expression that holds or does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BoolExpr {
    Compare(Comparison, Expr, Expr),
    CompareText(Comparison, TextExpr, TextExpr),
    And(Vec<BoolExpr>),
    Or(Vec<BoolExpr>),
    Not(Box<BoolExpr>),
    /// A named condition, such as `distinct(a)`.
    Call(PropertyCall),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Has the sign of the divisor.
    Remainder,
    Power,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EvalError {
    Overflow,
    DivisionByZero,
    NegativeExponent,
    NegativeCount,
    SubscriptOutside,
    /// The `min` or `max` of no values.
    EmptyArray,
    UnequalLengths,
    TooLargeForPrime,
    TooManyPlaces,
    OutOfMemory,
}

impl From<TryReserveError> for EvalError {
    fn from(_: TryReserveError) -> EvalError {
        EvalError::OutOfMemory
    }
}

impl fmt::Display for EvalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            EvalError::Overflow => "a result does not fit in 128 bits",
            EvalError::DivisionByZero => "division by zero",
            EvalError::NegativeExponent => "an exponent is negative",
            EvalError::NegativeCount => "the count is negative",
            EvalError::SubscriptOutside => "a subscript is outside its array",
            EvalError::EmptyArray => "an empty array has no min, max or mean",
            EvalError::UnequalLengths => "the arrays differ in length",
            EvalError::TooLargeForPrime => "`prime` takes numbers below 2^64",
            EvalError::TooManyPlaces => "a product has more than 18 places",
            EvalError::OutOfMemory => "the values to hold do not fit in memory",
        })
    }
}

impl Operator {
    #[inline]
    pub fn apply(self, left: i128, right: i128) -> Result<i128, EvalError> {
        let rounds_up = |remainder: i128| remainder != 0 && (remainder < 0) != (right < 0);
        match self {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide | Operator::Remainder if right == 0 => {
                return Err(EvalError::DivisionByZero);
            }
            Operator::Divide => {
                left.checked_div(right).map(|whole| whole - i128::from(rounds_up(left % right)))
            }
            Operator::Remainder => {
                let remainder = left.wrapping_rem(right);
                Some(if rounds_up(remainder) { remainder + right } else { remainder })
            }
            Operator::Power if right < 0 => return Err(EvalError::NegativeExponent),
            // Past 128 only 0, 1 and -1 have a power, and for those the parity decides.
            Operator::Power => left.checked_pow(right.min(128 + (right & 1)) as u32),
            Operator::Min => Some(left.min(right)),
            Operator::Max => Some(left.max(right)),
        }
        .ok_or(EvalError::Overflow)
    }
}

impl Comparison {
    /// The comparison with its sides swapped.
    pub fn mirrored(self) -> Comparison {
        match self {
            Comparison::Less => Comparison::Greater,
            Comparison::LessOrEqual => Comparison::GreaterOrEqual,
            Comparison::Greater => Comparison::Less,
            Comparison::GreaterOrEqual => Comparison::LessOrEqual,
            Comparison::Equal | Comparison::NotEqual => self,
        }
    }

    #[inline]
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Comparison::Equal => order.is_eq(),
            Comparison::NotEqual => order.is_ne(),
            Comparison::Less => order.is_lt(),
            Comparison::LessOrEqual => order.is_le(),
            Comparison::Greater => order.is_gt(),
            Comparison::GreaterOrEqual => order.is_ge(),
        }
    }
}

/// Something that an expression reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Use {
    /// A number, or a string's length.
    Variable(VariableId),
    /// A string's characters.
    Characters(VariableId),
    Index(IndexId),
    Array(ArrayId),
    Aggregate(AggregateId),
}

impl Expr {
    /// Folds constants, and leaves out a factor or divisor of 1.
    pub fn binary(operator: Operator, left: Expr, right: Expr) -> Result<Expr, EvalError> {
        Ok(match (operator, left, right) {
            (_, Expr::Constant(left), Expr::Constant(right)) => {
                Expr::Constant(operator.apply(left, right)?)
            }
            (Operator::Divide | Operator::Remainder, _, Expr::Constant(0)) => {
                return Err(EvalError::DivisionByZero);
            }
            (Operator::Multiply | Operator::Divide, left, Expr::Constant(1)) => left,
            (Operator::Multiply, Expr::Constant(1), right) => right,
            (_, left, right) => Expr::Binary(operator, left.into(), right.into()),
        })
    }

    pub fn constant(&self) -> Option<i128> {
        if let Expr::Constant(value) = *self { Some(value) } else { None }
    }

    /// Whether it may have a subscript, so that an aggregate may skip it as a term.
    pub fn may_be_skipped(&self) -> bool {
        match self {
            Expr::Constant(_) | Expr::Variable(_) | Expr::Index(_) | Expr::Aggregate(_) => false,
            Expr::Element(..) => true,
            Expr::Len(text) | Expr::CountCharacter(text, _) => {
                !matches!(**text, TextExpr::Variable(_))
            }
            Expr::Indicator(test) => {
                test.uses().iter().any(|used| matches!(used, Use::Array(_) | Use::Characters(_)))
            }
            Expr::Count(_, inner) | Expr::Abs(inner) => inner.may_be_skipped(),
            Expr::Binary(_, left, right) => left.may_be_skipped() || right.may_be_skipped(),
            Expr::Call(_, arguments) => arguments.iter().any(Expr::may_be_skipped),
        }
    }

    /// Visits what it reads directly: an aggregate, but not that aggregate's term.
    pub fn each_use(&self, visit: &mut dyn FnMut(Use)) {
        match self {
            Expr::Constant(_) => {}
            Expr::Variable(id) => visit(Use::Variable(*id)),
            Expr::Index(id) => visit(Use::Index(*id)),
            Expr::Aggregate(id) => visit(Use::Aggregate(*id)),
            Expr::Element(id, inner) | Expr::Count(id, inner) => {
                visit(Use::Array(*id));
                inner.each_use(visit);
            }
            Expr::Len(text) => match **text {
                TextExpr::Variable(id) => visit(Use::Variable(id)),
                _ => text.each_use(visit),
            },
            Expr::CountCharacter(text, _) => text.each_use(visit),
            Expr::Indicator(test) => test.each_use(visit),
            Expr::Abs(inner) => inner.each_use(visit),
            Expr::Call(_, arguments) => arguments.iter().for_each(|inner| inner.each_use(visit)),
            Expr::Binary(_, left, right) => {
                left.each_use(visit);
                right.each_use(visit);
            }
        }
    }

    /// What [`Expr::each_use`] visits.
    pub fn uses(&self) -> Vec<Use> {
        let mut uses = Vec::new();
        self.each_use(&mut |used| uses.push(used));
        uses
    }
}

impl TextExpr {
    pub fn each_use(&self, visit: &mut dyn FnMut(Use)) {
        match self {
            TextExpr::Constant(_) => {}
            TextExpr::Variable(id) => visit(Use::Characters(*id)),
            TextExpr::Element(id, subscript) => {
                visit(Use::Array(*id));
                subscript.each_use(visit);
            }
            TextExpr::Character(text, subscript) => {
                text.each_use(visit);
                subscript.each_use(visit);
            }
        }
    }

    /// What [`TextExpr::each_use`] visits.
    pub fn uses(&self) -> Vec<Use> {
        let mut uses = Vec::new();
        self.each_use(&mut |used| uses.push(used));
        uses
    }
}

impl BoolExpr {
    pub fn each_use(&self, visit: &mut dyn FnMut(Use)) {
        match self {
            BoolExpr::Compare(_, left, right) => {
                left.each_use(visit);
                right.each_use(visit);
            }
            BoolExpr::CompareText(_, left, right) => {
                left.each_use(visit);
                right.each_use(visit);
            }
            BoolExpr::And(tests) | BoolExpr::Or(tests) => {
                tests.iter().for_each(|test| test.each_use(visit));
            }
            BoolExpr::Not(test) => test.each_use(visit),
            BoolExpr::Call(call) => call.each_use(visit),
        }
    }

    /// What [`BoolExpr::each_use`] visits.
    pub fn uses(&self) -> Vec<Use> {
        let mut uses = Vec::new();
        self.each_use(&mut |used| uses.push(used));
        uses
    }
}
