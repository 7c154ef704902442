//! Refuses a range that is written with a hyphen, since `1-100` would be the one value -99.

use super::Lowerer;
use super::item::KINDS;
use crate::schema::mistake::{Mistake, Span};
use crate::schema::syntax::{Ast, AstKind, Part, Statement, Subject, parse, parse_expression};
use crate::schema::{Expr, Operator};

/// A subtraction that stands where a range may. Whether it is one depends on the extents.
pub(super) struct Subtraction {
    /// A constant, or a negated name.
    low: Expr,
    high: Expr,
    /// Of what stands before the hyphen, and of all that follows it.
    spans: [Span; 2],
}

/// Refuses the text of an option's range if it has a hyphen in place of `..`.
pub(crate) fn refuse_hyphenated_range(text: &str) -> Result<(), String> {
    let Ok(ast) = parse_expression(text, 0) else { return Ok(()) };
    let mut lowerer = Lowerer::new(text, &[]);
    lowerer.note_subtraction(&ast);
    lowerer
        .refuse_hyphenated_ranges(0)
        .map_err(|mistake| format!("{}; {}", mistake.message, mistake.help.unwrap_or_default()))
}

/// A corrected line, with `..` for each hyphen that seems to stand for it, as the dash of a pasted
/// `n=1–9` does. `None` if the line is no statement.
pub(super) fn with_ranges(line: &str) -> Option<String> {
    let (statements, mut corrected) = (parse(line).ok()?, line.to_owned());
    let mut ranges = Vec::new();
    if let [Statement { subject: Subject::Graph { arguments, .. }, .. }] = &statements[..] {
        ranges.extend(arguments.first());
    }
    for part in statements.iter().flat_map(Statement::parts) {
        let Part::Item(item) = part else { continue };
        ranges.extend(item.count.iter().filter(|it| it.index.is_some()).map(|it| &it.value));
        ranges.extend(match &item.value.kind {
            AstKind::Call(kind, arguments) if KINDS.contains(&kind.text) => arguments.first(),
            _ => Some(&item.value),
        });
    }
    // From the right, so that the other spans stay true.
    for ast in ranges.into_iter().rev() {
        let text = &line[ast.span.start..ast.span.end];
        if let Some([low, high]) = possible_ends(ast)
            && (!ast.names().is_empty() || refuse_hyphenated_range(text).is_err())
        {
            corrected.replace_range(low.span.end..high.span.start, "..");
        }
    }
    Some(corrected)
}

/// The first two terms of a subtraction that looks like a range. `n-1` and `(1-n)` do not.
fn possible_ends<'t, 'a>(ast: &'t Ast<'a>) -> Option<[&'t Ast<'a>; 2]> {
    let AstKind::Arithmetic(first, rest) = &ast.kind else { return None };
    let [(Operator::Subtract, second), ..] = &rest[..] else { return None };
    let is_negated_name = matches!(&first.kind, AstKind::Negate(inner) if inner.name().is_some());
    let is_lower_end = is_negated_name || first.names().is_empty();
    (ast.span.start == first.span.start && is_lower_end).then_some([first, second])
}

impl Lowerer<'_> {
    pub(super) fn note_subtraction(&mut self, ast: &Ast<'_>) {
        let Some([first, second]) = possible_ends(ast) else { return };
        if let (Ok(low), Ok(high)) = (self.number(first), self.number(second))
            && let Ok((low, high, _)) = low.aligned(high, ast.span)
        {
            let spans = [first.span, second.span.to(ast.span)];
            self.subtractions.push(Subtraction { low, high, spans });
        }
    }

    /// Looks at the subtractions after the first `skipped`. Unless those are of constants, the
    /// extents must be known.
    pub(super) fn refuse_hyphenated_ranges(&self, skipped: usize) -> Result<(), Mistake> {
        for Subtraction { low, high, spans } in &self.subtractions[skipped..] {
            // Nobody writes -1 as `0-1`, but `1-x` with `x=1..2` may well be meant.
            let gap = if low.constant().and(high.constant()).is_some() { 1 } else { 2 };
            let (low, high) = (self.schema.extent(low), self.schema.extent(high));
            if high.low >= low.high && high.high.saturating_sub(low.low) >= gap {
                let [low, high] = spans.map(|span| self.schema.text(span));
                return Err(Mistake::new(
                    spans[0].to(spans[1]),
                    "this is a subtraction, not a range",
                )
                .help(format!(
                    "write {low}..{high} for a range, or ({low}-{high}) for one value"
                )));
            }
        }
        Ok(())
    }
}
