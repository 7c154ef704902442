//! `stress` with a schema, and with the user's brute force, checker, generator and validator.

use crate::common::{Folder, Outcome, Run, numbers};

/// Shell scripts on one line of numbers, by name.
const SCRIPTS: [(&str, &str); 5] = [
    ("sum", "read n; read a; s=0; for x in $a; do s=$((s + x)); done; echo $s"),
    // It is wrong once a 7 comes.
    ("wrong", "read n; read a; s=0; for x in $a; do [ $x = 7 ] || s=$((s + x)); done; echo $s"),
    ("generate", "echo \"$@\" >>seeds; echo 4; echo 1 $(($1 % 9)) 3 '5 '"),
    ("no-zero", "read n; ! grep -qw 0"),
    // Plain `echo` would not pass, since it never reads its input.
    ("say", "read n; echo \"$@\""),
];

pub fn folder() -> Folder {
    let folder = Folder::with(SCRIPTS);
    folder.write("array", "n=1..50; a[n]=0..1e6");
    folder
}

/// `options` is for a shell. No time limit is near, unless it sets one.
pub fn stress(folder: &Folder, options: &str) -> Outcome {
    let timeout = if options.contains("--timeout") { "" } else { "--timeout 120" };
    folder.shell(&format!("casemill stress --seed 1 --shrink-time 600 {timeout} {options}")).run()
}

#[test]
fn the_report_and_the_files_have_the_answer_of_the_brute_force() {
    let folder = folder();
    let ran = stress(&folder, "array --brute 'sh sum' --save out -- sh wrong");
    let ran = ran.expect(1, "wrong answer: token 1: expected \"7\", found \"0\"");
    assert_eq!(["input", "expected", "output"].map(|title| ran.section(title)), ["1\n7", "7", "0"]);
    assert_eq!(
        ["in", "out"].map(|end| folder.read(&format!("out/stress-1.{end}"))),
        ["1\n7\n", "7\n"]
    );
}

#[test]
fn the_result_does_not_depend_on_the_jobs() {
    let reports = [1, 5].map(|jobs| {
        let options =
            format!("array --brute 'sh sum' --validator 'sh no-zero' --jobs {jobs} -- sh wrong");
        stress(&folder(), &options)
            .expect(1, "")
            .stdout
            .split("repeat: ")
            .next()
            .unwrap()
            .to_owned()
    });
    assert_eq!(reports[0], reports[1]);
}

#[test]
fn decimals_are_compared_within_the_tolerance() {
    let run =
        |options| stress(&folder(), &format!("n=1..9 --runs 1 --brute 'echo 1000.0' {options}"));
    run("-- echo 1000.001").expect(0, "compared in every run");
    run("-- echo 1000.002").expect(1, "wrong answer");
    run("--tolerance 1e-2 -- echo 1001").expect(0, "ok");
    run("--exact -- echo 1000.00").expect(1, "wrong answer");
}

#[test]
fn the_case_of_letters_counts_unless_it_is_ignored() {
    let run = |options| stress(&folder(), &format!("n=1..9 --runs 1 --brute 'echo Yes' {options}"));
    run("-- echo YES")
        .expect(1, "note: if the judge ignores the case of letters, add --ignore-case");
    run("--ignore-case -- echo YES").expect(0, "ok");
    assert!(!run("--ignore-case -- echo no").expect(1, "wrong answer").stdout.contains("note"));
}

#[test]
fn inputs_start_tiny_and_reach_every_corner() {
    let folder = folder();
    folder.write("two", "n=1..30 m=2..40; a[n]=-900..700; b[m]=-900..700");
    stress(&folder, r#"two --runs 80 --jobs 1 -- sh -c 'echo $(cat) >>all'"#)
        .expect(0, "no answers were compared");
    let inputs: Vec<_> = folder.read("all").lines().map(numbers).collect();
    assert!(inputs[0].len() <= 9 && inputs[0].iter().all(|number| number.abs() <= 5), "{inputs:?}");
    for [n, m] in [[1, 2], [1, 40], [30, 2], [30, 40]] {
        for value in [-900, 700] {
            let corner = [vec![n, m], vec![value; (n + m) as usize]].concat();
            assert!(inputs.contains(&corner), "{n} {m} {value}");
        }
    }
    assert!(
        inputs
            .iter()
            .any(|input| input.len() < 20 && input.iter().any(|x| (100..700).contains(&x.abs())))
    );
}

#[test]
fn a_checker_gets_three_files_and_its_exit_code_is_the_verdict() {
    let folder = folder();
    folder.write(
        "near",
        "[ $1 = first ] && [ $(sh sum <$2) = $(cat $4) ] && [ $(cat $3) -ge $(cat $4) ]",
    );
    let checked = "array --runs 20 --brute 'sh sum' --checker 'sh near first'";
    stress(&folder, &format!("{checked} -- sh say 99999999")).expect(0, "checked in every run");
    assert_eq!(stress(&folder, &format!("{checked} -- echo 41")).section("input"), "1\n42");

    let with = |script: &str| {
        stress(folder.write("check", script), "array --runs 3 --checker 'sh check' -- sh say 1")
    };
    with("[ -e $3 ] && [ ! -s $3 ]").expect(0, "ok");
    with("echo wrong answer too few >&2; exit 1")
        .expect(1, "wrong answer: the checker says: too few");
    with("exit 2").expect(1, "wrong output format");
    with("echo FAIL oops >&2; exit 3")
        .expect(2, "the checker sh failed: exit status 3")
        .expect(2, "FAIL oops");
    assert!(!folder.list("").iter().any(|name| name.starts_with("casemill")));
}

#[test]
fn a_brute_force_that_times_out_limits_the_comparison() {
    let folder = folder();
    folder.write("slow", "read n; [ $n -gt 20 ] && exec sleep 600; echo 0");
    let options = "array --runs 60 --timeout 1s --brute 'sh slow'";
    stress(&folder, &format!("{options} -- sh say 0"))
        .expect(0, "the brute force was too slow for the other");
    let crashes = "sh -c 'read n; [ $n -lt 50 ] && echo 0'";
    stress(&folder, &format!("{options} -- {crashes}")).expect(1, "crash: exit status 1");
    stress(&folder, "array --runs 5 --timeout 500ms --brute 'sleep 600' -- true")
        .expect(2, "no answers were compared");
}

#[test]
fn a_failure_of_the_brute_force_is_not_blamed_on_the_program() {
    let folder = folder();
    folder.write("small", "read n; [ $n -le 5 ] || { echo no room >&2; exit 9; }; echo 0");
    let ran = stress(&folder, "array --brute 'sh small' -- echo 0");
    let ran = ran.expect(2, "error: the brute force sh failed: exit status 9\n\ninput:\n");
    assert_eq!(ran.expect(2, "no room").expect(2, "--set n=").stdout, "");
    stress(&folder, "array --set n=1..5 --runs 50 --brute 'sh small' -- sh say 0").expect(0, "ok");
    stress(&folder, "array --brute ./missing -- true").expect(2, "cannot run ./missing");
}

#[test]
fn a_generator_gets_its_seed_and_its_inputs_shrink_only_with_a_problem() {
    let folder = folder();
    let ran = stress(&folder, "array --gen 'sh generate' --brute 'sh sum' -- sh wrong");
    assert_eq!(ran.section("input"), "1\n7");
    let ran = stress(
        folder.write("seeds", ""),
        "--gen 'sh generate {seed} x{seed}' --jobs 1 --brute 'sh sum' -- sh wrong",
    );
    assert_eq!(ran.section("input"), "4\n1 7 3 5 ");
    let seeds = folder.read("seeds");
    let (seed, again) = seeds.lines().last().unwrap().split_once(" x").unwrap();
    assert_eq!(seed, again);
    ran.expect(1, &format!("the generator got {seed}"));
}

#[test]
fn a_bad_generator_is_named() {
    let folder = folder();
    let with =
        |script: &str| stress(folder.write("g", script), "array --runs 5 --gen 'sh g' -- sh say");
    with("echo 1; echo -5")
        .expect(2, "the generator sh wrote an invalid input with seed ")
        .expect(2, "2:1: ");
    with("exit 4").expect(2, "the generator sh failed with seed ").expect(2, "exit status 4");
    with("echo 1; echo 5").expect(2, "error: the generator always wrote the same");
    assert_eq!(with("echo 1; echo $(($1 % 99))").expect(0, "ok").stderr, "");
}

#[test]
fn no_input_that_the_validator_refuses_is_run() {
    let folder = folder();
    folder.write("spy", "tee -a all | sh wrong");
    let ran = stress(&folder, "array --jobs 1 --validator 'sh no-zero' --brute 'sh sum' -- sh spy");
    assert_eq!(ran.section("input"), "1\n7");
    assert!(!numbers(&folder.read("all")).contains(&0));
    stress(&folder, "array --runs 30 --validator 'sh no-zero' -- sh say")
        .expect(0, "no failure in 30 runs");
    stress(&folder, "array --runs 3 --validator 'sh -c \"exit 42\"' -- sh say")
        .expect(0, "refused 0 of 3");
    stress(&folder, "array --runs 9 --validator false -- true")
        .expect(2, "refused all 9 inputs")
        .expect(2, "--gen");
    stress(folder.write("v", "kill -SEGV $$"), "array --validator 'sh v' -- true")
        .expect(2, "the validator sh failed: signal 11");
}

#[test]
fn a_further_guarantee_holds_while_searching_and_shrinking() {
    let ran = stress(&folder(), "array --where 'n>2 and distinct(a)' --brute 'sh sum' -- sh wrong");
    let mut input = numbers(ran.expect(1, "wrong answer").section("input"));
    input.sort();
    assert_eq!(input, [0, 1, 3, 7]);
}

#[test]
fn a_given_input_must_fit_the_schema_but_for_its_white_space() {
    let folder = folder();
    let with = |text: &str| {
        stress(folder.write("in", text), "array --input in --brute 'sh sum' -- sh wrong")
    };
    for text in ["3\n1 7 900\n", "\u{feff}3\r\n1  7 900 \r\n\r\n\x1a", "3\n1 7 900"] {
        assert_eq!(with(text).section("input"), "1\n7");
    }
    with("2\n1 2\n").expect(0, "ok: no failure on in");
    with("2\n1 -7\n").expect(2, "in:2:3: ");
}

#[test]
fn the_time_ends_the_search_and_lifts_the_limit_on_runs() {
    let folder = folder();
    let fails_late = "sh -c 'echo >>count; [ $(wc -l <count) -lt 1003 ]'";
    stress(&folder, &format!("n=1..9 --time 1h -- {fails_late}")).expect(1, "crash");
    stress(&folder, "n=1..9 --time 200ms -- sh say").expect(0, "ok: no failure in ");
    stress(&folder, "n=1..9 --time 1h --runs 4 -- sh say").expect(0, "in 4 runs");
}

#[test]
fn the_output_limit_says_what_a_flood_is() {
    let folder = folder();
    stress(&folder, "n=1..9 --runs 1 -- head -c 3000000 /dev/zero").expect(0, "ok");
    stress(&folder, "n=1..9 --output-limit 1K -- yes")
        .expect(1, "flood of output: more than 1024 bytes");
    stress(&folder, "roy --output-limit 3 -- echo 1234").expect(1, "more than 3 bytes");
}

#[test]
#[ignore = "needs g++, Java and Python"]
fn any_program_may_be_a_source_file() {
    let folder = Folder::with([
        ("gen.py", "import sys\nprint(int(sys.argv[1]) % 90)"),
        ("valid.c", "int main(void) { return 42; }"),
        (
            "brute.cpp",
            "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << n / 10; }",
        ),
        (
            "check.rs",
            "fn main() { let file = |at| std::fs::read(std::env::args().nth(at).unwrap()).unwrap();
                         std::process::exit((file(2) != file(3)).into()) }",
        ),
        ("a.java", "class A { public static void main(String[] a) { System.out.print(0); } }"),
    ]);
    let options = "--gen gen.py --validator valid.c --brute brute.cpp --checker check.rs";
    assert_eq!(stress(&folder, &format!("n=0..99 {options} -- a.java")).section("input"), "10");
}

#[test]
fn a_program_that_does_not_compile_is_exit_2() {
    let folder = Folder::with([("a.c", "int main(void) { return missing; }")]);
    for options in ["-- a.c", "--brute a.c -- true", "--checker 'a.c x' -- true"] {
        stress(&folder, &format!("n=1..9 {options}")).expect(2, "cannot compile a.c: ");
    }
}

#[test]
fn options_that_do_not_fit_together_are_refused() {
    for (options, message) in [
        ("--brute true", "PROBLEM"),
        ("array --size 5", "--set"),
        ("roy --set n=1", "its names are N, a"),
        ("--gen true --size 5", "--size"),
        ("array --set k=1", "k"),
        ("array --gen true --input in", "cannot be used"),
        ("array --brute \"'\"", "quote"),
        ("array --time 5x", "500ms"),
        ("'n=1..9 where n>9'", "n>9"),
    ] {
        stress(&folder(), &format!("{options} -- true")).expect(2, message);
    }
}

#[test]
fn the_program_is_not_blamed_for_a_generator_that_writes_nothing() {
    let folder = folder();
    stress(&folder, "--gen 'sh -c \"echo 1 >in\"' -- grep .").expect(2, "wrote nothing");
    folder.write("g", "mkdir once 2>&- || echo $1");
    stress(&folder, "--gen 'sh g' --jobs 1 -- grep .").expect(1, "input: none");
}

#[test]
fn an_input_that_may_be_invalid_does_not_become_a_test() {
    let folder = folder();
    folder.write("half", "echo 3; exit 1").write("v", "kill -SEGV $$");
    for helper in ["--gen 'sh half'", "array --gen echo", "array --validator 'sh v'"] {
        stress(&folder, &format!("{helper} --save found -- sh sum")).expect(2, "\ninput:\n");
    }
    assert_eq!(folder.list("found"), [""; 0]);
}

#[test]
fn a_brute_force_that_gets_a_sample_wrong_blames_no_program() {
    let folder = folder();
    folder.write("t/1.in", "2\n7 1\n").write("t/1.out", "8\n");
    stress(&folder, "array --tests t --brute 'sh wrong' --save found -- sh sum")
        .expect(2, "the brute force disagrees with the answer of t/1.in");
    assert_eq!(folder.list("found"), [""; 0]);
    stress(&folder, "array --tests t --brute 'sh sum' -- sh wrong").expect(1, "wrong answer");
}

#[test]
fn json_names_a_checker_that_fails_during_shrinking() {
    let folder = folder();
    folder.write("1.in", "7\n").write("check", r#"grep -qx 7 "$1" || exit 9; cmp -s "$2" "$3""#);
    let options = "--tests 1.in --brute cat --checker 'sh check' --format jsonl -- sh say 0";
    stress(&folder, &format!("n=1..9 {options}"))
        .expect(2, r#""verdict":"wrong answer""#)
        .expect(2, r#""error":"the checker sh failed: exit status 9"#);
}
