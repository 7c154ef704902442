//! The library for anyone's own program: [`Scanner`], [`Writer`], [`each_case`] and
//! [`each_case_parallel`].
//!
//! A scanner reads into a [`window`], fills a [`queue`] of tokens from it, and keeps its place with
//! [`tokens`]. The queue finds its tokens' [`edges`], and parses the [`plain`] numbers.

mod cases;
mod decode;
mod edges;
mod fixed;
mod float;
mod number;
mod parallel;
mod plain;
mod printer;
mod queue;
mod read;
mod readable;
mod tokens;
mod window;
mod writable;
mod writer;

pub use cases::{Input, Output, each_case};
pub use decode::decode;
pub use fixed::Fixed;
pub use number::Number;
pub use parallel::each_case_parallel;
pub use read::{Readable, Scanner};
pub use writable::Writable;
pub use writer::Writer;
