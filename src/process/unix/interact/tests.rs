//! Each side is a shell script. The interactor accepts with 42 and refuses with 43.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use crate::process::interaction::{Interaction, Side, Waiting};
use crate::process::{Ending, Limits, OnSignal, Program, Supervisor};

const ASKER: &str = "echo 3; read answer || exit 43; [ $answer = 9 ] && exit 42; exit 43";

/// Only a hang takes this long, even on a busy machine.
const LONG: Duration = Duration::from_secs(120);

/// A limit that is meant to be reached. It leaves a busy machine time to start both shells.
const SHORT: Duration = Duration::from_secs(3);

/// Runs the two scripts, and checks that every process that wrote its id to `pids` is gone.
fn interact(solution: &str, interactor: &str, time: Duration) -> Interaction {
    // It is never dropped, since that would kill the runs of the other tests.
    static SUPERVISOR: LazyLock<Supervisor> =
        LazyLock::new(|| Supervisor::new(OnSignal::Exit).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let [solution, interactor] = [solution, interactor].map(|script| {
        let script = format!("cd \"$0\"; echo $$ >>pids; {script}");
        let arguments = vec!["-c".into(), script.into(), folder.path().into()];
        Program::at("/bin/sh").with_arguments(arguments)
    });
    let limits = Limits { time, output: 4 << 20, memory: None };
    let interaction =
        SUPERVISOR.interact((&solution, limits), (&interactor, limits), 42, &|| false);
    let pids = fs::read_to_string(folder.path().join("pids")).unwrap();
    assert!(pids.lines().all(|pid| !Path::new("/proc").join(pid).exists()), "{pids}");
    interaction.unwrap()
}

/// The endings of the solution and the interactor, and the side that ended first.
fn endings(it: &Interaction) -> (Ending, Ending, Side) {
    (it.solution.ending.clone(), it.interactor.ending.clone(), it.ended_first)
}

#[test]
fn each_side_reads_what_the_other_writes() {
    let it = interact("sleep 600 & echo $! >>pids; read n; echo $((n * n))", ASKER, LONG);
    assert_eq!((it.solution.ending.code(), it.interactor.ending.code()), (Some(0), Some(42)));
    assert_eq!(it.dialogue.to_string(), "< 3\n> 9");
}

#[test]
fn a_missing_flush_is_a_deadlock() {
    // `sed` keeps its output until its input ends.
    let it = interact("sed s/3/9/", ASKER, SHORT);
    // The interactor may see the end of its input before it is stopped. The side that ended first
    // decides the verdict either way.
    let (solution, interactor, first) = endings(&it);
    assert_eq!((solution, first), (Ending::TimedOut, Side::Solution));
    assert!(matches!(interactor, Ending::Cancelled | Ending::Exited(43)), "{interactor:?}");
    assert_eq!(it.waiting, Some(Waiting::Both));
    assert_eq!(it.dialogue.to_string(), "< 3");
}

#[test]
fn a_time_out_says_who_waited() {
    for (solution, interactor, waiting) in [
        ("read n; while :; do :; done", ASKER, Waiting::Interactor),
        ("exec sleep 600", ASKER, Waiting::Interactor),
        ("echo 1; read n", "exec sleep 600", Waiting::Solution),
    ] {
        let it = interact(solution, interactor, SHORT);
        assert_eq!((it.solution.ending, it.waiting), (Ending::TimedOut, Some(waiting)));
    }
}

#[test]
fn an_interactor_that_never_stops_working_runs_out_of_its_own_time() {
    let it = interact("read n", "while :; do :; done", SHORT / 3);
    assert_eq!((it.interactor.ending, it.ended_first), (Ending::TimedOut, Side::Interactor));
    assert_ne!(it.solution.ending, Ending::TimedOut);
}

#[test]
fn a_solution_that_exits_early_is_the_end_of_the_interactors_input() {
    let it = interact("true", ASKER, LONG);
    assert_eq!(endings(&it), (Ending::Exited(0), Ending::Exited(43), Side::Solution));
    let it = interact("read n; exit 7", ASKER, LONG);
    assert_eq!((it.solution.ending, it.ended_first), (Ending::Exited(7), Side::Solution));
}

#[test]
fn a_solution_is_not_waited_for_once_it_is_refused() {
    let it = interact("read n; echo 8; exec sleep 600", ASKER, LONG);
    assert_eq!(endings(&it), (Ending::Cancelled, Ending::Exited(43), Side::Interactor));
}

#[test]
fn a_refusal_comes_before_the_crash_that_it_causes() {
    let slow_to_exit = "echo -1; while [ $((i += 1)) -lt 50000 ]; do :; done; exit 43";
    let it = interact("read n; kill -SEGV $$", slow_to_exit, LONG);
    assert_eq!((it.interactor.ending, it.ended_first), (Ending::Exited(43), Side::Interactor));
}

#[test]
fn an_accepted_solution_must_still_end_well() {
    let it = interact("read n; echo 9; read more; exit 7", ASKER, LONG);
    assert_eq!(endings(&it), (Ending::Exited(7), Ending::Exited(42), Side::Interactor));
}

#[test]
fn a_flood_from_either_side_is_cut_off() {
    let it = interact("exec yes", "exec cat >/dev/null", LONG);
    assert_eq!((it.solution.ending, it.ended_first), (Ending::Flooded, Side::Solution));
    let it = interact("exec cat 3>&1 >/dev/null", "exec yes", LONG);
    assert_eq!((it.interactor.ending, it.ended_first), (Ending::Flooded, Side::Interactor));
    assert!(it.dialogue.to_string().len() < 200);
    // Nobody reads this one, and the writer must not die of that. It waits until the interactor has
    // been reaped, since a flood can take less time than an exit on a busy machine.
    let late_flood = "read pid; while [ -e /proc/$pid ]; do sleep 0.01; done; exec yes";
    let it = interact(late_flood, "echo $$; exit 42", LONG);
    assert_eq!(endings(&it), (Ending::Flooded, Ending::Exited(42), Side::Interactor));
}

#[test]
fn a_closed_pipe_kills_nobody_and_is_not_waited_on() {
    let it = interact("exec <&-; echo 9", "read n; seq 100000 || exit 3; exit 42", LONG);
    assert_eq!((it.solution.ending.code(), it.interactor.ending.code()), (Some(0), Some(42)));
    let it = interact("exec >&-; cat >/dev/null", ASKER, LONG);
    assert_eq!(endings(&it), (Ending::Exited(0), Ending::Exited(43), Side::Solution));
    let it = interact("exec >&-; exec sleep 600", ASKER, 2 * SHORT);
    assert_eq!(endings(&it), (Ending::Cancelled, Ending::Exited(43), Side::Solution));
}
