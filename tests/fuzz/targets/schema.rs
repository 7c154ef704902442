//! The schema parser, and the reader on whatever it accepts.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| casemill::fuzz::schema(data));
