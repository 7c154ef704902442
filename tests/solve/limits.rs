//! Up to a limit all is well. Past it, the refusal comes at once.

use crate::common::{Run, casemill, solve};

#[test]
fn a_value_lies_within_64_bits() {
    solve("roy --precision 1", "1\n9223372036854775807.5\n1\n-9223372036854775808\n")
        .prints("9223372036854775807.5\n-9223372036854775808.0\n");
    for value in ["9223372036854775808", "-9223372036854775808.1", "18446744073709551617", "1e19"] {
        solve("roy", format!("1\n{value}\n")).refuses("", "<stdin>:2:1: …out of range…2^63");
    }
}

#[test]
fn a_huge_exponent_is_not_multiplied_out() {
    solve("roy", "1\n1e999999999\n").refuses("", "<stdin>:2:1: …out of range…");
    solve("roy", "1\n1e4294967296\n").refuses("", "<stdin>:2:1: …out of range…");
    solve("roy", "1\n1e-999999999\n1\n0e99999999999999999999\n").prints("0.000000\n0.000000\n");
}

#[test]
fn a_token_has_256_bytes_at_most() {
    solve("roy", format!("1\n{:0256}\n", 5)).prints("5.000000\n");
    solve("roy", format!("1\n{:0257}\n", 5)).refuses("", "<stdin>:2:1: …longer than 256 bytes…");
}

#[test]
fn an_endless_token_or_title_is_refused() {
    let flood = |start, filler| casemill("solve roy").start().flood(start, filler);
    flood("1\n", "7").refuses("", "<stdin>:2:1: …longer than 256 bytes; is a separator missing?");
    flood("1\n", "1,").refuses("", "<stdin>:2:1: …--comma…");
    flood("", "a").refuses("", "<stdin>:1:1: …longer than 256 bytes…");
    flood("", "y\n").refuses("", "<stdin>:4097:1: …");
}

#[cfg(unix)]
#[test]
fn endless_zero_bytes_are_refused() {
    solve("roy /dev/zero", "").refuses("", "/dev/zero:1:1: …binary data…");
}

#[test]
fn a_line_or_a_comment_may_have_any_length() {
    let (comment, blanks) = ("9 ".repeat(1 << 20), " ".repeat(1 << 21));
    solve("roy", format!("# {comment}\n2\n1{blanks}x")).refuses("", "<stdin>:3:2097154: …");
}

#[test]
fn a_case_has_2_to_the_40_values_at_most() {
    solve("roy", "1099511627776\n").refuses("", "<stdin>:1:1: …after 0 of 1099511627776 values");
    solve("roy", "1099511627777\n").refuses("", "<stdin>:1:1: …from 1 to 2^40…");
    solve("roy", "9223372036854775808\n").refuses("", "<stdin>:1:1: …out of range…");
    solve("monkeys", "1048576 1048577\n").refuses("", "<stdin>:1:9: …more than 2^40 values…");
    solve("monkeys", "4294967296 4294967296\n")
        .refuses("", "<stdin>:1:12: …more than 2^40 values…");
}

#[test]
fn a_header_alone_reserves_nothing() {
    for (values, count) in [("", 0), ("1 2 3", 3)] {
        solve("dima", format!("1000000000000 1000000000000\n{values}"))
            .refuses("", &format!("<stdin>:1:1: case 1: …after {count} of 1000000000000 values"));
    }
}
