//! Makes the input of each run.
//!
//! It depends on the seed, the run's number, the tests, the dictionary, and the outputs of runs that
//! are at least [`lag`] before it. So it does not depend on how many runs are made side by side.
//!
//! A bisection cannot wait that long for each output. Its steps are therefore the *follow-ups* of one
//! run, which one job makes in a row. They take no place in the schedule, and here have the number of
//! the run that they follow.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use super::corpus::Corpus;
use super::profiles::{self, Corners};
use super::schedule::{Schedule, Slot, Technique, WARM_UP};
use crate::base::number::Interval;
use crate::base::rng::Rng;
use crate::base::sync::lock;
use crate::schema::document::{Dictionary, Document};
use crate::schema::generate::{
    Amount, CostLimit, GenerateError, Generator, Profile, Shape, Sizes, Values,
};
use crate::schema::{CasesEnd, Expr, Schema};
use crate::stress::source::{Feedback, MAX_FEEDBACK, RunFollowUp};

/// In bytes. An input is held in memory, and must not be too long to shrink.
pub(crate) const MAX_INPUT: u64 = 32 << 20;

/// In bytes. The largest input is measured up to this length, since drawing it takes time.
const MAX_MEASURED: u64 = 5 << 19;

/// Every search waits for that measurement, so it is given up early.
const MEASURING_COST: CostLimit = CostLimit { work: 1 << 22, empty_rounds: 1 << 19 };

/// The cases in an input of [`Technique::ManyCases`], if the schema allows as many.
const MANY_CASES: u64 = 200;

/// How many of the tiniest inputs are tried, and the most bytes that the first may have.
const MAX_ENUMERATED: usize = 4096;
const MAX_LEAST_INPUT: u64 = 128;

/// A bisection can take dozens of runs. Those must not keep a slow program from the first corners.
const FIRST_BISECTION: u64 = 64;

/// How often an input that has been run before is replaced.
const REDRAWS: usize = 3;

/// How many of the runs just before `run` it learns nothing from. So many can be under way at once.
/// It grows, since early feedback is worth the most, and later it is worth more to keep cores busy.
pub(crate) fn lag(run: u64) -> u64 {
    (run / 4).clamp(32, 1024)
}

/// A large draw may take as many empty rounds as all the runs before it could have. So a schema that is
/// slow to draw at full size gets there later, and does not keep a short search from its small inputs.
fn cost_limit(run: u64, slot: Slot) -> CostLimit {
    let empty_rounds = CostLimit::LOW.empty_rounds.saturating_mul(run.max(WARM_UP));
    match slot {
        Slot::Small(..) => CostLimit::LOW,
        Slot::Large(_) => CostLimit { empty_rounds, ..CostLimit::FULL },
    }
}

/// What the user has asked of a search.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request {
    pub seed: u64,
    /// `None` if only the time limits them.
    pub runs: Option<u64>,
    /// Without this, the schema decides their number.
    pub cases: Option<Interval<u64>>,
    pub shape: Option<Shape>,
}

pub(crate) struct Inputs<'a> {
    schema: &'a Schema,
    pub request: Request,
    /// The techniques that are replaced by plain draws.
    pub unused: Vec<Technique>,
    /// One for each number of cases that is tried.
    generators: Vec<Generator<'a>>,
    many_cases: Option<Generator<'a>>,
    allows_many_cases: OnceLock<bool>,
    corners: Corners,
    schedule: OnceLock<Schedule>,
    /// The tiniest inputs, and how many were asked for.
    enumerated: Mutex<(Vec<Vec<u8>>, usize)>,
    learnt: RwLock<(Corpus, Dictionary)>,
}

/// How to get one input.
enum Recipe<'r, 'a> {
    Made(Vec<u8>),
    Draw(&'r Generator<'a>, Rng, Profile),
}

impl<'a> Inputs<'a> {
    pub fn new(schema: &'a Schema, request: Request) -> Inputs<'a> {
        let mut amounts = request.cases.map_or(vec![None], |Interval { low, high }| {
            [low, high.min(low + 1), low.midpoint(high + 1), high]
                .map(|count| Some(Amount::Cases(count)))
                .into()
        });
        amounts.dedup();
        let generators: Vec<_> =
            amounts.into_iter().map(|amount| Generator::new(schema, amount)).collect();
        let many_cases = schema.cases.as_ref().filter(|_| request.cases.is_none()).map(|cases| {
            let most = match cases.end {
                CasesEnd::Counted(count) => schema.extent(&Expr::Variable(count)).high,
                CasesEnd::EndOfFile | CasesEnd::Until(_) => i128::MAX,
            };
            Generator::new(schema, Some(Amount::Cases(most.clamp(1, MANY_CASES.into()) as u64)))
        });
        // Only a draw keeps to a shape.
        let (corners, unused) = match request.shape {
            None => (Corners::of(&generators[0]), Vec::new()),
            Some(_) => {
                use Technique::{Bisect, Enumerate, MutateFresh, MutateKept};
                (Corners::default(), vec![Bisect, Enumerate, MutateFresh, MutateKept])
            }
        };
        let mut dictionary = Dictionary::default();
        dictionary.add_literals(schema.source.as_bytes());
        Inputs {
            schema,
            request,
            unused,
            generators,
            many_cases,
            allows_many_cases: OnceLock::new(),
            corners,
            schedule: OnceLock::new(),
            enumerated: Mutex::default(),
            learnt: RwLock::new((Corpus::default(), dictionary)),
        }
    }

    /// Takes a test to mutate. Call it before the first run.
    pub fn add_test(&self, input: &[u8]) {
        self.update(|corpus, dictionary| {
            corpus.add_test(input);
            dictionary.add_words(input);
        });
    }

    /// Takes the literals of a program's source. Call it before the first run.
    pub fn add_source(&self, source: &[u8]) {
        self.update(|_, dictionary| dictionary.add_literals(source));
    }

    /// Takes what the program printed in a run, or in one of its follow-ups.
    pub fn learn(&self, run: u64, Feedback { input, output }: &Feedback) {
        self.update(|corpus, _| corpus.add_run(run, input, output.as_deref()));
    }

    fn update(&self, change: impl FnOnce(&mut Corpus, &mut Dictionary)) {
        let (corpus, dictionary) =
            &mut *self.learnt.write().unwrap_or_else(PoisonError::into_inner);
        change(corpus, dictionary);
    }

    fn learnt(&self) -> RwLockReadGuard<'_, (Corpus, Dictionary)> {
        self.learnt.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The input of the run with this number, from 0.
    pub fn input(&self, run: u64) -> Result<Vec<u8>, GenerateError> {
        let mut rng = Rng::new(self.request.seed, run);
        let mut slot = self.schedule().slot(run);
        for redraws in 0.. {
            let input = match self.recipe(run, slot, &mut rng) {
                Recipe::Made(input) => input,
                Recipe::Draw(generator, rng, profile) => {
                    generator.input_within(rng, &profile, MAX_INPUT, cost_limit(run, slot))?.text
                }
            };
            let is_new =
                input.len() > MAX_FEEDBACK || !self.learnt().0.has_run(&input, known_at(run));
            if is_new || redraws == REDRAWS {
                return Ok(input);
            }
            slot = Slot::Small(rng.pick(&[Technique::Draw, Technique::MutateFresh]), 0);
        }
        unreachable!("the last redraw returns")
    }

    /// If `run` is one of [`Technique::Bisect`], goes on from its input to a threshold.
    pub fn follow_up(&self, run: u64, first: &Feedback, run_next: &mut RunFollowUp<'_>) {
        let is_wanted = matches!(self.schedule().slot(run), Slot::Small(Technique::Bisect, _))
            && !self.unused.contains(&Technique::Bisect)
            && run >= FIRST_BISECTION
            && first.output.is_some();
        let Some(document) =
            is_wanted.then(|| Document::parse(self.schema, &first.input)).flatten()
        else {
            return;
        };
        let rng = &mut Rng::new(self.request.seed, !run);
        document.approach_threshold(rng, &mut |next| {
            let feedback = self.has_right_cases(&next).then(|| run_next(next.text)).flatten();
            feedback.map_or(ControlFlow::Break(()), |it| {
                ControlFlow::Continue(it.output == first.output)
            })
        });
    }

    pub fn is_small(&self, run: u64) -> bool {
        matches!(self.schedule().slot(run), Slot::Small(..))
    }

    /// Streams an input for that run, without cutting its sizes to fit [`MAX_INPUT`].
    pub fn write(&self, run: u64, sink: &mut dyn Write) -> Result<(), GenerateError> {
        let mut rng = Rng::new(self.request.seed, run);
        match self.recipe(run, self.schedule().slot(run), &mut rng) {
            Recipe::Made(input) => sink.write_all(&input).map_err(GenerateError::Io),
            Recipe::Draw(generator, rng, profile) => generator.write(rng, &profile, sink).map(drop),
        }
    }

    /// An input that no run gets, with sizes of up to `max_size` above the least.
    pub fn small_input(&self, index: u64, max_size: u64) -> Option<Vec<u8>> {
        let mut rng = Rng::new(!self.request.seed, index);
        let sizes = Sizes::UpTo(rng.below(max_size + 1));
        let values =
            [Values::Narrow, Values::UpTo(10), Values::Narrow, Values::Any][index as usize % 4];
        self.generators[0].input(rng, &Profile { sizes, values, shape: None }, MAX_INPUT).ok()
    }

    /// Measures the largest input on first use, as far as its length matters to the schedule.
    fn schedule(&self) -> Schedule {
        *self.schedule.get_or_init(|| {
            let profile = Profile { sizes: Sizes::Greatest, values: Values::Wide, shape: None };
            let generator = &self.generators[0];
            // If the input would be longer, one with smaller sizes stands in for it.
            let drawn =
                generator.input_within(Rng::new(0, 0), &profile, MAX_MEASURED, MEASURING_COST);
            // An input that is slow to draw takes as much of the search's time as a long one.
            let measured = (drawn.ok().filter(|drawn| !drawn.was_too_costly))
                .map_or(MAX_MEASURED, |drawn| drawn.text.len() as u64);
            let largest = measured.max(generator.largest_size().saturating_mul(4));
            Schedule::new(
                self.request.runs,
                self.corners.large.len(),
                largest,
                self.many_cases.is_some(),
            )
        })
    }

    fn recipe(&self, run: u64, slot: Slot, rng: &mut Rng) -> Recipe<'_, 'a> {
        let generator = &self.generators[rng.below(self.generators.len() as u64) as usize];
        let (technique, number) = match slot {
            Slot::Small(technique, number) => (technique, number as usize),
            Slot::Large(number) => {
                let corner = self.corners.of_large_run(number, self.request.runs);
                let profile = corner.unwrap_or_else(|| profiles::large(generator, rng));
                return self.draw(generator, profile, rng);
            }
        };
        let profile = profiles::small(generator, run, rng);
        let is_strict = self.learnt().0.is_validator_strict(known_at(run));
        let technique = if is_strict && !rng.one_in(4) && technique != Technique::Enumerate {
            Technique::MutateKept
        } else {
            technique
        };
        let recipe = match technique {
            _ if self.unused.contains(&technique) => None,
            Technique::Draw => None,
            Technique::Enumerate => self.enumerated(number).map(Recipe::Made),
            // The other techniques can make large values.
            _ if run < WARM_UP / 2 => None,
            Technique::Corner => {
                self.corners.small.get(number).map(|&corner| self.draw(generator, corner, rng))
            }
            Technique::LiteralSize => profiles::literal_size(generator, &self.learnt().1, rng)
                .map(|profile| self.draw(generator, profile, rng)),
            Technique::ManyCases => {
                self.many_cases().map(|many| self.draw(many, profiles::tiny(many, rng), rng))
            }
            Technique::Bisect if rng.one_in(2) => {
                Some(self.draw(generator, profiles::before_bisection(generator, rng), rng))
            }
            Technique::MutateFresh => {
                let fresh =
                    generator.input(Rng::new(rng.word(), 0), &profile, MAX_FEEDBACK as u64).ok();
                fresh.and_then(|fresh| self.mutated(&fresh, rng))
            }
            Technique::MutateKept | Technique::Bisect => {
                let kept = self.learnt().0.pick(known_at(run), rng).map(<[u8]>::to_vec);
                kept.and_then(|kept| self.mutated(&kept, rng))
            }
        };
        recipe.unwrap_or_else(|| self.draw(generator, profile, rng))
    }

    fn draw<'r>(
        &self,
        generator: &'r Generator<'a>,
        profile: Profile,
        rng: &mut Rng,
    ) -> Recipe<'r, 'a> {
        let shape = self.request.shape.or(profile.shape);
        Recipe::Draw(generator, Rng::new(rng.word(), 0), Profile { shape, ..profile })
    }

    fn mutated(&self, input: &[u8], rng: &mut Rng) -> Option<Recipe<'_, 'a>> {
        let document = Document::parse(self.schema, input)?;
        let mutated = document.mutated(&self.learnt().1, rng, |new| self.has_right_cases(new))?;
        Some(Recipe::Made(mutated.text))
    }

    fn has_right_cases(&self, document: &Document<'_>) -> bool {
        self.request.cases.is_none_or(|cases| cases.contains(document.case_count.max(1)))
    }

    /// The list is made again at twice the length whenever it runs out.
    fn enumerated(&self, number: usize) -> Option<Vec<u8>> {
        let (inputs, asked) = &mut *lock(&self.enumerated);
        if (*asked..MAX_ENUMERATED).contains(&number) && inputs.len() == *asked {
            *asked = (number + 1).next_power_of_two().max(16);
            let profile = Profile { sizes: Sizes::Least, values: Values::Zero, shape: None };
            let drawn = self.generators[0].input(Rng::new(0, 0), &profile, MAX_LEAST_INPUT).ok()?;
            let drawn = Document::parse(self.schema, &drawn)?;
            let least =
                drawn.least().filter(|least| least.is_valid() && self.has_right_cases(least));
            *inputs = least.unwrap_or(drawn).enumerate(*asked, |next| self.has_right_cases(next));
        }
        inputs.get(number).cloned()
    }

    /// `None` if the user has chosen the number of cases, or the conditions do not allow many.
    fn many_cases(&self) -> Option<&Generator<'a>> {
        let generator = self.many_cases.as_ref()?;
        let least = Profile { sizes: Sizes::Least, ..Profile::default() };
        let probe = || generator.input(Rng::new(0, 0), &least, MAX_FEEDBACK as u64).is_ok();
        self.allows_many_cases.get_or_init(probe).then_some(generator)
    }
}

/// How many runs have surely been judged when `run` starts.
fn known_at(run: u64) -> u64 {
    (run + 1).saturating_sub(lag(run))
}
