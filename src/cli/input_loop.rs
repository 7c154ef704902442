//! Opens a command's inputs one after another, reports their failures, and gives the exit status.

use std::io::{self, Write};

use super::Exit;
use super::input_path::InputPath;
use super::progress::Progress;
use crate::cases::CaseError;
use crate::input::Source;
use crate::solve::Outputs;
use crate::{Error, ErrorKind, Notice};

/// Calls `read` on each input, and returns the worst exit status. A failure to write ends the loop
/// even with `keep_going`, since no later output could be written either.
pub(super) fn read_each(
    paths: &[InputPath<'_>],
    progress: &Progress,
    keep_going: bool,
    writer: &mut (dyn Write + Send),
    mut read: impl FnMut(InputPath<'_>, &dyn Source, Outputs<'_>) -> Result<(), Error>,
) -> Exit {
    let mut worst = Exit::Done;
    for &path in paths {
        let notify = &mut |notice: Notice| progress.eprint_line(path.remark(&notice));
        let mut can_write = true;
        let result = with_input(path, progress, |source| {
            let result = read(path, source, Outputs { writer, notify });
            can_write = !result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Write);
            result.map_err(CaseError::Input)
        });
        worst = worst.max(result.err().unwrap_or(Exit::Done));
        if result.is_err() && !(keep_going && can_write) {
            break;
        }
    }
    worst
}

/// Opens `path` for `work`. A failure is reported, and gives the exit status.
pub(super) fn with_input<T>(
    path: InputPath<'_>,
    progress: &Progress,
    work: impl FnOnce(&dyn Source) -> Result<T, CaseError>,
) -> Result<T, Exit> {
    let report = |exit, message| {
        progress.eprint_line(format_args!("error: {message}"));
        exit
    };
    let on_read = |bytes| progress.advance(bytes);
    let source = path.open_with(&on_read).map_err(|message| report(Exit::Error, message))?;
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    work(&source).map_err(|error| match error {
        CaseError::Input(error) => match error.kind() {
            ErrorKind::Input => report(Exit::BadInput, path.describe(&error)),
            ErrorKind::Write if error.io_error().is_some_and(is_closed_pipe) => Exit::Done,
            _ => report(Exit::Error, path.describe(&error)),
        },
        CaseError::Output(error) if is_closed_pipe(&error) => Exit::Done,
        CaseError::Output(error) => report(Exit::Error, error.to_string()),
        CaseError::Program(error) => report(Exit::Error, error.to_string()),
    })
}
