//! Parses each token of a queue that is a *plain* number, like `-12` or `1.5`, whatever its
//! neighbours are.
//!
//! A token's last 8, 16 or 24 bytes go into the same 64-bit lane of up to three vectors, last byte
//! first. For the text `x -1.25`:
//!
//! ```text
//! lane       '5'   '2'   '.'   '1'   '-'   ' '   'x'
//! inside     ff    ff    ff    ff    ff    00    00     before the first white space
//! minus      00    00    00    00    ff    00    00     only the last byte inside can be one
//! values     05    02    fe    01    00    00    00     less '0'
//! fraction   ff    ff    00    00    00    00    00     before the first point
//! digits     05    02    01    00    00    00    00     the rest moves up to close the gap
//! ```

use crate::simd::{Backend, LEAD_IN, Simd, Vector, lanes_len, with_simd};
use crate::tokenize::{SINK_CAPACITY, WHITE_SPACE, fold_eights, is_full, leading_digits};

/// The bytes of text that must precede the first word of token ends.
pub(super) const LOOKBEHIND: usize = LEAD_IN + 16;

/// What a token is besides its digits: its places in the lowest byte, and its sign in the top bit.
/// A token that is not a plain number below 1.844 · 10^19 has 255 places.
#[derive(Clone, Copy)]
pub(super) struct Form(pub i64);

impl Form {
    #[inline(always)]
    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    #[inline(always)]
    pub fn places(self) -> u8 {
        self.0 as u8
    }
}

/// At least one token.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    /// [`LOOKBEHIND`] bytes, then 64 for each word of `ends`.
    pub bytes: &'a [u8],
    /// A bit for the byte after each token.
    pub ends: &'a [u64],
    /// No token is longer than this.
    pub longest: usize,
    /// Whether every token is known to be digits, with or without a minus sign.
    pub has_only_integers: bool,
}

/// Where the results go, an entry for each token. Entries past those may be overwritten too.
pub(super) struct Parsed<'a> {
    /// The digits without the point, as the bits of a `u64`.
    pub digits: &'a mut [i64; SINK_CAPACITY],
    pub forms: &'a mut [i64; SINK_CAPACITY],
}

pub(super) struct Parser {
    lanes: Vec<u8>,
}

impl Parser {
    /// A parser for up to `words` words of token ends.
    pub fn new(words: usize) -> Parser {
        Parser { lanes: vec![0; 64 + 16 * SINK_CAPACITY + lanes_len(words, 16)] }
    }

    /// If all the tokens are integers that fit `i64`, gives the digits their signs and returns `true`.
    #[inline(never)]
    pub fn parse(&mut self, backend: Backend, text: Text<'_>, parsed: Parsed<'_>) -> bool {
        // Loads that straddle cache lines are slow.
        let misalignment = self.lanes.as_ptr().addr().wrapping_neg() % 64;
        let lanes = &mut self.lanes[misalignment..];
        with_simd!(backend, simd => match () {
            () if text.longest < 8 => parse_lanes::<_, 1>(simd, text, lanes, parsed),
            () if text.longest < 16 => parse_lanes::<_, 2>(simd, text, lanes, parsed),
            () => parse_lanes::<_, 3>(simd, text, lanes, parsed),
        })
    }
}

/// Copies `WIDTH` bytes of each token, up to `skipped` bytes before its end. The last token is
/// repeated to fill the widest vector.
#[inline(always)]
fn gather<'a, S: Simd, const WIDTH: usize>(
    simd: S,
    Text { bytes, ends, .. }: Text<'_>,
    skipped: usize,
    lanes: &'a mut [u8],
) -> (&'a [u8], &'a mut [u8]) {
    let count = simd.gather::<WIDTH>(&bytes[LOOKBEHIND - LEAD_IN - skipped..], ends, lanes);
    let tokens = lanes.as_chunks_mut::<WIDTH>().0;
    let last = tokens[count - 1];
    tokens[count..][..8].fill(last);
    let (filled, rest) = lanes.split_at_mut(WIDTH * count.next_multiple_of(8));
    (filled, rest)
}

#[inline(always)]
fn parse_lanes<S: Simd, const N: usize>(
    simd: S,
    text: Text<'_>,
    lanes: &mut [u8],
    Parsed { digits, forms }: Parsed<'_>,
) -> bool {
    let (near, rest) = match N {
        1 => gather::<S, 8>(simd, text, 0, lanes),
        _ => gather::<S, 16>(simd, text, 0, lanes),
    };
    let far = if N == 3 { gather::<S, 16>(simd, text, 16, rest).0 } else { near };
    let (mut all_digits, mut all_forms) = (simd.splat64(0), simd.splat64(0));
    let step = N.min(2) * S::BYTES;
    let steps = near.chunks_exact(step).zip(far.chunks_exact(step));
    let results = digits.chunks_exact_mut(S::BYTES / 8).zip(forms.chunks_exact_mut(S::BYTES / 8));
    for ((near, far), (digits, forms)) in steps.zip(results) {
        let mut bytes = [simd.load(near); N];
        if N > 1 {
            let (first, second) = (bytes[0], simd.load(&near[S::BYTES..]));
            bytes[0] = first.zip_high64(second);
            bytes[1] = first.zip_low64(second);
        }
        if N > 2 {
            bytes[2] = simd.load(far).zip_high64(simd.load(&far[S::BYTES..]));
        }
        for bytes in &mut bytes {
            *bytes = simd.reverse64(*bytes);
        }
        let (magnitude, form) = fold(
            simd,
            match text.has_only_integers {
                true => read_integers(simd, bytes),
                false => read_any(simd, bytes),
            },
        );
        (all_digits, all_forms) = (all_digits | magnitude, all_forms | form);
        if N > 1 { magnitude.unzip64() } else { magnitude }.store(digits);
        if N > 1 { form.unzip64() } else { form }.store(forms);
    }
    let all_forms = Form(all_forms.reduce_or64() as i64);
    let are_integers = all_digits.reduce_or64() >> 63 == 0 && all_forms.places() == 0;
    if are_integers && all_forms.is_negative() {
        for (value, &form) in digits.iter_mut().zip(&forms[..near.len() / (8 * N.min(2))]) {
            *value = if Form(form).is_negative() { -*value } else { *value };
        }
    }
    are_integers
}

/// A token in each lane.
struct Lanes<V, const N: usize> {
    /// A byte each, the last first.
    digits: [V; N],
    /// In the lowest byte.
    places: V,
    /// Not 0 where the token is negative.
    minus: V,
    /// Not 0 where it is no plain number, or too long.
    misfits: V,
}

#[inline(always)]
fn read_integers<S: Simd, const N: usize>(simd: S, bytes: [S::Vector; N]) -> Lanes<S::Vector, N> {
    let (mut digits, mut minus, mut continues) = (bytes, simd.splat64(0), simd.splat64(-1));
    for i in 0..N {
        let bytes = bytes[i] & continues;
        let found = leading_digits::<S, 8>(simd, bytes);
        (digits[i], minus, continues) = (found.0, minus | found.1, is_full(simd, bytes));
    }
    Lanes { digits, places: simd.splat64(0), minus, misfits: continues }
}

#[inline(always)]
fn read_any<S: Simd, const N: usize>(simd: S, bytes: [S::Vector; N]) -> Lanes<S::Vector, N> {
    let (zero, ones) = (simd.splat64(0), simd.splat64(-1));
    let (mut spaces, mut values, mut points) = (bytes, bytes, bytes);
    for i in 0..N {
        spaces[i] = bytes[i].is_in(simd.splat_row(WHITE_SPACE));
    }
    let (inside, is_too_long) = before_first(simd, spaces);
    let (mut any_minus, mut any_point, mut any_digit) = (zero, zero, zero);
    for i in 0..N {
        let minus = (inside[i] ^ next_bytes(inside, i)) & bytes[i].eq8(simd.splat8(b'-'));
        values[i] = bytes[i].add8(simd.splat8(b'0'.wrapping_neg())) & (inside[i] ^ minus);
        points[i] = bytes[i].eq8(simd.splat8(b'.')) & inside[i];
        (any_minus, any_point) = (any_minus | minus, any_point | points[i]);
        any_digit = any_digit | (inside[i] ^ minus ^ points[i]);
    }

    let mut places = zero;
    if !any_point.is_zero() {
        let (fraction, has_no_point) = before_first(simd, points);
        for i in 0..N {
            values[i] = fraction[i].select(values[i], next_bytes(values, i));
            places = places.add8(fraction[i] & simd.splat8(1));
        }
        for bits in [32, 16, 8] {
            places = places.add8(places.shr64(bits));
        }
        places = places & (has_no_point ^ ones);
    }

    // Anything but a digit is above 9, and so is a second point.
    let mut misfits = is_too_long | any_digit.eq64(zero);
    for values in values {
        misfits = misfits | values.saturating_sub8(simd.splat8(9));
    }
    Lanes { digits: values, places, minus: any_minus, misfits }
}

/// The digits of each lane as one number, and its [`Form`].
#[inline(always)]
fn fold<S: Simd, const N: usize>(simd: S, lanes: Lanes<S::Vector, N>) -> (S::Vector, S::Vector) {
    let Lanes { digits, places, minus, mut misfits } = lanes;
    let (zero, ones) = (simd.splat64(0), simd.splat64(-1));
    let (mut magnitude, middle) = fold_eights(simd, digits[0], digits[N.min(2) - 1]);
    if N > 1 {
        magnitude = magnitude.add64(middle.mul_low64(simd.splat64(100_000_000)));
    }
    if N > 2 {
        // 10^16 is 5^8 · 5^8 · 2^16, and each product takes 32 bits of its factors.
        let (high, factor) = (fold_eights(simd, digits[2], zero).0, simd.splat64(5i64.pow(8)));
        misfits = misfits | high.gt64(simd.splat64(1843));
        magnitude = magnitude.add64(high.mul_low64(factor).mul_low64(factor).shl64(16));
    }
    let places = (places | (misfits.eq64(zero) ^ ones)) & simd.splat64(0xff);
    (magnitude, places | (minus.eq64(zero) ^ ones).shl64(63))
}

/// The mask of the bytes before a lane's first in `marks`, and the mask of the lanes with none.
#[inline(always)]
fn before_first<S: Simd, const N: usize>(
    simd: S,
    mut marks: [S::Vector; N],
) -> ([S::Vector; N], S::Vector) {
    let ones = simd.splat64(-1);
    let mut has_none = ones;
    for marks in &mut marks {
        let before = marks.add64(ones) & (*marks ^ ones) & has_none;
        (has_none, *marks) = (has_none & marks.eq64(simd.splat64(0)), before);
    }
    (marks, has_none)
}

/// In the place of each byte of `lanes[i]`, the byte after it. The last is followed by 0.
#[inline(always)]
fn next_bytes<V: Vector, const N: usize>(lanes: [V; N], i: usize) -> V {
    if i + 1 < N { lanes[i].shr64(8) | lanes[i + 1].shl64(56) } else { lanes[i].shr64(8) }
}
