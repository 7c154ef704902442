//! gzip and zstd, of any number of members.
//!
//! This drives the codecs itself, because their `Read` adapters wait for input while they still
//! hold output, and drop the bytes that they decoded in the call that meets a fault.

use std::io::{self, Read};

use flate2::{Decompress, FlushDecompress, Status};
use zstd::stream::raw::{self, DParameter, InBuffer, Operation, OutBuffer};

use super::peek::Peek;
use super::undecodable;

const MAX_WINDOW_LOG: u32 = 27;
const GZIP_WINDOW_LOG: u8 = 15;

enum Codec {
    Gzip(Decompress),
    Zstd(raw::Decoder<'static>),
}

/// What one call to a codec did.
struct Step {
    consumed: usize,
    produced: usize,
    /// Whether a member ended, or the codec's complaint.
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
                    outcome: status
                        .map(|status| status == Status::StreamEnd)
                        .map_err(|error| error.message().unwrap_or("invalid data").to_owned()),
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
                    let wanted = zstd.run(&mut input, &mut out).map_err(|error| error.to_string());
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

pub(super) struct Decompressor<R> {
    source: Peek<R>,
    codec: Codec,
    in_member: bool,
    /// A complaint that waits until the bytes decoded before it are delivered.
    complaint: Option<String>,
}

impl<R: Read> Decompressor<R> {
    pub fn gzip(source: Peek<R>) -> Decompressor<R> {
        Decompressor::new(source, Codec::Gzip(Decompress::new_gzip(GZIP_WINDOW_LOG)))
    }

    pub fn zstd(source: Peek<R>) -> io::Result<Decompressor<R>> {
        let mut zstd = raw::Decoder::new()?;
        zstd.set_parameter(DParameter::WindowLogMax(MAX_WINDOW_LOG))?;
        Ok(Decompressor::new(source, Codec::Zstd(zstd)))
    }

    fn new(source: Peek<R>, codec: Codec) -> Decompressor<R> {
        Decompressor { source: source.enlarged(), codec, in_member: false, complaint: None }
    }

    /// Decodes from the bytes in hand.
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
        self.complaint = step.outcome.err();
        step.produced
    }

    fn damage(&self, complaint: &str) -> io::Error {
        undecodable(if complaint.contains("too much memory") {
            "the zstd window is larger than 128 MiB; pipe the file through `zstd -dc --long=31`"
                .into()
        } else {
            let name = self.codec.name();
            format!("the {name} stream is damaged ({complaint}); earlier answers may be wrong")
        })
    }
}

impl<R: Read> Read for Decompressor<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(complaint) = &self.complaint {
                return Err(self.damage(complaint));
            }
            let produced = self.decode_held(out);
            if produced > 0 || out.is_empty() {
                return Ok(produced);
            }
            let is_starved = self.complaint.is_none() && self.source.held().is_empty();
            if is_starved && !self.source.read_more()? {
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
