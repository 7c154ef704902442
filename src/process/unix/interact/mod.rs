//! Runs a solution and an interactor together, and carries what each writes to the other.
//!
//! The pipes go through this process. That records the dialogue, and makes two things certain. A side
//! learns of the other's end only after we have noted it, so we know which ended first. And what is
//! written to a side that has gone is dropped, so nobody dies of SIGPIPE.
//!
//! An interactor often answers a bad query with `-1` and then exits, and the solution often crashes
//! on that answer. Which of them is quicker must not decide the verdict. So the interactor learns of
//! the solution's end only when it waits for more, and if it ends before that, it ended first.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Write};
use std::mem;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::child::{Child, Incoming, LAST_READS, READ_SIZE, await_any};
use super::guard::Guard;
use super::usage::{cpu_time, is_working};
use crate::process::execution::RunOptions;
use crate::process::interaction::{Dialogue, Interaction, Side, Waiting};
use crate::process::{Ending, Execution, Program, ProgramError};

/// A side is kept waiting when the other has so many bytes yet to take. Kattis's pipes hold as many.
const BACKLOG: usize = 1 << 20;

/// How often the sides' CPU times are read.
const ACCOUNTING_INTERVAL: Duration = Duration::from_millis(20);

/// How often to look whether the interactor is waiting, once the solution has ended.
const HOLDING_PAUSE: Duration = Duration::from_micros(250);

/// A side that used no CPU time for this share of the solution's time limit was not working.
const IDLE_SHARE: u32 = 4;

/// The interaction goes on after a side has ended only if the solution exited with 0, or the
/// interactor with `accepting_code`.
pub(in crate::process) fn interact<'a>(
    guard: &'a Guard,
    solution: (&'a Program, RunOptions<'a>),
    interactor: (&'a Program, RunOptions<'a>),
    accepting_code: i32,
) -> Result<Interaction, ProgramError> {
    let start = |side, (program, options): (&'a Program, _), success_code| {
        Party::start(guard, side, program, options, success_code)
            .map_err(|error| program.error(error))
    };
    // In a deadlock both clocks run, and it is the solution's that must run out.
    let (program, mut options) = interactor;
    options.limits.time = options.limits.time.saturating_add(solution.1.limits.time);
    let second = start(Side::Interactor, (program, options), accepting_code)?;
    let mut relay = Relay {
        guard,
        parties: [start(Side::Solution, solution, 0)?, second],
        ended_first: None,
        waiting: None,
        dialogue: Dialogue::default(),
        idle_time: solution.1.limits.time / IDLE_SHARE,
        last_accounting: guard.now(),
    };
    relay.run().map_err(|error| solution.0.error(error))?;
    let [solution, interactor] = relay.parties.map(|it| it.execution.expect("both have ended"));
    let Relay { ended_first, waiting, dialogue, .. } = relay;
    let ended_first = ended_first.expect("both have ended");
    Ok(Interaction { solution, interactor, ended_first, waiting, dialogue })
}

/// One of the two programs.
struct Party<'a> {
    side: Side,
    success_code: i32,
    /// `None` once it has ended. `execution` is `None` until then.
    child: Option<Child<'a>>,
    execution: Option<Execution>,
    stdout: Incoming,
    /// `None` once either end is closed.
    stdin: Option<PipeWriter>,
    /// What the other side has written, and `stdin` had no room for.
    backlog: VecDeque<u8>,
    cpu_time: Duration,
    /// The time that it has waited for the other side's work.
    waited: Duration,
    /// When its CPU time last grew, or it last wrote, moved later by each stall since then.
    last_active: Duration,
}

impl<'a> Party<'a> {
    fn start(
        guard: &'a Guard,
        side: Side,
        program: &'a Program,
        options: RunOptions<'a>,
        success_code: i32,
    ) -> io::Result<Party<'a>> {
        let ((stdout, their_stdout), (their_stdin, stdin)) = (Incoming::new()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&stdin, true)?;
        let child =
            Child::start(&guard.groups, program, options, their_stdin.into(), their_stdout)?;
        Ok(Party {
            side,
            success_code,
            child: Some(child),
            execution: None,
            stdout,
            stdin: Some(stdin),
            backlog: VecDeque::new(),
            cpu_time: Duration::ZERO,
            waited: Duration::ZERO,
            last_active: guard.now(),
        })
    }

    fn events(&self, other: &Party<'_>) -> impl Iterator<Item = PollFd<'_>> + use<'_, 'a> {
        let stdout = self.stdout.event().filter(|_| other.backlog.len() < BACKLOG);
        let stdin = self.stdin.as_ref().filter(|_| !self.backlog.is_empty());
        let stdin = stdin.map(|pipe| PollFd::new(pipe, PollFlags::OUT));
        self.child.iter().flat_map(Child::events).chain(stdout).chain(stdin)
    }

    /// Reads once from its output, and queues that for `other`. Gives the number of bytes.
    fn read_output(
        &mut self,
        other: &mut Party<'_>,
        dialogue: &mut Dialogue,
        buffer: &mut [u8],
    ) -> io::Result<u64> {
        let bytes = self.stdout.read(buffer)?;
        dialogue.add(self.side, bytes);
        if other.stdin.is_some() {
            other.backlog.extend(bytes);
        }
        Ok(bytes.len() as u64)
    }

    /// Writes as much of the backlog as fits.
    fn deliver(&mut self) {
        while let (Some(pipe), (bytes @ [_, ..], _)) = (&mut self.stdin, self.backlog.as_slices()) {
            match pipe.write(bytes) {
                Ok(len) => drop(self.backlog.drain(..len)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                Err(_) => self.stdin = None,
            }
        }
        self.backlog.clear();
    }

    /// Whether it was sent something that it has not read. Only Linux tells a pipe's writer so.
    fn has_unread_input(&self) -> bool {
        let is_filled = |pipe| rustix::io::ioctl_fionread(pipe).is_ok_and(|len| len > 0);
        !self.backlog.is_empty() || self.stdin.as_ref().is_some_and(is_filled)
    }

    fn has_exited(&self) -> bool {
        self.child.as_ref().is_none_or(|child| child.has_exited().unwrap_or(true))
    }

    fn is_working(&self) -> bool {
        self.child.as_ref().is_some_and(|child| is_working(child.leader()))
    }

    /// Reads its CPU time, and gives what it has used since the last call.
    fn update_cpu_time(&mut self, now: Duration) -> Duration {
        let total = self.child.as_ref().map_or(Duration::ZERO, |child| cpu_time(child.leader()));
        let used = total.saturating_sub(self.cpu_time);
        if !used.is_zero() {
            (self.cpu_time, self.last_active) = (total, now);
        }
        used
    }

    /// Whether it was ended for passing a limit.
    fn was_stopped(&self) -> bool {
        let is_own = |ending: &Ending| matches!(ending, Ending::Exited(_) | Ending::Crashed(_));
        self.execution.as_ref().is_some_and(|it| !is_own(&it.ending))
    }

    fn has_failed(&self) -> bool {
        self.execution.as_ref().is_some_and(|it| it.ending.code() != Some(self.success_code))
    }
}

struct Relay<'a> {
    guard: &'a Guard,
    /// The solution, and then the interactor.
    parties: [Party<'a>; 2],
    ended_first: Option<Side>,
    waiting: Option<Waiting>,
    dialogue: Dialogue,
    idle_time: Duration,
    last_accounting: Duration,
}

impl Relay<'_> {
    fn run(&mut self) -> io::Result<()> {
        let buffer = &mut [0; READ_SIZE];
        // The time that this thread was at work or woke late, for which neither side is to blame.
        let mut relaying = Duration::ZERO;
        while let Some(pause) = self.parties.iter().flat_map(|it| &it.child).map(Child::pause).min()
        {
            let [solution, interactor] = &self.parties;
            let is_end_held = self.ended_first.is_none() && !solution.stdout.is_open();
            let pause = if is_end_held { pause.min(HOLDING_PAUSE) } else { pause };
            let due = self.guard.now() + pause;
            await_any(solution.events(interactor).chain(interactor.events(solution)), pause)?;
            let woken = self.guard.now();
            // No line is passed on while the machine stalls, which must not look like a deadlock.
            let delay = woken.saturating_sub(due);
            relaying += delay;
            self.parties.iter_mut().for_each(|party| party.last_active += delay);
            if woken >= self.last_accounting + ACCOUNTING_INTERVAL {
                self.account(woken, relaying);
            }
            for side in [Side::Interactor, Side::Solution] {
                self.step(side, woken, buffer)?;
            }
            relaying += self.guard.now().saturating_sub(woken);
        }
        Ok(())
    }

    /// Takes the time that the other side worked off each side's clock, so that a slow interactor
    /// does not make the solution time out. A side's own CPU time always counts.
    fn account(&mut self, now: Duration, relaying: Duration) {
        let interval = now - mem::replace(&mut self.last_accounting, now);
        let used = self.parties.each_mut().map(|party| party.update_cpu_time(now));
        let is_working = self.parties.each_ref().map(Party::is_working);
        for (own, party) in self.parties.iter_mut().enumerate() {
            // On a busy machine, work takes longer than its CPU time.
            let only_other_works = is_working[1 - own] && !is_working[own];
            party.waited += if only_other_works { interval } else { used[1 - own] };
            if let Some(child) = &mut party.child {
                child.discount_wait(party.waited + relaying, party.cpu_time);
            }
        }
    }

    /// Passes on what one side has written, and ends that side if it has exited, has passed a limit
    /// or is no longer needed.
    fn step(&mut self, side: Side, now: Duration, buffer: &mut [u8]) -> io::Result<()> {
        let [solution, interactor] = &mut self.parties;
        let (party, other) =
            if side == Side::Solution { (solution, interactor) } else { (interactor, solution) };
        if let Some(mut child) = party.child.take() {
            if other.backlog.len() < BACKLOG
                && let len @ 1.. = party.read_output(other, &mut self.dialogue, buffer)?
            {
                child.output_len += len;
                party.last_active = now;
            }
            child.read_stderr(buffer)?;
            let has_exited = child.has_exited()?;
            let idle_since = now.saturating_sub(self.idle_time);
            let leader = child.leader();
            let is_busy = || party.last_active > idle_since || is_working(leader);
            // A solution that closed its output first may be about to fail, and that failure counts.
            let is_unneeded = other.has_failed()
                && (self.ended_first == Some(other.side) || (side == Side::Solution && !is_busy()));
            let stopped = match has_exited {
                true => None,
                false => child.exceeded().or(is_unneeded.then_some(Ending::Cancelled)),
            };
            if side == Side::Solution && stopped == Some(Ending::TimedOut) {
                self.waiting = who_waits(party, is_busy(), other, idle_since);
            }
            if has_exited || stopped.is_some() {
                let dialogue = &mut self.dialogue;
                let read_rest = |buffer: &mut [u8]| {
                    (0..LAST_READS).map(|_| party.read_output(other, dialogue, buffer)).sum()
                };
                party.execution = Some(child.finish(stopped, buffer, read_rest)?);
                party.stdout.close();
                party.stdin = None;
            } else {
                party.child = Some(child);
            }
        }
        other.deliver();
        if !party.stdout.is_open() {
            // An interactor that has just exited is not at work either, but it was not waiting.
            let is_waiting = || !other.is_working() && !other.has_exited();
            let has_ended = || match side {
                Side::Solution => party.was_stopped() || is_waiting(),
                Side::Interactor => party.child.is_none(),
            };
            if self.ended_first.is_none() && has_ended() {
                self.ended_first = Some(side);
            }
            if (side == Side::Interactor || self.ended_first.is_some()) && other.backlog.is_empty()
            {
                other.stdin = None;
            }
        }
        Ok(())
    }
}

/// Which side was waiting when the solution timed out.
/// The interactor is idle if it has not been active since `idle_since`.
fn who_waits(
    solution: &Party<'_>,
    is_solution_busy: bool,
    interactor: &Party<'_>,
    idle_since: Duration,
) -> Option<Waiting> {
    // Elsewhere the CPU time of a running program is not known.
    if !cfg!(target_os = "linux")
        || interactor.child.is_none()
        || interactor.last_active > idle_since
    {
        None
    } else if is_solution_busy || solution.has_unread_input() {
        Some(Waiting::Interactor)
    } else if interactor.has_unread_input() {
        Some(Waiting::Solution)
    } else {
        Some(Waiting::Both)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests;
