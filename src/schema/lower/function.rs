//! The functions whose value is a number. Each is one row of [`FUNCTIONS`].
//!
//! A new function of integers needs only to say how it is worked out, as `gcd` does. The generator
//! then meets conditions on it by trial.

use super::names::PERMUTATION_HELP;
use super::value::{failed, misused};
use super::{Lowerer, item, mean};
use crate::base::number::greatest_common_divisor;
use crate::schema::mistake::{Mistake, Span, nearest};
use crate::schema::syntax::{Ast, Name};
use crate::schema::{EvalError, Expr, Fold, Function, MAX_ARGUMENTS, Operator, Scaled, conditions};

struct Row {
    name: &'static str,
    /// Follows "write" in the help for a call with the wrong number of arguments.
    usage: &'static str,
    /// The least and the greatest number of arguments.
    arity: [usize; 2],
    lowering: Lowering,
}

enum Lowering {
    /// Of the arguments' values, which are integers. There are at most [`MAX_ARGUMENTS`].
    Integers(fn(&[i128]) -> Result<i128, EvalError>),
    /// Lowers the arguments itself.
    Special(fn(&mut Lowerer<'_>, &[Ast<'_>], Span) -> Result<Scaled, Mistake>),
}

use Lowering::{Integers, Special};

const MANY: usize = usize::MAX;

const EXTREMUM_USAGE: &str = "max(a) of an array, or max(x, y) of several values";

const FUNCTIONS: &[Row] = &[
    Row { name: "abs", usage: "abs(x)", arity: [1, 1], lowering: Special(abs) },
    Row {
        name: "min",
        usage: EXTREMUM_USAGE,
        arity: [1, MANY],
        lowering: Special(|lowerer, arguments, span| {
            lowerer.extremum(Fold::Min, Operator::Min, arguments, span)
        }),
    },
    Row {
        name: "max",
        usage: EXTREMUM_USAGE,
        arity: [1, MANY],
        lowering: Special(|lowerer, arguments, span| {
            lowerer.extremum(Fold::Max, Operator::Max, arguments, span)
        }),
    },
    Row {
        name: "len",
        usage: "len(s) of a string or an array",
        arity: [1, 1],
        lowering: Special(|lowerer, arguments, _| Ok(lowerer.len(&arguments[0])?.into())),
    },
    Row {
        name: "sum",
        usage: "sum(a), or sum(n*m) over a block's rounds",
        arity: [1, 1],
        lowering: Special(|lowerer, arguments, _| lowerer.aggregate(Fold::Sum, &arguments[0])),
    },
    Row { name: "product", usage: "product(a)", arity: [1, 1], lowering: Special(product) },
    Row {
        name: "mean",
        usage: mean::USAGE,
        arity: [1, 1],
        lowering: Special(|_, _, span| {
            Err(Mistake::new(span, "a mean cannot stand here").help(mean::HELP))
        }),
    },
    Row {
        name: "count",
        usage: r#"count(a, 0), or count(s, "A") for a character"#,
        arity: [2, 2],
        lowering: Special(|lowerer, arguments, _| {
            Ok(lowerer.occurrences(&arguments[0], &arguments[1])?.into())
        }),
    },
    Row {
        name: "gcd",
        usage: "gcd(x, y), or for an array let g=0; inline(n){ a=1..9 let g=gcd(g, a) }",
        arity: [2, MAX_ARGUMENTS],
        lowering: Integers(gcd),
    },
];

/// Never negative, and 0 only if all the values are.
fn gcd(values: &[i128]) -> Result<i128, EvalError> {
    let divisor = values.iter().map(|value| value.unsigned_abs()).fold(0, greatest_common_divisor);
    divisor.try_into().map_err(|_| EvalError::Overflow)
}

fn abs(lowerer: &mut Lowerer<'_>, arguments: &[Ast<'_>], _: Span) -> Result<Scaled, Mistake> {
    let Scaled { expr, places } = lowerer.number(&arguments[0])?;
    let folded = expr.constant().and_then(i128::checked_abs).map(Expr::Constant);
    Ok(Scaled { expr: folded.unwrap_or_else(|| Expr::Abs(expr.into())), places })
}

fn product(
    lowerer: &mut Lowerer<'_>,
    arguments: &[Ast<'_>],
    span: Span,
) -> Result<Scaled, Mistake> {
    match lowerer.aggregate(Fold::Product, &arguments[0])? {
        product @ Scaled { places: 0, .. } => Ok(product),
        _ => Err(Mistake::new(span, "a product takes integers only")
            .help("that of decimals would soon have too many places")),
    }
}

impl Lowerer<'_> {
    pub fn call(
        &mut self,
        function: Name<'_>,
        arguments: &[Ast<'_>],
        span: Span,
    ) -> Result<Scaled, Mistake> {
        let Some(row) = FUNCTIONS.iter().find(|row| row.name == function.text) else {
            return Err(self.not_a_function(function, span));
        };
        if !(row.arity[0]..=row.arity[1]).contains(&arguments.len()) {
            return Err(misused(span, function, row.usage));
        }
        let apply = match row.lowering {
            Integers(apply) => apply,
            Special(lower) => return lower(self, arguments, span),
        };
        let arguments = arguments.iter().map(|argument| self.integer(argument));
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        Ok(match arguments.iter().map(Expr::constant).collect::<Option<Vec<_>>>() {
            Some(values) => Expr::Constant(apply(&values).map_err(failed(span))?),
            None => Expr::Call(Function { name: row.name, apply }, arguments),
        }
        .into())
    }

    /// Over an array, or over several values.
    fn extremum(
        &mut self,
        fold: Fold,
        operator: Operator,
        arguments: &[Ast<'_>],
        span: Span,
    ) -> Result<Scaled, Mistake> {
        if let [term] = arguments {
            return self.aggregate(fold, term);
        }
        arguments[1..].iter().try_fold(self.number(&arguments[0])?, |result, next| {
            let next = self.number(next)?;
            self.operate(operator, result, next, span)
        })
    }

    fn not_a_function(&self, function: Name<'_>, span: Span) -> Mistake {
        let misplaced =
            Mistake::new(span, format!("`{}` cannot be part of a value", function.text));
        if conditions::named(function.text).is_some() {
            return misplaced.help("it is a condition, and follows `where`");
        }
        if item::KINDS.contains(&function.text) {
            return misplaced.help("it must be all that follows an item's =");
        }
        let conditions = conditions::ALL.iter().map(|property| property.signature().name);
        let known: Vec<&str> = FUNCTIONS
            .iter()
            .map(|row| row.name)
            .chain(conditions)
            .chain(item::KINDS.iter().copied())
            .collect();
        let mistake =
            Mistake::new(function.span, format!("there is no function `{}`", function.text));
        mistake.help(match (function.text, nearest(function.text, known.iter().copied())) {
            _ if self.resolve(function).is_ok() => {
                "a product is written with *, and a subscript with [ ]".into()
            }
            ("perm" | "permutation" | "unique", _) => PERMUTATION_HELP.into(),
            ("float" | "double" | "real", _) => "write x=decimal(0..1, 6), with its places".into(),
            ("str" | "char", _) => r#"write s=string(1..100, "a-z")"#.into(),
            ("int" | "range" | "rand" | "random", _) => "a range is LO..HI".into(),
            ("pow", _) => "a power is written with ^, as in 10^9".into(),
            ("sqrt", _) => "write a condition, as in where x*x<=n".into(),
            ("all" | "any", _) => {
                "a named index ranges by itself: a[i=1..n]=1..n where a[i]!=i".into()
            }
            ("length" | "size", _) => "write len(s)".into(),
            ("avg" | "average", _) => "write mean(a)".into(),
            ("tree" | "graph" | "repeat" | "inline", _) => {
                "a block has no name: write tree(1..n) by itself".into()
            }
            (_, Some(other)) => format!("did you mean `{other}`?"),
            _ => format!("the functions are {}", known.join(", ")),
        })
    }
}
