//! `validate` on each kind of input that a schema describes.

use super::commands::{casemill, line, speeds, text};
use super::common::{print_header, print_row};
use super::{generate, saved};

pub fn kinds() {
    print_header("`validate`: MB/s", &["each case", "`validate`", "`wc -w`", "ratio"]);
    for case in [
        "n=1..1e5; a[n]=1..1e9",
        "n=1..1e5; a[n]=0..1",
        "n=1..1e5; a[n]=-1e18..1e18",
        "n=1..1e5; a[n]=decimal(-1e3..1e3, 6)",
        "n=1..10; a[n]=1..1e9",
        "n=1..1e5; p[n]=1..n where distinct(p)",
        "n=1..1e5; a[n]=1..1e9 where sorted(a)",
        "n=1..1e3; repeat(n){ s=string(n, \".#\") }",
        "n=1..1e5; repeat(n){ l=1..n r=l..n }",
        "n=1..1e5; tree(1..n){ w=1..1e9 }",
        "n=3..1e5; graph(1..n, n, connected)",
    ] {
        let schema = format!("cases{{ {case} }}");
        let input = saved(&generate(&schema, "--shape random --bytes 50MB"), &schema);
        let words = line(&["env", "LC_ALL=C", "wc", "-w", text(&input)]);
        let [ours, peer] = speeds(&input, &[casemill(&["validate", &schema, text(&input)]), words]);
        let [our_cell, peer_cell] = [ours, peer].map(|speed| format!("{speed:.0}"));
        print_row(&[format!("`{case}`"), our_cell, peer_cell, format!("{:.2}×", ours / peer)]);
    }
}
