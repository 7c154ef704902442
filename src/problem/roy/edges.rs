//! The hull of the values so far, as a stack of edges that take a few bytes each.
//!
//! An edge is a range of values with its mean, and means rise towards the top. A new edge is pooled
//! with the top one while that is at least as steep, so each is pushed and popped once: O(n).

use ethnum::I256;

use crate::buffer::LazyVec;
use crate::error::Cause;
use crate::number::Mean;
use crate::spill::SpillStack;

/// A record is the sum and the count less 1, each in as few bytes as it needs; then the scale; then
/// a byte with those two lengths. So it can be read from its end.
const MAX_RECORD: usize = 32 + 8 + 2;

#[inline(always)]
fn push_record(out: &mut Vec<u8>, edge: Mean) {
    if let (Some(sum), 1) = (edge.small_sum(), edge.count) {
        // The same record as below, in one store.
        let sum_len = (72 - (sum ^ sum >> 63).leading_zeros()) / 8;
        if sum_len <= 6 {
            let trailer = u64::from(edge.scale) | u64::from(sum_len) << 11;
            let record = (sum as u64 & !(u64::MAX << (8 * sum_len))) | trailer << (8 * sum_len);
            let end = out.len() + sum_len as usize + 2;
            out.extend_from_slice(&record.to_le_bytes());
            return out.truncate(end);
        }
    }
    let (start, extra) = (out.len(), edge.count - 1);
    let sum_len = match edge.small_sum() {
        Some(sum) => {
            out.extend_from_slice(&sum.to_le_bytes());
            (72 - (sum ^ sum >> 63).leading_zeros()) / 8
        }
        None => {
            out.extend_from_slice(&edge.sum.to_le_bytes());
            (264 - (edge.sum ^ edge.sum >> 255u32).leading_zeros()) / 8
        }
    };
    out.truncate(start + sum_len as usize);
    // A count has at most five bytes, so the last two fit the same word.
    let count_len = (71 - extra.leading_zeros()) / 8;
    let trailer = u64::from(edge.scale) | u64::from(sum_len << 3 | count_len) << 8;
    out.extend_from_slice(&(extra | trailer << (8 * count_len)).to_le_bytes());
    out.truncate(start + (sum_len + count_len + 2) as usize);
}

/// The last record of `bytes`, and its length.
#[inline(always)]
fn last_record(bytes: &[u8]) -> Option<(Mean, usize)> {
    let &[ref fields @ .., scale, lengths] = bytes else { return None };
    let (sum_len, count_len) = (usize::from(lengths >> 3), usize::from(lengths & 7));
    let (before, count) = fields.split_at(fields.len() - count_len);
    let count = 1 + count.iter().rev().fold(0, |count, &byte| count << 8 | u64::from(byte));
    let sum = match before.last_chunk() {
        Some(&word) if sum_len <= 8 => (i64::from_le_bytes(word) >> (64 - 8 * sum_len)).into(),
        _ => wide_sum(&before[before.len() - sum_len..]),
    };
    Some((Mean { sum, count, scale }, sum_len + count_len + 2))
}

fn wide_sum(bytes: &[u8]) -> I256 {
    let mut extended = [if bytes[bytes.len() - 1] >= 0x80 { 0xff } else { 0 }; 32];
    extended[..bytes.len()].copy_from_slice(bytes);
    I256::from_le_bytes(extended)
}

/// Pools `edge` with the last of `records` while those are at least as steep and machine words
/// suffice, and returns how many bytes they take. One low value can cause millions of these steps.
#[inline(always)]
fn pool_small(records: &[u8], edge: &mut Mean) -> usize {
    let Some(mut sum) = edge.small_sum() else { return 0 };
    let (mut count, mut rest) = (edge.count as i64, records);
    // Only edges of one value, as rising values have.
    while let Some(&[ref word @ .., scale, lengths]) = rest.last_chunk::<10>()
        && scale == edge.scale
        && lengths % 8 == 0
        && let sum_len @ 1..=8 = usize::from(lengths / 8)
        && let value = i64::from_le_bytes(*word) >> (64 - 8 * sum_len)
        && i128::from(value) * i128::from(count) >= i128::from(sum)
        && let Some(pooled) = sum.checked_add(value)
    {
        (sum, count, rest) = (pooled, count + 1, &rest[..rest.len() - sum_len - 2]);
    }
    (edge.sum, edge.count) = (sum.into(), count as u64);
    records.len() - rest.len()
}

/// The hull of one chunk.
pub(crate) struct EdgeList {
    records: LazyVec<u8>,
    /// Where each record ends.
    ends: LazyVec<u32>,
}

impl EdgeList {
    pub(super) fn new(max_chunk: usize) -> EdgeList {
        EdgeList { records: LazyVec::new(max_chunk * MAX_RECORD), ends: LazyVec::new(max_chunk) }
    }

    pub(super) fn clear(&mut self) {
        self.records.clear();
        self.ends.clear();
    }

    #[inline(always)]
    pub(super) fn push(&mut self, edge: Mean) {
        push_record(self.records.get_mut(), edge);
        self.ends.get_mut().push(self.records.len() as u32);
    }
}

pub(crate) struct EdgeStack {
    records: SpillStack,
    encoded: Vec<u8>,
}

impl EdgeStack {
    pub(super) fn new(memory: usize) -> EdgeStack {
        // A larger buffer would miss the CPU's cache, and be no faster than the page cache.
        let records = SpillStack::new(memory.clamp(2 * MAX_RECORD, 1 << 20));
        EdgeStack { records, encoded: Vec::with_capacity(MAX_RECORD) }
    }

    /// Extends the hull by the hull of the next chunk.
    #[inline(always)]
    pub(super) fn join(&mut self, next: &EdgeList) -> Result<(), Cause> {
        for &end in next.ends.iter() {
            let (records, rest) = next.records.split_at(end as usize);
            let Some((edge, _)) = last_record(records) else { break };
            if !self.push(edge)? {
                // The chunk's later edges are steeper still, so none of them pools either.
                return self.records.push(rest);
            }
        }
        Ok(())
    }

    /// Pools `edge` with each edge before it that is at least as steep. Returns whether there was one.
    #[inline(always)]
    fn push(&mut self, mut edge: Mean) -> Result<bool, Cause> {
        let count = edge.count;
        while let Some((last, len)) = last_record(self.records.top(MAX_RECORD)?)
            && last.compare(&edge).is_ge()
        {
            edge = last.pooled(edge);
            self.records.pop(len);
            let pooled_len = pool_small(self.records.top(0)?, &mut edge);
            self.records.pop(pooled_len);
        }
        self.encoded.clear();
        push_record(&mut self.encoded, edge);
        self.records.push(&self.encoded)?;
        Ok(edge.count > count)
    }

    /// The hull's last edge. Leaves the stack empty for the next case.
    pub(super) fn take_last(&mut self) -> Result<Mean, Cause> {
        let last = last_record(self.records.top(MAX_RECORD)?).expect("a case has a value").0;
        self.records.clear()?;
        Ok(last)
    }
}
