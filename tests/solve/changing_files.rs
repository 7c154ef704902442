//! Files that change while they are read.

use std::fs::File;
use std::io::{self, Read, Write};
use std::time::{Duration, SystemTime};

use crate::common::encoding::bgzf;
use crate::common::{Folder, Outcome, Run, Running, THREAD_COUNTS};

const CASE: &str = "1\n123456\n";
const ANSWER: &str = "123456.000000\n";
const CASES: usize = 400_000;

/// Solves a file of `contents`, and calls `change` on it once the threads are at work.
fn solve_and_change(threads: &str, contents: &[u8], change: impl FnOnce(&mut File)) -> Outcome {
    let folder = Folder::with([("in", contents)]);
    let mut file = File::options().append(true).open(folder.path("in")).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    let (mut reader, writer) = io::pipe().unwrap();
    let command = folder.command(&format!("solve roy in {threads}"));
    let running = Running::start(command.to_std().stdout(writer));
    // It reads only a few blocks past the answers that are taken from it.
    let mut answers = vec![0; ANSWER.len() * CASES / 3];
    reader.read_exact(&mut answers).unwrap();
    change(&mut file);
    reader.read_to_end(&mut answers).unwrap();
    Outcome { stdout: String::from_utf8(answers).unwrap(), ..running.finish() }
}

/// Asserts exit 2 with `message`, after nothing but answers from the file as it was.
#[track_caller]
fn assert_refused(outcome: &Outcome, message: &str) {
    let answers = ANSWER.repeat(outcome.stdout.lines().count());
    outcome.ends(2, &answers, &[&format!("error: in:…{message}…")]);
}

#[test]
fn a_file_that_shrinks_is_an_error_and_the_cut_number_is_not_used() {
    let text = CASE.repeat(CASES);
    for threads in THREAD_COUNTS {
        for len in [0, text.len() - 6] {
            let cut = |file: &mut File| file.set_len(len as u64).unwrap();
            assert_refused(&solve_and_change(threads, text.as_bytes(), cut), "shrank");
        }
    }
}

#[test]
fn a_compressed_file_that_shrinks_by_whole_members_is_an_error() {
    // Zeros may pad a gzip file. These keep its end from being read ahead.
    let first = [bgzf(CASE.repeat(CASES), 60_000), vec![0; 1 << 20]].concat();
    let whole = [&first[..], &bgzf(CASE, 100)].concat();
    let cut = |file: &mut File| file.set_len(first.len() as u64).unwrap();
    assert_refused(&solve_and_change("--threads 1", &whole, cut), "shrank");
}

#[test]
fn a_file_that_is_written_anew_is_an_error_even_if_it_is_now_longer() {
    for threads in THREAD_COUNTS {
        for cases in [CASES, 2 * CASES] {
            let rewrite = |file: &mut File| {
                file.set_len(0).unwrap();
                file.write_all("1\n654321\n".repeat(cases).as_bytes()).unwrap();
            };
            assert_refused(
                &solve_and_change(threads, CASE.repeat(CASES).as_bytes(), rewrite),
                "shrank",
            );
        }
    }
}

#[test]
fn a_change_that_keeps_the_length_is_an_error() {
    let text = CASE.repeat(CASES);
    let touch = |file: &mut File| file.set_modified(SystemTime::now()).unwrap();
    assert_refused(&solve_and_change("--threads 2", text.as_bytes(), touch), "modified");
}

#[test]
fn a_file_that_grows_is_read_to_its_new_end() {
    for threads in THREAD_COUNTS {
        let append = |file: &mut File| file.write_all(b"1\n7\n").unwrap();
        solve_and_change(threads, CASE.repeat(CASES).as_bytes(), append)
            .prints(&(ANSWER.repeat(CASES) + "7.000000\n"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_of_the_kernel_is_read_at_any_thread_count() {
    use crate::common::{casemill, shell};

    // A process's environment is a file in /proc that we can make long enough to start threads.
    let mut holder = shell("echo; read line");
    holder.env_clear().envs((0..12).map(|index| (format!("V{index}"), "\n".repeat(100_000))));
    let mut holder = holder.start();
    holder.stdout.lines(1);
    for file in [format!("/proc/{}/environ", holder.child.id()), "/proc/kallsyms".into()] {
        for threads in THREAD_COUNTS.iter().filter(|_| File::open(&file).is_ok()) {
            casemill(&format!("solve roy {file} --skip-lines 100000000 {threads}"))
                .run()
                .prints("");
        }
    }
}
