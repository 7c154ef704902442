//! The options that say which inputs are allowed, for `gen`, `validate` and `stress`.

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum, value_parser};

use crate::number::{Decimal, Interval, MAX_PLACES, Spelling, power_of_ten};
use crate::problem::MAX_VALUES;
use crate::problem::testing::{Bounds, Conflict, Generator, Shape};
use crate::schema;
use crate::tokenize::Numbers;

#[derive(Args)]
#[command(next_help_heading = "Bounds (a RANGE is LO..HI, with both ends, or one number)")]
pub(super) struct BoundsOptions {
    /// The header's first number [default: 1..100000; monkeys: 1..100]
    #[arg(long, value_name = "RANGE", value_parser = counts, allow_hyphen_values = true)]
    size: Option<Interval<u64>>,
    /// dima: the step k [default: any divisor of n]
    #[arg(long, value_name = "RANGE", value_parser = counts, allow_hyphen_values = true)]
    k: Option<Interval<u64>>,
    /// monkeys: the jumps M in a row [default: 1..100]
    #[arg(long, value_name = "RANGE", value_parser = counts, allow_hyphen_values = true)]
    jumps: Option<Interval<u64>>,
    /// The values, except a monkey's unknown 0
    /// [default: roy -10000..10000, dima 1..1000, monkeys -200..200]
    #[arg(long, value_name = "RANGE", value_parser = values, allow_hyphen_values = true)]
    values: Option<Interval<i128>>,
    /// roy: the decimal places of a value, up to 18 [default: 0]
    #[arg(long, value_name = "D", value_parser = value_parser!(u8).range(0..=18))]
    decimals: Option<u8>,
    /// A first line counts the cases
    #[arg(long)]
    counted: bool,
}

impl BoundsOptions {
    /// Fails if any is given, since a schema states its own bounds.
    pub fn refuse_with_schema(&self) -> Result<(), String> {
        let options = [
            ("size", self.size.is_some()),
            ("k", self.k.is_some()),
            ("jumps", self.jumps.is_some()),
            ("values", self.values.is_some()),
            ("decimals", self.decimals.is_some()),
            ("counted", self.counted),
        ];
        options.iter().find(|(_, is_given)| *is_given).map_or(Ok(()), |(option, _)| {
            let instead = match *option {
                "counted" => "a schema counts its cases with cases(t), and --set t=1..8 narrows t",
                _ => "narrow a schema with --set, as in --set n=1..8",
            };
            Err(format!("--{option} is for the built-in problems; {instead}"))
        })
    }

    /// Fails if the options do not suit the problem, or no case meets them all.
    pub fn resolve<P: Generator>(&self) -> Result<Bounds, String> {
        let size = self.size.unwrap_or(P::SIZE);
        let mut second = P::second_count(size);
        let foreign = |option| format!("--{option} does not apply to {}", P::NAME);
        for (problem, option, given) in [("dima", "k", self.k), ("monkeys", "jumps", self.jumps)] {
            match given {
                Some(given) if problem == P::NAME => second = given,
                Some(_) => return Err(foreign(option)),
                None => {}
            }
        }
        let decimals = self.decimals.unwrap_or(0);
        if decimals > 0 && P::NUMBERS == Numbers::Integers {
            return Err(foreign("decimals"));
        }
        let [unit, excess] = [decimals, MAX_PLACES - decimals].map(|n| i128::from(power_of_ten(n)));
        let values = match self.values {
            None => Interval::new(P::VALUES.low * unit, P::VALUES.high * unit),
            // Each end is rounded inwards.
            Some(Interval { low, high }) => {
                Interval::new(-(-low).div_euclid(excess), high.div_euclid(excess))
            }
        };
        if values.is_empty() {
            return Err(format!("--values holds no number with {decimals} decimal places"));
        }
        let bounds = Bounds { header: [size, second], values, decimals, counted: self.counted };
        P::headers(&bounds).map(|_| bounds).map_err(|conflict| match conflict {
            Conflict::NoDivisor => format!("no k in --k {second} divides an n in --size {size}"),
            Conflict::OnlyZero => "a known jump cannot be 0, so --values 0 needs --jumps 1".into(),
            Conflict::Header(why) => why,
        })
    }
}

fn range<T: Copy + Ord>(
    text: &str,
    end: fn(&str) -> Result<T, String>,
) -> Result<Interval<T>, String> {
    // `0...5` would be read as 0 to .5.
    if text.contains("...") {
        return Err("a range has two dots, as in 0..5 or 0..0.5".into());
    }
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let interval = Interval::new(end(low)?, end(high)?);
    if interval.is_empty() { Err(format!("{low} is above {high}")) } else { Ok(interval) }
}

pub(super) fn counts(text: &str) -> Result<Interval<u64>, String> {
    range(text, count)
}

/// Times 10^18.
fn values(text: &str) -> Result<Interval<i128>, String> {
    range(text, |text| {
        // Division rounds down, which would turn `1/2` into 0.
        if text.contains('/') {
            return Err(format!("write {text} without a division, as in 0.5"));
        }
        let value = number(text)?.map(|value| value.scaled(MAX_PLACES));
        // Rounding can carry a number just below the limit onto it.
        let value = value.filter(|&value| value < i128::from(power_of_ten(MAX_PLACES)) << 63);
        value.ok_or_else(|| format!("{text} is not in -2^63 <= x < 2^63"))
    })
}

pub(super) fn count(text: &str) -> Result<u64, String> {
    let number = number(text)?.and_then(|number| number.to_i64());
    let count = number.and_then(|number| u64::try_from(number).ok());
    let count = count.filter(|count| (1..=MAX_VALUES).contains(count));
    count.ok_or_else(|| format!("{text} is not an integer from 1 to 2^40"))
}

/// A number, or an integer expression such as `10^9+7`. `None` if it is out of range.
fn number(text: &str) -> Result<Option<Decimal>, String> {
    let computed = schema::constant(text).map(|value| value.to_string());
    Ok(spelling(computed.as_deref().unwrap_or(text))?.to_decimal().ok())
}

pub(super) fn spelling(text: &str) -> Result<Spelling<'_>, String> {
    Spelling::parse(text.as_bytes()).ok_or_else(|| format!("expected a number, found {text:?}"))
}

impl ValueEnum for Shape {
    fn value_variants<'a>() -> &'a [Shape] {
        &Shape::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(&*format!("{self:?}").to_lowercase().leak()))
    }
}
