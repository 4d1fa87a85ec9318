//! Unicode properties and letter case, as ECMA-262 defines them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{LazyLock, Mutex, PoisonError};

use icu_properties::props::{ChangesWhenCasemapped, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use toolgate_core::pattern::Units;

use super::set::Set;

/// The characters of `\p{name}` or `\p{name=value}`.
pub(super) fn property(name: &str, value: Option<&str>) -> Option<Set> {
    // Finding one walks all of Unicode. There are only so many names, which bounds the memory.
    static FOUND: Mutex<BTreeMap<(String, Option<String>), Set>> = Mutex::new(BTreeMap::new());
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (name.to_owned(), value.map(str::to_owned));
    if let Some(set) = found.get(&key) {
        return Some(set.clone());
    }
    let set = find_property(name, value)?;
    found.insert(key, set.clone());
    Some(set)
}

fn find_property(name: &str, value: Option<&str>) -> Option<Set> {
    fn collect(ranges: impl Iterator<Item = RangeInclusive<u32>>) -> Set {
        Set::new(ranges.map(RangeInclusive::into_inner).collect())
    }
    let script = |value| PropertyParser::<Script>::new().get_strict(value);
    Some(match (name, value) {
        ("General_Category" | "gc", Some(value)) => {
            let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(value)?;
            collect(CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group))
        }
        ("Script" | "sc", Some(value)) => {
            collect(CodePointMapData::<Script>::new().iter_ranges_for_value(script(value)?))
        }
        ("Script_Extensions" | "scx", Some(value)) => {
            collect(ScriptWithExtensions::new().get_script_extensions_ranges(script(value)?))
        }
        (_, Some(_)) => return None,
        ("Any", None) => Set::everything(),
        ("ASCII", None) => Set::new(vec![(0, 127)]),
        ("Assigned", None) => find_property("gc", Some("Unassigned"))?.complement(),
        ("space", None) => find_property("White_Space", None)?,
        (_, None) => collect(CodePointSetData::new_for_ecma262(name.as_bytes())?.iter_ranges()),
    })
}

/// Every ordered pair of characters that differ only in case, in ascending order.
pub(super) fn case_pairs(units: Units) -> &'static [(u32, u32)] {
    static FOLDED: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| pairs_alike(simple_fold));
    static LEGACY: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| pairs_alike(legacy_upper_case));
    match units {
        Units::CodePoints => &FOLDED,
        Units::Utf16 => &LEGACY,
    }
}

/// `set` with the other cases of its characters.
pub(super) fn in_any_case(set: &Set, units: Units) -> Set {
    let pairs = case_pairs(units);
    let mut ranges = set.ranges().to_vec();
    for &(first, last) in set.ranges() {
        let from = pairs.partition_point(|&(character, _)| character < first);
        let inside = pairs[from..].iter().take_while(|&&(character, _)| character <= last);
        ranges.extend(inside.map(|&(_, other)| (other, other)));
    }
    Set::new(ranges)
}

fn pairs_alike(canonical: fn(char) -> char) -> Vec<(u32, u32)> {
    let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
    let mut cased: Vec<_> =
        cased.filter_map(|code| Some((canonical(char::from_u32(code)?), code))).collect();
    cased.sort_unstable();
    let mut pairs = Vec::new();
    for alike in cased.chunk_by(|one, other| one.0 == other.0) {
        for &(_, one) in alike {
            pairs.extend(alike.iter().filter(|other| other.1 != one).map(|other| (one, other.1)));
        }
    }
    pairs.sort_unstable();
    pairs
}

/// The lowest character with the same simple case folding.
fn simple_fold(character: char) -> char {
    let mut class = ClassUnicode::new([ClassUnicodeRange::new(character, character)]);
    class.case_fold_simple();
    class.ranges().first().map_or(character, ClassUnicodeRange::start)
}

/// Without the `u` flag, case maps one code unit to one, and never into ASCII from outside it.
fn legacy_upper_case(character: char) -> char {
    let mut upper = character.to_uppercase();
    match (upper.next(), upper.next()) {
        (Some(upper), None)
            if upper.len_utf16() == 1 && upper.is_ascii() == character.is_ascii() =>
        {
            upper
        }
        _ => character,
    }
}
