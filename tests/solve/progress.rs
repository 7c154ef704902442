//! The progress bar on a terminal.

use std::io::{self, Read, Write};
use std::thread;
use std::time::Duration;

use crate::common::{Folder, MANY, Many, Run, Running, Terminal, casemill, wait_until};

/// Longer than a run lasts before it gets a bar.
const PAST_THE_DELAY: Duration = Duration::from_millis(1200);

/// The lines that are left on a terminal after it was sent `text`.
fn visible_lines(text: &str) -> Vec<String> {
    let visible = |line: &str| {
        let since_erased = line.rsplit("\x1b[2K").next().unwrap();
        let overwrite = |old: String, new: &str| {
            new.chars().chain(old.chars().skip(new.chars().count())).collect()
        };
        since_erased.split('\r').fold(String::new(), overwrite).trim_end().to_owned()
    };
    text.split('\n').map(visible).filter(|line| !line.is_empty()).collect()
}

#[test]
fn a_long_run_gets_a_bar_that_leaves_only_its_messages_behind() {
    let folder = Folder::with([("in", format!("{0}1\n7\n{0}x", MANY.input))]);
    let (mut terminal, (mut reader, writer)) = (Terminal::new(80), io::pipe().unwrap());
    let mut command = folder.command("solve roy in --threads 1").to_std();
    let running = Running::start(command.stdout(writer).stderr(terminal.stdio()));

    // The run lasts for as long as its answers are not read.
    let mut answers = vec![0; MANY.answers.len() / 2];
    reader.read_exact(&mut answers[..1]).unwrap();
    thread::sleep(PAST_THE_DELAY);
    reader.read_exact(&mut answers[1..]).unwrap();
    // A second look at the screen could fall between the erasing and the drawing of the bar.
    let mut bar = String::new();
    wait_until(|| {
        bar = visible_lines(&terminal.screen.peek()).concat();
        bar.contains(" left")
    });
    assert!(bar.contains("B/s") && bar.contains('[') && bar.chars().count() <= 80, "{bar:?}");

    reader.read_to_end(&mut answers).unwrap();
    running.finish().ends(1, "", &[]);
    assert!(answers == format!("{0}7.000000\n{0}", MANY.answers).as_bytes());
    let (lines, error) =
        (visible_lines(&terminal.close()), format!("error: in:{}:1: ", 4 * Many::CASES + 3));
    assert!(lines.len() == 1 && lines[0].starts_with(&error), "{lines:?}");
}

#[test]
fn a_terminal_that_shows_the_answers_or_takes_the_input_gets_no_bar() {
    let [mut plain, mut with_answers, mut with_input] = [80; 3].map(Terminal::new);
    let solve = || casemill("solve dima").to_std();
    let mut runs = [
        Running::start(solve().stderr(with_answers.stdio()).stdout(with_answers.stdio())),
        Running::start(solve().stderr(with_input.stdio()).stdin(with_input.stdio())),
    ];
    let mut answer_one_case = || {
        runs[0].send("1 1 5\n");
        assert_eq!(with_answers.screen.lines(1), "1\r\n");
        with_input.keyboard.write_all(b"1 1 5\n").unwrap();
        assert_eq!(runs[1].stdout.lines(1), "1\n");
    };
    answer_one_case();
    // They go on until a run that started after them has its bar.
    let mut control = Running::start(solve().stderr(plain.stdio()));
    wait_until(|| {
        answer_one_case();
        control.send("1 1 5\n");
        plain.screen.peek().contains("B/s")
    });
    drop(runs);
    for terminal in [with_answers, with_input] {
        assert!(!terminal.close().contains("B/s"));
    }
}
