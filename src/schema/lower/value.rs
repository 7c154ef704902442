//! Lowers expressions whose value is a number or a string.

use ethnum::I256;

use super::Lowerer;
use super::block::BlockKind;
use super::names::{ArrayRef, Meaning};
use crate::base::number::MAX_PLACES;
use crate::schema::mistake::{Mistake, Span};
use crate::schema::syntax::{Ast, AstKind, MAX_SCALE, Name};
use crate::schema::{
    EvalError, Expr, Function, Operator, Scaled, TextExpr, Typed, Use, ValueType, VariableId,
};

/// Bounds the depth of an expression, which is evaluated recursively.
const MAX_OPERATIONS: usize = 256;

impl From<Expr> for Scaled {
    fn from(expr: Expr) -> Scaled {
        Scaled { expr, places: 0 }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Rounding {
    Down,
    Up,
}

impl Scaled {
    /// The same number times 10^`places`.
    pub(super) fn rescaled(self, places: u8, rounding: Rounding) -> Result<Expr, EvalError> {
        let factor = 10i128.pow(places.abs_diff(self.places).into());
        let apply = |operator, left, right| Expr::binary(operator, left, Expr::Constant(right));
        match rounding {
            _ if places >= self.places => apply(Operator::Multiply, self.expr, factor),
            Rounding::Down => apply(Operator::Divide, self.expr, factor),
            Rounding::Up => {
                apply(Operator::Divide, apply(Operator::Add, self.expr, factor - 1)?, factor)
            }
        }
    }

    /// Both at the finer scale, and its places.
    pub(super) fn aligned(self, other: Scaled, span: Span) -> Result<(Expr, Expr, u8), Mistake> {
        let places = self.places.max(other.places);
        let align = |number: Scaled| number.rescaled(places, Rounding::Down).map_err(failed(span));
        Ok((align(self)?, align(other)?, places))
    }
}

/// A bare `decimal` is held with the most places, although a file seldom has that many. With twice
/// as many, `x*y` would overflow at 171, so the places that are zero are dropped again.
fn product_within_max_places(left: Scaled, right: Scaled) -> Scaled {
    let apply = |values: &[i128]| {
        let (quotient, remainder) = (I256::from(values[0]) * values[1]).div_rem(values[2].into());
        if remainder != 0 {
            return Err(EvalError::TooManyPlaces);
        }
        quotient.try_into().map_err(|_| EvalError::Overflow)
    };
    let excess = Expr::Constant(10i128.pow((left.places + right.places - MAX_PLACES).into()));
    let function = Function { name: "product of decimals", apply };
    Scaled { expr: Expr::Call(function, vec![left.expr, right.expr, excess]), places: MAX_PLACES }
}

/// Blames a failure to fold constants on `span`.
pub(super) fn failed(span: Span) -> impl Fn(EvalError) -> Mistake {
    move |error| match error {
        EvalError::NegativeExponent => {
            Mistake::new(span, error.to_string()).help("write a small number as in 1e-6")
        }
        _ => Mistake::new(span, error.to_string()),
    }
}

/// A call has the wrong arguments.
pub(super) fn misused(span: Span, function: Name<'_>, usage: &str) -> Mistake {
    Mistake::new(span, format!("wrong arguments for `{}`", function.text))
        .help(format!("write {usage}"))
}

impl Lowerer<'_> {
    pub fn integer(&mut self, ast: &Ast<'_>) -> Result<Expr, Mistake> {
        match self.number(ast)? {
            Scaled { expr, places: 0 } => Ok(expr),
            _ => Err(Mistake::new(ast.span, "expected an integer, found a decimal")
                .help("a token with decimal places is written as in x=decimal(0..1.5, 2)")),
        }
    }

    pub fn number(&mut self, ast: &Ast<'_>) -> Result<Scaled, Mistake> {
        match self.value(ast)? {
            Typed::Number(number) => Ok(number),
            Typed::Text(_) => Err(Mistake::new(ast.span, "expected a number, found a string")
                .help(r#"a string's length is len(s), and letters are s=string(1, "a-z")"#)),
        }
    }

    pub fn text(&mut self, ast: &Ast<'_>) -> Result<TextExpr, Mistake> {
        match self.value(ast)? {
            Typed::Text(text) => Ok(text),
            Typed::Number(_) => {
                Err(Mistake::new(ast.span, "expected an array or a string, found one number")
                    .help(self.one_round_help()))
            }
        }
    }

    /// For a name that has one value where an array is needed.
    pub fn one_round_help(&self) -> &'static str {
        match self.case {
            Some(_) => "a query sees one case at a time; `stats` looks at all of them",
            None if self.location.path.iter().all(|level| level.kind == BlockKind::If) => {
                "an array is written as in a[n]=1..9"
            }
            None => {
                "inside a block a name is one round's value; move this after the `}`, where it is them all"
            }
        }
    }

    pub fn value(&mut self, ast: &Ast<'_>) -> Result<Typed, Mistake> {
        let outer = self.schema.operands.len();
        let value = self.unrecorded_value(ast)?;
        match &ast.kind {
            AstKind::Name(_) | AstKind::Subscript(..) => {}
            AstKind::Call(function, arguments) => match (function.text, arguments.len()) {
                ("abs", _) | ("min" | "max", 2..) => return Ok(value),
                _ if matches!(value, Typed::Number(Scaled { expr: Expr::Call(..), .. })) => {}
                // What is inside has no one value, or is not held.
                _ => self.schema.operands.truncate(outer),
            },
            _ => return Ok(value),
        }
        self.schema.operands.push((ast.span, value.clone()));
        Ok(value)
    }

    fn unrecorded_value(&mut self, ast: &Ast<'_>) -> Result<Typed, Mistake> {
        let number = match &ast.kind {
            &AstKind::Number(value, places) => Scaled { expr: Expr::Constant(value), places },
            AstKind::Quoted(text) => return Ok(Typed::Text(TextExpr::Constant(text[..].into()))),
            AstKind::Name(name) => match self.resolve(*name)? {
                Meaning::Index(index) => Expr::Index(index).into(),
                Meaning::Single(variable) => return Ok(self.current(variable)),
                Meaning::Many(values) => {
                    let name = name.text;
                    let help = match values.spans_cases {
                        true => format!("write sum({name}), or move the `where` into the cases"),
                        false if self.is_in_branch(values.variable) => format!(
                            "not every branch of the `if` reads it: use it inside, or write sum({name})"
                        ),
                        false => format!(
                            "use {name}[i] with a named index, or min, max, sum or len of it"
                        ),
                    };
                    let message = format!("`{name}` is an array here");
                    return Err(Mistake::new(ast.span, message).help(help));
                }
            },
            AstKind::Subscript(base, subscript) => return self.subscript(base, subscript),
            AstKind::Call(function, arguments) => self.call(*function, arguments, ast.span)?,
            AstKind::Negate(inner) => {
                let inner = self.number(inner)?;
                self.operate(Operator::Subtract, Expr::Constant(0).into(), inner, ast.span)?
            }
            AstKind::Arithmetic(first, rest) => {
                let mut result = self.number(first)?;
                for (operator, operand) in rest {
                    let right = self.number(operand)?;
                    result = self.operate(*operator, result, right, first.span.to(operand.span))?;
                }
                result
            }
            AstKind::Range(..) => {
                return Err(Mistake::new(ast.span, "expected one value, found a range"));
            }
            AstKind::Compare(..) | AstKind::And(_) | AstKind::Or(_) | AstKind::Not(_) => {
                return Err(Mistake::new(ast.span, "expected a value, found a condition")
                    .help("a range is LO..HI, and a condition follows `where`"));
            }
        };
        Ok(Typed::Number(number))
    }

    /// The value of `variable` that was read last.
    pub fn current(&mut self, variable: VariableId) -> Typed {
        if self.visible(variable).count() > 1 && self.location.element_of != Some(variable) {
            self.schema.variables[variable].is_mutable = true;
        }
        match self.kind(variable) {
            ValueType::Number { places } => {
                Typed::Number(Scaled { expr: Expr::Variable(variable), places })
            }
            ValueType::String | ValueType::Word => Typed::Text(TextExpr::Variable(variable)),
        }
    }

    pub fn operate(
        &mut self,
        operator: Operator,
        left: Scaled,
        right: Scaled,
        span: Span,
    ) -> Result<Scaled, Mistake> {
        if self.is_query_of_bare_decimals() {
            match (operator, right.expr.constant()) {
                (Operator::Multiply, _)
                    if left.places.max(right.places) == MAX_PLACES
                        && left.places.min(right.places) > 0 =>
                {
                    return self.counted(product_within_max_places(left, right), span);
                }
                (Operator::Power, Some(exponent @ 2..=255))
                    if left.places > 0 && right.places == 0 =>
                {
                    return (1..exponent).try_fold(left.clone(), |power, _| {
                        self.operations += left.expr.uses().len();
                        self.operate(Operator::Multiply, power, left.clone(), span)
                    });
                }
                _ => {}
            }
        }
        let (left, right, places) = match (operator, right.expr.constant()) {
            (Operator::Add | Operator::Subtract | Operator::Min | Operator::Max, _) => {
                left.aligned(right, span)?
            }
            (Operator::Multiply, _) => (left.expr, right.expr, left.places + right.places),
            _ if left.places == 0 && right.places == 0 => (left.expr, right.expr, 0),
            (Operator::Power, Some(exponent @ 0..=255)) if right.places == 0 => {
                (left.expr, right.expr, left.places.saturating_mul(exponent as u8))
            }
            _ => {
                return Err(Mistake::new(span, "this cannot be done exactly with a decimal").help(
                    "decimals have + - *, and ^ with a constant integer; for x/2 write x*0.5",
                ));
            }
        };
        if places > MAX_SCALE {
            return Err(Mistake::new(
                span,
                format!("this has more than {MAX_SCALE} decimal places"),
            ));
        }
        let expr = Expr::binary(operator, left, right).map_err(failed(span))?;
        self.counted(Scaled { expr, places }, span)
    }

    fn is_query_of_bare_decimals(&self) -> bool {
        self.has_bare_decimal && self.case.is_some()
    }

    /// Counts the operation that gave `result`.
    fn counted(&mut self, result: Scaled, span: Span) -> Result<Scaled, Mistake> {
        self.operations += usize::from(result.expr.constant().is_none());
        if self.operations > MAX_OPERATIONS {
            let message =
                format!("more than {MAX_OPERATIONS} operations on names in one expression");
            return Err(Mistake::new(span, message));
        }
        Ok(result)
    }

    fn subscript(&mut self, base: &Ast<'_>, subscript: &Ast<'_>) -> Result<Typed, Mistake> {
        let (span, position) = (base.span.to(subscript.span), self.integer(subscript)?);
        let values = match base.name().map(|name| self.resolve(name)).transpose()? {
            Some(Meaning::Many(values)) => Some(values),
            Some(Meaning::Single(variable)) => self.values_so_far(variable, &position, span)?,
            _ => None,
        };
        let Some(values) = values else {
            let text = self.text(base)?;
            if position.constant().is_some_and(|position| position < 1) {
                return Err(Mistake::new(
                    subscript.span,
                    "a string's characters are counted from 1",
                ));
            }
            return Ok(Typed::Text(TextExpr::Character(text.into(), position)));
        };
        if self.location.element_of == Some(values.variable)
            && values.index.map(Expr::Index) == Some(position.clone())
        {
            return Ok(self.current(values.variable));
        }
        // A condition with such a subscript would always be skipped.
        let start = values.index.map_or(Some(1), |index| self.index_starts[index]);
        if let Some((position, start)) = position.constant().zip(start)
            && position < start
        {
            return Err(Mistake::new(subscript.span, format!("the subscripts start at {start}"))
                .help("to count from 0, name the index, as in a[i=0..n-1]"));
        }
        let array = self.hold(values, base.span)?;
        Ok(match self.kind(values.variable) {
            ValueType::Number { places } => {
                Typed::Number(Scaled { expr: Expr::Element(array, position.into()), places })
            }
            ValueType::String | ValueType::Word => Typed::Text(TextExpr::Element(array, position)),
        })
    }

    /// The unfinished array that a subscript of a single value looks into. `None` if there is none,
    /// or if the subscript picks a character.
    fn values_so_far(
        &self,
        variable: VariableId,
        position: &Expr,
        span: Span,
    ) -> Result<Option<ArrayRef>, Mistake> {
        let Some(definition) = self.visible(variable).next() else { return Ok(None) };
        let (location, depth) = (&definition.location, definition.location.path.len());
        let level = location.path.last().filter(|_| !definition.is_array);
        let (scope, index) = match level {
            Some(level) => (location.block_at(depth - 1), level.index()),
            None if definition.is_array => (location.block_at(depth), definition.index),
            None => return Ok(None),
        };
        let uses_index = index.is_some_and(|index| position.uses().contains(&Use::Index(index)));
        if !uses_index && !matches!(self.kind(variable), ValueType::Number { .. }) {
            return Ok(None);
        }
        if level.is_some_and(|level| level.alternatives > 1) {
            return Err(Mistake::new(span, "a name in an alternative has no value in some rounds")
                .help("after the block it is an array of the values that it had"));
        }
        // A subscript beyond what has been read would be skipped every time.
        let is_index = |expr: &Expr| index.map(Expr::Index).as_ref() == Some(expr);
        let looks_ahead = match position {
            Expr::Binary(Operator::Add, a, b) if is_index(a) => b.constant() > Some(0),
            Expr::Binary(Operator::Add, a, b) if is_index(b) => a.constant() > Some(0),
            Expr::Binary(Operator::Subtract, a, b) if is_index(a) && b.constant() > Some(0) => {
                false
            }
            _ => self.location.element_of == Some(variable) && !is_index(position),
        };
        if looks_ahead {
            return Err(Mistake::new(span, "this value may not have been read yet")
                .help("look back instead, as in x[i-1]"));
        }
        let spans_cases = level.is_some_and(|level| level.is_cases());
        Ok(Some(ArrayRef { variable, scope, index, spans_cases }))
    }
}
