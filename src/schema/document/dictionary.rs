//! The numbers and words that a problem's programs and tests mention.
//!
//! A solution that compares a token with `"null"`, or treats 1000000007 apart, has a branch that
//! random values never reach. Mutation puts such literals into inputs.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::random::{any, off_by_one};
use crate::base::rng::Rng;
use crate::base::text::tokens;

/// Of each kind. The first that are added stay.
const MAX_ENTRIES: usize = 256;

/// A longer quoted text is a message, and a longer token is data.
const MAX_WORD: usize = 32;

#[derive(Default)]
pub(crate) struct Dictionary {
    numbers: BTreeSet<i128>,
    pub(super) words: BTreeSet<Box<[u8]>>,
}

impl Dictionary {
    /// Adds the whole numbers and the quoted words of a program in any language, or of a schema.
    /// A wrong guess at its syntax only adds an entry that does not help.
    pub fn add_literals(&mut self, source: &[u8]) {
        let names = source.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
        names.filter_map(whole_number).for_each(|number| self.add_number(number));
        for line in source.split(|&byte| byte == b'\n') {
            for quote in [b'"', b'\''] {
                let quoted = line.split(|&byte| byte == quote).skip(1).step_by(2);
                quoted.filter(|text| text.len() <= MAX_WORD).for_each(|text| self.add_words(text));
            }
        }
    }

    /// Adds the tokens of a text that are not numbers.
    pub fn add_words(&mut self, text: &[u8]) {
        for word in tokens(text).filter(|word| word.len() <= MAX_WORD) {
            if self.words.len() < MAX_ENTRIES && whole_number(word).is_none() {
                self.words.insert(word.into());
            }
        }
    }

    /// One of the numbers or its negation, if any is in `range`. At times it is one off.
    pub fn number_in(&self, range: RangeInclusive<i128>, rng: &mut Rng) -> Option<i128> {
        let signed = self.numbers.iter().flat_map(|&number| [number, -number]);
        any(signed.filter(|number| range.contains(number)), rng)?.checked_add(off_by_one(rng))
    }

    fn add_number(&mut self, number: i128) {
        if self.numbers.len() < MAX_ENTRIES {
            self.numbers.insert(number);
        }
    }
}

/// The value of a literal such as `1000`, `1_000`, `1000LL` or `1e3`.
fn whole_number(literal: &[u8]) -> Option<i128> {
    literal.first().filter(|first| first.is_ascii_digit())?;
    let text = str::from_utf8(literal).ok()?.replace('_', "");
    let text = text.trim_end_matches(['l', 'L', 'u', 'U']);
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    digits.parse::<i128>().ok()?.checked_mul(10i128.checked_pow(exponent.parse().ok()?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_found_in_any_language() {
        let mut dictionary = Dictionary::default();
        dictionary
            .add_literals(b"if (x2 > 1e9 + 7LL && s != \"no way\") n = 1_000;\nc == '#' # 9e99");
        assert!(dictionary.numbers.iter().eq(&[7, 1000, 1_000_000_000]));
        assert!(dictionary.words.iter().map(|word| &**word).eq([&b"#"[..], b"no", b"way"]));
    }
}
