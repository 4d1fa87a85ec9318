//! Dates, times and durations, by the grammar of RFC 3339.
//!
//! Date libraries parse more than this grammar, and take a leap second at any minute or at none.

use super::split_digits;

const MINUTES_PER_DAY: i32 = 24 * 60;

pub(super) fn is_date_time(text: &str) -> bool {
    matches!(
        text.as_bytes().split_at_checked("2000-01-01".len()),
        Some((day, [b'T' | b't', rest @ ..])) if date(day).and(time(rest)).is_some()
    )
}

pub(super) fn is_date(text: &str) -> bool {
    date(text.as_bytes()).is_some()
}

pub(super) fn is_time(text: &str) -> bool {
    time(text.as_bytes()).is_some()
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
    let (clock, [b':', s1, s2, fraction @ ..]) = rest.split_first_chunk()? else { return None };
    let utc_minute = (minute_of_day(*clock)? - offset).rem_euclid(MINUTES_PER_DAY);
    let last_second = if utc_minute == MINUTES_PER_DAY - 1 { 60 } else { 59 };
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
