//! The piece of a line that a diagnostic shows.

use std::ops::Range;

use toolgate_core::printable::Printable;

use super::Position;
use crate::read::source::Source;

/// How much of the line is shown on either side of the fault, and of the fault itself.
const CONTEXT_BYTES: usize = 40;
const MARKED_BYTES: usize = 80;

/// Short and safe to print, whatever the line holds: a whole file may be one line.
#[derive(Clone)]
pub(super) struct Excerpt {
    pub position: Position,
    pub text: String,
    pub marked: Range<usize>,
}

impl Excerpt {
    pub(super) fn new(source: &Source, range: Range<usize>) -> Self {
        let whole = source.text.as_str();
        let start = whole.floor_char_boundary(range.start);
        let first = whole.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES));
        let end = whole.ceil_char_boundary(range.end.clamp(start, start + MARKED_BYTES));
        let last = whole.ceil_char_boundary(end + CONTEXT_BYTES);

        let line_start = whole[first..start].rfind(['\n', '\r']).map(|at| first + at + 1);
        let line_end = whole[start..last].find(['\n', '\r']).map(|at| start + at);
        let shown_end = line_end.unwrap_or(last);
        let end = end.min(shown_end);

        let mut text = String::from(if line_start.is_none() && first > 0 { "..." } else { "" });
        text += &printable(&whole[line_start.unwrap_or(first)..start]);
        let marked_start = text.len();
        text += &printable(&whole[start..end]);
        let marked = marked_start..text.len();
        text += &printable(&whole[end..shown_end]);
        if line_end.is_none() && last < whole.len() {
            text += "...";
        }
        Self { position: source.position(start), text, marked }
    }
}

fn printable(text: &str) -> String {
    Printable::new(&text.replace('\t', "    "), usize::MAX).to_string()
}
