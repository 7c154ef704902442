//! The whole of `solve` against the reference.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| casemill::fuzz::solve(data));
