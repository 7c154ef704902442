//! One zstd frame.

use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode as Code;
use zstd::zstd_safe::{DCtx, ErrorCode, InBuffer, OutBuffer, is_error_kind};

use super::codec::{DecodeError, Step};

pub(super) struct Zstd {
    /// By default it refuses a window of more than 128 MiB.
    context: DCtx<'static>,
    /// Whether the present frame has given any bytes.
    has_output: bool,
}

impl Zstd {
    pub fn new() -> Zstd {
        Zstd { context: DCtx::create(), has_output: false }
    }

    pub fn step(&mut self, input: &[u8], out: &mut [u8]) -> Step {
        // A call that fails does not say what it wrote. So the call that can fail gets no room, and
        // the one that writes gets no input.
        let mut step = self.call(input, &mut []);
        if matches!(step.outcome, Ok(false)) {
            step = Step { consumed: step.consumed, ..self.call(&[], out) };
        }
        self.has_output =
            (self.has_output || step.produced > 0) && matches!(step.outcome, Ok(false));
        step
    }

    fn call(&mut self, input: &[u8], out: &mut [u8]) -> Step {
        let (mut input, mut out) = (InBuffer::around(input), OutBuffer::around(out));
        let wanted = self.context.decompress_stream(&mut out, &mut input);
        let outcome = wanted.map(|wanted| wanted == 0).map_err(|code| self.fault(code));
        Step { consumed: input.pos(), produced: out.pos(), outcome }
    }

    fn fault(&self, code: ErrorCode) -> DecodeError {
        let is = |kind| is_error_kind(code, kind);
        if is(Code::ZSTD_error_frameParameter_windowTooLarge) {
            DecodeError::WindowTooLarge
        } else if is(Code::ZSTD_error_dictionary_wrong) {
            DecodeError::NeedsDictionary
        } else if is(Code::ZSTD_error_memory_allocation) {
            DecodeError::OutOfMemory
        } else if is(Code::ZSTD_error_checksum_wrong) {
            DecodeError::Damaged("wrong checksum")
        } else if self.has_output {
            // The other codes depend on how the input was divided into reads.
            DecodeError::Damaged("invalid data")
        } else {
            DecodeError::DamagedOrNeedsDictionary
        }
    }
}
