//! Tokenizes text that is not in the dialect: it has strings among its numbers, or it must be
//! spelled as strictly as a judge demands.
//!
//! A *usual* token is a short number with the decimal places that most of its block's have. Vector
//! code converts those. Whoever reads any other token must go by its text, so it is always safe to
//! call a token unusual.
//!
//! ```text
//! text      id7 3 1e3 -25 007
//! unusual   1   0 1   0   1 if strict
//! values    ?   3 ?   -25 7
//! ```

mod cut;

use std::ops::Range;

use super::bitmaps::Classes;
use super::bits::{SEGMENT_WORDS, below, carried, shifted, with_previous};
use super::bytes::find_byte;
use super::fixed_scale::{FixedScale, Width, convert, scratch_len};
use super::{Bitmaps, Block, ValueSink};
use crate::base::number::{Chunk, Typed};
use crate::simd::{Backend, LEAD_IN, with_simd};
pub(crate) use cut::{CommaCells, Seam, WordCutter};

/// How many words of a block are looked at to choose which tokens are usual.
const SAMPLE: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct WordRules {
    /// A leading zero or a negative zero is unusual, and no byte is dropped.
    pub is_strict: bool,
    /// Commas separate tokens, as white space does.
    pub has_commas: bool,
    /// Numbers with a point may be the usual ones.
    pub has_decimals: bool,
}

impl WordRules {
    pub fn separates(self, byte: u8) -> bool {
        byte.is_ascii_whitespace() || byte == b',' && self.has_commas
    }
}

/// The tokens of one block. The bitmaps of bytes start with the word that holds its first byte.
pub(crate) struct Words {
    backend: Backend,
    rules: WordRules,
    bitmaps: Bitmaps,
    /// These two start one word earlier than the others.
    inside: Vec<u64>,
    found: Vec<u64>,
    pub starts: Vec<u64>,
    /// The byte after each token.
    pub ends: Vec<u64>,
    pub line_ends: Vec<u64>,
    /// If strict: all white space but the one space that follows a token.
    pub gaps: Vec<u64>,
    /// If strict: whether one of those is not an LF, or follows a space.
    pub has_wrong_gaps: bool,
    /// Whether some comma does not directly follow a token.
    pub has_loose_commas: bool,
    /// On some byte of each unusual token, or on the byte after it.
    marks: Vec<u64>,
    /// A bit for each token, or nothing if all are usual.
    pub unusual: Vec<u64>,
    width: Width,
    places: u8,
    values: Values,
    scratch: Vec<u8>,
}

#[derive(Default)]
struct Values {
    short: Vec<i32>,
    long: Vec<i64>,
    len: usize,
    unwanted: u64,
}

/// Room for `len` entries after the first `start`.
fn room<T: Clone + Default>(entries: &mut Vec<T>, start: usize, len: usize) -> &mut [T] {
    if entries.len() < start + len {
        entries.resize(start + len, T::default());
    }
    &mut entries[start..start + len]
}

impl ValueSink for Values {
    fn short(&mut self, len: usize) -> &mut [i32] {
        room(&mut self.short, self.len, len)
    }

    fn long(&mut self, len: usize) -> &mut [i64] {
        room(&mut self.long, self.len, len)
    }

    fn unwanted(&self) -> u64 {
        self.unwanted.saturating_sub(self.len as u64)
    }
}

impl Words {
    pub fn new(block: &Block, backend: Backend, rules: WordRules) -> Words {
        Words {
            backend,
            rules,
            bitmaps: Bitmaps::new(block.buffer.bytes().len()),
            inside: Vec::new(),
            found: Vec::new(),
            starts: Vec::new(),
            ends: Vec::new(),
            line_ends: Vec::new(),
            gaps: Vec::new(),
            has_wrong_gaps: false,
            has_loose_commas: false,
            marks: Vec::new(),
            unusual: Vec::new(),
            width: Width::Four,
            places: 0,
            values: Values::default(),
            scratch: Vec::new(),
        }
    }

    /// The number of tokens.
    pub fn len(&self) -> usize {
        self.values.len
    }

    /// The entry of an unusual token means nothing. A long value has up to 16 digits.
    pub fn values(&self) -> Typed<'_> {
        let (Values { short, long, len, .. }, scale) = (&self.values, self.places);
        match self.width {
            Width::Four => Typed::Short(Chunk { values: &short[..*len], scale }),
            _ => Typed::Medium(Chunk { values: &long[..*len], scale }),
        }
    }

    /// `before` is the byte before the block. The first `unwanted` values need not be converted.
    pub fn tokenize(&mut self, block: &Block, before: u8, unwanted: u64) {
        let (buffer, words) = (block.buffer.bytes(), block.start / 64..block.cut / 64 + 1);
        self.bitmaps.classify(self.backend, buffer, block.start..block.cut);
        for bitmap in [&mut self.starts, &mut self.ends, &mut self.line_ends, &mut self.marks] {
            bitmap.resize(words.len(), 0);
        }
        with_simd!(self.backend, _ => {
            self.find_tokens(block, words.clone());
            self.choose_usual_tokens(buffer, words.start);
            self.mark_unusual(words.clone());
            if self.rules.is_strict {
                self.mark_needless_zeros(buffer, words.clone());
                self.find_gaps(block, words.clone(), before);
            }
        });
        self.number_unusual(block.numbers > block.start);
        // A text without a digit, such as a grid of letters, has no value to convert.
        let has_digits = self.bitmaps.words(words.clone()).any(|word| word.digits() != 0);
        self.convert(buffer, words, if has_digits { unwanted } else { u64::MAX });
    }

    /// Marks each `byte` in `found`.
    fn find(&mut self, buffer: &[u8], words: Range<usize>, byte: u8) {
        self.found.resize(words.len() + 1, 0);
        find_byte(self.backend, &buffer.as_chunks().0[words], byte, &mut self.found[1..]);
    }

    #[inline(always)]
    fn find_tokens(&mut self, block: &Block, words: Range<usize>) {
        self.inside.resize(words.len() + 1, 0);
        let spaces = self.bitmaps.white_space(words.clone());
        self.inside[1..].iter_mut().zip(spaces).for_each(|(inside, spaces)| *inside = !spaces);
        let skipped = block.numbers / 64 - words.start;
        self.inside[..=skipped].fill(0);
        self.inside[skipped + 1] &= !below(block.numbers);
        if self.rules.has_commas {
            self.find(block.buffer.bytes(), words.clone(), b',');
            let mut loose = 0;
            self.inside.iter_mut().zip(&self.found).for_each(|(inside, commas)| *inside &= !commas);
            for (commas, (inside, previous)) in
                self.found[1..].iter().zip(with_previous(&self.inside))
            {
                loose |= commas & !shifted(inside, previous, 1);
            }
            self.has_loose_commas = loose != 0;
        }
        let edges = self.starts.iter_mut().zip(&mut self.ends);
        for ((starts, ends), (inside, previous)) in edges.zip(with_previous(&self.inside)) {
            let after = shifted(inside, previous, 1);
            (*starts, *ends) = (inside & !after, after & !inside);
        }
        self.line_ends.iter_mut().zip(self.bitmaps.line_ends(words)).for_each(|(to, it)| *to = it);
    }

    /// Takes the places that most numbers of a sample have, and lanes that hold nearly all of them.
    #[inline(always)]
    fn choose_usual_tokens(&mut self, buffer: &[u8], first: usize) {
        let (mut sampled, mut too_long, mut by_places) = (0, [0; 2], [0u8; 15]);
        for word in (0..self.ends.len()).step_by(self.ends.len().div_ceil(SAMPLE)) {
            let [previous, own] = [first + word - 1, first + word].map(|at| self.bitmaps.word(at));
            for (count, len) in too_long.iter_mut().zip([5, 9]) {
                *count += usize::from(Runs::of(len).ends(own.numeric, previous.numeric) != 0);
            }
            sampled += 1;
            let ends = self.ends[word] & own.digits() << 1;
            if self.rules.has_decimals && ends != 0 {
                let end = 64 * (first + word) + ends.ilog2() as usize;
                let digits =
                    buffer[end - 15..end].iter().rev().take_while(|it| it.is_ascii_digit());
                let digits = digits.count();
                let has_point = digits < by_places.len() && buffer[end - digits - 1] == b'.';
                by_places[if has_point { digits } else { 0 }] += 1;
            }
        }
        self.places = (0..15).rev().max_by_key(|&places| by_places[places]).unwrap_or(0) as u8;
        self.width = match too_long.map(|count| count <= sampled / 16) {
            [true, _] if self.places == 0 => Width::Four,
            [_, true] if self.places < 7 => Width::Eight,
            _ => Width::Sixteen,
        };
    }

    #[inline(always)]
    fn mark_unusual(&mut self, words: Range<usize>) {
        // With a constant length, the steps that find a run are fewer and quicker.
        match self.width {
            Width::Four => self.mark_too_long(Runs::of(5)),
            Width::Eight => self.mark_too_long(Runs::of(9)),
            Width::Sixteen => self.mark_too_long(Runs::of(17)),
        }
        let places = u32::from(self.places);
        if places == 0 && self.bitmaps.has_only_integers() {
            return;
        }
        let allowed_points = if places > 0 { u64::MAX } else { 0 };
        let classes = self.bitmaps.with_previous(words.clone()).zip(with_previous(&self.inside));
        for (marks, ((word, previous), (inside, earlier))) in self.marks.iter_mut().zip(classes) {
            let after_inside = shifted(inside, earlier, 1);
            *marks |= inside & !(word.digits() | word.signs() | word.points() & allowed_points)
                | word.signs() & after_inside
                | after_inside & !inside & !shifted(word.digits(), previous.digits(), 1);
        }
        if places == 0 {
            return;
        }
        // A token must end `places` digits after a point, and each point must be followed so.
        let (fraction, classes) = (Runs::of(places), self.bitmaps.with_previous(words));
        for ((marks, &ends), (word, previous)) in self.marks.iter_mut().zip(&self.ends).zip(classes)
        {
            let after_digit = shifted(word.digits(), previous.digits(), 1);
            let after_fraction = fraction.ends(after_digit, previous.digits() << 1);
            let after_point = shifted(word.points(), previous.points(), places + 1);
            *marks |= (after_point | ends) & !(after_point & after_fraction & ends)
                | word.points() & !after_digit;
        }
    }

    #[inline(always)]
    fn mark_too_long(&mut self, too_long: Runs) {
        for (marks, (inside, earlier)) in self.marks.iter_mut().zip(with_previous(&self.inside)) {
            *marks = too_long.ends(inside, earlier);
        }
    }

    /// Marks `07` and `-0`. Of decimals, it marks all that start and end as `-0.000` does.
    #[inline(always)]
    fn mark_needless_zeros(&mut self, buffer: &[u8], words: Range<usize>) {
        self.find(buffer, words.clone(), b'0');
        let places = u32::from(self.places);
        let whole = if places > 0 { places + 2 } else { 1 };
        let classes = self.bitmaps.with_previous(words).zip(with_previous(&self.found));
        for ((marks, &ends), ((word, previous), (zeros, earlier))) in
            self.marks.iter_mut().zip(&self.ends).zip(classes)
        {
            let after_zero = |by: u32| shifted(zeros, earlier, by);
            let in_number = |word: Classes| word.digits() | word.points();
            let follows_none = !shifted(in_number(word), in_number(previous), 2);
            let is_zero = ends & after_zero(1) & after_zero(places.max(1)) & after_zero(whole);
            *marks |= word.digits() & after_zero(1) & follows_none
                | is_zero & shifted(word.signs(), previous.signs(), whole + 1);
        }
    }

    #[inline(always)]
    fn find_gaps(&mut self, block: &Block, words: Range<usize>, before: u8) {
        self.find(block.buffer.bytes(), words.clone(), b' ');
        let last = words.len() - 1;
        self.found[1] &= !below(block.start);
        self.gaps.resize(words.len(), 0);
        let others = self.inside[1..].iter().zip(&self.ends).zip(&self.found[1..]);
        for (gaps, ((inside, ends), spaces)) in self.gaps.iter_mut().zip(others) {
            *gaps = !(inside | ends & spaces);
        }
        self.gaps[0] &= !below(block.start);
        self.gaps[last] &= below(block.cut);
        let first_is_gap = self.gaps[0] >> (block.start % 64) & 1 == 1;
        let mut wrong = u64::from(before == b' ' && first_is_gap);
        let classes = self.bitmaps.words(words).zip(with_previous(&self.found));
        for (gaps, (word, (spaces, earlier))) in self.gaps.iter().zip(classes) {
            wrong |= gaps & (!word.feeds() | shifted(spaces, earlier, 1));
        }
        self.has_wrong_gaps = wrong != 0;
    }

    /// Turns the marks on bytes into a bit for each token. Conversion would take what is skipped
    /// before the first token for a part of it, if `follows_skipped`.
    fn number_unusual(&mut self, follows_skipped: bool) {
        self.unusual.clear();
        with_simd!(self.backend, simd => {
            if !follows_skipped && self.marks.iter().fold(0, |any, marks| any | marks) == 0 {
                return;
            }
            self.unusual.resize(self.ends.len() / 2 + 2, 0);
            self.unusual[0] = follows_skipped.into();
            let (mut count, mut is_pending) = (0, false);
            for ((&marks, &ends), &inside) in self.marks.iter().zip(&self.ends).zip(&self.inside[1..]) {
                if marks != 0 || is_pending {
                    let at_ends = carried(marks & inside, inside, &mut is_pending) | marks;
                    let bits = u128::from(simd.extract_bits(at_ends & ends, ends)) << (count % 64);
                    self.unusual[count / 64] |= bits as u64;
                    self.unusual[count / 64 + 1] = (bits >> 64) as u64;
                }
                count += ends.count_ones() as usize;
            }
        });
    }

    fn convert(&mut self, buffer: &[u8], words: Range<usize>, unwanted: u64) {
        let (width, places, has_signs) = (self.width, self.places, self.bitmaps.seen.signs);
        let needed = scratch_len(words.len().min(SEGMENT_WORDS), width);
        self.scratch.reserve(needed.saturating_sub(self.scratch.len()));
        (self.values.len, self.values.unwanted) = (0, unwanted);
        for (first, ends) in words.step_by(SEGMENT_WORDS).zip(self.ends.chunks(SEGMENT_WORDS)) {
            let text = &buffer[64 * first - LEAD_IN..64 * (first + ends.len())];
            let tokens = FixedScale { text, ends, width, places, has_signs };
            self.values.len +=
                convert(self.backend, tokens, &mut self.scratch, &mut self.values).count;
        }
        // Values that were unwanted have gone to the short entries, whatever the width.
        if width != Width::Four {
            room(&mut self.values.long, 0, self.values.len);
        }
    }
}

/// Finds runs of set bits of some length, up to 32. Each step of `bits & bits << step` adds `step`
/// to the length that is found, and can at most double it.
#[derive(Clone, Copy)]
struct Runs([u32; 5]);

impl Runs {
    #[inline(always)]
    fn of(len: u32) -> Runs {
        Runs([1, 2, 4, 8, 16].map(|found| len.saturating_sub(found).min(found)))
    }

    /// The bits of `word` that end such a run.
    #[inline(always)]
    fn ends(self, word: u64, previous: u64) -> u64 {
        // The low half of the word needs the bits before it, and the high half needs only the word.
        let (mut low, mut high) = (shifted(word, previous, 32), word);
        for step in self.0 {
            (low, high) = (low & low << (step % 64), high & high << (step % 64));
        }
        low >> 32 | high & u64::MAX << 32
    }
}
