//! Shows text that came from the user, such as a path, without letting it control the terminal.

use std::fmt::{self, Write};

/// Prints its content with control characters escaped, as `\n` or `\u{1b}`.
pub(crate) struct Escaped<T>(pub T);

impl<T: fmt::Display> fmt::Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|character| match character.is_control() {
            true => write!(f, "{}", character.escape_default()),
            false => f.write_char(character),
        })
    }
}
