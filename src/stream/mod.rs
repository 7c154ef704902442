//! The library for anyone's own batch program: [`Scanner`], [`Writer`] and [`each_case`].
//!
//! A scanner reads into a [`window`], takes a [`batch`] of tokens from it at a time, and keeps its
//! place with [`tokens`].

mod batch;
mod cases;
mod decode;
mod digits;
mod fixed;
mod float;
mod number;
mod printer;
mod readable;
mod scanner;
mod tokens;
mod window;
mod writable;
mod writer;

pub use cases::{Input, Output, each_case};
pub use decode::decode;
pub use fixed::Fixed;
pub use number::Number;
pub use scanner::{Readable, Scanner};
pub use writable::Writable;
pub use writer::Writer;
