//! A gzip or zstd stream: any number of members, which zstd calls frames.
//!
//! flate2 and zstd decode one member at a time here. Their readers for many members would report
//! trailing zero padding as damage, and cannot show that a BGZF file lacks its last member.

use std::io::{self, BufRead, BufReader, Read};
use std::mem;

use flate2::bufread::GzDecoder;
use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode as Code;

use super::Undecodable;
use super::peek::Peek;
use super::signature::Compression;
use crate::base::error::Excerpt;

/// A call of a decoder that finds damage loses the text that it has decoded. Every call gets this much
/// room, so that the text before the damage is the same however the caller reads, and therefore with
/// any number of threads.
const CALL_LEN: usize = 96 << 10;

/// The room that a read needs. What exceeds [`CALL_LEN`] gathers the text of short members, each of
/// which would otherwise be a block of its own.
pub(super) const READ_LEN: usize = 128 << 10;

/// A message quotes the first line of any trailing bytes, up to this length.
const MAX_QUOTED: usize = 32;

pub(super) type Decompressor<R> = BufReader<Members<R>>;

pub(super) fn decompress<R: Read>(source: Peek<R>, format: Compression) -> Decompressor<R> {
    let state = State::BetweenMembers(source.with_capacity(READ_LEN));
    let members = Members {
        format,
        state,
        has_text: false,
        needs_end_marker: false,
        failure: None,
        spare: None,
    };
    BufReader::with_capacity(READ_LEN, members)
}

#[allow(clippy::large_enum_variant, reason = "an input has only one, in its boxed decompressor")]
enum State<R> {
    BetweenMembers(Peek<R>),
    Gzip(GzDecoder<Peek<R>>),
    Zstd(zstd::Decoder<'static, Peek<R>>),
    /// A decoder that has failed might go on as if its member had ended.
    Failed,
}

pub(super) struct Members<R> {
    format: Compression,
    state: State<R>,
    /// Whether the present member has given any text.
    has_text: bool,
    /// Whether the member before was a BGZF block with text. A whole file ends with an empty one.
    needs_end_marker: bool,
    /// What went wrong after the text that the last read gave.
    failure: Option<io::Error>,
    /// The decoder of the member before. Making a new one takes longer than a short member does.
    spare: Option<GzDecoder<Peek<R>>>,
}

impl<R: Read> Read for Members<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut len = self.failure.take().map_or_else(|| self.call(out, true), Err)?;
        // Text that is ready must not wait for input, so only bytes that have arrived are decoded.
        while len > 0 && out.len() - len >= CALL_LEN {
            match self.call(&mut out[len..], false) {
                Ok(more @ 1..) => len += more,
                end => {
                    self.failure = end.err().filter(|it| it.kind() != io::ErrorKind::WouldBlock);
                    break;
                }
            }
        }
        Ok(len)
    }
}

impl<R: Read> Members<R> {
    /// Decodes some text. The source is read only if `may_read`.
    fn call(&mut self, out: &mut [u8], may_read: bool) -> io::Result<usize> {
        match &mut self.state {
            State::BetweenMembers(source) => source.may_read = may_read,
            State::Gzip(decoder) => decoder.get_mut().may_read = may_read,
            State::Zstd(decoder) => decoder.get_mut().may_read = may_read,
            State::Failed => {}
        }
        let len = out.len().min(CALL_LEN);
        let result = self.decode(&mut out[..len]);
        if result.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::WouldBlock) {
            self.state = State::Failed;
        }
        result
    }

    fn decode(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let (result, is_not_bgzf, source) = match &mut self.state {
                State::Gzip(decoder) => {
                    (decoder.read(out), is_bgzf(decoder) == Some(false), decoder.get_ref())
                }
                State::Zstd(decoder) => (decoder.read(out), true, decoder.get_ref()),
                State::BetweenMembers(source) => match find_member(source, self.format) {
                    Ok(true) => {
                        self.advance()?;
                        continue;
                    }
                    _ if self.needs_end_marker && !source.has_failed() => return Err(cut_bgzf()),
                    found => return found.map(|_| 0),
                },
                State::Failed => return Err(io::Error::other("an earlier read has failed")),
            };
            match result {
                Ok(_) if self.needs_end_marker && is_not_bgzf => return Err(cut_bgzf()),
                Ok(0) => self.advance()?,
                Ok(len) => {
                    self.has_text = true;
                    return Ok(len);
                }
                Err(error) if source.has_failed() => return Err(error),
                Err(error) => return Err(self.explain(&error)),
            }
        }
    }

    /// Enters the member that starts here, or leaves the one that has ended.
    fn advance(&mut self) -> io::Result<()> {
        self.state = match (mem::replace(&mut self.state, State::Failed), self.format) {
            (State::BetweenMembers(source), Compression::Gzip) => {
                State::Gzip(match self.spare.take() {
                    Some(mut decoder) => {
                        decoder.reset(source);
                        decoder
                    }
                    None => GzDecoder::new(source),
                })
            }
            (State::BetweenMembers(source), Compression::Zstd) => {
                State::Zstd(zstd::Decoder::with_buffer(source)?.single_frame())
            }
            (State::Gzip(mut decoder), _) => {
                self.needs_end_marker = self.has_text && is_bgzf(&decoder) == Some(true);
                let source = decoder.reset(Peek::empty());
                self.spare = Some(decoder);
                State::BetweenMembers(source)
            }
            (State::Zstd(decoder), _) => State::BetweenMembers(decoder.into_inner()),
            (State::Failed, _) => State::Failed,
        };
        self.has_text = false;
        Ok(())
    }

    /// Words a decoder's error for the user.
    fn explain(&self, error: &io::Error) -> io::Error {
        const GIVE_DICTIONARY: &str = "pipe the file through `zstd -dc -D DICTIONARY`";
        let (name, kind) = (self.format.name(), error.kind());
        let of_zstd = error.get_ref().and_then(|cause| cause.downcast_ref::<zstd::Error>());
        let is = |code| of_zstd.is_some_and(|cause| cause.is(code));
        let message = if kind == io::ErrorKind::OutOfMemory {
            return io::Error::new(kind, "there is no memory for the zstd window; see `ulimit -v`");
        } else if kind == io::ErrorKind::UnexpectedEof {
            format!("the {name} stream is cut short")
        } else if is(Code::ZSTD_error_frameParameter_windowTooLarge) {
            "the zstd window is larger than 128 MiB; pipe the file through `zstd -dc --long=31`"
                .into()
        } else if is(Code::ZSTD_error_dictionary_wrong) {
            format!("the zstd stream needs the dictionary it was made with; {GIVE_DICTIONARY}")
        } else if of_zstd.is_some() && !self.has_text && !is(Code::ZSTD_error_checksum_wrong) {
            // A frame need not name its dictionary, and then looks damaged from its start.
            format!(
                "the zstd stream is damaged or needs a dictionary; if it has one, {GIVE_DICTIONARY}"
            )
        } else {
            format!("the {name} stream is damaged ({error}); earlier answers may be wrong")
        };
        Undecodable { message, is_complete: false }.into()
    }
}

/// Whether the member's header has BGZF's field, or `None` if the header could not be read.
fn is_bgzf<R>(decoder: &GzDecoder<R>) -> Option<bool> {
    Some(decoder.header()?.extra().is_some_and(|field| field.starts_with(b"BC\x02\0")))
}

fn cut_bgzf() -> io::Error {
    let message = "the BGZF file is cut short: its end marker is missing".into();
    Undecodable { message, is_complete: false }.into()
}

/// Whether another member follows. Anything else but the end of the stream is an error.
fn find_member<R: Read>(source: &mut Peek<R>, format: Compression) -> io::Result<bool> {
    loop {
        if format == Compression::Gzip {
            // Tapes and block devices pad with zeros, which gzip itself accepts.
            source.consume(source.held().iter().take_while(|&&byte| byte == 0).count());
        }
        let (held, has_ended) = (source.held(), source.has_ended());
        // The quote must not depend on how the bytes arrived.
        let start = &held[..held.len().min(MAX_QUOTED)];
        let line = start.split_inclusive(|&byte| byte == b'\n').next().unwrap_or(start);
        match format.starts(held) {
            Some(true) => return Ok(true),
            // The decoder reports a signature that is cut short.
            None if has_ended => return Ok(!held.is_empty()),
            Some(false) if has_ended || line.ends_with(b"\n") || line.len() == MAX_QUOTED => {
                let (name, quote) = (format.name(), Excerpt::new(line));
                let message =
                    format!("the {name} stream has ended, but trailing bytes follow it: {quote}");
                // Binary bytes may be a member with a damaged signature, into which the last number
                // runs.
                let is_complete =
                    line.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
                return Err(Undecodable { message, is_complete }.into());
            }
            _ => drop(source.read_more()?),
        }
    }
}
