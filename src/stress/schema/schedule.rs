//! Says which technique makes the input of each run.
//!
//! Most bugs show on small inputs, which are also quick to run, and a few only at the bounds. So
//! large runs are spread among the small ones, closely at first and then further apart. However
//! early a slow program's time runs out, the search has then tried both. No clock decides this, so
//! a seed gives the same inputs on every machine.

/// The first runs are tiny, so that a plain bug is found before a brute force can time out.
pub(super) const WARM_UP: u64 = 16;

/// An input of about this many bytes takes as long as the start of the programs.
const BYTES_PER_START: u64 = 32 << 10;

/// Large runs come in pairs. Other runs can get only a little ahead of a slow one, so a large run
/// on its own would leave a second core idle.
const PAIR: u64 = 2;

/// How far apart the first two pairs are, and by what factor that grows.
const FIRST_GAP: u64 = 4;
const GAP_GROWTH: u64 = 4;

/// The least and the most that the gap grows to. Between those, the length of the largest input
/// decides, so that large and small runs get about equal shares of the time.
const MIN_GAP: u64 = 8;
const MAX_GAP: u64 = 256;

/// The ways to make a small input. The benchmark of bugs leaves each out in turn, to show its gain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Technique {
    /// The next of the tiniest inputs.
    Enumerate,
    /// The next corner that has the least sizes.
    Corner,
    Draw,
    /// Draws an input whose sizes are a literal of the dictionary.
    LiteralSize,
    /// Many small cases in one input.
    ManyCases,
    /// Mutates an input that was just drawn.
    MutateFresh,
    /// Mutates a test, or an input that was kept.
    MutateKept,
    /// An input whose follow-ups change one number, to find where the output changes.
    Bisect,
}

/// The small runs go round this cycle. One whose technique does not apply draws its input.
#[rustfmt::skip]
const CYCLE: &[Technique] = {
    use Technique::{Bisect, Corner, Draw, Enumerate, LiteralSize, ManyCases, MutateFresh, MutateKept};
    &[
        Draw, Enumerate, MutateKept, ManyCases, MutateFresh, MutateKept, Draw, Enumerate,
        MutateKept, Corner, MutateFresh, MutateKept, Draw, ManyCases, MutateKept, Corner,
        Draw, Enumerate, MutateKept, ManyCases, MutateFresh, MutateKept, Draw, Enumerate,
        MutateKept, LiteralSize, MutateFresh, MutateKept, Draw, ManyCases, MutateKept, Bisect,
    ]
};

/// What one run is to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    /// So many large runs come before it.
    Large(u64),
    /// So many runs of this technique come before it.
    Small(Technique, u64),
}

#[derive(Clone, Copy)]
pub(super) struct Schedule {
    first_large: u64,
    /// So many large runs are enough for all corners, and the random inputs between them.
    corner_runs: u64,
    /// How far apart those pairs are at most.
    corner_gap: u64,
    /// Without cases, enumeration gets the runs of [`Technique::ManyCases`].
    has_cases: bool,
}

impl Schedule {
    /// If the number of `runs` is known, the large ones are close enough for all the `corners`.
    pub fn new(runs: Option<u64>, corners: usize, largest_input: u64, has_cases: bool) -> Schedule {
        let runs = runs.unwrap_or(u64::MAX);
        let by_cost = (PAIR * (largest_input / BYTES_PER_START)).clamp(MIN_GAP, MAX_GAP);
        let corner_runs = 2 * corners as u64 + 1;
        let corner_gap = by_cost.min(runs / corner_runs.div_ceil(PAIR)).max(FIRST_GAP);
        Schedule { first_large: WARM_UP.min(runs / 4), corner_runs, corner_gap, has_cases }
    }

    /// How far apart the pairs may be after so many large runs. A short input can be slow too, so
    /// after the corners they spread out once more.
    fn widest_gap(self, large: u64) -> u64 {
        let growth = if large < self.corner_runs { 1 } else { GAP_GROWTH };
        MAX_GAP.min(growth * self.corner_gap)
    }

    /// `run` counts from 0.
    pub fn slot(self, run: u64) -> Slot {
        // Steps from pair to pair until the gap stops growing. `large` counts the large runs before
        // the pair at `place`.
        let (mut large, mut place, mut gap) = (0, self.first_large, FIRST_GAP);
        while gap < self.widest_gap(u64::MAX) && place + gap <= run {
            (large, place) = (large + PAIR, place + gap);
            gap = self.widest_gap(large).min(GAP_GROWTH * gap);
        }
        let small = match run.checked_sub(place).map(|past| (past / gap, past % gap)) {
            None => run,
            Some((pairs, at @ ..PAIR)) => return Slot::Large(large + PAIR * pairs + at),
            Some((pairs, _)) => run - (large + PAIR * (pairs + 1)),
        };
        let (rounds, at) = (small / CYCLE.len() as u64, (small % CYCLE.len() as u64) as usize);
        let technique = |at: usize| match CYCLE[at] {
            Technique::ManyCases if !self.has_cases => Technique::Enumerate,
            technique => technique,
        };
        let uses = |end| (0..end).filter(|&other| technique(other) == technique(at)).count() as u64;
        Slot::Small(technique(at), rounds * uses(CYCLE.len()) + uses(at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_run_is_numbered_without_gaps() {
        for (runs, largest_input) in [(Some(1), 0), (Some(50), 1 << 30), (None, 0), (None, 1 << 30)]
        {
            let schedule = Schedule::new(runs, 30, largest_input, runs.is_some());
            let (mut large, mut small) = (0, [0; CYCLE.len()]);
            for run in 0..3000 {
                let (next, number) = match schedule.slot(run) {
                    Slot::Large(number) => (&mut large, number),
                    Slot::Small(technique, number) => (&mut small[technique as usize], number),
                };
                assert_eq!(number, *next, "run {run}");
                *next += 1;
            }
        }
    }

    #[test]
    fn a_few_dozen_runs_reach_the_bounds() {
        let schedule = Schedule::new(None, 100, 1 << 30, true);
        assert!((0..36).filter(|&run| matches!(schedule.slot(run), Slot::Large(_))).count() >= 4);
    }
}
