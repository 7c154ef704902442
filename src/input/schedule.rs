//! Decides which thread decompresses which part of a stream, and which solves.
//!
//! The stream is a queue of sections, each with a decoder and the buffers of text that it has given.
//! An ordinary stream is one section; BGZF and pzstd files have many. Text and windows are slow to
//! move between cores, so a section belongs to the thread that opened it:
//!
//! - The owner of a later section decodes it into buffers, while there is room for them.
//! - The owner of the first section solves: its buffers first, and then straight from the decoder.
//! - A thread with nothing to decode helps. It solves the first section, whose owner then only
//!   decodes. On an ordinary stream, every thread but one always helps.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::thread::ThreadId;

use super::decompress::Decompressor;
use super::peek::Peek;
use super::sections::{Cursor, Sections};
use super::signature::Compression;

/// The buffers that later sections must leave for the first one.
const RESERVED_BUFFERS: usize = 4;

/// A stream of one section gets only the reserved buffers, but up to this many blocks long. Its
/// decoder sets the pace, and for each buffer must wake a helper and save its window.
const MAX_BUFFER_BLOCKS: usize = 12;

/// What a decoder holds besides its window, in bytes, at most.
const DECODER_MEMORY: usize = 640 << 10;

pub(super) type Decoder<'a> = Box<Decompressor<Cursor<'a>>>;

pub(super) struct TextBuffer {
    pub bytes: Vec<u8>,
    pub unread: Range<usize>,
}

/// What follows a section's text.
pub(super) enum Ending {
    NextSection,
    EndOfStream,
    Failure(io::Error),
}

#[derive(Default)]
pub(super) struct Section<'a> {
    owner: Option<ThreadId>,
    /// `None` while a thread is using it, and once the section has ended.
    pub decoder: Option<Decoder<'a>>,
    is_filling_buffer: bool,
    pub buffers: VecDeque<TextBuffer>,
    pub ending: Option<Ending>,
}

/// What a thread is to do next.
pub(super) enum Task {
    /// Decode a buffer of the section with this number.
    Decode(usize),
    Solve,
    /// Wait until the owner of the first section decodes for its helpers.
    Wait,
}

pub(super) struct Schedule<'a> {
    format: Compression,
    /// Never empty.
    queue: VecDeque<Section<'a>>,
    /// The number of the first section in the queue, counting from the start of the stream.
    pub first: usize,
    unopened: Option<Sections<'a>>,
    helpers: Vec<ThreadId>,
    /// Decoders and buffers are made on first use and then reused. These count the ones that are
    /// not in use, made or not.
    free_decoders: usize,
    free_buffers: usize,
    spare_decoders: Vec<Decoder<'a>>,
    spare_bytes: Vec<Vec<u8>>,
    buffer_len: usize,
    pub is_stopped: bool,
}

impl<'a> Schedule<'a> {
    pub fn new(decoder: Decoder<'a>) -> Schedule<'a> {
        Schedule {
            format: decoder.format,
            queue: [Section { decoder: Some(decoder), ..Section::default() }].into(),
            first: 0,
            unopened: None,
            helpers: Vec::new(),
            free_decoders: 0,
            free_buffers: 0,
            spare_decoders: Vec::new(),
            spare_bytes: Vec::new(),
            buffer_len: 0,
            is_stopped: false,
        }
    }

    /// Allows buffers, and further decoders for up to `threads`, in about `memory` bytes. The reader
    /// takes `block` bytes at a time. `origin` is where the stream starts in its file.
    pub fn start(&mut self, origin: Option<u64>, threads: usize, block: usize, memory: usize) {
        self.free_buffers = RESERVED_BUFFERS;
        self.buffer_len = (memory / RESERVED_BUFFERS / block).clamp(1, MAX_BUFFER_BLOCKS) * block;
        let Some(decoder) = &mut self.queue[0].decoder else { return };
        let cursor = decoder.source.get_mut();
        cursor.offset = cursor.source.offset();
        let offsets = origin.zip(cursor.offset);
        let sections = offsets.and_then(|(start, now)| Sections::after(cursor.source, start, now));
        let Some(sections) = sections else { return };

        let each = usize::try_from(sections.window).map_or(usize::MAX, |len| len + DECODER_MEMORY);
        self.free_decoders = (threads - 1).min(memory * 3 / 5 / each);
        if self.free_decoders > 0 {
            (self.buffer_len, self.free_buffers) =
                (block, (memory - self.free_decoders * each) / block);
            cursor.end = sections.next;
            self.unopened = Some(sections);
        }
    }

    pub fn next_task(&mut self, thread: ThreadId) -> Task {
        self.helpers.retain(|&helper| helper != thread);
        if self.is_stopped {
            return Task::Solve;
        }
        self.advance();
        if *self.queue[0].owner.get_or_insert(thread) == thread {
            let may_decode = self.queue[0].decoder.is_some() && self.free_buffers > 0;
            let has_help = !self.helpers.is_empty();
            return if may_decode && has_help { Task::Decode(self.first) } else { Task::Solve };
        }
        if self.free_buffers > RESERVED_BUFFERS {
            let is_own =
                |section: &Section| section.owner == Some(thread) && section.decoder.is_some();
            if let Some(place) =
                self.queue.iter().position(is_own).or_else(|| self.open(Some(thread)))
            {
                return Task::Decode(self.first + place);
            }
        }
        self.helpers.push(thread);
        let Section { buffers, is_filling_buffer, ending, .. } = &self.queue[0];
        // A read with nothing to take or to wait for would use the owner's decoder.
        if buffers.is_empty() && !is_filling_buffer && ending.is_none() {
            Task::Wait
        } else {
            Task::Solve
        }
    }

    /// The section that is being read, once those that are used up have left the queue.
    pub fn advance(&mut self) -> &mut Section<'a> {
        while self.queue[0].buffers.is_empty()
            && matches!(self.queue[0].ending, Some(Ending::NextSection))
        {
            if self.queue.len() == 1 {
                self.open(None).expect("a section with an end has a successor");
            }
            self.queue.pop_front();
            self.first += 1;
        }
        &mut self.queue[0]
    }

    /// Adds the next section to the queue if a decoder is free for it, and gives its place.
    fn open(&mut self, owner: Option<ThreadId>) -> Option<usize> {
        let cursor = self.unopened.as_mut().filter(|_| self.free_decoders > 0)?.next()?;
        self.free_decoders -= 1;
        let decoder = match self.spare_decoders.pop() {
            Some(mut decoder) => {
                *decoder.source.get_mut() = cursor;
                decoder
            }
            None => Box::new(Decompressor::new(Peek::new(cursor), self.format)),
        };
        self.queue.push_back(Section { owner, decoder: Some(decoder), ..Section::default() });
        Some(self.queue.len() - 1)
    }

    pub fn take_decoder(&mut self, number: usize) -> Decoder<'a> {
        self.queue[number - self.first].decoder.take().expect("the decoder is free")
    }

    pub fn return_decoder(&mut self, number: usize, decoder: Decoder<'a>, ending: Option<Ending>) {
        let section = &mut self.queue[number - self.first];
        match ending {
            None => section.decoder = Some(decoder),
            Some(Ending::NextSection) => {
                self.spare_decoders.push(decoder);
                self.free_decoders += 1;
            }
            // A later section may never be reached, so only the first one can end the stream.
            Some(_) if number == self.first => self.unopened = None,
            Some(_) => {}
        }
        section.ending = ending;
    }

    /// Room for the next text of a section.
    pub fn begin_buffer(&mut self, number: usize) -> Vec<u8> {
        self.queue[number - self.first].is_filling_buffer = true;
        self.free_buffers -= 1;
        self.spare_bytes.pop().unwrap_or_else(|| vec![0; self.buffer_len])
    }

    /// Even an empty buffer is queued, so that the limit on buffers limits the sections too.
    pub fn push_buffer(&mut self, number: usize, buffer: TextBuffer) {
        let section = &mut self.queue[number - self.first];
        section.is_filling_buffer = false;
        section.buffers.push_back(buffer);
    }

    pub fn recycle(&mut self, buffer: TextBuffer) {
        self.spare_bytes.push(buffer.bytes);
        self.free_buffers += 1;
    }
}
