//! Reads a number from its token's text.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::{Place, Stops, Tape, Tokenizer};
use crate::base::error::Flaw;
use crate::base::number::{
    Decimal, MAX_PLACES, MAX_TOKEN, Spelling, parse_digits, power_of_ten, split_minus,
};
use crate::simd::with_simd;
use crate::tokenize::dialect::Item;

#[derive(Clone, Copy)]
pub(in crate::schema::read) enum NumberFault {
    /// Strict reading refuses the token. It may be a number in another spelling.
    NotPlain,
    TooManyPlaces,
    TooLarge,
    Flawed(Flaw),
}

impl Tape {
    /// Appends what [`Tape::number`] gives for the first of the `tokens`, as far as they are plainly
    /// spelled and close together. It may be none of them. No token has to be searched for.
    pub(in crate::schema::read) fn push_plain_numbers(
        &self,
        tokens: Range<usize>,
        places: u8,
        values: &mut Vec<i128>,
    ) {
        let Tokenizer::Words(words) = &self.tokenizer else { return };
        let (base, before) = (self.block.start / 64 * 64, values.len());
        let (text, first) =
            (self.bytes(0..self.block.cut), self.offset(Place::Token(tokens.start)));
        values.resize(before + tokens.len(), 0);
        let (room, bitmaps) = (&mut values[before..], [&self.starts.words[..], &words.ends[..]]);
        // Integers get a loop of their own, in which nothing looks for a point.
        let len = with_simd!(self.syntax.backend, _ => match places {
            0 => parse_each(text, first, (bitmaps, base), 0, room),
            _ => parse_each(text, first, (bitmaps, base), places, room),
        });
        values.truncate(before + len);
    }

    /// The token's value times 10^`places`. If `is_bare`, as for `x=decimal`, any spelling will do,
    /// and what lies beyond 18 places is rounded away.
    pub(in crate::schema::read) fn number(
        &self,
        index: usize,
        places: u8,
        is_bare: bool,
    ) -> Result<i128, NumberFault> {
        let token = self.token(index);
        let text = self.bytes(token.clone());
        if text.len() > MAX_TOKEN && (is_bare || self.syntax.stops != Stops::Strict) {
            return Err(NumberFault::Flawed(Flaw::TooLong(MAX_TOKEN)));
        }
        if let Some(value) = plainly_spelled(self.block.buffer.bytes(), token.clone(), places) {
            return Ok(value);
        }
        match (Spelling::parse(text), &self.tokenizer) {
            _ if self.syntax.stops == Stops::Strict && !is_bare => Err(NumberFault::NotPlain),
            (Some(it), _) => scaled(it.whole_part(), it.fraction_part(), places, is_bare),
            (None, Tokenizer::Words(_)) => Err(NumberFault::Flawed(Flaw::NotANumber)),
            (None, Tokenizer::Dialect(_, dialect)) => {
                let mut lexer = self.block.lexer(*dialect);
                lexer.jump(token.start);
                match lexer.step() {
                    Ok(Item::Number(value)) => scaled(Some(0), value, places, is_bare),
                    Ok(Item::Flawed(flaw)) => Err(NumberFault::Flawed(flaw)),
                    _ => Err(NumberFault::Flawed(Flaw::NotANumber)),
                }
            }
        }
    }
}

/// Fills `values` from the token at the offset `start` on, and returns how many it has got. The
/// bitmaps of the tokens' starts and ends begin at the offset `base`.
#[inline(always)]
fn parse_each(
    text: &[u8],
    mut start: usize,
    ([starts, ends], base): ([&[u64]; 2], usize),
    places: u8,
    values: &mut [i128],
) -> usize {
    for (done, value) in values.iter_mut().enumerate() {
        let Some(end) = next_set(ends, start - base) else { return done };
        let Some(parsed) = plainly_spelled(text, start..base + end, places) else { return done };
        *value = parsed;
        let Some(next) = next_set(starts, start + 1 - base) else { return done + 1 };
        start = base + next;
    }
    values.len()
}

/// The first set bit among the 64 from `start` on. Unlike a search word by word, this has no branch
/// that depends on where a token lies. It finds none from the last word on.
#[inline(always)]
fn next_set(words: &[u64], start: usize) -> Option<usize> {
    let &[low, high] = words.get(start / 64..)?.first_chunk()?;
    let bits = low >> (start % 64) | high << 1 << (63 - start % 64);
    (bits != 0).then(|| start + bits.trailing_zeros() as usize)
}

/// The value times 10^18 of a token of a schema, if it is a number.
pub(in crate::schema::read) fn exact_value(token: &[u8]) -> Option<i128> {
    let spelling = Spelling::parse(token)?;
    scaled(spelling.whole_part(), spelling.fraction_part(), MAX_PLACES, false).ok()
}

/// The sum of `whole` and `rest`, with the sign of `rest`, times 10^`places`.
fn scaled(
    whole: Option<u128>,
    rest: Decimal,
    places: u8,
    is_bare: bool,
) -> Result<i128, NumberFault> {
    let digits = rest.scaled(MAX_PLACES).unsigned_abs();
    let unit = u128::from(power_of_ten(MAX_PLACES - places));
    if !digits.is_multiple_of(unit) || rest.rounded && !(is_bare && places > 0) {
        return Err(NumberFault::TooManyPlaces);
    }
    let whole = whole.and_then(|whole| whole.checked_mul(power_of_ten(places).into()));
    let size = whole.and_then(|whole| whole.checked_add(digits / unit));
    size.and_then(|size| signed(rest.negative, size)).ok_or(NumberFault::TooLarge)
}

#[inline(always)]
fn signed(is_negative: bool, size: u128) -> Option<i128> {
    // A branch on the sign would be mispredicted for half of an array's random values.
    let value = select_unpredictable(is_negative, size.wrapping_neg(), size).cast_signed();
    (size <= i128::MAX.cast_unsigned() + u128::from(is_negative)).then_some(value)
}

/// The value times 10^`places` of a token of a block's `buffer`, if it is spelled as a judge would:
/// `-12.30`, with no plus, exponent, leading zero or negative zero, and at most that many places.
#[inline(always)]
fn plainly_spelled(buffer: &[u8], token: Range<usize>, places: u8) -> Option<i128> {
    let (is_negative, Range { start, end }) = split_minus(buffer, token);
    let text = buffer.get(start..end)?;
    let point = if places > 0 { text.iter().position(|&byte| byte == b'.') } else { None };
    let whole_len = point.unwrap_or(text.len());
    if whole_len == 0 || whole_len > 1 && text[0] == b'0' {
        return None;
    }
    let mut size = parse_digits(buffer, start..start + whole_len)?;
    if places > 0 {
        size = size.checked_mul(power_of_ten(places).into())?;
    }
    if let Some(point) = point {
        let fraction = start + point + 1..end;
        let missing =
            usize::from(places).checked_sub(fraction.len()).filter(|_| !fraction.is_empty())?;
        let digits = parse_digits(buffer, fraction)? as u64;
        size = size.checked_add((digits * power_of_ten(missing as u8)).into())?;
    }
    signed(is_negative, size).filter(|_| !(is_negative & (size == 0)))
}

/// Why a judge would refuse the way in which this number is written, if it would.
pub(in crate::schema::read) fn misspelling(token: &[u8], places: u8) -> Option<String> {
    Spelling::parse(token)?;
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let point = unsigned.iter().position(|&byte| byte == b'.');
    let written = point.map_or(0, |point| unsigned.len() - point - 1);
    let why = match unsigned {
        [b'+', ..] => "has a plus sign",
        _ if unsigned.iter().any(u8::is_ascii_alphabetic) => "has an exponent",
        [b'0', b'0'..=b'9', ..] => "has a leading zero",
        [b'.', ..] | [.., b'.'] => "needs a digit on each side of its point",
        _ if written > 0 && places == 0 => "must be an integer, with no point",
        _ if written > places.into() => &format!("has more than {places} decimal places"),
        _ if token[0] == b'-' && unsigned.iter().all(|byte| b"0.".contains(byte)) => {
            "is a negative zero"
        }
        _ => return None,
    };
    Some(why.to_owned())
}
