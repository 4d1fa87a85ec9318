//! Reads the values that a schema accepts whatever they hold, checking only their syntax.

use super::string::{Buffer, Literal};
use super::syntax::{self, Progress, token};
use super::{Scanner, number};
use crate::compact::is_reserved;

impl Scanner<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn skip(&mut self, byte: u8, at: usize, depth: u32) -> Progress {
        match byte {
            b'"' => Literal::read(self.text, at).map(Literal::after),
            ..=b'9' => number::skip(self.text, at),
            b'{' | b'[' => self.skip_container(byte, at, depth),
            _ => syntax::word(self.text, at).map(|(_, end)| end),
        }
    }

    /// `skip` as a call, for the places where speed does not depend on it.
    #[inline(never)]
    pub(super) fn skip_any(&mut self, byte: u8, at: usize, depth: u32) -> Progress {
        self.skip(byte, at, depth)
    }

    #[inline(never)]
    pub(super) fn skip_container(&mut self, byte: u8, at: usize, depth: u32) -> Progress {
        let text = self.text;
        if byte == b'[' {
            return syntax::array(
                text,
                at,
                depth,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |byte, at| self.skip(byte, at, depth + 1),
            );
        }
        syntax::object(
            text,
            at,
            depth,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |name, byte, at| {
                if name.has_escapes || is_reserved(name.raw(text)) {
                    self.notice_reserved(name);
                }
                self.skip(byte, at, depth + 1)
            },
        )
    }

    #[cold]
    fn notice_reserved(&mut self, name: Literal) {
        self.gave_up |= is_reserved(name.bytes(self.text, &mut Buffer::new()));
    }

    /// For a value that is judged unread: if it only looks like an object, that may be wrong.
    pub(super) fn notice_reserved_first_key(&mut self, at: usize) {
        if let (Some(b'{'), (b'"', quote)) = (self.text.get(at), token(self.text, at + 1))
            && let Ok(name) = Literal::read(self.text, quote)
        {
            self.notice_reserved(name);
        }
    }
}
