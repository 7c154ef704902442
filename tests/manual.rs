//! Runs the examples in the README and in docs/, and tries the program's own documentation.

#![cfg(feature = "cli")]
#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PROGRAM: &str = env!("CARGO_BIN_EXE_casemill");
const COMMANDS: [&str; 7] = ["solve", "gen", "validate", "check", "stress", "completions", "man"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([root().join("README.md")])
        .filter(|path| path.extension() == Some("md".as_ref()))
        .collect()
}

/// Both outputs of `script`, run in `folder` with casemill on the path.
fn shell(script: &str, folder: &Path) -> String {
    let programs = Path::new(PROGRAM).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut command = Command::new("sh");
    command.args(["-c", &format!("exec 2>&1\n{script}")]).current_dir(folder).env("PATH", path);
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

fn casemill(arguments: &str) -> String {
    shell(&format!("casemill {arguments}"), root())
}

/// In a `console` block, a line that starts with `$ ` is a command, `> ` continues it, and what
/// follows is its output.
#[test]
fn every_console_example_prints_what_it_shows() {
    let mut count = 0;
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        symlink(root().join("data"), folder.path().join("data")).unwrap();
        for block in fs::read_to_string(&page).unwrap().split("```console").skip(1) {
            for example in block.split("\n```").next().unwrap().split("\n$ ").skip(1) {
                let end =
                    example.match_indices('\n').find(|(at, _)| !example[*at..].starts_with("\n> "));
                let (command, shown) = example.split_at(end.map_or(example.len(), |(at, _)| at));
                let printed = shell(&command.replace("\n> ", "\n"), folder.path());
                assert_eq!(printed.trim(), shown.trim(), "{}: {command}", page.display());
                count += 1;
            }
        }
    }
    assert!(count >= 20, "only {count} examples were found");
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let target = link.split([')', '#']).next().unwrap();
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}

#[test]
fn every_command_has_an_example_in_its_help_and_a_section_in_the_man_page() {
    let page = casemill("man");
    for command in COMMANDS {
        let help = casemill(&format!("{command} --help"));
        let examples = help.split("\nExample").nth(1).unwrap_or_else(|| panic!("{help}"));
        assert!(examples.contains(&format!("casemill {command}")), "{help}");
        assert!(page.contains(&format!(".SH \"CASEMILL {}\"", command.to_uppercase())));
    }
    assert!(page.contains("skip\\-existing"));
}

#[test]
fn the_manual_names_every_option() {
    let manual: String = pages().iter().map(|page| fs::read_to_string(page).unwrap()).collect();
    for command in COMMANDS {
        let help = casemill(&format!("{command} --help"));
        let words = help.split(|character: char| character != '-' && !character.is_alphabetic());
        for option in words.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(option), "{command} {option}");
        }
    }
}

#[test]
fn completions_know_the_options_of_each_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = casemill(&format!("completions {shell}"));
        assert!(script.contains("skip-existing") && script.contains("timeout"), "{shell}");
    }
}
