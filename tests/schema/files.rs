//! How PROBLEM is told from a file and from a schema's text, and how that file may be saved.

use crate::common::Folder;
use crate::common::encoding::utf16;

const SCHEMA: &str = "# größe\nn=1..9\nw[n]=word(\"é\",\n  \"b\") # last\n";

#[test]
fn a_schema_file_reads_the_same_however_it_is_saved() {
    let crlf = SCHEMA.replace('\n', "\r\n");
    for saved in [
        SCHEMA.into(),
        SCHEMA.trim_end().into(),
        SCHEMA.replace('\n', "\r").into(),
        SCHEMA.replace(' ', "\t").into(),
        SCHEMA.replace(' ', "\u{a0}").into(),
        format!("\u{feff}{crlf}").into(),
        utf16(&crlf, u16::to_le_bytes),
        utf16(SCHEMA, u16::to_be_bytes),
    ] {
        let folder = Folder::with([("schema", saved)]);
        folder.feed("validate schema", "2\né b\n").prints("");
        folder
            .feed("validate schema", "2\né c\n")
            .expect(3, "2:4: expected \"é\" or \"b\" for w[2]");
    }
}

#[test]
fn an_unknown_encoding_is_named() {
    for (saved, cause) in [
        (&b"w=word(\"\xe9\")"[..], "save the schema as UTF-8"),
        (b"n=1..2\xb710^5", "save the schema as UTF-8"),
        (b"n\0=\x001\0", "UTF-16"),
    ] {
        Folder::with([("schema", saved)]).run("validate schema").expect(2, cause);
    }
    Folder::with([("schema", b"# gr\xf6\xdfe\nn=1")]).feed("validate schema", "1\n").prints("");
}

#[test]
fn a_mistake_in_a_file_has_its_name_and_line() {
    let folder = Folder::with([("a.schema", "n=1..9\r\na[N]=1..9\r\n")]);
    folder.run("validate a.schema").ends(
        2,
        "",
        &[
            "error: `N` is not known here",
            " --> a.schema:2:3",
            "  |",
            "2 | a[N]=1..9",
            "  |   ^",
            "  |",
            "  = help: did you mean `n`?",
        ],
    );
}

#[test]
fn a_problem_is_a_built_in_name_else_a_file_else_text() {
    let folder = Folder::with([("roy", "x=7"), ("x=1", "x=7"), ("folder/file", "")]);
    folder.feed("validate roy", "1\n5\n").prints("");
    folder.feed("validate ./roy", "7\n").prints("");
    folder.feed("validate x=1", "7\n").prints("");
    folder.feed("validate x=2", "2\n").prints("");
    folder.feed("validate tree(1..2)", "2 1\n").prints("");
    folder.run("validate monkey").expect(2, "similar value exists: 'monkeys'");
    folder.run("validate missing.schema").expect(2, "missing.schema: no such file");
    folder.run("validate folder").expect(2, "folder: cannot read");
    folder.run("validate folder/file").expect(2, "the schema has no line of input");
}

#[test]
fn a_schema_of_blocks_alone_needs_no_equals_sign() {
    for schema in ["tree(1..2)", "tree (1..2)", "cases { 1 2 }"] {
        crate::judge(schema, &[("1 2/", "")]);
    }
}
