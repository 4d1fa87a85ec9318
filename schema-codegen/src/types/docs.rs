//! A schema's text as a doc comment, in which it can become no code block, link or HTML.

use std::fmt::Write;

/// Appends `text` as `///` lines.
pub(super) fn write(out: &mut String, indent: &str, text: &str) {
    let mut was_blank = false;
    for line in text.trim().split(['\n', '\u{2028}', '\u{2029}']).map(escaped) {
        if !(line.is_empty() && was_blank) {
            _ = writeln!(out, "{indent}///{}{line}", if line.is_empty() { "" } else { " " });
        }
        was_blank = line.is_empty();
    }
}

/// `text`, to stand within a sentence.
pub(super) fn quoted(text: &str) -> String {
    let is_plain = |it: char| it != '`' && it != '\\' && !is_hidden(it);
    if !text.is_empty() && text.trim() == text && text.chars().all(is_plain) {
        format!("`{text}`")
    } else {
        format!("{text:?}").replace('`', "'")
    }
}

/// Control characters, and those that reorder text, which rustc refuses in a comment.
fn is_hidden(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escaped(line: &str) -> String {
    // Four spaces would start a code block.
    let words = line.split(|it: char| it.is_whitespace() || is_hidden(it));
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let has_simple_spans = line.matches('`').count() % 2 == 0 && !line.contains("``");
    let mut out = String::new();
    if has_simple_spans {
        for (index, piece) in line.split('`').enumerate() {
            if index % 2 == 1 {
                out.extend(["`", piece, "`"]);
            } else {
                write_prose(&mut out, piece);
            }
        }
    } else {
        write_prose(&mut out, &line);
    }
    out
}

fn write_prose(out: &mut String, mut text: &str) {
    while let Some(character) = text.chars().next() {
        let mut length = character.len_utf8();
        if text.starts_with("https://") || text.starts_with("http://") {
            let end = text.find(|it: char| " <>`\"\\[]()|".contains(it)).unwrap_or(text.len());
            let address = text[..end].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'']);
            out.extend(["<", address, ">"]);
            length = address.len();
        } else {
            if "\\`[]<~|".contains(character) || out.is_empty() && "#>".contains(character) {
                out.push('\\');
            }
            out.push(character);
        }
        text = &text[length..];
    }
}

/// Whether anything of `text` would be left in a comment.
pub(super) fn says_something(text: &str) -> bool {
    text.chars().any(|it| !it.is_whitespace() && !is_hidden(it))
}
