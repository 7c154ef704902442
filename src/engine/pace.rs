//! Gives a slower core shorter blocks.
//!
//! Workers take blocks in turn, so with blocks of one length all would go at the speed of the
//! slowest. Cores differ by half when one shares its hardware with another thread, or is a small one.

/// A whole block.
const FULL: usize = 256;
const LEAST: usize = FULL / 4;

/// The steps of a share. A worker settles where it is late with one block in five, and only just.
const DOWN: usize = 8;
const UP: usize = 2;

/// A block's length is a multiple of this part of a whole one, which keeps reads on page boundaries.
const GRAIN: usize = FULL / 32;

/// One worker's share of a block.
pub(super) struct Pace {
    share: usize,
    was_late: bool,
}

impl Pace {
    pub fn new() -> Pace {
        Pace { share: FULL, was_late: false }
    }

    /// Notes that other workers stood waiting for the present block.
    pub fn note_late(&mut self) {
        self.was_late = true;
    }

    /// How much of `room` the next block should fill; at least a byte.
    pub fn next_len(&mut self, room: usize) -> usize {
        let is_late = std::mem::take(&mut self.was_late);
        self.share = if is_late { self.share - DOWN } else { self.share + UP }.clamp(LEAST, FULL);
        (room * self.share.next_multiple_of(GRAIN)).div_ceil(FULL)
    }
}

#[cfg(test)]
mod tests {
    use super::Pace;

    #[test]
    fn a_late_worker_drops_to_a_quarter_block_and_recovers() {
        for (room, least) in [(1, 1), (7, 2), (128 << 10, 32 << 10)] {
            let mut pace = Pace::new();
            let mut len_after = |blocks: usize, is_late: bool| {
                let mut next = || {
                    if is_late {
                        pace.note_late();
                    }
                    pace.next_len(room)
                };
                std::iter::repeat_with(&mut next).nth(blocks - 1)
            };
            assert_eq!(len_after(1, false), Some(room));
            assert_eq!(len_after(100, true), Some(least));
            assert_eq!(len_after(100, false), Some(room));
        }
    }
}
