//! The other tests prove nothing about a back end unless it is among those that they run.

use super::setup::Setup;
use crate::simd::Backend;

fn assert_tested(expected: &[&str]) {
    let tested: Vec<_> = Setup::plain().map(|setup| setup.tuning.backend.name()).collect();
    assert_eq!(tested, expected);
    assert_eq!(Some(&Backend::fastest().name()), expected.last());
}

#[test]
#[cfg(target_arch = "aarch64")]
fn neon_is_the_default_and_is_tested() {
    assert_tested(&["portable", "neon"]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn every_instruction_set_of_this_processor_is_tested() {
    let sets = [
        ("portable", true),
        ("sse4", is_x86_feature_detected!("sse4.2")),
        ("avx2", is_x86_feature_detected!("avx2")),
        ("avx512", is_x86_feature_detected!("avx512vbmi2")),
    ];
    assert_tested(&Vec::from_iter(sets.iter().filter(|set| set.1).map(|set| set.0)));
}
