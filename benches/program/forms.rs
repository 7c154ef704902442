//! Other ways to write the same cases, each beside its plain form.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::{Compression, write::GzEncoder};

use crate::commands::{assert_same_answers, folder, line, run, seconds, solve, speeds, text};
use crate::common::{print_header, print_row};
use crate::workloads::{OTHER_VALUES, find};
use crate::{against, plain};

const MEGABYTES: i64 = 50;

/// What it is, the plain workload, the options, and what it makes of a line of values.
type Form = (&'static str, &'static str, &'static str, fn(&str) -> String);

const FORMS: [Form; 20] = [
    ("a column with CRLF", "roy-short", "", |line| line.replace(' ', "\r\n")),
    ("`1;2`", "roy-short", "", |line| line.replace(' ', ";")),
    ("`1, 2`", "roy-short", "", |line| line.replace(' ', ", ")),
    ("`1,2`", "roy-short", "--comma separator", |line| line.replace(' ', ",")),
    ("`\"1\",\"2\"`", "roy-short", "", |line| format!("\"{}\"", line.replace(' ', "\",\""))),
    ("`+5`", "roy-short", "", |line| respell(line, |value| format!("{value:+}"))),
    ("`5.0` for an integer", "dima", "", |line| respell(line, |value| format!("{value:.1}"))),
    ("`1,5`", "roy-decimal", "--comma decimal", |line| line.replace('.', ",")),
    ("`1,500`", "roy-long", "--comma thousands", |line| respell(line, |it| grouped(it, ","))),
    ("`1 500`", "roy-long", "--nbsp thousands", |line| respell(line, |it| grouped(it, "\u{a0}"))),
    ("`1.234560e2`", "roy-decimal", "", |line| respell(line, |value| format!("{value:.6e}"))),
    ("`1.5e2`, shortest", "roy-decimal", "", |line| respell(line, |value| format!("{value:e}"))),
    ("19 digits and an exponent", "roy-17-digits", "", |line| {
        respell(line, |value| format!("{value:.18e}"))
    }),
    ("an exponent on one in ten", "roy-short", "", |line| {
        respell(line, |it| if it % 10.0 == 0.0 { format!("{it:E}") } else { it.to_string() })
    }),
    ("20 places", "roy-17-digits", "", |line| respell(line, |value| format!("{value:.20}"))),
    ("one long fraction in a case", "roy-short", "", |line| {
        line.replacen(' ', ".0000000000000001 ", 1)
    }),
    ("a comment after each tiny case", "roy-tiny", "", |line| format!("{line}\n# next")),
    ("U+2212 for minus", "roy-long", "", |line| line.replace('-', "\u{2212}")),
    ("ideographic spaces", "roy-short", "", |line| line.replace(' ', "\u{3000}")),
    ("no-break spaces", "roy-short", "--nbsp separator", |line| line.replace(' ', "\u{a0}")),
];

fn respell(line: &str, spell: fn(f64) -> String) -> String {
    line.split(' ').map(|token| spell(token.parse().unwrap())).collect::<Vec<_>>().join(" ")
}

fn grouped(value: f64, mark: &str) -> String {
    match (value / 1000.0).trunc() {
        0.0 => value.to_string(),
        high => format!("{}{mark}{:03}", grouped(high, mark), value.abs() % 1000.0),
    }
}

fn megabytes(path: &Path) -> f64 {
    path.metadata().unwrap().len() as f64 / 1e6
}

/// A file of what `change` makes of each header and its line of values.
fn rewritten(input: &Path, change: impl Fn(&str, &str) -> Vec<u8>) -> PathBuf {
    let (cases, path) = (fs::read_to_string(input).unwrap(), folder().join("rewritten.in"));
    let lines: Vec<_> = cases.lines().collect();
    let bytes: Vec<_> = lines.chunks(2).flat_map(|case| change(case[0], case[1])).collect();
    fs::write(&path, bytes).unwrap();
    run(&line(&["sync", text(&path)]));
    path
}

pub fn spellings() {
    print_header(
        "Spellings: MB/s on one thread",
        &["spelling", "plain workload", "its speed", "speed"],
    );
    for (name, workload, options, change) in FORMS {
        let (problem, input) =
            (find(workload).problem(), find(workload).file(&folder(), MEGABYTES));
        let form = rewritten(&input, |header, line| format!("{header}\n{}\n", change(line)).into());
        let arguments: Vec<_> = options.split_whitespace().chain([text(&form)]).collect();
        let lines = [solve(problem, "1", &[text(&input)]), solve(problem, "1", &arguments)];
        assert_same_answers(&lines);
        let [base_time, time] = seconds(7, &lines);
        let (base, speed) = (megabytes(&input) / base_time, megabytes(&form) / time);
        print_row(&[name.into(), workload.into(), plain(base), against(speed, base)]);
    }
}

pub fn values() {
    print_header("Other values: MB/s on one thread", &["workload", "roy-long", "speed"]);
    for workload in &OTHER_VALUES {
        let inputs = [find("roy-long"), workload].map(|it| it.file(&folder(), MEGABYTES));
        let times = seconds(7, &inputs.each_ref().map(|it| solve("roy", "1", &[text(it)])));
        let [base, speed] = [0, 1].map(|index| megabytes(&inputs[index]) / times[index]);
        print_row(&[workload.name.into(), plain(base), against(speed, base)]);
    }
}

pub fn compressed() {
    print_header("Compressed input: MB/s of plain text", &["input", "1 thread", "2 threads"]);
    let (input, packed) = (find("roy-short").file(&folder(), MEGABYTES), folder().join("packed"));
    let pack = |packer: &str, input: &Path| {
        let script = format!("{packer} -c \"$0\" > \"$1\" && sync \"$1\"");
        run(&line(&["sh", "-c", &script, text(input), text(&packed)]));
    };
    for packer in ["gzip", "zstd", "bgzip", "pzstd -q"] {
        pack(packer, &input);
        let lines = ["1", "2"].map(|threads| solve("roy", threads, &[text(&packed)]));
        assert_same_answers(&[&[solve("roy", "1", &[text(&input)])], &lines[..]].concat());
        let [one, two] = speeds(&input, &lines);
        print_row(&[format!("`{packer}`"), plain(one), against(two, one)]);
    }

    print_header("Tiny cases in gzip: MB/s of plain text", &["one member", "a member each"]);
    let input = find("roy-tiny").file(&folder(), MEGABYTES / 5);
    pack("gzip", &input);
    let members = rewritten(&input, |header, line| {
        let mut member = GzEncoder::new(Vec::new(), Compression::default());
        member.write_all(format!("{header}\n{line}\n").as_bytes()).unwrap();
        member.finish().unwrap()
    });
    let lines = [&packed, &members].map(|input| solve("roy", "1", &[text(input)]));
    assert_same_answers(&lines);
    let [one, each] = speeds(&input, &lines);
    print_row(&[plain(one), against(each, one)]);
}
