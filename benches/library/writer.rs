//! `Writer` beside `BufWriter` with `writeln!`, a value to a line.

use std::hint::black_box;
use std::io::{self, BufWriter, Write};

use casemill::{Fixed, Writer};
use fastrand::Rng;

use crate::common::{Runner, median_seconds, print_header};
use crate::{ROUNDS, report};

const VALUES: usize = 1_000_000;

/// Writes all the values of a row.
type WriteAll<'a> = &'a dyn Fn(&mut dyn Write);

pub fn values() {
    print_header("Writing: MB/s, and the multiple of std", &["values", "`writeln!`", "`Writer`"]);
    for (name, range) in [
        ("1 to 1,000", 1..=1000),
        ("±10^6", -1_000_000..=1_000_000),
        ("±10^9", -1_000_000_000..=1_000_000_000),
        ("any `i64`", i64::MIN..=i64::MAX),
    ] {
        row(
            name,
            |rng| rng.i64(range.clone()),
            |out, value| writeln!(out, "{value}").unwrap(),
            |out, value| out.line(value).unwrap(),
        );
    }
    for (name, scale, places) in
        [("`Fixed`, ±1,000 to 3 places", 1e3, 3), ("`Fixed`, ±10^9 to 9", 1e9, 9)]
    {
        row(
            name,
            |rng| (rng.f64() * 2.0 - 1.0) * scale,
            |out, value| writeln!(out, "{value:.places$}").unwrap(),
            |out, value| out.line(Fixed(value, places)).unwrap(),
        );
    }
}

fn row<T: Copy>(
    name: &str,
    draw: impl Fn(&mut Rng) -> T,
    theirs: impl Fn(&mut BufWriter<&mut dyn Write>, T),
    ours: impl Fn(&mut Writer<&mut dyn Write>, T),
) {
    let mut rng = Rng::with_seed(1);
    let values: Vec<_> = (0..VALUES).map(|_| draw(&mut rng)).collect();
    let writers: [WriteAll<'_>; 2] = [
        &|sink| {
            let mut out = BufWriter::with_capacity(64 << 10, sink);
            values.iter().for_each(|&value| theirs(&mut out, value));
        },
        &|sink| {
            let mut out = Writer::new(sink);
            values.iter().for_each(|&value| ours(&mut out, value));
        },
    ];
    let [expected, found] = writers.map(|write| {
        let mut text = Vec::new();
        write(&mut text);
        text
    });
    assert!(found == expected, "{name}: the texts differ");
    let mut runners =
        writers.map(|write| Box::new(move || write(black_box(&mut io::sink()))) as Runner);
    report(name, expected.len(), 0, median_seconds(ROUNDS, &mut runners));
}
