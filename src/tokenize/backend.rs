//! The choice between instruction sets, made once at run time.

use std::sync::OnceLock;

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::convert::{Converted, FixedScale, ValueSink};
use super::mixed_scale::{Extent, Parts};
use super::portable;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Backend {
    /// Every back end that can run here, the fastest last.
    pub fn available() -> impl Iterator<Item = Backend> {
        let backends = [Backend::Portable].into_iter();
        #[cfg(target_arch = "x86_64")]
        let backends = backends.chain(Avx2::detect().map(Backend::Avx2));
        backends
    }

    pub fn fastest() -> Backend {
        static FASTEST: OnceLock<Backend> = OnceLock::new();
        *FASTEST.get_or_init(|| Backend::available().last().unwrap_or(Backend::Portable))
    }

    #[cfg(feature = "cli")]
    pub fn name(self) -> &'static str {
        match self {
            Backend::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => "avx2",
        }
    }

    /// Runs plain Rust compiled for this instruction set. Only what is inlined into `work` gains,
    /// so the closure and its hot callees are `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        match self {
            Backend::Portable => portable::run(work),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(avx2) => avx2.run(work),
        }
    }

    /// The bits of `bits` that `mask` selects, packed at the low end.
    #[inline(always)]
    pub(super) fn extract_bits(self, bits: u64, mask: u64) -> u64 {
        match self {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(avx2) if avx2.extracts_bits_quickly() => avx2.extract_bits(bits, mask),
            _ => portable::extract_bits(bits, mask),
        }
    }

    /// Writes one word of each of the three planes that [`super::Bitmaps`] describes for each row.
    pub(super) fn classify(self, rows: &[[u8; 64]], planes: [&mut [u64]; 3]) {
        match self {
            Backend::Portable => portable::classify(rows, planes),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(avx2) => avx2.classify(rows, planes),
        }
    }

    pub(super) fn convert(
        self,
        tokens: FixedScale<'_>,
        scratch: &mut [u8],
        sink: &mut dyn ValueSink,
    ) -> Converted {
        match self {
            Backend::Portable => portable::convert(tokens, sink),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(avx2) => avx2.convert(tokens, scratch, sink),
        }
    }

    /// Reads the regular token at each anchor.
    pub(super) fn split(
        self,
        buffer: &[u8],
        anchors: &[[u32; 4]],
        quartets: &mut [Parts],
    ) -> Extent {
        match self {
            Backend::Portable => portable::split(buffer, anchors, quartets),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(avx2) => avx2.split(buffer, anchors, quartets),
        }
    }
}
