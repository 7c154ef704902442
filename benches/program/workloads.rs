//! The inputs, from a fixed seed.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::common::Token;

pub struct Workload {
    /// Starts with the problem's name.
    pub name: &'static str,
    /// Writes one case. One that is the whole input is told how many bytes that should have.
    case: fn(&mut Output, i64),
}

const fn workload(name: &'static str, case: fn(&mut Output, i64)) -> Workload {
    Workload { name, case }
}

const SHORT: Token = Token::Integer(1..=1000);

/// What the C++ peers can read too.
pub const PLAIN: [Workload; 10] = [
    workload("roy-short", |out, _| out.roy(100_000, &SHORT)),
    workload("roy-long", |out, _| {
        out.roy(100_000, &Token::Integer(-1_000_000_000..=1_000_000_000))
    }),
    workload("roy-decimal", |out, _| out.roy(100_000, &Token::Thousandths)),
    workload("roy-tiny", |out, _| {
        let len = out.rng.i64(1..=10);
        out.roy(len, &Token::Integer(-100..=100));
    }),
    workload("roy-falling", |out, _| {
        out.header(&[100_000]);
        out.line(100_000, |rng, i| (10 * (100_000 - i) - rng.i64(1..=10)).to_string());
    }),
    workload("roy-giant", |out, bytes| out.roy(bytes / 3, &SHORT)),
    // The last value is so low that the best start lies deep inside the case.
    workload("roy-rising", |out, bytes| {
        let len = bytes / 8;
        out.header(&[len]);
        out.line(len, |_, i| if i + 1 < len { i } else { -len / 4 * len }.to_string());
    }),
    workload("dima", |out, _| {
        let step = 2i64.pow(out.rng.u32(..=5)) * 5i64.pow(out.rng.u32(..=5));
        out.dima(100_000, step);
    }),
    workload("dima-giant", |out, bytes| out.dima(bytes / 7 * 2, bytes / 7)),
    workload("monkeys", |out, _| {
        out.header(&[100, 100]);
        for _ in 0..100 {
            let unknown = out.rng.i64(0..100);
            let jump = |rng: &mut Rng| rng.i64(1..=200) * if rng.bool() { 1 } else { -1 };
            out.line(100, |rng, i| if i == unknown { 0 } else { jump(rng) }.to_string());
        }
    }),
];

/// Values that take other paths than those.
pub const OTHER_VALUES: [Workload; 4] = [
    workload("roy-mixed-places", |out, _| out.roy(100_000, &Token::MixedPlaces)),
    workload("roy-17-digits", |out, _| out.roy(100_000, &Token::Double)),
    workload("roy-64-bits", |out, _| out.roy(100_000, &Token::Integer(i64::MIN..=i64::MAX))),
    workload("roy-noisy-rise", |out, _| {
        out.header(&[100_000]);
        out.line(100_000, |rng, i| (10_000 * i + rng.i64(0..100_000)).to_string());
    }),
];

pub fn find(name: &str) -> &'static Workload {
    PLAIN.iter().chain(&OTHER_VALUES).find(|workload| workload.name == name).unwrap()
}

impl Workload {
    pub fn problem(&self) -> &'static str {
        self.name.split('-').next().unwrap()
    }

    /// A file of at least `megabytes`, which is written unless `folder` has it.
    pub fn file(&self, folder: &Path, megabytes: i64) -> PathBuf {
        let path = folder.join(format!("{}-{megabytes}.in", self.name));
        if !path.exists() {
            let partial = path.with_extension("part");
            let file = BufWriter::new(File::create(&partial).unwrap());
            let mut out = Output { file, written: 0, rng: Rng::with_seed(1) };
            while out.written < megabytes * 1_000_000 {
                (self.case)(&mut out, megabytes * 1_000_000);
            }
            out.file.into_inner().unwrap().sync_all().unwrap();
            fs::rename(partial, &path).unwrap();
        }
        path
    }
}

struct Output {
    file: BufWriter<File>,
    written: i64,
    rng: Rng,
}

impl Output {
    fn line(&mut self, len: i64, token: impl Fn(&mut Rng, i64) -> String) {
        for i in 0..len {
            let text = token(&mut self.rng, i) + if i + 1 < len { " " } else { "\n" };
            self.file.write_all(text.as_bytes()).unwrap();
            self.written += text.len() as i64;
        }
    }

    fn header(&mut self, counts: &[i64]) {
        self.line(counts.len() as i64, |_, i| counts[i as usize].to_string());
    }

    fn roy(&mut self, len: i64, token: &Token) {
        self.header(&[len]);
        self.line(len, |rng, _| token.draw(rng));
    }

    fn dima(&mut self, len: i64, step: i64) {
        self.header(&[len, step]);
        self.line(len, |rng, _| SHORT.draw(rng));
    }
}
