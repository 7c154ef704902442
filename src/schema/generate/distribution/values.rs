//! Chooses the pattern that a name's values follow within one case.

use super::pattern::{Layout, Marker, Pattern, Window};
use super::profile::{End, Outlier, Values};
use super::shape::Shape;
use super::{Distribution, values};
use crate::base::number::power_of_ten;
use crate::base::rng::Rng;
use crate::schema::bounds::Bounds;
use crate::schema::generate::solver::role::{StepInfo, StepRole};

impl Distribution {
    /// The pattern of a number, a word or the alternatives of a loop. `uses_index` tells an array
    /// such as `p[i=2..n]=1..i-1`, whose pattern is the shape of a tree.
    pub fn pattern(
        self,
        info: &StepInfo,
        range: Bounds,
        places: u8,
        uses_index: bool,
        rng: &mut Rng,
    ) -> Pattern {
        if self.values == Values::Mixed {
            return self.for_one_name(rng).pattern(info, range, places, uses_index, rng);
        }
        let is_own = self.profile.values == Values::Any && rng.one_in(4);
        let (role, values) =
            (&info.role, if is_own { values(self.profile, rng) } else { self.values });
        let mut shared = Rng::new(self.seed, if rng.one_in(4) { rng.word() } else { 0 });
        let values = match values {
            Values::Alternating(first)
                if (first == End::Low) == info.values_before.is_multiple_of(2) =>
            {
                Values::Least
            }
            Values::Alone(before, _) if before != info.values_before => Values::Zero,
            Values::Alone(_, End::Low) => Values::Least,
            values => values,
        };
        let is_end = values.is_fixed();
        let interval = self.interval_window(info, values, range, rng);
        let window = match (role, self.shape()) {
            (_, Some(Shape::Twins)) => Window::at(rng.between(range), 1),
            (_, Some(_)) if values == Values::Wide && !uses_index => Window::ALL,
            (_, Some(Shape::Path)) if uses_index => Window::at(i128::MAX, 0),
            (_, Some(Shape::Star)) if uses_index => Window::at(i128::MIN, 0),
            (_, Some(Shape::Binary)) if uses_index => Window { center: None, radius: 0 },

            (StepRole::Position, None)
                if !is_end && !matches!(values, Values::ShortIntervals | Values::LongIntervals) =>
            {
                position_window(uses_index, rng)
            }
            (StepRole::Position | StepRole::Choice, _) if !is_end => Window::ALL,
            _ if matches!(values, Values::Scaled(_)) => window(values, range, rng),
            _ => window(values, range, &mut shared),
        };
        let layout = match (role, self.shape()) {
            (_, Some(shape)) => layout_of(shape, rng),
            _ if is_end || interval.is_some() => end_layout(values),
            (StepRole::Choice, _) => choice_layout(rng),
            (StepRole::Position, _) if rng.one_in(4) => Layout::OftenEnds,
            _ if values == Values::Extreme => extreme_layout(rng),
            _ if matches!(values, Values::Scaled(_)) && rng.one_in(4) => Layout::Skewed,
            _ => number_layout(rng),
        };
        let mut pattern = Pattern::new(interval.unwrap_or(window), layout, shared.word());
        pattern.keeps_key = rng.one_in(4);
        pattern.spans_rows = match layout {
            Layout::Outlier(..) | Layout::Twins => true,
            Layout::Rising | Layout::Falling | Layout::Pool(_) | Layout::Spike => {
                self.shape().is_some() || rng.one_in(3)
            }
            _ => false,
        };
        let same_place = Marker::At(rng.word());
        pattern.marker = match layout {
            // Rows can only be compared if they have their marker in the same place.
            Layout::Outlier(..) => Marker::At(0),
            Layout::Twins | Layout::Spike => same_place,
            _ if is_end => Marker::FirstOrLast,
            _ if self.shape().is_some() => Marker::Anywhere,
            _ => rng.pick(&[Marker::Anywhere, Marker::Anywhere, Marker::FirstOrLast, same_place]),
        };
        if self.shape().is_none()
            && !is_end
            && interval.is_none()
            && matches!(role, StepRole::Value)
        {
            pattern.stride = stride(values, range, places, &mut shared);
        }
        pattern
    }

    /// What [`Values::Mixed`] means for one name.
    fn for_one_name(self, rng: &mut Rng) -> Distribution {
        use Values::{Greatest, Large, Least, Wide};
        let values = rng.weighted(&[(3, Least), (2, Greatest), (2, Large), (2, Wide)]);
        Distribution { values, seed: rng.word(), ..self }
    }

    /// The window of an end of an interval, if the intervals are to be short or long. Left alone,
    /// `l=1..n r=l..n` would give only middling ones.
    fn interval_window(
        self,
        info: &StepInfo,
        values: Values,
        range: Bounds,
        rng: &mut Rng,
    ) -> Option<Window> {
        let longest_at =
            info.longest_at.filter(|_| self.shape().is_none() && !values.is_fixed())?;
        let any = rng.skewed(range.width());
        // Both ends must make the same choice, so it comes from the seed that they share.
        let (end, radius) = match (values, Rng::new(self.seed, 2).below(16)) {
            (Values::ShortIntervals, _) => (info.shortest_at?, 2),
            (Values::LongIntervals, _) => (longest_at, 2),
            (_, 0..4) => (info.shortest_at?, rng.pick(&[0, 1, 3, 10, any])),
            (_, 4) => (longest_at, rng.pick(&[0, 1, any])),
            _ => return None,
        };
        Some(Window::at_end(end, radius))
    }

    /// The pattern of the ranks of a string's letters, of which there are `letters`.
    pub fn letter_pattern(self, letters: usize, rng: &mut Rng) -> Pattern {
        if self.values == Values::Mixed {
            return self.for_one_name(rng).letter_pattern(letters, rng);
        }
        let mut shared = Rng::new(self.seed, 1);
        let few = Window::at(0, shared.pick(&[1, 1, 2]));
        if self.shape().is_none() && !self.values.is_fixed() && letters > 2 && shared.one_in(3) {
            // Swarm testing: all strings of the case leave out the same letters, so that the few
            // others often meet.
            let layout = Layout::Pool(2 + shared.skewed(6) as u8);
            let mut pattern = Pattern::new(Window::ALL, layout, shared.word());
            pattern.keeps_key = true;
            return pattern;
        }
        let window = match self.values {
            Values::Letter(rank) => Window::at(rank.into(), 0),
            values if values.is_fixed() => end_window(values),
            _ if self.shape().is_some() || letters <= 6 && !shared.one_in(4) => Window::ALL,
            Values::Narrow => few,
            Values::UpTo(_) | Values::Scaled(_) => shared.pick(&[few, Window::ALL]),
            _ => shared.pick(&[few, Window::at(i128::MAX, 1), Window::ALL, Window::ALL]),
        };
        let layout = self.shape().map(|shape| layout_of(shape, rng));
        let layout =
            layout.or(matches!(self.values, Values::Outlier(_)).then(|| end_layout(self.values)));
        let mut pattern =
            Pattern::new(window, layout.unwrap_or_else(|| letter_layout(rng)), shared.word());
        pattern.keeps_key = rng.one_in(3);
        pattern
    }

    pub fn reuses_strings(self) -> bool {
        self.values == Values::Reused
    }

    /// Whether a string is drawn anew, although earlier ones are being reused. In half of all cases only
    /// the first token brings new ones, as where a list of names comes before the edges.
    pub fn wants_new_string(self, is_first_token: bool, rng: &mut Rng) -> bool {
        let mut shared = Rng::new(self.seed, 3);
        let (has_list, uses) = (shared.one_in(2), 2 + shared.skewed(1000) as u64);
        if has_list { is_first_token } else { rng.one_in(uses) }
    }

    /// The pattern of a loop's alternatives. A corner has them all, since a solution that gets
    /// only updates prints nothing. `has_state` tells a loop with a `let`, such as the operations on
    /// a stack. There a rising or falling shape puts them in phases, which makes the stack deepest.
    pub fn branch_pattern(self, has_state: bool, rng: &mut Rng) -> Pattern {
        let layout = match self.shape() {
            Some(shape @ (Shape::Rising | Shape::Falling)) if has_state => layout_of(shape, rng),
            None if !self.is_corner() => choice_layout(rng),
            _ => Layout::Uniform,
        };
        Pattern::new(Window::ALL, layout, 0)
    }
}

fn window(values: Values, range: Bounds, rng: &mut Rng) -> Window {
    let radius = match values {
        _ if values.is_fixed() => return end_window(values),
        Values::Narrow => rng.pick(&[1, 1, 2, 2, 3, 4, 6, 9]),
        Values::UpTo(radius) => radius,
        Values::Scaled(most) if rng.one_in(3) => rng.up_to(most.min(4)),
        Values::Scaled(most) => rng.skewed(range.width().min(most)),
        Values::Large => {
            let radius = rng.pick(&[0, 3, range.width() / 64, range.width() / 4]);
            let is_low = range.low.unsigned_abs() > range.high.unsigned_abs() / 2 && range.low < 0;
            let is_low = is_low && (range.high <= 0 || rng.one_in(2));
            return Window::at(if is_low { i128::MIN } else { i128::MAX }, radius);
        }
        _ if range.low < 0 && rng.one_in(8) => {
            return Window::at(rng.pick(&[i128::MIN, i128::MAX]), range.width() / 2);
        }
        _ => return Window::ALL,
    };
    // Solutions often assume that some value is positive, or that none is 0.
    let half = radius / 2 + 1;
    let center = (half.min(i128::MAX as u128 - 1) + 1) as i128;
    let one_sided = [(1, Window::at(center, half)), (1, Window::at(-center, half))];
    let window = rng.weighted(&[(6, Window::at(0, radius)), one_sided[0], one_sided[1]]);
    if range.low < 0 && range.high > 0 { window } else { Window::at(0, radius) }
}

/// For a corner's values.
fn end_window(values: Values) -> Window {
    let (end, radius) = match values {
        Values::Outlier(Outlier { is_far: true, .. }) => return Window::ALL,
        Values::NextTo(end) | Values::Outlier(Outlier { usual: end, .. }) => (end, 1),
        Values::Zero => return Window::at(0, 0),
        Values::Least => (End::Low, 0),
        _ => (End::High, 0),
    };
    Window::at_end(end, radius)
}

fn end_layout(values: Values) -> Layout {
    match values {
        Values::Outlier(Outlier { usual, place, .. }) => Layout::Outlier(usual, place),
        _ => Layout::Uniform,
    }
}

fn position_window(uses_index: bool, rng: &mut Rng) -> Window {
    let radius = rng.pick(&[0, 0, 1, 3, 10]);
    let [low, high] = [i128::MIN, i128::MAX].map(|end| Window::at(end, radius));
    let all = if uses_index { 3 } else { 12 };
    rng.weighted(&[(all, Window::ALL), (2, low), (2, high), (1, Window { center: None, radius })])
}

/// What all values are to be multiples of. That gives whole numbers and halves among decimals, and
/// now and then a common divisor among integers.
fn stride(values: Values, range: Bounds, places: u8, rng: &mut Rng) -> i128 {
    let unit = i128::from(power_of_ten(places));
    match values {
        Values::Narrow | Values::UpTo(_) | Values::Scaled(_) if places > 0 => {
            rng.pick(&[unit, unit, unit / 2, unit / 10, 1])
        }
        Values::Wide if rng.one_in(16) => 2 + rng.skewed(range.width().isqrt()) as i128,
        _ => 1,
    }
}

fn layout_of(shape: Shape, rng: &mut Rng) -> Layout {
    match shape {
        Shape::Rising => Layout::Rising,
        Shape::Falling => Layout::Falling,
        Shape::Equal => Layout::Pool(1),
        Shape::Extreme => Layout::Ends(rng.pick(&[4, 32, 32, 60])),
        Shape::Ties => Layout::Pool(rng.pick(&[2, 3, 4])),
        Shape::Twins => Layout::Twins,
        Shape::Spike => Layout::Spike,
        Shape::Periodic => Layout::Periodic,
        Shape::Palindrome => Layout::Palindrome,
        Shape::Random
        | Shape::Path
        | Shape::Star
        | Shape::Caterpillar
        | Shape::Binary
        | Shape::Sparse
        | Shape::Dense
        | Shape::Cycle
        | Shape::Components => Layout::Uniform,
    }
}

fn number_layout(rng: &mut Rng) -> Layout {
    if rng.below(8) < 5 {
        return Layout::Uniform;
    }
    let pool = Layout::Pool(2 + rng.skewed(100) as u8);
    rng.weighted(&[
        (3, Layout::Rising),
        (3, Layout::Falling),
        (1, Layout::Peak),
        (2, Layout::Pool(1)),
        (3, pool),
        (1, Layout::Periodic),
        (1, Layout::Runs),
        (1, Layout::Palindrome),
        (2, Layout::Spike),
        (2, Layout::Skewed),
        (1, Layout::OftenEnds),
    ])
}

fn extreme_layout(rng: &mut Rng) -> Layout {
    let ends = layout_of(Shape::Extreme, rng);
    rng.pick(&[ends, ends, Layout::Boundaries, Layout::OftenEnds])
}

fn choice_layout(rng: &mut Rng) -> Layout {
    use Layout::{Falling, Periodic, Pool, Rising, Runs, Skewed, Spike, Uniform};
    let skewed = [(2, Pool(8)), (1, Skewed), (1, Spike)];
    let in_phases = [(1, Rising), (1, Falling), (1, Runs), (1, Periodic)];
    match rng.below(8) {
        0 => rng.weighted(&skewed),
        1 | 2 => rng.weighted(&in_phases),
        // Swarm testing: some choices are left out altogether.
        3 => Pool(rng.pick(&[2, 2, 3, 4])),
        _ => Uniform,
    }
}

fn letter_layout(rng: &mut Rng) -> Layout {
    let sparse = Layout::Ends(rng.pick(&[2, 8, 16, 48, 56, 62]));
    rng.weighted(&[
        (12, Layout::Uniform),
        (4, sparse),
        (1, Layout::Skewed),
        (3, Layout::Pool(1)),
        (4, Layout::Periodic),
        (3, Layout::Palindrome),
        (2, Layout::Spike),
        (2, Layout::Runs),
        (1, Layout::Shared),
        (1, Layout::Rising),
        (1, Layout::Falling),
        (1, Layout::Fibonacci),
        (1, Layout::ThueMorse),
        (1, Layout::Brackets),
    ])
}
