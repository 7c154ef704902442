//! Operations on bitmaps. Bit `i % 64` of word `i / 64` stands for byte `i` of a buffer.

/// The words of a bitmap that are converted at a time.
pub(super) const SEGMENT_WORDS: usize = 64;

/// The most tokens that can end in those words.
pub(super) const SEGMENT_TOKENS: usize = SEGMENT_WORDS * 32;

/// The bits of `word` moved `by` bytes later, with the last ones of `previous` coming in.
#[inline(always)]
pub(super) fn shifted(word: u64, previous: u64, by: u32) -> u64 {
    word << by | previous >> (64 - by)
}

/// Each of `words` but the first, with the one before it.
#[inline(always)]
pub(super) fn with_previous(words: &[u64]) -> impl Iterator<Item = (u64, u64)> {
    // A compiler that knows the two for the same words shifts each vector of them across its lanes,
    // which is slower than loading it again.
    let previous = std::hint::black_box(words);
    words[1..].iter().copied().zip(previous.iter().copied())
}

/// The bits of a word that lie below `offset`'s.
#[inline(always)]
pub(super) fn below(offset: usize) -> u64 {
    (1 << (offset % 64)) - 1
}

/// Moves each bit of `marks` to the first later byte that is not in `skipped`. `carry` takes a
/// bit that is still moving from one word to the next. No two marks may share a run of skipped bytes.
///
/// Adding 1 at the start of a run of ones clears the run and sets the bit after it:
///
/// ```text
/// text      1.250 3.5
/// marks     .1.....1.     the points
/// skipped   1.111.1.1     the digits
/// result    .....1...1    the byte after each fraction
/// ```
#[inline(always)]
pub(super) fn advance(marks: u64, skipped: u64, carry: &mut bool) -> u64 {
    let (sum, overflow) = skipped.overflowing_add(marks << 1 | u64::from(*carry));
    *carry = overflow | (marks >> 63 == 1);
    sum & !skipped
}

/// Marks the byte after each run of `over` that has a bit of `marks`, which must lie within `over`.
/// Unlike for [`advance`], a run may have several. `carry` takes a mark from one word to the next.
#[cfg(feature = "cli")]
#[inline(always)]
pub(crate) fn carried(marks: u64, over: u64, carry: &mut bool) -> u64 {
    let sum = u128::from(over) + u128::from(marks) + u128::from(*carry);
    *carry = sum >> 64 != 0;
    sum as u64 & !over
}

/// The bytes of `skipped` that [`advance`] moves `marks` over, with the same `carry`.
#[inline(always)]
pub(super) fn runs_after(marks: u64, skipped: u64, carry: &mut bool) -> u64 {
    let (sum, overflow) = skipped.overflowing_add(marks << 1 | u64::from(*carry));
    *carry = overflow | (marks >> 63 == 1);
    skipped & !sum
}

/// The offsets of the set bits of `words`, from the lowest.
#[inline(always)]
pub(super) fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| 64 * index + rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            bit
        })
    })
}
