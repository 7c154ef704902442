//! The schema generator and validator against a plain reader, on random schemas.

use fastrand::Rng;

use super::generate::for_each_seed;
use super::schema::schema_with_example;
use super::setup::pick;
use crate::schema::Schema;
use crate::schema::generate::{Generator, Profile, Shape, Sizes, Values};

fn parse(text: &str) -> Schema {
    Schema::parse(text, &[]).unwrap_or_else(|mistake| panic!("{}", mistake.render(text, None)))
}

fn any_profile(generator: &Generator, rng: &mut Rng) -> Profile {
    use Values::{Any, Extreme, Large, Narrow, UpTo, Wide};
    match rng.u8(..4) {
        0 => Profile::default(),
        1 => pick(rng, &generator.corners()),
        2 => Profile { shape: Some(pick(rng, &Shape::ALL)), ..Profile::default() },
        _ => Profile {
            sizes: Sizes::UpTo(rng.u64(..6)),
            values: pick(rng, &[Any, Narrow, UpTo(20), Wide, Large, Extreme]),
            shape: None,
        },
    }
}

fn generated(schema: &Schema, generator: &Generator, rng: &mut Rng) -> String {
    let profile = any_profile(generator, rng);
    let input = generator.input(crate::rng::Rng::new(rng.u64(..), 0), &profile, 1 << 20);
    let input = input.unwrap_or_else(|error| panic!("{}\n{profile:?}: {error:?}", schema.source));
    String::from_utf8(input).unwrap()
}

#[test]
fn every_schema_with_an_input_gets_inputs_that_both_readers_accept() {
    for_each_seed(400, |rng| {
        let (model, _) = schema_with_example(rng);
        let schema = parse(&model.to_string());
        let generator = Generator::new(&schema);
        for _ in 0..8 {
            let input = generated(&schema, &generator, rng);
            assert!(model.accepts(&input), "the plain reader refuses:\n{model}\n{input}");
        }
    });
}
