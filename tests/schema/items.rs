//! Lines, and each kind of item.

use crate::judge;

#[test]
fn a_line_has_single_spaces_and_one_line_end() {
    judge(
        "n=1..9 k=0..n; a[n]=1..1000",
        &[
            ("2 0/1 1000/", ""),
            ("", "1:1: expected a number for n, found the end of the input"),
            ("2/", "1:2: expected a space and k, found the end of the line"),
            ("2 3/", "1:3: k = 3 is outside 0..2"),
            ("2 0 1 1/", "1:4: expected the end of the line after k, found a space"),
            ("2 0\r/", "1:4: expected the end of the line after k, found a carriage return…"),
            ("\u{feff}2 0/", "1:1: expected a number for n, found a byte order mark"),
            ("2 0/1  1/", "2:3: expected a number for a[2], found a space"),
            ("2 0/1\t1/", "2:2: expected a space and a[2], found a tab"),
            ("2 0//1 1/", "2:1: expected a number for a[1], found an empty line"),
            ("2 0/1 1", "2:4: expected the end of the line after a[2], found the end of the input"),
            ("2 0/1 1//", "3:1: expected the end of the input, found an empty line"),
            ("2 0/1,1/", "2:1: expected a number for a[1], found \"1,1\""),
            ("1 0/1/1 0/1/", "3:1: expected the end of the input, found \"1\"; …use --multi"),
        ],
    );
}

#[test]
fn only_a_line_with_items_takes_input() {
    let schema = "# title\n\nn=0..2 # the size\n;; where n!=1\na[n]=1 b[n]=2\n\"\"\n7";
    judge(
        schema,
        &[
            ("2/1 1 2 2//7/", ""),
            ("0///7/", ""),
            ("0//7/", "3:1: expected an empty line, found \"7\""),
            ("0/ //7/", "2:1: expected an empty line, found a space"),
            ("1/", "1:1: `n!=1` does not hold: n = 1"),
        ],
    );
    judge("n=0..1 a[n]=5 m=1", &[("0 1/", ""), ("1 5 1/", ""), ("0  1/", "1:3: …found a space")]);
}

#[test]
fn an_integer_has_128_bits_and_one_spelling() {
    judge(
        "x=-2^126*2..2^126-1+2^126",
        &[
            (&format!("{}/", i128::MIN), ""),
            (&format!("{}/", i128::MAX), ""),
            (
                &format!("{}/", 1u128 << 127),
                "1:1: x = 170141183460469231731687303715884105728 is outside …",
            ),
            ("340282366920938463463374607431768211457/", "1:1: x = 34…457 is outside …"),
            (&"9".repeat(100_000), "1:1: x = 99…9... is outside …"),
            ("+1/", "1:1: x = \"+1\" has a plus sign"),
            ("01/", "1:1: x = \"01\" has a leading zero"),
            ("0000000000000000001/", "1:1: x = … has a leading zero"),
            ("-0/", "1:1: x = \"-0\" is a negative zero"),
            ("1e3/", "1:1: x = \"1e3\" has an exponent"),
            ("1.0/", "1:1: x = \"1.0\" must be an integer, with no point"),
            ("-/", "1:1: expected a number for x, found \"-\""),
        ],
    );
}

#[test]
fn an_integer_of_any_length_has_its_value() {
    let digits = "12345678909876543210123456789098765432";
    let values =
        (1..=digits.len()).flat_map(|len| ["", "-"].map(|sign| sign.to_owned() + &digits[..len]));
    let (items, tokens): (Vec<_>, Vec<_>) =
        values.enumerate().map(|(at, value)| (format!("x{at}={value}"), value)).unzip();
    judge(&items.join(" "), &[(&(tokens.join(" ") + "/"), "")]);
}

#[test]
fn a_decimal_has_at_most_its_places() {
    judge(
        "x=decimal(-0.5..1.255, 2) y=decimal(x..x*x+1, 18)",
        &[
            ("1.25 2.5625/", ""),
            ("-0.50 -0.000000000000000001/", ""),
            ("1 1/", ""),
            ("1.26 2/", "1:1: x = 1.26 is outside -0.5..1.25"),
            ("1.5 2/", "1:1: x = 1.5 is outside -0.5..1.25"),
            ("1.25 2.562500000000000001/", "1:6: y = 2.562500000000000001 is outside 1.25..2.5625"),
            ("0.125 1/", "1:1: x = \"0.125\" has more than 2 decimal places"),
            ("-0.0 1/", "1:1: x = \"-0.0\" is a negative zero"),
            (".5 1/", "1:1: x = \".5\" needs a digit on each side of its point"),
            ("1. 1/", "1:1: x = \"1.\" needs a digit on each side of its point"),
        ],
    );
}

#[test]
fn a_string_has_its_length_and_characters() {
    judge(
        r#"s=string(2..4, "a-c.#;,-") t=string(len(s), "\"\\")"#,
        &[
            (r#"a#;- "\"\/"#, ""),
            ("a \"/", "1:1: len(s) = 1 is outside 2..4"),
            ("abcab \"/", "1:1: len(s) = 5 is outside 2..4"),
            ("ab \"/", "1:4: len(t) = 1 is not 2"),
            ("abd \"/", "1:3: character 3 of s is \"d\", which `s=string(…)` does not allow"),
            ("aé/", "1:2: character 2 of s is \"é\", …"),
            ("ab /", "1:4: expected a string for t, found the end of the line"),
        ],
    );
    judge(r#"s=string(0..1, "-a")"#, &[("-/", ""), ("/", "1:1: …found an empty line")]);
    let long = "ab".repeat(200_000);
    judge(
        r#"s=string(1..4e5, "ab") where count(s, "a")*2==len(s) and s[4e5]=="b""#,
        &[
            (&format!("{long}/"), ""),
            (&format!("{long}a/"), "1:1: len(s) = 400001 is outside 1..400000"),
            (&format!("{long}c/"), "1:400001: character 400001 of s …"),
        ],
    );
}

#[test]
fn a_word_or_a_fixed_token_is_matched_whole() {
    judge(
        r#"op=word("add", "ad", "né") 1 -2 "a#b""#,
        &[
            ("ad 1 -2 a#b/", ""),
            ("né 1 -2 a#b/", ""),
            ("adds 1/", r#"1:1: expected "add", "ad" or "né" for op, found "adds""#),
            ("add 10/", r#"1:5: expected "1", found "10""#),
            ("add 1/", r#"1:6: expected a space and "-2", found the end of the line"#),
        ],
    );
    let long = "x".repeat(9000);
    judge(&format!("a[20]=\"{long}\""), &[(&([&long[..]; 20].join(" ") + "/"), "")]);
}

#[test]
fn an_index_gives_the_bounds_and_the_subscripts() {
    judge(
        "n=0..9; p[i=2..n]=1..i-1",
        &[("4/1 2 3/", ""), ("0//", ""), ("4/1 3 3/", "2:3: p[3] = 3 is outside 1..2")],
    );
    judge(
        "a[i=0..2]=1..9 x=a[0]..a[2]",
        &[
            ("1 9 3 2/", ""),
            ("1 9 3 4/", "1:7: x = 4 is outside 1..3"),
            ("3 9 1 2/", "1:7: x = 2 is outside 3..1, which is empty"),
        ],
    );
    judge("n=-1..1; a[n]=1", &[("-1//", "1:1: in `n`, the count is negative: n = -1")]);
}

#[test]
fn expressions_are_exact() {
    for (expression, value) in [
        ("2e5", 200_000i128),
        ("1.5e9", 1_500_000_000),
        ("10^9+7", 1_000_000_007),
        ("n*(n-1)/2", 21),
        ("-n/2", -4),
        ("n/-2", -4),
        ("-n%3", 2),
        ("n%-3", -2),
        ("-2^31", -(1 << 31)),
        ("2^3^2", 512),
        ("20-n-3", 10),
        ("1+2*n^2", 99),
        ("abs(3 - n)", 4),
        ("min(n, 9, 8)+max(n, 2)", 14),
        ("n^45", 7i128.pow(45)),
    ] {
        let wrong = format!("1:3: x = 0 is not {value}");
        judge(&format!("n=7 x={expression}"), &[(&format!("7 {value}/"), ""), ("7 0/", &wrong)]);
    }
    judge(
        "n=0..99 x=0..7^n/n",
        &[
            ("0 0/", "1:3: in `x=0..7^n/n`, division by zero: n = 0"),
            ("46 0/", "1:4: in `x=0..7^n/n`, a result does not fit in 128 bits: n = 46"),
        ],
    );
}

/// So a function, block or option that a later version adds cannot break a stored schema.
#[test]
fn the_words_of_functions_blocks_and_options_are_names_too() {
    let schema = "sum=1 len=2 tree=2 cases=1 connected=1 string[len]=1..9 where sum(string)==len\n\
                  graph(1..tree, connected, connected); repeat=sum";
    judge(schema, &[("1 2 2 1 1 1 1/1 2/1/", "")]);
}

#[test]
fn long_arrays_are_held_to_their_bounds_exactly() {
    let mut rng = fastrand::Rng::with_seed(1);
    let powers = (1..=17).map(|digits| 10i64.pow(digits));
    for (power, slack) in powers.flat_map(|power| [(power, 1), (power, 2), (power, 0)]) {
        let high = power - slack;
        let low = rng.choice([-high, 1 - high, -1, 0, 1, 2]).unwrap();
        for outside in [low - 1, high + 1] {
            let mut values = vec![7; 200];
            let at = rng.usize(..150);
            values[at] = outside;
            let words: Vec<_> = values.iter().map(i64::to_string).collect();
            let message = format!("1:{}: a[{}] = {outside} is outside …", 2 * at + 1, at + 1);
            judge(&format!("a[200]={low}..{high}"), &[(&(words.join(" ") + "/"), &message)]);
        }
    }
}

#[test]
fn a_fault_among_many_long_integers_is_found_where_it_is() {
    let input = |last: &str| "-999999999999999999 7 ".repeat(300) + last + "/";
    judge(
        "a[601]=-1e18..1e18 where sum(a)==300*(8-1e18)+1e18",
        &[
            (&input("1000000000000000000"), ""),
            (&input("999999999999999999"), "1:1: `sum(a)==…` does not hold…"),
            (&input("1000000000000000001"), "1:6601: a[601] = 1000000000000000001 is outside …"),
            (&input("0100000000000000000"), "1:6601: a[601] = … has a leading zero"),
        ],
    );
}

#[test]
fn every_character_of_a_long_string_is_checked() {
    let schema = r#"s=string(100, ".#~")"#;
    judge(schema, &[(&(".#~.".repeat(25) + "/"), "")]);
    // Each of these shares its low or its high four bits with a member.
    for (before, other) in [(0, "-"), (31, "3"), (64, "®"), (99, "n")] {
        let input = ".".repeat(before) + other + &"#".repeat(99 - before) + "/";
        judge(schema, &[(&input, &format!("1:{0}: character {0} of s is …", before + 1))]);
    }
}

#[test]
fn each_value_of_a_long_array_of_long_numbers_is_checked() {
    let values = ["999999999999999999", "-123456789012345678", "7", "-1000000000000000000"];
    let line = |at: usize, value: &str| {
        let mut line = values.repeat(100);
        line[at] = value;
        line.join(" ") + "/"
    };
    let sum = 100 * values.iter().map(|it| it.parse::<i128>().unwrap()).sum::<i128>();
    judge(
        &format!("a[400]=-1e18..1e18 where sum(a)=={sum}"),
        &[
            (&line(0, values[0]), ""),
            (&line(399, "-999999999999999999"), "1:1: …does not hold…"),
            (&line(301, "1000000000000000001"), "1:…a[302] = 1000000000000000001 is outside…"),
            (&line(9, "0123456789012345678"), "1:…a[10] = …has a leading zero"),
            (&line(9, "12345678901234567x"), "1:…expected a number for a[10]…"),
            (&line(9, &"1".repeat(70)), "1:…a[10] = …is outside…"),
        ],
    );
}

#[test]
fn each_value_of_many_lines_of_long_numbers_is_checked() {
    let lines = |at: usize, line: &str| {
        let mut lines = ["123456789012345678 999999999999999999/"; 100];
        lines[at] = line;
        lines.concat()
    };
    judge(
        "repeat(100){ l=1..1e18 r=l..1e18 } where sum(r-l)==99*876543210987654321",
        &[
            (&lines(50, "7 7/"), ""),
            (&lines(50, "7 8/"), "100:1: …does not hold…"),
            (&lines(60, "999999999999999999 999999999999999998/"), "61:20: r = …is outside…"),
            (&lines(70, "0123456789012345678 999999999999999999/"), "71:1: l = …leading zero"),
        ],
    );
}
