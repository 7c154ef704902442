//! One vector interface, and a thin back end for each instruction set.
//!
//! Algorithms are written once against [`Simd`] and [`Vector`], in safe code, and
//! [`with_simd!`] compiles them for every back end. A value of a back end's type proves that the
//! processor has its instructions, which is what makes the operations safe to call.

#![allow(unsafe_code)]

#[cfg(target_endian = "big")]
compile_error!("the tokenizer needs a little-endian processor");

#[macro_use]
mod features;
#[macro_use]
mod vector;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod gather;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_arch = "x86_64")]
mod sse4;
mod transpose;

use std::sync::OnceLock;

pub(crate) use features::{called_once, compiled_for, with_features};
pub(crate) use gather::{LEAD_IN, lanes_len, sparse_len};
pub(crate) use transpose::{four_columns, transpose32, two_columns};
pub(crate) use vector::{Simd, Vector};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable(portable::Portable),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(target_arch = "x86_64")]
    Sse4(sse4::Sse4),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

/// Evaluates `$body`, compiled for the instruction set of `$backend`, with `$simd` as its [`Simd`].
/// A plain loop, which the compiler vectorises by itself, takes `_` for that.
///
/// Only the code that is inlined into `$body` gains, so its hot callees are `#[inline(always)]`. A
/// profile shows it under the calling function's name and the back end's, such as `classify::avx2`.
macro_rules! with_simd {
    ($backend:expr, $simd:pat => $body:expr) => {{
        #[allow(unused_imports)]
        use $crate::simd::{Backend, Simd as _, compiled_for};
        match $backend {
            Backend::Portable(proof) => compiled_for!(portable, proof, $simd => $body),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(proof) => compiled_for!(neon, proof, $simd => $body),
            #[cfg(target_arch = "x86_64")]
            Backend::Sse4(proof) => compiled_for!(sse4, proof, $simd => $body),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(proof) => compiled_for!(avx2, proof, $simd => $body),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(proof) => compiled_for!(avx512, proof, $simd => $body),
        }
    }};
}
pub(crate) use with_simd;

impl Backend {
    /// Every back end that can run here, the fastest last.
    pub fn available() -> impl Iterator<Item = Backend> {
        let backends = [
            Some(Backend::Portable(portable::Portable)),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Backend::Neon),
            #[cfg(target_arch = "x86_64")]
            sse4::Sse4::detect().map(Backend::Sse4),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Backend::Avx512),
        ];
        backends.into_iter().flatten()
    }

    pub fn fastest() -> Backend {
        static FASTEST: OnceLock<Backend> = OnceLock::new();
        *FASTEST.get_or_init(|| Backend::available().last().expect("one back end runs anywhere"))
    }

    /// Whether its vectors are plain arrays. Some shortcuts then cost more than they save.
    pub fn is_emulated(self) -> bool {
        matches!(self, Backend::Portable(_))
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn name(self) -> &'static str {
        with_simd!(self, simd => simd.name())
    }
}
