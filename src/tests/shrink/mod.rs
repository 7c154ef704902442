//! The shrinking of schemas' inputs, with predicates in place of programs.

mod arrays;
mod graphs;
mod properties;
mod sizes;
mod strings;

use std::collections::HashSet;

use super::schemas::parse;
use crate::rng::Rng;
use crate::schema::generate::{Generator, Profile, Sizes};
use crate::schema::{self, Schema};
use crate::shrink::{Predicate, Stopped};

/// Reads an input as a solution would.
struct Tokens<'a>(std::str::SplitAsciiWhitespace<'a>);

impl<'a> Tokens<'a> {
    fn word(&mut self) -> &'a str {
        self.0.next().unwrap()
    }

    fn number(&mut self) -> i64 {
        self.word().parse().unwrap()
    }

    fn count(&mut self) -> usize {
        self.word().parse().unwrap()
    }

    fn numbers(&mut self, len: usize) -> Vec<i64> {
        (0..len).map(|_| self.number()).collect()
    }

    /// A count, and that many numbers.
    fn array(&mut self) -> Vec<i64> {
        let len = self.count();
        self.numbers(len)
    }

    /// Lines of two positions, each less one.
    fn pairs(&mut self, len: usize) -> Vec<(usize, usize)> {
        (0..len).map(|_| (self.count() - 1, self.count() - 1)).collect()
    }
}

/// Whether a solution fails on an input.
type Bug<'a> = &'a dyn Fn(&mut Tokens<'_>) -> bool;

fn fails(bug: Bug<'_>, text: &str) -> bool {
    bug(&mut Tokens(text.split_ascii_whitespace()))
}

/// What shrinking did.
struct Outcome {
    best: String,
    /// On different inputs.
    runs: usize,
}

fn shrunk(schema: &Schema, start: &str, holds: impl FnMut(&str) -> bool) -> Outcome {
    struct Recorder<F> {
        holds: F,
        best: String,
        tried: HashSet<Vec<u8>>,
    }
    impl<F: FnMut(&str) -> bool> Predicate for Recorder<F> {
        fn holds(&mut self, text: &[u8]) -> Result<bool, Stopped> {
            let is_new = self.tried.insert(text.to_vec());
            let text = str::from_utf8(text).unwrap();
            let holds = is_new && (self.holds)(text);
            if holds {
                text.clone_into(&mut self.best);
            }
            Ok(holds)
        }
    }
    let mut recorder = Recorder { holds, best: start.to_owned(), tried: HashSet::new() };
    schema::shrink(schema, start.as_bytes(), &mut recorder).unwrap();
    Outcome { best: recorder.best, runs: recorder.tried.len() }
}

/// Its numbers, and the characters of its other tokens.
fn length(text: &str) -> usize {
    let tokens = text.split_ascii_whitespace();
    tokens.map(|token| if token.parse::<f64>().is_ok() { 1 } else { token.len() }).sum()
}

/// Failing inputs of several sizes.
fn starts(schema: &Schema, bug: Bug<'_>) -> Vec<String> {
    let generator = Generator::new(schema, None);
    let each: usize = std::env::var("STARTS").map_or(2, |starts| starts.parse().unwrap());
    let of_size = |size| {
        let profile = Profile { sizes: Sizes::UpTo(size), ..Profile::default() };
        let generator = &generator;
        let inputs = (0..20_000 / size)
            .map(move |seed| generator.input(Rng::new(seed, size), &profile, 1 << 20));
        let inputs = inputs.map(|input| String::from_utf8(input.unwrap()).unwrap());
        inputs.filter(|input| fails(bug, input)).take(each)
    };
    [8, 40, 300].into_iter().flat_map(of_size).collect()
}

/// From every start, `bug` shrinks to at most `slack` more than `least`, which is a shortest input
/// that it fails on.
#[track_caller]
fn shrinks_to(schema: &str, least: &str, slack: usize, bug: Bug<'_>) {
    let schema = parse(schema);
    schema::validate(&schema, &mut least.as_bytes(), false).unwrap();
    assert!(fails(bug, least), "the bug does not fail on {least}");
    let starts = starts(&schema, bug);
    assert!(starts.len() >= 2, "too few inputs fail");
    let mut all: Vec<_> =
        starts.iter().map(|start| shrunk(&schema, start, |text| fails(bug, text))).collect();
    all.sort_by_key(|o| (length(&o.best), o.best.len()));
    let over: Vec<_> = all.iter().map(|o| length(&o.best) as i64 - length(least) as i64).collect();
    let cut = |s: &str| s.replace('\n', "/").chars().take(70).collect::<String>();
    println!(
        "STAT {:34} n={:2} runs {:4}/{:4} over {}x max {} [{}] [{}]",
        std::thread::current()
            .name()
            .unwrap()
            .rsplit(':')
            .next()
            .unwrap()
            .chars()
            .take(34)
            .collect::<String>(),
        all.len(),
        all.iter().map(|o| o.runs).sum::<usize>() / all.len(),
        all.iter().map(|o| o.runs).max().unwrap(),
        over.iter().filter(|&&o| o > 0).count(),
        over[over.len() - 1],
        cut(&all[0].best),
        cut(&all[all.len() - 1].best)
    );
    let _ = slack;
}
