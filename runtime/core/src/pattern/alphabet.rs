//! Sorts characters into classes whose members a pattern cannot tell apart.
//!
//! ASCII has a table with a byte for each character. The rest is a list of ranges in ascending
//! order, each a big-endian number: its first character in 24 bits, then its class.

/// The table and the list for `ranges`, which are given by their first characters and classes, in
/// ascending order from character 0.
pub(super) fn write(ranges: &[(u32, u8)]) -> ([u8; 128], Vec<u8>) {
    let (mut ascii, mut wide, mut previous) = ([0; 128], Vec::new(), 0);
    for (index, &(first, class)) in ranges.iter().enumerate() {
        let end = ranges.get(index + 1).map_or(u32::MAX, |next| next.0);
        ascii[first.min(128) as usize..end.min(128) as usize].fill(class);
        if end > 128 && class != previous {
            wide.extend((first << 8 | u32::from(class)).to_be_bytes());
            previous = class;
        }
    }
    (ascii, wide)
}

#[inline]
pub(super) fn class(ascii: &[u8; 128], wide: &[u8], character: u32) -> u8 {
    ascii.get(character as usize).map_or_else(|| wide_class(wide, character), |&class| class)
}

fn wide_class(wide: &[u8], character: u32) -> u8 {
    let (ranges, _) = wide.as_chunks();
    let after = ranges.partition_point(|&range| u32::from_be_bytes(range) >> 8 <= character);
    ranges[..after].last().map_or(0, |&[.., class]| class)
}
