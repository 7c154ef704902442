//! `gen`.

use std::hash::{BuildHasher, RandomState};

use clap::Args;

use super::bounds::{BoundsOptions, count};
use super::units::byte_count;
use super::{Exit, after_writing, fail, say};
use crate::Problem;
use crate::harness::generate::{Amount, InputWriter};
use crate::output::standard_output;
use crate::problem::testing::{Generator, Shape};
use crate::problem::with_solver;
use crate::rng::Rng;

pub(super) const EXAMPLES: &str = "\
Examples:
  casemill gen dima --seed 7 --size 1..12 --values 1..3 --shape ties
  casemill gen roy --seed 1 --decimals 2 --bytes 10G | casemill solve roy

The same arguments and seed give the same bytes on every platform and in every release.
Exit status: 0 done, 2 bad usage or a failure of the system.";

#[derive(Args)]
pub(super) struct Arguments {
    /// The problem to write input for
    problem: Problem,
    /// From 0 to 2^64 - 1 [default: a random one, named on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many cases to write [default: 1]
    #[arg(long, value_name = "C", value_parser = count)]
    cases: Option<u64>,
    /// Write whole cases until they reach SIZE; K, M, G, T count in 1024s, KB, MB, GB, TB in 1000s
    #[arg(long, value_name = "SIZE", value_parser = byte_count, conflicts_with = "cases")]
    bytes: Option<u64>,
    /// The pattern of each case's values
    #[arg(long, value_name = "NAME", default_value = "random")]
    shape: Shape,
    #[command(flatten)]
    bounds: BoundsOptions,
}

pub(super) fn run(arguments: &Arguments) -> Exit {
    with_solver!(arguments.problem, P => generate::<P>(arguments)).unwrap_or_else(fail)
}

fn generate<P: Generator>(arguments: &Arguments) -> Result<Exit, String> {
    let bounds = arguments.bounds.resolve::<P>()?;
    let writer = InputWriter::<P>::new(bounds, arguments.shape).expect("the bounds hold a case");
    let seed = arguments.seed.unwrap_or_else(|| {
        let seed = fresh_seed();
        say(format_args!("note: using --seed {seed}"));
        seed
    });
    let amount = arguments.bytes.map_or(Amount::Cases(arguments.cases.unwrap_or(1)), Amount::Bytes);
    let write = |mut out| writer.write(Rng::new(seed, 0), amount, &mut out);
    Ok(after_writing(standard_output().and_then(write)))
}

/// Short enough to type.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}
