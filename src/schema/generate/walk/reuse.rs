//! Writes earlier strings again, under [`Values::Reused`](crate::schema::generate::Values::Reused).
//!
//! In `repeat(n){ s=string(1..20, "a-z") }; repeat(m){ u=string(1..20, "a-z") v=string(1..20, "a-z") }`
//! the edges are usually meant to join the names before them. Strings that are drawn letter by letter
//! would hardly ever do that.

use super::Walk;
use super::conflict::{Conflict, DrawError};
use crate::schema::generate::solver::outline::StepId;
use crate::schema::{Item, Value};

/// A longer string is no name. It is not kept, so the memory for all of them stays small.
const MAX_NAME_LEN: u64 = 64;
const MAX_NAMES: usize = 1 << 14;

/// The short strings that were drawn so far in this case.
#[derive(Default)]
pub(super) struct Names {
    texts: Vec<Box<[u8]>>,
    /// The token that drew the first.
    first_step: Option<StepId>,
}

impl Walk<'_> {
    /// Keeps `self.string`, if it is all of a string of `len` characters that the token `id` has drawn.
    pub fn keep_name(&mut self, id: StepId, len: u64) {
        if self.distribution.reuses_strings()
            && (1..=MAX_NAME_LEN).contains(&len)
            && self.names.texts.len() < MAX_NAMES
        {
            self.names.texts.push(self.string.as_slice().into());
            self.names.first_step.get_or_insert(id);
        }
    }

    /// Writes an earlier string if chance and the token's rules allow that, and says whether it has.
    pub fn reused_string(
        &mut self,
        id: StepId,
        item: &Item,
        alphabet: &[u8],
    ) -> Result<bool, DrawError> {
        let rules = &self.generator.plan.rules[id];
        let Some(first_step) = self.names.first_step else { return Ok(false) };
        let is_built = rules.construction.is_some()
            || rules.order.is_some()
            || !(rules.letters.is_empty() && rules.pins.is_empty());
        if is_built || self.distribution.wants_new_string(id == first_step, &mut self.rng) {
            return Ok(false);
        }
        let index = self.rng.below(self.names.texts.len() as u64) as usize;
        let text = self.names.texts[index].clone();
        if !self.is_in_domain(id, item, alphabet, &text)?
            || !self.allows(id, text.len() as i128)
            || self.repeated(id, Value::Text(&text)).is_some()
        {
            return Ok(false);
        }
        self.draft.text(&text);
        self.state.push_text(item, &text).map(|()| true).map_err(Conflict::of_error(id))
    }
}
