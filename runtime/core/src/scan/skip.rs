//! Reads the values that a schema accepts whatever they hold, checking only their syntax.

use super::string::{Buffer, Literal};
use super::syntax::{self, Step, token};
use super::{Scanner, is_reserved, number};

#[expect(clippy::inline_always, reason = "a call for each member is a fifth of the time")]
impl Scanner<'_> {
    #[inline(always)]
    pub(super) fn skip(&mut self, byte: u8, at: usize, depth: u32) -> Step {
        match byte {
            b'"' => Literal::read(self.text, at).map(Literal::after),
            ..=b'9' => number::skip(self.text, at),
            b'{' | b'[' => self.skip_container(byte, at, depth),
            _ => syntax::word(self.text, at).map(|(_, end)| end),
        }
    }

    #[inline(never)]
    pub(super) fn skip_container(&mut self, byte: u8, at: usize, depth: u32) -> Step {
        let text = self.text;
        if byte == b'[' {
            return syntax::array(
                text,
                at,
                depth,
                #[inline(always)]
                |byte, at| self.skip(byte, at, depth + 1),
            );
        }
        syntax::object(
            text,
            at,
            depth,
            #[inline(always)]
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

    /// The value at `at` is judged unread. If it only looks like an object, that may be wrong.
    pub(super) fn judge_unread(&mut self, at: usize) {
        if let (Some(b'{'), (b'"', quote)) = (self.text.get(at), token(self.text, at + 1))
            && let Ok(name) = Literal::read(self.text, quote)
        {
            self.notice_reserved(name);
        }
    }
}
