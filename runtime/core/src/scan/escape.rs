//! The escapes of string literals.

/// For each byte, the character that it stands for after a backslash, or zero.
static SHORT_ESCAPES: [u8; 256] = {
    let (written, meant) = (br#""\/bfnrt"#, b"\"\\/\x08\x0c\n\r\t");
    let (mut table, mut index) = ([0; 256], 0);
    while index < written.len() {
        table[written[index] as usize] = meant[index];
        index += 1;
    }
    table
};

/// The character that the escape at `at` stands for, and the position after it.
#[inline]
pub(super) fn read(text: &[u8], at: usize) -> Option<(char, usize)> {
    match SHORT_ESCAPES[usize::from(*text.get(at + 1)?)] {
        0 => unicode_escape(text, at),
        byte => Some((byte.into(), at + 2)),
    }
}

#[inline(never)]
fn unicode_escape(text: &[u8], at: usize) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |sum, &digit| Some(sum << 4 | char::from(digit).to_digit(16)?))
    };
    let first = unit(at)?;
    if let Some(character) = char::from_u32(first) {
        return Some((character, at + 6));
    }
    let pair = [first.try_into().ok()?, unit(at + 6)?.try_into().ok()?];
    Some((char::decode_utf16(pair).next()?.ok()?, at + 12))
}
