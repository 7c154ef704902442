//! `gen`.

mod test_set;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::bounds::{BoundsOptions, Loaded};
use super::judging::{UserCommand, command};
use super::parsers::{byte_count, count};
use super::problem::{ProblemArgument, SetOptions};
use super::{Exit, after_writing, eprint_line, fail};
use crate::base::escape::Explained;
use crate::base::output::standard_output;
use crate::base::rng::Rng;
use crate::problems::testing::ProblemBounds;
use crate::schema::generate::{Amount, GenerateError, Generator, Profile, Shape, Sizes, Written};
use crate::schema::{Cases, CasesEnd, Schema};

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill gen 'n=2..2e5; tree(1..n){ w=1..1e9 }' --set n=2..8 --shape path
  casemill gen sums.schema --output-dir tests --brute slow.py
  casemill gen dima --seed 7 --size 1..12 --values 1..3 --shape ties
  casemill gen roy --seed 1 --decimals 2 --bytes 10G | casemill solve roy

The same arguments and seed give the same bytes on every platform, within one release.
Exit status: 0 done, 2 bad usage, a schema with no input, or a failure of the system.";

#[derive(Args)]
pub(super) struct Arguments {
    /// The problem to write input for: a built-in name, a schema's file, or a schema
    problem: ProblemArgument,
    /// From 0 to 2^64 - 1 [default: a random one, named on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many cases to write [default: 1; a schema with `cases` draws the number]
    #[arg(long, value_name = "C", value_parser = count)]
    cases: Option<u64>,
    /// Write whole cases until they reach SIZE; K, M, G, T count in 1024s, KB, MB, GB, TB in 1000s
    #[arg(long, value_name = "SIZE", value_parser = byte_count, conflicts_with = "cases")]
    bytes: Option<u64>,
    /// The pattern of values [default: a mix of all; for a built-in problem, random]
    #[arg(long, value_name = "NAME")]
    shape: Option<Shape>,
    /// Write a set of tests there as 01.in, 02.in and so on: corners and worst cases first
    #[arg(long, value_name = "DIR", conflicts_with = "bytes")]
    output_dir: Option<PathBuf>,
    /// How many tests to write [default: 30]
    #[arg(long, value_name = "N", value_parser = count, requires = "output_dir")]
    count: Option<u64>,
    /// A trusted solution, whose output is saved as each test's NAME.ans
    #[arg(long, value_name = "CMD", value_parser = command, requires = "output_dir")]
    brute: Option<UserCommand>,
    #[command(flatten)]
    set: SetOptions,
    #[command(flatten)]
    bounds: BoundsOptions,
}

pub(super) fn run(arguments: &Arguments) -> Exit {
    let loaded = arguments.problem.load(&arguments.set, &arguments.bounds, false);
    let exit = loaded.and_then(|loaded| match &arguments.output_dir {
        Some(folder) => test_set::write(arguments, &loaded, folder).map(|()| Exit::Done),
        None => arguments.write_input(&loaded),
    });
    exit.unwrap_or_else(fail)
}

impl Arguments {
    fn write_input(&self, loaded: &Loaded) -> Result<Exit, String> {
        let (mut amount, shape) = (self.amount(), loaded.shape(self.shape));
        let mut profile = Profile { shape, ..Profile::default() };
        if loaded.built_in.is_some() {
            // These inputs are mostly for measuring, so by default they are plain.
            profile =
                Profile { sizes: Sizes::Uniform, shape: shape.or(Some(Shape::Random)), ..profile };
            amount = amount.or(Some(Amount::Cases(1)));
        }
        let is_counted = |cases: &Cases| matches!(cases.end, CasesEnd::Counted(_));
        let mut uncounted = None;
        if self.bytes.is_some() && loaded.schema.cases.as_ref().is_some_and(is_counted) {
            let bounds =
                loaded.built_in.ok_or("--bytes needs cases that no name counts; use --cases")?;
            uncounted =
                Some(Loaded::built_in(ProblemBounds { counted: false, ..bounds }, &self.set)?);
        }
        let schema = &uncounted.as_ref().unwrap_or(loaded).schema;
        let (generator, rng) = (Generator::new(schema, amount), Rng::new(self.seed(), 0));
        let written = standard_output().map_err(GenerateError::Io).and_then(|mut out| {
            if uncounted.is_some() {
                // The count comes first, and only a dry run can tell it.
                let cases = generator.write(rng.clone(), &profile, &mut io::sink())?.cases;
                writeln!(out, "{cases}").map_err(GenerateError::Io)?;
            }
            generator.write(rng, &profile, &mut out)
        });
        match written {
            Ok(Written { bytes, .. }) => {
                if self.bytes.is_some_and(|wanted| bytes < wanted) {
                    eprint_line(format_args!(
                        "note: the schema allows no more cases after {bytes} bytes"
                    ));
                }
                Ok(Exit::Done)
            }
            Err(GenerateError::Io(error)) => Ok(after_writing(Err(error))),
            Err(error) => Err(self.describe(error, schema)),
        }
    }

    fn describe(&self, error: GenerateError, schema: &Schema) -> String {
        match error {
            GenerateError::Schema(mut mistake) => {
                if let Some(cases) = self.cases.filter(|_| schema.cases.is_some()) {
                    mistake.message += &format!(" (with --cases {cases})");
                }
                self.problem.describe(&mistake, &schema.source)
            }
            GenerateError::Io(error) => format!("cannot write: {}", Explained(&error)),
            GenerateError::TooLarge => unreachable!("a stream has no limit"),
        }
    }

    fn amount(&self) -> Option<Amount> {
        self.bytes.map(Amount::Bytes).or(self.cases.map(Amount::Cases))
    }

    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            let seed = fresh_seed();
            eprint_line(format_args!("note: using --seed {seed}"));
            seed
        })
    }
}

/// A random seed that is short enough to type.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

impl ValueEnum for Shape {
    fn value_variants<'a>() -> &'a [Shape] {
        &Shape::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(&*format!("{self:?}").to_lowercase().leak()))
    }
}
