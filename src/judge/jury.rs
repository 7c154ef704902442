//! Calls a checker or an interactor, by testlib's convention or by Kattis's, and reads its verdict.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{self, Path, PathBuf};

use tempfile::TempDir;

use super::error::{Role, RunError};
use super::helper::{Helper, is_failed_assertion};
use super::show::{ending, error_section, section, shown_line};
use super::verdict::{Failure, FailureKind};
use crate::process::{Data, ErrorTail, Execution, Program};

/// How much of a jury program's output or feedback file is searched for its reason.
const MAX_MESSAGE: usize = 4 << 10;

/// The name of OUTPUT in the folder of a [`Call`].
const OUTPUT: &str = "out";

pub(super) const KATTIS_HINT: &str = "; if it follows Kattis's convention, add --kattis";

/// The flags of Kattis's default output validator, which a package may pass to any validator.
const KATTIS_FLAGS: [&str; 5] = [
    "case_sensitive",
    "float_absolute_tolerance",
    "float_relative_tolerance",
    "float_tolerance",
    "space_change_sensitive",
];

/// How a jury program is called, and what its exit status means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Convention {
    /// `INPUT OUTPUT ANSWER`; 0 is right, 1 wrong and 2 a wrong format. A checker reads OUTPUT, and
    /// an interactor may write it.
    Testlib,
    /// `INPUT ANSWER FEEDBACK_DIR`, with the output on standard input; 42 is right and 43 wrong.
    Kattis,
}

impl Convention {
    pub(super) fn accepting_code(self) -> i32 {
        if self == Convention::Kattis { 42 } else { 0 }
    }

    /// `message` is what the jury program wrote. `None` means that it has failed itself.
    fn mark(self, execution: &Execution, message: &[u8]) -> Option<Mark> {
        match (self, execution.ending.code()?) {
            (Convention::Testlib, code) => testlib_mark(code, &String::from_utf8_lossy(message)),
            (Convention::Kattis, 42) => Some(Mark::Accepted),
            (Convention::Kattis, 43) => Some(Mark::Rejected(FailureKind::WrongAnswer)),
            (Convention::Kattis, _) => None,
        }
    }

    /// What to add to the error for an exit status that belongs to another convention.
    fn hint(self, code: Option<i32>) -> &'static str {
        match (self, code) {
            (Convention::Testlib, Some(42 | 43)) => KATTIS_HINT,
            (Convention::Testlib, Some(0)) => {
                ", which accepts, but its message rejects; to reject it must exit with 1"
            }
            (Convention::Kattis, Some(0..=2)) => "; under --kattis it must exit with 42 or 43",
            _ => "",
        }
    }
}

/// Kattis puts a validator's flags after the three files. Returns how many of the command's arguments
/// must come before the files all the same, as the script does in `python3 validator.py FLAG`.
fn start_of_kattis_flags(program: &Program) -> usize {
    let arguments = program.arguments();
    if program.source().is_some() {
        return 0;
    }
    let is_standard = |word: &OsString| KATTIS_FLAGS.iter().any(|flag| word == flag);
    let end = arguments.iter().position(is_standard).unwrap_or(arguments.len());
    let after_file = match arguments[..end].iter().rposition(|word| Path::new(word).is_file()) {
        Some(file) => file + 1,
        None if Path::new(program.name()).is_file() => 0,
        None => return end,
    };
    // With an option among them, the words are an ordinary command line, such as
    // `./casemill check roy --kattis`.
    let is_option = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
    if arguments[after_file..end].iter().any(is_option) { end } else { after_file }
}

/// testlib exits with N for `_pc(N)`, so only its words tell `_pc(0)` from `_ok`.
fn testlib_mark(code: i32, message: &str) -> Option<Mark> {
    let after = |words: &str| message.lines().find_map(|line| line.strip_prefix(words));
    let points = after("points ").and_then(|rest| rest.split(' ').next()?.parse().ok());
    Some(match (code, points) {
        _ if after("partially correct").is_some() => Mark::Rejected(FailureKind::WrongAnswer),
        (0 | 7, Some(points)) => Mark::Points(points),
        (0, _) if is_worded_as_rejection(message) => return None,
        (0, _) => Mark::Accepted,
        (1, _) => Mark::Rejected(FailureKind::WrongAnswer),
        (2, _) => Mark::Rejected(FailureKind::WrongFormat),
        (4 | 8, _) if after("wrong output format").or(after("unexpected eof")).is_some() => {
            Mark::Rejected(FailureKind::WrongFormat)
        }
        _ => return None,
    })
}

/// Some judges read the verdict from what a checker prints, and such a checker always exits with 0.
/// Only the last line counts, since an interactor may log a wrong guess before a right one.
fn is_worded_as_rejection(message: &str) -> bool {
    let line = message.lines().last().unwrap_or_default().to_ascii_lowercase();
    let words: Vec<_> = line.split([' ', '_', ':', ',', '.', '!']).take(3).collect();
    matches!(
        words[..],
        ["wa", ..]
            | ["wrong" | "incorrect"]
            | ["wrong", "answer", ..]
            | ["wrong", "output", "format"]
    )
}

/// What a jury program's exit status means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mark {
    Accepted,
    Rejected(FailureKind),
    /// From testlib's `quitp`, which does not say how many there are to be had.
    Points(f64),
}

/// A jury program's verdict on one run, with its reason.
pub(super) struct Ruling {
    pub mark: Mark,
    /// One line, which names the jury program.
    pub reason: String,
    /// Whether it refused by failing an assertion.
    pub is_assertion: bool,
    /// Paragraphs with whatever else it wrote.
    remarks: Vec<String>,
    pub stderr: ErrorTail,
}

/// A helper whose exit status is a verdict: a checker or an interactor.
pub(crate) struct JuryProgram<'a> {
    pub(super) helper: Helper<'a>,
    pub(super) convention: Convention,
    /// Holds the folder of each call under way.
    folder: PathBuf,
}

/// A jury program with the arguments of one run. Dropping it deletes the files that they name.
pub(super) struct Call<'a> {
    pub helper: Helper<'a>,
    folder: TempDir,
}

impl Call<'_> {
    /// What OUTPUT holds now.
    pub fn output(&self) -> io::Result<Data> {
        File::open(self.folder.path().join(OUTPUT)).map_or(Ok(Data::default()), Data::read_from)
    }
}

impl<'a> JuryProgram<'a> {
    pub fn new(helper: Helper<'a>, convention: Convention) -> io::Result<JuryProgram<'a>> {
        Ok(JuryProgram { folder: helper.supervisor.temp_dir()?, helper, convention })
    }

    pub(super) fn call(&self, input: &Data, output: &Data, answer: &Data) -> io::Result<Call<'a>> {
        let folder = tempfile::tempdir_in(&self.folder)?;
        let copy = |name: &str, text: &Data| {
            let path = folder.path().join(name);
            text.save(&path).map(|()| OsString::from(path))
        };
        // An answer is always copied. A testlib interactor that is called in the wrong way would
        // open it for writing, and empty the user's own file.
        let input = match input.path() {
            Some(own) => path::absolute(own)?.into(),
            None => copy("in", input)?,
        };
        let program = &self.helper.program;
        let arguments = match self.convention {
            Convention::Testlib => {
                [program.arguments(), &[input, copy(OUTPUT, output)?, copy("ans", answer)?]]
                    .concat()
            }
            Convention::Kattis => {
                // Validators append a file's name to the folder's, so that must end in a slash.
                let files = [input, copy("ans", answer)?, folder.path().join("").into()];
                let (own, flags) = program.arguments().split_at(start_of_kattis_flags(program));
                [own, &files, flags].concat()
            }
        };
        Ok(Call { helper: self.helper.with_arguments(arguments), folder })
    }

    /// The verdict of a call that has ended, or the jury program's own failure.
    pub(super) fn ruling(
        &self,
        call: &Call<'_>,
        execution: Execution,
        input: &Data,
    ) -> Result<Ruling, RunError> {
        let role = self.helper.role;
        let feedback = |name| {
            let text =
                Data::open(call.folder.path().join(name)).and_then(|it| it.head(MAX_MESSAGE));
            text.unwrap_or_default()
        };
        // The header that Kattis validators share reports their own errors in this file, and then
        // fails an assertion.
        let own_error = feedback("judgeerror.txt");
        let is_refusal =
            role == Role::Checker && is_failed_assertion(&execution.ending) && own_error.is_empty();
        let places = [
            own_error,
            feedback("judgemessage.txt"),
            execution.stderr.bytes.clone(),
            execution.stdout.head(MAX_MESSAGE)?,
        ];
        let message = places.iter().map(|text| text.trim_ascii()).find(|text| !text.is_empty());
        let message = message.unwrap_or_default();
        let is_from_stderr = message == execution.stderr.bytes.trim_ascii();
        let has_lines = message.contains(&b'\n');
        let mut remarks = Vec::new();
        let mark = match is_refusal {
            true => Some(Mark::Rejected(FailureKind::WrongAnswer)),
            false => self.convention.mark(&execution, message),
        };
        let is_kattis_accept =
            self.convention == Convention::Kattis && mark == Some(Mark::Accepted);
        if is_kattis_accept && call.folder.path().join("nextpass.in").exists() {
            let what = "asks for another pass, and problems of several passes are not supported";
            return Err(RunError::Helper(self.helper.blame(what, input, execution.stderr)));
        }
        let share =
            || String::from_utf8_lossy(&feedback("score_multiplier.txt")).trim().parse().ok();
        let partial = is_kattis_accept.then(share).flatten().filter(|&share: &f64| share < 1.0);
        let mark = partial.map_or(mark, |_| Some(Mark::Rejected(FailureKind::WrongAnswer)));
        if !is_from_stderr && (has_lines || mark.is_none()) {
            let title = format!("the {role}'s message");
            remarks.push(section(&title, &message.to_vec().into(), None)?.text);
        }
        let cause = ending(&execution, self.helper.limits);
        let Some(mark) = mark else {
            let what = format!("failed: {cause}{}", self.convention.hint(execution.ending.code()));
            let mut failure = self.helper.blame(what, input, execution.stderr);
            failure.remarks = remarks;
            return Err(RunError::Helper(failure));
        };
        if has_lines || !is_from_stderr {
            let title = format!("the {role}'s standard error");
            remarks.extend(error_section(&title, &execution.stderr));
        }
        let reason = match last_line(message, mark) {
            _ if is_refusal => format!("the {role} refuses: {cause}"),
            _ if partial.is_some() => format!("the {role} gives only part of the score"),
            [] => format!("the {role} gives no reason"),
            line => format!("the {role} says: {}", shown_line(line)),
        };
        Ok(Ruling { mark, reason, is_assertion: is_refusal, remarks, stderr: execution.stderr })
    }

    /// The failure that `ruling` stands for, if any. `control` is the mark of the trusted answer.
    pub(super) fn failure(
        &self,
        ruling: Ruling,
        control: Option<Mark>,
        input: &Data,
    ) -> Result<Option<Box<Failure>>, RunError> {
        let kind = match (ruling.mark, control) {
            (Mark::Accepted, _) => return Ok(None),
            (Mark::Rejected(kind), _) => kind,
            (Mark::Points(points), Some(Mark::Points(full))) if points >= full => return Ok(None),
            (Mark::Points(points @ 1.0..), None) => {
                let what = format!("gives {points} points, and nothing shows what full marks are");
                return Err(RunError::Helper(self.helper.blame(what, input, ruling.stderr)));
            }
            (Mark::Points(_), _) => FailureKind::WrongAnswer,
        };
        let mut failure = Failure::new(kind, ruling.reason);
        failure.remarks = ruling.remarks;
        Ok(Some(failure))
    }
}

/// The last line of `message`, without the verdict that testlib puts first.
fn last_line(message: &[u8], mark: Mark) -> &[u8] {
    let line = message.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let Mark::Rejected(kind) = mark else { return line };
    line.strip_prefix(kind.name().as_bytes()).unwrap_or(line).trim_ascii()
}
