//! Lets other threads decompress ahead of the one that reads.
//!
//! The stream is a queue of segments, each with a decoder and the chunks of text that it has given.
//! An ordinary stream is one segment; BGZF and pzstd files have many. A task is to decode one chunk
//! of the earliest segment whose decoder is free. The reader takes the chunks in order, and does
//! tasks itself when none is ready, so it never depends on another thread to start one.
//!
//! A decoder that does not end a member exactly at its segment's end goes on to the end of the
//! file, and the later segments are never read. So damage gives the same text and the same error
//! as on one thread.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::decompress::Decompressor;
use super::peek::Peek;
use super::segments::{Cursor, Segments};
use super::signature::Compression;
use crate::sync::lock;

/// The chunks that later segments must leave for the first one. A lone segment gets no more.
const RESERVED_CHUNKS: usize = 8;

/// What a decoder holds besides its window, in bytes, at most.
const DECODER_MEMORY: usize = 640 << 10;

type Decoder<'a> = Box<Decompressor<Cursor<'a>>>;

#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    unread: Range<usize>,
}

/// What follows a segment's text.
enum Ending {
    NextSegment,
    EndOfStream,
    Failure(io::Error),
}

#[derive(Default)]
struct Segment<'a> {
    /// `None` while a thread is using it, and once the segment has ended.
    decoder: Option<Decoder<'a>>,
    chunks: VecDeque<Chunk>,
    ending: Option<Ending>,
}

struct State<'a> {
    /// Never empty. The reader is in the first.
    queue: VecDeque<Segment<'a>>,
    /// How many segments have left the queue.
    finished: usize,
    unopened: Option<Segments<'a>>,
    /// Decoders and buffers are made on first use and then reused. These count the ones that are
    /// not in use, made or not.
    free_decoders: usize,
    free_chunks: usize,
    spare_decoders: Vec<Decoder<'a>>,
    spare_buffers: Vec<Vec<u8>>,
    chunk_len: usize,
}

pub(super) struct ReadAhead<'a> {
    format: Compression,
    state: Mutex<State<'a>>,
    /// Signalled whenever a decoder is handed back.
    task_done: Condvar,
}

type Guard<'s, 'a> = MutexGuard<'s, State<'a>>;

impl<'a> ReadAhead<'a> {
    /// Nothing is read ahead until [`Self::start`].
    pub fn new(decoder: Decoder<'a>) -> ReadAhead<'a> {
        let format = decoder.format;
        let state = State {
            queue: [Segment { decoder: Some(decoder), ..Segment::default() }].into(),
            finished: 0,
            unopened: None,
            free_decoders: 0,
            free_chunks: 0,
            spare_decoders: Vec::new(),
            spare_buffers: Vec::new(),
            chunk_len: 0,
        };
        ReadAhead { format, state: state.into(), task_done: Condvar::new() }
    }

    /// Allows chunks of `chunk_len` and further decoders, in about `memory` bytes. `origin` is where
    /// the stream starts in its file. Returns how many of `threads` can decode at once.
    pub fn start(
        &self,
        origin: Option<u64>,
        threads: usize,
        chunk_len: usize,
        memory: usize,
    ) -> usize {
        let state = &mut *lock(&self.state);
        (state.chunk_len, state.free_chunks) = (chunk_len, RESERVED_CHUNKS);
        let Some(decoder) = &mut state.queue[0].decoder else { return 1 };
        let cursor = decoder.source.get_mut();
        cursor.offset = cursor.source.offset();
        let offsets = origin.zip(cursor.offset);
        let segments = offsets.and_then(|(start, now)| Segments::after(cursor.source, start, now));
        let Some(segments) = segments else { return 1 };

        let each = usize::try_from(segments.window).map_or(usize::MAX, |len| len + DECODER_MEMORY);
        state.free_decoders = (threads - 1).min(memory * 3 / 5 / each);
        if state.free_decoders > 0 {
            state.free_chunks =
                RESERVED_CHUNKS.max((memory - state.free_decoders * each) / chunk_len);
            cursor.end = segments.next;
            state.unopened = Some(segments);
        }
        1 + state.free_decoders
    }

    /// Does tasks until there is none to do and the reader has something to take.
    pub fn decode(&self) {
        let mut state = lock(&self.state);
        loop {
            state = match self.find_task(&mut state) {
                Some(place) => self.do_task(state, place),
                None if state.is_reader_blocked() => self.wait(state),
                None => return,
            };
        }
    }

    /// The place in the queue of the earliest segment that can be decoded further.
    fn find_task(&self, state: &mut State<'a>) -> Option<usize> {
        if state.free_chunks <= RESERVED_CHUNKS {
            return (state.free_chunks > 0 && state.queue[0].decoder.is_some()).then_some(0);
        }
        state
            .queue
            .iter()
            .position(|segment| segment.decoder.is_some())
            .or_else(|| self.open(state))
    }

    /// Adds the next segment to the queue, and gives its place.
    fn open(&self, state: &mut State<'a>) -> Option<usize> {
        let cursor = state.unopened.as_mut().filter(|_| state.free_decoders > 0)?.next()?;
        state.free_decoders -= 1;
        let decoder = match state.spare_decoders.pop() {
            Some(mut decoder) => {
                *decoder.source.get_mut() = cursor;
                decoder
            }
            None => Box::new(Decompressor::new(Peek::new(cursor), self.format)),
        };
        state.queue.push_back(Segment { decoder: Some(decoder), ..Segment::default() });
        Some(state.queue.len() - 1)
    }

    fn do_task<'s>(&'s self, mut state: Guard<'s, 'a>, place: usize) -> Guard<'s, 'a> {
        state.free_chunks -= 1;
        let mut bytes = state.spare_buffers.pop().unwrap_or_else(|| vec![0; state.chunk_len]);
        let number = state.finished + place;
        let (mut state, len) = self.decode_into(state, place, &mut bytes);
        // Even an empty chunk is queued, so that the limit on chunks limits the segments too.
        let place = number - state.finished;
        state.queue[place].chunks.push_back(Chunk { bytes, unread: 0..len });
        state
    }

    /// Decodes from the segment at `place`, with the lock released meanwhile.
    fn decode_into<'s>(
        &'s self,
        mut state: Guard<'s, 'a>,
        place: usize,
        out: &mut [u8],
    ) -> (Guard<'s, 'a>, usize) {
        let number = state.finished + place;
        let mut decoder = state.queue[place].decoder.take().expect("the decoder is free");
        drop(state);
        let (len, ending) = fill(&mut decoder, out);
        let mut state = lock(&self.state);
        let place = number - state.finished;
        match ending {
            None => state.queue[place].decoder = Some(decoder),
            Some(Ending::NextSegment) => {
                state.spare_decoders.push(decoder);
                state.free_decoders += 1;
            }
            Some(_) => state.unopened = state.unopened.take().filter(|_| place > 0),
        }
        state.queue[place].ending = ending;
        self.task_done.notify_all();
        (state, len)
    }

    fn wait<'s>(&self, state: Guard<'s, 'a>) -> Guard<'s, 'a> {
        self.task_done.wait(state).unwrap_or_else(PoisonError::into_inner)
    }
}

impl State<'_> {
    /// Whether the reader's next bytes are still being decoded.
    fn is_reader_blocked(&self) -> bool {
        let Segment { decoder, chunks, ending } = &self.queue[0];
        decoder.is_none() && chunks.is_empty() && ending.is_none()
    }
}

/// Decodes until `out` is full or the segment ends, but never waits for input with text to deliver.
fn fill(decoder: &mut Decoder<'_>, out: &mut [u8]) -> (usize, Option<Ending>) {
    let mut len = 0;
    loop {
        len += decoder.decode_held(&mut out[len..]);
        if decoder.is_between_members() && decoder.source.get_mut().is_at_end() {
            return (len, Some(Ending::NextSegment));
        }
        let may_wait = decoder.source.get_mut().offset.is_none();
        if len == out.len() || (len > 0 && may_wait) {
            return (len, None);
        }
        match decoder.refill() {
            Ok(true) => {}
            Ok(false) => return (len, Some(Ending::EndOfStream)),
            Err(error) => return (len, Some(Ending::Failure(error))),
        }
    }
}

/// Takes the text of a [`ReadAhead`] in order.
pub(super) struct Reader<'a> {
    shared: Arc<ReadAhead<'a>>,
    chunk: Option<Chunk>,
}

impl<'a> Reader<'a> {
    pub fn new(shared: Arc<ReadAhead<'a>>) -> Reader<'a> {
        Reader { shared, chunk: None }
    }
}

impl Read for Reader<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(Chunk { bytes, unread }) = &mut self.chunk
                && (unread.start < unread.end || out.is_empty())
            {
                return (&bytes[unread.clone()]).read(out).inspect(|len| unread.start += len);
            }
            let mut state = lock(&self.shared.state);
            if let Some(chunk) = self.chunk.take() {
                state.spare_buffers.push(chunk.bytes);
                state.free_chunks += 1;
            }
            let first = &mut state.queue[0];
            self.chunk = first.chunks.pop_front();
            match &mut first.ending {
                _ if self.chunk.is_some() => {}
                Some(Ending::EndOfStream) => return Ok(0),
                Some(Ending::Failure(error)) => {
                    return Err(std::mem::replace(error, error.kind().into()));
                }
                Some(Ending::NextSegment) => {
                    if state.queue.len() == 1 {
                        self.shared
                            .open(&mut state)
                            .expect("a segment with an end has a successor");
                    }
                    state.queue.pop_front();
                    state.finished += 1;
                }
                None if first.decoder.is_some() => {
                    let len = self.shared.decode_into(state, 0, out).1;
                    if len > 0 || out.is_empty() {
                        return Ok(len);
                    }
                }
                None => match self.shared.find_task(&mut state) {
                    Some(place) => drop(self.shared.do_task(state, place)),
                    None => drop(self.shared.wait(state)),
                },
            }
        }
    }
}
