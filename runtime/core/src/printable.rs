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
        if self.quoted && self.text.len() <= self.most_bytes && has_only(self.text, PLAIN) {
            out.push('"');
            out.push_str(self.text);
            return out.push('"');
        }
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
        if self.text.len() <= self.most_bytes && has_only(self.text, PLAIN) {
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

/// A byte that is shown as it is, also between quotes.
const PLAIN: u8 = 1;
/// A letter, a digit or an underscore.
const WORD: u8 = 2;

/// Whether every byte of `text` is of `class`.
#[inline]
fn has_only(text: &str, class: u8) -> bool {
    static CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([0; 256], b' ');
        while byte <= b'~' {
            classes[byte as usize] = match byte {
                b'"' | b'\\' => 0,
                b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' => PLAIN | WORD,
                _ => PLAIN,
            };
            byte += 1;
        }
        classes
    };
    text.bytes().fold(class, |common, byte| common & CLASSES[usize::from(byte)]) != 0
}

/// Whether `text` is letters, digits and underscores, which need no escape anywhere.
#[inline]
pub(crate) fn is_word(text: &str) -> bool {
    has_only(text, WORD)
}

/// Whether `text` is shown as it is.
#[inline]
pub(crate) fn is_plain(text: &str) -> bool {
    has_only(text, PLAIN)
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
