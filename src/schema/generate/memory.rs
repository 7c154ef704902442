//! Refuses what cannot be held, before any time is spent on it.

use super::failure::GenerateError;
use crate::schema::{Mistake, Span};

/// Less is taken for granted.
const SMALL: u128 = 64 << 20;

/// `what` needs about that many bytes at once.
pub(super) fn check(
    bytes: u128,
    span: Span,
    what: impl FnOnce() -> String,
) -> Result<(), GenerateError> {
    // The system refuses a request for more than it has, and pages that are not touched are free.
    let is_granted = |bytes| {
        let mut probe = Vec::<u8>::new();
        let is_granted = probe.try_reserve_exact(bytes).is_ok();
        std::hint::black_box(probe);
        is_granted
    };
    if bytes < SMALL || usize::try_from(bytes).is_ok_and(is_granted) {
        return Ok(());
    }
    let size = if bytes < 10 << 30 {
        format!("{} MiB", bytes >> 20)
    } else {
        format!("{} GiB", bytes >> 30)
    };
    Err(refusal(span, format!("{} would need about {size} of memory, more than there is", what())))
}

pub(super) fn refusal(span: Span, message: String) -> GenerateError {
    GenerateError::Schema(Mistake::new(span, message).help("narrow the range of its size"))
}
