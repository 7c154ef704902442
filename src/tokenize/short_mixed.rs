//! Converts short tokens that share no scale, such as `1.5 2.25 3e2`, as `%g` writes them.
//!
//! The mantissas are converted first: as fixed-scale tokens if they have the same places, and else
//! in lanes of eight bytes that each find their own point. Then each is multiplied by the power of
//! ten that its exponent asks for. So a few odd tokens cost their neighbours little.

use std::ops::Range;

use super::bits::{SEGMENT_WORDS, runs_after};
use super::digits::{fold_eights, leading_digits, non_digits};
use super::exponents::Exponents;
use super::fixed_scale::{FixedScale, Width, convert, lanes_in, scratch_len, signed};
use super::segment::{common_places, mark_ends};
use super::{Bitmaps, Converted, ValueSink};
use crate::base::number::{MAX_PLACES, power_of_ten};
use crate::simd::{Backend, LEAD_IN, Simd, Vector, with_simd};

/// A value of four digits still fits 32 bits after so many more.
const MAX_SHORT_ZEROS: i32 = 5;

pub(super) struct ShortMixed {
    backend: Backend,
    exponents: Exponents,
    scratch: Vec<u8>,
}

impl ShortMixed {
    pub fn new(backend: Backend) -> ShortMixed {
        let scratch = Vec::with_capacity(scratch_len(SEGMENT_WORDS, Width::Sixteen));
        ShortMixed { backend, exponents: Exponents::new(), scratch }
    }

    /// Converts the tokens of a [`Segment::MixedScale`](super::Segment::MixedScale), and gives the
    /// places by which the values are scaled. `None` if that would take more than `max_places` or
    /// 63 bits, or if a token is too long or wrong.
    #[inline(never)]
    pub fn convert(
        &mut self,
        buffer: &[u8],
        bitmaps: &Bitmaps,
        text: Range<usize>,
        max_places: u8,
        sink: &mut dyn ValueSink,
    ) -> Option<(Converted, u8)> {
        let words = (text.start - 1) / 64..text.end / 64 + 1;
        with_simd!(self.backend, _ => {
            let has_points = bitmaps.has_points(words.clone());
            // Zeros in the place of unwanted values would hide one that is out of range.
            if sink.unwanted() > 0 || (has_points && max_places == 0) {
                return None;
            }
            let has_exponents = bitmaps.has_exponents(words.clone());
            let trimmed = &mut [0; SEGMENT_WORDS + 1][..=words.len()];
            let mut mantissas = &bitmaps.numeric[words.start - 1..words.end];
            if has_exponents {
                mark_mantissas(bitmaps, text.clone(), trimmed);
                mantissas = trimmed;
            }
            let ends = &mut [0; SEGMENT_WORDS][..words.len()];
            let mut width = mark_ends(self.backend, mantissas, text.clone(), !has_points, ends)?;
            let places = match has_points {
                true => common_places(bitmaps, words.start, text.clone(), ends),
                false => Some(0),
            };
            if places.is_none() && width != Width::Eight {
                return None;
            }

            let (mut least, mut most) = (0, 0);
            if has_exponents {
                let own_words = text.start / 64..words.end;
                let classes = bitmaps.within(text.clone());
                for &exponent in self.exponents.read(self.backend, buffer, own_words, classes)? {
                    (least, most) = (exponent.min(least), exponent.max(most));
                }
            }
            if width == Width::Four && most - least > MAX_SHORT_ZEROS {
                width = Width::Eight;
            }
            let text = &buffer[64 * words.start - LEAD_IN..64 * words.end];
            let (mut values, places) = match places {
                Some(places) => {
                    let tokens = FixedScale { text, ends, width, places, has_signs: true };
                    (convert(self.backend, tokens, &mut self.scratch, sink), places)
                }
                None => convert_any_places(self.backend, text, ends, &mut self.scratch, sink)?,
            };
            let scale = u8::try_from(i32::from(places) - least).ok().filter(|&it| it <= max_places)?;
            if most > least {
                let zeros = u8::try_from(most - least).ok().filter(|&zeros| zeros <= MAX_PLACES)?;
                values.bound = values.bound.checked_mul(power_of_ten(zeros))?;
                i64::try_from(values.bound).ok()?;
                apply_exponents(&self.exponents.values, least, values, sink);
            }
            Some((values, scale))
        })
    }
}

/// Marks the bytes of the tokens of `text` that are no part of an exponent. The last word of
/// `mantissas` is that of the end of `text`.
#[inline(always)]
fn mark_mantissas(bitmaps: &Bitmaps, text: Range<usize>, mantissas: &mut [u64]) {
    let (before, mut carry) = (mantissas.len() - (text.end / 64 + 1 - text.start / 64), false);
    for (mantissas, word) in mantissas[before..].iter_mut().zip(bitmaps.within(text)) {
        let marks = word.exponent_marks();
        let exponents = marks | runs_after(marks, word.digits() | word.signs(), &mut carry);
        *mantissas = word.numeric & !exponents;
    }
}

/// Multiplies each of the `values` in `sink` by 10^(its exponent - `least`).
#[inline(always)]
fn apply_exponents(exponents: &[i32], least: i32, values: Converted, sink: &mut dyn ValueSink) {
    // With a length that is a power of two, a look-up needs no check.
    static POWERS: [i64; 32] = {
        let (mut powers, mut zeros) = ([0; 32], 0);
        while zeros <= MAX_PLACES as usize {
            powers[zeros] = 10i64.pow(zeros as u32);
            zeros += 1;
        }
        powers
    };
    if values.is_short {
        // Comparisons vectorise, where a look-up does not.
        for (value, &exponent) in sink.short(values.count).iter_mut().zip(exponents) {
            let power =
                |bit: i32, factor: i32| if (exponent - least) & bit == 0 { 1 } else { factor };
            *value *= power(1, 10) * power(2, 100) * power(4, 10_000);
        }
    } else {
        for (value, &exponent) in sink.long(values.count).iter_mut().zip(exponents) {
            *value *= POWERS[(exponent - least) as usize % 32];
        }
    }
}

/// Converts tokens of at most eight bytes to the greatest number of places that any has, which it
/// returns. Gives `None` if a token has a second point.
///
/// ```text
/// lane       '5' '2' '.' '7' ' '    7.25, last byte first, among tokens of up to three places
/// point       0   0   1   0   0
/// joined     '5' '2' '7' ' '        the bytes after the point move down
/// factor      0   1   0   0   0     `point` mirrored, so that it reads as 10^(3 - 2)
/// ```
#[inline(never)]
fn convert_any_places(
    backend: Backend,
    text: &[u8],
    ends: &[u64],
    scratch: &mut Vec<u8>,
    sink: &mut dyn ValueSink,
) -> Option<(Converted, u8)> {
    let lanes = lanes_in(scratch, ends.len(), Width::Eight);
    with_simd!(backend, simd => fold_any_places(simd, text, ends, lanes, sink))
}

#[inline(always)]
fn fold_any_places<S: Simd>(
    simd: S,
    text: &[u8],
    ends: &[u64],
    lanes: &mut [u8],
    sink: &mut dyn ValueSink,
) -> Option<(Converted, u8)> {
    let count = simd.gather::<8>(text, ends, lanes);
    // The last vector is folded whole, and must add no point and no larger value.
    lanes[8 * count..][..64].fill(0);
    let values = sink.long(count.next_multiple_of(S::BYTES / 8));
    let lanes = lanes[..8 * values.len()].chunks_exact(S::BYTES);

    let mut points = simd.splat8(0);
    for lanes in lanes.clone() {
        points = points | point_after_digits(simd, simd.reverse64(simd.load(lanes)));
    }
    let places = (points.reduce_or64() | 1).ilog2() as u8 / 8;
    let mirror = simd.splat_row(std::array::from_fn(|at| {
        places.checked_sub(at as u8 % 8).map_or(0x80, |from| from + at as u8 / 8 * 8)
    }));

    let (mut bound, mut second_points) = (simd.splat8(0), simd.splat8(0));
    for (lanes, values) in lanes.zip(values.chunks_exact_mut(S::BYTES / 8)) {
        let lanes = simd.reverse64(simd.load(lanes));
        let point = point_after_digits(simd, lanes);
        let fraction = point.add64(simd.splat64(-1));
        let joined = fraction.select(lanes, lanes.shr64(8));
        second_points = second_points | point_after_digits(simd, joined);
        let (digits, minus) = leading_digits::<S, 8>(simd, joined);
        // A token without a point counts as one with a point after its last digit.
        let factor = (point | fraction.shr64(63)).shuffle(mirror);
        let (mantissas, factors) = fold_eights(simd, digits, factor);
        let magnitudes = mantissas.mul_low64(factors);
        bound = bound | magnitudes;
        signed::<S, true>(simd, magnitudes, minus).store(values);
    }
    let values = Converted { count, is_short: false, bound: bound.reduce_or64() };
    second_points.is_zero().then_some((values, places))
}

/// 1 in the byte of each lane that is a point and has only digits before it.
#[inline(always)]
fn point_after_digits<S: Simd>(simd: S, lanes: S::Vector) -> S::Vector {
    let non_digits = non_digits(simd, lanes);
    let up_to_first = non_digits.add64(simd.splat64(-1)) ^ non_digits;
    up_to_first & lanes.eq8(simd.splat8(b'.')) & simd.splat8(1)
}
