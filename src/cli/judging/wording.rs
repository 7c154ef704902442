//! Words the judge's findings, and prints them.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use serde_json::Value;

use crate::base::output::print;
use crate::judge::{Advice, Doubt};
use crate::process::Usage;

/// Why a run is unjudged although the interactor has accepted it.
pub(in crate::cli) const UNREAD_INTERACTOR_FILE: &str = "nothing judges the file that the interactor \
    wrote; give --checker or an answer, or `--checker true` if the interactor's verdict is enough";

/// Prints styled text to standard output, with its colours only where they are wanted.
pub(in crate::cli) fn print_styled(text: &str) -> io::Result<()> {
    match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => print(plain(text)),
        _ => anstream::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
    }
}

pub(in crate::cli) fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

pub(in crate::cli) fn advice(advice: &Advice) -> String {
    match advice {
        Advice::LetterCase => "if the judge ignores the case of letters, add --ignore-case".into(),
        Advice::WholeAnswers => "every trusted answer was a whole number, so it must be matched \
                                 exactly; if the judge allows an error, add --tolerance 1e-6"
            .into(),
        Advice::UnusedStreams => "the program neither read its standard input nor printed anything; \
                                  does it use files, as with freopen, or never call its main function?"
            .into(),
        Advice::Stack(text) => text.clone(),
    }
}

/// Why `program`'s passing runs are no result, and the likely cause.
pub(in crate::cli) fn doubt(doubt: Doubt, program: &str) -> String {
    match doubt {
        Doubt::NoAnswers => format!(
            "nothing was compared: {program} and the trusted answer were empty in every run; do \
             the programs write to a file, as with freopen, or never call their main function?"
        ),
        Doubt::FewAnswers => format!(
            "too little was compared: {program} and the trusted answer had fewer tokens than the \
             input had cases in every run; do the programs answer only the first case?"
        ),
        Doubt::FirstCaseOnly => format!(
            "too little was compared: for every input of several cases, {program} printed the same \
             as for the first case alone; do the programs answer only the first case?"
        ),
        Doubt::InputUnread => format!(
            "nothing was tested: {program} never read its standard input, and always printed the \
             same; does it read a file, as with freopen, or never call its main function?"
        ),
        Doubt::UnreadInteractorFile => {
            format!("{program} was not judged: {UNREAD_INTERACTOR_FILE}")
        }
        Doubt::NoDialogue => format!(
            "nothing was tested: neither {program} nor the interactor wrote anything in any run; \
             does the interactor use its standard input and output?"
        ),
    }
}

/// The JSON fields of what a run used, in seconds and bytes.
pub(in crate::cli) fn usage_fields(usage: Option<Usage>) -> [(&'static str, Value); 3] {
    [
        ("wall_time", usage.map(|usage| usage.wall_time.as_secs_f64()).into()),
        ("cpu_time", usage.and_then(|usage| usage.cpu_time).map(|time| time.as_secs_f64()).into()),
        ("peak_memory", usage.and_then(|usage| usage.peak_memory).into()),
    ]
}
