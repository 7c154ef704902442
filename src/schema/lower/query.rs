//! Lowers the expressions of `--select` and `--where`, as they are seen at the end of a case.

use std::collections::HashMap;

use super::Lowerer;
use super::mean::has_mean;
use super::names::{ArrayRef, Definition, Meaning};
use crate::schema::conditions;
use crate::schema::mistake::Mistake;
use crate::schema::syntax::{Ast, AstKind, FieldAst};
use crate::schema::{
    Aggregate, CasesEnd, Condition, Field, FieldValue, Query, ROOT, Span, Typed, Use, ValueType,
    VariableId,
};

impl<'a> Lowerer<'a> {
    /// With no `fields`, they are all that the input says of a case.
    pub fn query(
        &mut self,
        fields: &[FieldAst<'a>],
        filters: Vec<Ast<'a>>,
    ) -> Result<Query, Mistake> {
        if let Some(cases) = &self.schema.cases {
            let alternatives = &cases.body.alternatives;
            self.location = self.alternative_ends[&alternatives[alternatives.len() - 1].id].clone();
            self.location.follows_any_alternative = true;
        }
        let case = self.add_variable("case".into(), ValueType::Number { places: 0 });
        self.case = Some(case);
        let mut query = Query { case, fields: Vec::new(), filters: Vec::new() };
        for FieldAst { name, value } in fields {
            let span = name.map_or(value.span, |name| name.span);
            let name = self.schema.text(span).to_owned();
            if query.fields.iter().any(|field| field.name == name) {
                return Err(Mistake::new(span, "two fields have this name")
                    .help("name one otherwise, as in total=sum(a)"));
            }
            query.fields.push(Field { name, value: self.field(value)?, span: value.span });
        }
        if fields.is_empty() {
            query.fields = self.all_fields()?;
        }
        for mut ast in filters {
            self.substitute_fields(&mut ast, fields);
            self.operations = 0;
            let test = self.test(&ast)?;
            query.filters.push(Condition { test, for_all: Vec::new(), span: ast.span });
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
            Some(values) => self.whole_array(values, ast.span)?,
            None if is_test => FieldValue::Test(self.test(ast)?),
            None if has_mean(ast) => {
                let fraction = self.fraction(ast)?;
                FieldValue::Mean { sum: fraction.numerator, count: fraction.denominator }
            }
            None => self.value(ast)?.into(),
        })
    }

    fn whole_array(&mut self, values: ArrayRef, span: Span) -> Result<FieldValue, Mistake> {
        Ok(match values.scope == ROOT && self.schema.cases.is_some() {
            true => FieldValue::Held(self.hold(values, span)?),
            false => FieldValue::Array(values.variable),
        })
    }

    /// What precedes the cases is among them, since it belongs to each case.
    fn all_fields(&mut self) -> Result<Vec<Field>, Mistake> {
        let (mut fields, mut counts, span) = (Vec::new(), HashMap::new(), Span::default());
        for id in self.schema.variables.ids() {
            let Some(mut name) = self.field_name(id) else { continue };
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count > 1 {
                name += &format!(" #{count}");
            }
            let value = match self.meaning(id) {
                Some(Meaning::Many(values)) => self.whole_array(values, span)?,
                _ => self.current(id).into(),
            };
            fields.push(Field { name, value, span });
        }
        Ok(fields)
    }

    /// `None` if the variable says nothing that the other fields and the number of lines do not.
    fn field_name(&self, id: VariableId) -> Option<String> {
        let cases = self.schema.cases.as_ref();
        if self.definitions[id].iter().any(|own| own.is_written) {
            let counts_cases = cases.is_some_and(|cases| cases.end == CasesEnd::Counted(id));
            return (!counts_cases).then(|| self.schema.variables[id].name.clone());
        }
        // The rows of `repeat(n){ a[*]=int }` are one flat array, and only their lengths divide it.
        let Some(Meaning::Many(lens)) = self.meaning(id) else { return None };
        let is_row = |own: &Definition| {
            own.len == Some(id) && own.location.loop_within(lens.scope).is_some()
        };
        let (array, _) = self.definitions.with_ids().find(|(_, all)| all.iter().any(is_row))?;
        Some(format!("{}.len", self.schema.variables[array].name))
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
