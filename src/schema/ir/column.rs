//! The values that are held of one array or string.

use crate::schema::EvalError;
use std::cell::RefCell;
use std::collections::HashMap;

/// How often an array is scanned for a count before it is worth a hash table.
const MAX_SCANS: u64 = 32;

/// Numbers, or strings laid end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    /// For strings, where each one ends in `characters`.
    numbers: Vec<i128>,
    characters: Vec<u8>,
    is_text: bool,
    tally: RefCell<Tally>,
}

/// A table of how often each value occurs. Without it, `repeat(q){ x=1..9 where count(a, x)>0 }`
/// would scan the array in every round, and take quadratic time.
#[derive(Clone, Debug, Default)]
struct Tally {
    queries: u64,
    /// How often each value occurs among the first `len`.
    counts: HashMap<i128, usize>,
    len: usize,
}

/// The last value of a string or a word.
#[derive(Clone, Debug, Default)]
pub(in crate::schema) struct HeldText {
    characters: Vec<u8>,
    /// The letters that have been counted, since each of many queries may ask again.
    counts: RefCell<Vec<(u8, usize)>>,
}

impl HeldText {
    pub fn characters(&self) -> &[u8] {
        &self.characters
    }

    pub fn set(&mut self, text: &[u8]) -> Result<(), EvalError> {
        self.counts.get_mut().clear();
        self.characters.clear();
        self.characters.try_reserve(text.len())?;
        self.characters.extend_from_slice(text);
        Ok(())
    }

    pub fn count(&self, letter: u8) -> usize {
        let mut counts = self.counts.borrow_mut();
        if let Some(&(_, count)) = counts.iter().find(|(counted, _)| *counted == letter) {
            return count;
        }
        let count = memchr::memchr_iter(letter, &self.characters).count();
        counts.push((letter, count));
        count
    }
}

/// One token's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Value<'a> {
    Number(i128),
    Text(&'a [u8]),
}

impl Column {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn numbers(&self) -> &[i128] {
        &self.numbers
    }

    pub fn text(&self, at: usize) -> &[u8] {
        &self.characters[self.text_start(at)..self.numbers[at] as usize]
    }

    pub fn value(&self, at: usize) -> Value<'_> {
        if self.is_text { Value::Text(self.text(at)) } else { Value::Number(self.numbers[at]) }
    }

    pub fn is_text(&self) -> bool {
        self.is_text
    }

    /// How many of the numbers equal `wanted`.
    pub fn count(&self, wanted: i128) -> Result<usize, EvalError> {
        let mut tally = self.tally.borrow_mut();
        tally.queries += 1;
        if tally.queries <= MAX_SCANS {
            return Ok(self.numbers.iter().filter(|&&value| value == wanted).count());
        }
        while let Some(&value) = self.numbers.get(tally.len) {
            tally.counts.try_reserve(1)?;
            *tally.counts.entry(value).or_default() += 1;
            tally.len += 1;
        }
        Ok(tally.counts.get(&wanted).copied().unwrap_or(0))
    }

    #[inline]
    pub fn push_number(&mut self, value: i128) -> Result<(), EvalError> {
        self.numbers.try_reserve(1)?;
        self.numbers.push(value);
        Ok(())
    }

    pub fn push_numbers(&mut self, values: &[impl Copy + Into<i128>]) -> Result<(), EvalError> {
        self.numbers.try_reserve(values.len())?;
        self.numbers.extend(values.iter().map(|&value| value.into()));
        Ok(())
    }

    pub fn push_text(&mut self, text: &[u8]) -> Result<(), EvalError> {
        self.is_text = true;
        self.characters.try_reserve(text.len())?;
        self.characters.extend_from_slice(text);
        self.push_number(self.characters.len() as i128)
    }

    pub fn truncate(&mut self, len: usize) {
        if len >= self.len() {
            return;
        }
        if self.is_text {
            self.characters.truncate(self.text_start(len));
        }
        if self.tally.get_mut().queries > 0 {
            self.tally.take();
        }
        self.numbers.truncate(len);
    }

    fn text_start(&self, at: usize) -> usize {
        at.checked_sub(1).map_or(0, |before| self.numbers[before] as usize)
    }
}

/// Collects `entries`, if there is memory for them.
pub(in crate::schema) fn filled<T>(
    entries: impl ExactSizeIterator<Item = T>,
) -> Result<Vec<T>, EvalError> {
    let mut table = Vec::new();
    table.try_reserve_exact(entries.len())?;
    table.extend(entries);
    Ok(table)
}
