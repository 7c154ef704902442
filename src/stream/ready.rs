//! Integers that a [`Scanner`](super::Scanner) has converted ahead of need.

use super::window::Window;
use crate::tokenize::{
    Backend, Converted, Converter, MixedValues, SINK_CAPACITY, Segment, ValueSink,
};

/// The values of all the tokens of one segment, or none.
pub(super) struct Ready {
    converter: Converter,
    parts: MixedValues,
    sink: Buffers,
    len: usize,
}

struct Buffers {
    short: [i32; SINK_CAPACITY],
    long: [i64; SINK_CAPACITY],
}

impl ValueSink for Buffers {
    fn short(&mut self, len: usize) -> &mut [i32] {
        &mut self.short[..len]
    }

    fn long(&mut self, len: usize) -> &mut [i64] {
        &mut self.long[..len]
    }
}

impl Ready {
    pub fn new(backend: Backend) -> Ready {
        Ready {
            converter: Converter::new(backend),
            parts: MixedValues::new(),
            sink: Buffers { short: [0; _], long: [0; _] },
            len: 0,
        }
    }

    #[inline(always)]
    pub fn values(&self) -> &[i64] {
        &self.sink.long[..self.len.min(SINK_CAPACITY)]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Converts the segment that starts at `start`, if it is all plain integers. Returns its end.
    pub fn convert(&mut self, window: &Window, start: usize) -> usize {
        let (buffer, bitmaps, sink) = (window.buffer.bytes(), &window.bitmaps, &mut self.sink);
        let end;
        (self.len, end) = window.backend.vectorize(
            #[inline(always)]
            || match self.converter.segment(buffer, bitmaps, start..window.settled, sink) {
                Segment::FixedScale {
                    values: Converted { count, is_short, .. },
                    places: 0,
                    end,
                } => {
                    if is_short {
                        for (long, &short) in sink.long.iter_mut().zip(&sink.short[..count]) {
                            *long = short.into();
                        }
                    }
                    (count, end)
                }
                Segment::MixedScale { end } => {
                    let parts = &mut self.parts;
                    let is_read =
                        parts.read(window.backend, buffer, bitmaps, start..end, |_| None).is_some();
                    let count = if is_read && parts.are_whole() { parts.len() } else { 0 };
                    parts.write_whole(&mut sink.long[..count.next_multiple_of(4)]);
                    (count, end)
                }
                Segment::FixedScale { end, .. } | Segment::Irregular { end } => (0, end),
            },
        );
        end
    }
}
