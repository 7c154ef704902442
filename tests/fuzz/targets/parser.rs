//! The tokenizer against a plain parser.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| casemill::fuzz::parser(data));
