//! `each` copes with programs that misbehave and with signals, and leaves no process behind.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Folder, MANY, Outcome, Run, Running, Terminal, wait_until};
use crate::each::script;
use crate::numbered;

/// The state of each process in the file `pids`, as `ps` spells it. `Z` also stands for none.
fn states(folder: &Folder) -> String {
    let state = |pid| {
        let line = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        line.rsplit_once(") ")?.1.chars().next()
    };
    folder.read("pids").lines().map(|pid| state(pid).unwrap_or('Z')).collect()
}

fn send_signal(running: &Running, signal: Signal) {
    kill_process(Pid::from_child(&running.child), signal).unwrap();
}

#[test]
fn a_hang_is_a_time_out_even_with_its_pipes_closed() {
    let folder = Folder::new();
    for text in ["exec sleep 600", "exec sleep 600 >&- 2>&-", "kill -STOP $$"] {
        let outcome = script(&folder, "--timeout 200ms", text).feed(numbered(1));
        let error = "error: <stdin>:1: case 1: sh timed out after …s (…s of CPU time)";
        outcome.ends(1, "", &[error, "note: its input is saved as …"]);
    }
}

#[test]
fn input_need_not_be_read_and_standard_error_is_passed_on() {
    let folder = Folder::new();
    let outcome = script(&folder, "--cases 1e5", "echo hm >&2; echo 1").feed(&MANY.input);
    outcome.ends(0, "1\n", &["hm"]);
}

#[test]
fn endless_output_ends_quietly_on_a_closed_pipe() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    let mut running = Running::start(script(&folder, "--jobs 1", "yes $n").to_std().stdout(writer));
    running.send(numbered(3));
    assert_eq!(BufReader::new(reader).lines().next().unwrap().unwrap(), "1");
    running.wait().prints("");
}

#[test]
fn endless_output_behind_a_slow_case_does_not_fill_the_disk() {
    // Each of 64 jobs may hold 16 MiB, and the limit on a file is above that.
    let script = "[ $n = 1 ] || { : >ready; exec yes; }
                  until [ -e ready ]; do sleep 0.05; done; sleep 2; echo 1";
    let folder = Folder::with([("in", numbered(2)), ("run", format!("read n; read n; {script}"))]);
    let line = "ulimit -f 40000; casemill each roy in --jobs 64 -- sh run | head -n 2";
    folder.shell(line).run().prints("1\ny\n");
}

#[test]
fn children_are_not_waited_for_and_are_killed() {
    let folder = Folder::new();
    let text = "sleep 6000 & echo $! >>pids
                setsid sh -c 'echo $$ >>pids; : >ready$0; exec sleep 6000' $n &
                until [ -e ready$n ]; do sleep 0.01; done; echo $n";
    script(&folder, "", text).feed(numbered(3)).prints("1\n2\n3\n");
    assert_eq!(states(&folder), "ZZZZZZ");
}

#[test]
fn a_signal_ends_the_runs_even_while_input_is_awaited() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let folder = Folder::with([("pids", "")]);
        let text = "trap '' INT TERM; sleep 6000 & printf '%s\\n' $$ $! >>pids; echo >&2; wait";
        let mut running = script(&folder, "--jobs 2", text).start();
        running.send(numbered(2));
        // `each` passes on a run's standard error only after it has noted the run's id.
        assert_eq!(running.stderr.lines(2), "\n\n");
        send_signal(&running, signal);
        assert_eq!(running.child.wait().unwrap().signal(), Some(signal.as_raw()));
        wait_until(|| states(&folder) == "ZZZZ");
        let lines = running.stderr.read_to_end().lines().count();
        assert_eq!(lines, usize::from(signal != Signal::KILL));
    }
}

#[test]
fn ctrl_z_stops_the_runs_and_their_clocks() {
    let folder = Folder::with([("pids", "")]);
    folder.shell("mkfifo go").run().prints("");
    // Shell commands alone, so that a busy machine adds little to the time that counts.
    let text = "printf '%s\\n' $$ $PPID >pids; read line <go; echo $n";
    let mut running =
        Running::start(script(&folder, "--timeout 8", text).to_std().process_group(0));
    running.send(numbered(1));
    wait_until(|| states(&folder).len() == 2);
    send_signal(&running, Signal::TSTP);
    wait_until(|| states(&folder) == "TT");
    sleep(Duration::from_millis(8200));
    send_signal(&running, Signal::CONT);
    sleep(Duration::from_millis(100));
    assert_ne!(states(&folder)[..1], *"Z");
    folder.write("go", "\n");
    running.finish().prints("1\n");
}

#[test]
fn a_run_that_takes_too_much_memory_is_ended() {
    let (folder, text) = (Folder::new(), "[ $n = 1 ] || exec tail /dev/zero; echo $n");
    let outcome = script(&folder, "--memory 100M", text).feed(numbered(2));
    let error = "error: <stdin>:3: case 2: sh went past the memory limit of 100.00 MiB";
    outcome.ends(1, "1\n", &[error, "note: its input is saved as …"]);
}

#[test]
fn little_address_space_is_enough_for_many_jobs_and_large_outputs() {
    let folder = Folder::with([("in", numbered(64))]);
    let line =
        "ulimit -v 200000; casemill each roy in -j 1024 -- head -c 4000000 /dev/zero | wc -c";
    folder.shell(line).run().prints("256000064\n");
}

#[test]
fn standard_error_reaches_a_terminal_that_stops_background_output() {
    let (folder, terminal) = (Folder::with([("in", numbered(2))]), Terminal::new(80));
    let line = "stty tostop; casemill each roy in --timeout 60 -- sh -c 'echo hm >&2; echo 1'";
    let mut command =
        folder.program("setsid").args(["--ctty", "--wait", "sh", "-c", line]).to_std();
    let running = Running::start(command.stdin(terminal.stdio()).stderr(terminal.stdio()));
    running.wait().prints("1\n1\n");
    assert_eq!(terminal.close(), "hm\r\nhm\r\n");
}

#[test]
fn an_interrupted_run_says_where_to_resume() {
    let (folder, text) = (Folder::new(), "[ $n != 3 ] || exec sleep 6000; echo $n");
    let mut running = script(&folder, "--jobs 2", text).start();
    running.send(numbered(5));
    assert_eq!(running.stdout.lines(2), "1\n2\n");
    send_signal(&running, Signal::INT);
    let Outcome { code, stdout, stderr } = running.wait();
    assert_eq!((code, &*stdout), (None, ""));
    assert_eq!(stderr, "note: interrupted at case 3; resume with --from 3\n");
}
