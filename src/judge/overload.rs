//! Tells a program that is too slow from one that a busy machine has slowed down.

use std::time::Duration;

use crate::process::{Ending, Execution, Usage};

/// With this share of a processor, a busy machine has made no more difference to a run than two runs on
/// a quiet one differ by.
const FULL_SHARE: f64 = 0.97;

/// With less than this share, a program is asleep, unless it was seen to wait for a processor.
const IDLE_SHARE: f64 = 0.04;

/// How much of its wall time a run spent on a processor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Activity {
    /// Nearly all, so nothing else can have caused a time-out.
    Busy,
    Partial,
    /// Nearly none, and it asked for no more.
    Idle,
}

impl Activity {
    pub fn of(usage: &Usage) -> Activity {
        match cpu_share(usage) {
            FULL_SHARE.. => Activity::Busy,
            IDLE_SHARE.. => Activity::Partial,
            _ if usage.was_runnable => Activity::Partial,
            _ => Activity::Idle,
        }
    }
}

fn cpu_share(usage: &Usage) -> f64 {
    usage.cpu_time.unwrap_or_default().div_duration_f64(usage.wall_time)
}

/// On a busy machine a program gets only a share of a processor. If it timed out that way, it runs
/// again with the wall time that it needs at that share, and its CPU time decides.
///
/// In a dialogue, every line waits for the other side to get a processor. The share can then be as
/// low as a sleeping program's, so `was_talking` tells the two apart.
pub(super) fn allowing_for_load<T, E>(
    limit: Duration,
    execute: impl Fn(Duration) -> Result<(Execution, T), E>,
    was_talking: impl Fn(&T) -> bool,
) -> Result<(Execution, T), E> {
    let (first, rest) = execute(limit)?;
    let may_be_starved = match Activity::of(&first.usage) {
        Activity::Busy => false,
        Activity::Partial => true,
        Activity::Idle => was_talking(&rest),
    };
    if first.ending != Ending::TimedOut || !may_be_starved {
        return Ok((first, rest));
    }
    let share = cpu_share(&first.usage);
    let (second, second_rest) = execute(limit.mul_f64(1.25 / share.max(IDLE_SHARE)))?;
    // The share of a program that works briefly and then sleeps falls with time.
    let has_kept_on = was_talking(&rest) || cpu_share(&second.usage) >= share / 2.0;
    Ok(match second.ending {
        Ending::Cancelled | Ending::TimedOut => (second, second_rest),
        _ if has_kept_on && second.usage.cpu_time <= Some(limit) => (second, second_rest),
        // The first run's CPU time is below the limit, and would not show why it is a time-out.
        _ if has_kept_on => (Execution { usage: second.usage, ..first }, rest),
        _ => (first, rest),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::process::{Data, ErrorTail};

    /// With a limit of a second. The program gets so many hundredths of a processor, and then ends
    /// after the wall time that is `needed`.
    fn judged(percent: u32, needed: Duration, was_runnable: bool) -> Execution {
        let execute = |limit: Duration| {
            let wall_time = limit.min(needed);
            let execution = Execution {
                ending: if limit < needed { Ending::TimedOut } else { Ending::Exited(0) },
                stdout: Data::default(),
                stderr: ErrorTail::default(),
                usage: Usage {
                    wall_time,
                    cpu_time: Some(wall_time * percent / 100),
                    peak_memory: None,
                    was_runnable,
                },
                has_read_input: true,
            };
            Ok::<_, ()>((execution, ()))
        };
        allowing_for_load(Duration::from_secs(1), execute, |()| false).unwrap().0
    }

    #[test]
    fn a_program_that_waits_for_a_core_is_not_taken_for_asleep() {
        let needed = Duration::from_secs(3);
        assert_eq!(judged(1, needed, true).ending, Ending::Exited(0));
        assert_eq!(judged(1, needed, false).ending, Ending::TimedOut);
    }

    #[test]
    fn a_slightly_busy_machine_causes_no_time_out() {
        assert_eq!(judged(91, Duration::from_millis(1050), true).ending, Ending::Exited(0));
    }

    #[test]
    fn a_time_out_shows_the_cpu_time_that_decided() {
        let Execution { ending, usage, .. } = judged(50, Duration::from_millis(2200), true);
        assert_eq!((ending, usage.cpu_time), (Ending::TimedOut, Some(Duration::from_millis(1100))));
    }
}
