//! Exact answers to streams of contest test cases, in one pass and in fixed memory.
//!
//! - [`Scanner`] is the tokenizer on its own: typed, allocation-free reads from any [`Read`](std::io::Read).
//! - [`solve`] answers every case of a [`Problem`] from a reader to a writer.
//!
//! Both use AVX2 where the processor has it, chosen at run time.
//!
//! ```
//! let mut scanner = casemill::Scanner::new("3 4\n5\n".as_bytes());
//! let mut sum = 0;
//! while let Some(value) = scanner.read::<i64>()? {
//!     sum += value;
//! }
//! assert_eq!(sum, 12);
//! # Ok::<(), casemill::Error>(())
//! ```
//!
//! # Features
//!
//! | feature | default | adds |
//! | --- | --- | --- |
//! | `compression` | yes | gzip and zstd input to [`solve`]; needs a C compiler |
//! | `cli` | yes | the `casemill` program |
//!
//! For the tokenizer alone, set `default-features = false`.

// A module imports only from those above it.
mod escape;

mod error;

mod buffer;

mod sync;

mod number;

mod simd;

#[cfg(feature = "cli")]
mod rng;

#[cfg(feature = "cli")]
mod shrink;

mod dialect;

#[cfg(feature = "cli")]
mod sys;

#[cfg(feature = "cli")]
mod output;

mod input;

mod tokenize;

mod stream;

mod spill;

#[cfg(feature = "cli")]
mod strict;

#[cfg(feature = "cli")]
mod schema;

mod problem;

mod engine;

#[cfg(feature = "cli")]
mod process;

#[cfg(feature = "cli")]
mod cases;

#[cfg(feature = "cli")]
mod harness;

#[cfg(feature = "cli")]
mod cli;

#[cfg(all(any(test, fuzzing), feature = "cli"))]
mod tests;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;
pub use dialect::{Comma, Nbsp};
pub use engine::{Format, Notice, NoticeKind, Options, solve};
pub use error::{Error, ErrorKind, Position};
pub use problem::Problem;
pub use stream::{Number, Scanner};
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub use tests::fuzz;

/// Runs the README's Rust example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
