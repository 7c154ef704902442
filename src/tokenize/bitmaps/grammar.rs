//! Finds the bytes at which a text is not plain.

use super::{Classes, Seen};
use crate::tokenize::bits::shifted;

/// Checks the grammar of plain text, 64 bytes at a time. Every rule is about a byte and the one or
/// two before it, so it is a shift and a mask. A second point or exponent is found later.
///
/// ```text
/// text                      -1.5 2-3 - . 4x
/// signs                     1.....1..1.....
/// after a numeric byte      .1111.111.1.1.1
/// a sign inside a token     ......1........     those two, and-ed
/// no digit after a sign     ..........1....
/// no digit beside a point   ............1..
/// foreign                   ..............1
/// ```
#[inline(always)]
pub(super) fn irregular<const EXPONENTS: bool>(word: Classes, previous: Classes) -> u64 {
    let after = |class: fn(Classes) -> u64| shifted(class(word), class(previous), 1);
    let (digits, marks) = (word.digits(), word.exponent_marks());
    let after_marks = if EXPONENTS { after(Classes::exponent_marks) } else { 0 };
    let inner_signs = word.signs() & shifted(word.numeric, previous.numeric, 1) & !after_marks;
    let lone_signs = after(Classes::signs) & !(digits | word.points());
    let lone_points = after(Classes::points) & !digits & !shifted(digits, previous.digits(), 2);
    let bad_marks = match EXPONENTS {
        true => {
            let no_mantissa = marks & !(after(Classes::digits) | after(Classes::points));
            no_mantissa | (after_marks & !(digits | word.signs()))
        }
        false => marks,
    };
    word.foreign() | inner_signs | lone_signs | lone_points | bad_marks
}

/// What [`irregular`] gives if neither word has a point or an exponent mark.
#[inline(always)]
pub(super) fn irregular_among_integers(word: Classes, previous: Classes) -> u64 {
    let (signs, earlier_signs) = (word.numeric & word.blank, previous.numeric & previous.blank);
    let inner_signs = signs & shifted(word.numeric, previous.numeric, 1);
    word.foreign() | inner_signs | (shifted(signs, earlier_signs, 1) & !word.numeric)
}

/// What the words hold, if they are regular, have no exponent mark, and have a digit after each sign
/// and on both sides of each point. That takes half the tests of [`irregular`].
#[inline(always)]
pub(super) fn usual_decimals(pairs: impl Iterator<Item = (Classes, Classes)>) -> Option<Seen> {
    let non_digits = |word: Classes| word.numeric & (word.blank | word.stop);
    let [mut unusual, mut breaks, mut returns, mut signs] = [0; 4];
    for (word, previous) in pairs {
        // A point follows a numeric byte and a sign does not, and only a point is in `stop`.
        let misplaced = non_digits(word) & (shifted(word.numeric, previous.numeric, 1) ^ word.stop);
        let lone = shifted(non_digits(word), non_digits(previous), 1) & !word.digits();
        unusual |= misplaced | lone | word.foreign() | word.exponent_marks();
        breaks |= word.breaks();
        returns |= word.breaks() & !word.blank;
        signs |= word.numeric & word.blank;
    }
    let [breaks, returns, signs] = [breaks, returns, signs].map(|bits| bits != 0);
    (unusual == 0).then_some(Seen { breaks, returns, signs, points: true, ..Seen::default() })
}

/// Sets each mark to what `rule` gives for a word and the one before it. The words have no point
/// and no exponent mark unless `POINTS`.
#[inline(always)]
pub(super) fn mark<'a, const POINTS: bool>(
    pairs: impl Iterator<Item = (&'a mut u64, (Classes, Classes))>,
    rule: impl Fn(Classes, Classes) -> u64,
) -> Seen {
    let mut seen = [0; 6];
    for (marked, (word, previous)) in pairs {
        *marked = rule(word, previous);
        let (breaks, signs, points) = match POINTS {
            true => (word.breaks(), word.signs(), word.numeric & word.stop),
            false => (word.stop, word.numeric & word.blank, 0),
        };
        let bits = [breaks, breaks & !word.blank, word.foreign(), *marked, signs, points];
        seen.iter_mut().zip(bits).for_each(|(seen, bits)| *seen |= bits);
    }
    let [breaks, returns, foreign, irregular, signs, points] = seen.map(|bits| bits != 0);
    Seen { breaks, returns, foreign, irregular, signs, points, exponents: false }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tries every five classes of bytes across the end of a word, among spaces.
    #[test]
    fn usual_decimals_are_regular_and_hold_what_the_full_test_finds() {
        let spaces = Classes { numeric: 0, blank: !0, stop: 0 };
        let mut accepted = 0;
        for code in 0..1u128 << 15 {
            let planes = [0, 5, 10].map(|shift| (code >> shift & 31) << 61);
            let words = [0, 64].map(|shift| {
                let [numeric, not_blank, stop] = planes.map(|plane| (plane >> shift) as u64);
                Classes { numeric, blank: !not_blank, stop }
            });
            let pairs = [(words[0], spaces), (words[1], words[0])];
            let Some(quick) = usual_decimals(pairs.into_iter()) else { continue };
            let full = mark::<true>([0; 2].iter_mut().zip(pairs), irregular::<false>);
            let facts = |it: Seen| [it.breaks, it.returns, it.foreign, it.irregular, it.signs];
            assert_eq!(facts(quick), facts(full), "{code:015b}");
            accepted += usize::from(full.points);
        }
        assert!(accepted > 0);
    }
}
