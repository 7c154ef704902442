//! The recipes in docs/cases.md.

use std::fs;

use crate::common::{ROOT, Run, program, shell};

#[test]
#[ignore = "needs jq"]
fn the_jq_recipe_prints_what_the_manual_says() {
    let page = fs::read_to_string(format!("{ROOT}/docs/cases.md")).unwrap();
    let recipe = page.lines().find(|line| line.contains("| jq ")).unwrap();
    let row = page.split("This prints `").nth(1).unwrap().split('`').next().unwrap();
    shell(recipe).current_dir(ROOT).run().prints(&format!("{row}\n"));
}

#[test]
#[ignore = "needs Python"]
fn the_coprocess_recipe_gets_its_answers() {
    program("python3").arg(format!("{ROOT}/docs/recipes/coprocess.py")).run().prints("7/2\n11/3\n");
}
