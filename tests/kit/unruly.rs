//! `stress` copes with programs that misbehave, and leaves no process behind.

use std::io::{self, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::common::{Folder, Outcome, Run, Running, casemill, wait_until};

/// With a step of 1 the answer is always 1, so a shell script can be right.
const EASY: &str = "dima --k 1 --seed 1";

fn stress_script(folder: &Folder, options: &str, script: &str) -> Outcome {
    folder.stress(&format!("{EASY} {options}"), &["sh", "-c", script])
}

/// The scripts write the id of each process that they start to `pids`.
#[track_caller]
fn assert_all_gone(folder: &Folder) {
    let pids = folder.read("pids");
    let alive: Vec<_> = pids.lines().filter(|pid| Path::new("/proc").join(pid).exists()).collect();
    assert!(!pids.is_empty() && alive.is_empty(), "{alive:?} of {pids:?}");
}

#[test]
fn a_hang_is_a_time_out_even_with_its_pipes_closed() {
    for script in ["exec sleep 600", "exec sleep 600 >&- 2>&-", "exec yes >&2", "kill -STOP $$"] {
        let mut command = casemill("stress roy --seed 1 --timeout 0.2 --shrink-time 600 -- sh -c");
        let outcome = command.arg(script).run().expect(1, "time-out: still running after 200ms");
        assert_eq!(outcome.section("input"), "1\n0");
        assert!(outcome.stdout.len() < 1000);
    }
}

#[test]
fn an_input_that_timed_out_only_beside_other_jobs_is_still_judged() {
    let line = format!("stress {EASY} --runs 1 --size 1 --jobs 2 --timeout 2 -- sh -c");
    let script = "mkdir once && exec sleep 600; echo 2";
    let folder = Folder::new();
    let outcome = folder.command(&line).arg(script).run();
    outcome.expect(1, "but not alone").expect(1, "wrong answer");
}

#[test]
fn a_crash_is_told_with_its_signal_and_last_words() {
    let folder = Folder::new();
    let outcome =
        stress_script(&folder, "", r"seq 5000 >&2; printf '\033[2Jbye' >&2; kill -SEGV $$");
    let outcome =
        outcome.expect(1, "crash: signal 11 (SIGSEGV)").expect(1, "4999\n5000\n\\u{1b}[2Jbye\n");
    assert!(outcome.stdout.len() < 1000);
    stress_script(&folder, "", "echo 1; exit 7").expect(1, "crash: exit status 7");
}

#[test]
fn a_flood_of_output_is_cut_off() {
    for script in ["exec yes", "exec cat /dev/zero"] {
        let outcome =
            stress_script(&Folder::new(), "", script).expect(1, "flood of output: more than ");
        assert!(
            outcome.section("input") == "1 1\n1" && outcome.stdout.len() < 1500,
            "{}",
            outcome.stdout
        );
    }
}

#[test]
fn much_on_standard_error_is_no_failure() {
    stress_script(&Folder::new(), "--runs 3", "read n; head -c 20000000 /dev/zero >&2; echo 1")
        .expect(0, "ok");
}

#[test]
fn input_need_not_be_read_to_its_end() {
    stress_script(&Folder::new(), "--runs 20 --size 100000", "read n; echo 1").expect(0, "ok");
    stress_script(&Folder::new(), "--runs 20", "true").expect(1, "found no more answers");
}

#[test]
fn a_child_that_holds_the_pipe_is_not_waited_for_and_is_killed() {
    let folder = Folder::new();
    stress_script(&folder, "--runs 20", "read n; sleep 600 & echo $! >>pids; echo 1")
        .expect(0, "ok");
    assert_all_gone(&folder);
}

#[test]
fn a_child_that_leaves_the_group_is_killed_too() {
    let folder = Folder::new();
    let script = "setsid sh -c 'sleep 600 & echo $! >>pids; echo $$ >>pids; : >ready$0; wait' $$ &
                  until [ -e ready$$ ]; do sleep 0.01; done; read n; echo 1";
    stress_script(&folder, "--runs 5", script).expect(0, "ok");
    assert_all_gone(&folder);
}

#[test]
fn a_process_that_stress_did_not_start_is_left_alone() {
    // The reader of the pipe becomes casemill's child by way of `exec`.
    let folder = Folder::new();
    let script = "mkfifo pipe; setsid cat pipe &
                  exec casemill stress dima --k 1 --runs 3 --timeout 120 -- sed -n 1s/.*/1/p >pipe";
    folder.shell(script).run().expect(0, "ok: no failure in 3 runs");
}

#[test]
fn a_program_that_fails_only_sometimes_is_shrunk_and_called_so() {
    let script = "echo >>count; if [ $(($(wc -l <count) % 3)) = 0 ]; then echo 2; else echo 1; fi";
    let outcome = stress_script(&Folder::new(), "--jobs 1 --runs 5", script)
        .expect(1, "fails only sometimes");
    assert_eq!(outcome.section("input"), "1 1\n1");
}

#[test]
fn a_program_that_cannot_be_run_is_trouble() {
    let folder = Folder::new();
    folder.write("notes", "not a program");
    folder.stress("roy", &["./missing"]).expect(2, "error: cannot run ./missing: No such file");
    folder.stress("roy", &["./notes"]).expect(2, "it is not executable");
    folder.stress("roy", &["./"]).expect(2, "is a directory");
    folder.stress("roy", &["notes"]).expect(2, "it is not executable, nor a source in C");
    folder.shell("chmod +x notes; casemill stress roy -- notes").run().expect(2, "write ./notes");
    folder.stress("roy", &["python3 a.py"]).expect(2, "no shell splits COMMAND");
}

/// Signals the group of a `stress` whose two runs hang, and gives the signal that it died of.
fn signal_while_hanging(folder: &Folder, name: &str) -> Option<i32> {
    let mut command =
        folder.write("pids", "").command("stress roy --jobs 2 --timeout 600 -- sh -c");
    // `stress` reads a run's standard error only after it has noted the run's id, and `head` writes
    // more than a pipe holds.
    command.arg(
        "trap '' INT TERM; head -c 2000000 /dev/zero >&2
        sleep 600 & printf '%s\\n' $$ $! >>pids; wait",
    );
    let mut stress = command
        .to_std()
        .stdout(Stdio::null())
        .stderr(Stdio::inherit())
        .process_group(0)
        .spawn()
        .unwrap();
    while folder.read("pids").lines().count() < 4 {
        assert_eq!(stress.try_wait().unwrap(), None);
        sleep(Duration::from_millis(10));
    }
    let kill = format!("kill -s {name} -- -{}", stress.id());
    folder.shell(&kill).run().prints("");
    stress.wait().unwrap().signal()
}

#[test]
fn a_signal_ends_every_child_and_then_stress_itself() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let folder = Folder::new();
        assert_eq!(signal_while_hanging(&folder, name), Some(number));
        assert_all_gone(&folder);
    }
}

#[test]
fn the_runs_end_even_after_sigkill() {
    let folder = Folder::new();
    assert_eq!(signal_while_hanging(&folder, "KILL"), Some(9));
    // Nothing of ours is left to reap them, so a zombie counts as ended.
    let is_running = |pid: &str| {
        std::fs::read_to_string(format!("/proc/{pid}/stat"))
            .is_ok_and(|stat| !stat.contains(") Z "))
    };
    let have_ended = |_| {
        sleep(Duration::from_millis(10));
        !folder.read("pids").lines().any(is_running)
    };
    assert!((0..6000).any(have_ended), "{}", folder.read("pids"));
}

#[test]
fn a_signal_during_shrinking_still_gives_the_failure() {
    let folder = Folder::new();
    let script = "read n k; if [ $n = 9 ]; then exit 1; fi; kill -INT $PPID; sleep 600";
    let outcome = folder
        .write("in", "9 1\n1 1 1 1 1 1 1 1 1\n")
        .stress("dima --input in", &["sh", "-c", script]);
    assert!(
        outcome.code.is_none() && outcome.stdout.contains("shrinking was interrupted"),
        "{outcome:?}"
    );
}

#[test]
fn a_program_that_stalls_once_is_not_reported() {
    let script = "mkdir once 2>&- && exec sleep 600; echo 1";
    let line = format!("stress {EASY} --runs 3 --size 1..9 --jobs 1 --timeout 2s -- sh -c");
    let ran = Folder::new().command(&line).arg(script).run();
    ran.expect(0, "ok: no failure in 3 runs")
        .expect(0, "run 1 of seed 1 timed out, but not when it was repeated");
}

#[test]
fn ctrl_z_is_no_time_out() {
    let script = "echo >>count; kill -TSTP $PPID; sleep 1; echo 1";
    let folder = Folder::new();
    let mut command = folder.command(&format!("stress {EASY} --runs 1 --timeout 6 -- sh -c"));
    let running = Running::start(command.arg(script).to_std().process_group(0));
    let id = running.child.id();
    wait_until(|| std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap().contains(") T "));
    sleep(Duration::from_millis(6200));
    folder.shell(&format!("kill -CONT {id}")).run().prints("");
    running.finish().expect(0, "ok: no failure in 1 run of seed 1\n");
    assert_eq!(folder.read("count"), "\n");
}

#[test]
fn a_signal_during_the_search_gives_the_seed_and_the_runs_passed() {
    let script = "echo >>count; [ $(wc -l <count) = 8 ] && kill -INT $PPID && sleep 600; echo 1";
    let ran = stress_script(&Folder::new(), "--jobs 1", script);
    assert_eq!((ran.code, &*ran.stderr), (None, "interrupted: 7 runs of seed 1 passed\n"));
}

#[test]
fn the_report_waits_for_a_full_non_blocking_pipe() {
    let (folder, (mut reader, mut writer)) = (Folder::new(), io::pipe().unwrap());
    rustix::io::ioctl_fionbio(&writer, true).unwrap();
    while writer.write(&[0; 4096]).is_ok() {}
    let mut command =
        folder.command("stress roy --seed 1 --timeout 120 --save . -- false").to_std();
    let running = Running::start(command.stdout(writer));
    drop(command);
    // The files are saved just before the report is written.
    wait_until(|| folder.path("roy-1.out").exists());
    running.wait_until_idle();
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    running.finish().expect(1, "");
    assert!(text.trim_start_matches('\0').starts_with("crash: ") && text.ends_with("-- false\n"));
}
