//! Finding the word that somebody meant.

use toolgate_core::spelling::slip;

/// The one of `words` that `written` is most likely a misspelling of, if any is close.
///
/// This is stricter than a hint in a report, because here the match alone makes a diagnostic: a
/// word tolerates one slip, and a long word two.
pub fn closest<'a>(written: &str, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let close = words.into_iter().filter_map(|word| {
        let tolerated = match word.len() {
            0..4 => 0,
            4..9 => 1,
            _ => 2,
        };
        Some((slip(written, word).filter(|&slips| slips <= tolerated)?, word))
    });
    close.min_by_key(|&(slips, _)| slips).map(|(_, word)| word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_matched_and_other_words_are_not() {
        let meant = |written| closest(written, ["not", "required", "minLength", "maxLength"]);
        assert_eq!(meant("max_length"), Some("maxLength"));
        assert_eq!(meant("maxLenght"), Some("maxLength"));
        assert_eq!(meant("requried"), Some("required"));
        assert_eq!(meant("note"), None);
        assert_eq!(meant("length"), None);
    }
}
