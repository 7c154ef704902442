//! The kit's one way into the engine. The engine is compiled anew for each type of listener, so
//! judging and recording share one.

use std::io::Read;

use super::judge::Judge;
use crate::engine::{Listener, Notify, Options, Tuning, listen};
use crate::error::Error;
use crate::number::{Chunk, Element, MAX_PLACES, power_of_ten};
use crate::problem::Header;
use crate::problem::kit::{Kit, OwnedCase};

/// Shows every case of `input` to each judge, and returns how many there were.
///
/// The input is read to its end whatever the judges object to, because a fault in it outranks that.
pub(crate) fn check<K: Kit>(
    input: &mut dyn Read,
    judges: &mut [Judge<'_, K>],
    options: &Options,
    tuning: &Tuning,
    notify: Notify,
) -> Result<u64, Error> {
    let mut observer = Observer { judges, record: None, cases: 0 };
    listen::<K, _>(input, &mut observer, &mut |_| Ok(()), options, tuning, notify)?;
    let cases = observer.cases;
    observer.judges.iter_mut().for_each(|judge| judge.close(cases));
    Ok(cases)
}

/// A whole input and its answers.
pub(super) struct Record<K: Kit> {
    /// Their values are times 10^18.
    pub cases: Vec<OwnedCase>,
    pub answers: Vec<K::Answer>,
}

impl<K: Kit> Record<K> {
    pub fn of(
        mut text: &[u8],
        counted: bool,
        tuning: &Tuning,
        notify: Notify,
    ) -> Result<Record<K>, Error> {
        let mut record = Record { cases: Vec::new(), answers: Vec::new() };
        let mut observer = Observer { judges: &mut [], record: Some(&mut record), cases: 0 };
        let options = Options::new().counted(counted);
        listen::<K, _>(&mut text, &mut observer, &mut |_| Ok(()), &options, tuning, notify)?;
        Ok(record)
    }

    fn add<E: Element>(&mut self, header: Header, offset: u64, chunk: Chunk<'_, E>) {
        let unit = i128::from(power_of_ten(MAX_PLACES - chunk.scale));
        let values = chunk.values.iter().map(|&value| Into::<i128>::into(value) * unit);
        match self.cases.last_mut() {
            Some(case) if offset > 0 => case.values.extend(values),
            _ => self.cases.push(OwnedCase { header, values: values.collect() }),
        }
    }
}

struct Observer<'a, 'b, K: Kit> {
    judges: &'a mut [Judge<'b, K>],
    record: Option<&'a mut Record<K>>,
    cases: u64,
}

impl<K: Kit> Listener<K> for Observer<'_, '_, K> {
    #[inline(never)]
    fn values<E: Element>(&mut self, header: Header, offset: u64, chunk: Chunk<'_, E>) {
        self.judges.iter_mut().for_each(|judge| judge.watch(header, offset, chunk));
        if let Some(record) = &mut self.record {
            record.add(header, offset, chunk);
        }
    }

    #[inline(never)]
    fn answer(&mut self, case: u64, answer: &K::Answer) {
        self.cases = case;
        self.judges.iter_mut().for_each(|judge| judge.close_case(case, answer));
        if let Some(record) = &mut self.record {
            record.answers.push(*answer);
        }
    }

    fn is_full(&self) -> bool {
        false
    }
}
