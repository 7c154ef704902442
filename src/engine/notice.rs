//! Things worth telling about an input that are not errors.

use std::fmt;

use crate::error::{Hint, Position};

/// What a [`Notice`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoticeKind {
    /// Lines of words before the first number were skipped.
    Title,
    /// A header does not end its line, though a line ends in or right after the first header.
    /// Values have probably been taken for a header, and then the answers are wrong.
    LostStep,
}

/// A remark on an input that was read all the same. An input gets at most one of each kind.
///
/// It prints as `LINE:COLUMN: remark`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub(super) kind: NoticeKind,
    pub(super) position: Position,
    pub(crate) text: String,
    pub(crate) hint: Option<Hint>,
}

impl Notice {
    /// What the remark is about.
    pub fn kind(&self) -> NoticeKind {
        self.kind
    }

    /// The place that it points to.
    pub fn position(&self) -> Position {
        self.position
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.position, self.text)?;
        self.hint.map_or(Ok(()), |hint| write!(f, "; {hint}"))
    }
}
