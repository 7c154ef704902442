//! `roy` in the stress-test kit.

use std::io;

use ethnum::I256;

use super::{Roy, Suffix};
use crate::number::{MAX_PLACES, Spelling, power_of_ten};
use crate::problem::Header;
use crate::problem::kit::{
    Bounds, Checker, Interval, Kit, OwnedCase, Rng, Sink, Tolerance, ValueRange, exact_text,
};

/// Any reading of the statement allows an N of this much.
const SMALL_SIZE: u64 = 100;

impl Kit for Roy {
    const SIZE: Interval<u64> = Interval::new(1, 100_000);
    const VALUES: Interval<i128> = Interval::new(-10_000, 10_000);
    const HAS_MANY_CASES: bool = true;

    type Headers = Interval<u64>;
    type Checker = ClaimedMean;

    fn headers(bounds: &Bounds) -> Result<Interval<u64>, String> {
        Ok(bounds.header[0])
    }

    fn draw_header(sizes: &Interval<u64>, rng: &mut Rng) -> Header {
        [rng.among(*sizes), 0]
    }

    /// Blocks of one mean: a middle value alone, or one above it and then one as far below. Every
    /// block is a best start.
    fn write_ties(
        [len, _]: Header,
        range: ValueRange,
        rng: &mut Rng,
        sink: &mut impl Sink,
    ) -> io::Result<()> {
        let middle = rng.up_to(range.last);
        let reach = if len > 2 { middle.min(range.last - middle) } else { 0 };
        let (mut left, mut owed) = (len, 0);
        sink.values(len, || {
            left -= 1;
            if owed > 0 || left == 0 {
                return range.value(middle - std::mem::take(&mut owed));
            }
            owed = rng.up_to(reach);
            range.value(middle + owed)
        })?;
        sink.end_line();
        Ok(())
    }

    fn reason(Suffix { start, mean }: &Suffix) -> String {
        format!("the mean from position {start} to the end is {}", exact_text(mean))
    }

    fn table_size([len, _]: Header) -> [u64; 2] {
        [len, 1]
    }

    fn table_header([rows, _]: [u64; 2]) -> Header {
        [rows, 0]
    }

    /// Two neighbours become their sum, or their mean.
    fn simplifications(case: &OwnedCase, _: &Bounds) -> impl Iterator<Item = OwnedCase> {
        (1..case.values.len()).flat_map(move |second| {
            [1, 2].into_iter().map(move |divisor| {
                let mut values = case.values.clone();
                values[second - 1] = (values[second - 1] + values.remove(second)) / divisor;
                OwnedCase::from_table::<Roy>(values, 1)
            })
        })
    }

    fn caveat([len, _]: Header, bounds: &Bounds) -> Option<String> {
        (len > SMALL_SIZE && bounds.header[0] == Roy::SIZE).then(|| {
            format!(
                "this failure has N = {len}. The statement sets no bounds: N up to {} is \
                 casemill's own choice. If your judge's N is smaller, say so, as in --size 1..{}",
                Roy::SIZE.high,
                power_of_ten((len - 1).ilog10() as u8),
            )
        })
    }
}

/// Times 10^18, or `None` for a number that is far too large to be a mean.
#[derive(Default)]
pub(crate) struct ClaimedMean(Option<I256>);

impl Checker<Suffix> for ClaimedMean {
    const FORM: &'static str = "a number";

    fn parse(&mut self, claim: &[u8]) -> bool {
        let Some(spelling) = Spelling::parse(claim) else { return false };
        // A claim within the tolerance of a mean may lie beyond the range of values.
        self.0 = spelling.whole_part().filter(|&whole| whole < 1 << 80).map(|whole| {
            let size = I256::from(whole) * I256::from(power_of_ten(MAX_PLACES));
            let whole = if spelling.negative { -size } else { size };
            whole + spelling.fraction_part().scaled(MAX_PLACES)
        });
        true
    }

    fn accepts(&self, answer: &Suffix, tolerance: Tolerance) -> bool {
        self.0.is_some_and(|claim| tolerance.allows(claim, &answer.mean))
    }
}
