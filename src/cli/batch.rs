//! Moved to `solve`.
