//! One vector interface, and a thin back end for each instruction set.
//!
//! Algorithms are written once against [`Simd`] and [`Vector`], in safe code, and
//! [`with_simd!`] compiles them for every back end. A value of a back end's type proves that the
//! processor has its instructions, which is what makes the operations safe to call.

#![allow(unsafe_code)]

#[cfg(target_endian = "big")]
compile_error!("the tokenizer needs a little-endian processor");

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

pub(crate) use gather::{LEAD_IN, lanes_len};
pub(crate) use transpose::{four_columns, two_columns};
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
/// Everything that `$body` calls with vectors must be `#[inline(always)]`.
macro_rules! with_simd {
    ($backend:expr, $simd:ident => $body:expr) => {{
        use $crate::simd::{Backend, Simd};
        match $backend {
            Backend::Portable($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Backend::Sse4($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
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

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn name(self) -> &'static str {
        with_simd!(self, simd => simd.name())
    }

    /// Runs plain Rust compiled for this instruction set. Only what is inlined into `work` gains,
    /// so the closure and its hot callees are `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        with_simd!(self, _simd => work())
    }
}
