//! What holds for every search.

use std::ops::ControlFlow;

use super::{Feedback, Inputs, Request, lag, parse};
use crate::base::number::Interval;
use crate::base::rng::Rng;
use crate::schema::document::{Dictionary, Document};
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
