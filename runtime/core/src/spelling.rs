//! Tells a slip of the pen from a different word.

use smallvec::SmallVec;

/// How far `written` is from `known`, if it is near enough to have been meant as it. Letter case
/// and the separators `_` and `-` count for nothing.
#[must_use]
pub fn slip(written: &str, known: &str) -> Option<usize> {
    const LONGEST: usize = 48;
    if written.len().max(known.len()) > LONGEST {
        return None;
    }
    let letters = |name: &str| -> SmallVec<[u8; LONGEST]> {
        name.bytes()
            .filter(|byte| !matches!(byte, b'_' | b'-'))
            .map(|byte| byte.to_ascii_lowercase())
            .collect()
    };
    let (written, known) = (letters(written), letters(known));
    let allowed = (written.len().max(known.len()) / 3).min(3);
    // Each edit adds or removes at most one letter from either side, which is cheap to count.
    let set = |letters: &[u8]| letters.iter().fold(0u64, |set, letter| set | 1 << (letter % 64));
    let strangers = (set(&written) & !set(&known))
        .count_ones()
        .max((set(&known) & !set(&written)).count_ones());
    if written.len().abs_diff(known.len()).max(strangers as usize) > allowed {
        return None;
    }
    Some(strsim::generic_damerau_levenshtein(&written, &known)).filter(|&edits| edits <= allowed)
}

#[cfg(test)]
mod tests {
    use super::slip;

    #[test]
    fn slips_are_near_and_other_words_are_not() {
        assert_eq!(slip("limt", "limit"), Some(1));
        assert_eq!(slip("requried", "required"), Some(1));
        assert_eq!(slip("per_page", "perPage"), Some(0));
        assert_eq!(slip("id", "q"), None);
        assert_eq!(slip("colour", "limit"), None);
    }
}
