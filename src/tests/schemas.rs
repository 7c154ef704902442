//! The schema generator and validator against a plain reader, on random schemas.

use fastrand::Rng;

use super::generate::for_each_seed;
use super::schema::schema_with_example;
use super::setup::pick;
use crate::schema::generate::{Generator, Profile, Shape, Sizes, Values};
use crate::schema::{Schema, validate};

pub(super) fn parse(text: &str) -> Schema {
    Schema::parse(text, &[]).unwrap_or_else(|mistake| panic!("{}", mistake.render(text, None)))
}

fn is_valid(schema: &Schema, input: &str) -> bool {
    validate(schema, &mut input.as_bytes(), false).is_ok()
}

fn any_profile(generator: &Generator, rng: &mut Rng) -> Profile {
    use Values::{Any, Extreme, Large, Narrow, Reused, UpTo, Wide};
    match rng.u8(..4) {
        0 => Profile::default(),
        1 => pick(rng, &generator.corners()),
        2 => Profile { shape: Some(pick(rng, &Shape::ALL)), ..Profile::default() },
        _ => Profile {
            sizes: Sizes::UpTo(rng.u64(..6)),
            values: pick(rng, &[Any, Narrow, UpTo(20), Wide, Large, Extreme, Reused]),
            shape: None,
        },
    }
}

fn generated(schema: &Schema, generator: &Generator, rng: &mut Rng) -> String {
    let profile = any_profile(generator, rng);
    let input = generator.input(crate::base::rng::Rng::new(rng.u64(..), 0), &profile, 1 << 13);
    let input = input.unwrap_or_else(|error| panic!("{}\n{profile:?}: {error:?}", schema.source));
    String::from_utf8(input).unwrap()
}

#[test]
fn every_schema_with_an_input_gets_inputs_that_both_readers_accept() {
    for_each_seed(400, |rng| {
        let (model, example) = schema_with_example(rng);
        let schema = parse(&model.to_string());
        assert!(is_valid(&schema, &example), "{model}\n{example}");
        let generator = Generator::new(&schema, None);
        for _ in 0..8 {
            let input = generated(&schema, &generator, rng);
            assert!(model.accepts(&input), "the plain reader refuses:\n{model}\n{input}");
            assert!(is_valid(&schema, &input), "validate refuses:\n{model}\n{input}");
        }
    });
}

#[test]
fn sizes_that_are_drawn_again_do_not_make_a_small_input_too_large() {
    // With k = 0 no case has an x, and ever more cases are tried.
    let schema = parse("k=0..3; cases{ 1 n=1..2; a[n]=0..2 | 2 x=1..k } where max(x)<=2");
    let generator = Generator::new(&schema, None);
    for seed in 0..40 {
        let profile = Profile { sizes: Sizes::Least, ..Profile::default() };
        let input = generator.input(crate::base::rng::Rng::new(seed, 0), &profile, 64).unwrap();
        assert!(is_valid(&schema, str::from_utf8(&input).unwrap()));
    }
}

#[test]
fn a_corner_at_which_no_input_is_found_gets_a_small_one() {
    // Only cases with n = 1 will do, and the greatest input has thousands of cases.
    let schema = parse("cases{ n=1..4 k=0..3; tree(1..n){ w=0..n x=k/w } } where sum(w)<=0");
    let profile = Profile { sizes: Sizes::Greatest, values: Values::Greatest, shape: None };
    let input =
        Generator::new(&schema, None).input(crate::base::rng::Rng::new(1, 0), &profile, 1 << 20);
    assert!(is_valid(&schema, str::from_utf8(&input.unwrap()).unwrap()));
}

/// Replaces, drops or doubles one token.
fn changed(input: &str, rng: &mut Rng) -> String {
    let mut parts: Vec<String> = input.split_inclusive([' ', '\n']).map(String::from).collect();
    let at = rng.usize(..parts.len());
    let (token, separator) = parts[at].split_at(parts[at].len() - 1);
    let other = parts[rng.usize(..parts.len())].trim_end();
    let token = match (rng.u8(..8), token.parse::<i128>()) {
        (0..4, Ok(number)) => (number + pick(rng, &[-2, -1, 1, 2])).to_string(),
        (0..2, _) => format!("{token}{}", pick(rng, &['a', 'b', '1'])),
        (2..4, _) => {
            token.replacen(pick(rng, &['a', 'b', '1', '2']), pick(rng, &["a", "b", "3"]), 1)
        }
        (4, _) => format!("{token} {token}"),
        (5, _) => String::new(),
        _ => other.to_owned(),
    };
    parts[at] = token + separator;
    parts.concat()
}

#[test]
fn a_change_of_one_token_is_refused_exactly_if_it_breaks_the_schema() {
    let mut verdicts = [0; 2];
    for_each_seed(300, |rng| {
        let (model, _) = schema_with_example(rng);
        let schema = parse(&model.to_string());
        let input = generated(&schema, &Generator::new(&schema, None), rng);
        for _ in 0..20 {
            let input = changed(&input, rng);
            let is_accepted = model.accepts(&input);
            assert_eq!(is_valid(&schema, &input), is_accepted, "{model}\n{input}");
            verdicts[usize::from(is_accepted)] += 1;
        }
    });
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}
