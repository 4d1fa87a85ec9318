//! Tells when two words are the same but for letter case, or for that and separators.

const SEPARATORS: [char; 3] = ['_', '-', ' '];

/// Whether two words are equal under Unicode's simple case folding, as Go's `encoding/json` has it.
pub(crate) fn is_same_but_for_case(one: &str, other: &str) -> bool {
    are_same_letters(one.chars(), other.chars())
}

/// Whether two words differ at most in letter case and separators.
pub(crate) fn is_respelling(one: &str, other: &str) -> bool {
    const LONGEST: usize = 256;
    // The first letters settle most comparisons.
    let differ = matches!(
        (one.as_bytes(), other.as_bytes()),
        ([left @ ..0x80, ..], [right @ ..0x80, ..]) if !left.eq_ignore_ascii_case(right)
    );
    !differ
        && one.len().max(other.len()) <= LONGEST
        && are_same_letters(significant(one), significant(other))
}

/// What some known words have to offer for one that was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Respellings<'a> {
    None,
    One(&'a str),
    Several,
}

impl<'a> Respellings<'a> {
    /// The words among `known` that `written` is a respelling of. A word is one of itself.
    pub fn of(written: &str, known: impl Iterator<Item = &'a str>) -> Self {
        known.filter(|word| is_respelling(written, word)).fold(Self::None, |found, word| {
            if found == Self::None || found == Self::One(word) {
                Self::One(word)
            } else {
                Self::Several
            }
        })
    }
}

/// The characters of `word` without its separators. What stands at either end or between two digits
/// is a sign or a mark, and stays.
fn significant(word: &str) -> impl Iterator<Item = char> {
    let (mut rest, mut last) = (word.chars(), None::<char>);
    std::iter::from_fn(move || {
        let mut next = rest.next()?;
        if SEPARATORS.contains(&next)
            && let Some(before) = last.filter(|before| !SEPARATORS.contains(before))
        {
            let mut beyond = rest.as_str().trim_start_matches(SEPARATORS).chars();
            if let Some(after) = beyond.next()
                && !(before.is_numeric() && after.is_numeric())
            {
                (next, rest) = (after, beyond);
            }
        }
        Some(*last.insert(next))
    })
}

fn are_same_letters(
    mut one: impl Iterator<Item = char>,
    mut other: impl Iterator<Item = char>,
) -> bool {
    one.all(|left| other.next().is_some_and(|right| is_same_letter(left, right)))
        && other.next().is_none()
}

fn is_same_letter(left: char, right: char) -> bool {
    // Its capital is `I`, but only Turkish folds the two together.
    const DOTLESS_I: char = '\u{131}';
    if left == right || left.is_ascii() && right.is_ascii() {
        return left.eq_ignore_ascii_case(&right);
    }
    let folded = |letter: char| letter.to_lowercase().flat_map(char::to_uppercase);
    left != DOTLESS_I && right != DOTLESS_I && folded(left).eq(folded(right))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_folds_as_in_go() {
        for (one, other) in [("Limit", "lIMIT"), ("\u{17f}\u{212a}", "sk"), ("ẞϑς", "ßϴΣ")] {
            assert!(is_same_but_for_case(one, other), "{one}");
        }
        for (one, other) in [("a_b", "ab"), ("ß", "ss"), ("ı", "i"), ("İ", "i"), ("a", "aa")] {
            assert!(!is_same_but_for_case(one, other), "{one}");
        }
    }

    #[test]
    fn a_separator_is_inside_the_word_and_not_between_digits() {
        for (one, other) in [("In Progress", "in_progress"), ("a - 1", "A1"), ("_Id", "_id")] {
            assert!(is_respelling(one, other), "{one}");
        }
        for (one, other) in
            [("-date", "date"), ("date-", "date"), ("1-2", "12"), ("1_2", "1-2"), ("_", "")]
        {
            assert!(!is_respelling(one, other), "{one}");
        }
    }
}
