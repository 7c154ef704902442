//! Lowers a `where`.

use super::Lowerer;
use super::mean::has_mean;
use super::names::{ArrayRef, Meaning};
use super::value::misused;
use crate::schema::conditions::{self, Parameter, Property, Signature};
use crate::schema::mistake::{Mistake, Span};
use crate::schema::syntax::{Ast, AstKind, Name};
use crate::schema::{
    Argument, BoolExpr, Comparison, Condition, Expr, Fold, IndexId, PropertyCall, Typed, Use,
    ValueType,
};

impl Lowerer<'_> {
    /// Adds a condition for each `and` term. Those of `ranging` that it uses take all their values.
    pub fn conditions(
        &mut self,
        ast: &Ast<'_>,
        ranging: &[IndexId],
        conditions: &mut Vec<Condition>,
    ) -> Result<(), Mistake> {
        if let AstKind::And(terms) = &ast.kind {
            return terms.iter().try_for_each(|term| self.conditions(term, ranging, conditions));
        }
        self.operations = 0;
        let test = self.test(ast)?;
        let mut has_subscript = false;
        ast.walk(&mut |part| has_subscript |= matches!(part.kind, AstKind::Subscript(..)));
        // A chain is split for the generator's sake, unless a subscript could skip it as a whole.
        let tests = match test {
            BoolExpr::And(links) if !has_subscript => links,
            test => vec![test],
        };
        for test in tests {
            let mut for_all = Vec::new();
            test.each_use(&mut |used| match used {
                Use::Index(id) if ranging.contains(&id) && !for_all.contains(&id) => {
                    for_all.push(id)
                }
                _ => {}
            });
            conditions.push(Condition { test, for_all, span: ast.span });
        }
        Ok(())
    }

    pub fn test(&mut self, ast: &Ast<'_>) -> Result<BoolExpr, Mistake> {
        Ok(match &ast.kind {
            AstKind::And(terms) => BoolExpr::And(self.tests(terms)?),
            AstKind::Or(terms) => BoolExpr::Or(self.tests(terms)?),
            AstKind::Not(inner) => BoolExpr::Not(self.test(inner)?.into()),
            AstKind::Compare(first, rest) => {
                let (mut left, mut left_value, mut links) = (&**first, None, Vec::new());
                for (comparison, right) in rest {
                    if has_mean(left) || has_mean(right) {
                        links.extend(self.compare_fractions(*comparison, left, right)?);
                        left_value = None;
                    } else {
                        let own = left_value.take().map_or_else(|| self.value(left), Ok)?;
                        let other = left_value.insert(self.value(right)?).clone();
                        links.push(compare(*comparison, own, other, left.span.to(right.span))?);
                    }
                    left = right;
                }
                if links.len() == 1 { links.remove(0) } else { BoolExpr::And(links) }
            }
            AstKind::Call(name, arguments) => match conditions::named(name.text) {
                Some(property) => {
                    BoolExpr::Call(self.property_call(property, *name, arguments, ast.span)?)
                }
                None => return Err(self.not_a_condition(ast)),
            },
            AstKind::Range(..) => {
                return Err(Mistake::new(ast.span, "expected a condition, found a range")
                    .help("write LO<=x<=HI"));
            }
            _ => return Err(self.not_a_condition(ast)),
        })
    }

    fn not_a_condition(&mut self, ast: &Ast<'_>) -> Mistake {
        let inner = if has_mean(ast) { self.fraction(ast).err() } else { self.value(ast).err() };
        inner.unwrap_or_else(|| {
            Mistake::new(ast.span, "expected a condition, found a value")
                .help("compare it with something, as in n%2==1")
        })
    }

    fn property_call(
        &mut self,
        property: &'static dyn Property,
        name: Name<'_>,
        arguments: &[Ast<'_>],
        span: Span,
    ) -> Result<PropertyCall, Mistake> {
        let Signature { usage, parameters, is_variadic, .. } = property.signature();
        let is_array_for_one_value = |(parameter, ast)| {
            matches!(parameter, &Parameter::Integer | &Parameter::Text)
                && matches!(self.array(ast), Ok(Some(_)))
        };
        if arguments.len() < parameters.len()
            || arguments.len() > parameters.len() && !is_variadic
            || parameters.iter().zip(arguments).any(is_array_for_one_value)
        {
            return Err(misused(span, name, usage));
        }
        let arguments = arguments
            .iter()
            .enumerate()
            .map(|(at, ast)| self.argument(parameters[at.min(parameters.len() - 1)], ast));
        Ok(PropertyCall { property, arguments: arguments.collect::<Result<_, _>>()? })
    }

    fn argument(&mut self, parameter: Parameter, ast: &Ast<'_>) -> Result<Argument, Mistake> {
        Ok(match parameter {
            Parameter::Integer => Argument::Number(self.integer(ast)?),
            Parameter::Text => Argument::Text(self.text(ast)?),
            Parameter::Array | Parameter::Numbers => {
                let values = self.required_array(ast)?;
                if parameter == Parameter::Numbers && !self.kind(values.variable).is_number() {
                    return Err(Mistake::new(ast.span, "expected numbers, found strings"));
                }
                Argument::Array(self.hold(values, ast.span)?)
            }
            Parameter::Order { strict } => {
                let values @ ArrayRef { variable, index, .. } = self.required_array(ast)?;
                values.require_one_case(ast.span)?;
                let fold = Fold::Order { variable, strict, index };
                Argument::Order(self.fold_values(values, fold, Expr::Constant(0)))
            }
        })
    }

    fn tests(&mut self, terms: &[Ast<'_>]) -> Result<Vec<BoolExpr>, Mistake> {
        terms.iter().map(|term| self.test(term)).collect()
    }

    fn required_array(&self, ast: &Ast<'_>) -> Result<ArrayRef, Mistake> {
        if let Some(values) = self.array(ast)? {
            return Ok(values);
        }
        let with_cause = |cause| format!("{}; {cause}", self.one_round_help());
        let help = match ast.name().map(|name| self.resolve(name)) {
            None => "this condition takes plain names, and no expressions".into(),
            Some(Ok(Meaning::Single(id))) if self.kind(id) == ValueType::String => {
                with_cause("whole strings are compared, not the characters of one")
            }
            Some(_) => with_cause("for two values, write x!=y or x<=y"),
        };
        Err(Mistake::new(ast.span, "expected the name of an array").help(help))
    }
}

fn compare(
    comparison: Comparison,
    left: Typed,
    right: Typed,
    span: Span,
) -> Result<BoolExpr, Mistake> {
    match (left, right) {
        (Typed::Number(left), Typed::Number(right)) => {
            let (left, right, _) = left.aligned(right, span)?;
            Ok(BoolExpr::Compare(comparison, left, right))
        }
        (Typed::Text(left), Typed::Text(right)) => {
            Ok(BoolExpr::CompareText(comparison, left, right))
        }
        _ => Err(Mistake::new(span, "this compares a string with a number")
            .help(r#"write len(s) for its length, or quote the number, as in s=="0""#)),
    }
}
