//! `check`.

use crate::common::encoding::{gzip, utf16, zstd};
use crate::common::{Folder, Outcome, PROBLEMS, numbers};
use crate::generate::total_height;

const WORDS: [&str; 4] = ["ok ", "wrong answer ", "wrong output format ", "FAIL "];

/// Its mean is 1/128, which is 0.0078125.
fn one_in_128() -> String {
    format!("128\n1{}\n", " 0".repeat(127))
}

/// Monkeys 1 and 3 tie.
const TIED: &str = "3 2\n1 0\n0 3\n0 -1\n";

#[track_caller]
fn verdict(options: &str, input: &str, output: impl AsRef<[u8]>, code: i32) -> Outcome {
    let shown = format!("{:.50}", String::from_utf8_lossy(output.as_ref()));
    let folder = Folder::new();
    let outcome =
        folder.write("in", input).write("out", output).run(&format!("check {options} in out"));
    assert!(
        outcome.stderr.starts_with(WORDS[code as usize]),
        "{options}, {shown}: {}",
        outcome.stderr
    );
    outcome.expect(code, "")
}

#[test]
fn what_solve_prints_is_right() {
    let folder = Folder::new();
    let widest = "--values -9223372036854775808..9223372036854775807";
    for problem in PROBLEMS {
        for bounds in
            ["--cases 5", "--size 1..6 --cases 30000", &format!("--size 1..9 --cases 99 {widest}")]
        {
            let input = folder.run(&format!("gen {problem} --seed 1 {bounds}")).stdout;
            let output = folder.feed(&format!("solve {problem}"), &input).expect(0, "").stdout;
            verdict(problem, &input, &output, 0);
            verdict(&format!("{problem} --exact"), &input, &output, 0);
        }
    }
    verdict("roy", "1 9223372036854775807.9999999", "9223372036854775808.000000", 0);
    verdict("roy", "", "\n", 0);
}

#[test]
fn a_mean_is_held_to_its_tolerance_exactly() {
    for (output, code) in [
        ("0.007812", 0),
        ("0.007813", 0),
        ("7.8125e-3", 0),
        ("0.0078135", 0),
        ("0.0078115", 0),
        ("0.007813500000000001", 1),
        ("0.007811499999999999", 1),
        ("-0.007812", 1),
        ("1e300", 1),
    ] {
        verdict("roy", &one_in_128(), output, code);
    }
    verdict("roy", "1 -9223372036854775808", "-9223372036854775808.0000005", 0);
    verdict("roy", "1 -9223372036854775808", "-9223372036854775808.000002", 1);
    // A double cannot tell these apart.
    verdict("roy", "1 9000000000000000001", "9000000000000000001.000001", 0);
    verdict("roy", "1 9000000000000000001", "9000000000000000001.000002", 1);
    verdict("roy --tolerance 0.01", &one_in_128(), "0", 0);
    verdict("roy --tolerance 0", &one_in_128(), "0.0078125", 0);
    verdict("roy --tolerance 1e-9", &one_in_128(), "0.007812", 1)
        .expect(1, "expected 0.007812500 ");
}

#[test]
fn exact_wants_the_very_tokens() {
    verdict("roy --exact", &one_in_128(), "0.007812", 0);
    verdict("roy --exact", &one_in_128(), "0.007813", 1);
    verdict("roy --exact", "1 2", "2.0", 1);
    verdict("roy --exact", "1 2", "two", 2);
    verdict("monkeys --exact", TIED, "3", 1);
}

#[test]
fn any_tied_monkey_is_right_but_only_the_first_tied_start() {
    for (output, code) in
        [("1", 0), ("2", 1), ("3", 0), ("0", 1), ("4", 1), ("18446744073709551617", 1)]
    {
        verdict("monkeys", TIED, output, code);
    }
    verdict("monkeys", TIED, "2", 1)
        .expect(1, "case 1: expected 1 (mean height 1/2), found 2 (mean height -3/2)");
    verdict("dima", "1 1 5 4 2 1 2 2 1", "1 2", 1)
        .expect(1, "case 2: expected 1 (the first start that costs 3), found 2 (costs 3)");
}

#[test]
fn claims_are_scored_across_blocks() {
    let folder = Folder::new();
    let input = folder.run("gen monkeys --size 7 --jumps 50000 --shape ties --seed 1").stdout;
    let totals: Vec<_> = input.lines().skip(1).map(|row| total_height(&numbers(row))).collect();
    let codes: Vec<_> =
        totals.iter().map(|total| i32::from(Some(total) != totals.iter().max())).collect();
    assert!(codes.contains(&1) && codes.iter().sum::<i32>() <= 5);
    for (index, code) in codes.into_iter().enumerate() {
        verdict("monkeys", &input, (index + 1).to_string(), code);
    }
    let input = folder.run("gen dima --size 210000 --k 7 --seed 1").stdout;
    let cost: i128 = numbers(&input)[2..].iter().skip(2).step_by(7).sum();
    verdict("dima", &input, "10", 1).expect(1, &format!("found 10 (costs {cost})"));
}

#[test]
fn output_gets_no_leniency() {
    for output in ["", "1 1", "+1", "1.0", "-1", "1,", "1\u{feff}", "# 1", "1\0", &"1".repeat(257)]
    {
        verdict("monkeys", TIED, output, 2);
        verdict("dima", "1 1 1", output, 2);
    }
    for output in ["nan", "inf", "0x1", "1,0", "\u{2212}1", &"1".repeat(100_000)] {
        verdict("roy", "1 1", output, 2);
    }
    verdict("roy", "1 1 1 2", "1", 2)
        .expect(2, "case 2: expected 2.000000 (")
        .expect(2, "no more answers");
    verdict("roy", "1 1 1 2", "\r\n 1\t2\r\n\r\n", 0);
}

/// `text` in each form that a program or an editor may save it in.
fn saved_forms(text: &str) -> [Vec<u8>; 7] {
    let (marked, wide) = (format!("\u{feff}{text}"), utf16(text, u16::to_le_bytes));
    let big_endian = utf16(text, u16::to_be_bytes);
    [gzip(text), zstd(text), gzip(&marked), zstd(&wide), marked.into(), wide, big_endian]
}

#[test]
fn output_and_answer_are_decoded_as_input_is() {
    let folder = Folder::with([("in", "1 5 1 6"), ("right", "5 6")]);
    for (text, as_output, as_answer) in [
        ("5\r\n6\r\n", 0, 0),
        ("\n5 6", 0, 0),
        ("5 7", 1, 3),
        ("5 6,0", 2, 3),
        ("5\u{a0}6", 2, 3),
        ("5 \u{feff}6", 2, 3),
        ("", 2, 0),
        ("\r\n", 2, 0),
    ] {
        let plain = folder.write("file", text).run("check roy in file").expect(as_output, "");
        for saved in saved_forms(text) {
            assert_eq!(folder.write("file", &saved).run("check roy in file"), plain, "{saved:?}");
            assert_eq!(folder.feed("check roy in -", &saved), plain, "{saved:?}");
            folder.run("check roy in right file").expect(as_answer, WORDS[as_answer as usize]);
        }
    }
}

#[test]
fn output_that_cannot_be_decoded_is_the_contestants_fault() {
    let (folder, packed) = (Folder::with([("in", "1 5"), ("right", "5")]), gzip("5\n"));
    for (bytes, cause) in [
        (&packed[..packed.len() - 1], "cut short"),
        (&packed[..11], "cut short"),
        (&[&packed[..], b"junk\n"].concat(), "gzip"),
        (b"5\0\n\0", "UTF-16 without"),
        (b"\xfd7zXZ\0\0\x04", "xz"),
    ] {
        folder.write("file", bytes);
        folder.run("check roy in file").ends(2, "", &[&format!("wrong output format …{cause}…")]);
        folder.run("check roy in right file").ends(3, "", &[&format!("FAIL …file…{cause}…")]);
    }
}

#[test]
fn a_mean_may_have_65536_characters() {
    let third = |len: usize| format!("0.{}", "3".repeat(len - 2));
    for len in [302, 1076, 65_536] {
        verdict("roy", "3 1 0 0", third(len), 0);
        verdict("roy", "3 1 0 0", format!("\u{feff}{}\n", third(len)), 0);
        assert!(verdict("roy", "1 1", third(len), 1).stderr.len() < 200);
    }
    verdict("roy", "3 1 0 0", third(65_537), 2).expect(2, "more than 65536 bytes");
    let zeros = "0".repeat(40_000);
    verdict("roy", "1 7", format!("7{zeros}e-40000"), 0);
    verdict("roy", "1 7", format!("0.{zeros}7e40001"), 0);
    verdict("roy", "1 7", format!("7{zeros}"), 1);
    verdict("roy", "1 7", format!("7.{zeros}x"), 2);
}

#[test]
fn a_missing_output_is_the_contestants_fault() {
    let folder = Folder::with([("in", "1 5"), ("empty", ""), ("right", "5"), ("bad", "x")]);
    for files in ["in missing", "empty missing", "in no/such/file right report"] {
        let outcome = folder.run(&format!("check roy {files}"));
        outcome.ends(2, "", &["wrong output format the output file … does not exist"]);
    }
    assert!(folder.read("report").contains("does not exist"));
    for files in ["bad missing", "in missing bad", "in missing missing"] {
        folder.run(&format!("check roy {files}")).ends(3, "", &["FAIL …"]);
    }
}

#[test]
fn input_is_read_as_solve_reads_it() {
    verdict("roy --comma decimal --counted", "\u{feff}1\r\n2\r\n1,5; 2,5 # two", "2.5", 0);
    verdict("roy", "Title\n1\n1\n", "1", 0).expect(0, "\nnote: in:1:1: skipped a title");
    verdict("roy", "2\n1,5 2,5", "2.5", 3).expect(3, "in:2:");
}

#[test]
fn a_fault_of_the_jury_outranks_the_contestants() {
    verdict("roy", "1 1 2 1", "7 7", 3).expect(3, "in:1:5: case 2: the input ends after 1 of 2");
    let folder = Folder::new();
    folder.write("in", "1 1 1 2").write("out", "7 2");
    for (answer, code) in [("1 2", 1), ("", 1), ("1 3", 3), ("1", 3), ("1 2 3", 3), ("1 x", 3)] {
        let outcome = folder.write("ans", answer).run("check roy in out ans");
        assert!(outcome.expect(code, "").stderr.starts_with(WORDS[code as usize]));
    }
}

#[test]
fn bad_usage_is_a_fail() {
    let folder = Folder::new();
    folder.write("in", "1 1").write("out", "1");
    for line in [
        "",
        "tetris in out",
        "roy in",
        "roy in out --frob",
        "roy in .",
        "roy missing out",
        "roy in out missing",
        "roy - -",
        "roy in out out report extra",
        "roy in out out -appes",
        "roy in out out missing/report",
        "roy in out --exact --tolerance 1",
        "roy in out --tolerance -1",
        "roy --kattis in out",
        "roy --kattis in out missing",
        "roy --kattis in out . float_tolerance",
        "roy --kattis in out . float_tolerance x",
        "roy --kattis in out . float_tolerence 1",
        "roy --kattis in out . float_tolerance 1 --exact",
    ] {
        let outcome = folder.feed(&format!("check {line}"), "1").expect(3, "");
        assert!(outcome.stderr.starts_with("FAIL "), "{line}: {}", outcome.stderr);
    }
    folder.run("check --help").expect(0, "-appes");
}

#[test]
fn a_report_file_gets_the_reason() {
    let folder = Folder::new();
    folder.write("in", "1 1 1").write("out", "<é>").write("ans", "1");
    folder.run("check dima in ans ans report").expect(0, "ok");
    assert_eq!(folder.read("report"), "1 case\n");
    folder.run("check dima in out ans report -appes").expect(2, "wrong output format");
    assert_eq!(
        folder.read("report"),
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"presentation-error\">\
         case 1: expected 1 (the first start that costs 1), found &quot;&lt;&#233;&gt;&quot;, \
         which is not an index</result>\n"
    );
}

#[test]
fn the_kattis_form_honours_the_tolerance_flags() {
    let folder = Folder::new();
    folder.write("in", "1 -1000").write("ans", "-1000");
    for (flags, output, code) in [
        ("", "-1000.000001", 42),
        ("", "-1000.00001", 43),
        ("case_sensitive", "x", 43),
        ("float_absolute_tolerance 0.01", "-1000.01", 42),
        ("float_absolute_tolerance 0.01", "-1000.02", 43),
        ("float_relative_tolerance 0.01", "-1010", 42),
        ("float_relative_tolerance 0.01", "-989.9", 43),
        ("float_relative_tolerance 1e-12", "-1000.000001", 43),
        ("float_tolerance 0.01", "-1010", 42),
        ("float_absolute_tolerance 20 float_relative_tolerance 0.01", "-1020", 42),
    ] {
        let outcome =
            folder.feed(&format!("check roy --kattis in ans ./ {flags}"), output).expect(code, "");
        assert_eq!(folder.read("judgemessage.txt"), outcome.stderr);
    }
    folder
        .write("ans", "5")
        .feed("check roy --kattis in ans .", "-1000")
        .expect(3, "FAIL the answer");
}
