//! Counts tokens whose values nobody will look at, if the bitmaps alone show that all are valid.

use crate::tokenize::bitmaps::Classes;
use crate::tokenize::bits::shifted;

/// The number of regular tokens in `words`. `None` if one may be wrong: it fills a word, or has an
/// exponent, a second point, 19 digits before its point, or a point unless it `may_have_point`.
#[inline(always)]
pub fn count_valid(words: impl Iterator<Item = Classes>, may_have_point: bool) -> Option<usize> {
    let (mut count, mut doubts, mut points) = (0, 0, 0);
    let (mut last_numeric, mut last_whole, mut in_fraction) = (0, 0, false);
    for word in words {
        // Adding 1 after a point clears the digits there, and sets the bit after them.
        let (sum, carry) =
            word.digits().overflowing_add(word.points() << 1 | u64::from(in_fraction));
        let whole = sum & word.digits();
        // A run of 19 lies within a word, or within the 64 bits around its start.
        for bits in [whole, shifted(whole, last_whole, 32)] {
            doubts |= [1, 2, 4, 8, 3].iter().fold(bits, |runs, by| runs & runs << by);
        }
        doubts |= sum & word.points() | word.exponent_marks() | u64::from(word.numeric == !0);
        points |= word.points();
        count += (word.numeric & !shifted(word.numeric, last_numeric, 1)).count_ones() as usize;
        (last_numeric, last_whole) = (word.numeric, whole);
        in_fraction = carry | (word.points() >> 63 == 1);
    }
    (doubts == 0 && (may_have_point || points == 0)).then_some(count)
}
