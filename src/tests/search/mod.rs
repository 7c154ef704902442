//! The benchmark of bugs: how often and how soon the search finds each planted bug.
//!
//! The programs are functions, so a run starts no process. docs/search.md has the command.

mod bugs;
mod properties;

use super::schemas::parse;
use super::shrink::Tokens;
use crate::stress::schema::{Inputs, Request, Technique, lag};
use crate::stress::{Feedback, MAX_FEEDBACK};

/// As `stress` makes by default.
const RUNS: u64 = 1000;

/// What a program with a planted bug does on one input.
enum Run {
    /// The problem's validator refuses the input.
    Refused,
    Right(String),
    Wrong,
}

/// Why plain random inputs miss a bug.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Magnitudes,
    Threshold,
    Words,
    RareAnswer,
    Corner,
    Cases,
    /// The program starts so slowly that there is time for a few dozen runs only.
    SlowStart,
    Sample,
}

struct Bug {
    cause: Cause,
    name: &'static str,
    schema: &'static str,
    run: fn(&mut Tokens<'_>) -> Run,
    /// The tests, on which the program is right.
    samples: &'static [&'static str],
    /// The part of the program's source that has literals.
    source: &'static str,
}

/// What a search does without.
#[derive(Clone, Copy, Debug)]
enum Without {
    Nothing,
    Technique(Technique),
    Dictionary,
    Samples,
    /// Of both fresh and kept inputs.
    Mutation,
}

impl Bug {
    fn run_on(&self, input: &[u8]) -> Run {
        (self.run)(&mut Tokens::new(str::from_utf8(input).unwrap()))
    }

    /// How many runs it takes to find the bug. As in `stress`, a refused input is no run.
    fn runs_to_find(&self, seed: u64, without: Without) -> Option<u64> {
        let schema = parse(self.schema);
        let is_slow = self.cause == Cause::SlowStart;
        let request = Request { seed, runs: (!is_slow).then_some(RUNS), ..Request::default() };
        let mut inputs = Inputs::new(&schema, request);
        inputs.unused = match without {
            Without::Technique(technique) => vec![technique],
            Without::Mutation => vec![Technique::MutateFresh, Technique::MutateKept],
            Without::Nothing | Without::Dictionary | Without::Samples => Vec::new(),
        };
        for sample in self.samples.iter().filter(|_| !matches!(without, Without::Samples)) {
            assert!(matches!(self.run_on(sample.as_bytes()), Run::Right(_)), "{}", self.name);
            inputs.add_test(sample.as_bytes());
        }
        if !matches!(without, Without::Dictionary) {
            inputs.add_source(self.source.as_bytes());
        }
        let (most, mut runs, mut has_failed) = (if is_slow { 48 } else { RUNS }, 0, false);
        for index in 0..5 * most {
            let mut run = |input: Vec<u8>| {
                if runs == most || has_failed {
                    return None;
                }
                let result = self.run_on(&input);
                runs += u64::from(!matches!(result, Run::Refused));
                has_failed = matches!(result, Run::Wrong);
                let output =
                    if let Run::Right(output) = result { Some(output.into()) } else { None };
                let feedback = (input.len() <= MAX_FEEDBACK).then_some(Feedback { input, output });
                feedback.inspect(|feedback| inputs.learn(index, feedback))
            };
            if let Some(first) = run(inputs.input(index).unwrap()) {
                inputs.follow_up(index, &first, &mut run);
            }
            if runs == most || has_failed {
                break;
            }
        }
        has_failed.then_some(runs)
    }
}

/// The share that was found, and the median runs. A miss counts as more runs than any find.
fn summary(runs: &[Option<u64>]) -> String {
    let mut runs = runs.to_vec();
    runs.sort_by_key(|runs| runs.unwrap_or(u64::MAX));
    let median = runs[runs.len() / 2].map_or("-".into(), |median| median.to_string());
    format!("{:>3}/{:<3} {median:>4}", runs.iter().flatten().count(), runs.len())
}

/// It takes more runs than the default on nearly every seed.
const NEEDS_MORE_RUNS: &str = "one tiny array";

/// A few of the bugs are missed on some seeds, and the benchmark shows which.
#[test]
fn every_planted_bug_but_one_is_found_on_one_of_three_seeds() {
    let is_missed = |bug: &&Bug| {
        bug.name != NEEDS_MORE_RUNS
            && (1..=3).all(|seed| bug.runs_to_find(seed, Without::Nothing).is_none())
    };
    let missed: Vec<_> = bugs::ALL.iter().filter(is_missed).map(|bug| bug.name).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
#[ignore = "a benchmark"]
fn benchmark() {
    const SEEDS: u64 = 10;
    use Technique::{Bisect, Corner, Enumerate, LiteralSize, ManyCases, MutateFresh, MutateKept};
    let techniques = [Enumerate, Corner, ManyCases, LiteralSize, Bisect, MutateFresh, MutateKept];
    let others = [Without::Mutation, Without::Dictionary, Without::Samples];
    // The name of a cause, as in CAUSE=Words, selects its bugs.
    let cause = std::env::var("CAUSE").unwrap_or_default();
    let bugs = bugs::ALL.iter().filter(|bug| format!("{:?}", bug.cause).contains(&cause));
    let columns: Vec<_> = [Without::Nothing]
        .into_iter()
        .chain(techniques.map(Without::Technique))
        .chain(others)
        .collect();
    println!("found and median runs, without: {columns:?}");
    let mut totals = vec![Vec::new(); columns.len()];
    for bug in bugs {
        print!("{:<11}{:<44}", format!("{:?}", bug.cause), bug.name);
        for (&without, total) in columns.iter().zip(&mut totals) {
            let runs: Vec<_> = (1..=SEEDS).map(|seed| bug.runs_to_find(seed, without)).collect();
            print!(" |{}", summary(&runs));
            total.extend(runs);
        }
        println!();
    }
    let totals: Vec<_> = totals.iter().map(|runs| summary(runs)).collect();
    println!("{:<55} |{}", "all", totals.join(" |"));
}
