//! Finding files, and reading them as people save them.

use toolgate_codegen::{Builder, Position};

use crate::folder::{Folder, TOOL, codes, names};

const PRETTY: &str =
    "{\n\t\"name\": \"caf\u{e9} \u{1f980}\",\n\t\"inputSchema\": { \"type\": \"object\" }\n}\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn files_saved_on_windows_give_the_same_code() {
    let clean = Folder::of(PRETTY).code();
    let marked = format!("\u{feff}{}", PRETTY.replace('\n', "\r\n"));
    let escaped = PRETTY.replace('\u{e9}', r"\u00e9").replace('\u{1f980}', r"\ud83e\udd80");
    let saved = [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into_bytes(),
        escaped.into_bytes(),
    ];
    for bytes in saved {
        assert_eq!(Folder::new().with("IT.JSON", bytes).code(), clean);
    }
}

#[test]
fn what_is_not_json_is_named_with_its_place() {
    let cases: [(&[u8], &str, &str, usize, usize); 24] = [
        (b"```json\n{}\n```", "invalid-json", "Markdown", 1, 1),
        (b"{\"maximum\": Infinity}", "invalid-json", "Infinity", 1, 13),
        (b"{\r\n  // why\r\n}", "invalid-json", "comments", 2, 3),
        (b"{\"a\": 1 /* why */}", "invalid-json", "comments", 1, 9),
        (b"{\n\"a\": [1,\n]}", "invalid-json", "trailing commas", 2, 8),
        (b"{'a': 1}", "invalid-json", "single-quoted", 1, 2),
        ("{\"é\": “a”}".as_bytes(), "invalid-json", "curly quotes", 1, 7),
        (b"{\n<<<<<<< HEAD\n}", "invalid-json", "merge conflict", 2, 1),
        (b"{\"maximum\": 1e999}", "invalid-json", "out of range", 1, 13),
        (b"{} {}", "invalid-json", "more than one", 1, 4),
        (b" \n", "invalid-json", "empty", 1, 1),
        (b"{\"a\": 1, \"\\u0061\": 2}", "duplicate-key", "\"a\" is repeated", 1, 10),
        (b"{\n\"caf\xe9\": 1}", "invalid-encoding", "not UTF-8", 2, 5),
        (b"\xef\xbb\xbf\"\xff\"", "invalid-encoding", "not UTF-8", 1, 2),
        (b"{\0}\0", "invalid-encoding", "UTF-16", 1, 2),
        (b"\xff\xfe\"\0\0\xd8\"\0", "invalid-encoding", "malformed UTF-16", 1, 2),
        (b"\xfe\xff\0\"\xdc\0\0\"", "invalid-encoding", "malformed UTF-16", 1, 2),
        (b"\xff\xfe{\0}\0\n", "invalid-encoding", "malformed UTF-16", 1, 3),
        (b"name: t\ninputSchema:\n  type: object\n", "invalid-json", "YAML", 1, 1),
        (b"# Tools\n- name: t\n", "invalid-json", "YAML", 1, 1),
        (b"---\ntype: object\n", "invalid-json", "YAML", 1, 2),
        (b"{}\n\nHope this helps!", "invalid-json", "text after the JSON", 3, 1),
        (b"{} (see above)", "invalid-json", "text after the JSON", 1, 4),
        (b"Answer: here it is\n{}", "invalid-json", "prose", 1, 1),
    ];
    for (bytes, code, cause, line, column) in cases {
        let error = Folder::of(bytes).error();
        assert!(error.code() == code && error.message().contains(cause), "{error}");
        assert_eq!(error.position(), Some(Position { line, column }), "{error}");
    }
}

/// The definition is parsed again at run time, so the build must accept nothing that fails there.
#[test]
fn no_value_is_read_that_serde_json_refuses() {
    let values = [
        "01",
        "-01",
        "-",
        "1.",
        ".5",
        "+1",
        "1e",
        "0x1",
        "NaN",
        "-Infinity",
        "True",
        "nul",
        "[,]",
        "[1,,2]",
        r#""\ud800""#,
        r#""\udc00x""#,
        r#""\x41""#,
        r#""\'""#,
        "\"\t\"",
        "\"\n\"",
        "\"",
    ];
    for value in values {
        assert!(serde_json::from_str::<serde_json::Value>(value).is_err(), "{value}");
        let found = Folder::of(format!(r#"{{"const":{value}}}"#)).inspect();
        assert_eq!(codes(&found.diagnostics), ["invalid-json"], "{value}");
    }
}

#[test]
fn a_file_cut_at_any_byte_gets_one_readable_error() {
    for length in 0..PRETTY.trim_end().len() {
        let error = Folder::of(&PRETTY.as_bytes()[..length]).error();
        assert!(error.to_string().starts_with("error[invalid-"), "{error}");
    }
}

#[test]
fn directories_are_walked_in_sorted_order_past_other_files() {
    let folder = (Folder::new().with("b.json", "true").with("a/z.json", "true"))
        .with("a/m/x.schema.json", "true")
        .with("c.json/y.json", "true")
        .with("README.md", "#")
        .with("b.json.orig", "{")
        .with("._b.json", "\0")
        .with(".vscode/settings.json", "//");
    let found = folder.builder().file(folder.join("a/../b.json")).inspect();
    assert!(found.diagnostics.is_empty(), "{:?}", found.diagnostics);
    assert_eq!(names(&found), ["x.schema", "z", "b", "y"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_loops_are_errors() {
    use std::os::unix::fs::symlink;

    let elsewhere = Folder::of(TOOL);
    let folder = Folder::new();
    symlink(elsewhere.join(""), folder.join("linked")).unwrap();
    symlink("nowhere", folder.join(".#editor-lock.json")).unwrap();
    assert!(folder.code().contains("pub static SEARCH"));
    symlink(".", folder.join("loop")).unwrap();
    assert_eq!(folder.error().code(), "unreadable");
}

#[test]
fn having_nothing_to_compile_is_an_error() {
    let folder = Folder::new().with("notes.txt", "");
    let builders = [
        (Builder::new(), "no-files"),
        (folder.builder(), "no-files"),
        (Builder::new().dir(folder.join("absent")), "unreadable"),
        (Builder::new().dir(folder.join(".absent")), "unreadable"),
        (Builder::new().file(folder.join("absent.json")), "unreadable"),
        (Builder::new().file(folder.join("")), "unreadable"),
    ];
    for (builder, code) in builders {
        assert_eq!(codes(builder.generate().unwrap_err().diagnostics()), [code], "{builder:?}");
    }
}

#[test]
fn depth_is_limited_before_it_can_exhaust_the_stack() {
    let nested = |depth| format!("{}true{}", r#"{"items":"#.repeat(depth), "}".repeat(depth));
    let wrapped =
        format!(r#"{{"result":{{"tools":[{{"name":"t","inputSchema":{}}}]}}}}"#, nested(64));
    assert!(Folder::of(wrapped).code().contains("pub static T:"));
    for depth in [65, 101, 511, 100_000] {
        assert_eq!(Folder::of(nested(depth)).error().code(), "limit", "{depth}");
    }
    let in_annotation = format!(r#"{{"name":"t","inputSchema":{{}},"_meta":{}}}"#, nested(127));
    assert_eq!(Folder::of(in_annotation).error().code(), "limit");
    assert_eq!(Folder::of("[".repeat(100_000)).error().code(), "limit");
}

#[test]
fn size_is_limited_for_a_schema_and_for_a_file() {
    for mebibytes in [8, 32] {
        let text = format!(r#"{{"title":"{}"}}"#, "x".repeat(mebibytes << 20));
        assert_eq!(Folder::of(text).error().code(), "limit");
    }
}

#[test]
fn utf16_is_read_across_the_ends_of_buffers() {
    let text = format!(r#"{{"title":"{}"}}"#, "a\u{1f980}".repeat(30_000));
    let saved = utf16(&format!("\u{feff}{text}"), u16::to_le_bytes);
    assert_eq!(Folder::of(saved).code(), Folder::of(text).code());
}

#[test]
fn yaml_in_a_directory_is_named() {
    let folder = Folder::new().with("a.YML", "type: object");
    assert!(folder.error().message().contains("YAML"));
    let folder = folder.with("b.json", "true").with("b.yaml", "true");
    let found = folder.inspect();
    assert_eq!(codes(&found.diagnostics), ["yaml-file"]);
    assert_eq!(found.diagnostics[0].path(), Some(&*folder.join("a.YML")));

    let folder = Folder::new().with("flow.yaml", "{type: object}");
    let found = Builder::new().file(folder.join("flow.yaml")).inspect();
    assert!(found.diagnostics[0].message().contains("YAML"));
}
