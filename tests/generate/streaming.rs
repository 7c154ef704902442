//! `gen` piped into `validate`, each in at most 32 MiB.
//!
//! `cargo test --release --test generate -- --ignored --nocapture`

use std::io::{self, Read};

use crate::common::{Folder, Run, Running, casemill};

/// Passes at least `bytes` from one to the other, and measures both before they end.
fn assert_streams(schema: &str, options: &str, bytes: u64) {
    let (folder, (mut reader, writer)) = (Folder::new(), io::pipe().unwrap());
    let mut command = folder.command(&format!("gen --seed 1 {options}")).arg(schema).to_std();
    let generator = Running::start(command.stdout(writer));
    let (stdin, mut pipe) = io::pipe().unwrap();
    let validator = Running::start(casemill("validate").arg(schema).to_std().stdin(stdin));

    // More is left than a pipe holds.
    let most = bytes - (2 << 20);
    assert_eq!(io::copy(&mut reader.by_ref().take(most), &mut pipe).unwrap(), most);
    let peaks = [generator.peak_memory(), validator.peak_memory()];
    println!("peak resident memory of gen and validate: {peaks:.1?} MiB");
    assert!(peaks.iter().all(|&peak| peak <= 32.0), "{schema}: {peaks:?}");

    assert!(io::copy(&mut reader, &mut pipe).unwrap() >= bytes - most);
    drop(pipe);
    generator.finish().prints("");
    assert_eq!(validator.finish().code, Some(0));
}

#[test]
fn one_case_larger_than_the_memory_streams() {
    assert_streams("n=11e5; a[n]=1e36..1e37", "", 38 << 20);
}

#[test]
fn text_that_may_be_taken_back_waits_in_a_file() {
    // The last condition fails for some draws of the array, and the closing line is looked for.
    let schema = "cases{ a[11e5]=1e31..2e31; x=0..1 where x==2*(sum(a)%2) } until 0";
    assert_streams(schema, "--cases 1", 34 << 20);
}

#[test]
#[ignore = "long"]
fn five_gigabytes_of_cases_stream() {
    assert_streams("cases{ n=1..1e5; a[n]=1..1e9 }", "--bytes 5G", 5 << 30);
}
