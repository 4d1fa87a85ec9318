//! Dates, times and durations, by the grammar of RFC 3339.
//!
//! Date libraries parse more than this grammar, and take a leap second at any minute or at none.

use super::digits::split_digits;

const MINUTES_PER_DAY: i32 = 24 * 60;

pub(super) fn is_date_time(text: &str) -> bool {
    after_date(text).and_then(time).is_some()
}

pub(super) fn is_partial_date_time(text: &str) -> bool {
    after_date(text).and_then(|rest| partial_time(rest, None)).is_some()
}

/// A date and time, a time zone in brackets, and any number of `[key=value]`.
pub(super) fn is_zoned_date_time(text: &str) -> bool {
    let parts = text.strip_suffix(']').and_then(|text| text.split_once('['));
    parts.is_some_and(|(date_time, suffixes)| {
        let mut suffixes = suffixes.split("][").map(|one| one.strip_prefix('!').unwrap_or(one));
        is_date_time(date_time) && suffixes.next().is_some_and(is_zone) && suffixes.all(is_tag)
    })
}

fn is_zone(text: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphabetic() || matches!(first, '.' | '_'))
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-+".contains(&byte))
            && !matches!(part, "." | "..")
    };
    match *text.as_bytes() {
        [b'+' | b'-', ref offset @ ..] => offset.try_into().ok().and_then(minute_of_day).is_some(),
        _ => text.split('/').all(is_part),
    }
}

fn is_tag(text: &str) -> bool {
    let is_value = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric());
    text.split_once('=').is_some_and(|(key, values)| {
        matches!(key.as_bytes(), [b'a'..=b'z' | b'_', ..])
            && key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'))
            && values.split('-').all(is_value)
    })
}

pub(super) fn is_date(text: &str) -> bool {
    date(text.as_bytes()).is_some()
}

pub(super) fn is_time(text: &str) -> bool {
    time(text.as_bytes()).is_some()
}

pub(super) fn is_partial_time(text: &str) -> bool {
    partial_time(text.as_bytes(), None).is_some()
}

/// What follows a date and its `T`.
fn after_date(text: &str) -> Option<&[u8]> {
    match text.as_bytes().split_at_checked("2000-01-01".len())? {
        (day, [b'T' | b't', rest @ ..]) => date(day).map(|()| rest),
        _ => None,
    }
}

fn date(text: &[u8]) -> Option<()> {
    let &[c1, c2, y1, y2, b'-', m1, m2, b'-', d1, d2] = text else { return None };
    let (century, year) = (two_digits(c1, c2)?, two_digits(y1, y2)?);
    let is_leap_year = if year == 0 { century % 4 == 0 } else { year % 4 == 0 };
    let days = match two_digits(m1, m2)? {
        1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
        4 | 6 | 9 | 11 => 30,
        2 => 28 + i32::from(is_leap_year),
        _ => return None,
    };
    (1..=days).contains(&two_digits(d1, d2)?).then_some(())
}

fn time(text: &[u8]) -> Option<()> {
    let (rest, offset) = match text {
        [rest @ .., b'Z' | b'z'] => (rest, 0),
        _ => match text.split_last_chunk::<6>()? {
            (rest, [b'+', offset @ ..]) => (rest, minute_of_day(*offset)?),
            (rest, [b'-', offset @ ..]) => (rest, -minute_of_day(*offset)?),
            _ => return None,
        },
    };
    partial_time(rest, Some(offset))
}

/// Without an `offset`, any minute may be the one that has a leap second.
fn partial_time(text: &[u8], offset: Option<i32>) -> Option<()> {
    let (clock, [b':', s1, s2, fraction @ ..]) = text.split_first_chunk()? else { return None };
    let minute = minute_of_day(*clock)?;
    let ends_utc_day = |offset: i32| (minute - offset + 1) % MINUTES_PER_DAY == 0;
    let last_second = if offset.is_none_or(ends_utc_day) { 60 } else { 59 };
    let is_fraction = match fraction {
        [] => true,
        [b'.', digits @ ..] => !digits.is_empty() && digits.iter().all(u8::is_ascii_digit),
        _ => false,
    };
    (is_fraction && two_digits(*s1, *s2)? <= last_second).then_some(())
}

/// Reads `hh:mm`.
fn minute_of_day(text: [u8; 5]) -> Option<i32> {
    let [h1, h2, b':', m1, m2] = text else { return None };
    let (hour, minute) = (two_digits(h1, h2)?, two_digits(m1, m2)?);
    (hour < 24 && minute < 60).then_some(hour * 60 + minute)
}

fn two_digits(tens: u8, ones: u8) -> Option<i32> {
    (tens.is_ascii_digit() && ones.is_ascii_digit())
        .then(|| i32::from((tens - b'0') * 10 + (ones - b'0')))
}

pub(super) fn is_duration(text: &str) -> bool {
    let Some(amounts) = text.strip_prefix('P') else { return false };
    match amounts.split_once('T') {
        None => has_adjacent_units(amounts, "YMD") || has_adjacent_units(amounts, "W"),
        Some((days, time)) => {
            (days.is_empty() || has_adjacent_units(days, "YMD")) && has_adjacent_units(time, "HMS")
        }
    }
}

/// Whether `text` is one or more amounts, whose units follow `units` with none skipped.
fn has_adjacent_units(mut text: &str, units: &str) -> bool {
    let (_, after_first) = split_digits(text);
    for unit in units.chars().skip_while(|&unit| !after_first.starts_with(unit)) {
        let (amount, rest) = split_digits(text);
        match rest.strip_prefix(unit).filter(|_| !amount.is_empty()) {
            Some("") => return true,
            Some(rest) => text = rest,
            None => break,
        }
    }
    false
}
