//! Tells a misspelling from a different word.

use smallvec::SmallVec;

/// How far `written` is from `known`, if it is near enough to have been meant as it. Letter case
/// and the separators `_` and `-` count for nothing.
#[must_use]
pub fn distance(written: &str, known: &str) -> Option<usize> {
    Tallied::new(written).distance(known)
}

const LONGEST: usize = 48;

/// A word with its letters counted, to be compared with many others.
#[derive(Clone, Copy)]
pub(crate) struct Tallied<'a> {
    word: &'a str,
    count: usize,
    /// A bit for each letter that it has.
    set: u64,
}

impl<'a> Tallied<'a> {
    pub fn new(word: &'a str) -> Self {
        let (count, set) = letters(word)
            .take(LONGEST)
            .fold((0, 0), |(count, set), letter| (count + 1, set | 1 << (letter % 64)));
        Self { word, count, set }
    }

    /// As [`distance`].
    pub fn distance(self, known: &str) -> Option<usize> {
        const MOST_EDITS: usize = 3;
        if self.word.len().max(known.len()) > LONGEST || known.len() + MOST_EDITS < self.count {
            return None;
        }
        // Each edit adds or removes at most one letter from either side, which is cheap to count.
        let known = Tallied::new(known);
        let allowed = (self.count.max(known.count) / 3).min(MOST_EDITS);
        let has_more = |set: u64| (0..allowed).fold(set, |set, _| set & set.wrapping_sub(1)) != 0;
        if self.count.abs_diff(known.count) > allowed
            || has_more(self.set & !known.set)
            || has_more(known.set & !self.set)
        {
            return None;
        }
        let [written, known] =
            [self.word, known.word].map(|name| letters(name).collect::<SmallVec<[u8; LONGEST]>>());
        Some(strsim::generic_damerau_levenshtein(&written, &known))
            .filter(|&edits| edits <= allowed)
    }
}

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
}

/// Whether two names that are a few `edits` apart name different things: only their digits differ,
/// or several edits fall within one short word or at the very start of a word.
pub(crate) fn are_different_words(one: &str, other: &str, edits: usize) -> bool {
    let without_digits = |name| letters(name).filter(|letter| !letter.is_ascii_digit());
    edits > 0 && without_digits(one).eq(without_digits(other))
        || edits > 1 && (has_a_word_replaced(one, other) || has_a_word_replaced(other, one))
}

/// Whether all that sets `name` apart from `other` lies in one short word, or is a word's prefix.
fn has_a_word_replaced(name: &str, other: &str) -> bool {
    const SHORT_WORD: usize = 5;
    const PREFIX: usize = 2;
    let [own, other] = [name, other].map(|it| letters(it).collect::<SmallVec<[u8; LONGEST]>>());
    let start = own.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let tails = own[start..].iter().rev().zip(other[start..].iter().rev());
    let tail = tails.take_while(|(a, b)| a == b).count();
    let (end, longer_end) = (own.len() - tail, own.len().max(other.len()) - tail);
    let mut word_start = 0;
    word_lengths(name).any(|length| {
        let word = word_start..word_start + length;
        word_start = word.end;
        word.start <= start
            && end <= word.end
            && (length <= SHORT_WORD || start == word.start && longer_end - start <= PREFIX)
    })
}

/// How many letters each word of a name in snake, kebab or camel case has.
fn word_lengths(name: &str) -> impl Iterator<Item = usize> {
    let is_one_word = |a: &u8, b: &u8| !(a.is_ascii_lowercase() && b.is_ascii_uppercase());
    name.split(['_', '-']).flat_map(move |it| it.as_bytes().chunk_by(is_one_word)).map(<[u8]>::len)
}

/// Whether the property name `written` is a slip for `known`, and not the name of something else.
pub(crate) fn is_near_miss(written: &str, known: &str) -> bool {
    close_distance(written, known).is_some_and(|edits| !are_different_words(written, known, edits))
}

fn close_distance(written: &str, word: &str) -> Option<usize> {
    let tolerated = match word.len() {
        0..4 => 0,
        4..9 => 1,
        _ => 2,
    };
    distance(written, word).filter(|&edits| edits <= tolerated)
}

/// The one of `words` that `written` is most likely a misspelling of, if any is close.
///
/// This is stricter than [`distance`], for where the match alone makes a diagnostic: a word
/// tolerates one edit, and a long word two.
pub fn closest<'a>(written: &str, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let close = words.into_iter().filter_map(|word| Some((close_distance(written, word)?, word)));
    close.min_by_key(|&(edits, _)| edits).map(|(_, word)| word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn misspellings_are_near_and_other_words_are_not() {
        assert_eq!(distance("limt", "limit"), Some(1));
        assert_eq!(distance("requried", "required"), Some(1));
        assert_eq!(distance("per_page", "perPage"), Some(0));
        assert_eq!(distance("id", "q"), None);
        assert_eq!(distance("colour", "limit"), None);
    }

    #[test]
    fn the_closest_word_must_be_very_close() {
        let meant = |written| closest(written, ["not", "required", "minLength", "maxLength"]);
        assert_eq!(meant("max_length"), Some("maxLength"));
        assert_eq!(meant("maxLenght"), Some("maxLength"));
        assert_eq!(meant("requried"), Some("required"));
        assert_eq!(meant("note"), None);
        assert_eq!(meant("length"), None);
    }
}
