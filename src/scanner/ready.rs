//! Integers that a [`Scanner`](super::Scanner) has converted ahead of need.

use super::window::Window;
use crate::scan::{Backend, Converted, Converter, Parts, ROOM, Room, Stretch};

/// The values of all the tokens of one stretch, or none.
pub(super) struct Ready {
    converter: Converter,
    parts: Parts,
    rooms: Rooms,
    len: usize,
}

struct Rooms {
    short: [i32; ROOM],
    long: [i64; ROOM],
}

impl Room for Rooms {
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
            parts: Parts::new(),
            rooms: Rooms { short: [0; _], long: [0; _] },
            len: 0,
        }
    }

    #[inline(always)]
    pub fn values(&self) -> &[i64] {
        &self.rooms.long[..self.len.min(ROOM)]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Converts the stretch that starts at `start`, if it is all plain integers. Returns its end.
    pub fn convert(&mut self, window: &Window, start: usize) -> usize {
        let (buffer, masks, rooms) = (window.buffer.bytes(), &window.masks, &mut self.rooms);
        let end;
        (self.len, end) = window.backend.run(
            #[inline(always)]
            || match self.converter.stretch(buffer, masks, start..window.settled, rooms) {
                Stretch::Alike { values: Converted { count, is_short, .. }, places: 0, end } => {
                    if is_short {
                        for (long, &short) in rooms.long.iter_mut().zip(&rooms.short[..count]) {
                            *long = short.into();
                        }
                    }
                    (count, end)
                }
                Stretch::Ragged { end } => {
                    let parts = &mut self.parts;
                    let is_read =
                        parts.read(window.backend, buffer, masks, start..end, |_| None).is_some();
                    let count = if is_read && parts.are_whole() { parts.len() } else { 0 };
                    parts.write_whole(&mut rooms.long[..count.next_multiple_of(4)]);
                    (count, end)
                }
                Stretch::Alike { end, .. } | Stretch::Irregular { end } => (0, end),
            },
        );
        end
    }
}
