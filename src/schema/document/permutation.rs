//! Tables that hold each value of their range once, as `repeat(n){ a[m]=1..n*m } where distinct(a)`
//! does. The range shrinks with the table, so a row or a column can go only if the values that stay
//! become their ranks.

use std::ops::Range;

use super::{Choice, DimensionId, Document, Field, Renumber};

impl<'a> Document<'a> {
    /// The cells of such a table whose rows or columns are this dimension, from the least value up.
    pub fn permutation_table(&self, id: DimensionId) -> Option<Vec<Choice>> {
        let dimension = self.dimensions().get(id)?;
        let field = |choice| self.domain(choice).field;
        let mut choices = self.choices_at(dimension, 0..dimension.len);
        choices.retain(|&choice| {
            matches!(field(choice), Field::Number(_)) && self.domain(choice).upper_bound.is_some()
        });
        choices.sort_unstable_by_key(|&choice| (field(choice), self.values[choice], choice));
        choices.dedup();
        let is_table = |cells: &&[Choice]| {
            let domain = self.domain(cells[0]);
            // `Renumber::Rank` already keeps a plain permutation one.
            let is_plain = cells.len() == dimension.len && dimension.refers_to_itself();
            !is_plain && cells.iter().map(|&cell| self.values[cell]).eq(domain.low..=domain.high)
        };
        choices.chunk_by(|&a, &b| field(a) == field(b)).find(is_table).map(<[_]>::to_vec)
    }

    /// Removes these rows or columns of such a table. `None` if the dimension has none.
    pub fn without_in_permutation_table(
        &self,
        id: DimensionId,
        positions: Range<usize>,
    ) -> Option<Document<'a>> {
        let dimension = self.dimensions().get(id).filter(|it| positions.len() <= it.spare)?;
        let cells = self.permutation_table(id)?;
        let mut removed = self.choices_at(dimension, positions.clone());
        removed.sort_unstable();
        let mut edit = self.removing(id, positions, Renumber::Keep)?;
        let kept = cells.iter().filter(|cell| removed.binary_search(cell).is_err());
        for (&cell, &ranked) in kept.zip(&cells) {
            edit.values[cell] = self.values[ranked];
        }
        edit.finish()
    }
}
