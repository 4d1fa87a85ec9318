//! The piece of a line that a diagnostic shows.

use std::ops::Range;

use toolgate_core::printable::Printable;

use super::source::Source;

/// The most that is shown of the fault, and of the line on either side of it.
const REACH_BYTES: usize = 80;

/// How much is shown on a side where the line goes on for longer than that.
const CUT_BYTES: usize = 30;

/// Short and safe to print, whatever the line holds: a whole file may be one line.
pub(super) struct Excerpt {
    pub text: String,
    pub marked: Range<usize>,
}

impl Excerpt {
    pub(super) fn new(source: &Source, range: Range<usize>) -> Self {
        let whole = source.text.as_str();
        let start = whole.floor_char_boundary(range.start);
        let end = whole.ceil_char_boundary(range.end.clamp(start, start + REACH_BYTES));
        let back = |bytes| whole.floor_char_boundary(start.saturating_sub(bytes));
        let ahead = |bytes| whole.ceil_char_boundary(end + bytes);

        let (first, last) = (back(REACH_BYTES), ahead(REACH_BYTES));
        let line_start = whole[first..start].rfind(['\n', '\r']).map(|at| first + at + 1);
        let line_start = line_start.or((first == 0).then_some(0));
        let line_end = whole[start..last].find(['\n', '\r']).map(|at| start + at);
        let line_end = line_end.or((last == whole.len()).then_some(last));
        let first = line_start.unwrap_or_else(|| back(CUT_BYTES));
        let last = line_end.unwrap_or_else(|| ahead(CUT_BYTES));
        let end = end.min(last);

        let ellipsis = |boundary: Option<usize>| if boundary.is_some() { "" } else { "..." };
        let mut text = ellipsis(line_start).to_owned() + &printable(&whole[first..start]);
        let marked_start = text.len();
        text += &printable(&whole[start..end]);
        let marked = marked_start..text.len();
        text.extend([&printable(&whole[end..last]), ellipsis(line_end)]);
        Self { text, marked }
    }
}

fn printable(text: &str) -> String {
    Printable::new(&text.replace('\t', "    "), usize::MAX).to_string()
}
