//! Trees and graphs.

use crate::judge;

#[test]
fn a_tree_has_no_cycle() {
    judge(
        "n=0..9; tree(1..n)",
        &[
            ("4/1 2/4 2/3 1/", ""),
            ("1/", ""),
            ("0/", "1:1: `tree(1..n)` has no vertex"),
            ("3/1 2/1 4/", "3:3: the second vertex = 4 is outside 1..3"),
            ("3/1 2/3 3/", "3:1: the edge 3 3 is a loop"),
            ("3/1 2/2 1/", "3:1: the edge 2 1 repeats the one on line 2"),
            ("4/1 2/2 3/3 1/", "4:1: the edge 3 1 closes a cycle"),
            ("3/1 2/", "3:1: expected a number for the first vertex, found the end of the input"),
            (
                "2/1 2 5/",
                "2:4: expected the end of the line after the second vertex, found a space",
            ),
        ],
    );
}

#[test]
fn an_edge_may_have_items_conditions_and_alternatives() {
    judge(
        "tree(0..2){ w=1..9 c=0..9 where c<w } where sum(w)<=9",
        &[
            ("0 1 4 3/2 1 5 0/", ""),
            ("0 1/", "1:4: expected a space and w, found the end of the line"),
            ("0 1 4 4/", "1:1: `c<w` does not hold: c = 4, w = 4"),
            ("0 1 5 3/2 1 5 0/", "2:1: `sum(w)<=9` does not hold: sum(w) = 10"),
        ],
    );
    judge(
        r#"tree(1..3){ "x" w=1..9 | "y" }"#,
        &[("1 2 x 5/2 3 y/", ""), ("1 2 z/", r#"1:5: expected "x" or "y", found "z""#)],
    );
}

#[test]
fn each_option_allows_or_demands_one_thing() {
    let repeat = "the edge 1 2 repeats the one on line 2";
    let apart = "the graph is not connected: no path joins 1 and 4";
    for (options, input, message) in [
        ("", "3/1 2/2 3/3 1/", ""),
        ("", "0/", ""),
        ("", "-1/", "1:1: in `graph(1..4, m)`, the count is negative: m = -1"),
        ("", "1/2 2/", "2:1: the edge 2 2 is a loop"),
        ("", "4/2 1/3 4/1 2/3 4/", &format!("4:1: {repeat}")),
        (", loops", "2/2 2/3 3/", ""),
        (", loops", "2/2 2/2 2/", "3:1: the edge 2 2 repeats the one on line 2"),
        (", multi", "2/1 2/2 1/", ""),
        (", multi", "1/2 2/", "2:1: the edge 2 2 is a loop"),
        (", directed", "2/1 2/2 1/", ""),
        (", directed", "3/1 2/2 1/1 2/", &format!("4:1: {repeat}")),
        (", connected", "4/1 2/2 3/3 1/4 1/", ""),
        (", connected", "3/1 2/2 3/3 1/", &format!("4:1: {apart}")),
        (", connected", "2/1 2/2 3/", "1:1: … too few edges, 2, to connect the vertices 1..4"),
        (", connected, directed", "3/1 2/3 2/3 4/", ""),
        (", acyclic", "2/1 2/3 4/", ""),
        (", acyclic", "3/1 2/2 3/1 3/", "4:1: the edge 1 3 closes a cycle"),
        (", acyclic, multi", "2/1 2/1 2/", "3:1: the edge 1 2 closes a cycle"),
        (", acyclic, directed", "3/1 2/2 3/1 3/", ""),
        (", acyclic, directed", "4/2 3/3 4/4 2/4 1/", "4:1: the edge 4 2 closes a cycle"),
        (", acyclic, directed, multi", "2/1 2/1 2/", ""),
        (", acyclic, directed, loops", "1/1 1/", "2:1: the edge 1 1 is a loop"),
    ] {
        judge(&format!("m=-1..9; graph(1..4, m{options})"), &[(input, message)]);
    }
}

#[test]
fn vertices_may_be_far_more_than_edges() {
    let far = 10u128.pow(30);
    judge(
        "graph(-1e30..1e30, 3, acyclic)",
        &[
            (&format!("{far} 1/1 -{far}/4294967297 1/"), ""),
            (&format!("{far} 1/1 5/5 {far}/"), &format!("3:1: the edge 5 {far} closes a cycle")),
        ],
    );
}

#[test]
fn each_case_has_a_graph_of_its_own() {
    judge(
        "cases{ n=2..99; graph(1..n, 2) }",
        &[
            ("3/1 2/2 3/99/1 2/2 3/3/1 2/2 3/", ""),
            ("3/1 2/2 3/99/7 8/8 7/", "6:1: case 2: the edge 8 7 repeats the one on line 5"),
        ],
    );
}
