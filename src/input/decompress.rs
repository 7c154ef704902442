//! gzip and zstd, of any number of members.
//!
//! The codecs are driven here because their `Read` adapters drop the bytes decoded by a call that
//! then finds damage, which would lose answers, and flate2's waits for input while it holds output.

use std::io::{self, Read};

use flate2::{Decompress, FlushDecompress, Status};
use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode::ZSTD_error_frameParameter_windowTooLarge;
use zstd::zstd_safe::{self, DCtx, InBuffer, OutBuffer};

use super::peek::Peek;
use super::undecodable;

const GZIP_WINDOW_LOG: u8 = 15;

enum Codec {
    Gzip(Decompress),
    Zstd(DCtx<'static>),
}

/// What one call to a codec did.
struct Step {
    consumed: usize,
    produced: usize,
    /// Whether a member ended, or what is wrong with the stream.
    outcome: Result<bool, String>,
}

impl Codec {
    fn name(&self) -> &'static str {
        match self {
            Codec::Gzip(_) => "gzip",
            Codec::Zstd(_) => "zstd",
        }
    }

    fn step(&mut self, input: &[u8], out: &mut [u8]) -> Step {
        match self {
            Codec::Gzip(gzip) => {
                let (total_in, total_out) = (gzip.total_in(), gzip.total_out());
                let status = gzip.decompress(input, out, FlushDecompress::None);
                let step = Step {
                    consumed: (gzip.total_in() - total_in) as usize,
                    produced: (gzip.total_out() - total_out) as usize,
                    outcome: status.map(|status| status == Status::StreamEnd).map_err(|error| {
                        damaged("gzip", error.message().unwrap_or("invalid data"))
                    }),
                };
                if step.outcome == Ok(true) {
                    // flate2 cannot start another gzip member without new state.
                    *gzip = Decompress::new_gzip(GZIP_WINDOW_LOG);
                }
                step
            }
            Codec::Zstd(zstd) => {
                let mut run = |input: &[u8], out: &mut [u8]| {
                    let (mut input, mut out) = (InBuffer::around(input), OutBuffer::around(out));
                    let wanted = zstd.decompress_stream(&mut out, &mut input).map_err(zstd_fault);
                    let outcome = wanted.map(|wanted| wanted == 0);
                    Step { consumed: input.pos(), produced: out.pos(), outcome }
                };
                // A call that fails does not say what it wrote. So the call that can fail gets no
                // room, and the one that writes gets no input.
                match run(input, &mut []) {
                    Step { consumed, outcome: Ok(false), .. } => Step { consumed, ..run(&[], out) },
                    ended => ended,
                }
            }
        }
    }
}

fn damaged(codec: &str, detail: &str) -> String {
    format!("the {codec} stream is damaged ({detail}); earlier answers may be wrong")
}

fn zstd_fault(code: zstd_safe::ErrorCode) -> String {
    if zstd_safe::is_error_kind(code, ZSTD_error_frameParameter_windowTooLarge) {
        return "the zstd window is larger than 128 MiB; pipe the file through `zstd -dc --long=31`".into();
    }
    damaged("zstd", zstd_safe::get_error_name(code))
}

pub(super) struct Decompressor<R> {
    source: Peek<R>,
    codec: Codec,
    in_member: bool,
    /// Reported once the bytes decoded before it are delivered.
    fault: Option<String>,
}

impl<R: Read> Decompressor<R> {
    pub fn gzip(source: Peek<R>) -> Decompressor<R> {
        Decompressor::new(source, Codec::Gzip(Decompress::new_gzip(GZIP_WINDOW_LOG)))
    }

    pub fn zstd(source: Peek<R>) -> Decompressor<R> {
        Decompressor::new(source, Codec::Zstd(DCtx::create()))
    }

    fn new(source: Peek<R>, codec: Codec) -> Decompressor<R> {
        Decompressor { source: source.enlarged(), codec, in_member: false, fault: None }
    }

    /// Decodes from the bytes already read.
    fn decode_held(&mut self, out: &mut [u8]) -> usize {
        if !self.in_member && matches!(self.codec, Codec::Gzip(_)) {
            // Tapes and block devices pad with zeros, which gzip itself accepts.
            self.source.consume(self.source.held().iter().take_while(|&&byte| byte == 0).count());
        }
        if !self.in_member && self.source.held().is_empty() {
            return 0;
        }
        let step = self.codec.step(self.source.held(), out);
        self.source.consume(step.consumed);
        self.in_member = step.outcome != Ok(true);
        self.fault = step.outcome.err();
        step.produced
    }
}

impl<R: Read> Read for Decompressor<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(fault) = &self.fault {
                return Err(undecodable(fault));
            }
            let produced = self.decode_held(out);
            if produced > 0 || out.is_empty() {
                return Ok(produced);
            }
            let needs_input = self.fault.is_none() && self.source.held().is_empty();
            if needs_input && !self.source.read_more()? {
                return match self.in_member {
                    true => {
                        Err(undecodable(format!("the {} stream is cut short", self.codec.name())))
                    }
                    false => Ok(0),
                };
            }
        }
    }
}
