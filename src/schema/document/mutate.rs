//! Makes a new input from an old one, by a few random edits.
//!
//! A *mutator* is a function that tries one edit. It need not take care that the result is valid.
//! To add one, write the function and give it a row in [`MUTATORS`].

use super::random::{any, off_by_one};
use super::{Choice, Dictionary, Document, Field, Group, ListId};
use crate::base::rng::Rng;

/// How often a stack of edits is tried, before the document counts as too tightly constrained.
const TRIES: usize = 24;

/// How many relations are tried. Most give a value that is out of bounds.
const RELATE_TRIES: usize = 8;

type Mutator = for<'a> fn(&Document<'a>, &Dictionary, &mut Rng) -> Option<Document<'a>>;

/// Each with its weight.
const MUTATORS: &[(u64, Mutator)] = &[
    (4, redraw_one),
    (3, nudge),
    (6, relate),
    (2, insert_number),
    (3, insert_word),
    (3, reuse_strings),
    (2, copy_values),
    (2, redraw_field),
    (1, enlarge),
    (3, grow),
    (1, |document, _, rng| document.without_any(rng)),
    (1, |document, _, rng| document.with_any_swapped(rng)),
];

impl<'a> Document<'a> {
    /// A valid document that differs from this one, and that `is_wanted` accepts.
    pub fn mutated(
        self,
        dictionary: &Dictionary,
        rng: &mut Rng,
        is_wanted: impl Fn(&Document<'a>) -> bool,
    ) -> Option<Document<'a>> {
        let original = self.for_mutation();
        (0..TRIES).find_map(|_| {
            let mut edited: Option<Document<'a>> = None;
            let mut edits = rng.pick(&[1, 1, 1, 2, 2, 3, 5]);
            // Most mutators do not apply to every schema, and those cost next to nothing.
            for _ in 0..4 * edits {
                let latest = edited.as_ref().unwrap_or(&original);
                if let Some(next) = rng.weighted(MUTATORS)(latest, dictionary, rng) {
                    (edited, edits) = (Some(next), edits - 1);
                }
                if edits == 0 {
                    break;
                }
            }
            edited.filter(|new| new.text != original.text && is_wanted(new) && new.is_valid())
        })
    }

    /// A choice of some field. Each field is as likely as any other, so that the `k` of
    /// `n=1..99 k=1..9; a[n]=1..9` is not lost among the elements.
    fn any_choice(&self, rng: &mut Rng, accepts: fn(&Field) -> bool) -> Option<Choice> {
        let field = any(self.fields().into_iter().filter(accepts), rng)?;
        any(self.choices().filter(|&choice| self.domain(choice).field == field), rng)
    }

    pub(super) fn any_number(&self, rng: &mut Rng) -> Option<Choice> {
        self.any_choice(rng, |field| matches!(field, Field::Number(_)))
    }

    /// A value at a log-uniform distance from the simplest one, or from either bound.
    pub(super) fn any_value(&self, choice: Choice, rng: &mut Rng) -> i128 {
        let domain = self.domain(choice);
        let unit = if rng.one_in(2) { domain.one() } else { 1 };
        let distance = rng.skewed(domain.high.abs_diff(domain.low) / unit as u128) * unit as u128;
        let origin = rng.pick(&[domain.target(), domain.target(), domain.low, domain.high]);
        match origin == domain.high || origin != domain.low && rng.one_in(2) {
            true => origin.saturating_sub_unsigned(distance),
            false => origin.saturating_add_unsigned(distance),
        }
    }

    /// The strings, each with the characters that it may hold.
    fn strings(&self) -> impl Iterator<Item = (ListId, &[u8])> {
        self.lists.iter().enumerate().filter_map(|(id, list)| Some((id, list.alphabet?)))
    }
}

fn redraw_one<'a>(old: &Document<'a>, _: &Dictionary, rng: &mut Rng) -> Option<Document<'a>> {
    let choice = old.any_choice(rng, |_| true)?;
    old.with_values([(choice, old.any_value(choice, rng))])
}

/// Moves one value by a log-uniform amount of up to about its own size.
fn nudge<'a>(old: &Document<'a>, _: &Dictionary, rng: &mut Rng) -> Option<Document<'a>> {
    let choice = old.any_choice(rng, |_| true)?;
    let value = old.values[choice];
    let unit = old.domain(choice).last_place(value);
    let steps = 1 + rng.skewed((value / unit).unsigned_abs() / 2 + 1) as i128;
    let change = steps.saturating_mul(unit * rng.pick(&[-1, 1]));
    old.with_values([(choice, value.saturating_add(change))])
}

/// Makes one number follow from others. Among large values, a target that is exactly the sum of two
/// elements, or a capacity that exactly holds them all, never comes by chance.
fn relate<'a>(old: &Document<'a>, _: &Dictionary, rng: &mut Rng) -> Option<Document<'a>> {
    (0..RELATE_TRIES).find_map(|_| {
        let choice = old.any_number(rng).filter(|&choice| old.counted_by(choice).is_none())?;
        let first = old.any_number(rng).filter(|&first| first != choice)?;
        let peers = old.members(Group::Field(old.domain(first).field));
        let second = if rng.one_in(3) { old.any_number(rng)? } else { *any(&peers, rng)? };
        let (own, a, b) = (old.values[choice], old.values[first], old.values[second]);
        let value = match rng.below(11) {
            0 | 1 => a,
            2 | 3 => a.checked_add(b)?,
            4 => a.checked_sub(b)?,
            5 => a.checked_mul(b)? / old.domain(second).one(),
            6 => own.checked_sub(own.checked_rem(a)?)?,
            7 => a.checked_neg()?,
            8 => a / 2,
            9 => a.checked_mul(2)?,
            _ => peers.iter().try_fold(0i128, |sum, &peer| sum.checked_add(old.values[peer]))?,
        };
        let (value, domain) = (value.checked_add(off_by_one(rng))?, old.domain(choice));
        (domain.low..=domain.high).contains(&value).then(|| old.with_values([(choice, value)]))?
    })
}

fn insert_number<'a>(
    old: &Document<'a>,
    dictionary: &Dictionary,
    rng: &mut Rng,
) -> Option<Document<'a>> {
    let choice = old.any_number(rng)?;
    let domain = old.domain(choice);
    let whole =
        dictionary.number_in(domain.low / domain.one()..=domain.high / domain.one(), rng)?;
    old.with_values([(choice, whole.checked_mul(domain.one())?)])
}

/// Writes a word of the dictionary in place of a string, or over a part of it.
fn insert_word<'a>(
    old: &Document<'a>,
    dictionary: &Dictionary,
    rng: &mut Rng,
) -> Option<Document<'a>> {
    let (id, alphabet) = any(old.strings(), rng)?;
    let fits = |word: &&[u8]| word.iter().all(|byte| alphabet.contains(byte));
    let word = any(dictionary.words.iter().map(|word| &**word).filter(fits), rng)?;
    let mut text = if rng.one_in(2) { Vec::new() } else { old.characters(id) };
    let start = rng.below(text.len() as u64 + 1) as usize;
    let end = if rng.one_in(2) { start } else { text.len().min(start + word.len()) };
    text.splice(start..end, word.iter().copied());
    let mut edit = old.edit();
    edit.set_string(id, &text);
    edit.finish()
}

/// Gives some strings the text of others, as the names in a list of edges or queries need.
fn reuse_strings<'a>(old: &Document<'a>, _: &Dictionary, rng: &mut Rng) -> Option<Document<'a>> {
    let strings: Vec<_> = old.strings().collect();
    let most = strings.len().checked_sub(2)?;
    let mut edit = old.edit();
    let pool: Vec<_> = (0..=rng.skewed(most as u128)).map(|_| rng.pick(&strings)).collect();
    for _ in 0..=rng.skewed(4 * most as u128) {
        let (from, _) = rng.pick(&pool);
        let mut text = old.characters(from);
        match rng.below(8) {
            0 => text.reverse(),
            1 => text.truncate(1 + rng.below(text.len().max(1) as u64) as usize),
            _ => {}
        }
        edit.set_string(rng.pick(&strings).0, &text);
    }
    edit.finish()
}

/// Copies a run of one field's values to another place. If the two overlap, a period results.
fn copy_values<'a>(old: &Document<'a>, _: &Dictionary, rng: &mut Rng) -> Option<Document<'a>> {
    let members = old.members(Group::Field(any(old.fields(), rng)?));
    let [from, to] = rng.two_below(members.len().max(1) as u64).map(|place| place as usize);
    let mut values: Vec<_> = members.iter().map(|&choice| old.values[choice]).collect();
    let room = members.len().checked_sub(from.max(to) + 1)?;
    for step in 0..=rng.skewed(room as u128) as usize {
        values[to + step] = values[from + step];
    }
    old.with_values(members.into_iter().zip(values))
}

fn redraw_field<'a>(old: &Document<'a>, _: &Dictionary, rng: &mut Rng) -> Option<Document<'a>> {
    let members = old.members(Group::Field(any(old.fields(), rng)?));
    let domain = old.domain(*members.first()?);
    let radius = rng.skewed(domain.high.abs_diff(domain.low));
    old.redrawn(members, radius, rng)
}

/// Multiplies all quantities by one factor, or adds one amount to them. That keeps the ties and the
/// geometry of a small input, and adds the overflows and rounding errors of a large one.
fn enlarge<'a>(old: &Document<'a>, _: &Dictionary, rng: &mut Rng) -> Option<Document<'a>> {
    let members = old.members(Group::Quantities);
    let is_factor = rng.one_in(2);
    let room = |&choice: &Choice| {
        let (high, value) = (old.domain(choice).high, old.values[choice]);
        if is_factor { high.checked_div(value.checked_abs()?) } else { high.checked_sub(value) }
    };
    let most = members.iter().filter_map(room).min().filter(|&most| most > 1)?;
    let amount = if rng.one_in(2) { most } else { 1 + rng.skewed(most as u128 - 1) as i128 };
    let enlarged = if is_factor { i128::saturating_mul } else { i128::saturating_add };
    old.with_values(members.into_iter().map(|at| (at, enlarged(old.values[at], amount))))
}

/// Appends copies of some positions of a dimension, and mostly gives the last one new values.
fn grow<'a>(old: &Document<'a>, _: &Dictionary, rng: &mut Rng) -> Option<Document<'a>> {
    let (id, dimension) = any(old.dimensions().iter().enumerate(), rng)?;
    let first = rng.below(dimension.len.max(1) as u64) as usize;
    let copies = if rng.one_in(3) { dimension.len } else { dimension.step };
    let grown = old.repeating(dimension, first..dimension.len.min(first + copies))?.finish()?;
    let dimension = grown.dimensions().get(id)?;
    let ids = dimension.lists().map(|dependent| dependent.list).chain(dimension.graphs());
    let lists = ids.map(|id| &grown.lists[id]);
    let last = lists.filter(|list| list.len > 0).flat_map(|list| list.choices(list.len - 1));
    let mut changes = Vec::new();
    for choice in last.filter(|&choice| grown.is_in(choice, Group::All)) {
        if !rng.one_in(3) {
            changes.push((choice, grown.any_value(choice, rng)));
        }
    }
    grown.with_values(changes).or(Some(grown))
}
