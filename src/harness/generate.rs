//! Writes valid input.

use std::io::{self, Write};

use super::text::Text;
use crate::problem::kit::{Bounds, Kit, Rng, Shape, ValueRange};

/// How much to write. Either way it is at least one case.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount {
    Cases(u64),
    /// Whole cases, until they take this many bytes or more.
    Bytes(u64),
}

pub(crate) struct Generator<K: Kit> {
    bounds: Bounds,
    headers: K::Headers,
    shape: Shape,
}

impl<K: Kit> Generator<K> {
    /// Fails if no case lies within `bounds`, and says why.
    pub fn new(bounds: Bounds, shape: Shape) -> Result<Generator<K>, String> {
        Ok(Generator { bounds, headers: K::headers(&bounds)?, shape })
    }

    pub fn write(&self, rng: Rng, amount: Amount, out: &mut dyn Write) -> io::Result<()> {
        if !self.bounds.counted {
            return self.write_cases(rng, amount, out).map(drop);
        }
        let cases = match amount {
            Amount::Cases(cases) => cases,
            // The count comes first, and only a rehearsal can tell it.
            Amount::Bytes(_) => self.write_cases(rng.clone(), amount, &mut io::sink())?,
        };
        out.write_all(format!("{cases}\n").as_bytes())?;
        self.write_cases(rng, Amount::Cases(cases), out).map(drop)
    }

    /// Returns how many cases that took.
    fn write_cases(&self, mut rng: Rng, amount: Amount, out: &mut dyn Write) -> io::Result<u64> {
        let range = ValueRange::new::<K>(&self.bounds);
        let (mut text, mut cases) = (Text::new(out, self.bounds.decimals), 0);
        loop {
            let header = K::draw_header(&self.headers, &mut rng);
            text.counts(&header[..K::HEADER.len()])?;
            self.shape.write::<K>(header, range, &mut rng, &mut text)?;
            cases += 1;
            let is_enough = match amount {
                Amount::Cases(wanted) => cases >= wanted,
                Amount::Bytes(wanted) => text.len() >= wanted,
            };
            if is_enough {
                return text.flush().map(|()| cases);
            }
        }
    }
}
