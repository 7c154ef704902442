//! What `--select` and `--where` ask of each case.

use crate::schema::{ArrayId, BoolExpr, Condition, Expr, Scaled, Span, TextExpr, Use, VariableId};

/// All of it is evaluated after a case's last node, or after the input's if there is no `cases`.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    /// The case's number. No item defines it, so whoever evaluates the query sets it first.
    pub case: VariableId,
    pub fields: Vec<Field>,
    /// A case must meet them all. One is tested only if those before it hold.
    pub filters: Vec<Condition>,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    /// As given before `=`, or else the expression as it is written. No two are the same.
    pub name: String,
    pub value: FieldValue,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum FieldValue {
    Number(Scaled),
    Text(TextExpr),
    Test(BoolExpr),
    /// `sum / count`. The count is 0 for the mean of no values, which is an error, and else positive.
    Mean {
        sum: Scaled,
        count: Expr,
    },
    /// All the values that the variable has in the case. They are not held.
    Array(VariableId),
    /// An array that was read before the cases.
    Held(ArrayId),
}

impl Query {
    pub fn uses_of_filters(&self) -> Vec<Use> {
        self.filters.iter().flat_map(|filter| filter.test.uses()).collect()
    }

    /// What its expressions read, without the arrays that are not held.
    pub fn uses(&self) -> Vec<Use> {
        let mut uses = self.uses_of_filters();
        for field in &self.fields {
            match &field.value {
                FieldValue::Number(number) => uses.extend(number.expr.uses()),
                FieldValue::Text(text) => uses.extend(text.uses()),
                FieldValue::Test(test) => uses.extend(test.uses()),
                FieldValue::Mean { sum, count } => {
                    uses.extend([sum.expr.uses(), count.uses()].concat())
                }
                FieldValue::Array(_) => {}
                FieldValue::Held(array) => uses.push(Use::Array(*array)),
            }
        }
        uses
    }
}
