//! The commonest shape of pattern, `^prefix[class]{min,max}$`, as one loop.
//!
//! The code holds the alphabet's table, the two bounds, the length of the prefix, the prefix, and
//! the alphabet's list. Class 0 holds the characters of the run.

use super::alphabet;
use super::instruction::UNBOUNDED;

/// Appends the code for a run. `classes` has the first character and the class of each range.
/// Gives up on a prefix whose length does not fit a byte.
pub fn write(
    code: &mut Vec<u8>,
    prefix: &str,
    classes: &[(u32, u8)],
    [min, max]: [u32; 2],
) -> Option<()> {
    let length = [u8::try_from(prefix.len()).ok()?];
    let (ascii, wide) = alphabet::write(classes);
    let (min, max) = (min.to_le_bytes(), max.to_le_bytes());
    code.extend([&ascii[..], &min, &max, &length, prefix.as_bytes(), &wide].concat());
    Some(())
}

pub(super) fn is_match(code: &[u8], mut text: &str) -> bool {
    let Some((ascii, &[a0, a1, a2, a3, z0, z1, z2, z3, prefix_length, ref rest @ ..])) =
        code.split_first_chunk::<128>()
    else {
        return false;
    };
    let bounds = [[a0, a1, a2, a3], [z0, z1, z2, z3]].map(u32::from_le_bytes);
    let (prefix, wide) = rest.split_at(prefix_length.into());
    if !prefix.is_empty() {
        if !text.as_bytes().starts_with(prefix) {
            return false;
        }
        text = &text[prefix.len()..];
    }
    if text.is_ascii() {
        return is_within(bounds, text.len()) && allows_ascii(ascii, text.as_bytes());
    }
    let mut length = 0;
    for character in text.chars() {
        if alphabet::class(ascii, wide, character.into()) != 0 {
            return false;
        }
        length += 1;
    }
    is_within(bounds, length)
}

fn is_within([min, max]: [u32; 2], length: usize) -> bool {
    length >= min as usize && (length <= max as usize || max == UNBOUNDED)
}

/// Branches once for each block, not for each byte.
fn allows_ascii(ascii: &[u8; 128], bytes: &[u8]) -> bool {
    let allows = |block: &[u8]| {
        block.iter().fold(0, |seen, &byte| seen | ascii[usize::from(byte & 0x7f)]) == 0
    };
    let (blocks, tail) = bytes.as_chunks::<8>();
    blocks.iter().all(|block| allows(block)) && allows(tail)
}
