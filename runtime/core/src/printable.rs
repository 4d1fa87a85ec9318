//! Other people's text, made safe for a message or a terminal.

use std::fmt::{self, Write};

/// Displays text on one line, with control and invisible characters escaped, cut to a length.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a> {
    text: &'a str,
    most_bytes: usize,
    quoted: bool,
}

impl<'a> Printable<'a> {
    /// Shows about `most_bytes` of `text`, and `…` if there is more.
    #[must_use]
    pub fn new(text: &'a str, most_bytes: usize) -> Self {
        Self { text, most_bytes, quoted: false }
    }

    /// Shows a name or a short value as a JSON string.
    #[must_use]
    pub fn quoted(text: &'a str) -> Self {
        Self { text, most_bytes: 100, quoted: true }
    }

    /// Appends the text to `out`, which is quicker than formatting it.
    pub fn append_to(&self, out: &mut String) {
        // Writing to a string cannot fail.
        let _ = self.write(out);
    }

    fn write(&self, out: &mut impl Write) -> fmt::Result {
        if !self.quoted {
            return self.write_text(out);
        }
        out.write_char('"')?;
        self.write_text(out)?;
        out.write_char('"')
    }

    fn write_text(&self, out: &mut impl Write) -> fmt::Result {
        let is_plain = |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        if self.text.len() <= self.most_bytes && self.text.bytes().all(is_plain) {
            return out.write_str(self.text);
        }
        let mut piece = String::new();
        let mut written = 0;
        for character in self.text.chars() {
            piece.clear();
            match character {
                '"' | '\\' if self.quoted => piece.extend(['\\', character]),
                '\n' | '\r' | '\t' => piece.extend(character.escape_default()),
                _ if is_hidden(character) => {
                    for unit in character.encode_utf16(&mut [0; 2]) {
                        write!(piece, "\\u{unit:04x}")?;
                    }
                }
                _ => piece.push(character),
            }
            written += piece.len();
            if written > self.most_bytes {
                return out.write_char('…');
            }
            out.write_str(&piece)?;
        }
        Ok(())
    }
}

/// Whether `character` controls a terminal, breaks a line, reorders text or cannot be seen.
fn is_hidden(character: char) -> bool {
    // The standard library knows which characters are printable. Past the start of a string it
    // leaves combining marks alone, which many scripts need.
    let mut pair = [b' '; 5];
    let length = 1 + character.encode_utf8(&mut pair[1..]).len();
    !matches!(character, '"' | '\'' | '\\')
        && str::from_utf8(&pair[..length]).is_ok_and(|pair| pair.escape_debug().count() > 2)
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_escaped_and_scripts_are_kept() {
        let shown =
            Printable::quoted("a\"\\\n\u{1b}[2J\u{202e}\u{2028}\u{e0041} नमस्ते it's").to_string();
        assert_eq!(shown, r#""a\"\\\n\u001b[2J\u202e\u2028\udb40\udc41 नमस्ते it's""#);
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(Printable::new("ééé", 5).to_string(), "éé…");
        assert_eq!(Printable::new("abc", 3).to_string(), "abc");
    }
}
