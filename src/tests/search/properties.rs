//! What holds for every search.

use std::ops::ControlFlow;

use super::{Feedback, Inputs, Request, lag, parse};
use crate::base::number::Interval;
use crate::base::rng::Rng;
use crate::schema::document::{Dictionary, Document};
use crate::schema::generate::{Generator, Profile, Sizes};
use crate::tests::generate::for_each_seed;
use crate::tests::schema::schema_with_example;

#[test]
fn every_edited_input_is_valid() {
    let mut mutations = 0;
    for_each_seed(150, |rng| {
        let (model, example) = schema_with_example(rng);
        let schema = parse(&model.to_string());
        let mut dictionary = Dictionary::default();
        dictionary.add_literals(b"7 1e30 'ab' '('");
        let document = || Document::parse(&schema, example.as_bytes()).unwrap();
        let rng = &mut Rng::new(rng.u64(..), 0);
        let mutated = (0..8).filter_map(|_| document().mutated(&dictionary, rng, |_| true));
        let mutated: Vec<_> = mutated.map(|mutated| mutated.text).collect();
        mutations += mutated.len();
        let mut others = document().enumerate(4, |_| true);
        document().approach_threshold(rng, &mut |next| {
            others.push(next.text);
            ControlFlow::Continue(others.len() % 2 == 0)
        });
        for text in mutated.into_iter().chain(others) {
            let text = String::from_utf8(text).unwrap();
            assert!(model.accepts(&text), "the plain reader refuses:\n{model}\n{text}");
        }
    });
    assert!(mutations > 600, "{mutations}");
}

#[test]
fn the_inputs_do_not_depend_on_how_late_the_outputs_are_learnt() {
    let schema = parse(r#"n=1..50; a[n]=-99..99; s=string(1..9, "a-z")"#);
    let search = |is_late: bool| {
        let inputs = Inputs::new(&schema, Request { seed: 3, ..Request::default() });
        let (mut made, mut learnt) = (Vec::<Vec<u8>>::new(), 0);
        for run in 0..400 {
            while learnt + if is_late { lag(run) } else { 1 } <= run {
                let input = made[learnt as usize].clone();
                let output = (input.len() % 3 == 0).then(|| input[2..].to_vec());
                inputs.learn(learnt, &Feedback { input, output });
                learnt += 1;
            }
            made.push(inputs.input(run).unwrap());
        }
        made
    };
    assert_eq!(search(false), search(true));
}

#[test]
fn every_input_has_as_many_cases_as_were_asked_for() {
    let schema = parse("cases{ n=1..9 }");
    let inputs =
        Inputs::new(&schema, Request { cases: Some(Interval::new(2, 3)), ..Request::default() });
    inputs.add_test(b"1\n");
    for run in 0..200 {
        let mut check = |input: Vec<u8>| {
            assert!([4, 6].contains(&input.len()), "{input:?}");
            Some(Feedback { output: Some(input.clone()), input })
        };
        let first = check(inputs.input(run).unwrap()).unwrap();
        inputs.learn(run, &first);
        inputs.follow_up(run, &first, &mut check);
    }
}

#[test]
fn a_bisection_ends_on_both_sides_of_a_threshold() {
    const THRESHOLD: i128 = -123_456_789_012_345;
    let schema = parse("n=-1e18..1e18 where n!=0");
    let mut bisections = 0;
    for seed in 0..20 {
        let mut tried = Vec::new();
        let document = Document::parse(&schema, b"77\n").unwrap();
        document.approach_threshold(&mut Rng::new(seed, 0), &mut |next| {
            tried.push(next.values[0]);
            ControlFlow::Continue(next.values[0] >= THRESHOLD)
        });
        if tried.iter().any(|&value| value < THRESHOLD) {
            assert!(tried.contains(&THRESHOLD) && tried.contains(&(THRESHOLD - 1)), "{tried:?}");
            assert!(tried.len() < 64 && !tried.contains(&0), "{tried:?}");
            bisections += 1;
        }
    }
    assert!(bisections >= 10, "{bisections}");
}

#[test]
fn the_tiniest_inputs_come_in_turn() {
    let schema = parse("n=1..9; a[n]=-9..9");
    let inputs = Document::parse(&schema, b"1\n0\n").unwrap().enumerate(7, |_| true).concat();
    assert_eq!(inputs, b"1\n0\n2\n0 0\n1\n1\n3\n0 0 0\n2\n1 0\n2\n0 1\n2\n1 1\n");
}

#[test]
fn a_schema_that_is_slow_to_draw_reaches_its_full_size_later() {
    let schema = parse("n=1..2000; repeat(i=1..n){ x=0..1e9; repeat(j=1..i-1){ where x[j]>=0 } }");
    let inputs = Inputs::new(&schema, Request { seed: 1, ..Request::default() });
    let lines = |run| memchr::memchr_iter(b'\n', &inputs.input(run).unwrap()).count() - 1;
    // All pairs of 2000 values are 2 million rounds, which is more than an early run may take.
    assert_eq!((0..24).map(lines).max(), Some(500));
    assert!((24..120).filter(|&run| !inputs.is_small(run)).any(|run| lines(run) == 2000));
}

#[test]
fn sizes_that_no_trial_fills_give_way_to_smaller_ones_and_not_to_the_least() {
    let schema = parse("n=1..1e4; a[n]=0..9 where n<=50 or sum(a)%1000003==999999");
    let profile = Profile { sizes: Sizes::Greatest, ..Profile::default() };
    let generator = Generator::new(&schema, None);
    for seed in 0..5 {
        let input = generator.input(Rng::new(seed, 0), &profile, 1 << 20).unwrap();
        assert!(!input.starts_with(b"1\n"), "seed {seed}");
    }
}

#[test]
fn the_corners_have_wide_tables_and_each_symbol_alone() {
    let schema = parse(r##"n=1..6 m=1..6 where n*m<=12; repeat(n){ s=string(m, "#.GS") }"##);
    let generator = Generator::new(&schema, None);
    let draw = |corner| generator.input(Rng::new(1, 0), corner, 1 << 10).unwrap();
    let corners: Vec<_> = generator.corners().iter().map(draw).collect();
    for start in ["6 2\n", "2 6\n", "3 4\n....\n....\n....\n", "3 4\nGGGG\nGGGG\nGGGG\n"] {
        assert!(corners.iter().any(|input| input.starts_with(start.as_bytes())), "{start}");
    }
}
