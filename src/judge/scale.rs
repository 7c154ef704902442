//! Measures an input without knowing its format.

use std::io::{self, Read};

use super::tokens::TokenReader;

/// What makes an input costly: a program loops over its values, or up to one of them.
#[derive(Clone, Copy)]
pub(crate) struct InputScale {
    /// A number counts as 1, and any other token as its length.
    pub length: u64,
    /// The largest whole part of any number.
    pub magnitude: u64,
}

impl InputScale {
    pub fn of(input: &mut dyn Read) -> io::Result<InputScale> {
        let (mut size, mut tokens) =
            (InputScale { length: 0, magnitude: 0 }, TokenReader::new(input)?);
        while let Some(token) = tokens.next()?.map(|piece| piece.text) {
            let unsigned = token.strip_prefix(b"-").unwrap_or(token);
            let mut whole = unsigned.iter().take_while(|&&byte| byte != b'.');
            let value = whole.try_fold(0u64, |value, &byte| {
                value.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into())
            });
            match value.filter(|_| unsigned.first().is_some_and(u8::is_ascii_digit)) {
                Some(value) => {
                    (size.length, size.magnitude) = (size.length + 1, size.magnitude.max(value))
                }
                None => size.length += token.len() as u64,
            }
        }
        Ok(size)
    }

    /// Whether this is at least as large as `other` in both respects.
    pub(super) fn covers(self, other: InputScale) -> bool {
        self.length >= other.length && self.magnitude >= other.magnitude
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_counts_by_its_length() {
        let size = InputScale::of(&mut &b"2 -70.5\nabc ..# 1234567890123456789012\n"[..]).unwrap();
        assert_eq!((size.length, size.magnitude), (2 + 3 + 3 + 22, 70));
    }
}
