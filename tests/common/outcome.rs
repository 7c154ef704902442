//! What a finished run gave, and assertions about it.

use std::process::Output;

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(Output { status, stdout, stderr }: Output) -> Outcome {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Outcome { code: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }
}

impl Outcome {
    /// Asserts exit 0, exactly this output, and no message.
    #[track_caller]
    pub fn prints(&self, stdout: &str) {
        self.ends(0, stdout, &[]);
    }

    /// Asserts exit 1, exactly this output, and one error. See [`Outcome::ends`].
    #[track_caller]
    pub fn refuses(&self, stdout: &str, message: &str) {
        self.ends(1, stdout, &[&format!("error: {message}")]);
    }

    /// Asserts the exit code, exactly this output, and a line of standard error for each of
    /// `messages`, in which `…` stands for any text.
    #[track_caller]
    pub fn ends(&self, code: i32, expected: &str, messages: &[&str]) {
        let Outcome { stdout, stderr, .. } = self;
        let messages_match = stderr.lines().count() == messages.len()
            && stderr.lines().zip(messages).all(|(line, message)| matches(line, message));
        assert!(messages_match, "expected {messages:#?}, found:\n{stderr}");
        assert_eq!(self.code, Some(code), "{stderr}");
        assert!(stdout == expected, "expected:\n{expected:.400}\nfound:\n{stdout:.400}");
    }

    /// Asserts the exit code, and that one of the two streams contains `text`.
    #[track_caller]
    pub fn expect(self, code: i32, text: &str) -> Outcome {
        let Outcome { code: found, stdout, stderr } = &self;
        assert!(
            *found == Some(code) && (stdout.contains(text) || stderr.contains(text)),
            "expected exit {code} and {text:?}, found {found:?}:\n{stdout:.3000}\n{stderr:.3000}"
        );
        self
    }

    /// The paragraph of a `stress` report that has this title.
    #[track_caller]
    pub fn section(&self, title: &str) -> &str {
        let found = self.stdout.split_once(&format!("\n{title}:\n"));
        let (_, rest) = found.unwrap_or_else(|| panic!("no {title} in {self:?}"));
        rest.split_once("\n\n").expect("a blank line").0
    }
}

fn matches(text: &str, pattern: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('…') else { return text == pattern };
    text.strip_prefix(start).is_some_and(|rest| {
        (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| matches(rest, pattern)))
    })
}

/// The integers of `text`.
pub fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace().map(|token| token.parse().unwrap()).collect()
}
