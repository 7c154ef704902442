//! Lowers the expressions of `--select` and `--where`, as they are seen at the end of a case.

use super::Lowerer;
use super::mean::has_mean;
use super::names::Meaning;
use crate::schema::conditions;
use crate::schema::mistake::Mistake;
use crate::schema::syntax::{Ast, AstKind, FieldAst};
use crate::schema::{
    Aggregate, Condition, Field, FieldValue, Query, ROOT, Span, Typed, Use, ValueType, VariableId,
};

impl<'a> Lowerer<'a> {
    /// With no `fields`, they are all the names that a case has in the input.
    pub fn query(
        &mut self,
        fields: Option<&[FieldAst<'a>]>,
        filter: Option<Ast<'a>>,
    ) -> Result<Query, Mistake> {
        if let Some(cases) = &self.schema.cases {
            let alternatives = &cases.body.alternatives;
            self.location = self.alternative_ends[&alternatives[alternatives.len() - 1].id].clone();
            self.location.follows_any_alternative = true;
        }
        let case = self.add_variable("case".into(), ValueType::Number { places: 0 });
        self.case = Some(case);
        let mut query = Query { case, fields: Vec::new(), filter: None };
        for FieldAst { name, value } in fields.unwrap_or_default() {
            let span = name.map_or(value.span, |name| name.span);
            let name = self.schema.text(span).to_owned();
            if query.fields.iter().any(|field| field.name == name) {
                return Err(Mistake::new(span, "two fields have this name")
                    .help("name one otherwise, as in total=sum(a)"));
            }
            query.fields.push(Field { name, value: self.field(value)?, span: value.span });
        }
        if fields.is_none() {
            query.fields = self.all_fields();
        }
        if let Some(mut ast) = filter {
            self.substitute_fields(&mut ast, fields.unwrap_or_default());
            self.operations = 0;
            query.filter =
                Some(Condition { test: self.test(&ast)?, for_all: Vec::new(), span: ast.span });
        }
        let reads_case = |it: &Aggregate| it.term.uses().contains(&Use::Variable(case));
        self.schema.case_in_terms = self.schema.aggregates.iter().any(reads_case).then_some(case);
        Ok(query)
    }

    fn field(&mut self, ast: &Ast<'a>) -> Result<FieldValue, Mistake> {
        self.operations = 0;
        let is_test = match &ast.kind {
            AstKind::Call(name, _) => conditions::named(name.text).is_some(),
            kind => matches!(
                kind,
                AstKind::Compare(..) | AstKind::And(_) | AstKind::Or(_) | AstKind::Not(_)
            ),
        };
        Ok(match self.array(ast)? {
            Some(values) if values.scope == ROOT && self.schema.cases.is_some() => {
                FieldValue::Held(self.hold(values, ast.span)?)
            }
            Some(values) => FieldValue::Array(values.variable),
            None if is_test => FieldValue::Test(self.test(ast)?),
            None if has_mean(ast) => {
                let fraction = self.fraction(ast)?;
                FieldValue::Mean { sum: fraction.numerator, count: fraction.denominator }
            }
            None => self.value(ast)?.into(),
        })
    }

    fn all_fields(&mut self) -> Vec<Field> {
        let has_cases = self.schema.cases.is_some();
        let is_in_case = |&id: &VariableId| {
            self.definitions[id]
                .iter()
                .any(|own| own.is_written && own.location.is_in_cases() == has_cases)
        };
        let variables: Vec<_> = self.schema.variables.ids().filter(is_in_case).collect();
        let field = |id: VariableId| {
            let value = match self.meaning(id) {
                Some(Meaning::Single(id)) => self.current(id).into(),
                _ => FieldValue::Array(id),
            };
            Field { name: self.schema.variables[id].name.clone(), value, span: Span::default() }
        };
        variables.into_iter().map(field).collect()
    }

    /// Lets `--where 'total>9'` use the field of `--select 'total=sum(a)'`.
    fn substitute_fields(&self, ast: &mut Ast<'a>, fields: &[FieldAst<'a>]) {
        let Some(name) = ast.name() else {
            return ast
                .parts_mut()
                .into_iter()
                .for_each(|part| self.substitute_fields(part, fields));
        };
        let field = fields.iter().find(|field| field.name.is_some_and(|own| own.text == name.text));
        if let Some(field) = field.filter(|_| self.resolve(name).is_err()) {
            *ast = field.value.clone();
            ast.move_to(name.span);
        }
    }
}

impl From<Typed> for FieldValue {
    fn from(value: Typed) -> FieldValue {
        match value {
            Typed::Number(number) => FieldValue::Number(number),
            Typed::Text(text) => FieldValue::Text(text),
        }
    }
}
