//! The options that say which inputs are allowed, for `gen`, `validate` and `stress`.

use clap::{Args, value_parser};

use super::parsers::{counts, values};
use super::problem::{ProblemArgument, Resolved, SetOptions};
use crate::base::number::{Interval, MAX_PLACES, power_of_ten};
use crate::problems::testing::{ProblemBounds, Statement};
use crate::problems::{MAX_VALUES, Problem, with_solver};
use crate::schema::Schema;
use crate::schema::generate::Shape;
use crate::tokenize::Numbers;

/// Any PROBLEM, as a schema.
pub(super) struct Loaded {
    pub schema: Schema,
    /// For a built-in problem, the bounds that its schema states.
    pub built_in: Option<ProblemBounds>,
}

impl ProblemArgument {
    /// `many_cases` lets a built-in problem have several cases where its statement has one.
    pub fn load(
        &self,
        set: &SetOptions,
        options: &BoundsOptions,
        many_cases: bool,
    ) -> Result<Loaded, String> {
        match self.resolve_with(set)? {
            Resolved::BuiltIn(problem) => {
                let mut bounds = with_solver!(problem, P => options.of::<P>(problem, set))?;
                bounds.many_cases |= many_cases;
                Loaded::built_in(bounds, set)
            }
            Resolved::Schema(schema) => {
                options.refuse_with_schema()?;
                Ok(Loaded { schema: *schema, built_in: None })
            }
        }
    }
}

impl Loaded {
    pub fn built_in(bounds: ProblemBounds, set: &SetOptions) -> Result<Loaded, String> {
        let loaded = ProblemArgument::Text(bounds.schema_source());
        let loaded = loaded.load(set, &BoundsOptions::default(), false)?;
        Ok(Loaded { built_in: Some(bounds), ..loaded })
    }

    /// What `--shape` stands for. For a built-in problem `ties` promises a tie for the best choice,
    /// and a few values alone would not ensure that.
    pub fn shape(&self, shape: Option<Shape>) -> Option<Shape> {
        if self.built_in.is_some() && shape == Some(Shape::Ties) {
            Some(Shape::Twins)
        } else {
            shape
        }
    }
}

#[derive(Args, Default)]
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
    ///
    /// A statement's bounds are only defaults. Where `--set` names one and no option does, the
    /// range starts as wide as the solver allows, and the setting then narrows that.
    fn of<P: Statement>(
        &self,
        problem: Problem,
        set: &SetOptions,
    ) -> Result<ProblemBounds, String> {
        let any_count = |at: usize| {
            P::HEADER.get(at).filter(|name| set.names(name)).map(|_| Interval::new(1, MAX_VALUES))
        };
        let given_size = self.size.or(any_count(0));
        let size = given_size.unwrap_or(P::SIZE);
        let mut second = any_count(1).unwrap_or(P::second_count(size));
        let foreign = |option| format!("--{option} does not apply to {problem}");
        let seconds = [(Problem::Dima, "k", self.k), (Problem::Monkeys, "jumps", self.jumps)];
        for (owner, option, given) in seconds {
            match given {
                Some(given) if owner == problem => second = given,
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
            None if set.names("a") => Interval::new(-unit << 63, (unit << 63) - 1),
            None => Interval::new(P::VALUES.low * unit, P::VALUES.high * unit),
            // Each end is rounded inwards.
            Some(Interval { low, high }) => {
                Interval::new(-(-low).div_euclid(excess), high.div_euclid(excess))
            }
        };
        if values.is_empty() {
            return Err(format!("--values holds no number with {decimals} decimal places"));
        }
        let bounds = ProblemBounds {
            problem,
            header: [size, second],
            values,
            decimals,
            counted: self.counted,
            many_cases: P::HAS_MANY_CASES || self.counted,
            assumed_size: (P::IS_SIZE_ASSUMED && given_size.is_none()).then_some(size.high),
        };
        P::check_bounds(&bounds).map(|()| bounds)
    }
}
