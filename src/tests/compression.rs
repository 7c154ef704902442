//! Compressed input on several threads gives what it gives on one, whole or damaged.

use std::io::{self, Read};

use fastrand::Rng;

use super::encoding::{bgzf, gzip, pzstd, utf16, zstd};
use super::generate::for_each_seed;
use super::setup::{Setup, Task, pick};
use super::source::Delivery;
use crate::solve::Tuning;
use crate::{Options, Problem};

/// Cases of one value each, so that every byte of the text shows in the answers.
fn cases(rng: &mut Rng) -> (String, String) {
    let values = (0..rng.usize(1..1500)).map(|_| rng.u32(..));
    values.map(|value| (format!("1\n{value}\n"), format!("{value}.000000\n"))).unzip()
}

/// One to three files joined, each in any layout of one format.
fn packed(rng: &mut Rng, text: &[u8]) -> Vec<u8> {
    let is_gzip = rng.bool();
    let parts = text.chunks(text.len().div_ceil(rng.usize(1..=3)));
    let pack = |part| match (is_gzip, rng.u8(..5)) {
        (true, 0) => gzip(part),
        (true, _) => bgzf(part, rng.usize(150..600)),
        (false, 0) => zstd(part),
        (false, _) => pzstd(part, rng.usize(400..4000)),
    };
    parts.flat_map(pack).collect()
}

/// The library's path, and then several threads. A damaged stream's last text depends on the size of
/// the reads, so all have the same.
fn setups(rng: &mut Rng, len: usize) -> Vec<Setup> {
    let chunk = pick(rng, &[1, 7, 500, usize::MAX]);
    let setup = |threads| {
        let Setup { tuning, delivery, .. } = Setup::random(rng, len);
        let tuning = Tuning { small_input: rng.usize(..=len / 4), ..tuning };
        Setup { tuning, threads, delivery: Delivery { chunk, ..delivery } }
    };
    [None, Some(2), Some(4)].map(setup).into()
}

#[test]
fn whole_streams_give_every_answer() {
    for_each_seed(60, |rng| {
        let (text, answers) = cases(rng);
        let text = if rng.u8(..4) == 0 { utf16(&text, u16::to_le_bytes) } else { text.into() };
        let task = Task::new(Problem::Roy, &Options::new(), packed(rng, &text));
        let outcome = task.agreed_outcome(setups(rng, text.len()));
        assert!(outcome.verdict.answers == answers && outcome.kind.is_none(), "{task}");
    });
}

#[test]
fn damaged_streams_end_alike() {
    for_each_seed(150, |rng| {
        let (text, _) = cases(rng);
        let mut stream = packed(rng, text.as_bytes());
        let at = rng.usize(4..stream.len());
        match rng.u8(..4) {
            0 => stream.truncate(at),
            1 => stream.insert(at, rng.u8(..)),
            2 => stream.extend(b"junk\n"),
            _ => stream[at] ^= 1 << rng.u8(..8),
        }
        let task = Task::new(Problem::Roy, &Options::new(), stream);
        task.agreed_outcome(setups(rng, text.len()));
    });
}

#[test]
fn a_bgzf_file_that_is_cut_between_blocks_is_refused() {
    for_each_seed(30, |rng| {
        let (text, answers) = cases(rng);
        let stream = bgzf(&text.as_bytes()[..rng.usize(1..=text.len())], 300);
        let mut cut = stream[..stream.len() - bgzf("", 1).len()].to_vec();
        if rng.bool() {
            cut.extend(gzip("1\n5\n"));
        }
        let task = Task::new(Problem::Roy, &Options::new(), cut);
        let outcome = task.agreed_outcome(setups(rng, text.len()));
        assert!(outcome.messages[0].ends_with("its end marker is missing"), "{task}");
        assert!(answers.starts_with(&outcome.verdict.answers), "{task}");
    });
}

/// A read for each member would make each tiny case a block and a write of its own.
#[test]
fn short_members_are_gathered_but_never_wait_for_more_input() {
    /// Gives its bytes in one read, and must not be asked for more.
    struct Once(Vec<u8>);
    impl Read for Once {
        fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
            assert!(!self.0.is_empty(), "the text that was ready waited for input");
            std::mem::take(&mut self.0).as_slice().read(out)
        }
    }
    for pack in [gzip, zstd] {
        let member = pack(b"1\n25\n");
        for cut in 0..6 {
            let (source, mut text) =
                (Once([&member.repeat(100), &member[..cut]].concat()), [0; 999]);
            let (mut reader, mut len) = (crate::decode(source), 0);
            // The first bytes may come apart, since they are looked at for a byte order mark.
            for _ in 0..2 {
                if len < 500 {
                    len += reader.read(&mut text[len..]).unwrap();
                }
            }
            assert_eq!(text[..len], b"1\n25\n".repeat(100));
        }
    }
}
