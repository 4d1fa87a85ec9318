//! The file that the builder writes.

use std::fs::{self, File};
use std::time::UNIX_EPOCH;

use crate::folder::{Folder, TOOL, codes, write};

fn tools(names: &[&str]) -> String {
    let tool = |name| serde_json::json!({ "name": name, "inputSchema": { "title": name } });
    serde_json::Value::from_iter(names.iter().map(tool)).to_string()
}

/// The public statics, in order.
fn statics(code: &str) -> Vec<&str> {
    let declared =
        code.lines().filter_map(|line| line.strip_prefix("pub static ")?.split_once(':'));
    declared.map(|(ident, _)| ident).filter(|&ident| ident != "CATALOG").collect()
}

#[test]
fn names_that_collide_in_rust_get_numbers_whatever_their_order() {
    let mut names = ["get_user", "get-user", "getUser", "get_user_2", "catalog", "3d", "名前"];
    let mut idents =
        ["GET_USER_4", "GET_USER", "GET_USER_3", "GET_USER_2", "CATALOG_2", "TOOL_3D", "TOOL"];
    assert_eq!(statics(&Folder::of(tools(&names)).code()), idents);
    names.reverse();
    idents.reverse();
    assert_eq!(statics(&Folder::of(tools(&names)).code()), idents);
}

#[test]
fn the_file_is_rewritten_only_when_it_changes() {
    let (folder, out) = (Folder::of(TOOL), Folder::new());
    let builder = folder.builder().name("search").out_dir(out.join(""));
    let path = out.join("toolgate/search.rs");
    builder.build().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), folder.code());
    File::options().write(true).open(&path).unwrap().set_modified(UNIX_EPOCH).unwrap();
    let is_untouched = || path.metadata().unwrap().modified().unwrap() == UNIX_EPOCH;

    write(&folder.join("it.json"), TOOL.replace(',', ",\n  "));
    builder.build().unwrap();
    assert!(is_untouched());
    write(&folder.join("it.json"), "{");
    builder.build().unwrap_err();
    assert!(is_untouched());
    write(&folder.join("it.json"), TOOL.replace("\"q\"", "\"query\""));
    builder.build().unwrap();
    assert!(!is_untouched());
}

#[test]
fn the_crate_path_replaces_the_default_everywhere() {
    let folder = Folder::of(TOOL);
    for (path, written) in
        [("gate", " ::gate::Tool"), ("crate::deps::gate", " crate::deps::gate::Tool")]
    {
        let code = folder.builder().crate_path(path).generate().unwrap().code;
        assert!(code.contains(written) && !code.contains("toolgate::"), "{code}");
    }
}

#[test]
fn bad_settings_are_errors() {
    let folder = Folder::of(TOOL);
    let builder = || folder.builder().out_dir(folder.join("out"));
    let paths =
        ["", "super::gate", "gate; fn", "gate::<u8>"].map(|path| builder().crate_path(path));
    for builder in paths.into_iter().chain(["", "../up"].map(|name| builder().name(name))) {
        assert_eq!(codes(builder.build().unwrap_err().diagnostics()), ["invalid-setting"]);
    }
}
