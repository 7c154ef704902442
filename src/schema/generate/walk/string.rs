//! Draws strings. One whose characters nothing reads is written as it is drawn.

use super::Walk;
use super::conflict::{Conflict, DrawError, GenerateError};
use super::memory;
use super::predraw::Predrawn;
use super::token::BATCH_LEN;
use crate::schema::bounds::{ANY, Bounds};
use crate::schema::generate::construct::brackets::BYTES_PER_BRACKET;
use crate::schema::generate::construct::letter_counts;
use crate::schema::generate::construct::regex::{RegexPart, Spelling};
use crate::schema::generate::retry::{REDRAWS_OF_A_REPEAT, Retries};
use crate::schema::generate::solver::named::Construction;
use crate::schema::generate::solver::outline::StepId;
use crate::schema::generate::solver::plan::Pin;
use crate::schema::generate::solver::term::Progress;
use crate::schema::{Item, Typed, Value};

/// The bytes that a held character takes: it is in our buffer, in the state, and in an array that
/// has room to grow.
const BYTES_PER_CHARACTER: u128 = 4;

/// Even two letters make more strings of this length than any input has.
const MAX_CROWDED_LEN: u64 = 64;

impl<'a> Walk<'a> {
    pub fn string(
        &mut self,
        id: StepId,
        item: &Item,
        alphabet: &[u8],
        retries: Retries,
    ) -> Result<(), DrawError> {
        if self.pinned_string(id, item, alphabet)?
            || retries.is_first_try() && self.reused_string(id, item, alphabet)?
        {
            return Ok(());
        }
        let mut len = self.length(id, retries)?;
        self.check_memory_ahead(id, len)?;
        let schema = self.outline.schema;
        if !item.variable.is_some_and(|id| schema.variables[id].needs_characters) {
            for done in (0..len).step_by(BATCH_LEN) {
                self.string.clear();
                self.add_letters(id, alphabet, Progress { done, total: len });
                self.draft.characters(&self.string);
                self.make_room(id)?;
            }
            if len > 0 {
                self.draft.token(b"");
            }
            self.keep_name(id, len);
            return self.state.push_number(item, len.into()).map_err(Conflict::of_error(id));
        }
        let mut tries = 0;
        loop {
            self.held_string(
                id,
                item,
                alphabet,
                len,
                if tries == 0 { retries } else { Retries::ONE },
            )?;
            let string = std::mem::take(&mut self.string);
            let repeat = self
                .pin_that_needs(id, &string)
                .or_else(|| self.repeated(id, Value::Text(&string)));
            self.string = string;
            match repeat {
                None => break,
                Some(_) if tries < REDRAWS_OF_A_REPEAT => tries += 1,
                // Most strings of this length are taken, and there are many more longer ones.
                Some(_) if len < MAX_CROWDED_LEN && self.allows_length(id, len + 1)? => {
                    (len, tries) = (len + 1, 1)
                }
                Some(cause) => return Err(Conflict::by_chance(id, cause)),
            }
        }
        self.keep_name(id, self.string.len() as u64);
        self.draft.text(&self.string);
        self.state.push_text(item, &self.string).map_err(Conflict::of_error(id))
    }

    /// Writes the string if a condition such as `w[n]==k` gives it, and says whether one does.
    fn pinned_string(
        &mut self,
        id: StepId,
        item: &Item,
        alphabet: &[u8],
    ) -> Result<bool, DrawError> {
        for pin in &self.generator.plan.rules[id].pins {
            let offset = self.context().offset(pin.array, &pin.subscript);
            if let Typed::Text(text) = &pin.value
                && offset == Some(self.state.column(pin.array).len())
            {
                let text = self.state.text(text).map_err(Conflict::of_error(id))?.to_vec();
                let fits = self.is_in_domain(id, item, alphabet, &text)?;
                if !fits || self.repeated(id, Value::Text(&text)).is_some() {
                    return Err(Conflict::proven(id, pin.cause));
                }
                self.draft.text(&text);
                return self
                    .state
                    .push_text(item, &text)
                    .map(|()| true)
                    .map_err(Conflict::of_error(id));
            }
        }
        Ok(false)
    }

    /// Whether `text` has the length, the letters and the pattern that the token states.
    pub fn is_in_domain(
        &self,
        id: StepId,
        item: &Item,
        alphabet: &[u8],
        text: &[u8],
    ) -> Result<bool, DrawError> {
        Ok(self.lengths(id)?.contains(text.len() as i128)
            && item.kind.regex().is_none_or(|regex| regex.is_match(text))
            && text.iter().all(|letter| alphabet.contains(letter)))
    }

    /// If the strings must differ, the condition that needs `string` for another round.
    fn pin_that_needs(&self, id: StepId, string: &[u8]) -> Option<StepId> {
        let rules = &self.generator.plan.rules[id];
        let is_same = |pin: &&Pin| matches!(&pin.value, Typed::Text(text) if self.state.text(text) == Ok(string));
        let is_distinct = rules.unique.iter().any(|unique| unique.arrays.len() == 1);
        rules.pins.iter().filter(|_| is_distinct).find(is_same).map(|pin| pin.cause)
    }

    pub fn length(&mut self, id: StepId, retries: Retries) -> Result<u64, DrawError> {
        let range = self.lengths(id)?;
        let possible = self.generator.info[id].regex.as_ref().map(|regex| regex.lengths);
        if range.is_empty() || possible.is_some_and(|lengths| !lengths.meets(range)) {
            return Err(Conflict::proven(id, id));
        }
        let retries = if retries.restarts_string() { retries } else { Retries::NONE };
        let len = self.number(id, range, retries)?;
        let len = u64::try_from(len).unwrap_or(u64::MAX);
        if len > self.max_bytes { Err(GenerateError::TooLarge.into()) } else { Ok(len) }
    }

    /// Sets `self.string` to one that meets the conditions on it alone. Only the match of a regular
    /// expression may get another length than `len`.
    pub fn held_string(
        &mut self,
        id: StepId,
        item: &Item,
        alphabet: &[u8],
        len: u64,
        retries: Retries,
    ) -> Result<(), DrawError> {
        let (rules, regex) = (&self.generator.plan.rules[id], &self.generator.info[id].regex);
        let brackets = match &rules.construction {
            Some(Construction::Balanced { brackets, cause }) => Some((brackets, *cause)),
            _ => None,
        };
        let bytes = u128::from(len)
            * (BYTES_PER_CHARACTER + if brackets.is_some() { BYTES_PER_BRACKET } else { 0 });
        memory::check(bytes, self.outline.span(id), || format!("a string of {len} characters"))?;
        let mut outer = None;
        if !retries.is_first_try() {
            // Under `distinct(s)` a string only has to differ from the others, so a wider choice of
            // letters will do. A condition such as `s[1]!=s[2]` may need another pattern
            // altogether.
            match self.patterns[id].as_mut().filter(|_| !retries.restarts_string()) {
                Some(pattern) => pattern.loosen(),
                None => {
                    outer = Some(self.distribution);
                    (self.distribution, self.patterns[id]) =
                        (self.distribution.relaxed(&mut self.rng), None);
                }
            }
        }
        self.string.clear();
        if let Some(regex) = regex {
            self.spell(id, regex, len);
        } else {
            for done in (0..len).step_by(BATCH_LEN) {
                self.add_letters(id, alphabet, Progress { done, total: len });
            }
        }
        let shape = self.distribution.shape();
        self.distribution = outer.unwrap_or(self.distribution);
        if regex.is_some() {
            let found = self.string.len() as u64;
            let is_allowed = found == len || self.allows_length(id, found)?;
            return is_allowed.then_some(()).ok_or(Conflict::by_chance(id, id));
        }
        self.meet_letter_counts(id, item, alphabet)?;
        match brackets {
            Some((brackets, cause))
                if !brackets.balance(&mut self.string, shape, &mut self.rng) =>
            {
                Err(Conflict::by_chance(id, cause))
            }
            _ => Ok(()),
        }
    }

    /// Sets `self.string` to a match of `regex`, if possible of `len` characters.
    fn spell(&mut self, id: StepId, regex: &RegexPart, len: u64) {
        let mut text = std::mem::take(&mut self.string);
        let (pattern, rng) = self.pattern(id, ANY, Progress { done: 0, total: len });
        regex.draw(len.into(), &mut Spelling { text: &mut text, len, pattern, rng });
        self.effort.work += 4 * text.len() as u64;
        self.string = text;
    }

    fn allows_length(&mut self, id: StepId, len: u64) -> Result<bool, DrawError> {
        Ok(self.lengths(id)?.contains(len.into()) && self.allows(id, len.into()))
    }

    fn lengths(&self, id: StepId) -> Result<Bounds, DrawError> {
        let stated = self.outline.range(id).map_or(Ok(ANY), |range| self.range(id, range))?;
        Ok(stated.intersect(self.generator.plan.extents[id]))
    }

    /// Adds a batch of letters to `self.string`.
    fn add_letters(&mut self, id: StepId, alphabet: &[u8], at: Progress) {
        self.draw_batch(id, Bounds::new(0, alphabet.len() as i128 - 1), at);
        self.string.extend(self.batch.iter().map(|&rank| alphabet[rank as usize]));
        self.effort.work += self.batch.len() as u64 / 4;
    }

    fn meet_letter_counts(
        &mut self,
        id: StepId,
        item: &Item,
        alphabet: &[u8],
    ) -> Result<(), DrawError> {
        let letters = &self.generator.plan.rules[id].letters;
        let (Some(variable), Some((_, first))) = (item.variable, letters.first()) else {
            return Ok(());
        };
        let any = Bounds::new(0, self.string.len() as i128);
        self.state.assume(variable, any.high);
        let mut wanted = [any; 128];
        for (letter, constraints) in letters {
            let narrowed = self.narrow(constraints, any, None);
            wanted[usize::from(*letter)] =
                narrowed.map_err(|cause| Conflict::by_chance(id, cause))?;
        }
        for (letter, count) in self.linked_counts(id, any.high as u64, alphabet.len() as u128)? {
            wanted[letter as usize % 128] = Bounds::only(count.into());
        }
        match letter_counts::adjust(&mut self.string, alphabet, &wanted, &mut self.rng) {
            true => Ok(()),
            false => Err(Conflict::by_chance(id, first[0].cause)),
        }
    }

    pub fn predrawn_text(&mut self, id: StepId, item: &Item) -> Result<(), DrawError> {
        let Predrawn::Texts(texts) = &self.predrawn[id] else { return Ok(()) };
        let text = &texts[self.round_of(id).done as usize];
        self.draft.text(text);
        self.state.push_text(item, text).map_err(Conflict::of_error(id))
    }
}
