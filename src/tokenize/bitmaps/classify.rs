//! Fills the bitmaps, a stripe at a time, with the fewest tests that its content allows.

use std::ops::Range;

use super::grammar::{irregular, irregular_among_integers, mark, usual_decimals};
use super::{Bitmaps, Marks, STRIPE, Seen, stripes};
use crate::base::buffer::grow_and_slice;
use crate::simd::{Backend, with_simd};
use crate::tokenize::bytes::{classify, scan_digits, scan_integers};

/// The simpler the content of a stripe, the fewer tests it takes to classify.
#[derive(Clone, Copy)]
pub(super) enum Content {
    DigitsAndSpaces,
    /// Those, minus signs and line feeds.
    Integers,
    Any,
}

impl Bitmaps {
    /// Classifies `text` and the byte after it. Its ends are right only if it has a margin of
    /// spaces on each side, or gets one and is updated there.
    ///
    /// Returns `true` only if every byte is white space or numeric.
    pub fn classify(&mut self, backend: Backend, buffer: &[u8], text: Range<usize>) -> bool {
        self.seen = Seen::default();
        self.update::<false>(backend, buffer, text);
        !self.seen.foreign
    }

    /// As [`Bitmaps::classify`], for normalised text, in which `/` stands for `e`.
    pub(in crate::tokenize) fn classify_normalized(
        &mut self,
        backend: Backend,
        buffer: &[u8],
        text: Range<usize>,
    ) -> bool {
        self.seen = Seen { exponents: true, ..Seen::default() };
        self.update::<true>(backend, buffer, text);
        !self.seen.foreign
    }

    /// Classifies a part of the text that has changed or been added since.
    #[inline(never)]
    pub(in crate::tokenize) fn update<const EXPONENTS: bool>(
        &mut self,
        backend: Backend,
        buffer: &[u8],
        text: Range<usize>,
    ) {
        let words = (text.start - 1) / 64..text.end / 64 + 1;
        for plane in [&mut self.numeric, &mut self.blank, &mut self.stop, &mut self.irregular] {
            grow_and_slice(plane, words.clone());
        }
        let text = buffer.as_chunks().0;
        self.classify_any(backend, text, words.start - 1..words.start);
        for stripe in stripes(words) {
            let is_done = match self.expected {
                Content::DigitsAndSpaces => self.classify_integers::<false>(backend, text, &stripe),
                Content::Integers if backend.is_emulated() => false,
                Content::Integers => self.classify_integers::<true>(backend, text, &stripe),
                Content::Any => false,
            };
            if is_done {
                continue;
            }
            self.classify_any(backend, text, stripe.clone());
            let seen = self.check_grammar::<EXPONENTS>(backend, stripe.clone());
            self.stripes[stripe.start / STRIPE].irregular |= seen.irregular;
            self.note(seen, stripe);
        }
    }

    /// Records what `words` have turned out to hold.
    #[inline(always)]
    fn note(&mut self, seen: Seen, words: Range<usize>) {
        self.seen = self.seen.or(seen);
        // The few words at the edge of a block say little about the next block.
        if words.len() > 4 {
            self.expected = match seen.returns | seen.irregular | seen.points {
                true => Content::Any,
                false if seen.signs | seen.breaks => Content::Integers,
                false => Content::DigitsAndSpaces,
            };
        }
    }

    /// `words` must lie within one stripe.
    #[inline(always)]
    fn classify_any(&mut self, backend: Backend, text: &[[u8; 64]], words: Range<usize>) {
        self.stripes[words.start / STRIPE].stop = true;
        let planes = [&mut self.numeric, &mut self.blank, &mut self.stop];
        classify(backend, &text[words.clone()], planes.map(|plane| &mut plane[words.clone()]));
    }

    /// Classifies `words` with fewer tests, and says whether that was right: it is if they are regular
    /// and hold only [`Content::Integers`], or only digits and spaces if not `SIGNS_AND_LINES`. They
    /// must lie within one stripe.
    #[inline(always)]
    fn classify_integers<const SIGNS_AND_LINES: bool>(
        &mut self,
        backend: Backend,
        text: &[[u8; 64]],
        words: &Range<usize>,
    ) -> bool {
        let planes = [&mut self.numeric, &mut self.blank, &mut self.stop, &mut self.irregular];
        let [numeric, blank, stop, marked] = planes.map(|plane| &mut plane[words.clone()]);
        let (marks, is_part) = (&mut self.stripes[words.start / STRIPE], words.len() < STRIPE);
        if marks.irregular {
            marked.fill(0);
        }
        if marks.stop && !SIGNS_AND_LINES {
            stop.fill(0);
        }
        let text = &text[words.clone()];
        let found = with_simd!(backend, simd => match SIGNS_AND_LINES {
            true => scan_integers(simd, text, [numeric, blank, stop]),
            false => scan_digits(simd, text, numeric, blank).then_some((false, false)),
        });
        let Some((signs, breaks)) = found else { return false };
        *marks =
            Marks { stop: breaks | marks.stop & is_part, irregular: marks.irregular & is_part };
        // The word before may end in a sign, a point or an exponent mark that needs a digit here.
        let (first, previous) = (self.word(words.start), self.word(words.start - 1));
        if irregular::<false>(first, previous) | irregular::<true>(first, previous) != 0 {
            return false;
        }
        self.note(Seen { signs, breaks, ..Seen::default() }, words.clone());
        true
    }

    /// Marks the irregular bytes of `words`, and returns what they hold.
    #[inline(always)]
    fn check_grammar<const EXPONENTS: bool>(
        &mut self,
        backend: Backend,
        words: Range<usize>,
    ) -> Seen {
        if !EXPONENTS
            && self.seen.points
            && !self.stripes[words.start / STRIPE].irregular
            && let Some(seen) =
                with_simd!(backend, _ => usual_decimals(self.with_previous(words.clone())))
        {
            return seen;
        }
        let mut marks = std::mem::take(&mut self.irregular);
        let seen = with_simd!(backend, _ => {
            let pairs = marks[words.clone()].iter_mut().zip(self.with_previous(words.clone()));
            let around = self.words(words.start - 1..words.end);
            if self.seen.points || around.fold(0, |any, word| any | word.numeric & word.stop) != 0 {
                mark::<true>(pairs, irregular::<EXPONENTS>)
            } else {
                mark::<false>(pairs, irregular_among_integers)
            }
        });
        self.irregular = marks;
        seen
    }
}
